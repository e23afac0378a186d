"""What there is to mark in an assignment, as the page wants it."""

import contextlib
import html
from collections import Counter
from collections.abc import Iterator
from typing import Any

from autograder.course import Course
from autograder.errors import UserError
from autograder.exercises import Exercise
from autograder.files import digest
from autograder.marking.questions import Rubric, Ticks, read_rubric, written_exercises
from autograder.marking.similarity import similar_first
from autograder.marking.work import answer_text, recorded_cells, shown_answer
from autograder.pages.markup import safe_html
from autograder.store.gradebook import Gradebook, marks_lock, reading
from autograder.store.marks import Mark, Marks, Person
from autograder.store.records import MarkingRecord, Record, read_marking, read_record
from autograder.store.standing import Standing, State, standings
from autograder.store.upgrading import is_same_answer

Json = dict[str, Any]
ROUNDING = 0.011  # how far rounding and rescaling may take a mark from the sum of its ticks


def alias(marks: Marks) -> str:
    """What the page calls a submission. It comes from a random key, so it names nobody."""
    return digest(marks.notebook_id)[:12]


def confirmed_score(mark: Mark) -> float | None:
    """None while the answer waits for a mark, or for a person to confirm the one that it has."""
    return None if mark.needs_person else mark.manual


class Desk:
    def __init__(self, course: Course, assignment_id: str) -> None:
        self.course, self.assignment_id = course, assignment_id
        self.assignment = course.assignment(assignment_id)
        self.questions = written_exercises(self.assignment)
        self.rubrics = {name: read_rubric(self.assignment, e) for name, e in self.questions.items()}
        self._texts: dict[tuple[str, str], dict[str, str]] = {}  # by student and graded notebook
        if not course.submitters(assignment_id):
            raise UserError(f"Nobody has submitted {assignment_id}, so there is nothing to mark.")
        with self.gradebook():  # which refuses at once if the class has yet to be graded
            self.students: dict[str, str] = {}  # by alias

    def look_again(self) -> None:
        """Read the class as it stands now."""
        with self.gradebook() as gradebook:
            self._class = standings(self.course, gradebook, self.assignment)
            self.people = gradebook.people()
            self._marking = read_marking(self.course, self.assignment_id)
        self.students = {alias(s.marks): s.student for s in self._class if s.marks}
        self.unclear_lateness = {s.student: s.doubt for s in self._class if s.doubt}

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """Meanwhile neither `grade` nor another marker changes a mark or a record."""
        with marks_lock(self.course), reading(self.course) as gradebook:
            if gradebook.cell_points(self.assignment_id) != self.assignment.graded_cells:
                raise UserError(
                    f"{self.assignment_id} has not been graded with the exercises and points that "
                    f"it has now: run `linreg-course grade {self.assignment_id}`, then `mark`."
                )
            yield gradebook

    def record(self, student: str) -> Record:
        if record := read_record(self.course, self.assignment_id, student):
            return record
        raise UserError(f"This work has no record: run `linreg-course grade {self.assignment_id}`.")

    def outline(self) -> Json:
        """Everything but the students' work, which takes longer to read."""
        self.look_again()
        return {
            "title": self.assignment.title,
            "assignment": self.assignment_id,
            "ungraded": sum(s.state is State.UNGRADED for s in self._class),
            "questions": [self._question(exercise) for exercise in self.questions.values()],
            "flags": [*filter(None, map(self._flag, self._class))],
        }

    def what_is_left(self) -> str:
        self.look_again()
        answers = sum(m.cells[q].needs_person for q in self.questions for _, m in self._answered(q))
        flags = sum(not flag["settled"] for flag in filter(None, map(self._flag, self._class)))
        return (
            f"Answers left to mark: {answers:,}. Flags left to settle: {flags:,}.\n"
            f"`linreg-course grade {self.assignment_id}` puts the marks into the feedback."
        )

    def work(self, question: str, student: str) -> Json:
        record = self.record(self.students[student])
        person = self.people.get(record.student, Person(record.student))
        cells = recorded_cells(self.course, self.assignment, record)
        shown = shown_answer(self.assignment, self.questions[question], cells, person)
        return shown | {"answer": record.answer_digests.get(question)}

    def order(self, question: str) -> list[str]:
        """The submissions, with similar answers together."""
        found = self._answered(question)
        texts = [self._text(record, question) for record, _ in found]
        return [alias(found[place][1]) for place in similar_first(texts)]

    def ticks(self, question: str, marking: MarkingRecord, record: Record, marks: Marks) -> Ticks:
        """There are none if the answer or the mark has changed since, as in the formgrader."""
        answer, ticks = marking.ticks.get(record.student, ("", {}))
        added = self.rubrics[question].score(ticks, marking.shares)
        given = confirmed_score(marks.cells[question])
        if (
            added is None
            or given is None
            or not is_same_answer(answer, record.answer_digests[question])
        ):
            return {}
        return ticks if abs(added - given) < ROUNDING else {}

    def doubted_tests(self, marks: Marks) -> list[str]:
        """Tests whose score was once changed by hand, and must be looked at again."""
        return [cell for cell in marks.waiting if cell not in self.questions]

    def _flag(self, standing: Standing) -> Json | None:
        """Its entry in the queue. The grader's flags stay there once settled, to look back on."""
        if not (standing.marks and standing.record) or standing.state is State.UNGRADED:
            return None
        is_open = standing.state is State.FLAGGED or self.doubted_tests(standing.marks)
        entry = {"student": alias(standing.marks), "settled": not is_open}
        return entry if is_open or standing.record.cause else None

    def _answered(self, question: str) -> list[tuple[Record, Marks]]:
        """In an order that says nothing of names. A blank answer has its 0, and is left out."""
        found = [
            (s.record, s.marks)
            for s in self._class
            if s.record and s.marks and not s.record.problem and question in s.record.answer_digests
            if (mark := s.marks.cells.get(question))
            if mark.needs_person or mark.manual is not None
        ]
        return sorted(found, key=lambda each: alias(each[1]))

    def _question(self, exercise: Exercise) -> Json:
        name, rubric = exercise.name, self.rubrics[exercise.name]
        marking, found = self._marking.get(name, MarkingRecord()), self._answered(name)
        digests = Counter(record.answer_digests[name] for record, _ in found)
        rows = []
        for record, marks in found:
            answer = record.answer_digests[name]
            # Only the text proves two answers identical, and only likely twins are read for it.
            text = self._text(record, name) if digests[answer] > 1 else ""
            mark = {
                "score": confirmed_score(marks.cells[name]),
                "ticks": self.ticks(name, marking, record, marks),
                "comment": marks.comments.get(name, ""),
            }
            words = html.unescape(text).split()
            twins = digest(answer, *words) if words else alias(marks)
            row = {"student": alias(marks), "answer": answer, "twins": twins, "mark": mark}
            unconfirmed = marks.cells[name].manual if mark["score"] is None else None
            rows.append(row | {"unconfirmed": unconfirmed})
        return {
            "name": name,
            "title": exercise.title.replace("`", ""),
            "points": rubric.points,
            "task": safe_html(exercise.task),
            "guidance": safe_html(rubric.guidance),
            "lines": _lines(rubric, marking),
            "comments": marking.comments,
            "rows": rows,
        }

    def _text(self, record: Record, question: str) -> str:
        key = record.student, record.graded_digest
        if key not in self._texts:
            try:
                cells = recorded_cells(self.course, self.assignment, record)
            except UserError:  # The page says why, when it comes to this answer.
                return ""
            self._texts[key] = {name: answer_text(cells, e) for name, e in self.questions.items()}
        return self._texts[key][question]


def _lines(rubric: Rubric, marking: MarkingRecord) -> list[Json]:
    points = rubric.line_points(marking.shares)
    return [
        {"id": key, "html": safe_html(line.criterion), "points": points[key]}
        for key, line in rubric.lines.items()
    ]
