from datetime import datetime

import pytest

from lmcourse.classroom.late import Lateness, LateRules
from tests.classroom.fixtures import lmcourse
from tests.classroom.work import line_notebook, plain_notebook
from tests.lms.commands import collect, dated_by_moodle, enrol, everything, lateness, notebooks
from tests.lms.downloads import CANVAS_GRADEBOOK, files_under

FILES = {"lovelaceada_4021_1_hw.ipynb": "A", "núñezjosé_4022_2_hw.ipynb": "B"}


@pytest.mark.parametrize(
    "rows",
    [
        "417,01/02/2027 09:30\n418,14/02/2027 10:00",
        "00417,2/1/27 9:30 AM\njnunez,2/14/27 10:00 AM",
        "4021,01.02.2027 09:30\n4022,2027-02-14 10:00",
        "Ada Lovelace,1 Feb 2027 10:30 CET\n418,2027-02-13 10:00\n418,2027-02-14 10:00",
    ],
)
def test_a_table_of_times_is_read_as_a_whole(folder, rows):
    enrol(folder, CANVAS_GRADEBOOK)
    collect(folder, FILES, "--timezone", "UTC", times=f"id,submitted\n{rows}\n")
    times = [LateRules(folder, "hw").assess(id, 0, 0).submitted for id in ("00417", "00418")]
    assert times == [datetime(2027, 2, 1, 9, 30), datetime(2027, 2, 14, 10)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("417,,01/02/2027 09:30\n418,,03/02/2027 10:00", "more than one day"),
        ("417,,1/2/2027 9:30\n418,,14/2/2027 9:30\n419,,2/14/2027 9:30", "more than one day"),
        ("418,Ada Lovelace,2027-02-01 09:30", "and the name of Lovelace, Ada"),
        ("999,,2027-02-01 09:30", "no student '999'"),
    ],
)
def test_doubtful_times_change_nothing(folder, rows, cause):
    enrol(folder, CANVAS_GRADEBOOK)
    before = everything(folder)
    times = f"id,name,submitted\n{rows}\n"
    assert cause in collect(folder, FILES, "--timezone", "UTC", times=times, status=1)
    assert everything(folder) == before


def test_moodles_overrides_and_extensions_count_and_a_draft_is_named(folder):
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    lmcourse("late-policy", "--per-day", 10)
    due, later = "Monday, 1 February 2027, 5:00 PM", "Thursday, 4 February 2027, 5:00 PM"
    people = {
        "al": ("Submitted for grading", later),
        "bo": (f"Submitted for grading - Extension granted until: {later}", due),
        "cy": ("Submitted for grading - 1 day 19 hours late", due),
        "di": ("Draft (not submitted)", due),
        # Each closing tag of the cell leaves a dash.
        "ed": (f"Submitted for grading - Extension granted until: {later} -  - ", due),
        "fi": (f"Submitted for grading - Extension granted until: {later} - ", ""),
    }
    sheet, files = "Identifier,Full name,Status,Due date,Last modified (submission)\n", {}
    for number, (name, (status, until)) in enumerate(people.items()):
        sheet += f'Participant {number},{name},"{status}","{until}","3 February 2027, 12:00 PM"\n'
        files[f"{name}_{number}_assignsubmission_file/hw.ipynb"] = name
    said = collect(folder, files, times=sheet)
    assert "counts as an extension for: al, bo, ed, fi\n" in said
    assert "draft (not submitted): di\n" in said
    rules = LateRules(folder, "hw")
    assert [rules.assess(name, 10, 10).penalty for name in people] == [0, 0, 2, 2, 0, 0]
    lmcourse("extend", "hw", "al", "forever")
    collect(folder, files, times=sheet)
    assert "al: never late" in lmcourse("due", "hw")


