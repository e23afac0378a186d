"""Weighs the evidence for each cause, the surest first. Checks and feedback share these rules."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from linreg.checks import compare
from linreg.checks.causes import habits
from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.crashes import telling_crash
from linreg.checks.causes.results import general_results, telling_results, wrong_parts
from linreg.checks.diagnosis import Symptom, diagnose, is_distinctive, resembled
from linreg.checks.errors import STOPPED
from linreg.checks.expectations import CHANGED, NO_RETURN
from linreg.checks.failures import WRONG_FORM, Failure
from linreg.checks.sources import Namespace, definition

LONGEST_CELL = 20_000  # characters; longer code is not read
HEDGE = "Other mistakes can give the same results."
VAGUE_SLIPS = (compare.SHAPE, compare.KIND, compare.PARTS, compare.REDUCED, WRONG_FORM, STOPPED)


def likely_cause(failure: Failure, known: Sequence[Symptom], name: str, cell: str) -> str:
    """The cause for feedback, or "". `cell` is the submitted code that defines `name`.

    The text is fixed, but for names of arguments in `cell`, so it can reveal no hidden input.
    """
    source = definition(cell, name) if len(cell) < LONGEST_CELL else ""
    cause = first_cause(failure, known, name, source)
    return cause.text if cause else ""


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
        return next(_causes(failure, known, Code(name, source), notebook or {}, confirmed), None)
    return Cause(failure.slip) if failure.slip else None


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
        yield Cause(CHANGED)
    yield from habits.sure_mistakes(code)
    if failure.slip == NO_RETURN:
        yield from habits.missing_return(code)
        yield Cause(NO_RETURN)
    if not crash:
        yield from habits.early_returns(code)

    mistake = _unless_untrue(diagnose(failure, known), code)
    # An answer to a question is its own evidence. An error's text is the same for many mistakes.
    if mistake and not crash and (not failure.examples or is_distinctive(failure.results)):
        yield Cause(mistake)
    if not example and failure.examples:
        yield from habits.fitted_to_held_out(code)
    if not example and failure.slip and not failure.slip.startswith(VAGUE_SLIPS):
        yield Cause(failure.slip)  # the test's own advice
    if crash:
        yield from telling_crash(crash, code)
    located = []  # a place without a reason gives way to any reason
    for cause in confirmed:
        if cause.vague:
            located.append(cause)
        else:
            yield cause
    yield from habits.ignored_arguments(code, notebook)
    if example and not crash:
        yield from telling_results(example, failure.examples, code)
        yield from habits.fixed_positions(code, example.args)
        yield from habits.fitted_to_held_out(code)
        for part in wrong_parts(example):
            mistake = mistake or _unless_untrue(resembled(part, failure.case, known), code)
    if mistake:
        yield Cause(f"{mistake} {HEDGE}")
    yield from habits.wasted_work(code)
    yield from located
    is_vague = failure.slip.startswith(VAGUE_SLIPS)
    by_chance = failure.slip in (compare.SIGN, compare.TRUNCATED) and any(
        later.slip != failure.slip for later in failure.later
    )
    if failure.slip and not (is_vague or by_chance):
        yield Cause(failure.slip)
    if example:
        yield from general_results(example, failure.examples, code)
    if is_vague:
        yield Cause(failure.slip, vague=True)


def _unless_untrue(mistake: str, code: Code) -> str:
    """A bank's text is matched by results alone, so the code may overrule it."""
    blames_return = re.search(r"`return`[^.]*inside (the|a) loop", mistake)
    if blames_return and code.source and not any(map(code.in_loop, code.all(ast.Return))):
        return ""
    return mistake
