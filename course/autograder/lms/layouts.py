"""How each system names the files of a download, and wants feedback named in return."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from autograder.lms.archives import Entry
from autograder.lms.people import BRIGHTSPACE_PREFIX, moodle_id, named
from autograder.lms.times import local_time
from autograder.store.marks import Person

Items = dict[str, list[Entry]]  # each file or folder at the top of a download, with what it holds


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder at the top of a download says about it."""

    item: str
    person: Person
    file: str = ""  # the name that the student gave the file; "" for a folder
    attempt: str = ""  # the same for all of one attempt's items
    order: str = ""  # sorts a student's attempts, also across downloads
    time: str = ""  # as the system wrote it, without a time zone
    late: bool = False
    return_to: str = ""  # how the path of a feedback file must begin


CANVAS = re.compile(
    r"(?P<who>(LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(_LATE|_late)?_(?P<user>[1-9]\d*))"
    r"_((?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<page>(text|link)\.html))"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^_]+_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|(?P<receipt>\.txt))"
)
BRIGHTSPACE = re.compile(
    r"(?P<stem>(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>((?! - ).)*\b20\d\d\b.*?))"
    r"( - (?P<file>.+))?"
)
RECEIPT_NAME = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<user>[^()\n]+)\)\s*\n")


def _matches(pattern: re.Pattern[str], items: Items) -> list[re.Match[str]]:
    return [found for item in items if len(item) < 1000 and (found := pattern.fullmatch(item))]


def canvas(items: Items, assignment_id: str) -> Iterator[Label]:
    """Canvas gives only a student's latest submission, so all their files are one attempt."""
    found = [match for match in _matches(CANVAS, items) if items[match[0]][0].parts[-1] == match[0]]
    for match in found:
        student = match["user"] or f"anonymous-{match['anonymous']}"
        attachment = match["attachment"]
        yield Label(
            match[0],
            Person(student, last_name=match["name"], lms_user_id=match["user"]),
            match["file"] or match["page"],
            order=attachment.zfill(20) if attachment else "",
            late=bool(re.search("^LATE_|_LATE_|_late_", match["who"])),
            return_to=f"{match['who']}_{attachment}_" if attachment else "",
        )


def moodle(items: Items, assignment_id: str) -> Iterator[Label]:
    for match in _matches(MOODLE, items):
        name = match["name"].replace("_", " ")
        yield Label(
            match[0],
            named(moodle_id(match["user"], assignment_id), name),
            match["file"] or "",
            # No time of submission, but enough to tell an older download from a newer one.
            order=max(entry.packed_at for entry in items[match[0]]),
            return_to=f"{name}_{match['user']}_assignsubmission_file_/",
        )


def blackboard(items: Items, assignment_id: str) -> Iterator[Label]:
    found = _matches(BLACKBOARD, items)
    # Both the title and a username may hold underscores. A receipt says where they meet.
    people = {}
    for match in (match for match in found if match["receipt"]):
        receipt = RECEIPT_NAME.match(items[match[0]][0].read(1000).decode(errors="replace"))
        if receipt and match["head"].endswith(f"_{receipt['user']}"):
            people[match["head"]] = named(receipt["user"], receipt["name"])
    titles = [head.removesuffix(person.id) for head, person in people.items()]
    shared = os.path.commonprefix(titles + [match["head"] for match in found])
    title = shared[: shared.rfind("_") + 1]
    for match in found:
        head, time = match["head"], match["time"]
        user = head.removeprefix(title) if title else head.rpartition("_")[2]
        yield Label(
            match[0],
            people.get(head, Person(user)),
            match["file"] or "receipt.txt",
            attempt=time,
            order=time,
            time=f"{time[:10]} {time[11:].replace('-', ':')}",
        )


def brightspace(items: Items, assignment_id: str) -> Iterator[Label]:
    for match in _matches(BRIGHTSPACE, items):
        time = local_time(match["time"])
        yield Label(
            match[0],
            named(BRIGHTSPACE_PREFIX + match["user"], match["name"]),
            match["file"] or "",
            attempt=match["time"],
            order=time.isoformat() if time else "",
            time=match["time"],
            return_to=match["stem"] + (" - " if match["file"] else "/"),
        )


# The first wins a tie, so the pattern that most names fit comes last.
LAYOUTS: dict[str, Callable[[Items, str], Iterator[Label]]] = {
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}
