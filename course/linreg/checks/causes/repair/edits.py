"""One small change to a student's code, with what to tell them if it mends the function."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from linreg.checks.causes.code import Cause, Code, called_name


class Odds(IntEnum):
    """How often a mistake is made. The common ones are tried first."""

    COMMON = 0
    FAIR = 1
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
        data = self.code.data
        for (start, end), text in sorted(self.changes.items(), reverse=True):
            data = data[:start] + text.encode() + data[end:]
        return data

    @property
    def cause(self) -> Cause:
        # Many edits can mend a range, so the one that happened to says little.
        ranges = [n for n in self.code.above(self.node) if called_name(n) in ("range", "arange")]
        if ranges:
            text = "A range starts, stops or steps at the wrong place. It leaves out its end."
            return Cause(text, self.code.place(ranges[0]))
        return Cause(self.text, self.code.place(self.node))

    @property
    def is_far_fetched(self) -> bool:
        """Within a condition, any change that tips a few decisions passes the examples."""
        around = (self.node, *self.code.above(self.node))
        return self.odds is Odds.RARE and any(isinstance(n, ast.Compare) for n in around)


def replacing(code: Code, node: Any, new: str, text: str, odds: Odds) -> Edit:
    """The edit that puts the expression `new` in the place of `node`."""
    return Edit(code, node, {code.span(node): f"({new})"}, text, odds)


def exchanging(code: Code, node: Any, first: Any, second: Any, text: str, odds: Odds) -> Edit:
    changes = {code.span(first): code.text(second), code.span(second): code.text(first)}
    return Edit(code, node, changes, text, odds)
