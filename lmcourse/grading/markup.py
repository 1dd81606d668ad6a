"""Markdown, formulas and code as HTML that needs no script and no network."""

import html
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
import nh3
from markupsafe import Markup, escape
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lmcourse.grading.inert import INLINE_PICTURE, SAFE_LINK, is_too_long, safe_attachments
from lmcourse.typeset import mathml

TEMPLATES = Path(__file__).with_name("templates")
_MATHML = """math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mstyle mpadded
    mphantom menclose munder mover munderover mtable mtr mtd"""
_MATHML_ATTRIBUTES = """display displaystyle mathvariant stretchy fence form accent accentunder
    columnalign linethickness lspace rspace minsize maxsize movablelimits scriptlevel width"""
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHML.split()),
    attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
    | dict.fromkeys(("td", "th"), {"rowspan", "colspan"})
    | dict.fromkeys(_MATHML.split(), set(_MATHML_ATTRIBUTES.split())),
    attribute_filter=lambda tag, name, value: value if _is_safe(name, value) else None,
    url_schemes={"http", "https", "mailto", "data"},
)
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
MAX_COLOURED = 20_000


def _is_safe(attribute: str, value: str) -> bool:
    pattern = {"href": SAFE_LINK, "src": INLINE_PICTURE}.get(attribute)
    return pattern is None or bool(pattern.match(value))


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        is_wrapper = name.startswith("equation")
        return mathml(body if is_wrapper else rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def block_code(self, code: str, info: str | None = None) -> str:
        return f"<pre>{html.escape(code)}</pre>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url) if SAFE_LINK.match(url) else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        is_attached = url.startswith("attachment:") and url.partition(":")[2] in self.attachments
        if is_attached or INLINE_PICTURE.fullmatch(url):
            return super().image(text, url)
        return f"[picture: {text or html.escape(url[:80])}]"


def prose(text: str, attachments: dict[str, Any] | None = None, trusted: bool = False) -> Markup:
    """Markdown with formulas. HTML in it stays text, unless it is the instructor's."""
    if attachments:
        return _prose(text, safe_attachments(attachments), trusted)
    return _instructors_prose(text) if trusted else _prose(text, {}, trusted)


@lru_cache(maxsize=512)
def _instructors_prose(text: str) -> Markup:
    return _prose(text, {}, trusted=True)


def _prose(text: str, attachments: dict[str, Any], trusted: bool) -> Markup:
    renderer = _Renderer(escape=not trusted, exclude_anchor_links=True, attachments=attachments)
    try:
        if not is_too_long(text):
            return Markup(_CLEANER.clean(MarkdownWithMath(renderer).render(text)))
    except RecursionError:
        pass
    return Markup("<pre>{}</pre>").format(text)


@lru_cache(maxsize=512)
def python(code: str) -> Markup:
    if len(code) > MAX_COLOURED:
        return escape(code)
    return Markup(highlight(code, _LEXER, _FORMATTER).rstrip("\n"))


def words(message: str) -> Markup:
    """A check's message, whose only markup is `code`."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def plain(text: str) -> str:
    return _COLOUR_CODES.sub("", text).rstrip()


@cache
def template(path: Path) -> jinja2.Template:
    """A page that escapes all it is given, and may use this module's functions and templates."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([path.parent, TEMPLATES]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {each.__name__: each for each in (prose, python, words, plain)}
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    return environment.get_template(path.name)
