"""Causes that can be read from what the code does with its arguments."""

import ast
import re
import types
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linreg.checks.causes.code import Cause, Code, called_name
from linreg.checks.causes.habits import works_in_place
from linreg.checks.expectations import CHANGED
from linreg.checks.sources import Namespace

FITTING = ("fit", "fit_transform", "polyfit", "lstsq", "pinv")
HELD_OUT = {"test", "val", "validation"}  # words in an argument's name
MEASURES = ("len", "shape", "size")
SHARE_THEIR_DATA = ("asarray", "ravel", "reshape", "to_numpy")


def changed_arguments(code: Code) -> Iterator[Cause]:
    """The statements that write into an argument, under its own name or another."""
    shared = set(code.arguments)
    for node in code.nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value):
                shared = shared | {name} if _shares(value, shared) else shared - {name}
                continue
            case ast.AugAssign(target) if _shares(target, shared):
                text = "An operator such as `+=` or `-=` changes an array in place."
            case ast.Assign([ast.Subscript() as target]) if _shares(target, shared):
                text = "Assigning to `[...]` writes into the caller's own array or table."
            case ast.Call(ast.Attribute(owner, method), given) if works_in_place(node) and any(
                _shares(data, shared) for data in (given if method == "shuffle" else [owner])
            ):
                text = "A call changes its data in place."
            case _:
                continue
        yield Cause(f"{text} {CHANGED}", code.place(node))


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
    held_out = {name for name in code.arguments if HELD_OUT & {*name.split("_")}}
    for call in code.all(ast.Call):
        if called_name(call) in FITTING and call.args:
            # In `train[test.columns]`, it is `train` that is fitted.
            data = re.sub(r"(?<=[\w\]])\[.*?\]", "", code.text(call.args[0]))
            if held_out & {*re.findall(r"\w+", data)}:
                text = "Something is fitted to rows that are held out, and meant only for scoring."
                yield Cause(text, code.place(call))


def _shares(node: Any, names: set[str]) -> bool:
    """Whether the expression may be one of these variables, or a view of its data."""
    match node:
        case ast.Name(name):
            return name in names
        case ast.Subscript(inner) | ast.Attribute(inner):
            return _shares(inner, names)
        case ast.Tuple(parts) | ast.List(parts):
            return any(_shares(part, names) for part in parts)
        case ast.Call(function, given) if called_name(node) in SHARE_THEIR_DATA:
            return any(_shares(part, names) for part in (function, *given[:1]))
    return False


def _notebook_variables(code: Code, notebook: Namespace) -> list[ast.Name]:
    """The notebook's data that the code reads. Long names in capitals are constants, and fine."""
    return [
        name
        for name in code.outside
        if name.id in notebook and not (name.id.isupper() and len(name.id) > 2)
        if not (callable(notebook[name.id]) or isinstance(notebook[name.id], types.ModuleType))
        if not isinstance(notebook[name.id], dict)
    ]
