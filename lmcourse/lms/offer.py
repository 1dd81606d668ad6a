"""Weighs a student's upload against their other work. Older work never replaces newer."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.lms.shelf import Shelf, Version
from lmcourse.lms.uploads import Upload

_UNTIMED = "No time of submission (--times FILE gives it, for a late penalty) for"
_OLD_TIME = "The time given is an earlier upload's, so is not used, for"


class Offer:
    """``remarks`` are for the instructor, and each is followed by the students it is about."""

    def __init__(self, shelf: Shelf, student: str, upload: Upload, unpacked: Path) -> None:
        self._shelf, self._student, self._upload = shelf, student, upload
        self._others, self._known = shelf.versions(student), shelf.uploads.get(student, {})
        self.new, self.present = shelf.version(unpacked), next(iter(self._others), None)
        self.remarks: list[str] = []

    def why_not(self) -> str:
        """Why the present work must stay; empty if it need not."""
        shelf, new, present = self._shelf, self._without_old_time(), self.present
        if not present or present.content == new.content:
            return ""
        if (fault := shelf.fault(new)) and not shelf.fault(present):
            reason = f"'grade' could not read it ({str(fault).rstrip('.')})"
        elif not fault and shelf.fault(present):  # such as another week's download
            shelf.forget(self._student)
            return ""
        elif reason := self._why_older(present, is_readable=not fault):
            shelf.note_earlier(self._student, new)
        else:
            shelf.note_earlier(self._student, present)
            if not (new.time and present.time or self._follows_upload(present)):
                self.remarks.append("Nothing shows which version is the later for")
        if reason and new.content not in {each.content for each in self._others}:
            shelf.put_aside(self._student, new)  # to be known, if it comes again without its time
        return reason

    def take(self, is_correction: bool) -> Literal["new", "changed", "unchanged"]:
        """Unless it ``is_correction``, an LMS's time for the same work can only move on."""
        new, present, upload = self.new, self.present, self._upload
        if upload.label.late:
            self.remarks.append(f"Marked late by {upload.system.key.title()}")
        if not present or present.content != new.content:
            self._shelf.put(self._student, new)
            self.remarks += [] if new.time else [_UNTIMED]
            self.remarks += ["Earlier versions are kept in replaced/ for"] if present else []
            return "changed" if present else "new"
        if not new.time:
            self.remarks += [] if present.time else [_UNTIMED]
        elif (
            present.time
            and new.time < present.time
            and upload.system.renumbers
            and not is_correction
        ):
            self.remarks.append(_OLD_TIME)
        elif new.time != present.time:
            self._shelf.put_time(self._student, new)
            self.remarks += ["The time of the same work has changed for"] if present.time else []
        return "unchanged"

    def _without_old_time(self) -> Version:
        """An upload with the very time of another version was dated by the wrong file."""
        dated = {each.content for each in self._others if each.time == self.new.time}
        if self._upload.label.number and self.new.time and dated and self.new.content not in dated:
            (self.new.place / TIMESTAMP).unlink()
            self.new = replace(self.new, time=None)
            self.remarks.append(_OLD_TIME)
        return self.new

    def _why_older(self, present: Version, is_readable: bool) -> str:
        new, attachment = self.new, self._upload.label.attachment
        later = (each for each in self._others if new.time and each.time and each.time > new.time)
        if any(not (is_readable and self._shelf.fault(each)) for each in later):
            return "later work is already collected"
        if attachment and self._known.get("attachment"):
            is_later = attachment > self._known["attachment"]
            return "" if is_later else "a later upload is already collected, or a fix to this one"
        if new.time and present.time and new.time > present.time:
            return ""
        # The last upload has no copy if it was edited in place.
        if new.content in {self._known.get("content"), *(each.content for each in self._others)}:
            return "it was collected before, and replaced since"
        if _OLD_TIME in self.remarks:
            return "the times are another version's: download the work and its times together"
        return ""

    def _follows_upload(self, present: Version) -> bool:
        return bool(self._upload.label.attachment) and self._known.get("content") == present.content
