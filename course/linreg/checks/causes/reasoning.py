"""Weighs the evidence for each cause, the surest first. Checks and feedback share these rules."""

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
    """`confirmed` yields the causes found by running the code again. It is asked only at need."""
    # No answer is so strange that failing to explain it may stop a check or a grade.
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

    banked = _unless_untrue(diagnose(failure, known), code)
    # An answer to a question is its own evidence. An error's text is the same for many mistakes.
    if banked and not crash and (not failure.examples or is_distinctive(failure.results)):
        yield Cause(f"{banked} {HEDGE}" if stops_elsewhere(failure.examples) else banked)
    yield from confirmed
    yield from arguments.ignored_arguments(code, notebook)
    if example and not crash:
        yield from result_causes(example, failure.examples)
        yield from arguments.fixed_positions(code, example.args)
        for part in wrong_parts(example):
            banked = banked or _unless_untrue(resembled(part, failure.case, known), code)
    if not crash:
        yield from arguments.fitted_to_held_out(code)
    if banked:
        yield Cause(f"{banked} {HEDGE}")
    yield from habits.unstored_values(code)
    if failure.slip.kind is Kind.CAUSE:
        yield Cause(failure.slip)
    if example and failure.slip not in (compare.NOT_A_NUMBER, compare.DIVERGED):
        for text in result_symptoms(example, failure.examples):
            yield Cause(text, kind=Kind.HINT)


def _unless_untrue(mistake: str, code: Code) -> str:
    """A bank's text is matched by results alone, so the code may overrule it."""
    blames_return = re.search(r"`return`[^.]*inside (the|a) loop", mistake)
    if blames_return and code.source and not any(map(code.in_loop, code.all(ast.Return))):
        return ""
    return mistake
