"""The search for a small edit after which the student's function passes every example."""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.repair.edits import Edit, Odds
from linreg.checks.causes.repair.formulas import completed, rebracketed, rewritten
from linreg.checks.causes.repair.library import call_edits
from linreg.checks.causes.repair.names import constant_edits, term_edits, variable_edits
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.causes.repair.statements import statement_edits
from linreg.checks.causes.repair.watching import Values, watch
from linreg.checks.compare import as_numbers
from linreg.checks.diagnosis import is_distinctive
from linreg.checks.failures import Example

MOST_NODES = 600  # listing the edits of a longer function would use up the time


class Search:
    """The failed example comes first in `examples`."""

    def __init__(
        self, codes: list[Code], values: Values, replay: Replay, examples: Sequence[Example]
    ) -> None:
        self._codes, self._values, self._replay, self._examples = codes, values, replay, examples
        self._trusted = _hard_to_pass_by_luck(examples)
        self._start = _nearness(examples[0].result, examples[0])
        self._edits = _all_edits(codes, values, self._start < 2) if replay.has_time else []
        self._nearer: list[tuple[float, Edit]] = []
        self._half_mending: list[Edit] = []  # these mend the failed example, and not every other
        inputs = (value for example in examples for value in example.inputs)
        self._large_integers = any(isinstance(value, int) and value > 20 for value in inputs)

    def one_edit(self, odds: Odds) -> Iterator[Cause]:
        edits: Iterator[Edit] = (edit for edit in self._edits if edit.odds is odds)
        if odds is Odds.RARE:
            terms = (edit for code in self._codes for edit in term_edits(code, self._values))
            edits = (edit for edit in itertools.chain(edits, terms) if not edit.is_far_fetched)
        if (
            self._trusted
            or odds is Odds.COMMON
            and not isinstance(self._examples[0].expected, bool)
        ):
            yield from (edit.cause for edit in self._mending(edits))
        elif odds is Odds.COMMON:
            # With yes-or-no results, an edit is believed only if it has no rival.
            mending = [*self._mending(e for e in self._edits if e.odds < Odds.RARE)]
            if len({edit.node for edit in mending}) == 1 and mending[0].odds is odds:
                yield mending[0].cause

    def first_of_several(self) -> Iterator[Cause]:
        """An edit that mends the failed example and spoils none, while a later one still fails."""
        passed = [example for example in self._examples if example.accepts(example.result)]
        for edit in self._half_mending[:3] if _hard_to_pass_by_luck(self._examples[:1]) else []:
            if self._replay.define(edit.source) and self._replay.passes(passed):
                yield Cause(edit.cause.text, f"{edit.cause.place}, and then at the other examples")
            self._replay.define(edit.code.source)

    def two_edits(self) -> Iterator[Cause]:
        """Goes on from the edits that brought the result nearest to the right one."""
        best = sorted(self._nearer, key=lambda found: -found[0]) if self._trusted else []
        for nearness, first in itertools.takewhile(lambda _: self._replay.has_time, best[:8]):
            code = Code(first.code.name, first.source.decode(), first.code.is_helper)
            values = watch([code], self._replay, self._examples[0])
            edits = _all_edits([code], values, nearness < 2)
            for second in self._mending(e for e in edits if e.odds < Odds.RARE):
                # Two edits can make up for one slip, so only their place is sure.
                if second.node.lineno != first.node.lineno:
                    text = f"There are two slips, the other in line {second.node.lineno}."
                    yield Cause(f"{text} {first.cause.text}", first.cause.place)
                text = "The formula in one line is wrong, in more than one small way."
                yield Cause(text, first.code.place(first.code.statement(first.node)), vague=True)

    def _mending(self, edits: Iterator[Edit]) -> Iterator[Edit]:
        replay, (failed, *others) = self._replay, self._examples
        for edit in itertools.takewhile(lambda _: replay.has_time, edits):
            if self._large_integers and _has_new_power(edit) or not replay.define(edit.source):
                continue
            result = replay.result(failed)
            nearness = _nearness(result, failed)
            if nearness > self._start and edit.odds < Odds.RARE:
                self._nearer.append((nearness, edit))
            # With the right shape and not one right value, a full comparison is a waste.
            if not 2 <= nearness < 3 and failed.accepts(result):
                if replay.passes(others):
                    yield edit
                elif edit.odds < Odds.RARE and edit.code in self._codes:
                    self._half_mending.append(edit)
            if len(self._codes) > 1:
                replay.define(edit.code.source)
        for code in self._codes:
            replay.define(code.source)


