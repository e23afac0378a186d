"""Advice in place of a traceback, for a cell run out of order, a missing quote or a hang."""

import ast
import contextlib
import inspect
import linecache
import re
import sys
import traceback
from types import FrameType, TracebackType
from typing import Any

from linreg.checks import latest
from linreg.checks.manifest import manifest
from linreg.checks.sources import Namespace, parse

DEFINITION = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
RUN_ABOVE = "choose Run > Run All Above Selected Cell, and try again"

_cell = contextlib.ExitStack()
_before: dict[str, Any] = {}  # the values of the names that the running cell means to define
_shells: list[Any] = []


def watch_notebook() -> None:
    """Follow the cells as they run. Outside IPython there is nothing to follow."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and shell not in _shells:
        _shells.append(shell)
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        shell.set_custom_exc((NameError, KeyboardInterrupt), _advise)


def for_this_cell(context: contextlib.AbstractContextManager[Any]) -> None:
    """Enter `context` until the running cell ends."""
    if _shells:
        _cell.enter_context(context)


def _before_cell(info: Any) -> None:
    names = (function or variable for function, variable in DEFINITION.findall(info.raw_cell))
    _before.clear()
    _before.update({name: _shells[-1].user_ns.get(name) for name in names})


def _after_cell(result: Any) -> None:
    _cell.close()
    error = result and (result.error_before_exec or result.error_in_exec)
    while _before:
        name, value = _before.popitem()
        latest.undefined.pop(name, None)
        if not error or _shells[-1].user_ns.get(name) is not value:
            continue
        if isinstance(error, NameError) and (advice := _unquoted(error, name)):
            latest.undefined[name] = advice
        elif isinstance(error, SyntaxError):
            latest.undefined[name] = (
                f"The cell that defines `{name}` has a syntax error in line {error.lineno}: "
                "mend it, and run that cell again."
            )


def _advise(
    shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: int | None = None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        advice = _interrupted(trace, shell.user_ns)
    else:
        advice = _not_defined(error, trace)
    if advice:
        error._render_traceback_ = lambda: [advice]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _interrupted(trace: TracebackType, notebook: Namespace) -> str:
    """Names the innermost loop of the student's that was running, or else their line."""
    places = [
        (frame.f_code, line or frame.f_code.co_firstlineno)
        for frame, line in traceback.walk_tb(trace)
        if frame.f_globals is notebook and _in_function(frame)
    ]
    loops = [
        (code, loop) for code, line in places if (loop := _enclosing_loop(code.co_filename, line))
    ]
    if not places:
        return ""
    code, line = (loops or places)[-1]
    text = linecache.getline(code.co_filename, line).strip()
    advice = "make sure that this loop can end" if loops else "see why that takes so long"
    name = code.co_qualname.partition(".")[0]
    return f"You interrupted `{name}` at line {line}, `{text}`: {advice}."


def _in_function(frame: FrameType) -> bool:
    """Goes by a flag and not by name, since IPython versions name a cell's frame differently."""
    return bool(frame.f_code.co_flags & inspect.CO_OPTIMIZED)


def _enclosing_loop(file: str, line: int) -> int:
    """The first line of a loop around `line`, or 0. A `while` wins, being likelier to hang."""
    with contextlib.suppress(SyntaxError):
        loops = [
            (isinstance(node, ast.While), node.lineno)
            for node in ast.walk(parse("".join(linecache.getlines(file))))
            if isinstance(node, ast.While | ast.For)
            and node.lineno <= line <= (node.end_lineno or 0)
        ]
        return max(loops, default=(False, 0))[1]
    return 0


def _not_defined(error: NameError, trace: TracebackType) -> str:
    *_, (frame, _) = traceback.walk_tb(trace)
    if _in_function(frame) or not error.name:
        return ""  # Inside a function, the traceback is more helpful.
    quoting = next(filter(None, (_unquoted(error, name) for name in _before)), "")
    return quoting or f"`{error.name}` is not defined: unless it is a typo, {RUN_ABOVE}."


def _unquoted(error: NameError, name: str) -> str:
    """The advice for an answer such as `q_task = c`, or ""."""
    *_, last = traceback.extract_tb(error.__traceback__)
    is_question = name.startswith("q_") or (
        name in manifest() and manifest()[name]["kind"] == "question"
    )
    letters = re.fullmatch(rf"{name} *= *[\[(]?([a-zA-Z, ]+?)[\])]? *(#.*)?", last.line or "")
    if not (is_question and letters and re.fullmatch("[a-hA-H]{1,8}", error.name or "")):
        return ""
    return f'Letters need quotes: write `{name} = "{letters[1]}"`, and run that cell again.'
