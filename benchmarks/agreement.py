"""Whether the grader agrees with Run All in a real kernel, on notebooks with random habits.

python benchmarks/agreement.py [--tiny 250] [--real 50] [--seed 1000]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from autograder.course import Course

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "tests" / "grading")]


def main() -> int:
    from differential import compare, real_kernel, with_habits

    import tiny

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", type=int, default=250, help="notebooks of the tests' course")
    parser.add_argument("--real", type=int, default=50, help="copies of notebook 1")
    parser.add_argument("--seed", type=int, default=1000)
    arguments, disagreements = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as name, real_kernel() as kernel:
        tiny.lay_out(folder := Path(name))
        shutil.copytree(ROOT / "source" / "01-features", folder / "source" / "01-features")
        course = Course.open(folder)
        for assignment, size in {
            tiny.ASSIGNMENT: arguments.tiny,
            "01-features": arguments.real,
        }.items():
            lesson = course.assignment(assignment)
            notebooks = [with_habits(lesson, arguments.seed + number) for number in range(size)]
            found = [*compare(kernel, course, lesson, notebooks)]
            for each in (each for each in found if not each.agrees):
                disagreements += 1
                print(each.habits, "differ on", each.in_kernel ^ each.in_grader, each.cause)
            agreeing, complete = sum(e.agrees for e in found), sum(e.complete for e in found)
            print(f"{assignment}: {agreeing} of {size} agree; {complete} pass all in the kernel")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
