import pytest

from lmcourse.classroom.students import Roster
from tests.classroom.fixtures import lmcourse
from tests.lms.commands import collect, enrol, notebooks
from tests.lms.downloads import CANVAS_GRADEBOOK, worksheet

CANVAS_CLASS = {
    "00417": "Lovelace, Ada",
    "00418": "Núñez, José",
    "00419": "Kim, Alex",
    "00420": "Kim, Alex",
    "00421": "=1+1",
}


def names(folder):
    return {id: student.name for id, student in Roster(folder).students.items()}


def with_semicolons(text):
    return text.replace(", ", "\0").replace(",", ";").replace("\0", ", ").replace(".00", ",00")


@pytest.mark.parametrize(
    "content",
    [
        CANVAS_GRADEBOOK,
        CANVAS_GRADEBOOK.encode("utf-8-sig"),
        with_semicolons(CANVAS_GRADEBOOK).replace("\n", "\r\n").encode("cp1252"),
        "Statistics, spring term\n\n" + CANVAS_GRADEBOOK + ",,,,,,,,\nAverage,,,,,9,,,\n",
        CANVAS_GRADEBOOK.replace("SIS User ID", "sis user id").encode("utf-16"),
    ],
    ids=["as downloaded", "with a BOM", "from a European Excel", "with a title", "UTF-16"],
)
def test_canvas_gradebook(folder, content):
    assert "Test Student" in enrol(folder, content)
    assert names(folder) == CANVAS_CLASS
    with folder.gradebook() as gradebook:
        row = gradebook.find_student("00418")
        assert (row.first_name, row.last_name, row.lms_user_id) == ("José", "Núñez", "4022")


def test_canvas_gradebook_with_split_names_and_no_sis_ids(folder):
    enrol(
        folder, "LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\nKim,Al,9,ak,A\n"
    )
    assert names(folder) == {"ak": "Kim, Al"}


def test_a_list_that_lost_its_leading_zeros_adds_nobody(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    assert "new: 0" in enrol(folder, CANVAS_GRADEBOOK.replace(",004", ",4"))
    assert "new: 0" in enrol(folder, "id,name\n419,Alex Kim\n420,Alex Kim\n")
    assert [each.number for each in Roster(folder).students.values()] == list(CANVAS_CLASS)


def test_each_moodle_assignment_numbers_the_same_students_anew(folder):
    enrol(folder, worksheet(100))
    assert "new: 0" in enrol(folder, worksheet(200))
    assert names(folder) == {
        "ada@example.edu": "Ada Lovelace",
        "jose@example.edu": "José Núñez",
        "akim1@example.edu": "Alex Kim",
        "akim2@example.edu": "Alex Kim",
    }


def test_a_worksheet_joins_a_plain_list_by_name_but_never_guesses(folder):
    enrol(folder, "id,name\n1,Ada Lovelace\n2,Jose Nunez\n3,Alex Kim\n4,Alex Kim\n")
    assert "Alex Kim (3) or Alex Kim (4)" in enrol(folder, worksheet(100))
    emails = [student.email for student in Roster(folder).students.values()]
    assert emails == ["ada@example.edu", "jose@example.edu", "", ""]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,name\n007,Ada King\nNA,Null Nan\n", {"007": "Ada King", "NA": "Null Nan"}),
        ("id,first_name,last_name\nak,Ada,King\n", {"ak": "King, Ada"}),
        ("Student ID\tSurname\tGiven name\n07\tKing\tAda\n", {"07": "King, Ada"}),
        ('student,name\nak,"Smith, Jr."\n', {"ak": "Smith, Jr."}),
        ("id,name\nak,Ada\nTotal,1\n", {"ak": "Ada"}),
        ("id\nak\nbo\n", {"ak": "", "bo": ""}),
        ("Name\nAlex Kim\nAlex Kim\n", {"alex-kim": "Alex Kim", "alex-kim-2": "Alex Kim"}),
        ("id,name\n1,Ada\n1,Ada\n", {"1": "Ada"}),
        ("id,name\n01,Ada\n1,Bo\n", {"01": "Ada", "1": "Bo"}),
        ("id,name\n../../x,Ada\n2020/17,Bo\n", {"x": "Ada", "2020-17": "Bo"}),
    ],
)
def test_plain_lists(folder, content, expected):
    enrol(folder, content)
    assert names(folder) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,name\n1,Ada\n1,Bo\n", "'Ada' and 'Bo' have the same id"),
        ("id,name\n2.02401E+11,Ada\n", "rounded the id of Ada"),
        ("007,Ada King\n008,Bo Li\n", "first row such as 'id,name,email'"),
        ("id,name\n", "lists no students"),
        ("ID,Vollständiger Name,Status,Bewertung,Bestwertung\nTeilnehmer/in5,A,B,,5\n", "English"),
    ],
)
def test_a_doubtful_list_is_refused_and_changes_nothing(folder, content, cause):
    assert cause in enrol(folder, content, status=1)
    assert names(folder) == {}


def test_a_shorter_list_removes_nobody(folder):
    enrol(folder, "id,name\n1,Ada\n2,Bo\n")
    assert "Kept 1 who are not in this list: Bo (2)" in enrol(folder, "id,name\n1,Ada King\n")
    assert lmcourse("roster").split() == ["1", "Ada", "King", "2", "Bo"]


def test_a_list_with_one_column_sorted_is_refused(folder):
    enrol(folder, "id,name\n1,Ada King\n2,Bo Li\n")
    assert "has the id of Ada King (1)" in enrol(folder, "id,name\n1,Bo Li\n2,Ada King\n", status=1)


def test_a_name_corrected_in_manage_students_is_kept_everywhere(folder):
    enrol(folder, worksheet(100))
    with folder.gradebook() as gradebook:
        correction = {"first_name": "Augusta Ada", "last_name": "de King", "email": "a@king.org"}
        gradebook.update_or_create_student("ada@example.edu", **correction)
    for version in ("before the worksheet", "after"):
        collect(folder, {"Ada Lovelace_200_assignsubmission_file/hw.ipynb": version})
        enrol(folder, worksheet(200))
    assert notebooks(folder) == {"ada@example.edu": "after"}
    with folder.gradebook() as gradebook:
        assert gradebook.find_student("ada@example.edu").to_dict().items() >= correction.items()
    assert "Augusta Ada de King" in lmcourse("roster")
    for format in ("csv", "moodle"):
        lmcourse("export", "--format", format)
        assert "Augusta Ada de King" in (folder.root / "grades.csv").read_text(encoding="utf-8")


def test_two_rows_never_become_one_student(folder):
    enrol(folder, "id,name,email\n1,Ada King,ada@example.edu\n")
    both = "id,name,email\n1,Ada King,\n,Ada Byron,ada@example.edu\n"
    assert "'Ada King' and 'Ada Byron' are both Ada King (1)" in enrol(folder, both, status=1)


def test_a_list_that_a_spreadsheet_spoilt_spoils_no_name_and_no_new_id(folder):
    enrol(folder, "id,name\n00417,Łukasz Kowalski\n10418,Bo Li\n")
    resaved = "id;name\n417;Łukasz Kowalski\n10418;Bo Li\n419;Zoë Ng\n"
    enrol(folder, resaved.encode("cp1252", errors="replace"))
    assert names(folder) == {"00417": "Łukasz Kowalski", "10418": "Bo Li", "00419": "Zoë Ng"}
