"""The lines that nbgrader's settings put around solutions, hidden tests and mark schemes."""

import re
from typing import NamedTuple

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from traitlets.config import Config


class Block(NamedTuple):
    """As in nbgrader, any line that contains `begin` or `end` is a delimiter."""

    begin: str
    end: str

    def remove(self, text: str) -> str:
        """`text` without these blocks, or the blank lines above them."""
        begin, end = map(re.escape, self)
        return re.sub(rf"(?m)\s*^.*{begin}(?s:.*?){end}.*", "", text)

    def unwrap(self, text: str) -> str:
        """`text` without the delimiters. What lies between them stays."""
        lines = text.split("\n")
        return "\n".join(line for line in lines if self.begin not in line and self.end not in line)


class Delimiters(NamedTuple):
    solution: Block
    hidden_tests: Block
    mark_scheme: Block

    @classmethod
    def read(cls, config: Config) -> "Delimiters":
        solutions = ClearSolutions(config=config)
        tests = ClearHiddenTests(config=config)
        schemes = ClearMarkScheme(config=config)
        return cls(
            Block(solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
            Block(tests.begin_test_delimeter, tests.end_test_delimeter),
            Block(schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
        )

    def found_in(self, text: str) -> list[str]:
        """The opening delimiters in `text`, which only an instructor's source should have.

        nbgrader's defaults always count: a block that still uses them would be released whole.
        """
        return sorted({block.begin for block in (*self, *DEFAULTS) if block.begin in text})

    def unwrap(self, answer: str) -> str:
        """An answer cell as a marker reads it, with its solution and its mark scheme."""
        return self.mark_scheme.unwrap(self.solution.unwrap(answer))

    def secrets(self, answer: str) -> list[str]:
        """The content of each solution and mark scheme in an answer cell."""
        begin = f"{re.escape(self.solution.begin)}|{re.escape(self.mark_scheme.begin)}"
        end = f"{re.escape(self.solution.end)}|{re.escape(self.mark_scheme.end)}"
        found = re.findall(rf"(?m)(?:{begin}).*\n((?s:.*?))^.*(?:{end})", answer)
        return [self.unwrap(content) for content in found]  # A solution may hold a mark scheme.


DEFAULTS = Delimiters.read(Config())
