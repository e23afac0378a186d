"""What `linreg-course grade` prints when it has finished an assignment."""

import os
import statistics
from collections import defaultdict

from autograder.batch import Graded
from autograder.course import Course
from autograder.record.standing import State

MOST_NAMES = 5
MOST_NOTES = 12


def printable(text: str) -> str:
    """Students choose their file names, which must not be able to steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def some_of(students: list[str]) -> str:
    more = len(students) - MOST_NAMES
    return ", ".join(students[:MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def summary(course: Course, graded: Graded) -> str:
    lesson, now = graded.lesson, len(graded.graded_now)
    present = [s for s in graded.standings if s.state is not State.MISSING]
    lines = [
        f"{lesson.assignment}: {now:,} graded, {len(present) - now:,} unchanged, "
        f"{graded.pages_written:,} feedback pages written"
    ]
    if scores := [s.marks.score for s in present if s.marks and s.state is not State.FLAGGED]:
        lines.append(
            f"  Marks out of {lesson.points:g}: lowest {min(scores):g}, "
            f"median {statistics.median(scores):g}, highest {max(scores):g}"
        )
    notes = defaultdict(list)
    for standing in present:
        if standing.record and standing.student in graded.graded_now:
            for note in standing.record.notes:
                notes[note].append(standing.student)
            for old in standing.record.withdrawn:
                notes[f"`{old.cell}` has changed since it was marked by hand."].append(
                    standing.student
                )
    commonest = sorted(notes.items(), key=lambda item: -len(item[1]))
    lines += [f"  Note: {note} ({some_of(names)})" for note, names in commonest[:MOST_NOTES]]
    if len(notes) > MOST_NOTES:
        lines.append(
            f"  {len(notes) - MOST_NOTES:,} more notes head their notebooks in autograded/"
        )
    for standing in (s for s in present if s.state is State.FLAGGED):
        cause = standing.record and standing.record.problem or "flagged in the formgrader"
        lines.append(f"  NEEDS A PERSON: {standing.student}: {cause}")
    if waiting := sum(s.state is State.WAITING for s in present):
        lines.append(f"  {waiting:,} to mark by hand in the formgrader; then run `grade` again")
    lines.append(f"  Feedback: {os.path.relpath(course.feedback('STUDENT', lesson.assignment))}")
    return printable("\n".join(lines))
