"""Scoring a lesson, whose tests call the student's answers from outside their process."""

import functools
from collections.abc import Iterator

from autograder.assignment import Assignment
from autograder.bank import read_bank
from autograder.exercises import Exercise, Test
from autograder.grade.judge.lending import Lender
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.grade.judge.verdicts import MOST_PLACES, Doubt, Judgement, Verdict, answered_twice
from autograder.grade.repair.submission import Submission
from autograder.grade.run.run_all import Bench
from autograder.grade.run.session import Session, Undefined
from autograder.hidden import take_doubts
from autograder.store.records import NOT_STARTED
from linreg.checks.causes.reasoning import likely_cause
from linreg.checks.diagnosis import Symptom
from linreg.checks.failures import Failure
from linreg.checks.visible import VISIBLE

SYNTAX_ERROR = "Its cell has a syntax error."
UNFINISHED = "It is unfinished: a `raise NotImplementedError` is still in its way."
Verdicts = dict[str, Verdict]  # of one exercise, by test


class LessonJudge:
    def __init__(self, lesson: Assignment) -> None:
        self.lesson, self.tests, self.lender = lesson, LessonTests(lesson), Lender(lesson)
        self._bank = read_bank(lesson)
        self.symptoms = functools.cache(self._find_symptoms)

    def judge(self, bench: Bench, submission: Submission) -> Judgement:
        with Session(bench, submission) as session, self.tests.as_grader():
            session.begin()
            judgement = _Scoring(self, submission, session).run()
            judgement.errors, judgement.ran = session.errors, dict(session.tested.ran)
            judgement.notes += session.finish()
        answers = ((e.name, submission.answers.get(e.name)) for e in self.lesson.coded)
        moved = [
            name for name, found in answers if found and found[0].origin not in ("answer", "stub")
        ]
        if moved:
            judgement.notes.append(
                f"Answers were found outside their own cells: {', '.join(moved)}."
            )
        return judgement

    def _find_symptoms(self, name: str) -> list[Symptom]:
        return self.tests.symptoms(self._bank, self.lesson.exercises[name])


