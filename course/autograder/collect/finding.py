"""Which file in a student's folder is the submission, and whether the folder has changed."""

import os
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.errors import NeedsPerson
from autograder.files import digest, write_whole
from autograder.repair.reading import MOST_MEGABYTES, read_cells
from autograder.repair.rebuild import Rebuilder, Submission

MOST_NOTEBOOKS = 20
TIMESTAMP = "timestamp.txt"
# `nbgrader collect` writes these, and `nbgrader release_feedback` needs them beside the feedback.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")
# Files that may hold a student's work, and that nothing here can grade.
OTHER_WORK = (".py", ".html", ".pdf", ".doc", ".docx", ".zip", ".rar", ".7z", ".tar", ".gz")
RELEASED_FOLDERS = ("linreg", "feedback")


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def is_hidden_folder(name: str) -> bool:
    return name.startswith((".", "__"))


def _files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks, and the other files that may hold work."""
    notebooks, others = [], []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden_folder(name)]
        for name in (name for name in names if not name.startswith(".")):
            if is_notebook(name):
                notebooks.append(Path(parent, name))
            elif name.lower().endswith(OTHER_WORK):
                others.append(Path(parent, name))
    own = (f for f in others if set(f.relative_to(folder).parts).isdisjoint(RELEASED_FOLDERS))
    return sorted(notebooks), sorted(own)


def find_submission(folder: Path, rebuilder: Rebuilder) -> Submission:
    """The notebook with the expected name, unless it is untouched and one other has work in it."""
    paths, other_work = _files(folder)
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


def submitted_at(folder: Path) -> datetime | None:
    """The time of submission in UTC, if one is known."""
    try:
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    except FileNotFoundError:
        return None
    except (ValueError, OverflowError) as error:
        raise NeedsPerson(f"{TIMESTAMP} does not hold a date and time") from error


def copy_receipts(source: Path, destination: Path) -> None:
    for name in RECEIPTS:
        if (source / name).is_file():
            write_whole(destination / name, (source / name).read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)


def _inputs(folder: Path) -> list[Path]:
    notebooks, other_work = _files(folder)
    return notebooks + other_work + [f for name in RECEIPTS if (f := folder / name).is_file()]


def stamp(folder: Path) -> str:
    """Quick to compute. While it stays the same, so does `fingerprint`."""
    stats = ((str(file), file.lstat()) for file in _inputs(folder))
    return digest(*(f"{name} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in stats))


def fingerprint(folder: Path) -> str:
    def content(file: Path) -> bytes:
        if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
            return b""
        with file.open("rb") as stream:
            return stream.read(min(file.stat().st_size, MOST_MEGABYTES * 2**20 + 1))

    return digest(*(digest(f.relative_to(folder).as_posix(), content(f)) for f in _inputs(folder)))
