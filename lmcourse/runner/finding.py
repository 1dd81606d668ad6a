"""Finds the work among the files that a student handed in, by content and not by name."""

import importlib.util
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lmcourse.records import MB
from lmcourse.runner import code
from lmcourse.runner.assignment import Assignment, SourceNotebook, is_answer_key, squeezed
from lmcourse.runner.notebook import Cell, Unreadable, read_notebook
from lmcourse.runner.work import Work

MAX_FILES, MAX_BYTES = 1_000, 200 * MB
TOO_LARGE = f"over the limit of {MAX_BYTES // MB} MB or {MAX_FILES:,} files a student"
MAX_STATEMENTS = 5_000
# The share of an assignment's lines that a notebook must have, unless it has the answers' names.
ENOUGH_ALIKE = 0.5
_MIN_LINE = 12
_STUB_LINES = {"#YOURCODEHERE", "raiseNotImplementedError()", "YOURANSWERHERE"}


class Foreign(Unreadable):
    """A chapter or another assignment, which holds no work on this one."""


@dataclass(frozen=True)
class Found:
    works: list[Work]  # of the notebooks that were handed in
    folder: str  # where the first of them lies within the submission
    notes: list[str]
    unread: list[str]  # files that may hold work, and that no run will use


def lines_of(cells: Sequence[Cell]) -> set[str]:
    """The lines by which a notebook can be told from others."""
    lines = {squeezed(line) for cell in cells for line in cell.text.splitlines()}
    telling = {line for line in lines if len(line) >= _MIN_LINE and not line.startswith("import")}
    return telling - _STUB_LINES


def find_work(
    assignment: Assignment, files: dict[str, Path], others: Mapping[str, set[str]]
) -> Found:
    """``others`` has the ``lines_of`` other notebooks, by description. Raises ``Unreadable``."""
    if len(files) > MAX_FILES or sum(path.stat().st_size for path in files.values()) > MAX_BYTES:
        raise Unreadable(f"It is {TOO_LARGE}.")
    copies: dict[SourceNotebook, dict[str, Work]] = {each: {} for each in assignment.notebooks}
    faults, damaged, rest = [], list[str](), dict(files)
    kind = Unreadable
    for name, path in files.items():
        if ".ipynb" not in name.casefold() and not _starts_like_json(path):
            continue
        cells: list[Cell] = []
        try:
            cells = read_notebook(path).cells
            source = _source_for(assignment, name, cells, others)
            copies[source][name] = Work(source, cells)
            del rest[name]
        except Foreign as error:
            faults.append(str(error))
            kind = Foreign
            del rest[name]
        except Unreadable as error:
            if cells or name.casefold().endswith((".ipynb", ".ipynb.json")):
                (faults if cells else damaged).append(str(error))
    works, notes, unread, folders = [], [], [], []
    for source, found in copies.items():
        expected = f"{source.name}.ipynb"
        if not found:
            notes.append(f"{expected} was not handed in.")
            continue
        chosen = max(found, key=lambda name: _rank(name, found[name]) if len(found) > 1 else ())
        works.append(found[chosen])
        folders.append(PurePosixPath(chosen).parent.as_posix())
        unread += [
            name for name in found if name != chosen and _texts(found[name]) - _texts(found[chosen])
        ]
        if other := next((name for name in unread if name in found), ""):
            notes.append(f"Graded {chosen}, but {other} holds work that differs from it.")
        elif chosen != expected:
            notes.append(f"Graded {chosen} as {expected}.")
    # A blank copy beside a damaged one is not an earned 0.
    if not works or (damaged and not any(map(_answered, works))):
        listed = ", ".join(list(files)[:5])
        nothing = f"There is no notebook, only {listed}." if files else "The folder is empty."
        raise kind(" ".join((damaged + faults)[:3]) or nothing)
    unread += [name for name, path in rest.items() if _may_hold_work(assignment, works, path)]
    return Found(works, folders[0], notes + damaged[:3], unread)


