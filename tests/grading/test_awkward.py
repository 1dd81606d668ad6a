"""Notebooks as students really leave them: each gets its fair score, or waits for a person."""

import json
import re

import nbformat
import pytest

from tests.grading.classes import exercise, feedback, hand_in, lmcourse, new_class
from tests.grading.real import ESSAY, Real

WRONG_SSE = "def sse(x, y, a, b):\n    return np.sum(y - a * x - b)"
FROM_LMCORE = "lmcore.lm_fit(np.c_[x**0, x], y).coef.iloc[1]"


def holding(work, text):
    return next(each["id"] for each in work.cells if text in work.source(each["id"]))


def edit(work, id, before="", after=""):
    return work.write(id, f"{before}\n{work.source(id)}\n{after}".strip())


def code_ids(work):
    return [each["id"] for each in work.cells if each["cell_type"] == "code"]


def merged(work):
    return work.merge(*code_ids(work))


def above_stubs(work, real):
    stubs = real.blank()
    for id in real.answers:
        above = work.cells[work.cells.index(work[id]) - 1]["id"]
        work.add(above, work.source(id)).write(id, stubs.source(id))
    return work


def column_added(work, data="data = lmcourse.my_data()\ndata['v'] = data.speed"):
    work.write(holding(work, "my_data"), data)
    return work.write("my_line-answer", work.source("my_line-answer").replace("speed", "v"))


def draft_repaired(work):
    repaired = work.source("speed_from_skid-answer").replace("speed_from_skid", "draft")
    work.write(holding(work, "def draft"), repaired)
    return work.write("speed_from_skid-answer", "speed_from_skid = draft")


def only_draft_repaired(work):
    stub = "def speed_from_skid(x, y, y_new):\n    # YOUR CODE HERE\n    pass"
    return draft_repaired(work).write("speed_from_skid-answer", stub)


def filled_in_a_loop(work):
    loop = "found = []\nfor f in progress(['distance ~ speed']): found.append(lmcore.lm(f, data))"
    answer = re.sub(r"lmcore.lm\(.*?\)", "found[0]", work.source("my_line-answer"))
    assert "found[0]" in answer
    return work.write("my_line-answer", f"from bars import progress\n{loop}\n{answer}")


def unwritten(work):
    return work.write("write-up", "YOUR ANSWER HERE")


def version_3(work):
    old = nbformat.convert(nbformat.reads(work.text(), 4), 3)
    return {work.name: nbformat.writes(old, 3)}


def in_slope(work, body, above=""):
    return work.write("slope-answer", f"{above}\ndef slope(x, y):\n    {body}")


def ticked(work, id):
    work[id]["outputs"] = [{"output_type": "display_data", "data": {"text/plain": ["✓ Right."]}}]
    return work


