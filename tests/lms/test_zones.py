"""No penalty rests on times that were read in two zones."""

from datetime import datetime

import pytest
from dateutil import tz

from lmcourse.classroom.late import Lateness, LateRules
from tests.classroom.fixtures import lmcourse
from tests.lms.commands import collect, dated_by_moodle, enrol, everything, lateness, notebooks


@pytest.fixture
def in_a_container(folder, monkeypatch):
    """A class with no zone of its own, on a computer that keeps UTC."""
    monkeypatch.setattr(tz, "tzlocal", tz.tzutc)
    lmcourse("late-policy", "--per-day", 10)
    return folder


@pytest.mark.parametrize(
    ("first", "zone", "handed_in", "until", "penalty"),
    [
        ("times", "Asia/Tokyo", "01 16:00", "", 0),
        ("times", "America/Los_Angeles", "01 20:00", "01 17:00", 1),
        ("due", "Asia/Tokyo", "01 20:00", "01 17:00", 1),
        ("due", "America/Los_Angeles", "01 16:00", "", 0),
    ],
)
def test_no_penalty_rests_on_two_zones(in_a_container, first, zone, handed_in, until, penalty):
    folder = in_a_container
    commands = {
        "times": lambda *options: dated_by_moodle(folder, handed_in, until, *options),
        "due": lambda *options: lmcourse("due", "hw", "2027-02-01 17:00", *options),
    }
    early = commands.pop(first)
    early()
    commands.popitem()[1]("--timezone", zone)
    assert "Before hw can be graded" in lmcourse("due", "hw")
    before = everything(folder)
    for command in ("grade", "export", "report"):
        options = ["--trust-submissions"] if command == "grade" else []
        assert "Give it again" in lmcourse(command, "hw", *options, status=1)
    assert everything(folder) == before
    early("--timezone", zone)
    assert lateness(folder, "al").penalty == penalty


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Europe/London"])
def test_times_read_in_one_zone_stand_when_the_class_gets_its_own(in_a_container, zone):
    lmcourse("due", "hw", "2027-02-01 17:00")
    dated_by_moodle(in_a_container, "01 20:00", "")
    lmcourse("due", "hw", "--timezone", zone)
    assert lateness(in_a_container, "al").penalty == 1


def test_a_zone_that_changes_no_penalty_stops_nothing(in_a_container):
    dated_by_moodle(in_a_container, "01 20:00", "")
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    assert lateness(in_a_container, "al").penalty == 1


def test_a_due_date_read_in_the_wrong_zone_leaves_no_extension(in_a_container):
    dated_by_moodle(in_a_container, "01 20:00", "01 17:00")
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Asia/Tokyo")
    dated_by_moodle(in_a_container, "01 20:00", "01 17:00")
    assert LateRules(in_a_container, "hw").extensions == {}
    assert lateness(in_a_container, "al").penalty == 1


def test_a_zone_that_was_given_wrongly_is_caught_and_corrected(folder):
    lmcourse("late-policy", "--per-day", 10)
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "America/New_York")
    dated_by_moodle(folder, "01 16:30", "")
    said = lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    assert "penalty of al depends on a time that was read in another zone" in said
    dated_by_moodle(folder, "01 16:30", "")
    assert lateness(folder, "al") == Lateness(datetime(2027, 2, 1, 15, 30))


def test_another_zone_revives_no_extension(folder):
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "UTC")
    dated_by_moodle(folder, "03 12:00", "04 17:00")
    lmcourse("extend", "hw", "al", "none")
    dated_by_moodle(folder, "03 12:00", "04 17:00", "--timezone", "America/Lima")
    assert LateRules(folder, "hw").extensions == {}


def test_versions_are_ordered_in_one_zone(in_a_container):
    for content, time, options in [("A", "16:00", []), ("B", "16:30", ["--timezone", "CET"])]:
        times = f"id,submitted\nal,2027-02-01 {time}\n"
        collect(in_a_container, content, *options, name="al.ipynb", times=times)
    assert notebooks(in_a_container) == {"al": "B"}


def test_the_zone_of_a_student_abroad_is_not_the_classs(in_a_container):
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "UTC")
    dated_by_moodle(in_a_container, "03 20:00", "")
    lmcourse("extend", "hw", "al", "2027-02-03 17:00", "--timezone", "America/New_York")
    assert "al: Wed 2027-02-03 22:00 UTC" in lmcourse("due", "hw")
    assert lateness(in_a_container, "al").penalty == 0


def test_a_classmates_time_hides_no_misread_one(in_a_container):
    dated_by_moodle(in_a_container, "01 16:40", "")
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    enrol(in_a_container, "id\nbo\n")
    collect(in_a_container, "B", name="bo.ipynb", times="id,submitted\nbo,2027-02-01 17:40\n")
    assert "penalty of al depends" in lmcourse("due", "hw")


def test_only_the_last_version_needs_its_time_again_in_a_new_zone(in_a_container):
    def upload(number, time):
        times = f"id,submitted\n7,2027-02-01 {time}\n"
        collect(in_a_container, {f"al_7_{number}_hw.ipynb": time}, times=times)

    upload(1, "16:40")
    upload(2, "16:50")
    collect(in_a_container, "fix", name="7.ipynb")
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    upload(2, "16:50")
    assert lateness(in_a_container, "7").penalty == 0
