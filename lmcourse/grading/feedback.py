"""Writes feedback/STUDENT/NAME: one self-contained page, which is redone when it is stale."""

import json
import shutil
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import RECEIPTS, ClassFolder
from lmcourse.errors import cause_of
from lmcourse.grading import markup
from lmcourse.grading.markup import TEMPLATES
from lmcourse.grading.results import Result
from lmcourse.grading.versions import autograded_notebooks, digest_of, digest_of_files
from lmcourse.records import replacing
from lmcourse.sections import titled

_HEAD = 400  # bytes, within which a page names what it was made from


def write_feedback(folder: ClassFolder, name: str, results: Iterable[Result]) -> dict[str, str]:
    """Runs no student code. Returns, by student, why a page could not be written."""
    clock, shows_rubric = Clock(folder), folder.read_record("feedback").get("rubric", True)
    failures = {}
    for result in results:
        try:
            _write_page(folder, name, result, clock, shows_rubric)
        except Exception as error:  # one page must not cost the others theirs
            failures[result.student] = f"No feedback: {cause_of(error)}"
    return failures


def _write_page(
    folder: ClassFolder, name: str, result: Result, clock: Clock, shows_rubric: bool
) -> None:
    destination = folder.feedback / result.student / name
    if result.score is None and result.status != "unreadable":
        for stale in destination.glob("*.html"):
            stale.unlink()
        return
    autograded = folder.autograded / result.student / name
    notebooks = autograded_notebooks(folder, name, result.student)
    receipts = {
        receipt: path
        for receipt in RECEIPTS
        if (path := folder.submitted / result.student / name / receipt).is_file()
        and not path.is_symlink()
    }
    handed_in = result.submitted and clock.show(result.submitted)
    made_from = digest_of(
        [repr(result), handed_in, shows_rubric, digest_of_files(notebooks | receipts), _design()]
    )
    # nbgrader's exchange returns a page under the name of one of the assignment's notebooks.
    first = min(notebooks or (path.stem for path in (folder.exercises / name).glob("*.ipynb")))
    page = destination / f"{first}.html"
    for other in set(destination.glob("*.html")) - {page}:  # nbgrader's own print hidden tests
        other.unlink()
    if page.exists():
        with page.open("rb") as start:
            if made_from.encode() in start.read(_HEAD):
                return
    destination.mkdir(parents=True, exist_ok=True)
    for receipt, path in receipts.items():
        for place in (destination, autograded) if notebooks else (destination,):
            shutil.copyfile(path, place / receipt)
    text = markup.template(TEMPLATES / "feedback.html").render(
        assignment=name,
        result=result,
        made_from=made_from,
        handed_in=handed_in,
        shows_rubric=shows_rubric,
        titled=partial(titled, chapters=folder.chapter_folders),
        notebooks={book: shown_cells(path) for book, path in notebooks.items()},
        exercises={each.place: each for each in result.exercises},
    )
    with replacing(page) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def shown_cells(path: Path) -> list[dict[str, Any]]:
    """A test cell is left with its name alone: its code and outputs hold the hidden tests."""
    cells = []
    for cell in json.loads(path.read_bytes())["cells"]:
        marks, ours = (cell["metadata"].get(owner, {}) for owner in ("nbgrader", "lmcourse"))
        is_answer, is_given = marks.get("solution", False), ours.get("instructors", False)
        shown = {"name": marks.get("grade_id"), "is_answer": is_answer, "is_given": is_given}
        if cell["cell_type"] != "code":
            if not (is_answer and is_given):  # or it is the stub
                typed = ours.get("typed", cell["source"])
                shown |= {"typed": typed, "attachments": cell.get("attachments")}
        elif is_answer or not marks.get("grade"):
            shown |= {"source": cell["source"], "outputs": cell["outputs"]}
        cells.append(shown)
    return cells


@cache
def _design() -> str:
    return digest_of_files({path.name: path for path in sorted(TEMPLATES.iterdir())})
