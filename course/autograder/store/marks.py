"""What the gradebook says of a student."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


class Person(NamedTuple):
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))

    @property
    def identifiers(self) -> frozenset[str]:
        """Whatever the student may take for their ID, in lower case."""
        known = self.id, self.lms_user_id, self.email, (self.email or "").partition("@")[0]
        return frozenset(text.casefold() for text in known if text)

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


class Mark(NamedTuple):
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    needs_person: bool = False

    @property
    def by_hand(self) -> bool:
        return self.manual is not None or bool(self.extra)

    @property
    def score(self) -> float:
        """As nbgrader computes it."""
        given = self.auto if self.manual is None else self.manual
        return 0.0 if given is None else given + (self.extra or 0)


@dataclass
class Marks:
    """One submission's marks."""

    notebook_ids: list[str]  # the formgrader's, in the order of the notebooks' names
    timestamp: datetime | None  # UTC
    flagged: bool
    stored_penalty: float  # what the formgrader shows
    penalty: float  # what counts, once the deadlines have been applied
    cells: dict[str, Mark] = field(default_factory=dict)  # by grade_id
    comments: dict[str, str] = field(default_factory=dict)  # the instructor's, by grade_id

    @property
    def notebook_id(self) -> str:
        return self.notebook_ids[0]

    @property
    def raw_score(self) -> float:
        return sum(mark.score for mark in self.cells.values())

    @property
    def score(self) -> float:
        return max(0.0, self.raw_score - self.penalty)

    @property
    def waiting(self) -> list[str]:
        """The cells that a person has yet to mark."""
        return [name for name, mark in self.cells.items() if mark.needs_person]


def rescaled(score: float | None, old_points: float, new_points: float) -> float | None:
    if score is None or old_points in (0, new_points):
        return score
    return round(score * new_points / old_points, 4)
