"""How much of the time to grade a submission goes into calls of the student's own functions.

python benchmarks/own_time.py ASSIGNMENT ...
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from classroom import enrol, new_course

from autograder.grade.grader import Grader
from autograder.grade.run.kernel import Kernel
from autograder.store.marks import Person

STUDENTS = 50


def main() -> None:
    ask, calls = Kernel.ask, []

    def timed_ask(kernel: Kernel, action: str, *arguments: object, **details: object) -> object:
        began = time.perf_counter()
        try:
            return ask(kernel, action, *arguments, **details)
        finally:
            calls.append((time.perf_counter() - began) * (action == "call"))

    with tempfile.TemporaryDirectory() as folder, mock.patch.object(Kernel, "ask", timed_ask):
        course = new_course(Path(folder, "course"))
        for assignment_id in map(course.find_assignment, sys.argv[1:]):
            enrol(course, lesson := course.assignment(assignment_id), STUDENTS, seed=47)
            grader = Grader(course, lesson)
            calls.clear()
            began = time.perf_counter()
            for student in course.submitters(assignment_id):
                grader.grade(Person(student))
            whole, own = (1000 * t / STUDENTS for t in (time.perf_counter() - began, sum(calls)))
            print(f"{assignment_id}: {whole:.0f} ms each, of which calls take {own:.0f} ms")
            grader.close()


if __name__ == "__main__":
    main()
