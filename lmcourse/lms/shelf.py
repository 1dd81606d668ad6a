"""The work that a class holds for one assignment, and what it remembers of each upload."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.errors import CourseError
from lmcourse.grading.preparing import other_notebooks
from lmcourse.grading.versions import digest_of_files, work_in
from lmcourse.runner.assignment import Assignment
from lmcourse.runner.finding import find_work


@dataclass
class Version:
    place: Path
    content: str  # a digest
    time: datetime | None


class Shelf:
    def __init__(self, changes: Changes, assignment: str, clock: Clock) -> None:
        self.changes, self.assignment, self.clock = changes, assignment, clock
        self.record = record = changes.record(f"collected/{assignment}")
        # By student: their last upload to an LMS, its late mark, and the times of lost versions.
        self.uploads: dict[str, dict[str, Any]] = record.setdefault("uploads", {})
        self.late = record["late"] = dict.fromkeys(record.get("late", []), True)
        self.earlier: dict[str, dict[str, str]] = record.setdefault("earlier", {})

    def version(self, place: Path) -> Version:
        return Version(place, digest_of_files(work_in(place)), self.clock.handed_in(place))

    def fault(self, version: Version) -> CourseError | None:
        """Why ``grade`` could not read it."""
        try:
            find_work(self._source, work_in(version.place), self._others)
        except CourseError as error:
            return error
        return None

    def forget(self, student: str) -> None:
        for remembered in (self.uploads, self.late, self.earlier):
            remembered.pop(student, None)

    @cached_property
    def _source(self) -> Assignment:
        return Assignment.load(self.changes.folder.solutions / self.assignment)

    @cached_property
    def _others(self) -> dict[str, set[str]]:
        return other_notebooks(self.changes.folder, self.assignment)


def write_time(submission: Path, time: datetime) -> None:
    (submission / TIMESTAMP).write_text(f"{time:%Y-%m-%d %H:%M:%S.%f} UTC", encoding="utf-8")