@pytest.mark.parametrize(
    "sheet",
    [
        "Identifier,Status,Grade,Maximum Grade\nParticipant 21,Submitted,,5\n",
        "Identifier,Identifier,Status,Grade\nParticipant 21,Participant 21,Submitted,\n",
        "Identifier,Full name,Status,Grade\nParticipant 21,Participant 21,Submitted,\n",
    ],
)
def test_blind_marking_is_refused(folder, sheet):
    before = everything(folder)
    files = {"Participant_21_assignsubmission_file/hw.ipynb": "?"}
    assert "Reveal student identities" in enrol(folder, sheet, status=1)
    assert "Reveal student identities" in collect(folder, files, times=sheet, status=1)
    assert "hid the student's name" in collect(folder, files, status=1)
    assert everything(folder) == before
    assert notebooks(folder) == {}


@pytest.fixture
def strict(folder):
    enrol(folder, CANVAS_GRADEBOOK)
    lmcourse("due", "hw", "2027-02-01 17:00", "--timezone", "UTC")
    lmcourse("late-policy", "--per-day", 10)
    return folder


def test_work_without_a_time_is_as_late_as_what_it_replaced(strict):
    collect(strict, FILES, times="id,submitted\n417,2027-02-03 09:00\n418,2027-02-01 09:00\n")
    for fix in ("first fix", "second fix"):
        collect(strict, {"00417.ipynb": fix, "00418.ipynb": fix})
        assert [lateness(strict, id).penalty for id in ("00417", "00418")] == [2, 0]
    assert "1 d 16 h or more, like the version before it" in lateness(strict).note
    collect(strict, "second fix", name="417.ipynb", times="id,submitted\n417,2027-02-04 09:00\n")
    assert lateness(strict).penalty == 3
    collect(strict, "third fix", "--force", name="417.ipynb")
    assert lateness(strict).penalty == 3


def test_last_weeks_times_do_not_date_a_new_upload(strict):
    times = "id,submitted\n417,2027-02-01 09:00\n418,2027-02-01 09:00\n"
    collect(strict, FILES, times=times)
    newer = {"lovelaceada_LATE_4021_3_hw-1.ipynb": "A2", "núñezjosé_4022_2_hw.ipynb": "B"}
    for _ in range(2):
        assert "is not used, for: 00417\n" in collect(strict, newer, times=times)
        assert lateness(strict).note == "The LMS marks it late but gives no time: no penalty."
    collect(strict, newer, times=times.replace("417,2027-02-01", "417,2027-02-02"))
    assert lateness(strict).penalty == 1


def test_a_late_mark_beside_a_time_that_is_not_late_is_noted(strict):
    late = {"lovelaceada_LATE_4021_3_hw.ipynb": "A"}
    collect(strict, late, times="id,submitted\n417,2027-02-01 09:00\n")
    assert "its time is not after the due date" in lateness(strict).note


def test_the_policy_is_shown_and_no_slip_changes_it_or_grants_nothing(strict):
    before = everything(strict)
    assert "loses 10% of the points possible" in lmcourse("late-policy")
    assert "whole policy" in lmcourse("late-policy", "--grace", 20, status=1)
    assert "before the due date" in lmcourse("extend", "hw", "417", "2026-02-03", status=1)
    assert everything(strict) == before


def test_times_given_after_an_emailed_fix_still_make_it_late(strict):
    collect(strict, FILES)
    collect(strict, "fix", name="417.ipynb")
    collect(strict, FILES, times="id,submitted\n417,2027-02-03 09:00\n")
    assert (notebooks(strict)["00417"], lateness(strict).penalty) == ("fix", 2)


def test_correcting_the_time_of_a_replaced_upload_corrects_the_penalty(strict):
    collect(strict, FILES, times="id,submitted\n417,2027-02-10 09:00\n")
    collect(strict, "fix", name="417.ipynb")
    assert lateness(strict).penalty == 9
    collect(strict, FILES, times="id,submitted\n417,2027-02-01 09:00\n")
    assert (notebooks(strict)["00417"], lateness(strict).penalty) == ("fix", 0)


