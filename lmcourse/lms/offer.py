"""Weighs a student's upload against their other work. Older work never replaces newer."""

from datetime import datetime
from pathlib import Path

from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.lms.history import History
from lmcourse.lms.shelf import Shelf, Version, write_time
from lmcourse.lms.uploads import Upload

_UNTIMED = "No time of submission (--times FILE gives it, for a late penalty) for"


class Offer:
    """``remarks`` are for the instructor, and each is followed by the students it is about."""

    def __init__(self, shelf: Shelf, student: str, upload: Upload, unpacked: Path) -> None:
        self._shelf, self._student, self._upload = shelf, student, upload
        self._history, self._new = History(shelf, student), shelf.version(unpacked)
        self._last_upload = shelf.uploads.get(student, {})
        self._other_times = dict(self._history.times)
        self._own_time = self._other_times.pop(self._new.content, None)
        self.outcome, self.remarks = "unchanged", list[str]()

    def file(self, shortfall: str, force: bool, is_worksheet: bool) -> str:
        """Returns why the present work stays, if it does and is another."""
        new, present, reason = self._new, self._history.present, ""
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
        if reason:
            self._history.put_aside(new)
        else:
            self._take(present, force)
        self._history.note_upload(self._upload, "" if reason else new.content)
        return reason

    def _is_misdated(self, is_worksheet: bool) -> bool:
        """Whether it has another version's very time, or a worksheet would move its own back."""
        time, own = self._new.time, self._own_time
        if not (self._upload.label.number and time) or time == own:
            return False
        return time in self._other_times.values() or (is_worksheet and time < (own or time))

    def _weigh(self, present: Version, force: bool, is_misdated: bool) -> str:
        shelf, new, uploaded = self._shelf, self._new, self._last_upload.get("content")
        fault, present_fault = shelf.fault(new), shelf.fault(present)
        reason = "" if force else self._why_older(present, is_misdated)
        if fault and not (present_fault or force):
            reason = f"'grade' could not read it ({str(fault).rstrip('.')})"
            if new.content != uploaded:
                return reason  # it never counted, so neither does its time
        elif present_fault and not fault and reason:
            shelf.forget(self._student)  # such as a PDF or another week's work, sent afterwards
            return ""
        if force and new.time:
            shelf.earlier.pop(self._student, None)
        else:
            self._history.note_time(new if reason else present)
        follows = self._upload.label.attachment and uploaded == present.content
        if not (reason or force or follows or (new.time and present.time)):
            self.remarks.append("Nothing shows which version is the later for")
        return reason

    def _why_older(self, present: Version, is_misdated: bool) -> str:
        new, attachment, last = self._new, self._upload.label.attachment, self._last_upload
        if new.time and any(time > new.time for time in self._other_times.values()):
            return "later work is already collected"
        if attachment and last.get("attachment"):
            is_later = attachment > last["attachment"]
            return "" if is_later else "a later upload is already collected, or a fix to this one"
        if new.time and present.time and new.time > self._other_times[present.content]:
            return ""
        if is_misdated and not self._own_time:
            return "it has the very time of another version, and only one of them can be right"
        # The last upload has no copy if it was edited in place.
        if new.content == last.get("content") or new.content in self._history.copies():
            return "it was collected before, and is not the version that counts"
        return ""

    def _take(self, present: Version | None, force: bool) -> None:
        new, upload = self._new, self._upload
        if upload.label.late:
            self.remarks.append(f"Marked late by {upload.system.key.title()}")
        if not present or present.content != new.content:
            self._history.put(new)
            self.outcome = "changed" if present else "new"
            self.remarks += ["Earlier versions are kept in replaced/ for"] if present else []
        elif not new.time:
            new.time = present.time
        elif new.time != present.time:
            self._history.put_time(new)
            self.remarks += ["The time of the same work has changed for"] if present.time else []
            if upload.label.number and not force:
                self._put_back_later_than(new.time)
        if not (new.time or self._shelf.earlier.get(self._student)):
            self.remarks.append(_UNTIMED)

    def _put_back_later_than(self, time: datetime) -> None:
        """An upload's time that is given afterwards can show that the wrong version counts."""
        times, copies = self._other_times, self._history.copies().values()
        later = [each for each in copies if times.get(each.content, time) > time]
        if readable := [each for each in later if not self._shelf.fault(each)]:
            self._history.put_back(max(readable, key=lambda each: times[each.content]))
            self._history.note_time(self._new)
            self.outcome = "changed"
            self.remarks.append("By these times a replaced version is later, and counts again, for")
