"""Which file in a student's folder is the submission."""

import re
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.errors import NeedsPerson
from autograder.grade.repair.course_text import CourseText
from autograder.grade.repair.reading import Cell, read_cells
from autograder.grade.repair.rebuild import Rebuilder, Submission
from autograder.store.folders import OTHER_WORK, file_content, work_files

MOST_NOTEBOOKS = 20
HIDDEN_TEST = re.compile(r"^@hidden\(", re.MULTILINE)


class Found(NamedTuple):
    submission: Submission
    never_had: list[str]  # the exercises that were added after the student's release


def submitted_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks, of which there is at least one, and the other files."""
    paths, others = work_files(folder)
    if not 0 < len(paths) <= MOST_NOTEBOOKS:
        names = ", ".join(sorted(file.name for file in folder.iterdir())[:5]) or "nothing"
        many = f"more than {MOST_NOTEBOOKS} notebooks" if paths else "no notebook"
        raise NeedsPerson(f"the folder has {many}; it holds {names}")
    return paths, others


def may_hold_work(file: Path, assignment: Assignment) -> bool:
    """Whether it is a document, a script or an archive, or a notebook or code by another name."""
    if (assignment.path.parent / file.name).is_file():
        return False
    signs = ['"cell_type"', *(f"def {e.name.rpartition('/')[2]}(" for e in assignment.coded)]
    text = file_content(file).replace(b"\0", b"").decode(errors="replace")  # UTF-16 too
    return file.name.lower().endswith(OTHER_WORK) or any(sign in text for sign in signs)


def doubts_of_origin(cells: list[Cell], assignment: Assignment) -> list[str]:
    if any(assignment.delimiters.found_in(c.source) or HIDDEN_TEST.search(c.source) for c in cells):
        return ["the notebook holds markers or hidden tests that only the instructor's source has"]
    return []


def find_submission(folder: Path, rebuilder: Rebuilder, course_text: CourseText) -> Found:
    """The notebook with the expected name, unless it is untouched and one other has work in it."""
    paths, others = submitted_files(folder)
    expected = folder / rebuilder.assignment.path.name
    candidates: dict[Path, Submission] = {}
    never_had: dict[Path, list[str]] = {}
    unreadable, foreign = [], []
    for path in sorted(paths, key=lambda path: path != expected):
        try:
            cells, notes = read_cells(path)
        except NeedsPerson as cause:
            if path == expected:
                raise
            unreadable.append(str(cause))
            continue
        try:
            candidates[path] = rebuilder.rebuild([*course_text.separate(cells)])
        except NeedsPerson as cause:
            foreign.append(f"{path.name}: {cause}")
            continue
        candidates[path].notes[:0] = notes
        candidates[path].doubts += doubts_of_origin(cells, rebuilder.assignment)
        never_had[path] = course_text.never_had(cells)
    worked = {path: found for path, found in candidates.items() if found.work}
    if expected not in worked and len({tuple(found.work) for found in worked.values()}) > 1:
        names = " and ".join(str(path.relative_to(folder)) for path in worked)
        raise NeedsPerson(f"{names} hold different work: name the one that counts {expected.name}")
    if not worked and (unreadable or not candidates):
        raise NeedsPerson("; ".join(unreadable or foreign))
    if not worked and (
        elsewhere := [f.name for f in others if may_hold_work(f, rebuilder.assignment)]
    ):
        raise NeedsPerson(f"the notebook is untouched, but the work may be in {elsewhere[0]}")
    path, submission = next(iter((worked or candidates).items()))
    if path not in (expected, folder / rebuilder.assignment.standalone_name):
        submission.notes.insert(0, f"{path.relative_to(folder)} was graded as {expected.name}.")
    if unused := [str(other.relative_to(folder)) for other in paths if other != path]:
        submission.notes.append(f"Other notebooks were not graded: {', '.join(unused)}.")
    for other, rival in worked.items():
        if other != path:
            _compare(submission, rival, str(other.relative_to(folder)), expected.name)
    return Found(submission, never_had[path])


def _compare(graded: Submission, rival: Submission, file: str, expected: str) -> None:
    """Note where a notebook that is not graded might earn more. Most are only earlier drafts."""
    remedy = f"if that is the one that counts, name it {expected}"
    for name in rival.answers:
        if graded.code_behind(name) != rival.code_behind(name):
            graded.rivals[name] = f"{file} holds another answer: {remedy}"
    if any(
        _length(cells) > _length(graded.written.get(k, [])) for k, cells in rival.written.items()
    ):
        graded.doubts.append(f"{file} holds a longer written answer: {remedy}")


def _length(cells: list[Cell]) -> int:
    return sum(len(cell.source.strip()) for cell in cells)
