"""Tells what reads like a student's own words, outside the cells that ask for them."""

import re
from collections.abc import Iterator

from lmcourse.runner.work import Work, WorkCell

_PHRASE, _SENTENCE, _LONG_SENTENCE, _PARAGRAPH = 2, 4, 8, 25  # words
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]{1,2}")  # Thai, Japanese and Chinese


def stray_prose(work: Work) -> list[str]:
    """What may be a written answer. Less will do beside its question, and more at the top."""
    first = next((each for each in work.source.cells if each.is_answer), None)
    top = first.index - 1 if first and not first.is_marked else 0  # where names and dates go
    at_top = work.between(-1, top - 1)
    marked = (each.index for each in work.source.cells if each.is_marked)
    beside = [cell for index in marked for cell in work.between(index - 1, index)]
    found = [
        text
        for source, text in work.margins.items()
        if _says_something(text) and (source.index >= top or _words(text) >= _PARAGRAPH)
    ]
    for cell in work.cells:
        if cell.kind == "code" and cell.is_worked:
            texts = list(_sentences(work, cell, cell in beside))
        else:
            texts = [cell.text.strip()] if is_own_prose(work, cell) else []
        is_heading = cell in at_top and not cell.attachments
        found += [text for text in texts if not is_heading or _words(text) >= _PARAGRAPH]
    return list(dict.fromkeys(found))


def is_own_prose(work: Work, cell: WorkCell) -> bool:
    is_own = cell.kind != "code" and cell.origin is None
    return is_own and (bool(cell.attachments) or _says_something(work.source.own_lines(cell.text)))


def remarks(work: Work, cell: WorkCell) -> Iterator[str]:
    """The student's comments that have lines to themselves."""
    for remark in re.findall(r"(?m)(?:^[ \t]*#.*\n?)+", cell.text):
        yield work.source.own_lines(re.sub(r"(?m)^[ \t]*#+ ?", "", remark))


def _says_something(markdown: str) -> bool:
    text = re.sub(r"(?m)^#+ .{0,60}$", "", markdown)
    return len(text.split()) >= 3 or any(map(str.isdigit, text))


def _sentences(work: Work, cell: WorkCell, is_beside: bool) -> Iterator[str]:
    """In quotes, in comments or bare. A remark among an answer's code must be long to count."""
    unstopped = _PARAGRAPH if cell.origin and cell.origin.is_answer else _LONG_SENTENCE  # a label
    for each in cell.runs:
        if not each.is_definition and not each.binds & work.source.students_names:
            for text in map(work.source.own_lines, each.strings):
                least = _SENTENCE if text.strip().endswith((".", "!", "?")) else unstopped
                if _words(text) >= (_PHRASE if is_beside and "print" in each.uses else least):
                    yield text.strip()
    least = _PARAGRAPH if cell.runs else _PHRASE if is_beside else _SENTENCE
    yield from (text for text in remarks(work, cell) if _words(text) >= least)


def _words(text: str) -> int:
    """How many words the text has, if it is mostly words."""
    pieces = _UNSPACED.sub(" word ", text).split()
    count = sum(each.strip("\"'*(),.;:?!").isalpha() for each in pieces)
    return count if 2 * count >= len(pieces) else 0
