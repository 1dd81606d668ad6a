"""Canvas: its gradebook, its download, and the names under which it takes feedback back."""

import re
from dataclasses import replace

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.students import either, squashed
from lmcourse.lms.sheets import Value, column_of, readings_of_points
from lmcourse.lms.system import Cells, Label, Listed, Marks, System

STUDENT_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
# lovelaceada_LATE_4021_88112_hw-1.ipynb, or lovelaceada_4021_text.html. Canvas writes the name in
# lower case, and leaves a number in it only at its start or end.
_NAME = re.compile(
    r"(?P<name>[^A-Z ]*?)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_DATE = re.compile(r"20[23]\d(_\d\d?|[01]\d[0-3]\d)_|\d\d?_\d\d?_20[23]\d(?!\d)")
_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]{5}_(\d+_|text|link)")
_TITLE = r"(.+?) ?[(（]\d+[)）]"
_TEST_STUDENT = ("studenttest", "teststudent")  # the account behind Student View


class Canvas(System):
    key, list_name = "canvas", "Canvas gradebook"

    def id_column(self, table: list[Cells]) -> str | None:
        is_gradebook = _points_possible(table) or column_of(table[0], "sisuserid sisloginid")
        return column_of(table[0], "id") if is_gradebook else None

    def read_row(self, row: Listed, own_id: str) -> Listed | str:
        if _points_possible([row.cells]):
            return ""
        if squashed(row.student.name) in _TEST_STUDENT and own_id and not row.student.number:
            return "Left out Canvas's Test Student."
        return replace(row, student=replace(row.student, lms_id=own_id))

    def keep_list(self, changes: Changes, rows: dict[str, Listed], table: list[Cells]) -> None:
        titles = (title for title in table[0] if re.fullmatch(_TITLE, title))
        points = _points_possible(table)
        changes.record("canvas")["columns"] = {title: points.get(title, "") for title in titles}

    def label(self, name: str, is_folder: bool) -> Label | None:
        if _ANONYMOUS.match(name):
            hidden = "Canvas hid the student's name: turn anonymous grading off and download again"
            return Label(name, name, refusal=hidden)
        if not (match := _NAME.fullmatch(name)):
            return None
        label = self._label(match, "")
        # In jsmith_2_4024_88116_hw.ipynb the id is 2 or 4024.
        longer = _NAME.fullmatch(name, match.end("number"))
        if longer and not longer["name"]:
            label = self._likelier(label, self._label(longer, name[: match.end("number")]))
        # Only a known student makes an upload of a folder, or an id of what looks like a date.
        is_named, is_known, _ = self._weight(label)
        is_doubtful = is_folder or _DATE.match(name, match.start("number"))
        return None if is_doubtful and not (is_named and is_known) else label

    def _likelier(self, short: Label, long: Label) -> Label:
        """The class list decides. Where it cannot, a small number before large ones is no id."""
        if self._weight(short) != self._weight(long):
            return max(short, long, key=self._weight)
        if int(short.number) < 100 <= min(int(long.number), long.attachment or 100):
            return long
        if short.owners != long.owners:
            return replace(short, refusal=f"it could be from {either(short.owners + long.owners)}")
        return short

    def _weight(self, label: Label) -> tuple[bool, ...]:
        is_named = any(each in label.owners for each in self.roster.with_name(label.name))
        return is_named, bool(self.roster.with_lms_id(label.number)), bool(label.owners)

    def _label(self, match: re.Match[str], name: str) -> Label:
        name, number, roster = name or match["name"], match["number"], self.roster
        attachment = int(match["attachment"] or 0)
        label = Label(name, number, match["file"], attachment, bool(match["late"]))
        if squashed(name) in _TEST_STUDENT and not roster.with_name(name):
            return replace(label, refusal="it is from Canvas's Test Student")
        named = roster.with_name(name)
        if known := roster.with_lms_id(number):
            # A changed name keeps a part of the old one, and is nobody else's.
            kept = [
                word for word in known[0].name_words if len(word) > 2 and word in squashed(name)
            ]
            if known[0] in named or not known[0].name or (kept and not named):
                return replace(label, owners=known)
            clash = f"its id is that of {known[0]}, and its name is not"
            return replace(label, refusal=f"{clash}. If they changed it, import a new gradebook")
        # A plain list may use Canvas's numbers as ids.
        numbered = [each for each in roster.with_alias(number) if each in named or not each.name]
        return replace(label, owners=[each for each in numbered or named if not each.lms_id])

    def grade_rows(self, marks: list[Marks], scale: bool, notes: list[str]) -> list[list[Value]]:
        if not all(student.lms_id for student in self.roster.students.values()):
            notes.append(
                "Some students have no Canvas id, so Canvas must find them by number, login or "
                "name. To be sure of them, run 'lmcourse roster' on a Canvas gradebook export."
            )
        titles, maxima, scores = zip(*(self._column(m, scale, notes) for m in marks), strict=True)
        rows: list[list[Value]] = []
        for id, student in self.roster.students.items():
            # An empty cell erases what Canvas has, such as an "excused" entered by hand.
            if any(id in final for final in scores):
                login = student.login or ("" if student.lms_id or student.number else id)
                who = [student.name or id, student.lms_id, student.number, login, student.section]
                rows.append([*who, *(final.get(id) for final in scores)])
        if any(None in row for row in rows):
            notes.append(
                "Some cells are empty, and Canvas offers to erase a grade that it has for those. "
                "Name one assignment to get a file without empty cells."
            )
        return [[*STUDENT_COLUMNS, *titles], ["    Points Possible", *[""] * 4, *maxima], *rows]

    def _column(
        self, marks: Marks, scale: bool, notes: list[str]
    ) -> tuple[str, float, dict[str, float]]:
        name, columns = marks.assignment, self.folder.read_record("canvas").get("columns", {})
        title = _title_for(name, list(columns))
        if title is None:
            notes.append(
                f"No Canvas column is known for {name}: Canvas will ask which it is. "
                f"The scores are out of {marks.max_score:g}, so choose one worth as much."
            )
        elif not title.startswith(name):
            notes.append(f"{name} goes to Canvas's column '{title}'.")
        # Canvas writes two decimals, so three digits after a mark are thousands.
        maximum = (
            max(readings_of_points(columns.get(title, "") if scale else "")) or marks.max_score
        )
        return title or name, maximum, marks.final(maximum, notes)

    def feedback_names(self, marks: Marks) -> dict[str, str]:
        # Canvas takes the first two parts that are all digits for the student and the attachment.
        names = {}
        for id, upload in self.uploads(marks.assignment).items():
            name = re.sub(r"^(?=\d+$)", "student", squashed(upload["name"]))
            if upload["attachment"]:
                names[id] = f"{name}_{upload['number']}_{upload['attachment']}_"
        return names


def _points_possible(table: list[Cells]) -> Cells:
    return next((row for row in table if "pointspossible" in map(squashed, row.values())), {})


def _title_for(assignment: str, columns: list[str]) -> str | None:
    """The column titled "01-fitting-a-line" or "Homework 1: Fitting a line", if there is one."""
    titles = {column: squashed(re.sub(_TITLE + "$", r"\1", column)) for column in columns}
    number, _, rest = assignment.partition("-")
    topic = f"(0*{int(number)})?{squashed(rest)}" if number.isdecimal() else squashed(assignment)
    alike = re.compile(f"(homework|hw|assignment|exercises?|problemset|lab)?{topic}")
    found = [column for column, title in titles.items() if title == squashed(assignment)]
    found = found or [column for column, title in titles.items() if alike.fullmatch(title)]
    return found[0] if len(found) == 1 else None
