"""What the gradebook has no column for. No other module reads or writes JSON in `records/`."""

import contextlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import digest, write_whole

FORMAT = 2  # Format 1 lacks some fields, which then have their defaults.
LONGEST_NAME = 255  # bytes, of a file
NOT_STARTED = "Not started."  # an Outcome's mistake
# A record's digests have shorter names in its file.
STORED_NAMES = {
    "listing_digest": "stamp",
    "submission_digest": "fingerprint",
    "tests_digest": "tests",
    "answer_digests": "answers",
    "graded_digest": "notebook",
    "work_digest": "work",
}
FLAG = "(flag)"  # the key in `answer_digests` under which the doubts' digests are kept
Content = TypeVar("Content")


class Damaged(UserError):
    """A file in `records/` that holds no record."""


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
    out_of: float = 0  # the points of the cell at that time, if known


@dataclass
class Record:
    """How one submission was graded."""

    student: str
    listing_digest: str = ""  # of the submitted files' names, sizes and times
    submission_digest: str = ""  # of their content, with the time of submission
    tests_digest: str = ""  # of all else that can change a score; "" if the grader failed
    submitted_at: str = ""  # UTC, in ISO format
    problem: str = ""  # why it could not be graded at all
    doubts: list[str] = field(default_factory=list)  # why a person must confirm its scores
    never_had: list[str] = field(default_factory=list)  # exercises newer than their release
    notes: list[str] = field(default_factory=list)  # for the instructor
    # The next three are by grade_id. A score of None waits for a person.
    scores: dict[str, float | None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    answer_digests: dict[str, str] = field(default_factory=dict)  # see grade/digests.py
    withdrawn: list[Withdrawn] = field(default_factory=list)
    graded_digest: str = ""  # of the graded notebooks
    work_digest: str = ""  # of the submitted files, without the time of submission

    @property
    def time(self) -> datetime | None:
        return datetime.fromisoformat(self.submitted_at) if self.submitted_at else None

    @property
    def cause(self) -> str:
        """Why the grader flagged the submission, or ""."""
        remedy = "take it out of the source or give it 0 points, have them hand in the new release"
        added = (f"their release had no {n}: {remedy}, or mark it by hand" for n in self.never_had)
        return self.problem or "; ".join(dict.fromkeys([*self.doubts, *added]))


@dataclass(frozen=True)
class Imported:
    """An attempt as it arrived, whatever the instructor has done to its folder since."""

    system: str = ""
    content: str = ""  # a digest of the files
    order: str = ""  # comparable within one system
    time: str = ""  # UTC, in ISO format
    return_to: str = ""  # how the path of a feedback file must begin
    earlier: list[str] = field(default_factory=list)  # the content of those it has superseded
    late: bool = False  # Canvas's LATE label, for whichever attempt is in submitted/
    set_aside: str = ""  # the folder that it is kept in while an earlier attempt is restored
    # The next two let the same download be imported again without unpacking it.
    listing: str = ""  # a digest of the download's own list of the student's files
    outcomes: list[Any] = field(default_factory=list)  # what became of each


@dataclass(frozen=True)
class ClassList:
    """Who is out of the class. Each field is a sorted list of IDs."""

    removed: list[str] = field(default_factory=list)  # by `linreg-course remove`
    deleted: list[str] = field(default_factory=list)  # from the gradebook, with nbgrader's tools
    enrolled: list[str] = field(default_factory=list)  # in the gradebook, after our last command


@dataclass(frozen=True)
class Extensions:
    """One assignment's, by student: from `linreg-course extend` and Moodle's worksheets."""

    until: dict[str, str] = field(default_factory=dict)  # UTC, in ISO format
    unread: dict[str, str] = field(default_factory=dict)  # a Moodle status that may grant one


@dataclass
class MarkingRecord:
    """How people marked one question. A rubric line is named by a digest of its criterion."""

    # The lines whose points a marker has changed, each as a share of the question's points.
    shares: dict[str, float] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)  # to use again
    # By student: the digest of the answer, and the part of each ticked line that it earned.
    ticks: dict[str, tuple[str, dict[str, float]]] = field(default_factory=dict)


@dataclass
class Releases:
    """What students may have been given of an assignment, by all of its releases so far."""

    # The text of each Markdown cell, and the written answer or task that it asks for, if any.
    # The digest of each file released beside the notebooks is a key here too.
    texts: dict[str, str] = field(default_factory=dict)
    cells: list[str] | None = None  # the grade_ids that every release had


