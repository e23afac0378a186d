"""Which model solutions may replace the functions that an answer calls, so a mistake costs once.

Student code can read whatever enters its process, so no process is ever sent the model of an
exercise that it has yet to be tested on.
"""

from autograder.assignment import Assignment
from autograder.code_names import analyse
from autograder.exercises import Exercise
from autograder.grade.repair.submission import Submission


class Lender:
    def __init__(self, lesson: Assignment) -> None:
        self._setup, self._supplied = lesson.setup, analyse(lesson.supplied)
        self._functions = [exercise for exercise in lesson.coded if exercise.kind == "function"]

    def model(self, names: list[str]) -> str:
        """The code of these solutions, and of those that they call."""
        needed = self._needed(names)
        solutions = [e.solution for e in self._functions if e.name in needed]
        return "\n".join([self._setup, *solutions]) if names else ""

    def choices(
        self, exercise: Exercise, submission: Submission, faulty: set[str], lendable: set[str]
    ) -> list[list[str]]:
        """The sets of functions to replace by the model's, in the order in which to try them.

        First those that failed their tests. Then none, since the answer may make up for their
        mistake. Last all the earlier ones, since one that passed may still return a list where
        the answer needs an array.

        No function is lent that itself calls this answer, in the model or in the student's code.
        Otherwise two that only call each other would pass, each with the model of the other.
        """
        used = [
            other
            for other in self._used(exercise, submission)
            if self._needed([other.name]) <= lendable - {exercise.name}
            if exercise not in self._used(other, submission)
        ]
        wrong = [other.name for other in used if other.name in faulty]
        earlier = [o.name for o in used if o.position < exercise.position or o.name in faulty]
        choices = [wrong, [], earlier]
        return [choice for i, choice in enumerate(choices) if choice not in choices[:i]]

    def _used(self, exercise: Exercise, submission: Submission) -> list[Exercise]:
        if exercise.kind != "function" or exercise.name not in submission.answers:
            return []
        names = submission.names_behind(exercise)
        return [e for e in self._functions if e.name in names and e is not exercise]

    def _needed(self, names: list[str]) -> set[str]:
        needed = set(names)
        for exercise in reversed(self._functions):
            if exercise.name in needed:
                needed |= analyse(exercise.solution).reads
                if needed & self._supplied.binds:
                    needed |= self._supplied.reads
        return needed & {exercise.name for exercise in self._functions}
