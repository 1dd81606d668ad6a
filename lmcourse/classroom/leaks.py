"""Finds the files that would give an answer, or the class's secret, to students."""

import bz2
import gzip
import lzma
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from lmcourse.errors import CourseError
from lmcourse.litter import is_litter
from lmcourse.materials import SOLUTION_NOTE

_PRIVATE = re.compile(
    rf'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"{SOLUTION_NOTE}"'.encode(), re.IGNORECASE
)


def leaks_in(root: Path, secret: bytes) -> dict[Path, str]:
    """What each such file holds, by its path within ``root``."""
    files = (path for path in sorted(root.rglob("*")) if path.is_file())
    found = {path.relative_to(root): _leak(path.read_bytes(), secret) for path in files}
    return {path: leak for path, leak in found.items() if leak}


def refuse(leaks: dict[Path, str], source: Path) -> None:
    """An editor's backup is not refused: it never goes out, and its owner may not see it."""
    for path in (each for each in leaks if not is_litter(each)):
        raise CourseError(
            f"No handout was written: {source / path} holds {leaks[path]}, and students would "
            f"get it. Take that out of {source.name}/, and release again."
        )


def _leak(content: bytes, secret: bytes) -> str:
    text = content.replace(b"\0", b"")  # so that UTF-16 hides nothing
    if found := _PRIVATE.search(text):
        return f"'{found[0].decode()}'"
    if secret in text:
        return "the class's secret"
    return next(filter(None, (_leak(each, secret) for each in _packed_in(content) if each)), "")


def _packed_in(content: bytes) -> Iterator[bytes]:
    """Most files are no archive, and students cannot open a damaged or encrypted one either."""
    with suppress(Exception), ZipFile(BytesIO(content)) as archive:
        yield from map(archive.read, archive.namelist())
    for decompress in (gzip.decompress, bz2.decompress, lzma.decompress):
        with suppress(Exception):
            yield decompress(content)
