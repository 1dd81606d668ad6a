"""Copy the course into a workspace, and keep it up to date without losing anything typed there."""

import itertools
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lmcourse import materials
from lmcourse.records import replacing
from lmcourse.workspace.edits import fingerprint
from lmcourse.workspace.folder import Workspace, chapter_path


@dataclass
class LaidOut:
    """Each entry is a file of course/ or a folder of exercises/, relative to the workspace."""

    added: list[Path] = field(default_factory=list)
    restored: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


def lay_out(workspace: Workspace) -> LaidOut:
    """Add what is missing, refresh what is untouched, and keep what the learner has edited.

    An assignment's folder changes as a whole or not at all, so its notebook and its checks.py
    always come from the same edition.
    """
    changes = LaidOut()
    for part in _parts():
        is_new = not (workspace.given / part).exists()
        outdated = outdated_files(workspace, part)
        if not is_new and any(_is_edited(workspace, file) for file in outdated):
            changes.kept.append(part)
        else:
            for file in outdated:
                if not _is_edited(workspace, file):
                    _copy(materials.ROOT, workspace.root, file)
            _remember(workspace, part)
            if outdated:
                (changes.added if is_new else changes.refreshed).append(part)
        for file in _files(workspace.given, part):
            if not (workspace.root / file).exists():
                _copy(workspace.given, workspace.root, file)
                changes.restored.append(file)
    return changes


def outdated_files(workspace: Workspace, part: Path) -> list[Path]:
    """The files of a part whose installed edition is not the one that was handed out."""
    latest = _latest(workspace, part)
    return [
        file
        for file in _files_of_both(workspace, part)
        if fingerprint(latest / file) != fingerprint(workspace.given / file)
    ]


def start_afresh(workspace: Workspace, part: Path) -> Path | None:
    """Put the latest edition in a part's place. Returns where the learner's edits now are."""
    files, old = _files_of_both(workspace, part), None
    if any(_is_edited(workspace, file) for file in files):
        own = workspace.root / part
        # Beside the new one, so that its links still lead somewhere.
        old = next(path for path in names_beside(own, "old") if not path.exists())
        if own.is_dir():
            shutil.copytree(own, old, symlinks=True)
        else:
            shutil.copy2(own, old)
    for file in files:
        _copy(_latest(workspace, part), workspace.root, file)
    _remember(workspace, part)
    return old


def names_beside(path: Path, word: str) -> Iterator[Path]:
    """NAME-word, NAME-word-2, NAME-word-3 and so on."""
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    endings = itertools.chain([word], (f"{word}-{number}" for number in itertools.count(2)))
    return (path.with_name(f"{stem}-{ending}{suffix}") for ending in endings)


def named_part(workspace: Workspace, typed: str, chapter: bool = False) -> Path:
    """The part that ``typed`` means: an assignment, unless it is a path that leads into course/."""
    path = Path(typed)
    files = {part.name: part for part in _files(workspace.given, Path("course"))}
    if chapter or path.parent.name == "course":
        chapters = (part.stem for part in files.values() if part.suffix == ".ipynb")
        return files.get(path.name) or chapter_path(materials.full_name(typed, chapters))
    return Path("exercises", workspace.assignment(typed))


def _parts() -> list[Path]:
    names = materials.assignments_in(materials.ROOT / "exercises")
    return [*_files(materials.ROOT, Path("course")), *(Path("exercises", name) for name in names)]


def _files(root: Path, part: Path) -> list[Path]:
    found = [root / part, *sorted((root / part).rglob("*"))]
    files = (path.relative_to(root) for path in found if path.is_file())
    return [file for file in files if not any(name.startswith((".", "__")) for name in file.parts)]


def _files_of_both(workspace: Workspace, part: Path) -> list[Path]:
    return sorted({*_files(materials.ROOT, part), *_files(workspace.given, part)})


def _latest(workspace: Workspace, part: Path) -> Path:
    """A class's new handout may leave out last week's assignment, which then stays as it is."""
    return materials.ROOT if (materials.ROOT / part).exists() else workspace.given


def _is_edited(workspace: Workspace, file: Path) -> bool:
    editions = {fingerprint(root / file) for root in (workspace.given, materials.ROOT)}
    return fingerprint(workspace.root / file) not in {None, *editions}


def _remember(workspace: Workspace, part: Path) -> None:
    for file in _files_of_both(workspace, part):
        _copy(_latest(workspace, part), workspace.given, file)


def _copy(source: Path, target: Path, file: Path) -> None:
    if not (source / file).exists():  # dropped from this edition
        (target / file).unlink(missing_ok=True)
        return
    content = (source / file).read_bytes()
    if not (target / file).is_file() or (target / file).read_bytes() != content:
        with replacing(target / file) as draft:
            draft.write_bytes(content)
