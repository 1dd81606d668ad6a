"""When each student handed in, and until when the LMS let them, from the file of --times."""

from collections import defaultdict
from datetime import datetime
from functools import partial

from lmcourse.classroom import late
from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock, is_day_first
from lmcourse.classroom.students import Roster, Student
from lmcourse.errors import CourseError, within
from lmcourse.lms.class_list import ClassList
from lmcourse.lms.uploads import Upload

_NO_TIME = {"", "-"}
_GRANTED = "A later due date in the LMS counts as an extension for"
_CUT = "The LMS has cut short the extension of"
_KEPT = "The list may be old, so an extension that it lacks stays ('lmcourse extend' ends it) for"


class Times:
    """A list with the LMS's numbers has been enrolled, so that its rows have their ids."""

    def __init__(
        self, listing: ClassList, uploads: dict[str, Upload], name: str, clock: Clock
    ) -> None:
        self._name, self._clock = name, clock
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
        if not {row.time for row in listing.rows} - _NO_TIME:
            raise CourseError(f"{listing.path} has no times. Give it the columns 'id,submitted'.")
        rows = [row for row in listing.rows if row.deadlines or row.time not in _NO_TIME]
        cells = (text for row in rows for text in (row.time, *row.deadlines))
        read = partial(clock.read, day_first=is_day_first(cells))
        with within(listing.path):
            for row in rows:
                id = row.student.id if row.number else _owner(listing.system.roster, row.student)
                if id and row.deadlines:
                    texts = set(row.deadlines) - _NO_TIME
                    deadlines = (read(text, name, id, is_due=True) for text in texts)
                    self._deadlines[id] = max(deadlines, default=late.NONE)
                if id in dated and row.time not in _NO_TIME:
                    time = read(row.time, name, id)
                    self.handed_in[id] = max(time, self.handed_in.get(id, time))
                if id in dated and row.remark:
                    self.remarks[row.remark].append(id)

    def keep_deadlines(self, changes: Changes, force: bool) -> None:
        """One that is new outranks an earlier extension. Only ``force`` moves one back."""
        rules = late.LateRules(changes.folder, self._name)
        known = late.due_dates(changes, late.DEADLINES, self._name)
        own = late.due_dates(changes, late.EXTENSIONS, self._name)
        for id, until in self._deadlines.items():
            stored = datetime.fromisoformat(known[id]) if id in known else late.NONE
            before = self._clock.reread(stored, self._name, id)
            if until > max(before, rules.extensions.get(id, rules.due or late.EXCUSED)):
                own.pop(id, None)
                self.remarks[_GRANTED].append(id)
            elif until < before and id in rules.extensions and id not in own:
                self.remarks[_CUT if force else _KEPT].append(id)
            known[id] = (until if force else max(until, before)).isoformat()


def _owner(roster: Roster, who: Student) -> str:
    student = roster.one(who.number or who.login or who.email or who.lms_id or who.name)
    if (named := roster.with_name(who.name)) and student not in named:
        raise CourseError(f"A row has the id of {student}, and the name of {named[0]}.")
    return student.id
