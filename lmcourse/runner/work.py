"""Lays a student's cells out as the notebook that is run and marked.

All that the student wrote stays, in their order. Each of the instructor's cells is there once, and
every test comes after the work that it tests.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from lmcourse.runner import code
from lmcourse.runner.assignment import SourceCell, SourceNotebook
from lmcourse.runner.matching import origins_of
from lmcourse.runner.notebook import Cell


@dataclass(eq=False)
class WorkCell:
    kind: str
    text: str
    origin: SourceCell | None = None  # what this is a version of
    official: bool = False  # the one version that carries its origin's nbgrader metadata
    attachments: dict[str, Any] = field(default_factory=dict)
    runs: list[code.Statement] = field(default_factory=list)

    @classmethod
    def of(cls, cell: Cell, origin: SourceCell | None, official: bool = False) -> "WorkCell":
        runs = list(code.statements(cell.text)) if cell.kind == "code" else []
        return cls(cell.kind, cell.text, origin, official, cell.attachments, runs)

    @property
    def is_worked(self) -> bool:
        return not self.origin.is_untouched(self.text) if self.origin else bool(self.text.strip())


class Work:
    """One notebook of one student."""

    def __init__(self, source: SourceNotebook, cells: list[Cell]) -> None:
        self.source = source
        self.cells = list(map(WorkCell.of, cells, origins_of(cells, source)))
        self.ticked = {
            name
            for cell, laid in zip(cells, self.cells, strict=True)
            for name in [each.check[0] for each in laid.runs if each.check][: cell.ticks]
        }  # the exercises whose check passed when the notebook was saved
        self.ran_clean = {a.origin for a, b in zip(self.cells, cells, strict=True) if b.ran_clean}
        self.lost: set[SourceCell] = set()  # answers whose cell is gone
        self.margins: dict[SourceCell, str] = {}  # what differs in a reworded question
        self.overrides: set[tuple[WorkCell, code.Statement]] = set()  # replace locked code
        self._answers: dict[SourceCell, str] = {}
        self._forms = {each.form for cell in self.cells for each in cell.runs}
        versions = defaultdict(list)
        for cell in self.cells:
            versions[cell.origin].append(cell)
        for each in source.cells:
            if not each.is_answer and not each.is_code:
                self._restore_prose(each, versions[each])
        for each in source.cells:
            if each.is_answer:
                settle = self._settle_code if each.is_code else self._gather_prose
                settle(each, versions[each])
            elif each.is_code and each.cell.role in ("locked", "task"):
                self._restore_code(each, versions[each])
        self._drop_stubs()
        for test in source.tests:
            self._place_test(test, versions[test])

    def answer(self, cell: SourceCell) -> str:
        """What the student wrote for an answer cell; empty if nothing."""
        return self._answers[cell]

    def has_begun(self, answer: SourceCell, names: set[str]) -> bool:
        """Whether an answer's cell is written in, or another of the student's sets its names."""
        worked = (each for cell in self.cells if cell.is_worked for each in cell.runs)
        written = code.bound(each for each in worked if not each.is_empty_function)
        return bool(self.answer(answer) or written & names)

    def official(self, source: SourceCell) -> WorkCell:
        return next(each for each in self.cells if each.origin is source and each.official)

    def between(self, first: int, last: int) -> list[WorkCell]:
        """The versions of these cells of the assignment, with the student's own after each."""
        found, index = [], -1
        for cell in self.cells:
            index = cell.origin.index if cell.origin else index
            found += [cell] if first <= index <= last else []
        return found

    @property
    def statements(self) -> list[code.Statement]:
        return [each for cell in self.cells for each in cell.runs]

    @property
    def own_cells(self) -> list[WorkCell]:
        """What the student wrote outside the cells that ask for it."""
        return [
            cell
            for cell in self.cells
            if cell.is_worked and not (cell.origin and cell.origin.is_answer)
        ]

    def _restore_prose(self, source: SourceCell, versions: list[WorkCell]) -> None:
        asked = source.cell.text.strip()
        for version in versions:
            version.origin = None
            if version.kind == "code":
                continue
            if asked in version.text or not version.text.strip():
                version.text = version.text.replace(asked, "").strip()
            else:  # perhaps an earlier wording of the instructor's, so it is not shown as theirs
                own = self.margins.get(source), self.source.own_lines(version.text)
                self.margins[source], version.text = "\n".join(filter(None, own)), ""
        if versions or source.cell.role != "plain":
            at = self.cells.index(versions[0]) if versions else self._after_predecessor(source)
            self.cells.insert(at, WorkCell.of(source.cell, source, official=True))
        self._remove([each for each in versions if not each.text])

    def _restore_code(self, source: SourceCell, versions: list[WorkCell]) -> None:
        """A locked cell runs as the student left it, after the original if they took from it."""
        restored = WorkCell.of(source.cell, source, official=True)
        same = [each for each in versions if each.kind == "code" and each.text == source.cell.text]
        if same:
            same[0].official = True
            return
        missing = [each for each in source.statements if each.form not in self._forms]
        restored.runs = restored.runs if missing else []
        taken = code.bound(missing)
        self.overrides |= {
            (cell, each) for cell in versions for each in cell.runs if each.binds & taken
        }
        users = (
            at for at, cell in enumerate(self.cells) for each in cell.runs if each.uses & taken
        )
        at = self.cells.index(versions[0]) if versions else self._after_predecessor(source)
        self.cells.insert(min(at, next(users, at)), restored)

    def _settle_code(self, source: SourceCell, versions: list[WorkCell]) -> None:
        if not versions and source.is_marked:
            versions = [each for each in self._own_cells_at(source) if each.kind == "code"]
        worked = [each for each in versions if not source.is_untouched(each.text)]
        # A copy that is not code was put aside on purpose, unless it is all there is.
        as_code = [each for each in worked if each.kind == "code"]
        official = next(iter(as_code or worked or versions), None) or self._replace_lost(source)
        if official.kind != "code":
            official.kind, official.text = "code", code.unfenced(official.text)
            official.runs = list(code.statements(official.text))
        for each in versions:
            each.origin = source if each.kind == "code" else None
        official.official = True
        self._answers[source] = "\n\n".join(each.text.strip() for each in as_code or worked[:1])

    def _gather_prose(self, source: SourceCell, versions: list[WorkCell]) -> None:
        """A written answer is its cell, with the prose between its question and what follows."""
        near = [
            each
            for each in self._own_cells_at(source)
            if each.kind != "code" and self.source.own_lines(each.text)
        ]
        pieces = [each for each in self.cells if each in versions or each in near]
        texts = [each.text.strip() for each in pieces if not source.is_untouched(each.text)]
        margin = self.margins.get(self.source.cells[source.index - 1], "")
        answer = self._answers[source] = "\n\n".join(dict.fromkeys(texts)) or margin
        first, *others = pieces or [self._replace_lost(source)]
        first.kind, first.text = source.cell.kind, answer or source.cell.text
        first.origin, first.official, first.runs = source, True, []
        for each in others:
            first.attachments = first.attachments | each.attachments
        self._remove(others)

    def _own_cells_at(self, source: SourceCell) -> list[WorkCell]:
        first = source.index - (not self.source.cells[source.index - 1].is_answer)
        return [each for each in self.between(max(first, 0), source.index) if not each.origin]

    def _replace_lost(self, source: SourceCell) -> WorkCell:
        self.lost.add(source)
        stub = WorkCell(source.cell.kind, source.cell.text, source)
        self.cells.insert(self._after_predecessor(source), stub)
        return stub

    def _drop_stubs(self) -> None:
        """An untouched stub never undoes a worked answer."""
        known: set[str] = set()
        for cell in self.cells:
            is_stub = cell.origin and cell.origin.is_answer and not cell.is_worked
            for each in list(cell.runs):
                if not (is_stub or each.is_empty_function):
                    known |= each.binds
                elif each.binds & known:
                    cell.runs.remove(each)

    def _place_test(self, test: SourceCell, versions: list[WorkCell]) -> None:
        """After its answers, and as late as the assignment's order allows."""
        answers = self.source.answers_to[test]
        unworked = set().union(*(each.binds for each in answers if not self.answer(each)))
        setters = (
            cell for cell in self.cells if cell.is_worked and code.bound(cell.runs) & unworked
        )
        above = [self.official(each) for each in answers]
        above += [cell for cell in [next(setters, None)] if cell]
        above += versions[:1] if not above else []
        start = max((self.cells.index(each) + (each not in versions) for each in above), default=0)
        theirs = {each.form for each in test.asserts(hidden=False) + test.asserts(hidden=True)}
        for version in versions:
            version.runs = [each for each in version.runs if each.form not in theirs]
        later = (
            at + (cell.origin is test and cell.is_worked)
            for at, cell in enumerate(self.cells[start:], start)
            if cell.origin and cell.origin.index >= test.index and cell.origin not in self.lost
        )
        placed = WorkCell("code", test.cell.text, test, official=True)
        self.cells.insert(next(later, len(self.cells)), placed)
        after = self.cells[self.cells.index(placed) + 1 :][:1]
        self._remove([each for each in after if each in versions and not each.is_worked])

    def _after_predecessor(self, source: SourceCell) -> int:
        earlier = [
            (cell.origin.index, at)
            for at, cell in enumerate(self.cells)
            if cell.origin and cell.origin.index < source.index
        ]
        return max(earlier, default=(0, -1))[1] + 1

    def _remove(self, cells: list[WorkCell]) -> None:
        for each in cells:
            self.cells.remove(each)
