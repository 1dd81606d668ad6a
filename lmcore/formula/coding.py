"""Turn terms into the columns of X, by R's rules. R: ``model.matrix``. Chapter 3."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from lmcore.errors import DataError, FormulaError, listing
from lmcore.formula.columns import (
    Factor,
    Value,
    as_factor,
    as_numbers,
    refuse_numbers_as_text,
    take,
)
from lmcore.formula.polynomials import polynomial_contrasts
from lmcore.formula.syntax import Node
from lmcore.formula.terms import Terms

MAX_COLUMNS = 5_000
MAX_CELLS = 1_000_000_000
MAX_ORDERED_LEVELS = 95  # R's own limit
INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False)
class Coding:
    """How one variable enters one term."""

    variable: Node
    suffixes: tuple[str, ...]  # one for each column that it gives
    levels: tuple[str, ...] = ()  # none for numbers
    contrasts: np.ndarray | None = None  # (levels, columns); None for plain dummies

    def encode(self, value: Value) -> list[np.ndarray]:
        if isinstance(value, np.ndarray):
            return list(value.T) if value.ndim == 2 else [value.astype(float, copy=False)]
        codes = value.with_levels(self.levels).codes
        if self.contrasts is not None:
            return list(self.contrasts.T[:, codes])
        first = len(self.levels) - len(self.suffixes)  # 1 if there is a reference level
        return [codes == code for code in range(first, len(self.levels))]

    def conform(self, value: Value) -> Value:
        """New values as the fit knew this variable: numbers, or a factor with the same levels."""
        if not self.levels:
            return as_numbers(value, self.variable.label)
        factor = as_factor(value)
        known = set(self.levels)
        if unseen := [level for level in factor.used_levels() if level not in known]:
            name = self.variable.value if self.variable.kind == "name" else self.variable.label
            raise DataError(
                f"Column '{name}' has level{'s' * (len(unseen) > 1)} {listing(map(repr, unseen))}, "
                f"which the model never saw (it knows {listing(self.levels)})."
            )
        return factor.with_levels(self.levels)


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that is needed to build the same columns for any rows."""

    intercept: bool
    codings: dict[str, tuple[Coding, ...]]  # by the term's label
    memory: dict[Node, Any]  # what functions such as poly() learnt from the fitting data

    def layout(self) -> tuple[list[str], dict[str, list[int]]]:
        """The names of the columns, and the positions that belong to each term."""
        names, positions = [INTERCEPT] * self.intercept, {}
        for label, codings in self.codings.items():
            parts = [[c.variable.label + suffix for suffix in c.suffixes] for c in codings]
            start = len(names)
            names += [":".join(combination) for combination in _combinations(parts)]
            positions[label] = list(range(start, len(names)))
        return names, positions

    def matrix(
        self, values: Mapping[Node, Value], rows: np.ndarray, terms: Collection[str]
    ) -> np.ndarray:
        """X for the rows of a mask. The columns of terms not in ``terms`` are left at zero."""
        n, chosen = np.count_nonzero(rows), slice(None) if rows.all() else rows
        widths = [_width(codings) for codings in self.codings.values()]
        X = np.zeros((n, self.intercept + sum(widths)), order="F")
        X[:, : self.intercept] = 1.0
        start = int(self.intercept)
        for (label, codings), width in zip(self.codings.items(), widths, strict=True):
            if label in terms:
                parts = [coding.encode(take(values[coding.variable], chosen)) for coding in codings]
                for j, combination in enumerate(_combinations(parts), start):
                    X[:, j] = reduce(np.multiply, combination)
            start += width
        return X


def plan(
    terms: Terms, values: Mapping[Node, Value], rows: np.ndarray, memory: dict[Node, Any]
) -> Recipe:
    """Choose each variable's coding, from the levels that occur in the rows of a mask.

    A factor loses a column to contrasts when the rest of its term is already in the model,
    because the full set of dummies would add up to that rest. Otherwise it keeps every dummy.
    """
    n, values = np.count_nonzero(rows), dict(values)
    for node in dict.fromkeys(itertools.chain(*terms.terms)):
        if isinstance(factor := values[node], Factor):
            values[node] = _usable(factor.take(rows), node)

    codings: dict[str, tuple[Coding, ...]] = {}
    earlier: list[frozenset[str]] = [frozenset()]
    if terms.repeats_response:  # R drops that term only after it has chosen the codings
        earlier.append(frozenset([terms.variables[0].label]))
    needs_constant, width = not terms.intercept, int(terms.intercept)
    for term in terms.terms:
        members, coded = frozenset(node.label for node in term), []
        for node in term:
            if isinstance(value := values[node], Factor):
                reduced = any(map((members - {node.label}).issubset, earlier))
                coded.append(_factor_coding(node, value, reduced and not needs_constant))
                needs_constant = False  # without an intercept, the first factor stands in for it
            else:
                count = value.shape[1] if value.ndim == 2 else 1
                suffixes = tuple(str(k + 1) for k in range(count)) if count > 1 else ("",)
                coded.append(Coding(node, suffixes))
        label = ":".join(node.label for node in term)
        codings[label] = tuple(coded)
        earlier.append(members)
        width += _width(codings[label])
        if width > MAX_COLUMNS or width * n > MAX_CELLS:
            raise FormulaError(
                f"With the term '{label}' the design matrix reaches {width:,} columns of {n:,} "
                f"rows; the limit is {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. A text "
                "column gives a column for each distinct value, so leave out names and ids."
            )
    return Recipe(terms.intercept, codings, memory)


def _usable(factor: Factor, node: Node) -> Factor:
    if factor.kind == "logical":
        return factor
    if len(used := factor.used_levels()) < len(factor.levels):
        factor = factor.with_levels(used)
    if factor.kind == "text":
        refuse_numbers_as_text(factor, node.label)
    if len(used) < 2:
        raise DataError(
            f"Factor '{node.label}' has only one level, '{used[0]}', in the rows used, so there "
            "is nothing to compare it with. Leave it out of the formula."
        )
    if factor.kind == "ordered" and len(used) > MAX_ORDERED_LEVELS:
        raise DataError(
            f"Ordered factor '{node.label}' has {len(used):,} levels and the limit is "
            f"{MAX_ORDERED_LEVELS}. Use it as a number, or as an unordered factor."
        )
    return factor


def _factor_coding(node: Node, factor: Factor, reduced: bool) -> Coding:
    levels = factor.levels
    if reduced and factor.kind == "ordered":
        suffixes = (".L", ".Q", ".C", *(f"^{k}" for k in range(4, len(levels))))
        return Coding(node, suffixes[: len(levels) - 1], levels, polynomial_contrasts(len(levels)))
    return Coding(node, levels[1:] if reduced else levels, levels)


def _width(codings: tuple[Coding, ...]) -> int:
    return math.prod(len(coding.suffixes) for coding in codings)


def _combinations(parts: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    """One item from each part in every way, with the first part changing fastest, as in R."""
    return (combination[::-1] for combination in itertools.product(*reversed(parts)))
