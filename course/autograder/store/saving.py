"""Saving results. Each student's marks go into the gradebook whole or not at all."""

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.store.backups import back_up
from autograder.store.folders import graded_digests
from autograder.store.gradebook import Gradebook, marks_lock
from autograder.store.marks import Mark, rescaled
from autograder.store.records import Record, Withdrawn, read_record, write_record
from autograder.store.releases import remember_releases
from autograder.store.standing import Standing
from autograder.store.upgrading import doubts_were_seen, is_same_answer, is_same_work


def register(course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
    """Bring what is stored about an assignment up to date with its source."""
    with marks_lock(course), gradebook.transaction():
        gradebook.register(assignment, before_changing_marks=lambda: back_up(course))
    remember_releases(course, assignment)


def recover_records(course: Course, assignment: Assignment, found: list[Standing]) -> None:
    """Rebuild lost records from the graded notebooks, so that manual marks keep their answers."""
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
    same_work = earlier is not None and is_same_work(course, assignment_id, earlier, record)
    marks.flagged = _is_flagged(marks.flagged, record, earlier, same_work)
    marked = earlier.answer_digests if earlier else {}
    marks.cells = {
        name: _carried_over(name, marks.cells.get(name, Mark()), marked, same_work, record, points)
        for name in record.scores
    }
    if earlier and (taken := [w for w in record.withdrawn if w not in earlier.withdrawn]):
        back_up(course)
        earlier.withdrawn += taken  # They must be on disk before the gradebook drops them.
        write_record(course, assignment_id, earlier)
    gradebook.store_marks(assignment_id, marks)


def _is_flagged(flagged: bool, record: Record, earlier: Record | None, same_work: bool) -> bool:
    """A flag that a person has set or settled stays so, until the grader has something new."""
    if record.problem:
        return flagged if earlier and same_work and earlier.problem == record.problem else True
    if record.doubts:
        return flagged if earlier and doubts_were_seen(earlier, record, same_work) else True
    was_the_graders = earlier is not None and bool(earlier.problem or earlier.doubts)
    return flagged and not was_the_graders


def _carried_over(
    name: str,
    mark: Mark,
    marked: dict[str, str],
    same_work: bool,
    record: Record,
    points: dict[str, float],
) -> Mark:
    """A cell's new mark. A manual score counts only for the answer that it was given for.

    `marked` has the digests of the answers that the stored marks are for, as far as they are known.
    """
    answer, score = record.answer_digests[name], record.scores[name]
    is_for_a_person = score is None
    if not same_work and name not in marked:  # Its answer is unknown: a person must confirm it.
        return Mark(score, mark.manual, mark.extra, is_for_a_person or mark.by_hand)
    looks_the_same = same_work or is_same_answer(marked[name], answer)
    earlier_marks = [
        w for w in record.withdrawn if w.cell == name and is_same_answer(w.answer, answer)
    ]
    # If new files score differently, the answer has changed even though its digest has not.
    is_unchanged = same_work or (looks_the_same and mark.auto == score)
    # A run that could not score these files has withdrawn their marks, which now come back.
    if is_unchanged and (mark.by_hand or not earlier_marks):
        awaits_confirming = mark.needs_person and (mark.auto is not None or mark.by_hand)
        is_unmarked = is_for_a_person and mark.manual is None
        return Mark(score, mark.manual, mark.extra, awaits_confirming or is_unmarked)
    if mark.by_hand:
        # The mark is restored if its answer is handed in again. With "" for a digest it never is.
        known = "" if mark.needs_person or looks_the_same else marked[name]
        record.withdrawn.append(Withdrawn(name, known, mark.manual, mark.extra, points[name]))
    if earlier_marks:
        record.withdrawn.remove(old := earlier_marks[-1])
        manual = rescaled(old.manual, old.out_of, points[name])
        too_high = not old.out_of and (manual or 0) > points[name]
        # An older digest does not cover the helpers, which the student may have mended since.
        is_unsure = too_high or (old.answer != answer and score == points[name])
        return Mark(score, manual, old.extra, is_unsure or (is_for_a_person and manual is None))
    # A withdrawn manual score needs another look, unless the new answer earns full points.
    was_put_right = score == points[name] != mark.auto and not mark.extra
    return Mark(score, None, None, is_for_a_person or mark.by_hand and not was_put_right)
