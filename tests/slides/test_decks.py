"""Every chapter's deck in Chromium, and an instructor's own chapter through the command."""

import json
import re
from base64 import b64encode
from contextlib import chdir

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from typer.testing import CliRunner

from lmcourse.cli import app
from lmcourse.slides.deck import write_deck
from tests.notebooks import CHAPTERS, executed, prose, stem

# What sticks out of its slide, or had to be set too small to read from the back of a room.
FAULTS = """() => Reveal.getSlides().flatMap((slide, at) => {
    slide.style.cssText = "display: block; transform: none";  // far quicker than going to it
    const inside = [...slide.querySelectorAll(".sheet :is(h2, p, li, pre, table, img, math)")];
    const outside = inside.map((each) => each.getBoundingClientRect()).some((box) =>
        box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 720);
    slide.style.display = at ? "none" : "block";
    const body = slide.querySelector(".body");
    const said = `${at + 1} ${slide.querySelector("h2").textContent} ${body.style.zoom}`;
    return outside || body.style.zoom < 0.7 ? [said] : [];
})"""


def opened(browser, path):
    page, asked = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function("Reveal.isReady()")
    assert all(url.startswith(("file:", "data:")) for url in asked)
    return page


@pytest.mark.parametrize("path", CHAPTERS, ids=stem)
def test_a_deck_has_the_whole_chapter_and_nothing_overflows(path, browser, tmp_path_factory):
    chapter, deck = executed(path, tmp_path_factory), tmp_path_factory.mktemp("deck") / "deck.html"
    write_deck(path, chapter.cells, deck, 50)
    page, text = opened(browser, deck), prose(chapter)
    assert page.evaluate(FAULTS) == []
    figures = sum(
        "image/png" in each.get("data", {})
        for cell in chapter.cells
        for each in cell.get("outputs", [])
    )
    assert page.locator(".figure img").count() == figures
    polls = text.count("### Question")
    assert page.locator(".poll .answer.fragment").count() == page.locator(".poll").count() == polls
    titles = " ".join(page.locator(".derivation h2").all_text_contents())
    assert all(each in titles for each in re.findall(r"### (Derivation [\d.]+)", text))
    headings = " ".join(page.locator(".sheet :is(h2, footer)").all_text_contents())
    assert all(f"{each} " in headings for each in re.findall(r"(?m)^## (\d+\.\d+) ", text))
    assert not re.search(
        r"\$|\\[a-z]+\{|\*\*",
        " ".join(page.locator(".sheet :is(p, li, .line):not(:has(code))").all_text_contents()),
    )
    assert page.locator(".line code").count() == 0  # TeX that could not be set
    assert {"1", "2"} == set(re.findall(r"Lecture (\d), minute", page.content()))
    page.close()


def test_an_instructors_chapter(tmp_path, browser):
    def tagged(cell, tag):
        return cell | {"metadata": {"tags": [tag]}}

    steps = r"a &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} && \text{given} \\ &= b && \text{so}"
    steps = rf"\begin{{aligned}} {steps} \end{{aligned}}"
    cells = [
        new_markdown_cell("# Mine\nIs it so? We shall see.\n\n![A sketch](sketch.png)"),
        new_markdown_cell(f"### Derivation 1\n\n**Claim.** It is.\n\n$${steps}$$"),
        tagged(new_markdown_cell("Not this. $$x$$"), "slide-skip"),
        tagged(new_markdown_cell("## Later"), "lecture-break"),
        tagged(new_markdown_cell("Only said aloud."), "slide-notes"),
        tagged(new_markdown_cell("Shown whole."), "slide-show"),
        new_code_cell("print('</script><b>text</b>', *range(60), sep='\\n')"),
        new_markdown_cell(
            "### Question 1\n\nWhich?\n\n"
            + "".join(
                f"<details><summary>{option}</summary>\n\n**{word}.** Because.\n\n</details>\n"
                for option, word in (("This.", "No"), ("That.", "Yes"), ("Neither.", "No"))
            )
        ),
    ]
    Image.new("RGB", (31, 20)).save(tmp_path / "sketch.png")
    nbformat.write(
        new_notebook(cells=list(map(nbformat.from_dict, cells))), tmp_path / "mine.ipynb"
    )
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), tmp_path / "broken.ipynb")
    with chdir(tmp_path):
        assert CliRunner().invoke(app, ["slides", "mine.ipynb"]).exit_code == 0
        refusal = CliRunner().invoke(app, ["slides", "broken.ipynb"]).output
        assert "cell 1, which begins `1 / 0`.\nZeroDivisionError: division by zero" in refusal
        assert "no notebook at" in CliRunner().invoke(app, ["slides", "old/04.ipynb"]).output
        assert "no chapter '99'" in CliRunner().invoke(app, ["slides", "99"]).output
    page = opened(browser, tmp_path / "slides" / "mine.html")
    assert page.evaluate(FAULTS) == []
    shown = " ".join(page.locator(".sheet").all_text_contents())
    assert all(each in shown for each in ("Is it so?", "Shown whole.", "<b>text</b>", "59"))
    assert not any(each in shown for each in ("We shall see", "Not this", "said aloud"))
    assert re.search(
        r"Lecture 2, minute 0\..*said aloud",
        " ".join(page.locator(".notes").all_text_contents()),
        re.S,
    )
    assert page.locator(".sheet img[alt='A sketch']").evaluate("image => image.naturalWidth") == 31

    page.evaluate("Reveal.slide(2, 0, -1)")
    for lines in (0, 1, 2):
        assert page.locator(".line.visible").count() == lines
        page.keyboard.press("Space")
    page.evaluate("Reveal.slide(Reveal.getTotalSlides() - 1, 0, -1)")
    assert not page.locator(".answer").is_visible()
    page.keyboard.press("Space")
    assert page.locator(".answer:visible").inner_text().strip() == "B. Because."
    sheets = page.locator(".sheet").count()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == (sheets + 1) // 2


