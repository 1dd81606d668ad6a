"""Find the level of a download at which each name is one student's, and decide its format once."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lmcourse.errors import CourseError
from lmcourse.lms import archive
from lmcourse.lms.archive import Entry
from lmcourse.lms.system import Label, System
from lmcourse.lms.systems import Systems

STRAY = "its name is not a student's"
DEEPEST = 12  # a zip can hold itself


class Download:
    """Each of ``entries`` has a reason, or starts with a student's name in ``system``'s way."""

    def __init__(self, source: Path, systems: Systems) -> None:
        self._systems = systems
        # Saving and zipping again put folders and zips around a download: each is a level.
        levels = [archive.entries_of(source)]
        while len(levels) < DEEPEST and (inner := self._step_in(levels[-1])):
            levels.append(inner)
        # The source's own name counts only if it is a student's, as that of ada.zip is.
        is_holder = source.is_dir() or source.suffix.casefold() == ".zip"
        name = source.resolve().name if source.is_dir() else source.stem
        if is_holder and self._is_a_students((name, True), levels):
            levels = [[replace(entry, parts=(name, *entry.parts)) for entry in levels[0]]]
        self.entries: list[Entry] = []
        while levels[1:] and self._is_wrapping(top := self._tops(levels[0]).pop(), levels[1:]):
            outside = (entry for entry in levels.pop(0) if entry.top != top)
            self.entries += [replace(entry, reason=entry.reason or STRAY) for entry in outside]
        self.entries += levels[0]
        self.system = self._format_of(levels[0])

    def _tops(self, entries: list[Entry]) -> set[tuple[str, bool]]:
        """The names at the top that may be somebody's work."""
        usable = [entry for entry in entries if not entry.reason]
        likely = {e.top for e in usable if e.top[1] or e.is_zip or e.is_notebook}
        others = {entry.top for entry in usable} - likely
        return likely | {top for top in others if _is_personal(self._labels_of(top))}

    def _step_in(self, entries: list[Entry]) -> list[Entry]:
        """What the only folder or zip holds; nothing if there are others."""
        if len(tops := self._tops(entries)) == 1:
            inside = [entry for entry in entries if entry.top in tops]
            if inside[0].top[1]:
                return [replace(entry, parts=entry.parts[1:]) for entry in inside]
            with suppress(CourseError):  # unpacking it will name the fault
                if inside[0].is_zip:
                    inner = archive.in_zip(inside[0].content(), inside[0].place, nested=True)
                    return archive.within_limits(inner, "")
        return []

    def _is_a_students(self, top: tuple[str, bool], levels: list[list[Entry]]) -> bool:
        *uploaded, plain = (system.label(*top) for system in self._systems.every)
        is_class = any(len({label.number for label in self._labels(each)}) > 1 for each in levels)
        is_upload = any(label and label.owners for label in uploaded)
        return is_upload or bool(plain and plain.owners and not is_class)

    def _is_wrapping(self, top: tuple[str, bool], levels: list[list[Entry]]) -> bool:
        if self._is_a_students(top, levels):
            return False
        if any(label.number for level in levels for label in self._labels(level)):
            return True
        if any(label.number for label in self._labels_of(top)):
            return False
        if any(label.owners for level in levels for label in self._labels(level)):
            return True
        # Nobody is known. One notebook, or one with the assignment's name, is one student's.
        work = [e for e in levels[0] if not e.reason and (e.is_zip or e.is_notebook)]
        is_lone = [len(entry.parts) for entry in work] in ([], [1])
        return not is_lone and all(self._systems.plain.label(*entry.top).name for entry in work)

    def _format_of(self, entries: list[Entry]) -> System:
        """The LMS that names a known student, or half of the work with one name for each number."""
        tops = self._tops(entries)

        def support(lms: System) -> tuple[int, bool]:
            labels, names = [each for top in tops if (each := lms.label(*top))], defaultdict(set)
            for label in labels:
                names[label.number].add(label.name)
            sound = [label for label in labels if len(names[label.number]) == 1]
            return sum(bool(label.owners) for label in sound), 2 * len(sound) >= max(len(tops), 1)

        best = max(self._systems.lms, key=support)
        return best if any(support(best)) else self._systems.plain

    def _labels(self, entries: list[Entry]) -> list[Label]:
        system = self._format_of(entries)
        return [label for top in self._tops(entries) if (label := system.label(*top))]

    def _labels_of(self, top: tuple[str, bool]) -> list[Label]:
        return [label for system in self._systems.every if (label := system.label(*top))]


def _is_personal(labels: list[Label]) -> bool:
    return any(label.number or label.owners for label in labels)
