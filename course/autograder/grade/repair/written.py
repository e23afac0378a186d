"""Finding the answers that a person marks among a student's cells."""

from autograder.exercises import Exercise
from autograder.grade.repair.aligning import Aligner
from autograder.grade.repair.pieces import Piece


def written_answers(aligner: Aligner, pieces: list[Piece]) -> dict[str, list[Piece]]:
    """By exercise. A surely blank one has no entry, and `[]` means that a person must look."""
    plain = aligner.assignment.plain
    questions = [exercise for exercise in aligner.exercises if exercise.kind == "written"]
    # In a lesson these answers are only text, while a plain assignment's may be code.
    own = [piece for piece in pieces if piece.is_own]
    found = {
        q.name: [p for p in own if p.exercise == q.name and (plain or p.is_text)] for q in questions
    }
    answers = {name: cells for name, cells in found.items() if cells}
    in_place = {piece for cells in answers.values() for piece in cells}
    strays = [piece for piece in own if piece.origin != "answer" and piece not in in_place]
    for question in (q for q in questions if q.name not in answers):
        is_task = not question.stub  # which may be done anywhere
        # If its cell is gone, it may have been merged into another answer.
        is_gone = not any(p.exercise == question.name and p.cell.source for p in pieces)
        if is_task or _may_hold_it(strays, question, aligner) or (in_place and is_gone):
            answers[question.name] = _in_prose_nearby(strays, question, aligner)
    return answers


def _may_hold_it(strays: list[Piece], question: Exercise, aligner: Aligner) -> bool:
    if not aligner.assignment.plain:
        near = range(question.position - 1, question.position + 2)
        return any(p.position in near or (p.origin == "added" and p.is_text) for p in strays)
    # A plain assignment's first cells often take the student's name, so those are passed over.
    above = (e.position for e in aligner.exercises if e.position < question.position)
    start = max(above, default=-2)
    return any(p.position > start and (p.origin == "added" or not p.is_code) for p in strays)


def _in_prose_nearby(strays: list[Piece], question: Exercise, aligner: Aligner) -> list[Piece]:
    """Text that was typed into the question, or into the paragraph below the answer's cell."""
    places = {question.position - 1, question.position + 1} - {-1}
    near = (piece for piece in strays if piece.position in places and not piece.is_code)
    return [piece for piece in near if aligner.cells[piece.position].cell_type == "markdown"]
