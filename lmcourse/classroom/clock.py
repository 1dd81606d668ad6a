"""Times as people type them, in the class's time zone; stored as naive UTC, like nbgrader's."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from dateutil import parser, tz

from lmcourse.classroom.changes import Changes
from lmcourse.classroom.folder import TIMESTAMP, ClassFolder
from lmcourse.errors import CourseError

_HOW = "Write it as 2027-02-01 17:00."


class UnknownZone(CourseError):
    """A time is clear but for its zone."""


class Clock:
    """Uses the zone given, or the one that the class remembers, or this computer's."""

    def __init__(self, folder: ClassFolder, zone: str | None = None) -> None:
        record = folder.read_record("clock")
        self._known = name = zone or record.get("zone")
        try:
            self.zone: tzinfo = ZoneInfo(name) if name else tz.tzlocal()
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CourseError(f"There is no time zone '{name}'. One is Europe/Paris.") from None
        self.name = name or "this computer's time zone"
        self._exchange_zone = tz.gettz(folder.config.Exchange.get("timezone", "UTC")) or UTC
        # What was typed for each stored time, if it named no zone: before this command, and in it.
        self._typed: dict[str, str] = record.get("typed", {})
        self._typed_now: dict[str, str] = {}

    def remember(self, changes: Changes) -> None:
        """After the command's times are read."""
        if self._known or self._typed_now:
            changes.record("clock").update(zone=self._known, typed=self._typed | self._typed_now)

    def read(
        self, text: str, *of: str, is_due: bool = False, day_first: bool | None = None
    ) -> datetime:
        """It is ``of`` an assignment and maybe a student. A due date alone means that day's end."""
        typed = self._read(text, self.zone, is_due, day_first)
        time, is_bare = _stored(typed), typed.tzinfo is self.zone
        self._typed_now[_key(time, of)] = str(typed.replace(tzinfo=None)) if is_bare else ""
        return time

    def reread(self, time: datetime, *of: str) -> datetime:
        """A stored time as it would be read today: the class may have got another zone since."""
        typed = self._known and self._typed.get(_key(time, of))
        return _stored(datetime.fromisoformat(typed).replace(tzinfo=self.zone)) if typed else time

    def handed_in(self, submission: Path) -> datetime | None:
        """The time in nbgrader's timestamp.txt, if there is one that can be read."""
        try:
            return _stored(self._read((submission / TIMESTAMP).read_text("utf-8-sig"), UTC))
        except UnknownZone as error:
            raise UnknownZone(f"In {submission / TIMESTAMP}: {error}") from None
        except (OSError, ValueError, CourseError):
            return None

    def show(self, time: datetime) -> str:
        return f"{time.replace(tzinfo=UTC).astimezone(self.zone):%a %Y-%m-%d %H:%M %Z}"

    def _read(
        self, text: str, zone: tzinfo, is_due: bool = False, day_first: bool | None = None
    ) -> datetime:
        # dateutil reads "UTC+2" as POSIX does, two hours west; people mean east.
        cleaned = re.sub(r"\s*(UTC|GMT)(?=[+-]\d)", " ", text := text.strip())
        day_first = False if re.match(r"\d{4}", cleaned) else day_first
        stated: dict[str, Any] = {}

        def parse(default: datetime, order: bool) -> datetime:
            note_zone = lambda name, offset: stated.update(name=name, offset=offset)  # noqa: E731
            return parser.parse(cleaned, default=default, dayfirst=order, tzinfos=note_zone)

        try:
            # What differs between two readings was not in the text, or could be either.
            one = parse(datetime(2000, 1, 1, 0), day_first is True)
            other = parse(datetime(2004, 3, 2, 1), day_first is not False)
            if not 1 < one.year < 9999:  # or it may not exist in another zone
                raise ValueError
            if stated["offset"] is not None:
                zone = timezone(timedelta(seconds=stated["offset"]))
        except (ValueError, OverflowError):
            raise CourseError(f"'{text}' is not a time. {_HOW}") from None
        if one.date() != other.date():
            raise CourseError(f"'{text}' could be more than one day. {_HOW}")
        if one.hour != other.hour:
            if not is_due:
                raise CourseError(f"'{text}' has no time of day. {_HOW}")
            one = one.replace(hour=23, minute=59, second=59)
        if stated["name"] and stated["offset"] is None:
            zone = self._zone_called(stated["name"], one.year)
        return one.replace(tzinfo=zone)

    def _zone_called(self, name: str, year: int) -> tzinfo:
        """PST is California's and Manila's, so the class's own zones are asked first."""
        own = _offsets_called(name, year, [self._exchange_zone, self.zone])
        offsets = own or _offsets_anywhere(name, year)
        if len(offsets) != 1:
            raise UnknownZone(
                f"'{name}' is not the name of exactly one time zone. Give the class its zone, as "
                "in 'lmcourse due NAME --timezone America/Los_Angeles', or write it as -0800."
            )
        return timezone(min(offsets))


def is_day_first(times: Iterable[str]) -> bool | None:
    """Whether a column of dates such as 01/02/2027 has the day first; None if it does not show."""
    dates = re.findall(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2\d\d", " ".join(times))
    days = any(int(first) > 12 or mark == "." for first, mark, _ in dates)
    months = any(int(second) > 12 for _, _, second in dates)
    return None if days == months else days


def _stored(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None)


def _key(time: datetime, of: tuple[str, ...]) -> str:
    return "/".join([*of, str(time)])


def _offsets_called(name: str, year: int, zones: Iterable[tzinfo]) -> set[timedelta]:
    seasons = (datetime(year, month, 15, tzinfo=zone) for zone in zones for month in (1, 7))
    return {time.utcoffset() or timedelta() for time in seasons if time.tzname() == name}


@cache
def _offsets_anywhere(name: str, year: int) -> set[timedelta]:
    return _offsets_called(name, year, map(ZoneInfo, available_timezones()))
