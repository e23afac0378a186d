"""What `linreg-course grade` prints when it has finished an assignment."""

import os
import statistics
from collections import defaultdict
from collections.abc import Iterator

from autograder.course import Course
from autograder.grade.batch import Graded
from autograder.store.standing import State
from autograder.terminal import counted, indented, some_of

MOST_NOTES = 12


def summary(course: Course, graded: Graded) -> str:
    assignment, now = graded.assignment, len(graded.graded_now)
    present = [s for s in graded.standings if s.state is not State.MISSING]
    lines = [
        f"{assignment.id}: {now:,} graded, {len(present) - now:,} unchanged, "
        f"{counted(graded.pages_written, 'feedback page')} written"
    ]
    if scores := [s.marks.score for s in present if s.marks and s.state is not State.FLAGGED]:
        lines.append(
            f"Marks out of {assignment.points:g}: lowest {min(scores):g}, "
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
    lines += [f"Note: {note} ({some_of(names)})" for note, names in commonest[:MOST_NOTES]]
    if len(notes) > MOST_NOTES:
        lines.append(f"{len(notes) - MOST_NOTES:,} more notes head their notebooks in autograded/")
    lines += _changes(graded)
    flagged = defaultdict(list)
    for standing in (s for s in present if s.state is State.FLAGGED):
        flagged[standing.cause].append(standing.student)
    lines += [f"NEEDS A PERSON: {some_of(names)}: {cause}" for cause, names in flagged.items()]
    if waiting := sum(s.state is State.WAITING for s in present):
        mark = f"`linreg-course mark {assignment.id}`"
        lines.append(f"{waiting:,} to mark by hand: run {mark}, then `grade` again")
    lines.append(f"Feedback: {os.path.relpath(course.feedback('STUDENT', assignment.id))}")
    return indented(lines[0], lines[1:])


def _changes(graded: Graded) -> Iterator[str]:
    """Every mark that this run has changed, the largest loss first."""
    earlier = graded.earlier_scores
    changed = [
        (s.marks.score - earlier[s.student], s.student, s.marks)
        for s in graded.standings
        if s.marks and s.student in earlier and abs(s.marks.score - earlier[s.student]) > 1e-6
    ]
    if changed:
        yield f"Marks that have changed ({len(changed):,}):"
    for _, student, marks in sorted(changed):
        still = ", with marks still to give" if marks.waiting else ""
        yield f"  {student}: {earlier[student]:g} → {marks.score:g}{still}"
