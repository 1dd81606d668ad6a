"""A file is placed only when every clue in its name points to one student."""

import pytest

from tests.classroom.fixtures import lmcourse
from tests.classroom.work import line_notebook
from tests.lms.commands import collect, enrol, everything, notebooks
from tests.lms.downloads import CANVAS_GRADEBOOK, files_under, save, worksheet, zip_bytes

LIST = """\
id,name,email
101,Ada Lovelace,ada@example.edu
2027,Bob Babbage,bob@example.edu
00417,Alex Kim,akim1@example.edu
2,Alex Kim,akim2@example.edu
ann,Ann Lee,
m,May Day,may@example.edu
ann_lee,Ann Lee-Ward,
"""


@pytest.mark.parametrize("date", ["2027_02_01", "2027_11_15", "15_11_2027", "2027_11_15_hw"])
@pytest.mark.parametrize("spelling", [str, str.lower])
def test_a_date_is_no_canvas_id(folder, date, spelling):
    enrol(folder, LIST)
    files = {f"Ada_Lovelace_{date}.ipynb": "A", f"Bob_Babbage_{date}.ipynb": "B"}
    collect(folder, {spelling(name): content for name, content in files.items()})
    assert files_under(folder.submitted) == {"101/hw/hw.ipynb": "A", "2027/hw/hw.ipynb": "B"}


@pytest.mark.parametrize("date", ["2027_11_hw", "20270201_1200_hw"])
def test_nor_is_a_lone_date_remembered_as_one(folder, date):
    enrol(folder, "id,name\n00417,Ada Lovelace\n")
    collect(folder, "emailed", name=f"lovelace_ada_{date}.ipynb")
    collect(folder, {"lovelaceada_4021_900_Bo_14_assignsubmission_file_hw.ipynb": "uploaded"})
    assert notebooks(folder) == {"00417": "uploaded"}


@pytest.mark.parametrize("middle", ["2027_11_15", "305_2_hw"])
def test_without_a_list_a_shared_number_joins_nobody(folder, middle):
    collect(folder, {f"ada_{middle}.ipynb": "A", f"bob_{middle}.ipynb": "B"})
    assert {id[:3]: work for id, work in notebooks(folder).items()} == {"ada": "A", "bob": "B"}


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("Lovelace, Ada - hw (2).ipynb", "101"),
        ("ada_final_v2.ipynb", "101"),
        ("ada@example.edu.ipynb", "101"),
        ("Alex Kim 417.ipynb", "00417"),
        ("00417_my regression.ipynb", "00417"),
        ("ann_lee.ipynb", "ann_lee"),
        ("Ann_Lee_fix.ipynb", None),
        ("2_hw.ipynb", "2"),
        ("Alex Kim.ipynb", None),
        ("Ada_Lovelace_00417.ipynb", None),
        ("ada_and_bob.ipynb", None),
        ("00417_Babbage.ipynb", None),
        ("ada_smith.ipynb", None),
        ("Ada_Lovelace_99999.ipynb", None),
        ("homework_2.ipynb", None),
        ("hw.ipynb", None),
        ("hw_2027.ipynb", None),
        ("hw4_2027.ipynb", None),
        ("2027_spring_Zoe.ipynb", None),
        ("2027_hw.ipynb", "2027"),
        ("Ada_Lovelace_2027.ipynb", "101"),
        ("hw4_may.ipynb", None),
        ("may.ipynb", "m"),
    ],
)
def test_an_emailed_notebook(folder, name, owner):
    enrol(folder, LIST)
    said = collect(folder, "X", name=name, status=0 if owner else 1)
    assert notebooks(folder) == ({owner: "X"} if owner else {})
    assert owner or f"Not placed: {name}" in said


@pytest.mark.parametrize("inside", ["bob.ipynb", "bob/hw.ipynb", "babbagebob_7_8_hw.ipynb"])
def test_one_students_zip_never_reaches_another(folder, inside):
    enrol(folder, LIST)
    said = collect(folder, {inside: "X"}, name="ada.zip", status=1)
    assert "named for Bob Babbage" in said


@pytest.mark.parametrize("group", ["Team Red_14", "Alex Kim_14", "Default group"])
def test_a_moodle_group_is_not_the_participant_of_its_number(folder, group):
    enrol(folder, worksheet(14))
    files = {f"{group}_assignsubmission_file/hw.ipynb": "?"}
    said = collect(folder, files | {"José Núñez_15_assignsubmission_file/hw.ipynb": "J"})
    assert notebooks(folder) == {"jose@example.edu": "J"}
    assert "Group work is not placed" in said


@pytest.mark.parametrize("other", ["Ada Lovelace_14", "José Núñez_15"])
def test_a_namesake_who_joined_since_the_worksheet_is_not_placed(folder, other):
    enrol(folder, worksheet(14))
    files = {f"{who}_assignsubmission_file/hw.ipynb": who for who in (other, "Ada Lovelace_99")}
    assert "'Ada Lovelace' is not on the class list" in collect(folder, files)
    assert list(notebooks(folder).values()) == [other]


def test_the_class_is_no_download(folder):
    assert "holds the class itself" in lmcourse("collect", "hw", ".", status=1)
    save(folder.autograded / "ada" / "hw" / "hw.ipynb", "as graded")
    assert "the grader's own output" in lmcourse("collect", "hw", "autograded", status=1)


def test_moodles_name_for_a_student_counts_after_a_list_gives_another(folder):
    enrol(folder, worksheet(14))
    enrol(folder, "email,name\nada@example.edu,Augusta King\n")
    collect(folder, {"Ada Lovelace_14_assignsubmission_file/hw.ipynb": "A"})
    assert notebooks(folder) == {"ada@example.edu": "A"}


