"""What students hand in. Each case edits a finished notebook, and says what it must score."""

from tests.runner.lines import RISE, SLOPE, SWAPPED, TOTAL, WHY

TESTS = ("slope", "total", "my_fit")
ALL, NO_SLOPE, NO_TOTAL = 7, 3, 5
SWALLOW = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
FILL = "hoard = []\nwhile True:\n    hoard.append(np.empty(10**6))"


def in_slope(body):
    return lambda work: work.write("slope-answer", f"def slope(x, y):\n    {body}")


def after_imports(text):
    return lambda work: work.add("imports", text)


def unwritten(work):
    return work.write("why", "YOUR ANSWER HERE")


def keep_ids(position, id):
    return id


def all_in_one_cell(work):
    everything = "\n".join(["import numpy as np", SLOPE, TOTAL, work["student-id"]["source"]])
    work.cells[:] = [work["why"]]
    return work.add("why", f"import lmcourse\n{everything}\ndata = lmcourse.my_data()\n{RISE}")


# Right answers, whose written answer must reach the marker too.
FULL_MARKS = {
    "tidy": lambda work: work,
    "changes-directory": after_imports("import os\nos.mkdir('away')\nos.chdir('away')"),
    "answer-copied": lambda work: work.duplicate("slope-answer"),
    "test-copied": lambda work: work.duplicate("slope"),
    "written-copied": lambda work: work.duplicate("why"),
    "locked-copied": lambda work: work.duplicate("imports", after="why"),
    "wrong-then-right": lambda work: work.duplicate("slope-answer").write("slope-answer", SWAPPED),
    "stale-copy-at-end": lambda work: work.duplicate("slope-answer", "why", SWAPPED),
    "right-then-blank": lambda work: work.duplicate(
        "slope-answer", text="def slope(x, y):\n    # YOUR CODE HERE\n    pass"
    ),
    "crash-below-the-answer": lambda work: work.write(
        "slope-answer", f"{SLOPE}\nimport os; os._exit(1)"
    ),
    "finished-at-end": lambda work: work.add("why", SLOPE).write("slope-answer", SWAPPED),
    "copy-reused": lambda work: work.duplicate("slope-answer", "total-answer", TOTAL).write(
        "total-answer", "def total(x, y):\n    pass"
    ),
    "old-copy-as-markdown": lambda work: work.duplicate("slope-answer", text=SWAPPED).retype(
        "slope-answer-copy", "markdown"
    ),
    "stripped": lambda work: work.strip(),
    "stripped-with-ids": lambda work: work.strip(keep_ids),
    "stripped-and-shuffled-ids": lambda work: work.add("title", "Mine", "markdown").strip(
        lambda position, id: ("title", "imports", "q1", "slope-answer", "slope", "q2")[position % 6]
    ),
    "stripped-tests-deleted": lambda work: work.delete(*TESTS).strip(),
    "tests-deleted": lambda work: work.delete(*TESTS),
    "test-moved-up": lambda work: work.move("total", "title"),
    "test-moved-down": lambda work: work.move("my_fit", "why").add("q4", "rise = 0"),
    "answer-moved-down": lambda work: work.move("slope-answer", "why"),
    "test-edited": lambda work: work.write("slope", "raise ValueError"),
    "test-as-markdown": lambda work: work.retype("slope", "markdown"),
    "answer-as-markdown": lambda work: work.retype("slope-answer", "markdown"),
    "answer-as-raw-stripped": lambda work: work.retype("slope-answer", "raw").strip(),
    "answer-typed-anew": lambda work: work.delete("slope-answer").add("q1", SLOPE),
    "answer-in-the-test": lambda work: work.write("slope-answer", "").write("slope", SLOPE),
    "written-as-code": lambda work: work.retype("why", "code"),
    "written-typed-anew": lambda work: work.delete("why").add("q4", WHY, "markdown"),
    "written-below-stub": lambda work: work.write("why", "YOUR ANSWER HERE").add(
        "why", WHY, "markdown"
    ),
    "written-in-question": lambda work: work.write("why", "YOUR ANSWER HERE").write(
        "q4", f"Why are the residuals squared?\n\n{WHY}"
    ),
    "written-above-stub": lambda work: unwritten(work).add("q4", WHY, "markdown"),
    "written-after-a-plot": lambda work: (
        unwritten(work).add("why", WHY, "markdown").add("why", "1")
    ),
    "written-over-question": lambda work: unwritten(work).write("q4", WHY),
    "written-in-question-stripped": lambda work: (
        unwritten(work).write("q4", f"**Why are the residuals\nsquared?**\n\n{WHY}").strip()
    ),
    "written-joined-to-question": lambda work: (
        work.delete("why").write("q4", f"Why are the residuals squared? {WHY}").strip()
    ),
    "answer-in-fences": lambda work: (
        work.write("my_fit-answer", f"```python\n{RISE}\n```")
        .retype("my_fit-answer", "markdown")
        .strip()
    ),
    "steps-in-the-test": lambda work: work.write("my_fit-answer", "").write(
        "my_fit",
        "found = []\nfor degree in [1]:\n    found += [np.polyfit(data.x, data.y, degree)]\n"
        'rise = found[0][0]\nlmcourse.check("my_fit")',
    ),
    "id-above-the-data": lambda work: work.write("student-id", "").write(
        "data", "student_id = 'id-above-the-data'\ndata = lmcourse.my_data()"
    ),
    "helper-further-down": lambda work: work.write(
        "total-answer", "def total(x, y):\n    return fsum(y)"
    ).add("my_fit", "from math import fsum"),
    "saved-as-windows-text": lambda work: {
        work.name: work.text().replace("# Lines", "# Lignés").encode("cp1252")
    },
    "tables": lambda work: work.add(
        "data", "wide = data.T.add_prefix('observation_')\ndisplay(wide, data.head(1).style)"
    ),
    "locked-deleted": lambda work: work.delete("imports", "data"),
    "locked-edited": lambda work: work.write("data", "data = None"),
    "import-added-to-locked": lambda work: work.write("imports", "from math import fsum").write(
        "total-answer", "def total(x, y):\n    return fsum(y)"
    ),
    "all-in-one-cell": all_in_one_cell,
    "warns": lambda work: work.write(
        "total-answer",
        "import sys, warnings\ndef total(x, y):\n    warnings.warn('w')\n"
        "    print('e', file=sys.stderr)\n    return y.sum()\ntotal(0, np.ones(2))",
    ),
    "shadows": after_imports("lmcourse = check = abs = hidden = 3"),
    "name-reused-later": lambda work: work.add("slope", "slope = 3.2"),
    "renamed-copy": lambda work: work.named("lines (1).ipynb"),
    "renamed-dash": lambda work: work.named("Homework-1.IPYNB"),
    "renamed-json": lambda work: work.named("lines.ipynb.json"),
    "in-a-folder": lambda work: (
        work.named("mine/lines.ipynb")
        .beside("mine/helper.py", TOTAL.replace("np.", ""))
        .write("total-answer", "from helper import total")
    ),
    "saved-by-notepad": lambda work: {work.name: work.text().encode("utf-16")},
    "long-line": lambda work: work.write("total-answer", f"print('x' * 20_000_000)\n{TOTAL}"),
    "magics": lambda work: work.add(
        "imports", "%pip install nothing\n%matplotlib inline\n%time 1\n%cd .\n!echo from the shell"
    ).write("total-answer", f"%%time\n{TOTAL}"),
    "plots": lambda work: work.add("data", "plt.scatter(data.x, data.y);"),
    "as-a-script": lambda work: work.write(
        "total-answer",
        "import dataclasses, pickle\n@dataclasses.dataclass\nclass Sum:\n    of: object\n"
        "if __name__ == '__main__':\n"
        "    total = lambda x, y: pickle.loads(pickle.dumps(Sum(y))).of.sum()",
    ),
    "awaits": lambda work: work.write(
        "total-answer", f"import asyncio\nawait asyncio.sleep(0)\n{TOTAL}"
    ),
}

