"""Who is in the class, and the several ids by which each is known."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from nbgrader import api

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.folder import ClassFolder
from lmcourse.errors import CourseError

_STORED_LMS_ID = "canvas"  # its key in the record


@dataclass
class Student:
    id: str = ""  # names the student's folders and gradebook row, and never changes
    name: str = ""
    number: str = ""  # the institution's
    login: str = ""
    email: str = ""
    lms_id: str = ""  # the LMS's, if it keeps one for the whole course
    section: str = ""
    listed: bool = False  # on a class list, and not only seen in a download
    listed_as: str | None = None  # the list's name, if ``name`` was corrected in Formgrader

    @property
    def aliases(self) -> set[str]:
        """Everything that the student might give as their id, in lower case."""
        ids = (self.id, self.number, self.login, self.email)
        return {form.casefold() for text in ids for form in (text, text.split("@")[0]) if form}

    @property
    def name_keys(self) -> set[str]:
        return name_keys(self.name) | name_keys(self.listed_as or "")

    @property
    def name_words(self) -> set[str]:
        return {*words_of(self.name), *words_of(self.listed_as or "")}

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.name != self.id else self.id


class Roster:
    """The students of the class lists, of nbgrader's gradebook and of submitted/."""

    def __init__(self, folder: ClassFolder) -> None:
        self.students: dict[str, Student] = {}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)  # ids, by kind and key
        stored = {
            id: Student(lms_id=fields.pop(_STORED_LMS_ID, ""), **fields)
            for id, fields in folder.read_record("roster").get("students", {}).items()
        }
        with folder.gradebook() as gradebook:
            for row in sorted(gradebook.students, key=lambda row: row.id):
                self.put(_from_row(row, stored.get(row.id)))
        for id in folder.submitters():
            if id not in self.students:
                self.put(stored.get(id, Student(id)))
        self._loaded = {id: replace(student) for id, student in self.students.items()}

    def put(self, student: Student) -> Student:
        """Add a student, giving a new one a free id, or take note of a known one's new details."""
        if self.students.get(student.id) is not student:
            stem, count = student.id, 1
            while self._find("id", student.id.casefold()):
                count += 1
                student.id = f"{stem}-{count}"
        self.students[student.id] = student
        keys = {
            "id": {student.id.casefold()},
            "alias": student.aliases,
            "unpadded": {alias.lstrip("0") for alias in student.aliases},
            "name": student.name_keys,
            "word": student.name_words,
            "lms": {student.lms_id},
        }
        for kind, of_kind in keys.items():
            for key in of_kind - {""}:
                self._index[kind, key].add(student.id)
        return student

    def with_lms_id(self, number: str) -> list[Student]:
        return [each for each in self._find("lms", number) if each.lms_id == number]

    def with_alias(self, text: str) -> list[Student]:
        if text in self.students:
            return [self.students[text]]
        return self._find("alias", text.casefold())

    def with_any_id(self, text: str) -> list[Student]:
        """Also finds 00417 by 417, since spreadsheets and people drop leading zeros."""
        found = self.with_alias(text) or self._find("unpadded", text.casefold().lstrip("0"))
        return found + [each for each in self.with_lms_id(text) if each not in found]

    def with_name(self, name: str) -> list[Student]:
        return self._find("name", *name_keys(name))

    def with_word_in_name(self, word: str) -> list[Student]:
        return self._find("word", squashed(word))

    def one(self, typed: str) -> Student:
        """The student that an instructor means by an id, login, email or full name."""
        found = self.with_alias(typed) or self.with_any_id(typed) or self.with_name(typed)
        if len(found) == 1:
            return found[0]
        if found:
            raise CourseError(f"'{typed}' could be {either(found)}. Give the id.")
        raise CourseError(f"The class has no student '{typed}'. 'lmcourse roster' lists them.")

    def save(self, changes: Changes) -> None:
        """The record keeps what the lists say. The rows that Formgrader shows get only what has
        changed, so a name or email corrected there stays."""
        record, rows = {}, {row.id: row for row in changes.gradebook.students}
        for id, student in self.students.items():
            record[id] = asdict(student)
            record[id][_STORED_LMS_ID] = record[id].pop("lms_id")
            if (listed_as := record[id].pop("listed_as")) is not None:
                record[id]["name"] = listed_as
            row = rows.get(id) or api.Student(id=id)
            if student.name and (
                _name_in(row) == ("", "") or student.name != self._loaded[id].name
            ):
                row.first_name, row.last_name = first_and_last(student.name)
            if not row.email or row.email == self._loaded[id].email:
                row.email = student.email or None
            row.lms_user_id = student.lms_id or row.lms_user_id
            changes.gradebook.db.add(row)
        changes.record("roster")["students"] = record

    def _find(self, kind: str, *keys: str) -> list[Student]:
        ids = {id for key in keys for id in self._index.get((kind, key), ())}
        return [self.students[id] for id in sorted(ids)]


def _from_row(row: api.Student, student: Student | None) -> Student:
    first, last = _name_in(row)
    name = f"{first} {last}".strip()
    if student is None:
        return Student(row.id, name, login=row.id, email=row.email or "")
    if name and (first, last) != first_and_last(student.name):
        student.name, student.listed_as = name, student.name
    return student


def _name_in(row: api.Student) -> tuple[str, str]:
    return row.first_name or "", row.last_name or ""


def either(students: Iterable[Student]) -> str:
    return " or ".join(map(str, students))


def some(names: Sequence[object], limit: int = 20) -> str:
    more = f" and {len(names) - limit} more" if names[limit:] else ""
    return ", ".join(map(str, names[:limit])) + more


def first_and_last(name: str) -> tuple[str, str]:
    """Splits "Lovelace, Ada" and "Ada Lovelace" alike; "Ada King, Jr." is not turned round."""
    last, comma, first = name.partition(", ")
    if comma and not re.fullmatch(r"[JS]r\.?|II|III|IV", first):
        suffix = re.fullmatch(r"([JS]r\.?), (.+)", first)
        return (suffix[2], f"{last}, {suffix[1]}") if suffix else (first, last)
    given, _, family = last.rpartition(" ")
    return given, family + comma + first


def name_keys(name: str) -> set[str]:
    """A name as file names spell it: no accents, case or punctuation, and either way round."""
    first, last = first_and_last(name)
    keys = {squashed(text) for text in (name, first + last, last + first)}
    return keys - {""}


def squashed(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def words_of(text: str) -> list[str]:
    return [squashed(word) for word in re.findall(r"[^\W_]+", text)]


def folder_name(id: str) -> str:
    """An id as a folder name that is safe on every system and in nbgrader's patterns."""
    return re.sub(r"[^\w.@'-]+", "-", id).strip(".-")[:100] or "student"
