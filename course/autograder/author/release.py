"""nbgrader preprocessors that make a release stand alone and keep its secrets."""

from pathlib import Path
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import find_all_files

from autograder.author.kit import kit
from autograder.author.leaks import leaks
from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson


def student_files(course: Course, lesson: Lesson) -> dict[str, bytes]:
    """The kit, provided that neither it, the notebook nor a file beside it holds a secret."""
    files = kit(lesson, course.root / "data")
    beside = find_all_files(str(lesson.path.parent), [*course.directory.ignore, lesson.path.name])
    everything = files | {name: Path(name).read_bytes() for name in beside}
    texts = {name: content.decode(errors="replace") for name, content in everything.items()}
    texts[lesson.path.name] = "\n".join(cell.source for cell in lesson.released.cells)
    if found := list(leaks(lesson, texts)):
        raise UserError(f"The release of {lesson.assignment} would leak: {'; '.join(found)}.")
    return files


class AddKit(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = Course(self.config, self.parent.parent.coursedir)
        lesson = Lesson(course.source_notebook(resources["nbgrader"]["assignment"]))
        resources["outputs"] = student_files(course, lesson)  # nbconvert writes these out
        # What one machine's kernel recorded would make the release differ from machine to machine.
        nb.metadata = {"kernelspec": nb.metadata.kernelspec, "language_info": {"name": "python"}}
        return nb, resources
