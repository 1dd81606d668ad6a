"""The ``lmcourse`` command. Each command imports its work when it runs, so --help is instant."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from lmcourse.cli import classroom, exams, grade, learner, marking, settle, slides, submissions
from lmcourse.cli.console import spell_missing_symbols
from lmcourse.errors import CourseError, cause_of


class Commands(TyperGroup):
    """Prepares the process for any command, and shows an error of the user's as a sentence."""

    def invoke(self, ctx: Any) -> Any:
        spell_missing_symbols()
        # jsonschema would spend a second building this optional parser, for a format (IRIs) that
        # no notebook uses. It does without a module that it cannot import.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            typer.echo(f"Error: {cause_of(error)}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=Commands,
    help="Learn and teach linear regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (learner, classroom, submissions, grade, settle, marking, exams, slides):
    app.add_typer(commands.app)
