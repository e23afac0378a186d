"""Due dates, extensions and late penalties."""

from nbgrader.api import Gradebook

from autograder.course import Course
from autograder.lesson import Lesson
from autograder.record.marks import Marks


def apply_deadlines(
    course: Course, gradebook: Gradebook, lesson: Lesson, class_marks: dict[str, Marks]
) -> None:
    """Bring the due date, extensions and penalties up to date, in the gradebook and the marks."""
