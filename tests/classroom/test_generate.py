import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from lmcourse.classroom.generate import generate
from lmcourse.errors import CourseError
from tests.classroom.fixtures import lmcourse, nbgrader
from tests.classroom.notebooks import cell, plain_cells, write_source
from tests.lms.commands import everything
from tests.lms.downloads import files_under, save

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")


def stored_cells(folder):
    with folder.gradebook() as gradebook:
        notebook = gradebook.find_notebook("hw", "hw")
        rows = notebook.grade_cells + notebook.solution_cells + notebook.source_cells
        return sorted(str(row.to_dict() | {"id": ""}) for row in rows) + [notebook.kernelspec]


def mark_written_answer(folder):
    with folder.gradebook() as gradebook:
        gradebook.add_student("ada")
        gradebook.add_submission("hw", "ada")
        gradebook.find_grade("why", "hw", "hw", "ada").manual_score = 2.5
        gradebook.db.commit()


def test_gives_what_stock_nbgrader_gives(folder):
    notebook = folder.exercises / "hw" / "hw.ipynb"
    ours = stored_cells(folder), notebook.read_bytes()
    nbgrader("generate_assignment", "hw", "--force")
    assert ours == (stored_cells(folder), notebook.read_bytes())


def test_tests_come_and_go_after_grading_and_marks_stay(folder):
    mark_written_answer(folder)
    answer, _, why = plain_cells()
    write_source(folder, "hw", [answer, cell("zero", "assert double(0) == 0", points=1), why])
    generate(folder, "hw")
    with folder.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook("hw", "hw", "ada")
        marks = {grade.name: grade.manual_score for grade in submission.grades}
        assert marks == {"zero": None, "why": 2.5}
        assert submission.max_score == 4
    assert not list(folder.root.glob("gradebook-*.db"))


def test_dropping_a_marked_question_leaves_a_copy_of_the_gradebook(folder):
    mark_written_answer(folder)
    before = (folder.root / "gradebook.db").read_bytes()
    write_source(folder, "hw", plain_cells()[:2])
    said = lmcourse("release")
    [copy] = folder.root.glob("gradebook-*.db")
    assert copy.read_bytes() == before
    assert "The marks of why went" in said and str(copy) in said


def test_a_broken_source_changes_nothing(folder):
    notebook = folder.exercises / "hw" / "hw.ipynb"
    before = stored_cells(folder), notebook.read_bytes()
    write_source(folder, "hw", [cell("t", "### BEGIN HIDDEN TESTS\nassert 1", points=1)])
    with pytest.raises(CourseError, match="hw.ipynb: No end hidden tests"):
        generate(folder, "hw")
    assert before == (stored_cells(folder), notebook.read_bytes())


def test_solution_notes_stay_out_of_the_student_version(folder):
    note = new_markdown_cell("Award a point for repetition.", metadata={"tags": ["solution-note"]})
    write_source(folder, "hw", [*plain_cells(), note])
    generate(folder, "hw")
    assert "Award a point" not in (folder.exercises / "hw" / "hw.ipynb").read_text(encoding="utf-8")


def test_notebooks_that_jupyter_left_beside_the_solution_stay_out(folder):
    source = folder.solutions / "hw"
    (source / "Untitled.ipynb").write_text('{"cells": []}', encoding="utf-8")
    (source / "hw-Copy1.ipynb").write_bytes((source / "hw.ipynb").read_bytes())
    generate(folder, "hw")
    assert [path.name for path in (folder.exercises / "hw").glob("*.ipynb")] == ["hw.ipynb"]


def test_a_refused_release_drops_no_marks(folder):
    mark_written_answer(folder)
    write_source(folder, "hw", plain_cells()[:2])
    save(folder.solutions / "hw" / "key.py", "### BEGIN SOLUTION")
    before = everything(folder)
    assert "key.py holds" in lmcourse("release", status=1)
    assert everything(folder) == before


def test_what_release_would_refuse_never_reaches_the_exchange(folder):
    source = folder.solutions / "hw"
    save(source / "old" / "hw.ipynb", (source / "hw.ipynb").read_bytes())
    save(source / "seed.txt", folder.secret)
    save(source / "soil.csv", "x,y")
    generate(folder, "hw")
    assert sorted(files_under(folder.exercises / "hw")) == ["hw.ipynb", "soil.csv"]


@pytest.mark.parametrize("real", ["solutions", "exercises/hw"])
def test_the_solutions_are_never_their_own_student_version(folder, real):
    link = folder.exercises if real == "solutions" else folder.solutions / "hw"
    shutil.copytree(folder.solutions, folder.exercises, dirs_exist_ok=True)
    shutil.rmtree(link)
    link.symlink_to(folder.root / real)
    before = files_under(folder.root / real)
    assert "the solutions' own folder" in lmcourse("release", status=1)
    assert files_under(folder.root / real) == before
