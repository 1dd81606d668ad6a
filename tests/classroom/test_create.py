import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from lmcourse import materials
from lmcourse.classroom.create import init
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.generate import generate
from lmcourse.errors import CourseError
from tests.classroom.fixtures import lmcourse, nbgrader
from tests.classroom.notebooks import plain_cells, write_source
from tests.classroom.work import AUTOGRADED, LINE, hand_in, line_notebook
from tests.lms.commands import collect, enrol, everything, notebooks
from tests.lms.downloads import files_under, save


def test_init_generates_every_assignment_as_shipped(tmp_path):
    # By its path, as when the environment is not activated.
    command = [Path(sysconfig.get_path("scripts"), "lmcourse"), "init", tmp_path / "my class"]
    subprocess.run(command, check=True, env=os.environ | {"PATH": os.defpath})
    folder = ClassFolder(tmp_path / "my class")
    shipped = materials.assignments_in(materials.SOLUTIONS)
    with folder.gradebook() as gradebook:
        assert sorted(each.name for each in gradebook.assignments if each.max_score) == shipped
    assert materials.assignments_in(folder.exercises) == shipped
    assert not any("BEGIN SOLUTION" in text for text in files_under(folder.exercises).values())
    if sys.platform != "win32":
        assert (folder.records / "secret").stat().st_mode & 0o777 == 0o600


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_stock_nbgrader_gives_each_submission_what_it_earned(line_class):
    half = {"slope": "not-centred", "r_squared": "blank", "my_worst_miss": "blank"}
    hand_in(line_class, "solved", line_notebook(line_class, "solved"))
    hand_in(line_class, "half", line_notebook(line_class, "half", half))
    blank = line_class.exercises / LINE / f"{LINE}.ipynb"
    hand_in(line_class, "blank", blank.read_text(encoding="utf-8"))
    nbgrader("autograde", LINE)
    with line_class.gradebook() as gradebook:
        scores = {each.student_id: each.score for each in gradebook.assignment_submissions(LINE)}
        assert gradebook.find_assignment(LINE).max_code_score == AUTOGRADED
    assert scores == {"solved": AUTOGRADED, "half": AUTOGRADED - 2 - 2 - 1, "blank": 0}


def test_init_never_overwrites(folder):
    before = files_under(folder.root)
    assert "never overwrites" in lmcourse("init", folder.root, status=1)
    assert files_under(folder.root) == before


def test_a_failed_init_leaves_nothing_in_the_way(tmp_path, monkeypatch):
    save(tmp_path / "shipped" / "hw" / "hw.ipynb", "not a notebook")
    save(tmp_path / "class" / "mine.txt", "kept")
    monkeypatch.setattr(materials, "SOLUTIONS", tmp_path / "shipped")
    assert "cannot generate hw" in lmcourse("init", tmp_path / "class", status=1)
    assert [path.name for path in (tmp_path / "class").iterdir()] == ["mine.txt"]


def test_commands_need_a_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "lmcourse init DIR" in lmcourse("roster", status=1)


def test_a_students_config_file_is_never_taken_for_the_class(folder, monkeypatch):
    upload = save(folder.submitted / "ada" / "hw" / "nbgrader_config.py", "raise SystemExit").parent
    (upload / ".lmcourse").mkdir()
    monkeypatch.chdir(upload)
    assert ClassFolder.here() == folder


def test_a_second_writer_is_refused(folder):
    with FileLock(folder.records / "lock"):
        assert "already running" in lmcourse("release", status=1)


def test_a_newer_format_is_refused_by_name(folder):
    save(folder.records / "roster.json", '{"format": 2}')
    with pytest.raises(CourseError, match="roster.json has format 2"):
        folder.read_record("roster")


def test_init_inside_a_class_is_refused(folder):
    before = everything(folder)
    assert "inside the class" in lmcourse("init", "next/term", "--only", "01", status=1)
    assert everything(folder) == before


def test_a_class_that_was_moved_into_another_stays_separate(folder, tmp_path, monkeypatch):
    inner = shutil.move(shutil.copytree(folder.root, tmp_path / "copy"), folder.root / "old")
    monkeypatch.chdir(inner / "solutions")
    assert ClassFolder.here().root == inner


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's modes and names")
@pytest.mark.parametrize("name", ["Stats [fall]", "Stats?", "100% *new* a%20b#"])
def test_a_class_is_private_and_works_under_any_name(tmp_path, monkeypatch, name):
    folder = init(tmp_path / name / "class", [])
    assert folder.root.stat().st_mode & 0o077 == 0
    monkeypatch.chdir(folder.root)
    write_source(folder, "hw", plain_cells())
    generate(folder, "hw")
    collect(folder, {"kingada_7_1_hw.ipynb": "A"})
    nbgrader("db", "student", "add", "bo")
    assert notebooks(folder) == {"7": "A"}
    assert lmcourse("roster").split() == ["7", "kingada", "bo"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's names")
def test_a_gradebook_that_nbgraders_url_put_outside_still_opens(folder, tmp_path, monkeypatch):
    enrol(folder, "id\nada\n")
    root = shutil.copytree(folder.root, tmp_path / "Stats?")
    config = (root / "nbgrader_config.py").read_text(encoding="utf-8")
    save(root / "nbgrader_config.py", config.replace("c.CourseDirectory.db_url =", "#"))
    (root / "gradebook.db").rename(tmp_path / "Stats")
    monkeypatch.chdir(root)
    assert lmcourse("roster").split() == ["ada"]


COMMANDS = [
    ("roster",),
    ("release",),
    ("due", "hw"),
    ("late-policy", "--per-day", 5),
    ("extend", "hw", "ada", "forever"),
    ("remove-student", "ada"),
    ("collect", "hw", "../download.zip"),
    ("settle", "hw", "--accept"),
    ("report", "hw"),
    ("export",),
]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("no records", ".lmcourse is missing"),
        ("no gradebook", "gradebook.db is missing"),
        (0, "cut short"),
        (5000, "cut short"),
        (8192, "malformed. Restore it"),
        ("locked", "locked by another program"),
    ],
)
def test_every_command_names_what_is_wrong_with_the_class(folder, fault, cause):
    collect(folder, {"ada/hw.ipynb": "A"})
    with (folder.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.CourseDirectory.db_url += "?timeout=0.01"\n')
    path = folder.root / "gradebook.db"
    with closing(sqlite3.connect(path)) as other:
        if fault == "no records":
            shutil.rmtree(folder.records)
        elif fault == "no gradebook":
            path.unlink()
        elif fault != "locked":
            os.truncate(path, fault)
        before = everything(folder)
        if fault == "locked":
            other.execute("BEGIN EXCLUSIVE")
        for command in COMMANDS:
            [line] = lmcourse(*command, status=1).splitlines()
            assert cause in line, command
    assert everything(folder) == before
