"""What a visible check says of a failure. Unlike grading, it can run the student's code again."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from linreg.checks import compare, errors
from linreg.checks.causes.arguments import ignored_arguments
from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.reasoning import first_cause
from linreg.checks.causes.repair.inputs import exchanged_arguments, wrong_for_a_form
from linreg.checks.causes.repair.oddities import oddities, source_of_nan
from linreg.checks.causes.repair.replay import Replay, is_safe
from linreg.checks.causes.repair.search import repairs
from linreg.checks.causes.repair.watching import walkthrough, watch
from linreg.checks.diagnosis import Symptom, sketch
from linreg.checks.failures import Example, Failure
from linreg.checks.latest import status_of
from linreg.checks.messages import Kind
from linreg.checks.notices import DONE, Status
from linreg.checks.sources import Namespace, sources_from

SECONDS = 0.07  # of processor time from the start of a check, for the experiments to end in
SECONDS_TO_WALK = 0.01  # for the run that gives the worked example


def explain(
    failure: Failure, known: Sequence[Symptom], name: str, notebook: Namespace, started: float
) -> list[str]:
    """The lines to show. `started` is the `time.thread_time()` at which the check began."""
    sources = sources_from(name, notebook)
    for other in sources:
        if other != name and status_of(other) is Status.WRONG:
            cause = f"It calls `{other}`, which does not pass its own check. Mend that first."
            return [failure.detail, Kind.CAUSE.label(cause)]
    codes = [Code(other, source, is_helper=other != name) for other, source in sources.items()]
    can_run = bool(name in sources and failure.example and all(map(is_safe, codes)))
    suspects = [code for code in codes if code.name == name or status_of(code.name) not in DONE]
    confirmed = _by_experiment(failure, suspects, notebook, started + SECONDS) if can_run else ()
    found = first_cause(failure, known, name, sources.get(name, ""), notebook, confirmed)
    lines = [failure.detail]
    if found and found.text not in errors.UNEXPLAINED.values():  # The detail shows the error.
        text = found.text + (found.place and f" Look at {found.place}.")
        lines.append(Kind.CAUSE.label(text) if found.kind is Kind.CAUSE else text)
    if failure.example and (not found or found.kind is not Kind.CAUSE):
        smallest = min([failure, *(f for f in failure.later if f.example)], key=_size)
        if smallest is not failure:
            lines.append(f"The smallest example that fails: {smallest.detail}")
        lines.append(f"The call was `{smallest.call}`.")
        if can_run and (steps := _steps(smallest, suspects[0], notebook)):
            lines += ["Follow it by hand. Your code works out:", *(f"• {step}" for step in steps)]
    return lines


def _by_experiment(
    failure: Failure, codes: list[Code], notebook: Namespace, deadline: float
) -> Iterator[Cause]:
    examples = sorted(failure.examples, key=lambda example: example is not failure.example)
    replay = Replay(codes[0].name, notebook, deadline)
    if not replay.has_time:
        return
    with replay.prepared(codes, examples):
        cause = next(_experiments(failure, codes, replay, examples), None)
    if cause:
        yield cause


def _experiments(
    failure: Failure, codes: list[Code], replay: Replay, examples: list[Example]
) -> Iterator[Cause]:
    """The checked function comes first in `codes`, and the failed example first in `examples`."""
    failed = examples[0]
    values = watch(codes, replay, failed)
    again = replay.own_result
    if again is not None and str(sketch(again)) != str(sketch(failed.result)):
        yield Cause(
            "The same input gives a different result each time. It draws random numbers of its "
            "own, or keeps something from one call to the next."
        )
    for code in codes:
        yield from oddities(code, values)
    yield from wrong_for_a_form(replay, examples)
    yield from repairs(codes, values, replay, examples)
    yield from exchanged_arguments(codes[0], replay, examples)
    yield from ignored_arguments(codes[0], replay.scratch)  # which may be why a NaN arises
    if failure.slip in (compare.NOT_A_NUMBER, compare.DIVERGED, errors.NOT_FINITE):
        yield from source_of_nan(codes, values, failed)


def _steps(failure: Failure, code: Code, notebook: Namespace) -> list[str]:
    replay = Replay(code.name, notebook, time.thread_time() + SECONDS_TO_WALK)
    if failure.example:
        with contextlib.suppress(Exception), replay.prepared([code], [failure.example]):
            return walkthrough(code, watch([code], replay, failure.example))
    return []


def _size(failure: Failure) -> tuple[int, int]:
    inputs = failure.example.inputs if failure.example else []
    return sum(getattr(value, "size", 1) for value in inputs), len(failure.call)
