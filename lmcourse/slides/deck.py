"""Runs a chapter, and writes its slides as one file that needs no network."""

import subprocess
from itertools import accumulate
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from lmcourse.errors import CourseError
from lmcourse.grading import markup
from lmcourse.records import replacing
from lmcourse.runner.notebook import read_instructors
from lmcourse.slides.outline import Outline, Slide

CELL_SECONDS = 600
_HERE = Path(__file__).parent
_WORDS_A_MINUTE = 110
_MINUTES = {"poll": 3.0, "widget": 3.0}  # beyond what is said


def write_deck(chapter: Path, cells: list[Any], output: Path, minutes: int) -> None:
    """``cells`` are the chapter's, executed, and ``minutes`` the length of each lecture."""
    slides = Outline(cells, chapter).slides
    if not slides:
        raise CourseError(f"{chapter.name} has no text or output to put on a slide.")
    library = {
        path.name: Markup(path.read_text(encoding="utf-8").replace("</script", r"<\/script"))
        for path in (_HERE / "reveal").iterdir()
    }
    page = markup.template(_HERE / "templates" / "deck.html")
    timed = zip(slides, timings(slides, minutes), strict=True)
    with replacing(output) as draft:
        text = page.render(title=slides[0].title.striptags(), slides=timed, library=library)
        draft.write_text(text, encoding="utf-8")


def timings(slides: list[Slide], minutes: int) -> list[tuple[int, float, float]]:
    """Each slide's lecture, start and length. The second lecture opens a section near half way."""
    needs = [
        0.5
        + _MINUTES.get(each.kind, 0)
        + 0.4 * sum("line" in classes for _, classes in each.items)
        + sum(len(note.striptags().split()) for note in each.notes) / _WORDS_A_MINUTE
        for each in slides
    ]
    before = [0, *accumulate(needs)]
    split = min(
        range(1, len(slides)),
        key=lambda at: (
            slides[at].opens != "lecture",
            not slides[at].opens,
            abs(2 * before[at] - before[-1]),
        ),
        default=1,
    )
    found = []
    for lecture, (first, end) in enumerate([(0, split), (split, len(slides))], 1):
        pace = minutes / (before[end] - before[first] or 1)
        found += [
            (lecture, pace * (before[at] - before[first]), pace * needs[at])
            for at in range(first, end)
        ]
    return found


def executed(chapter: Path) -> list[Any]:
    notebook = nbformat.v4.new_notebook()
    for each in read_instructors(chapter).cells:
        cell = getattr(nbformat.v4, f"new_{each.kind}_cell")(each.text)
        cell.metadata.update(each.metadata)
        if each.attachments:
            cell.attachments = each.attachments
        notebook.cells.append(cell)
    resources = {"metadata": {"path": str(chapter.parent)}}
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        kernel_name="python3",
        coalesce_streams=True,
        resources=resources,
    )
    started: list[int] = []
    client.on_cell_execute = lambda cell, cell_index: started.append(cell_index)
    try:
        client.execute(stderr=subprocess.DEVNULL)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        start = notebook.cells[started[-1]].source.strip().splitlines()[0][:60]
        cause = str(error).splitlines()[0]
        if isinstance(error, CellExecutionError):
            cause = f"{error.ename}: {error.evalue}"
        raise CourseError(
            f"{chapter.name} stops at cell {started[-1] + 1}, which begins `{start}`.\n"
            f"{markup.plain(cause)[:500]}\n"
            "Mend the cell, or tag it skip-execution (or raises-exception, to show its error)."
        ) from None
    return notebook.cells
