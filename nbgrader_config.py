"""The course's settings, read by both `nbgrader` and `linreg-course`."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linreg"
c.CourseDirectory.root = root = str(Path(__file__).resolve().parent)
# The usual place, written so that a % or ? in the path is not taken for part of the URL.
c.CourseDirectory.db_url = f"sqlite:///{root}/gradebook.db".replace("%", "%25").replace("?", "%3F")

# Deadlines. Dates are in the named zone, and a date without a time means 23:59.
# c.Deadlines.time_zone = "America/New_York"
# c.Deadlines.due = {"01-features": "2030-02-01 23:59", "02-solvers": "2030-02-08 17:00"}
# c.Deadlines.percent_per_day = 10  # of the points earned, for each day begun
# c.Deadlines.grace_minutes = 15
# c.Deadlines.cap_percent = 50
# For an extension, run `linreg-course extend`: that keeps students' IDs out of this file.

# Keep these. Without them, a slip in nbgrader_config.json would leak the hidden tests.
c.GenerateAssignment.exporter_class = "autograder.plugins.converters.ReleaseExporter"
c.GenerateSolution.exporter_class = "autograder.plugins.converters.SolutionExporter"
c.Autograde.exporter_class = "autograder.plugins.converters.GradingExporter"
c.GenerateFeedback.exporter_class = "autograder.plugins.converters.FeedbackExporter"
