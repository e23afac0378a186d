"""The value of each expression in a student's function, and what those values give away."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.failures import Example
from linreg.checks.quoting import kind_of, quote

Values = dict[Any, Any]  # by node, the first value that it had, in the order in which they came
COMPUTED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.Compare, ast.ListComp, ast.IfExp)
WATCHED = (*COMPUTED, ast.Name, ast.Attribute, ast.List)
MOST_STEPS = 10


def watch(codes: list[Code], replay: Replay, example: Example) -> Values:
    values: Values = {}
    nodes: list[ast.AST] = []

    def note(number: int, value: Any) -> Any:
        if nodes[number] not in values:
            mutable = isinstance(value, np.ndarray | list)
            values[nodes[number]] = copy.copy(value) if mutable else value
        return value

    for code in codes:
        marks: list[tuple[int, int, bytes]] = []
        for node in code.all(*WATCHED):
            if is_value(node, code):
                start, end = code.span(node)
                # Of marks at one place, closing ones come first, and outer ones open first.
                marks += [(start, len(nodes), b" _note(%d,(" % len(nodes)), (end, -1, b"))")]
                nodes.append(node)
        text = code.data
        for at, _, mark in sorted(marks, reverse=True):
            starts_statement = text[text.rfind(b"\n", 0, at) + 1 : at].isspace()
            text = text[:at] + (mark.lstrip() if starts_statement else mark) + text[at:]
        replay.define(text)
    replay.scratch["_note"] = note
    replay.set_pace(example)
    for code in codes:
        replay.define(code.source)
    return values


def is_value(node: Any, code: Code) -> bool:
    """Whether another expression could stand in its place."""
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or code.is_called(node):
        return False
    return not any(isinstance(outer, ast.JoinedStr | ast.pattern) for outer in code.above(node))


def oddities(code: Code, values: Values) -> Iterator[Cause]:
    """Things that Python, NumPy and pandas allow, and that are seldom meant."""
    for node in code.nodes:
        text = ""
        match node:
            case ast.BinOp(left, _, right) if {node, left, right} <= values.keys():
                text = _odd_operation(node, values[node], values[left], values[right])
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant()]) if isinstance(
                values.get(left), list
            ):
                text = "A plain list is compared as a whole, which gives just one answer."
            case ast.If(test) | ast.IfExp(test) if isinstance(values.get(test), str):
                text = "Text is used as a condition, and any text that is not empty counts as true."
            case ast.Assign([ast.Subscript(array)], new) if _kind(values.get(array)) + _kind(
                values.get(new)
            ) == "if" and np.any(values[new] % 1):
                text = "Fractions are stored in an array of integers, which cuts them off."
        if text:
            yield Cause(text, code.place(node))


def walkthrough(code: Code, values: Values) -> list[str]:
    """A line for each value that the function works out, the named ones before any others."""
    steps = {}
    for node, value in values.items():
        if node in code.parents and isinstance(node, COMPUTED) and kind_of(value):
            parent = code.parents[node]
            named = isinstance(parent, ast.Assign) and parent.value is node
            label = code.brief(parent.targets[0] if named else node)
            again = " in the first round" if code.in_loop(node) else ""
            if value is not None:
                steps[f"line {node.lineno}: {label} is {_with_shape(value)}{again}"] = named
    kept = sorted(steps, key=lambda step: not steps[step])[:MOST_STEPS]
    return [step for step in steps if step in kept]


def _with_shape(value: Any) -> str:
    text = quote(value)
    return (
        f"{text} (shape {value.shape})"
        if getattr(value, "ndim", 0) and "shape" not in text
        else text
    )


def _kind(value: Any) -> str:
    if isinstance(value, float):
        return "f"
    return getattr(getattr(value, "dtype", None), "kind", "")


def _odd_operation(node: ast.BinOp, value: Any, left: Any, right: Any) -> str:
    if not isinstance(node.op, ast.Sub | ast.Add | ast.Mult | ast.Div):
        return ""
    both_labelled = isinstance(left, pd.Series) and isinstance(right, pd.Series)
    if both_labelled and set(left.index) != set(right.index):
        return (
            "pandas matches two columns by their row labels, and these labels differ, so rows "
            "are mismatched or become NaN. Use arrays to go by position."
        )
    shapes: list[Any] = sorted([getattr(left, "shape", ()), getattr(right, "shape", ())])
    # Other operations of a column with a vector are the usual way to build a table.
    if (
        isinstance(node.op, ast.Sub)
        and shapes[1] == (*shapes[0], 1)
        and shapes[0] > (1,)
        and len(shapes[0]) == 1
    ):
        return (
            f"A column of shape {shapes[1]} meets a vector of shape {shapes[0]}, so NumPy "
            f"pairs every entry with every other and makes a table of shape {value.shape}."
        )
    return ""
