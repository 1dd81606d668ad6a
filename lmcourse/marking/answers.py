"""The answers that wait for a person, as a marker may see them: without names."""

import hmac
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lmcourse import checks
from lmcourse.classroom.folder import ClassFolder
from lmcourse.grading import markup
from lmcourse.grading.feedback import shown_cells
from lmcourse.grading.records import Record
from lmcourse.grading.results import Result
from lmcourse.grading.settling import Desk, proposed
from lmcourse.grading.versions import autograded_notebooks, digest_of, submitted_files
from lmcourse.marking import numbers
from lmcourse.marking.questions import Question
from lmcourse.verdict import Verdict

MAX_DOCUMENT = 5_000_000  # bytes of a file that goes into a page
_ID_LINE = re.compile(r"(student_id\s*=\s*)\S.*")
_TELLING = 4  # letters, from which an id is not likely to be a word or a number of the answer


def class_key(folder: ClassFolder, *words: str) -> str:
    """Stands for these words in this class, and tells nothing of them or of the secret."""
    return hmac.new(folder.secret, "\0".join(["marking", *words]).encode(), "sha256").hexdigest()[
        :12
    ]


def version_of(record: Record, question: Question) -> str:
    """Changes with anything that a mark rests on."""
    verdict = record.verdicts[question.place]
    result = [verdict.points, record.personal_data] if question.cell.is_test else []
    worth = [question.cell.cell.points, *(each.points for each in question.items)]
    return digest_of([record.answers.get(question.place), worth, result])[:12]


@dataclass(frozen=True)
class Submission:
    folder: ClassFolder
    name: str
    result: Result
    record: Record
    desk: Desk
    analyses: list[checks.Analysis]

    def answer(self, question: Question, verdict: Verdict) -> dict[str, Any]:
        """What the page holds of one answer."""
        cell = question.cell
        shown, files = self._evidence(question, verdict)
        if cell.is_answer and not cell.is_code:
            shown = numbers.with_numbers_marked(shown, self._right, self._printed, question.asked)
        return {
            "key": class_key(self.folder, self.name, self.result.student, *question.place),
            "version": version_of(self.record, question),
            "work": class_key(self.folder, self.name, self.result.student),
            "html": shown,
            "doubt": self._hidden(verdict.doubt),
            "said": markup.words(verdict.message if cell.is_test else ""),
            "proposed": proposed(verdict) if cell.is_test else None,
            "numbers": [[name, numbers.shown(value)] for name, value in self._right.items()],
            "files": [_document(self.folder.root / each) for each in files[:5]],
        }

    def work(self) -> str:
        """Their own code, with its output and plots."""
        page = markup.template(Path(__file__).with_name("templates") / "work.html")
        return page.render(cells=self._cells, hidden=self._hidden)

    def _evidence(self, question: Question, verdict: Verdict) -> tuple[Markup, list[str]]:
        """What they wrote for it, or may have, and the files that grading did not use."""
        student, place = self.result.student, question.place
        graded = next((each for each in self._cells if each["place"] == place), {})
        is_written = "html" in graded and self.record.typed.get(place)
        if is_written and len(submitted_files(self.folder, self.name, student)) == 1:
            return graded["html"], []  # there is no more to find, and looking is slow
        evidence = self.desk.evidence(student, verdict)
        if question.cell.is_code or not question.cell.is_answer:
            codes = (markup.python(self._hidden(each)) for each in evidence.texts)
            return Markup().join(map(Markup("<pre>{}</pre>").format, codes)), evidence.files
        text = self._hidden("\n\n".join(evidence.texts))
        return markup.prose(text, graded.get("attachments")), evidence.files

    @cached_property
    def _cells(self) -> list[dict[str, Any]]:
        paths = autograded_notebooks(self.folder, self.name, self.result.student)
        cells: list[dict[str, Any]] = [
            cell | {"place": (notebook, cell["name"])}
            for notebook, path in paths.items()
            for cell in shown_cells(path)
            if not cell.get("is_given")
        ]
        for cell in (each for each in cells if "typed" in each):
            cell["html"] = markup.prose(self._hidden(cell["typed"]), cell["attachments"])
        return cells

    @cached_property
    def _printed(self) -> str:
        outputs = (each for cell in self._cells for each in cell.get("outputs", ()))
        return "\n".join(
            each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs
        )

    @cached_property
    def _right(self) -> dict[str, object]:
        id = self.result.personal_id
        keys = (each.key_for(id).answers[0] for each in self.analyses) if id else ()
        return {name: value for key in keys for name, value in key.items()}

    @cached_property
    def _hidden(self) -> Callable[[str], str]:
        result = self.result
        known = filter(None, (result.name, result.student, result.personal_id))
        spelt = [
            r"[\W_]*".join(map(re.escape, each.split())) for each in known if len(each) >= _TELLING
        ]
        names = re.compile(
            rf"(?<![^\W_]|\.)({'|'.join(spelt) or '(?!)'})(?![^\W_]|\.\d)", re.IGNORECASE
        )
        return lambda text: names.sub("…", _ID_LINE.sub(r"\1…", text))


def _document(path: Path) -> dict[str, str]:
    """Under no name but its kind, and only ever to be saved: a browser must not run it."""
    kind = re.sub(r"\W", "", path.suffix.casefold()) or "file"
    content = b64encode(path.read_bytes()).decode() if path.stat().st_size <= MAX_DOCUMENT else ""
    return {"kind": kind, "content": content}
