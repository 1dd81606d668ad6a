import re
import shutil
import zipfile
from pathlib import Path

import pytest

from lmcourse.exams.exam import Exam, Seeds
from lmcourse.questions import Draw, Number, question, whole
from tests.classroom.fixtures import lmcourse
from tests.exams import toys

QUICK = ("--only", "quarter,prove")


@pytest.fixture(autouse=True)
def own_questions(folder):
    (folder.root / "questions").mkdir()
    shutil.copy(toys.__file__, folder.root / "questions")


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def x_in(page):
    return [int(x) for x in re.findall(rb"Let x be (\d+)", page)]


def test_each_key_answers_its_own_paper(folder):
    lmcourse("exam", "Quiz", *QUICK, "--versions", 4)
    files = contents(folder.root / "exams" / "Quiz")
    pages = {f"{kind}-{n}.html" for kind in ("paper", "key") for n in range(1, 5)}
    assert set(files) == pages | {"moodle.xml", "canvas.zip"}
    printed = []
    for n in range(1, 5):
        paper, key = files[f"paper-{n}.html"].decode(), files[f"key-{n}.html"].decode()
        [x] = x_in(paper.encode())
        printed.append(x)
        shown, low, high = map(
            float, re.search(r"<b>([\d.]+)</b> \((\S+) to (\S+)\)", key).groups()
        )
        assert shown == pytest.approx(x / 4, rel=1e-3)
        assert 0.99 <= low / (x / 4) < 0.992 and 1.008 < high / (x / 4) <= 1.01
        assert re.search(r"paper with <b>(\w+)</b>", key)[1] in paper
        assert "2.228" in paper  # R: qt(0.975, 10)
        for private in ("Divide", "It has a tilde", "Compare.", "quarter", folder.secret.decode()):
            assert private not in paper
    assert len(set(printed)) == 4
    with zipfile.ZipFile(folder.root / "exams/Quiz/canvas.zip") as package:
        online = files["moodle.xml"] + b"".join(map(package.read, package.namelist()))
    assert x_in(online) and not set(x_in(online)) & set(printed)


def test_the_secret_and_the_title_decide_the_numbers(folder):
    (folder.records / "secret").write_text("one")
    lmcourse("exam", "Quiz", *QUICK)
    first = contents(folder.root / "exams/Quiz")
    shutil.rmtree(folder.root / "exams")
    lmcourse("exam", "Quiz", *QUICK)
    assert "kept in" not in lmcourse("exam", "Quiz", *QUICK)
    assert contents(folder.root / "exams/Quiz") == first
    lmcourse("exam", "Resit", *QUICK)
    (folder.records / "secret").write_text("another")
    lmcourse("exam", "Quiz", *QUICK)
    papers = [contents(folder.root / "exams" / name)["paper-1.html"] for name in ("Quiz", "Resit")]
    assert len({x_in(paper)[0] for paper in (first["paper-1.html"], *papers)}) == 3


def test_another_edition_leaves_nothing_stale_and_loses_nothing(folder):
    exam = folder.root / "exams/Quiz"
    editions = []
    for versions in (3, 2):
        lmcourse("exam", "Quiz", *QUICK, "--versions", versions)
        (exam / f"paper-{versions}.pdf").write_bytes(b"printed")
        editions.append(contents(exam))
    said = lmcourse("exam", "Quiz", "--only", "prove")
    assert "are kept in" in said and "changed or went: 2 of 2" in said
    assert set(contents(exam)) == {"paper-1.html", "key-1.html", "moodle.xml", "canvas.zip"}
    assert [contents(path) for path in sorted(exam.parent.glob("Quiz-replaced-*"))] == editions


def test_each_student_has_a_paper_that_a_newcomer_does_not_change(folder):
    (folder.records / "secret").write_text("one")
    assert "no students yet" in lmcourse("exam", "Quiz", *QUICK, "--per-student", status=1)
    roster = folder.root / "class.csv"
    roster.write_text("id,name\nm1,Ada <i>King\nz2,Émile Borel\n", encoding="utf-8")
    lmcourse("roster", roster)
    lmcourse("exam", "Quiz", *QUICK, "--per-student")
    before = contents(folder.root / "exams/Quiz")
    assert b"Ada &lt;i&gt;King (m1)" in before["paper-m1.html"]
    assert b"<i>King" not in before["paper-m1.html"] + before["key-m1.html"]
    roster.write_text("id,name\na0,New Comer\n", encoding="utf-8")
    lmcourse("roster", roster)
    assert "Every earlier paper is unchanged" in lmcourse("exam", "Quiz", *QUICK, "--per-student")
    after = contents(folder.root / "exams/Quiz")
    assert all(after[name] == before[name] for name in ("paper-m1.html", "key-z2.html"))
    each = [x for id in ("a0", "m1", "z2") for x in x_in(after[f"paper-{id}.html"])]
    assert x_in(after["all-papers.html"]) == each and len(set(each)) == 3


