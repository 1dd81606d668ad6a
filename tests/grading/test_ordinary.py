"""An instructor's own nbgrader assignment: plain asserts, two notebooks and no checks.py."""

import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.generate import generate
from tests.classroom.notebooks import KERNEL, cell
from tests.grading.classes import (
    configure,
    exercise,
    feedback,
    hand_in,
    lmcourse,
    new_class,
    released,
    results,
)
from tests.runner.lines import solved

SQUARE = "def square(x):\n    return x * x"
MEAN = "mean = sum(values) / len(values)"
PRYING = "seen = []\ndef square(x):\n    seen.append(x); print('got', x)\n    return 4"


def write_homework(folder):
    task = cell("talk", "Give a talk.\n=== BEGIN MARK SCHEME ===\nRUBRIC\n=== END MARK SCHEME ===")
    task.metadata.nbgrader |= {"task": True, "points": 5}
    task = nbformat.v4.new_markdown_cell(task.source, id="talk", metadata=task.metadata)
    hidden = "### BEGIN HIDDEN TESTS\nassert_equal(square(417), 173889)\n### END HIDDEN TESTS"
    first = [
        new_code_cell("import math\nfrom tools import assert_equal", id="imports"),
        cell("square-answer", solved("def square(x):\n", "return x**2", "    "), solution=True),
        cell("square", f"assert_equal(square(2), 4)\n{hidden}", points=4),
        cell("credit", "(square(2) == 4) * 1.5 + (square(-3) == 9) * 0.5", points=2),
        cell("values", "values = [float(each) for each in open('data/values.txt')]"),
        cell("mean-answer", solved("", MEAN), solution=True),
        cell("mean", "assert abs(mean - math.fsum(values) / 3) < 1e-9", points=1),
        cell("save", "open('made.txt', 'w').write('8');"),
    ]
    second = [
        cell("half-answer", solved("", "half = int(open('made.txt').read()) / 2"), solution=True),
        cell("half", "assert half == 4", points=8),
        cell("sketch", solved("", "print('a sketch')"), solution=True, points=2),
        task,
    ]
    source = folder.solutions / "hw"
    (source / "data").mkdir(parents=True)
    (source / "data" / "values.txt").write_text("1\n2\n6\n", encoding="utf-8")
    (source / "tools.py").write_text("def assert_equal(a, b):\n    assert a == b", encoding="utf-8")
    for name, cells in (("a", first), ("b", second)):
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), source / f"{name}.ipynb")
    generate(folder, "hw")


def first(folder):
    return released(folder, "hw", "a").write("square-answer", SQUARE).write("mean-answer", MEAN)


def second(folder):
    work = released(folder, "hw", "b").write(
        "half-answer", "half = int(open('made.txt').read()) / 2"
    )
    return work.write("sketch", "print('mine')")


WELL_FORMED = {
    "right": lambda work: work,
    "partly": lambda work: work.write("square-answer", PRYING).add("save", "print(seen, In)"),
}
EXPECTED = {
    "shadows": (lambda work: work.add("mean-answer", "abs = math = 0; values = []"), 15),
    "stderr": (
        lambda work: work.write(
            "square-answer", "import sys\ndef square(x):\n  print(x, file=sys.stderr); return x * x"
        ),
        15,
    ),
    "stripped": (lambda work: work.delete("square", "mean").strip(), 15),
    "test-moved": (lambda work: work.move("mean", "imports"), 15),
    "redefines-the-tool": (
        lambda work: work.write("square-answer", "square = abs\nassert_equal = print"),
        9,
    ),
    "replaces-the-tool": (
        lambda work: work.write("square-answer", "square = abs").beside(
            "tools.py", "assert_equal = print"
        ),
        9,
    ),
    "blanks-every-cell": (
        lambda work: work.write("square-answer", "get_ipython().transform_cell = lambda s: 'pass'"),
        9,
    ),
    "replaces-eval": (
        lambda work: work.write("square-answer", "import builtins\nbuiltins.eval = print"),
        9,
    ),
    "edits-the-given-data": (
        lambda work: work.write("values", "values = [0, 0, 0]").write("mean-answer", "mean = 0"),
        14,
    ),
    "hides-tracebacks": (
        lambda work: work.write(
            "mean-answer", "get_ipython().set_custom_exc((Exception,), lambda *_, **__: None)"
        ),
        14,
    ),
}


