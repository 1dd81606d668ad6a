"""The handout: all that a student needs, and nothing that gives an answer away."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from lmcore import datasets
from lmcourse import materials
from lmcourse.classroom.changes import Changes
from lmcourse.classroom.colab import colab_notebooks
from lmcourse.classroom.generate import draft_of
from lmcourse.classroom.leaks import leaks_in, refuse
from lmcourse.classroom.wheel import contents_of, library, student_wheel, zipped
from lmcourse.errors import CourseError

_REQUIREMENTS = "--only-binary :all:\n-c constraints.txt\n./{}[lab]\n"
COLAB = "colab.zip"
FOR_STUDENTS = Path(__file__).parent / "for_students"


def release(changes: Changes, names: Sequence[str]) -> tuple[Path, list[str]]:
    """Regenerate the assignments and write both zips.

    Also returns the class's own files in it, other than assignments and checks, for a last look.
    """
    folder = changes.folder
    if not names:
        raise CourseError(f"There is no assignment in {folder.solutions} to release.")
    refuse(leaks_in(course := folder.root / "course", folder.secret), course)
    own = contents_of(course, "course")
    for name in names:
        draft, leaks = draft_of(changes, name)
        refuse(leaks, folder.solutions / name)
        own |= contents_of(draft, f"exercises/{name}")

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
    changes.put(path).write_bytes(zipped({f"{top}/{name}": each for name, each in files.items()}))
    changes.put(path.with_name(COLAB)).write_bytes(zipped(colab_notebooks(notebooks, code)))
    usual = re.compile(r"exercises/([^/]+)/(\1\.ipynb|checks\.py)")
    return path, [name for name in own if name in notebooks and not usual.fullmatch(name)]
