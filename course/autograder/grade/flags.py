"""Every reason why a person must confirm a submission's scores, and how the record keeps them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from autograder.files import digest
from autograder.grade.digests import answer_digest, code_digest
from autograder.grade.finding import Found
from autograder.grade.judge.departures import departure_doubts
from autograder.grade.judge.verdicts import Doubt, Judgement
from autograder.grade.repair.submission import Submission
from autograder.store.records import FLAG, Record

HIDDEN_TEST = re.compile(r"^@hidden\(", re.MULTILINE)


def doubts(
    found: Found, judgement: Judgement, overruled_files: list[str], absent: list[str]
) -> Iterator[Doubt]:
    """The doubts about one notebook. `absent` names the notebooks that were not handed in."""
    submission = found.submission
    text = "\n".join(cell.source for cell in submission.cells)
    if submission.assignment.delimiters.found_in(text) or HIDDEN_TEST.search(text):
        yield Doubt(
            "the notebook holds markers or hidden tests that only the instructor's source has"
        )
    if found.elsewhere:
        yield Doubt(
            f"{submission.aligner.source.path.name} is missing or untouched, but {found.elsewhere}"
        )
    yield from judgement.doubts
    yield from departure_doubts(submission, judgement, overruled_files)
    for file, rival in found.rivals.items():
        yield from _of_rival(submission, judgement, file, rival)
        if absent:
            yield Doubt(f"{file} holds other work: if it is {' or '.join(absent)}, name it so")


def _of_rival(
    graded: Submission, judgement: Judgement, file: str, rival: Submission
) -> Iterator[Doubt]:
    """Doubts only where an ungraded notebook might earn more, since most are earlier drafts."""
    remedy = f"if that is the one that counts, name it {graded.aligner.source.path.name}"
    for exercise in (e for e in graded.exercises if e.name in rival.answers):
        name = exercise.name
        if exercise.kind == "written":
            if _length(rival, name) > _length(graded, name):
                both = answer_digest(graded, exercise) + answer_digest(rival, exercise)
                yield Doubt(f"{file} holds a longer written answer: {remedy}", name, evidence=both)
        elif judgement.lost_points(exercise) and code_digest(graded, exercise) != code_digest(
            rival, exercise
        ):
            yield Doubt(f"{file} holds another answer: {remedy}", name, effect="lost points")


def _length(submission: Submission, exercise: str) -> int:
    return sum(len(piece.cell.source.strip()) for piece in submission.answers.get(exercise, []))


def record_doubts(record: Record, found: list[Doubt], submissions: list[Submission]) -> None:
    """Store each doubt's sentence, and a digest of the code and scores that it is about.

    A flag that a person has settled is raised again only when a new digest appears.
    """
    if not found:
        return
    states = {
        e.name: digest(code_digest(each, e), repr([record.scores[cell] for cell in e.graded_cells]))
        for each in submissions
        for e in each.exercises
    }
    about = {
        digest(d.cause, d.evidence, d.exercise, states.get(d.exercise, repr(states))) for d in found
    }
    record.answer_digests[FLAG] = " ".join(sorted(about))
    affected = defaultdict[tuple[str, str], list[str]](list)
    for doubt in dict.fromkeys(found):
        cause = f"{doubt.cause} ({doubt.detail})" if doubt.detail else doubt.cause
        affected[doubt.effect, cause].append(f"`{doubt.exercise}`")
    record.doubts = [
        f"{', '.join(names)} {effect}, and {cause}" if effect else cause
        for (effect, cause), names in affected.items()
    ]
