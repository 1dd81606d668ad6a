"""Chooses the sentences of a chapter's prose that the room sees."""

import re
from itertools import accumulate

_OPENING = 100  # characters
_SENTENCE = re.compile(
    r"(?s)(?:\$[^$]*\$|`[^`]*`|\*\*[^*]+\*\*|\[[^][]*\]|\([^()]*\)|<[^<>]*>|.)+?"
    r"(?:[.?!][*”\")]*(?=\s+[^a-z\s])|\Z)"
)
_UNFINISHED = re.compile(r"[\w,:$]$|[^.?!]\*\*$")
_ANNOUNCES = re.compile(r"\b([Ww]e|[Ll]et us|Here|Now|[Nn]ext|below|following)\b|:$")
_LEANS_BACK = re.compile(r"[a-z]|(Here|So|But|Then|Hence|Its?|They|Their|Th(is|at|[eo]se)|Such)\b")


def leans_back(text: str) -> bool:
    """Whether it begins by pointing to what was said before, or by finishing that sentence."""
    return bool(_LEANS_BACK.match(text))


class Excerpts:
    """A paragraph is shown from its start without a gap, so no sentence loses what it refers to."""

    def __init__(self) -> None:
        self._unshown: list[str] = []
        self._before = ""  # what the next excerpt leans on

    def read(self, paragraph: str) -> None:
        self._before = " ".join(self._unshown) if leans_back(paragraph) else ""
        self._unshown = [each.strip() for each in _SENTENCE.findall(paragraph)]

    def opening(self) -> str:
        return self._take(self._opening_count())

    def caption(self) -> str:
        """The opening, less a lead-in. The next slide repeats its end if it goes on from there."""
        said = self._unshown
        count = min(self._opening_count(), len(said) - bool(_UNFINISHED.search(said[-1])))
        text = self._take(count)
        if 0 < count < len(said) and (leans_back(said[count]) or _UNFINISHED.search(said[count])):
            self._before = said[count - 1]
        return text

    def through(self, pattern: str) -> str:
        """Up to the last sentence that matches."""
        ends = [at for at, each in enumerate(self._unshown, 1) if re.search(pattern, each)]
        return self._take(max(ends, default=0))

    def continuation(self) -> str:
        """The first sentence, if it explains what went before, as "where n is" does."""
        return self._take(int(leans_back(self._unshown[0])))

    def announcement(self) -> str:
        """The opening of what is left, if that ends by announcing something."""
        return self.opening() if self._unshown and _ANNOUNCES.search(self._unshown[-1]) else ""

    def rest(self) -> str:
        return self._take(len(self._unshown))

    def _opening_count(self) -> int:
        """How many sentences it takes to fill a line."""
        lengths = (len(re.sub(r"\\[a-z]+|[${}_^*`]", "", each)) for each in self._unshown)
        return 1 + sum(length < _OPENING for length in accumulate(lengths))

    def _take(self, count: int) -> str:
        if not count:
            return ""
        text = f"{self._before}\n\n{' '.join(self._unshown[:count])}".strip()
        self._before, self._unshown = "", self._unshown[count:]
        return text
