"""Which imported attempt counts. The others are kept in `records/imports/ASSIGNMENT/STUDENT/`."""

import contextlib
import functools
import hashlib
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from autograder.course import Course
from autograder.errors import NeedsPerson
from autograder.files import digest, write_whole
from autograder.store.folders import TIMESTAMP, submitted_at
from autograder.store.records import Imported, history_folder, read_imported, write_imported

Change = Literal["new", "replaced", "unchanged", "older"]
LATE = "late"  # begins the name of a kept attempt that Canvas marked so
UNDATED = "undated"


def _hashes(folder: Path) -> dict[str, bytes]:
    def hashed(file: Path) -> bytes:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()

    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): hashed(file) for file in files}


def content_digest(folder: Path) -> str:
    return digest(*(digest(*file) for file in _hashes(folder).items()))


def time_in(folder: Path) -> str:
    with contextlib.suppress(NeedsPerson):  # `grade` reports an unreadable time
        if time := submitted_at(folder):
            return time.isoformat()
    return ""


class History:
    def __init__(self, course: Course, student: str, assignment_id: str) -> None:
        self._write = functools.partial(write_imported, course, student, assignment_id)
        self.submitted = course.submitted(student, assignment_id)
        self._folder = history_folder(course, student, assignment_id)
        self._stored = read_imported(course, student, assignment_id)
        self.current = self._stored or Imported(time=time_in(self.submitted))

    def offer(self, staged: Path, attempt: Imported) -> Change:
        """Move the staged attempt into `submitted/`, unless what is there is the same or newer."""
        current, present = self.current, self.submitted.exists()
        self._fill_in_time(attempt)
        if attempt.order < current.order and self._only_lost_files(staged, attempt):
            attempt = replace(attempt, order=current.order)
        if present and _is_older(attempt, current):
            self._take_earlier_time(attempt)
            self._keep(staged, attempt)
            return "older"
        if present and attempt.content == current.content:
            # The same files: fill in a time that was unknown, but keep one corrected by hand.
            if current.set_aside:  # `restore` has put an earlier attempt, and its time, in place.
                attempt = replace(attempt, set_aside=current.set_aside, late=current.late)
            elif _is_retimed(attempt, current) or not (current.time or time_in(self.submitted)):
                _write_time(self.submitted, attempt.time)
            time, order = attempt.time or current.time, attempt.order or current.order
            self._remember(replace(attempt, earlier=current.earlier, time=time, order=order))
            return "unchanged"
        _write_time(staged, attempt.time)
        if present:
            self._shelve(self.submitted, current.late)
        _move(staged, self.submitted)
        earlier = sorted({*current.earlier, current.content} - {"", attempt.content})
        self._remember(replace(attempt, earlier=earlier))
        return "replaced" if present else "new"

    def _only_lost_files(self, staged: Path, attempt: Imported) -> bool:
        """Whether a Moodle attempt seems older only because the student deleted its newest file."""
        if attempt.system != "Moodle":
            return False
        if attempt.content == self.current.content:
            return attempt.time >= self.current.time
        is_later = attempt.time > self.current.time > ""
        return is_later and {*_hashes(staged).values()} <= {*_hashes(self.submitted).values()}

    def _take_earlier_time(self, attempt: Imported) -> None:
        """Date files that were handed in twice by the first time, unless it was set by hand."""
        current = self.current
        is_same = {current.content, *current.earlier} == {attempt.content}
        if is_same and attempt.system != "Moodle" and time_in(self.submitted) == current.time:
            _write_time(self.submitted, attempt.time)

    def _keep(self, staged: Path, attempt: Imported) -> None:
        """Store an attempt that does not count, unless it is known already."""
        if attempt.content not in (self.current.content, *self.current.earlier):
            _write_time(staged, attempt.time)
            self._shelve(staged, attempt.late)
            earlier = sorted([*self.current.earlier, attempt.content])
            self._remember(replace(self.current, earlier=earlier))

    def _fill_in_time(self, attempt: Imported) -> None:
        """Give its time to an attempt that was imported before the time zone was set."""
        if attempt.time and not self.current.time:
            for folder in (self._place(UNDATED, attempt.content), self.submitted):
                if folder.exists() and content_digest(folder) == attempt.content:
                    _write_time(folder, attempt.time)

    def kept(self) -> list[Path]:
        return sorted(folder for folder in self._folder.glob("*") if folder.is_dir())

    def restore(self, kept: Path) -> None:
        """Make a kept attempt the one that counts.

        The record still describes the latest attempt, so importing that again does not undo this.
        """
        latest = self.current.set_aside
        if self.submitted.exists():
            shelved = self._shelve(self.submitted, self.current.late)
            latest = latest or shelved.name
        _move(kept, self.submitted)
        set_aside = "" if kept.name == latest else latest
        self._remember(replace(self.current, set_aside=set_aside, late=kept.name.startswith(LATE)))

    def _shelve(self, folder: Path, late: bool) -> Path:
        """Move an attempt to the kept ones, and return its new folder."""
        when = time_in(folder)[:19].replace(":", "") or (LATE if late else UNDATED)
        place = self._place(when, content_digest(folder))
        if place.exists():
            shutil.rmtree(folder)
        else:
            _move(folder, place)
        return place

    def _place(self, when: str, content: str) -> Path:
        return self._folder / f"{when}-{content[:12]}"

    def _remember(self, imported: Imported) -> None:
        self.current = imported
        if imported != self._stored:
            self._write(imported)
            self._stored = imported


def _is_older(attempt: Imported, current: Imported) -> bool:
    if attempt.system == current.system and _differ(attempt.order, current.order):
        return attempt.order < current.order
    # The same files under another time are the same attempt, read in another zone.
    if attempt.content != current.content and _differ(attempt.time, current.time):
        return attempt.time < current.time
    return attempt.content in current.earlier


def _is_retimed(attempt: Imported, current: Imported) -> bool:
    """Whether the same files have a corrected time, rather than being handed in once more.

    Moodle's downloads cannot tell the two apart.
    """
    repeated = attempt.system != "Moodle" and attempt.order > current.order
    return _differ(attempt.time, current.time) and not repeated


def _differ(one: str, other: str) -> bool:
    """Whether both are known, and are not the same."""
    return bool(one and other) and one != other


def _write_time(folder: Path, time: str) -> None:
    if time and time != time_in(folder):
        write_whole(folder / TIMESTAMP, f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M:%S.%f} UTC")


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, destination)
