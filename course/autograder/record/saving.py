"""Writing results. Each student's marks go into the gradebook whole or not at all."""

from typing import Any

from nbgrader import api
from sqlalchemy import Table, bindparam, insert, select, update

from autograder.course import Course
from autograder.lesson import Lesson
from autograder.record import marks as tables
from autograder.record.marks import Mark, cell_ids, read_marks
from autograder.record.records import Record, Withdrawn, read_record, write_record
from autograder.record.registry import register


class Scribe:
    def __init__(self, course: Course, gradebook: api.Gradebook, lesson: Lesson) -> None:
        self._course, self._gradebook, self._lesson = course, gradebook, lesson
        notebook = register(gradebook, lesson)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._grade_cells = cell_ids(gradebook, lesson.assignment, api.GradeCell)
        self._answer_cells = cell_ids(gradebook, lesson.assignment, api.SolutionCell)

    def save(self, records: list[Record]) -> None:
        """The gradebook first: a record that is missing only makes the next run grade again."""
        try:
            for record in records:
                self._enter(record)
            self._gradebook.db.commit()
        finally:
            self._gradebook.db.rollback()
        for record in records:
            write_record(self._course, self._lesson.assignment, record)

    def _enter(self, record: Record) -> None:
        assignment, student = self._lesson.assignment, record.student
        self._ensure(tables.students, id=student)
        submission = self._ensure(
            tables.submissions, assignment_id=self._assignment_id, student_id=student
        )
        # Written before the marks are read, so that the formgrader cannot slip one in between.
        self._update(tables.submissions, submission, timestamp=record.time)
        sheet = self._ensure(
            tables.submitted_notebooks, notebook_id=self._notebook_id, assignment_id=submission
        )
        marks = read_marks(self._gradebook, assignment, student)[student]
        earlier = read_record(self._course, assignment, student)
        if earlier:
            record.withdrawn = [*earlier.withdrawn]
        if record.problem or earlier and earlier.problem:  # otherwise a flag is a person's own
            self._update(tables.submitted_notebooks, sheet, flagged=bool(record.problem))
        new = {}
        for name, score in record.scores.items():
            mark = marks.cells.get(name, Mark(None, None, None, False))
            new[name] = _carried_over(name, mark, score, record, earlier)
        if earlier and (taken := [w for w in record.withdrawn if w not in earlier.withdrawn]):
            earlier.withdrawn += taken  # safe on disk before the gradebook lets go of them
            write_record(self._course, assignment, earlier)
        self._write_cells(tables.grades, sheet, self._grade_rows(new))
        self._write_cells(tables.comments, sheet, self._comment_rows(record))

    def _grade_rows(self, marks: dict[str, Mark]) -> dict[str, dict[str, Any]]:
        columns = ("auto_score", "manual_score", "extra_credit", "needs_manual_grade")
        return {
            self._grade_cells[name]: dict(zip(columns, mark, strict=True))
            for name, mark in marks.items()
        }

    def _comment_rows(self, record: Record) -> dict[str, dict[str, Any]]:
        return {
            cell: {"auto_comment": "No response." if record.scores.get(name) == 0 else None}
            for name, cell in self._answer_cells.items()
        }

    def _write_cells(self, table: Table, sheet: str, rows: dict[str, dict[str, Any]]) -> None:
        execute = self._gradebook.db.execute
        here = (table.c.notebook_id == sheet) & table.c.cell_id.in_(rows)
        ids = dict(execute(select(table.c.cell_id, table.c.id).where(here)).all())
        if old := [rows[cell] | {"row": row} for cell, row in ids.items()]:
            execute(update(table).where(table.c.id == bindparam("row")), old)
        fresh = (cell for cell in rows if cell not in ids)
        if new := [rows[cell] | {"cell_id": cell, "notebook_id": sheet} for cell in fresh]:
            execute(insert(table), new)

    def _ensure(self, table: Table, **key: str) -> str:
        """The ID of the row with this key, which is added if need be."""
        execute = self._gradebook.db.execute
        found = execute(select(table.c.id).filter_by(**key)).scalar()
        return found or execute(insert(table), key).inserted_primary_key[0]

    def _update(self, table: Table, row: str, **values: Any) -> None:
        self._gradebook.db.execute(update(table).where(table.c.id == row).values(**values))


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
