"""Scores a student's notebooks against an assignment, deciding each test outside their process."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from lmcourse import checks
from lmcourse.errors import CourseError
from lmcourse.runner import code, points
from lmcourse.runner.assignment import Assignment, SourceCell, is_answer_key
from lmcourse.runner.outputs import Output
from lmcourse.runner.process import Launcher
from lmcourse.runner.run import FailedStatement, Run
from lmcourse.runner.scratch import Scratch
from lmcourse.runner.session import Session
from lmcourse.runner.work import Work, WorkCell
from lmcourse.verdict import Kind, Verdict

CELL_SECONDS = 30  # nbgrader's default
_REPLACES_LOCKED = "It passes only with the student's own version of a locked cell."


@dataclass(frozen=True)
class Scored:
    """One notebook's result. Only its tests' outputs come from anything hidden."""

    work: Work
    verdicts: dict[SourceCell, Verdict]  # for each graded cell, in the assignment's order
    outputs: dict[WorkCell, list[Output]] = field(default_factory=dict)
    failures: list[FailedStatement] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        """Each statement that a limit or a crash ended."""
        return [f"{each}." for each in self.failures if each.reply.stopped][:10]


class Scorer:
    """Draws the problems once. ``score`` may then be called from several threads at a time."""

    def __init__(
        self,
        assignment: Assignment,
        launcher: Launcher,
        hidden_seed: str = checks.HIDDEN_SEED,
        seconds: float = CELL_SECONDS,
    ) -> None:
        self.assignment, self.launcher = assignment, launcher
        self.hidden_seed, self.seconds = hidden_seed, seconds
        tests = {test: each for each in assignment.notebooks for test in each.tests}
        names = {name for test in tests for name in test.checks}
        has_key = any(map(is_answer_key, assignment.support.values()))
        self.exercises = checks.load(assignment.source) if names or has_key else {}
        if unknown := sorted(names - self.exercises.keys()):
            raise CourseError(
                f"{assignment.source.name} checks '{unknown[0]}', which its checks.py does not "
                "declare."
            )
        self._trials = {
            (name, hidden): checks.Trial(self.exercises[name], seed)
            for name in names
            for hidden, seed in ((False, checks.VISIBLE_SEED), (True, hidden_seed))
        }
        self.reads = {
            test: {name for each in test.checks for name in self._trials[each, False].request.names}
            | {name for each in test.asserts(hidden=True) for name in each.uses}
            & notebook.students_names
            for test, notebook in tests.items()
        }
        self.data_for = lru_cache(maxsize=32)(self._draw)
        self._has_hidden_asserts = any(test.has_hidden_asserts for test in tests)

    def score(self, works: Sequence[Work], files: dict[str, Path] | None = None) -> list[Scored]:
        """Run one student's notebooks, beside ``files`` (by default the assignment's own)."""
        files = self.assignment.support if files is None else files
        files = {name: path for name, path in files.items() if not is_answer_key(path)}
        restored = self._score(works, files, overrides=False)
        tested = (one.verdicts[test] for one in restored for test in one.work.source.tests)
        if all(each.passed for each in tested) or not any(work.overrides for work in works):
            return restored
        return list(map(_better, restored, self._score(works, files, overrides=True)))

    def _score(
        self, works: Sequence[Work], files: dict[str, Path], overrides: bool
    ) -> list[Scored]:
        # A hidden assert runs among the student's cells, and any later cell could print what it
        # saw. So the outputs that the student gets back come from a run without hidden tests.
        shown = self._runs(works, files, not self._has_hidden_asserts, overrides)
        full = self._runs(works, files, True, overrides) if self._has_hidden_asserts else shown
        return list(map(self._scored, works, shown, full))

    def _runs(
        self, works: Sequence[Work], files: dict[str, Path], hidden: bool, overrides: bool
    ) -> list[Run]:
        runs = []
        with closing(Scratch(files, self.launcher.scratch)) as scratch:
            for work in works:
                session = Session(self.launcher, scratch, self.seconds, self.data_for)
                with closing(session):
                    runs.append(Run(work, session, self._trials, self.reads, hidden, overrides))
                if hidden and any(any(test.checks.values()) for test in work.source.tests):
                    scratch.close()  # hidden problems may have been written to a file
        return runs

    def _scored(self, work: Work, shown: Run, full: Run) -> Scored:
        """The outputs and words of one run, with the points of the one that had hidden tests."""
        verdicts = {}
        for cell in work.source.graded:
            if not cell.is_test:
                verdict = points.of_written(cell, work)
            elif full is shown or full.visible[cell].passed:
                verdict = full.verdicts[cell]
            elif shown.verdicts[cell].has_credit or full.verdicts[cell].points:
                verdict = points.without_hidden(cell, full.verdicts[cell], is_check=False)
            else:
                verdict = replace(shown.verdicts[cell], doubt=full.verdicts[cell].doubt)
            if cell.is_test and not verdict.has_credit:
                verdict = self._explained(verdict, cell, work, shown.failures)
            verdicts[cell] = verdict
        tests = {each: full.outputs[each] for each in map(work.official, work.source.tests)}
        return Scored(work, verdicts, shown.outputs | tests, shown.failures)

    def _explained(
        self, verdict: Verdict, test: SourceCell, work: Work, failures: list[FailedStatement]
    ) -> Verdict:
        """Says so where a test found nothing because the answer broke off, or was never begun."""
        answers, names = work.source.answers_to[test], self.reads[test]
        found_nothing = verdict.kind in ("not-attempted", "unfinished")
        for each in failures:
            is_answer = each.cell.origin in answers[-1:] or each.statement.binds & names
            is_news = found_nothing or (each.reply.stopped and verdict.kind == "failed")
            if is_answer and is_news and each.reply.error != "NotImplementedError":
                kind: Kind = "stopped" if each.reply.stopped else "error"
                return replace(
                    verdict, kind=kind, message=f"Your answer cell {each.reply.failure}."
                )
        may_be_blank = verdict.kind == "failed" or not verdict.attempted
        if answers and may_be_blank and not work.has_begun(answers[-1], names):
            return replace(verdict, kind="not-attempted", message="Not attempted.", detail="")
        return verdict

    def _draw(self, student_id: str) -> object:
        analyses = (each for each in self.exercises.values() if isinstance(each, checks.Analysis))
        with code.WARNINGS_LOCK:
            return next((each.data_for(student_id) for each in analyses), None)


def _better(restored: Scored, as_typed: Scored) -> Scored:
    """A check is judged elsewhere, so any way to pass it is fair. An assert can be rigged."""
    verdicts = dict(restored.verdicts)
    for test, second in as_typed.verdicts.items():
        if (second.points or 0) > (verdicts[test].points or 0):
            is_sure = not test.asserts(hidden=True)
            verdicts[test] = second if is_sure else replace(verdicts[test], doubt=_REPLACES_LOCKED)
    return restored if verdicts == restored.verdicts else replace(as_typed, verdicts=verdicts)
