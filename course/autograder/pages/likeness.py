"""Work that is so alike that a person may want to look. It never changes a mark.

Texts are compared by their phrases, which are their runs of three words. Formulas, code and the
question's own phrases are left out, since honest answers have those in common.
"""

import html
import re
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from autograder.assignment import Assignment
from autograder.bank import read_bank
from autograder.exercises import Exercise, split_sample
from autograder.files import digest
from autograder.pages.markup import safe_html
from autograder.store.folders import WORK

FEWEST_PHRASES = 15  # in common; a very short answer can match by chance
LEAST_SHARE = 0.55  # of the shorter text's phrases must be in the other
# Identical notebooks with no written answer are listed only with this much original code.
FEWEST_CODE_WORDS = 40
# Comparing every pair would be too slow, so an index by phrase picks the likely matches.
LONGEST = 100_000  # characters of an answer's HTML that are read
INDEXED_PHRASES = 40  # of each answer
ANSWERS_PER_PHRASE = 30  # in the index
CANDIDATES = 3  # compared in full with each answer

_NOT_PROSE = re.compile(r"<(math|code)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
_WORD = re.compile(r"\w+(?:[.,']\w+)*")


class Alike(NamedTuple):
    what: str
    exercise: Exercise | None
    students: list[str]


def phrases(shown: str) -> set[int]:
    """A checksum of each run of three words in this HTML."""
    prose = html.unescape(_NOT_PROSE.sub(" ", re.sub(r"<img[^>]*>", "", shown)[:LONGEST]))
    words = _WORD.findall(prose.casefold().replace("’", "'"))
    runs = zip(words, words[1:], words[2:], strict=False)
    return {zlib.crc32(" ".join(run).encode()) for run in runs}


def _are_alike(shared: int, *sizes: int) -> bool:
    return shared >= max(FEWEST_PHRASES, LEAST_SHARE * min(sizes))


class Question:
    """The answers to one written question, sorted into groups as they are added."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.copied_sample: list[str] = []
        self._in_question = phrases(safe_html(f"{exercise.question}\n\n{exercise.stub}"))
        sample, _ = split_sample(exercise.solution)
        texts = {exercise.solution, sample} - {""}
        self._samples = [phrases(safe_html(text)) - self._in_question for text in texts]
        self._answers: dict[str, array[int]] = {}
        self._by_phrase: dict[int, list[str]] = defaultdict(list)
        self._group_of: dict[str, list[str]] = {}

    def add(self, student: str, shown: str) -> bool:
        """Put the answer in its group. Returns False if it is too short to compare."""
        own = phrases(shown) - self._in_question
        if len(own) < FEWEST_PHRASES:
            return False
        if any(_are_alike(len(own & sample), len(own), len(sample)) for sample in self._samples):
            self.copied_sample.append(student)
            return True
        ordered = sorted(own)
        hits = Counter(other for key in ordered for other in self._by_phrase.get(key, ()))
        group = []
        for other, _ in hits.most_common(CANDIDATES):
            theirs = self._answers[other]
            if _are_alike(len(own.intersection(theirs)), len(own), len(theirs)):
                group = self._group_of[other]
                break
        group.append(student)
        self._group_of[student], self._answers[student] = group, array("L", ordered)
        for key in ordered[:INDEXED_PHRASES]:
            if len(self._by_phrase[key]) < ANSWERS_PER_PHRASE:
                self._by_phrase[key].append(student)
        return True

    @property
    def groups(self) -> list[list[str]]:
        return [group for first, group in self._group_of.items() if group[1:] and group[0] == first]


def find_alike(
    assignment: Assignment, work: Iterable[tuple[str, list[dict[str, Any]]]]
) -> list[Alike]:
    """The groups of students to look at. `work` pairs each student with the cells they wrote."""
    questions = [Question(e) for e in assignment.exercises.values() if e.kind == "written"]
    known, notebooks = _known_lines(assignment), defaultdict(list)
    for student, cells in work:
        sources = ["".join(cell["source"]).strip() for cell in cells]
        prose, code = defaultdict[str, str](str), set[str]()
        for cell, source in zip(cells, sources, strict=True):
            if cell["cell_type"] == "code":
                code |= _lines(source)
            else:
                prose[cell["metadata"][WORK]] += source
        answered = [question.add(student, prose[question.exercise.name]) for question in questions]
        if any(answered) or len(_WORD.findall(" ".join(code - known))) >= FEWEST_CODE_WORDS:
            notebooks[digest(*sources)].append(student)
    found = [Alike("Identical notebooks", None, same) for same in notebooks.values() if same[1:]]
    notebook_of = {student: key for key, same in notebooks.items() for student in same}
    for question in questions:
        groups = (group for group in question.groups if len({*map(notebook_of.get, group)}) > 1)
        found += [Alike("Near-identical answers", question.exercise, group) for group in groups]
        if question.copied_sample:
            found.append(Alike("Like the sample answer", question.exercise, question.copied_sample))
    return found


def _lines(code: str) -> set[str]:
    return {" ".join(line.split()) for line in code.splitlines()}


def _known_lines(assignment: Assignment) -> set[str]:
    """The course's code, and the usual right and wrong answers: anyone may come to write these."""
    bank = read_bank(assignment)
    sources = [answer.source for answer in (*bank.right, *bank.wrong)]
    for notebook in assignment.notebooks:
        sources += [cell.source for cell in (*notebook.whole.cells, *notebook.released.cells)]
    return _lines("\n".join(sources))
