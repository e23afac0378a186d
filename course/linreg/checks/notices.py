"""Short messages as text and as HTML that reads in light and dark themes."""

import html
import os
import re
from dataclasses import dataclass
from enum import Enum
from typing import Any


class Status(Enum):
    PASSED = "✓ Passed"
    ANSWERED = "✓ Answered"
    WRONG = "✗ Wrong"
    NOT_STARTED = "○ Not started"
    WAITING = "○ Waiting"
    NOT_CHECKED = "○ Not checked"
    INTERRUPTED = "○ Check did not finish"
    CHANGED = "↻ Changed: check again"


DONE = (Status.PASSED, Status.ANSWERED)
_COLOURS = {Status.PASSED: "#009e73", Status.ANSWERED: "#0072b2", Status.WRONG: "#d55e00"}


def grading() -> bool:
    """Whether nbgrader is running the notebook, to validate it or to grade it."""
    return "NBGRADER_EXECUTION" in os.environ


def with_code(text: str) -> str:
    """`text` as HTML, with whatever is in backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


@dataclass(frozen=True, repr=False)
class Notice:
    status: Status
    lines: tuple[str, ...]
    metadata: dict[str, Any] | None = None  # saved with the output, and not shown

    def __repr__(self) -> str:
        return f"{self.status.value}. " + "\n".join(self.lines)

    def _repr_html_(self) -> str:
        colour = _COLOURS.get(self.status, "#888888")
        style = f"border-left:4px solid {colour};background:{colour}1a;padding:.4em .8em"
        body = "<br>".join(map(with_code, self.lines))
        return f'<div style="{style};line-height:1.6"><b>{self.status.value}.</b> {body}</div>'


def show(message: object) -> None:
    if grading():
        print(message)
    else:
        from IPython.display import display

        display(message, metadata=getattr(message, "metadata", None))
