"""Weighs a student's upload against their other work. Older work never replaces newer."""

from datetime import datetime
from pathlib import Path

from lmcourse import records
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.lms.shelf import Shelf, Version, write_time
from lmcourse.lms.uploads import Upload
from lmcourse.runner.finding import Foreign


class Offer:
    """``remarks`` are for the instructor, and each is followed by the students it is about."""

    def __init__(self, shelf: Shelf, student: str, upload: Upload, unpacked: Path) -> None:
        folder, name = shelf.changes.folder, shelf.assignment
        self._shelf, self._student, self._upload = shelf, student, upload
        self._place = folder.submitted / student / name
        self._next_copy = folder.replaced / student / name / records.now()
        self._new, self._last_upload = shelf.version(unpacked), shelf.uploads.get(student, {})
        self._present = present = shelf.version(self._place) if self._place.exists() else None
        earlier = shelf.earlier.get(student, {})
        times = {content: datetime.fromisoformat(time) for content, time in earlier.items()}
        times |= {present.content: present.time} if present and present.time else {}
        self._times = {content: shelf.clock.reread(time) for content, time in times.items()}
        self._own_time = self._times.pop(self._new.content, None)
        self.outcome, self.remarks = "unchanged", list[str]()

    def file(self, shortfall: str, force: bool, is_worksheet: bool) -> str:
        """Returns why the present work stays, if it does and is another."""
        new, present, reason = self._new, self._present, ""
        if force and self._upload.label.number:
            self._shelf.uploads.pop(self._student, None)
        if force and self._own_time and not new.time:
            new.time = self._own_time
            write_time(new.place, new.time)
        if is_misdated := not force and self._is_misdated(is_worksheet):
            (new.place / TIMESTAMP).unlink()
            new.time = None
            self.remarks.append("The time given is an earlier upload's, so is not used, for")
        if present and present.content != new.content:
            reason = (not force and shortfall) or self._weigh(present, force, is_misdated)
        if not reason:
            self._take()
        elif not self._has_copy():  # by which it is known if it comes again without its time
            self._shelf.changes.put(self._next_copy, new.place)
        self._note_upload(is_present=not reason)
        return reason

    def _is_misdated(self, is_worksheet: bool) -> bool:
        """Whether it has another version's very time, or a worksheet would move its own back."""
        time, own = self._new.time, self._own_time
        if not (self._upload.label.number and time) or time == own:
            return False
        return time in self._times.values() or (is_worksheet and time < (own or time))

    def _weigh(self, present: Version, force: bool, is_misdated: bool) -> str:
        """Remembers the loser's time, since work without one is at least as late."""
        shelf, new, uploaded = self._shelf, self._new, self._last_upload.get("content")
        fault, present_fault = shelf.fault(new), shelf.fault(present)
        reason = "" if force else self._why_older(present, is_misdated)
        if fault and not (present_fault or force):
            reason = f"'grade' could not read it ({str(fault).rstrip('.')})"
            if new.content != uploaded or isinstance(fault, Foreign):
                return reason  # it never counted
        elif present_fault and not fault and (reason or isinstance(present_fault, Foreign)):
            shelf.forget(self._student)  # such as a PDF or another week's work, sent afterwards
            return ""
        if (loser := new if reason else present).time:
            shelf.earlier.setdefault(self._student, {})[loser.content] = str(loser.time)
        follows = self._upload.label.attachment and uploaded == present.content
        if not (reason or force or follows or (new.time and present.time)):
            self.remarks.append("Nothing shows which version is the later for")
        return reason

    def _why_older(self, present: Version, is_misdated: bool) -> str:
        new, attachment = self._new, self._upload.label.attachment
        if new.time and any(time > new.time for time in self._times.values()):
            return "later work is already collected"
        if attachment and self._last_upload.get("attachment"):
            is_later = attachment > self._last_upload["attachment"]
            return "" if is_later else "a later upload is already collected, or a fix to this one"
        if new.time and present.time and new.time > self._times[present.content]:
            return ""
        if is_misdated and not self._own_time:
            return "it has the very time of another version, and only one of them can be right"
        # The last upload has no copy if it was edited in place.
        if new.content == self._last_upload.get("content") or self._has_copy():
            return "it was collected before, and is not the version that counts"
        return ""

    def _has_copy(self) -> bool:
        copies = map(self._shelf.version, self._next_copy.parent.glob("*"))
        return any(copy.content == self._new.content for copy in copies)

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
        if not (new.time or self._shelf.earlier.get(self._student)):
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
