"""Solve one problem again under other row weights, without another QR.

A training set, a resample and a robust fit all reweight the rows of one X. In the basis Q of its
fit the normal equations are safe, because Q′WQ is near the identity, and they are much quicker.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas

from lmcore.least_squares import qr_solve
from lmcore.model import Fit
from lmcore.precision import row_blocks

MOST_INFLATION = 1e4  # of a variance, in any direction; beyond it, Q′WQ may be singular


def reweighted(Q: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray | None:
    """The b that minimises Σ wᵢ(yᵢ − qᵢ′b)², for Q′Q = I; or None if that needs the full solver."""
    # If no weight is above 1, start from Q′Q = I and read only the rows that have less.
    gram = np.eye(Q.shape[1]) - _gram(Q, 1 - weights) if weights.max() <= 1 else _gram(Q, weights)
    inverse, safe = safe_inverse(gram)
    return inverse @ ((weights * y) @ Q) if safe else None


def regressor(fit: Fit) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function from another y and weights, both (n,), to their fitted values on the fit's X.

    Rows of weight zero in the fit must keep it, and get 0.
    """
    # ZR⁻¹ is Q before its rows were multiplied by √w. It overwrites Z, to save a copy.
    Z = fit.solution.centred(fit.design.X)
    basis = blas.dtrmm(1.0, fit.solution.R_inverse, Z, side=1, overwrite_b=1)
    basis[~fit.active] = 0.0
    total = fit.design.weights.sum()

    def regress(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        weights = weights * (total / weights.sum())
        inverse, safe = safe_inverse(_gram(basis, weights))
        if safe:
            return basis @ (inverse @ ((weights * y) @ basis))
        return basis @ qr_solve(np.sqrt(weights)[:, None] * basis, np.sqrt(weights) * y)

    return regress


def safe_inverse(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(Q′WQ)⁻¹ for one matrix or a stack of them, and whether each can be trusted."""
    nudge = 1e-14 * gram.max(axis=(-2, -1), initial=1, keepdims=True)
    inverse = np.linalg.inv(gram + nudge * np.eye(gram.shape[-1]))  # a singular one becomes huge
    return inverse, np.abs(inverse).max(axis=(-2, -1), initial=0) < MOST_INFLATION


def _gram(Q: np.ndarray, weights: np.ndarray) -> np.ndarray:
    used, gram = np.flatnonzero(weights > 0), np.zeros((Q.shape[1], Q.shape[1]))
    for part in row_blocks(len(used), Q.shape[1]):
        rows = part if len(used) == len(Q) else used[part]  # a slice copies nothing
        block = Q[rows] * np.sqrt(weights[rows, None])
        gram += block.T @ block
    return gram
