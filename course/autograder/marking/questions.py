"""A written question as a marker needs it: its rubric, and the code that it is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.assignment import Assignment
from autograder.exercises import Exercise, split_sample
from autograder.files import digest

Ticks = Mapping[str, float]  # the fraction of each rubric line that an answer earned

_HEADING = re.compile(r"^\*\*Rubric.*?\*\*", re.M)
_LINE = re.compile(r"^(?:# *)?[-*] +(\d+(?:\.\d+)?)(?: points?)?: +(.+(?:\n +\S.*)*)\n?", re.M)
_ABOUT_CODE = re.compile(r"\b(your|student's) (own )?(code|function|model|features)", re.I)


@dataclass(frozen=True)
class Line:
    criterion: str  # Markdown
    share: float  # of the question's points, so that it follows when they change


@dataclass(frozen=True)
class Rubric:
    points: float
    # Keyed by a digest of the criterion, so that a reworded line does not inherit old ticks.
    lines: dict[str, Line]
    guidance: str  # Markdown: whatever else the source has for markers, such as a sample answer

    def line_points(self, changed: Mapping[str, float]) -> dict[str, float]:
        """What each line is worth. `changed` holds the shares that markers have overridden."""
        return {k: changed.get(k, line.share) * self.points for k, line in self.lines.items()}

    def score(self, ticks: Ticks, changed: Mapping[str, float]) -> float | None:
        """What the ticks add up to. None if there are none, or one is for an unknown line."""
        points = self.line_points(changed)
        if not ticks or not ticks.keys() <= points.keys():
            return None
        return min(self.points, round(sum(points[k] * part for k, part in ticks.items()), 2))


def written_exercises(assignment: Assignment) -> dict[str, Exercise]:
    return {name: e for name, e in assignment.exercises.items() if e.kind == "written"}


def read_rubric(assignment: Assignment, exercise: Exercise) -> Rubric:
    secrets = "\n".join(assignment.delimiters.secrets(exercise.solution))
    if not secrets and exercise.solution != exercise.stub:
        secrets = exercise.solution
    sample, scheme = split_sample(secrets)
    found = [(float(points), " ".join(text.split())) for points, text in _LINE.findall(scheme)]
    lines: dict[str, Line] = {}
    if total := sum(points for points, _ in found):
        scheme = _LINE.sub("", scheme)
        for place, (points, criterion) in enumerate(found):
            repeats = sum(earlier == criterion for _, earlier in found[:place])
            lines[digest(criterion, str(repeats))[:8]] = Line(criterion, points / total)
    guidance = "\n".join([_HEADING.sub("", scheme), sample]).strip()
    [source] = (each for each in assignment.notebooks if each.name == exercise.notebook)
    if source.whole.cells[exercise.position].cell_type == "code":
        guidance = f"````\n{exercise.solution}\n````"
    return Rubric(exercise.points, lines, guidance)


def related_code(assignment: Assignment, exercise: Exercise) -> list[str]:
    """The exercises whose code a marker needs to see beside the answer.

    They are those that the question names in backticks. If it only speaks of "your code" or the
    like, they are the functions of the nearest section above that has any.
    """
    functions = [e for e in assignment.coded if e.kind != "question"]
    quoted = re.findall(r"`(\w+)(?:\([^`]*\))?`", exercise.task)
    if named := [e.name for e in functions if e.name in quoted]:
        return named
    if not _ABOUT_CODE.search(exercise.task + exercise.solution):
        return []
    order = [*assignment.exercises]
    above = [e for e in functions if order.index(e.name) < order.index(exercise.name)]
    return [e.name for e in above if e.section == above[-1].section]
