"""Lists the files of an assignment or a submission, and lays them out for a run."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from lmcourse.litter import is_litter


def files_in(folder: Path, ignore: Sequence[str] = (), links: bool = False) -> dict[str, Path]:
    """The files by relative name. A student's links are left out: one could lead to the key."""
    found, waiting = {}, [("", os.fspath(folder))]
    while waiting:
        prefix, directory = waiting.pop()
        with os.scandir(directory) as entries:
            for entry in entries:
                if is_litter(entry.name) or any(fnmatch(entry.name, each) for each in ignore):
                    continue
                if entry.is_dir(follow_symlinks=links):
                    waiting.append((f"{prefix}{entry.name}/", entry.path))
                elif entry.is_file(follow_symlinks=links):
                    found[prefix + entry.name] = Path(entry.path)
    return dict(sorted(found.items()))


def support_files(folder: Path, ignore: Sequence[str] = ()) -> dict[str, Path]:
    """What an instructor's folder holds beside its notebooks."""
    return files_in(folder, [*ignore, "*.ipynb"], links=True)


class Scratch:
    """A folder of copies for a notebook to run in, made when it is first needed."""

    def __init__(self, files: dict[str, Path], within: Path | None = None) -> None:
        self._files, self._within = files, within
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def prepare(self) -> Path:
        if self._folder is None:
            self._folder = tempfile.TemporaryDirectory(
                prefix="lmcourse-", dir=self._within, ignore_cleanup_errors=True
            )
            for name, original in self._files.items():
                copy = Path(self._folder.name, name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, copy)
                copy.chmod(original.stat().st_mode & 0o700 | 0o600)
        return Path(self._folder.name)

    def close(self) -> None:
        if self._folder is not None:
            with suppress(RecursionError):  # folders nested on purpose
                self._folder.cleanup()
            self._folder = None
