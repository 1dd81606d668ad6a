"""A command's changes to a class: prepared aside, then made all together or not at all."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import text

from lmcourse import records
from lmcourse.classroom.folder import ClassFolder


class Changes:
    def __init__(self, folder: ClassFolder, gradebook: api.Gradebook) -> None:
        self.folder, self.gradebook = folder, gradebook
        self.moves: list[tuple[Path, Path]] = []
        self.records: dict[str, dict[str, Any]] = {}
        self.backup: Path | None = None  # where to keep the gradebook as it was
        self.warnings: list[str] = []  # for any command to give, once the changes are made
        self._numbers = count()

    def draft(self) -> Path:
        """A new path, where what is not moved away is deleted."""
        self.folder.journal.parent.mkdir(exist_ok=True)
        return self.folder.journal.with_name(str(next(self._numbers)))

    def put(self, path: Path, draft: Path | None = None, keep_as: Path | None = None) -> Path:
        """Returns the draft to go to ``path``. What is there moves to ``keep_as`` or is deleted."""
        if path.exists():
            self.moves.append((path, keep_as or self.draft()))
        self.moves.append((draft := draft or self.draft(), path))
        return draft

    def record(self, name: str) -> dict[str, Any]:
        """One of the class's records, to be changed in place."""
        if name not in self.records:
            self.records[name] = self.folder.read_record(name)
        return self.records[name]

    def assignment(self, name: str) -> api.Assignment:
        """Its row in the gradebook. nbgrader's own way to add one commits."""
        db, course = self.gradebook.db, self.gradebook.course_id
        row = db.query(api.Assignment).filter_by(name=name).one_or_none()
        db.add(row := row or api.Assignment(name, course_id=course))
        return row


@contextmanager
def changing(folder: ClassFolder) -> Iterator[Changes]:
    """Holds the class's lock. The gradebook commits last, being the one step with no way back."""
    with folder.lock(), folder.gradebook() as gradebook:
        if gradebook.engine.name == "sqlite":  # or a large change reaches the file early
            gradebook.db.execute(text("PRAGMA cache_spill = OFF"))
        yield (changes := Changes(folder, gradebook))
        for name, record in changes.records.items():
            if record != folder.read_record(name):
                records.write_record(changes.put(folder.records / f"{name}.json"), record)
        gradebook.db.flush()
        records.move_together(changes.moves, folder.journal)
        if changes.backup:  # not as a draft, which an interruption of the commit would delete
            with records.replacing(changes.backup) as copy:
                shutil.copyfile(str(gradebook.engine.url.database), copy)
        try:
            folder.journal.unlink()
            gradebook.db.commit()
        except BaseException:
            records.undo_moves(changes.moves)
            raise
        sys.stderr.writelines(f"{warning}\n" for warning in changes.warnings)
