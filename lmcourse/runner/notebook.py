"""Reads a notebook file, however it was saved, into the little that scoring needs."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from lmcourse.errors import CourseError, within
from lmcourse.records import MB

MAX_BYTES = 100 * MB
MAX_CELLS = 2_000
MAX_TEXT = 2_000_000
MAX_CELL_TEXT = 100_000  # a longer cell is run, but neither parsed here nor shown in full
# The first cell of a notebook for Colab, which is the course's own and has no part in grading.
_SET_UP = re.compile(r'\A# ?@title Run this cell first.*?\n_set_up\([\w"+/=, ]*\)', re.DOTALL)

# What nbgrader's metadata makes of a cell. "written" is an answer that a person marks.
Role = Literal["plain", "locked", "answer", "written", "test", "task"]


class Unreadable(CourseError):
    """A file is not a notebook that can be scored."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    text: str
    id: str = ""
    grade_id: str = ""
    role: Role = "plain"
    points: float = 0.0
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    ticks: int = 0  # how many of its saved outputs are a passed check's
    ran_clean: bool = False  # it was saved as run, with no error


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    metadata: dict[str, Any]


def read_notebook(path: Path) -> Notebook:
    """A student's notebook. Its metadata serves to recognise cells, and decides nothing."""
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(f"{path.name} is larger than {MAX_BYTES // MB} MB.")
    content = path.read_bytes()
    if not content.strip():
        raise Unreadable(f"{path.name} is empty.")
    try:
        document = json.loads(content.decode(json.detect_encoding(content), errors="replace"))
    except (ValueError, RecursionError):
        fault = "is cut short or damaged" if b'"cell_type"' in content else "is not a notebook"
        raise Unreadable(f"{path.name} {fault}.") from None
    cells = _field(document, "cells", list) or _cells_of_version_3(document)
    if not cells:
        raise Unreadable(f"{path.name} has no cells.")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{path.name} has more than {MAX_CELLS:,} cells.")
    notebook = Notebook([_cell(cell) for cell in cells], _field(document, "metadata", dict))
    if sum(min(len(cell.text), MAX_CELL_TEXT) for cell in notebook.cells) > MAX_TEXT:
        raise Unreadable(f"{path.name} has more than {MAX_TEXT:,} characters of code and prose.")
    return notebook


def read_instructors(path: Path) -> Notebook:
    with within(path.parent):
        return read_notebook(path)


def joined(text: object) -> str:
    """Text that a notebook stores whole or as lines, made fit to encode."""
    lines = text if isinstance(text, list) else [text]
    whole = "".join(line for line in lines if isinstance(line, str))
    return whole.encode(errors="replace").decode()


def _cell(cell: Any) -> Cell:
    metadata = _field(cell, "metadata", dict)
    marks = _field(metadata, "nbgrader", dict)
    kind = _field(cell, "cell_type", str)
    kind = kind if kind in ("code", "markdown") else "raw"
    text = joined(cell.get("source") if isinstance(cell, dict) else "")
    try:
        points = float(marks.get("points", 0))
    except (TypeError, ValueError, OverflowError):
        points = 0.0
    outputs, was_run = _field(cell, "outputs", list), _field(cell, "execution_count", int) > 0
    return Cell(
        kind,
        _SET_UP.sub("", text.replace("\r\n", "\n")),
        _field(cell, "id", str) or _field(metadata, "id", str),  # Colab keeps it in the metadata
        _field(marks, "grade_id", str),
        _role(marks, kind),
        points,
        metadata,
        _field(cell, "attachments", dict),
        sum(_text_of(output).startswith("✓") for output in outputs),
        was_run and not any(_field(output, "ename", str) for output in outputs),
    )


def _text_of(output: Any) -> str:
    shown = _field(output, "data", dict).get("text/plain")
    return joined(shown or (output.get("text") if isinstance(output, dict) else ""))


def _cells_of_version_3(document: Any) -> list[Any]:
    if not _field(document, "worksheets", list):
        return []
    import nbformat  # slow to import, and seldom needed

    try:
        return nbformat.convert(nbformat.reader.reads(json.dumps(document)), 4).cells
    except Exception:  # the converter trips over a damaged file in many ways
        return []


def _role(marks: dict[str, Any], kind: str) -> Role:
    if marks.get("solution"):
        return "written" if marks.get("grade") else "answer"
    if marks.get("grade") and kind == "code":
        return "test"
    if marks.get("task") or marks.get("grade"):
        return "task"
    return "locked" if marks.get("locked") else "plain"


def _field(holder: Any, name: str, kind: type) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
