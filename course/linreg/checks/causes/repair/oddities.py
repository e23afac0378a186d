"""Causes that show in the values that a student's function works out on the way."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.causes.code import Cause, Code, called_name
from linreg.checks.causes.repair.watching import Values
from linreg.checks.compare import as_numbers, non_finite
from linreg.checks.failures import Example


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
            case ast.Assign([ast.Subscript(array)], new) if _cuts_off(
                values.get(array), values.get(new)
            ):
                text = "Fractions are stored in an array of integers, which cuts them off."
        if text:
            yield Cause(text, code.place(node))


def source_of_nan(codes: list[Code], values: Values, example: Example) -> Iterator[Cause]:
    """For a failure that NaN or infinity led to, the step that first made one."""
    for node, value in values.items():
        text = ""
        if isinstance(getattr(node, "op", None), ast.Div):
            divisor = as_numbers(values.get(node.right))
            if divisor is not None and not divisor.all():
                text = "It divides by zero."
                if any("std" in code.words for code in codes):
                    text += " A column that never varies has a standard deviation of 0."
        elif called_name(node) in ("log", "sqrt") and node.args:
            given = as_numbers(values.get(node.args[0]))
            if given is not None and np.isfinite(given).all():
                text = "It takes the logarithm of zero, or the logarithm or root of a negative."
        if text and non_finite(value):
            yield Cause(text, next(code for code in codes if node in code.parents).place(node))
    if any(isinstance(given, np.ndarray) and non_finite(given) for given in example.inputs):
        yield Cause("Some of the data's gaps are still NaN when they are used in a calculation.")


def _cuts_off(array: Any, stored: Any) -> bool:
    numbers = as_numbers(stored)
    holds_integers = isinstance(array, np.ndarray) and array.dtype.kind == "i"
    return holds_integers and numbers is not None and bool(np.any(numbers % 1))


def _odd_operation(node: ast.BinOp, value: Any, left: Any, right: Any) -> str:
    if not isinstance(node.op, ast.Sub | ast.Add | ast.Mult | ast.Div):
        return ""
    both_labelled = isinstance(left, pd.Series) and isinstance(right, pd.Series)
    if both_labelled and set(left.index) != set(right.index):
        return (
            "pandas matches two columns by their row labels, and these labels differ, so rows "
            "are mismatched or become NaN. Use arrays to go by position."
        )
    shapes: list[tuple[int, ...]] = [getattr(side, "shape", ()) for side in (left, right)]
    vector, column = sorted(shapes, key=len)
    # Operations other than subtraction are the usual way to build a table from these two.
    if isinstance(node.op, ast.Sub) and len(vector) == 1 < vector[0] and column == (*vector, 1):
        return (
            f"A column of shape {column} meets a vector of shape {vector}, so NumPy "
            f"pairs every entry with every other and makes a table of shape {value.shape}."
        )
    return ""
