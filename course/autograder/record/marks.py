"""Reading a whole class's marks from nbgrader's tables, in a few queries."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import select

# nbgrader's mapped classes attach a subquery to every row, so these use the bare tables.
assignments = api.Assignment.__table__
notebooks = api.Notebook.__table__
cells = api.BaseCell.__table__
students = api.Student.__table__
submissions = api.SubmittedAssignment.__table__
submitted_notebooks = api.SubmittedNotebook.__table__
grades = api.Grade.__table__
comments = api.Comment.__table__


class Mark(NamedTuple):
    auto: float | None
    manual: float | None
    extra: float | None
    needs_person: bool

    @property
    def score(self) -> float:
        """As nbgrader computes it."""
        given = self.auto if self.manual is None else self.manual
        return 0.0 if given is None else given + (self.extra or 0)


@dataclass
class Marks:
    submission_id: str
    notebook_id: str
    timestamp: datetime | None  # UTC
    extension: timedelta | None
    flagged: bool
    penalty: float | None
    cells: dict[str, Mark] = field(default_factory=dict)  # by grade_id
    comments: dict[str, str] = field(default_factory=dict)  # the instructor's, by grade_id

    @property
    def raw_score(self) -> float:
        return sum(mark.score for mark in self.cells.values())

    @property
    def score(self) -> float:
        return max(0.0, self.raw_score - (self.penalty or 0))

    @property
    def waiting(self) -> list[str]:
        """The cells that a person has yet to mark."""
        return [name for name, mark in self.cells.items() if mark.needs_person]


def cell_ids(gradebook: api.Gradebook, assignment: str, kind: type) -> dict[str, str]:
    """The row IDs of the assignment's GradeCells or SolutionCells, by grade_id."""
    query = (
        select(cells.c.name, cells.c.id)
        .select_from(cells.join(notebooks).join(assignments))
        .where(assignments.c.name == assignment, cells.c.type == kind.__name__)
    )
    return dict(gradebook.db.execute(query).all())


def read_marks(
    gradebook: api.Gradebook, assignment: str, student: str | None = None
) -> dict[str, Marks]:
    """By student: every submission in the gradebook, or only that of `student`."""
    execute, sheet = gradebook.db.execute, submitted_notebooks
    query = (
        select(submissions.c["student_id", "id"], sheet.c.id)
        .add_columns(submissions.c["timestamp", "extension"])
        .add_columns(sheet.c["flagged", "late_submission_penalty"])
        .select_from(assignments.join(submissions).join(notebooks))
        .join(
            sheet,
            (sheet.c.assignment_id == submissions.c.id) & (sheet.c.notebook_id == notebooks.c.id),
        )
        .where(assignments.c.name == assignment)
    )
    if student is not None:
        query = query.where(submissions.c.student_id == student)
    found = {row[0]: Marks(*row[1:]) for row in execute(query)}
    by_notebook = {marks.notebook_id: marks for marks in found.values()}
    fields = {
        api.GradeCell: grades.c["auto_score", "manual_score", "extra_credit", "needs_manual_grade"],
        api.SolutionCell: [comments.c.manual_comment],
    }
    for kind, table in ((api.GradeCell, grades), (api.SolutionCell, comments)):
        names = {row: name for name, row in cell_ids(gradebook, assignment, kind).items()}
        # The only index is on (cell_id, notebook_id), so both are named.
        rows = select(table.c.notebook_id, table.c.cell_id, *fields[kind])
        rows = rows.where(table.c.cell_id.in_(names))
        if student is not None:
            rows = rows.where(table.c.notebook_id.in_(by_notebook))
        if table is comments:
            rows = rows.where(comments.c.manual_comment != "")
        for notebook, cell, *values in execute(rows):
            if marks := by_notebook.get(notebook):
                if table is grades:
                    marks.cells[names[cell]] = Mark(*values)
                else:
                    marks.comments[names[cell]] = values[0]
    return found
