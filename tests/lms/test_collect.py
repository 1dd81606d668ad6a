import unicodedata
import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmcourse.lms import archive
from lmcourse.lms.unpack import Unpacker
from tests.classroom.fixtures import lmcourse
from tests.lms.commands import collect, enrol
from tests.lms.downloads import CANVAS_GRADEBOOK, files_under, read_csv, save, worksheet, zip_bytes


def log(folder):
    return {row["file"]: row for row in read_csv(folder.root / "reports" / "hw-files.csv")}


def test_canvas_download(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    nested = {"work/hw (1).ipynb": "C", "work/data/x.csv": "x", "__MACOSX/work/._hw.ipynb": ""}
    files = {
        "lovelaceada_4021_900_hw.ipynb": "first",
        "lovelaceada_4021_950_hw-1.ipynb": "second",
        "núñezjosé_LATE_4022_901_my_hw_2027_01.ipynb": "B",
        "núñezjosé_LATE_4022_902_timestamp.txt": "2001-01-01 00:00:00 UTC",
        "kimalex_4023_903_work.zip": zip_bytes({"inner.zip": zip_bytes(nested)}),
        "kimalex_4024_text.html": "forgot it",
        "strangersam_5000_904_hw.ipynb": "?",
        "LATE_anon_aB3xZ_905_hw.ipynb": "?",
        "notes.txt": "?",
        "__MACOSX/._lovelaceada_4021_900_hw.ipynb": "",
    }
    said = collect(folder, files)
    assert files_under(folder.submitted) == {
        "00417/hw/hw.ipynb": "second",
        "00417/hw/hw (2).ipynb": "first",
        "00418/hw/hw.ipynb": "B",
        "00419/hw/hw.ipynb": "C",
        "00419/hw/data/x.csv": "x",
        "00420/hw/text.html": "forgot it",
    }
    assert all(log(folder)[name]["placed_as"] or log(folder)[name]["reason"] for name in files)
    for expected in (
        "strangersam_5000_904_hw.ipynb: 'strangersam' is not on the class list",
        "anonymous grading",
        "Marked late by Canvas: 00418",
        "late penalty) for: 00417, 00419, 00418, 00420",
        "Nothing from 1: =1+1 (00421)",
    ):
        assert expected in said


@pytest.mark.parametrize("ending", ["_/", "/", "_"], ids=["Moodle 3", "Moodle 4.1", "flat"])
def test_moodle_download(folder, ending):
    enrol(folder, worksheet(100))
    people = {"Ada Lovelace_100": "A", "José Núñez_101": "B", "Alex Kim_103": "D"}
    collect(folder, {f"{k}_assignsubmission_file{ending}my_hw.ipynb": v for k, v in people.items()})
    assert files_under(folder.submitted) == {
        "ada@example.edu/hw/hw.ipynb": "A",
        "jose@example.edu/hw/hw.ipynb": "B",
        "akim2@example.edu/hw/hw.ipynb": "D",
    }


def test_a_later_moodle_assignment_needs_its_worksheet_only_for_namesakes(folder, tmp_path):
    enrol(folder, worksheet(100))
    people = [unicodedata.normalize("NFD", "José Núñez_201"), "Alex Kim_203"]
    files = {f"{who}_assignsubmission_file/hw.ipynb": who[0] for who in people}
    assert "could be from Alex Kim (akim1@example.edu) or" in collect(folder, files)
    assert files_under(folder.submitted) == {"jose@example.edu/hw/hw.ipynb": "J"}

    wrong = save(tmp_path / "old.csv", worksheet(100))
    assert "another assignment" in collect(folder, files, "--times", wrong, status=1)
    times = {"akim2@example.edu": "Monday, 1 February 2027, 5:03 PM"}
    sheet = save(tmp_path / "sheet.csv", worksheet(200, times=times))
    collect(folder, files, "--times", sheet, "--timezone", "America/New_York")
    assert files_under(folder.submitted / "akim2@example.edu" / "hw") == {
        "hw.ipynb": "A",
        "timestamp.txt": "2027-02-01 22:03:00.000000 UTC",
    }


def test_without_a_class_list_everyone_is_taken_in_and_a_later_list_joins_them(folder):
    collect(folder, {"kimalex_4023_1_hw.ipynb": "C", "kimalex_4024_2_hw.ipynb": "D"})
    assert files_under(folder.submitted) == {"4023/hw/hw.ipynb": "C", "4024/hw/hw.ipynb": "D"}
    enrol(folder, CANVAS_GRADEBOOK)
    assert lmcourse("roster").count("Kim, Alex") == 2


def test_moodle_namesakes_without_a_class_list_stay_two_when_collected_again(folder):
    files = {f"Alex Kim_{n}_assignsubmission_file_/hw.ipynb": str(n) for n in (1, 2)}
    collect(folder, files)
    assert "0 new, 0 changed, 2 unchanged" in collect(folder, files)
    assert sorted(files_under(folder.submitted).values()) == ["1", "2"]


def test_a_stranger_with_a_students_name_takes_nobodys_place(folder):
    enrol(folder, "id,name\nak,Alex Kim\nbo,Bo Li\n")
    files = {"kimalex_1_1_hw.ipynb": "?", "kimalex_2_2_hw.ipynb": "?", "libo_3_3_hw.ipynb": "B"}
    assert "two people in the download could be ak" in collect(folder, files)
    assert files_under(folder.submitted) == {"bo/hw/hw.ipynb": "B"}


@pytest.mark.parametrize("listed", [True, False])
def test_plain_folder(folder, tmp_path, listed):
    if listed:
        enrol(folder, "id\nada\nbo\ncy\ndi\n")
    source = tmp_path / "handed in"
    for name, content in {
        "ada/final.ipynb": "A",
        "ada/data_2020_01_x.csv": "x",
        "bo/hw/hw.ipynb": "B",
        "bo/hw/timestamp.txt": "2027-02-01 10:00:00 UTC",
        "cy_hw.ipynb": "C",
        "di.zip": {"hw.ipynb": "D", "timestamp.txt": "2001-01-01 00:00:00 UTC"},
    }.items():
        save(source / "submitted" / name, content)
    (source / "submitted" / "ada" / "key").symlink_to(folder.records / "secret")
    assert "it is a link" in lmcourse("collect", "hw", source)
    assert files_under(folder.submitted) == {
        "ada/hw/hw.ipynb": "A",
        "ada/hw/data_2020_01_x.csv": "x",
        "bo/hw/hw.ipynb": "B",
        "bo/hw/timestamp.txt": "2027-02-01 10:00:00.000000 UTC",
        "cy/hw/hw.ipynb": "C",
        "di/hw/hw.ipynb": "D",
    }


@pytest.mark.parametrize(
    ("files", "student"),
    [
        ({"ada/hw.ipynb": "A"}, "ada"),
        ({"ada/hw/hw.ipynb": "A"}, "ada"),
        ({"ada/final version.ipynb": "A"}, "ada"),
        ({"all/ada/hw.ipynb": "A"}, "ada"),
        ({"ada.zip": zip_bytes({"hw.ipynb": "A"})}, "ada"),
        ({"download/kingada_7_1_hw.ipynb": "A", "README.txt": ""}, "7"),
        ({"submissions.zip": zip_bytes({"kingada_7_1_hw.ipynb": "A"})}, "7"),
    ],
)
def test_a_lone_student_is_not_taken_for_a_wrapping_folder(folder, files, student):
    collect(folder, files)
    assert files_under(folder.submitted) == {f"{student}/hw/hw.ipynb": "A"}


@pytest.mark.parametrize(("file", "content"), [("ada.ipynb", "A"), ("ada.zip", {"x.ipynb": "A"})])
def test_one_students_work_that_came_by_email(folder, tmp_path, file, content):
    enrol(folder, "id\nada\nbo\n")
    lmcourse("collect", "hw", save(tmp_path / file, content))
    assert files_under(folder.submitted) == {"ada/hw/hw.ipynb": "A"}


def test_utf8_names_without_the_flag(folder):
    enrol(folder, "id,name\njn,José Núñez\n")
    ascii_only = zip_bytes({"Jos.. N....ez_1_assignsubmission_file_/hw.ipynb": "B"})
    collect(folder, ascii_only.replace(b"Jos.. N....ez", "José Núñez".encode()))
    assert files_under(folder.submitted) == {"jn/hw/hw.ipynb": "B"}


def test_a_resubmission_keeps_a_copy_and_an_old_download_does_not_undo_it(folder):
    first = {"kingada_7_1_hw.ipynb": "first", "kingada_7_2_old.csv": "x"}
    collect(folder, first)
    assert "1 changed" in collect(folder, {"kingada_LATE_7_3_hw-1.ipynb": "second"})
    assert "a later upload is already collected" in collect(folder, first)
    assert files_under(folder.submitted) == {"7/hw/hw.ipynb": "second"}
    assert sorted(files_under(folder.root / "replaced" / "7" / "hw").values()) == ["first", "x"]


def test_new_work_does_not_inherit_the_time_of_the_old(folder, tmp_path):
    times = save(tmp_path / "times.csv", "id,submitted\n7,2027-02-01T10:00:00Z\n")
    collect(folder, {"kingada_7_1_hw.ipynb": "first"}, "--times", times)
    collect(folder, {"kingada_7_1_hw.ipynb": "first"})
    assert (folder.submitted / "7" / "hw" / "timestamp.txt").exists()
    collect(folder, {"kingada_7_2_hw.ipynb": "second"})
    assert files_under(folder.submitted) == {"7/hw/hw.ipynb": "second"}


def test_giving_the_times_later_changes_no_work(folder, tmp_path):
    files = {"kingada_7_1_hw.ipynb": "first"}
    collect(folder, files)
    assert "Not graded yet: 1; run 'lmcourse grade hw'" in lmcourse("report", "hw")
    times = save(tmp_path / "times.csv", "id,submitted\n7,2027-02-01T10:00:00Z\n")
    assert "0 changed, 1 unchanged" in collect(folder, files, "--times", times)
    assert files_under(folder.submitted)["7/hw/timestamp.txt"].startswith("2027-02-01 10:00")


def test_without_a_class_list_a_nameless_upload_counts_and_the_test_student_does_not(folder):
    collect(folder, {"_7_1_hw.ipynb": "A", "studenttest_8_2_hw.ipynb": "B"})
    assert files_under(folder.submitted) == {"7/hw/hw.ipynb": "A"}


def test_an_archive_cannot_write_outside_a_submission(folder, tmp_path):
    bad = ["../../../../out.txt", f"{tmp_path}/out.txt", "..\\..\\out.txt", "C:/out.txt"]
    inner = zip_bytes(dict.fromkeys(bad, "x") | {"hw.ipynb": "A"})
    collect(folder, dict.fromkeys(bad, "x") | {"kingada_7_1_hw.zip": inner})
    assert files_under(folder.submitted) == {"7/hw/hw.ipynb": "A"}
    assert not list(tmp_path.rglob("out.txt"))
    assert sum("outside" in row["reason"] for row in log(folder).values()) == 8


PIECES = st.sampled_from(["..", ".", "", "a", "b.zip", "C:", "\\", "é" * 200, "timestamp.txt"])


@given(st.lists(st.lists(PIECES, min_size=1, max_size=4).map("/".join), max_size=6))
def test_every_file_is_placed_inside_or_has_a_reason(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("any")
    files = {name: "x" for name in names if name and name[-1] not in "/\\"}
    content = zip_bytes(files)
    entry = archive.Entry("up.zip", ("up.zip",), len(content), lambda: content)
    unpacker = Unpacker(root / "a" / "b" / "c" / "d")
    unpacker.unpack([entry], "hw.ipynb")
    inner = unpacker.inner
    assert len(inner) == len(files)
    assert all(each.placed_as or each.reason for each in inner)
    assert set(files_under(root)) == {f"a/b/c/d/{e.placed_as}" for e in inner if e.placed_as}


def claiming(size, name):
    """A zip whose one member says that it unpacks to ``size`` bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr(name, "x")
        file.getinfo(name).file_size = size
    return buffer.getvalue()


def test_a_download_past_the_limit_is_refused_unread(folder):
    said = collect(folder, claiming(3 * 2**30, "kingada_7_1_hw.ipynb"), status=1)
    assert "more than 2,500 MB" in said
    assert not folder.submitted.exists()


def test_one_students_bad_zip_harms_nobody_else(folder):
    deep = {"hw.ipynb": "deep"}
    for _ in range(4):
        deep = {"again.zip": zip_bytes(deep)}
    files = {
        "a_1_1_hw.zip": claiming(2**40, "hw.ipynb"),
        "b_2_2_hw.zip": "not a zip",
        "c_3_3_hw.zip": deep["again.zip"],
        "d_4_4_hw.ipynb": "D",
    }
    said = collect(folder, files)
    assert all(cause in said for cause in ("200 MB", "not a whole zip file", "3 zips deep"))
    placed = ["1/hw/hw.zip", "2/hw/hw.zip", "3/hw/again.zip", "4/hw/hw.ipynb"]
    assert sorted(files_under(folder.submitted)) == placed


@pytest.mark.parametrize(
    ("content", "cause"),
    [(zip_bytes({"a/hw.ipynb": "A"})[:-30], "Download it again"), ({}, "could be placed")],
)
def test_a_useless_download_is_an_error(folder, content, cause):
    assert cause in collect(folder, content, status=1)
