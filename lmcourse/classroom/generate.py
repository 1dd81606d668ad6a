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
from lmcourse.classroom.leaks import leaks_in
from lmcourse.errors import CourseError
from lmcourse.litter import is_litter

_SCRATCH = re.compile(r"Untitled\d*|.+-Copy\d+", re.IGNORECASE)


def generate(folder: ClassFolder, name: str) -> None:
    """Bring exercises/NAME and the gradebook's cells in line with solutions/NAME.

    nbgrader's own command deletes the released folder when it fails.
    """
    with changing(folder) as changes:
        draft_of(changes, name)


def draft_of(changes: Changes, name: str) -> tuple[Path, dict[Path, str]]:
    """The next exercises/NAME, and the leaks that were found in it."""
    folder, output = changes.folder, changes.draft().absolute()
    if (folder.solutions / name).resolve().is_relative_to(folder.exercises.resolve() / name):
        raise CourseError(f"{folder.exercises / name} is the solutions' own folder. Move one.")
    save_cells(changes, name, _convert(folder, name, output))
    # nbgrader copies every other file of the source, and its exchange hands them all out.
    leaks = leaks_in(draft := output / name, folder.secret)
    for path in {draft / each for each in leaks} - {*notebooks_in(draft)}:
        path.unlink()
    return changes.put(folder.exercises / name, draft), leaks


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
