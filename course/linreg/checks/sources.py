"""The code behind a notebook's functions: its text, what it reads, and a digest of it."""

import ast
import dis
import functools
import hashlib
import inspect
import linecache
import warnings
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

Namespace = Mapping[str, Any]


def parse(source: str | bytes) -> ast.Module:
    """`ast.parse`, without repeating the warnings that the cell gave when it ran."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def digest(source: str) -> str:
    """The same for the same code on any Python version, whatever its comments and layout."""
    return hashlib.sha256(_outline(parse(source).body).encode()).hexdigest()[:16]


def definition(cell: str, name: str) -> str:
    """The last top-level `def` of `name` in `cell`, or assignment to it. Otherwise "".

    Blank lines stand for what comes before it, so that it keeps its line numbers.
    """
    found = [lines for defined, lines in _statements(cell) if defined == name]
    return _excerpt(cell, found[-1]) if found else ""


def source_of(function: FunctionType) -> str:
    """The function's source, with its line numbers, or "" unless it is defined at top level."""
    code = function.__code__
    cell = "".join(linecache.getlines(code.co_filename))
    for name, lines in _statements(cell):
        if code.co_firstlineno in lines and code.co_qualname in (name, "<lambda>"):
            return _excerpt(cell, lines)
    return ""


def _excerpt(cell: str, lines: range) -> str:
    first, last = lines[0], lines[-1]
    return "\n" * (first - 1) + "\n".join(cell.split("\n")[first - 1 : last]) + "\n"


def own_function(value: Any, notebook: Namespace) -> FunctionType | None:
    """The function written in the notebook that `value` is, or wraps."""
    if not callable(value):
        return None
    for wrapped in ("pyfunc", "func"):  # as np.vectorize and functools.partial keep it
        value = getattr(value, wrapped, value)
    value = inspect.unwrap(value)
    return value if isinstance(value, FunctionType) and value.__globals__ is notebook else None


def reached_from(name: str, notebook: Namespace) -> dict[str, Any]:
    """The value of `name`, and of each notebook name that it reads, directly or through calls."""
    found: dict[str, Any] = {}
    waiting = [name]
    while waiting:
        if (name := waiting.pop()) in notebook and name not in found:
            found[name] = notebook[name]
            if function := own_function(found[name], notebook):
                waiting += _globals_read(function.__code__)
    return found


def sources_from(name: str, notebook: Namespace) -> dict[str, str]:
    """The source of the function `name`, and of the notebook's functions that it calls."""
    functions = {k: own_function(v, notebook) for k, v in reached_from(name, notebook).items()}
    return {k: text for k, f in functions.items() if f and (text := source_of(f))}


@functools.lru_cache(maxsize=256)
def _statements(cell: str) -> list[tuple[str, range]]:
    try:
        body = parse(cell).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    found = []
    for statement in body:
        match statement:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(name)]):
                parts = [statement, *getattr(statement, "decorator_list", [])]
                first, last = min(part.lineno for part in parts), statement.end_lineno or 0
                found.append((name, range(first, last + 1)))
    return found


@functools.lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> list[str]:
    """The globals that the code reads, less those that it also assigns, such as a counter."""
    steps = [*_instructions(code)]
    assigned = {step.argval for step in steps if step.opname == "STORE_GLOBAL"}
    return [s.argval for s in steps if s.opname == "LOAD_GLOBAL" and s.argval not in assigned]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _outline(node: Any) -> str:
    """Like `ast.dump`, without the empty fields and texts in which Python versions differ."""
    match node:
        case ast.Expr(ast.Constant(str())):  # a docstring
            return ""
        case ast.JoinedStr(parts):
            return f"f({_outline([part for part in parts if getattr(part, 'value', 0) != ''])})"
        case ast.Constant(value):
            return ascii(value)
        case ast.AST():
            fields = ((field, _outline(value)) for field, value in ast.iter_fields(node))
            return f"{type(node).__name__}({','.join(f'{k}={v}' for k, v in fields if v)})"
        case list():
            return ",".join(filter(None, map(_outline, node)))
    return "" if node is None else ascii(node)
