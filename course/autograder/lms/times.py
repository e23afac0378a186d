"""The local times that systems write for people to read."""

import functools
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from babel.dates import get_month_names

LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "ca")
DATE_AND_CLOCK = re.compile(
    r"(?P<date>.*)\b(?P<year>\d{4})\b\D+(?P<hour>\d\d?)[:h]?(?P<minute>\d\d)(:(?P<second>\d\d))?"
    r"\s*((?P<half>[ap])\.?\s?m\.?)?"
)


@functools.cache
def _months() -> dict[str, int]:
    return {"sept": 9} | {
        re.findall(r"\w+", name.casefold())[-1]: number  # Catalan has "de setembre", "d’abril"
        for language in LANGUAGES
        for names in (
            get_month_names(locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }


def utc_time(text: str, zone: ZoneInfo | None) -> str:
    """In ISO format, or "". In the hour that repeats each autumn, the earlier reading is taken."""
    if not (zone and (local := local_time(text))):
        return ""
    return local.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None).isoformat()


def local_time(text: str) -> datetime | None:
    """From `Sep 20, 2024 935 PM`, `Freitag, 20. September 2024, 21:35` or `2024-09-20 21:35`.

    None for anything else: `01/02/2024` could be either of two days.
    """
    text = text.strip()[:100]
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?", text):
            return datetime.fromisoformat(text)
        if not (found := DATE_AND_CLOCK.fullmatch(text.casefold())):
            return None
        (day,) = re.findall(r"\d+", found["date"])
        # The last, since a weekday's short name can be a month's too: "mar." is Tuesday in French.
        *_, month = filter(None, map(_months().get, re.findall(r"\w+", found["date"])))
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "p")
        clock = hour, int(found["minute"]), int(found["second"] or 0)
        return datetime(int(found["year"]), month, int(day), *clock)
    except ValueError:
        return None
