"""Merge a class list into the class. Importing again adds and updates; it removes nobody."""

from collections import Counter
from fnmatch import fnmatchcase

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.students import Roster, Student, either, folder_name, some, squashed
from lmcourse.errors import CourseError, within
from lmcourse.lms.class_list import ClassList
from lmcourse.lms.system import Listed

IDS = ("lms_id", "number", "login", "email")


def enrol(changes: Changes, listing: ClassList) -> list[str]:
    """Gives each row its student's id, and returns what to say. The caller saves the roster."""
    system, roster, notes = listing.system, listing.system.roster, list(listing.notes)
    before = set(roster.students)
    with within(listing.path):
        rows = _joined(roster, _distinct(listing.rows), notes)
    if before and (added := [roster.students[id] for id in rows if id not in before]):
        notes.append(f"New: {some(added, 10)}")
    if absent := [roster.students[id] for id in sorted(before - rows.keys())]:
        notes.append(f"Kept {len(absent)} who are not in this list: {some(absent, 10)}")
    system.keep_list(changes, rows, listing.table)
    counts = f"Students: {len(rows)}, new: {len(rows.keys() - before)}"
    return [f"Read a {system.list_name}. {counts}.", *notes]


def _joined(roster: Roster, rows: list[Listed], notes: list[str]) -> dict[str, Listed]:
    """By an id where a row has a known one, and else by a name that only one student has."""
    before, joined = set(roster.students), dict[str, Listed]()
    pairs = [(row, _by_id(roster, row.student)) for row in rows]
    claimed = {known.id for _, known in pairs if known}
    namesakes = Counter(squashed(row.student.name) for row, known in pairs if not known)
    _restore_zeros(pairs)
    for row, known in pairs:
        new = row.student
        named = [each for each in roster.with_name(new.name) if each.id in before]
        is_renamed = known and known.name and not known.name_words & new.name_words
        if is_renamed and named and known not in named:  # as when one column alone was sorted
            raise CourseError(f"The row of {named[0]} has the id of {known}.")
        alike = [each for each in named if each.id not in claimed and not _differ(each, new)]
        if not known and alike and max(len(alike), namesakes[squashed(new.name)]) > 1:
            notes.append(
                f"Left out a row for {new.name}: nothing in it says whether it is "
                f"{either(alike)}. Import a list that has both their id and their email."
            )
            continue
        if (known := known or next(iter(alike), None)) and known.id in joined:
            first = joined[known.id].student
            raise CourseError(f"'{first.name}' and '{new.name}' are both {known}.")
        free_id = new.number or new.login or new.email or new.lms_id or new.name.casefold()
        new.id = roster.put(_updated(known or Student(folder_name(free_id)), new)).id
        joined[new.id] = row
    return joined


def _restore_zeros(pairs: list[tuple[Listed, Student | None]]) -> None:
    """A list that has lost the zeros of known numbers, all of one width, has lost the others'."""
    numbers = [(row.student.number, known.number) for row, known in pairs if known and known.number]
    widths = {len(old) for _, old in numbers}
    if len(widths) == 1 and any(now != old and now == old.lstrip("0") for now, old in numbers):
        for new in (row.student for row, _ in pairs if row.student.number.isdecimal()):
            new.number = new.number.zfill(*widths)


def _distinct(rows: list[Listed]) -> list[Listed]:
    """Drops a repeated row, and refuses two people with one id."""
    seen: dict[str, Listed] = {}
    for place, row in enumerate(rows):
        new = row.student
        id = new.lms_id or row.number or new.number or new.login or new.email
        first = seen.setdefault(id.casefold() or f"row {place}", row).student
        if squashed(first.name) != squashed(new.name):
            raise CourseError(f"'{first.name}' and '{new.name}' have the same id, {id}.")
    return list(seen.values())


def _by_id(roster: Roster, new: Student) -> Student | None:
    if known := roster.with_lms_id(new.lms_id):
        return known[0]
    for kind in ("number", "login", "email"):
        text = getattr(new, kind)
        found = [
            student
            for student in (roster.with_alias(text) if text else [])
            # A student added from a download has the LMS's number as id, and not this one.
            if not (student.lms_id and (new.lms_id or student.lms_id == text))
        ]
        if len(found) == 1 and (kind == "number" or not _differ(found[0], new, ("number",))):
            return found[0]
    # A spreadsheet drops leading zeros, and writes "?" for each letter that its encoding lacks.
    spoilt = roster.with_any_id(new.number) if "?" in new.name else []
    alike = (each for each in spoilt if fnmatchcase(each.name, new.name))
    return roster.students.get(new.id) or next(alike, None)


def _differ(known: Student, new: Student, kinds: tuple[str, ...] = IDS) -> bool:
    pairs = ((getattr(known, kind), getattr(new, kind)) for kind in kinds)
    return any(old and now and not _same(old, now) for old, now in pairs)


def _same(old: str, now: str) -> bool:
    """A spreadsheet that saves the list again drops leading zeros."""
    return old.casefold().lstrip("0") == now.casefold().lstrip("0")


def _updated(known: Student, new: Student) -> Student:
    for kind in (*IDS, "section"):
        old, now = getattr(known, kind), getattr(new, kind)
        if now and not (_same(old, now) and len(old) > len(now)):
            setattr(known, kind, now)
    if new.name and not (known.name and "?" in new.name):
        setattr(known, "name" if known.listed_as is None else "listed_as", new.name)
    known.listed = True
    return known
