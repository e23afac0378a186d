"""The gradebook's copy of an assignment's notebooks and cells, kept in step with the source."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nbgrader import api, utils
from sqlalchemy.orm import Session

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.source_notebook import SourceNotebook, grade_id
from autograder.store.marks import rescaled

MARKED_CELLS, COMMENTED_CELLS = ("GradeCell", "TaskCell"), ("SolutionCell", "TaskCell")
CellRow = tuple[Any, str, dict[str, Any]]  # its class, its grade_id and its other fields


def register_assignment(
    db: Session, course_id: str, assignment: Assignment, before_changing_marks: Callable[[], None]
) -> None:
    found = db.query(api.Assignment).filter_by(name=assignment.id).one_or_none()
    parent = found or api.Assignment(assignment.id, course_id=course_id)
    db.add(parent)
    stored = {notebook.name: notebook for notebook in parent.notebooks}
    if len(stored) == len(assignment.notebooks) == 1:  # It may have been renamed.
        stored = {assignment.name: parent.notebooks[0]}
    for source in assignment.notebooks:
        notebook = stored.pop(source.name, None) or api.Notebook(assignment=parent)
        notebook.name = source.name
        notebook.kernelspec = json.dumps(source.whole.metadata.get("kernelspec", {}))
        db.add(notebook)
        _register_cells(db, notebook, _cell_rows(source), before_changing_marks)
    for notebook in stored.values():
        _register_cells(db, notebook, [], before_changing_marks)
        for row in (*notebook.submissions, notebook):
            db.delete(row)
    db.flush()


def _register_cells(
    db: Session,
    notebook: api.Notebook,
    wanted: Iterable[CellRow],
    before_changing: Callable[[], None],
) -> None:
    """nbgrader's own step refuses to add or remove a cell once there are submissions."""
    stored = (notebook.grade_cells, notebook.solution_cells, notebook.task_cells)
    obsolete = {(type(r), r.name): r for rows in (*stored, notebook.source_cells) for r in rows}
    for kind, name, fields in wanted:
        if (row := obsolete.pop((kind, name), None)) is None:
            db.add(row := kind(name=name, notebook=notebook, **fields))
            for entry, kinds in ((api.Grade, MARKED_CELLS), (api.Comment, COMMENTED_CELLS)):
                if kind.__name__ in kinds:
                    db.add_all([entry(cell=row, notebook=n) for n in notebook.submissions])
        elif "max_score" in fields and row.max_score not in (0, fields["max_score"]):
            _rescale(row, fields["max_score"], before_changing)
        for field, value in fields.items():
            setattr(row, field, value)
    for (_, name), row in obsolete.items():
        given, said = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
        if any(map(_by_hand, given)) or any(comment.manual_comment for comment in said):
            raise UserError(
                f"The cell {name} is gone from {notebook.name}.ipynb, but it has manual marks "
                "or comments: give the cell that ID again, or clear them in the formgrader."
            )
        for dependent in (*given, *said, row):
            db.delete(dependent)


def _by_hand(grade: api.Grade) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def _rescale(cell: api.BaseCell, points: float, before_changing: Callable[[], None]) -> None:
    """Each mark keeps its share of the cell's points. Extra credit stays as it was given."""
    if marked := sum(grade.manual_score is not None for grade in cell.grades):
        if not points:
            raise UserError(
                f"{cell.name} has manual marks, which 0 points would erase: give it points "
                "again, or clear them in the formgrader."
            )
        before_changing()
        text = "%s went from %g to %g points, and its %d manual marks were rescaled."
        logging.getLogger(__name__).warning(text, cell.name, cell.max_score, points, marked)
    for grade in cell.grades:
        grade.auto_score = rescaled(grade.auto_score, cell.max_score, points)
        grade.manual_score = rescaled(grade.manual_score, cell.max_score, points)


def _cell_rows(source: SourceNotebook) -> Iterator[CellRow]:
    """What nbgrader stores: each cell as students get it, but with its hidden tests."""
    for whole, released in zip(source.whole.cells, source.released.cells, strict=True):
        cell = released if utils.is_solution(whole) else whole
        if not (name := grade_id(cell)):
            continue
        if source.is_graded(cell) or utils.is_task(cell):
            kind = api.TaskCell if utils.is_task(cell) else api.GradeCell
            points = float(cell.metadata.nbgrader.points)
            yield kind, name, {"max_score": points, "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            yield api.SolutionCell, name, {}
        content = {"cell_type": cell.cell_type, "source": cell.source}
        state = {"locked": utils.is_locked(cell), "checksum": utils.compute_checksum(cell)}
        yield api.SourceCell, name, content | state
