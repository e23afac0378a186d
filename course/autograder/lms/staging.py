"""Unpacking a class's attempts into a scratch folder, on every core."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course
from autograder.files import digest
from autograder.lms.archives import MOST_GIGABYTES, Refused
from autograder.lms.downloads import PLAIN, Attempt
from autograder.lms.history import content_digest, time_in
from autograder.lms.unpacking import FileOutcome, Recogniser, Unpacker
from autograder.store.records import Imported, read_imported


class Staged(NamedTuple):
    folder: Path
    imported: Imported
    written_time: str = ""
    size: int = 0


def stage(
    course: Course, assignment: str, system: str, work: Mapping[str, list[Attempt]], folder: Path
) -> dict[str, list[Staged]]:
    """Each student's attempts, the latest last. What was imported before is not unpacked again."""
    staged, fresh = {}, []
    for student, attempts in work.items():
        known = read_imported(course, student, assignment)
        same = known and known.listing == _listing(attempts)
        if known and same and course.submitted(student, assignment).exists():
            imported = replace(_described(system, attempts[-1]), content=known.content)
            imported = replace(imported, listing=known.listing, outcomes=known.outcomes)
            staged[student] = [Staged(folder, imported)]
        else:
            fresh.append(student)
    if fresh:
        recogniser, total = Recogniser(course, assignment), 0
        # Inflating, writing and hashing all release Python's lock, so threads are enough.
        with ThreadPoolExecutor(min(cpu_count() or 1, 4)) as pool:
            done = pool.map(lambda s: _unpack(recogniser, system, work[s], folder / s), fresh)
            for student, unpacked in zip(fresh, done, strict=True):
                staged[student] = unpacked
                total += sum(each.size for each in unpacked)
                if total > MOST_GIGABYTES * 2**30:
                    pool.shutdown(cancel_futures=True)
                    raise Refused(f"with its inner zips, it holds more than {MOST_GIGABYTES} GB")
    _require_this_assignment(assignment, [attempts[-1] for attempts in staged.values()])
    return staged


def superseded(outcomes: list[FileOutcome]) -> list[FileOutcome]:
    return [FileOutcome(outcome.file, "superseded", "an earlier attempt") for outcome in outcomes]


def _listing(attempts: list[Attempt]) -> str:
    entries = (entry for attempt in attempts for _, entry in attempt.files)
    return digest(*(f"{entry.name} {entry.size} {entry.version}" for entry in entries))


def _described(system: str, attempt: Attempt) -> Imported:
    return Imported(system, order=attempt.order, return_to=attempt.return_to, late=attempt.late)


def _unpack(
    recogniser: Recogniser, system: str, attempts: list[Attempt], scratch: Path
) -> list[Staged]:
    staged, outcomes = [], list[FileOutcome]()
    for number, attempt in enumerate(attempts):
        # In a system's download, a file called timestamp.txt is the student's own.
        unpacker = Unpacker(recogniser, trust_receipts=system == PLAIN)
        folder = scratch.with_name(f"{scratch.name}-{number}")
        outcomes = superseded(outcomes) + unpacker.unpack(attempt, folder)
        imported = replace(
            _described(system, attempt),
            content=content_digest(folder),
            time=time_in(folder),
            listing=_listing(attempts),
            outcomes=[list(outcome) for outcome in outcomes],
        )
        staged.append(Staged(folder, imported, attempt.time, unpacker.used))
    return staged


def _require_this_assignment(assignment: str, latest: list[Staged]) -> None:
    owners = Counter(
        owner
        for each in latest
        for owner in {FileOutcome(*outcome).assignment for outcome in each.imported.outcomes} - {""}
    )
    for other, count in owners.most_common(1):
        if count > max(1, 4 * owners[assignment]):
            raise Refused(f"{count:,} of its students handed in {other}, not {assignment}")
