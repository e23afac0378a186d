"""Saving results. Each student's marks go into the gradebook whole or not at all."""

from autograder.course import Course
from autograder.store.gradebook import Gradebook, marks_lock
from autograder.store.marks import Mark
from autograder.store.records import Record, Withdrawn, read_record, write_record


def save(course: Course, gradebook: Gradebook, assignment: str, records: list[Record]) -> None:
    """The gradebook comes first: a record that is missing only makes the next run grade again."""
    with marks_lock(course):
        with gradebook.transaction():
            for record in records:
                _enter(course, gradebook, assignment, record)
        for record in records:
            write_record(course, assignment, record)


def _enter(course: Course, gradebook: Gradebook, assignment: str, record: Record) -> None:
    marks = gradebook.enter_submission(assignment, record.student, record.time)
    earlier = read_record(course, assignment, record.student)
    if earlier:
        record.withdrawn = [*earlier.withdrawn]
    marks.flagged = _flag(marks.flagged, record, earlier)
    marks.cells = {
        name: _carried_over(name, marks.cells.get(name, Mark()), score, record, earlier)
        for name, score in record.scores.items()
    }
    if earlier and (taken := [w for w in record.withdrawn if w not in earlier.withdrawn]):
        earlier.withdrawn += taken  # They must be on disk before the gradebook drops them.
        write_record(course, assignment, earlier)
    gradebook.store_marks(assignment, marks)


def _flag(flagged: bool, record: Record, earlier: Record | None) -> bool:
    """A flag that a person has set or cleared stays so, until the grader has something new."""
    if earlier and (earlier.cause, earlier.fingerprint) == (record.cause, record.fingerprint):
        return flagged
    return bool(record.cause) or flagged and not (earlier and earlier.cause)


def _carried_over(
    name: str, mark: Mark, score: float | None, record: Record, earlier: Record | None
) -> Mark:
    """A person's mark counts for the answer that it was given for, and for no other."""
    answer = record.answers[name]
    marked = earlier.answers.get(name, answer) if earlier else answer
    if marked == answer:
        asked_again = mark.needs_person and mark.auto is not None
        waits = mark.manual is None and (score is None or asked_again)
        return Mark(score, mark.manual, mark.extra, waits)
    was_marked = mark.manual is not None or bool(mark.extra)
    if was_marked:
        record.withdrawn.append(Withdrawn(name, marked, mark.manual, mark.extra))
    for old in reversed(record.withdrawn):
        if (old.cell, old.answer) == (name, answer):  # the earlier answer is back
            record.withdrawn.remove(old)
            return Mark(score, old.manual, old.extra, old.manual is None and score is None)
    return Mark(score, None, None, score is None or was_marked)
