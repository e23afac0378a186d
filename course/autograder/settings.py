"""The grader's settings, written `c.Grading.NAME = ...` in `nbgrader_config.py`."""

from traitlets import Bool, Float, Int
from traitlets.config import Configurable

# Changing a setting with this tag makes `grade` grade everyone again.
LIMIT = {"config": True, "changes_verdicts": True}


class Grading(Configurable):
    confine = Bool(True, help="False lets student code do all that you can.").tag(**LIMIT)
    seconds_per_call = Float(30, min=0.1, help="For a cell or a test's call.").tag(**LIMIT)
    seconds_per_notebook = Float(600, min=1, help="Past this, a person decides.").tag(**LIMIT)
    memory_megabytes = Int(512, min=64, help="On top of what the libraries take.").tag(**LIMIT)
    workers = Int(0, min=0, help="Notebooks graded at once; 0 is one a core.").tag(config=True)
