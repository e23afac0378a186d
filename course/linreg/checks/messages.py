"""What a message claims about a failure, which decides how it is labelled."""

from enum import Enum
from typing import Self


class Kind(Enum):
    """Each value is the label that feedback puts before the message."""

    CAUSE = "Likely cause: "  # why the answer is wrong
    HINT = "Hint: "  # what is wrong with the result, or which rule it breaks
    OBSERVATION = ""  # what happened, such as a crash or a timeout

    def label(self, text: str) -> str:
        return self.value + text


class Slip(str):
    """A fixed sentence on a failure. It quotes no input or result, so feedback may show it."""

    kind: Kind

    def __new__(cls, text: str, kind: Kind = Kind.HINT) -> Self:
        slip = super().__new__(cls, text)
        slip.kind = kind
        return slip
