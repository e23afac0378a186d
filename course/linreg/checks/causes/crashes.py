"""Causes of a crash that the error and the student's code show together."""

import ast
import difflib
import re
from collections.abc import Iterator

import numpy as np

from linreg.checks.calls import CallResult
from linreg.checks.causes.code import Cause, Code
from linreg.checks.errors import TELLING, UNDEFINED, meaning


def telling_crash(crash: CallResult, code: Code) -> Iterator[Cause]:
    if crash.error == "NameError":
        name = re.search(r"'(\w+)'", crash.error_text)
        yield Cause(_undefined(name[1] if name else "", code))
    elif "object is not callable" in crash.error_text:
        yield _not_callable(code)
    elif text := meaning(crash, TELLING):
        yield Cause(text)


def _undefined(name: str, code: Code) -> str:
    uses = [use for use in code.outside if use.id == name]
    if not uses:
        return UNDEFINED
    if code.is_called(uses[0]):
        if name in dir(np) or name in dir(np.linalg):
            return "A NumPy function is called by its bare name. It needs `np.` in front."
        return "It calls a function that is not defined: misspelt, not imported, or not yet run."
    known = [variable.lower() for variable in code.variables]
    if difflib.get_close_matches(name.lower(), known, cutoff=0.8):
        return "A name is not spelt as the argument or variable that it means. Capitals count."
    return UNDEFINED


def _not_callable(code: Code) -> Cause:
    for call in code.all(ast.Call):
        match call.func:
            case ast.Constant() | ast.BinOp() | ast.UnaryOp() | ast.Subscript():
                text = "A `*` is missing: Python reads a value before a bracket as a call."
            case ast.Attribute(attr="shape" | "size" | "T" | "ndim" | "columns" | "values") if (
                getattr(call.func.value, "id", "") != "np"
            ):
                text = "An attribute such as `.shape` or `.T` is a value, and takes no `()`."
            case ast.Name(name) if name in code.variables:
                text = (
                    "A variable is called as if it were a function. Either it hides a function "
                    "of the same name, or the round brackets need to be square or to follow a `*`."
                )
            case _:
                continue
        return Cause(text, code.place(call))
    return Cause(
        "Something that it calls is not a function. A variable in the notebook may have taken a "
        "function's name, as after `sum = 0`: rename it and restart the kernel."
    )
