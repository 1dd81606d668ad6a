"""Checking a proof: a part of ``waits``."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from benchmarks.timing import Rows, seconds
from lmcourse.checks import VISIBLE_SEED, Proof, Trial, load, observe
from lmcourse.materials import SOLUTIONS
from lmcourse.proofs.derivation import check
from lmcourse.proofs.lines import MAX_LINES, split

# Each is true by one fact for every k, and fifty of them come near the limits.
LONG = (
    "inv({k} * X.T @ X) @ X.T @ Var({k} * e) @ X * {k} / {k}**2  # inverse, in every line",
    "{k} H / {k}" + " + HH - HH" * 9,
    "n^8 Var({k} e) / {k}^2",
    "E(inv(yy' + {k} I)) - E(inv(yy' + {k} I))",
)


def judge(proof: Proof, text: str) -> None:
    """What ``lmcourse.check`` does: judge the text, then typeset it."""
    trial = Trial(proof, VISIBLE_SEED)
    observation = observe(trial.request, {proof.name: text})
    proof.typeset(trial.judge(observation), observation)


def cases(scale: int) -> Iterator[tuple[str, Proof, str]]:
    for path in sorted(SOLUTIONS.glob("*/*.ipynb")):
        cells = {cell.id: cell.source for cell in nbformat.read(path, 4).cells}
        for proof in (each for each in load(path.parent).values() if isinstance(each, Proof)):
            answers: dict[str, str] = {}
            exec(cells[f"{proof.name}-answer"], answers)
            lines = split(answers[proof.name])
            names = "".join(f"let {line.text}\n" for line in lines if line.role == "let")
            if scale == 1:
                yield "A solution's proof", proof, answers[proof.name]
                yield "A false line", proof, f"{lines[0].text}\n= {proof.mistakes[0].line}"
                yield "The claim restated", proof, f"{names}{lines[0].text}\n= {lines[-1].text}"
    for line in LONG:
        text = "\n= ".join(line.format(k=k + 1) for k in range(5 * scale))
        flaw = check(text, proof.setting).flaw
        assert flaw is None or flaw.mistake == "too-large"
        yield "Five heavy lines", proof, text
    yield "Refusing 5,000 lines", proof, "H" + "\n= H" * 100 * MAX_LINES * scale


def proofs(_: Path, scale: int) -> Rows:
    """A proof"""
    times: dict[str, list[float]] = {}
    for label, proof, text in cases(scale):
        times.setdefault(label, []).append(seconds(judge, proof, text))
    yield from times.items()
