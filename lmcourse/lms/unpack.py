"""Write one student's upload into a folder, opening the zips in it."""

import errno
import re
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path

from lmcourse.classroom.folder import RECEIPTS
from lmcourse.lms.archive import Damaged, Entry, in_zip
from lmcourse.runner.finding import MAX_BYTES, MAX_FILES, TOO_LARGE

NESTING = 3
# Faults of one file's name. Any other, such as a full disk, stops the whole command.
_BAD_NAME = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST, errno.EINVAL, errno.EILSEQ)


@dataclass(frozen=True, order=True)
class Fate:
    """What became of one file of the download."""

    file: str
    student: str = ""
    placed_as: str = ""
    reason: str = ""


class Unpacker:
    def __init__(self, student: str, target: Path) -> None:
        self.student, self.target = student, target
        self.size = self.files = 0
        self.fates: list[Fate] = []
        self.shortfall = ""  # why some of the work could not be unpacked

    def unpack(self, entries: list[Entry], notebook: str | None) -> None:
        """``notebook`` is the name that nbgrader expects, if the assignment has just one."""
        self.target.mkdir(parents=True)
        for entry in entries:
            # An LMS calls a second upload of hw.ipynb hw-1.ipynb.
            if notebook and re.sub(r"-\d+(?=\.ipynb$)", "", "/".join(entry.parts)) == notebook:
                entry = entry.at(notebook)
            self._place(entry, depth=0)
        if notebook:
            self._name_lone_notebook(notebook)

    def _place(self, entry: Entry, depth: int) -> None:
        if entry.refusal:
            self._note(entry, reason=entry.refusal)
        elif not self._has_room([entry]):
            self._fall_short(entry, TOO_LARGE)
        else:
            self.size, self.files = self.size + entry.size, self.files + 1
            content = entry.content()
            fault = entry.is_zip and self._open_zip(replace(entry, content=lambda: content), depth)
            # A zip that cannot be opened is kept, so that its owner is unreadable and not missing.
            if fault or not entry.is_zip:
                self.shortfall = self.shortfall or fault or ""
                self._write(entry, content, f"not opened: {fault}" if fault else "")

    def _open_zip(self, entry: Entry, depth: int) -> str:
        """Returns what kept it from being opened."""
        if depth == NESTING:
            return f"it lies {NESTING} zips deep"
        try:
            inner = list(in_zip(entry, nested=True))
            if not self._has_room([each for each in inner if not each.refusal]):
                return TOO_LARGE
            for each in as_sent(inner):
                self._place(each.at(*entry.parts[:-1], *each.parts), depth + 1)
        except Damaged as error:
            return str(error)
        self._note(entry, placed_as="(unpacked)")
        return ""

    def _write(self, entry: Entry, content: bytes, remark: str) -> None:
        wanted = self.target.joinpath(*entry.parts)
        names = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
        try:
            path = next(path for path in names if not path.exists())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            self._fall_short(entry, f"it cannot be copied: {error.strerror}")
        else:
            self._note(entry, path.relative_to(self.target).as_posix(), remark)

    def _name_lone_notebook(self, notebook: str) -> None:
        """Stock nbgrader finds a notebook by its name only."""
        found = [each for each in self.fates if each.placed_as.casefold().endswith(".ipynb")]
        is_lone = len(found) == 1 and "/" not in found[0].placed_as
        if is_lone and not (self.target / notebook).exists():
            (self.target / found[0].placed_as).rename(self.target / notebook)
            self.fates[self.fates.index(found[0])] = replace(found[0], placed_as=notebook)

    def _has_room(self, entries: list[Entry]) -> bool:
        size = self.size + sum(entry.size for entry in entries)
        return size <= MAX_BYTES and self.files + len(entries) <= MAX_FILES

    def _fall_short(self, entry: Entry, reason: str) -> None:
        self.shortfall = reason
        self._note(entry, reason=reason)

    def _note(self, entry: Entry, placed_as: str = "", reason: str = "") -> None:
        self.fates.append(Fate(entry.place, self.student, placed_as, reason))


def as_sent(entries: list[Entry]) -> list[Entry]:
    """A student's own files, without the folders around them all and without a receipt."""
    levels = zip(*(entry.parts[:-1] for entry in entries if not entry.refusal), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    inner = (entry if entry.refusal else entry.at(*entry.parts[shared:]) for entry in entries)
    return [
        entry.refused("a student's own file cannot set the time of submission")
        if not entry.refusal and entry.parts[0].casefold() in RECEIPTS
        else entry
        for entry in inner
    ]
