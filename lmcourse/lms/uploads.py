"""Tell who handed in each file. It is placed only if every clue in its name fits one student."""

from collections import defaultdict
from dataclasses import dataclass, field

from lmcourse.classroom.students import Student, either, folder_name
from lmcourse.lms.archive import Entry
from lmcourse.lms.download import STRAY, Download
from lmcourse.lms.system import Label, System
from lmcourse.lms.systems import Systems


@dataclass
class Upload:
    """What one person handed in. The entries' paths start inside the submission."""

    system: System
    label: Label  # of the latest file, whose entries come first and so keep their plain names
    entries: list[Entry] = field(default_factory=list)

    def refuse(self, reason: str) -> None:
        for entry in self.entries:
            entry.reason = reason


class Sorter:
    def __init__(self, download: Download, systems: Systems, assignment: str) -> None:
        self._download, self._systems, self._assignment = download, systems, assignment
        self._has_list = any(student.listed for student in systems.roster.students.values())
        self._other_assignments = set(systems.folder.assignments()) - {assignment}

    def by_student(self) -> dict[str, Upload]:
        uploads = self._uploads()
        numbers = self._download.system.classmates(
            self._assignment, {each.label.number for each in uploads}
        )
        claims: dict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            if isinstance(owner := self._owner(upload, numbers), Student):
                claims[owner.id].append(upload)
            else:
                upload.refuse(owner)
        placed = {}
        for id, (upload, *more) in claims.items():
            if any(each.label.number for each in more):
                for each in (upload, *more):
                    each.refuse(f"two people in the download could be {id}")
            else:
                upload.entries += [entry for each in more for entry in each.entries]
                placed[id] = upload
        return placed

    def _uploads(self) -> list[Upload]:
        """The LMS's come first. A file put beside them is read as a plain one."""
        tops = defaultdict(list)
        for entry in self._download.entries:
            if not entry.reason:
                tops[entry.top].append(entry)
        read = []
        for top, entries in tops.items():
            label = self._download.system.label(*top)
            system = self._download.system if label else self._systems.plain
            read.append((system, label or self._systems.plain.label(*top), entries))
        read.sort(key=lambda each: (not each[1].number, -each[1].attachment))
        uploads: dict[object, Upload] = {}
        for system, label, entries in read:
            who = label.number, label.name, *(owner.id for owner in label.owners)
            upload = uploads.setdefault(who, Upload(system, label))
            upload.entries += [self._within(label, entry) for entry in entries]
        return list(uploads.values())

    def _within(self, label: Label, entry: Entry) -> Entry:
        """The entry under its path in the submission."""
        top, *path = entry.parts
        # nbgrader's own layout has a folder for each assignment in the student's.
        if len(path) > 1 and not label.number:
            if path[0] in self._other_assignments:
                entry.reason = f"it belongs to {path[0]}"
            elif path[0] == self._assignment:
                del path[0]
        entry.parts = tuple(path) or (label.file or top,)
        return entry

    def _owner(self, upload: Upload, numbers: dict[str, str]) -> Student | str:
        """The student, or why there is none."""
        label, system = upload.label, upload.system
        owners = label.owners
        if label.number:  # whoever has another number in this assignment is only a namesake
            owners = [each for each in owners if numbers.get(each.id, label.number) == label.number]
        if refusal := label.refusal or self._second_owner(upload):
            return refusal
        if len(owners) == 1:
            return owners[0]
        is_work = any(each.is_notebook or each.is_zip for each in upload.entries)
        is_someones = label.number or (label.name and is_work and system is self._download.system)
        if not owners and not is_someones:
            return f"{STRAY}: if it is work, name it by the student's id" if is_work else STRAY
        if not owners and not self._has_list:
            return self._systems.roster.put(_newcomer(system, label))
        doubt = f"'{label.name or label.number}' is not on the class list"
        doubt += f" with the number {label.number}" if label.number and label.owners else ""
        doubt = f"it could be from {either(owners)}" if owners else doubt
        if system.renumbers:
            return f"{doubt}: collect again, with --times and this assignment's {system.list_name}"
        way_out = f"run 'lmcourse roster' on a new {system.list_name}"
        if label.number:
            return f"{doubt}: {way_out}, then collect again"
        apart = "If it holds several students' work, collect it on its own"
        return f"{doubt}: name it by the student's id alone, or {way_out}. {apart}"

    def _second_owner(self, upload: Upload) -> str:
        """An LMS knows who logged in. Without one, ada/bo.ipynb could be either's."""
        if upload.label.number or not upload.label.owners:
            return ""
        notebooks = (entry for entry in upload.entries if entry.is_notebook and not entry.reason)
        for name in {part for entry in notebooks for part in entry.parts}:
            for named in self._systems.plain.named_in(name):
                if not any(owner in named for owner in upload.label.owners):
                    return f"'{name}' in it is named for {either(named)}: rename one of them"
        return ""


def _newcomer(system: System, label: Label) -> Student:
    if not label.number:
        return Student(folder_name(label.name), login=label.name)
    id = label.name.casefold() if system.renumbers else label.number
    return Student(folder_name(id), label.name)
