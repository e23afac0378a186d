"""Reading the settings and digests that earlier versions of this package stored."""

import ast
import re

from autograder import hooks
from autograder.course import Course
from autograder.files import digest
from autograder.store.backups import back_up
from autograder.store.folders import OTHER_WORK, file_digests, receipts, work_files
from autograder.store.records import FLAG, Imported, Record

FORMAT_1_COMMENT = re.compile(r"\n*# The rest plugs this course's steps.*\n# skips a file.*")


def upgrade_settings(course: Course) -> None:
    """Format 1 named this package's plugins in `nbgrader_config.py`, among the instructor's own."""
    if hooks.are_installed(course.root):
        return
    back_up(course)
    path = course.root / hooks.CONFIG_NAME
    text = path.read_text(encoding="utf-8-sig")
    targets = {f"c.{name}.{key}" for name, settings in hooks.HOOKS.items() for key in settings}
    lines = text.split("\n")
    for statement in reversed(ast.parse(text).body):
        match statement:
            case ast.Assign([target], value) if ast.unparse(target) in targets:
                if re.search(r"^\[\]$|'autograder\.", ast.unparse(value)):
                    del lines[statement.lineno - 1 : statement.end_lineno]
    own = FORMAT_1_COMMENT.sub("", "\n".join(line for line in lines if line != hooks.GUARD_COMMENT))
    hooks.install(course.root, own)


def is_same_work(course: Course, assignment_id: str, earlier: Record, record: Record) -> bool:
    """Whether both records are of the same files, whenever these were handed in."""
    if earlier.work_digest:
        return earlier.work_digest == record.work_digest
    # Format 1 has one digest, of the work together with its timestamp. If the same work was
    # handed in again since, the feedback folder still holds the old timestamp.
    folder = course.submitted(record.student, assignment_id)
    notebooks, others = work_files(folder)
    files = notebooks + [file for file in others if file.name.lower().endswith(OTHER_WORK)]
    work = file_digests(folder, files)
    places = folder, course.feedback(record.student, assignment_id)
    found = (digest(*work, *file_digests(place, receipts(place))) for place in places)
    return earlier.submission_digest in found


def is_marked_late(imported: Imported) -> bool:
    """Format 1 kept Canvas's LATE label only in the name for the feedback file."""
    in_name = imported.system == "Canvas" and "LATE_" in imported.return_to
    return imported.late or (in_name and not imported.set_aside)


def is_same_answer(stored: str, current: str) -> bool:
    """Up to version 2.1, an answer's digest lacked the part after the dot: the code behind it."""
    return stored in (current, current.partition(".")[0])


def doubts_were_seen(earlier: Record, record: Record, same_work: bool) -> bool:
    """Whether the earlier record had each of these doubts, about the same code and scores."""
    if FLAG in earlier.answer_digests:
        return {*record.answer_digests[FLAG].split()} <= {*earlier.answer_digests[FLAG].split()}
    # Up to version 2.1, a record kept only its doubts' sentences, whose words have changed since.
    if len(record.doubts) > len(earlier.doubts) or earlier.scores != record.scores:
        return False
    stored, scored = earlier.answer_digests, (k for k, v in record.scores.items() if v is not None)
    return same_work or all(is_same_answer(stored[k], record.answer_digests[k]) for k in scored)
