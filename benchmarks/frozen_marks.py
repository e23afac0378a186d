"""Whether each answer in the banks, among model answers, still gets the marks of version 2.1.0.

python benchmarks/frozen_marks.py
"""

import json
import sys
import tempfile
from pathlib import Path

from classroom import new_course

from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.bank import read_bank
from autograder.files import digest
from autograder.grade.batch import grade

# By assignment and answer, the score of each test that it did not pass.
FROZEN = json.loads((Path(__file__).parents[1] / "tests/frozen/bank-marks.json").read_text())


def main() -> int:
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder, "course"))
        for assignment_id, frozen in FROZEN.items():
            lesson = course.assignment(assignment_id)
            bank, model = read_bank(lesson), model_answers(lesson)
            for answer in bank.right + bank.wrong:
                if (name := f"{answer.exercise}-{digest(answer.source)[:8]}") in frozen:
                    notebook = filled_in(lesson, model | {answer.exercise: answer.source})
                    hand_in(course, lesson, name, notebook)
            records = [s.record for s in grade(course, assignment_id).standings if s.record]
            unborrowed = set()
            for record in records:
                for test in (test for exercise in lesson.coded for test in exercise.tests):
                    then, now = (
                        frozen[record.student].get(test.id, test.points),
                        record.scores[test.id],
                    )
                    # That version let a band borrow the model of another exercise.
                    if test.is_band and now < then and record.student.split("-")[0] not in test.id:
                        unborrowed.add(record.student)
                    elif now != then:
                        faults += 1
                        print(f"{record.student}, {test.id}: {then:g} then, {now:g} now")
            flagged = sum(bool(record.cause) for record in records)
            print(
                f"{assignment_id}: {len(records)} answers, {flagged} flagged, "
                f"{len(unborrowed)} no longer borrow for a band"
            )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
