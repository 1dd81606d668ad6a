"""Read a class list: an LMS's export or a plain table."""

import re
from collections import defaultdict
from pathlib import Path

from lmcourse.classroom.students import Student, squashed
from lmcourse.errors import CourseError, within
from lmcourse.lms.sheets import column_of, plain_text
from lmcourse.lms.system import Cells, Listed, System
from lmcourse.reading import read_table

# Headings without case, spaces or punctuation; the first that a file has is used.
HEADINGS = {
    "number": "sisuserid idnumber studentid studentnumber studentno matriculationnumber id userid",
    "login": "sisloginid username login loginid netid user",
    "email": "emailaddress email studentemail mail",
    "name": "fullname name studentname",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "section": "section",
    "time": "lastmodifiedsubmission submittedat submitted submissiontime timestamp time",
}


class ClassList:
    """``rows`` are those of the table that are students, and ``notes`` tell of the others."""

    def __init__(self, path: Path, systems: list[System]) -> None:
        self.path = path
        self.table = [
            {plain_text(str(heading)): plain_text(cell) for heading, cell in cells.items()}
            for cells in read_table(path, text=True).fillna("").to_dict("records")
        ]
        if not self.table:
            raise CourseError(f"{path} lists no students.")
        ids = ((system, system.id_column(self.table)) for system in systems)
        self.system, own = next((system, column) for system, column in ids if column is not None)
        with within(path):
            columns = _columns(self.table[0], own)
            read = [_row(self.system, columns, cells) for cells in self.table]
        self.rows = [row for row in read if isinstance(row, Listed)]
        self.notes = [note for note in read if note and isinstance(note, str)]
        if not self.rows:
            raise CourseError(f"{path} lists no students.")


def _columns(cells: Cells, own: str) -> dict[str, str]:
    """The column that holds each thing that is known about a student."""
    free = [heading for heading in cells if heading != own]
    found = {field: column_of(free, headings) for field, headings in HEADINGS.items()}
    columns = {field: column for field, column in (found | {"own": own}).items() if column}
    # "Student" is the name beside an id, and the id without one.
    if spare := column_of(free, "student identifier"):
        is_name = columns.keys() & {"number", "own"} and not columns.keys() & {"name", "last"}
        columns.setdefault("name" if is_name else "number", spare)
    known = columns.keys() - {"section"}
    # A wide table with a lone "ID" is an LMS's file in another language, whose ID is not ours.
    if not known - {"time"} or (not own and len(known) == 1 and len(cells) > 4):
        raise CourseError(
            f"The columns {', '.join(cells)} are not those of a class list. Give it a first row "
            "such as 'id,name,email', or export from the LMS with the language set to English."
        )
    return columns


def _row(system: System, columns: dict[str, str], cells: Cells) -> Listed | str:
    """The student's row; or, if it is no student's, what to say about it."""
    value = defaultdict(str, {field: cells[column] for field, column in columns.items()})
    if not any(value.values()):
        return ""
    name = _name(value["name"], value["first"], value["last"])
    ids = [value[field] for field in ("own", "number", "login", "email")]
    if rounded := [id for id in ids if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", id)]:
        raise CourseError(
            f"A spreadsheet has rounded the id of {name or 'a student'} to {rounded[0]}. "
            "Use the file as it was downloaded, or format the column as text."
        )
    own, number, login, email = (re.sub(r"^(\d+)[.,]0+$", r"\1", id) for id in ids)
    student = Student("", name, number, login, email, section=value["section"], listed=True)
    row = system.read_row(Listed(student, cells, value["time"]), own)
    if isinstance(row, str):
        return row
    # A total or a note that someone added below the list. An LMS gives every student a number.
    is_total = re.fullmatch(r"((total|average|mean|count)\d*)?", squashed("".join([*ids, name])))
    if is_total or ("own" in columns and not (re.search(r"\d", own) or number or login or email)):
        return f"Left out the row '{next(filter(None, cells.values()))}', which is not a student's."
    return row


def _name(name: str, first: str, last: str) -> str:
    if name and bool(first) != bool(last) and (first or last) not in name:
        first, last = first or name, last or name  # as with "Name" beside "First name"
    elif name:
        return name
    return ", ".join(filter(None, [last, first]))
