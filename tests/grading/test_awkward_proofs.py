"""A proof that its check never read waits for a person. A wrong or blank one is final."""

import pytest

from tests.grading.classes import exercise, hand_in, lmcourse, new_class
from tests.grading.real import Real

PROOF, CELL = "extra_projection", "extra_projection-answer"
START, STEPS = "  (H - H_s) @ (H - H_s)\n", "= H @ H - H_s @ H_s\n= H - H_s  # idempotent\n"


def at_the_end(work, text, **more):
    work.add(work.cells[-1]["id"], text, "markdown").cells[-1].update(more)
    return work


PICTURE = {"a.png": {"image/png": "AAAA"}}
PENDING = {
    "no-quotes": lambda w: w.write(CELL, START + STEPS),
    "unclosed": lambda w: w.write(CELL, f'{PROOF} = """\n{START}{STEPS}'),
    "below-the-quotes": lambda w: w.write(CELL, f'{PROOF} = """\n{START}"""\n{STEPS}'),
    "as-comments": lambda w: w.write(CELL, w.source(CELL) + "\n# " + STEPS.replace("\n=", "\n# =")),
    "unnamed": lambda w: w.write(CELL, f'"""\n{START}{STEPS}"""'),
    "misnamed": lambda w: w.add(CELL, f'proof = """\n{START}{STEPS}"""'),
    "typeset": lambda w: at_the_end(w, "10: $(H-H_s)^2 = H^2 - 2 H_s + H_s^2 = H - H_s$"),
    "photo": lambda w: at_the_end(w, "![](attachment:a.png)", attachments=PICTURE),
}
FINAL = {
    "blank": lambda w: w,
    "blank-with-a-note": lambda w: at_the_end(w, "I ran out of time this week."),
    "wrong": lambda w: w.write(CELL, f'{PROOF} = """\n{START}{STEPS}"""\npass\nprint({PROOF})'),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    real = Real(new_class(tmp_path_factory.mktemp("proofs") / "class"), "05")
    for student, case in (PENDING | FINAL).items():
        hand_in(real.folder, student, case(real.blank()), real.name)
    lmcourse(real.folder, "grade", "05")
    return real.results_once_marked()


@pytest.mark.parametrize("student", PENDING | FINAL)
def test_only_a_proof_that_was_not_read_waits(results, student):
    verdict = exercise(results[student], PROOF)
    assert (verdict.points, bool(verdict.doubt)) == (0, student in PENDING)


def test_a_proof_under_the_name_of_another_waits_and_a_merged_neighbour_does_not(tmp_path):
    real = Real(new_class(tmp_path / "class"), "05")
    proofs = [id for id, text in real.answers.items() if f'{id[:-7]} = """' in text]
    earlier, later = (id.removesuffix("-answer") for id in proofs[:2])
    renamed = real.answers[proofs[1]].replace(f"{later} =", f"{earlier} =")
    hand_in(real.folder, "renamed", real.worked("renamed").write(proofs[1], renamed), real.name)
    merged = real.worked("merged").write(proofs[1], real.answers[proofs[0]]).write(proofs[0], "")
    hand_in(real.folder, "merged", merged, real.name)
    lmcourse(real.folder, "grade", "05")
    results = real.results_once_marked()
    assert f"name: {earlier}" in exercise(results["renamed"], later).doubt
    assert (results["merged"].status, exercise(results["merged"], later).points) == ("graded", 0)
