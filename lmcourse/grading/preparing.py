"""Builds the scorer of a class's assignment from its folders, gradebook and secret."""

import hmac
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from nbgrader.preprocessors import Execute

from lmcourse import materials
from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError
from lmcourse.grading.versions import submitted_files
from lmcourse.runner import code
from lmcourse.runner.assignment import Assignment
from lmcourse.runner.finding import lines_of
from lmcourse.runner.notebook import Unreadable, read_notebook
from lmcourse.runner.process import START_SECONDS, Launcher
from lmcourse.runner.scoring import Scorer
from lmcourse.runner.scratch import Scratch
from lmcourse.runner.session import Session
from lmcourse.sandbox.readable import needed_files

# Slow imports that students add of their own accord, by a word that gives each away.
_FAVOURITES = {
    "matplotlib.pyplot": rb"pyplot|\.plot\b|\.hist\(",
    "seaborn": rb"seaborn",
    "lmcore.plots": rb"lmcore\.plots|import plots|plots\.[a-z]",
    "scipy.stats": rb"scipy\.stats|import stats",
    "sklearn.linear_model": rb"sklearn\.linear_model",
    "statsmodels.api": rb"statsmodels\.(formula\.)?api",
}
_SAMPLE = 50


def class_assignment(folder: ClassFolder, name: str) -> Assignment:
    """As last generated: the student version and the gradebook's tests are read here."""
    with folder.gradebook() as gradebook:
        generated = {
            (notebook.name, cell.name): cell.source
            for assignment in gradebook.assignments
            if assignment.name == name
            for notebook in assignment.notebooks
            for cell in notebook.source_cells
        }
    ignore = folder.coursedir.ignore
    return Assignment.load(folder.solutions / name, folder.exercises / name, ignore, generated)


def class_scorer(
    folder: ClassFolder, name: str, launcher: Launcher, students: Sequence[str] = ()
) -> Scorer:
    assignment = class_assignment(folder, name)
    cells = [cell for each in assignment.notebooks for cell in each.cells if cell.is_code]
    modules = {
        name for cell in cells for each in code.statements(cell.full) for name in each.modules
    }
    launcher.prepare(modules | _favourites(folder, name, students), _private(folder))
    seed = hmac.new(folder.secret, name.encode(), "sha256").hexdigest()
    scorer = Scorer(assignment, launcher, seed, cell_seconds(folder))
    _prove_sandbox(launcher, needed_files(modules))
    return scorer


def _prove_sandbox(launcher: Launcher, paths: list[Path]) -> None:
    """Landlock refuses every read on some shared disks, which would cost everyone their points."""
    trial = [
        "import pathlib",
        "pathlib.Path('trial').write_text('')",
        f"for path in map(pathlib.Path, {['trial', *map(str, paths)]!r}):\n"
        "    path.open('rb').close(), next(path.parent.iterdir())",
    ]
    with (
        closing(Scratch({}, launcher.scratch)) as scratch,
        closing(Session(launcher, scratch, START_SECONDS)) as session,
    ):
        reply = session.ask("run", texts=[("\n".join(trial), 1, False)], given=None, ends=False)
    if reply.failure:
        raise CourseError(
            f"Nothing was graded: confined code cannot use its files. A trial {reply.failure}. "
            "This happens on a disk that is shared with another system, such as WSL's /mnt/c or "
            "a Docker Desktop bind mount: install lmcourse on the Linux disk itself."
        )


def cell_seconds(folder: ClassFolder) -> float:
    """nbgrader's ``Execute.timeout``. Where that sets no limit, an hour."""
    seconds = Execute(config=folder.config).timeout
    return seconds if seconds and seconds > 0 else 3600


def other_notebooks(folder: ClassFolder, name: str) -> dict[str, set[str]]:
    """The lines of each notebook that a student might hand in by mistake, by what it is."""
    paths = {
        f"the chapter {path.stem}, not the assignment": path
        for chapters in folder.chapter_folders
        for path in chapters.glob("*.ipynb")
    }
    for path in (*materials.EXERCISES.glob("*/*.ipynb"), *folder.exercises.glob("*/*.ipynb")):
        if path.parent.name != name:
            label = "/".join(dict.fromkeys([path.parent.name, path.stem]))
            paths[f"another assignment, {label}"] = path
    others = {}
    for description, path in paths.items():
        with suppress(Unreadable):
            others[description] = lines_of(read_notebook(path).cells)
    return others


def _favourites(folder: ClassFolder, name: str, students: Sequence[str]) -> set[str]:
    """The modules that are cheaper to import once, judged by a sample of the submissions."""
    users: Counter[str] = Counter()
    for student in students[:_SAMPLE]:
        for file, path in submitted_files(folder, name, student).items():
            if ".ipynb" in file:
                with suppress(OSError), path.open("rb") as notebook:
                    text = notebook.read(1_000_000)
                    users.update(m for m, sign in _FAVOURITES.items() if re.search(sign, text))
    return {module for module, count in users.items() if count > 2}


def _private(folder: ClassFolder) -> list[Path]:
    """The class, and those parts of it that a link or a setting may have put elsewhere."""
    parts = [folder.solutions, *folder.work_folders, folder.records]
    exchange = folder.config.Exchange.get("root")
    return [folder.root, *parts, *([Path(exchange)] if isinstance(exchange, str) else [])]
