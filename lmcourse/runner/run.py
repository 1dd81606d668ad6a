"""One run of a notebook: top to bottom, then second tries of what failed, then hidden problems."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lmcourse.checks import Request, Trial
from lmcourse.checks.personal import ID_VARIABLE
from lmcourse.runner import code, points
from lmcourse.runner.assignment import SourceCell
from lmcourse.runner.outputs import MAX_NOTEBOOK, Output, Outputs, error_output
from lmcourse.runner.session import Reply, Session
from lmcourse.runner.work import Work, WorkCell
from lmcourse.verdict import Verdict

_MAX_TRIES = 8
_MAX_PASSES = 3
_MUST_FAIL = code.statements("assert 1 == 2")


@dataclass(frozen=True)
class FailedStatement:
    cell: WorkCell
    statement: code.Statement
    reply: Reply

    def __str__(self) -> str:
        first_line = self.statement.text.strip().partition("\n")[0]
        return f"The line '{first_line[:50]}' {self.reply.failure}"


class Run:
    """A moment of the run is the number of statements so far. A test can be put again at one.

    ``reads`` has the student's names that each test is about. ``hidden`` adds the hidden tests, and
    ``overrides`` the statements with which the student replaced locked code.
    """

    def __init__(
        self,
        work: Work,
        session: Session,
        trials: Mapping[tuple[str, bool], Trial],
        reads: Mapping[SourceCell, set[str]],
        hidden: bool,
        overrides: bool,
    ) -> None:
        self._work, self._session, self._trials, self._reads = work, session, trials, reads
        self._hidden, self._skipped = hidden, set() if overrides else work.overrides
        self._done: list[tuple[WorkCell, code.Statement]] = []
        self._moments: set[int] = set()
        self._tested_at: dict[SourceCell, int] = {}
        self._asked_at: dict[SourceCell, set[int]] = defaultdict(set)  # by the student's own copy
        self._watched = set().union(*(reads[test] for test in work.source.tests))
        self._set: set[str] = set()
        self._room = MAX_NOTEBOOK
        self.verdicts: dict[SourceCell, Verdict] = {}
        self.outputs: dict[WorkCell, list[Output]] = {}
        self.failures: list[FailedStatement] = []

        self._set_id()
        for cell in work.cells:
            if cell.official and cell.origin and cell.origin.is_test:
                self._test_in_place(cell, cell.origin)
            else:
                self._run(cell)
        if failed := [test for test, each in self.verdicts.items() if not each.passed]:
            self._run_early_cells_again()
            self._keep()
            for test in failed:
                self._try_other_moments(test)
        self.visible = dict(self.verdicts)
        # Last of all, so that no statement can print what a function saw of them.
        for test, verdict in self.visible.items():
            if verdict.has_credit:
                self._put_hidden_problems(test)

    def _set_id(self) -> None:
        """The data cell needs the id, wherever and however the student set it."""
        statements = self._work.statements
        setters = [each for each in statements if ID_VARIABLE in each.binds]
        needed = code.needed_by({name for each in setters for name in each.uses}, statements)
        above = statements[: statements.index(setters[-1]) + 1] if setters else []
        for each in (each for each in above if each.binds & {ID_VARIABLE, *needed}):
            self._session.ask("run", texts=_texts([each]), given=None, ends=False)

    def _run(self, cell: WorkCell) -> None:
        source, outputs = self._work.source, Outputs()
        for each in cell.runs:
            tests = [test for test in source.tests if each.check and each.check[0] in test.checks]
            if tests:
                for test in tests:
                    self._asked_at[test].add(self._keep())
            elif (cell, each) not in self._skipped:
                if each.binds & self._watched & self._set:
                    self._keep()
                given = self._given([each]) if each.form in source.given else None
                ends = each is cell.runs[-1]
                reply = self._session.ask("run", texts=_texts([each]), given=given, ends=ends)
                reply.show_in(outputs)
                self._done.append((cell, each))
                self._set |= set() if each.is_empty_function else each.binds
                if reply.failure:
                    self.failures.append(FailedStatement(cell, each, reply))
        if cell.origin and cell.origin.is_test and not cell.origin.checks:
            self._asked_at[cell.origin].add(self._keep())
        self._store(cell, outputs)

    def _run_early_cells_again(self) -> None:
        """In Jupyter a cell may be run after one that stands below it."""
        for _ in range(_MAX_PASSES):
            unnamed = [each for each in self.failures if each.reply.error == "NameError"]
            defined = self._set - code.bound(each.statement for each in self.failures)
            if not any(f"'{name}'" in each.reply.message for each in unnamed for name in defined):
                return
            early = dict.fromkeys(each.cell for each in unnamed)
            self.failures = [each for each in self.failures if each.cell not in early]
            for cell in early:
                self._run(cell)

    def _test_in_place(self, cell: WorkCell, test: SourceCell) -> None:
        outputs = Outputs()
        self._tested_at[test] = self._keep() if self._hidden_checks(test) else len(self._done)
        self.verdicts[test] = self._test(test, None, outputs)
        self._done += [(cell, each) for each in test.asserts(self._hidden)]
        self._store(cell, outputs)

    def _try_other_moments(self, test: SourceCell) -> None:
        """Each other version of the work gets a try: one finished below, or overwritten above."""
        needed = code.needed_by(self._reads[test], (each for _, each in self._done))
        changes = [at for at, (_, each) in enumerate(self._done) if each.binds & needed]

        def version(moment: int) -> int | None:
            return max((at for at in changes if at < moment), default=None)

        place, asked = self._tested_at[test], self._asked_at[test]
        tried = {None, version(place)}
        for moment in sorted(self._moments, key=lambda at: (at not in asked, at < place, -at)):
            if (last := version(moment)) in tried or len(tried) > _MAX_TRIES:
                continue
            tried.add(last)
            if last is not None and self._is_anothers(test, *self._done[last]):
                continue
            first, second = self.verdicts[test], self._test(test, moment, Outputs())
            is_sure = moment in asked or (moment > place and not test.asserts(hidden=True))
            if second.passed and not is_sure:
                where = "further down" if moment > place else "higher up"
                doubt = f"It fails at its test, but a version {where} in the notebook passes."
                self.verdicts[test] = replace(first, doubt=doubt)
            elif second.passed or (second.attempted and not first.attempted and not first.doubt):
                self.verdicts[test], self._tested_at[test] = second, moment
            if second.passed and is_sure:
                return

    def _is_anothers(self, test: SourceCell, cell: WorkCell, statement: code.Statement) -> bool:
        """Whether another exercise is meant to use the same name, so that it may pass by chance."""
        other = cell.origin
        if not other or not other.is_answer or other in self._work.source.answers_to[test]:
            return False
        return not test.checks and bool(other.binds & statement.binds & self._reads[test])

    def _put_hidden_problems(self, test: SourceCell) -> None:
        if names := self._hidden_checks(test):
            verdict = self._check(test, names, self._tested_at[test], hidden=True)
            if not verdict.passed or verdict.doubt:
                self.verdicts[test] = points.without_hidden(test, verdict, is_check=True)

    def _hidden_checks(self, test: SourceCell) -> list[str]:
        names = [name for name, has_hidden in test.checks.items() if has_hidden and self._hidden]
        return [name for name in names if self._trials[name, True].exercise.has_hidden_problems]

    def _test(self, test: SourceCell, as_at: int | None, outputs: Outputs) -> Verdict:
        checked = self._check(test, list(test.checks), as_at, hidden=False) if test.checks else None
        asserts = test.asserts(self._hidden)
        if checked and not asserts:
            return checked
        given = self._given(asserts)
        reply = self._session.ask("test", texts=_texts(asserts), given=given, as_at=as_at)
        reply.show_in(outputs)
        verdict = points.of_asserts(test, reply)
        false = {"texts": _texts(_MUST_FAIL), "given": [], "as_at": None}
        if verdict.points and not self._session.ask("test", **false).failure:
            return replace(verdict, doubt="In this notebook even a false assertion passes.")
        return self._in_time(verdict) if checked is None or checked.passed else checked

    def _check(
        self, test: SourceCell, names: list[str], as_at: int | None, hidden: bool
    ) -> Verdict:
        def ask(request: Request) -> Reply:
            return self._session.ask("check", request=request, as_at=as_at)

        def inquire(request: Request) -> object:
            code.WARNINGS_LOCK.release()
            try:
                return ask(request).observation
            finally:
                code.WARNINGS_LOCK.acquire()

        doubt = ""
        for name in names:
            trial = self._trials[name, hidden]
            if (reply := ask(trial.request)).stopped:
                stop = points.of_stop(test, reply.stopped)
                return self._in_time(replace(stop, section=trial.exercise.section))
            with code.WARNINGS_LOCK:
                verdict = trial.judge(reply.observation, None if hidden else inquire, briefly=True)
            if not verdict.passed:
                return points.of_check(test, verdict)
            if reply.is_unwatched and trial.exercise.has_hidden_problems:
                doubt = "It passes, but runs code where the check cannot see what it calls."
        return replace(points.of_check(test, verdict), doubt=doubt)

    def _in_time(self, verdict: Verdict) -> Verdict:
        if verdict.kind == "stopped" and self._session.is_out_of_time:
            return replace(verdict, doubt="Other code used up the notebook's time before it.")
        return verdict

    def _given(self, found: Sequence[code.Statement]) -> list[str]:
        used = {name for each in found for name in each.uses}
        return sorted(used - self._work.source.students_names)

    def _keep(self) -> int:
        if (moment := len(self._done)) not in self._moments:
            self._moments.add(moment)
            self._session.ask("keep", moment=moment)
        return moment

    def _store(self, cell: WorkCell, outputs: Outputs) -> None:
        self._room -= len(str(outputs.items))
        cut = error_output("Cut off", "The notebook's outputs are too large to keep.")
        self.outputs[cell] = [cut] if self._room < 0 and outputs.items else outputs.items


def _texts(found: Sequence[code.Statement]) -> list[tuple[str, int, bool]]:
    return [(each.text, each.line, each.is_shown) for each in found]
