"""A verdict for each test cell of one submission."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.author.bank import read_bank, symptoms
from autograder.judge.examiner import Examiner
from autograder.lesson import Exercise, Lesson, Test
from autograder.record.records import NOT_STARTED
from autograder.repair.rebuild import Submission
from autograder.run.session import Session
from linreg.diagnosis import Symptom, diagnose
from linreg.failures import Failure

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
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._examiner = Examiner(lesson)
        self._bank = read_bank(lesson)
        self._symptoms = functools.cache(self._find_symptoms)

    def verdicts(self, submission: Submission, session: Session) -> dict[str, Verdict]:
        verdicts: dict[str, Verdict] = {}
        faulty: set[str] = set()
        for exercise in self.lesson.coded:
            found = [*self._exercise(exercise, submission, session, faulty)]
            verdicts |= zip((test.id for test in exercise.tests), found, strict=True)
            if not all(verdict.passed for verdict in found):
                faulty.add(exercise.name)
        return verdicts

    def _exercise(
        self, exercise: Exercise, submission: Submission, session: Session, faulty: set[str]
    ) -> Iterator[Verdict]:
        answer = submission.answers.get(exercise.name)
        if answer is None or answer.code.error:
            mistake, detail = (SYNTAX_ERROR, answer.code.error) if answer else (NOT_STARTED, "")
            yield from (Verdict(False, mistake=mistake, detail=detail) for _ in exercise.tests)
            return
        borrowings, known = self._borrowings(exercise, submission, faulty), ""
        for test in exercise.tests:
            failure, borrowed = self._best_try(exercise, test, session, borrowings)
            if failure is None:
                yield Verdict(True, borrowed=borrowed)
                continue
            # A mistake is recognised where it first shows, and then explains later failures.
            known = known or diagnose(failure, self._symptoms(exercise.name))
            mistake = (known or failure.slip) if failure.started else UNFINISHED
            yield Verdict(False, failure.case, mistake, borrowed, str(failure)[:2_000])

    def _borrowings(
        self, exercise: Exercise, submission: Submission, faulty: set[str]
    ) -> list[list[str]]:
        """One mistake costs once: the sets of model functions to try the answer with, in turn.

        First in place of the wrong ones that it calls. Then none, since the student may have
        made up for a mistake. Last all, since a right one may return a list for an array.
        """
        names = submission.uses(exercise.name) if exercise.kind == "function" else set()
        used = [e.name for e in self.lesson.functions_before(exercise) if e.name in names]
        choices = [[name for name in used if name in faulty], [], used]
        return [choice for i, choice in enumerate(choices) if choice not in choices[:i]]

    def _best_try(
        self, exercise: Exercise, test: Test, session: Session, borrowings: list[list[str]]
    ) -> tuple[Failure | None, list[str]]:
        """The try that passes or else the first, with what it borrowed."""
        tries = []
        for borrowed in borrowings:
            try:
                failure = self._examiner.run(
                    exercise, test, session.answer(exercise.name, borrowed)
                )
            except Failure as unusable:
                failure = unusable
            if failure is None:
                return None, borrowed
            tries.append((failure, borrowed))
            if session.has_hung(exercise.name):
                break
        return tries[0]

    def _find_symptoms(self, name: str) -> list[Symptom]:
        return symptoms(self._examiner, self._bank, self.lesson.exercises[name])
