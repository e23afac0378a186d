"""The value of each expression in a student's function, and the worked example that shows them."""

import ast
import copy
from typing import Any

import numpy as np

from linreg.checks.causes.code import Code
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.failures import Example
from linreg.checks.quoting import kind_of, quote

Values = dict[Any, Any]  # each node's first value, in the order of evaluation
COMPUTED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.Compare, ast.ListComp, ast.IfExp)
WATCHED = (*COMPUTED, ast.Name, ast.Attribute, ast.List)
MOST_STEPS = 10


def watch(codes: list[Code], replay: Replay, example: Example) -> Values:
    """Run the code on the example, with each expression wrapped in a call that notes its value."""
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
        replay.restore(code)
    return values


def is_value(node: Any, code: Code) -> bool:
    """Whether another expression could stand in its place."""
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or code.is_called(node):
        return False
    return not any(isinstance(outer, ast.JoinedStr | ast.pattern) for outer in code.above(node))


def walkthrough(code: Code, values: Values) -> list[str]:
    """A line for each value that the function works out, the named ones before any others."""
    is_named = {}  # by step
    for node, value in values.items():
        if node in code.parents and isinstance(node, COMPUTED) and kind_of(value):
            parent = code.parents[node]
            named = isinstance(parent, ast.Assign) and parent.value is node
            is_constant = not any(isinstance(part, ast.Name) for part in ast.walk(node))
            # Plain integers are sizes and positions, which the reader can tell at a glance.
            is_obvious = not named and type(value) in (int, tuple)
            if value is not None and not (is_constant or is_obvious):
                label = code.brief(parent.targets[0] if named else node)
                when = " in the first round" if code.in_loop(node) else ""
                is_named[f"line {node.lineno}: {label} is {_with_shape(value)}{when}"] = named
    kept = sorted(is_named, key=lambda step: not is_named[step])[:MOST_STEPS]
    return [step for step in is_named if step in kept]


def _with_shape(value: Any) -> str:
    text = quote(value)
    return (
        f"{text} (shape {value.shape})"
        if getattr(value, "ndim", 0) and "shape" not in text
        else text
    )
