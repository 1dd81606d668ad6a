"""What a marker is asked to judge: each question, with its model answer and its rubric."""

import re
from dataclasses import dataclass

from lmcourse.runner.assignment import Assignment, SourceCell, SourceNotebook
from lmcourse.runner.notebook import Cell, read_instructors
from lmcourse.verdict import Place

_SCHEME = re.compile(r"(?s)=== BEGIN MARK SCHEME ===(.*?)=== END MARK SCHEME ===")
_MARKS = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?")
_ITEM = re.compile(r"(?m)^(?:[-*+]|\d+[.)]) +(.*(?:\n(?![-*+] |\d+[.)] ).+|\n\n +.+)*)")
_POINTS = r"(\d*[.,]?\d+) *(?:points?|pts?|marks?)"
_WORTH = re.compile(rf"(?i)^\W*{_POINTS}\b|[(\[]{_POINTS}[)\]]")


@dataclass(frozen=True)
class Item:
    text: str
    points: float


@dataclass(frozen=True)
class Question:
    place: Place
    cell: SourceCell
    asked: str
    stub: str
    model: str
    guidance: str  # what the rubric says outside its items
    items: list[Item]


def questions_of(assignment: Assignment) -> dict[Place, Question]:
    """Written questions first, then the tests, which are here when they wait to be settled."""
    found = []
    for notebook in assignment.notebooks:
        source = read_instructors(assignment.source / f"{notebook.name}.ipynb").cells
        found += [_question(notebook, cell, source) for cell in notebook.graded]
    return {each.place: each for each in sorted(found, key=lambda each: each.cell.is_test)}


def rubric_items(rubric: str, points: float) -> tuple[str, list[Item]]:
    """The text outside a rubric's list, and its items. Those of no stated worth share the rest."""
    texts = [each.strip() for each in _ITEM.findall(rubric)]
    if not texts:
        return (
            ("", [Item(rubric.strip(), points)]) if rubric.strip() and points <= 1 else (rubric, [])
        )
    stated = [
        found and float((found[1] or found[2]).replace(",", "."))
        for found in map(_WORTH.search, texts)
    ]
    share = max(0, points - sum(filter(None, stated))) / max(1, stated.count(None))
    items = [
        Item(text, share if worth is None else worth)
        for text, worth in zip(texts, stated, strict=True)
    ]
    return _ITEM.sub("", rubric).strip(), items


def _question(notebook: SourceNotebook, cell: SourceCell, source: list[Cell]) -> Question:
    answers = notebook.answers_to[cell][-1:] if cell.is_test else [cell] * cell.is_answer
    above = reversed(notebook.cells[: (answers or [cell])[0].index])
    prose = (each for each in above if not each.is_code and not each.is_answer)
    asked = next(prose, cell).cell.text if answers else cell.cell.text
    stub = "".join(each.cell.text for each in answers)
    model = "".join(_MARKS.sub("", _SCHEME.sub("", each.full)) for each in answers)
    rubrics = [each.text for each in source if f"{cell.name}-rubric" in (each.id, each.grade_id)]
    rubric = "\n".join(rubrics or _SCHEME.findall(cell.full))
    guidance, items = rubric_items(rubric, cell.cell.points)
    return Question((notebook.name, cell.name), cell, asked, stub, model, guidance, items)
