"""Due dates, extensions and the late policy, applied to the final score.

nbgrader fixes its penalty when it autogrades, so points marked later escape it. Here the penalty
is worked out whenever a score is read. All times are naive UTC, as in the gradebook.
"""

import math
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from nbgrader.preprocessors import AssignLatePenalties

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock, UnknownZone
from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError

EXCUSED, NONE = datetime.max, datetime.min  # as extensions
EXTENSIONS, DEADLINES = "extensions", "deadlines"  # the instructor's, which win, and an LMS's


@dataclass(frozen=True)
class Policy:
    """Percentages are of the points possible, and a day begun counts whole."""

    per_day: float
    at_most: float = 100
    grace_minutes: float = 0

    def penalty(self, late: timedelta, max_score: float) -> float:
        if late <= timedelta(minutes=self.grace_minutes):
            return 0.0
        days_begun = math.ceil(late / timedelta(days=1))
        return max_score * min(self.per_day * days_begun, self.at_most) / 100

    def __str__(self) -> str:
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        limit = f", at most {self.at_most:g}%" if self.at_most < 100 else ""
        return f"{self.per_day:g}% of the points possible for each day begun{limit}{grace}"


@dataclass(frozen=True)
class Lateness:
    submitted: datetime | None  # None: the time is not known
    penalty: float = 0.0  # points to take off; never more than the score
    note: str = ""  # for the student and the instructor; empty when there is nothing to say


class LateRules:
    """The rules of one assignment. Build once, then call ``assess`` for each student."""

    def __init__(self, folder: ClassFolder, assignment: str) -> None:
        self._folder, self._assignment, self._clock = folder, assignment, Clock(folder)
        self.policy, record = policy_of(folder), folder.read_record("late")
        with folder.gradebook() as gradebook:
            found = [entry for entry in gradebook.assignments if entry.name == assignment]
            self.due: datetime | None = found[0].duedate if found else None
            granted = {  # in nbgrader itself
                submission.student_id: self.due + submission.extension
                for submission in (found[0].submissions if self.due else [])
                if submission.extension
            }
        for student, until in _times(record, DEADLINES, assignment).items():
            if until > granted.get(student, self.due or EXCUSED):
                granted[student] = until
        granted |= _times(record, EXTENSIONS, assignment)
        self.extensions = {student: until for student, until in granted.items() if until != NONE}
        collected = folder.read_record(f"collected/{assignment}")
        self.marked_late, self._collected = set(collected.get("late", [])), collected
        self._plugin = AssignLatePenalties(config=folder.config).plugin_class(config=folder.config)

    def check_times(self) -> None:
        """Refuses now what ``assess`` would refuse later."""
        for student in self._folder.submitters(self._assignment):
            self.assess(student, 0, 0)

    def assess(self, student: str, score: float, max_score: float) -> Lateness:
        """What lateness costs this student, whose whole score before any penalty is ``score``."""
        until, clock = self.extensions.get(student), self._clock
        deadline = max(self.due or EXCUSED, until or NONE)
        try:
            submitted = clock.handed_in(self._folder.submitted / student / self._assignment)
        except UnknownZone:
            if deadline != EXCUSED:
                raise
            submitted = None
        # Work without a time is no earlier than the versions that it replaced.
        earlier = _times(self._collected, "earlier", student).values()
        time = submitted or max(earlier, key=partial(self._reread, student), default=NONE)
        self._check_zones(student, time, until or NONE)
        late = time - deadline
        if late <= timedelta(0):
            is_excused = until == EXCUSED or (until and submitted)
            if student not in self.marked_late or is_excused or (submitted and not self.due):
                return Lateness(submitted)
            why = "its time is not after the due date" if submitted else "gives no time"
            return Lateness(submitted, note=f"The LMS marks it late but {why}: no penalty.")
        penalty = self._penalty(student, late, score, max_score)
        cost = f"{penalty:g} off the score" if penalty else "no penalty"
        bound = "" if submitted else " or more, like the version before it"
        return Lateness(submitted, penalty, f"Late by {_in_words(late)}{bound}: {cost}.")

    def _penalty(self, student: str, late: timedelta, score: float, max_score: float) -> float:
        if self.policy or late <= timedelta(0):
            penalty = self.policy and self.policy.penalty(late, max_score)
        else:
            penalty = self._plugin.late_submission_penalty(student, score, late.total_seconds())
        return round(max(0.0, min(penalty or 0.0, score)), 6)

    def _reread(self, student: str, time: datetime) -> datetime:
        return self._clock.reread(time, self._assignment, student)

    def _check_zones(self, student: str, time: datetime, until: datetime) -> None:
        due = self.due or EXCUSED
        deadline = max(self._clock.reread(due, self._assignment), self._reread(student, until))
        lates = {time - max(due, until), self._reread(student, time) - deadline}
        if len({self._penalty(student, late, 100, 100) for late in lates}) > 1:
            raise CourseError(
                f"The late penalty of {student} depends on a time that was read in another zone "
                f"than the class's, {self._clock.name}. Give it again, with 'due', 'extend' or "
                "'collect --times'; or, if that is not the class's zone, correct it with 'due'."
            )


def policy_of(folder: ClassFolder) -> Policy | None:
    stored = folder.read_record("late").get("policy")
    return Policy(**stored) if stored else None


def set_policy(changes: Changes, policy: Policy) -> None:
    changes.record("late")["policy"] = asdict(policy)


def due_dates(changes: Changes, kind: str, assignment: str) -> dict[str, str]:
    """Each student's own due date of this kind, in ISO's form, to be changed in place."""
    return changes.record("late").setdefault(kind, {}).setdefault(assignment, {})


def _times(record: dict[str, Any], kind: str, key: str) -> dict[str, datetime]:
    stored = record.get(kind, {}).get(key, {})
    return {each: datetime.fromisoformat(time) for each, time in stored.items()}


def _in_words(late: timedelta) -> str:
    hours, minutes = divmod(math.ceil(late / timedelta(minutes=1)), 60)
    parts = zip((*divmod(hours, 24), minutes), ("d", "h", "min"), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count)
