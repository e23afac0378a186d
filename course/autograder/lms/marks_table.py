"""The plain table of marks by exercise."""

from collections.abc import Iterator, Mapping

from autograder.lesson import Exercise, Lesson
from autograder.store.marks import Marks, Person
from autograder.store.standing import Standing, State

MARKED = (State.DONE, State.WAITING)


def marks_table(
    lesson: Lesson, standings: list[Standing], people: Mapping[str, Person]
) -> Iterator[list[object]]:
    totals = ["before_penalty", "penalty", "score"]
    about = ["student", "last_name", "first_name", "email", "status", "submitted_utc"]
    yield [*about, *lesson.exercises, *totals, "max_score"]
    for standing in standings:
        person, marks = people[standing.student], standing.marks
        numbers: list[float | None] = [None] * (len(lesson.exercises) + len(totals))
        if marks and standing.state in MARKED:
            numbers = [_points(marks, exercise) for exercise in lesson.exercises.values()]
            numbers += [marks.raw_score, marks.penalty, marks.score]
        time = f"{marks.timestamp:%Y-%m-%d %H:%M:%S}" if marks and marks.timestamp else None
        yield [
            *(person.id, person.last_name, person.first_name, person.email),
            *(standing.state.value, time),
            *(None if n is None else round(float(n), 2) for n in (*numbers, lesson.points)),
        ]


def _points(marks: Marks, exercise: Exercise) -> float | None:
    cells = [marks.cells[name] for name in exercise.graded_cells if name in marks.cells]
    return None if any(mark.needs_person for mark in cells) else sum(mark.score for mark in cells)
