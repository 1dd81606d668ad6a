"""Due dates, extensions and the late policy, applied to the final score.

nbgrader fixes its penalty when it autogrades, so points marked later escape it. Here the penalty
is worked out whenever a score is read. All times are naive UTC, as in the gradebook.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.clock import Clock, UnknownZone
from lmcourse.classroom.folder import ClassFolder

EXCUSED = datetime.max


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
            # Extensions that nbgrader itself granted count too.
            self.extensions: dict[str, datetime] = {
                submission.student_id: self.due + submission.extension
                for submission in (found[0].submissions if self.due else [])
                if submission.extension
            }
        for student, until in record.get("extensions", {}).get(assignment, {}).items():
            self.extensions[student] = datetime.fromisoformat(until)
        collected = folder.read_record(f"collected/{assignment}")
        self.marked_late, self._after = set(collected.get("late", [])), collected.get("after", {})
        self._plugin = AssignLatePenalties(config=folder.config).plugin_class(config=folder.config)

    def assess(self, student: str, score: float, max_score: float) -> Lateness:
        """What lateness costs this student, whose whole score before any penalty is ``score``."""
        until = self.extensions.get(student)
        try:
            submitted = self._clock.handed_in(self._folder.submitted / student / self._assignment)
        except UnknownZone:
            if self.due and until != EXCUSED:
                raise
            submitted = None
        # Work without a time is no earlier than the version that it replaced.
        earliest = submitted or datetime.fromisoformat(self._after.get(student, "0001-01-01"))
        late = earliest - max(self.due or EXCUSED, until or datetime.min)
        if late <= timedelta(0):
            is_excused = until == EXCUSED or (until and submitted)
            if student not in self.marked_late or is_excused or (submitted and not self.due):
                return Lateness(submitted)
            why = "its time is not after the due date" if submitted else "gives no time"
            return Lateness(submitted, note=f"The LMS marks it late but {why}: no penalty.")
        if self.policy:
            penalty = self.policy.penalty(late, max_score)
        else:
            penalty = self._plugin.late_submission_penalty(student, score, late.total_seconds())
        penalty = round(max(0.0, min(penalty or 0.0, score)), 6)
        cost = f"{penalty:g} off the score" if penalty else "no penalty"
        bound = "" if submitted else " or more, like the version before it"
        return Lateness(submitted, penalty, f"Late by {_in_words(late)}{bound}: {cost}.")


def policy_of(folder: ClassFolder) -> Policy | None:
    stored = folder.read_record("late").get("policy")
    return Policy(**stored) if stored else None


def set_due(changes: Changes, assignment: str, due: datetime | None) -> None:
    gradebook = changes.gradebook
    row = gradebook.db.query(api.Assignment).filter_by(name=assignment).one_or_none()
    row = row or api.Assignment(assignment, course_id=gradebook.course_id)
    row.duedate = due
    gradebook.db.add(row)


def set_policy(changes: Changes, policy: Policy) -> None:
    changes.write_record("late", changes.folder.read_record("late") | {"policy": asdict(policy)})


def set_extensions(changes: Changes, assignment: str, until: Mapping[str, datetime | None]) -> None:
    """Give students a later due date, or with None take it back. It may precede the work."""
    record = changes.folder.read_record("late")
    known = record.setdefault("extensions", {}).get(assignment, {})
    known |= {student: time and time.isoformat() for student, time in until.items()}
    record["extensions"][assignment] = {student: time for student, time in known.items() if time}
    changes.write_record("late", record)


def _in_words(late: timedelta) -> str:
    hours, minutes = divmod(math.ceil(late / timedelta(minutes=1)), 60)
    parts = zip((*divmod(hours, 24), minutes), ("d", "h", "min"), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count)
