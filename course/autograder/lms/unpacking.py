"""Copying one attempt out of a download, and saying what became of each file."""

import contextlib
import itertools
import json
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from nbgrader.utils import is_solution, is_task

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import NeedsPerson, UserError
from autograder.grade.repair.reading import read_cells, signs_of
from autograder.lms.archives import Entry, Refused, is_clutter, opened
from autograder.lms.downloads import PLAIN, Attempt, is_zip
from autograder.source_notebook import grade_id
from autograder.store.folders import RECEIPTS, file_content, is_notebook

MOST_MEGABYTES = 300  # of one attempt
MOST_ZIPPED_FILES = 50_000  # of one attempt: a student's zip may hold a whole Python environment
MOST_NESTING = 2  # zips within a download
CANVAS_SUFFIX = re.compile(r"(?<=.)-\d\d?(?=\.\w+$)")  # the -1 of mine-1.py
CLUTTER = "hidden file, checkpoint or system clutter"


class FileOutcome(NamedTuple):
    file: str
    result: Literal["taken", "superseded", "left"]
    reason: str = ""
    assignment_id: str = ""  # for a notebook, the assignment that it belongs to
    trouble: bool = False  # work may be lost unless somebody looks


class Recogniser:
    """Recognises the release's own files, and which assignment a notebook belongs to."""

    def __init__(self, course: Course, assignment_id: str) -> None:
        self._assignment_id = assignment_id
        # The assignment being imported comes first, so that it wins a tie.
        self._signs = {assignment_id: _signs_of_assignment(course.assignment(assignment_id))}
        for other in (name for name in course.assignment_ids() if name != assignment_id):
            with contextlib.suppress(UserError, OSError):  # It may be an unfinished draft.
                self._signs[other] = _signs_of_assignment(course.assignment(other))
        released = (file for file in (course.release / assignment_id).rglob("*") if file.is_file())
        self._kit = {(f.name, f.read_bytes()) for f in released if not is_notebook(f.name)}
        self._kit_sizes = {(name, len(content)) for name, content in self._kit}

    def is_released(self, name: str, entry: Entry) -> bool:
        return (name, entry.size) in self._kit_sizes and (name, entry.read(entry.size)) in self._kit

    def notebook(self, path: Path, name: str) -> FileOutcome:
        if not (owner := self._owner(_cell_ids(path))):
            try:  # It has lost its metadata, so it is known by its text and by what it defines.
                cells, _ = read_cells(path)
            except NeedsPerson as cause:
                return FileOutcome(name, "left", f"unreadable: {cause}", trouble=True)
            owner = self._owner(signs_of(cells))
        if not owner:
            return FileOutcome(name, "left", "a notebook with none of the course's exercises")
        if owner != self._assignment_id:
            return FileOutcome(name, "left", f"a notebook of {owner}", owner, trouble=True)
        return FileOutcome(name, "taken", "a notebook", owner)

    def _owner(self, found: set[str]) -> str:
        owner, signs = max(self._signs.items(), key=lambda item: len(item[1] & found))
        return owner if signs & found else ""


def _signs_of_assignment(assignment: Assignment) -> set[str]:
    """What identifies its notebooks: the answers' IDs and, if it is plain, the cells' text."""
    cells = [cell for source in assignment.notebooks for cell in source.released.cells]
    texts = {cell.source.strip() for cell in cells if assignment.plain and not is_solution(cell)}
    return {grade_id(cell) for cell in cells if is_solution(cell) or is_task(cell)} | texts - {""}