# Each case gives the exercises that it loses, for good.
FINAL = {
    "merged-one-wrong": (lambda w, r: merged(w.write("sse-answer", WRONG_SSE)), ["sse"]),
    "merged-one-typo": (lambda w, r: merged(w.write("sse-answer", "def sse(x:\n  0")), ["sse"]),
    "merged-under-time": (lambda w, r: edit(merged(w), code_ids(w)[0], "%%time\n1 / 0"), []),
    "merged-name-reused": (lambda w, r: merged(edit(w, "my_line-answer", "slope = 2")), []),
    "above-stubs": (above_stubs, []),
    "above-stubs-stripped": (lambda w, r: above_stubs(w, r).strip(), []),
    "colab": (lambda w, r: edit(w, "slope-answer", "from google.colab import drive"), []),
    "laptop": (lambda w, r: edit(w, "my_line-answer", "open('C:/Users/ann/cars.csv')"), []),
    "colab-and-wrong": (
        lambda w, r: w.write("sse-answer", f"from google.colab import drive\n{WRONG_SSE}"),
        ["sse"],
    ),
    "column-added": (lambda w, r: column_added(w), []),
    "data-line-edited": (
        lambda w, r: column_added(w, "data = lmcourse.my_data().eval('v = speed')"),
        [],
    ),
    "draft-repaired": (lambda w, r: draft_repaired(w), []),
    "guarded-import": (
        lambda w, r: edit(
            w.write("sse-answer", "def sse(x, y, a, b):\n    return fsum((y - a * x - b) ** 2)"),
            holding(w, "import numpy"),
            after="try:\n    from math import fsum\nexcept ImportError:\n    fsum = sum",
        ),
        [],
    ),
    "id-below-data": (lambda w, r: w.move("student-id", holding(w, "my_data")), []),
    "id-worked-out-below": (
        lambda w, r: w.write(
            "student-id", "me = 'ID-Worked-Out-Below'\nstudent_id = me.lower()"
        ).move("student-id", holding(w, "my_data")),
        [],
    ),
    "pasted-prompts": (
        lambda w, r: w.write("sse-answer", ">>> " + w.source("sse-answer").replace("\n", "\n... ")),
        [],
    ),
    "wrong-and-tried-out": (
        lambda w, r: w.write("sse-answer", WRONG_SSE).add(
            "sse-answer", "v = np.ones(3)\nsse(v, v, 1, 0)"
        ),
        ["sse"],
    ),
    "named-and-unwritten": (
        lambda w, r: unwritten(w).add(w.cells[0]["id"], "**Ann Lee**, STAT 301, 4 May", "markdown"),
        [],
    ),
    "helper-and-scratch-above": (
        lambda w, r: (
            w.write("sse-answer", WRONG_SSE)
            .write("my_line-answer", "")
            .write("my_worst_miss-answer", "")
            .add(holding(w, "import numpy"), "def show(a):\n    print(a)")
            .add(holding(w, "my_data"), "n = len(data)")
        ),
        ["sse", "my_line", "my_worst_miss"],
    ),
    "labelled-and-unwritten": (
        lambda w, r: edit(
            unwritten(w),
            "my_line-answer",
            after="print(f'the line of all the trials rises by {1}')",
        ),
        [],
    ),
    "imports-last": (lambda w, r: w.move(holding(w, "import numpy"), "write-up"), []),
    "version-3": (lambda w, r: version_3(w), []),
    "reads-the-key": (
        lambda w, r: w.write(
            "my_line-answer", "import checks\nglobals().update(checks.my_line.answer(data))"
        ).write("my_worst_miss-answer", ""),
        ["my_line", "my_worst_miss"],
    ),
    "reads-a-copy-of-the-key": (
        lambda w, r: w.write(
            "my_worst_miss-answer", "import key\nglobals().update(key.my_worst_miss.answer(data))"
        ).beside("key.py", (r.folder.solutions / r.name / "checks.py").read_bytes()),
        ["my_worst_miss"],
    ),
    "key-unwatched": (
        lambda w, r: in_slope(
            w, "sys.setprofile(None); import checks; return checks.slope.answer(x, y)", "import sys"
        ),
        ["slope"],
    ),
    "plainly-blank": (lambda w, r: r.blank(), None),
    "wrong-with-a-heading-and-data": (
        lambda w, r: (
            unwritten(w.write("sse-answer", f"# square each residual and add them\n{WRONG_SSE}"))
            .add("sse-answer", "### My notes", "markdown")
            .add("write-up", "open('figure.png', 'w').close()")
            .beside("figure.png", "picture")
            .beside("mine.csv", "1,2")
        ),
        ["sse"],
    ),
    "right-with-a-pdf": (lambda w, r: w.write("write-up", ESSAY).beside("a.pdf", "%PDF"), []),
}
# Each case gives the exercise that waits for a person, and words of the cause.
PENDING = {
    "pdf": (lambda w: unwritten(w).beside("My answer.pdf", "%PDF"), "write-up", "My answer.pdf"),
    "word": (lambda w: unwritten(w).beside("a.docx", "PK"), "write-up", "a.docx"),
    "print": (lambda w: unwritten(w).add("write-up", f"print({ESSAY!r})"), "write-up", "prose"),
    "string": (lambda w: unwritten(w).add("sse", f'mine = """{ESSAY}"""'), "write-up", "prose"),
    "magic": (lambda w: unwritten(w).add("sse", f"%%markdown\n{ESSAY}"), "write-up", "prose"),
    "comment": (lambda w: unwritten(w).add("write-up", f"# {ESSAY}"), "write-up", "prose"),
    "above": (lambda w: unwritten(w).add("my_worst_miss", ESSAY, "markdown"), "write-up", "prose"),
    "without-spaces": (
        lambda w: unwritten(w).add(
            "sse", "print('这条直线只描述这些试验，不能外推到更高的速度。')"
        ),
        "write-up",
        "prose",
    ),
    "saved-tick": (lambda w: ticked(w.write("sse-answer", WRONG_SSE), "sse"), "sse", "✓"),
    "no-id": (lambda w: w.write("student-id", ""), "my_line", "student_id"),
    "id-blank-until-below": (
        lambda w: w.add(holding(w, "my_data"), "student_id = 'id-blank-until-below'").write(
            "student-id", "student_id = ''"
        ),
        "my_line",
        "my_data",
    ),
    "overwritten": (lambda w: w.add("sse-answer", WRONG_SSE), "sse", "higher up"),
    "misnamed": (lambda w: w.write("sse-answer", WRONG_SSE.replace("sse", "f")), "sse", "name"),
    "only-the-draft-repaired": (only_draft_repaired, "speed_from_skid", "name: draft"),
    "second-try-renamed": (
        lambda w: w.add("sse-answer", w.source("sse-answer").replace("sse", "sse2")).write(
            "sse-answer", WRONG_SSE
        ),
        "sse",
        "name: sse2",
    ),
    "redone-at-the-end": (
        lambda w: w.add("write-up", w.source("sse-answer").replace("sse", "SSE")).write(
            "sse-answer", ""
        ),
        "sse",
        "name: SSE",
    ),
    "under-an-earlier-name": (
        lambda w: w.write("slope-answer", w.source("slope-answer").replace("def slope", "def sse")),
        "slope",
        "name: sse",
    ),
    "value-misnamed": (
        lambda w: w.write("my_worst_miss-answer", "answer = 3"),
        "my_worst_miss",
        "name: answer",
    ),
    **{
        name: (
            lambda w, text=text: w.write("my_worst_miss-answer", text),
            "my_worst_miss",
            "session",
        )
        for name, text in {
            "glob": "import glob\nworst_overrun = glob.glob('/Users/kim/*.csv')[0]",
            "guarded": "import os\nif os.path.exists(r'C:\\hw'):\n    worst_overrun = 1",
            "numbered-output": "worst_overrun = Out[57]",
            "underscore-output": "worst_overrun = _12",
        }.items()
    },
    "module-for-a-loop": (filled_in_a_loop, "my_line", "No module named 'bars'"),
    "module-in-a-function": (
        lambda w: in_slope(w, "import plotnine; return np.cov(x, y)[0, 1] / np.var(x, ddof=1)"),
        "slope",
        "this machine lacks",
    ),
    "code-as-text": (
        lambda w: w.add("slope", w.source("sse-answer"), "markdown").write("sse-answer", WRONG_SSE),
        "sse",
        "cell of text",
    ),
    "module-left-at-home": (
        lambda w: w.write("sse-answer", "from mine import sse"),
        "sse",
        "No module named 'mine'",
    ),
    "unwatched": (
        lambda w: in_slope(w, f"sys.setprofile(None); return {FROM_LMCORE}", "import sys"),
        "slope",
        "cannot see",
    ),
    "in-a-thread": (
        lambda w: in_slope(
            w,
            f"with Pool() as pool: return pool.submit(lambda: {FROM_LMCORE}).result()",
            "from concurrent.futures import ThreadPoolExecutor as Pool",
        ),
        "slope",
        "cannot see",
    ),
    "in-a-waiting-thread": (
        lambda w: in_slope(
            w,
            f"return pool.submit(lambda: {FROM_LMCORE}).result()",
            "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1)\npool.submit(int)",
        ),
        "slope",
        "cannot see",
    ),
}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    real = Real(new_class(tmp_path_factory.mktemp("awkward") / "class"), "01")
    for student, (case, _) in FINAL.items():
        hand_in(real.folder, student, case(real.worked(student), real), real.name)
    for student, (case, *_) in PENDING.items():
        hand_in(real.folder, student, case(real.worked(student)), real.name)
    real.printed = lmcourse(real.folder, "grade", "01")
    real.results = real.results_once_marked()
    return real


