"""Scores that the grader could not be sure of, and what a person needs in order to decide them."""

from dataclasses import dataclass
from functools import cache

from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError
from lmcourse.grading.gradebook import Book
from lmcourse.grading.marks import enter
from lmcourse.grading.preparing import class_assignment
from lmcourse.grading.results import Result
from lmcourse.grading.versions import submitted_files
from lmcourse.runner.doubts import cells_of
from lmcourse.runner.finding import Found, find_work
from lmcourse.runner.prose import stray_prose
from lmcourse.verdict import Place, Verdict


@dataclass(frozen=True)
class Evidence:
    texts: list[str]  # what the student wrote for the exercise, or may have
    files: list[str]  # that the grader did not use, from the class's root


class Desk:
    def __init__(self, folder: ClassFolder, name: str) -> None:
        self._folder, self._name = folder, name
        self.assignment = class_assignment(folder, name)
        self._found = cache(self._find)

    def evidence(self, student: str, verdict: Verdict) -> Evidence:
        found, texts = self._found(student), []
        for work in (each for each in found.works if each.source.name == verdict.notebook):
            cell = next(each for each in work.source.graded if each.name == verdict.name)
            if cell.is_test:
                texts = [each.text for each in cells_of(work, cell) if each.is_worked]
            else:
                answer = cell.is_answer and work.answer(cell)
                texts = [answer] if answer else stray_prose(work)
        place = self._folder.submitted.relative_to(self._folder.root) / student / self._name
        return Evidence(texts, [(place / each).as_posix() for each in found.unread])

    def settle(self, decisions: list[tuple[Result, Verdict, float]]) -> None:
        """Enter the points, all or none."""
        marks: dict[str, dict[Place, float]] = {}
        for result, verdict, points in decisions:
            if not 0 <= points <= verdict.max_points:
                raise CourseError(f"{verdict.name} earns from 0 to {verdict.max_points:g} points.")
            marks.setdefault(result.student, {})[verdict.place] = points
        with self._folder.gradebook() as gradebook:
            enter(Book(gradebook, self._name), marks)

    def _find(self, student: str) -> Found:
        return find_work(self.assignment, submitted_files(self._folder, self._name, student), {})


def proposed(verdict: Verdict) -> float | None:
    """What accepting gives: the grader's points, or the mark that a person gave before."""
    if verdict.points is not None:
        return verdict.points
    return verdict.earlier if (verdict.earlier or 0) <= verdict.max_points else None


def points_from(typed: str) -> float:
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise CourseError(f"'{typed}' is not a number of points.") from None
