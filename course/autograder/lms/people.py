"""Students' IDs and names."""

import re
import unicodedata

from autograder.errors import UserError
from autograder.store.marks import Person

BRIGHTSPACE_PREFIX = "brightspace-"
MOST_BYTES = 200  # of an ID. It names files, and a file's name has at most 255.


def named(student: str, full_name: str) -> Person:
    """Splits `Last, First` at the comma, and any other name before its last word."""
    full_name = " ".join(full_name.split())
    last, comma, first = full_name.partition(",")
    if not comma:
        first, _, last = full_name.rpartition(" ")
    return Person(student, first.strip() or None, last.strip() or None)


def moodle_id(participant: str, assignment_id: str) -> str:
    return f"moodle-{participant}-{assignment_id}"


def is_provisional(student: str) -> bool:
    """Whether the ID is a download's own number, which a class list can tie to a real ID."""
    return bool(re.fullmatch(rf"moodle-\d+-.+|{BRIGHTSPACE_PREFIX}\d+", student))


def whole_number(identifier: str) -> str:
    """Spreadsheets and pandas write the ID 103 as 103.0."""
    return re.sub(r"^(\d+)[.,]00?$", r"\1", identifier)


def checked_id(student: str) -> str:
    """Refuses an ID that cannot name a folder, or that nbgrader would read as a file pattern."""
    if not (student.isprintable() and re.fullmatch(r'(?![. ])[^/\\*?\[\]<>:"|]+', student)):
        raise UserError(f"{student!r} cannot be a student's ID, since it cannot name a folder.")
    if len(student.encode()) > MOST_BYTES:
        raise UserError(f"The ID {student!r} is longer than {MOST_BYTES} bytes of UTF-8.")
    return student


def words(text: str) -> list[str]:
    """A name's sorted words, without the case, accents and punctuation that file names lose."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    found = ("".join(filter(str.isalnum, word)) for word in re.split(r"[\s,]+", plain))
    return sorted(filter(None, found))


def names_agree(one: str, other: str) -> bool:
    """Whether either name is contained in the other. An unknown name agrees with any."""
    return one == other or _contains(one, other) or _contains(other, one)


def _contains(whole: str, part: str) -> bool:
    letters = "".join(words(re.sub(r"[\s,]", "", whole)))
    return all(word in letters for word in words(part))
