"""Writes marking/NAME/MARKER.html: all that one marker needs, in a page that works offline."""

import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lmcourse import checks
from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError
from lmcourse.grading import markup
from lmcourse.grading.records import read_records
from lmcourse.grading.results import class_results
from lmcourse.grading.settling import Desk
from lmcourse.marking.alike import similar_together
from lmcourse.marking.answers import Submission, class_key, version_of
from lmcourse.marking.division import divide
from lmcourse.marking.questions import Question, questions_of
from lmcourse.records import replacing
from lmcourse.runner.assignment import is_answer_key

FORMAT = 1
ONLY_MARKER = "marker"


def write_pages(folder: ClassFolder, name: str, typed: str | None) -> dict[Path, int]:
    """Returns each page, with how many answers in it are still to be marked."""
    with folder.lock():
        plan = folder.read_record(f"marking/{name}")
        spelt = {each.casefold(): each for each in plan.get("everyone", [])}
        markers = _markers(typed) if typed is not None else plan.get("markers", [ONLY_MARKER])
        markers = [spelt.get(each.casefold(), each) for each in markers]
        desk = Desk(folder, name)
        submissions = _submissions(folder, name, desk)
        asked: dict[str, list[dict[str, Any]]] = {marker: [] for marker in markers}
        owners: dict[str, dict[str, Submission]] = {marker: {} for marker in markers}
        division = plan.get("division", {})
        for question in questions_of(desk.assignment).values():
            answers = _answers(question, submissions, markers)
            division |= divide(list(answers), markers, division, not question.cell.is_test)
            theirs = defaultdict(list)
            for key, (submission, answer) in answers.items():
                sheet = submission.record.sheets.get(question.place)
                marks = sheet.marks if sheet and sheet.version == answer["version"] else {}
                for marker in division[key]:
                    theirs[marker].append(answer | {"saved": marks.get(marker)})
                    owners[marker][answer["work"]] = submission
            for marker, found in theirs.items():
                asked[marker].append(_shown(question) | {"answers": found})
        if not any(asked.values()):
            raise CourseError(f"Nothing in {name} waits for a mark.")
        written = {}
        for marker in markers:
            path = folder.root / "marking" / name / f"{marker}.html"
            head = {
                "format": FORMAT,
                "class": class_key(folder),
                "assignment": name,
                "marker": marker,
            }
            _write(path, head, asked[marker], owners[marker])
            written[path] = sum(
                not each["saved"] for one in asked[marker] for each in one["answers"]
            )
        for former in set(plan.get("markers", [])) - set(markers):
            (folder.root / "marking" / name / f"{former}.html").unlink(missing_ok=True)
        everyone = sorted({*plan.get("everyone", []), *markers})  # whose files may come back
        plan = {"markers": markers, "everyone": everyone, "division": division}
        folder.write_record(f"marking/{name}", plan)
    return written


def _markers(typed: str) -> list[str]:
    names = [each.strip() for each in re.split("[,;]", typed) if each.strip()]
    if odd := [each for each in names if not re.fullmatch(r"\w[\w .'-]{0,60}", each)]:
        raise CourseError(f"A marker's name becomes a file's, which '{odd[0]}' cannot.")
    if not names or len({each.casefold() for each in names}) < len(names):
        raise CourseError("Name each marker once, as in --markers ann,ben.")
    return names


def _submissions(folder: ClassFolder, name: str, desk: Desk) -> list[Submission]:
    results = class_results(folder, name)
    if not any(each.exercises for each in results):
        raise CourseError(f"Nothing in {name} is graded yet. Run 'lmcourse grade {name}' first.")
    with folder.gradebook() as gradebook:
        records = read_records(gradebook, name)
    has_key = any(map(is_answer_key, desk.assignment.support.values()))
    exercises = checks.load(folder.solutions / name).values() if has_key else ()
    analyses = [each for each in exercises if isinstance(each, checks.Analysis)]
    return [
        Submission(folder, name, each, records[each.student], desk, analyses)
        for each in results
        if each.exercises
    ]


def _answers(
    question: Question, submissions: list[Submission], markers: list[str]
) -> dict[str, tuple[Submission, dict[str, Any]]]:
    """Those that wait, and those that this team has marked and may want to revise."""
    found = []
    for each in submissions:
        (verdict,) = (one for one in each.result.exercises if one.place == question.place)
        sheet = each.record.sheets.get(question.place)
        marks = sheet.marks if sheet and sheet.version == version_of(each.record, question) else {}
        if verdict.is_pending or marks.keys() & markers:
            found.append((each, each.answer(question, verdict)))
    found.sort(key=lambda each: each[1]["key"])  # so that no order tells a name
    order = similar_together([Markup(answer["html"]).striptags() for _, answer in found])
    return {found[at][1]["key"]: found[at] for at in order}


def _shown(question: Question) -> dict[str, Any]:
    code = Markup("<pre>{}</pre>").format(markup.python(question.model))
    return {
        "name": question.place[1],
        "most": question.cell.cell.points,
        "asked": markup.prose(question.asked, trusted=True),
        "model": code if question.cell.is_code else markup.prose(question.model, trusted=True),
        "guidance": markup.prose(question.guidance, trusted=True),
        "items": [
            asdict(each) | {"html": markup.prose(each.text, trusted=True)}
            for each in question.items
        ],
    }


def _write(
    path: Path, head: dict[str, Any], questions: list[dict[str, Any]], owners: dict[str, Submission]
) -> None:
    page = markup.template(Path(__file__).with_name("templates") / "marking.html")
    works = ((key, each.work()) for key, each in owners.items())
    with replacing(path) as draft:
        page.stream(head=head, questions=questions, works=works).dump(
            str(draft), "utf-8", "replace"
        )
