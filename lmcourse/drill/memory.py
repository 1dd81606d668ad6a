"""What a learner has practised, and so which question to ask next.

A missed question comes back after a few others, or at the next sitting. Once it has been put
right it comes back again a day later, since an answer given minutes after its working shows little.
"""

import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from lmcourse.errors import CourseError
from lmcourse.records import read_record, write_record

RECORD = Path(".lmcourse", "practice.json")
OTHERS_BETWEEN = 3
NEXT_SITTING, NEXT_DAY = 30 * 60, 16 * 3600  # seconds
JUST_MISSED, PUT_RIGHT = 2, 1
LOCK_SECONDS = 2


@dataclass
class History:
    """Of one question, whatever its numbers."""

    chapter: int = 0
    asked: int = 0
    right: int = 0
    owed: int = 0  # right answers still needed to settle a miss
    turn: int = 0  # how many questions had been answered when this one last was
    time: float = 0

    def is_due(self, turn: int, now: float) -> bool:
        if self.owed == JUST_MISSED:
            return turn - self.turn >= OTHERS_BETWEEN or now - self.time >= NEXT_SITTING
        return self.owed == PUT_RIGHT and now - self.time >= NEXT_DAY


class Memory:
    """Reads its file afresh each time, as several notebooks may share it.

    If it cannot be read or written, it is left alone, ``trouble`` says why, and practice goes on.
    """

    def __init__(self, root: Path, clock: Callable[[], float] = time.time) -> None:
        self.path, self._clock = root / RECORD, clock
        self._unsaved: dict[str, History] = {}
        self.trouble = ""

    @classmethod
    def here(cls) -> "Memory":
        """That of the workspace around the working directory, or else of the home folder."""
        marker = RECORD.with_name("workspace.json")
        folders = [Path.cwd(), *Path.cwd().parents]
        # Not Path.is_file, which raises at a neighbour's private folder.
        roots = (folder for folder in folders if os.path.isfile(folder / marker))  # noqa: PTH113
        return cls(next(roots, None) or Path.home())

    def stored(self) -> dict[str, History]:
        try:
            return {
                name: History(**{field: int(value) for field, value in fields.items()})
                for name, fields in read_record(self.path).get("questions", {}).items()
            }
        except OSError as error:
            raise CourseError(f"{self.path} cannot be read ({error.strerror}).") from error
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise CourseError(f"{self.path} is damaged. Delete it to start afresh.") from error

    def histories(self) -> defaultdict[str, History]:
        try:
            found = self.stored()
        except CourseError as error:
            found, self.trouble = {}, str(error)
        return defaultdict(History, found | self._unsaved)

    def choose(self, names: Sequence[str], shown: Sequence[str] = ()) -> tuple[str, bool]:
        """The next question, and whether it is a miss come back. ``shown`` were just asked."""
        histories, now = self.histories(), self._clock()
        turn = _turns(histories)
        recent = shown[len(shown) - min(OTHERS_BETWEEN, len(names) - 1, len(shown)) :]
        fresh = [name for name in names if name not in recent]
        due = [name for name in fresh if histories[name].is_due(turn, now)]
        # The one that has waited longest; among those never answered, any that was not skipped.
        random.shuffle(fresh)
        times = Counter(shown)
        name = min(due or fresh, key=lambda name: (times[name], histories[name].turn))
        return name, histories[name].owed > 0

    def record(self, name: str, chapter: int, right: bool) -> None:
        from filelock import FileLock

        with ExitStack() as held:
            with suppress(OSError):  # then the writing fails too, or another notebook has hung
                held.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS))
            self._count(name, chapter, right)
            self._save()

    def _count(self, name: str, chapter: int, right: bool) -> None:
        histories, now = self.histories(), self._clock()
        turn, history = _turns(histories), histories[name]
        history.chapter, history.turn = chapter, turn + 1
        history.asked += 1
        history.right += right
        if not right:
            history.owed, history.time = JUST_MISSED, now
        elif history.owed == JUST_MISSED or history.is_due(turn, now):
            history.owed, history.time = history.owed - 1, now
        self._unsaved[name] = history

    def _save(self) -> None:
        try:
            histories = self.stored() | self._unsaved
            write_record(self.path, {"questions": {n: asdict(h) for n, h in histories.items()}})
            self._unsaved, self.trouble = {}, ""
        except CourseError as error:
            self.trouble = str(error)
        except OSError:
            self.trouble = f"{self.path} cannot be written."


def _turns(histories: dict[str, History]) -> int:
    return sum(history.asked for history in histories.values())


def practice_lines(root: Path) -> list[str]:
    """What ``lmcourse progress`` shows of the practice in the workspace at ``root``, if any."""
    try:
        histories = Memory(root).stored()
    except CourseError as error:
        return [f"Practice: {error}"]
    by_chapter = defaultdict(list)
    for history in histories.values():
        by_chapter[history.chapter].append(history)
    lines = []
    for chapter, group in sorted(by_chapter.items()):
        right, asked = sum(each.right for each in group), sum(each.asked for each in group)
        owed = sum(each.owed > 0 for each in group)
        back = f"; {owed} to come back in lmcourse.practice({chapter})" if owed else ""
        lines.append(f"  chapter {chapter:>2}  {right:>3} of {asked} right{back}")
    return ["Practice", *lines] if lines else []
