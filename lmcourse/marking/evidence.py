"""Tells copying from the likeness of right answers, which grows with the size of the class.

Each rule takes the students' texts followed by the solution's. It gives, for every pair, the share
that they have in common, or 0 where that is no evidence.
"""

import re
from collections.abc import Iterator

import numpy as np

from lmcourse import materials
from lmcourse.marking import alike
from lmcourse.marking.questions import Question
from lmcourse.runner import code
from lmcourse.runner.notebook import read_notebook

MIN_WORDS = 25
SAME_PROSE, VERBATIM = 0.4, 0.8  # shares of the shorter text's pairs and triples of words
CLASSMATES_PROSE = 0.45
ENOUGH_PHRASES = 20  # unusual ones in common
MIN_TOKENS = 15
SAME_CODE, EXACT = 0.85, 0.95
ENOUGH_TOKENS, MOST = 120, 0.75  # of matching code, and its share of what could match
ODDS = 300  # to one, against anyone in the class matching on all those exercises by chance
DIFFERING = np.float32(3)  # off the log of those odds for each exercise that differs
LONG_ANSWER, ENOUGH_RUNS = 80, 30  # tokens, and unusual runs of them, that count alone
_STUB = re.compile(r"(?m)^.*(YOUR CODE HERE.*|\bpass)$")


def prose_shares(question: Question, texts: list[str]) -> np.ndarray:
    given = alike.runs(alike.words(f"{question.asked} {_chapter(question)}"), 2, 3)
    features = [alike.runs(alike.words(text), 2, 3) for text in texts]
    features = [each - given if len(each) >= 2 * MIN_WORDS else set() for each in features]
    plain = _of_the_shorter(features)
    # Many copies make their words common, so the solution and exact copies are judged on all words.
    unusual = _of_the_shorter(alike.unusual(features, 4 + len(texts) // 50))
    is_copy = (plain >= VERBATIM) | ((plain >= CLASSMATES_PROSE) & (unusual >= SAME_PROSE))
    is_copy[:, -1] = plain[:, -1] >= SAME_PROSE
    return plain * is_copy


def code_shares(answers: list[tuple[Question, list[str]]]) -> Iterator[np.ndarray]:
    """A match counts if it is long and unusual, or if most of the pair's other work matches too."""
    tables, size = [], len(answers[0][1]) if answers else 1
    matching, possible, surprise = np.zeros((3, size, size), np.float32)
    for question, texts in answers:
        features, sizes = zip(*(_pieces(text, question) for text in texts), strict=True)
        lengths = np.array([each * (each >= MIN_TOKENS) for each in sizes], np.float32)
        shares = alike.cosines(features, by_rarity=False)
        both = np.minimum(lengths, lengths[:, None])
        is_same = (shares >= (EXACT if is_proof(question) else SAME_CODE)) & (both > 0)
        matching, possible = matching + both * is_same, possible + both
        # The 20 keeps a small class from making common whatever a few students share.
        rarity = np.log((size + 20) / np.maximum(is_same.sum(axis=0) - 1, 1), dtype=np.float32)
        surprise += np.where(is_same, np.minimum(rarity, rarity[:, None]), -DIFFERING * (both > 0))
        given = features[-1] | alike.runs(alike.tokens(_chapter(question)), 5)
        own = alike.unusual([each - given for each in features], 3)
        is_telling = alike.overlaps(own, by_rarity=False) >= ENOUGH_RUNS
        is_telling[:, -1] = shares[-1] >= EXACT
        is_telling &= (both >= LONG_ANSWER) & (not is_proof(question))
        tables.append(((shares * is_same).astype(np.float16), is_telling))
    is_unlikely = surprise >= np.log(ODDS * size)
    is_unlikely[:, -1] = True  # there is only one solution to be like
    is_mostly_same = is_unlikely & (matching >= np.maximum(ENOUGH_TOKENS, MOST * possible))
    for shares, is_telling in tables:
        yield shares * (is_mostly_same | is_telling)


def is_proof(question: Question) -> bool:
    statements = code.statements(question.model)
    return bool(statements) and all(each.is_text for each in statements)


def _chapter(question: Question) -> str:
    """What anyone may follow or quote."""
    path = materials.COURSE / f"{question.place[0]}.ipynb"
    cells = read_notebook(path).cells if path.exists() else []
    return "\n".join(each.text for each in cells if (each.kind == "code") == question.cell.is_code)


def _of_the_shorter(texts: list[alike.Features]) -> np.ndarray:
    shared = alike.overlaps(texts, by_rarity=False)
    own = np.maximum(np.diag(shared), 1)
    return shared / np.minimum(own, own[:, None]) * (shared >= ENOUGH_PHRASES)


def _pieces(text: str, question: Question) -> tuple[alike.Features, int]:
    """The features of code or of a proof, and its length, without the lines that were given."""
    given = {"".join(line.split()) for line in question.stub.splitlines()}
    own = "\n".join(
        line for line in text.splitlines() if "".join(line.split()) not in given or '"""' in line
    )
    if is_proof(question):
        for name in re.findall(r"(?m)^\s*let +(\w+)", own):
            own = re.sub(rf"\b{name}\b", "_", own)
        lines = ["".join(line.partition("#")[0].split()) for line in own.splitlines()]
        steps = [line for line in lines if line.startswith("=")]
        return alike.runs(steps, 1), len(alike.tokens("\n".join(steps)))
    found = alike.tokens(_STUB.sub("", own))
    return alike.runs(found, 5), len(found)