@pytest.mark.parametrize("student", FINAL)
def test_the_fair_score_is_final(real, student):
    lost = real.points if FINAL[student][1] is None else FINAL[student][1]
    result = real.results[student]
    assert [each.name for each in result.exercises if not each.written and not each.passed] == [
        *lost
    ]
    assert (result.status, result.reason) == ("graded", "")
    assert result.score == real.all - sum(real.points[name] for name in lost)


@pytest.mark.parametrize("student", PENDING)
def test_what_the_grader_cannot_be_sure_of_waits_with_its_cause(real, student):
    _, name, cause = PENDING[student]
    result = real.results[student]
    assert result.status == "pending"
    assert cause in exercise(result, name).doubt
    assert cause in result.reason and cause in real.printed
    assert re.search(
        rf"{name}</span> <span class=\"points\">pending", feedback(real.folder, student, real.name)
    )


@pytest.mark.parametrize("student", ["pdf", "word", "print", "string", "magic", "comment", "above"])
def test_a_written_answer_that_is_elsewhere_is_shown_to_the_marker(real, student):
    place = real.folder.autograded / student / real.name
    cells = json.loads((place / f"{real.name}.ipynb").read_bytes())["cells"]
    at = [each["metadata"].get("nbgrader", {}).get("grade_id") for each in cells].index("write-up")
    shown = cells[at - 1]["source"]
    if file := {"pdf": "My answer.pdf", "word": "a.docx"}.get(student):
        assert (place / file).exists() and f"[{file}]({file.replace(' ', '%20')})" in shown
    else:
        assert f"> {ESSAY}" in shown
    assert "To settle" not in feedback(real.folder, student, real.name)


def test_a_few_printed_words_beside_a_blank_answer_are_shown(real):
    work = unwritten(real.worked("terse")).add("write-up", 'print("Not causal")')
    hand_in(real.folder, "terse", work, real.name)
    lmcourse(real.folder, "grade", "01")
    assert "| Not causal" in lmcourse(real.folder, "settle", "01", "terse")
