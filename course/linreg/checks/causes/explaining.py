"""What a visible check says of a failure. Unlike grading, it can run the student's code again."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from linreg.checks import compare
from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.reasoning import first_cause
from linreg.checks.causes.repair.edits import Odds
from linreg.checks.causes.repair.inputs import exchanged_arguments, wrong_for_a_form
from linreg.checks.causes.repair.replay import Replay, is_safe
from linreg.checks.causes.repair.search import Search
from linreg.checks.causes.repair.watching import first_non_finite, oddities, walkthrough, watch
from linreg.checks.causes.results import telling_results
from linreg.checks.diagnosis import Symptom
from linreg.checks.failures import Example, Failure
from linreg.checks.notices import DONE, Status
from linreg.checks.sources import Namespace, sources_from
from linreg.checks.standing import status_of

SECONDS = 0.08  # of processor time from the start of a check, for the search to end in
SECONDS_IF_LATE = 0.04  # for a check that is slow anyway, as when it imports a library
SECONDS_TO_WALK = 0.01


def explain(
    failure: Failure, known: Sequence[Symptom], name: str, notebook: Namespace, started: float
) -> list[str]:
    """The lines to show. `started` is the `time.thread_time()` at which the check began."""
    sources = sources_from(name, notebook)
    for other in sources:
        if other != name and status_of(other) is Status.WRONG:
            cause = f"It calls `{other}`, which does not pass its own check. Mend that first."
            return [failure.detail, f"Likely cause: {cause}"]
    codes = [Code(other, source, is_helper=other != name) for other, source in sources.items()]
    can_run = bool(name in sources and failure.example and all(map(is_safe, codes)))
    codes = [code for code in codes if code.name == name or status_of(code.name) not in DONE]
    now = time.thread_time()
    deadline = started + SECONDS if now < started + SECONDS else now + SECONDS_IF_LATE
    confirmed = _confirmed(failure, codes, notebook, deadline) if can_run else iter([])
    found = first_cause(failure, known, name, sources.get(name, ""), notebook, confirmed)
    lines = [failure.detail]
    if found:
        lines.append(f"Likely cause: {found.text}" + (found.place and f" Look at {found.place}."))
    if failure.example and (not found or found.vague):
        smallest = min([failure, *(f for f in failure.later if f.example)], key=_size)
        if smallest is not failure:
            lines.append(f"The smallest example that fails: {smallest.detail}")
        lines.append(f"The call was `{smallest.call}`.")
        if can_run and (steps := _steps(smallest, codes[0], notebook)):
            lines += ["Follow it by hand. Your code works out:", *(f"• {step}" for step in steps)]
    return lines


def _confirmed(
    failure: Failure, codes: list[Code], notebook: Namespace, deadline: float
) -> Iterator[Cause]:
    examples = sorted(failure.examples, key=lambda example: example is not failure.example)
    replay = Replay(codes[0].name, notebook, deadline)
    with replay.prepared(codes, examples):
        cause = next(_experiments(failure, codes, replay, examples), None)
    if cause:
        yield cause


def _experiments(
    failure: Failure, codes: list[Code], replay: Replay, examples: list[Example]
) -> Iterator[Cause]:
    values = watch(codes, replay, examples[0])
    if replay.has_time and replay.passes(examples[:1]):
        return  # its results differ from call to call, so a pass would prove nothing
    for code in codes:
        yield from oddities(code, values)
    yield from wrong_for_a_form(replay, examples)
    search = Search(codes, values, replay, examples)
    yield from search.one_edit(Odds.COMMON)
    yield from exchanged_arguments(codes[0], replay, examples)
    yield from search.one_edit(Odds.FAIR)
    # A plain fact about the result says more than a far-fetched edit that makes up for it.
    yield from telling_results(examples[0], failure.examples, codes[0])
    yield from search.first_of_several()
    yield from search.one_edit(Odds.RARE)
    yield from search.two_edits()
    if failure.slip in (compare.NOT_A_NUMBER, compare.DIVERGED):
        yield from first_non_finite(codes[0], values)


def _steps(failure: Failure, code: Code, notebook: Namespace) -> list[str]:
    replay = Replay(code.name, notebook, time.thread_time() + SECONDS_TO_WALK)
    if failure.example:
        with contextlib.suppress(Exception), replay.prepared([code], [failure.example]):
            return walkthrough(code, watch([code], replay, failure.example))
    return []


def _size(failure: Failure) -> tuple[int, int]:
    inputs = failure.example.inputs if failure.example else []
    return sum(getattr(value, "size", 1) for value in inputs), len(failure.call)
