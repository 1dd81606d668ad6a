"""The result of one exercise: the same record in the notebook, the gradebook and the export."""

from dataclasses import dataclass
from typing import Literal

Place = tuple[str, str]  # a notebook's name, and a cell's grade id
Kind = Literal[
    "passed",
    "not-attempted",
    "no-id",  # an analysis, in a notebook whose student_id is not set
    "unfinished",
    "forbidden",
    "error",
    "returns-nothing",
    "changes-input",
    "mistake",
    "uses-global",
    "wrong-shape",
    "wrong",
    "stopped",  # by a limit or a crash
    "failed",  # an ordinary nbgrader test
    "partial",
    "written",  # for a person to mark
]


@dataclass(frozen=True)
class Verdict:
    """``message`` is safe to show for hidden problems. ``detail`` shows the problem, so it is not.

    The judge fills in the first block of fields, the scorer the second, the gradebook the third.
    """

    name: str
    kind: Kind
    message: str = ""
    detail: str = ""
    mistake: str | None = None  # a name by which the class report counts it
    section: str = ""
    student_id: str | None = None
    problem: int | None = None  # the position of the smallest failing problem

    notebook: str = ""
    points: float | None = 0.0  # None while it waits for a person
    max_points: float = 0.0
    written: bool = False
    doubt: str = ""  # why a person must look before these points are final

    by_hand: bool = False  # a person gave other points than the grader
    rubric: tuple[tuple[str, bool], ...] = ()  # each item, and whether it was met
    earlier: float | None = None  # a mark that no longer holds

    @property
    def place(self) -> Place:
        return self.notebook, self.name

    @property
    def passed(self) -> bool:
        return self.kind == "passed"

    @property
    def attempted(self) -> bool:
        return self.kind not in ("not-attempted", "no-id")

    @property
    def is_pending(self) -> bool:
        return self.points is None or bool(self.doubt)

    @property
    def has_credit(self) -> bool:
        return self.passed or bool(self.points)

    @property
    def has_full_points(self) -> bool:
        return self.points is not None and self.points >= self.max_points
