"""The work that a class holds for one assignment, and what it remembers of each upload."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.errors import CourseError
from lmcourse.grading.preparing import other_notebooks
from lmcourse.grading.versions import digest_of_files, work_in
from lmcourse.lms.uploads import Upload
from lmcourse.runner.assignment import Assignment
from lmcourse.runner.finding import find_work


@dataclass(frozen=True)
class Version:
    place: Path
    content: str  # a digest
    time: datetime | None


class Shelf:
    def __init__(self, changes: Changes, assignment: str, clock: Clock) -> None:
        self._changes, self._assignment, self._clock = changes, assignment, clock
        stored = changes.folder.read_record(f"collected/{assignment}")
        self.uploads: dict[str, dict[str, Any]] = stored.get("uploads", {})  # to an LMS
        self._late = set(stored.get("late", []))
        self._after = stored.get("after", {})  # the latest time that a student's work follows
        self._time = stored.get("time", "")

    def version(self, submission: Path) -> Version:
        content = digest_of_files(work_in(submission))
        return Version(submission, content, self._clock.handed_in(submission))

    def versions(self, student: str) -> list[Version]:
        """The one that counts, and then the others; none if none counts."""
        place, copies = self._place_of(student), self._copies_of(student).glob("*")
        return list(map(self.version, [place, *copies])) if place.exists() else []

    def fault(self, version: Version) -> CourseError | None:
        """Why ``grade`` could not read it."""
        try:
            find_work(self._source, work_in(version.place), self._others)
        except CourseError as error:
            return error
        return None

    def put(self, student: str, new: Version) -> None:
        self._changes.put(new.place, self._place_of(student), keep_as=self._new_copy(student))

    def put_aside(self, student: str, new: Version) -> None:
        self._changes.put(new.place, self._new_copy(student))

    def put_time(self, student: str, new: Version) -> None:
        self._changes.put(new.place / TIMESTAMP, self._place_of(student) / TIMESTAMP)

    def note_earlier(self, student: str, earlier: Version) -> None:
        """Work without a time of its own is at least as late as this."""
        if earlier.time:
            self._after[student] = max(earlier.time.isoformat(), self._after.get(student, ""))

    def note(self, student: str, upload: Upload, new: Version, is_present: bool) -> None:
        """Remember what the LMS needs to take feedback back, and whether it called them late."""
        label, known = upload.label, self.uploads.get(student, {})
        is_outdated = 0 < label.attachment < known.get("attachment", 0)
        if label.number and (is_present or not known) and not is_outdated:
            said = {"name": label.name, "number": label.number, "attachment": label.attachment}
            self.uploads[student] = {"lms": upload.system.key, "content": new.content} | said
            (self._late.add if label.late and is_present else self._late.discard)(student)
        self._time = datetime.now(UTC).isoformat()

    def forget(self, student: str, upload_too: bool = True) -> None:
        self._after.pop(student, None)
        self._late.discard(student)
        if upload_too:
            self.uploads.pop(student, None)

    def save(self) -> None:
        if self._time:
            record = {"uploads": self.uploads, "late": sorted(self._late), "time": self._time}
            record["after"] = self._after
            self._changes.write_record(f"collected/{self._assignment}", record)

    @cached_property
    def _source(self) -> Assignment:
        return Assignment.load(self._changes.folder.solutions / self._assignment)

    @cached_property
    def _others(self) -> dict[str, set[str]]:
        return other_notebooks(self._changes.folder, self._assignment)

    def _place_of(self, student: str) -> Path:
        return self._changes.folder.submitted / student / self._assignment

    def _new_copy(self, student: str) -> Path:
        return self._copies_of(student) / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"

    def _copies_of(self, student: str) -> Path:
        return self._changes.folder.root / "replaced" / student / self._assignment