def _cell_ids(path: Path) -> set[str]:
    """The grade_ids of an undamaged notebook. This is much quicker than `read_cells`."""
    try:
        cells = json.loads(file_content(path))["cells"]
        return {cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()


class Unpacker:
    """Unpacks one attempt, and keeps it within the limits on size."""

    def __init__(self, recogniser: Recogniser, system: str) -> None:
        self._recogniser, self._system = recogniser, system
        # In an LMS's download, a file called timestamp.txt is the student's own.
        self._trust_receipts = system == PLAIN
        self.bytes_used = self._zipped_files = 0

    def unpack(self, attempt: Attempt, folder: Path) -> list[FileOutcome]:
        folder.mkdir(parents=True)
        outcomes = []
        repeats = Counter(path for path, _ in attempt.files)
        # Notebooks first, so that other files cannot use up the size limit before them.
        for path, entry in sorted(attempt.files, key=lambda file: not is_notebook(file[0][-1])):
            if repeats[path] > 1:  # Move both aside, or `grade` would silently prefer one.
                path = ("same name", *path)
            if path[0].casefold() not in RECEIPTS:
                outcomes += self._file(entry, entry.name, path, folder, nesting=0)
            elif self._trust_receipts and path[0] in RECEIPTS and entry.size < 1000:
                entry.copy_to(folder.joinpath(*path))
                outcomes.append(FileOutcome(entry.name, "taken", "nbgrader's receipt"))
            else:
                outcomes.append(
                    FileOutcome(entry.name, "left", "named like one of nbgrader's receipts")
                )
        if self._system == "Canvas":
            self._copy_to_original_names(folder)
        return outcomes

    def _copy_to_original_names(self, folder: Path) -> None:
        """Canvas renames a resubmitted `mine.py` to `mine-1.py`, where `import mine` misses it.

        The student may have chosen such a name themselves, so the file keeps that name too.
        """
        files = (f for f in folder.iterdir() if f.is_file() and not is_notebook(f.name))
        originals = {file: CANVAS_SUFFIX.sub("", file.name) for file in files}
        claims = Counter(name.casefold() for name in (*originals.values(), *RECEIPTS))
        for file, name in originals.items():
            if claims[name.casefold()] == 1 and not (folder / name).exists():
                self.bytes_used += file.stat().st_size
                shutil.copyfile(file, folder / name)

    def _file(
        self, entry: Entry, name: str, path: tuple[str, ...], folder: Path, nesting: int
    ) -> list[FileOutcome]:
        if is_clutter(path):
            return [FileOutcome(name, "left", CLUTTER)]
        if self._recogniser.is_released(path[-1], entry):
            return [FileOutcome(name, "left", "one of the release's own files")]
        if self.bytes_used + entry.size > MOST_MEGABYTES * 2**20:
            reason = f"past the limit of {MOST_MEGABYTES} MB an attempt"
            if nesting:
                raise Refused(f"it is {reason}")
            return [FileOutcome(name, "left", reason, trouble=True)]
        self.bytes_used += entry.size
        entry.copy_to(copy := _unused(folder.joinpath(*map(_portable, path))))
        if is_zip(copy.name):
            return self._zip(copy, name, nesting + 1)
        if is_notebook(copy.name):
            return [self._recogniser.notebook(copy, name)]
        return [FileOutcome(name, "taken", "a file for the student's code to use")]

    def _zip(self, archive: Path, name: str, nesting: int) -> list[FileOutcome]:
        """Unpack a student's zip. A bad one stays packed for `grade` to flag, and stops nobody."""
        folder = _unused(archive.with_name(f"unzipped {archive.stem}"))
        try:
            if nesting > MOST_NESTING:
                raise Refused(f"zips are nested more than {MOST_NESTING} deep")
            outcomes = [FileOutcome(name, "taken", "a zip, unpacked")]
            with opened(archive, MOST_ZIPPED_FILES) as entries:
                self._zipped_files += len(entries)
                if self._zipped_files > MOST_ZIPPED_FILES:
                    raise Refused(f"the attempt's zips hold more than {MOST_ZIPPED_FILES:,} files")
                for entry in entries:
                    outcomes += self._file(
                        entry, f"{name}/{entry.name}", entry.parts, folder, nesting
                    )
        except (Refused, OSError) as error:
            shutil.rmtree(folder, ignore_errors=True)
            cause = (
                f"it cannot be unpacked ({error.strerror})" if isinstance(error, OSError) else error
            )
            return [FileOutcome(name, "left", f"refused, since {cause}", trouble=True)]
        archive.unlink()
        return outcomes


def _portable(part: str) -> str:
    """A name that every file system takes, with its ending kept."""
    part = re.sub(r'[\x00-\x1f<>:"|?*\\]', "_", part)
    return part if len(part) <= 60 else part[:40] + part[-20:]


def _unused(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(place for place in itertools.chain([path], numbered) if not place.exists())
