"""Digests of a student's answers. A manual mark or a settled flag lasts until these change."""

from autograder.exercises import Exercise
from autograder.files import digest
from autograder.grade.repair.dependencies import names_file
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.submission import Submission


def answer_digest(submission: Submission, exercise: Exercise) -> str:
    """A digest of the answer's cells. After a dot comes one of any code or files behind them."""
    pieces = [piece for piece in submission.answers.get(exercise.name, []) if piece.is_own]
    if exercise.kind != "written" or not all(piece.is_text for piece in pieces):
        return f"{_cells_digest(pieces)}.{code_digest(submission, exercise)}"
    text = "".join(piece.cell.source for piece in pieces)
    pictures = [content for name, content in submission.files.items() if name in text]
    cells = _cells_digest(pieces or _possible_answers(submission))
    return f"{cells}.{digest(*pictures)}" if pictures else cells


def code_digest(submission: Submission, exercise: Exercise) -> str:
    """A digest of the student's statements that an answer depends on, and the files they name."""
    behind = submission.own_statements_behind(exercise)
    files = (content for name, content in submission.files.items() if names_file(behind, name))
    # To import again what the course imports changes nothing.
    texts = (s.text for s in behind if not s.assigns or not s.assigns <= submission.course_imports)
    return digest(*texts, *files)


def _possible_answers(submission: Submission) -> list[Piece]:
    """Where the marker looks for a written answer that was not found in its place."""
    if submission.assignment.plain:
        return submission.own
    answering = submission.answering
    return [
        p for p in submission.own if p.origin == "added" and not p.is_code and p not in answering
    ]


def _cells_digest(pieces: list[Piece]) -> str:
    # Spacing matters only in code.
    texts = (
        " ".join(p.cell.source.split()) if p.is_text else p.cell.source.strip() for p in pieces
    )
    return digest(" ".join(texts), *(str(p.cell.attachments) for p in pieces if p.cell.attachments))
