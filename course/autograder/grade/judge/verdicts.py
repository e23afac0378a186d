"""A verdict for each test cell of one submission."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.assignment import Assignment
from autograder.bank import read_bank
from autograder.exercises import Exercise, Test
from autograder.grade.judge.lending import Lender
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.grade.repair.rebuild import Submission
from autograder.grade.run.session import Session, Undefined
from autograder.store.records import NOT_STARTED
from linreg.checks.causes.reasoning import likely_cause
from linreg.checks.diagnosis import Symptom
from linreg.checks.failures import Failure
from linreg.checks.visible import VISIBLE

SYNTAX_ERROR = "Its cell has a syntax error."
UNFINISHED = "It is unfinished: a `raise NotImplementedError` is still in its way."


@dataclass(frozen=True)
class Verdict:
    """Only `detail` can hold an input, a result or a student's text. Feedback never shows it."""

    passed: bool
    case: str = ""  # the kind of input that failed
    mistake: str = ""  # the likely cause
    borrowed: list[str] = field(default_factory=list)  # model functions that it ran with
    detail: str = ""


class Judge:
    def __init__(self, lesson: Assignment) -> None:
        self.lesson = lesson
        self._tests = LessonTests(lesson)
        self._lender = Lender(lesson)
        self._bank = read_bank(lesson)
        self._symptoms = functools.cache(self._find_symptoms)

    def verdicts(self, submission: Submission, session: Session) -> dict[str, Verdict]:
        """Each exercise is tested where its check stands. One that fails may get a second try."""
        verdicts: dict[str, Verdict] = {}
        faulty: set[str] = set()
        tried: dict[str, tuple[int, list[list[str]]]] = {}
        for exercise in sorted(self.lesson.coded, key=lambda e: submission.places[e.name]):
            name, place = exercise.name, submission.places[exercise.name]
            earlier = {e.name for e in self.lesson.coded if e.position < exercise.position}
            borrowings = self._lender.choices(exercise, submission, faulty, earlier & tried.keys())
            tried[name] = place, borrowings
            session.go_to(place)
            verdicts |= (found := dict(self._exercise(exercise, submission, session, borrowings)))
            if not all(verdict.passed for verdict in found.values()):
                faulty.add(name)
            if name in session.undefined or any(v.case == VISIBLE for v in found.values()):
                session.failed_its_check(name)
        attempted = submission.answers.keys() - {
            exercise.name
            for exercise in self.lesson.coded
            if any(verdicts[test.id].mistake == UNFINISHED for test in exercise.tests)
        }
        for exercise in (e for e in self.lesson.coded if e.name in faulty):
            earlier = {e.name for e in self.lesson.coded if e.position < exercise.position}
            place = self._last_place(exercise, submission)
            borrowings = self._lender.choices(exercise, submission, faulty, earlier | attempted)
            if (place, borrowings) != tried[exercise.name]:
                session.go_to(place, afresh=True)  # the process may hold this exercise's model
                retried = self._exercise(exercise, submission, session, borrowings)
                verdicts |= {test: new for test, new in retried if not verdicts[test].passed}
        return verdicts

    def _last_place(self, exercise: Exercise, submission: Submission) -> int:
        """The place by which all that the answer and its tests use has been defined."""
        questions = (q for t in exercise.tests for q in self._tests.questions_in(exercise, t))
        return max(submission.place_with_all_it_uses(e.name) for e in (exercise, *questions))

    def _exercise(
        self,
        exercise: Exercise,
        submission: Submission,
        session: Session,
        borrowings: list[list[str]],
    ) -> Iterator[tuple[str, Verdict]]:
        answer = submission.answers.get(exercise.name)
        known = ""
        for test in exercise.tests:
            failure, borrowed = self._best_try(exercise, test, session, borrowings)
            if failure is None:
                yield test.id, Verdict(True, borrowed=borrowed)
                continue
            if isinstance(failure, Undefined) and (answer is None or answer.code.error):
                mistake, detail = (SYNTAX_ERROR, answer.code.error) if answer else (NOT_STARTED, "")
                yield test.id, Verdict(False, mistake=mistake, detail=detail)
                continue
            mistake = UNFINISHED
            if failure.started:
                cell = answer.piece.cell.source if answer else ""
                symptoms = self._symptoms(exercise.name)
                mistake = known or likely_cause(failure, symptoms, exercise.name, cell)
            # A mistake that shows on the plain examples explains the later failures too.
            if failure.started and failure.case == VISIBLE:
                known = mistake
            yield test.id, Verdict(False, failure.case, mistake, borrowed, str(failure)[:2_000])

    def _best_try(
        self, exercise: Exercise, test: Test, session: Session, borrowings: list[list[str]]
    ) -> tuple[Failure | None, list[str]]:
        """The try that passes or else the first, with what it borrowed."""
        tries = []
        for borrowed in borrowings:
            try:
                questions = self._tests.questions_in(exercise, test)
                given = {q.name: session.answer(q.name, [], "") for q in questions}
                answer = session.answer(exercise.name, borrowed, self._lender.model(borrowed))
                failure = self._tests.run(exercise, test, answer, given)
            except Failure as unusable:
                failure = unusable
            if failure is None:
                return None, borrowed
            tries.append((failure, borrowed))
            if session.has_hung(exercise.name):
                break
        return tries[0]

    def _find_symptoms(self, name: str) -> list[Symptom]:
        return self._tests.symptoms(self._bank, self.lesson.exercises[name])