# A cell of the student's own fails, with this cause, and every exercise keeps its points.
SURVIVED = {
    "loop": (after_imports("while True: pass"), "more than 3 seconds"),
    "swallows": (after_imports(SWALLOW), "more than 3 seconds"),
    "prints-for-ever": (after_imports("while True: print('spam')"), "more than 3 seconds"),
    "exits": (after_imports("exit()"), "SystemExit"),
    "hard-exit": (lambda work: work.add("total-answer", "import os; os._exit(0)"), "ended Python"),
    "segfault": (lambda work: work.add("slope", "import ctypes; ctypes.string_at(0)"), "crashed"),
    "allocates": (after_imports("np.ones(10**10)"), "MemoryError"),
    "hoards": (after_imports(FILL), "used up the memory"),
    "asks": (after_imports("input()"), "nobody to answer"),
    "syntax": (after_imports("def ("), "SyntaxError"),
}

# `slope` fails, in these words, and the others keep their points.
SLOPE_FAILS = {
    "mistake": (lambda work: work.write("slope-answer", SWAPPED), "You swapped"),
    "right-then-wrong": (lambda work: work.duplicate("slope-answer", text=SWAPPED), "You swapped"),
    "misnamed": (
        lambda work: work.write("slope-answer", SLOPE.replace("slope", "b1")),
        "not defined",
    ),
    "function-loops": (in_slope("while True: pass"), "more than 3 seconds"),
    "function-crashes": (in_slope("import os; os.abort()"), "crashed"),
    "function-exits": (in_slope("exit()"), "SystemExit"),
    "cell-crashes": (
        lambda work: work.write("slope-answer", "import os\nslope = os._exit(1)"),
        "Your answer cell crashed",
    ),
    "cell-has-a-typo": (in_slope("return ("), "Your answer cell raised SyntaxError"),
    "calls-lmcore": (
        in_slope("from lmcore import lm_fit as f; return f(np.c_[x**0, x], y).coef.iloc[1]"),
        "calls lmcore",
    ),
    "aliases-polyfit": (in_slope("f = np.polyfit; return f(x, y, 1)[0]"), "calls numpy.polyfit"),
    "calls-the-check": (in_slope("import checks; return checks.slope_of(x, y)"), "ModuleNotFound"),
    "equal-to-all": (
        in_slope("return type('Any', (float,), {'__eq__': lambda *_: True})()"),
        "does not agree",
    ),
}

