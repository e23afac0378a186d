"""What `linreg-course status` prints: where each assignment stands, and what to run next."""

import json
import shlex
from collections.abc import Iterator

from autograder import hooks
from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.pages.attention import Group, Overview
from autograder.pages.feedback import stale_pages
from autograder.store.gradebook import reading
from autograder.store.standing import State
from autograder.terminal import MOST_NAMES, printable, some_of


def status(course: Course, assignment_ids: list[str], everyone: bool = False) -> Iterator[str]:
    """A paragraph for each assignment. Long lists are cut short, unless `everyone` is wanted."""
    if not assignment_ids:
        yield f"There are no assignments in {course.source}."
    cut = False
    with reading(course) as gradebook:
        for assignment_id in assignment_ids:
            try:
                assignment = course.assignment(assignment_id)
            except UserError as error:
                yield printable(f"{assignment_id}: its source cannot be read. {error}")
                continue
            overview = Overview.read(course, gradebook, assignment)
            heading = f"{assignment_id}: {overview.due}; {len(overview.submitted):,} submitted"
            groups = overview.groups()
            if overview.submitted:
                heading += f", {len(overview.having(State.DONE)):,} fully marked"
            else:  # nobody is missing before the work has been collected
                groups = [group for group in groups if group.title != "Missing"]
            cut |= not everyone and any(len(group.details) > MOST_NAMES for group in groups)
            lines = [line for group in groups for line in _lines(overview, group, everyone)]
            lines = [heading, *lines, f"  Next: {_next_step(overview)}"]
            yield "\n".join(map(printable, lines))
        if removed := sorted(gradebook.removed()):
            names = ", ".join(removed) if everyone else some_of(removed)
            yield printable(f"Removed from the class ({len(removed):,}): {names}")
    if trouble := hooks.path_trouble(course.root):
        yield trouble
    if not hooks.are_installed(course.root):
        yield "Run `linreg-course build` once, so that nbgrader's own commands find this version."
    if cut:
        yield "`linreg-course status --all` lists every name."


def _lines(overview: Overview, group: Group, everyone: bool) -> list[str]:
    heading = f"  {group.title} ({len(group.details):,}):"
    entries = [
        overview.label(student) + (f": {detail}" if detail else "")
        for student, detail in group.details.items()
    ]
    if not everyone:
        if not any(group.details.values()):
            return [f"{heading} {some_of(entries)}"]
        if (more := len(entries) - MOST_NAMES) > 0:
            entries[MOST_NAMES:] = [f"and {more:,} more"]
    return [heading, *(f"    {entry}" for entry in entries)]


def _next_step(overview: Overview) -> str:
    course, assignment = overview.course, overview.assignment
    name = shlex.quote(assignment.id)
    grade = f"`linreg-course grade {name}`"
    if not overview.submitted:
        if not _is_built(course, assignment):
            return f"`linreg-course build {name}`"
        return f"`linreg-course import {name} DOWNLOAD.zip`, or `nbgrader collect {name}` on a hub"
    if overview.having(State.UNGRADED):
        return grade
    if overview.having(State.FLAGGED, State.WAITING):
        also = " and settle the flags" if overview.having(State.FLAGGED) else ""
        return f"`linreg-course mark {name}`, to mark by hand{also}; then {grade}"
    submitters = set(course.submitters(assignment.id))
    if stale_pages(course, assignment, [s for s in overview.submitted if s.student in submitters]):
        return f"{grade}, to bring the feedback up to date"
    return f"`linreg-course export {name} --into GRADEBOOK.csv --output UPLOAD.csv`"


def _is_built(course: Course, assignment: Assignment) -> bool:
    """Whether the release is whole and has today's cells. A clone holds only its notebook."""
    folder = course.release / assignment.id
    for source in assignment.notebooks:
        try:
            cells = json.loads((folder / source.path.name).read_bytes())["cells"]
            pairs = [*zip(cells, source.released.cells, strict=True)]
        except (OSError, ValueError, KeyError):
            return False
        # Only running the notebook would tell what an autotest expands to.
        if any(
            "".join(old["source"]) != new.source
            for old, new in pairs
            if "AUTOTEST" not in new.source
        ):
            return False
    return assignment.plain or (folder / "linreg").is_dir()
