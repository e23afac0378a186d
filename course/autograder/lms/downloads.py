"""Sorting the files of a download into students' attempts."""

import re
from collections import defaultdict
from dataclasses import dataclass

from autograder.lms.archives import Entry, Refused, is_clutter, is_system_file
from autograder.lms.layouts import LAYOUTS, Items, Label
from autograder.lms.people import checked_id, names_agree, whole_number
from autograder.store.folders import is_hidden_folder, is_notebook
from autograder.store.marks import Person

PLAIN = "plain"
GRADESCOPE = re.compile(r"submission_\d+|submission_metadata\.yml|assignment_\d+_export")


@dataclass
class Attempt:
    files: list[tuple[tuple[str, ...], Entry]]  # each with its path in the student's folder
    # The rest are as in `Label`.
    order: str
    time: str
    late: bool
    return_to: str


@dataclass
class Download:
    system: str
    people: dict[str, Person]
    attempts: dict[str, list[Attempt]]  # by student, the latest last
    strays: list[Entry]  # the files that are nobody's


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def read_download(
    entries: list[Entry], assignment_id: str, assignment_ids: list[str], students: set[str]
) -> Download:
    """`students` are the IDs that the course or the roster has, in lower case."""
    files = [entry for entry in entries if not is_system_file(entry.parts)]
    system, depth, items, labels = _recognise(files, assignment_id, assignment_ids, students)
    if not labels:
        raise Refused(
            "its files are not named as by Canvas, Moodle, Blackboard or Brightspace, "
            "and it has no folder of work for each student"
        )
    if system == PLAIN and any(map(GRADESCOPE.fullmatch, items)):
        raise Refused(
            "it looks like a Gradescope export, whose folders do not name their students: "
            "give each student's folder their ID, and leave out submission_metadata.yml"
        )
    by_student = defaultdict(list)
    for label in labels:
        by_student[checked_id(label.person.id)].append(label)
    people, attempts = {}, {}
    for student, own in by_student.items():
        people[student] = person = own[0].person
        if other := next((x for x in own if not names_agree(x.person.name, person.name)), None):
            raise Refused(f"{own[0].item!r} and {other.item!r} give one ID to two people")
        if system == PLAIN and len(own) > 1:
            raise Refused(f"the folders {own[0].item!r} and {own[1].item!r} name one student")
        attempts[student] = [_attempt(x, items, depth, assignment_id) for x in _by_attempt(own)]
    claimed = {id(entry) for label in labels for entry in items[label.item]}
    return Download(system, people, attempts, [e for e in entries if id(e) not in claimed])


def _recognise(
    files: list[Entry], assignment_id: str, assignment_ids: list[str], students: set[str]
) -> tuple[str, int, Items, list[Label]]:
    """The system, how many folders are wrapped around its items, those items, and their labels.

    Unpacking a download and packing it again wraps it in a folder, perhaps several times.
    """
    levels: list[tuple[Items, list[str]]] = []
    while True:
        depth, items = len(levels), defaultdict(list)
        for entry in files:
            items[entry.parts[depth]].append(entry)
        visible = {name: held for name, held in items.items() if not is_hidden_folder(name)}
        folders = [name for name, held in visible.items() if len(held[0].parts) > depth + 1]
        readings = {system: [*read(visible, assignment_id)] for system, read in LAYOUTS.items()}
        system, labels = max(readings.items(), key=lambda reading: len(reading[1]))
        # A few names may fit a system by chance, so other folders must not outnumber them.
        if labels and len(labels) >= len(set(folders) - {label.item for label in labels}):
            return system, depth, visible, labels
        levels.append((visible, folders))
        if len(folders) != 1:
            break
        files = [entry for entry in visible[folders[0]] if len(entry.parts) > depth + 1]
    # No system's names were found, so each folder is a student's.
    depth = _depth_of_class(levels, assignment_ids, students)
    visible, folders = levels[depth]
    # If none of several folders holds work, they are not students' folders.
    if len(folders) > 1 and not any(_has_work(visible[name]) for name in folders):
        folders = []
    folders = [name for name in folders if name not in assignment_ids]
    return (
        PLAIN,
        depth,
        visible,
        [Label(name, Person(whole_number(name.strip()))) for name in folders],
    )


def _depth_of_class(
    levels: list[tuple[Items, list[str]]], assignment_ids: list[str], students: set[str]
) -> int:
    """How deep the students' folders lie: at the level that names the most known students.

    If none does, they are the innermost folders, provided that several hold work, no notebook is
    beside them, and none has an assignment's name. Otherwise the download is of one student.
    """
    known = [sum(name.casefold() in students for name in folders) for _, folders in levels]
    if any(known):
        return known.index(max(known))
    visible, folders = levels[-1]
    worked = [name for name in folders if _has_work(visible[name])]
    loose = any(is_notebook(name) for above, _ in levels for name in above)
    return 0 if len(worked) < 2 or loose or set(worked) & set(assignment_ids) else len(levels) - 1


def _has_work(entries: list[Entry]) -> bool:
    names = (entry.parts[-1] for entry in entries if not is_clutter(entry.parts))
    return any(is_notebook(name) or is_zip(name) for name in names)


def _by_attempt(labels: list[Label]) -> list[list[Label]]:
    """One student's items, the latest attempt last."""
    attempts = defaultdict(list)
    for label in labels:
        attempts[label.attempt].append(label)
    orders = {key: max(label.order for label in group) for key, group in attempts.items()}
    if not all(orders.values()):  # The latest is unknown, so `grade` gets them all.
        return [labels]
    return [attempts[key] for key in sorted(attempts, key=orders.__getitem__)]


def _attempt(labels: list[Label], items: Items, depth: int, assignment_id: str) -> Attempt:
    # Files of several attempts are kept apart, or the one with the usual name would win.
    apart = len({label.attempt for label in labels}) > 1
    files = []
    for label in labels:
        for entry in items[label.item]:
            path = (*filter(None, [label.file]), *entry.parts[depth + 1 :]) or (label.item,)
            if len(path) > 1 and path[0] == assignment_id and not label.return_to:
                path = path[1:]  # nbgrader's own STUDENT/ASSIGNMENT/
            files.append(((label.attempt, *path) if apart else path, entry))
    last = max(labels, key=lambda label: label.order)
    return Attempt(files, last.order, "" if apart else last.time, last.late, last.return_to)