class _Scoring:
    """Runs the tests of one submission.

    A place is the number of steps that have run. A loan names the functions for which the model's
    stand in during one try.
    """

    def __init__(self, judge: LessonJudge, submission: Submission, session: Session) -> None:
        self._judge, self._submission, self._session = judge, submission, session
        self._coded = judge.lesson.coded
        self._found: dict[str, Verdicts] = {}
        self._doubts: list[Doubt] = []

    def run(self) -> Judgement:
        """Each exercise is tested where its check stands, and again where that could matter."""
        places = {exercise.name: self._first_place(exercise) for exercise in self._coded}
        loans: dict[str, list[list[str]]] = {}
        for exercise in sorted(self._coded, key=lambda each: places[each.name]):
            name = exercise.name
            loans[name] = self._loans(exercise, self._earlier(exercise) & loans.keys())
            self._session.go_to(places[name])
            self._found[name] = found = dict(self._verdicts(exercise, loans[name]))
            if any(verdict.fails_visibly for verdict in found.values()):
                self._session.tested.unready.add(name)
        unfinished = {name for name, found in self._found.items() if _is_unfinished(found)}
        attempted = self._submission.answers.keys() - unfinished
        for exercise in self._coded:
            name = exercise.name
            if not self._take_last_answer(exercise, places[name]) and not _all_pass(
                self._found[name]
            ):
                new_loans = self._loans(exercise, self._earlier(exercise) | attempted)
                self._try_again(exercise, places[name], new_loans, new_loans != loans[name])
        verdicts = {test: v for found in self._found.values() for test, v in found.items()}
        return Judgement(verdicts, doubts=self._doubts)

    def _first_place(self, exercise: Exercise) -> int:
        """Where to test it first: at its check, or after its answer if that comes only later."""
        steps, place = self._submission.steps, self._submission.check_place(exercise)
        answer = self._submission.answers.get(exercise.name)
        if not answer or any(
            exercise.name in s.code.binds for s in steps[:place] if not s.code.error
        ):
            return place
        return max(place, steps.index(answer[0]) + 1)

    def _take_last_answer(self, exercise: Exercise, place: int) -> bool:
        """Of a question that is answered again below its check. The best would reward guessing."""
        if exercise.kind != "question":
            return False
        changes = self._submission.later_changes(exercise, place)
        if again := [at for at, step in changes.items() if step.answers(exercise.name)]:
            self._keep(exercise, again[-1], self._at(exercise, again[-1], [[]]))
        return bool(again)

    def _try_again(
        self, exercise: Exercise, first_place: int, loans: list[list[str]], has_new_loans: bool
    ) -> None:
        """Below the check, the student may have completed or corrected a failing answer."""
        questions = (q for t in exercise.tests for q in self._judge.tests.questions_in(exercise, t))
        changes = (self._submission.later_changes(e, first_place) for e in (exercise, *questions))
        places = sorted(set[int]().union(*changes))[-MOST_PLACES:]
        for place in [first_place, *places] if has_new_loans else places:
            if _score(found := self._at(exercise, place, loans)) > _score(
                self._found[exercise.name]
            ):
                self._keep(exercise, place, found)

    def _at(self, exercise: Exercise, place: int, loans: list[list[str]]) -> Verdicts:
        self._session.go_to(place, afresh=True)  # The process may hold this exercise's model.
        return dict(self._verdicts(exercise, loans))

    def _keep(self, exercise: Exercise, place: int, found: Verdicts) -> None:
        first, self._found[exercise.name] = self._found[exercise.name], found
        had_an_answer = all(verdict.passed or verdict.case for verdict in first.values())
        if exercise.kind == "question" and had_an_answer and _score(found) != _score(first):
            self._doubts.append(answered_twice(exercise.name))
        if definition := self._submission.definition(exercise, place):
            self._submission.answers[exercise.name] = [definition]

    def _earlier(self, exercise: Exercise) -> set[str]:
        return {other.name for other in self._coded if other.position < exercise.position}

    def _loans(self, exercise: Exercise, lendable: set[str]) -> list[list[str]]:
        # A function that only misses a score band still works, so it does not count as faulty.
        faulty = {
            other.name
            for other in self._coded
            if (found := self._found.get(other.name))
            if not all(found[test.id].passed for test in other.tests if not test.is_band)
        }
        return self._judge.lender.choices(exercise, self._submission, faulty, lendable)

    def _verdicts(
        self, exercise: Exercise, loans: list[list[str]]
    ) -> Iterator[tuple[str, Verdict]]:
        answer = next(iter(self._submission.answers.get(exercise.name, [])), None)
        known, was_lent = "", False
        for test in exercise.tests:
            # A score band rewards the student's own results, so it borrows nothing, and needs a
            # process that cannot have kept the results of what an earlier test borrowed.
            if test.is_band and was_lent:
                self._session.tested.close()
            failure, borrowed = self._best_try(exercise, test, [[]] if test.is_band else loans)
            was_lent = bool(borrowed)
            if failure is None:
                yield test.id, Verdict(True, test.points, borrowed=borrowed)
                continue
            is_undefined = isinstance(failure, Undefined) and failure.name == exercise.name
            if isinstance(failure, Undefined) and (answer is None or answer.code.error):
                mistake, detail = (SYNTAX_ERROR, answer.code.error) if answer else (NOT_STARTED, "")
                yield test.id, Verdict(False, 0, "", mistake, [], detail, is_undefined)
                continue
            mistake, is_visible = UNFINISHED, failure.case == VISIBLE
            if failure.started:
                cell = answer.cell.source if answer else ""
                symptoms = self._judge.symptoms(exercise.name)
                mistake = known or likely_cause(failure, symptoms, exercise.name, cell)
            # A mistake that shows on the plain examples explains the later failures too.
            known = mistake if failure.started and is_visible else known
            detail, visibly = str(failure)[:2_000], is_visible or is_undefined
            yield test.id, Verdict(False, 0, failure.case, mistake, borrowed, detail, visibly)

    def _best_try(
        self, exercise: Exercise, test: Test, loans: list[list[str]]
    ) -> tuple[Failure | None, list[str]]:
        """Try each loan. Return None or, if none passes, the first failure, with its loan."""
        tests, session, tries = self._judge.tests, self._session, []
        for borrowed in loans:
            take_doubts()  # Discard those raised while the bank's wrong answers were tested.
            try:
                given = {
                    q.name: session.answer(q.name, [], "")
                    for q in tests.questions_in(exercise, test)
                }
                answer = session.answer(exercise.name, borrowed, self._judge.lender.model(borrowed))
                failure = tests.run(exercise, test, answer, given)
            except Failure as unusable:
                failure = unusable
            self._doubts += [Doubt(cause, exercise.name) for cause in take_doubts()]
            if failure is None:
                return None, borrowed
            tries.append((failure, borrowed))
            if session.has_hung(exercise.name):
                break
        return tries[0]


def _score(found: Verdicts) -> tuple[float, int]:
    return sum(v.score or 0 for v in found.values()), sum(v.passed for v in found.values())


def _all_pass(found: Verdicts) -> bool:
    return all(verdict.passed for verdict in found.values())


def _is_unfinished(found: Verdicts) -> bool:
    return any(verdict.mistake == UNFINISHED for verdict in found.values())
