"""Files that users keep: written whole or not at all, and read only in a format that we know."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lmcourse.errors import CourseError

FORMAT = 1
MB = 10**6


def now() -> str:
    """For the name of a copy that is kept."""
    return f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of ``path`` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_record(path: Path) -> dict[str, Any]:
    """The JSON record at ``path``, empty if there is none yet."""
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        written_as = int(record.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged ({error}). Restore it from a backup, or delete it."
        ) from error
    if written_as > FORMAT:
        raise CourseError(
            f"{path} has format {written_as}, and this lmcourse reads format {FORMAT}. "
            "Upgrade lmcourse."
        )
    return record


def write_record(path: Path, record: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **record}, indent=1, ensure_ascii=False)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def move_together(moves: list[tuple[Path, Path]], journal: Path) -> None:
    """Move files or folders to places that are free by then. Until ``journal`` is deleted,
    ``undo_moves`` can take them back, also after the process was killed."""
    relative = [[os.path.relpath(path, journal.parent) for path in move] for move in moves]
    write_record(journal, {"moves": relative})
    for origin, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(origin, target)


def journalled(journal: Path) -> list[tuple[Path, Path]]:
    moves = read_record(journal).get("moves", [])
    return [(journal.parent / origin, journal.parent / target) for origin, target in moves]


def undo_moves(moves: list[tuple[Path, Path]]) -> None:
    """Take back those that were made, with the folders made for them. It is safe to repeat."""
    for origin, target in reversed(moves):
        if os.path.lexists(target) and not os.path.lexists(origin):
            origin.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(target, origin)
        with suppress(OSError):
            os.removedirs(target.parent)
