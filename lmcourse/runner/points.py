"""What each kind of graded cell earns, in words that may be shown to the student."""

import math
from dataclasses import replace

from lmcourse.runner.assignment import SourceCell
from lmcourse.runner.session import Reply
from lmcourse.runner.work import Work
from lmcourse.verdict import Kind, Verdict

# The other verdicts quote a name from the student's process, which could spell a hidden problem.
_SAID_BY_THE_INSTRUCTOR = ("mistake", "returns-nothing", "changes-input", "stopped")
_ONLY_HIDDEN = "It passes the check that you can run, but not the same check on other problems."


def earning(cell: SourceCell, kind: Kind, message: str, points: float | None = 0.0) -> Verdict:
    return _of(cell, Verdict("", kind, message, written=cell.is_marked), points)


def of_check(test: SourceCell, verdict: Verdict) -> Verdict:
    points = test.cell.points if verdict.passed else 0.0
    return _of(test, replace(verdict, detail=verdict.detail[:10_000]), points)


def _of(cell: SourceCell, verdict: Verdict, points: float | None) -> Verdict:
    most = cell.cell.points
    return replace(verdict, notebook=cell.notebook, name=cell.name, points=points, max_points=most)


def of_stop(test: SourceCell, cause: str) -> Verdict:
    return earning(test, "stopped", f"The test of your code {cause}.")


def of_asserts(test: SourceCell, reply: Reply) -> Verdict:
    """nbgrader's rule: nothing after an error, a last value as partial credit, or else all."""
    possible = test.cell.points
    if reply.stopped:
        return of_stop(test, reply.stopped)
    if reply.error == "NotImplementedError":
        return earning(test, "not-attempted", "Not attempted.")
    if reply.error:
        return of_check(test, Verdict("", "failed", f"The test {reply.failure}.", reply.traceback))
    credit = possible if reply.credit is None else reply.credit
    if not isinstance(credit, int | float) or math.isnan(credit) or credit < 0:
        message = "The test ended in False or in a number that cannot be credit."
        return earning(test, "failed", message)
    if credit < possible:
        return earning(test, "partial", "The test gave partial credit.", credit)
    return earning(test, "passed", "All tests pass.", possible)


def of_written(cell: SourceCell, work: Work) -> Verdict:
    if not cell.is_answer or work.answer(cell) or work.official(cell).attachments:
        return earning(cell, "written", "", None)
    return earning(cell, "not-attempted", "No response.")


def without_hidden(test: SourceCell, verdict: Verdict, is_check: bool) -> Verdict:
    """A verdict on hidden problems, with no word that the student's process could have chosen."""
    if verdict.kind in ("passed", "partial"):
        return verdict
    message = _ONLY_HIDDEN if is_check else "It passes the tests you can see, but not a hidden one."
    if not test.statements:
        message = "It fails a hidden test."
    if verdict.kind in _SAID_BY_THE_INSTRUCTOR:
        message += f" {verdict.message}"
    elif is_check:
        fault = "raises an error" if verdict.kind == "error" else "gives a wrong answer"
        message += f" There it {fault}: it must work for any data, not only for these."
    return replace(verdict, message=message, detail="")
