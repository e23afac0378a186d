"""What only a grading run shows: a plot that was shown, and the labels in feedback."""

import nbformat

import tiny
from autograder.assignment import Assignment
from autograder.author.build import build
from autograder.course import Course
from autograder.grade.batch import grade
from classwork import feedback_of, hand_in_files, marks_of, solved

HEADER = 'def draw(x):\n    """Draw a dot for each value, and return the Axes."""'
SHOWN = """import matplotlib.pyplot as plt

def draw(x):
    plt.scatter(x, x)
    plt.show()
    return plt.gca()"""
CHECK = "lab.expect(draw, {}).to_satisfy(lambda plot: len(plot.points) == 3, 'three dots')"


def test_a_plot_that_was_shown_earns_its_points_and_a_hint_is_no_cause(tmp_path, inline_grading):
    tiny.lay_out(tmp_path)
    notebook, path = tiny.notebook(), tmp_path / "source" / tiny.ASSIGNMENT / "tiny.ipynb"
    model = "import matplotlib.pyplot as pyplot; return pyplot.subplots()[1].scatter(x, -x).axes"
    visible = 'with lab.check("draw"):\n    ' + CHECK.format("np.arange(3)")
    notebook.cells += [
        tiny.answer_cell("draw", HEADER, model),
        tiny.checking_cell("test-draw", 5, visible, "any values", CHECK.format("rng.random(3)")),
    ]
    nbformat.write(notebook, path)
    course = Course.open(tmp_path)
    build(course, tiny.ASSIGNMENT)
    misshapen = "def predict(H, theta):\n    return np.cos(H * theta)"
    for student, answers in {
        "shown": {"draw": SHOWN},
        "blank": {"draw": SHOWN.replace("plt.show()", "plt.clf()"), "predict": misshapen},
    }.items():
        hand_in_files(course, student, {"tiny.ipynb": solved(Assignment(path), **answers)})
    grade(course, tiny.ASSIGNMENT)

    assert marks_of(course, "shown").cells["test-draw"].auto == 5
    assert marks_of(course, "blank").cells["test-draw"].auto == 0
    page = feedback_of(course, "blank")
    assert "Hint: The result has the wrong shape." in page
    assert "Likely cause:" not in page
