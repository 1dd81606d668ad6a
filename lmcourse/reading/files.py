"""What kind of file this is, and the text or the cells that it holds."""

import io
import re
import struct
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from lmcourse.errors import CourseError
from lmcourse.reading.cells import Row, Stored, Table
from lmcourse.records import MB

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000
WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")
_ENCODINGS = ["utf-8", "cp1252"]  # tried in turn, where there is no byte-order mark
_FOREIGN = {
    rb"\$FL[23]": "It is an SPSS file. In SPSS, choose File > Export > CSV Data.",
    rb"RD[ABX]\d\n|X\n\0|A\n[23]\n\d+\n|\x1f\x8b|BZh\d1AY|\xfd7zXZ": (
        "It is an R data file (.rds or .RData), or is compressed as those are. Load it in R and "
        'save it with write.csv(data, "data.csv", row.names = FALSE). Unpack any other.'
    ),
}


def content_of(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{error.strerror}: {file.absolute()}") from None
    if len(content) > MAX_BYTES:
        raise CourseError(f"It is over {MAX_BYTES // MB} MB. Use pandas for a file this large.")
    for signature, way_out in _FOREIGN.items():
        if re.match(signature, content):
            raise CourseError(way_out)
    return content


def text_of(content: bytes, encoding: str | None, notes: list[str]) -> str:
    decoded = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=_ENCODINGS)
    text, used = decoded.unicode_markup or "", decoded.original_encoding or ""
    if "\0" in text or (encoding and used != decoded.find_codec(encoding)):
        raise CourseError(
            f"It is not {encoding or 'a workbook, a Stata file or readable'} text. "
            'Save it as "CSV UTF-8", or name its encoding, such as encoding="cp1250".'
        )
    if not (encoding or text.isascii() or used.startswith("utf")):
        notes.append(f"read as {used} text (if letters look wrong, pass encoding=)")
    return text


def workbook_rows(content: bytes, sheet: str | None, notes: list[str]) -> list[Row]:
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist() if content[:2] == b"PK" else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise CourseError(f"It unpacks to over {MAX_UNPACKED_BYTES // MB} MB.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        if sheet is None:
            sheet = max(names, key=lambda name: sheets[name].height * sheets[name].width)
            if len(names) > 1:
                notes.append(f"read the largest sheet, '{sheet}' (sheet= takes any of {names})")
        elif sheet not in names:
            raise CourseError(f"It has no sheet {sheet!r}. Its sheets are: {', '.join(names)}.")
        values = sheets[sheet].to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise CourseError(f"It is not a workbook that opens ({error}). Save it as CSV.") from None
    return [Row(line, list(map(_as_typed, row))) for line, row in enumerate(values, 1)]


def stata_table(content: bytes) -> Table:
    """A value that has a label is read as that label."""
    try:
        frame = pd.read_stata(io.BytesIO(content))
    except (ValueError, LookupError, OSError, struct.error) as error:
        raise CourseError(f"It is not a Stata file that opens ({error}). Save it as CSV.") from None
    columns = {name: tuple(map(_as_typed, frame[name].array)) for name in frame.columns}
    return Table(columns, list(range(1, len(frame) + 1)))


def _as_typed(value: object) -> str:
    if value is pd.NaT or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float | np.number):
        return Stored(str(value).removesuffix(".0"))
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)
