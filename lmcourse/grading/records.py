"""What grading knows of a submission beyond its points: why, and of which version.

Records are rows of one extra table in the gradebook, so that they and the points they explain
change in the same transaction.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from nbgrader.api import Gradebook
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, inspect, select

from lmcourse.errors import CourseError
from lmcourse.verdict import Place, Verdict

FORMAT = 2
TABLE = Table(
    "lmcourse_record",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("record", Text, nullable=False),
)
_BY_PLACE = ("answers", "typed", "sheets")


class Mark(TypedDict):
    points: float
    met: list[int]  # the rubric's items, by position
    comments: list[str]
    time: int


@dataclass(frozen=True)
class Sheet:
    """What the marking pages brought back for one version of an answer."""

    version: str
    items: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)  # by marker
    entered: float | None = None  # the points and the comment that went into nbgrader's tables
    comment: str = ""


@dataclass(frozen=True)
class Record:
    content: str = ""  # digest of the submitted files
    tests: str = ""  # digest of the tests
    settings: str = ""  # digest of the limits
    autograded: str = ""  # digest of the notebooks written to autograded/
    unreadable: str = ""  # the reason, if there is no score
    personal_id: str | None = None
    personal_data: str = ""  # digest of the data set that it drew
    notes: list[str] = field(default_factory=list)
    verdicts: dict[Place, Verdict] = field(default_factory=dict)  # in the assignment's order
    answers: dict[Place, str] = field(default_factory=dict)  # digests of what a mark is about
    typed: dict[Place, str] = field(default_factory=dict)  # the work on each exercise
    sheets: dict[Place, Sheet] = field(default_factory=dict)
    format: int = FORMAT


def read_records(gradebook: Gradebook, assignment: str, student: str = "") -> dict[str, Record]:
    if not inspect(gradebook.engine).has_table(TABLE.name):
        return {}
    rows = select(TABLE.c.student, TABLE.c.record).where(TABLE.c.assignment == assignment)
    rows = rows.where(TABLE.c.student == student) if student else rows
    return {id: _parse(json.loads(text)) for id, text in gradebook.db.execute(rows)}


def write_record(gradebook: Gradebook, assignment: str, student: str, record: Record) -> None:
    """Part of the caller's transaction."""
    gradebook.db.execute(
        delete(TABLE).where(TABLE.c.assignment == assignment, TABLE.c.student == student)
    )
    fields = vars(record) | {
        "format": FORMAT,
        "verdicts": list(record.verdicts.values()),
        **{name: list(getattr(record, name).items()) for name in _BY_PLACE},
    }
    row = {"assignment": assignment, "student": student, "record": json.dumps(fields, default=vars)}
    gradebook.db.execute(insert(TABLE), row)


def _parse(fields: dict[str, Any]) -> Record:
    if fields["format"] > FORMAT:
        raise CourseError(
            f"The gradebook's table {TABLE.name} has format {fields['format']}, and this lmcourse "
            f"reads format {FORMAT}. Upgrade lmcourse."
        )
    if fields["format"] == 1:
        fields = _from_format_1(fields)
    verdicts = {each.place: each for each in (Verdict(**each) for each in fields["verdicts"])}
    fields |= {name: {tuple(at): each for at, each in fields.get(name, ())} for name in _BY_PLACE}
    sheets = {place: Sheet(**each) for place, each in fields["sheets"].items()}
    return replace(Record(**fields), verdicts=verdicts, sheets=sheets)


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It nested its cells by notebook, and left their points to nbgrader's tables."""
    outcomes, withdrawn, answers = (fields.pop(key) for key in ("outcomes", "withdrawn", "answers"))
    verdicts = []
    for book, cells in outcomes.items():
        for name, words in cells.items():
            if (mark := withdrawn.get(book, {}).get(name)) is not None:
                words["doubt"] = f"The answer has changed since it was marked {mark:g}."
                words["earlier"] = mark
            verdicts.append(words | {"notebook": book, "name": name, "points": None})
    digests = [((book, name), cells[name]) for book, cells in answers.items() for name in cells]
    return fields | {"verdicts": verdicts, "answers": digests}
