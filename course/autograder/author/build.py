"""Generating the releases, without ever leaving half of one."""

import shutil
import zipfile
from pathlib import Path

import nbformat

from autograder.assignment import Assignment
from autograder.author.release import release_notebook, student_files
from autograder.author.standalone import standalone_notebook
from autograder.course import Course
from autograder.files import write_whole
from autograder.store.deadlines import store_deadlines
from autograder.store.gradebook import writing
from autograder.store.saving import register


def build(course: Course, assignment_id: str) -> Path:
    """Replace an assignment's release, unless that fails. Returns its zip."""
    with writing(course) as gradebook:
        staging = course.root / ".build-release"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            generate(course, assignment := course.assignment(assignment_id), staging)
            register(course, gradebook, assignment)
            store_deadlines(course, gradebook, assignment_id)
            course.release.mkdir(exist_ok=True)
            if not (ignored := course.release / ".gitignore").exists():
                write_whole(
                    ignored, "# Made by `linreg-course build`\n/.gitignore\n/*-standalone.ipynb\n"
                )
            return _publish(course, assignment, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def generate(course: Course, assignment: Assignment, folder: Path) -> None:
    """Write the release to `folder/ASSIGNMENT`, and a lesson's standalone notebook beside that."""
    files = student_files(course, assignment)
    for name, content in files.items():
        write_whole(folder / assignment.id / name, content)
    for source in assignment.notebooks:
        _write(
            folder / assignment.id / source.path.name,
            release := release_notebook(assignment, source),
        )
    if not assignment.plain:
        _write(folder / assignment.standalone_name, standalone_notebook(release, files))


def _write(path: Path, notebook: nbformat.NotebookNode) -> None:
    write_whole(path, nbformat.writes(notebook) + "\n")


def _publish(course: Course, assignment: Assignment, staging: Path) -> Path:
    assignment_id = assignment.id
    fresh, archive = staging / assignment_id, staging / f"{assignment_id}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
        for file in sorted(fresh.rglob("*")):
            bundle.write(file, file.relative_to(staging))
    if (old := course.release / assignment_id).exists():
        old.rename(staging / f"{assignment_id}.old")
    fresh.rename(old)
    if not assignment.plain:
        (staging / assignment.standalone_name).replace(course.release / assignment.standalone_name)
    return archive.replace(course.release / archive.name)