def test_the_latest_decision_on_an_extension_holds(strict):
    def penalty_after(until, *options):
        said = dated_by_moodle(strict, "03 12:00", until, *options)
        return lateness(strict, "al").penalty, "an extension that it lacks stays" in said

    assert penalty_after("04 17:00") == (0, False)
    assert penalty_after("") == (0, True)
    assert penalty_after("", "--timezone", "UTC") == (0, True)
    lmcourse("extend", "hw", "al", "none")
    assert penalty_after("04 17:00") == (2, False)
    assert penalty_after("05 17:00") == (0, False)
    assert penalty_after("02 17:00", "--force") == (1, False)


def test_a_table_typed_by_hand_corrects_a_moodle_time(strict):
    files = {"Ada Lovelace_1_assignsubmission_file/hw.ipynb": "A"}
    for day, penalty in [("10", 9), ("01", 0)]:
        collect(strict, files, times=f"id,submitted\n417,2027-02-{day} 09:00\n")
        assert lateness(strict).penalty == penalty


@pytest.mark.parametrize("name", ["hw.pdf", "hw.ipynb"])
@pytest.mark.parametrize("times_come_first", [True, False])
def test_the_fix_of_a_late_unreadable_upload_is_as_late(strict, name, times_come_first):
    upload = {f"lovelaceada_4021_1_{name}": "{cut short"}
    times, fix = "id,submitted\n417,2027-02-03 09:00\n", plain_notebook(strict)
    collect(strict, upload, times=times_come_first and times)
    collect(strict, fix, name="417.ipynb")
    collect(strict, upload, times=not times_come_first and times)
    assert (notebooks(strict)["00417"], lateness(strict).penalty) == (fix, 2)


def test_a_version_that_is_forced_back_has_its_own_time_again(strict):
    for number, day in [(1, "01"), (2, "03")]:
        times = f"id,submitted\n417,2027-02-{day} 09:00\n"
        collect(strict, {f"lovelaceada_4021_{number}_hw.ipynb": day}, times=times)
    collect(strict, {"lovelaceada_4021_1_hw.ipynb": "01"}, "--force")
    assert lateness(strict) == Lateness(datetime(2027, 2, 1, 9))


def test_an_upload_that_never_counted_costs_nothing_however_often_it_comes(strict):
    collect(strict, plain_notebook(strict), name="417.ipynb")
    for _ in range(2):
        times = "id,submitted\n417,2027-02-04 09:00\n"
        collect(strict, {"lovelaceada_4021_1_hw.pdf": "%PDF"}, times=times)
        assert lateness(strict).penalty == 0


def test_the_fix_of_the_wrong_weeks_notebook_is_as_late(strict, line_class):
    upload = {"lovelaceada_4021_1_hw.ipynb": line_notebook(line_class, "417")}
    collect(strict, upload, times="id,submitted\n417,2027-02-03 09:00\n")
    collect(strict, plain_notebook(strict), name="417.ipynb")
    assert lateness(strict).penalty == 2


def test_a_time_that_was_overruled_costs_a_later_fix_nothing(strict):
    for number, month, options in [(1, "03", []), (2, "02", ["--force"])]:
        times = f"id,submitted\n417,2027-{month}-01 09:00\n"
        collect(strict, {f"lovelaceada_4021_{number}_hw.ipynb": month}, *options, times=times)
    collect(strict, "fix", name="417.ipynb")
    assert lateness(strict).penalty == 0


def test_a_time_given_afterwards_brings_back_the_later_version(strict):
    fix, upload = plain_notebook(strict), plain_notebook(strict, "x * x")
    files = {"lovelaceada_4021_1_hw.ipynb": upload}
    collect(strict, fix, name="417.ipynb", times="id,submitted\n417,2027-02-01 16:00\n")
    collect(strict, files)
    for _ in range(2):
        collect(strict, files, times="id,submitted\n417,2027-02-01 10:00\n")
        assert notebooks(strict) == {"00417": fix}
        assert lateness(strict) == Lateness(datetime(2027, 2, 1, 16))
    assert upload in files_under(strict.replaced).values()
