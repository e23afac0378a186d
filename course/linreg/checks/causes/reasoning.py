"""The cause of a failure, by rules tried from the surest down. Checks and feedback share them."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from linreg.checks import compare, errors
from linreg.checks.causes import arguments, habits
from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.crashes import telling_crash
from linreg.checks.causes.results import (
    result_causes,
    result_symptoms,
    stops_elsewhere,
    wrong_parts,
)
from linreg.checks.diagnosis import Symptom, diagnose, is_distinctive, resembled
from linreg.checks.expectations import CHANGED, NO_RETURN
from linreg.checks.failures import Failure
from linreg.checks.messages import Kind
from linreg.checks.sources import Namespace, definition

LONGEST_CELL = 20_000  # characters; longer code is not read
HEDGE = "Other mistakes can give the same results."


def likely_cause(failure: Failure, known: Sequence[Symptom], name: str, cell: str) -> str:
    """The finished sentence for feedback, labelled by its kind, or "".

    `cell` is the submitted code that defines `name`. The sentence is fixed, but for names of
    arguments in `cell`, so it can reveal no hidden input.
    """
    source = definition(cell, name) if len(cell) < LONGEST_CELL else ""
    cause = first_cause(failure, known, name, source)
    if cause is None:
        return ""
    # A check follows this hint with a worked example. Feedback has none, so it is the cause there.
    kind = Kind.CAUSE if cause.text == errors.DIVIDES_BY_ZERO else cause.kind
    return kind.label(cause.text)


def first_cause(
    failure: Failure,
    known: Sequence[Symptom],
    name: str,
    source: str,
    notebook: Namespace | None = None,
    confirmed: Iterable[Cause] = (),
) -> Cause | None:
    """The surest cause, or else the failure's own slip.

    `confirmed` yields causes found by running the code again. That is slow, so it is read only if
    no earlier rule fits.
    """
    # A rule that crashes on a strange answer must not stop the check or the grading.
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        causes = _causes(failure, known, Code(name, source), notebook or {}, confirmed)
        if found := next(causes, None):
            return found
    return Cause(failure.slip, kind=failure.slip.kind) if failure.slip else None


def _causes(
    failure: Failure,
    known: Sequence[Symptom],
    code: Code,
    notebook: Namespace,
    confirmed: Iterable[Cause],
) -> Iterator[Cause]:
    example = failure.example
    crash = example.outcome if example and example.outcome and example.outcome.error else None
    if failure.slip == CHANGED:
        yield from arguments.changed_arguments(code)
        yield Cause(CHANGED, kind=Kind.HINT)
    yield from habits.sure_mistakes(code)
    if failure.slip == NO_RETURN:
        yield from habits.missing_return(code)
        yield Cause(NO_RETURN)
    if crash:
        yield from telling_crash(crash, code)
    else:
        yield from habits.wasted_rounds(code)

    known_mistake = _unless_code_disagrees(diagnose(failure, known), code)
    # A match with a known wrong answer is sure for a concept question, or for results too unusual
    # to be chance. It is never sure for a crash, since many mistakes give the same error.
    if known_mistake and not crash and (not failure.examples or is_distinctive(failure.results)):
        yield Cause(
            f"{known_mistake} {HEDGE}" if stops_elsewhere(failure.examples) else known_mistake
        )
    yield from confirmed
    yield from arguments.ignored_arguments(code, notebook)
    if example and not crash:
        yield from result_causes(example, failure.examples)
        yield from arguments.fixed_positions(code, example.args)
        for part in wrong_parts(example):
            known_mistake = known_mistake or _unless_code_disagrees(
                resembled(part, failure.case, known), code
            )
    if not crash:
        yield from arguments.fitted_to_held_out(code)
    if known_mistake:
        yield Cause(f"{known_mistake} {HEDGE}")
    yield from habits.unstored_values(code)
    if failure.slip.kind is Kind.CAUSE:
        yield Cause(failure.slip)
    if example and failure.slip not in (compare.NOT_A_NUMBER, compare.DIVERGED):
        for text in result_symptoms(example, failure.examples):
            yield Cause(text, kind=Kind.HINT)


def _unless_code_disagrees(mistake: str, code: Code) -> str:
    """Drop a known mistake that blames a `return` in a loop, if the code has no such `return`."""
    blames_return = re.search(r"`return`[^.]*inside (the|a) loop", mistake)
    if blames_return and code.source and not any(map(code.in_loop, code.all(ast.Return))):
        return ""
    return mistake
