"""The command by which a person decides the scores that the grader could not be sure of."""

import sys
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from lmcourse.cli.classroom import PANEL, Name
from lmcourse.errors import CourseError

if TYPE_CHECKING:
    from lmcourse.grading.results import Result
    from lmcourse.grading.settling import Desk
    from lmcourse.verdict import Verdict

app = typer.Typer()
_MAX_LINES = 30


@app.command(rich_help_panel=PANEL)
def settle(
    name: Name,
    student: Annotated[str | None, typer.Argument(help="An id or name; by default all.")] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Make each pending score final as it stands.")
    ] = False,
    set_to: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="EXERCISE=POINTS", help="Give a student these points."),
    ] = None,
) -> None:
    """See why each score is pending, then accept it or set it."""
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.classroom.students import Roster
    from lmcourse.grading.results import class_results, standing
    from lmcourse.grading.settling import Desk, proposed

    folder = ClassFolder.here()
    name = folder.assignment(name)
    student = Roster(folder).one(student).id if student else None
    results = [each for each in class_results(folder, name) if student in (None, each.student)]
    if student and not results[0].exercises:
        way_out = "" if results[0].status == "pending" else " Enter any score for it in your LMS."
        raise CourseError(f"There is no score of {student} to settle. {results[0].reason}{way_out}")
    if set_to and not student:
        raise CourseError(f"Name the student: lmcourse settle {name} STUDENT --set {set_to[0]}")
    desk = Desk(folder, name)
    cases = [(result, each) for result in results for each in result.exercises if each.doubt]
    if accept or set_to:
        accepted = [
            (*case, points)
            for case in cases
            if accept and (points := proposed(case[1])) is not None
        ]
        decisions = accepted + [(results[0], *_given(results[0], each)) for each in set_to or []]
        desk.settle(decisions)
        typer.echo(f"Scores entered: {len(decisions)}.")
        if accept and (left := len(cases) - len(accepted)):
            typer.echo(f"Left, since there is no one score to accept: {left}.")
    else:
        for number, (result, verdict) in enumerate(cases, 1):
            typer.echo(f"[{number} of {len(cases)}] {_described(desk, result, verdict)}\n")
            if not _decide(desk, result, verdict):
                typer.echo("\nWithout a keyboard, use --accept or STUDENT --set EXERCISE=POINTS.")
                break
    typer.echo(standing(name, class_results(folder, name)))


def _given(result: "Result", typed: str) -> tuple["Verdict", float]:
    from lmcourse.grading.settling import points_from

    name, equals, points = typed.rpartition("=")
    named = [
        each for each in result.exercises if name in (each.name, f"{each.notebook}/{each.name}")
    ]
    if not equals or len(named) != 1:
        known = ", ".join(
            f"{each.notebook}/" * (len(named) > 1) + each.name for each in named or result.exercises
        )
        raise CourseError(f"Write --set EXERCISE=POINTS, with one of: {known}.")
    return named[0], points_from(points)


def _described(desk: "Desk", result: "Result", verdict: "Verdict") -> str:
    evidence = desk.evidence(result.student, verdict)
    work = "\n\n".join(evidence.texts).splitlines()
    lines = [
        f"{result.student} {result.name}".strip() + f", {verdict.name}",
        f"  Why: {verdict.doubt}",
        *([f"  The grader said: {verdict.message}"] if verdict.message else []),
        *(f"  Not used: {file}" for file in evidence.files),
        *textwrap.indent("\n".join(work[:_MAX_LINES]), "  | ", bool).splitlines(),
        *(["  | …"] if work[_MAX_LINES:] else []),
    ]
    # This comes from students, so it is not to be taken for terminal codes.
    return "\n".join("".join(filter(str.isprintable, line.expandtabs()))[:2000] for line in lines)


def _decide(desk: "Desk", result: "Result", verdict: "Verdict") -> bool:
    """Ask until there is a decision, and enter it at once. False if nobody is there to ask."""
    from lmcourse.grading.settling import points_from, proposed

    points = proposed(verdict)
    accepting = "" if points is None else f"a accepts {points:g}; "
    while True:
        typer.echo(f"  Points of {verdict.max_points:g} ({accepting}Enter skips): ", nl=False)
        if not (line := sys.stdin.readline()).strip():
            return bool(line)
        try:
            is_accepted = line.strip().casefold() == "a" and points is not None
            given = (points or 0.0) if is_accepted else points_from(line.strip())
            desk.settle([(result, verdict, given)])
            return True
        except CourseError as error:
            typer.echo(f"  {error}")
