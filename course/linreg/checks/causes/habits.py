"""Causes that can be read from the code alone.

A text holds no name but an argument's, so that the class report can count students by it.
"""

import ast
import re
import types
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linreg.checks.causes.code import LOOPS, Cause, Code, called_name
from linreg.checks.sources import Namespace

RETURN_IN_LOOP = "`return` is inside the loop, so the function ends during the loop's first round."
GIVES_NONE = (
    "A call such as `append`, `sort` or `shuffle`, or one with `inplace=True`, changes its data "
    "in place and gives back `None`. That `None` is kept here as if it were the result."
)
FITTING = ("fit", "fit_transform", "polyfit", "lstsq", "pinv")
MEASURES = ("len", "shape", "size")
MAKE_NEW_VALUES = {
    *("abs", "array", "asarray", "assign", "astype", "clip", "column_stack", "concatenate"),
    *("delete", "drop", "dropna", "flatten", "hstack", "map", "permutation", "ravel", "rename"),
    *("replace", "reset_index", "reshape", "round", "sort_values", "sorted", "sqrt", "transpose"),
    "vstack",
}


def sure_mistakes(code: Code) -> Iterator[Cause]:
    """Code that is wrong whatever the exercise."""
    for node in code.nodes:
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(str() | int() as last)]) if (
                last
            ):
                text = (
                    "A test like `x == a or b` is always true: Python takes `b` alone as the "
                    "second condition. Each side of `or` needs its own comparison."
                )
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.BinOp()):
                text = "In Python `^` is not a power. A power is written `**`."
            case ast.Call() if _gives_none(node) and _is_kept(node, code):
                text = GIVES_NONE
            case ast.Assign([ast.Name(name)], value) if name not in code.arguments and any(
                getattr(getattr(part, "func", None), "id", "") == name for part in ast.walk(value)
            ):
                text = (
                    "A variable has the same name as the function that it calls, and so hides "
                    "that function. Give the variable another name."
                )
            case _:
                continue
        yield Cause(text, code.place(node))


def early_returns(code: Code) -> Iterator[Cause]:
    for loop in code.all(*LOOPS):
        goes_round = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if not goes_round and (ending := _certain_return(loop.body)):
            yield Cause(RETURN_IN_LOOP, code.place(ending))


def missing_return(code: Code) -> Iterator[Cause]:
    """Why the function gave `None`."""
    if not isinstance(code.function, ast.FunctionDef):
        return
    returns = [
        node
        for node in code.all(ast.Return)
        if next(n for n in code.above(node) if isinstance(n, ast.FunctionDef)) is code.function
    ]
    prints = [call for call in code.all(ast.Call) if called_name(call) in ("print", "display")]
    if prints and all(r.value is None or r.value in prints for r in returns):
        text = "It prints its result, and printing a value does not `return` it."
        yield Cause(text, code.place(prints[-1]))
    elif not any(node.value for node in returns):
        yield Cause("It works out a value, but no `return` hands that value back.")
    elif shown := [r for r in returns if called_name(r.value) in ("show", "tight_layout")]:
        yield Cause("It returns what a call gives back, which is `None`.", code.place(shown[0]))
    elif not _certain_return(code.function.body):
        yield Cause(
            "Every `return` is inside an `if` or a loop, and this input reaches none of them. "
            "Look at the conditions, and at what should happen when none of them holds."
        )


def ignored_arguments(code: Code, notebook: Namespace) -> Iterator[Cause]:
    borrowed = _notebook_variables(code, notebook)
    if unread := [name for name in code.arguments if name in code.unread]:
        names = " and ".join(f"`{name}`" for name in unread)
        text = f"The function never uses its argument{'s' * (len(unread) > 1)} {names}"
        if borrowed:
            text += ". It reads a variable from elsewhere in the notebook instead."
        else:
            text += ", so the result cannot depend on what is passed in."
        yield Cause(text, code.place(borrowed[0]) if borrowed else "")
    for node in code.all(ast.Assign):
        name = getattr(node.targets[0], "id", "")
        read_first = any(read.id == name and read.lineno <= node.end_lineno for read in code.reads)
        if name in code.arguments and code.parents[node] is code.function and not read_first:
            yield Cause(
                f"The argument `{name}` is overwritten before it is used.", code.place(node)
            )
    if borrowed:
        text = (
            "It reads a variable from elsewhere in the notebook, which does not change with the "
            "arguments. Work that value out from the arguments."
        )
        yield Cause(text, code.place(borrowed[0]))


