from markupsafe import Markup

from tests.grading.classes import hand_in, lmcourse, released
from tests.marking.marked import marking_class, page_data


def test_a_page_has_the_answer_wherever_it_was_written_and_the_files_beside_it(tmp_path):
    folder = marking_class(tmp_path / "class", {"alone": "It is *all* here."})
    written = released(folder).finished("beside").write("why", "See my drawing.")
    hand_in(folder, "beside", written.beside("drawing.pdf", "%PDF"))
    blank = released(folder).finished("astray").write("why", "")
    hand_in(folder, "astray", blank.add("data", "Signs would cancel out.", "markdown"))
    lmcourse(folder, "grade", "lines")
    lmcourse(folder, "marking", "lines")
    answers = page_data(folder, "marker")["questions"][0]["answers"]
    shown = {
        Markup(each["html"]).striptags(): [file["kind"] for file in each["files"]]
        for each in answers
    }
    assert shown == {
        "It is all here.": [],
        "See my drawing.": ["pdf"],
        "Signs would cancel out.": [],
    }
