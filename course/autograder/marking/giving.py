"""Storing a marker's decisions.

Each change names the answer and the mark that the marker saw. It is refused if either has changed
since, so that nobody overwrites another marker or marks an old answer.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.errors import UserError
from autograder.marking.desk import Desk, Json, confirmed_score
from autograder.marking.questions import Ticks
from autograder.store.gradebook import Gradebook
from autograder.store.marks import Mark
from autograder.store.records import MarkingRecord, read_marking, read_record, write_marking
from autograder.store.upgrading import is_same_answer

LONGEST_COMMENT = 10_000  # characters
# Why a mark is refused.
CHANGED = "changed"  # The student has handed in another answer.
TAKEN = "taken"  # Someone else has marked it meanwhile.


@dataclass(frozen=True)
class Given:
    """A mark on the page. With a score of None, the answer waits for one."""

    score: float | None
    ticks: Ticks
    comment: str

    @classmethod
    def read(cls, fields: Json, points: float) -> "Given":
        given = cls(fields["score"], dict(fields["ticks"]), fields["comment"])
        if given.score is not None:
            require_within(given.score, points)
        for part in given.ticks.values():
            require_within(part, 1)
        if not isinstance(given.comment, str) or len(given.comment) > LONGEST_COMMENT:
            raise UserError(f"A comment must be text of at most {LONGEST_COMMENT:,} characters.")
        return given


@dataclass(frozen=True)
class Change:
    student: str  # the anonymous alias that the page uses
    answer: str  # the digest of the answer that the marker read
    seen: tuple[float | None, str]  # the score and the comment that it had then
    mark: Given

    @classmethod
    def read(cls, fields: Json, points: float) -> "Change":
        seen = fields["seen"]["score"], fields["seen"]["comment"]
        mark = Given.read(fields["mark"], points)
        return cls(str(fields["student"]), fields["answer"], seen, mark)


@dataclass(frozen=True)
class Refusal:
    student: str  # the anonymous alias that the page uses
    why: str
    wanted: float | None
    stored: float | None = None


def require_within(number: Any, most: float) -> None:
    if type(number) not in (int, float) or not 0 <= number <= most:
        raise UserError(f"{number!r} is not a number from 0 to {most:g}.")


@contextlib.contextmanager
def _changing(desk: Desk, question: str) -> Iterator[tuple[Gradebook, MarkingRecord]]:
    """Saves the gradebook before the ticks, so that a crash in between loses no mark."""
    with desk.gradebook() as gradebook:
        marking = read_marking(desk.course, desk.assignment_id)
        with gradebook.transaction():
            yield gradebook, marking.setdefault(question, MarkingRecord())
        write_marking(desk.course, desk.assignment_id, marking)


def give(desk: Desk, question: str, changes: list[Change], replace: bool = False) -> list[Refusal]:
    """Store the marks that can be stored. With `replace`, they win over other markers'."""
    rubric, refusals, scores, comments = desk.rubrics[question], [], {}, {}
    with _changing(desk, question) as (gradebook, marking):
        only = desk.students.get(changes[0].student) if len(changes) == 1 else None
        class_marks = gradebook.marks(desk.assignment_id, only)
        for change in changes:
            student, mark = desk.students.get(change.student, ""), change.mark
            # Ticks are worth what the rubric says now, whatever it said on the marker's page.
            added = rubric.score(mark.ticks, marking.shares)
            score = mark.score if added is None else added
            marks = class_marks.get(student)
            record = marks and read_record(desk.course, desk.assignment_id, student)
            if not (marks and record) or not is_same_answer(
                change.answer, record.answer_digests[question]
            ):
                refusals.append(Refusal(change.student, CHANGED, score))
                continue
            stored = confirmed_score(marks.cells[question]), marks.comments.get(question, "")
            wins = replace and score is not None
            if stored not in (change.seen, (score, mark.comment)) and not wins:
                refusals.append(Refusal(change.student, TAKEN, score, stored[0]))
                continue
            if score != stored[0]:
                scores[student] = Mark(manual=score, needs_person=score is None)
            comments[student] = mark.comment
            marking.ticks[student] = change.answer, dict(mark.ticks)
        gradebook.set_manual_scores(desk.assignment_id, question, scores)
        gradebook.set_comments(desk.assignment_id, question, comments)
    return refusals


def change_line(desk: Desk, question: str, line: str, points: float) -> int:
    """Give a rubric line other points, and return the number of marks that follow it."""
    rubric = desk.rubrics[question]
    require_within(points, rubric.points)
    with _changing(desk, question) as (gradebook, marking):
        class_marks, valid = gradebook.marks(desk.assignment_id), {}
        for student in marking.ticks.keys() & class_marks.keys():
            record = read_record(desk.course, desk.assignment_id, student)
            if record and desk.ticks(question, marking, record, class_marks[student]):
                valid[student] = marking.ticks[student]
        marking.ticks = valid  # Stale ticks must not come to match a mark by chance.
        marking.shares[line] = points / (rubric.points or 1)
        scores = {
            student: Mark(manual=rubric.score(ticks, marking.shares))
            for student, (_, ticks) in valid.items()
            if line in ticks
        }
        gradebook.set_manual_scores(desk.assignment_id, question, scores)
    return len(scores)


def keep_comment(desk: Desk, question: str, comment: str, keep: bool) -> None:
    """Add to the comments that can be used again, or take one away."""
    with _changing(desk, question) as (_, marking):
        if keep and comment not in marking.comments:
            marking.comments.append(comment)
        elif not keep and comment in marking.comments:
            marking.comments.remove(comment)
