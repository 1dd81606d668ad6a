"""Which of the prose the room sees."""

import random
import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lmcourse.errors import CourseError
from lmcourse.slides.outline import Outline

LONG = "A first point is made at such length that it fills a line of the slide, and goes a little beyond it."  # noqa: E501


def shown(*cells):
    cells = [new_markdown_cell(each) if isinstance(each, str) else each for each in cells]
    slides = Outline(cells, Path("mine.ipynb")).slides
    return [[each.title, *(item.striptags() for item, _ in each.items)] for each in slides]


def printing(text):
    return new_code_cell("f()", outputs=[new_output("stream", text=text)])


def test_a_title_goes_as_far_as_its_question():
    assert shown("# Cars\n\nThe slope was 4. Is that number right? We shall see.") == [
        ["Cars", "The slope was 4. Is that number right?"]
    ]


def test_a_section_of_plain_prose_shows_how_each_paragraph_opens():
    assert shown(f"## Why\n\n{LONG} An aside.\n\nA second point.") == [
        ["Why", LONG, "A second point."]
    ]


def test_a_formula_has_its_lead_in_and_the_end_of_its_sentence():
    text = "Aside.\n\nSums decide. They are\n\n$$a$$\n\nwhere a is one. Aside."
    assert shown("$$z$$", text) == [["mine", "z", "Sums decide. They are", "a", "where a is one."]]


def test_a_paragraph_that_points_back_brings_the_one_before():
    assert shown("$$z$$", "Cars differ.\n\nThis is **spread**.") == [
        ["mine", "z", "Cars differ. This is spread."]
    ]


def test_a_bold_heading_keeps_the_sentence_that_it_heads():
    assert shown("$$z$$", "**The rule.** Adjust. Aside.") == [["mine", "z", "The rule. Adjust."]]


def test_a_derivation_has_all_of_the_paragraph_that_sets_it_up():
    slides = shown("$$z$$", "Take **Holm**. Sort them.", "### Derivation\n\nIt is safe.")
    assert slides == [["mine", "z", "Take Holm.", "Sort them."], ["Derivation", "It is safe."]]


def test_an_output_is_announced_and_then_explained():
    assert shown("$$z$$", "We try it.", printing("4"), f"{LONG} Aside.")[1:] == [
        ["mine", "We try it.", "f()", "4", LONG]
    ]


def test_a_caption_leaves_a_formula_its_lead_in():
    assert shown(printing("4"), "Levels last. A model of that is\n\n$$a$$") == [
        ["mine", "f()", "4", "Levels last."],
        ["mine", "Levels last. A model of that is", "a"],
    ]


def test_a_long_output_says_what_it_leaves_out():
    assert shown(printing("row\n" * 5000))[0][-1].endswith("row … and 4,901 more lines")


def test_a_missing_picture_is_named():
    with pytest.raises(CourseError, match="mine.ipynb shows the picture 'no such.png'"):
        shown("![](no%20such.png)")


@pytest.mark.parametrize("seed", range(5))
def test_a_sentence_is_shown_after_all_before_it_in_its_paragraph(seed):
    draw, cells = random.Random(seed), ["## Start"]
    forms = ["Plain {}.", "It is **{}**.", "We ask {}?", "Long " * 20 + "{}."]
    for paragraph in range(20):
        cells.append(" ".join(draw.choice(forms).format(f"s{paragraph}x{at}") for at in range(4)))
        cells += draw.choice([[], [], ["$$a$$"], ["## Next"], ["- item"], [printing("4")]])
    said = [tuple(map(int, each)) for each in re.findall(r"s(\d+)x(\d)", str(shown(*cells)))]
    assert said and said == sorted(said)
    assert all((paragraph, at - 1) in said for paragraph, at in said if at)
