"""autograded/STUDENT/NAME: the notebooks that Formgrader shows and feedback is made from."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lmcourse.classroom.folder import ClassFolder
from lmcourse.grading.inert import as_text, safe_attachments
from lmcourse.grading.versions import autograded_notebooks
from lmcourse.runner.assignment import Assignment
from lmcourse.runner.notebook import MAX_CELL_TEXT, Unreadable, read_notebook
from lmcourse.runner.outputs import error_output
from lmcourse.runner.prose import stray_prose
from lmcourse.runner.scoring import Scored
from lmcourse.runner.work import Work, WorkCell
from lmcourse.verdict import Place, Verdict

# Formgrader serves this folder, so it holds nothing of the student's that a browser would run.
HARMLESS = (
    *(".csv", ".gif", ".jpeg", ".jpg", ".json", ".png", ".py", ".tsv", ".txt", ".xlsx"),
    *(".doc", ".docx", ".md", ".odt", ".pdf", ".rtf"),
)


def write_autograded(
    folder: ClassFolder,
    name: str,
    student: str,
    notebooks: list[Scored],
    files: dict[str, Path],
    unread: dict[str, Path],
) -> None:
    withdraw(folder, name, student)
    destination = folder.autograded / student / name
    destination.mkdir(parents=True)
    kept = {
        file: path
        for file, path in (unread | files).items()
        if file.casefold().endswith(HARMLESS) or path.is_relative_to(folder.solutions)
    }
    for file, original in kept.items():
        (destination / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, destination / file)
    links = [f"[{quote(file, ' /')}]({quote(file)})" for file in unread if file in kept]
    for scored in notebooks:
        text = json.dumps(as_notebook(scored, links))
        (destination / f"{scored.work.source.name}.ipynb").write_text(text, encoding="utf-8")


def withdraw(folder: ClassFolder, name: str, student: str) -> None:
    """Remove what was made from an earlier version, so that it cannot be marked or returned."""
    if (folder.autograded / student / name).exists():
        shutil.rmtree(folder.autograded / student / name)
    for page in (folder.feedback / student / name).glob("*.html"):
        page.unlink()


def as_marker_saw(
    folder: ClassFolder, assignment: Assignment, student: str
) -> tuple[list[Work], dict[Place, float]]:
    """The work in a student's autograded notebooks, and what each cell was worth."""
    paths = autograded_notebooks(folder, assignment.source.name, student)
    works = []
    worth: dict[Place, float] = {}
    for source in assignment.notebooks:
        with suppress(KeyError, Unreadable):
            cells = read_notebook(paths[source.name]).cells
            typed = [each.metadata.get("lmcourse", {}).get("typed", each.text) for each in cells]
            as_typed = [replace(each, text=text) for each, text in zip(cells, typed, strict=True)]
            works.append(Work(source, as_typed))
            worth |= {(source.name, each.grade_id): each.points for each in cells}
    return works, worth


def as_notebook(scored: Scored, links: list[str]) -> dict[str, Any]:
    cells = []
    for cell in scored.work.cells:
        origin = cell.origin if cell.official else None
        verdict = scored.verdicts.get(origin) if origin else None
        if verdict and (verdict.doubt or (verdict.written and links)):
            found = stray_prose(scored.work) if verdict.written else []
            lead = f"**To settle:** {verdict.doubt}" if verdict.doubt else "**Also handed in:**"
            quotes = ["\n".join(f"> {line}" for line in text.splitlines()) for text in found]
            cells.append(notice("\n\n".join([lead, *links, *quotes])))
        # Of the student's own metadata nothing is kept: tags and types could hide or run things.
        metadata = dict(origin.cell.metadata) if origin else {}
        if cell.kind != "code":
            cells.append(_prose(cell, metadata))
            continue
        source = origin.full if origin and origin.is_test else cell.text[:MAX_CELL_TEXT]
        said = [_said(verdict)] if origin and origin.checks and verdict else []
        outputs = scored.outputs.get(cell, []) + said
        fields = {"source": source, "outputs": outputs, "execution_count": len(cells) + 1}
        cells.append({"cell_type": "code", "metadata": metadata, **fields})
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    metadata = scored.work.source.metadata
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notice(markdown: str) -> dict[str, Any]:
    """A cell for the marker, which feedback leaves out."""
    metadata = {"lmcourse": {"typed": ""}}
    return {"cell_type": "markdown", "metadata": metadata, "source": as_text(markdown, {})}


def _prose(cell: WorkCell, metadata: dict[str, Any]) -> dict[str, Any]:
    given, source, attachments = cell.origin and cell.origin.cell, cell.text, cell.attachments
    if given and (source, attachments) == (given.text, given.attachments):
        metadata["lmcourse"] = {"instructors": True}
    else:
        attachments = safe_attachments(attachments)
        if (source := as_text(source, attachments)) != cell.text:
            metadata["lmcourse"] = {"typed": cell.text[:MAX_CELL_TEXT]}
    fields = {"source": source, "attachments": attachments}
    return {"cell_type": "markdown", "metadata": metadata, **fields}


def _said(verdict: Verdict) -> dict[str, Any]:
    if verdict.passed:
        return {"output_type": "stream", "name": "stdout", "text": f"✓ {verdict.message}\n"}
    words = "\n\n".join(filter(None, (f"✗ {verdict.message}", verdict.detail)))
    return error_output("CheckFailed", verdict.message, words)
