"""The instructor's side of an assignment: each cell as students got it, and as it is scored."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from lmcourse.errors import CourseError
from lmcourse.runner import code
from lmcourse.runner.notebook import Cell, read_instructors
from lmcourse.runner.scratch import support_files
from lmcourse.verdict import Place

_DECLARES_EXERCISES = re.compile(rb"lmcourse\.checks|from lmcourse import checks")


@dataclass(frozen=True, eq=False)
class SourceCell:
    """A cell of the student version. ``full`` has its hidden tests or model answer put back."""

    notebook: str
    index: int
    cell: Cell
    full: str
    checks: dict[str, bool]  # the exercises that a test checks; True if on hidden problems too

    @property
    def name(self) -> str:
        return self.cell.grade_id

    @property
    def place(self) -> Place:
        return self.notebook, self.name

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @property
    def is_answer(self) -> bool:
        return self.cell.role in ("answer", "written")

    @property
    def is_test(self) -> bool:
        return self.cell.role == "test"

    @property
    def is_marked(self) -> bool:
        """Whether a person gives its points."""
        return self.cell.role in ("written", "task")

    @cached_property
    def statements(self) -> tuple[code.Statement, ...]:
        return code.statements(self.cell.text) if self.is_code else ()

    @cached_property
    def binds(self) -> set[str]:
        """The functions that an answer must define, or else all that the model answer sets."""
        model = [each for each in code.statements(self.full) if not each.modules]
        asked = code.bound(each for each in self.statements if each.is_definition)
        return asked or code.bound(model) if self.is_code else set()

    def asserts(self, hidden: bool) -> list[code.Statement]:
        """A test's code other than checks."""
        found = code.statements(self.full) if hidden else self.statements
        return [each for each in found if not (self.checks and each.check)]

    @property
    def has_hidden_asserts(self) -> bool:
        return [e.form for e in self.asserts(True)] != [e.form for e in self.asserts(False)]

    def is_untouched(self, text: str) -> bool:
        return squeezed(text) in ("", squeezed(self.cell.text))


@dataclass(frozen=True, eq=False)
class SourceNotebook:
    name: str
    cells: list[SourceCell]
    metadata: dict[str, Any]

    @cached_property
    def tests(self) -> list[SourceCell]:
        return [each for each in self.cells if each.is_test]

    @cached_property
    def graded(self) -> list[SourceCell]:
        return [each for each in self.cells if each.is_test or each.is_marked]

    @cached_property
    def answers_to(self) -> dict[SourceCell, list[SourceCell]]:
        """For each test, the answers in code since the test before, or else that test's."""
        found: dict[SourceCell, list[SourceCell]] = {}
        earlier: list[SourceCell] = []
        recent: list[SourceCell] = []
        for each in self.cells:
            if each.is_test:
                earlier = found[each] = recent or earlier
                recent = []
            elif each.is_answer and each.is_code:
                recent.append(each)
        return found

    @cached_property
    def students_names(self) -> set[str]:
        """What answers are meant to set."""
        answers = [each for each in self.cells if each.is_answer and each.is_code]
        found = (each for answer in answers for each in code.statements(answer.full))
        return code.bound(each for each in found if not each.modules)

    @cached_property
    def given(self) -> set[str]:
        """The forms of the statements that are the instructor's, wherever they turn up."""
        return {each.form for cell in self.cells if not cell.is_answer for each in cell.statements}

    def own_lines(self, text: str) -> str:
        """The lines whose words the assignment does not have in that order, however laid out."""
        return "\n".join(line for line in text.splitlines() if _wording(line) not in self._wording)

    @cached_property
    def _wording(self) -> str:
        return _wording("\n".join(each.cell.text for each in self.cells))


@dataclass(frozen=True)
class Assignment:
    source: Path
    notebooks: list[SourceNotebook]
    support: dict[str, Path]  # every file beside the notebooks, checks.py among them

    @classmethod
    def load(
        cls,
        source: Path,
        release: Path | None = None,
        ignore: Sequence[str] = (),
        generated: Mapping[tuple[str, str], str] | None = None,
    ) -> "Assignment":
        """From solutions/NAME and its student version, by default exercises/NAME.

        The student version can stand for both, where all the tests are checks.

        ``generated`` holds test cells, by notebook and id, as nbgrader expanded them.
        """
        source = source.absolute()
        beside = source.parent.parent / "exercises" / source.name
        release = release or (beside if beside.is_dir() else source)
        support = support_files(source, ignore)
        has_checks = any(map(is_answer_key, support.values()))
        notebooks = [
            _notebook(path, source / path.name, generated or {}, has_checks)
            for path in sorted(release.glob("*.ipynb"))
        ]
        if not notebooks:
            raise CourseError(f"There is no student version of {source.name} in {release}.")
        return cls(source, notebooks, support)


def is_answer_key(path: Path) -> bool:
    """Whether a file is a checks.py, under any name."""
    return path.suffix == ".py" and bool(_DECLARES_EXERCISES.search(path.read_bytes()))


@lru_cache(maxsize=1024)
def squeezed(text: str) -> str:
    """Text without its white space, which editors change."""
    return "".join(text.split())


def _wording(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _notebook(
    released: Path, source: Path, generated: Mapping[tuple[str, str], str], has_checks: bool
) -> SourceNotebook:
    notebook = read_instructors(released)
    kernel = notebook.metadata.get("kernelspec", {})
    if (language := kernel.get("language", "python")).casefold() != "python":
        raise CourseError(f"{source} is in {language}, and lmcourse runs only Python notebooks.")
    full = {cell.grade_id: cell.text for cell in read_instructors(source).cells if cell.grade_id}
    cells = []
    for index, cell in enumerate(notebook.cells):
        text = full.get(cell.grade_id, cell.text) if cell.role != "plain" else cell.text
        found = SourceCell(released.stem, index, cell, text, {})
        if found.is_test:
            found = replace(found, full=generated.get((released.stem, cell.grade_id), text))
            for each in code.statements(found.full):
                if each.check and (has_checks or "lmcourse" in each.uses):
                    name, hidden = each.check
                    # The student version has lost its hidden checks, the same on other problems.
                    found.checks[name] = found.checks.get(name) or hidden or source == released
        cells.append(found)
    return SourceNotebook(released.stem, cells, notebook.metadata)
