import json
import shutil

import pytest

from lmcourse.workspace import lab
from tests.workspace.notebooks import (
    FIRST,
    SECOND,
    add_note,
    assignment,
    chapter,
    contents,
    run_and_save,
    type_into,
)


def change_checks(root, text):
    with assignment(root).with_name("checks.py").open("a", encoding="utf-8") as checks:
        checks.write(f"# {text}\n")


def test_a_workspace_holds_the_chapters_and_exercises_and_no_solutions(workspace, shipped):
    for kind in ("course", "exercises"):
        assert contents(workspace / kind) == contents(shipped / kind)
    assert not any(b"BEGIN SOLUTION" in content for content in contents(workspace).values())


def test_starting_again_changes_nothing(workspace, lmcourse):
    type_into(assignment(workspace), "sse-answer", "mine")
    run_and_save(chapter(workspace))
    change_checks(workspace, "mine")
    assignment(workspace, SECOND).write_bytes(b'{"cells": [half of my work')
    (workspace / "course" / "notes.txt").write_bytes(b"mine")
    before = contents(workspace)
    assert lmcourse("start", "--no-lab") == f"Your workspace is {workspace}"
    assert contents(workspace) == before


def test_files_that_were_in_the_folder_first_are_kept(shipped, lmcourse, tmp_path):
    unzipped = tmp_path / "unzipped"
    shutil.copytree(shipped / "exercises", unzipped / "exercises")
    type_into(assignment(unzipped), "sse-answer", "mine")
    before = contents(unzipped / "exercises")
    for _ in range(2):
        lmcourse("start", unzipped, "--no-lab")
        assert contents(unzipped / "exercises") == before


def test_an_upgrade_refreshes_what_was_only_run_and_keeps_what_was_edited(
    workspace, shipped, lmcourse
):
    run_and_save(chapter(workspace))
    add_note(chapter(workspace, SECOND), "mine")
    mine = chapter(workspace, SECOND).read_bytes()
    for name in (FIRST, SECOND):
        add_note(chapter(shipped, name), "new")
    shutil.copy(chapter(shipped), chapter(shipped, "03-new"))

    said = lmcourse("start", "--no-lab")

    assert chapter(workspace).read_bytes() == chapter(shipped).read_bytes()
    assert chapter(workspace, SECOND).read_bytes() == mine
    assert "Added: course/03-new.ipynb" in said
    assert f"Refreshed to the new edition: course/{FIRST}.ipynb Kept with your edits" in said
    assert said.endswith(f": course/{SECOND}.ipynb")


def test_a_kept_assignment_keeps_the_checks_of_its_own_edition(workspace, shipped, lmcourse):
    type_into(assignment(workspace), "sse-answer", "mine")
    before = contents(workspace / "exercises")
    add_note(assignment(shipped), "a new exercise")
    change_checks(shipped, "its check")
    assignment(workspace).with_name("checks.py").unlink()

    said = lmcourse("start", "--no-lab")

    assert contents(workspace / "exercises") == before
    assert f"missing: exercises/{FIRST}/checks.py Kept with your edits" in said


def test_a_repaired_check_reaches_an_edited_assignment(workspace, shipped, lmcourse):
    type_into(assignment(workspace), "sse-answer", "mine")
    mine = assignment(workspace).read_bytes()
    change_checks(shipped, "repaired")
    lmcourse("start", "--no-lab")
    assert assignment(workspace).read_bytes() == mine
    assert b"repaired" in assignment(workspace).with_name("checks.py").read_bytes()


def test_an_untouched_assignment_follows_every_upgrade(workspace, shipped, lmcourse):
    for edition in ("second", "third"):
        add_note(assignment(shipped), edition)
        change_checks(shipped, edition)
        lmcourse("start", "--no-lab")
        assert contents(workspace / "exercises") == contents(shipped / "exercises")


def test_a_notebook_renamed_in_an_upgrade_goes_unless_it_holds_work(workspace, shipped, lmcourse):
    type_into(assignment(workspace, SECOND), "sse-answer", "mine")
    mine = contents(assignment(workspace, SECOND).parent)
    for name in (FIRST, SECOND):
        assignment(shipped, name).rename(assignment(shipped, name).with_name("renamed.ipynb"))
    lmcourse("start", "--no-lab")
    assert contents(assignment(workspace).parent) == contents(assignment(shipped).parent)
    assert contents(assignment(workspace, SECOND).parent) == mine


