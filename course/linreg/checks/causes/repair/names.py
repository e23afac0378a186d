"""Edits that put the right variable in the place of a wrong one, or of a fixed value."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from linreg.checks.causes.code import Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, replacing
from linreg.checks.causes.repair.watching import Values
from linreg.checks.quoting import kind_of

MISSING_TERM = "A term or factor is missing or out of place: look at the part that `{}` plays."


def variable_edits(code: Code, values: Values) -> Iterator[Edit]:
    held = _held(code, values)
    outside = {name.id for name in code.outside}
    reads = [n for n in code.reads if isinstance(n.ctx, ast.Load) and not code.is_called(n)]
    for read in reads:
        if read.id in outside and not kind_of(values.get(read, len)):
            continue  # a module or a function
        text = f"`{read.id}` is not the variable that is needed here."
        if read.id in outside:
            text = (
                f"`{read.id}` is a variable from elsewhere in the notebook, not of this function."
            )
        for other in code.variables:
            if other == read.id or other == "_":
                continue
            alike = other in held and _form(held[other]) == _form(values.get(read))
            if other in code.unread or read.id in outside or (alike and _akin(read.id, other)):
                odds = Odds.COMMON
            else:
                odds = Odds.FAIR if alike else Odds.RARE
            yield Edit(code, _around(code, read), {code.span(read): other}, text, odds)
    yield from _families(code, reads)
    for node in code.all(ast.Call, ast.Subscript, ast.BinOp):
        for name in (name for name in held if name in code.variables and node in values):
            if kind_of(held[name]) and _outline(held[name]) == _outline(values[node]):
                odds = Odds.FAIR if called_name(node) == "len" else Odds.RARE
                yield replacing(code, node, name, "This is not the value needed here.", odds)
        for other in (name for name in code.unread if name in code.arguments):
            text = f"This stands where the argument `{other}` belongs, which is never used."
            yield replacing(code, node, other, text, Odds.FAIR)


def term_edits(code: Code, values: Values) -> Iterator[Edit]:
    """A variable that is missing from a formula, or that should replace a part of it."""
    numeric = int | float | np.number | np.ndarray
    held = _held(code, values)
    held = {k: v for k, v in held.items() if k in code.variables and isinstance(v, numeric)}
    for loop in code.all(ast.For):
        counter = getattr(loop.target, "id", "")
        reads = [read for read in code.reads if read.id == counter]
        for name in (name for name in held if reads and isinstance(held[name], int)):
            changes = {code.span(read): f"({counter} * {name})" for read in reads}
            text = f"`{counter}` counts the rounds, and is used as if it were a position."
            yield Edit(code, _around(code, reads[0]), changes, text, Odds.RARE)
    for node in code.all(ast.BinOp, ast.Call, ast.Subscript, ast.Name):
        if not isinstance(values.get(node), numeric):
            continue
        shape, old = np.shape(values[node]), code.text(node)
        shown = _around(code, node) if isinstance(node, ast.Name) else node
        for name, other in held.items():
            options = [
                f"({old}) {sign} {name}" for sign in "*/-+" if np.shape(other) in ((), shape)
            ]
            if np.ndim(other) == 2 and shape:
                options += [
                    f"{name}{t} @ ({old})"
                    for t, n in ((".T", 0), ("", 1))
                    if other.shape[n] == shape[0]
                ]
            for new in options:
                yield Edit(
                    code, shown, {code.span(node): f"({new})"}, MISSING_TERM.format(name), Odds.RARE
                )


def constant_edits(code: Code, values: Values) -> Iterator[Edit]:
    held = _held(code, values)
    tables = [name for name in code.arguments if np.ndim(held.get(name, 0)) > 0][:2]
    sizes = [f"len({name})" for name in tables] + [f"{name}.shape[-1]" for name in tables[:1]]
    for node in code.all(ast.Constant):
        value, shown = node.value, _around(code, node)
        fixed = (
            f"{code.brief(node)} is fixed in the code, where the value depends on the arguments."
        )
        options: list[tuple[Any, str, Odds]] = []
        if isinstance(value, bool):
            options = [(not value, f"`{value}` is the wrong way round.", Odds.COMMON)]
        elif isinstance(value, str):
            if value in code.variables:
                text = f"In quotes, `{value}` is just that word, not the variable."
                options.append((value, text, Odds.COMMON))
            options += [
                (n, fixed, Odds.COMMON) for n in code.arguments if isinstance(held.get(n, ""), str)
            ]
            spellings = {
                value.lower(),
                value.upper(),
                *(v for v in held.values() if isinstance(v, str)),
            }
            text = f"{code.brief(node)} is not the exact text that is needed. Capitals count."
            options += [(repr(other), text, Odds.FAIR) for other in sorted(spellings - {value})]
        elif isinstance(value, int | float):
            wrong = _wrong_number(code, node)
            near = [value + 1, value - 1] if isinstance(value, int) else [value * 2, value / 2]
            options = [
                (other, wrong, Odds.COMMON if {value, other} == {0, 1} else Odds.FAIR)
                for other in near
            ]
            options += [
                (other, wrong, Odds.RARE) for other in (0, 1, 2) if other not in (value, *near)
            ]
            plain = value in (0, 1, 2)
            for name in code.variables:
                if name in code.unread or isinstance(held.get(name), int | float):
                    options.append((name, fixed, Odds.COMMON if name in code.unread else Odds.RARE))
            numbers = (n for n in code.arguments if isinstance(held.get(n), int | float))
            options += [(f"-{name}", fixed, Odds.RARE) for name in numbers]
            options += [(size, fixed, Odds.RARE if plain else Odds.COMMON) for size in sizes]
            if not plain and isinstance(shown, ast.Call) and code.text(shown).startswith("range"):
                options.append((value * 100, "The loop gives up too soon.", Odds.COMMON))
            if value == 0 and isinstance(code.parents[node], ast.Assign):
                options.append(("_np.inf", "This starting value can never be beaten.", Odds.COMMON))
        for new, text, odds in options:
            yield Edit(code, shown, {code.span(node): f"({new})"}, text, odds)


def _wrong_number(code: Code, node: ast.Constant) -> str:
    parent = code.parents[node]
    if getattr(parent, "arg", "") == "axis" or called_name(parent) in ("sum", "mean", "std"):
        return "It works along the wrong axis."
    if getattr(getattr(parent, "value", None), "attr", "") == "shape":
        return "Rows and columns are mixed up."
    if node.value == 1 and isinstance(getattr(parent, "op", None), ast.Add | ast.Sub):
        return "A count or position is off by one."
    return f"The number {code.brief(node)} is not the one that is needed here."


def _families(code: Code, reads: list[ast.Name]) -> Iterator[Edit]:
    """A whole line that uses `x_train` and `y_train` for `x_test` and `y_test`, or the like."""
    words = {word for name in code.arguments for word in name.split("_")}
    for _, line in itertools.groupby(reads, lambda read: read.lineno):
        names = [*line]
        for old, new in itertools.permutations(sorted(words), 2):
            renamed = {
                n: "_".join(new if w == old else w for w in n.id.split("_"))
                for n in names
                if old in n.id.split("_")
            }
            changes = {code.span(n): to for n, to in renamed.items() if to in code.variables}
            if len(changes) > 1:
                statement = code.statement(names[0])
                text = f"This line uses the wrong data: look at each `{old}` in it."
                yield Edit(
                    code, statement, changes, text, Odds.COMMON if len(old) > 2 else Odds.RARE
                )


def _around(code: Code, node: ast.AST) -> Any:
    """Enough of the code round a name or a number for the student to find it."""
    partial = (
        ast.Attribute,
        ast.Slice,
        ast.UnaryOp,
        ast.comprehension,
        ast.withitem,
        ast.arguments,
    )
    return next(outer for outer in code.above(node) if not isinstance(outer, partial))


def _held(code: Code, values: Values) -> dict[str, Any]:
    """A value that each variable had."""
    held = {read.id: values[read] for read in code.reads if read in values}
    for node in code.all(ast.Assign):
        if isinstance(node.targets[0], ast.Name) and node.value in values:
            held.setdefault(node.targets[0].id, values[node.value])
    return held


def _form(value: Any) -> Any:
    return getattr(value, "ndim", 0 if isinstance(value, int | float) else type(value))


def _outline(value: Any) -> Any:
    return type(value), getattr(value, "shape", ())


def _akin(first: str, second: str) -> bool:
    return bool({*first.split("_")} & {*second.split("_")})
