"""Make the student version of an assignment with nbgrader, safely even after collection."""

import copy
import logging
import os
import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from lmcourse.classroom.cells import save_cells
from lmcourse.classroom.changes import Changes, changing
from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError
from lmcourse.litter import is_litter
from lmcourse.materials import SOLUTION_NOTE

PRIVATE = re.compile(
    rf'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"{SOLUTION_NOTE}"'.encode(), re.IGNORECASE
)
_SCRATCH = re.compile(r"Untitled\d*|.+-Copy\d+", re.IGNORECASE)


def generate(folder: ClassFolder, name: str) -> None:
    """Bring exercises/NAME and the gradebook's cells in line with solutions/NAME."""
    with changing(folder) as changes:
        draft = draft_of(changes, name)
        # nbgrader copies every other file of the source, and its exchange hands them all out.
        for path in {*draft.rglob("*")} - {*notebooks_in(draft)}:
            if path.is_file() and leak_in(path.read_bytes(), folder.secret):
                path.unlink()


def draft_of(changes: Changes, name: str) -> Path:
    """The next exercises/NAME. nbgrader's own command deletes the last one when it fails."""
    output = changes.draft().absolute()
    save_cells(changes, name, _convert(changes.folder, name, output))
    return changes.put(changes.folder.exercises / name, output / name)


def leak_in(content: bytes, secret: bytes) -> str:
    """What a file holds that no student may see."""
    if found := PRIVATE.search(content):
        return f"'{found[0].decode()}'"
    return "the class's secret" if secret in content else ""


def notebooks_in(source: Path) -> list[Path]:
    """An assignment's notebooks, without the scratch ones and copies that Jupyter leaves."""
    paths = sorted(source.glob("*.ipynb"))
    return [path for path in paths if not (is_litter(path.name) or _SCRATCH.fullmatch(path.stem))]


def _convert(folder: ClassFolder, name: str, output: Path) -> dict[str, NotebookNode]:
    """Write output/NAME, and return each notebook as nbgrader would save it to the gradebook."""
    notebooks: dict[str, NotebookNode] = {}

    class KeepCells(NbGraderPreprocessor):
        def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
            notebooks[resources["nbgrader"]["notebook"]] = copy.deepcopy(nb)
            return nb, resources

    class Converter(GenerateAssignment):
        def init_notebooks(self) -> None:
            source = self._format_source(name, ".")
            self.assignments = {source: [source + os.sep + each.name for each in wanted]}

        def _format_dest(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
            return str(output / assignment_id)

        def convert_single_notebook(self, notebook_filename: str) -> None:
            try:
                super().convert_single_notebook(notebook_filename)
            except Exception as error:
                causes.append(f"{Path(notebook_filename).name}: {error}")
                raise

    wanted = notebooks_in(folder.solutions / name)
    if not wanted:
        raise CourseError(f"{folder.solutions / name} has no notebook. Name yours {name}.ipynb.")
    causes: list[str] = []
    quiet = logging.Logger("generate", logging.CRITICAL)
    coursedir = CourseDirectory(config=folder.config, assignment_id=name)
    converter = Converter(coursedir=coursedir, config=folder.config, no_database=True, log=quiet)
    converter.preprocessors = [
        KeepCells if step is SaveCells or str(step).endswith(".SaveCells") else step
        for step in converter.preprocessors
    ]
    try:
        converter.start()
    except Exception as error:
        cause = causes[0] if causes else error
        raise CourseError(
            f"nbgrader cannot generate {name}, so the released version stays as it was. {cause}"
        ) from error
    return notebooks
