import shutil
import sqlite3
from contextlib import closing

from lmcourse.classroom.late import LateRules
from tests.classroom.fixtures import lmcourse, require_confinement
from tests.classroom.work import mark, plain_notebook
from tests.lms.commands import collect, enrol, everything
from tests.lms.downloads import read_csv, worksheet

ADA, JOSE = "ada@example.edu", "jose@example.edu"


def marks_in(path):
    with closing(sqlite3.connect(path)) as database:
        return sorted(database.execute("SELECT manual_score FROM grade WHERE manual_score"))


def test_a_removed_student_leaves_a_copy_and_nothing_else(folder):
    require_confinement()
    enrol(folder, worksheet(100))
    work = plain_notebook(folder)
    names = ("Ada Lovelace_100", "José Núñez_101")
    collect(folder, {f"{name}_assignsubmission_file/hw.ipynb": work for name in names})
    lmcourse("extend", "hw", "ada", "forever")
    lmcourse("grade", "hw")
    mark(folder, "hw", "why", {ADA: 3, JOSE: 1})

    assert f"Removed Ada Lovelace ({ADA})" in lmcourse("remove-student", "Ada Lovelace")
    [kept] = (folder.root / "removed").iterdir()
    assert (kept / "submitted" / "hw" / "hw.ipynb").read_text(encoding="utf-8") == work
    assert marks_in(kept / "gradebook.db") == [(1,), (3,)]
    assert marks_in(folder.root / "gradebook.db") == [(1,)]
    assert ADA not in lmcourse("roster") + lmcourse("grade", "hw")

    # Whoever gets the id next inherits nothing.
    enrol(folder, f"email,name\n{ADA},Ada Byron\n")
    lmcourse("export", "--format", "moodle")
    grades = {row["Identifier"]: row["Grade"] for row in read_csv(folder.root / "grades.csv")}
    assert grades == {"Participant 101": "3", "Participant 102": "", "Participant 103": ""}
    assert LateRules(folder, "hw").extensions == {}


def test_a_namesake_is_never_guessed(folder):
    enrol(folder, worksheet(100))
    before = everything(folder)
    assert "Give the id" in lmcourse("remove-student", "Alex Kim", status=1)
    assert everything(folder) == before


def test_a_removal_can_be_taken_back_as_the_guide_says(folder):
    require_confinement()
    enrol(folder, worksheet(100))
    collect(folder, {"Ada Lovelace_100_assignsubmission_file/hw.ipynb": plain_notebook(folder)})
    lmcourse("grade", "hw")
    mark(folder, "hw", "why", {ADA: 3})
    lmcourse("remove-student", ADA)
    [kept] = (folder.root / "removed").iterdir()
    shutil.copytree(kept / "submitted", folder.submitted / ADA)
    shutil.copyfile(kept / "gradebook.db", folder.root / "gradebook.db")
    enrol(folder, worksheet(100))
    lmcourse("grade", "hw")
    lmcourse("export", "--format", "moodle")
    rows = read_csv(folder.root / "grades.csv")
    assert [row["Grade"] for row in rows if row["Identifier"] == "Participant 100"] == ["5"]
