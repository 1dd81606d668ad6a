"""Every student's standing on one assignment, read live so that Formgrader's marks count."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from nbgrader import api
from sqlalchemy import select

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.late import LateRules
from lmcourse.grading.gradebook import Book, Grade
from lmcourse.grading.records import Record, Sheet
from lmcourse.grading.versions import digest_of_tests, why_stale
from lmcourse.verdict import Place, Verdict

Status = Literal["graded", "pending", "missing", "unreadable"]


@dataclass(frozen=True)
class Result:
    """``score`` is after the late penalty. It is final only if ``status`` is "graded".

    Pending work has the points so far, or no score if its present version is not graded yet.
    """

    student: str
    name: str
    status: Status
    max_score: float
    reason: str = ""
    score: float | None = None
    late_penalty: float = 0.0
    late_note: str = ""
    submitted: datetime | None = None
    exercises: tuple[Verdict, ...] = ()
    comments: dict[Place, str] = field(default_factory=dict)  # the marker's
    personal_id: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def doubts(self) -> dict[str, list[str]]:
        """The exercises that a person must settle, by cause."""
        causes: dict[str, list[str]] = {}
        for each in self.exercises:
            if each.doubt:
                causes.setdefault(each.doubt, []).append(each.name)
        return causes


def class_results(folder: ClassFolder, assignment: str) -> list[Result]:
    """One result for each student of the roster or of submitted/, in order of id."""
    with folder.gradebook() as gradebook:
        people = select(api.Student.id, api.Student.first_name, api.Student.last_name)
        names = {id: " ".join(filter(None, parts)) for id, *parts in gradebook.db.execute(people)}
        book = Book(gradebook, assignment)
        records, grades, comments = book.records(), book.grades(), book.comments()
    tests = digest_of_tests(folder, assignment)
    rules = LateRules(folder, assignment)
    submitted = set(folder.submitters(assignment))
    max_score = round(sum(book.possible.values()), 6)

    def result_of(student: str) -> Result:
        result = Result(student, names.get(student, ""), "pending", max_score)
        if student not in submitted:
            return replace(result, status="missing", reason="Nothing was handed in.")
        result = replace(result, submitted=rules.assess(student, 0, max_score).submitted)
        record = records.get(student, Record())
        if cause := why_stale(folder, assignment, student, record, tests, grades[student]):
            return replace(result, reason=f"{cause} Run 'lmcourse grade {assignment}'.")
        if record.unreadable:
            return replace(result, status="unreadable", reason=record.unreadable)
        exercises = tuple(
            _with_mark(
                verdict, grades[student][place], book.possible[place], record.sheets.get(place)
            )
            for place, verdict in record.verdicts.items()
        )
        earned = sum(each.points or 0.0 for each in exercises)
        late = rules.assess(student, earned, max_score)
        said: dict[Place, str | None] = {
            place: each.comment for place, each in record.sheets.items()
        }
        said |= {place: each.manual_comment for place, each in comments[student].items()}
        result = replace(
            result,
            score=round(float(earned - late.penalty), 6),
            late_penalty=late.penalty,
            late_note=late.note,
            exercises=exercises,
            comments={place: text for place, text in said.items() if text},
            personal_id=record.personal_id,
            notes=tuple(record.notes),
        )
        reasons = [f"{', '.join(names)}: {cause}" for cause, names in result.doubts.items()]
        if unmarked := [each.name for each in exercises if each.is_pending and not each.doubt]:
            reasons.append(f"To be marked: {', '.join(unmarked)}.")
        return replace(result, status="pending" if reasons else "graded", reason=" ".join(reasons))

    return [result_of(student) for student in sorted({*folder.submitters(), *names})]


def standing(assignment: str, results: list[Result]) -> str:
    """How many have each status, and which command those that are pending wait for."""
    counts = sorted(Counter(result.status for result in results).items())
    listed = ", ".join(f"{count} {status}" for status, count in counts)
    line = f"{assignment}: {listed or 'no students'}."
    if waiting := sum(each.status == "pending" and each.score is None for each in results):
        line += f" Not graded yet: {waiting}; run 'lmcourse grade {assignment}'."
    if doubted := sum(bool(each.doubt) for result in results for each in result.exercises):
        line += f" To settle: {doubted}; run 'lmcourse settle {assignment}'."
    return line


def _with_mark(verdict: Verdict, grade: Grade, most: float, sheet: Sheet | None) -> Verdict:
    verdict = replace(verdict, points=grade.auto_score, max_points=most)
    if grade.is_open:
        return verdict
    if (grade.manual_score or 0) > most:
        doubt = f"It was marked {grade.manual_score:g}, and is now worth {most:g}."
        return replace(verdict, doubt=doubt, earlier=grade.manual_score)
    if (grade.manual_score or 0) < 0:
        return replace(verdict, doubt=f"It was marked {grade.manual_score:g}, which is below 0.")
    by_hand, marks = grade.score != grade.auto_score, sheet.marks.values() if sheet else ()
    # Points that were typed, with no item ticked, say nothing of the items.
    ticked = (
        each["met"]
        for each in marks
        if each["points"] == grade.manual_score and (each["met"] or not each["points"])
    )
    if sheet and (met := next(ticked, None)) is not None:
        rubric = tuple((item, at in met) for at, item in enumerate(sheet.items))
        verdict = replace(verdict, rubric=rubric)
    return replace(verdict, points=grade.score, doubt="", earlier=None, by_hand=by_hand)
