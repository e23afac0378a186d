"""Generating the releases, without ever leaving half of one."""

import shutil
import zipfile
from pathlib import Path

import nbformat

from autograder.author.release import release_notebook, student_files
from autograder.author.standalone import standalone_notebook
from autograder.course import Course
from autograder.files import write_whole
from autograder.lesson import Lesson
from autograder.store.deadlines import store_deadlines
from autograder.store.gradebook import writing
from autograder.store.saving import register


def build(course: Course, assignments: list[str]) -> list[Path]:
    """Replace these releases, or none if any fails. Returns their zips."""
    with writing(course) as gradebook:
        staging = course.root / ".build-release"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            lessons = [course.lesson(assignment) for assignment in assignments]
            for lesson in lessons:
                generate(course, lesson, staging)
            register(course, gradebook, *lessons)
            for assignment in assignments:
                store_deadlines(course, gradebook, assignment)
            course.release.mkdir(exist_ok=True)
            if not (ignored := course.release / ".gitignore").exists():
                write_whole(
                    ignored, "# Made by `linreg-course build`\n/.gitignore\n/*-standalone.ipynb\n"
                )
            return [_publish(course, lesson, staging) for lesson in lessons]
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def generate(course: Course, lesson: Lesson, folder: Path) -> None:
    """Write the release to `folder/ASSIGNMENT`, and a lesson's standalone notebook beside that."""
    files = student_files(course, lesson)
    for name, content in files.items():
        write_whole(folder / lesson.assignment / name, content)
    for source in lesson.notebooks:
        _write(
            folder / lesson.assignment / source.path.name,
            release := release_notebook(lesson, source),
        )
    if not lesson.plain:
        _write(folder / lesson.standalone_name, standalone_notebook(release, files))


def _write(path: Path, notebook: nbformat.NotebookNode) -> None:
    write_whole(path, nbformat.writes(notebook) + "\n")


def _publish(course: Course, lesson: Lesson, staging: Path) -> Path:
    assignment = lesson.assignment
    fresh, archive = staging / assignment, staging / f"{assignment}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
        for file in sorted(fresh.rglob("*")):
            bundle.write(file, file.relative_to(staging))
    if (old := course.release / assignment).exists():
        old.rename(staging / f"{assignment}.old")
    fresh.rename(old)
    if not lesson.plain:
        (staging / lesson.standalone_name).replace(course.release / lesson.standalone_name)
    return archive.replace(course.release / archive.name)
