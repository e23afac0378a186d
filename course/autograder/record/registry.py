"""Keeping the gradebook's list of cells in step with a source notebook.

nbgrader's own step refuses to add or remove a cell once there are submissions.
"""

import json
from typing import Any

from nbgrader import api, utils
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson, grade_id


def register(gradebook: api.Gradebook, lesson: Lesson) -> api.Notebook:
    """Bring the lesson's cells up to date, in one transaction, keeping every mark."""
    db = gradebook.db
    assignment = gradebook.update_or_create_assignment(lesson.assignment)
    if not assignment.notebooks:
        db.add(api.Notebook(name=lesson.name, assignment=assignment))
    notebook = assignment.notebooks[0]
    notebook.name = lesson.name
    notebook.kernelspec = json.dumps(lesson.notebook.metadata.get("kernelspec", {}))
    stored = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
    obsolete = {(type(row), row.name): row for row in stored}
    for kind, name, fields in _rows(lesson):
        row = obsolete.pop((kind, name), None)
        if row is None:
            db.add(row := kind(name=name, notebook=notebook, **fields))
            if entry := {api.GradeCell: api.Grade, api.SolutionCell: api.Comment}.get(kind):
                db.add_all([entry(cell=row, notebook=each) for each in notebook.submissions])
        for field, value in fields.items():
            setattr(row, field, value)
    for (_, name), row in obsolete.items():
        grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
        if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
            comment.manual_comment for comment in comments
        ):
            db.rollback()
            raise UserError(
                f"The cell {name} is gone from {lesson.path.name}, but it has manual marks or "
                "comments: give the cell that ID again, or clear them in the formgrader."
            )
        for dependent in (*grades, *comments, row):
            db.delete(dependent)
    db.commit()
    return notebook


def _rows(lesson: Lesson) -> list[tuple[Any, str, dict[str, Any]]]:
    """What nbgrader stores: each cell as students get it, but with its hidden tests."""
    rows: list[tuple[Any, str, dict[str, Any]]] = []
    for whole, released in zip(lesson.notebook.cells, lesson.released.cells, strict=True):
        cell = released if utils.is_solution(whole) else whole
        if not (name := grade_id(cell)):
            continue
        if utils.is_grade(cell):
            points = float(cell.metadata.nbgrader.points)
            rows.append((api.GradeCell, name, {"max_score": points, "cell_type": cell.cell_type}))
        if utils.is_solution(cell):
            rows.append((api.SolutionCell, name, {}))
        source = {"cell_type": cell.cell_type, "source": cell.source}
        state = {"locked": utils.is_locked(cell), "checksum": utils.compute_checksum(cell)}
        rows.append((api.SourceCell, name, source | state))
    return rows


class RegisterCells(NbGraderPreprocessor):
    """Takes the place of nbgrader's SaveCells."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if not self.parent.parent.no_database:
            course = Course(self.config, self.parent.parent.coursedir)
            lesson = Lesson(course.source_notebook(resources["nbgrader"]["assignment"]))
            with course.gradebook() as gradebook:
                register(gradebook, lesson)
        return nb, resources
