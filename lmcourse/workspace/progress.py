"""Where a learner stands in each assignment."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lmcourse.errors import CourseError
from lmcourse.verdict import Verdict
from lmcourse.workspace.attempt import Attempt, handed_out
from lmcourse.workspace.edits import fingerprint
from lmcourse.workspace.folder import Workspace
from lmcourse.workspace.marks import Written, written_answers
from lmcourse.workspace.scores import Scores, score
from lmcourse.workspace.solution import has_solution


@dataclass(frozen=True)
class Standing:
    name: str
    max_points: float
    started: bool
    run: Scores
    written: list[Written] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)
    copies: list[str] = field(default_factory=list)  # notebooks that may hold the missing work

    @property
    def points(self) -> float:
        checked = sum(each.points or 0 for each in self.run.checked)
        return checked + sum(each.points or 0 for each in self.written)

    @property
    def mistakes(self) -> list[Verdict]:
        """Also an answer that its check cannot find, such as a function under another name."""
        failed = (each for each in self.run.checked if not each.passed)
        return [each for each in failed if each.attempted or each.name in self.tried]

    @property
    def unattempted(self) -> list[str]:
        blank = (each.name for each in self.run.checked if not each.attempted)
        exercises = [name for name in blank if name not in self.tried]
        return exercises + [each.name for each in self.written if not each.answer]

    @property
    def unmarked(self) -> list[Written]:
        return [each for each in self.written if each.answer and each.points is None]

    @property
    def marks_itself(self) -> bool:
        """In a class's edition there is no rubric, and the instructor marks."""
        return has_solution(self.name)

    @property
    def finished(self) -> bool:
        return not (self.run.fault or self.mistakes or self.unattempted)


def standings(
    workspace: Workspace, seconds: float, announce: Callable[[list[str]], None]
) -> list[Standing]:
    attempts, found = [], []
    for name in workspace.assignments():
        try:
            attempts.append(Attempt.read(workspace, name))
        except (CourseError, OSError) as error:
            found.append(
                Standing(name, _max_points(workspace, name), True, Scores(fault=str(error)))
            )
    runs = score(workspace, attempts, seconds, announce)
    for attempt in attempts:
        name, written = attempt.name, written_answers(workspace, attempt)
        started = attempt.has_own_code or any(each.answer for each in written)
        tried = attempt.tried
        copies = [] if started else _copies(attempt)
        found.append(
            Standing(
                name, _max_points(workspace, name), started, runs[name], written, tried, copies
            )
        )
    return sorted(found, key=lambda each: each.name)


def next_up(found: list[Standing]) -> Standing | None:
    """The furthest that is begun and unfinished; else the next to begin; else one passed over."""
    furthest = max((each.name for each in found if each.started), default="")
    unfinished = [each for each in found if not each.finished]
    begun = [each for each in reversed(unfinished) if each.started]
    ahead = [each for each in unfinished if each.name > furthest]
    return next(iter(begun or ahead or unfinished), None)


def _max_points(workspace: Workspace, name: str) -> float:
    cells = (each.cell for one in handed_out(workspace, name).notebooks for each in one.cells)
    return sum(cell.points for cell in cells if cell.role in ("test", "written"))


def _copies(attempt: Attempt) -> list[str]:
    originals = set(map(fingerprint, attempt.assignment.source.glob("*.ipynb")))
    ours = {each.name for each in attempt.assignment.notebooks}
    return sorted(
        path.name
        for path in attempt.folder.glob("*.ipynb")
        if path.stem not in ours
        and not path.stem.startswith(f"{attempt.name}-solution")
        and fingerprint(path) not in originals
    )
