"""What `linreg-course export` prints."""

import os

from autograder.record.standing import State
from autograder.report.exporting import Export, in_state
from autograder.report.import_summary import indented
from autograder.report.summary import some_of

STATES = {
    State.WAITING: "Given the marks so far, since written answers are unmarked",
    State.FLAGGED: "Flagged, so given no mark and no feedback",
}
UPLOAD = {
    "Canvas": "In Canvas, use “Re-Upload Submissions”. It may show a page under the name of the "
    "student's own file, which then opens once it is renamed to end in .html",
    "Moodle": "In Moodle, use “Upload multiple feedback files in a zip”",
    "Brightspace": "In Brightspace, use “Add Feedback Files”",
}


def export_summary(done: Export) -> str:
    lesson, filled, pack = done.lesson, done.filled, done.pack
    place, lines = os.path.relpath(done.output), []
    if filled:
        first = f"{filled.count:,} marks in the column {filled.header!r} of {place}"
        if filled.maximum is None:
            lines.append(f"Out of {lesson.points:g}, since the sheet states no maximum")
        elif filled.maximum != lesson.points:
            lines.append(f"Scaled from {lesson.points:g} to {filled.maximum:g} points")
        # In full: this is the only list of those whose mark did not arrive.
        lines += [f"{text}: {', '.join(map(str, who))}" for text, who in filled.remarks.items()]
    else:
        first = f"marks by exercise for {len(done.standings):,} students in {place}"
    for state, text in STATES.items():
        if students := in_state(done.standings, state):
            lines.append(f"{text}: {some_of(students)}")
    lines.append(f"Feedback: {pack.pages:,} pages in {os.path.relpath(pack.path)}")
    lines += [UPLOAD[system] for system in sorted(pack.systems)]
    if pack.by_hand:
        who = some_of(pack.by_hand) if pack.systems else "each student"
        lines.append(f"Hand the page to {who} yourself, and do not post the whole zip")
    return indented(f"{lesson.assignment}: {first}", lines)
