"""Decides what of an executed chapter goes on which slide. All its prose goes in the notes."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lmcourse.slides.blocks import Block, blocks_of, heading_of, lines_of
from lmcourse.slides.excerpts import Excerpts, leans_back
from lmcourse.slides.outputs import WIDGET, bundles_of, listing, printed
from lmcourse.slides.pictures import illustrated, picture
from lmcourse.typeset import mathml

SKIP, NOTES_ONLY, WHOLE, BREAK = "slide-skip", "slide-notes", "slide-show", "lecture-break"
_SUMMARIES = ("What to remember", "Common mistakes")
_FOR_READING = ("In R and statsmodels", "Further reading")
_MAX_CODE_LINES = 10
_MAX_REMARK = 300  # characters that can share a slide with code
_ASKS, _DEFINES = r"\?[*”\"]*$", r"\*\*[^*]+\*\*|<(b|strong|img)\b|!\["
_OPTION = re.compile(r"(?s)<summary>(.*?)</summary>(.*)</details>")


@dataclass
class Slide:
    """``kind`` is "title", "points", "derivation", "poll", "figure", "widget" or "code"."""

    kind: str
    title: Markup
    section: Markup  # if the title is not the section's own
    items: list[tuple[Markup, str]] = field(default_factory=list)  # each with its CSS classes
    notes: list[Markup] = field(default_factory=list)
    opens: str = ""  # "section", or "lecture" where a tag says so

    @property
    def is_bare(self) -> bool:
        """A heading alone is no slide, unless it is a title."""
        return not self.items and self.kind != "title"

    @property
    def is_remark(self) -> bool:
        words = Markup().join(item for item, _ in self.items)
        is_short = len(words.striptags()) < _MAX_REMARK and 'display="block"' not in words
        return self.kind == "points" and is_short


class Outline:
    def __init__(self, cells: list[Any], chapter: Path) -> None:
        self.slides: list[Slide] = []
        self._chapter, self._section, self._heading = chapter, "", chapter.stem
        self._mode, self._opens = "points", ""
        self._after, self._excerpts = "heading", Excerpts()  # the last thing shown, and what since
        self._attachments: dict[str, Any] = {}
        self._open("points")
        for cell in cells:
            tags = cell.metadata.get("tags", [])
            self._opens = "lecture" if BREAK in tags else self._opens
            if cell.cell_type == "markdown" and SKIP not in tags:
                self._attachments = cell.get("attachments", {})
                for block in blocks_of(cell.source):
                    self._take(block, tags)
            elif cell.cell_type == "code" and not {SKIP, NOTES_ONLY} & {*tags}:
                self._take_code(cell, WHOLE in tags)
        if self.slides[-1].is_bare:
            unsaid = self.slides.pop().notes
            for last in self.slides[-1:]:
                last.notes += unsaid

    def _take(self, block: Block, tags: list[str]) -> None:
        if block.kind == "heading":
            return self._take_heading(block.text)
        if self._section in _FOR_READING:
            return None
        if NOTES_ONLY in tags:
            pass
        elif (option := _OPTION.search(block.text)) and self._heading.startswith("Question"):
            self._take_option(option[1], option[2].strip())
        elif self._mode == "derivation":
            self._take_step(block)
        elif self._mode == "poll" or self._section in _SUMMARIES or WHOLE in tags:
            self._show(block.text)
        elif block.kind == "prose":
            self._take_prose(block.text)
        elif block.kind == "picture":
            self._take_picture(self._html(block.text), "figure")
        elif block.kind == "code":
            self._take_listing(listing(block.text.partition("\n")[2].removesuffix("```")))
        elif block.kind != "option":  # an answer to be looked up, which the notes have
            self._mode = "points"
            is_quoted = block.text.startswith(">")
            self._show(self._excerpts.announcement() if is_quoted else self._excerpts.rest())
            self._show(block.text, "" if is_quoted or self._after == "display" else "joined")
            self._after, self._excerpts = block.kind, Excerpts()
        if block.kind != "picture":
            self.slides[-1].notes.append(self._html(re.sub("</?details[^>]*>", "", block.text)))
        return None

    def _take_prose(self, paragraph: str) -> None:
        """How it opens, if it follows a heading or a result; and its definitions, in bold."""
        excerpts = self._excerpts
        excerpts.read(paragraph)
        if self._mode == "title":
            self._show(excerpts.through(_ASKS) or excerpts.opening())
            self._mode, self._after, self._excerpts = "points", "", Excerpts()
            return
        if self._after == "result" and (caption := excerpts.caption()):
            self.slides[-1].items.append((self._html(caption), "caption joined"))
        elif self._after == "heading":
            self._show(excerpts.opening())
            self._show(excerpts.through(_ASKS))
        elif self._after == "formula":
            self._show(excerpts.continuation())
        self._show(excerpts.through(_DEFINES))
        self._after = "heading" if self._after == "heading" else "prose"

    def _take_heading(self, line: str) -> None:
        level, self._heading = heading_of(line)
        kinds = {"Derivation": "derivation", "Question": "poll"}
        kind = kinds.get(re.split(r"\W", self._heading)[0], "points")
        if kind == "derivation" and self.slides[-1].kind == self._mode == "points":
            self._show(self._excerpts.rest())  # it sets up the claim
        self._mode = "title" if level == 1 else kind
        self._after, self._excerpts = "heading", Excerpts()
        if level <= 2:
            self._section, self._opens = self._heading, self._opens or "section"
        if self._section not in _FOR_READING:
            self._open(self._mode)

    def _take_step(self, block: Block) -> None:
        """The claim is there from the start: all up to the end of the first sentence."""
        lines = lines_of(block.text) if block.kind == "formula" else []
        reveal = "" if self._after == "heading" else "fragment"
        for line in lines:
            parts = (Markup(mathml(rf"\displaystyle {each}", "inline")) for each in line)
            row = Markup().join(map(Markup("<div>{}</div>").format, parts))
            self._add(row, "line fragment joined")
        if not lines:
            self._show(block.text, f"{reveal} joined" if block.kind != "prose" else reveal)
        if block.kind != "prose" or block.text[-1] in ".*":
            self._after = "step"
        if "blacksquare" in block.text or "∎" in block.text:
            self._mode, self._after = "points", "prose"
            self._heading = self._section or self._heading

    def _take_option(self, option: str, why: str) -> None:
        self._mode = "poll"
        self._add(self._html(option), "option")
        self._mode, self._after = "points", "prose"
        if yes := re.match(r"\*\*Yes\W?\*\*[.,:]?", why):
            letter = chr(ord("A") - 1 + sum(kind == "option" for _, kind in self.slides[-1].items))
            answer = self._html(f"**{letter}.**{why[yes.end() :]}")
            self.slides[-1].items.append((answer, "answer fragment"))
        self.slides[-1].items.sort(key=lambda item: item[1].startswith("answer"))

    def _take_code(self, cell: Any, is_whole: bool) -> None:
        if self._section in _FOR_READING:
            return
        bundles = bundles_of(cell)
        pictures = [(shown, WIDGET in each) for each in bundles if (shown := picture(each))]
        texts = [item for each in bundles if not picture(each) for item in printed(each)]
        has_widget = any(WIDGET in each for each in bundles)
        if is_whole or ((texts or has_widget) and not pictures):
            code = listing(cell.source)
            is_key = is_whole or (len(code) == 1 and code[0].count("\n") < _MAX_CODE_LINES)
            self._take_listing((code if is_key else []) + texts)
        for shown, is_widget in pictures:
            self._take_picture(shown, "widget" if is_widget else "figure")
        if pictures and not is_whole:
            self.slides[-1].notes += texts
        if has_widget:
            where = f"To use it, open `{self._chapter.name}` in JupyterLab at this heading."
            self.slides[-1].items.append((self._html(where), "where"))
            self._heading = self._section or self._heading
            self._after = "prose"  # what follows would give away what the room is to predict

    def _take_listing(self, parts: list[Markup]) -> None:
        if self.slides[-1].is_remark:
            self.slides[-1].kind = "code"
        else:
            self._open("code")
        self._mode = "code"
        self._show(self._excerpts.announcement(), "leans")
        self.slides[-1].items += [(each, "joined") for each in parts]
        self._mode, self._after, self._excerpts = "points", "result", Excerpts()

    def _take_picture(self, shown: Markup, kind: str) -> None:
        self._open(kind)
        self.slides[-1].items.append((shown, "picture"))
        self._mode, self._after, self._excerpts = "points", "result", Excerpts()

    def _open(self, kind: str) -> None:
        title, section = (
            Markup(re.sub("</?h1>", "", self._html(f"# {each}")).strip())
            for each in (self._heading, self._section)
        )
        slide = Slide(kind, title, Markup() if section == title else section, opens=self._opens)
        if self.slides and self.slides[-1].is_bare:
            bare = self.slides.pop()
            slide.notes, slide.opens = bare.notes, slide.opens or bare.opens
        self.slides.append(slide)
        self._opens = ""

    def _show(self, markdown: str, classes: str = "") -> None:
        if markdown:
            self._add(self._html(markdown), f"{classes} leans" if leans_back(markdown) else classes)

    def _add(self, item: Markup, classes: str) -> None:
        if self.slides[-1].kind != self._mode:
            self._open(self._mode)
        self.slides[-1].items.append((item, classes))

    def _html(self, markdown: str) -> Markup:
        return illustrated(markdown, self._chapter, self._attachments)
