"""The deadline settings, written `c.Deadlines.NAME = ...` in `nbgrader_config.py`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import get_close_matches
from typing import Any
from zoneinfo import ZoneInfo

from traitlets import Dict, Float, TraitError, Unicode
from traitlets.config import Config, Configurable

from autograder.course import Course
from autograder.errors import UserError
from autograder.store.dates import named_zone, on_the_clock, read_time

YEAR_MINUTES = 365 * 24 * 60


class Deadlines(Configurable):
    time_zone = Unicode(help='a name in quotes, such as "Europe/Berlin"').tag(config=True)
    due = Dict(help="of the form {ASSIGNMENT: DATE}").tag(config=True)
    extensions = Dict(Dict(), help="of the form {ASSIGNMENT: {STUDENT: DATE}}").tag(config=True)
    percent_per_day = Float(0, min=0, max=100, help="a number from 0 to 100").tag(config=True)
    cap_percent = Float(100, min=0, max=100, help="a number from 0 to 100").tag(config=True)
    grace_minutes = Float(0, min=0, max=YEAR_MINUTES, help="a number of minutes").tag(config=True)


@dataclass(frozen=True)
class Policy:
    """The settings, checked. Times are in UTC, and assignments have their full names."""

    zone: ZoneInfo | None
    due: dict[str, datetime]
    extensions: dict[str, dict[str, datetime]]
    percent_per_day: float
    cap_percent: float
    grace: timedelta

    def days_late(self, due: datetime, submitted: datetime) -> int:
        """The days begun since the grace period ended. All of its last minute is on time."""
        limit, submitted = due + self.grace, submitted.replace(second=0, microsecond=0)
        if submitted <= limit:
            return 0
        # By the clock, so that a day ends at the same hour when daylight saving starts or stops.
        late = on_the_clock(submitted, self.zone) - on_the_clock(limit, self.zone)
        return max(1, math.ceil(late / timedelta(days=1)))

    def penalty(self, earned: float, days_late: int) -> float:
        percent = min(self.cap_percent, self.percent_per_day * days_late)
        points = earned if percent == 100 else round(earned * percent / 100, 2)
        return max(0.0, min(points, earned))


def read_policy(course: Course) -> Policy:
    settings = _settings(course.config)
    zone = named_zone(settings.time_zone) if settings.time_zone else None

    def time(written: object, what: str) -> datetime:
        if zone is None:
            raise UserError(f'{what} needs a time zone: set c.Deadlines.time_zone = "Area/City".')
        return read_time(written, zone, what)

    due = {
        name: time(written, f"The due date of {name}")
        for name, written in _by_assignment(course, settings.due, "due").items()
    }
    extensions = {
        name: {
            str(student).strip(): time(written, f"The extension of {name} for {student}")
            for student, written in granted.items()
        }
        for name, granted in _by_assignment(course, settings.extensions, "extensions").items()
    }
    grace = timedelta(minutes=settings.grace_minutes)
    return Policy(zone, due, extensions, settings.percent_per_day, settings.cap_percent, grace)


def _settings(config: Config) -> Deadlines:
    """Refuses what traitlets would pass over, since an ignored setting means a wrong mark."""
    for section in config.keys() - {"Deadlines"}:
        if get_close_matches(section.title(), ["Deadlines"], cutoff=0.8):
            raise UserError(f"There are no settings c.{section}: write c.Deadlines.")
    stock = config.get("LateSubmissionPlugin", {}), config.get("AssignLatePenalties", {})
    if stock[0].get("penalty_method", "none") != "none" or "plugin_class" in stock[1]:
        raise UserError(
            "nbgrader's late-submission plugins do not run in this course: "
            "remove that setting and use c.Deadlines.percent_per_day (100 gives late work zero)."
        )
    known = Deadlines.class_traits(config=True)
    for name, value in config.get("Deadlines", {}).items():
        if name not in known:
            raise UserError(f"There is no c.Deadlines.{name}: choose from {', '.join(known)}.")
        try:
            Deadlines(config=Config({"Deadlines": {name: value}}))
            if isinstance(value, float) and math.isnan(value):
                raise TraitError
        except TraitError:
            raise UserError(f"c.Deadlines.{name} must be {known[name].help}.") from None
        if "percent" in name and 0 < value < 1:
            raise UserError(
                f"c.Deadlines.{name} is {value:g}, which is under 1%: "
                f"for {value:.0%}, write {100 * value:g}."
            )
    return Deadlines(config=config)


def _by_assignment(course: Course, entries: Mapping[Any, Any], setting: str) -> dict[str, Any]:
    found = {}
    for written, value in entries.items():
        try:
            name = course.find_assignment(str(written))
        except UserError as error:
            raise UserError(f"In c.Deadlines.{setting}: {error}") from None
        if name in found:
            raise UserError(f"c.Deadlines.{setting} names {name} twice: keep one entry.")
        found[name] = value
    return found
