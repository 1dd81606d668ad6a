"""Which files make up a submission or a set of tests, and digests that tell when they change."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from lmcourse.classroom.folder import RECEIPTS, ClassFolder
from lmcourse.classroom.generate import notebooks_in
from lmcourse.grading.records import Record
from lmcourse.runner.notebook import read_instructors
from lmcourse.runner.scratch import files_in, support_files
from lmcourse.verdict import Place


def misplaced(folder: ClassFolder, assignment: str) -> list[str]:
    """What was put in submitted/ by hand where no assignment is looked for."""
    has_work, names = set(folder.submitters(assignment)), folder.assignments()
    paths = [path for path in folder.submitted.glob("[!.]*") if path.is_file()]
    for student in set(folder.submitters()) - has_work:
        paths += [
            each for each in (folder.submitted / student).glob("[!.]*") if each.name not in names
        ]
    return sorted(path.relative_to(folder.root).as_posix() for path in paths)


def submitted_files(folder: ClassFolder, assignment: str, student: str) -> dict[str, Path]:
    return work_in(folder.submitted / student / assignment, folder.coursedir.ignore)


def work_in(submission: Path, ignore: Sequence[str] = ()) -> dict[str, Path]:
    return {
        name: path for name, path in files_in(submission, ignore).items() if name not in RECEIPTS
    }


def autograded_notebooks(folder: ClassFolder, assignment: str, student: str) -> dict[str, Path]:
    paths = (folder.autograded / student / assignment).glob("*.ipynb")
    return {path.stem: path for path in sorted(paths)}


def why_stale(
    folder: ClassFolder,
    assignment: str,
    student: str,
    record: Record,
    tests: str,
    in_gradebook: Collection[Place],
) -> str:
    """Why a record no longer tells the student's score; empty if it does."""
    if not record.content:
        return "Not graded yet."
    if record.content != digest_of_files(submitted_files(folder, assignment, student)):
        return "The submission has changed."
    if record.unreadable:
        return ""
    if record.tests != tests or record.verdicts.keys() != set(in_gradebook):
        return "The tests or the gradebook have changed."
    if record.autograded != digest_of_autograded(folder, assignment, student):
        return "Its notebooks in autograded/ are gone, or are nbgrader's own."
    return ""


def arrival(folder: ClassFolder, assignment: str, student: str) -> float:
    """When a submission last changed on this disk, whatever times its files were copied with."""
    paths = [folder.submitted / student / assignment]
    paths += submitted_files(folder, assignment, student).values()
    return max(max(each.st_ctime, each.st_mtime) for each in map(Path.stat, paths))


def digest_of_autograded(folder: ClassFolder, assignment: str, student: str) -> str:
    return digest_of_files(autograded_notebooks(folder, assignment, student))


def digest_of_files(files: dict[str, Path]) -> str:
    digests = []
    for name, path in files.items():
        try:
            with path.open("rb") as content:
                digests.append((name, hashlib.file_digest(content, "sha256").hexdigest()))
        except OSError:
            digests.append((name, ""))
    return digest_of(digests)


def digest_of_tests(folder: ClassFolder, assignment: str) -> str:
    """Changes with whatever can change a score, and not with prose or a model answer."""
    source = folder.solutions / assignment
    cells = [
        (path.name, cell.grade_id, cell.role, cell.points, cell.text if runs else "")
        for path in notebooks_in(source)
        for cell in read_instructors(path).cells
        if cell.grade_id
        for runs in [cell.kind == "code" and cell.role in ("test", "locked")]
    ]
    support = support_files(source, folder.coursedir.ignore)
    return digest_of([cells, digest_of_files(support), folder.secret.hex()])


def digest_of(parts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(parts), default=str).encode()).hexdigest()[:32]