def test_a_neighbours_answer_is_wrong_even_where_few_are_possible():
    @question("1.1", points=1, minutes=1)
    def small(rng):
        n = whole(rng, 1, 9)
        return Draw(f"{rng.random()} aside, {n}.", [Number("Copy it.", n, "Copy.")])

    for secret in range(30):
        papers = Exam(Seeds(bytes([secret]), "Quiz"), 1, [small]).versions(4)
        assert len({paper.items[0].draw.parts[0].answer for paper in papers}) == 4


def test_a_question_with_one_form_stays_off_the_quizzes(folder):
    said = lmcourse("exam", "Quiz", "--only", "prove", "--only", "always_the_same")
    assert "The quizzes leave out 'always-the-same'" in said
    assert b"straight" not in (folder.root / "exams/Quiz/moodle.xml").read_bytes()


def test_the_handout_holds_no_paper_and_no_own_question(folder):
    lmcourse("exam", "Quiz", *QUICK)
    lmcourse("release")
    with zipfile.ZipFile(folder.root / "handout.zip") as handout:
        [wheel] = [name for name in handout.namelist() if name.endswith(".whl")]
        for archive in (handout, zipfile.ZipFile(handout.open(wheel))):
            everything = b"".join(map(archive.read, archive.namelist()))
            assert b"Let x exceed" not in everything and folder.secret not in everything


@pytest.mark.parametrize(
    "title", ["../../out", 'Test 1: "a/b" </style><script>', "Épreuve\u00a0& co", "𠮷" * 80]
)
def test_any_title_stays_text_and_inside_the_folder(folder, title):
    lmcourse("exam", title, "--only", "prove")
    [made] = (folder.root / "exams").iterdir()
    paper = (made / "paper-1.html").read_text(encoding="utf-8")
    assert "<script" not in paper and paper.count("</style>") == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give the exam a title"),
        ([".."], "will not do as a title"),
        (["Quiz", "--chapters", "7-1"], "does not name chapters"),
        (["Quiz", "--drop", "quater"], "Did you mean 'quarter'"),
        (["Quiz", "--versions", 2, "--per-student"], "not both"),
    ],
)
def test_a_bad_order_writes_nothing(folder, words, message):
    assert message in lmcourse("exam", *words, status=1)
    assert not (folder.root / "exams").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nx = (", "questions/mine.py fails at line 2 (SyntaxError"),
        (
            "from lmcourse.questions import *\n@question('5.1', points=1, minutes=1)\n"
            "def mine(rng):\n    return 1 / 0",
            "questions/mine.py fails at line 4 (ZeroDivisionError",
        ),
        (
            "from lmcourse.questions import *\n@question('5.1', points=1, minutes=1)\n"
            "def mine(rng):\n    return Draw('Text.', [Number('Find it.', '3', 'So.')])",
            "questions/mine.py fails at line 4 (a Number's answer must be one number, not '3')",
        ),
        (Path(toys.__file__).read_text(encoding="utf-8"), "both have a question"),
        ("def mine(rng): ...", "questions/mine.py has no question"),
        ("x\0", "Save it as UTF-8"),
    ],
    ids=["syntax", "drawing", "building", "twice", "undeclared", "wide"],
)
def test_a_fault_in_an_own_question_is_placed(folder, source, message):
    (folder.root / "questions/mine.py").write_text(source, encoding="utf-8")
    assert message in lmcourse("exam", "Quiz", "--chapters", 5, status=1)


def test_the_list_has_the_banks_questions_and_the_classs():
    listed = lmcourse("exam", "--list", "--chapters", "1,5")
    assert re.search(r"^quarter +5\.1 +calculation +4 +4 ", listed, re.MULTILINE)
    assert "line-by-hand" in listed


def test_named_questions_that_overlap_are_set_with_a_warning():
    said = lmcourse("exam", "Quiz", "--only", "sandwich-from-refits,choose-a-remedy")
    assert "'sandwich-from-refits' and 'choose-a-remedy' overlap" in said


@pytest.mark.parametrize(("name", "is_told"), [("prove", True), ("quarter", False)])
def test_a_student_is_told_what_a_proof_may_quote(folder, name, is_told):
    lmcourse("exam", "Quiz", "--only", name)
    files = contents(folder.root / "exams/Quiz")
    assert {b"may quote" in files[file] for file in ("paper-1.html", "moodle.xml")} == {is_told}


def test_a_title_in_another_case_makes_no_second_exam(folder):
    lmcourse("exam", "Quiz", *QUICK)
    assert "There is an exam 'Quiz'" in lmcourse("exam", "quiz", *QUICK, status=1)
