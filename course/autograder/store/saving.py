"""Saving results. Each student's marks go into the gradebook whole or not at all."""

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.store.backups import back_up
from autograder.store.folders import format_1_digest, graded_digests
from autograder.store.gradebook import Gradebook, marks_lock
from autograder.store.marks import Mark, rescaled
from autograder.store.records import Record, Withdrawn, read_record, write_record
from autograder.store.releases import remember_releases
from autograder.store.standing import Standing


def register(course: Course, gradebook: Gradebook, *assignments: Assignment) -> None:
    """Bring what is stored about these assignments up to date with their sources: all, or none."""
    with marks_lock(course), gradebook.transaction():
        for assignment in assignments:
            gradebook.register(assignment, before_changing_marks=lambda: back_up(course))
    for assignment in assignments:
        remember_releases(course, assignment)


def recover_records(course: Course, assignment: Assignment, found: list[Standing]) -> None:
    """Write again, from the graded notebooks, what lost records said that the marks are for."""
    for student in (s.student for s in found if s.marks and not s.record):
        if digests := graded_digests(course, assignment, student):
            answers, work = digests.get("answers", {}), digests["work"]
            record = Record(student, answer_digests=answers, work_digest=work)
            write_record(course, assignment.id, record)


def save(course: Course, gradebook: Gradebook, assignment_id: str, records: list[Record]) -> None:
    """The gradebook comes first: a record that is missing only makes the next run grade again."""
    with marks_lock(course):
        with gradebook.transaction():
            points = gradebook.cell_points(assignment_id)
            for record in records:
                _enter(course, gradebook, assignment_id, record, points)
        for record in records:
            write_record(course, assignment_id, record)


def _enter(
    course: Course,
    gradebook: Gradebook,
    assignment_id: str,
    record: Record,
    points: dict[str, float],
) -> None:
    marks = gradebook.enter_submission(assignment_id, record.student, record.time)
    earlier = read_record(course, assignment_id, record.student)
    record.withdrawn = [*earlier.withdrawn] if earlier else []
    same_work = earlier is not None and _same_work(course, assignment_id, earlier, record)
    marks.flagged = _flag(marks.flagged, record, earlier, same_work)
    # While the files are the same so is every answer, however the lesson now reads them.
    marked = record.answer_digests if same_work else earlier.answer_digests if earlier else {}
    marks.cells = {
        name: _carried_over(name, marks.cells.get(name, Mark()), marked.get(name), record, points)
        for name in record.scores
    }
    if earlier and (taken := [w for w in record.withdrawn if w not in earlier.withdrawn]):
        back_up(course)
        earlier.withdrawn += taken  # They must be on disk before the gradebook drops them.
        write_record(course, assignment_id, earlier)
    gradebook.store_marks(assignment_id, marks)


def _same_work(course: Course, assignment_id: str, earlier: Record, record: Record) -> bool:
    if earlier.work_digest:
        return earlier.work_digest == record.work_digest
    # Format 1 has a digest only of the work with its receipts, which the feedback still holds.
    folder = course.submitted(record.student, assignment_id)
    places = folder, course.feedback(record.student, assignment_id)
    return any(earlier.submission_digest == format_1_digest(folder, place) for place in places)


def _flag(flagged: bool, record: Record, earlier: Record | None, same_work: bool) -> bool:
    """A flag that a person has set or cleared stays so, until the grader has something new."""
    if earlier and same_work and earlier.cause == record.cause:
        return flagged
    return bool(record.cause) or flagged and not (earlier and earlier.cause)


def _carried_over(
    name: str, mark: Mark, marked: str | None, record: Record, points: dict[str, float]
) -> Mark:
    """A person's mark counts for the answer that it was given for, and for no other.

    `marked` is the digest of that answer. If it is unknown, a person must confirm the mark.
    """
    answer, score = record.answer_digests[name], record.scores[name]
    if marked is None:
        return Mark(score, mark.manual, mark.extra, score is None or mark.by_hand)
    if marked == answer:
        was_asked = mark.needs_person and (mark.auto is not None or mark.by_hand)
        return Mark(score, mark.manual, mark.extra, was_asked or score is mark.manual is None)
    # A mark that had yet to be confirmed was not known to be for that answer.
    if mark.by_hand:
        known = "" if mark.needs_person else marked
        record.withdrawn.append(Withdrawn(name, known, mark.manual, mark.extra, points[name]))
    for old in reversed(record.withdrawn):
        if (old.cell, old.answer) == (name, answer):  # The earlier answer is back.
            record.withdrawn.remove(old)
            manual = rescaled(old.manual, old.out_of, points[name])
            too_high = not old.out_of and (manual or 0) > points[name]
            return Mark(score, manual, old.extra, too_high or score is manual is None)
    return Mark(score, None, None, score is None or mark.by_hand)
