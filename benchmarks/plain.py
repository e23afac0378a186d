"""`linreg-course grade` beside stock nbgrader, on `ps1` from nbgrader's user guide.

python benchmarks/plain.py [--students 200] [--sample 10]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import nbformat
import nbgrader
from classroom import new_course, student_id

from grading import HEADER, compare

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=10, help="how many stock nbgrader grades")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder, "ours"))
        shutil.copytree(GUIDE / "source" / "ps1", course.source / "ps1")
        examples = sorted(GUIDE.glob("submitted/*/ps1"))
        for number in range(arguments.students):
            student = student_id(number)
            copy = course.submitted(student, "ps1")
            shutil.copytree(examples[number % len(examples)], copy)
            # A cell of its own in each notebook, so that no cache can stand in for the work.
            for path in copy.glob("*.ipynb"):
                notebook = nbformat.read(path, 4)
                notebook.cells[1].source += f"\nprint('scratch work of {student}')"
                nbformat.write(notebook, path)
        print(HEADER, compare(course, "ps1", arguments.sample), sep="\n")


if __name__ == "__main__":
    main()
