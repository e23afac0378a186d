"""Finding a lesson's secrets in text that students will get."""

import re
from collections.abc import Iterator, Mapping

from autograder.lesson import Lesson

MARKER = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
SHORTEST = 24  # characters, not counting spaces: shorter lines recur by chance


def _squeezed(text: str) -> str:
    return "".join(text.split())


def leaks(lesson: Lesson, files: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each marker, solution line or rubric line in `files`, which are by name."""
    secrets = {}
    for exercise in lesson.exercises.values():
        stub = _squeezed(exercise.stub)
        for line in exercise.solution.split("\n"):
            secret = _squeezed(line.strip().removeprefix("return "))
            if len(secret) >= SHORTEST and secret not in stub and "import " not in line:
                secrets[secret] = f"a line of the answer to {exercise.name}: {line.strip()}"
    for name, text in files.items():
        yield from (f"{name} holds BEGIN {kind}" for kind in sorted({*MARKER.findall(text)}))
        squeezed = _squeezed(text)
        yield from (f"{name} holds {what}" for line, what in secrets.items() if line in squeezed)
