"""Taking a student out of the class, and putting them back. Their files are never touched."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from autograder.course import Course
from autograder.errors import UserError
from autograder.store.gradebook import Gradebook, writing
from autograder.store.marks import Person
from autograder.store.records import read_class_list, write_class_list


def find_student(course: Course, gradebook: Gradebook, written: str) -> Person:
    """The student with this ID, in any letter case, or else with this address or LMS number."""
    submitters = (
        student for name in course.assignment_ids() for student in course.submitters(name)
    )
    people = {s: Person(s) for s in (*submitters, *gradebook.removed())} | gradebook.people()
    if written in people:
        return people[written]
    found = [person for person in people.values() if written.casefold() in person.identifiers]
    if len(found) == 1:
        return found[0]
    alike = [person.id for person in found] or get_close_matches(written, people, n=1)
    hint = f"is it {' or '.join(alike)}?" if alike else "`linreg-course status --all` lists IDs."
    raise UserError(f"No student has the ID {written!r}: {hint}")


def remove_student(course: Course, written: str, undo: bool = False) -> Person:
    with writing(course) as gradebook:
        person = find_student(course, gradebook, written)
        if undo:
            with gradebook.transaction():
                gradebook.save_people([person])
            change_removed(course, back=[person.id])
        else:
            change_removed(course, out=[person.id])
    return person


def change_removed(course: Course, out: Iterable[str] = (), back: Iterable[str] = ()) -> None:
    stored, back = read_class_list(course), set(back)
    removed, deleted = {*stored.removed, *out} - back, {*stored.deleted} - back
    write_class_list(course, replace(stored, removed=sorted(removed), deleted=sorted(deleted)))
