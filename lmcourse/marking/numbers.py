"""Sets the numbers that a student quotes against the right ones for their own data."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

_NUMBER = re.compile(
    r"(?<![\w.])(?=\.?\d)([1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)|\d{0,15})(?:[.,](\d{1,20}))?(e[-+]?\d\d?)?"
)
_TAG_OR_TEXT = re.compile(r"<mn[^>]*>([^<]*)</mn>|<[^>]*>|([^<]+)")
_UNITS = (1, 100, 10, 0.1, 0.01, 1000, 0.001)  # a percentage, or a slope for another step
_CONVENTIONS = (95, 0.05)
_MAX_SHOWN = 12  # entries of an array


@dataclass(frozen=True)
class Quoted:
    value: float
    last_place: float
    digits: int  # significant

    @classmethod
    def of(cls, found: re.Match[str]) -> "Quoted":
        whole, decimals, power = found[1].replace(",", ""), found[2] or "", found[3] or ""
        kept = whole if decimals else whole[:2] + whole[2:].rstrip("0")  # 1,200 is rounded
        place = len(whole) - len(kept) - len(decimals)
        value, unit = float(f"{whole}.{decimals}{power}"), float(f"1{power}")
        return cls(value, unit * 10.0**place, len((kept + decimals).lstrip("0")))

    @property
    def is_count(self) -> bool:
        return self.last_place == 1 and self.digits < 2

    def rounds(self, values: np.ndarray) -> np.ndarray:
        """Signs are left to the marker: "3 fewer" quotes −3."""
        return abs(abs(values) - self.value) <= 0.501 * self.last_place


def shown(value: Any) -> str:
    entries = [f"{each:.5g}" if isinstance(each, float) else str(each) for each in np.ravel(value)]
    return ", ".join(entries[:_MAX_SHOWN]) + ", …" * (len(entries) > _MAX_SHOWN)


def with_numbers_marked(
    answer: Markup, right: Mapping[str, Any], printed: str, asked: str
) -> Markup:
    """Each number in the HTML as right, as only ``printed`` by their notebook, or as neither."""
    if not right:
        return answer
    arrays = {name: np.ravel(value)[:_MAX_SHOWN] for name, value in right.items()}
    truths = [
        (name, one) for name, each in arrays.items() if each.dtype.kind == "f" for one in each
    ]
    in_units = np.outer(_UNITS, [value for _, value in truths])
    in_outputs, given = (
        np.array([Quoted.of(each).value for each in _NUMBER.finditer(text)])
        for text in (printed, asked)
    )

    def attributes(quoted: Quoted) -> str:
        if quoted.is_count or quoted.value in (*given, *_CONVENTIONS):
            return ""
        for unit, at in np.argwhere(quoted.rounds(in_units if quoted.digits > 1 else in_units[:1])):
            said = truths[at][0] + (f" × {_UNITS[unit]:g}" if unit else "")
            return f' class="right" title="{html.escape(said)}"'
        if quoted.rounds(np.outer((1, 100), in_outputs)).any():
            return ' class="printed" title="Printed by their notebook"'
        return ' class="unmatched" title="Neither a right number nor in their output"'

    def in_text(found: re.Match[str]) -> str:
        marks = attributes(Quoted.of(found))
        return f"<span{marks}>{found[0]}</span>" if marks else found[0]

    def piece(found: re.Match[str]) -> str:
        if found[1] and (number := _NUMBER.fullmatch(found[1])):
            return f"<mn{attributes(Quoted.of(number))}>{found[1]}</mn>"
        return _NUMBER.sub(in_text, found[2]) if found[2] else found[0]

    return Markup(_TAG_OR_TEXT.sub(piece, str(answer)))
