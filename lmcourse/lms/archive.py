"""The files of a download, zipped or not, and what may safely be unpacked from it."""

import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from lmcourse.errors import CourseError
from lmcourse.litter import is_litter
from lmcourse.records import MB

DOWNLOAD_BYTES, DOWNLOAD_FILES = 2_500 * MB, 100_000
LITTER = "left by the system or by Jupyter"


class Damaged(CourseError):
    """A zip, or a file in one, cannot be read."""


@dataclass
class Entry:
    """A file of the download, and what becomes of it."""

    place: str  # where it is in the download, for the instructor
    parts: tuple[str, ...]
    size: int
    content: Callable[[], bytes]
    reason: str = ""  # why it is not placed, or not opened
    student: str = ""
    placed_as: str = ""

    @property
    def top(self) -> tuple[str, bool]:
        """The first name of its path, and whether that is a folder's."""
        return "".join(self.parts[:1]), len(self.parts) > 1

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].casefold().endswith(".zip")

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.parts[-1].casefold()


def entries_of(source: Path) -> list[Entry]:
    """Every file in a folder or zip, refused from the sizes alone if it is too large."""
    if source.is_dir():
        return within_limits(_in_folder(source), source)
    if not source.exists():
        raise CourseError(f"There is no file or folder {source}.")
    whole = _entry("", source.name, source.stat().st_size, source.read_bytes, is_plain=True)
    check_total(source, whole.size, 1)
    is_lone = source.suffix and not whole.is_zip
    return [whole] if is_lone else within_limits(in_zip(whole.content(), whole.place), source)


def within_limits(entries: Iterable[Entry], source: object) -> list[Entry]:
    listed, size = [], 0
    for entry in entries:
        listed.append(entry)
        size += entry.size
        check_total(source, size, len(listed))
    return listed


def check_total(source: object, size: int, files: int) -> None:
    if size > DOWNLOAD_BYTES or files > DOWNLOAD_FILES:
        raise CourseError(
            f"{source} is too large: it unpacks to more than {DOWNLOAD_BYTES // MB:,} MB or "
            f"{DOWNLOAD_FILES:,} files. Nothing was collected. Collect it in parts."
        )


def in_zip(zipped: bytes, place: str, nested: bool = False) -> Iterator[Entry]:
    """zipfile never reads past a member's declared size, so the sizes can be trusted."""
    file, within = BytesIO(zipped), f"{place}/" if nested else ""
    try:
        try:
            # Linux and macOS write UTF-8 names without the flag that says so; Windows does not.
            archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Damaged(f"{place} is not a whole zip file ({error})") from error

    def content(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except Exception as error:  # each decompressor raises its own
            raise Damaged(f"{within}{member.filename} is damaged ({error})") from error

    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not name.endswith("/"):
            is_plain = stat.S_IFMT(member.external_attr >> 16) != stat.S_IFLNK
            yield _entry(within, name, member.file_size, partial(content, member), is_plain)


def _in_folder(root: Path) -> Iterator[Entry]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(root, onerror=fail):
        folders.sort()
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(files + links)):
            status, name = path.lstat(), path.relative_to(root).as_posix()
            yield _entry("", name, status.st_size, path.read_bytes, stat.S_ISREG(status.st_mode))


def _entry(
    within: str, name: str, size: int, content: Callable[[], bytes], is_plain: bool
) -> Entry:
    name = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", "_", unicodedata.normalize("NFC", name))
    parts = [part for part in name.split("/") if part not in ("", ".")]
    reason = ""
    if not parts or ".." in parts or re.match(r"/|[A-Za-z]:", name):
        reason = "its path leads outside the download"
    elif is_litter(name):
        reason = LITTER
    elif not is_plain:
        reason = "it is a link or a device, not a file"
    safe = tuple(re.sub(r'[<>:"|?*\\]', "_", part) for part in parts)
    return Entry(within + name, safe, size, content, reason)
