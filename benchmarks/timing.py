"""Stopwatches for the parts of ``waits``."""

import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.grading import SCRIPTS

Rows = Iterator[tuple[str, float | list[float] | str]]


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def program(folder: Path, *words: str | Path) -> float:
    quiet = subprocess.DEVNULL
    return seconds(subprocess.run, words, cwd=folder, check=True, stdin=quiet, stdout=quiet)


def command(folder: Path, line: str) -> float:
    return program(folder, Path(SCRIPTS, "lmcourse"), *line.split())


def commands(folder: Path, *lines: str) -> Rows:
    return ((f"`{line}`", command(folder, line)) for line in lines)
