"""Commands that bring work in from an LMS and send results back."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lmcourse.cli.classroom import PANEL, Name, TimeZone
from lmcourse.errors import CourseError

if TYPE_CHECKING:
    from lmcourse.lms.collect import Collection

app = typer.Typer()


class Format(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"


@app.command(rich_help_panel=PANEL)
def collect(
    name: Name,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="ZIP_OR_DIR", help="A Canvas or Moodle download, or a folder for each student."
        ),
    ],
    times: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="When each student handed in: Moodle's worksheet, or a table of id and submitted.",
        ),
    ] = None,
    timezone: TimeZone = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take this as the newest work, even if it seems older.")
    ] = False,
) -> None:
    """File the students' work under submitted/, and list what could not be placed."""
    from lmcourse.classroom.changes import changing
    from lmcourse.classroom.clock import Clock
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.classroom.students import some
    from lmcourse.lms.archive import Damaged
    from lmcourse.lms.collect import Collection

    folder = ClassFolder.here()
    name = folder.assignment(name)
    with changing(folder) as changes:
        clock = Clock(folder, timezone)
        done = Collection(changes, name, clock, force)
        try:
            done.run(source, times)
        except Damaged as error:
            raise CourseError(f"{error}. Nothing was collected. Download it again.") from error
        clock.remember(changes)
        if not done.counts:
            raise CourseError("\n".join([f"Nothing in {source} could be placed.", *_faults(done)]))

    counts = ", ".join(f"{done.counts[kind]} {kind}" for kind in ("new", "changed", "unchanged"))
    lines = [f"{name}: {counts}.", *done.notes]
    lines += [f"{remark}: {some(whom)}" for remark, whom in done.remarks.items() if whom]
    if times:
        lines.append(f"Times without a zone were read in {clock.name}.")
    typer.echo("\n".join([*lines, *_faults(done), f"What became of every file: {done.log}"]))


def _faults(done: "Collection") -> Iterator[str]:
    from lmcourse.classroom.students import some
    from lmcourse.lms.archive import LITTER

    if litter := [each.place for each in done.entries if each.reason == LITTER]:
        yield f"Skipped {len(litter)} {LITTER}: {some(litter, 3)}"
    shown: Counter[tuple[str, str]] = Counter()
    for each in done.entries:
        shown[each.student, each.reason] += 1
        if each.reason not in ("", LITTER) and shown[each.student, each.reason] <= 20:
            yield f"{'Placed' if each.placed_as else 'Not placed'}: {each.place}: {each.reason}."


@app.command(rich_help_panel=PANEL)
def report(
    name: Name,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, reports/NAME.html.")
    ] = None,
) -> None:
    """Write one offline page on how the class did."""
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.grading.results import standing
    from lmcourse.report.page import write_report

    folder = ClassFolder.here()
    name = folder.assignment(name)
    output = output or folder.root / "reports" / f"{name}.html"
    results = write_report(folder, name, output)
    typer.echo(f"Wrote {output}\n{standing(name, results)}")


@app.command(rich_help_panel=PANEL)
def export(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="By default all that were collected; for Moodle, the last one collected.",
        ),
    ] = None,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.csv,
    output: Annotated[Path, typer.Option(metavar="FILE")] = Path("grades.csv"),
    scale: Annotated[bool, typer.Option(help="Scale scores to the LMS's maximum.")] = True,
) -> None:
    """Write the grades for a spreadsheet, Canvas or Moodle, and pack the feedback beside them."""
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.lms import export as exporting

    folder = ClassFolder.here()
    chosen = sorted({folder.assignment(name) for name in names or []})
    with folder.lock():
        typer.echo("\n".join(exporting.export(folder, chosen, format.value, output, scale)))
