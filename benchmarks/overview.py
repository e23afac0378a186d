"""Times `status`, `report` and `nbgrader export`, for classes in which many are late.

python benchmarks/overview.py [SIZE ...]
"""

import argparse
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from classroom import graded_class, new_course, student_id, timed

from autograder.course import Course
from autograder.hooks import CONFIG_NAME
from autograder.store.gradebook import writing

ASSIGNMENT = "01-features"
DUE = datetime(2020, 2, 1, 12)
COMMANDS = {
    "status": ("linreg-course", "status"),
    "status --all": ("linreg-course", "status", "--all"),
    "report": ("linreg-course", "report", ASSIGNMENT),
    "nbgrader export": ("nbgrader", "export"),
}


def make_late(course: Course, size: int) -> None:
    """About three students in ten are late, and one in twenty has an extension."""
    with writing(course) as gradebook, gradebook.transaction():
        for n in range(size):
            time = DUE + timedelta(hours=n % 100 - 70)
            gradebook.enter_submission(ASSIGNMENT, student_id(n), time)
    settings = {
        "time_zone": "UTC",
        "due": {ASSIGNMENT: str(DUE)},
        "extensions": {ASSIGNMENT: {student_id(n): "2020-02-02" for n in range(0, size, 20)}},
        "percent_per_day": 10,
    }
    with (course.root / CONFIG_NAME).open("a", encoding="utf-8") as config:
        config.writelines(f"c.Deadlines.{name} = {value!r}\n" for name, value in settings.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[500, 5_000], metavar="SIZE")
    sizes = parser.parse_args().sizes
    print(f"| Students | {' | '.join(COMMANDS)} |\n|{'---:|' * (len(COMMANDS) + 1)}")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            course = new_course(Path(folder, "course"))
            graded_class(course, course.assignment(ASSIGNMENT), size)
            make_late(course, size)
            seconds = (f"{timed(course.root, *command):.1f} s" for command in COMMANDS.values())
            print(f"| {size:,} | {' | '.join(seconds)} |", flush=True)


if __name__ == "__main__":
    main()
