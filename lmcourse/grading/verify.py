"""Tries an assignment before students do: the solution, the blank, and each exercise's claims."""

from contextlib import chdir
from dataclasses import dataclass, replace

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.generate import generate
from lmcourse.grading.preparing import class_scorer
from lmcourse.runner.assignment import SourceCell
from lmcourse.runner.notebook import Cell
from lmcourse.runner.process import Launcher
from lmcourse.runner.scoring import Scorer
from lmcourse.runner.work import Work
from lmcourse.verdict import Place, Verdict


@dataclass(frozen=True)
class Finding:
    exercise: str
    claim: str
    fault: str = ""  # empty if the claim holds


def verify(folder: ClassFolder, name: str, launcher: Launcher) -> list[Finding]:
    with folder.lock():
        generate(folder, name)
        scorer = class_scorer(folder, name, launcher)
    findings = [
        Finding(each.name, "the solution passes", "" if each.passed else each.message)
        for each in _verdicts(scorer, solved=True)
    ]
    for blank in _verdicts(scorer, solved=False):
        fault = f"It earns {blank.points:g} of {blank.max_points:g}." if blank.points else ""
        findings.append(Finding(blank.name, "the blank fails", fault))
    above: dict[str, list[str]] = {}
    for notebook in scorer.assignment.notebooks:
        solution: list[str] = []
        for cell in notebook.cells:
            above |= dict.fromkeys(cell.checks, list(solution))
            if cell.is_code and not cell.is_test:
                solution.append(cell.full)
    for exercise in scorer.exercises.values():
        if exercise.name not in above:
            findings.append(Finding(exercise.name, "it is tested", "No test cell checks it."))
            continue
        with chdir(scorer.assignment.source):
            claims = list(exercise.audit(above[exercise.name], scorer.hidden_seed))
        findings += [Finding(exercise.name, *claim) for claim in claims]
    return findings


def solution_faults(scorer: Scorer) -> dict[Place, str]:
    """A test that the solution fails here may fail any student, through no fault of theirs."""
    return {
        each.place: f"Your own solution fails it here. {each.message} Mend the test, "
        "or this machine and then grade with --force."
        for each in _verdicts(scorer, solved=True)
        if not each.passed
    }


def _verdicts(scorer: Scorer, solved: bool) -> list[Verdict]:
    def typed(each: SourceCell) -> Cell:
        return replace(each.cell, text=each.full) if solved and each.is_answer else each.cell

    works = [Work(each, list(map(typed, each.cells))) for each in scorer.assignment.notebooks]
    return [one.verdicts[test] for one in scorer.score(works) for test in one.work.source.tests]