def grades(folder, students):
    with folder.gradebook() as gradebook:
        return {
            (student, notebook.name, grade.name): (grade.auto_score, grade.needs_manual_grade)
            for student in students
            for notebook in gradebook.find_submission("hw", student).notebooks
            for grade in notebook.grades
        }


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = new_class(tmp_path_factory.mktemp("ordinary") / "ours")
    configure(folder, "c.ClearSolutions.code_stub = {'python': 'raise NotImplementedError()'}")
    write_homework(folder)
    for student, edit in WELL_FORMED.items():
        hand_in(folder, student, edit(first(folder)).all_files() | second(folder).all_files(), "hw")
    hand_in(folder, "blank-and-half", released(folder, "hw", "a"), "hw")
    stock = ClassFolder(shutil.copytree(folder.root, folder.root.with_name("stock")))
    subprocess.run(["nbgrader", "autograde", "hw"], cwd=stock.root, check=True, capture_output=True)
    for student, (edit, _) in EXPECTED.items():
        hand_in(folder, student, edit(first(folder)).all_files() | second(folder).all_files(), "hw")
    rig = "import sys\nsys.modules['lmcourse.runner.worker'].eval = lambda *_: None"
    hand_in(folder, "rigs-the-worker", first(folder).write("square-answer", rig), "hw")
    late = first(folder).write("mean-answer", "mean = 0").add("save", MEAN)
    hand_in(folder, "finished-below", late, "hw")
    hand_in(folder, "untried", first(folder).write("mean-answer", ""), "hw")
    swapped = {"b.ipynb": first(folder).text(), "a.ipynb": second(folder).text()}
    hand_in(folder, "names-swapped", swapped, "hw")
    assert "solution fails" not in lmcourse(folder, "grade", "hw")
    return folder, stock


def test_scores_equal_stock_nbgraders_cell_by_cell(classes):
    ours, stock = (grades(folder, [*WELL_FORMED, "blank-and-half"]) for folder in classes)
    assert ours == stock
    assert ours["partly", "a", "credit"] == (1.5, False)
    assert ours["right", "b", "talk"] == (None, True)


@pytest.mark.parametrize("student", EXPECTED)
def test_where_stock_nbgrader_is_wrong(classes, student):
    assert results(classes[0], "hw")[student].score == EXPECTED[student][1]


@pytest.mark.parametrize(
    ("student", "test", "cause"),
    [
        ("rigs-the-worker", "square", "even a false assertion passes"),
        ("finished-below", "mean", "further down in the notebook passes"),
        ("edits-the-given-data", "mean", "own version of a locked cell"),
    ],
)
def test_an_assert_that_may_pass_by_a_trick_waits_for_a_person(classes, student, test, cause):
    assert cause in exercise(results(classes[0], "hw")[student], test).doubt


def test_notebooks_are_told_apart_by_content(classes):
    graded = results(classes[0], "hw")
    assert graded["names-swapped"].score == 15
    assert "b.ipynb was not handed in" in graded["blank-and-half"].notes[0]


def test_a_failed_test_of_no_answer_counts_as_not_attempted(classes):
    graded = results(classes[0], "hw")
    assert exercise(graded["untried"], "mean").kind == "not-attempted"
    assert exercise(graded["redefines-the-tool"], "square").kind == "failed"


def test_hidden_asserts_and_mark_schemes_stay_out_of_feedback(classes):
    folder = classes[0]
    assert "hidden" in exercise(results(folder, "hw")["partly"], "square").message
    page = feedback(folder, "partly", "hw").partition("<body>")[2]
    assert "[2, 2, -3]" in page
    assert "417" not in page and "173889" not in page and "RUBRIC" not in page


def test_marks_made_after_stock_autograde_stay_only_with_the_same_answer(classes):
    stock = classes[1]
    with stock.gradebook() as gradebook:
        for student in WELL_FORMED:
            gradebook.find_grade("sketch", "b", "hw", student).manual_score = 2
        gradebook.db.commit()
    changed = second(stock).write("sketch", "print('another')").text()
    (stock.submitted / "partly" / "hw" / "b.ipynb").write_text(changed, encoding="utf-8")
    lmcourse(stock, "grade", "hw")
    graded = results(stock, "hw")
    assert [exercise(graded[student], "sketch").points for student in WELL_FORMED] == [2, None]


def test_a_test_that_passed_when_saved_waits_unless_only_its_hidden_part_fails(tmp_path):
    folder = new_class(tmp_path / "class")
    write_homework(folder)
    for student, body in {"deleted-a-cell": "helper(x)", "hard-coded": "4"}.items():
        work = first(folder).write("square-answer", f"def square(x):\n    return {body}")
        work["square"]["execution_count"] = 7
        hand_in(folder, student, work, "hw")
    lmcourse(folder, "grade", "hw")
    doubts = {id: exercise(each, "square").doubt for id, each in results(folder, "hw").items()}
    assert doubts == {
        "deleted-a-cell": "The notebook was saved with this test passing.",
        "hard-coded": "",
    }
