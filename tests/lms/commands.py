"""The class commands, given their files' contents."""

from lmcourse.classroom.late import LateRules
from tests.classroom.fixtures import lmcourse
from tests.lms.downloads import files_under, save


def collect(folder, files, *options, status=0, name="download.zip", times=None):
    source = save(folder.root.parent / name, files)
    if times:
        options += ("--times", save(folder.root.parent / "times.csv", times))
    return lmcourse("collect", "hw", source, *options, status=status)


def enrol(folder, text, status=0):
    return lmcourse("roster", save(folder.root.parent / "list.csv", text), status=status)


def notebooks(folder):
    """Each student's hw.ipynb."""
    return {path.parts[-3]: path.read_text() for path in folder.submitted.glob("*/hw/hw.ipynb")}


def everything(folder):
    """All that a command could change: files, folders and the gradebook."""
    folders = {path for path in folder.root.rglob("*") if path.is_dir()}
    return folders, files_under(folder.root) | {".lmcourse/lock": ""}


def lateness(folder, student="00417"):
    return LateRules(folder, "hw").assess(student, 10, 10)


def dated_by_moodle(folder, handed_in, until, *options):
    """Days and hours of February 2027."""
    sheet = "Identifier,Full name,Due date,Last modified (submission)\n"
    sheet += f"Participant 1,al,{until and '2027-02-' + until},2027-02-{handed_in}\n"
    return collect(folder, {"al_1_assignsubmission_file/hw.ipynb": "A"}, *options, times=sheet)
