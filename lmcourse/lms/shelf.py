"""The work that a class holds for one assignment. Older work never replaces newer."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock
from lmcourse.grading.preparing import class_assignment, other_notebooks
from lmcourse.grading.versions import digest_of_files, work_in
from lmcourse.lms.uploads import Upload
from lmcourse.runner.assignment import Assignment
from lmcourse.runner.finding import find_work
from lmcourse.runner.notebook import Unreadable


@dataclass(frozen=True)
class Version:
    place: Path
    content: str  # a digest
    time: datetime | None


class Shelf:
    def __init__(self, changes: Changes, assignment: str, clock: Clock) -> None:
        self._changes, self._assignment, self._clock = changes, assignment, clock
        stored = changes.folder.read_record(f"collected/{assignment}")
        self._uploads: dict[str, dict[str, Any]] = stored.get("uploads", {})  # to an LMS
        self._late = set(stored.get("late", []))
        self._after = stored.get("after", {})  # the time of what untimed work replaced
        self._time = stored.get("time", "")

    def present(self, student: str) -> Version | None:
        place = self._place_of(student)
        return self.version(place) if place.exists() else None

    def version(self, submission: Path) -> Version:
        content = digest_of_files(work_in(submission))
        return Version(submission, content, self._clock.handed_in(submission))

    def why_not(self, student: str, upload: Upload, new: Version) -> str:
        """Why this version may not take the place of the student's other work."""
        earlier = self._versions(student)
        if (fault := self._fault(new)) and not self._fault(earlier[0]):
            return f"'grade' could not read it ({fault.rstrip('.')})"
        if not fault and self._fault(earlier[0]):  # such as another week's download
            self.forget(student)
            return ""
        known = self._uploads.get(student, {})
        later = (each for each in earlier if new.time and each.time and each.time > new.time)
        if any(fault or not self._fault(each) for each in later):
            return "later work is already collected"
        if upload.label.attachment and known.get("attachment"):
            is_later = upload.label.attachment > known["attachment"]
            return "" if is_later else "a later upload is already collected, or a fix to this one"
        # The last upload has no copy if it was edited in place.
        earlier.append(replace(earlier[0], content=known.get("content", "")))
        seen = [each.time for each in earlier if each.content == new.content]
        is_sent_again = new.time and any(seen) and new.time > max(filter(None, seen))
        return "it was collected before, and replaced since" if seen and not is_sent_again else ""

    def has_old_time(self, student: str, new: Version) -> bool:
        """Whether its time is that of another version, as when last week's times are given."""
        contents = {each.content for each in self._versions(student) if each.time == new.time}
        return bool(new.time and contents and new.content not in contents)

    def follows(self, student: str, upload: Upload, new: Version, present: Version) -> bool:
        """Whether anything shows that work which is not older is indeed the later."""
        is_last_upload = self._uploads.get(student, {}).get("content") == present.content
        return bool((new.time and present.time) or (upload.label.attachment and is_last_upload))

    def put(self, student: str, new: Version, after: Version | None) -> None:
        """``after`` is a version that it is known to follow."""
        self._changes.put(new.place, self._place_of(student), keep_as=self._new_copy(student))
        if not after:
            self._late.discard(student)
            self._after.pop(student, None)
        elif after.time:
            self._after[student] = after.time.isoformat()

    def put_aside(self, student: str, new: Version) -> None:
        """Keep a version that was not taken, and so know it if it comes again without its time."""
        if new.content not in {each.content for each in self._versions(student)}:
            self._changes.put(new.place, self._new_copy(student))

    def note(self, student: str, upload: Upload, new: Version, is_present: bool) -> None:
        """Remember what the LMS needs to take feedback back, and whether it called them late."""
        label, known = upload.label, self._uploads.get(student, {})
        is_outdated = 0 < label.attachment < known.get("attachment", 0)
        if label.number and (is_present or not known) and not is_outdated:
            said = {"name": label.name, "number": label.number, "attachment": label.attachment}
            self._uploads[student] = {"lms": upload.system.key, "content": new.content} | said
            (self._late.add if label.late and is_present else self._late.discard)(student)
        self._time = datetime.now(UTC).isoformat()

    def forget(self, student: str) -> None:
        self._uploads.pop(student, None)
        self._after.pop(student, None)
        self._late.discard(student)

    def save(self) -> None:
        if self._time:
            record = {"uploads": self._uploads, "late": sorted(self._late), "time": self._time}
            record["after"] = self._after
            self._changes.write_record(f"collected/{self._assignment}", record)

    def _fault(self, version: Version) -> str:
        try:
            find_work(self._source, work_in(version.place), self._others)
        except Unreadable as error:
            return str(error)
        return ""

    @cached_property
    def _source(self) -> Assignment:
        return class_assignment(self._changes.folder, self._assignment)

    @cached_property
    def _others(self) -> dict[str, set[str]]:
        return other_notebooks(self._changes.folder, self._assignment)

    def _versions(self, student: str) -> list[Version]:
        """The present one first."""
        places = [self._place_of(student), *self._copies_of(student).glob("*")]
        return [self.version(place) for place in places if place.exists()]

    def _place_of(self, student: str) -> Path:
        return self._changes.folder.submitted / student / self._assignment

    def _new_copy(self, student: str) -> Path:
        return self._copies_of(student) / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"

    def _copies_of(self, student: str) -> Path:
        return self._changes.folder.root / "replaced" / student / self._assignment
