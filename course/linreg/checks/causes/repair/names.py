"""Edits that put the right variable in the place of a wrong one, or of a fixed value."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from linreg.checks.causes.code import Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds
from linreg.checks.causes.repair.rewrites import OFF_BY_ONE, ROWS_OR_COLUMNS
from linreg.checks.causes.repair.watching import Values
from linreg.checks.quoting import kind_of


def variable_edits(code: Code, values: Values) -> Iterator[Edit]:
    held = _variable_values(code, values)
    unread = [name for name in code.unread if name in held or name in code.arguments]
    outside = {name.id for name in code.outside}
    reads = [n for n in code.reads if isinstance(n.ctx, ast.Load) and not code.is_called(n)]
    for read in reads:
        if read.id not in outside:
            text, odds = f"`{read.id}` is not the variable that is needed here.", Odds.COMMON
            # The likely replacements are variables that nothing reads, and similar names.
            others = unread + [
                name
                for name in code.variables
                if name in held and _is_alike(name, held[name], read.id, values.get(read))
            ]
        elif read in values and kind_of(values[read]):  # data, and not a module or a function
            text = f"`{read.id}` is a variable from elsewhere in the notebook, not this function."
            others, odds = code.variables, Odds.TELLTALE
        else:
            continue
        for other in dict.fromkeys(name for name in others if name != read.id):
            yield Edit(code, _around(code, read), {code.span(read): other}, text, odds)
    yield from _other_data(code, reads)


def constant_edits(code: Code, values: Values) -> Iterator[Edit]:
    held = _variable_values(code, values)
    tables = [name for name in code.arguments if getattr(held.get(name), "ndim", 0)][:2]
    sizes = [f"len({name})" for name in tables] + [f"{name}.shape[-1]" for name in tables[:1]]
    unread = [name for name in code.arguments if name in code.unread]
    for node in code.all(ast.Constant):
        value, shown = node.value, _around(code, node)
        fixed = f"{code.brief(node)} is fixed in the code, where it depends on the arguments."
        options: list[tuple[Any, str, Odds]] = []
        if isinstance(value, str) and value in code.variables:
            text = f"In quotes, `{value}` is just that word, not the variable."
            options = [(value, text, Odds.TELLTALE)]
        elif isinstance(value, str):
            text = f"{code.brief(node)} is not the exact text that is needed. Capitals count."
            spellings = {value.lower(), *(v for v in held.values() if isinstance(v, str))}
            options = [(name, fixed, Odds.TELLTALE) for name in unread]
            options += [(repr(other), text, Odds.RARE) for other in sorted(spellings - {value})]
        elif type(value) in (int, float) and value not in (0, 1, 2):
            options = [(name, fixed, Odds.TELLTALE) for name in unread]
            options += [(size, fixed, Odds.COMMON) for size in sizes]
            if called_name(shown) == "range":
                options.append((value * 100, "The loop gives up too soon.", Odds.COMMON))
        elif type(value) is int and value in (0, 1) and (text := _zero_or_one(code, node)):
            options = [(1 - value, text, Odds.COMMON)]
        for new, text, odds in options:
            yield Edit(code, shown, {code.span(node): f"({new})"}, text, odds)


def _zero_or_one(code: Code, node: ast.Constant) -> str:
    """The cause if swapping this 0 or 1 mends the code, or "" where that is often luck."""
    parent = code.parents[node]
    if called_name(parent) in ("sum", "mean", "std"):
        return "It works along the wrong axis."
    if getattr(getattr(parent, "value", None), "attr", "") == "shape":
        return ROWS_OR_COLUMNS
    is_step = node.value == 1 and getattr(parent, "right", None) is node
    is_added = is_step and isinstance(parent.op, ast.Add | ast.Sub)
    return OFF_BY_ONE if is_added or called_name(parent) in ("range", "arange") else ""


def _other_data(code: Code, reads: list[ast.Name]) -> Iterator[Edit]:
    """A whole line that uses `x_train` and `y_train` for `x_test` and `y_test`, or the like."""
    words = {word for name in code.arguments for word in name.split("_") if len(word) > 2}
    for _, line in itertools.groupby(reads, lambda read: read.lineno):
        names = [*line]
        for old, new in itertools.permutations(sorted(words), 2):
            renamed = {n: n.id.replace(old, new) for n in names if old in n.id.split("_")}
            changes = {code.span(n): to for n, to in renamed.items() if to in code.variables}
            if len(changes) > 1:
                text = f"This line uses the wrong data: look at each `{old}` in it."
                yield Edit(code, _around(code, names[0]), changes, text, Odds.COMMON)


def _around(code: Code, node: ast.AST) -> Any:
    """Enough of the code round a name or a number for the student to find it."""
    fragments = (ast.Attribute, ast.Slice, ast.UnaryOp, ast.comprehension, ast.withitem)
    return next(n for n in code.above(node) if not isinstance(n, (*fragments, ast.arguments)))


def _variable_values(code: Code, values: Values) -> dict[str, Any]:
    """A value that each variable had."""
    held = {read.id: values[read] for read in code.reads if read in values}
    for node in code.all(ast.Assign):
        if isinstance(node.targets[0], ast.Name) and node.value in values:
            held.setdefault(node.targets[0].id, values[node.value])
    return held


def _is_alike(name: str, value: Any, other_name: str, other_value: Any) -> bool:
    """Whether two variables share a word, as `y` and `y_hat` do, and a number of axes."""
    shares_a_word = bool({*name.split("_")} & {*other_name.split("_")})
    return shares_a_word and getattr(value, "ndim", 0) == getattr(other_value, "ndim", 0)
