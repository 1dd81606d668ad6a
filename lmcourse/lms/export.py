"""Write the grades, and pack the feedback to go back with them."""

import filecmp
import shutil
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.late import LateRules
from lmcourse.classroom.students import some
from lmcourse.errors import CourseError
from lmcourse.grading.feedback import write_feedback
from lmcourse.grading.results import class_results, standing
from lmcourse.lms.plain import Plain
from lmcourse.lms.sheets import write_csv
from lmcourse.lms.system import Marks, System
from lmcourse.lms.systems import Systems
from lmcourse.records import now, replacing


def export(folder: ClassFolder, names: list[str], key: str, output: Path, scale: bool) -> list[str]:
    """``key`` names the system. Returns what to tell the instructor."""
    if output.is_dir() or output.suffix.casefold() in (".db", ".py", ".ipynb", ".xlsx", ".zip"):
        raise CourseError(f"The grades are a CSV file, which {output} is not. Try grades.csv.")
    for handed_out in (folder.root / "course", folder.solutions, folder.exercises):
        if output.resolve().is_relative_to(handed_out.resolve()):
            raise CourseError(f"Students get the files in {handed_out}. Export somewhere else.")
    notes: list[str] = []
    system = next(each for each in Systems(folder).every if each.key == key)
    marks = [Marks(name, class_results(folder, name)) for name in _chosen(system, names, notes)]
    if not any(each.results for each in marks):
        raise CourseError("The class has no students yet. Run 'lmcourse roster' or 'collect'.")
    rows = system.grade_rows(marks, scale, notes)
    with ExitStack() as drafts:  # no file replaces an earlier export until all are written
        for each in marks:
            notes += _standing(system, each)
            pages = _pages(system, each, notes)
            path = output.with_name(f"{output.stem}-{each.assignment}-feedback.zip")
            if pages:
                with ZipFile(drafts.enter_context(replacing(path)), "w", ZIP_DEFLATED) as archive:
                    for member, page in pages.items():
                        archive.write(page, member)
                notes.append(f"  Feedback: {path}")
        write_csv(draft := drafts.enter_context(replacing(output)), rows)
        if output.exists() and not filecmp.cmp(output, draft, shallow=False):
            # It may be the LMS's own gradebook, or an export that was filled in by hand.
            kept = folder.root / "reports" / "overwritten" / f"{output.stem}-{now()}{output.suffix}"
            shutil.copyfile(output, drafts.enter_context(replacing(kept)))
            notes.append(f"The file that was there is kept as {kept}")
    return [f"Wrote {output}", *notes]


def _chosen(system: System, names: list[str], notes: list[str]) -> list[str]:
    folder, limit = system.folder, f"A {system.list_name} holds one assignment"
    chosen = names or list(filter(folder.submitters, folder.assignments())) or folder.assignments()
    held = {path.name for path in folder.autograded.glob("*/*/")} - {*folder.assignments()}
    if held and not names:
        notes.append(
            f"Left out, being graded but no longer in solutions/: {some(sorted(held))}. "
            "Marks stay under an assignment's first name, so undo any renaming."
        )
    if not system.renumbers or len(chosen) < 2:
        return chosen
    if names:
        raise CourseError(f"{limit}. Export each on its own.")
    _, last = max((folder.read_record(f"collected/{n}").get("time", ""), n) for n in chosen)
    notes.append(f"{limit}: this is {last}, the last one collected. For another, give its name.")
    return [last]


def _standing(system: System, marks: Marks) -> list[str]:
    name, results = marks.assignment, marks.results
    lines = [standing(name, results)]
    if not isinstance(system, Plain) and any(each.status != "graded" for each in results):
        lines.append(f"  Only graded work has a score. 'lmcourse report {name}' names the rest.")
    rules = LateRules(system.folder, name)
    unpenalised = [each for each in results if each.score is not None and not each.late_penalty]
    untimed = [each.student for each in unpenalised if each.submitted is None]
    if untimed and rules.due and rules.policy:
        lines.append(f"  No time of submission, and so no late penalty: {some(untimed)}")
    if marked_late := [each for each in untimed if each in rules.marked_late]:
        lines.append(f"  Marked late by the LMS, not penalised here: {some(marked_late)}")
    return lines


def _pages(system: System, marks: Marks, notes: list[str]) -> dict[str, Path]:
    """The feedback pages, by the names under which the system takes them."""
    folder, names, unplaced = system.folder, system.feedback_names(marks), []
    results = [each for each in marks.results if each.status != "missing"]
    # Marks and extensions may have come since the pages were written.
    failures = write_feedback(folder, marks.assignment, results)
    notes += [f"  {student}: {cause}" for student, cause in failures.items()]
    found: dict[str, Path] = {}
    for student in (each.student for each in results if each.student not in failures):
        pages = sorted((folder.feedback / student / marks.assignment).glob("*.html"))
        if student in names:
            found |= {f"{names[student]}{page.stem}-feedback.html": page for page in pages}
        elif pages:
            unplaced.append(student)
    if unplaced:
        notes.append(f"  Not from this LMS, so their pages are only in feedback/: {some(unplaced)}")
    return found
