"""What hidden tests import. Students do not get this module."""

import contextlib
import os
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg.checks.failures import trial

Array = NDArray[Any]
SEED_VARIABLE = "LINREG_SEED"


def hidden(case: str) -> Callable[[Callable[[np.random.Generator], None]], None]:
    """Run the decorated test at once, with a seeded generator.

    `case` names the kind of input. It is all that a student's feedback says of the test.
    """

    def run(test: Callable[[np.random.Generator], None]) -> None:
        seed = [zlib.crc32(case.encode()), int(os.environ.get(SEED_VARIABLE, "0"))]
        with trial(case), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            test(np.random.default_rng(seed))

    return run


# While a submission is tested: its student's IDs, and the causes given to `needs_person`.
_submission: ContextVar[tuple[frozenset[str], list[str]]] = ContextVar("submission")


def submitter() -> frozenset[str]:
    """The IDs by which the course knows the student, in lower case. Empty outside grading."""
    return _submission.get((frozenset(), []))[0]


def needs_person(cause: str) -> None:
    """Flag the submission, so that its scores count only once a person has looked."""
    _submission.get((frozenset(), []))[1].append(cause)


@contextlib.contextmanager
def submitted_by(identifiers: frozenset[str]) -> Iterator[None]:
    """For the grader, while it tests one student's work."""
    outside = _submission.set((identifiers, []))
    try:
        yield
    finally:
        _submission.reset(outside)


def take_doubts() -> list[str]:
    """For the grader: the causes that tests have given since it last asked."""
    causes = _submission.get((frozenset(), []))[1]
    taken, causes[:] = [*causes], []
    return taken


def problem(rng: np.random.Generator, m: int, n: int, scale: float = 1) -> tuple[Array, ...]:
    """`H`, a noisy linear `y`, and weights `theta` that are not the best ones."""
    X = rng.normal(rng.uniform(-1, 1, n), rng.uniform(0.5, 2, n), (m, n))
    H = np.insert(X, 0, 1, axis=1)
    y = H @ rng.normal(0, 2, n + 1) + rng.normal(size=m)
    return H, scale * y, scale * rng.normal(0, 2, n + 1)


def problems(rng: np.random.Generator) -> list[tuple[Array, ...]]:
    """Well-conditioned problems of several shapes and scales. One `H` is square."""
    shapes = [(7, 1, 1), (40, 3, 1e4), (12, 6, 1e-3), (150, 2, 1)]
    square = np.insert(np.eye(4, 3, k=-1) * 3 + rng.uniform(-0.5, 0.5, (4, 3)), 0, 1, axis=1)
    return [*(problem(rng, *shape) for shape in shapes), (square, *rng.normal(size=(2, 4)))]


@contextlib.contextmanager
def text_file(name: str, text: str) -> Iterator[Path]:
    """A temporary file. Passed as an argument, a `Path` reaches the student's process as a copy."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(text, encoding="utf-8")
        yield path


def secret_file(name: str) -> Path:
    """A file that lies beside the banks in `source/`, and so is in no release."""
    # Our grader runs tests in `source/ASSIGNMENT/`, and stock nbgrader deep in `autograded/`.
    places = Path.cwd().parent, *(folder / "source" for folder in Path.cwd().parents)
    return next((place / name for place in places if (place / name).is_file()), places[0] / name)
