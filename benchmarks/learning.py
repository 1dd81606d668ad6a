"""What a learner waits for: parts of ``waits``."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Rows, command, commands, program, seconds
from lmcourse.drill.memory import Memory
from lmcourse.drill.session import Session
from lmcourse.questions import stock_questions
from lmcourse.reading import read_table
from tests.notebooks import CHAPTERS, SOLUTIONS, execute


def workspace(scratch: Path, scale: int) -> Rows:
    """One finished assignment"""
    command(scratch, "start --no-lab")
    for path in SOLUTIONS[1 : 1 + scale]:
        shutil.copy(path, scratch / "workspace" / "exercises" / path.stem)
    yield from commands(scratch, "progress")
    yield "`progress`, with nothing changed", command(scratch, "progress")
    yield from commands(scratch, "mark 1 --points 3", "solution 1", "fresh 1", "start --no-lab")


def practice(scratch: Path, scale: int) -> Rows:
    """Practice, after 200 answers"""
    memory, questions, asking, marking = Memory(scratch), stock_questions(), [], []
    for turn in range(200 * scale):
        question = questions[turn % len(questions)]
        memory.record(question.name, question.chapter, right=turn % 3 > 0)
    session = Session(questions, memory)
    for _ in range(100):
        asking.append(seconds(session.next))
        part = session.parts[0]  # a wrong answer is the slower case, since it is recorded at once
        if hasattr(part, "box"):
            part.box.value = "123456"
            marking.append(seconds(part.check))
        elif hasattr(part, "letters"):
            wrong = next(each.letter for each in part.part.options if not each.right)
            marking.append(seconds(part.choose, wrong))
    yield "Asking the next question", asking
    yield "Marking an answer", marking


def tables(scratch: Path, scale: int) -> Rows:
    """A table of 5,000 rows and 10 columns"""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5_000 * scale, 10)).round(4))
    frame.add_prefix("x").to_csv(scratch / "table.csv", sep=";", decimal=",", index=False)
    yield "`read_table`", seconds(read_table, scratch / "table.csv", quiet=True)


def starting(scratch: Path, _: int) -> Rows:
    """The whole course, which has one size"""
    for module in ("lmcore", "lmcore.plots"):
        yield f"`import {module}`", program(scratch, sys.executable, "-c", f"import {module}")
    yield from commands(scratch, "--help", "start --no-lab", "init class")
    yield from commands(scratch / "class", "release", "exam --list")


def notebooks(_: Path, __: int) -> Rows:
    """Its notebooks, from a cold kernel"""
    for label, paths in (("A chapter", CHAPTERS), ("A solution", SOLUTIONS)):
        yield label, [seconds(execute, path) for path in paths]
