"""The course's settings, read by both `nbgrader` and `linreg-course`."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linreg"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# Deadlines. Dates are in the named zone, and a date without a time means 23:59.
# c.Deadlines.time_zone = "America/New_York"
# c.Deadlines.due = {"01-features": "2030-02-01 23:59", "02-solvers": "2030-02-08 17:00"}
# c.Deadlines.extensions = {"01-features": {"STUDENT_ID": "2030-02-04 23:59"}}
# c.Deadlines.percent_per_day = 10  # of the points earned, for each day begun
# c.Deadlines.grace_minutes = 15
# c.Deadlines.cap_percent = 50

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
c.ExchangeFactory.collect = "autograder.collect.exchange.CollectWithoutLinks"
c.Autograde.exporter_class = "autograder.plugins.GradingExporter"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = []
c.GenerateFeedback.exporter_class = "autograder.plugins.FeedbackExporter"
c.GenerateFeedback.preprocessors = []
c.ExportApp.plugin_class = "autograder.report.nbgrader_export.SafeCsvExport"