def fixed_positions(code: Code, inputs: Sequence[Any]) -> Iterator[Cause]:
    """An array argument that is only ever read at a few numbered places."""
    for name, value in zip(code.arguments, inputs, strict=False):
        uses = [code.parents[read] for read in code.reads if read.id == name]
        places = [code.text(use.slice) if isinstance(use, ast.Subscript) else "" for use in uses]
        if isinstance(value, np.ndarray) and value.ndim and places:
            pattern = r"-?\d+" if value.ndim == 1 else r":, *-?\d+"
            picked = [place for place in places if re.fullmatch(pattern, place)]
            others = [use for use, place in zip(uses, places, strict=True) if place not in picked]
            only_measured = all(
                getattr(use, "attr", called_name(use)) in MEASURES for use in others
            )
            if picked and only_measured and len({*picked}) < value.shape[-1] - (value.ndim > 1):
                text = f"It reads only a few fixed positions of `{name}`, however many there are."
                yield Cause(text, code.place(uses[places.index(picked[-1])]))


def fitted_to_held_out(code: Code) -> Iterator[Cause]:
    for call in code.all(ast.Call):
        if called_name(call) in FITTING and call.args:
            data = re.sub(r"(?<=[\w\]])\[.*?\]", "", code.text(call.args[0]))
            if re.search(r"(\b|_)(test|val|valid|validation)\b", data) and "delete" not in data:
                text = "Something is fitted to rows that are held out, and meant only for scoring."
                yield Cause(text, code.place(call))


def wasted_work(code: Code) -> Iterator[Cause]:
    for node in code.nodes:
        match node:
            case ast.Expr(value) if _makes_new_value(value):
                text = "A line makes a new value and stores it nowhere, so it changes nothing."
            case ast.For(ast.Name(name), over) | ast.comprehension(ast.Name(name), over) if (
                name in code.unread and called_name(over) != "range"
            ):
                text = "The loop never uses its own variable, so every round does the same."
                node = node.target
            case ast.Assign([ast.Name(name)]) if _only_last_survives(node, name, code):
                text = "Each round of the loop overwrites this value, so only the last one counts."
            case ast.Assign([ast.Name(name)], value) if name in code.unread and not (
                called_name(value) == "len" or "shape" in code.text(value)
            ):
                text = "A value is worked out and then never used."
            case _:
                continue
        yield Cause(text, code.place(node))


def _only_last_survives(node: ast.Assign, name: str, code: Code) -> bool:
    loop = code.parents[node]
    if not isinstance(loop, ast.For) or name in code.unread:
        return False
    inside = [*ast.walk(loop)]
    stops_early = any(isinstance(other, ast.Break) for other in inside)
    is_read = any(read.id == name and read in inside for read in code.reads)
    carries_on = called_name(loop.iter) == "range" and getattr(loop.target, "id", "") in (
        *code.unread,
        "_",
    )
    return not (stops_early or is_read or carries_on)


def _notebook_variables(code: Code, notebook: Namespace) -> list[ast.Name]:
    """Long names in capitals are constants, which a function may well read."""
    return [
        name
        for name in code.outside
        if name.id in notebook and not (name.id.isupper() and len(name.id) > 2)
        if not (callable(notebook[name.id]) or isinstance(notebook[name.id], types.ModuleType))
        if not isinstance(notebook[name.id], dict)
    ]


def _certain_return(body: Any) -> ast.Return | None:
    """A `return` that ends this block, whichever branch is taken."""
    for statement in body:
        if isinstance(statement, ast.Return):
            return statement
        if isinstance(statement, ast.If) and _certain_return(statement.orelse):
            return _certain_return(statement.body)
    return None


def _on_module(call: ast.Call) -> bool:
    return getattr(getattr(call.func, "value", None), "id", "") in ("np", "numpy", "pd")


def _gives_none(call: ast.Call) -> bool:
    name = called_name(call)
    if any(k.arg == "inplace" and getattr(k.value, "value", False) for k in call.keywords):
        return True
    if not isinstance(call.func, ast.Attribute) or _on_module(call):
        return False
    return name in ("append", "extend", "insert", "remove", "reverse", "shuffle", "sort")


def _is_kept(call: ast.Call, code: Code) -> bool:
    parent = code.parents[call]
    if isinstance(parent, ast.Assign):
        return getattr(parent.targets[0], "id", "") not in [*code.unread, "_"]
    return isinstance(parent, ast.Return | ast.Subscript | ast.Attribute | ast.Call)


def _makes_new_value(value: ast.expr) -> bool:
    if not isinstance(value, ast.Call):
        return isinstance(value, ast.BinOp | ast.Compare)
    if _gives_none(value) or any(keyword.arg == "out" for keyword in value.keywords):
        return False
    name = called_name(value)
    return name in MAKE_NEW_VALUES or (_on_module(value) and name in ("append", "insert", "sort"))
