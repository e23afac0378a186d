"""Edits to a formula: its operators, its brackets, and the steps that it lacks or has too many."""

import ast
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.causes.code import Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, replacing
from linreg.checks.causes.repair.rewrites import MISSING, REWRITES, Rewrite
from linreg.checks.causes.repair.watching import WATCHED, Values, is_value

WILDCARD = re.compile(r"\b[ABCFGM]\b")
SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.MatMult: "@",
    ast.Pow: "**",
    ast.FloorDiv: "//",
}
MOST_OPERATORS = 8  # in a formula whose brackets are worth trying
BRACKETS = "Brackets are missing or misplaced, so the operations happen in the wrong order."


def rewritten(code: Code) -> Iterator[Edit]:
    for node in code.all(ast.expr):
        for pattern, (_, new, text, odds) in _patterns().get(_family(node), []):
            parts: dict[str, Any] = {}
            if _matches(pattern, node, parts) and is_value(node, code):
                yield replacing(
                    code, node, _fill(new, parts, code), _words(text, parts, code), odds
                )


def rebracketed(code: Code) -> Iterator[Edit]:
    """Each formula with one pair of brackets more, or one fewer."""
    for node in code.all(ast.BinOp):
        if _continues(code.parents[node], node, code) or type(node.op) not in SYMBOLS:
            continue
        items = _chain(node, code)
        if len(items) > 2 * MOST_OPERATORS + 1:
            continue
        for first, last in itertools.combinations(range(0, len(items), 2), 2):
            inner = items[first : last + 1]
            around = {*items[max(first - 1, 0) : first], *items[last + 1 : last + 2]}
            # A bracket makes a difference only beside an operator that binds tightly, or a minus.
            if around - {"+"} and (around != {"*"} or {"+", "-"} & {*inner}):
                new = " ".join([*items[:first], "(", *inner, ")", *items[last + 1 :]])
                odds = Odds.COMMON if {"+", "-"} & {*inner} and around - {"+", "-"} else Odds.RARE
                yield replacing(code, node, new, BRACKETS, odds)
        inner_formulas = {code.text(n) for n in ast.walk(node) if isinstance(n, ast.BinOp)}
        for at in range(0, len(items), 2):
            if items[at][1:-1] in inner_formulas:
                new = " ".join([*items[:at], items[at][1:-1], *items[at + 1 :]])
                yield replacing(code, node, new, BRACKETS, Odds.RARE)


def completed(code: Code, values: Values, misshapen: bool) -> Iterator[Edit]:
    """Each step that could be missing from a value, given what that value turned out to be.

    `misshapen` says that the function crashes, or that its result has the wrong shape.
    """
    for node in code.all(*WATCHED):
        parent = code.parents[node]
        is_number = isinstance(getattr(node, "operand", None), ast.Constant)
        if node not in values or isinstance(parent, ast.Expr) or is_number:
            continue
        roles = {
            "difference": isinstance(getattr(node, "op", None), ast.Sub),
            "call": isinstance(node, ast.Call),
            "correlation": called_name(node).startswith("corr"),
            "name": isinstance(node, ast.Name),
            "computed": not isinstance(node, ast.Name),
            "stored": isinstance(parent, ast.Assign | ast.Return | ast.Tuple),
            "indexed": isinstance(parent, ast.Subscript) and parent.value is node,
            "misshapen": misshapen,
        }
        traits = _traits(values[node]) | {role for role, holds in roles.items() if holds}
        if any(getattr(code.parents.get(n), "slice", None) is n for n in (node, *code.above(node))):
            traits -= {"numbers", "positive", "signed"}  # a position is not a quantity
        tried = set()  # `MISSING` may list a step twice. The first, likelier entry wins.
        for needs, new, text, odds in MISSING:
            if traits.issuperset(needs.split()) and new not in tried:
                tried.add(new)
                yield replacing(code, node, _fill(new, {"A": node}, code), text, odds)


def _traits(value: Any) -> set[str]:
    if isinstance(value, list | tuple):
        return {"sequence", type(value).__name__}
    if not isinstance(value, int | float | np.number | np.ndarray | pd.Series | pd.DataFrame):
        return set()
    array = np.asarray(value)
    is_numeric, is_table = array.dtype.kind in "iuf", array.ndim == 2
    has_negatives = is_numeric and (array < 0).any()
    traits = {
        "single": array.ndim == 0,
        "sequence": array.ndim > 0,
        "vector": array.ndim == 1,
        "table": is_table,
        "thin": is_table and 1 in array.shape,
        "square": is_table and array.shape[0] == array.shape[1],
        "numbers": is_numeric,
        "integers": array.dtype.kind in "iu",
        "signed": has_negatives,
        "positive": is_numeric and not has_negatives,
    }
    return {trait for trait, holds in traits.items() if holds}


def _continues(parent: Any, node: Any, code: Code) -> bool:
    """Whether `node` is part of its parent's row of operators, with no brackets of its own."""
    if not all(isinstance(n, ast.BinOp) and type(n.op) in SYMBOLS for n in (parent, node)):
        return False
    side = node is parent.right
    return code.span(parent)[side] == code.span(node)[side]


def _chain(node: ast.BinOp, code: Code) -> list[str]:
    """The formula as a flat list, such as `["(a)", "+", "(b)"]`."""
    left, right = (
        _chain(side, code) if _continues(node, side, code) else [f"({code.text(side)})"]  # type: ignore[arg-type]
        for side in (node.left, node.right)
    )
    return [*left, SYMBOLS[type(node.op)], *right]


def _family(node: Any) -> tuple[type, type]:
    return type(node), type(getattr(node, "op", None))


@functools.cache
def _patterns() -> dict[tuple[type, type], list[tuple[ast.expr, Rewrite]]]:
    patterns: dict[tuple[type, type], list[tuple[ast.expr, Rewrite]]] = {}
    for rewrite in REWRITES:
        pattern = ast.parse(rewrite[0], mode="eval").body
        patterns.setdefault(_family(pattern), []).append((pattern, rewrite))
    return patterns


def _matches(pattern: Any, node: Any, parts: dict[str, Any]) -> bool:
    """Whether `node` has the pattern's form. `parts` receives what each wildcard stood for."""
    name = pattern.id if isinstance(pattern, ast.Name) else pattern
    if isinstance(name, str) and WILDCARD.fullmatch(name):
        if not isinstance(node, ast.expr | str) or isinstance(node, ast.Slice | ast.Starred):
            return False
        earlier = parts.setdefault(name, node)
        return earlier is node or ast.dump(earlier) == ast.dump(node)  # type: ignore[arg-type]
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(map(_matches, pattern, node, [parts] * len(node)))
    if isinstance(pattern, ast.AST):
        return all(_matches(getattr(pattern, f), getattr(node, f), parts) for f in pattern._fields)
    return pattern == node


def _fill(template: str, parts: dict[str, Any], code: Code) -> str:
    def part(wildcard: re.Match[str]) -> str:
        found = parts[wildcard[0]]
        return found if isinstance(found, str) else f"({code.text(found)})"

    return WILDCARD.sub(part, template)


def _words(text: str, parts: dict[str, Any], code: Code) -> str:
    return re.sub(r"\{(\w)\}", lambda wildcard: code.brief(parts[wildcard[1]]), text)
