"""Finding the written answers among a submission's cells."""

from autograder.assignment import Assignment
from autograder.grade.repair.code import analyse
from autograder.grade.repair.matching import Piece
from autograder.grade.repair.reading import Cell


def split_written(
    assignment: Assignment, pieces: list[Piece]
) -> tuple[dict[str, list[Cell]], list[Piece]]:
    """A written answer is its own cell, and any text that the student put next to it."""
    questions = [e for e in assignment.exercises.values() if e.kind == "written"]
    places = {place: e for e in questions for place in (e.position - 1, e.position)}
    written: dict[str, list[Cell]] = {}
    others, stubs = [], set()
    for piece in pieces:
        question = places.get(piece.after)
        if question and piece.cell.source.strip() == question.stub:
            stubs.add(question.name)
        elif question and _is_text(piece) and piece.origin == "student":
            written.setdefault(question.name, []).append(piece.cell)
        else:
            others.append(piece)
    for question in (q for q in questions if q.name not in written):
        around = range(question.position - 1, question.position + 2)
        nearby = [p for p in others if p.after in around and _is_added(p)]
        stray = any(p.origin == "student" and _is_added(p) and _is_text(p) for p in others)
        # The answer may be in the lesson's next cell or somewhere else, so a person should look.
        if nearby or stray or written and question.name not in stubs:
            cells = assignment.released.cells
            beside_prose = (p for p in nearby if cells[p.after].cell_type == "markdown")
            written[question.name] = [p.cell for p in beside_prose if p.cell.kind != "code"]
    return written, others


def _is_added(piece: Piece) -> bool:
    return piece.origin != "course" and not piece.answers


def _is_text(piece: Piece) -> bool:
    """Whether the cell is prose, even if it was typed into a code cell."""
    if piece.cell.kind != "code":
        return True
    code = analyse(piece.cell.source)
    return code.is_empty and not code.binds