def files_for_run(
    assignment: Assignment, submitted: dict[str, Path], editable: Sequence[str] = ()
) -> tuple[dict[str, Path], list[str]]:
    """The instructor's files, and the student's that replace nothing; then those left out.

    ``editable`` names the instructor's files that students are meant to change.
    """
    ours = {
        name: path
        for name, path in assignment.support.items()
        if not (name in editable and name in submitted)
    }
    folders = {parent.as_posix() for name in ours for parent in PurePosixPath(name).parents}
    files, shadowing = {}, []
    for name, path in submitted.items():
        parents = {parent.as_posix() for parent in PurePosixPath(name).parents}
        if name.endswith(".ipynb") or name in ours or name in folders or parents & ours.keys():
            continue
        if name not in editable and _shadows(name, ours):
            shadowing.append(name)
        else:
            files[name] = path
    return files | ours, shadowing


def _may_hold_work(assignment: Assignment, works: list[Work], path: Path) -> bool:
    """Not if it is the instructor's, a table of data, or a file that the code reads or writes."""
    given = {each.name for each in assignment.support.values()}
    if path.name in given or path.suffix.casefold() in (".csv", ".tsv") or is_answer_key(path):
        return False
    run = [each for work in works for each in work.statements]
    if path.suffix != ".py":
        return path.stat().st_size > 0 and not any(path.name in each.text for each in run)
    names = code.bound(code.statements(path.read_text(encoding="utf-8", errors="replace")))
    is_imported = any(path.stem in each.modules for each in run)
    return not is_imported and any(names & work.source.students_names for work in works)


def _shadows(name: str, ours: dict[str, Path]) -> bool:
    """Whether importing could find this file in place of the instructor's or an installed one."""
    module = name.partition("/")[0].partition(".")[0]
    if not name.endswith((".py", ".so", ".pyd")) or not module.isidentifier():
        return False
    if f"{module}.py" in ours:
        return True
    try:
        installed = importlib.util.find_spec(module)
    except ValueError:
        return True
    return installed is not None and installed.origin is not None


def _starts_like_json(path: Path) -> bool:
    with path.open("rb") as file:
        return b"{" in file.read(16)


def _source_for(
    assignment: Assignment, name: str, cells: list[Cell], others: Mapping[str, set[str]]
) -> SourceNotebook:
    lines, run = lines_of(cells), list[code.Statement]()
    for cell in cells:
        run += code.statements(cell.text) if cell.kind == "code" else ()
        if len(run) > MAX_STATEMENTS:
            raise Unreadable(f"{name} has more than {MAX_STATEMENTS:,} statements.")

    def likeness(theirs: set[str]) -> float:
        return len(lines & theirs) / len(theirs) if theirs else 0.0

    alike = {
        each: likeness(lines_of([source.cell for source in each.cells]))
        for each in assignment.notebooks
    }
    best = max(alike.values())
    rival = max(others, key=lambda other: likeness(others[other]), default="")
    if rival and likeness(others[rival]) > max(best, ENOUGH_ALIKE):
        raise Foreign(f"{name} is {rival}.")
    marks = {cell.grade_id for cell in cells if cell.role == "test"}
    ours = {test.name for each in assignment.notebooks for test in each.tests}
    has_other_tests = 2 * len(marks & ours) < len(marks)
    if best < ENOUGH_ALIKE and not has_other_tests:
        alike = {each: _share_of_answers(each, run) for each in assignment.notebooks}
    source = max(alike, key=lambda each: (alike[each], each.name == PurePosixPath(name).stem))
    if alike[source] < ENOUGH_ALIKE:
        raise Unreadable(f"{name} is a notebook, but not of this assignment.")
    return source


def _share_of_answers(source: SourceNotebook, run: list[code.Statement]) -> float:
    """How much a notebook that has lost the assignment's text still looks like an answer to it."""
    answers = [each for each in source.cells if each.is_answer and each.is_code]
    defined = code.bound(each for each in run if each.is_definition)
    if written := sum(bool(each.binds & defined) for each in answers):
        return written / len(answers) + ENOUGH_ALIKE
    wanted = source.students_names
    return len(wanted & code.bound(run)) / len(wanted) if wanted else 0.0


def _answered(work: Work) -> int:
    return sum(work.has_begun(each, each.binds) for each in work.source.cells if each.is_answer)


def _texts(work: Work) -> set[str]:
    return {squeezed(cell.text) for cell in work.cells if cell.is_worked}


def _rank(name: str, work: Work) -> tuple[int, bool, bool, str]:
    done = _answered(work)
    return done, not done and bool(work.own_cells), name == f"{work.source.name}.ipynb", name
