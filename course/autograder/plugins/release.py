"""`nbgrader generate_assignment`, which gives the same release as `linreg-course build`."""

from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.author.release import release_notebook, student_files
from autograder.course import Course
from autograder.store.gradebook import writing
from autograder.store.saving import register


class Release(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        converter = self.parent.parent
        course = Course(self.config, converter.coursedir)
        lesson = course.lesson(resources["nbgrader"]["assignment"])
        resources["outputs"] = student_files(course, lesson)  # nbconvert writes these out
        if not converter.no_database:
            with writing(course) as gradebook, gradebook.transaction():
                register(course, gradebook, lesson)
        [source] = (n for n in lesson.notebooks if n.name == resources["nbgrader"]["notebook"])
        return release_notebook(lesson, source), resources
