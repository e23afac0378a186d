"""What became of one notebook's tests, in either kind of assignment."""

from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.exercises import Exercise
from autograder.grade.repair.pieces import Piece
from autograder.grade.run.kernel import Error, Ran

MOST_PLACES = 4  # how many places below its test an answer is tested again at


class Doubt(NamedTuple):
    """A reason why a person must confirm the scores."""

    cause: str
    exercise: str = ""  # that it is about, or "" for the whole submission
    detail: str = ""  # such as an error's text, which may differ from one run to the next
    effect: str = ""  # such as "lost points"; "" if `cause` already names the exercise
    evidence: str = ""  # whatever else it rests on: if that changes, a settled flag reopens


@dataclass(frozen=True)
class Verdict:
    """One test's result. Only `detail` may quote inputs or results, so feedback omits it."""

    passed: bool
    score: float | None  # None if a person must give it
    case: str = ""  # the kind of input that failed
    mistake: str = ""  # the likely cause
    borrowed: list[str] = field(default_factory=list)  # model functions that it ran with
    detail: str = ""
    fails_visibly: bool = False  # it fails the lesson's check, which the student runs too


@dataclass
class Judgement:
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by test
    errors: dict[str, list[Error]] = field(default_factory=dict)  # that its tests met, by exercise
    ran: dict[Piece, Ran] = field(default_factory=dict)  # the cells of the run with the tests
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lost_points(self, exercise: Exercise) -> bool:
        return any(self.verdicts[test.id].score != test.points for test in exercise.tests)


def answered_twice(exercise: str) -> Doubt:
    cause = f"`{exercise}` is answered again below its test, and the two answers score differently"
    return Doubt(cause, exercise)
