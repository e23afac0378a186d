"""How `linreg-course grade` grows with the class, and what it costs with nothing to do.

python benchmarks/scale.py [ASSIGNMENT] [SIZE ...]
"""

import contextlib
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil
from classroom import enrol, new_course, timed


def megabytes_in_use() -> float:
    """By all the processes that this one started. A shared page counts once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def measure(folder: Path, assignment: str, size: int) -> str:
    course = new_course(folder)
    assignment = course.find_assignment(assignment)
    enrol(course, course.assignment(assignment), size)
    timed(folder, "linreg-course", "build", assignment)
    peak = 0.0
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(timed, folder, "linreg-course", "grade")
        while not wait([run], timeout=0.5).done:
            peak = max(peak, megabytes_in_use())
    seconds, again = run.result(), timed(folder, "linreg-course", "grade")
    each = 1000 * seconds / size
    return f"| {size:,} | {seconds:.1f} s | {each:.0f} ms | {peak:.0f} MB | {again:.1f} s |"


def main() -> None:
    assignment, *sizes = sys.argv[1:] or ["02"]
    print("| Students | Grading | Each | Peak memory | Again, with nothing to do |")
    print("|---" * 5 + "|")
    for size in map(int, sizes or ["1", "20", "200", "2000"]):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder), assignment, size), flush=True)
    print(f"--help: {max(timed(Path.cwd(), 'linreg-course', '--help') for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main()
