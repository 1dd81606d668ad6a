"""Commands that set a class up: its folder, its students, its handout and its deadlines."""

from pathlib import Path
from typing import Annotated

import typer

from lmcourse.errors import CourseError

app = typer.Typer()
PANEL = "Teaching"
Name = Annotated[str, typer.Argument(metavar="NAME", help="An assignment: its name or number.")]
Who = Annotated[str, typer.Argument(help="An id, login, email or full name.")]
TimeZone = Annotated[
    str | None,
    typer.Option(
        metavar="ZONE",
        help="The class's time zone, such as Europe/Paris; remembered. By default this computer's.",
    ),
]


@app.command(rich_help_panel=PANEL)
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take this assignment and not all; may be repeated."),
    ] = None,
) -> None:
    """Make a class: a plain nbgrader course with the assignments generated."""
    from lmcourse.classroom import create

    folder = create.init(directory, only or None)
    typer.echo(f"Made a class in {folder.root}. Assignments: {len(folder.assignments())}.")
    typer.echo("Only your account can open it.")
    typer.echo("Next, inside it: 'lmcourse roster FILE' and 'lmcourse release'.")


@app.command(rich_help_panel=PANEL)
def roster(
    file: Annotated[
        Path | None,
        typer.Argument(help="Your LMS's gradebook or worksheet, or a plain list."),
    ] = None,
) -> None:
    """Import a class list. Without FILE, show who is in the class."""
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.classroom.students import Roster

    folder = ClassFolder.here()
    if file is None:
        students = Roster(folder).students.values()
        lines = sorted(f"{each.id:<16} {each.name:<30} {each.email}".rstrip() for each in students)
        typer.echo("\n".join(lines) or "The class has no students yet.")
        return

    from lmcourse.classroom.changes import changing
    from lmcourse.lms.class_list import ClassList
    from lmcourse.lms.enrolment import enrol
    from lmcourse.lms.systems import Systems

    with changing(folder) as changes:
        systems = Systems(folder)
        said = enrol(changes, ClassList(file, systems.every))
        systems.roster.save(changes)
    typer.echo("\n".join(said))


@app.command(rich_help_panel=PANEL)
def remove_student(student: Who) -> None:
    """Remove a student who was added by mistake, keeping a copy of their work and marks."""
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.lms import removal

    with changing(ClassFolder.here()) as changes:
        who, kept = removal.remove_student(changes, student)
    typer.echo(f"Removed {who}. Their work, and the gradebook as it was, are in {kept}")


@app.command(rich_help_panel=PANEL)
def release(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all assignments.")
    ] = None,
) -> None:
    """Regenerate the assignments and write the students' handout."""
    from lmcourse.classroom import handout
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.folder import ClassFolder

    folder = ClassFolder.here()
    chosen = sorted({folder.assignment(name) for name in names or folder.assignments()})
    with changing(folder) as changes:
        path, other_files = handout.release(changes, chosen)
    typer.echo(f"Wrote {path} with the chapters, the data and: {', '.join(chosen)}")
    typer.echo(f"Wrote {path.with_name(handout.COLAB)} with the same notebooks, for Colab.")
    if other_files:
        typer.echo(f"Students also get these files: {', '.join(other_files)}")


@app.command(rich_help_panel=PANEL)
def due(
    name: Name,
    when: Annotated[
        str | None,
        typer.Argument(help='Such as "2027-02-01 17:00"; a date alone means its end; or "none".'),
    ] = None,
    timezone: TimeZone = None,
) -> None:
    """Set an assignment's due date, or show it with its extensions."""
    from lmcourse.classroom import late
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.clock import Clock
    from lmcourse.classroom.folder import ClassFolder

    folder = ClassFolder.here()
    name = folder.assignment(name)
    with changing(folder) as changes:
        clock = Clock(folder, timezone)
        if when is not None:
            time = None if when == "none" else clock.read(when, name, is_due=True)
            changes.assignment(name).duedate = time
        clock.remember(changes)
    rules = late.LateRules(folder, name)
    typer.echo(
        f"{name} is due {clock.show(rules.due)}." if rules.due else f"{name} has no due date."
    )
    typer.echo(_in_force(rules.policy))
    for student, until in sorted(rules.extensions.items()):
        typer.echo(f"  {student}: {'never late' if until == late.EXCUSED else clock.show(until)}")
    try:
        rules.check_times()
    except CourseError as error:
        typer.echo(f"Before {name} can be graded: {error}")


@app.command(rich_help_panel=PANEL)
def late_policy(
    per_day: Annotated[
        float | None, typer.Option(min=0, max=100, help="Percent of the points, per day begun.")
    ] = None,
    at_most: Annotated[float, typer.Option(min=0, max=100, help="The largest percentage.")] = 100,
    grace: Annotated[int, typer.Option(min=0, max=100_000, help="Minutes that cost nothing.")] = 0,
) -> None:
    """Set what late work loses from its final score. Without options, show it."""
    from lmcourse.classroom import late
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.folder import ClassFolder

    folder = ClassFolder.here()
    if per_day is not None:
        with changing(folder) as changes:
            late.set_policy(changes, late.Policy(per_day, at_most, grace))
    elif (at_most, grace) != (100, 0):
        raise CourseError("Give the whole policy, as in --per-day 10 --at-most 50 --grace 15.")
    typer.echo(_in_force(late.policy_of(folder)))


def _in_force(policy: object) -> str:
    return f"Late work loses {policy}." if policy else "No late policy is set."


@app.command(rich_help_panel=PANEL)
def extend(
    name: Name,
    student: Who,
    until: Annotated[
        str, typer.Argument(help='Their new due date, "forever" to excuse any lateness, or "none".')
    ],
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="Of this time, and of a class that has none yet."),
    ] = None,
) -> None:
    """Give one student a later due date, before or after they hand in."""
    from lmcourse.classroom import late
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.clock import Clock
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.classroom.students import Roster

    folder = ClassFolder.here()
    name = folder.assignment(name)
    with changing(folder) as changes:
        who, clock = Roster(folder).one(student), Clock(folder, timezone)
        if until == "none":
            time, outcome = late.NONE, "has no extension"
        elif until == "forever":
            time, outcome = late.EXCUSED, "is never late"
        else:
            time = clock.read(until, name, who.id, is_due=True)
            outcome = f"has until {clock.show(time)}"
            if (usual := late.LateRules(folder, name).due) and time < usual:
                raise CourseError(
                    f"{clock.show(time)} is before the due date, {clock.show(usual)}."
                )
        late.due_dates(changes, late.EXTENSIONS, name)[who.id] = time.isoformat()
        if not (timezone and folder.read_record("clock").get("zone")):
            clock.remember(changes)
    typer.echo(f"In {name}, {who} {outcome}.")
