"""What a code cell displayed, as HTML for a slide."""

import textwrap
from typing import Any

import nh3
from markupsafe import Markup

from lmcourse.grading import markup

WIDGET = "application/vnd.jupyter.widget-view+json"
_LINES, _COLUMNS = 20, 100  # that fill a slide
_MAX_LINES = 5 * _LINES


def bundles_of(cell: Any) -> list[dict[str, str]]:
    """Each output by its media types. Warnings are left out, and an error is its last line."""
    return [
        each.get("data")
        or {
            "text/plain": f"{each.ename}: {each.evalue}"
            if "ename" in each
            else each.get("text", "")
        }
        for each in cell.outputs
        if each.get("name") != "stderr"
    ]


def printed(bundle: dict[str, str]) -> list[Markup]:
    if WIDGET in bundle:
        return []
    if "text/markdown" in bundle:
        return [markup.prose(bundle["text/markdown"], trusted=True)]
    if "text/html" in bundle:
        return [Markup(nh3.clean(bundle["text/html"]))]
    if "text/latex" in bundle:
        return [markup.prose(bundle["text/latex"], trusted=True)]
    text = markup.plain(bundle.get("text/plain", ""))
    return [Markup('<pre class="output">{}</pre>').format(each) for each in _pages(text)]


def listing(code: str) -> list[Markup]:
    return [Markup('<pre class="code">{}</pre>').format(markup.python(c)) for c in _pages(code)]


def _pages(text: str) -> list[str]:
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, _COLUMNS) or [""]]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [f"… and {len(lines) - _MAX_LINES + 1:,} more lines"]
    return ["\n".join(lines[at : at + _LINES]) for at in range(0, len(lines), _LINES)]
