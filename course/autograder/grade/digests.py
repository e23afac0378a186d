"""Digests of a student's answers. A manual mark or a settled flag lasts until these change."""

from autograder.exercises import Exercise
from autograder.files import digest
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.submission import Submission, names_file, words_in


def answer_digest(submission: Submission, exercise: Exercise) -> str:
    """A digest of the answer's cells. For code, a dot and its `code_digest` follow."""
    pieces = [piece for piece in submission.answers.get(exercise.name, []) if piece.is_own]
    if exercise.kind == "written" and not any(p.is_code and not p.is_text for p in pieces):
        return _cells_digest(pieces or _possible_answers(submission))
    return f"{_cells_digest(pieces)}.{code_digest(submission, exercise)}"


def code_digest(submission: Submission, exercise: Exercise) -> str:
    """A digest of the student's statements that an answer depends on, and the files they name."""
    statements = submission.statements_behind(exercise)
    words = words_in(statements) if submission.files else set()
    files = (content for name, content in submission.files.items() if names_file(words, name))
    return digest(*(statement.text for statement in statements), *files)


def _possible_answers(submission: Submission) -> list[Piece]:
    """Where the marker looks for a written answer that was not found in its place."""
    if submission.assignment.plain:
        return submission.own
    answers = {piece for found in submission.answers.values() for piece in found}
    return [p for p in submission.own if p.origin == "added" and not p.is_code and p not in answers]


def _cells_digest(pieces: list[Piece]) -> str:
    # Spacing matters only in code.
    texts = (
        " ".join(p.cell.source.split()) if p.is_text else p.cell.source.strip() for p in pieces
    )
    return digest(" ".join(texts), *(str(p.cell.attachments) for p in pieces if p.cell.attachments))
