"""How much texts have in common, for every pair at once."""

import builtins
import keyword
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

Features = set[int]  # hashes, which numpy can count for a whole class at once
_TOKEN = re.compile(r"#.*|\.\s*[^\W\d]\w*|[^\W\d]\w*|\d+\.?\d*|\*\*|\S")
_DOCSTRING = re.compile(r"(?ms)^\s+(\"\"\"|''').*?\1")
_FIXED_NAMES = {*keyword.kwlist, *vars(builtins)}
_COMMON = 40  # a feature of more texts than this is multiplied as a dense column


def words(prose: str) -> list[str]:
    """Without case, punctuation, endings, or the values of numbers, which a copier must change."""
    return [
        "0" if each[0].isdigit() else each[:6]
        for each in re.findall(r"\d[\d.,]*|[^\W\d_]+", prose.casefold())
    ]


def tokens(code: str) -> list[str]:
    """Without comments, layout, or the names that the writer chose."""
    found = (each for each in _TOKEN.findall(_DOCSTRING.sub("", code)) if each[0] != "#")
    return ["name" if each.isidentifier() and each not in _FIXED_NAMES else each for each in found]


def runs(items: Sequence[str], *lengths: int) -> Features:
    shifted = ([items[at:] for at in range(size)] for size in lengths)
    return {hash(run) for each in shifted for run in zip(*each, strict=False)}


def unusual(texts: Sequence[Features], most: int) -> list[Features]:
    """Each text, without what more than ``most`` of them have."""
    features, having = np.unique(_end_to_end(texts), return_counts=True)
    common = set(features[having > most].tolist())
    return [text - common for text in texts]


def overlaps(texts: Sequence[Features], by_rarity: bool) -> np.ndarray:
    """For each pair, the weight of what both have. The diagonal has each text's own weight."""
    _, where, having = np.unique(_end_to_end(texts), return_inverse=True, return_counts=True)
    # The 20 keeps a small class from making common whatever two students share.
    weights = np.log1p((len(texts) + 20) / having) if by_rarity else np.ones(len(having))
    starts = np.cumsum([0, *map(len, texts)])
    roots = np.sqrt(weights, dtype=np.float32)[where]
    matrix = sparse.csr_array((roots, where, starts), (len(texts), len(having))).tocsc()
    common, rare = matrix[:, having > _COMMON].toarray(), matrix[:, having <= _COMMON]
    return common @ common.T + (rare @ rare.T).toarray()


def cosines(texts: Sequence[Features], by_rarity: bool) -> np.ndarray:
    shared = overlaps(texts, by_rarity)
    lengths = np.sqrt(np.maximum(np.diag(shared), 1e-9))
    return shared / lengths / lengths[:, None]


def similar_together(texts: Sequence[str]) -> list[int]:
    """An order in which each text is followed by the most similar of those that are left."""
    near = cosines([runs(words(text), 1, 2) for text in texts], by_rarity=True)
    order = [int(near.sum(axis=0).argmax())] if texts else []
    while len(order) < len(texts):
        near[:, order[-1]] = -1
        order.append(int(near[order[-1]].argmax()))
    return order


def _end_to_end(texts: Sequence[Features]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(texts), np.int64)
