"""The search for a small edit after which the student's function passes every example."""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.repair.edits import Edit, Odds
from linreg.checks.causes.repair.formulas import completed, rebracketed, rewritten
from linreg.checks.causes.repair.library import call_edits
from linreg.checks.causes.repair.names import constant_edits, variable_edits
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.causes.repair.statements import statement_edits
from linreg.checks.causes.repair.watching import Values
from linreg.checks.compare import mismatch
from linreg.checks.diagnosis import is_distinctive
from linreg.checks.failures import Example

MOST_NODES = 600  # listing the edits of a longer function would use up the time
RANKINGS = {"argmax", "argmin", "argsort", "nlargest", "nsmallest"}
EITHER = "The mistake is in one of two places: a small change to either makes every example pass."


def repairs(
    codes: list[Code], values: Values, replay: Replay, examples: Sequence[Example]
) -> Iterator[Cause]:
    """The failed example comes first in `examples`."""
    if not replay.has_time:
        return
    edits = [
        edit
        for code in codes
        if len(code.nodes) < MOST_NODES
        for edit in _edits_of(code, values, _is_misshapen(examples[0]))
    ]
    for odds in _believable(codes[0], examples):
        mending = (e for e in edits if e.odds is odds and _mends(e, replay, examples))
        if first := next(mending, None):
            rival = next((e for e in mending if _line(e) != _line(first)), None)
            yield _either(first.cause, rival.cause) if rival else first.cause


def _believable(code: Code, examples: Sequence[Example]) -> list[Odds]:
    """The edits to trust. Where the examples prove little, some edits will pass by luck."""
    expected = [e.expected for e in examples if not isinstance(e.expected, bool | None)]
    # A ranking picks among few items, so even a result with many digits can be right by luck.
    if is_distinctive(expected) and not code.words & RANKINGS:
        return [*Odds]
    return [Odds.TELLTALE, Odds.COMMON] if expected else [Odds.TELLTALE]


def _line(edit: Edit) -> tuple[Code, int]:
    return edit.code, edit.node.lineno


def _either(first: Cause, second: Cause) -> Cause:
    """The examples cannot tell which of two mending edits undoes the student's slip."""
    text = first.text if first.text == second.text else EITHER
    return Cause(text, f"{first.place} and {second.place}")


def _mends(edit: Edit, replay: Replay, examples: Sequence[Example]) -> bool:
    if not replay.has_time or _risks_a_huge_power(edit, examples) or not replay.define(edit.source):
        return False
    failed, *others = examples
    mends = failed.accepts(replay.result(failed)) and replay.passes(others)
    replay.restore(edit.code)
    return mends


def _is_misshapen(example: Example) -> bool:
    if example.result is None or example.expected is None:
        return True
    return mismatch(example.result, example.expected, example.rtol, example.atol) != ""


def _edits_of(code: Code, values: Values, misshapen: bool) -> list[Edit]:
    edits = [
        *call_edits(code),
        *statement_edits(code, values),
        *rewritten(code),
        *rebracketed(code),
        *variable_edits(code, values),
        *completed(code, values, misshapen),
        *constant_edits(code, values),
    ]
    return [*edits, *_everywhere(edits)]


def _risks_a_huge_power(edit: Edit, examples: Sequence[Example]) -> bool:
    """Python works out a power of large integers exactly, which nothing can cut short."""
    inputs = (value for example in examples for value in example.inputs)
    if b"**" not in edit.source or not any(isinstance(v, int) and v > 20 for v in inputs):
        return False

    def exponents(source: bytes) -> set[str]:
        nodes = ast.walk(ast.parse(source))
        powers = (n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow))
        return {ast.dump(n.right) for n in powers if not isinstance(n.right, ast.Constant)}

    try:
        return bool((new := exponents(edit.source)) and new - exponents(edit.code.data))
    except SyntaxError:
        return True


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
