import json
import sqlite3
from contextlib import closing

import pytest

from tests.grading.classes import feedback, hand_in, lmcourse, mark, released, results
from tests.marking.marked import marking_class, marks_file, page_data

STUDENTS = ("al", "bo", "cy", "di")


@pytest.fixture
def folder(tmp_path):
    folder = marking_class(tmp_path / "class", {each: f"Text of {each}." for each in STUDENTS})
    assert "grade lines' first" in lmcourse(folder, "marking", "lines", status=1)
    lmcourse(folder, "grade", "lines")
    return folder


def take(folder, *files, status=0):
    return lmcourse(folder, "marking", "lines", "--import", *files, status=status)


def why(folder):
    return {id: each.score - 7 for id, each in results(folder).items() if each.status == "graded"}


def dump(folder):
    with closing(sqlite3.connect(folder.root / "gradebook.db")) as database:
        return sorted(database.iterdump())


def test_what_no_longer_fits_is_reported_and_the_rest_entered_once(folder):
    lmcourse(folder, "marking", "lines")
    file = marks_file(folder, "marker", lambda _: [0, 2], comments=["Good."])
    hand_in(folder, "al", released(folder).finished("al").write("why", "Rewritten."))
    lmcourse(folder, "grade", "lines")
    hand_in(folder, "bo", released(folder).finished("bo").write("why", "Not graded yet."))
    mark(folder, "cy", 1, "From Formgrader.")

    for field, value, cause in (
        ("class", "x", "another class"),
        ("assignment", "hw", "marks for hw"),
        ("marks", 3, "damaged"),
    ):
        other = json.loads((folder.root / file).read_bytes()) | {field: value}
        (folder.root / "other.json").write_text(json.dumps(other), encoding="utf-8")
        assert cause in take(folder, file, "other.json", status=1)
    assert "not a file of marks" in take(folder, "marking/lines/marker.html", status=1)
    assert why(folder) == {"cy": 1}

    said = take(folder, file)
    assert all(f"{id} why marker gave 2. Not entered: the answer" in said for id in ("al", "bo"))
    assert "cy why marker gave 2, but the gradebook has 1, which stays" in said
    assert why(folder) == {"cy": 1, "di": 2}
    assert not results(folder)["cy"].exercises[-1].rubric
    before = dump(folder)
    assert "entered or changed: 0." in take(folder, file) and dump(folder) == before

    take(folder, marks_file(folder, "marker", lambda _: [1], time=2, comments=["Fair."]), file)
    lmcourse(folder, "grade", "lines", "--force")
    assert why(folder) == {"cy": 1, "di": 1}
    assert results(folder)["di"].comments == {("lines", "why"): "Fair."}
    assert feedback(folder, "di").count('title="Missed"') == 2
    lmcourse(folder, "report", "lines", "--output", "report.html")
    assert "Signs would <em>cancel" in (folder.root / "report.html").read_text(encoding="utf-8")
    lmcourse(folder, "marking", "lines", "--hide-rubric")
    lmcourse(folder, "grade", "lines")
    assert "Signs would" not in feedback(folder, "di")


def test_two_marks_that_differ_leave_the_answer_pending_until_they_agree(folder):
    lmcourse(folder, "marking", "lines", "--markers", "ann, ben")
    take(folder, marks_file(folder, "ann", lambda _: [0, 1]))
    assert len(why(folder)) == 3
    said = take(folder, marks_file(folder, "ben", lambda _: [0]))
    assert said.count("Not entered: ann gave 2 and ben gave 1") == 2
    assert (
        "agree on 0 of 2 shared answers, and on 4 of 6 rubric items. On average ann gives 1.00"
        in said
    )
    assert sorted(why(folder).values()) == [1, 2]
    assert "Two marks differ" in lmcourse(folder, "settle", "lines", typed="")

    keys = [
        {each["key"] for each in page_data(folder, name)["questions"][0]["answers"]}
        for name in ("ann", "ben")
    ]
    lmcourse(folder, "marking", "lines")
    again = page_data(folder, "ben")["questions"][0]["answers"]
    assert {each["key"] for each in again} == keys[1]
    assert [each["saved"]["points"] for each in again] == [1, 1, 1]
    take(folder, marks_file(folder, "ben", lambda _: [0, 1], time=2))
    assert why(folder) == dict.fromkeys(STUDENTS, 2)


def test_a_tick_for_an_item_that_the_rubric_lacks_is_refused(folder):
    lmcourse(folder, "marking", "lines")
    file = marks_file(folder, "marker", lambda _: [0, 3])
    assert "the rubric of why lacks" in take(folder, file, status=1)
    assert why(folder) == {}


def test_a_former_markers_file_is_taken_but_not_one_under_an_edited_name(folder):
    lmcourse(folder, "marking", "lines", "--markers", "ann")
    path = folder.root / marks_file(folder, "ann", lambda _: [0])
    lmcourse(folder, "marking", "lines", "--markers", "ben")
    edited = folder.root / "edited.json"
    edited.write_text(json.dumps(json.loads(path.read_bytes()) | {"marker": "Ann"}))
    assert "'Ann', who had no page" in take(folder, edited.name, status=1)
    take(folder, path.name)
    assert why(folder) == dict.fromkeys(STUDENTS, 1)


def test_no_change_of_team_hands_finished_answers_out_again(folder):
    lmcourse(folder, "marking", "lines", "--markers", "Ann,ben")
    take(folder, *(marks_file(folder, marker, lambda _: [0]) for marker in ("Ann", "ben")))
    said = lmcourse(folder, "marking", "lines", "--markers", "ann,BEN")
    assert "Ann.html with 0 to mark" in said and "ben.html with 0 to mark" in said
    assert lmcourse(folder, "marking", "lines", "--markers", "ben,cy").count("with 0 to mark") == 2


def test_a_mark_for_a_removed_student_says_so_and_a_missing_file_is_named(folder):
    lmcourse(folder, "marking", "lines")
    file = marks_file(folder, "marker", lambda _: [0])
    lmcourse(folder, "remove-student", "al")
    assert "no longer in the class" in take(folder, file)
    assert "Error: lost.json: No such file" in take(folder, "lost.json", status=1)
