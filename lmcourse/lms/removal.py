"""Take out a student who was added by mistake, keeping all that the class had of them."""

from pathlib import Path

from nbgrader import api
from sqlalchemy import MetaData, delete

from lmcourse import records
from lmcourse.classroom import late
from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock
from lmcourse.classroom.students import Student
from lmcourse.lms.shelf import Shelf
from lmcourse.lms.systems import Systems


def remove_student(changes: Changes, typed: str) -> tuple[Student, Path]:
    """Returns the student, and the folder with their work and the gradebook as it was."""
    folder, systems = changes.folder, Systems(changes.folder)
    student = systems.roster.students.pop(systems.roster.one(typed).id)
    systems.roster.save(changes)
    # Someone else may get this id later, and must not inherit its feedback or extensions.
    for system in systems.every:
        system.forget(changes, student.id)
    for assignment in folder.assignments():
        if folder.read_record(f"collected/{assignment}"):
            Shelf(changes, assignment, Clock(folder)).forget(student.id)
        for kind in (late.EXTENSIONS, late.DEADLINES):
            late.due_dates(changes, kind, assignment).pop(student.id, None)

    kept = folder.root / "removed" / f"{student.id}-{records.now()}"
    places = (path / student.id for path in folder.work_folders if path != kept.parent)
    changes.moves += [(path, kept / path.parent.name) for path in places if path.exists()]
    changes.backup = kept / "gradebook.db"
    _delete_rows(changes.gradebook, student.id)
    return student, kept


def _delete_rows(gradebook: api.Gradebook, id: str) -> None:
    """nbgrader's own remove_student commits at every step."""
    db = gradebook.db
    for student in db.query(api.Student).filter_by(id=id):
        notebooks = [book for each in student.submissions for book in each.notebooks]
        marks = [row for book in notebooks for row in (*book.grades, *book.comments)]
        for row in (*marks, *notebooks, *student.submissions, student):
            db.delete(row)
    ours = MetaData()
    ours.reflect(db.connection(), only=lambda name, _: name.startswith("lmcourse"))
    for table in (table for table in ours.tables.values() if "student" in table.c):
        db.execute(delete(table).where(table.c.student == id))
