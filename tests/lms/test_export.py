from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmcourse.classroom.students import Roster
from lmcourse.grading.results import Result
from lmcourse.lms.canvas import Canvas
from lmcourse.lms.moodle import Moodle
from lmcourse.lms.sheets import write_csv
from lmcourse.lms.system import Marks
from tests.classroom.fixtures import lmcourse, require_confinement
from tests.classroom.work import mark, plain_notebook
from tests.lms.commands import collect, enrol
from tests.lms.downloads import CANVAS_GRADEBOOK, read_csv, save, worksheet


@given(st.text("=+-@ \t\r\n,\"'aé1", min_size=2))
def test_text_stays_text_in_a_spreadsheet(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    write_csv(path, [("name", "score"), (text, -1.5)])
    [row] = read_csv(path)
    assert row["name"] in (text, f"'{text}")
    assert not row["name"].lstrip().startswith(tuple("=+-@"))
    assert row["score"] == "-1.5"


def test_before_any_work_everyone_is_missing(folder):
    lmcourse("roster", save(folder.root / "list.csv", CANVAS_GRADEBOOK))
    lmcourse("export")
    rows = read_csv(folder.root / "grades.csv")
    assert {(row["score"], row["max_score"], row["status"]) for row in rows} == {
        ("", "5", "missing")
    }
    assert [(row["student"], row["name"]) for row in rows[::4]] == [
        ("00417", "Lovelace, Ada"),
        ("00421", "'=1+1"),
    ]


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        ("06-prediction (1),Prediction (2)", "06-prediction (1)"),
        ("Quiz: prediction (1),HW 6 - Prediction (2)", "HW 6 - Prediction (2)"),
        ("Quiz: prediction (1),Homework 7: Prediction (2)", "06-prediction"),
        ("Lab 6 Prediction (1),Homework 6 Prediction (2)", "06-prediction"),
    ],
)
def test_scores_go_to_a_canvas_column_only_if_it_is_plainly_the_one(folder, titles, chosen):
    text = f"Student,ID,SIS Login ID,Section,{titles}\nAda,1,ada,A,,\nBo,2,bo,A,EX,EX\n"
    lmcourse("roster", save(folder.root / "list.csv", text))
    marks = Marks("06-prediction", [Result("ada", "Ada", "graded", 10, score=0.0)])
    header, _, *rows = Canvas(folder, Roster(folder)).grade_rows([marks], True, [])
    assert header[5:] == [chosen]
    assert rows == [["Ada", "1", "", "ada", "A", 0.0]]


def test_a_worksheet_never_borrows_another_assignments_participants(line_class):
    lmcourse("roster", save(line_class.root / "list.csv", worksheet(100)))
    files = {"Ada Lovelace_100_assignsubmission_file/hw.ipynb": "x"}
    lmcourse("collect", "hw", save(line_class.root / "download.zip", files))
    assert "are not known" in lmcourse("export", "01", "--format", "moodle", status=1)
    assert "one assignment" in lmcourse("export", "01", "hw", "--format", "moodle", status=1)


def test_an_export_cannot_replace_the_gradebook(folder):
    assert "CSV file" in lmcourse("export", "--output", "gradebook.db", status=1)


@pytest.mark.parametrize("place", ["course", "solutions/hw"])
def test_an_export_cannot_go_where_students_would_get_it(folder, place):
    assert "Students get" in lmcourse("export", "--output", f"{place}/grades.csv", status=1)


def graded(student, score):
    return Marks("hw", [Result(student, "", "graded", 17, score=score)])


@pytest.mark.parametrize(
    "points", ["1,700.00", "1.700,00", "1\u00a0700,00", "1,700", "1700", "1.700E+03"]
)
def test_canvas_groups_thousands_in_its_points(folder, points):
    enrol(folder, f'Student,ID,SIS Login ID, hw (1) \nPoints Possible,,,"{points}"\nAda,1,ada,\n')
    _, possible, ada = Canvas(folder, Roster(folder)).grade_rows([graded("ada", 13)], True, [])
    assert (possible[-1], ada[-1]) == (1700, 1300)


def test_canvas_takes_feedback_for_a_name_of_digits(folder):
    collect(folder, {"12345_4026_88118_hw.ipynb": "A", "jsmith_2_4024_88116_hw.ipynb": "B"})
    names = Canvas(folder, Roster(folder)).feedback_names(Marks("hw", []))
    numbers = {id: list(filter(str.isdecimal, name.split("_"))) for id, name in names.items()}
    assert numbers == {"4026": ["4026", "88118"], "4024": ["4024", "88116"]}


def moodle_row(folder, score, scale=True, maximum="100.00"):
    times = {"ada@example.edu": "Monday, 1 February 2027, 5:03 PM"}
    enrol(folder, worksheet(100, times=times, maximum=maximum))
    notes = []
    rows = Moodle(folder, Roster(folder)).grade_rows([graded(*times, score)], scale, notes)
    return dict(zip(*rows[:2], strict=True)), "\n".join(notes)


@pytest.mark.parametrize(("scale", "maximum"), [(True, "100.000"), (True, "17"), (False, "10.00")])
def test_extra_credit_is_capped_for_moodle(folder, scale, maximum):
    row, said = moodle_row(folder, 18, scale, maximum)
    assert row["Grade"] == float(maximum)
    assert f"Capped at {float(maximum):g}" in said


def test_a_first_grade_is_not_out_of_date_for_moodle_and_may_be_zero(folder):
    row, _ = moodle_row(folder, 0)
    assert (row["Grade"], row["Last modified (grade)"]) == (0, "Monday, 1 February 2027, 5:03 PM")


def test_a_page_that_cannot_be_redone_is_not_sent_stale_and_costs_nobody_else(folder):
    require_confinement()
    collect(folder, {f"{id}.ipynb": plain_notebook(folder) for id in ("ada", "bo")})
    lmcourse("grade", "hw")
    mark(folder, "hw", "why", {"ada": 1, "bo": 2})
    (folder.feedback / "ada" / "hw" / "in the way.html").mkdir()
    assert "ada: No feedback" in lmcourse("export")
    with ZipFile(folder.root / "grades-hw-feedback.zip") as pages:
        assert pages.namelist() == ["bo/hw-feedback.html"]


def test_a_file_that_an_export_overwrites_is_kept(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    gradebook = save(folder.root / "gradebook.csv", CANVAS_GRADEBOOK)
    for _ in range(2):
        lmcourse("export", "--output", gradebook)
    assert len(read_csv(gradebook)) == 5
    [kept] = (folder.root / "reports" / "overwritten").iterdir()
    assert kept.read_text(encoding="utf-8") == CANVAS_GRADEBOOK


def test_graded_work_of_a_renamed_assignment_is_not_left_out_in_silence(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    save(folder.autograded / "00417" / "week1" / "week1.ipynb", "graded")
    assert "no longer in solutions/: week1." in lmcourse("export")
