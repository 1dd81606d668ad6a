"""One student's versions of an assignment: the one that counts, and those in replaced/."""

import shutil
from datetime import datetime

from lmcourse import records
from lmcourse.classroom.folder import TIMESTAMP
from lmcourse.lms.shelf import Shelf, Version, write_time
from lmcourse.lms.uploads import Upload


class History:
    """``present`` and ``times``, which are by content, stay as they were before the command."""

    def __init__(self, shelf: Shelf, student: str) -> None:
        self._shelf, self._student, self._changes = shelf, student, shelf.changes
        folder, name = shelf.changes.folder, shelf.assignment
        self._place = folder.submitted / student / name
        self._next_copy = folder.replaced / student / name / records.now()
        self.present = present = shelf.version(self._place) if self._place.exists() else None
        earlier = shelf.earlier.get(student, {})
        times = {content: datetime.fromisoformat(time) for content, time in earlier.items()}
        times |= {present.content: present.time} if present and present.time else {}
        self.times = {each: shelf.clock.reread(time, name, student) for each, time in times.items()}

    def copies(self) -> dict[str, Version]:
        copies = map(self._shelf.version, self._next_copy.parent.glob("*"))
        return {copy.content: copy for copy in copies}

    def put(self, new: Version) -> None:
        self._changes.put(self._place, new.place, keep_as=self._next_copy)

    def put_time(self, new: Version) -> None:
        self._changes.put(self._place / TIMESTAMP, new.place / TIMESTAMP)

    def put_aside(self, new: Version) -> None:
        """By this copy it is known, if it comes again without its time."""
        if new.content not in self.copies():
            self._changes.put(self._next_copy, new.place)

    def put_back(self, copy: Version) -> None:
        draft = self._changes.put(self._place, keep_as=self._next_copy)
        write_time(shutil.copytree(copy.place, draft), self.times[copy.content])

    def note_time(self, loser: Version) -> None:
        """Work without a time is at least as late as this."""
        if loser.time:
            self._shelf.earlier.setdefault(self._student, {})[loser.content] = str(loser.time)

    def note_upload(self, upload: Upload, content: str) -> None:
        """What the LMS needs to take feedback back. ``content`` is empty unless it counts."""
        shelf, label = self._shelf, upload.label
        known = shelf.uploads.get(self._student, {})
        is_outdated = 0 < label.attachment < known.get("attachment", 0)
        if label.number and (content or not known) and not is_outdated:
            said = {"name": label.name, "number": label.number, "attachment": label.attachment}
            shelf.uploads[self._student] = said | {"lms": upload.system.key, "content": content}
            shelf.late.pop(self._student, None)
            shelf.late |= {self._student: True} if label.late and content else {}
