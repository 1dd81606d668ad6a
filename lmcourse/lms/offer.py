"""Weighs a student's upload against their other work. Older work never replaces newer."""

from functools import cached_property
from pathlib import Path

from lmcourse import records
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.lms.shelf import Shelf, Version
from lmcourse.lms.uploads import Upload


class Offer:
    """``remarks`` are for the instructor, and each is followed by the students it is about."""

    def __init__(self, shelf: Shelf, student: str, upload: Upload, unpacked: Path) -> None:
        folder, name = shelf.changes.folder, shelf.assignment
        self._shelf, self._student, self._upload = shelf, student, upload
        self._place = folder.submitted / student / name
        self._next_copy = folder.replaced / student / name / records.now()
        self._new, self._last_upload = shelf.version(unpacked), shelf.uploads.get(student, {})
        self._present = present = shelf.version(self._place) if self._place.exists() else None
        self._times = dict(shelf.earlier.get(student, {}))  # of each version, by its content
        self._times |= {present.content: present.time} if present else {}
        self.outcome, self.remarks = "unchanged", list[str]()

    def file(self, shortfall: str, force: bool, is_correction: bool) -> str:
        """Returns why the present work stays, if it does and is another."""
        new, present, reason = self._new, self._present, ""
        if force:
            self._shelf.forget(self._student, upload_too=bool(self._upload.label.number))
        elif is_misdated := self._is_misdated(is_correction):
            (new.place / TIMESTAMP).unlink()
            new.time = ""
            self.remarks.append("The time given is an earlier upload's, so is not used, for")
        if present and present.content != new.content and not force:
            reason = shortfall or self._why_not(present, is_misdated)
        if not reason:
            self._take()
        elif new.content not in self._copies:  # to be known, if it comes again without its time
            self._shelf.changes.put(self._next_copy, new.place)
        self._note_upload(is_present=not reason)
        return reason

    def _is_misdated(self, is_correction: bool) -> bool:
        """Whether it has another version's very time, or an LMS's list would move its own back."""
        time, own = self._new.time, self._times.get(self._new.content, "")
        if not self._upload.label.number or time in ("", own):
            return False
        is_moved_back = time < own and self._upload.system.renumbers and not is_correction
        return is_moved_back or time in self._times.values()

    def _why_not(self, present: Version, is_misdated: bool) -> str:
        shelf, new = self._shelf, self._new
        fault, present_fault = shelf.fault(new), shelf.fault(present)
        if fault and not present_fault:
            return f"'grade' could not read it ({str(fault).rstrip('.')})"
        if present_fault and not fault:  # such as another week's download
            shelf.forget(self._student)
            return ""
        reason = self._why_older(present, is_misdated)
        if (loser := new if reason else present).time:
            shelf.earlier.setdefault(self._student, {})[loser.content] = loser.time
        follows = self._upload.label.attachment and self._last_upload.get("content")
        if not (reason or (new.time and present.time) or follows == present.content):
            self.remarks.append("Nothing shows which version is the later for")
        return reason

    def _why_older(self, present: Version, is_misdated: bool) -> str:
        new, attachment = self._new, self._upload.label.attachment
        # Work without a time came after all that it replaced, even by force.
        copies = () if present.time else self._copies.values()
        times = {each.content: each.time for each in copies if not self._shelf.fault(each)}
        others = (time for content, time in (times | self._times).items() if content != new.content)
        if new.time and new.time < max(others):
            return "later work is already collected"
        if attachment and self._last_upload.get("attachment"):
            is_later = attachment > self._last_upload["attachment"]
            return "" if is_later else "a later upload is already collected, or a fix to this one"
        if present.time and new.time > present.time:
            return ""
        # The last upload has no copy if it was edited in place.
        if new.content == self._last_upload.get("content") or new.content in self._copies:
            return "it was collected before, and replaced since"
        if is_misdated:
            return "the times are another version's: download the work and its times together"
        return ""

    @cached_property
    def _copies(self) -> dict[str, Version]:
        copies = map(self._shelf.version, sorted(self._next_copy.parent.glob("*")))
        return {each.content: each for each in copies}

    def _take(self) -> None:
        new, present, changes = self._new, self._present, self._shelf.changes
        if self._upload.label.late:
            self.remarks.append(f"Marked late by {self._upload.system.key.title()}")
        if not present or present.content != new.content:
            changes.put(self._place, new.place, keep_as=self._next_copy)
            self.outcome = "changed" if present else "new"
            self.remarks += ["Earlier versions are kept in replaced/ for"] if present else []
        elif not new.time:
            new.time = present.time
        elif new.time != present.time:
            changes.put(self._place / TIMESTAMP, new.place / TIMESTAMP)
            self.remarks += ["The time of the same work has changed for"] if present.time else []
        if not new.time:
            self.remarks.append(
                "No time of submission (--times FILE gives it, for a late penalty) for"
            )

    def _note_upload(self, is_present: bool) -> None:
        """Remember what the LMS needs to take feedback back, and whether it called them late."""
        label, known = self._upload.label, self._shelf.uploads.get(self._student, {})
        is_outdated = 0 < label.attachment < known.get("attachment", 0)
        if label.number and (is_present or not known) and not is_outdated:
            said = {"name": label.name, "number": label.number, "attachment": label.attachment}
            said |= {"lms": self._upload.system.key, "content": self._new.content}
            self._shelf.uploads[self._student] = said
            self._shelf.late.pop(self._student, None)
            self._shelf.late |= {self._student: True} if label.late and is_present else {}
