"""What an instructor waits for: parts of ``waits``."""

import json
import random
import zipfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.grading import make_class, ours
from benchmarks.timing import Rows, command, commands, seconds
from lmcourse import materials
from lmcourse.checks import Function, load
from lmcourse.classroom.create import init
from lmcourse.marking.copies import find_copies
from lmcourse.marking.questions import questions_of
from lmcourse.runner.assignment import Assignment
from tests.notebooks import CHAPTERS, read
from tests.support import CHROMIUM_FLAGS, find_chromium

STUDENTS = 200
NAMES = materials.assignments_in(materials.SOLUTIONS)[1:]
FIRST = NAMES[0]
# From the key press until the next answer is laid out.
PRESS = """key => {
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    document.body.getBoundingClientRect();
    return (performance.now() - began) / 1000;
}"""


def term(scratch: Path, scale: int) -> Rows:
    """A class of 200 students"""
    source, name = make_class(scratch / "source", FIRST, STUDENTS * scale, figures=0.3)
    folder, listed = init(scratch / "class", [name]), ["Student,ID,SIS User ID"]
    root = folder.root
    with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, path in enumerate(sorted(source.submitted.glob("*/*/*.ipynb")), 1000):
            listed.append(f'"Student, No{number}",{number},{path.parent.parent.name}')
            download.write(path, f"studentno{number}_{number}_{number}7_{path.name}")
            if number % 20 == 0:  # an unread file leaves lost points to be settled
                download.writestr(f"studentno{number}_{number}_{number}8_notes.pdf", "%PDF")
    (root / "list.csv").write_text("\n".join(listed), encoding="utf-8")
    yield from commands(root, "roster list.csv", "due 01 2030-01-10", "late-policy --per-day 10")
    yield from commands(root, "extend 01 s0001 2030-01-12", "collect 01 canvas.zip")
    taken, memory = ours(folder, name)
    yield "`grade 01`", taken
    yield "The grader's memory", f"{memory:.0f} MB"
    yield "`grade 01`, with nothing changed", command(root, "grade 01")
    yield from commands(root, "settle 01", "settle 01 --accept", "marking 01 --markers ann,ben")
    yield from _marking(root / "marking" / name / "ann.html", root / "ann.json")
    yield from commands(root, "marking 01 --import ann.json", "report 01", "export")
    yield from commands(root, "export --format canvas", "remove-student s0002")


def _marking(path: Path, marks: Path) -> Rows:
    size = path.read_text(encoding="utf-8").count('"version":')
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page()
        yield "Opening one marker's page", seconds(page.goto, path.as_uri())
        waits = [page.evaluate(PRESS, key) for _ in range(size) for key in ("1", "Enter")]
        yield "Its next answer", waits[1::2]
        with page.expect_download() as download:
            page.keyboard.press("d")
        download.value.save_as(marks)
    assert len(json.loads(marks.read_bytes())["marks"]) == size


def copies(_: Path, scale: int) -> Rows:
    """200 answers to each exercise, all different"""
    rng, answers, students = random.Random(0), [], list(map(str, range(STUDENTS * scale)))
    for question in questions_of(Assignment.load(materials.SOLUTIONS / FIRST)).values():
        pieces = question.model.split()
        answers.append((question, [" ".join(rng.choices(pieces, k=len(pieces))) for _ in students]))
    yield "The search for copies, within `grade`", seconds(find_copies, students, answers)


def assignments(scratch: Path, scale: int) -> Rows:
    """One assignment, with a dozen problems in each check"""
    folder = init(scratch, NAMES[:scale])
    yield from commands(scratch, "release")
    with (folder.solutions / FIRST / "checks.py").open("a", encoding="utf-8") as checks:
        for name, each in load(folder.solutions / FIRST).items():
            if isinstance(each, Function):
                checks.write(f"{name} = Function(**vars({name}) | {{'count': {12 * scale}}})\n")
    yield from commands(scratch, "verify 01")


def exams(scratch: Path, scale: int) -> Rows:
    """Four versions of an exam, and both quizzes"""
    root = init(scratch, []).root
    for line in ("exam Mid-term --chapters 1-7", "exam Final --chapters 1-15"):
        yield f"`{line}`", command(root, f"{line} --versions {4 * scale}")


def slides(scratch: Path, scale: int) -> Rows:
    """A chapter as long as chapter 4"""
    chapter = read(CHAPTERS[4])
    (scratch / "own.ipynb").write_text(json.dumps(chapter | {"cells": chapter.cells * scale}))
    yield from commands(scratch, "slides own.ipynb")
