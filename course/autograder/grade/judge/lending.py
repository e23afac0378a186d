"""One mistake costs once: which of the model's functions an answer may be tried with.

Student code can read whatever enters its process, so no process is ever sent the model of an
exercise that it has yet to be tested on.
"""

from autograder.grade.repair.code import analyse
from autograder.grade.repair.rebuild import Submission
from autograder.lesson import Exercise, Lesson


class Lender:
    def __init__(self, lesson: Lesson) -> None:
        self._setup = lesson.setup
        self._functions = [exercise for exercise in lesson.coded if exercise.kind == "function"]

    def model(self, names: list[str]) -> str:
        """The code of these solutions, and of those that they call."""
        needed = self._needed(names)
        solutions = [e.solution for e in self._functions if e.name in needed]
        return "\n".join([self._setup, *solutions]) if names else ""

    def earlier(
        self, exercise: Exercise, submission: Submission, faulty: set[str]
    ) -> list[list[str]]:
        """The sets to try in turn.

        First the wrong functions that the answer calls. Then none, since the student may have
        made up for a mistake. Last all, since a right one may return a list for an array.
        """
        used = [e.name for e in self._used(exercise, submission) if e.position < exercise.position]
        choices = [[name for name in used if name in faulty], [], used]
        return [choice for i, choice in enumerate(choices) if choice not in choices[:i]]

    def later(self, exercise: Exercise, submission: Submission, faulty: set[str]) -> list[str]:
        """The wrong functions that the answer calls, if any of them comes later in the notebook.

        A function that itself calls this answer is not lent. Otherwise two functions that only
        call each other would each pass with the model's version of the other.
        """
        wrong = [
            other
            for other in self._used(exercise, submission)
            if other.name in faulty and exercise.name not in self._needed([other.name])
            if exercise not in self._used(other, submission)
        ]
        ahead = any(other.position > exercise.position for other in wrong)
        return [other.name for other in wrong] if ahead else []

    def _used(self, exercise: Exercise, submission: Submission) -> list[Exercise]:
        if exercise.kind != "function" or exercise.name not in submission.answers:
            return []
        names = submission.uses(exercise.name)
        return [e for e in self._functions if e.name in names and e is not exercise]

    def _needed(self, names: list[str]) -> set[str]:
        needed = set(names)
        for exercise in reversed(self._functions):
            if exercise.name in needed:
                needed |= analyse(exercise.solution).reads
        return needed
