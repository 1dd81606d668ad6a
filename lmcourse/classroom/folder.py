"""The folder that holds one class: a plain nbgrader course, plus a few records in .lmcourse/."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from lmcourse import materials, records
from lmcourse.classroom.database import default_url, open_gradebook
from lmcourse.errors import CourseError
from lmcourse.litter import is_litter

CONFIG_FILE = "nbgrader_config.py"
TIMESTAMP = "timestamp.txt"
# The exchange's receipt for a submission. It says when the work came, not what it is.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")


@dataclass(frozen=True)
class ClassFolder:
    root: Path

    @classmethod
    def here(cls) -> "ClassFolder":
        """The innermost class that the working directory is, or lies within."""
        start, found = Path.cwd(), None
        for root in reversed([start, *start.parents]):
            # A student's upload may hold a file of this name, and it is code.
            if found and root in found.work_folders:
                break
            is_used = root == start or (root / ".lmcourse").is_dir() or cls(root)._lost_records()
            if is_used and (root / CONFIG_FILE).is_file():
                found = cls(root)
        if found is None:
            raise CourseError(
                f"{start} is not a class folder: it has no {CONFIG_FILE}. "
                "Change into your class, or make one with 'lmcourse init DIR'."
            )
        return found

    @cached_property
    def config(self) -> Config:
        try:
            config = PyFileConfigLoader(CONFIG_FILE, path=str(self.root)).load_config()
        except Exception as error:
            raise CourseError(f"{self.root / CONFIG_FILE} does not run: {error!r}.") from error
        config.CourseDirectory.root = str(self.root.absolute())
        if (self.root / "gradebook.db").exists():  # or it is wherever nbgrader's own URL leads
            config.CourseDirectory.setdefault("db_url", default_url(self.root))
        return config

    @cached_property
    def coursedir(self) -> CourseDirectory:
        return CourseDirectory(config=self.config)

    @property
    def solutions(self) -> Path:
        return self.root / self.coursedir.source_directory

    @property
    def exercises(self) -> Path:
        return self.root / self.coursedir.release_directory

    @property
    def submitted(self) -> Path:
        return self.root / self.coursedir.submitted_directory

    @property
    def autograded(self) -> Path:
        return self.root / self.coursedir.autograded_directory

    @property
    def feedback(self) -> Path:
        return self.root / self.coursedir.feedback_directory

    @property
    def replaced(self) -> Path:
        return self.root / "replaced"

    @property
    def work_folders(self) -> tuple[Path, ...]:
        """Every folder that holds students' files."""
        return self.submitted, self.autograded, self.feedback, self.replaced, self.root / "removed"

    @property
    def chapter_folders(self) -> tuple[Path, ...]:
        """The class's own course/, whose files win, and the shipped chapters."""
        return tuple(path for path in (self.root / "course", materials.COURSE) if path.is_dir())

    @property
    def records(self) -> Path:
        """Where the class keeps what nbgrader's gradebook has no place for."""
        path = self.root / ".lmcourse"
        if self._lost_records():
            raise CourseError(
                f"{path} is missing. This hidden folder holds the class list, the late policy and "
                "the secret: copy it from the original class. If it is lost, make it anew, empty."
            )
        path.mkdir(mode=0o700, exist_ok=True)
        return path

    def _lost_records(self) -> bool:
        """Whether this is a class of ours without .lmcourse/. A plain nbgrader course has none."""
        needed = (self.root / CONFIG_FILE, self.root / "gradebook.db")
        if (self.root / ".lmcourse").is_dir() or not all(path.is_file() for path in needed):
            return False
        return b"lmcourse.nbgrader_setup" in needed[0].read_bytes()

    @property
    def journal(self) -> Path:
        """Lists the moves of a change that is under way, and lies among its drafts."""
        return self.records / "changing" / "moves.json"

    @property
    def secret(self) -> bytes:
        """Seeds the hidden problems. Made on first use and never changed, so regrades agree."""
        path = self.records / "secret"
        if not path.exists():
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as new:
                new.write(secrets.token_hex(32).encode())
        if secret := path.read_bytes().strip():
            return secret
        raise CourseError(f"{path} is empty. Restore it, or delete it to draw new hidden problems.")

    def gradebook(self) -> Gradebook:
        """nbgrader's gradebook, to be used in a ``with`` block."""
        course_id = self.coursedir.course_id or "default_course"
        return open_gradebook(self.coursedir.db_url, course_id, (self.records / "secret").exists())

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the class for writing. It nests, and the system frees it if the process dies."""
        lock = FileLock(self.records / "lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise CourseError(
                "Another lmcourse command is already running in this class. Wait for it to finish."
            ) from None
        try:
            self._undo_unfinished()
            try:
                yield
            finally:
                self._undo_unfinished()
        finally:
            lock.release()

    def _undo_unfinished(self) -> None:
        records.undo_moves(records.journalled(self.journal))
        self.journal.unlink(missing_ok=True)
        shutil.rmtree(self.journal.parent, ignore_errors=True)

    def submitters(self, assignment: str = "") -> list[str]:
        """The ids that have a folder in submitted/, for this assignment if one is named."""
        excluded = self.coursedir.student_id_exclude.split(",")
        return [
            path.name
            for path in sorted(self.submitted.glob("*"))
            if (path / assignment).is_dir() and not is_litter(path.name)
            if not any(fnmatchcase(path.name, pattern) for pattern in excluded)
        ]

    def assignments(self) -> list[str]:
        return materials.assignments_in(self.solutions)

    def assignment(self, typed: str) -> str:
        """The full name of the assignment that ``typed`` means."""
        return materials.full_name(typed, self.assignments())

    def read_record(self, name: str) -> dict[str, Any]:
        """The record .lmcourse/NAME.json, empty if there is none yet."""
        return records.read_record(self.records / f"{name}.json")

    def write_record(self, name: str, record: dict[str, Any]) -> None:
        records.write_record(self.records / f"{name}.json", record)
