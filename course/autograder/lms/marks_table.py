"""The plain tables of marks: by exercise, and by assignment."""

from collections.abc import Iterator, Mapping

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.store.marks import Marks, Person
from autograder.store.standing import Standing, State

MARKED = (State.DONE, State.WAITING)
ABOUT = ("student", "last_name", "first_name", "email")


def marks_table(
    assignment: Assignment, standings: list[Standing], people: Mapping[str, Person]
) -> Iterator[list[object]]:
    totals = ["before_penalty", "penalty", "score"]
    yield [*ABOUT, "status", "submitted_utc", *assignment.exercises, *totals, "max_score"]
    for standing in standings:
        person, marks = people[standing.student], standing.marks
        numbers: list[float | None] = [None] * (len(assignment.exercises) + len(totals))
        if marks and standing.state in MARKED:
            numbers = [_points(marks, exercise) for exercise in assignment.exercises.values()]
            numbers += [marks.raw_score, marks.penalty, marks.score]
        time = f"{marks.timestamp:%Y-%m-%d %H:%M:%S}" if marks and marks.timestamp else None
        yield [*_about(person), standing.state.value, time, *_rounded(*numbers, assignment.points)]


def term_table(
    results: Mapping[Assignment, list[Standing]], people: Mapping[str, Person]
) -> Iterator[list[object]]:
    """Missing work counts as nothing. A flagged submission leaves the total blank."""
    yield [*ABOUT, *(assignment.id for assignment in results), "total", "max_total"]
    most = sum(
        assignment.points for assignment, found in results.items() if any(s.marks for s in found)
    )
    for own in zip(*results.values(), strict=True):
        scores = [s.marks.score if s.marks and s.state in MARKED else None for s in own]
        flagged = any(standing.state is State.FLAGGED for standing in own)
        total = None if flagged else sum(filter(None, _rounded(*scores)))
        yield [*_about(people[own[0].student]), *_rounded(*scores, total, most)]


def _about(person: Person) -> tuple[str | None, ...]:
    return person.id, person.last_name, person.first_name, person.email


def _rounded(*numbers: float | None) -> list[float | None]:
    return [None if number is None else round(float(number), 2) for number in numbers]


def _points(marks: Marks, exercise: Exercise) -> float | None:
    cells = [marks.cells[name] for name in exercise.graded_cells if name in marks.cells]
    return None if any(mark.needs_person for mark in cells) else sum(mark.score for mark in cells)
