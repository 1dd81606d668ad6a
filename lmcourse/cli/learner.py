"""Commands for a learner's workspace."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from lmcourse.errors import CourseError

app = typer.Typer()
PANEL = "Learning"
Name = Annotated[str, typer.Argument(metavar="NAME", help="An assignment: its name or number.")]
Where = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="By default, the nearest workspace."),
]


@app.command(rich_help_panel=PANEL, context_settings={"ignore_unknown_options": True})
def start(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DIR",
            help="Your workspace; by default the nearest one, or a new folder 'workspace'. "
            "Other options, such as --no-browser and --port 8890, go to JupyterLab.",
            show_default=False,
        ),
    ] = None,
    no_lab: Annotated[bool, typer.Option("--no-lab", help="Only lay out the files.")] = False,
) -> None:
    """Lay out the course in your workspace and open JupyterLab. Your work is never overwritten."""
    from lmcourse.workspace.folder import Workspace
    from lmcourse.workspace.layout import lay_out

    if not no_lab and not find_spec("jupyterlab"):
        raise CourseError(
            "JupyterLab is not installed here. In the handout's folder, run: "
            "python -m pip install -r requirements.txt"
        )
    directory, options = _directory_and_options(words or [])
    workspace = Workspace.make(directory)
    is_new = not workspace.given.exists()
    changes = lay_out(workspace)
    typer.echo(f"Your workspace is {workspace.root}")
    for heading, paths in [
        ("Added", [] if is_new else changes.added),
        ("Put back, because they were missing", changes.restored),
        ("Refreshed to the new edition", changes.refreshed),
        ("Kept with your edits ('lmcourse fresh PATH' gives the new edition)", changes.kept),
    ]:
        if paths:
            typer.echo("\n  ".join([f"{heading}:", *(path.as_posix() for path in paths)]))
    if not no_lab:
        typer.echo("Opening JupyterLab. To stop it, press Ctrl-C here twice.")
        from lmcourse.workspace.lab import open_lab

        open_lab(workspace, options)


@app.command(rich_help_panel=PANEL)
def progress(
    directory: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="By default, the nearest workspace.")
    ] = None,
    seconds: Annotated[
        int, typer.Option(min=1, max=3600, help="How long one cell may run before it is stopped.")
    ] = 10,
) -> None:
    """Show each assignment's score, your open mistakes and the next step."""
    from lmcourse.workspace.folder import Workspace
    from lmcourse.workspace.progress import standings
    from lmcourse.workspace.wording import describe

    def announce(names: list[str]) -> None:
        which = names[0] if len(names) == 1 else f"{len(names)} assignments"
        typer.echo(f"Running {which}...\n", err=True)

    workspace = Workspace.find(directory)
    typer.echo(describe(workspace, standings(workspace, seconds, announce)))


@app.command(rich_help_panel=PANEL)
def mark(
    name: Name,
    points: Annotated[
        list[float] | None,
        typer.Option(help="Record this without being asked; once for each written answer."),
    ] = None,
    directory: Where = None,
) -> None:
    """Mark your own written answers, beside the model answer and the rubric."""
    from lmcourse.workspace import marks
    from lmcourse.workspace.attempt import Attempt
    from lmcourse.workspace.folder import Workspace
    from lmcourse.workspace.wording import for_marking

    workspace = Workspace.find(directory)
    name = workspace.assignment(name)
    questions = marks.written_answers(workspace, Attempt.read(workspace, name))
    answered = [each for each in questions if each.answer]
    if not questions:
        raise CourseError(f"{name} has no written question.")
    if not answered:
        raise CourseError(f"Write your answer in {name} and save the notebook, then mark it.")
    if points and len(points) != len(answered):
        which = ", ".join(each.name for each in answered)
        raise CourseError(f"Give --points once for each written answer, in order: {which}.")
    for number, written in enumerate(answered):
        model, rubric = marks.model_and_rubric(name, written)
        if not points:
            typer.echo(for_marking(written, model, rubric))
        given = points[number] if points else _ask_points(written.max_points, written.points)
        if given is not None:
            marks.record_mark(workspace, name, written, given)
            typer.echo(f"Recorded {given:g} / {written.max_points:g} for {written.name}.")


@app.command(rich_help_panel=PANEL)
def solution(name: Name, directory: Where = None) -> None:
    """Put the explained solution of an assignment beside your own notebook."""
    from lmcourse.workspace.folder import Workspace
    from lmcourse.workspace.layout import outdated_files
    from lmcourse.workspace.solution import place_solution

    workspace = Workspace.find(directory)
    name = workspace.assignment(name)
    typer.echo(f"The solution is {place_solution(workspace, name)}")
    if outdated_files(workspace, Path("exercises", name)):
        typer.echo(
            f"It is of a newer edition than your assignment. 'lmcourse fresh {name}' gives you "
            "that edition and its checks, and keeps your work."
        )


@app.command(rich_help_panel=PANEL)
def fresh(
    name: Name,
    chapter: Annotated[
        bool, typer.Option("--chapter", help="The chapter, and not its assignment.")
    ] = False,
    directory: Where = None,
) -> None:
    """Get a new copy of an assignment or a chapter. The old one is kept beside it."""
    from lmcourse.workspace.folder import Workspace
    from lmcourse.workspace.layout import named_part, start_afresh

    workspace = Workspace.find(directory)
    part = named_part(workspace, name, chapter)
    old = start_afresh(workspace, part)
    typer.echo(f"{workspace.root / part} is as new.")
    typer.echo(f"Your work is kept in {old}" if old else "You had not edited it.")
    typer.echo(
        "If it is open in the JupyterLab of 'lmcourse start', which saves as you type, choose "
        "File > Reload Notebook from Disk.\nIn any other editor, first save what is unsaved "
        "under another name."
    )


@app.command(hidden=True, context_settings={"allow_extra_args": True})
def practice() -> None:
    raise CourseError("Practice is in the notebook. Run 'import lmcourse; lmcourse.practice(5)'.")


def _ask_points(most: float, present: float | None) -> float | None:
    keeps = "leaves it unmarked" if present is None else f"keeps {present:g}"
    question = f"Your points, from 0 to {most:g} (Enter {keeps})"
    while typed := typer.prompt(question, default="", show_default=False).strip():
        with suppress(ValueError):
            if 0 <= (points := float(typed.replace(",", "."))) <= most:
                return points
    return None


def _directory_and_options(words: list[str]) -> tuple[Path | None, list[str]]:
    directories, options = [], []
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-") or _takes_value(before):
            options.append(word)
        else:
            directories.append(word)
    if len(directories) > 1:
        raise CourseError(
            f"Name one folder, not {' and '.join(directories)}. Put a name with spaces in quotes."
        )
    return (Path(directories[0]) if directories else None), options


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from lmcourse.workspace.lab import is_flag

    return not is_flag(word)