def test_an_instructors_notebook_in_another_style(tmp_path, browser):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="37" height="20"/>'
    rows = range(1, 41)
    cells = [
        new_markdown_cell("Said first."),
        new_markdown_cell("Talk\n===="),
        new_markdown_cell("## \n\n"),
        new_markdown_cell("Sums\n---\n\nType `$$`. So $$a=b$$ and\n\\begin{align}c&=d\\end{align}"),
        new_markdown_cell("\n".join(f"{row}. item" for row in rows)),
        new_markdown_cell("|head|\n|-|\n" + "\n".join(f"|{row}|" for row in rows)),
        new_code_cell(f"from IPython.display import SVG, Math\nSVG('{svg}')"),
        new_code_cell("Math('z^2')"),
        new_code_cell("import ipywidgets\nipywidgets.IntSlider()"),
        new_code_cell("import warnings\nwarnings.warn('careful')\nprint('long ' * 90)"),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        new_code_cell(""),
        new_markdown_cell("## End\n\nSaid last."),
    ]
    del cells[0]["metadata"]
    (tmp_path / "my talk.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8-sig")
    with chdir(tmp_path):
        assert CliRunner().invoke(app, ["slides", "my talk.ipynb"]).exit_code == 0
    page = opened(browser, tmp_path / "slides" / "my talk.html")

    def texts(selector):
        return page.locator(selector).all_text_contents()

    assert page.evaluate(FAULTS) == []
    assert list(dict.fromkeys(texts(".sheet h2"))) == ["my talk", "Talk", "Sums", "End"]
    assert texts(".sheet math") == ["a=b", "c=d", "z2"]
    numbers = "lists => lists.flatMap(ol => [...ol.children].map((_, at) => ol.start + at))"
    assert page.locator(".sheet ol").evaluate_all(numbers) == list(rows)
    assert texts(".sheet td") == list(map(str, rows))
    assert texts(".sheet th") == ["head"] * page.locator(".sheet table").count()
    assert page.locator(".figure img").evaluate("image => image.naturalWidth") == 37
    assert "IntSlider()" in texts(".sheet:has(.where) .code")[0]
    printed = " ".join(" ".join(texts(".output")).split())
    assert printed == "long " * 90 + "ZeroDivisionError: division by zero"
    assert re.search("Said first.*Said last", " ".join(texts(".notes")), re.S)
    page.close()


def test_linked_pictures_and_a_table_with_merged_rows(tmp_path, browser):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="37" height="20"/>'
    (tmp_path / "a b.svg").write_text(svg)
    Image.new("RGB", (31, 20)).save(tmp_path / "plot (1).png")
    attached = {"a b.svg": {"image/svg+xml": b64encode(svg.encode()).decode()}}
    links = ["![](a b.svg)", "![](a%20b.svg)", '![](<a b.svg> "t")', "![](attachment:a%20b.svg)"]
    links += ["<center><img src='a b.svg' width=9></center>", "![](plot (1).png)"]
    index = pd.MultiIndex.from_product([["a", "b"], ["x", "y"], range(11)])
    table = new_output("display_data", {"text/html": pd.DataFrame({"v": 7}, index).to_html()})
    cells = [
        new_markdown_cell("\n\n".join(links), attachments=attached),
        new_markdown_cell("Type `![](no.png)` for ![it](https://example.org/it.png)."),
        new_code_cell("table", outputs=[table]),
        new_markdown_cell("```python\n" + "x = 1\n" * 60 + "```"),
    ]
    write_deck(tmp_path / "mine.ipynb", cells, tmp_path / "mine.html", 50)
    page = opened(browser, tmp_path / "mine.html")
    assert page.evaluate(FAULTS) == []
    widths = page.locator(".picture img").evaluate_all("all => all.map(it => it.naturalWidth)")
    assert widths == [37] * 5 + [31]
    cells_of = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    rows = page.locator(".sheet tbody tr").evaluate_all(cells_of)
    assert rows == [[*map(str, each), "7"] for each in index]
    page.close()
