"""`linreg-course restore`: making an earlier attempt the one that counts."""

import os
import shlex

from autograder.course import Course
from autograder.errors import UserError
from autograder.lms.history import History
from autograder.store.gradebook import writing
from autograder.store.removal import find_student
from autograder.terminal import indented


def restore(course: Course, assignment_id: str, student: str, wanted: str | None) -> str:
    """`wanted` is the start of a kept folder's name. It is needed only if there are several."""
    with writing(course) as gradebook:
        person = find_student(course, gradebook, student)
        history = History(course, person.id, assignment_id)
        kept = history.kept()
        if not kept:
            raise UserError(f"No other attempt at {assignment_id} has been imported for {person}.")
        found = [folder for folder in kept if folder.name.startswith(wanted or "")]
        if len(found) != 1:
            first = f"Name one of these attempts, which are in {os.path.relpath(kept[0].parent)}:"
            files = (", ".join(sorted(file.name for file in folder.iterdir())) for folder in kept)
            lines = [f"{folder.name}: {names}" for folder, names in zip(kept, files, strict=True)]
            raise UserError(indented(first, lines))
        history.restore(found[0])
    return indented(
        f"{assignment_id}: the attempt {found[0].name} now counts for {person}",
        [
            "The other one is kept",
            f"Next: linreg-course grade {shlex.quote(assignment_id)}",
        ],
    )
