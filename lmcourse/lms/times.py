"""When each student handed in, and until when the LMS let them, from the file of --times."""

from collections import defaultdict
from datetime import datetime

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock, is_day_first
from lmcourse.classroom.late import LateRules, set_extensions
from lmcourse.classroom.students import Roster, Student
from lmcourse.errors import CourseError, within
from lmcourse.lms.class_list import ClassList
from lmcourse.lms.uploads import Upload

_NO_TIME = {"", "-"}


class Times:
    """A list with the LMS's numbers has been enrolled, so that its rows have their ids."""

    def __init__(self, listing: ClassList, uploads: dict[str, Upload], clock: Clock) -> None:
        self.handed_in: dict[str, datetime] = {}
        self.remarks: dict[str, list[str]] = defaultdict(list)  # whom each is about
        self._deadlines: dict[str, datetime] = {}
        numbers = {row.number for row in listing.rows if row.number}
        # An LMS's list dates what was uploaded there, and not a file that was put beside it.
        dated = {id for id, each in uploads.items() if not numbers or each.label.number in numbers}
        if uploads and not dated:
            raise CourseError(
                f"{listing.path} is the list of another assignment: nobody in the download has "
                "the number that it gives them. Download both from the same page."
            )
        rows = [row for row in listing.rows if {row.time, *row.deadlines} - _NO_TIME]
        if not {row.time for row in rows} - _NO_TIME:
            raise CourseError(f"{listing.path} has no times. Give it the columns 'id,submitted'.")
        day_first = is_day_first(text for row in rows for text in (row.time, *row.deadlines))

        def keep_last(times: dict[str, datetime], id: str, *texts: str, end: bool = False) -> None:
            for text in set(texts) - _NO_TIME if id else ():
                time = clock.read(text, whole_day=end, day_first=day_first)
                times[id] = max(time, times.get(id, time))

        with within(listing.path):
            for row in rows:
                id = row.student.id if row.number else _owner(listing.system.roster, row.student)
                keep_last(self._deadlines, id, *row.deadlines, end=True)
                if id in dated:
                    keep_last(self.handed_in, id, row.time)
                    self.remarks[row.remark] += [id] if row.remark else []

    def grant_extensions(self, changes: Changes, assignment: str) -> None:
        rules = LateRules(changes.folder, assignment)
        later = {
            id: until
            for id, until in self._deadlines.items()
            if until > max(rules.extensions.get(id, datetime.min), rules.due or datetime.min)
        }
        if later:
            set_extensions(changes, assignment, later)
            self.remarks["A later due date in the LMS counts as an extension for"] = sorted(later)


def _owner(roster: Roster, who: Student) -> str:
    student = roster.one(who.number or who.login or who.email or who.lms_id or who.name)
    if (named := roster.with_name(who.name)) and student not in named:
        raise CourseError(f"A row has the id of {student}, and the name of {named[0]}.")
    return student.id
