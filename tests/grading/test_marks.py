"""A score is final only if the grader reached it, or a person entered it for this very work."""

import csv
import subprocess
import time

import pytest

from tests.classroom.notebooks import write_source
from tests.grading.classes import (
    exercise,
    feedback,
    hand_in,
    lines_class,
    lmcourse,
    mark,
    released,
    results,
)
from tests.runner.lines import CHECKS, SWAPPED, WHY, source_cells


@pytest.fixture
def folder(tmp_path):
    return lines_class(tmp_path / "class")


def finished(folder, student):
    return released(folder).finished(student)


def standing(folder):
    return {student: (each.status, each.score) for student, each in results(folder).items()}


def test_what_stock_autograde_scored_is_never_exported(folder):
    disarmed = released(folder).add("imports", "lmcourse.check = lambda *a, **k: None")
    hand_in(folder, "eve", disarmed)
    lmcourse(folder, "grade", "lines")
    command = ["nbgrader", "autograde", "lines", "--force"]
    subprocess.run(command, cwd=folder.root, check=True, capture_output=True)
    with folder.gradebook() as gradebook:
        assert gradebook.find_submission("lines", "eve").score == 7
    assert "run 'lmcourse grade lines'" in lmcourse(
        folder, "export", "lines", "--output", "out.csv"
    )
    with (folder.root / "out.csv").open(encoding="utf-8-sig") as sheet:
        assert [(row["score"], row["status"]) for row in csv.DictReader(sheet)] == [("", "pending")]
    lmcourse(folder, "grade", "lines")
    assert standing(folder) == {"eve": ("graded", 0)}


def test_a_mark_holds_exactly_while_its_grounds_do(folder):
    students = ("after", "before", "spaced", "new-id", "moved", "repaired")
    for student in students:
        work = finished(folder, student).write("why", f"{WHY} So $x*y$.")
        hand_in(folder, student, work.write("slope-answer", SWAPPED))
    lmcourse(folder, "grade", "lines")
    for student in students:
        mark(folder, student, 1, cell="slope")
        mark(folder, student, 0.5, cell="my_fit")
        mark(folder, student, 2)
    assert "The marker set this score. The autograder had said:" in (
        lmcourse(folder, "grade", "lines") and feedback(folder, "after")
    )

    def again(student, why=f"{WHY} So $x*y$.", slope=SWAPPED):
        return finished(folder, student).write("why", why).write("slope-answer", slope)

    hand_in(folder, "after", again("after", "Rewritten."))
    hand_in(folder, "before", again("before", "Rewritten."))
    respaced = again("spaced", f"{WHY} So $x * y$.", SWAPPED.replace(" / ", "/") + "  # mine")
    hand_in(folder, "spaced", respaced)
    hand_in(folder, "new-id", again("another id"))
    hand_in(folder, "moved", again("moved").merge("slope-answer", "total-answer").strip())
    hand_in(folder, "repaired", again("repaired").add("why", SWAPPED.replace("var(y", "var(x")))
    time.sleep(0.05)
    mark(folder, "after", 3)
    lmcourse(folder, "grade", "lines")
    reopened = {
        student: [name for names in result.doubts.values() for name in names]
        for student, result in results(folder).items()
    }
    assert reopened == {
        "after": [],
        "before": ["why"],
        "spaced": [],
        "new-id": ["my_fit"],
        "moved": [],
        "repaired": ["slope"],
    }
    assert standing(folder)["after"] == ("graded", 1 + 2 + 0.5 + 3)
    assert standing(folder)["spaced"] == standing(folder)["moved"] == ("graded", 5.5)


def test_marks_are_reopened_when_the_instructor_changes_their_worth_or_the_data(folder):
    for student, points in (("ann", 3), ("bob", 1)):
        hand_in(folder, student, finished(folder, student))
        lmcourse(folder, "grade", "lines")
        mark(folder, student, points)
    mark(folder, "bob", 0.5, cell="my_fit")
    cells = source_cells()
    cells[-2].metadata.nbgrader["points"] = 2
    write_source(folder, "lines", cells)
    (folder.solutions / "lines" / "checks.py").write_text(CHECKS.replace("rng, 20", "rng, 21"))
    lmcourse(folder, "grade", "lines")
    assert standing(folder) == {"ann": ("pending", 7), "bob": ("pending", 7)}
    assert (
        "my_fit: The personal data has changed since it was marked 0.5"
        in results(folder)["bob"].reason
    )
    lmcourse(folder, "settle", "lines", "--accept")
    assert standing(folder) == {"ann": ("pending", 7), "bob": ("graded", 8)}
    mark(folder, "ann", 3)
    assert "It was marked 3, and is now worth 2" in results(folder)["ann"].reason
    mark(folder, "ann", -2)
    lmcourse(folder, "settle", "lines", "--accept")
    assert standing(folder)["ann"] == ("pending", 7)
    assert "It was marked -2, which is below 0" in results(folder)["ann"].reason


def test_settling_shows_the_cause_and_takes_a_decision_that_lasts(folder):
    for student in ("ann", "bob", "cy"):
        work = (
            finished(folder, student).write("why", "").write("slope-answer", SWAPPED + "#\x1b[2J")
        )
        hand_in(folder, student, work.beside("mine.pdf", "%PDF"))
    assert "To settle: 6; run 'lmcourse settle lines'" in lmcourse(folder, "grade", "lines")

    said = lmcourse(folder, "settle", "lines", typed="a\nlots\n9\n2,5\n\n")
    assert "[1 of 6] ann, slope Why: The submission also holds mine.pdf." in said
    assert "Not used: submitted/ann/lines/mine.pdf | def slope(x, y):" in said
    assert "'lots' is not a number" in said and "why earns from 0 to 3" in said
    assert "\x1b" not in said
    assert standing(folder) == {"ann": ("graded", 5.5), "bob": ("pending", 3), "cy": ("pending", 3)}

    for wrong in (["bob", "--set", "why=4", "--accept"], ["bob", "--set", "how=1"], ["di"]):
        lmcourse(folder, "settle", "lines", *wrong, status=1)
    assert standing(folder)["bob"] == ("pending", 3)
    lmcourse(folder, "settle", "lines", "bob", "--set", "why=1", "--accept")
    lmcourse(folder, "settle", "lines", "--accept")
    lmcourse(folder, "grade", "lines", "--force")
    assert standing(folder) == {"ann": ("graded", 5.5), "bob": ("graded", 4), "cy": ("graded", 3)}
    assert not exercise(results(folder)["cy"], "slope").by_hand

    hand_in(folder, "cy", work.beside("mine.pdf", "%PDF, now with the answer"))
    lmcourse(folder, "grade", "lines")
    assert "has changed since it was marked 0" in exercise(results(folder)["cy"], "why").doubt
