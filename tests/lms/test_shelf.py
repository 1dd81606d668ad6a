"""Older work never replaces newer, and a collect that fails changes nothing."""

import errno
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

from tests.classroom.fixtures import lmcourse
from tests.classroom.work import line_notebook, plain_notebook
from tests.lms.commands import collect, enrol, everything, notebooks
from tests.lms.downloads import CANVAS_GRADEBOOK, files_under, save, worksheet

ADA = "ada@example.edu"


def from_moodle(folder, content, hour=None, *options):
    times = hour and worksheet(100, times={ADA: f"Monday, 1 February 2027, {hour}:00 PM"})
    files = {"Ada Lovelace_100_assignsubmission_file/hw.ipynb": content}
    lmcourse("due", "hw", "--timezone", "UTC")
    return collect(folder, files, *options, times=times)


def test_an_emailed_fix_outlasts_the_upload_that_it_fixes(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    first = {"lovelaceada_4021_900_hw.ipynb": "upload"}
    collect(folder, first)
    collect(folder, "fix", name="alovelace.ipynb")
    assert "present work stays" in collect(folder, first | {"kimalex_4023_950_hw.ipynb": "C"})
    assert notebooks(folder) == {"00417": "fix", "00419": "C"}
    said = collect(folder, {"lovelaceada_4021_990_hw-1.ipynb": "later"})
    assert "Nothing shows which version is the later for: 00417" in said
    collect(folder, "fix", name="alovelace.ipynb")
    assert notebooks(folder)["00417"] == "later"
    collect(folder, "fix", "--force", name="alovelace.ipynb")
    assert notebooks(folder)["00417"] == "fix"


@pytest.mark.parametrize("hour", [None, 3])
@pytest.mark.parametrize("way", ["emailed", "edited in place"])
def test_a_fix_outlasts_a_moodle_upload(folder, hour, way):
    enrol(folder, worksheet(100))
    from_moodle(folder, "upload", hour)
    if way == "emailed":
        collect(folder, "fix", name="ada.ipynb")
    else:
        save(folder.submitted / ADA / "hw" / "hw.ipynb", "fix")
    from_moodle(folder, "upload", hour)
    assert notebooks(folder) == {ADA: "fix"}


def test_an_older_moodle_download_leaves_the_newer_work_and_its_time(folder):
    from_moodle(folder, "newer", 5)
    before = files_under(folder.submitted)
    assert "later work is already collected" in from_moodle(folder, "older", 3)
    assert files_under(folder.submitted) == before


def test_a_student_may_go_back_to_an_earlier_version(folder):
    for content, hour in [("one", 1), ("two", 2), ("one", 3), ("two", 2)]:
        from_moodle(folder, content, hour)
    assert notebooks(folder) == {ADA: "one"}


def damaged(name, before=()):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for other in before:
            archive.writestr(other, "whole")
        archive.writestr(name, "the new work")
    return buffer.getvalue().replace(b"the new work", b"the NEW work")


@pytest.fixture
def collected(folder):
    files = {"kingada_7_1_hw.ipynb": "A", "libo_8_2_hw.ipynb": "B"}
    collect(folder, files, times="id,submitted\n7,2027-02-01 10:00Z\n8,2027-02-01 11:00Z\n")
    return everything(folder)


NEWER = {"kingada_7_3_hw.ipynb": "A2", "libo_8_4_hw.ipynb": "B2", "newcy_9_5_hw.ipynb": "C"}


def test_a_damaged_download_changes_nothing(folder, collected):
    download = damaged("libo_8_4_hw.ipynb", ["kingada_7_9_hw.ipynb"])
    said = collect(folder, download, "--timezone", "Asia/Tokyo", status=1)
    assert "libo_8_4_hw.ipynb is damaged" in said
    assert everything(folder) == collected


@pytest.mark.parametrize("content", [damaged("hw.ipynb"), "no zip"])
def test_a_students_damaged_zip_leaves_their_earlier_work(folder, collected, content):
    before = files_under(folder.submitted / "7")
    said = collect(folder, {"kingada_7_3_hw.zip": content, "libo_8_4_hw.ipynb": "B2"})
    assert "present work stays" in said
    assert files_under(folder.submitted / "7") == before
    assert notebooks(folder)["8"] == "B2"


def failing(real, after, fail):
    calls = iter(range(10**6))
    return lambda *args, **options: fail() if next(calls) == after else real(*args, **options)


@pytest.mark.parametrize(
    ("owner", "call", "code"),
    [
        (Path, "write_bytes", errno.ENOSPC),
        (Path, "write_bytes", errno.EDQUOT),
        (Path, "write_text", errno.ENOSPC),
        (shutil, "move", errno.ENOSPC),
    ],
)
def test_a_full_disk_at_any_step_changes_nothing(folder, collected, tmp_path, owner, call, code):
    def fail():
        raise OSError(code, os.strerror(code))

    source = save(tmp_path / "newer.zip", NEWER)
    for step in range(11 if call == "move" else 3):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(owner, call, failing(getattr(owner, call), step, fail))
            assert os.strerror(code) in lmcourse("collect", "hw", source, status=1)
        assert everything(folder) == collected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("step", [1, 4, 8])
def test_the_next_command_undoes_what_a_killed_one_began(folder, collected, step):
    if not (child := os.fork()):
        try:
            shutil.move = failing(shutil.move, step, lambda: os._exit(9))
            collect(folder, NEWER)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert everything(folder) != collected
    lmcourse("due", "hw")
    (folder.root / "gradebook.db-journal").unlink(missing_ok=True)  # SQLite's own, and void
    assert everything(folder) == collected


def test_a_gradebook_that_cannot_commit_takes_the_files_back(folder, collected):
    with (folder.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.CourseDirectory.db_url += "?timeout=0.05"\n')
    before = everything(folder)
    with closing(sqlite3.connect(folder.root / "gradebook.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM student").fetchall()
        assert "locked by another program" in collect(folder, NEWER, status=1)
    assert everything(folder) == before


def test_records_of_format_1_without_digests_still_order_the_work(folder):
    student = {"id": "7", "name": "King, Ada", "canvas": "7", "listed": True}
    upload = {"lms": "canvas", "name": "kingada", "number": "7", "attachment": 5}
    folder.write_record("roster", {"students": {"7": student}})
    folder.write_record("collected/hw", {"uploads": {"7": upload}, "late": [], "time": "2027"})
    save(folder.root / "replaced" / "7" / "hw" / "2027-02-01" / "hw.ipynb", "first email")
    save(folder.submitted / "7" / "hw" / "hw.ipynb", "fix")
    collect(folder, {"kingada_7_5_hw.ipynb": "upload"})
    collect(folder, "first email", name="7.ipynb")
    assert notebooks(folder) == {"7": "fix"}
    assert "1 changed" in collect(folder, {"kingada_7_6_hw.ipynb": "later"})


@pytest.mark.parametrize("hour", [None, 5])
def test_work_once_known_to_be_older_stays_so_without_its_own_times(folder, hour):
    from_moodle(folder, "newer", 5)
    from_moodle(folder, "older", 3)
    assert "present work stays" in from_moodle(folder, "older", hour)
    assert notebooks(folder) == {ADA: "newer"}


@pytest.mark.parametrize("name", ["hw9.ipynb", "write-up.pdf", "empty.ipynb"])
@pytest.mark.parametrize("order", [list, reversed])
def test_what_cannot_be_graded_never_outranks_what_can(line_class, name, order):
    work = plain_notebook(line_class)
    stray = {"hw9.ipynb": line_notebook(line_class, "7"), "write-up.pdf": "%PDF"}.get(name, "")
    downloads = [({"kingada_7_1_hw.ipynb": work}, 1), ({f"kingada_7_9_{name}": stray}, 9)]
    for files, day in order(downloads):
        collect(line_class, files, times=f"id,submitted\n7,2027-02-0{day} 10:00Z\n")
    assert notebooks(line_class) == {"7": work}
    newer = {"kingada_7_2_hw.ipynb": plain_notebook(line_class, "x + x")}
    assert "1 changed" in collect(line_class, newer, times="id,submitted\n7,2027-02-02 10:00Z\n")


def test_a_corrected_time_is_no_change_of_work(folder, collected):
    files = {"kingada_7_1_hw.ipynb": "A"}
    assert "1 unchanged" in collect(folder, files, times="id,submitted\n7,2027-02-01 09:00Z\n")
    assert files_under(folder.submitted)["7/hw/timestamp.txt"].startswith("2027-02-01 09:00")


def test_an_emailed_document_is_a_students_file_and_no_broken_zip(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    collect(folder, "%PDF", name="00420.pdf")
    assert files_under(folder.submitted) == {"00420/hw/00420.pdf": "%PDF"}


def time_of(folder, student=ADA):
    return files_under(folder.submitted)[f"{student}/hw/timestamp.txt"][:16]


def test_a_worksheet_and_a_download_of_different_days_decide_nothing(folder):
    enrol(folder, worksheet(100))
    from_moodle(folder, "present", 5)
    assert "the very time of another version" in from_moodle(folder, "other", 5)
    assert "is not used" in from_moodle(folder, "present", 3)
    assert (notebooks(folder), time_of(folder)) == ({ADA: "present"}, "2027-02-01 17:00")
    from_moodle(folder, "other", 6)
    assert notebooks(folder) == {ADA: "other"}


def test_times_that_come_late_put_the_versions_in_order(folder):
    enrol(folder, worksheet(100))
    for content, hour in [("newer", None), ("older", 3), ("newer", 5)]:
        from_moodle(folder, content, hour)
    assert notebooks(folder) == {ADA: "newer"}


def test_an_upload_with_a_newer_worksheet_does_not_undo_its_fix(folder):
    from_moodle(folder, "upload", 3)
    collect(folder, "fix", name="ada.ipynb")
    from_moodle(folder, "upload", 5)
    assert notebooks(folder) == {ADA: "fix"}


def test_a_mistyped_time_blocks_nothing_once_it_is_corrected(folder):
    for content, time in [("A", "2062-02-01"), ("A", "2027-02-01"), ("B", "2027-02-02")]:
        collect(folder, content, name="ada.ipynb", times=f"id,submitted\nada,{time} 10:00Z\n")
    assert notebooks(folder) == {"ada": "B"}


def test_after_force_a_later_upload_is_later_again(folder):
    first, second = {"kingada_7_1_hw.ipynb": "A"}, {"kingada_7_2_hw.ipynb": "B"}
    collect(folder, second)
    collect(folder, first, "--force")
    assert "1 changed" in collect(folder, second)


def test_a_version_that_falls_short_is_kept(folder, collected):
    collect(folder, {"kingada_7_3_hw.ipynb": "A2", "kingada_7_4_data.zip": "no zip"})
    assert notebooks(folder)["7"] == "A"
    assert sorted(files_under(folder.replaced).values()) == ["A2", "no zip"]


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_a_fix_without_a_time_outlasts_what_is_older_than_the_upload_it_fixed(folder, options):
    older, upload, fix = (plain_notebook(folder, f"2 * x + {n} * 0") for n in range(3))
    from_moodle(folder, upload, 5)
    collect(folder, fix, *options, name="ada.ipynb")
    assert "later work is already collected" in from_moodle(folder, older, 3)
    assert notebooks(folder) == {ADA: fix}
