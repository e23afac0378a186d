"""What nbgrader's gradebook has no column for, in `records/ASSIGNMENT/STUDENT.json`."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course
from autograder.files import write_whole

FORMAT = 1
NOT_STARTED = "Not started."  # an Outcome's mistake


@dataclass
class Outcome:
    """Why a test cell failed, and the model's functions that it ran with."""

    case: str = ""
    mistake: str = ""
    borrowed: list[str] = field(default_factory=list)


class Withdrawn(NamedTuple):
    """A manual mark that no longer counts, because its answer has changed."""

    cell: str
    answer: str
    manual: float | None
    extra: float | None


@dataclass
class Record:
    student: str
    # The next three are digests.
    stamp: str  # of the submitted files' sizes and times
    fingerprint: str  # of their content
    tests: str  # of the lesson and the settings that they were graded with
    submitted_at: str = ""  # UTC, in ISO format
    problem: str = ""  # why a person must decide
    notes: list[str] = field(default_factory=list)  # for the instructor
    # The next three are by grade_id. A score of None waits for a person.
    scores: dict[str, float | None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # digests of what a manual mark is for
    withdrawn: list[Withdrawn] = field(default_factory=list)
    notebook: str = ""  # a digest of the graded notebook

    @property
    def time(self) -> datetime | None:
        return datetime.fromisoformat(self.submitted_at) if self.submitted_at else None

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | vars(self), default=vars)


def _path(course: Course, assignment: str, student: str) -> Path:
    return course.records / assignment / f"{student}.json"


def write_record(course: Course, assignment: str, record: Record) -> None:
    write_whole(_path(course, assignment, record.student), record.to_json())


def read_record(course: Course, assignment: str, student: str) -> Record | None:
    """None if there is no readable record, which only means that the work is graded again."""
    try:
        fields = json.loads(_path(course, assignment, student).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    del fields["format"]
    outcomes = {name: Outcome(**outcome) for name, outcome in fields.pop("outcomes").items()}
    withdrawn = [Withdrawn(*mark) for mark in fields.pop("withdrawn")]
    return Record(**fields, outcomes=outcomes, withdrawn=withdrawn)
