"""Edits to whole lines: their place in a loop, and where their values go."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from linreg.checks.causes.code import LOOPS, Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, replacing
from linreg.checks.causes.repair.rewrites import SIGN
from linreg.checks.causes.repair.watching import Values

POSITIONS = {"argmin", "argmax", "index", "argsort", "enumerate"}
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)


def statement_edits(code: Code, values: Values) -> Iterator[Edit]:
    for node in code.all(ast.stmt):
        for new, text, odds in _rewordings(code, node):
            yield Edit(code, node, {code.span(node): new}, text, odds)
    for loop in code.all(*LOOPS):
        yield from _moved(code, loop)
    yield from _never_updated(code, values)
    for empty in (node for node in code.all(ast.List) if not node.elts):
        for name in code.arguments:
            text = "This list starts empty, so the starting value is left out of it."
            yield replacing(code, empty, f"[{name}]", text, Odds.RARE)


def _rewordings(code: Code, node: Any) -> Iterator[tuple[str, str, Odds]]:
    match node:
        case ast.AugAssign(target, op, value):
            text = "This changes an array in place, and so also every earlier use of that array."
            spelt_out = ast.unparse(ast.BinOp(target, op, value))
            yield f"{code.text(target)} = {spelt_out}", text, Odds.TELLTALE
            other = "+=" if isinstance(op, ast.Sub) else "-="
            yield f"{code.text(target)} {other} {code.text(value)}", SIGN, Odds.COMMON
        case ast.Assign([ast.Name(name)], value) if code.in_loop(node):
            text = "Each round overwrites this value, where it should add to it."
            yield f"{name} += {code.text(value)}", text, Odds.COMMON
        case ast.Return(value) if value is not None:
            text = "It returns a position in a list, where the entry at that position is wanted."
            calls = [n for n in ast.walk(value) if called_name(n) in POSITIONS]
            for position in dict.fromkeys([value, *calls] if code.words & POSITIONS else []):
                for name in code.arguments:
                    yield f"return {name}[{code.text(position)}]", text, Odds.TELLTALE
    if isinstance(node, (*SIMPLE, ast.If)):
        yield "pass", "This step does not belong.", Odds.RARE


def _moved(code: Code, loop: Any) -> Iterator[Edit]:
    """Edits that move a line into the loop, or out of it."""
    first, last = loop.body[0], loop.body[-1]
    inner, outer = " " * first.col_offset, " " * loop.col_offset
    block = getattr(code.parents[loop], "body", [])
    at = block.index(loop) if loop in block else len(block)
    for before in (line for line in block[:at] if isinstance(line, ast.Assign)):
        start = code.span(first)[0]
        text = "This is worked out once, before the loop, and is needed afresh each round."
        changes = {(start, start): f"{code.text(before)}\n{inner}"}
        yield Edit(code, before, changes, text, Odds.COMMON)
    for after in (line for line in block[at + 1 : at + 2] if isinstance(line, SIMPLE)):
        text = "This line runs once, after the loop, and is needed in every round."
        changes = {code.span(after): inner.removeprefix(outer) + code.text(after)}
        yield Edit(code, after, changes, text, Odds.COMMON)
    if first is not last and isinstance(first, ast.Assign):
        start = code.span(loop)[0]
        changes = {(start, start): f"{code.text(first)}\n{outer}", code.span(first): "pass"}
        text = "This is set afresh in every round of the loop."
        yield Edit(code, first, changes, text, Odds.COMMON)
    if first is not last and isinstance(last, SIMPLE):
        start, end = code.span(last)
        changes = {(start - last.col_offset, end): outer + code.text(last)}
        text = "This line is inside the loop, and belongs after it."
        yield Edit(code, last, changes, text, Odds.COMMON)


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
            yield replacing(code, node, f"{name} := {code.text(node)}", text, Odds.RARE)
