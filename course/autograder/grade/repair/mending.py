"""Mending a student's cells that have the wrong type, or were split inside a function."""

from collections.abc import Mapping
from dataclasses import replace

from autograder.code_names import analyse, seems_to_define
from autograder.grade.repair.pieces import Piece

LONGEST_REVIVED = 20_000  # characters of a text cell that may turn out to be code


def mended(
    pieces: list[Piece],
    answer_kinds: Mapping[str, str],
    tested_names: Mapping[str, set[str]],
    notes: list[str],
) -> list[Piece]:
    """Both mappings are by exercise: its answer cell's type, and the names that its tests read."""
    tested = set[str]().union(*tested_names.values())
    live = [p for p in pieces if p.is_code and not p.cell.tagged_to_skip and not p.code.error]
    unanswered = tested.difference(*(piece.code.binds for piece in live))
    found: list[Piece] = []
    for piece in pieces:
        kind = answer_kinds.get(piece.exercise, piece.cell.kind)
        if _is_old_attempt(piece, kind, tested, live):
            cell = replace(piece.cell, kind="raw") if piece.is_code else piece.cell
            piece = Piece(cell, piece.position, "added", put_aside=piece.is_code)
        elif kind != piece.cell.kind:
            notes.append(f"The answer cell of `{piece.exercise}` was turned back to {kind}.")
            piece = replace(piece, cell=replace(piece.cell, kind=kind))
        elif piece.origin == "added" and _is_code_as_text(piece, unanswered):
            notes.append("A text cell that holds an answer's code was run as code.")
            piece = replace(piece, cell=replace(piece.cell, kind="code"))
        if found and _was_split(found[-1], piece):
            notes.append("A cell that was split inside a function was joined again.")
            first = found.pop()
            source = f"{first.cell.source}\n{piece.cell.source}"
            origin = "answer" if first.exercise else "added" if not first.is_own else first.origin
            piece = replace(first, cell=replace(first.cell, source=source), origin=origin)
        found.append(piece)
    return found


def _is_old_attempt(piece: Piece, kind: str, tested: set[str], live: list[Piece]) -> bool:
    """Whether it is code that the student switched off, and has written again in another cell."""
    is_off = not piece.is_code or piece.cell.tagged_to_skip
    if kind != "code" or not is_off or piece.origin not in ("answer", "added", "stub"):
        return False
    defined = piece.code.binds | piece.code.stubs
    others = (p for p in live if p.is_own and p.exercise in ("", piece.exercise or p.exercise))
    return any(other.code.binds & (defined & tested or defined) for other in others)


def _is_code_as_text(piece: Piece, unanswered: set[str]) -> bool:
    """Whether a text cell is nothing but code for an answer that no code cell gives."""
    source = piece.cell.source
    if piece.is_code or len(source) > LONGEST_REVIVED or not seems_to_define(source) & unanswered:
        return False
    return not piece.code.error and bool(piece.code.binds & unanswered)


def _was_split(first: Piece, second: Piece) -> bool:
    head, tail = first.cell.source, second.cell.source
    if not (first.is_code and second.is_code and "def " in head):
        return False
    if first.origin in ("course", "spare") or second.origin not in ("added", "answer"):
        return False
    indented = tail.lstrip("\n")[0] in " \t"
    if not (indented or first.code.error and second.code.error):
        return False
    # An indented cell that runs alone, after a finished function, is a cell of its own.
    is_whole = "return" not in tail or tail.lstrip().startswith("def ")
    if is_whole and not second.code.error and "return " in head.rpartition('"""')[2]:
        return False
    return not analyse(f"{head}\n{tail}").error
