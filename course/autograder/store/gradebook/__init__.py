"""nbgrader's gradebook. Nothing outside this package reads or writes it."""

import contextlib
import functools
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock
from nbgrader import api
from sqlalchemy import Table, bindparam, create_engine, delete, insert, make_url, select, update
from sqlalchemy import text as sql
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.source_notebook import cell_prefix
from autograder.store.gradebook.registering import (
    COMMENTED_CELLS,
    MARKED_CELLS,
    register_assignment,
)
from autograder.store.marks import Mark, Marks, Person
from autograder.store.records import ClassList, read_class_list, write_class_list
from autograder.store.upgrading import upgrade_settings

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
            yield Gradebook(session, course)
    finally:
        engine.dispose()


@contextlib.contextmanager
def writing(course: Course) -> Iterator["Gradebook"]:
    """The gradebook, with the course locked and in the current format."""
    with course.lock():
        upgrade_settings(course)
        with _explaining_errors():
            api.Gradebook(course.directory.db_url, _course_id(course)).close()  # creates it
        with reading(course) as gradebook:
            gradebook.note_class(gradebook.deleted())
            yield gradebook
            gradebook.note_class(set(read_class_list(course).deleted))


def marks_lock(course: Course) -> FileLock:
    """Held briefly by whoever changes marks together with the records that say what they are for.

    People mark while `grade` runs, so they take this and not the course's lock.
    """
    return FileLock(course.records / ".marks.lock", is_singleton=True)


def _checksum(ids: list[str]) -> int:
    return zlib.crc32("\n".join(ids).encode()) >> 1  # SQLite's field has a sign bit


def _course_id(course: Course) -> str:
    return course.directory.course_id or "default_course"


@contextlib.contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UserError(f"The gradebook cannot be used: {error.orig}.") from error


