"""Edits to whole lines: their indentation, their order, and where their values go."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from linreg.checks.causes.code import LOOPS, Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, exchanging, replacing
from linreg.checks.causes.repair.watching import Values

POSITIONS = {"argmin", "argmax", "index", "argsort", "enumerate"}
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)


def statement_edits(code: Code, values: Values) -> Iterator[Edit]:
    for node in code.all(ast.stmt):
        for new, text, odds in _rewordings(code, node):
            yield Edit(code, node, {code.span(node): new}, text, odds)
    for owner in [code.function, *code.all(ast.stmt)]:
        body = getattr(owner, "body", None)
        body = [s for s in body if s in code.parents] if isinstance(body, list) else []
        if isinstance(owner, (*LOOPS, ast.If)) and len(body) > 1:
            yield from _moved_out(code, owner, body)
        for first, second in itertools.pairwise(body):
            if isinstance(owner, LOOPS) or all(isinstance(s, SIMPLE) for s in (first, second)):
                text = "This step and the next one are in the wrong order."
                yield exchanging(code, first, first, second, text, Odds.FAIR)
            if isinstance(first, LOOPS) and isinstance(second, (*SIMPLE, ast.If)):
                indent = " " * (first.body[0].col_offset - second.col_offset)
                new = indent + code.text(second).replace("\n", "\n" + indent)
                text = "This line runs once, after the loop, and is needed in every round."
                yield Edit(code, second, {code.span(second): new}, text, Odds.COMMON)
        for before, loop in itertools.combinations(body, 2):
            if isinstance(before, ast.Assign) and isinstance(loop, LOOPS):
                start = code.span(loop.body[0])[0]
                again = f"{code.text(before)}\n{' ' * loop.body[0].col_offset}"
                text = "This is worked out once, before the loop, and is needed afresh each round."
                yield Edit(code, before, {(start, start): again}, text, Odds.COMMON)
    yield from _never_updated(code, values)
    for empty in (node for node in code.all(ast.List) if not node.elts):
        for name in code.arguments:
            text = "This list starts empty, so the starting value is left out of it."
            yield replacing(code, empty, f"[{name}]", text, Odds.FAIR)


def _rewordings(code: Code, node: Any) -> Iterator[tuple[str, str, Odds]]:
    match node:
        case ast.AugAssign(target, op, value):
            name, amount = code.text(target), code.text(value)
            plain = ast.unparse(ast.BinOp(target, op, value))
            text = "This changes an array in place, and so also every earlier use of that array."
            yield f"{name} = {plain}", text, Odds.COMMON
            other = "+=" if isinstance(op, ast.Sub) else "-="
            yield f"{name} {other} {amount}", "A sign is wrong.", Odds.COMMON
            yield f"{name} = {amount}", "This builds on the old value, and should not.", Odds.FAIR
        case ast.Assign([ast.Name(name)], value) if code.in_loop(node):
            text = "Each round overwrites this value, where it should add to it."
            yield f"{name} += {code.text(value)}", text, Odds.COMMON
        case ast.Expr(value) if called_name(value) != "print":
            text = "This makes a new value and stores it nowhere, so it changes nothing."
            for name in dict.fromkeys(n.id for n in ast.walk(value) if isinstance(n, ast.Name)):
                if name in code.variables:
                    yield f"{name} = {code.text(value)}", text, Odds.COMMON
        case ast.Break():
            yield "continue", "`break` ends the whole loop, not just this round.", Odds.FAIR
        case ast.Continue() | ast.Pass():
            yield "break", "The loop goes on here, where it should end.", Odds.COMMON
        case ast.Return(value) if value is not None:
            text = "It returns a position in a list, where the entry at that position is wanted."
            calls = [n for n in ast.walk(value) if called_name(n) in POSITIONS]
            for position in dict.fromkeys([value, *calls] if code.words & POSITIONS else []):
                for name in code.arguments:
                    yield f"return {name}[{code.text(position)}]", text, Odds.COMMON
    if isinstance(node, (*SIMPLE, ast.If, ast.Break)):
        yield "pass", "This step does not belong.", Odds.FAIR


def _moved_out(code: Code, block: Any, body: list[Any]) -> Iterator[Edit]:
    first, last = body[0], body[-1]
    kind = "`if`" if isinstance(block, ast.If) else "loop"
    indent = " " * block.col_offset
    if isinstance(last, (*SIMPLE, ast.Return)) and not block.orelse:
        start, end = code.span(last)
        changes = {(start - last.col_offset, end): indent + code.text(last)}
        yield Edit(
            code,
            last,
            changes,
            f"This line is inside the {kind}, and belongs after it.",
            Odds.COMMON,
        )
    if isinstance(first, ast.Assign) and isinstance(block, LOOPS):
        start = code.span(block)[0]
        changes = {(start, start): f"{code.text(first)}\n{indent}", code.span(first): "pass"}
        yield Edit(
            code, first, changes, "This is set afresh in every round of the loop.", Odds.COMMON
        )


def _never_updated(code: Code, values: Values) -> Iterator[Edit]:
    """A loop that works out the next value of a variable, and goes on from the old one."""
    for node in code.all(ast.Call, ast.BinOp):
        if not code.in_loop(node) or not isinstance(values.get(node), np.ndarray | float):
            continue
        reads = (n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in code.variables)
        shape = np.shape(values[node])
        for name in dict.fromkeys(
            n.id for n in reads if getattr(values.get(n), "shape", 0) == shape
        ):
            text = f"The loop never updates `{name}`, so each round starts from the same value."
            yield replacing(code, node, f"{name} := {code.text(node)}", text, Odds.FAIR)
