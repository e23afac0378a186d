"""Which of a student's files is which of a plain assignment's notebooks."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.errors import NeedsPerson
from autograder.grade.plain.arranging import Arranger
from autograder.grade.repair.reading import Cell, read_cells, signs_of


class Chosen(NamedTuple):
    path: Path | None
    cells: list[Cell]
    rival: str = ""  # the name of another file that holds other work


def assign_notebooks(
    paths: list[Path], arrangers: list[Arranger]
) -> tuple[dict[str, Chosen], list[str]]:
    """The file and cells for each notebook's name, and why any other file could not be read.

    The file with the expected name counts, unless it is untouched and one other has work in it.
    """
    candidates: dict[Arranger, dict[Path, list[Cell]]] = {arranger: {} for arranger in arrangers}
    unreadable = []
    for path in paths:
        try:
            cells, _ = read_cells(path)
        except NeedsPerson as cause:
            if any(path.name == arranger.source.path.name for arranger in arrangers):
                raise
            unreadable.append(str(cause))
            continue
        if best := _most_alike(path, cells, arrangers, {each.name for each in paths}):
            candidates[best][path] = cells
    found = {a.source.name: _chosen(a, files) for a, files in candidates.items() if files}
    return found, unreadable


def _most_alike(
    path: Path, cells: list[Cell], arrangers: list[Arranger], names: set[str]
) -> Arranger | None:
    """The notebook that this file is. `names` are those of all the student's files."""
    signs = signs_of(cells)
    counts = {a: count for a in arrangers if (count := len(a.signs & signs))}
    closest = _best(counts)
    # Cells pasted in from a longer notebook may outnumber the file's own.
    fullest = _best({a: count / len(a.signs) for a, count in counts.items()})
    for arranger in fullest + closest:
        if arranger.source.path.name == path.name:
            return arranger
    unnamed = [a for a in closest if a.source.path.name not in names]
    if len(unnamed) > 1:
        either = " or ".join(arranger.source.path.name for arranger in unnamed)
        raise NeedsPerson(f"{path.name} could be {either}: give it the right name")
    return next(iter(unnamed or closest), None)


def _best(scores: Mapping[Arranger, float]) -> list[Arranger]:
    highest = max(scores.values(), default=0)
    return [arranger for arranger in scores if scores[arranger] == highest]


def _chosen(arranger: Arranger, files: dict[Path, list[Cell]]) -> Chosen:
    expected = arranger.source.path.name
    by_work: dict[tuple[str, ...], Path] = {}
    for path in sorted(files, key=lambda path: (path.name != expected, len(path.parts))):
        work = tuple(cell.source for cell in arranger.arrange(files[path])[0] if cell.own)
        by_work.setdefault(work, path)
    worked = [path for work, path in by_work.items() if work] or [by_work[()]]
    if len(worked) > 1 and worked[0].name != expected:
        names = " and ".join(path.name for path in worked)
        raise NeedsPerson(f"{names} hold different work: name the one that counts {expected}")
    return Chosen(worked[0], files[worked[0]], "".join(path.name for path in worked[1:2]))
