"""A verdict for each test cell of one submission."""

import functools
from dataclasses import dataclass, field

from autograder.author.bank import read_bank, symptoms
from autograder.judge.examiner import Examiner
from autograder.lesson import Exercise, Lesson, Test
from autograder.repair.rebuild import Submission
from autograder.run.session import Session
from linreg.diagnosis import Symptom, diagnose
from linreg.failures import Failure

NOT_STARTED = "Not started."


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
        faulty: list[str] = []
        for exercise in self.lesson.coded:
            for test in exercise.tests:
                verdicts[test.id] = self._verdict(exercise, test, submission, session, faulty)
            if exercise.kind == "function" and not all(
                verdicts[test.id].passed for test in exercise.tests
            ):
                faulty.append(exercise.name)
        return verdicts

    def _verdict(
        self,
        exercise: Exercise,
        test: Test,
        submission: Submission,
        session: Session,
        faulty: list[str],
    ) -> Verdict:
        name = exercise.name
        if name not in submission.answers:
            return Verdict(False, mistake=NOT_STARTED)
        if error := submission.answers[name].code.error:
            return Verdict(False, mistake="Its cell has a syntax error.", detail=error)
        # One mistake costs once: wrong functions that this one calls give way to the model's.
        used = submission.uses(name)[1] if faulty and exercise.kind == "function" else set()
        borrowed = [function for function in faulty if function in used]
        failure = self._try(exercise, test, session, borrowed)
        if failure is None:
            return Verdict(True, borrowed=borrowed)
        # The student may have made up for the earlier mistake in this function.
        if borrowed and not session.has_hung(name) and not self._try(exercise, test, session, []):
            return Verdict(True)
        mistake = diagnose(failure, self._symptoms(name)) or failure.slip
        if not failure.started:
            mistake = "It is unfinished: a `raise NotImplementedError` is still in its way."
        return Verdict(False, failure.case, mistake, borrowed, str(failure)[:2_000])

    def _try(
        self, exercise: Exercise, test: Test, session: Session, borrowed: list[str]
    ) -> Failure | None:
        try:
            answer = session.answer(exercise.name, borrowed)
        except Failure as failure:
            return failure
        return self._examiner.run(exercise, test, answer)

    def _find_symptoms(self, name: str) -> list[Symptom]:
        return symptoms(self._examiner, self._bank, self.lesson.exercises[name])
