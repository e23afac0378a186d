"""The numbers in the class report.

Late penalties are left out, since they say nothing of what was understood.
"""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.pages.feedback_items import Item
from autograder.store.marks import Marks
from autograder.store.records import Record
from autograder.store.standing import Standing
from linreg.checks.messages import Kind

BINS = 10
RESULTS = {
    "full": "Full marks",
    "partly": "Some points",
    "wrong": "No points",
    "blank": "Not started",
    "waiting": "To mark by hand",
}


@dataclass
class Tally:
    """How the class did in one exercise."""

    exercise: Exercise
    results: Counter[str] = field(default_factory=Counter)  # students, by key of RESULTS
    mistakes: Counter[str] = field(default_factory=Counter)  # students, by diagnosis
    struggled: set[str] = field(default_factory=set)  # who tried it and lost points
    lost: float = 0  # points, by those students
    undiagnosed: int = 0  # students whose wrong answer has no known cause

    @property
    def pass_rate(self) -> float | None:
        """None until all are marked: blank answers get their 0 first, and would skew it."""
        if self.results["waiting"] or not self.results.total():
            return None
        return self.results["full"] / self.results.total()

    def add(self, student: str, marks: Marks, record: Record | None) -> None:
        item = Item(self.exercise, marks, record)
        self.results[result := item.result] += 1
        if result in ("partly", "wrong"):
            self.struggled.add(student)
            self.lost += item.lost
            # Under the heading "Mistake", a cause needs no label.
            named = {loss.mistake.removeprefix(Kind.CAUSE.value) for loss in item.losses} - {""}
            self.mistakes.update(named)
            self.undiagnosed += not named and self.exercise.kind in ("function", "question")


class Mistake(NamedTuple):
    students: int
    text: str
    exercise: Exercise


class Section(NamedTuple):
    title: str
    tallies: list[Tally]

    @property
    def struggled(self) -> int:
        return len(set().union(*(tally.struggled for tally in self.tallies)))

    @property
    def lost(self) -> float:
        return sum(tally.lost for tally in self.tallies)


@dataclass(frozen=True)
class Distribution:
    scores: list[float]
    most: float
    complete: bool  # False while some written answers are unmarked; then nobody's are counted

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def bins(self) -> list[int]:
        """Students in each tenth of the points. The last includes full marks and above."""
        found = Counter(
            min(BINS - 1, max(0, int(round(BINS * score / (self.most or 1), 9))))
            for score in self.scores
        )
        return [found[place] for place in range(BINS)]


def tally(assignment: Assignment, marked: list[Standing]) -> list[Tally]:
    tallies = [Tally(exercise) for exercise in assignment.exercises.values() if exercise.points]
    for standing in marked:
        for each in tallies:
            if standing.marks:
                each.add(standing.student, standing.marks, standing.record)
    return tallies


def by_section(assignment: Assignment, tallies: list[Tally]) -> list[Section]:
    sections = defaultdict(list)
    for each in tallies:
        notebook = each.exercise.notebook if len(assignment.notebooks) > 1 else ""
        sections[": ".join(filter(None, (notebook, each.exercise.section)))].append(each)
    return [Section(*item) for item in sections.items()]


def commonest_mistakes(tallies: list[Tally]) -> list[Mistake]:
    found = [Mistake(n, text, t.exercise) for t in tallies for text, n in t.mistakes.items()]
    return sorted(found, key=lambda m: (-m.students, m.exercise.position, m.text))


def automatic_score(assignment: Assignment, marks: Marks) -> float:
    tests = (test.id for exercise in assignment.coded for test in exercise.tests)
    return sum(marks.cells[name].score for name in tests if name in marks.cells)


def distribution(assignment: Assignment, marked: list[Standing]) -> Distribution:
    everyone = [standing.marks for standing in marked if standing.marks]
    if any(marks.waiting for marks in everyone):
        most = assignment.automatic_points
        return Distribution([automatic_score(assignment, marks) for marks in everyone], most, False)
    return Distribution([marks.raw_score for marks in everyone], assignment.points, True)
