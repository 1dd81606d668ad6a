"""Resubmissions, marks, changed tests, and runs that are stopped or overlap."""

import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import datetime

import psutil
import pytest

from lmcourse.classroom.changes import changing
from lmcourse.classroom.late import Policy, set_policy
from lmcourse.errors import CourseError
from lmcourse.grading.grade import grade
from lmcourse.sandbox.launcher import Confined
from tests.classroom.notebooks import cell, write_source
from tests.grading.classes import (
    COMMAND,
    exercise,
    feedback,
    hand_in,
    lines_class,
    lmcourse,
    mark,
    released,
    results,
)
from tests.runner.lines import SWAPPED, WHY, source_cells


def regrade(folder):
    with closing(Confined()) as launcher:
        return grade(folder, "lines", launcher)


@pytest.fixture
def folder(tmp_path):
    return lines_class(tmp_path / "class")


def test_a_resubmission_is_regraded_and_keeps_only_the_marks_that_still_apply(folder):
    students = ("same", "new-code", "new-prose", "erased", "broken", "withdrawn")
    for student in students:
        hand_in(folder, student, released(folder).finished(student))
    assert {result.score for result in results(folder).values()} == {None}
    regrade(folder)
    for student in students:
        mark(folder, student, 2, "Say *why* they cancel.")
    assert {(each.status, each.score) for each in results(folder).values()} == {("graded", 9)}

    def again(student):
        return released(folder).finished(student)

    hand_in(folder, "same", again("same").beside("timestamp.txt", "2027-01-02 10:00:00 UTC"))
    rewrapped = again("new-code").write("why", WHY.replace(" cannot", "\ncannot"))
    hand_in(folder, "new-code", rewrapped.write("slope-answer", SWAPPED).strip())
    hand_in(folder, "new-prose", again("new-prose").write("why", "To punish large misses."))
    hand_in(folder, "erased", again("erased").write("why", ""))
    hand_in(folder, "broken", {"lines.ipynb": ""})
    (folder.submitted / "withdrawn").rename(folder.root / "withdrawn")
    assert (results(folder)["new-code"].status, results(folder)["new-code"].score) == (
        "pending",
        None,
    )

    assert regrade(folder).ran == 4
    assert {name: (each.status, each.score) for name, each in results(folder).items()} == {
        "same": ("graded", 9),
        "new-code": ("graded", 5),
        "new-prose": ("pending", 7),
        "erased": ("pending", 7),
        "broken": ("unreadable", None),
        "withdrawn": ("missing", None),
    }
    assert "Say <em>why</em> they cancel." in feedback(folder, "same")
    assert "earlier version of this answer, marked 2: Say <em>why" in feedback(folder, "new-prose")
    assert not list((folder.feedback / "withdrawn").rglob("*.html"))
    assert not (folder.autograded / "broken" / "lines").exists()

    hand_in(folder, "broken", again("broken"))
    hand_in(folder, "erased", again("erased").write("why", "").beside("notes.txt", "More."))
    regrade(folder)
    assert results(folder)["broken"].score == 9
    assert "changed since it was marked 2. It waits" in feedback(folder, "erased")
    mark(folder, "erased", 0)
    assert results(folder)["erased"].notes == ()


def test_a_test_added_after_collection_regrades_and_keeps_marks(folder):
    hand_in(folder, "ann", released(folder).finished())
    regrade(folder)
    mark(folder, "ann", 3)
    cells = source_cells()
    cells[0].source += " Reworded."
    write_source(folder, "lines", cells)
    assert regrade(folder).ran == 0

    cells.insert(8, cell("small", "assert total(None, np.ones(3)) == 3", points=10))
    cells.insert(9, cell("broken", "assert total(None, np.ones(3)) == 4", points=20))
    write_source(folder, "lines", cells)
    assert results(folder)["ann"].score is None
    summary = regrade(folder)
    ann = results(folder)["ann"]
    assert (summary.ran, ann.status, ann.score, ann.max_score) == (1, "pending", 20, 40)
    assert ann.reason.startswith("broken: Your own solution fails it here.")
    assert exercise(ann, "why").points == 3
    assert "small" in released(folder).text()


def test_the_late_penalty_follows_the_final_score_everywhere(folder):
    with changing(folder) as changes:
        changes.assignment("lines").duedate = datetime(2027, 1, 1)
        set_policy(changes, Policy(per_day=90))
    work = released(folder).finished().beside("timestamp.txt", "2027-01-01 10:00:00 UTC")
    hand_in(folder, "ann", work)
    assert regrade(folder).results[0].score == 0
    mark(folder, "ann", 3)
    assert regrade(folder).results[0].score == 1
    assert "<strong>1</strong> / 10" in feedback(folder, "ann")
    assert (folder.feedback / "ann" / "lines" / "timestamp.txt").exists()
    folder.write_record("clock", {"zone": "Asia/Tokyo"})
    regrade(folder)
    assert "handed in Fri 2027-01-01 19:00 JST" in feedback(folder, "ann")
    with folder.gradebook() as gradebook:
        submission = gradebook.find_submission("lines", "ann")
        assert (submission.late_submission_penalty, submission.timestamp.hour) == (9, 10)


def test_a_fault_of_the_grader_is_reported_and_spares_the_others(folder):
    for student in ("ann", "bob"):
        hand_in(folder, student, released(folder).finished(student))
    (folder.autograded / "ann").mkdir(parents=True)
    (folder.autograded / "ann" / "lines").write_text("in the way", encoding="utf-8")
    assert "ann failed Not graded" in lmcourse(folder, "grade", "lines", status=1)
    assert [result.score for result in results(folder).values()] == [None, 7]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (9, -9)])
def test_a_stopped_run_keeps_what_it_did_and_the_next_finishes(folder, stop, status):
    for student in ("ann", "bob"):
        hand_in(folder, student, released(folder).finished(student))
    hand_in(folder, "cy", released(folder).finished().add("imports", "while True: pass"))
    with subprocess.Popen([*COMMAND, "grade", "lines"], cwd=folder.root) as run:
        try:
            while results(folder)["bob"].score is None or results(folder)["ann"].score is None:
                assert run.poll() is None
                time.sleep(0.2)
            with pytest.raises(CourseError, match="already running"):
                regrade(folder)
            started = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.send_signal(stop)
    assert run.returncode == status
    alive = psutil.wait_procs(started, timeout=5)[1]
    assert started and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    with closing(sqlite3.connect(folder.root / "gradebook.db")) as database:
        assert database.execute("pragma integrity_check").fetchone() == ("ok",)
    hand_in(folder, "cy", released(folder).finished("cy"))
    assert regrade(folder).ran == 1
    assert all(exercise(each, "slope").passed for each in results(folder).values())
    assert all("pending" in feedback(folder, student) for student in ("ann", "bob", "cy"))


def test_a_record_from_a_later_release_is_refused_by_name(folder):
    with pytest.raises(CourseError, match="Nothing is handed in"):
        regrade(folder)
    with closing(sqlite3.connect(folder.root / "gradebook.db")) as database, database:
        row = ("lines", "ann", json.dumps({"format": 3}))
        database.execute("insert into lmcourse_record values (?, ?, ?)", row)
    with pytest.raises(CourseError, match="format 3"):
        results(folder)
