"""Times `import` and `export` for classes of several sizes.

python benchmarks/lms.py [SIZE ...]
"""

import argparse
import shutil
import tempfile
import zipfile
from pathlib import Path

from classroom import enrol, graded_class, new_course, student_id, timed

from autograder.store.gradebook import writing

ASSIGNMENT = "01-features"
DISTINCT = 40


def write_gradebook(path: Path, size: int) -> None:
    rows = [f'"Student{n}, Made-up",{student_id(n)},{n:08},s{n},A,' for n in range(size)]
    header = ["Student,ID,SIS User ID,SIS Login ID,Section,Features (1)", "Points Possible,,,,,10"]
    path.write_text("\n".join([*header, *rows, ""]))


def write_download(path: Path, scratch: Path, size: int) -> None:
    """As Canvas names it. The notebooks hold their figures, like real ones."""
    course = new_course(scratch)
    lesson = course.assignment(ASSIGNMENT)
    enrol(course, lesson, DISTINCT)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for n in range(size):
            notebook = course.submitted(student_id(n % DISTINCT), ASSIGNMENT) / lesson.path.name
            archive.write(notebook, f"student{n}madeup_{student_id(n)}_{n + 1}_{notebook.name}")


def measure(folder: Path, size: int) -> dict[str, float]:
    download, gradebook = folder / "download.zip", folder / "gradebook.csv"
    write_download(download, folder / "scratch", size)
    write_gradebook(gradebook, size)
    course = new_course(folder / "importing")
    with writing(course):  # `build` has made it by the time that work comes in
        pass
    command = "linreg-course", "import", ASSIGNMENT, download, "--roster", gradebook
    seconds = {name: timed(course.root, *command) for name in ("import", "import again")}
    assert len(course.submitters(ASSIGNMENT)) == size
    shutil.rmtree(course.root)

    course = new_course(folder / "exporting")
    graded_class(course, course.assignment(ASSIGNMENT), size, DISTINCT)
    plain = "linreg-course", "export", ASSIGNMENT, "--allow-ungraded"
    seconds["export"] = timed(course.root, *plain)
    seconds["export --into"] = timed(course.root, *plain, "--into", gradebook)
    shutil.rmtree(course.root / "feedback")
    seconds["export, every page stale"] = timed(course.root, *plain, "--into", gradebook)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[500, 5000], metavar="SIZE")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, seconds in measure(Path(folder), size).items():
                print(f"{size:>6,} students  {name:<25} {seconds:6.1f} s", flush=True)


if __name__ == "__main__":
    main()
