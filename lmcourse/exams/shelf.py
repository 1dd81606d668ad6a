"""An exam's folder. It holds one edition, and no earlier one is ever lost: it may have been sat."""

import re
import tempfile
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from lmcourse.errors import CourseError

FOLDER = "exams"
LONGEST_TITLE = 80
LONGEST_NAME = 220  # bytes: a file system allows 255, and a replaced edition's name is longer
_OURS = re.compile(r"((paper|key)-.*|all-papers)\.html|moodle\.xml|canvas\.zip")


def folder_for(root: Path, title: str) -> Path:
    """exams/TITLE, with a hyphen for whatever some system forbids in a name."""
    name = re.sub(r'[<>:"/\\|?*]+', "-", title)
    name = name.encode(errors="ignore")[:LONGEST_NAME].decode(errors="ignore").strip(". ")
    if not title.isprintable() or len(title) > LONGEST_TITLE or not re.search(r"\w", name):
        raise CourseError(
            f"{title[:LONGEST_TITLE]!r} will not do as a title. Give a line of up to "
            f'{LONGEST_TITLE} characters, such as "Mid-term".'
        )
    for other in (root / FOLDER).glob("*"):
        if other.name != name and other.name.casefold() == name.casefold():
            raise CourseError(
                f"There is an exam '{other.name}'. Spell it so, or choose another title."
            )
    return root / FOLDER / name


def shelve(folder: Path, files: Mapping[str, bytes]) -> Path | None:
    """Write the files. If they would change or outdate any, first move the old edition aside.

    Returns where it went. All that the folder held goes, since a PDF made from it is stale too.
    """
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    present = list(folder.iterdir()) if folder.exists() else []
    ours = [path for path in present if _OURS.fullmatch(path.name)]
    is_outdated = any(path.read_bytes() != files.get(path.name) for path in ours)
    missing = [name for name in files if is_outdated or folder / name not in ours]
    aside = None
    # Written in full before anything moves, so that a full disk leaves the old edition as it was.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as drafts:
        for name in missing:
            Path(drafts, name).write_bytes(files[name])
        if is_outdated:
            aside = _free_name(folder)
            aside.mkdir()
            for path in present:
                path.rename(aside / path.name)
        folder.mkdir(exist_ok=True)
        for name in missing:
            Path(drafts, name).rename(folder / name)
    return aside


def _free_name(folder: Path) -> Path:
    stem = f"{folder.name}-replaced-{datetime.now():%Y-%m-%d}"
    paths = (folder.with_name(f"{stem}-{number}") for number in count(1))
    return next(path for path in paths if not path.exists())
