"""Dates as people write them, and as nbgrader stores them: in UTC, with no zone attached."""

import re
from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from autograder.errors import UserError

_FORM = 'write it as "YYYY-MM-DD HH:MM"'
# Whatever a text leaves out is taken from a default, so it differs between these two.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)


def named_zone(name: str) -> ZoneInfo:
    # Abbreviations are refused: EST, for one, is a zone that ignores daylight saving.
    place = name.strip().replace(" ", "_")
    if place.upper() == "UTC":
        return ZoneInfo("UTC")
    if "/" in place:
        try:
            return ZoneInfo(place)
        except (KeyError, ValueError, OSError):
            if found := [z for z in available_timezones() if z.casefold() == place.casefold()]:
                return ZoneInfo(found[0])
    raise UserError(
        f"c.Deadlines.time_zone is {name!r}, which is not the name of a place's time zone, "
        'such as "America/New_York" or "Europe/Berlin".'
    )


def read_time(written: object, zone: ZoneInfo, what: str) -> datetime:
    """In UTC. A day without a time means its last minute. `what` begins any complaint."""
    try:
        time = _parse(str(written) if isinstance(written, date) else written)
        time = time.replace(tzinfo=time.tzinfo or zone)
        if time.replace(fold=0).utcoffset() != time.replace(fold=1).utcoffset():
            raise ValueError(f"the clocks in {zone} skip or repeat that time: choose another")
        return time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{what} is {written!r}, but {error}.") from None


def _parse(text: object) -> datetime:
    if not isinstance(text, str) or not re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text):
        raise ValueError(f"that is not a date with its year: {_FORM}")
    # dateutil would read UTC+2 as UTC-2, and 5.30 pm as 5 pm.
    if re.search(r"(?i)(UTC|GMT|Z) ?[+-]|\s\d\d?\.\d\d(?![\d.])", text):
        raise ValueError(f"its time is unclear: {_FORM}")
    try:
        time, other = (parser.parse(text, default=d, tzinfos=_offset_only) for d in _DEFAULTS)
        year_first = re.search(r"\d{4}([-/.])\d\d?\1\d", text)
        swapped = parser.parse(text, dayfirst=not year_first, ignoretz=True)
    except parser.ParserError:
        raise ValueError(f"that is not a date: {_FORM}") from None
    except KeyError:
        raise ValueError("the zone belongs in c.Deadlines.time_zone") from None
    if time.date() != other.date():
        raise ValueError(f"that is not a whole date: {_FORM}")
    if time.date() != swapped.date():
        raise ValueError(f"that could be {time:%d %B} or {swapped:%d %B}: {_FORM}")
    return time if time.hour == other.hour else time.replace(hour=23, minute=59)


def _offset_only(name: str | None, seconds: int | None) -> tzinfo | None:
    if name not in (None, "UTC"):
        raise KeyError(name)
    return None if seconds is None else tz.tzoffset(None, seconds)


def on_the_clock(time: datetime, zone: ZoneInfo | None) -> datetime:
    """A stored time as the course's clocks show it."""
    return time.replace(tzinfo=UTC).astimezone(zone or UTC)


def shown(time: datetime, zone: ZoneInfo | None) -> str:
    return f"{on_the_clock(time, zone):%Y-%m-%d %H:%M %Z}"
