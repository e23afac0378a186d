"""One small change to a student's code, with what to tell them if it mends the function."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from linreg.checks.causes.code import Cause, Code, called_name


class Odds(IntEnum):
    """How readily an edit is believed. The less likely it is, the more evidence it needs."""

    TELLTALE = 0  # a well-known mistake, whose edit is unlikely to pass by luck
    COMMON = 1
    RARE = 2


@dataclass(frozen=True)
class Edit:
    code: Code
    node: Any  # where the student should look
    changes: Mapping[tuple[int, int], str]  # by the span of the source that each replaces
    text: str
    odds: Odds

    @property
    def source(self) -> bytes:
        """The function's code after the edit."""
        data = self.code.data
        for (start, end), text in sorted(self.changes.items(), reverse=True):
            data = data[:start] + text.encode() + data[end:]
        return data

    @property
    def cause(self) -> Cause:
        # Many different edits can mend a range, so the message does not name this one.
        ranges = [n for n in self.code.above(self.node) if called_name(n) in ("range", "arange")]
        if ranges:
            text = "A range starts, stops or steps at the wrong place. It leaves out its end."
            return Cause(text, self.code.place(ranges[0]))
        return Cause(self.text, self.code.place(self.node))


def replacing(code: Code, node: Any, new: str, text: str, odds: Odds) -> Edit:
    """The edit that puts the expression `new` in the place of `node`."""
    return Edit(code, node, {code.span(node): f"({new})"}, text, odds)
