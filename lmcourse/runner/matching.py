"""Recognises the assignment's cells in a notebook that has been edited, copied or stripped.

The evidence, strongest first: nbgrader's id, the exact text, the cell id, and the names that a cell
sets. A cell that none of these fits is the student's own, and still runs or reaches the marker.
"""

from collections import defaultdict

from lmcourse.runner import code
from lmcourse.runner.assignment import SourceCell, SourceNotebook, squeezed
from lmcourse.runner.notebook import Cell

Origins = list[SourceCell | None]


def origins_of(cells: list[Cell], source: SourceNotebook) -> Origins:
    """For each cell, the one that it is a version of, or None if it is the student's own."""
    by_name = {each.name: each for each in source.cells if each.name}
    origins: Origins = [by_name.get(cell.grade_id) for cell in cells]
    _by_text(cells, source, origins)
    _by_id(cells, source, origins)
    _by_names(cells, source, origins)
    return origins


def _by_text(cells: list[Cell], source: SourceNotebook, origins: Origins) -> None:
    by_text = defaultdict(list)
    for each in source.cells:
        by_text[squeezed(each.cell.text)].append(each)
    by_text.pop("", None)
    reached = -1
    for at, cell in enumerate(cells):
        if origins[at] is None:
            alike = by_text.get(squeezed(cell.text), [])
            ahead = [each for each in alike if each.index > reached]
            origins[at] = next(iter(ahead or alike), None)
        if origin := origins[at]:
            reached = origin.index


def _by_id(cells: list[Cell], source: SourceNotebook, origins: Origins) -> None:
    by_id = {each.cell.id: each for each in source.cells if each.cell.id}
    # Some tools number the cells afresh, and then an id names another cell.
    pairs = list(zip(cells, origins, strict=True))
    known = ((by_id[cell.id], origin) for cell, origin in pairs if origin and cell.id in by_id)
    if all(named.cell.text == origin.cell.text for named, origin in known):
        origins[:] = [origin or by_id.get(cell.id) for cell, origin in pairs]


def _by_names(cells: list[Cell], source: SourceNotebook, origins: Origins) -> None:
    for answer in source.cells:
        if answer.is_answer and answer.is_code and answer not in origins:
            shared = {
                at: len(answer.binds & code.bound(code.statements(code.unfenced(cell.text))))
                for at, cell in enumerate(cells)
                if origins[at] is None and source.own_lines(cell.text)
            }
            best = max(shared, key=lambda at: (shared[at], cells[at].kind == "code"), default=None)
            if best is not None and shared[best]:
                origins[best] = answer
