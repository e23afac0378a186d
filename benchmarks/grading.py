"""`linreg-course grade` beside stock nbgrader, on the same made-up class.

python benchmarks/grading.py [ASSIGNMENT ...] [--students 200] [--sample 10] [--right]
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from classroom import SKILLS, enrol, new_course, student_id, timed

from autograder.course import Course
from autograder.source_notebook import SETUP
from autograder.store.gradebook import reading
from autograder.store.records import read_record

RUNS = 3  # of `linreg-course grade`, each on a course that has not been graded
HEADER = (
    f"| Assignment | The class, median of {RUNS} | Stock, each | Ratio "
    "| To stock without feedback | Cells of the sample | Flagged |\n"
    f"{'|---' * 7}|"
)


def stock_course(course: Course, assignment: str, students: list[str], folder: Path) -> Course:
    shutil.copytree(course.source / assignment, folder / "source" / assignment)
    for file in course.source.glob(f"{assignment}.*"):  # A test may read a secret file.
        shutil.copy(file, folder / "source")
    (folder / "nbgrader_config.py").touch()
    stock = Course.open(folder)
    timed(folder, "nbgrader", "generate_assignment", assignment)
    for student in students:
        shutil.copytree(course.submitted(student, assignment), stock.submitted(student, assignment))
    return stock


def stock_seconds(stock: Course, assignment: str) -> list[float]:
    """For `autograde` and for `generate_feedback`, less the start-up that a whole class shares."""
    start_up = timed(stock.root, "nbgrader", "--version")
    commands = "autograde", "generate_feedback"
    return [timed(stock.root, "nbgrader", command, assignment) - start_up for command in commands]


def agreement(course: Course, stock: Course, assignment: str) -> str:
    """Cells with equal scores, and cells spared because one mistake costs once."""
    with reading(course) as ours, reading(stock) as theirs:
        marks, reference = ours.marks(assignment), theirs.marks(assignment)
    equal = spared = 0
    for student, expected in reference.items():
        outcomes = read_record(course, assignment, student).outcomes
        for name, mark in expected.cells.items():
            if name == SETUP:  # a test only to stock nbgrader, and worth nothing
                continue
            if marks[student].cells[name].score == mark.score:
                equal += 1
            elif mark.score == 0 and name in outcomes and outcomes[name].borrowed:
                spared += 1
            else:
                raise SystemExit(f"{student}, {name}: stock nbgrader gives {mark.score}")
    return f"{equal} equal, {spared} spared"


def compare(course: Course, assignment: str, sample: int) -> str:
    folder, size = course.root.parent, len(course.submitters(assignment))
    timed(course.root, "linreg-course", "build", assignment)
    copies = [shutil.copytree(course.root, folder / f"copy{i}") for i in range(RUNS - 1)]
    roots = [*copies, course.root]
    ours = statistics.median(timed(root, "linreg-course", "grade", assignment) for root in roots)
    students = [*map(student_id, range(sample))]
    single = stock_course(course, assignment, students, folder / "single")
    grading, feedback = stock_seconds(single, assignment)

    def ratio(seconds: float) -> str:
        return f"{seconds / sample / (ours / size):.0f}×"

    columns = [assignment, f"{ours:.1f} s", f"{(grading + feedback) / sample:.1f} s"]
    columns += [ratio(grading + feedback), ratio(grading)]
    flagged = sum(
        bool(read_record(course, assignment, s).cause) for s in course.submitters(assignment)
    )
    return f"| {' | '.join(columns)} | {agreement(course, single, assignment)} | {flagged} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = Course.open(Path(__file__).parent).assignment_ids()
    parser.add_argument("assignments", nargs="*", default=everything)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=10, help="how many stock nbgrader grades")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--right", action="store_true", help="a class whose answers are all right")
    arguments = parser.parse_args()
    skills = [1] if arguments.right else SKILLS
    print(HEADER)
    for name in arguments.assignments:
        with tempfile.TemporaryDirectory() as folder:
            course = new_course(Path(folder, "ours"))
            lesson = course.assignment(course.find_assignment(name))
            enrol(course, lesson, arguments.students, arguments.seed, skills=skills)
            print(compare(course, lesson.id, arguments.sample), flush=True)


if __name__ == "__main__":
    main()
