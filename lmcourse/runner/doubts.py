"""Where points were lost, looks for anything in the submission that the grader did not use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lmcourse.runner import code
from lmcourse.runner.assignment import SourceCell
from lmcourse.runner.run import FailedStatement
from lmcourse.runner.scoring import Scored
from lmcourse.runner.work import Work, WorkCell
from lmcourse.verdict import Verdict

# Errors that may be the grading machine's doing and not the student's.
_OF_THE_MACHINE = ("ModuleNotFoundError", "PermissionError", "FileNotFoundError", "MemoryError")
_NO_DATA = "CourseError"  # as when my_data ran before student_id had its value
_HEADING = re.compile(r"(?mi)^(#+ |\W*(student |full )?(name|id|number|date)\W*:).{0,60}$")
_SENTENCE, _LONG_SENTENCE, _PARAGRAPH = 4, 8, 25  # words


def with_doubts(scored: Scored, reads: dict[SourceCell, set[str]], unread: Sequence[str]) -> Scored:
    """``reads`` has the names that each test is about, and ``unread`` the unused files."""
    work, verdicts = scored.work, dict(scored.verdicts)
    files = f"The submission also holds {', '.join(unread[:3])}." if unread else ""
    for cell, verdict in verdicts.items():
        if verdict.points is not None and not verdict.has_full_points and not verdict.doubt:
            reasons = _of_test(scored, cell, reads[cell]) if cell.is_test else _of_blank(work, cell)
            verdicts[cell] = replace(verdict, doubt=next(reasons, files))
    return replace(scored, verdicts=verdicts)


def stray_prose(work: Work) -> list[str]:
    """What reads like a written answer, outside the cells for one."""
    found = [text for text in work.margins.values() if _says_something(text)]
    for cell in work.cells:
        if cell.kind == "code" and cell.is_worked:
            found += _sentences(work, cell)
        elif _is_own_prose(work, cell):
            found.append(cell.text.strip())
    return list(dict.fromkeys(found))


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
    if verdict.kind == "no-id":
        yield "There is work on it, but no student_id to draw the data from."
    needed = code.needed_by(names, work.statements)
    if failure := _fault_of_the_machine(scored, needed):
        yield f"{failure}, and it may need that."
    if verdict.kind == "error" and any(name in verdict.detail for name in _OF_THE_MACHINE):
        yield "It needs a module or a file that this machine lacks."
    prose = [cell for cell in work.own_cells if cell.kind != "code"]
    for text in [*(cell.text for cell in prose), *work.margins.values()]:
        if code.bound(code.statements(code.unfenced(text))) & needed:
            yield "Code for it stands in a cell of text, which does not run."
    if any(_is_own_prose(work, cell) for cell in cells_of(work, test)):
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


def cells_of(work: Work, test: SourceCell, first: int | None = None) -> list[WorkCell]:
    """From the exercise's question, or the assignment's cell ``first``, to the next question."""
    answers = work.source.answers_to[test]
    first = (answers[-1] if answers else test).index - 1 if first is None else first
    found, is_here = [], False
    for cell in work.cells:
        is_here = first <= cell.origin.index <= test.index if cell.origin else is_here
        found += [cell] if is_here else []
    return found


def _fault_of_the_machine(scored: Scored, needed: set[str]) -> FailedStatement | None:
    """In a statement that sets a needed name, may fill it (as by append), or feeds one of those."""
    statements = scored.work.statements
    data = needed & code.bound(each for each in statements if not each.modules)
    fillers = [each.statement for each in scored.failures if each.statement.uses & data]
    suspect = needed | code.needed_by({name for each in fillers for name in each.uses}, statements)
    for each in (
        each for each in scored.failures if each.reply.error in (*_OF_THE_MACHINE, _NO_DATA)
    ):
        if each.statement in fillers or each.statement.binds & (suspect | {"*"}):
            return each
    return None


def _unused_names(work: Work, test: SourceCell, verdict: Verdict, needed: set[str]) -> set[str]:
    """Functions beside an exercise that its test never reaches; any value, if it missed one."""
    source, is_missing = work.source, verdict.kind in ("not-attempted", "unfinished")
    start = max((each.index for each in source.graded if each.index < test.index), default=-1) + 1
    beside = (each for cell in cells_of(work, test, start) if cell.is_worked for each in cell.runs)
    own = (each for each in beside if each.form not in source.given)
    written = (e for e in own if (e.is_definition or is_missing) and not e.is_empty_function)
    imported = code.bound(each for each in work.statements if each.modules)
    used = code.needed_by(source.students_names | needed, work.statements)
    return code.bound(written) - imported - used


def _has_loose_steps(work: Work, test: SourceCell) -> bool:
    """Beside a proof's own text; or for a proof that was not begun, in prose anywhere."""
    answers = work.source.answers_to[test][-1:]
    if not any(each.is_text for answer in answers for each in answer.statements):
        return False
    # Another proof may stand here too, but only its first text is read.
    worked = (each for cell in work.cells[::-1] if cell.is_worked for each in cell.runs[::-1])
    first = {each.binds: each.form for each in worked if each.binds & work.source.students_names}
    beside = (each for cell in cells_of(work, test) if cell.is_worked for each in cell.runs)
    texts = [
        text
        for each in beside
        if not (each.is_text and (each.binds & answers[0].binds or each.form in first.values()))
        for text in each.strings
    ]
    if not work.answer(answers[0]):
        texts += [cell.text for cell in work.own_cells if cell.kind != "code"]
    return any("=" in work.source.own_lines(text) for text in texts)


def _is_own_prose(work: Work, cell: WorkCell) -> bool:
    is_own = cell.kind != "code" and cell.origin is None
    return is_own and (bool(cell.attachments) or _says_something(work.source.own_lines(cell.text)))


def _says_something(markdown: str) -> bool:
    text = _HEADING.sub("", markdown)
    return len(text.split()) >= 3 or any(map(str.isdigit, text))


def _sentences(work: Work, cell: WorkCell) -> Iterator[str]:
    """In quotes, in comments or bare. A remark among an answer's code must be long to count."""
    for each in cell.runs:
        if not each.is_definition and not each.binds & work.source.students_names:
            for text in map(work.source.own_lines, each.strings):
                count = _words(text)
                if count >= _LONG_SENTENCE or count >= _SENTENCE and text.strip()[-1] in ".!?":
                    yield text.strip()
    for remark in re.findall(r"(?m)(?:^[ \t]*#.*\n?)+", cell.text):
        text = work.source.own_lines(re.sub(r"(?m)^[ \t]*#+ ?", "", remark))
        if _words(text) >= (_PARAGRAPH if cell.runs else _SENTENCE):
            yield text


def _words(text: str) -> int:
    """How many words the text has, if it is mostly words."""
    pieces = text.split()
    count = sum(each.strip("\"'*(),.;:?!").isalpha() for each in pieces)
    return count if 2 * count >= len(pieces) else 0
