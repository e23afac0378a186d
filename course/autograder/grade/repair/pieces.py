"""A cell of a submission, once it is known which of the source's cells it is or follows."""

import ast
import functools
from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.code_names import Code, Names, analyse
from autograder.errors import NeedsPerson
from autograder.grade.repair.reading import MOST_CODE, Cell

Origin = Literal[
    "course",  # the course's cell, as it is in the source today
    "spare",  # the same, but deleted or edited by the student: it runs only if other code needs it
    "stub",  # an answer cell that the student left as it was
    "answer",  # an answer cell that the student changed
    "edited",  # the student's version of any other cell of the course's
    "added",  # a cell that the student added
]


@dataclass(eq=False)
class Piece:
    cell: Cell
    position: int  # its index in the source; if added, that of the source cell above it, or -1
    origin: Origin
    exercise: str = ""  # the one whose answer cell it is, or stands next to
    with_hidden_tests: str = ""  # in a plain assignment: its full source, if the release hides some
    # Variables that the student reassigned in a locked cell. The course's values were restored.
    overruled: Names = frozenset()
    put_aside: bool = False  # it was tagged `skip-execution`, and is taken for an old attempt
    outputs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def is_own(self) -> bool:
        """Whether the student wrote or changed it."""
        return self.origin in ("answer", "edited", "added")

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @functools.cached_property
    def code(self) -> Code:
        source = self.with_hidden_tests or self.cell.source
        if len(source) > MOST_CODE:  # a text cell that stands where an answer's code belongs
            raise NeedsPerson(f"a cell has more than {MOST_CODE:,} characters of code")
        return analyse(source)

    def answers(self, name: str) -> bool:
        """Whether it plainly gives the name a value, as against a loop or `x = 2 * x`."""
        assignments = (
            s for s in self.code.statements if isinstance(s.node, ast.Assign | ast.AnnAssign)
        )
        return name in self.code.binds and any(name in s.assigns - s.uses for s in assignments)

    @property
    def is_text(self) -> bool:
        """Whether it is prose, even if it was typed into a code cell."""
        return not self.is_code or not self.code.statements and not self.code.binds
