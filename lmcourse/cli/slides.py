"""The command that makes lecture slides."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from lmcourse import materials
from lmcourse.cli.classroom import PANEL
from lmcourse.errors import CourseError

app = typer.Typer()


@app.command(rich_help_panel=PANEL)
def slides(
    name: Annotated[str, typer.Argument(help="A chapter's number or name, or a notebook's path.")],
    minutes: Annotated[int, typer.Option(min=1, help="The length of each of two lectures.")] = 50,
) -> None:
    """Make a deck from a chapter, with the prose as the speaker's notes."""
    from lmcourse.classroom.folder import ClassFolder
    from lmcourse.slides.deck import executed, write_deck

    root, folders = Path.cwd(), [materials.COURSE]
    with suppress(CourseError):  # outside a class, there are only the shipped chapters
        folder = ClassFolder.here()
        root, folders = folder.root, list(folder.chapter_folders)
    chapters = {path.stem: path for each in reversed(folders) for path in each.glob("*.ipynb")}
    is_path = Path(name).is_file()
    if not is_path and Path(name).name != name:
        raise CourseError(f"There is no notebook at {Path(name).absolute()}. Check the path.")
    chapter = (
        Path(name) if is_path else chapters[materials.full_name(name, sorted(chapters), "chapter")]
    )
    output = root / "slides" / f"{chapter.stem}.html"
    write_deck(chapter, executed(chapter), output, minutes)
    typer.echo(f"Wrote {output}. In a browser, S opens the notes, and printing gives a handout.")