class Gradebook:
    """Make every change within `transaction`, since nothing else commits it."""

    def __init__(self, session: Session, course: Course) -> None:
        self._db, self._course, self._course_id = session, course, _course_id(course)
        self._is_sqlite = session.get_bind().dialect.name == "sqlite"
        # Saving one student asks for these five times. They are forgotten with each transaction.
        self._cells = functools.cache(self._read_cells)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._cells.cache_clear()
        try:
            yield
            self._db.commit()
        finally:
            self._cells.cache_clear()
            self._db.rollback()

    def people(self) -> dict[str, Person]:
        rows = self._db.execute(select(students.c[Person._fields]))
        return {row.id: Person(*row) for row in rows}

    def removed(self) -> set[str]:
        """The students who are out of the class, whatever files they have."""
        return self.deleted().union(read_class_list(self._course).removed)

    def deleted(self) -> set[str]:
        """Students deleted with nbgrader's tools, but not those whom a restored backup lacks.

        SQLite's header holds a checksum of the class as it was last noted. A new or restored
        gradebook has another checksum, so nobody counts as deleted from it.
        """
        noted = read_class_list(self._course)
        held_them = self._user_version() == _checksum(noted.enrolled)
        return {*noted.deleted, *(noted.enrolled if held_them else [])} - self.people().keys()

    def note_class(self, deleted: set[str]) -> None:
        noted, enrolled = read_class_list(self._course), sorted(self.people())
        if noted != (now := ClassList(noted.removed, sorted(deleted - {*enrolled}), enrolled)):
            write_class_list(self._course, now)
        if self._user_version() not in (None, checksum := _checksum(enrolled)):
            with self.transaction():
                self._db.execute(sql(f"PRAGMA user_version = {checksum}"))

    def _user_version(self) -> int | None:
        return self._db.scalar(sql("PRAGMA user_version")) if self._is_sqlite else None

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

    def extensions(self, assignment_id: str) -> dict[str, timedelta | None]:
        """For every student whose submission the gradebook knows."""
        query = select(submissions.c["student_id", "extension"]).join(assignments)
        return self._pairs(query.where(assignments.c.name == assignment_id))

    def store_dates(
        self, assignment_id: str, due: datetime | None, extensions: Mapping[str, timedelta]
    ) -> None:
        this = assignments.c.name == assignment_id
        if due != self.due_dates().get(assignment_id):
            self._db.execute(update(assignments).where(this).values(duedate=due))
        ours = submissions.c.assignment_id == select(assignments.c.id).where(this).scalar_subquery()
        for student, stored in self.extensions(assignment_id).items():
            if stored != (new := extensions.get(student)):
                theirs = update(submissions).where(ours, submissions.c.student_id == student)
                self._db.execute(theirs.values(extension=new))

    def store_penalties(self, class_marks: Iterable[Marks]) -> None:
        """nbgrader adds up the penalties of a submission's notebooks, so only the first gets it."""
        rows = {
            row: {"late_submission_penalty": row == marks.notebook_id and marks.penalty or None}
            for marks in class_marks
            if marks.penalty != marks.stored_penalty
            for row in marks.notebook_ids
        }
        self._update(submitted_notebooks, rows)

    def points(self, assignment_id: str) -> float:
        return self._db.query(api.Assignment).filter_by(name=assignment_id).one().max_score

    def marks(self, assignment_id: str, student: str | None = None) -> dict[str, Marks]:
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
            .where(assignments.c.name == assignment_id)
            .order_by(notebooks.c.name)
        )
        if student is not None:
            query = query.where(submissions.c.student_id == student)
        found: dict[str, Marks] = {}
        for who, row, time, flagged, penalty in self._db.execute(query):
            marks = found.setdefault(who, Marks([], time, False, 0, 0))
            marks.notebook_ids.append(row)
            marks.flagged |= flagged
            marks.penalty = marks.stored_penalty = marks.penalty + (penalty or 0)
        by_notebook = {row: marks for marks in found.values() for row in marks.notebook_ids}

        def rows(table: Table, *columns: str) -> Iterator[tuple[Marks, str, list[Any]]]:
            names = {row: name for name, row in self._cell_ids(assignment_id, table).items()}
            # The only index is on (cell_id, notebook_id), so both are named.
            query = select(*table.c["notebook_id", "cell_id", *columns])
            query = query.where(table.c.cell_id.in_(names))
            if student is not None:
                query = query.where(table.c.notebook_id.in_(by_notebook))
            for notebook, cell, *values in self._db.execute(query):
                if notebook in by_notebook:
                    yield by_notebook[notebook], names[cell], values

        for marks, name, values in rows(grades, *MARK_COLUMNS):
            marks.cells[name] = Mark(*values)
        for marks, name, (comment,) in rows(comments, "manual_comment"):
            marks.comments |= {name: comment} if comment else {}
        return found

    def enter_submission(self, assignment_id: str, student: str, time: datetime | None) -> Marks:
        """The student's marks so far, which no other writer can change until the commit."""
        query = select(notebooks.c["id", "assignment_id"]).join(assignments)
        parents = self._pairs(query.where(assignments.c.name == assignment_id))
        [parent] = set(parents.values())
        self._ensure(students, id=student)
        submission = self._ensure(submissions, assignment_id=parent, student_id=student)
        self._update(submissions, {submission: {"timestamp": time}})
        for notebook in parents:
            self._ensure(submitted_notebooks, notebook_id=notebook, assignment_id=submission)
        return self.marks(assignment_id, student)[student]

    def store_marks(self, assignment_id: str, marks: Marks) -> None:
        """Store the flag and the cells' marks. A person's comments are left as they are."""
        flags = {row: {"flagged": marks.flagged} for row in marks.notebook_ids}
        self._update(submitted_notebooks, flags)
        scored = {k: dict(zip(MARK_COLUMNS, m, strict=True)) for k, m in marks.cells.items()}
        self._write_cells(grades, assignment_id, marks, scored)
        blank = {name for name, mark in marks.cells.items() if mark.auto == 0}
        remarks = {
            name: {"auto_comment": "No response." if name in blank else None}
            for name in self._cell_ids(assignment_id, comments)
        }
        self._write_cells(comments, assignment_id, marks, remarks)

    def cell_points(self, assignment_id: str) -> dict[str, float]:
        """By grade_id: what the stored marks are out of."""
        points: dict[str, float] = {}
        for kind in (api.GradeCell, api.TaskCell):
            points |= self._pairs(select(kind.__table__.c["id", "max_score"]))
        return {k: points[row] for k, row in self._cell_ids(assignment_id, grades).items()}

    def set_manual_scores(self, assignment_id: str, cell: str, given: Mapping[str, Mark]) -> None:
        """By student. Only `manual` and `needs_person` are stored."""
        rows = {
            student: {"manual_score": mark.manual, "needs_manual_grade": mark.needs_person}
            for student, mark in given.items()
        }
        self._update_cell(grades, self._cell_ids(assignment_id, grades)[cell], rows)

    def set_comments(self, assignment_id: str, cell: str, said: Mapping[str, str]) -> None:
        """By student. An empty comment clears the stored one."""
        rows = {student: {"manual_comment": text or None} for student, text in said.items()}
        self._update_cell(comments, self._cell_ids(assignment_id, comments)[cell], rows)

    def set_flag(self, assignment_id: str, student: str, flagged: bool) -> None:
        theirs = select(submissions.c.id).join(assignments)
        theirs = theirs.where(
            assignments.c.name == assignment_id, submissions.c.student_id == student
        )
        sheets = update(submitted_notebooks).where(submitted_notebooks.c.assignment_id.in_(theirs))
        self._db.execute(sheets.values(flagged=flagged))

    def register(self, assignment: Assignment, before_changing_marks: Callable[[], None]) -> None:
        """Bring the assignment's notebooks and cells up to date, keeping every mark."""
        register_assignment(self._db, self._course_id, assignment, before_changing_marks)

    def _read_cells(self, assignment_id: str, table: Table) -> dict[str, tuple[str, str]]:
        """By name, the cells that have rows in `grades` or `comments`: their ID and notebook's."""
        query = select(notebooks.c["id", "name"]).join(assignments)
        names = self._pairs(query.where(assignments.c.name == assignment_id))
        kinds = MARKED_CELLS if table is grades else COMMENTED_CELLS
        query = select(cells.c["id", "name", "notebook_id"])
        rows = self._db.execute(
            query.where(cells.c.notebook_id.in_(names), cells.c.type.in_(kinds))
        )
        return {
            cell_prefix(names[notebook], len(names)) + name: (row, notebook)
            for row, name, notebook in rows
        }

    def _cell_ids(self, assignment_id: str, table: Table) -> dict[str, str]:
        return {name: row for name, (row, _) in self._cells(assignment_id, table).items()}

    def _write_cells(
        self, table: Table, assignment_id: str, marks: Marks, by_name: Mapping[str, dict[str, Any]]
    ) -> None:
        query = select(submitted_notebooks.c["notebook_id", "id"])
        sheets = self._pairs(query.where(submitted_notebooks.c.id.in_(marks.notebook_ids)))
        rows = {
            cell: by_name[name] | {"cell_id": cell, "notebook_id": sheets[notebook]}
            for name, (cell, notebook) in self._cells(assignment_id, table).items()
        }
        here = table.c.notebook_id.in_(marks.notebook_ids) & table.c.cell_id.in_(rows)
        ids = self._pairs(select(*table.c["cell_id", "id"]).where(here))
        self._update(table, {row: rows[cell] for cell, row in ids.items()})
        if new := [row for cell, row in rows.items() if cell not in ids]:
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
