"""Which file in a student's folder is the submission."""

from pathlib import Path

from autograder.errors import NeedsPerson
from autograder.grade.repair.reading import read_cells
from autograder.grade.repair.rebuild import Rebuilder, Submission
from autograder.store.folders import work_files

MOST_NOTEBOOKS = 20


def find_submission(folder: Path, rebuilder: Rebuilder) -> Submission:
    """The notebook with the expected name, unless it is untouched and one other has work in it."""
    paths, other_work = work_files(folder)
    expected = folder / rebuilder.lesson.path.name
    if not 0 < len(paths) <= MOST_NOTEBOOKS:
        names = ", ".join(sorted(file.name for file in folder.iterdir())[:5]) or "nothing"
        many = f"more than {MOST_NOTEBOOKS} notebooks" if paths else "no notebook"
        raise NeedsPerson(f"the folder has {many}; it holds {names}")
    candidates: dict[Path, Submission] = {}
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
            candidates[path] = rebuilder.rebuild(cells)
        except NeedsPerson as cause:
            foreign.append(f"{path.name}: {cause}")
            continue
        candidates[path].notes[:0] = notes
        if path == expected and candidates[path].work:
            break
    worked = {path: found for path, found in candidates.items() if found.work}
    if len({tuple(found.work) for found in worked.values()}) > 1:
        names = " and ".join(str(path.relative_to(folder)) for path in worked)
        raise NeedsPerson(f"{names} hold different work: name the one that counts {expected.name}")
    if not worked and (unreadable or not candidates):
        raise NeedsPerson("; ".join(unreadable or foreign))
    if not worked and other_work:
        raise NeedsPerson(f"the notebook is untouched, but the work may be in {other_work[0].name}")
    path, submission = next(iter((worked or candidates).items()))
    if path != expected:
        submission.notes.insert(0, f"{path.relative_to(folder)} was graded as {expected.name}.")
    if others := [str(other.relative_to(folder)) for other in paths if other != path]:
        submission.notes.append(f"Other notebooks were not graded: {', '.join(others)}.")
    return submission
