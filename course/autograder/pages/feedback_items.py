"""What a feedback page says of one exercise: the points lost and why, and any extra credit."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.exercises import Exercise
from autograder.store.marks import Mark, Marks
from autograder.store.records import NOT_STARTED, Outcome, Record


@dataclass
class Loss:
    mistake: str  # the finished sentence, as the grader stored it
    by_test: bool  # False if a person took the points off
    points: float = 0
    cases: list[str] = field(default_factory=list)


class Item:
    def __init__(self, exercise: Exercise, marks: Marks, record: Record | None) -> None:
        self.exercise = exercise
        self._points = exercise.graded_cells
        self._marks = {n: marks.cells.get(n, Mark(needs_person=True)) for n in self._points}
        outcomes = record.outcomes if record else {}
        self._outcomes = {name: outcomes[name] for name in self._points if name in outcomes}
        self._unanswered = record is not None and record.scores.get(exercise.name) == 0
        self.comment = marks.comments.get(exercise.name, "")

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self._marks.values())

    @cached_property
    def lost(self) -> float:
        return sum(map(self._lost_in, self._marks))

    @cached_property
    def extra(self) -> float:
        """Extra credit, with whatever a person gave above a cell's points."""
        return round(self.score + self.lost - self.exercise.points, 4)

    @property
    def set_by_hand(self) -> bool:
        return any(mark.manual is not None for mark in self._marks.values())

    @cached_property
    def result(self) -> str:
        """One of waiting, ungraded, full, partly, blank and wrong."""
        if any(mark.needs_person for mark in self._marks.values()):
            return "waiting"
        if not self.exercise.points:
            return "ungraded"
        if not self.lost:
            return "full"
        if round(self.exercise.points - self.lost, 4) > 0:
            return "partly"
        untouched = any(outcome.mistake == NOT_STARTED for outcome in self._outcomes.values())
        return "blank" if (untouched or self._unanswered) and not self.set_by_hand else "wrong"

    @property
    def losses(self) -> list[Loss]:
        """The points lost in its tests, with one entry for each mistake."""
        if self.result not in ("partly", "wrong"):
            return []
        losses: dict[tuple[str, bool], Loss] = {}
        for test in (test for test in self.exercise.tests if self._lost_in(test.id)):
            auto, outcome = self._marks[test.id].auto, self._outcomes.get(test.id, Outcome())
            failed = auto is not None and auto < test.points and outcome.mistake != NOT_STARTED
            mistake = outcome.mistake if failed else ""
            loss = losses.setdefault((mistake, failed), Loss(mistake, failed))
            loss.points += self._lost_in(test.id)
            if outcome.case and outcome.case not in loss.cases:
                loss.cases.append(outcome.case)
        return [*losses.values()]

    @property
    def borrowed(self) -> list[str]:
        return sorted({name for outcome in self._outcomes.values() for name in outcome.borrowed})

    def _lost_in(self, name: str) -> float:
        earned = self._marks[name]._replace(extra=None).score
        return max(0, round(self._points[name] - earned, 4))
