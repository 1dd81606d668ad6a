"""What people entered: a mark stays while all that it was given for is unchanged."""

from collections.abc import Sequence
from dataclasses import replace

from lmcourse.grading.gradebook import Book, Comment, Grade
from lmcourse.grading.grader import Graded
from lmcourse.grading.records import Record
from lmcourse.verdict import Place, Verdict

EARLIER = "On an earlier version of this answer"
_CLOCK_TICK = 0.01  # seconds by which a file's time may lag


def write_batch(book: Book, batch: Sequence[Graded], before: dict[str, Record]) -> None:
    """Store new scores. ``before`` has the records that the marks were given under."""
    students = [each.student for each in batch]
    with book.writing():
        book.add_rows(students, [each.student for each in batch if each.record.verdicts])
        grades, comments = book.grades(students), book.comments(students)
        times = book.marked_at(row for rows in grades.values() for row in rows.values())
        for graded in batch:
            student = graded.student
            earlier = before.get(student, Record())
            record = _merged(graded, earlier, grades[student], comments[student], times)
            book.write_record(student, record)
        book.write_rows(
            (row for rows in grades.values() for row in rows.values()),
            (row for rows in comments.values() for row in rows.values()),
        )


def enter(book: Book, marks: dict[str, dict[Place, float]]) -> None:
    """Store a person's points, as Formgrader does."""
    with book.writing():
        grades = book.grades(marks)
        book.write_rows(
            replace(grades[student][place], manual_score=points, needs_manual_grade=False)
            for student, given in marks.items()
            for place, points in given.items()
        )


def _merged(
    graded: Graded,
    before: Record,
    grades: dict[Place, Grade],
    comments: dict[Place, Comment],
    times: dict[str, float],
) -> Record:
    """Updates the rows, and returns the record with the reason for each mark that is withdrawn."""
    record = graded.record
    if not record.verdicts:  # the marks wait, for a version that can be read
        for grade in grades.values():
            grade.auto_score, grade.needs_manual_grade = None, grade.manual_score is None
        kept = replace(before, tests=record.tests, settings=record.settings, autograded="")
        return replace(kept, content=record.content, unreadable=record.unreadable)
    is_new = record.content != before.content
    changed = {
        place
        for place, answer in record.answers.items()
        if is_new and before.answers.get(place, answer) != answer
    }
    verdicts, withdrawn = dict(record.verdicts), {}
    for place, grade in grades.items():
        verdict, old = verdicts[place], before.verdicts.get(place)
        seen = is_new and times.get(grade.row, 0) > graded.arrived + _CLOCK_TICK
        if seen:
            changed.discard(place)
        other = _else_changed(verdict, grade, record, before, seen)
        if not grade.is_marked:
            if old and old.earlier is not None and grade.is_open:
                verdict = replace(verdict, doubt=old.doubt, earlier=old.earlier)
        elif what := "The answer" if place in changed else other:
            withdrawn[place] = grade.score
            doubt = f"{what} has changed since it was marked {grade.score:g}."
            verdict = replace(verdict, doubt=doubt, earlier=grade.score)
            grade.manual_score = grade.extra_credit = None
        verdicts[place], grade.auto_score = verdict, verdict.points
        grade.needs_manual_grade = verdict.is_pending and grade.manual_score is None
    for place, comment in comments.items():
        comment.auto_comment = "No response." if place in graded.blank else None
        if place in changed:
            comment.manual_comment = _dated(comment.manual_comment, withdrawn.get(place))
    sheets = {
        place: each for place, each in before.sheets.items() if place not in changed | {*withdrawn}
    }
    return replace(record, verdicts=verdicts, sheets=sheets)


def _else_changed(new: Verdict, grade: Grade, record: Record, before: Record, seen: bool) -> str:
    """What a mark rested on, other than the answer, and is no longer so."""
    if (old := before.verdicts.get(new.place)) is None:
        return ""
    if old.max_points and old.max_points != new.max_points:
        return f"Its worth, which was {old.max_points:g},"
    if seen or new.written:
        return ""
    has_new_id = before.personal_id not in (None, record.personal_id)
    if new.student_id and (has_new_id or before.personal_data not in ("", record.personal_data)):
        return "The personal data"
    if old.points is not None and new.points not in (old.points, grade.score):
        return "The result of its test"
    return ""


def _dated(comment: str | None, mark: float | None) -> str | None:
    """The marker's comment, kept in sight but plainly about another text."""
    if not comment or (mark is None and comment.startswith(EARLIER)):
        return comment
    return f"{EARLIER}{'' if mark is None else f', marked {mark:g}'}: {comment}"
