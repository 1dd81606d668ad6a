"""Keep the gradebook's cells in step with an assignment, keeping marks."""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from lmcourse.classroom.changes import Changes
from lmcourse.errors import CourseError
from lmcourse.records import now


def save_cells(changes: Changes, name: str, notebooks: dict[str, NotebookNode]) -> None:
    """What nbgrader's SaveCells stores, but cells may come and go after work was graded."""
    db, assignment = changes.gradebook.db, changes.assignment(name)
    stored = {notebook.name: notebook for notebook in assignment.notebooks}
    if assignment.submissions and stored.keys() != notebooks.keys():
        raise CourseError(
            f"{name} was graded with the notebooks {', '.join(stored)} and now has "
            f"{', '.join(notebooks)}. Restore their names, or make a new assignment."
        )
    with db.no_autoflush:
        for stem, nb in notebooks.items():
            notebook = stored.pop(stem, None) or api.Notebook(name=stem, assignment=assignment)
            db.add(notebook)
            notebook.kernelspec = json.dumps(nb.metadata.get("kernelspec", {}))
            if dropped := _update(db, notebook, _cells_of(nb)):
                changes.backup = changes.backup or changes.folder.root / f"gradebook-{now()}.db"
                changes.warnings.append(
                    f"The marks of {', '.join(sorted(dropped))} went with that cell of {name}. If "
                    f"that was a slip, restore the cell and copy {changes.backup} to gradebook.db."
                )
        for notebook in stored.values():
            _update(db, notebook, {})
            db.delete(notebook)


def _cells_of(nb: NotebookNode) -> dict[tuple[type, str], dict[str, Any]]:
    """The columns of each row that the notebook needs, by table and cell name."""
    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in nb.cells:
        meta = cell.metadata.get("nbgrader", {})
        name = meta.get("grade_id")
        roles = {
            api.GradeCell: utils.is_grade(cell),
            api.TaskCell: utils.is_task(cell),
            api.SolutionCell: utils.is_solution(cell),
        }
        for table in (api.GradeCell, api.TaskCell):
            if roles[table]:
                rows[table, name] = {"max_score": float(meta.points), "cell_type": cell.cell_type}
        if roles[api.SolutionCell]:
            rows[api.SolutionCell, name] = {}
        if any(roles.values()) or utils.is_locked(cell):
            rows[api.SourceCell, name] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": meta.get("checksum"),
            }
    return rows


def _update(db: Any, notebook: api.Notebook, wanted: dict[tuple[type, str], Any]) -> set[str]:
    """Returns the cells that no longer exist, if a marker's points or comments went with them."""
    cells = notebook.grade_cells + notebook.task_cells + notebook.solution_cells
    stored = {(type(row), row.name): row for row in cells + notebook.source_cells}
    for (table, name), columns in wanted.items():
        row = stored.pop((table, name), None)
        if row is None:
            row = table(id=api.new_uuid(), name=name, notebook=notebook)
            db.add(row)
            for submission in notebook.submissions:
                if table in (api.GradeCell, api.TaskCell):
                    db.add(api.Grade(cell_id=row.id, notebook=submission))
                if table in (api.SolutionCell, api.TaskCell):
                    db.add(api.Comment(cell_id=row.id, notebook=submission))
        for column, value in columns.items():
            setattr(row, column, value)

    dropped = set()
    for row in stored.values():
        grades = db.query(api.Grade).filter_by(cell_id=row.id).all()
        comments = db.query(api.Comment).filter_by(cell_id=row.id).all()
        is_marked = any(grade.manual_score is not None for grade in grades)
        if is_marked or any(comment.manual_comment for comment in comments):
            dropped.add(row.name)
        for gone in (*grades, *comments, row):
            db.delete(gone)
    return dropped
