"""The course's settings, read by both `nbgrader` and `linreg-course`."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linreg"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# The rest plugs this course's steps into nbgrader. They are named, not imported: nbgrader
# skips a file that fails to load, and would then grade without confinement.
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.LockCells",
    "autograder.lesson.ClearAnswers",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
    "autograder.author.release.AddKit",
    "autograder.record.registry.RegisterCells",
]
c.Autograde.exporter_class = "autograder.plugins.GradingExporter"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = []
c.GenerateFeedback.exporter_class = "autograder.plugins.FeedbackExporter"
c.GenerateFeedback.preprocessors = []