def _read(path: Path, build: Callable[..., Content]) -> Content | None:
    """`build(**fields)`, or None if there is no such file."""
    try:
        fields = json.loads(path.read_bytes())
        if (found := fields.pop("format")) not in range(1, FORMAT + 1):
            raise UserError(f"{path} has format {found!r}: it needs a newer linreg-course.")
        return build(**fields)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        remedy = "restore it from a backup, or delete it and lose what it records"
        raise Damaged(f"{path} is damaged: {remedy}.") from error


def _write(path: Path, fields: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT} | fields, default=vars))


def record_path(course: Course, assignment_id: str, student: str) -> Path:
    name = f"{student}.json"
    fits = len(os.fsencode(name)) <= LONGEST_NAME
    return course.records / assignment_id / (name if fits else f"{digest(student)}.json")


def read_record(course: Course, assignment_id: str, student: str) -> Record | None:
    """None if there is no readable record, which means that the work is graded again."""

    def build(outcomes: dict[str, Any], withdrawn: list[Any], **fields: Any) -> Record:
        failed = {name: Outcome(**outcome) for name, outcome in outcomes.items()}
        fields |= {name: fields.pop(key) for name, key in STORED_NAMES.items() if key in fields}
        return Record(**fields, outcomes=failed, withdrawn=[Withdrawn(*m) for m in withdrawn])

    with contextlib.suppress(Damaged):
        return _read(record_path(course, assignment_id, student), build)
    return None


def write_record(course: Course, assignment_id: str, record: Record) -> None:
    fields = {STORED_NAMES.get(name, name): value for name, value in vars(record).items()}
    _write(record_path(course, assignment_id, record.student), fields)


def history_folder(course: Course, student: str, assignment_id: str) -> Path:
    return course.records / "imports" / assignment_id / student


def read_imported(course: Course, student: str, assignment_id: str) -> Imported | None:
    return _read(history_folder(course, student, assignment_id) / "current.json", Imported)


def write_imported(course: Course, student: str, assignment_id: str, imported: Imported) -> None:
    _write(history_folder(course, student, assignment_id) / "current.json", vars(imported))


def read_aliases(course: Course) -> dict[str, str]:
    """The student behind each provisional ID that has one."""
    return _read(course.records / "imports" / "ties.json", lambda ties: dict(ties)) or {}


def write_aliases(course: Course, aliases: dict[str, str]) -> None:
    _write(course.records / "imports" / "ties.json", {"ties": aliases})


def read_class_list(course: Course) -> ClassList:
    return _read(course.records / "roster" / "class.json", ClassList) or ClassList()


def write_class_list(course: Course, class_list: ClassList) -> None:
    _write(course.records / "roster" / "class.json", vars(class_list))


def _extensions_path(course: Course, assignment_id: str) -> Path:
    return course.records / "roster" / f"{assignment_id}.extensions.json"


def read_extensions(course: Course, assignment_id: str) -> Extensions:
    return _read(_extensions_path(course, assignment_id), Extensions) or Extensions()


def write_extensions(course: Course, assignment_id: str, extensions: Extensions) -> None:
    _write(_extensions_path(course, assignment_id), vars(extensions))


def read_stored_dates(course: Course, assignment_id: str) -> dict[str, str]:
    """The dates that the settings last put into the gradebook."""
    return (
        _read(course.records / f"{assignment_id}.deadlines.json", lambda dates: dict(dates)) or {}
    )


def write_stored_dates(course: Course, assignment_id: str, dates: dict[str, str]) -> None:
    _write(course.records / f"{assignment_id}.deadlines.json", {"dates": dates})


def read_marking(course: Course, assignment_id: str) -> dict[str, MarkingRecord]:
    """By grade_id."""

    def build(questions: dict[str, Any]) -> dict[str, MarkingRecord]:
        return {name: MarkingRecord(**fields) for name, fields in questions.items()}

    return _read(course.records / f"{assignment_id}.marking.json", build) or {}


def write_marking(course: Course, assignment_id: str, questions: dict[str, MarkingRecord]) -> None:
    _write(course.records / f"{assignment_id}.marking.json", {"questions": questions})


def read_releases(course: Course, assignment_id: str) -> Releases:
    return _read(course.records / f"{assignment_id}.releases.json", Releases) or Releases()


def write_releases(course: Course, assignment_id: str, releases: Releases) -> None:
    _write(course.records / f"{assignment_id}.releases.json", vars(releases))
