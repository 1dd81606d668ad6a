"""Runs the attempts that have changed, side by side, and remembers what their checks said."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lmcourse.errors import CourseError
from lmcourse.records import read_record, write_record
from lmcourse.runner.scratch import files_in
from lmcourse.verdict import Verdict
from lmcourse.workspace.attempt import Attempt
from lmcourse.workspace.edits import digest
from lmcourse.workspace.folder import Workspace

if TYPE_CHECKING:
    from lmcourse.runner.process import Launcher

# Each run holds NumPy, SciPy and pandas in memory.
MAX_AT_ONCE = 8


@dataclass(frozen=True)
class Scores:
    checked: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # why there are no results


def score(
    workspace: Workspace,
    attempts: Sequence[Attempt],
    seconds: float,
    announce: Callable[[list[str]], None],
) -> dict[str, Scores]:
    """Each attempt's results. ``announce`` is told which must be run, before the wait."""
    runs: dict[str, Scores] = {}
    waiting: list[tuple[Attempt, str]] = []
    software = _software()
    for attempt in attempts:
        if not attempt.has_own_code:
            runs[attempt.name] = Scores(
                [Verdict(test.name, "not-attempted") for _, test in attempt.cells("test")]
            )
        elif run := _recall(workspace, attempt.name, key := _key(attempt, software), seconds):
            runs[attempt.name] = run
        else:
            waiting.append((attempt, key))
    if waiting:
        announce([attempt.name for attempt, _ in waiting])
        runs |= _run_all(workspace, waiting, seconds)
    return runs


def _run_all(
    workspace: Workspace, waiting: list[tuple[Attempt, str]], seconds: float
) -> dict[str, Scores]:
    from lmcourse.runner.process import Unconfined

    runs = {}
    at_once = min(os.cpu_count() or 1, MAX_AT_ONCE)
    # The launcher closes first, so that Ctrl-C does not wait for an endless loop.
    with ThreadPoolExecutor(at_once) as pool, closing(Unconfined()) as launcher:
        jobs = {pool.submit(_run, each, launcher, seconds): (each, key) for each, key in waiting}
        try:
            for job in as_completed(jobs):
                attempt, key = jobs[job]
                run = runs[attempt.name] = job.result()
                if not run.fault:
                    record = {"key": key, "seconds": seconds, **asdict(run)}
                    write_record(_path(workspace, attempt.name), record)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    return runs


def _run(attempt: Attempt, launcher: "Launcher", seconds: float) -> Scores:
    from lmcourse.runner.finding import files_for_run
    from lmcourse.runner.scoring import Scorer

    try:
        files, _ = files_for_run(attempt.assignment, files_in(attempt.folder))
        scorer = Scorer(attempt.assignment, launcher, seconds=seconds)
        scored = scorer.score(attempt.works, files)
    except (CourseError, OSError) as error:
        return Scores(fault=str(error))
    checked = [each for one in scored for each in one.verdicts.values() if not each.written]
    return Scores(checked, [note for notebook in scored for note in notebook.notes])


def _recall(workspace: Workspace, name: str, key: str, seconds: float) -> Scores | None:
    # A damaged record holds nothing that a new run cannot give again.
    with suppress(CourseError, KeyError, TypeError):
        record = read_record(_path(workspace, name))
        run = Scores([Verdict(**each) for each in record["checked"]], record["notes"])
        may_need_longer = seconds > record["seconds"] and any(
            not each.passed for each in run.checked
        )
        if record["key"] == key and not may_need_longer:
            return run
    return None


def _path(workspace: Workspace, name: str) -> Path:
    return workspace.records / "scores" / f"{name}.json"


def _key(attempt: Attempt, software: list[tuple[str, int, int]]) -> str:
    """Changes with anything that a score depends on."""
    files = [
        *files_in(attempt.assignment.source).values(),
        *files_in(attempt.folder, ignore=["*.ipynb"]).values(),
    ]
    return digest(json.dumps([attempt.code, list(map(_stamp, files)), software]).encode())


def _software() -> list[tuple[str, int, int]]:
    """The code that judges. Its files change in an upgrade even when its version does not."""
    specs = map(find_spec, ("lmcore", "lmcourse.checks", "lmcourse.runner"))
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    return [_stamp(path) for folder in folders for path in sorted(folder.rglob("*.py"))]


def _stamp(path: Path) -> tuple[str, int, int]:
    status = path.stat()
    return path.name, status.st_size, status.st_mtime_ns
