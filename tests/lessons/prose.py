"""The numbers in a lesson's prose, so that tests can check them without quoting a word.

A test recomputes the numbers of one place, formats them as the lesson does, and lists them:

    LESSON = Lesson("03-losses")

    LESSON.section(1).states(f"{slope:.2f}", f"{rss:,.0f}", f"{share:.0%}", len(rows))
    LESSON.exercise("q_median_shift").states(*(f"{demand:,}" for demand in days.y))
    LESSON.section(2).prints(f"{rmse:,.0f}")
    assert LESSON.answer("q_median_shift") == shift

`states` fails if a listed number is missing, and if the place holds a number that is not listed.
So one call lists all the numbers of a place, and changing one of two mentions fails too. Only
whole numbers of one digit may go unlisted, as every formula has some. To guard one that occurs
more than once, list it once for each mention: a number must occur as often as it is listed.

A number is a whole token with its sign, commas and decimals: 1.0 is not 1.00, nor part of 21.0.
"−" reads as "-", LaTeX's "{,}" as ",", the words "two" to "twenty" as digits, and "%" is ignored.
Headings, links' addresses, list markers, a rubric's points and references such as "notebook 2"
or "Hint 1" hold no numbers.
"""

import ast
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import nbformat

SOURCE = Path(__file__).parents[2] / "source"

SECTION = re.compile(r"## (\d+)\.")
EXERCISE = re.compile(r"### (Exercise|Question|Written answer) ")
BEFORE_HEADING = re.compile(r"^(?=##+ )", re.MULTILINE)
NUMBER = re.compile(r"(?:(?<![\w)}\]-])-)?(?<![\w.])\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
LABELS = re.compile(
    r"^#+ .*|^ *\d+\. |^- \d+: |\]\(\S+\)|\b(?:notebook|section|hint|exercise|question)s? \d+",
    re.MULTILINE | re.IGNORECASE,
)
WORDS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
DIGITS = {word: str(value) for value, word in enumerate(WORDS.split(), start=2)}


def numbers(text):
    """How often each number occurs in a text."""
    text = text.replace("−", "-").replace("{,}", ",")
    text = re.sub(r"[A-Za-z]+", lambda word: DIGITS.get(word[0].lower(), word[0]), text)
    return Counter(NUMBER.findall(text))


def listed(values):
    return numbers(" ".join(map(str, values)))


@dataclass
class Place:
    """The Markdown of one part of a lesson, and the stored text output of its code cells."""

    prose: str = ""
    output: str = ""

    def states(self, *values):
        """Assert that the prose holds these numbers and, single digits aside, no others."""
        found, expected = numbers(LABELS.sub(" ", self.prose)), listed(values)
        missing = list((expected - found).elements())
        unlisted = [number for number in found if number not in expected and len(number) > 1]
        assert not missing and not unlisted, f"not in the prose: {missing}; not listed: {unlisted}"

    def prints(self, *values):
        """Assert that the output holds these numbers. nbval guards the rest of it."""
        missing = list((listed(values) - numbers(self.output)).elements())
        assert not missing, f"not printed: {missing}"


class Assignment:
    """The source notebook of an assignment, such as "03-losses", divided into places."""

    def __init__(self, assignment):
        (path,) = (SOURCE / assignment).glob("*.ipynb")
        self.cells = nbformat.read(path, 4).cells
        self._sections, self._exercises = defaultdict(Place), {}
        section = place = self._sections[0]
        for cell in self.cells:
            if cell.cell_type == "markdown":
                for part in BEFORE_HEADING.split(cell.source):
                    if heading := SECTION.match(part):
                        section = place = self._sections[int(heading[1])]
                    elif EXERCISE.match(part):
                        place = Place()
                    place.prose += part + "\n"
            for output in cell.get("outputs", []):
                section.output += output.get("text") or output["data"].get("text/plain", "")
                section.output += "\n"
            if cell.metadata.get("nbgrader", {}).get("solution"):
                self._exercises[cell.metadata.nbgrader.grade_id] = place
                place = section

    def section(self, number):
        """From the heading `## number.` to the next numbered one, less the exercises' own prose.

        Section 0 is the opening. Every code cell's output belongs to its section.
        """
        assert number in self._sections, f"no section {number}"
        return self._sections[number]

    def exercise(self, grade_id):
        """From an exercise's or question's heading to its answer cell, a rubric included."""
        return self._exercises[grade_id]

    def source(self, grade_id):
        """The text of the cell with this grade_id."""
        (cell,) = (
            cell
            for cell in self.cells
            if cell.metadata.get("nbgrader", {}).get("grade_id") == grade_id
        )
        return cell.source

    def answer(self, grade_id):
        """The model answer to a question: the last value that its cell assigns."""
        return ast.literal_eval(ast.parse(self.source(grade_id)).body[-1].value)
