"""Unpacking a class's attempts into a scratch folder, several at a time."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course
from autograder.files import digest
from autograder.lms.archives import MOST_GIGABYTES, Refused
from autograder.lms.downloads import Attempt
from autograder.lms.history import content_digest, time_in
from autograder.lms.times import utc_time
from autograder.lms.unpacking import FileOutcome, Recogniser, Unpacker
from autograder.store.policy import read_policy
from autograder.store.records import Imported, read_imported

THREADS = 4  # even on fewer cores, since each often waits for the disk


class Staged(NamedTuple):
    folder: Path
    imported: Imported
    size: int = 0


def stage(
    course: Course,
    assignment_id: str,
    system: str,
    work: Mapping[str, list[Attempt]],
    scratch: Path,
) -> dict[str, list[Staged]]:
    """Each student's attempts, the latest last. What was imported before is not unpacked again."""
    zone, staged, total = read_policy(course).zone, {}, 0

    def described(attempt: Attempt, record: Imported) -> Imported:
        """`record`, with what the download's file names say about the attempt."""
        return replace(
            record,
            system=system,
            order=attempt.order,
            time=utc_time(attempt.time, zone) or record.time,
            return_to=attempt.return_to,
            late=attempt.late,
        )

    def unpack(student: str) -> list[Staged]:
        done, outcomes = [], list[FileOutcome]()
        for number, attempt in enumerate(work[student]):
            unpacker = Unpacker(recogniser, system)
            folder = scratch / f"{student}-{number}"
            outcomes = superseded(outcomes) + unpacker.unpack(attempt, folder)
            found = Imported(content=content_digest(folder), time=time_in(folder))
            # Only the last records the listing, so that an interrupted import is done again.
            if attempt is work[student][-1]:
                listing = _listing(work[student])
                found = replace(found, listing=listing, outcomes=[*map(list, outcomes)])
            done.append(Staged(folder, described(attempt, found), unpacker.bytes_used))
        return done

    for student, attempts in work.items():
        known = read_imported(course, student, assignment_id) or Imported()
        latest = described(attempts[-1], known)
        # Once a time zone is set, earlier attempts are unpacked again to get their times.
        needs_times = len(attempts) > 1 and latest.time and not known.time
        is_there = course.submitted(student, assignment_id).exists()
        if known.listing == _listing(attempts) and is_there and not needs_times:
            staged[student] = [Staged(scratch, latest)]
    if fresh := [student for student in work if student not in staged]:
        recogniser = Recogniser(course, assignment_id)
        # Inflating, writing and hashing all release Python's lock, so threads are enough.
        with ThreadPoolExecutor(THREADS) as pool:
            for student, done in zip(fresh, pool.map(unpack, fresh), strict=True):
                staged[student], total = done, total + sum(each.size for each in done)
                if total > MOST_GIGABYTES * 2**30:
                    pool.shutdown(cancel_futures=True)
                    raise Refused(f"with its inner zips, it holds more than {MOST_GIGABYTES} GB")
    _require_this_assignment(assignment_id, [attempts[-1] for attempts in staged.values()])
    return staged


def superseded(outcomes: list[FileOutcome]) -> list[FileOutcome]:
    return [FileOutcome(outcome.file, "superseded", "an earlier attempt") for outcome in outcomes]


def _listing(attempts: list[Attempt]) -> str:
    """A digest that shows, without unpacking, whether a student's files have changed."""
    entries = (entry for attempt in attempts for _, entry in attempt.files)
    return digest(*(f"{entry.name} {entry.size} {entry.version}" for entry in entries))


def _require_this_assignment(assignment_id: str, latest: list[Staged]) -> None:
    """Refuse another assignment's download, which would replace the work of the whole class."""
    kinds = Counter(kind for each in latest for kind in _handed_in(each.imported))
    for other, count in kinds.most_common(1):
        if count > max(1, 4 * kinds[assignment_id]):
            raise Refused(
                f"{count:,} of its students handed in {other}, instead of {assignment_id}"
            )


def _handed_in(attempt: Imported) -> set[str]:
    outcomes = [FileOutcome(*outcome) for outcome in attempt.outcomes]
    owners = {outcome.assignment_id for outcome in outcomes} - {""}
    return owners if owners or any(outcome.trouble for outcome in outcomes) else {"other files"}
