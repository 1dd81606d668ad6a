"""Times `lmcourse grade` beside stock nbgrader on the same class.

    python benchmarks/grading.py [--compare 100]

Every submission differs, and every one is executed, confined. The scores must equal nbgrader's.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from lmcourse.classroom.create import init
from lmcourse.classroom.folder import ClassFolder
from lmcourse.runner.assignment import Assignment, SourceCell

SCRIPTS = sysconfig.get_path("scripts")
FIGURE = "import matplotlib.pyplot as plt\n\nplt.scatter(*np.random.rand(2, {}));"


def attempt(part: SourceCell, student: str, rng: random.Random) -> str:
    """Mostly right, and otherwise wrong, broken or left blank."""
    if part.name == "student-id":
        return f"student_id = {student!r}"
    if part.cell.kind != "code":
        return f"My answer, with $R^2 = {rng.random():.2f}$. " * rng.randint(2, 8)
    right = re.sub(r".*### (BEGIN|END) SOLUTION.*\n?", "", part.full)
    wrong = re.sub(r"(return |^(?=\w+ = [^\n]*\S\n?\Z)\w+ = )", r"\g<1>1 + ", right, flags=re.M)
    broken = right.replace("np.", "numpy.", 1)
    text = rng.choices([right, wrong, broken, part.cell.text], [70, 15, 5, 10])[0]
    return f"# {student}, try {rng.randint(1, 9)}\n{text}"


def make_class(root: Path, typed: str, size: int, figures: float) -> tuple[ClassFolder, str]:
    folder = init(root, [typed])
    name = folder.assignment(typed)
    (source,) = Assignment.load(folder.solutions / name).notebooks
    blank = (folder.exercises / name / f"{name}.ipynb").read_bytes()
    rng = random.Random(0)
    for number in range(size):
        student, notebook = f"s{number:04d}", json.loads(blank)
        for part in source.cells:
            if part.is_answer:
                notebook["cells"][part.index]["source"] = attempt(part, student, rng)
        if rng.random() < figures:
            figure = {"cell_type": "code", "id": "figure", "source": FIGURE.format(20 + number)}
            notebook["cells"].append(figure | {"metadata": {}, "outputs": [], "execution_count": 1})
        place = folder.submitted / student / name
        place.mkdir(parents=True)
        (place / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return folder, name


def start(folder: ClassFolder, *command: str) -> subprocess.Popen[bytes]:
    environment = os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"]}
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, cwd=folder.root, env=environment, stdout=quiet, stderr=quiet)


def finish(*processes: subprocess.Popen[bytes]) -> None:
    for process in processes:
        if process.wait():
            raise SystemExit(f"{process.args!r} ended with status {process.returncode}.")


def ours(folder: ClassFolder, name: str) -> tuple[float, float]:
    """Seconds, and the grader's peak resident memory in MB."""
    began, peak = time.perf_counter(), 0
    process = start(folder, "lmcourse", "grade", name)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.05)
    finish(process)
    return time.perf_counter() - began, peak / 1e6


def stock(folder: ClassFolder, name: str, *shares: str) -> float:
    """Seconds for one nbgrader at a time for each share of the students, side by side."""
    began = time.perf_counter()
    for step in ("autograde", "generate_feedback"):
        finish(*[start(folder, "nbgrader", step, name, "--student", share) for share in shares])
    return time.perf_counter() - began


def scores(folder: ClassFolder, name: str) -> dict[str, float]:
    with folder.gradebook() as gradebook:
        return {each.student_id: each.score for each in gradebook.assignment_submissions(name)}


def compare(scratch: Path, typed: str, size: int, figures: float) -> None:
    folder, name = make_class(scratch / "ours", typed, size, figures)
    one, two = (ClassFolder(shutil.copytree(folder.root, scratch / copy)) for copy in ("1", "2"))
    seconds, _ = ours(folder, name)
    print(f"{size} submissions of {name}, {figures:.0%} with a figure of their own")
    print(f"  lmcourse grade              {seconds:7.1f} s", flush=True)
    for label, copy, shares in (
        ("stock nbgrader", one, ["*"]),
        ("two of them side by side", two, ["*[02468]", "*[13579]"]),
    ):
        theirs = stock(copy, name, *shares)
        print(f"  {label:27} {theirs:7.1f} s  {theirs / seconds:5.1f} times as long", flush=True)
    expected, got = scores(one, name), scores(folder, name)
    if got != expected:
        raise SystemExit(f"The scores differ: {sorted(got.items() ^ expected.items())}")
    print(f"  All {len(got)} scores equal nbgrader's; {len(set(got.values()))} distinct totals.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--assignment", default="01")
    parser.add_argument("--compare", type=int, default=100, help="class size")
    parser.add_argument("--figures", type=float, default=0.3, help="share that adds a figure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch), options.assignment, options.compare, options.figures)


if __name__ == "__main__":
    main()
