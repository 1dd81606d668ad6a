"""Write one student's upload into a folder, opening the zips in it."""

import errno
import re
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

from lmcourse.classroom.folder import RECEIPTS
from lmcourse.lms.archive import Damaged, Entry, in_zip
from lmcourse.runner.finding import MAX_BYTES, MAX_FILES, TOO_LARGE

NESTING = 3
# Faults of one file's name. Any other, such as a full disk, stops the whole command.
_BAD_NAME = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST, errno.EINVAL, errno.EILSEQ)


class Unpacker:
    def __init__(self, target: Path) -> None:
        self.target, self.size, self.files = target, 0, 0
        self.inner: list[Entry] = []  # the files of the zips that were opened
        self.shortfall = ""  # why some of the work could not be unpacked

    def unpack(self, entries: list[Entry], notebook: str | None) -> None:
        """``notebook`` is the name that nbgrader expects, if the assignment has just one."""
        self.target.mkdir(parents=True)
        for entry in entries:
            # An LMS calls a second upload of hw.ipynb hw-1.ipynb.
            if notebook and re.sub(r"-\d+(?=\.ipynb$)", "", "/".join(entry.parts)) == notebook:
                entry.parts = (notebook,)
        self._place(entries, depth=0)
        # Stock nbgrader finds a notebook by its name only.
        found = [e for e in entries + self.inner if e.placed_as.casefold().endswith(".ipynb")]
        is_lone = len(found) == 1 and "/" not in found[0].placed_as
        if notebook and is_lone and not (self.target / notebook).exists():
            (self.target / found[0].placed_as).rename(self.target / notebook)
            found[0].placed_as = notebook

    def _place(self, entries: list[Entry], depth: int) -> None:
        for entry in (each for each in entries if not each.reason):
            if not self._has_room([entry]):
                self.shortfall = entry.reason = TOO_LARGE
                continue
            self.size, self.files = self.size + entry.size, self.files + 1
            content = entry.content()
            # A zip that cannot be opened is kept, so that its owner is unreadable and not missing.
            if entry.is_zip and (fault := self._open_zip(entry, content, depth)):
                self.shortfall, entry.reason = self.shortfall or fault, f"not opened: {fault}"
            if not entry.placed_as:
                self._write(entry, content)

    def _open_zip(self, entry: Entry, content: bytes, depth: int) -> str:
        """Returns what kept it from being opened."""
        if depth == NESTING:
            return f"it lies {NESTING} zips deep"
        inner: list[Entry] = []
        try:
            listed = list(in_zip(content, entry.place, nested=True))
            if not self._has_room([each for each in listed if not each.reason]):
                return TOO_LARGE
            inner = listed
            as_sent(inner, entry.parts[:-1])
            self._place(inner, depth + 1)
        except Damaged as error:
            return str(error)
        finally:  # without their contents, or every zip of the class would stay in memory
            self.inner += [replace(e, content=bytes) for e in inner if e.placed_as or e.reason]
        entry.placed_as = "(unpacked)"
        return ""

    def _write(self, entry: Entry, content: bytes) -> None:
        wanted = self.target.joinpath(*entry.parts)
        names = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
        try:
            path = next(path for path in names if not path.exists())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            entry.placed_as = path.relative_to(self.target).as_posix()
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            self.shortfall = entry.reason = f"it cannot be copied: {error.strerror}"

    def _has_room(self, entries: list[Entry]) -> bool:
        size = self.size + sum(entry.size for entry in entries)
        return size <= MAX_BYTES and self.files + len(entries) <= MAX_FILES


def as_sent(entries: list[Entry], within: tuple[str, ...] = ()) -> None:
    """Makes them a student's own files: without the folders around them all, or a receipt."""
    usable = [entry for entry in entries if not entry.reason]
    levels = zip(*(entry.parts[:-1] for entry in usable), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    for entry in usable:
        if entry.parts[shared].casefold() in RECEIPTS:
            entry.reason = "a student's own file cannot set the time of submission"
        entry.parts = within + entry.parts[shared:]
