"""`linreg-course verify`: whether a lesson's tests accept right answers and catch wrong ones."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from unittest import mock

from autograder.assignment import Assignment
from autograder.author.mutants import mutants
from autograder.author.release import student_files
from autograder.author.solvable import current_data, missing_names, stalled_cells
from autograder.bank import Bank, read_bank
from autograder.course import Course
from autograder.errors import UserError
from autograder.exercises import Exercise
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.hidden import SEED_VARIABLE
from linreg.checks.causes.reasoning import likely_cause
from linreg.checks.diagnosis import diagnose
from linreg.checks.visible import VISIBLE


@dataclass
class Proof:
    assignment_id: str
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        n = self.counts
        lines = [
            f"{self.assignment_id}: {'FAILED' if self.faults else 'ok'}",
            f"  right answers with every point: {n['accepted']} of {n['right']}",
            f"  wrong answers caught: {n['caught']} of {n['wrong']}",
            f"  wrong functions that the visible check names: {n['named']} by their own message "
            f"and {n['slip']} as a general slip, of {n['wrong functions']}",
        ]
        if not n["right"]:
            del lines[1:]
        if n["mutants"]:
            lines.append(
                f"  mutants caught: {n['killed']} of {n['mutants']}, "
                f"and {n['equivalent']} that behave as the model does"
            )
        lines += [f"  note: {remark}" for remark in self.remarks]
        return "\n".join(lines + [f"  FAULT: {fault}" for fault in self.faults])


def verify(course: Course, assignment_id: str, seeds: int = 3, mutate: bool = False) -> Proof:
    assignment, proof = course.assignment(assignment_id), Proof(assignment_id)
    bank = read_bank(assignment)
    proof.remarks += _dropped(assignment, bank)
    with current_data():
        try:
            files = student_files(course, assignment)
            proof.faults += () if assignment.plain else stalled_cells(assignment, files)
        except UserError as refusal:
            proof.faults.append(str(refusal))
        if assignment.plain:
            proof.remarks.append("this is a plain assignment: only its own solutions were tried.")
            return proof
        if proof.faults and any(missing_names(assignment)):
            return proof  # Every answer would fail on the missing name, which is already reported.
        tests = LessonTests(assignment)
        for exercise in assignment.coded:
            _check_blank_answer(tests, exercise, proof)
            _check_known_answers(tests, bank, exercise, seeds, proof)
            if exercise.kind == "function":
                _check_messages(tests, bank, exercise, proof)
                if mutate:
                    _check_mutants(tests, bank, exercise, proof)
    return proof


def _dropped(assignment: Assignment, bank: Bank) -> Iterator[str]:
    for name in assignment.notebooks[0].dropped:
        yield f"there is no exercise {name}: the release leaves out the code that waits for it."
    for name in sorted(bank.dropped):
        file = assignment.bank_path.name
        yield f"there is no exercise {name}: its entries in {file} are ignored."


def _check_blank_answer(tests: LessonTests, exercise: Exercise, proof: Proof) -> None:
    blank = tests.answer(exercise, exercise.stub)
    if not exercise.tests:
        proof.faults.append(f"{exercise.name} has no test cell.")
    for test in exercise.tests:
        if tests.run(exercise, test, blank) is None:
            proof.faults.append(f"{test.id} passes the untouched answer.")


def _check_known_answers(
    tests: LessonTests, bank: Bank, exercise: Exercise, seeds: int, proof: Proof
) -> None:
    name = exercise.name
    answers = [(True, exercise.solution, "the model solution")]
    answers += [(True, a.source, a.text) for a in bank.right if a.exercise == name]
    answers += [(False, a.source, a.text) for a in bank.wrong if a.exercise == name]
    if all(right for right, _, _ in answers):
        proof.remarks.append(f"{name} has no wrong answer in {tests.lesson.bank_path.name}.")
    for right, source, text in answers:
        proof.counts["right" if right else "wrong"] += 1
        for seed in range(seeds):
            with mock.patch.dict(os.environ, {SEED_VARIABLE: str(seed)}):
                failure = tests.first_failure(exercise, tests.answer(exercise, source))
            if right and failure:
                proof.faults.append(
                    f"{name} ({text}) fails {failure.case!r}, seed {seed}: {failure}"
                )
                break
            if not right and not failure:
                proof.faults.append(f"{name} earns every point, seed {seed}, despite: {text}")
                break
        else:
            proof.counts["accepted" if right else "caught"] += 1


def _check_messages(tests: LessonTests, bank: Bank, exercise: Exercise, proof: Proof) -> None:
    known = tests.symptoms(bank, exercise)
    for answer in (a for a in bank.wrong if a.exercise == exercise.name):
        proof.counts["wrong functions"] += 1
        failure = tests.first_failure(exercise, tests.answer(exercise, answer.source))
        if failure is None:
            continue
        message = diagnose(failure, known)
        if message and message != answer.text:
            proof.faults.append(
                f"{exercise.name}: two mistakes give the same results, so {answer.text!r} "
                f"would be told {message!r}. Add an input that tells them apart."
            )
        elif failure.case == VISIBLE and (
            message or likely_cause(failure, known, exercise.name, answer.source)
        ):
            proof.counts["named" if message else "slip"] += 1
        else:
            proof.remarks.append(f"only hidden tests name this in {exercise.name}: {answer.text}")


def _check_mutants(tests: LessonTests, bank: Bank, exercise: Exercise, proof: Proof) -> None:
    excused = {change for name, change in bank.equivalent if name == exercise.name}
    survivors = set()
    for change, source in mutants(exercise.solution).items():
        proof.counts["mutants"] += 1
        try:
            survived = not tests.first_failure(exercise, tests.answer(exercise, source))
        except UserError:  # the mutant's cell does not even run
            survived = False
        if not survived:
            proof.counts["killed"] += 1
            continue
        survivors.add(change)
        if change in excused:
            proof.counts["equivalent"] += 1
        else:
            proof.faults.append(f"{exercise.name}: the mutant {change!r} earns every point.")
    for change in sorted(excused - survivors):
        proof.remarks.append(f"{exercise.name}: no mutant {change!r} survives to need its excuse.")
