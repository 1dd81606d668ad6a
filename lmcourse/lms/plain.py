"""No LMS: lists and file names that people write themselves, and grades for a spreadsheet."""

import re
from pathlib import PurePosixPath

from lmcourse.classroom.folder import ClassFolder
from lmcourse.classroom.students import Roster, Student, either, squashed, words_of
from lmcourse.lms.sheets import Value
from lmcourse.lms.system import Cells, Label, Marks, System

COLUMNS = ("student", "name", "assignment", "score", "max_score", "status")
_DATE = re.compile(r"(?<!\d)(20\d\d([-_.]\d\d?){2}|(\d\d?[-_.]){2}20\d\d)(?!\d)")
_YEAR_OR_MONTH = re.compile(
    r"(?i)20[23]\d|jan|feb|mar|apr|april|may|june?|july?|aug|august|sep|oct|nov|dec"
)
# Words of a file's name that could be nobody's surname or id.
_EVERYDAY = re.compile(
    r"(hw|homework|assignment|exercises?|lab|week|ch|chapter|notebook|submission|resubmission|work"
    r"|solutions?|answers?|final|fix|fixed|corrected|revised|updated|new|late|copy|email|emailed"
    r"|version|v|ipynb|)\d{0,4}|20\d\d[01]\d[0-3]\d"
)


class Plain(System):
    key, list_name = "csv", "plain list"

    def __init__(self, folder: ClassFolder, roster: Roster, assignment: str) -> None:
        super().__init__(folder, roster)
        self._assignment = assignment

    def id_column(self, table: list[Cells]) -> str:
        return ""

    def label(self, name: str, is_folder: bool) -> Label:
        file = "" if is_folder else name
        stem = name if is_folder else PurePosixPath(name.removesuffix(".json")).stem
        own_name = rf"(?<![^\W_]){re.escape(self._assignment)}(?![^\W_])"
        bare = _DATE.sub(" ", re.sub(rf"{own_name}| \(\d+\)$", " ", stem)).strip(" _-.")
        # An id, letter for letter, is the way out of every doubt.
        if exact := self.roster.students.get(name) or self.roster.students.get(stem):
            return Label(bare, file=file, owners=[exact])
        is_when = _YEAR_OR_MONTH.fullmatch(bare) and not stem.startswith(bare)
        if owners := self._called(stem) or (not is_when and self._called(bare)):
            return Label(bare, file=file, owners=owners)
        clues, others = self._clues(bare)
        named = list({each.id: each for clue in clues for each in clue}.values())
        owners = [each for each in named if all(each in clue for clue in clues)]
        if named and not owners:
            return Label(bare, file=file, refusal=f"its name points to {either(named)}")
        # No stranger's name begins with a student's number.
        is_numbered = bool(re.match(r"[^\W_]*\d{4}", bare)) and words_of(bare)[0] not in others
        owners = [each for each in owners if all(self._fits(w, each, is_numbered) for w in others)]
        return Label(bare, file=file, owners=owners)

    def named_in(self, name: str) -> list[list[Student]]:
        """For each id or full name within a file's name, the students who have it."""
        return self._clues(self.label(name, is_folder=False).name)[0]

    def _called(self, text: str) -> list[Student]:
        """Everyone whose id or name this is: one student's login can be another's name."""
        roster = self.roster
        by_id = roster.with_any_id(text) if len(text) > 2 else roster.with_alias(text)
        return by_id + [each for each in roster.with_name(text) if each not in by_id]

    def _clues(self, text: str) -> tuple[list[list[Student]], list[str]]:
        """Whom each longest run of words names, and the words that name nobody."""
        words = list(re.finditer(r"[^\W_]+", text))
        clues, others = [], []
        while words:
            runs = (text[words[0].start() : last.end()] for last in words[:12])
            found = [(n, called) for n, run in enumerate(runs, 1) if (called := self._called(run))]
            length, called = found[-1] if found else (1, [])
            # The 2 of hw_2 is not student 2, nor the 2027 of hw_2027 student 2027.
            is_count = words[0].start() > 0 and re.fullmatch(r"\d\d?", words[0][0])
            if called and (length > 1 or not (is_count or _YEAR_OR_MONTH.fullmatch(words[0][0]))):
                clues.append(called)
            else:
                others.append(squashed(words[0][0]))
            del words[:length]
        return clues, others

    def _fits(self, word: str, student: Student, is_numbered: bool) -> bool:
        """Whether a further word leaves the student its owner: ada_smith may be a stranger."""
        if not word.isdecimal() and (bearers := self.roster.with_word_in_name(word)):
            return student in bearers
        return is_numbered or bool(_EVERYDAY.fullmatch(word)) or word in words_of(self._assignment)

    def grade_rows(self, marks: list[Marks], scale: bool, notes: list[str]) -> list[list[Value]]:
        names = {id: student.name for id, student in self.roster.students.items()}
        rows: list[list[Value]] = [
            [r.student, names.get(r.student), each.assignment, r.score, r.max_score, r.status]
            for each in marks
            for r in each.results
        ]
        return [[*COLUMNS], *sorted(rows, key=lambda row: str(row[0]))]

    def feedback_names(self, marks: Marks) -> dict[str, str]:
        return {result.student: f"{result.student}/" for result in marks.results}
