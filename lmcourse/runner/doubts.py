"""Where points were lost, looks for anything in the submission that the grader did not use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lmcourse.runner import code
from lmcourse.runner.assignment import SourceCell
from lmcourse.runner.prose import is_own_prose, remarks, stray_prose
from lmcourse.runner.run import FailedStatement
from lmcourse.runner.scoring import Scored
from lmcourse.runner.work import Work, WorkCell
from lmcourse.verdict import Verdict

# Errors that may be the grading machine's doing. The last is my_data's, when it ran without an id.
_OF_THE_MACHINE = re.compile(
    "ModuleNotFoundError(?!.*'checks')|PermissionError|FileNotFoundError|MemoryError|CourseError"
)
_ONLY_AT_HOME = re.compile(r"""["'](/\w+/|~/|[A-Za-z]:[\\/])|\bOut\[|(?<![\w.}])_\d+\b""")


def with_doubts(scored: Scored, reads: dict[SourceCell, set[str]], unread: Sequence[str]) -> Scored:
    """``reads`` has the names that each test is about, and ``unread`` the unused files."""
    work, verdicts = scored.work, dict(scored.verdicts)
    files = f"The submission also holds {', '.join(unread[:3])}." if unread else ""
    for cell, verdict in verdicts.items():
        if verdict.points is not None and not verdict.has_full_points and not verdict.doubt:
            reasons = _of_test(scored, cell, reads[cell]) if cell.is_test else _of_blank(work, cell)
            verdicts[cell] = replace(verdict, doubt=next(reasons, files))
    return replace(scored, verdicts=verdicts)


def _of_blank(work: Work, cell: SourceCell) -> Iterator[str]:
    if stray_prose(work):
        yield "Its cell is blank, but there is prose elsewhere in the notebook."
    marked = [each for each in work.source.cells if each.is_answer and each.is_marked]
    if cell in work.lost and (work.own_cells or any(map(work.answer, marked))):
        yield "Its cell is gone, so the answer may be in another."


def _of_test(scored: Scored, test: SourceCell, names: set[str]) -> Iterator[str]:
    work, verdict = scored.work, scored.verdicts[test]
    if work.ticked & test.checks.keys():
        yield "The notebook was saved with a ✓ for it."
    if not test.checks and test in work.ran_clean and verdict.detail:  # hidden tests have none
        yield "The notebook was saved with this test passing."
    if verdict.kind == "no-id":
        yield "There is work on it, but no student_id to draw the data from."
    needed = code.needed_by(names, work.statements)
    if failure := _fault_of_the_machine(scored, needed):
        yield f"{failure}, and it may need that."
    if verdict.kind == "error" and _OF_THE_MACHINE.search(verdict.detail):
        yield "It needs a module or a file that this machine lacks."
    own = (each for each in work.statements if each.form not in work.source.given)
    if any(each.binds & needed and _ONLY_AT_HOME.search(each.text) for each in own):
        yield "It reads a path on the student's computer, or an output of their session."
    prose = [cell for cell in work.own_cells if cell.kind != "code"]
    for text in [*(cell.text for cell in prose), *work.margins.values()]:
        if code.bound(code.statements(code.unfenced(text))) & needed:
            yield "Code for it stands in a cell of text, which does not run."
    if any(is_own_prose(work, cell) for cell in cells_of(work, test)):
        yield "The student wrote prose beside it."
    if any(cell.attachments for cell in prose):
        yield "The notebook holds a picture, which may show work on it."
    if _has_loose_steps(work, test):
        yield "There are steps of a proof outside the quotes that its check reads."
    if unused := _unused_names(work, test, verdict, needed):
        yield f"There is work beside it under another name: {', '.join(sorted(unused)[:3])}."
    steps = [
        cell.origin.index
        for cell in work.cells
        for each in cell.runs
        if cell.origin and each.binds & needed and not (each.is_definition or each.modules)
    ]
    if verdict.attempted and steps != sorted(steps):
        yield "The cells that it depends on are out of order."


def cells_of(work: Work, test: SourceCell) -> list[WorkCell]:
    """From the exercise's question to the next one."""
    answers = work.source.answers_to[test]
    return work.between(max((answers[-1] if answers else test).index - 1, 0), test.index)


def _fault_of_the_machine(scored: Scored, needed: set[str]) -> FailedStatement | None:
    """In a statement that sets a needed name, may fill it (as by append), or feeds one of those."""
    statements = scored.work.statements
    data = needed & code.bound(each for each in statements if not each.modules)
    fillers = [each.statement for each in scored.failures if each.statement.uses & data]
    suspect = needed | code.needed_by({name for each in fillers for name in each.uses}, statements)
    for each in (each for each in scored.failures if _OF_THE_MACHINE.search(each.reply.failure)):
        if each.statement in fillers or each.statement.binds & (suspect | {"*"}):
            return each
    return None


def _unused_names(work: Work, test: SourceCell, verdict: Verdict, needed: set[str]) -> set[str]:
    """Of functions beside it or with its parameters; of any value beside it, if one is missing."""
    source, is_missing = work.source, verdict.kind in ("not-attempted", "unfinished")
    stubs = [each for answer in source.answers_to[test][-1:] for each in answer.statements]
    asked = {each.parameters for each in stubs} - {()}
    beside = {each for cell in cells_of(work, test) for each in cell.runs}
    used = code.needed_by(source.students_names | needed, work.statements)
    used |= code.bound(each for each in work.statements if each.modules)
    unused, first = set[str](), dict[frozenset[str], code.Statement]()
    for each in (each for cell in work.cells if cell.is_worked for each in cell.runs):
        if each.form in source.given or each.is_empty_function:
            continue
        # Of another exercise's function or proof, only the first version is that exercise's.
        theirs = first.setdefault(each.binds, each)
        is_second = theirs not in beside and theirs.form != each.form
        if each in beside and is_second and (each.is_definition or each.is_text):
            unused |= each.binds - needed
        if each.parameters in asked or (each in beside and (each.is_definition or is_missing)):
            unused |= each.binds - used
    return unused


def _has_loose_steps(work: Work, test: SourceCell) -> bool:
    """Beside a proof's own text; or for a proof that was not begun, in prose anywhere."""
    answers = work.source.answers_to[test][-1:]
    if not any(each.is_text for answer in answers for each in answer.statements):
        return False
    ours, cells = work.source.students_names, cells_of(work, test)
    loose = (e for cell in cells for e in cell.runs if not (e.is_text and e.binds & ours))
    texts = [text for each in loose for text in each.strings]
    texts += [text for cell in cells if cell.kind == "code" for text in remarks(work, cell)]
    if not work.answer(answers[0]):
        texts += [cell.text for cell in work.own_cells if cell.kind != "code"]
    return any("=" in work.source.own_lines(text) for text in texts)
