"""Markdown and TeX as HTML. It loads quickly enough for a notebook, and HTML in it stays text."""

import html
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# A browser stretches brackets and roots only with a font made for mathematics. Windows, macOS
# and the usual Linux desktops each have one of these.
MATH_FONTS = '"Cambria Math", "STIX Two Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math'
Formula = Callable[[str, str], str]

_CLOSING = set(")]}|‖")
_UNSPACED = set("/|‖⊤*′")
_OPERATORS = set("±∓~·<>:")
_ACCENTS = {"^": "ˆ", "¯": "¯", "~": "˜"}
_BOLD_DIGITS = str.maketrans("0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗")
_ROWS = ("math", "mrow", "mtd", "mstyle")
_FUNCTIONS = ("log", "ln", "exp")


@lru_cache(maxsize=2048)
def mathml(latex: str, display: str) -> str:
    """A formula that a browser sets by itself. ``display`` is "inline" or "block"."""
    # The converter lacks `aligned`, and sets \mathrm letter by letter, a lone one in italics.
    known = re.sub(r"\{(aligned|align)\}", "{align*}", latex)
    known = re.sub(r"\\mathrm(?=\{[A-Za-z]+\})", r"\\text", known)
    try:
        tree = convert_to_element(known, display=display)
    except Exception:  # the converter raises a class of its own for each way to mistype
        return f"<code>{html.escape(latex)}</code>"
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and element.text in _OPERATORS:
            element.tag = "mo"
    for element in tree.iter():
        _as_tex_would(element)
    return tostring(tree, encoding="unicode")


def mathjax(latex: str, display: str) -> str:
    """A formula left for an LMS's MathJax to set."""
    body = html.escape(latex, quote=False)
    return rf"\({body}\)" if display == "inline" else rf"$${body}$$"


@lru_cache(maxsize=2048)
def blocks(text: str, formula: Formula = mathml) -> Markup:
    """Paragraphs, lists, tables and printed output."""
    return Markup(str(_markdown(formula)(text)).strip())


def phrase(text: str, formula: Formula = mathml) -> Markup:
    """As ``blocks``, but a lone paragraph loses its tags, so that it can continue a line."""
    whole = blocks(text, formula)
    is_lone = whole.startswith("<p>") and whole.find("</p>") == len(whole) - len("</p>")
    return whole[len("<p>") : -len("</p>")] if is_lone else whole


def image(source: str, alt: str, inches: float) -> Markup:
    return Markup('<p><img src="{}" alt="{}" width="{:.0f}"></p>').format(source, alt, 96 * inches)


def embedded(png: bytes) -> str:
    """A picture as its own address."""
    return f"data:image/png;base64,{b64encode(png).decode()}"


@cache
def _markdown(formula: Formula) -> mistune.Markdown:
    markdown = mistune.create_markdown(escape=True, plugins=["table", "math"])
    assert markdown.renderer
    markdown.renderer.register("inline_math", lambda _, latex: formula(latex, "inline"))
    markdown.renderer.register("block_math", lambda _, latex: formula(latex, "block"))
    return markdown


def _as_tex_would(element: Element) -> None:
    """Chromium knows only the core of MathML, and spaces every operator as if it were binary."""
    if element.tag == "mo" and element.text in _UNSPACED:
        element.attrib |= {"lspace": "0", "rspace": "0", "stretchy": "false"}
    elif element.tag == "mn" and element.get("mathvariant") == "bold":
        element.text = (element.text or "").translate(_BOLD_DIGITS)
    elif element.tag == "mover" and element[1].text in _ACCENTS:
        element.set("accent", "true")
        element[1].text = _ACCENTS[element[1].text or ""]
        element[1].attrib |= {"stretchy": "false", "style": "translate: 0.07em -0.12em"}
    elif element.tag == "msqrt":
        element[0].set("style", "padding-top: 0.12em")
    elif element.tag in _ROWS:
        element[:] = _spaced(list(element))


def _spaced(row: list[Element]) -> list[Element]:
    spaced = []
    for before, this in zip([None, *row], row, strict=False):
        if this.tag == "mo" and this.text in ("−", "+", "±") and _awaits_operand(before):
            this.attrib |= {"form": "prefix", "lspace": "0", "rspace": "0"}
        elif this.tag == "mo" and this.text in ("~", ":"):
            this.attrib |= {"lspace": "0.28em", "rspace": "0.28em"}
        elif before is not None and _needs_a_gap(before, this):
            spaced.append(Element("mspace", width="0.17em"))
        spaced.append(this)
    return spaced


def _needs_a_gap(before: Element, this: Element) -> bool:
    has_a_word = before.text in _FUNCTIONS or this.text in _FUNCTIONS or this.tag == "mtext"
    return has_a_word and not {before.tag, this.tag} & {"mo", "mspace"}


def _awaits_operand(before: Element | None) -> bool:
    return before is None or before.tag == "mo" and before.text not in _CLOSING
