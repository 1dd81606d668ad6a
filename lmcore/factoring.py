"""The R of X = QR for ``least_squares``: quickly on many rows, and without aliased columns."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from lmcore.precision import row_blocks

# A column is aliased when the part of it that earlier columns leave unexplained is under ...
ALIASED = 1e-10  # this share of its centred length,
ROUNDING = 1e-14  # or this share of the numbers that had to cancel to explain the rest.


@dataclass(frozen=True, eq=False)
class Factors:
    """√W Z = QR, where Z is the r kept columns of X, centred."""

    kept: np.ndarray  # (r,) positions in X
    R: np.ndarray  # (r, r)
    R_inverse: np.ndarray  # (r, r)
    effects: np.ndarray  # (r,) Q′√W y, for the centred y
    unexplained: float  # √SSE
    size: np.ndarray  # (p + 1,) the lengths of the columns of √W [X y], not centred
    loses_digits: bool  # columns nearly cancel each other, or nearly cancel y
    saturated: bool  # there are as many kept columns as rows that count

    def leaves_only_rounding(self, coef: np.ndarray) -> bool:
        cancelled = self.size[-1] + np.abs(coef) @ self.size[self.kept]
        return self.saturated or bool(self.unexplained <= 2e-15 * cancelled)


def factor(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, centre: np.ndarray, y_centre: float
) -> Factors:
    n, p = X.shape
    nobs = int(np.count_nonzero(weights))
    triangle = _triangle(X, centre, y - y_centre, weights)
    spread = np.hypot.reduce(triangle, axis=0)  # Q keeps lengths: these are those of √W [Z y]
    size = np.hypot(spread, np.append(centre, y_centre) * np.sqrt(weights.sum()))
    kept = _drop_aliased(triangle, spread, size, nobs)
    rank = len(kept)
    R, effects, unexplained = (
        triangle[:rank, :rank],
        triangle[:rank, p],
        blas.dnrm2(triangle[rank:, p]),
    )
    R_inverse = lapack.dtrtri(R)[0] if rank else R
    collinear = (np.abs(R_inverse) * spread[kept, None]).max(initial=0) > 100
    loses_digits = bool(rank and (collinear or size[p] > 30 * np.sqrt(n) * unexplained))
    return Factors(kept, R, R_inverse, effects, unexplained, size, loses_digits, rank == nobs)


def _triangle(X: np.ndarray, centre: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The R factor of √W [X − centre, y]. Its last column holds Q′y and then ±√SSE.

    Rows are folded in a block at a time, so the work stays in the cache and Q is never stored.
    """
    n, p = X.shape
    triangle = np.zeros((p + 1, p + 1), order="F")
    panel = min(p + 1, 4 + p // 16, 32)  # columns that LAPACK handles at once; only speed changes
    for rows in row_blocks(n, p):
        block = np.empty((len(y[rows]), p + 1), order="F")
        np.subtract(X[rows], centre, out=block[:, :p])
        block[:, p] = y[rows]
        block *= np.sqrt(weights[rows, None])
        triangle = lapack.dtpqrt(0, panel, triangle, block, overwrite_a=1, overwrite_b=1)[0]
    return triangle


def _drop_aliased(
    triangle: np.ndarray, spread: np.ndarray, size: np.ndarray, nobs: int
) -> np.ndarray:
    """The columns that earlier ones do not explain. Moves their R factor to the top left.

    From row j down, a column holds what is left of it after regression on the j kept so far.
    """
    kept: list[int] = []
    for column in range(len(triangle) - 1):
        j = len(kept)
        if j == nobs:  # n columns already reproduce any vector of n numbers
            break
        left = triangle[j : column + 1, column]
        cancelled = size[column]
        if j:
            slopes = lapack.dtrtrs(triangle[:, :j], triangle[:j, column])[0]
            cancelled += np.abs(slopes) @ size[kept]
        if blas.dnrm2(left) <= max(ALIASED * spread[column], ROUNDING * cancelled):
            continue
        if column > j:  # close the gap: a Householder reflection gathers ``left`` into row j
            _, v, tau = lapack.dlarfg(len(left), left[0], left[1:])
            v, rest = np.append(1.0, v), triangle[j : column + 1, column:]
            rest -= np.outer(v @ rest, tau * v).T
            triangle[: j + 1, j] = triangle[: j + 1, column]
        kept.append(column)
    return np.array(kept, dtype=int)
