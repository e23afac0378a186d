"""nbgrader's gradebook. No other module reads or writes it."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock
from nbgrader import api, utils
from sqlalchemy import Table, bindparam, create_engine, delete, insert, make_url, select, update
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autograder import hooks
from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson, grade_id
from autograder.store.marks import Mark, Marks, Person

# nbgrader's mapped classes attach a subquery to every row, so most queries use the bare tables.
assignments = api.Assignment.__table__
notebooks = api.Notebook.__table__
cells = api.BaseCell.__table__
students = api.Student.__table__
submissions = api.SubmittedAssignment.__table__
submitted_notebooks = api.SubmittedNotebook.__table__
grades = api.Grade.__table__
comments = api.Comment.__table__
MARK_COLUMNS = ("auto_score", "manual_score", "extra_credit", "needs_manual_grade")
BUSY_SECONDS = 60  # how long to wait for another program that is writing


@contextlib.contextmanager
def reading(course: Course) -> Iterator["Gradebook"]:
    """The gradebook as it stands. If there is none yet, an empty one in memory stands in."""
    url = make_url(course.directory.db_url)
    sqlite = url.get_backend_name() == "sqlite"
    absent = sqlite and not Path(url.database or "").is_file()
    patience = {"timeout": BUSY_SECONDS} if sqlite else {}
    engine = create_engine("sqlite://" if absent else url, connect_args=patience)
    if absent:
        api.Base.metadata.create_all(engine)
    try:
        with _explaining_errors(), Session(engine) as session:
            yield Gradebook(session, _course_id(course))
    finally:
        engine.dispose()


@contextlib.contextmanager
def writing(course: Course) -> Iterator["Gradebook"]:
    """The gradebook, with the course locked and in the current format."""
    with course.lock():
        hooks.install(course.root)
        with _explaining_errors():
            api.Gradebook(course.directory.db_url, _course_id(course)).close()  # creates it
        with reading(course) as gradebook:
            yield gradebook


def marks_lock(course: Course) -> FileLock:
    """Held briefly by whoever changes marks together with the records that say what they are for.

    People mark while `grade` runs, so they take this and not the course's lock.
    """
    return FileLock(course.records / ".marks.lock", is_singleton=True)


def _course_id(course: Course) -> str:
    return course.directory.course_id or "default_course"


@contextlib.contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UserError(f"The gradebook cannot be used: {error.orig}.") from error


class Gradebook:
    """Changes count only once they are made within `transaction`."""

    def __init__(self, session: Session, course_id: str) -> None:
        self._db, self._course_id = session, course_id

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            yield
            self._db.commit()
        finally:
            self._db.rollback()

    def people(self) -> dict[str, Person]:
        rows = self._db.execute(select(students.c[Person._fields]))
        return {row.id: Person(*row) for row in rows}

    def save_people(self, people: list[Person]) -> None:
        stored = self.people()
        if new := [person._asdict() for person in people if person.id not in stored]:
            self._db.execute(insert(students), new)
        self._update(students, {p.id: p._asdict() for p in people if stored.get(p.id, p) != p})

    def merge_students(self, moves: Mapping[str, str]) -> None:
        """Give each old ID's submissions to the new ID, and remove the old one."""
        if pairs := [{"old": old, "new": new} for old, new in moves.items()]:
            theirs = update(submissions).where(submissions.c.student_id == bindparam("old"))
            self._db.execute(theirs.values(student_id=bindparam("new")), pairs)
            self._db.execute(delete(students).where(students.c.id == bindparam("old")), pairs)

    def due_dates(self) -> dict[str, datetime | None]:
        """For every assignment that the gradebook knows, in nbgrader's order."""
        query = select(assignments.c["name", "duedate"]).order_by(*assignments.c["duedate", "name"])
        return self._pairs(query)

    def extensions(self, assignment: str) -> dict[str, timedelta | None]:
        """For every student whose submission the gradebook knows."""
        query = select(submissions.c["student_id", "extension"]).join(assignments)
        return self._pairs(query.where(assignments.c.name == assignment))

    def store_dates(
        self, assignment: str, due: datetime | None, extensions: Mapping[str, timedelta]
    ) -> None:
        this = assignments.c.name == assignment
        if due != self.due_dates().get(assignment):
            self._db.execute(update(assignments).where(this).values(duedate=due))
        ours = submissions.c.assignment_id == select(assignments.c.id).where(this).scalar_subquery()
        for student, stored in self.extensions(assignment).items():
            if stored != (new := extensions.get(student)):
                theirs = update(submissions).where(ours, submissions.c.student_id == student)
                self._db.execute(theirs.values(extension=new))

    def store_penalties(self, class_marks: Iterable[Marks]) -> None:
        changed = (m for m in class_marks if m.penalty != m.stored_penalty)
        rows = {m.notebook_id: {"late_submission_penalty": m.penalty or None} for m in changed}
        self._update(submitted_notebooks, rows)

    def points(self, assignment: str) -> float:
        return self._db.query(api.Assignment).filter_by(name=assignment).one().max_score

    def marks(self, assignment: str, student: str | None = None) -> dict[str, Marks]:
        """By student: every submission to the assignment, or only that of `student`."""
        sheet = submitted_notebooks
        query = (
            select(submissions.c.student_id, sheet.c.id, submissions.c.timestamp)
            .add_columns(sheet.c["flagged", "late_submission_penalty"])
            .select_from(assignments.join(submissions).join(notebooks))
            .join(
                sheet,
                (sheet.c.assignment_id == submissions.c.id)
                & (sheet.c.notebook_id == notebooks.c.id),
            )
            .where(assignments.c.name == assignment)
        )
        if student is not None:
            query = query.where(submissions.c.student_id == student)
        found = {
            who: Marks(row, time, flagged, penalty or 0, penalty or 0)
            for who, row, time, flagged, penalty in self._db.execute(query)
        }
        by_notebook = {marks.notebook_id: marks for marks in found.values()}

        def rows(table: Table, kind: type, *columns: str) -> Iterator[tuple[Marks, str, list[Any]]]:
            names = {row: name for name, row in self._cell_ids(assignment, kind).items()}
            # The only index is on (cell_id, notebook_id), so both are named.
            query = select(*table.c["notebook_id", "cell_id", *columns])
            query = query.where(table.c.cell_id.in_(names))
            if student is not None:
                query = query.where(table.c.notebook_id.in_(by_notebook))
            for notebook, cell, *values in self._db.execute(query):
                if notebook in by_notebook:
                    yield by_notebook[notebook], names[cell], values

        for marks, name, values in rows(grades, api.GradeCell, *MARK_COLUMNS):
            marks.cells[name] = Mark(*values)
        for marks, name, (comment,) in rows(comments, api.SolutionCell, "manual_comment"):
            marks.comments |= {name: comment} if comment else {}
        return found

    def enter_submission(self, assignment: str, student: str, time: datetime | None) -> Marks:
        """The student's marks so far, which no other writer can change until the commit."""
        query = select(notebooks.c["id", "assignment_id"]).join(assignments)
        notebook, parent = self._db.execute(query.where(assignments.c.name == assignment)).one()
        self._ensure(students, id=student)
        submission = self._ensure(submissions, assignment_id=parent, student_id=student)
        self._update(submissions, {submission: {"timestamp": time}})
        self._ensure(submitted_notebooks, notebook_id=notebook, assignment_id=submission)
        return self.marks(assignment, student)[student]

    def store_marks(self, assignment: str, marks: Marks) -> None:
        """Store the flag and the cells' marks. A person's comments are left as they are."""
        self._update(submitted_notebooks, {marks.notebook_id: {"flagged": marks.flagged}})
        ids = self._cell_ids(assignment, api.GradeCell)
        scored = {ids[k]: dict(zip(MARK_COLUMNS, m, strict=True)) for k, m in marks.cells.items()}
        self._write_cells(grades, marks.notebook_id, scored)
        blank = {name for name, mark in marks.cells.items() if mark.auto == 0}
        remarks = {
            cell: {"auto_comment": "No response." if name in blank else None}
            for name, cell in self._cell_ids(assignment, api.SolutionCell).items()
        }
        self._write_cells(comments, marks.notebook_id, remarks)

    def cell_points(self, assignment: str) -> dict[str, float]:
        """By grade_id: what the stored marks are out of."""
        points = self._pairs(select(api.GradeCell.__table__.c["id", "max_score"]))
        return {k: points[row] for k, row in self._cell_ids(assignment, api.GradeCell).items()}

    def set_manual_scores(self, assignment: str, cell: str, given: Mapping[str, Mark]) -> None:
        """By student. Only `manual` and `needs_person` are stored."""
        rows = {
            student: {"manual_score": mark.manual, "needs_manual_grade": mark.needs_person}
            for student, mark in given.items()
        }
        self._update_cell(grades, self._cell_ids(assignment, api.GradeCell)[cell], rows)

    def set_comments(self, assignment: str, cell: str, said: Mapping[str, str]) -> None:
        """By student. An empty comment clears the stored one."""
        rows = {student: {"manual_comment": text or None} for student, text in said.items()}
        self._update_cell(comments, self._cell_ids(assignment, api.SolutionCell)[cell], rows)

    def set_flag(self, assignment: str, student: str, flagged: bool) -> None:
        theirs = select(submissions.c.id).join(assignments)
        theirs = theirs.where(assignments.c.name == assignment, submissions.c.student_id == student)
        sheets = update(submitted_notebooks).where(submitted_notebooks.c.assignment_id.in_(theirs))
        self._db.execute(sheets.values(flagged=flagged))

    def register(self, lesson: Lesson) -> None:
        """Bring the list of the lesson's cells up to date, keeping every mark.

        nbgrader's own step refuses to add or remove a cell once there are submissions.
        """
        db = self._db
        assignment = db.query(api.Assignment).filter_by(name=lesson.assignment).one_or_none()
        assignment = assignment or api.Assignment(lesson.assignment, course_id=self._course_id)
        if not assignment.notebooks:
            db.add(api.Notebook(name=lesson.name, assignment=assignment))
        notebook = assignment.notebooks[0]
        notebook.name = lesson.name
        notebook.kernelspec = json.dumps(lesson.notebook.metadata.get("kernelspec", {}))
        stored = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
        obsolete = {(type(row), row.name): row for row in stored}
        for kind, name, fields in _cell_rows(lesson):
            row = obsolete.pop((kind, name), None)
            if row is None:
                db.add(row := kind(name=name, notebook=notebook, **fields))
                if entry := {api.GradeCell: api.Grade, api.SolutionCell: api.Comment}.get(kind):
                    db.add_all([entry(cell=row, notebook=each) for each in notebook.submissions])
            for field, value in fields.items():
                setattr(row, field, value)
        for (_, name), row in obsolete.items():
            given, said = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
            marked = any(g.manual_score is not None or g.extra_credit for g in given)
            if marked or any(comment.manual_comment for comment in said):
                raise UserError(
                    f"The cell {name} is gone from {lesson.path.name}, but it has manual marks or "
                    "comments: give the cell that ID again, or clear them in the formgrader."
                )
            for dependent in (*given, *said, row):
                db.delete(dependent)
        db.flush()

    def _cell_ids(self, assignment: str, kind: type) -> dict[str, str]:
        """The row IDs of the assignment's GradeCells or SolutionCells, by grade_id."""
        query = (
            select(cells.c["name", "id"])
            .select_from(cells.join(notebooks).join(assignments))
            .where(assignments.c.name == assignment, cells.c.type == kind.__name__)
        )
        return self._pairs(query)

    def _write_cells(self, table: Table, sheet: str, rows: Mapping[str, dict[str, Any]]) -> None:
        here = (table.c.notebook_id == sheet) & table.c.cell_id.in_(rows)
        ids = self._pairs(select(*table.c["cell_id", "id"]).where(here))
        self._update(table, {row: rows[cell] for cell, row in ids.items()})
        if new := [rows[c] | {"cell_id": c, "notebook_id": sheet} for c in rows if c not in ids]:
            self._db.execute(insert(table), new)

    def _update_cell(self, table: Table, cell: str, rows: Mapping[str, dict[str, Any]]) -> None:
        """Give one cell's rows, which are by student, these values."""
        query = (
            select(submissions.c.student_id, table.c.id)
            .select_from(table.join(submitted_notebooks).join(submissions))
            .where(table.c.cell_id == cell)
        )
        ids = self._pairs(query)
        self._update(table, {ids[student]: values for student, values in rows.items()})

    def _pairs(self, query: Any) -> dict[str, Any]:
        return dict(self._db.execute(query).all())

    def _ensure(self, table: Table, **key: str) -> str:
        """The ID of the row with this key, which is added if need be."""
        found = self._db.scalar(select(table.c.id).filter_by(**key))
        return found or self._db.execute(insert(table).returning(table.c.id), key).scalar_one()

    def _update(self, table: Table, rows: Mapping[str, Mapping[str, Any]]) -> None:
        """Give the rows, which are by ID, these values."""
        if changes := [{**values, "row": row} for row, values in rows.items()]:
            self._db.execute(update(table).where(table.c.id == bindparam("row")), changes)


def _cell_rows(lesson: Lesson) -> Iterator[tuple[Any, str, dict[str, Any]]]:
    """What nbgrader stores: each cell as students get it, but with its hidden tests."""
    for whole, released in zip(lesson.notebook.cells, lesson.released.cells, strict=True):
        cell = released if utils.is_solution(whole) else whole
        if not (name := grade_id(cell)):
            continue
        if utils.is_grade(cell):
            points = float(cell.metadata.nbgrader.points)
            yield api.GradeCell, name, {"max_score": points, "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            yield api.SolutionCell, name, {}
        source = {"cell_type": cell.cell_type, "source": cell.source}
        state = {"locked": utils.is_locked(cell), "checksum": utils.compute_checksum(cell)}
        yield api.SourceCell, name, source | state
