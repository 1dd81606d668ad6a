"""Takes markers' files into the gradebook. What does not fit is reported, and never applied."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError
from lmcourse.grading.gradebook import Book, Comment, Grade
from lmcourse.grading.preparing import class_assignment
from lmcourse.grading.records import Mark, Record, Sheet
from lmcourse.grading.results import class_results
from lmcourse.marking.answers import class_key, version_of
from lmcourse.marking.pages import FORMAT
from lmcourse.marking.questions import Question, questions_of
from lmcourse.verdict import Place

MAX_BYTES = 50_000_000
_CHANGED = "the answer, or what it is worth, has changed since the page was made"
_GONE = "its student or question is no longer in the class"


@dataclass
class Imported:
    entered: int = 0
    faults: list[tuple[str, str, str]] = field(default_factory=list)  # student, question, what
    agreement: list[str] = field(default_factory=list)


def import_marks(folder: ClassFolder, name: str, paths: Sequence[Path]) -> Imported:
    files, imported = [_read(folder, name, path) for path in paths], Imported()
    with folder.lock(), folder.gradebook() as gradebook:
        questions = questions_of(class_assignment(folder, name))
        current = {each.student for each in class_results(folder, name) if each.exercises}
        book = Book(gradebook, name)
        with book.writing():
            records, grades, comments = book.records(), book.grades(), book.comments()
            owners = {
                class_key(folder, name, id, *place): (id, place)
                for id in records
                for place in questions
            }
            touched: dict[str, set[Place]] = defaultdict(set)
            for marker, marks in files:
                for key, (version, mark) in marks.items():
                    id, place = owners.get(key, ("?", ("", "?")))
                    if id not in current or version != version_of(records[id], questions[place]):
                        why = f"Not entered: {_CHANGED if key in owners else _GONE}."
                        imported.faults.append(
                            (id, place[1], f"{marker} gave {mark['points']:g}. {why}")
                        )
                    else:
                        _file(records[id], questions[place], marker, mark)
                        touched[id].add(place)
            for id, places in sorted(touched.items()):
                for place in sorted(places):
                    before = replace(grades[id][place])
                    if fault := _enter(
                        records[id], place, grades[id][place], comments[id].get(place)
                    ):
                        imported.faults.append((id, place[1], fault))
                    imported.entered += grades[id][place].manual_score not in (
                        None,
                        before.manual_score,
                    )
                book.write_record(id, records[id])
            book.write_rows(
                (grades[id][place] for id in touched for place in touched[id]),
                (each for id in touched for each in comments[id].values()),
            )
    imported.agreement = list(
        _agreement([sheet for each in records.values() for sheet in each.sheets.values()])
    )
    return imported


def _read(folder: ClassFolder, name: str, path: Path) -> tuple[str, dict[str, tuple[str, Mark]]]:
    advice = "Give the file that the page's Download button saves."
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is too large to be a file of marks. {advice}")
    try:
        file = json.loads(path.read_bytes())
        if file["format"] > FORMAT:
            raise CourseError(f"{path} has format {file['format']}. Upgrade lmcourse.")
        if file["class"] != class_key(folder):
            raise CourseError(f"{path} is from another class. Nothing was imported.")
        if file["assignment"] != name:
            raise CourseError(f"{path} has marks for {file['assignment']}. Nothing was imported.")
        if file["marker"] not in folder.read_record(f"marking/{name}").get("everyone", []):
            raise CourseError(f"{path} is from '{file['marker']}', who had no page. {advice}")
        return file["marker"], {
            key: (each["version"], _mark(each)) for key, each in file["marks"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CourseError(f"{path} is not a file of marks, or is damaged. {advice}") from None


def _mark(fields: dict[str, Any]) -> Mark:
    comments = [str(each).encode(errors="replace").decode() for each in fields["comments"]]
    met = sorted(map(int, fields["met"]))
    return Mark(
        points=float(fields["points"]), met=met, comments=comments, time=int(fields["time"])
    )


def _file(record: Record, question: Question, marker: str, mark: Mark) -> None:
    """Keep each marker's latest word on this version of the answer."""
    if not 0 <= mark["points"] <= question.cell.cell.points:
        raise CourseError(
            f"{marker} gave {question.place[1]} {mark['points']:g} points, which it cannot earn."
        )
    if not set(mark["met"]) <= set(range(len(question.items))):
        raise CourseError(f"{marker} ticked an item that the rubric of {question.place[1]} lacks.")
    version, old = version_of(record, question), record.sheets.get(question.place, Sheet(""))
    sheet = old if old.version == version else replace(old, version=version, marks={})
    if mark["time"] >= sheet.marks.get(marker, mark)["time"]:
        items = [each.text for each in question.items]
        record.sheets[question.place] = replace(
            sheet, items=items, marks=sheet.marks | {marker: mark}
        )


def _enter(record: Record, place: Place, grade: Grade, comment: Comment | None) -> str:
    """Bring the rows in line with the markers, or say why not."""
    sheet = record.sheets[place]
    marks = [sheet.marks[marker] for marker in sorted(sheet.marks)]
    given = " and ".join(
        f"{marker} gave {sheet.marks[marker]['points']:g}" for marker in sorted(sheet.marks)
    )
    points = {each["points"] for each in marks}
    is_agreed, most = len(points) == 1, record.verdicts[place].max_points
    typed = grade.manual_score
    is_anothers = typed not in (None, sheet.entered) and (typed or 0) <= most
    if is_anothers and points != {typed}:
        return f"{given}, but the gradebook has {typed:g}, which stays."
    text = "\n\n".join(dict.fromkeys(one for each in marks for one in each["comments"])) * is_agreed
    if comment:
        kept = (comment.manual_comment or "").replace(sheet.comment, "").strip()
        comment.manual_comment = "\n\n".join(filter(None, [kept, text])) or None
    grade.manual_score, grade.needs_manual_grade = (
        (min(points), False) if is_agreed else (None, True)
    )
    record.sheets[place] = replace(sheet, entered=grade.manual_score, comment=text)
    if is_agreed:
        return ""
    record.verdicts[place] = replace(record.verdicts[place], doubt=f"Two marks differ: {given}.")
    return f"Not entered: {given}. It is pending until they agree, or you settle it."


def _agreement(sheets: list[Sheet]) -> Iterator[str]:
    gaps = defaultdict(list)
    items: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for sheet in sheets:
        for pair in combinations(sorted(sheet.marks), 2):
            first, second = (sheet.marks[each] for each in pair)
            gaps[pair].append(first["points"] - second["points"])
            differing = set(first["met"]) ^ set(second["met"])
            items[pair] += [at not in differing for at in range(len(sheet.items))]
    for pair, found in sorted(gaps.items()):
        line = f"{' and '.join(pair)} agree on {found.count(0)} of {len(found)} shared answers"
        if same := items[pair]:
            line += f", and on {sum(same)} of {len(same)} rubric items"
        if lead := fmean(found):
            line += f". On average {pair[lead < 0]} gives {abs(lead):.2f} more"
        yield f"{line}."
