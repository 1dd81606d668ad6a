"""How much a confined notebook may take, and the watch kept on what no single limit covers."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from lmcourse.records import MB

# With more, a notebook gives way to the others, or it could make them run out of time.
_POLITE_THREADS = 8


@dataclass(frozen=True)
class Limits:
    memory: int = 2_000 * MB  # beyond the libraries
    file_size: int = 100 * MB
    open_files: int = 256
    disk: int = 500 * MB
    files: int = 5_000
    processes: int = 32

    def excess(self, group: int, scratch: Path) -> str:
        """Completes "It ..." if a notebook's processes together have taken too much."""
        members = _members(group)
        if len(members) > self.processes:
            return f"started more than {self.processes} processes"
        memory, threads = _usage(members)
        if memory > 2 * self.memory:
            return "used up the memory"
        if threads > _POLITE_THREADS:
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, group, 19)
        if not self._fits(scratch, members):
            return f"wrote more than {self.disk // MB} MB or {self.files:,} files"
        return ""

    def _fits(self, scratch: Path, members: list[int]) -> bool:
        size, count, waiting = sum(map(_deleted_but_open, members)), 0, [os.fspath(scratch)]
        while waiting and count <= self.files:
            try:
                with os.scandir(waiting.pop()) as entries:
                    for entry in entries:
                        count += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # a folder made so that it cannot be measured
                return False
        return size <= self.disk and count <= self.files


def _members(group: int) -> list[int]:
    members = []
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == group:
                members.append(pid)
    return members


def _usage(members: list[int]) -> tuple[int, int]:
    memory = threads = 0
    for pid in members:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            memory, threads = memory + process.memory_info().rss, threads + process.num_threads()
    return memory, threads


def _deleted_but_open(pid: int) -> int:
    try:
        files = [path.stat() for path in Path(f"/proc/{pid}/fd").iterdir()]
    except OSError:
        return 0
    return sum(file.st_size for file in files if file.st_nlink == 0)
