"""`lmcourse.check` on each of the course's functions, right and wrong: a part of ``waits``.

Each time includes reading checks.py, and drawing and solving the problems. The wrong answer is the
solution with two slips, so that the search for one repair runs to its end.
"""

import gc
import json
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from benchmarks.timing import Rows, seconds
from lmcourse.checks import VISIBLE_SEED, Function, Trial, load, observe
from lmcourse.checks.editing.audit import defining
from lmcourse.materials import SOLUTIONS, assignments_in

SPOILT = """
def first(value):
    return tuple(map(first, value)) if isinstance(value, tuple) else np.arctan(value + 0.37)
def second(value):
    return tuple(map(second, value)) if isinstance(value, tuple) else np.cbrt(value + 0.37)
def {name}({arguments}):
    once = first(solution({arguments}))
    return second(once)
"""


def check(folder: Path, name: str, scale: int, namespace: dict[str, Any], passes: bool) -> None:
    exercise = load(folder)[name]
    trial = Trial(replace(exercise, count=exercise.count * scale), VISIBLE_SEED)
    verdict = trial.judge(observe(trial.request, namespace))
    assert verdict.passed == passes, f"{name}: {verdict.message}"


def checks(_: Path, scale: int) -> Rows:
    """A check's dozen problems"""
    times: dict[bool, list[float]] = {True: [], False: []}
    for assignment in assignments_in(SOLUTIONS):
        folder = SOLUTIONS / assignment
        notebook = json.loads((folder / f"{assignment}.ipynb").read_bytes())
        above_analyses = takewhile(lambda each: each["id"] != "student-id", notebook["cells"])
        cells = ["".join(each["source"]) for each in above_analyses if each["cell_type"] == "code"]
        for name, exercise in load(folder).items():
            if not isinstance(exercise, Function):
                continue
            arguments = ", ".join(exercise.key_for(VISIBLE_SEED).problems[0])
            renamed = [cell.replace(f"def {name}(", "def solution(") for cell in cells]
            wrong = [*renamed, SPOILT.format(name=name, arguments=arguments)]
            for passes, code in ((True, cells), (False, wrong)):
                namespace = defining(name, code)
                gc.collect()  # of this script's own garbage
                times[passes].append(seconds(check, folder, name, scale, namespace, passes))
    yield "A right function", times[True]
    yield "One with two slips, where the search for a repair runs to its end", times[False]
