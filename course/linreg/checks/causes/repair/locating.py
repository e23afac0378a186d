"""Where a mistake must lie, when no edit was found that mends it."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linreg.checks.causes.code import Cause, Code, called_name
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.causes.repair.watching import Values, watch
from linreg.checks.compare import as_numbers
from linreg.checks.failures import Example


def failing_branch(
    code: Code, values: Values, replay: Replay, examples: Sequence[Example]
) -> Iterator[Cause]:
    """A branch that the failed example takes, and that no passing one does."""
    branches = [b for n in code.all(ast.IfExp) for b in (n.body, n.orelse)]
    branches += [n.value for n in code.all(ast.Return)] if len(code.all(ast.Return)) > 1 else []
    branches = [branch for branch in branches if branch in values]
    passed = [example for example in examples if example.accepts(example.result)]
    for example in passed if branches else []:
        if not replay.has_time:
            return
        reached = watch([code], replay, example)
        branches = [branch for branch in branches if branch not in reached]
    if passed and branches:
        text = "One case is wrong. The examples that take another branch of the code pass."
        yield Cause(text, code.place(branches[0]), vague=True)


def failing_entries(code: Code, values: Values, example: Example) -> Iterator[Cause]:
    """For a result with one entry for each row, the choice that leads to its wrong entries."""
    got, wanted = as_numbers(example.result), as_numbers(example.expected)
    if got is None or wanted is None or got.shape != wanted.shape or got.size < 2:
        return
    wrong = ~np.isclose(got, wanted, rtol=example.rtol, atol=example.atol or 1e-9)
    for call in code.all(ast.Call):
        name = called_name(call)
        tested = call.args[0] if call.args else getattr(call.func, "value", None)
        mask: Any = values.get(tested)
        if getattr(mask, "dtype", None) != np.bool_ or np.shape(mask) != got.shape:
            continue
        mask = np.asarray(mask)
        if mask.all() or not mask.any():
            continue
        if name in ("all", "any"):
            text = "One decision is made for the whole array, where each entry needs its own."
            yield Cause(text, code.place(call))
        elif name == "where" and len(call.args) == 3:
            for chosen, formula in (mask, call.args[1]), (~mask, call.args[2]):
                if (wrong == chosen).all():
                    text = "The formula for one of the two cases is wrong. The other is right."
                    yield Cause(text, code.place(formula))


def first_non_finite(code: Code, values: Values) -> Iterator[Cause]:
    for node, value in values.items():
        computed = isinstance(node, ast.BinOp) or called_name(node) not in ("", "float", "full")
        numbers = as_numbers(value) if computed and node in code.parents else None
        if numbers is not None and not np.isfinite(numbers).all():
            text = "NaN or infinity arises on the way"
            if called_name(node).startswith(("log", "sqrt")):
                text += ", from the logarithm of zero, or the logarithm or root of a negative"
            elif isinstance(getattr(node, "op", None), ast.Div):
                text += ", from a division by zero"
            yield Cause(f"{text}.", code.place(node), vague=True)
