"""Pictures, whether drawn, attached or in a file, as part of the page."""

import html
import mimetypes
import re
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from lmcourse.errors import CourseError
from lmcourse.grading import markup
from lmcourse.runner.notebook import joined

LINKED = (
    r"""!\[(?P<alt>[^][]*)\]\(\s*<?(?P<url>(?:[^()]|\([^()]*\))+?)>?(?:\s+"[^"]*")?\s*\)"""
    r"""|<img\b[^<>]*?\ssrc=["']?(?P<src>(?<=")[^"]*|(?<=')[^']*|[^\s>]+)[^<>]*>"""
)
_CODE_OR_LINKED = re.compile(rf"(?s)(?P<code>```.*?```|`[^`\n]+`|<!--.*?-->)|{LINKED}")
_FORMULA_AND_STOP = re.compile(r'<math display="inline">(?:(?!</math>).)*</math>[.,;:?)]+')
_PLACE = "\N{OBJECT REPLACEMENT CHARACTER}"
_IMAGE = Markup('<img alt="{}" src="data:{};base64,{}">')


def picture(bundle: dict[str, Any], alt: str = "") -> Markup:
    """Empty if there is none. The course's own come as HTML, which keeps their alt text."""
    found = re.search(r'<img alt="([^"]*)"[^>]* src="[^",]*,([^"]*)"', bundle.get("text/html", ""))
    if found:
        return _IMAGE.format(html.unescape(found[1]), "image/png", found[2])
    kind = max((each for each in bundle if each.startswith("image/")), default=None)  # SVG first
    data = joined(bundle[kind]) if kind else ""
    encoded = b64encode(data.encode()).decode() if "<" in data else data
    return _IMAGE.format(alt, kind, encoded) if kind else Markup()


def illustrated(markdown: str, chapter: Path, attachments: dict[str, Any]) -> Markup:
    """Markdown as HTML. Its pictures go round ``prose``, which admits only a student's kinds."""
    pictures: list[Markup] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        pictures.append(
            _linked(found["url"] or found["src"], found["alt"] or "", chapter, attachments)
        )
        return f"{_PLACE}{len(pictures) - 1}{_PLACE}"

    page = markup.prose(_CODE_OR_LINKED.sub(set_aside, markdown.replace(_PLACE, "")), trusted=True)
    text = _FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', str(page))
    return Markup(re.sub(rf"{_PLACE}(\d+){_PLACE}", lambda at: pictures[int(at[1])], text))


def _linked(url: str, alt: str, chapter: Path, attachments: dict[str, Any]) -> Markup:
    if url.startswith("data:image/"):
        return Markup('<img alt="{}" src="{}">').format(alt, url)
    if re.match("https?://", url):  # the deck must open without a network
        return Markup('<a href="{}">[picture on the web: {}]</a>').format(url, alt or url[:80])
    name = unquote(url)
    if attached := attachments.get(name.removeprefix("attachment:")):
        return picture(attached, alt)
    try:
        data = b64encode((chapter.parent / name).read_bytes()).decode()
    except OSError as error:
        raise CourseError(
            f"{chapter.name} shows the picture '{name}', which cannot be read from its folder "
            f"({error.strerror}). Mend the link, or tag the cell slide-skip."
        ) from None
    return _IMAGE.format(alt, mimetypes.guess_type(name)[0], data)