def test_a_canvas_id_yields_to_no_other_students_name_but_survives_a_new_one(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    collect(folder, {"lovelaceada_4022_5_hw.ipynb": "?", "wardalex_4023_6_hw.ipynb": "C"})
    assert notebooks(folder) == {"00419": "C"}


@pytest.mark.parametrize("wrapping", ["STAT_101_2027_S1-Homework 1-4567", "stat_101_2027_s1"])
@pytest.mark.parametrize("students", [1, 2])
@pytest.mark.parametrize("listed", [True, False])
def test_a_download_zipped_again(folder, wrapping, students, listed):
    if listed:
        enrol(folder, LIST)
    names = ["Bob Babbage_8", "Ada Lovelace_7"][:students]
    files = {f"{name}_assignsubmission_file/hw.ipynb": name[0] for name in names}
    expected = dict(
        zip(
            ["2027", "101"] if listed else ["bob-babbage", "ada-lovelace"],
            "BA"[:students],
            strict=False,
        )
    )
    collect(folder, {f"{wrapping}/{name}": content for name, content in files.items()})
    assert notebooks(folder) == expected
    again = {f"Downloads/{wrapping}.zip": zip_bytes(files), "Downloads/readme.txt": ""}
    assert f"{students} unchanged" in collect(folder, again, name=f"{wrapping}.zip")


@pytest.mark.parametrize(
    ("listed", "ids"),
    [
        ("Student,ID,SIS Login ID\njsmith_2,4024,js2\njsmith,4025,js\n12345,4026,n\n", "js2 js n"),
        ("id,name\njs2,jsmith_2\njs,jsmith\nn,12345\n", "js2 js n"),
        ("", "4024 4025 4026"),
    ],
)
def test_digits_in_a_canvas_name(folder, listed, ids):
    if listed:
        enrol(folder, listed)
    files = {
        "jsmith_2_4024_88116_hw.ipynb": "A",
        "jsmith_4025_88117_2_hw.ipynb": "B",
        "12345_LATE_4026_88118_hw.ipynb": "C",
    }
    collect(folder, files)
    assert notebooks(folder) == dict(zip(ids.split(), "ABC", strict=True))


def test_a_file_beside_a_download_is_placed_only_for_a_known_student(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    collect(folder, {"lovelaceada_4021_5_hw.ipynb": "A", "jnunez.ipynb": "B", "key.ipynb": "?"})
    assert notebooks(folder) == {"00417": "A", "00418": "B"}


@pytest.mark.parametrize("inside", ["", "ada/", "ada/hw/", "work/"])
@pytest.mark.parametrize("name", ["ada.zip", "Ada_Lovelace_fix.zip"])
def test_a_students_own_timestamp_is_ignored(folder, inside, name):
    enrol(folder, LIST)
    files = {f"{inside}hw.ipynb": "A", f"{inside}timestamp.txt": "2001-01-01 00:00:00 UTC"}
    assert "cannot set the time" in collect(folder, files, name=name)
    assert files_under(folder.submitted) == {"101/hw/hw.ipynb": "A"}


def test_nor_does_it_count_once_the_zip_is_unzipped(folder, tmp_path):
    enrol(folder, LIST)
    save(tmp_path / "ada" / "hw.ipynb", "A")
    save(tmp_path / "ada" / "timestamp.txt", "2001-01-01 00:00:00 UTC")
    lmcourse("collect", "hw", tmp_path / "ada")
    assert files_under(folder.submitted) == {"101/hw/hw.ipynb": "A"}


def test_another_weeks_download_is_refused_whatever_its_files_are_called(line_class):
    before = everything(line_class)
    files = {f"a_{n}_{n}_hw.ipynb": line_notebook(line_class, str(n)) for n in (1, 2)}
    assert "is another assignment, 01-fitting-a-line" in collect(line_class, files, status=1)
    assert everything(line_class) == before
    assert "2 new" in collect(line_class, files, "--force")


def test_a_namesake_with_a_new_moodle_number_takes_nobodys_place(folder):
    enrol(folder, "id,name,email\n1,Wei Zhang,one@example.edu\n")
    first, second = ({f"Wei Zhang_{n}_assignsubmission_file/hw.ipynb": str(n)} for n in (61, 62))
    collect(folder, first)
    assert "--times" in collect(folder, second, status=1)
    both = [("Wei Zhang", f"{who}@example.edu") for who in ("one", "two")]
    collect(
        folder, first | second, times=worksheet(61, both, {"one@example.edu": "2027-02-01 9:00"})
    )
    assert notebooks(folder) == {"1": "61", "two@example.edu": "62"}


def test_a_canvas_name_that_reads_as_two_students_is_not_placed(folder):
    enrol(folder, "Student,ID,SIS Login ID\njsmith,200,short\njsmith_200,4024,long\n")
    said = collect(folder, {"jsmith_200_4024_88116_hw.ipynb": "?"}, status=1)
    assert "it could be from jsmith (short) or jsmith_200 (long)" in said


def test_a_students_folder_for_another_assignment_stays_out(line_class):
    collect(line_class, {"ada/hw/hw.ipynb": "A", "ada/01-fitting-a-line/01.ipynb": "?"})
    assert files_under(line_class.submitted) == {"ada/hw/hw.ipynb": "A"}


def test_two_sections_in_one_zip_are_to_be_collected_apart(folder):
    enrol(folder, LIST)
    files = {"Section A/101/hw.ipynb": "A", "Section B/2027/hw.ipynb": "B"}
    assert "collect it on its own" in collect(folder, files, status=1)
