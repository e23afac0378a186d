"""Which row of a sheet is which student. A doubtful pair is left unmatched."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.lms.people import (
    BRIGHTSPACE_PREFIX,
    is_provisional,
    names_agree,
    whole_number,
    words,
)
from autograder.lms.sheets import Row, Sheet
from autograder.store.marks import Person


@dataclass
class Matches:
    rows: dict[str, Row] = field(default_factory=dict)  # by student
    by_name: list[str] = field(default_factory=list)  # students who were matched by name alone
    heading: str = ""  # of the column that holds the course's IDs


def match(sheet: Sheet, people: list[Person], aliases: Mapping[str, str]) -> Matches:
    """`aliases` gives the student behind each provisional ID that has one."""
    matches = Matches(_by_participant(sheet, people, aliases))
    # One column serves the whole class: a number in another one may be someone else's ID.
    columns = {name: _index(sheet.rows, name) for name in sheet.identifiers}
    for name in [*columns][1:]:
        if _fits_by_chance(columns[name], people):
            del columns[name]
    matches.heading = max(columns, key=lambda name: _fit(columns[name], people), default="")
    index = columns.get(matches.heading, {})
    owners = {row: student for student, row in matches.rows.items()}
    for person in (person for person in people if person.id not in matches.rows):
        key, rows = _look_up(index, person)
        if len(rows) > 1:
            raise sheet.table.error(rows[1].number, f"repeats {key} from row {rows[0].number + 1}")
        if rows and owners.setdefault(rows[0], person.id) == person.id:
            matches.rows[person.id] = rows[0]
        elif rows and not is_provisional(owners[rows[0]]):
            raise sheet.table.error(rows[0].number, f"fits both {owners[rows[0]]} and {person.id}")
    # A row that is tied to one Brightspace number must not match a namesake with another.
    numbered = {_key(new) for old, new in aliases.items() if old.startswith(BRIGHTSPACE_PREFIX)}
    free = [row for row in sheet.rows if numbered.isdisjoint(map(_key, row.identifiers.values()))]
    match_brightspace(free, people, matches)
    return matches


def _by_participant(
    sheet: Sheet, people: list[Person], aliases: Mapping[str, str]
) -> dict[str, Row]:
    known, found = {person.id: person for person in people}, {}
    for row in (row for row in sheet.rows if row.participant):
        if person := known.get(row.participant) or known.get(aliases.get(row.participant, "")):
            # With blind marking, a download calls everyone "Participant".
            unnamed = sheet.table.cell(row.number, 0).startswith(person.name)
            same_email = person.email and person.email == row.person.email
            if not (unnamed or same_email or names_agree(person.name, row.person.name)):
                raise sheet.table.error(
                    row.number,
                    f"gives {row.person.name!r} the number that {person.name!r} has in the "
                    "download: it may be another assignment's worksheet",
                )
            found[person.id] = row
    numbered = re.compile(rf"moodle-\d+-{re.escape(sheet.assignment_id)}")
    if sheet.is_worksheet and not found and any(map(numbered.fullmatch, [*known, *aliases])):
        raise UserError(
            f"{sheet.table.name} has none of the participants of {sheet.assignment_id}: "
            "download the grading worksheet of that assignment."
        )
    return found


def _key(identifier: str) -> str:
    """An ID in a form that survives a spreadsheet, which turns 007 into 7 or 7.0."""
    return re.sub(r"^0+(\d+)$", r"\1", whole_number(identifier.casefold()))


def _index(rows: Iterable[Row], heading: str | None = None) -> dict[str, list[Row]]:
    return _grouped(
        rows, lambda row: {_key(v) for k, v in row.identifiers.items() if heading in (k, None)}
    )


def _grouped(rows: Iterable[Row], keys: Callable[[Row], set[str]]) -> dict[str, list[Row]]:
    index = defaultdict(list)
    for row in rows:
        for key in keys(row):
            index[key].append(row)
    return dict(index)


def _look_up(index: dict[str, list[Row]], person: Person) -> tuple[str, list[Row]]:
    for key in filter(None, (person.id, person.lms_user_id, person.email)):
        if rows := index.get(_key(key)):
            return key, [row for row in rows if key in row.identifiers.values()] or rows
    return "", []


def _fits_by_chance(index: dict[str, list[Row]], people: list[Person]) -> bool:
    """Whether most of the rows that fit have only an equal number, and somebody else's name."""
    found = ((person, *_look_up(index, person)) for person in people)
    chance = [
        key.isdigit() and not names_agree(rows[0].person.name, person.name)
        for person, key, rows in found
        if rows
    ]
    return 2 * sum(chance) > len(chance)


def _fit(index: dict[str, list[Row]], people: list[Person]) -> tuple[int, int]:
    """How many students a column finds by any identifier, and how many by the course's ID."""
    by_id = sum(_key(person.id) in index for person in people)
    return sum(bool(_look_up(index, person)[1]) for person in people), by_id


def match_brightspace(rows: list[Row], people: list[Person], matches: Matches) -> None:
    """Brightspace's sheets may lack the number in its downloads, so try other clues in turn."""
    unmatched = [p for p in people if p.id.startswith(BRIGHTSPACE_PREFIX) and is_provisional(p.id)]
    index = _index(rows)
    by_name = _grouped(rows, lambda row: {" ".join(words(row.person.name))} - {""})
    numbers = {p.id: _key(p.id.removeprefix(BRIGHTSPACE_PREFIX)) for p in unmatched}
    # The numbers count as IDs only if most are on the sheet: a few may match by chance.
    numbers_are_ids = 2 * sum(number in index for number in numbers.values()) > len(numbers)

    def as_set_by_hand(person: Person) -> list[Row]:
        return index.get(_key(person.lms_user_id or ""), [])

    def by_username(person: Person) -> list[Row]:
        word, _, name = person.name.partition(" ")
        is_first_name = word.isalpha() and word.istitle() or by_full_name(person)
        return [] if is_first_name else _agreeing(index, word, name)

    def by_number(person: Person) -> list[Row]:
        return _agreeing(index, numbers[person.id], person.name) if numbers_are_ids else []

    def by_full_name(person: Person) -> list[Row]:
        return by_name.get(" ".join(words(person.name)), [])

    for clue in (as_set_by_hand, by_username, by_number, by_full_name):
        found = {person.id: clue(person) for person in unmatched if person.id not in matches.rows}
        claims = Counter(
            [*matches.rows.values(), *(row for fits in found.values() for row in fits)]
        )
        sure = {who: fits[0] for who, fits in found.items() if [claims[r] for r in fits] == [1]}
        matches.rows |= sure
        matches.by_name += sure if clue is by_full_name else []


def _agreeing(index: dict[str, list[Row]], key: str, name: str) -> list[Row]:
    return [row for row in index.get(_key(key), []) if names_agree(row.person.name, name)]
