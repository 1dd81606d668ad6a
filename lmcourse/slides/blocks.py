"""Cuts a chapter's markdown into the pieces that can go on a slide."""

import re
from dataclasses import dataclass
from typing import Literal

from lmcourse.slides.pictures import LINKED

_BLOCK = re.compile(
    r"(?ms)<!--.*?-->|^(?:-{3,}|\*{3,})$"
    r"|(?P<heading>^#{1,6} [^\n]*|^\w[^\n]*\n(?:={3,}|-{3,})[ \t]*$|^<h[1-6]\b.*?</h[1-6]>)"
    r"|(?P<formula>\$\$.*?\$\$|^\\begin\{(?P<name>[\w*]+)\}.*?\\end\{(?P=name)\})"
    r"|(?P<option><details\b.*?</details>)"
    rf"|(?P<picture>^(?:<(?:center|p|div)\b[^<>]*>\s*)?(?:{LINKED})(?:\s*</\w+>)?[ \t]*$)"
    r"|(?P<code>^```.*?^```)"
    r"|(?P<display>^<(?P<tag>table|[uo]l|pre)\b.*?</(?P=tag)>"
    r"|^(?:[|>]|[-*+] |\d+\. |[^\n]*\n[-: ]+\|).*?(?=\n\n(?![-*+] |\d+\. | )|\n#{1,6} |\Z))"
    r"|(?P<prose>(?=\S)(?:`[^`\n]*`|\$[^$\n]+\$|.)+?"
    r"(?=\n[ \t]*\n|\$\$|\n(?:#{1,6} |[-*+] |1\. |```|!\[|\\begin\{|<details|<table)|\Z))"
)
# A row ends at \\ unless that is within a matrix or cases.
_ROW = re.compile(r"(?s)(?:\\begin\{(\w+)\}.*?\\end\{\1\}|(?!\\\\).)+")


@dataclass(frozen=True)
class Block:
    """A "display" is a list, table or quotation; an "option" answers a concept question."""

    kind: Literal["heading", "formula", "option", "picture", "code", "display", "prose"]
    text: str


def blocks_of(markdown: str) -> list[Block]:
    found = (each for each in _BLOCK.finditer(markdown) if each.lastgroup)
    return [Block(each.lastgroup, each[0].strip()) for each in found]  # type: ignore[arg-type]


def heading_of(text: str) -> tuple[int, str]:
    """The level and the words of a heading, marked with #, underlined or in HTML."""
    if text.startswith("<h"):
        return int(text[2]), " ".join(re.sub("<[^>]*>", "", text).split())
    words, _, underline = text.partition("\n")
    if underline:
        return 1 if "=" in underline else 2, words
    marks, _, words = text.partition(" ")
    return len(marks), words.strip()


def lines_of(formula: str) -> list[tuple[str, str, str]]:
    """Each row of an aligned formula as its left side, right side and reason; none for another."""
    found = re.fullmatch(r"(?s)[$\s]*\\begin\{(align(?:ed|\*)?)\}(.*)\\end\{\1\}[$\s]*", formula)
    rows = re.sub(r"\\\\\[\w+\]", r"\\\\", found[2]).strip() if found else ""
    lines, at = [], 0
    while row := _ROW.match(rows, at):
        equation, _, reason = row[0].partition("&&")
        left, _, right = equation.partition("&")
        lines.append((left.strip(), right.strip(), reason.strip()))
        at = row.end() + len(r"\\")
    return lines
