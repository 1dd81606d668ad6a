"""What lmcourse asks of a learning management system, and the values that pass between them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.students import Roster, Student
from lmcourse.grading.results import Result
from lmcourse.lms.sheets import Value

Cells = dict[str, str]  # a row of a table, by heading


@dataclass(frozen=True)
class Listed:
    """A row of a class list."""

    student: Student  # with an id only if ``number`` is already known
    cells: Cells
    time: str = ""  # when they handed in
    number: str = ""  # the LMS's, if it holds for one assignment only
    deadlines: tuple[str, ...] = ()
    remark: str = ""  # for the instructor, on their submission


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder in a download says."""

    name: str
    number: str = ""  # the LMS's, for whoever handed it in
    file: str = ""  # the name that they gave it
    attachment: int = 0  # grows with each upload, if the LMS counts them
    late: bool = False
    owners: list[Student] = field(default_factory=list)  # whom every clue fits
    refusal: str = ""


@dataclass(frozen=True)
class Marks:
    """One assignment's results on their way out."""

    assignment: str
    results: list[Result]

    @property
    def max_score(self) -> float:
        return self.results[0].max_score

    def final(self, out_of: float, notes: list[str]) -> dict[str, float]:
        """The final scores on the LMS's scale: an import cannot change it, and 17/20 is not 17%."""
        factor = out_of / self.max_score if self.max_score else 1
        if factor != 1:
            notes.append(
                f"{self.assignment} has {self.max_score:g} points here and {out_of:g} in the LMS, "
                f"so the scores are scaled to {out_of:g}. --no-scale leaves them as they are."
            )
        graded = (each for each in self.results if each.status == "graded")
        return {each.student: round((each.score or 0) * factor, 6) for each in graded}


class System(ABC):
    key: str  # as in --format, and in the class's records
    list_name: str
    renumbers = False  # its numbers for students, and so its files, hold for one assignment

    def __init__(self, folder: ClassFolder, roster: Roster) -> None:
        self.folder, self.roster = folder, roster

    @abstractmethod
    def id_column(self, table: list[Cells]) -> str | None:
        """The heading of its own ids, if this class list is of its making."""

    @abstractmethod
    def label(self, name: str, is_folder: bool) -> Label | None:
        """None if it gives no such name to a file or folder."""

    @abstractmethod
    def grade_rows(self, marks: list[Marks], scale: bool, notes: list[str]) -> list[list[Value]]:
        """The table that it imports."""

    @abstractmethod
    def feedback_names(self, marks: Marks) -> dict[str, str]:
        """The start of each student's file names in a zip that it takes feedback from."""

    # The rest matter only to a system that has ids of its own.

    def read_row(self, row: Listed, own_id: str) -> Listed | str:
        """The row completed; or, if it is no student's, what to say about it."""
        return row

    def classmates(self, assignment: str, numbers: set[str]) -> dict[str, str]:
        """By student id, the numbers known to be of this assignment, or of the same as these."""
        return {}

    def keep_list(self, changes: Changes, rows: dict[str, Listed], table: list[Cells]) -> None:  # noqa: B027
        """Store what an export will need. ``rows`` are by student id."""

    def forget(self, changes: Changes, student: str) -> None:  # noqa: B027
        """Drop what was stored of a student who is removed."""

    def uploads(self, assignment: str) -> dict[str, dict[str, Any]]:
        """What ``collect`` recorded of each student's upload to this system."""
        recorded = self.folder.read_record(f"collected/{assignment}").get("uploads", {})
        return {id: upload for id, upload in recorded.items() if upload["lms"] == self.key}
