"""Scoring one's own notebook, as on any platform, and the rules that need no process."""

import random
import shutil
from contextlib import closing

import pytest

from lmcourse import materials
from lmcourse.runner import code
from lmcourse.runner.assignment import Assignment, SourceCell
from lmcourse.runner.finding import files_for_run
from lmcourse.runner.notebook import Cell, Unreadable, read_notebook
from lmcourse.runner.outputs import MAX_TEXT, Outputs
from lmcourse.runner.points import of_asserts
from lmcourse.runner.process import Unconfined
from lmcourse.runner.scoring import Scorer
from lmcourse.runner.scratch import files_in
from lmcourse.runner.session import Reply
from lmcourse.runner.work import Work
from lmcourse.runner.worker import _credit
from tests.runner.lines import Copy

NAME = "01-fitting-a-line"
NOTEBOOK = f"{NAME}/{NAME}.ipynb"


def test_a_crash_and_an_endless_loop_cost_only_their_cells(tmp_path):
    work = Copy(materials.SOLUTIONS / NOTEBOOK)
    middle = work.cells[len(work.cells) // 2]["id"]
    work.add(middle, "import os; os._exit(3)").add(middle, "while True: pass")
    work.add(middle, "print(open('mine.txt').read()); open('new.txt', 'w')")
    folder = tmp_path / "déjà vu"
    folder.mkdir()
    (folder / "mine.txt").write_text("beside me", encoding="utf-8")
    (folder / work.name).write_text(work.text(), encoding="utf-8")
    # The student version is enough to score against.
    source = shutil.copytree(materials.EXERCISES / NAME, tmp_path / "source" / NAME)
    assignment = Assignment.load(source)
    laid_out = Work(assignment.notebooks[0], read_notebook(folder / work.name).cells)
    with closing(Unconfined()) as launcher:
        files, _ = files_for_run(assignment, files_in(folder))
        (scored,) = Scorer(assignment, launcher, seconds=2).score([laid_out], files)
    assert all(each.passed for each in scored.verdicts.values() if not each.written)
    assert "more than 2 seconds" in scored.notes[0] and "ended Python" in scored.notes[1]
    assert "beside me" in str(scored.outputs.values())
    assert not (folder / "new.txt").exists()
    assert all(all(test.checks.values()) for test in laid_out.source.tests)


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        (
            "a = 1; b = 'é'  # two\n@d\ndef f():\n    pass",
            ["a = 1", "b = 'é'", "@d\ndef f():\n    pass"],
        ),
        ("a = (1\nb = 2\nif b:\n  c\nelse:\n  d", ["a = (1", "b = 2", "if b:\n  c\nelse:\n  d"]),
        ('print 1\ns = """\n% a\n= b\n"""\nt = 1', ["print 1", 's = """\n% a\n= b\n"""', "t = 1"]),
        ("!ls\nx = 5 % 2", ["get_ipython().system('ls')", "x = 5 % 2"]),
        ("  x = 1\n  y = 2", ["x = 1", "y = 2"]),
        ("Why isn't it so?\nx = 1", ["Why isn't it so?", "x = 1"]),
    ],
)
def test_a_cell_is_cut_into_statements_around_its_mistakes(cell, texts):
    assert [each.text for each in code.statements(cell)] == texts


@pytest.mark.parametrize("seed", range(30))
def test_any_shuffle_leaves_each_graded_cell_once_and_tests_after_their_answers(seed):
    rng = random.Random(seed)
    (source,) = Assignment.load(materials.SOLUTIONS / NAME).notebooks
    cells = read_notebook(materials.SOLUTIONS / NOTEBOOK).cells
    cells = [cell for cell in cells for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    for _ in range(rng.randrange(8)):
        cells.insert(rng.randrange(len(cells)), cells.pop(rng.randrange(len(cells))))
    if seed % 2:
        cells = [Cell(cell.kind, cell.text) for cell in cells]
    work = Work(source, cells)
    official = [each.origin for each in work.cells if each.official]
    assert sorted(official, key=lambda each: each.index) == source.cells
    for test, answers in source.answers_to.items():
        assert set(answers) <= set(official[: official.index(test)])


@pytest.mark.parametrize(
    ("value", "points"),
    [("None", 2), ("True", 2), ("'text'", 2), ("1.5", 1.5), ("1", 1), ("np.float64(0.5)", 0.5)]
    + [("np.float64(0)", 0), ("False", 0), ("np.False_", 0), ("np.nan", 0), ("-1", 0), ("9", 2)],
)
def test_partial_credit(value, points):
    import numpy as np

    test = SourceCell("hw", 0, Cell("code", value, grade_id="t", role="test", points=2), value, {})
    credit = _credit(eval(value, {"np": np}))
    assert of_asserts(test, Reply(credit=credit)).points == points


def test_outputs_from_a_students_process_are_rebuilt_within_limits():
    sent = [
        3,
        {"data": {"application/javascript": "1", "image/png": 'a"'}},
        {"text": "\ud800" * 10**6},
    ]
    (outputs := Outputs()).receive(sent)
    (kept,) = outputs.items
    assert kept["text"].encode().startswith(b"?" * MAX_TEXT + b"\n[The rest")


@pytest.mark.parametrize("content", ["", "{", "[]", '{"cells": 3}', "\x00\xff"])
def test_what_is_not_a_notebook_is_named(tmp_path, content):
    (tmp_path / "hw.ipynb").write_text(content, encoding="utf-8")
    with pytest.raises(Unreadable, match=r"hw\.ipynb"):
        read_notebook(tmp_path / "hw.ipynb")
