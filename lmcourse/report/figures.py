"""The counts that the report shows."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median, quantiles

from lmcourse.grading.results import Result
from lmcourse.verdict import Verdict


@dataclass(frozen=True)
class Distribution:
    is_final: bool  # otherwise it has the autograded points only
    out_of: float
    bins: list[tuple[str, int]]
    median: float
    mean: float
    quartiles: tuple[float, float]


@dataclass(frozen=True)
class ExerciseRow:
    name: str
    points: float
    shares: dict[str, int]  # "passed", "named", "wrong" and "blank", in that order
    written: bool
    mean: float | None  # of those that have a mark
    unmarked: int


@dataclass(frozen=True)
class MistakeRow:
    exercise: str
    name: str
    message: str
    section: str
    count: int


def distribution(scored: list[Result]) -> Distribution:
    """While answers wait for marks, totals would mix marked and unmarked work, so none is used."""
    is_final = all(result.status == "graded" for result in scored)
    if is_final:
        scores, out_of = [result.score or 0.0 for result in scored], scored[0].max_score
    else:
        automatic = [[each for each in result.exercises if not each.written] for result in scored]
        scores = [sum(each.points or 0.0 for each in exercises) for exercises in automatic]
        out_of = sum(each.max_points for each in automatic[0])
    top = max(out_of, *scores)
    width = max(1, math.ceil(top / 20))
    counts = Counter(int(score // width) for score in scores)
    bins = [(str(index * width), counts[index]) for index in range(int(top // width) + 1)]
    low, _, high = quantiles(scores, method="inclusive") if scores[1:] else scores * 3
    return Distribution(is_final, out_of, bins, median(scores), fmean(scores), (low, high))


def exercise_rows(scored: list[Result]) -> list[ExerciseRow]:
    by_place = defaultdict(list)
    for result in scored:
        for each in result.exercises:
            by_place[each.place].append(each)
    rows = []
    for (_, name), attempts in by_place.items():
        shares = dict.fromkeys(("passed", "named", "wrong", "blank"), 0)
        for each in attempts:
            shares[_share(each)] += 1
        marks = [each.points for each in attempts if each.points is not None]
        first, mean = attempts[0], fmean(marks) if marks else None
        unmarked = len(attempts) - len(marks)
        rows.append(ExerciseRow(name, first.max_points, shares, first.written, mean, unmarked))
    return rows


def mistake_rows(scored: list[Result]) -> list[MistakeRow]:
    """The named mistakes, commonest first."""
    makers = defaultdict(list)
    for result in scored:
        for each in result.exercises:
            if each.mistake and not each.has_full_points:
                makers[each.name, each.mistake].append(each)
    rows = []
    for (exercise, mistake), made in makers.items():
        # The shortest has no preamble about hidden problems.
        message = min((each.message for each in made), key=len)
        rows.append(MistakeRow(exercise, mistake, message, made[0].section, len(made)))
    return sorted(rows, key=lambda row: -row.count)


def missed_items(scored: list[Result]) -> list[tuple[str, str, int, int]]:
    """Each rubric item's question, its text, how many missed it and of how many; most first."""
    marks = defaultdict(list)
    for each in (each for result in scored for each in result.exercises):
        for item, is_met in each.rubric:
            marks[each.name, item].append(is_met)
    rows = [(*key, met.count(False), len(met)) for key, met in marks.items() if not all(met)]
    return sorted(rows, key=lambda row: -row[2] / row[3])


def _share(attempt: Verdict) -> str:
    if attempt.has_full_points and (attempt.max_points or attempt.passed):
        return "passed"
    if attempt.mistake:
        return "named"
    return "wrong" if attempt.attempted else "blank"
