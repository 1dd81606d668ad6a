"""Read pandas columns as the two kinds of value a formula knows: numbers and factors."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from lmcore.errors import DataError, listing, suggestion
from lmcore.formula.syntax import number_label

LOOKS_NUMERIC = re.compile(r"\s*+[-+−$€£]?(\d++([.,]\d++)*\.?|\.\d+)([eE][-+]?\d+)?\s*+%?\s*")
LOOKS_MISSING = re.compile(r"\W*+(n/?a|nan|null|missing)?\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Factor:
    """A categorical variable: for each row the position of its level, or −1 if it is missing."""

    codes: np.ndarray
    levels: tuple[str, ...]
    kind: str = "category"  # or "ordered", "logical", or "text" if nobody has called it a factor

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values under other levels. A value that is not among them becomes missing."""
        if tuple(levels) == self.levels:
            return self
        position = {level: i for i, level in enumerate(levels)}
        moved = [position.get(level, -1) for level in self.levels] + [-1]
        codes = np.array(moved, np.min_scalar_type(-2 - len(levels)))[self.codes]
        return Factor(codes, tuple(levels), self.kind)

    def take(self, rows: np.ndarray | slice) -> "Factor":
        return Factor(self.codes[rows], self.levels, self.kind)

    def used_levels(self) -> list[str]:
        counts = np.bincount(self.codes.ravel() + 1, minlength=len(self.levels) + 1).tolist()[1:]
        return [level for level, count in zip(self.levels, counts, strict=True) if count]


Value = np.ndarray | Factor


def logical(truth: Any, unknown: Any = False) -> Factor:
    return Factor(np.where(unknown, -1, np.asarray(truth, np.int8)), ("FALSE", "TRUE"), "logical")


def is_missing(value: Value) -> np.ndarray:
    if isinstance(value, Factor):
        return value.codes < 0
    return np.asarray(np.isnan(value).any(axis=1) if value.ndim == 2 else np.isnan(value))


def take(value: Value, rows: np.ndarray | slice) -> Value:
    return value.take(rows) if isinstance(value, Factor) else value[rows]


def as_factor(value: Value) -> Factor:
    if isinstance(value, Factor):
        return value
    codes, distinct = pd.factorize(np.ravel(value), sort=True)
    return _labelled(codes.reshape(value.shape), distinct, "category")


def as_numbers(value: Value, label: str) -> np.ndarray:
    """Numbers as doubles, and TRUE and FALSE as 1 and 0. Any other factor is refused."""
    if not isinstance(value, Factor):
        return value.astype(float, copy=False)
    if value.kind == "logical" or (value.codes < 0).all():
        return np.where(value.codes < 0, np.nan, value.codes)
    levels = value.used_levels()
    words = [level for level in levels if not LOOKS_NUMERIC.fullmatch(level)] or levels
    held = "text" if value.kind == "text" else "categories"
    raise DataError(
        f"Numbers are needed, but '{label}' holds {held} such as {listing(map(repr, words[:3]))}. "
        "If they stand for numbers, convert the column "
        'with pd.to_numeric(..., errors="coerce"), which makes anything else missing.'
    )


def refuse_numbers_as_text(factor: Factor, label: str) -> None:
    """One stray word turns a column of measurements into text; it must not become dummies."""
    numbers = [level for level in factor.levels if LOOKS_NUMERIC.fullmatch(level)]
    words = [level for level in factor.levels if not LOOKS_NUMERIC.fullmatch(level)]
    if len(numbers) <= len(words):
        return
    decimals = any("." in number or "," in number for number in numbers)
    seldom_repeated = len(numbers) > max(4, len(factor.codes) / 2)
    signs = bool(words) + decimals + (len(numbers) > 10)
    if seldom_repeated or signs >= 2 or any(map(LOOKS_MISSING.fullmatch, words)):
        found = f"also text: {listing(map(repr, words), 3)}" if words else "stores them as text"
        raise DataError(
            f"Column '{label}' holds numbers, such as {numbers[0]}, but {found}. Convert it with "
            'pd.to_numeric(..., errors="coerce"), which makes anything else missing, or write '
            f"factor({label}) if the values are categories."
        )


class Columns:
    """The columns of a table, by name."""

    def __init__(self, data: pd.DataFrame) -> None:
        self.data = data
        keys = data.columns.tolist()
        self.names = tuple(map(str, keys))
        self.keys = dict(zip(self.names, keys, strict=True))

    def series(self, name: str) -> pd.Series:
        if name not in self.keys:
            advice = suggestion(name, self.names)
            if name in self.data.index.names:
                advice = "It is the index; data.reset_index() makes it a column."
            raise DataError(f"The data have no column '{name}'. {advice}")
        if len(self.keys) < len(self.names) and self.names.count(name) > 1:
            raise DataError(f"The data have more than one column called '{name}'. Rename one.")
        return self.data[self.keys[name]]

    def read(self, name: str) -> Value:
        return read_column(self.series(name), name)


def read_column(column: pd.Series, name: str) -> Value:
    dtype = column.dtype
    if dtype.kind in "fiu":  # integers stay as they are until needed, which saves memory
        plain = isinstance(dtype, np.dtype) or not column.hasnans
        return np.asarray(column.array, dtype=None if plain else float)
    if isinstance(dtype, pd.CategoricalDtype):
        codes = column.array.codes
        return _labelled(codes, dtype.categories, "ordered" if dtype.ordered else "category")

    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # cells such as lists
        codes, distinct = np.arange(len(column)), pd.Index(column, tupleize_cols=False)
    values = distinct.tolist()
    if all(isinstance(value, str) for value in values) and values:
        return Factor(codes, tuple(values), "text").with_levels(sorted(values, key=_alphabetical))
    if all(isinstance(value, bool | np.bool_) for value in values) and values:
        return logical(np.array(values)[codes], codes < 0)
    odd = [value for value in values if not isinstance(value, Number) or isinstance(value, complex)]
    if not odd:
        return np.array([*values, np.nan], dtype=float)[codes]
    if all(isinstance(value, str) for value in odd):
        raise DataError(
            f"Column '{name}' holds numbers, but also text: {listing(map(repr, odd), 3)}. Convert "
            'it with pd.to_numeric(..., errors="coerce"), which makes the text missing, or with '
            '.astype("category") if the values are categories.'
        )
    advice = "Convert it in pandas to numbers or to text."
    if any(hasattr(odd[0], part) for part in ("year", "days")):
        advice = (
            "Choose a unit for these dates or times, as in (t - t.min()) / pd.Timedelta(days=1)."
        )
    raise DataError(
        f"Column '{name}' holds {type(odd[0]).__name__} values, which are neither real numbers "
        f"nor categories. {advice}"
    )


def _labelled(codes: np.ndarray, values: Any, kind: str) -> Factor:
    """Levels are known by their labels, so 6, 6.0 and "6" are one level."""
    labels = tuple(map(_level_label, values.tolist()))
    factor = Factor(codes, labels, kind)
    distinct = list(dict.fromkeys(labels))
    return factor if len(distinct) == len(labels) else factor.with_levels(distinct)


def _level_label(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        whole = isinstance(value, int) or (abs(value) < 2**63 and value.is_integer())
        return str(int(value)) if whole else number_label(value)
    return str(value)


def _alphabetical(text: str) -> tuple[str, str, str]:
    """Dictionary order on every machine: accents, and then case, only break ties."""
    folded = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(letter for letter in folded if not unicodedata.combining(letter))
    return letters, folded, text.swapcase()
