"""The handout: all that a student needs, and nothing that gives an answer away."""

import re
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from lmcore import datasets
from lmcourse import materials
from lmcourse.classroom.colab import colab_notebooks
from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.generate import generate
from lmcourse.classroom.wheel import contents_of, library, student_wheel, zipped
from lmcourse.errors import CourseError
from lmcourse.materials import SOLUTION_NOTE
from lmcourse.records import replacing

PRIVATE = re.compile(
    rf'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"{SOLUTION_NOTE}"'.encode(), re.IGNORECASE
)
_REQUIREMENTS = "--only-binary :all:\n-c constraints.txt\n./{}[lab]\n"
COLAB = "colab.zip"
FOR_STUDENTS = Path(__file__).parent / "for_students"


def release(folder: ClassFolder, names: Sequence[str]) -> tuple[Path, list[str]]:
    """Regenerate the assignments and write both zips. The caller holds the class's lock.

    Also returns the class's own files in it, other than assignments and checks, for a last look.
    """
    if not names:
        raise CourseError(f"There is no assignment in {folder.solutions} to release.")
    before = folder.journal.with_name("exercises")  # deleted when the lock is freed
    folder.exercises.mkdir(exist_ok=True)
    shutil.copytree(folder.exercises, before)
    try:
        return _write(folder, names)
    except BaseException:
        # Or nbgrader's exchange would hand out what was refused here.
        shutil.move(folder.exercises, before.with_name("refused"))
        shutil.move(before, folder.exercises)
        raise


def _write(folder: ClassFolder, names: Sequence[str]) -> tuple[Path, list[str]]:
    own = contents_of(folder.root / "course", "course")
    for name in names:
        generate(folder, name)
        own |= contents_of(folder.exercises / name, f"exercises/{name}")
    _refuse_leaks(own, folder.secret)

    notebooks = contents_of(materials.COURSE, "course") | own
    # A reader may keep the original of this data set there; it is not ours to pass on.
    notebooks.pop("course/exerimmun.txt", None)
    code = library()
    wheel_name, wheel = student_wheel(
        code | {f"lmcourse/_materials/{name}": content for name, content in notebooks.items()}
    )
    listed = "".join(f"\n- {name}" for name in names) + "\n"
    files = {
        "README.md": (FOR_STUDENTS / "README.md").read_bytes() + listed.encode(),
        "constraints.txt": (FOR_STUDENTS / "constraints.txt").read_bytes(),
        "requirements.txt": _REQUIREMENTS.format(wheel_name).encode(),
        wheel_name: wheel,
        **notebooks,
        **contents_of(datasets.FOLDER, "datasets"),
    }
    # A new folder each time, so that unzipping cannot overwrite work done in the last one.
    top = f"handout-{datetime.now():%Y-%m-%d-%H%M}"
    path = folder.root / "handout.zip"
    with replacing(path) as draft, replacing(path.with_name(COLAB)) as for_colab:
        for_colab.write_bytes(zipped(colab_notebooks(notebooks, code)))
        draft.write_bytes(zipped({f"{top}/{name}": content for name, content in files.items()}))
    usual = re.compile(r"exercises/([^/]+)/(\1\.ipynb|checks\.py)")
    return path, [name for name in own if name in notebooks and not usual.fullmatch(name)]


def _refuse_leaks(files: dict[str, bytes], secret: bytes) -> None:
    """nbgrader copies every other file of a source folder, such as an export of the solution."""
    for name, content in files.items():
        if found := PRIVATE.search(content):
            holds = f"'{found[0].decode()}'"
        elif secret in content:
            holds = "the class's secret"
        else:
            continue
        raise CourseError(
            f"No handout was written: {name} holds {holds}. Take that out of solutions/ or "
            "course/, or list the file in c.CourseDirectory.ignore, and release again."
        )
