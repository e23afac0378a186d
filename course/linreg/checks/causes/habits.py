"""Causes that can be read from the code alone.

The texts quote none of a student's own names, so the class report can group students by text.
"""

import ast
from collections.abc import Iterator
from typing import Any

from linreg.checks.causes.code import FUNCTIONS, LOOPS, Cause, Code, called_name

RETURN_IN_LOOP = "`return` is inside the loop, so the function ends during the loop's first round."
GIVES_NONE = (
    "A call such as `append`, `sort` or `shuffle`, or one with `inplace=True`, changes its data "
    "in place and gives back `None`. That `None` is kept here as if it were the result."
)
MAKE_NEW_VALUES = {
    *("abs", "array", "asarray", "assign", "astype", "clip", "column_stack", "concatenate"),
    *(
        "delete",
        "drop",
        "dropna",
        "fillna",
        "flatten",
        "hstack",
        "map",
        "permutation",
        "ravel",
        "rename",
    ),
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
            case ast.Call() if works_in_place(node) and _is_kept(node, code):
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


def wasted_rounds(code: Code) -> Iterator[Cause]:
    """Loops in which only one round counts."""
    for loop in code.all(*LOOPS):
        goes_round = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if not goes_round and (ending := _certain_return(loop.body)):
            yield Cause(RETURN_IN_LOOP, code.place(ending))
        for node in loop.body if isinstance(loop, ast.For) else []:
            if _only_last_survives(node, loop, code):
                text = (
                    "Each round of the loop overwrites this value before anything has used it, "
                    "so only the last round counts."
                )
                yield Cause(text, code.place(node))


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


def unstored_values(code: Code) -> Iterator[Cause]:
    for statement in code.all(ast.Expr):
        if _makes_new_value(statement.value):
            text = "A line makes a new value and stores it nowhere, so it changes nothing."
            yield Cause(text, code.place(statement))


def _only_last_survives(node: ast.stmt, loop: ast.For, code: Code) -> bool:
    name = getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""
    reads = [read for read in code.reads if read.id == name]
    inside = [*ast.walk(loop)]
    # An inner function that reads the name may be called from within the loop.
    used_inside = any(
        read in inside or any(isinstance(n, FUNCTIONS) for n in [*code.above(read)][:-1])
        for read in reads
    )
    stops_early = any(isinstance(other, ast.Break | ast.Return) for other in inside)
    only_repeats = getattr(loop.target, "id", "") in (*code.unread, "_")
    return bool(reads) and not (used_inside or stops_early or only_repeats)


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


def works_in_place(call: ast.Call) -> bool:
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
    if works_in_place(value) or any(keyword.arg == "out" for keyword in value.keywords):
        return False
    name = called_name(value)
    return name in MAKE_NEW_VALUES or (_on_module(value) and name in ("append", "insert", "sort"))
