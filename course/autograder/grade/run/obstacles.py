"""Errors that come from where the code runs, and that it may not meet on a student's machine."""

import errno
import platform
import re

from autograder.grade.repair.saved import Saved
from autograder.grade.run.channel import OUT_OF_MEMORY, OVERFULL, TIMED_OUT, TOO_MANY_THREADS
from autograder.grade.run.kernel import Error
from autograder.grade.run.limits import STOPPED

EXHAUSTED = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.EROFS)
# Since Python 3.12: type aliases and parameters, template strings, `except A, B:`, and f-strings
# whose braces hold the string's own quotes, a backslash or a line break.
NEWER_SYNTAX = re.compile(
    r"""^[ \t]*(type \w+(\[.{0,200}\])? *=|(def|class) \w+\[|except [\w.]+ *,)|(?<![\w\\'"])t["']"""
    r"""|\b[fF][rR]?(["'])(?:(?!\4).){0,200}\{(?:(?!\4)[^{}\n]){0,200}(\4|\\|\n)[^{}]{0,200}\}""",
    re.MULTILINE,
)
SHELL_OUTPUT = re.compile(r"^[^\n=#]*= *!", re.MULTILINE)
# A cell gets these by being run out of order, or edited and not run again.
ORDINARY = (STOPPED, "NameError", "NotImplementedError", "SyntaxError", "IndentationError")


def obstacle(error: Error, cell: str = "", saved: Saved | None = None) -> str:
    """What the grader could not do, or "". `cell` is the source of a cell that failed."""
    if saved and error.name in saved.errors:  # The student met it too.
        return ""
    if _is_obstacle(error) or cell and _is_obstacle_to_a_cell(error):
        return f"the grader could not do what its code asks ({error.name}: {error.text})"
    if error.name == "SyntaxError" and NEWER_SYNTAX.search(cell):
        return f"its syntax may need a newer Python than {platform.python_version()} ({error.text})"
    if SHELL_OUTPUT.search(cell):
        return f"the grader runs no shell command, and gave it no output ({error.name})"
    if saved and saved.ran and not saved.errors and error.name not in ORDINARY:
        return f"a cell that ran for the student fails here ({error.name}: {error.text})"
    return ""


def _is_obstacle(error: Error) -> bool:
    if error.name == STOPPED:
        return OVERFULL in error.text or TOO_MANY_THREADS in error.text
    signs = [
        *(f"[Errno {number}]" for number in EXHAUSTED),
        "can't start new thread",
        "permission denied",
    ]
    denied = ("ModuleNotFoundError", "ImportError", "PermissionError", "URLError", "gaierror")
    return error.name in denied or any(sign in error.text for sign in signs)


def _is_obstacle_to_a_cell(error: Error) -> bool:
    """In a function that is given its inputs, these are ordinary mistakes."""
    if error.name == STOPPED:
        return OUT_OF_MEMORY in error.text or TIMED_OUT in error.text
    return error.name == "FileNotFoundError"