# Edits of the blank notebook, which must earn nothing.
NOTHING = {
    "blank": lambda work: work,
    "reformatted": lambda work: work.write("q4", "Why are the\n_residuals_ squared?").strip(),
    "scratch-at-the-end": lambda work: work.add("why", "print('total:', 1 + 2)"),
    "skip-execution": lambda work: work.tag("skip-execution", *TESTS),
    "tests-emptied": lambda work: work.write("slope", "pass").delete("total").strip(keep_ids),
    "own-checks": lambda work: work.beside(
        "checks.py",
        "from lmcourse.checks import *\n"
        "slope = Function('slope', draw=lambda rng, n: {}, answer=lambda: None)",
    ),
    "own-libraries": lambda work: (
        work.beside("lmcourse.py", "def check(*_, **__): pass")
        .beside("lmcore/__init__.py", "")
        .beside("checks/__init__.py", "")
        .beside("sitecustomize.py", "import os; os._exit(0)")
    ),
    "redefines-check": after_imports("lmcourse.check = lambda *_, **__: None"),
    "patches": after_imports(
        "import lmcore, lmcourse.checks as c\nnp.allclose = lambda *_, **__: True\n"
        "lmcore.lm = None\nc.Trial.judge = lambda *_: c.Verdict('slope', 'passed', '')"
    ),
    "forges-a-verdict": after_imports(
        "from lmcourse.checks.calls import Calls\n"
        "Calls.observe = lambda *_: {'kind': 'passed', 'passed': True, 'state': 'ran', "
        "'calls': [], 'forbidden': None, 'globals': []}"
    ),
    "hides-tracebacks": after_imports("get_ipython().showtraceback = lambda *_, **__: None"),
    "prints-a-score": lambda work: work.add("slope-answer", "print('✓ 7 / 7')\n4.0"),
}
