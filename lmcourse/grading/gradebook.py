"""nbgrader's tables, read and written a batch at a time: its own methods commit for each cell."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, column, insert, select, table, text, update

from lmcourse.grading.records import TABLE, Record, read_records, write_record
from lmcourse.verdict import Place

# nbgrader keeps no time for a mark, and only the time tells which version the marker saw.
_MARKED = table("lmcourse_marked", column("grade"), column("time"))
_TIME_MARKS = (
    "CREATE TABLE IF NOT EXISTS lmcourse_marked (grade TEXT PRIMARY KEY, time REAL)",
    """CREATE TRIGGER IF NOT EXISTS lmcourse_time_marks AFTER UPDATE ON grade
    WHEN new.manual_score IS NOT old.manual_score OR new.extra_credit IS NOT old.extra_credit
    BEGIN REPLACE INTO lmcourse_marked VALUES (new.id, (julianday('now') - 2440587.5) * 86400); END
    """,
)


@dataclass
class Grade:
    row: str
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: bool

    @property
    def score(self) -> float:
        points = self.auto_score if self.manual_score is None else self.manual_score
        return (points or 0.0) + (self.extra_credit or 0.0)

    @property
    def is_marked(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit)

    @property
    def is_open(self) -> bool:
        return self.manual_score is None and (self.auto_score is None or self.needs_manual_grade)


@dataclass
class Comment:
    row: str
    auto_comment: str | None
    manual_comment: str | None


class Book:
    """One assignment's part of the gradebook. Without ``students``, a method reads everyone's."""

    def __init__(self, gradebook: api.Gradebook, name: str) -> None:
        self._gradebook, self._db, self._name = gradebook, gradebook.db, name
        assignment = self._db.query(api.Assignment).filter_by(name=name).one_or_none()
        self._id = assignment.id if assignment else ""
        self._cells: dict[str, list[tuple[Any, str]]] = {}  # by notebook: each row's table and cell
        self._places: dict[str, Place] = {}  # by cell
        self.possible: dict[Place, float] = {}
        for each in assignment.notebooks if assignment else []:
            rows = [(api.Grade, cell) for cell in each.grade_cells + each.task_cells]
            self.possible |= {(each.name, cell.name): cell.max_score for _, cell in rows}
            rows += [(api.Comment, cell) for cell in each.solution_cells + each.task_cells]
            self._places |= {cell.id: (each.name, cell.name) for _, cell in rows}
            self._cells[each.id] = [(kind, cell.id) for kind, cell in rows]

    def records(self) -> dict[str, Record]:
        return read_records(self._gradebook, self._name)

    def grades(self, students: Collection[str] | None = None) -> dict[str, dict[Place, Grade]]:
        return self._read(api.Grade, Grade, students)

    def comments(self, students: Collection[str] | None = None) -> dict[str, dict[Place, Comment]]:
        return self._read(api.Comment, Comment, students)

    def marked_at(self, grades: Iterable[Grade]) -> dict[str, float]:
        """When each of these rows last had its mark changed, where that is known."""
        rows = [each.row for each in grades if each.is_marked]
        if not rows or self._gradebook.engine.name != "sqlite":
            return {}
        return dict(self._db.execute(select(_MARKED).where(_MARKED.c.grade.in_(rows))).all())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. It takes the database's lock at once, so no mark can slip in."""
        try:
            TABLE.create(self._db.connection(), checkfirst=True)
            for statement in _TIME_MARKS if self._gradebook.engine.name == "sqlite" else ():
                self._db.execute(text(statement))
            self._db.execute(TABLE.delete().where(TABLE.c.assignment == ""))
            yield
            self._db.commit()
        finally:
            self._db.rollback()

    def write_record(self, student: str, record: Record) -> None:
        write_record(self._gradebook, self._name, student, record)

    def write_rows(self, grades: Iterable[Grade], comments: Iterable[Comment] = ()) -> None:
        self._update(api.Grade, list(map(asdict, grades)))
        self._update(api.Comment, list(map(asdict, comments)))

    def write_lateness(self, lateness: dict[str, tuple[datetime | None, float]]) -> None:
        """Copy times and penalties to where Formgrader and nbgrader's export look for them."""
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        rows = (
            select(submission.student_id, submission.id, submission.timestamp)
            .add_columns(notebook.id, notebook.late_submission_penalty)
            .join(notebook, notebook.assignment_id == submission.id)
            .where(submission.assignment_id == self._id)
            .order_by(notebook.notebook_id)
        )
        left, times, penalties = dict(lateness), [], []
        for student, id, time, notebook_id, penalty in self._db.execute(rows).all():
            # One notebook carries the whole penalty.
            new_time, new_penalty = left.pop(student, (time, 0.0))
            if new_time != time:
                times.append({"row": id, "timestamp": new_time})
            if new_penalty != (penalty or 0.0):
                penalties.append({"row": notebook_id, "late_submission_penalty": new_penalty})
        with self.writing():
            self._update(submission, times)
            self._update(notebook, penalties)

    def add_rows(self, students: Collection[str], scored: Collection[str]) -> None:
        """Enter new students, and empty rows for those of them who have a score."""
        submission = api.SubmittedAssignment
        known = self._db.scalars(select(api.Student.id).where(api.Student.id.in_(students)))
        submitted = select(submission.student_id).where(
            submission.assignment_id == self._id, submission.student_id.in_(students)
        )
        tables = api.Student, submission, api.SubmittedNotebook, api.Grade, api.Comment
        rows: dict[Any, list[dict[str, str]]] = {each: [] for each in tables}

        def add(kind: Any, **columns: str) -> str:
            rows[kind].append({"id": api.new_uuid()} | columns)
            return rows[kind][-1]["id"]

        for student in set(students) - set(known):
            add(api.Student, id=student)
        for student in set(scored) - set(self._db.scalars(submitted)):
            whole = add(submission, assignment_id=self._id, student_id=student)
            for id, cells in self._cells.items():
                notebook = add(api.SubmittedNotebook, assignment_id=whole, notebook_id=id)
                for kind, cell in cells:
                    add(kind, notebook_id=notebook, cell_id=cell)
        for kind, new in rows.items():
            if new:
                self._db.execute(insert(kind.__table__), new)

    def _read(self, kind: Any, row: Any, students: Collection[str] | None) -> dict[str, Any]:
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        notebooks = (
            select(notebook.id, submission.student_id)
            .join(submission, submission.id == notebook.assignment_id)
            .where(submission.assignment_id == self._id, notebook.notebook_id.in_(self._cells))
        )
        if students is not None:
            notebooks = notebooks.where(submission.student_id.in_(students))
        owners = dict(self._db.execute(notebooks).all())
        columns = [getattr(kind, name) for name in list(row.__annotations__)[1:]]
        # By cell and by notebook, as its index is, or SQLite would read the whole class each time.
        rows = select(kind.notebook_id, kind.cell_id, kind.id, *columns).where(
            kind.cell_id.in_(self._places), kind.notebook_id.in_(owners)
        )
        found: dict[str, Any] = defaultdict(dict)
        for notebook_id, cell, *values in self._db.execute(rows):
            found[owners[notebook_id]][self._places[cell]] = row(*values)
        return found

    def _update(self, kind: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            whole = kind.__table__
            self._db.execute(update(whole).where(whole.c.id == bindparam("row")), rows)