def _hard_to_pass_by_luck(examples: Sequence[Example]) -> bool:
    """One of many edits would pass a few yes-or-no examples by chance."""
    rules = sum(len(example.rules) for example in examples if example.expected is None)
    return rules > 1 or is_distinctive([e.expected for e in examples if e.expected is not None])


def _has_new_power(edit: Edit) -> bool:
    """Python works out a power of large integers exactly, which nothing can cut short."""

    def exponents(source: bytes) -> set[str]:
        nodes = ast.walk(ast.parse(source)) if b"**" in source else []
        powers = (n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow))
        return {ast.dump(n.right) for n in powers if not isinstance(n.right, ast.Constant)}

    touched = b"**" in edit.code.data or any("**" in new for new in edit.changes.values())
    try:
        return touched and bool((new := exponents(edit.source)) and new - exponents(edit.code.data))
    except SyntaxError:
        return True


def _all_edits(codes: list[Code], values: Values, misshapen: bool) -> list[Edit]:
    edits: list[Edit] = []
    for code in (code for code in codes if len(code.nodes) < MOST_NODES):
        single = [
            *call_edits(code),
            *statement_edits(code, values),
            *rewritten(code),
            *rebracketed(code),
            *variable_edits(code, values),
            *completed(code, values, misshapen),
            *constant_edits(code, values),
        ]
        edits += [*single, *_everywhere(single)]
    return edits


def _everywhere(edits: list[Edit]) -> Iterator[Edit]:
    """A slip is often made twice, so the same edit is also tried at all its places at once."""
    groups: dict[tuple[str, int], list[Edit]] = {}
    seen: Counter[Any] = Counter()  # several edits at one place may share a text
    for edit in edits:
        seen[key := (edit.text, *edit.changes)] += 1
        groups.setdefault((edit.text, seen[key]), []).append(edit)
    for first, *rest in groups.values():
        changes = {span: new for edit in (first, *rest) for span, new in edit.changes.items()}
        apart = all(a[1] <= b[0] for a, b in itertools.pairwise(sorted(changes)))
        if rest and apart:
            text = f"{first.text} The same slip is made more than once."
            yield Edit(first.code, first.node, changes, text, first.odds)


def _nearness(result: Any, example: Example) -> float:
    """0 for no result, 1 for any, 2 to 3 for the right shape, 3 to 4 as more entries are right."""
    if result is None:
        return 0
    if isinstance(example.expected, tuple) and isinstance(result, tuple | list):
        pairs = list(zip(result, example.expected, strict=False))
    else:
        pairs = [(result, example.expected)]
    scores = []
    for got, wanted in ([as_numbers(part) for part in pair] for pair in pairs):
        if got is None or wanted is None or got.shape != wanted.shape or not got.size:
            scores.append(1.0)
            continue
        slack = (example.atol or 1e-9) + max(example.rtol, 1e-6) * np.abs(wanted)
        right = np.abs(got - wanted) <= slack
        miss = np.abs(got - wanted).sum() / (np.abs(wanted).sum() or 1)
        share = np.count_nonzero(right) / got.size
        scores.append(3 + share if share else 2 + (0.9 / (1 + miss) if miss >= 0 else 0))
    return sum(scores) / len(scores) if scores else 1
