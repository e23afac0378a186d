"""Reading the deadline settings, and counting the days."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from traitlets.config import Config

import tiny
from autograder.course import Course
from autograder.errors import UserError
from autograder.store.dates import read_time
from autograder.store.policy import Policy, read_policy

NEW_YORK = ZoneInfo("America/New_York")


@pytest.fixture
def with_settings(built_folder):
    return lambda **sections: Course(
        Config({"CourseDirectory": {"root": str(built_folder)}} | sections)
    )


def utc(text):
    return read_time(text, NEW_YORK, "It")


def policy(percent=10, cap=100, grace=0):
    return Policy(NEW_YORK, {}, {}, percent, cap, timedelta(minutes=grace))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2027-02-01 17:00", "2027-02-01 22:00"),
        ("2027-07-01 17:00", "2027-07-01 21:00"),
        ("2027/2/1 5pm", "2027-02-01 22:00"),
        ("February 1st, 2027 at 5:00 p.m.", "2027-02-01 22:00"),
        ("13.02.2027 17:00", "2027-02-13 22:00"),
        ("2027-02-01T17:00+01:00", "2027-02-01 16:00"),
        ("2027-02-01 17:00:00 UTC", "2027-02-01 17:00"),
        ("2027-02-01 00:00", "2027-02-01 05:00"),
        ("2027-02-01", "2027-02-02 04:59"),
        (date(2027, 2, 1), "2027-02-02 04:59"),
        (datetime(2027, 2, 1, 17), "2027-02-01 22:00"),
    ],
)
def test_a_date_can_be_spelt_in_many_ways(written, expected):
    assert utc(written) == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2027", "02 January or 01 February"),
        ("1 Feb", "with its year"),
        (3, "with its year"),
        ("Feb 2027", "not a whole date"),
        ("2027-02-30", "not a date"),
        ("2027-02-01 5.30 pm", "time is unclear"),
        ("2027-02-01 17:00 UTC+2", "time is unclear"),
        ("2027-02-01 17:00 EST", "zone belongs in"),
        ("2027-03-14 02:30", "skip or repeat"),
        ("2027-11-07 01:30", "skip or repeat"),
    ],
)
def test_an_unclear_date_is_refused(written, cause):
    with pytest.raises(UserError, match=cause):
        utc(written)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"timezone": "UTC"}, "no c.Deadlines.timezone: choose from .*time_zone"),
        ({"time_zone": "EST"}, "not the name of a place"),
        ({"time_zone": "Europe/Atlantis"}, "not the name of a place"),
        ({"due": {"tiny": "2027-02-01"}}, "needs a time zone"),
        ({"due": {"tiyn": "2027-02-01"}}, "no assignment 'tiyn'"),
        ({"due": {"tiny": "2027-02-01", "01": "2027-02-02"}}, "twice"),
        ({"due": "2027-02-01"}, "must be of the form"),
        ({"extensions": {"right": "2027-02-01"}}, "must be of the form"),
        ({"percent_per_day": "10%"}, "must be a number"),
        ({"percent_per_day": 0.1}, "for 10%, write 10"),
        ({"cap_percent": 150}, "from 0 to 100"),
        ({"grace_minutes": float("nan")}, "number of minutes"),
    ],
)
def test_a_mistaken_setting_is_refused(with_settings, settings, cause):
    with pytest.raises(UserError, match=cause):
        read_policy(with_settings(Deadlines=settings))


@pytest.mark.parametrize(
    "sections",
    [
        {"Deadline": {"percent_per_day": 10}},
        {"deadlines": {"percent_per_day": 10}},
        {"LateSubmissionPlugin": {"penalty_method": "zero"}},
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(with_settings, sections):
    with pytest.raises(UserError, match=r"c\.Deadlines"):
        read_policy(with_settings(**sections))


def test_the_zone_is_optional_and_can_have_any_letter_case(with_settings):
    assert read_policy(with_settings()).zone is None
    assert read_policy(with_settings(Deadlines={"time_zone": "america/new york"})).zone == NEW_YORK


def test_the_examples_in_the_configuration_work(tmp_path):
    examples = (tiny.ROOT / "nbgrader_config.py").read_text().replace("# c.Dead", "c.Dead")
    (tmp_path / "nbgrader_config.py").write_text(examples)
    course = Course.open(tmp_path)
    course.source = tiny.ROOT / "source"
    found = read_policy(course)
    assert found.due["01-features"] < found.due["02-solvers"]
    assert found.penalty(80, 9) == 40


@pytest.mark.parametrize(
    ("due", "grace", "time", "days"),
    [
        ("2027-02-01", 0, "2027-02-01 23:59:59", 0),
        ("2027-02-01", 0, "2027-02-02 00:00", 1),
        ("2027-02-01", 0, "2027-02-02 23:59:59", 1),
        ("2027-02-01", 0, "2027-02-03 00:00", 2),
        ("2027-02-01", 15, "2027-02-02 00:14", 0),
        ("2027-02-01", 15, "2027-02-02 00:15", 1),
        ("2027-02-01", 15, "2027-02-03 00:14", 1),
        ("2027-11-06", 0, "2027-11-07 23:30", 1),  # a day of 25 hours
        ("2027-03-13", 0, "2027-03-15 00:30", 2),  # and one of 23
    ],
)
def test_days_late(due, grace, time, days):
    assert policy(grace=grace).days_late(utc(due), utc(time)) == days


@given(st.floats(0, 120), st.integers(0, 30), st.integers(0, 100), st.integers(0, 100))
def test_a_penalty_grows_with_the_days_and_stays_under_the_cap(earned, days, percent, cap):
    today, tomorrow = (policy(percent, cap).penalty(earned, days + more) for more in (0, 1))
    assert 0 <= today <= tomorrow <= min(earned, earned * cap / 100 + 0.005)