def test_an_assignment_left_out_of_a_new_handout_stays(workspace, shipped, lmcourse):
    original = contents(assignment(shipped).parent)
    type_into(assignment(workspace), "write-up", "mine")
    shutil.rmtree(assignment(shipped).parent)
    lmcourse("start", "--no-lab")
    assert b'"mine"' in assignment(workspace).read_bytes()
    assert "1 to mark" in lmcourse("progress")
    lmcourse("fresh", "1")
    assert contents(assignment(workspace).parent) == original


def test_fresh_keeps_each_old_attempt_with_its_checks(workspace, shipped, lmcourse):
    folder = assignment(workspace).parent
    for ending in ("old", "old-2"):
        type_into(assignment(workspace), "sse-answer", ending)
        attempt = contents(folder)
        add_note(assignment(shipped), ending)
        change_checks(shipped, ending)
        assert f"{FIRST}-{ending} " in lmcourse("fresh", "1")
        assert contents(folder.with_name(f"{FIRST}-{ending}")) == attempt
        assert contents(folder) == contents(assignment(shipped).parent)
    assert "Kept" not in lmcourse("start", "--no-lab")
    assert "You had not edited it" in lmcourse("fresh", "1")


@pytest.mark.parametrize("arguments", [["01", "--chapter"], [f"course/{FIRST}.ipynb"]])
def test_fresh_gives_a_chapter(workspace, shipped, lmcourse, arguments):
    add_note(chapter(workspace), "mine")
    mine = chapter(workspace).read_bytes()
    lmcourse("fresh", *arguments)
    assert chapter(workspace, f"{FIRST}-old").read_bytes() == mine
    assert chapter(workspace).read_bytes() == chapter(shipped).read_bytes()


@pytest.mark.parametrize("place", ["..", ".", "course", f"exercises/{FIRST}"])
def test_commands_find_the_workspace(workspace, lmcourse, monkeypatch, place):
    monkeypatch.chdir(workspace / place)
    assert lmcourse("start", "--no-lab") == f"Your workspace is {workspace}"
    assert str(workspace) in lmcourse("solution", "1")


def test_without_a_workspace_the_way_out_is_named(shipped, lmcourse):
    assert "make one with 'lmcourse start'" in lmcourse("solution", "1", status=1)


def test_the_originals_and_a_class_are_not_workspaces(shipped, lmcourse, tmp_path):
    (tmp_path / "gradebook.db").touch()
    for folder in (shipped, tmp_path):
        assert "originals" in lmcourse("start", folder, "--no-lab", status=1)
        assert not (folder / ".lmcourse").exists()


def test_a_workspace_of_a_later_release_is_refused(workspace, lmcourse):
    (workspace / ".lmcourse" / "workspace.json").write_bytes(json.dumps({"format": 2}).encode())
    before = contents(workspace)
    for arguments in (["start", "--no-lab"], ["fresh", "1"]):
        assert "has format 2" in lmcourse(*arguments, status=1)
    assert contents(workspace) == before


@pytest.mark.parametrize(
    ("typed", "folder", "options"),
    [
        ("--port 8890", "workspace", "--port 8890"),
        ("--no-browser mine --ip 127.0.0.1", "mine", "--no-browser --ip 127.0.0.1"),
        ("--port=8890 mine", "mine", "--port=8890"),
    ],
)
def test_other_options_go_to_jupyterlab(shipped, lmcourse, monkeypatch, typed, folder, options):
    opened = []
    monkeypatch.setattr(lab, "open_lab", lambda at, given: opened.append((at.root.name, given)))
    lmcourse("start", *typed.split())
    assert opened == [(folder, options.split())]


def test_a_name_with_spaces_and_no_quotes_makes_no_folder(shipped, lmcourse):
    assert "in quotes" in lmcourse("start", "my", "course", "--no-lab", status=1)


def test_practice_typed_in_a_terminal_says_where_it_is(lmcourse):
    assert "lmcourse.practice(5)" in lmcourse("practice", "1-7", status=1)
