from datetime import datetime, timedelta

import pytest

from lmcourse.classroom.clock import Clock
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.late import LateRules
from lmcourse.errors import CourseError
from tests.classroom.fixtures import lmcourse
from tests.lms.commands import everything
from tests.lms.downloads import save


def penalty(folder, time, score=16):
    save(folder.submitted / "ada" / "hw" / "timestamp.txt", time)
    return LateRules(folder, "hw").assess("ada", score, 20).penalty


@pytest.fixture
def strict(folder):
    lmcourse("roster", save(folder.root / "list.csv", "id,name\nada,Ada King\n"))
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    lmcourse("late-policy", "--per-day", 10, "--at-most", 35, "--grace", 15)
    return folder


def test_the_penalty_counts_days_begun_from_the_due_date(strict):
    expected = {
        "2027-02-01 16:00:00 UTC": 0,
        "2027-02-01 16:15:00 UTC": 0,
        "2027-02-01 16:15:01 UTC": 2,
        "2027-02-02 17:00:00 +0100": 2,
        "2027-02-02 16:00:01 UTC": 4,
        "2027-03-01 16:00:00 UTC": 7,
        "not a time": 0,
    }
    assert {time: penalty(strict, time) for time in expected} == expected
    assert penalty(strict, "2027-03-01 16:00:00 UTC", score=3) == 3


def test_an_extension_may_precede_the_work_and_be_taken_back(strict):
    lmcourse("extend", "hw", "Ada King", "2027-02-03")
    assert "ada: Wed 2027-02-03 23:59 CET" in lmcourse("due", "hw")
    assert penalty(strict, "2027-02-03 22:59:00 UTC") == 0
    assert penalty(strict, "2027-02-04 08:00:00 UTC") == 2
    lmcourse("extend", "hw", "ada", "forever")
    assert penalty(strict, "2027-02-04 08:00:00 UTC") == 0
    lmcourse("extend", "hw", "ada", "none")
    assert penalty(strict, "2027-02-04 08:00:00 UTC") == 6
    assert "no student 'bo'" in lmcourse("extend", "hw", "bo", "forever", status=1)
    lmcourse("due", "hw", "none")
    assert penalty(strict, "2027-02-04 08:00:00 UTC") == 0


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_nbgraders_own_policy_and_extensions_count(folder):
    lmcourse("due", "hw", "2027-02-01T16:00Z")
    assert penalty(folder, "2027-02-02 10:00:00 UTC") == 0
    with (folder.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    folder = ClassFolder(folder.root)
    assert penalty(folder, "2027-02-02 10:00:00 UTC") == 16
    with folder.gradebook() as gradebook:
        gradebook.add_student("ada")
        gradebook.add_submission("hw", "ada")
        gradebook.grant_extension("hw", "ada", days=1)
    assert penalty(folder, "2027-02-02 10:00:00 UTC") == 0


def test_canvas_late_mark_without_a_time_costs_nothing_and_says_so(strict):
    lmcourse("collect", "hw", save(strict.root / "d.zip", {"kingada_LATE_7_1_hw.ipynb": "x"}))
    lateness = LateRules(strict, "hw").assess("ada", 16, 20)
    assert (lateness.submitted, lateness.penalty) == (None, 0)
    assert "gives no time" in lateness.note


@pytest.mark.parametrize(
    "text",
    [
        "2027-07-02 17:03",
        "2027-07-02T15:03:00Z",
        "2027-07-02 17:03 UTC+2",
        "Friday, 2 July 2027, 5:03 PM",
        "Friday, 2 July 2027, 5:03\u202fPM",
        "Jul 2, 2027 17:03",
    ],
)
def test_spellings_of_one_time(folder, text):
    assert Clock(folder, "Europe/Paris").read(text) == datetime(2027, 7, 2, 15, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2027 17:00", "more than one day"),
        ("Feb 1 17:00", "more than one day"),
        ("2027-02-01", "no time of day"),
        ("2027-02-01 17:00 XYZ", "exactly one time zone"),
        ("soon", "not a time"),
    ],
)
def test_a_doubtful_time_is_refused(folder, text, cause):
    with pytest.raises(CourseError, match=cause):
        Clock(folder).read(text)


@pytest.mark.parametrize("command", [("due", "hw"), ("extend", "hw", "ada")])
def test_a_refused_date_leaves_the_zone_alone(strict, command):
    before = everything(strict)
    lmcourse(*command, "nonsense", "--timezone", "Asia/Tokyo", status=1)
    assert everything(strict) == before


@pytest.mark.parametrize(
    ("time", "zone", "hour"),
    [
        ("02-01 09:00:00.000000 PST", "America/Los_Angeles", 17),
        ("02-01 09:00:00.000000 PST", "Asia/Manila", 1),
        ("07-01 09:00:00.000000 PDT", "Europe/Paris", 16),
        ("07-01 09:00:00.000000 CEST", "UTC", 7),
        ("02-01 09:00:00.000000 -03", "UTC", 12),
        ("02-01 09:00:00.000000", "Europe/Paris", 9),
    ],
)
def test_the_zone_of_an_exchange_timestamp(folder, time, zone, hour):
    lmcourse("due", "hw", "2027-02-01", "--timezone", zone)
    save(folder.submitted / "ada" / "hw" / "timestamp.txt", f"2027-{time}")
    assert LateRules(folder, "hw").assess("ada", 0, 0).submitted.hour == hour


def test_a_zone_name_with_two_meanings_is_refused_until_the_exchange_says_which(strict):
    with pytest.raises(CourseError, match="timestamp.txt: 'PST' is not the name of exactly one"):
        penalty(strict, "2027-02-01 09:00:00 PST")
    with (strict.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.Exchange.timezone = "America/Los_Angeles"\n')
    assert penalty(ClassFolder(strict.root), "2027-02-01 09:00:00 PST") == 2


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_none_also_ends_an_extension_that_nbgrader_granted(strict):
    with strict.gradebook() as gradebook:
        gradebook.add_submission("hw", "ada", extension=timedelta(days=5))
    assert penalty(strict, "2027-02-02 10:00:00 UTC") == 0
    lmcourse("extend", "hw", "ada", "none")
    assert penalty(strict, "2027-02-02 10:00:00 UTC") == 2


@pytest.mark.parametrize("time", ["9999-12-31", "0001-01-01 00:00 +0900"])
def test_a_time_at_the_end_of_the_calendar_is_refused(folder, time):
    assert "not a time" in lmcourse("due", "hw", time, "--timezone", "America/Lima", status=1)
