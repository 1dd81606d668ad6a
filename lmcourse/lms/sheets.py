"""Cells on their way from and to a spreadsheet, where text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from lmcourse.classroom.students import squashed
from lmcourse.errors import CourseError
from lmcourse.reading.cells import NUMBER, to_number
from lmcourse.records import replacing

Value = str | float | None
_FORMULA = r"\s*[=+\-@]"


def write_csv(path: Path, rows: Iterable[Sequence[Value]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_written(cell) for cell in row] for row in rows)


def plain_text(cell: str) -> str:
    """A cell without the guard that an LMS puts on it: ="..." or an apostrophe."""
    cell = re.sub(r"[\x00-\x1f\x7f-\x9f]", "", " ".join(normalize("NFC", cell).split()))
    if quoted := re.fullmatch(r'="(.*)"', cell):
        return quoted[1]
    return cell[1:] if re.match(rf"'({_FORMULA}|\d+$)", cell) else cell


def column_of(headings: Iterable[str], wanted: str) -> str | None:
    """The heading that, without case, spaces or punctuation, is the earliest word of ``wanted``."""
    known = {squashed(heading): heading for heading in reversed(list(headings))}
    return next((known[word] for word in wanted.split() if word in known), None)


def cell_of(cells: Mapping[str, str], wanted: str) -> str:
    return cells.get(column_of(cells, wanted) or "", "")


def readings_of_points(cell: str) -> set[float]:
    """What an LMS's maximum can mean with either decimal mark; 0 if it states none."""
    marks = "." if re.search(r"(?i)\.\d+e", cell) else ".,"  # no exponent follows thousands
    found = {to_number(cell, mark) for mark in marks if NUMBER[mark].fullmatch(cell)}
    if math.inf in found or (not found and re.search(r"\d", cell)):
        raise CourseError(f"The LMS's maximum '{cell}' is not a number. Import its list again.")
    return found or {0}


def _written(cell: Value) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{round(cell, 6):.12g}"
    return f"'{cell}" if re.match(_FORMULA, cell) and cell != "-" else cell
