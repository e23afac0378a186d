"""A lesson whose course has set its own delimiters in place of nbgrader's."""

import nbformat
import pytest

import tiny
from autograder.author.made_up import hand_in, model_answers
from autograder.author.solutions import write_solutions
from autograder.course import Course
from autograder.marking.questions import read_rubric
from classwork import cell, configure, contents, editing, feedback_of, marks_of, solved

# The brackets and stars would mean something else in a regular expression.
OWN = {
    "ClearSolutions.{}_solution_delimeter": ("SOLUTION", "[model* {}]"),
    "ClearHiddenTests.{}_test_delimeter": ("HIDDEN TESTS", "[secret* {}]"),
    "ClearMarkScheme.{}_mark_scheme_delimeter": ("MARK SCHEME", "[key* {}]"),
}
SAMPLE, SCHEME = "The ones carry the intercept.", "Take two points off for a narwhal."
WRITTEN = f"""### BEGIN SOLUTION
**Sample answer.** {SAMPLE}

**Rubric**

- 20: {tiny.RUBRIC}
=== BEGIN MARK SCHEME ===
{SCHEME}
=== END MARK SCHEME ===
### END SOLUTION"""
DELIMITERS = ["[model*", "[secret*", "[key*"]
SECRETS = [tiny.RUBRIC, SCHEME, tiny.HIDDEN_INPUT, "import hidden", *DELIMITERS]


@pytest.fixture
def own(course):
    with editing(course) as notebook:
        cell(notebook, "why_ones").source = WRITTEN
        for setting, (default, custom) in OWN.items():
            for edge in ("begin", "end"):
                configure(course.root, f"c.{setting.format(edge)} = {custom.format(edge)!r}")
                for each in notebook.cells:
                    old = f"{edge.upper()} {default}"
                    each.source = each.source.replace(old, custom.format(edge))
    return Course.open(course.root)


def text_in(folder):
    return b"".join(contents(folder).values()).decode(errors="replace")


def found(secrets, text):
    return [secret for secret in secrets if secret in text]


def test_nothing_leaks_into_the_release_or_the_solutions(own, cli, lesson):
    assignment = own.assignment(tiny.ASSIGNMENT)
    assert assignment.setup == lesson.setup
    assert model_answers(assignment) == model_answers(lesson)
    cli("build")
    assert found([*SECRETS, SAMPLE, "return H @ theta"], text_in(own.release)) == []
    write_solutions(own, assignment, own.root / "solution")
    solutions = text_in(own.root / "solution")
    assert found(SECRETS, solutions) == []
    assert SAMPLE in solutions and "return H @ theta" in solutions


def test_markers_see_the_rubric_and_students_do_not(own, cli, inline_grading):
    cli("build")
    assignment = own.assignment(tiny.ASSIGNMENT)
    hand_in(own, assignment, "honest", solved(assignment, rss=tiny.MEAN))
    hand_in(own, assignment, "copied", solved(assignment, rss=assignment.exercises["rss"].solution))
    cli("grade")
    assert marks_of(own, "honest").score == 50
    assert [marks_of(own, student).flagged for student in ("honest", "copied")] == [False, True]
    assert found([*SECRETS, SAMPLE], feedback_of(own, "honest")) == []

    graded = nbformat.read(own.autograded("honest", tiny.ASSIGNMENT) / "tiny.ipynb", 4)
    [for_the_marker] = [each.source for each in graded.cells if tiny.RUBRIC in each.source]
    assert found([SCHEME, *DELIMITERS], for_the_marker) == [SCHEME]
    rubric = read_rubric(assignment, assignment.exercises["why_ones"])
    assert [line.criterion for line in rubric.lines.values()] == [tiny.RUBRIC]
    assert found([SAMPLE, SCHEME, *DELIMITERS], rubric.guidance) == [SAMPLE, SCHEME]


def test_a_text_copy_of_the_source_stops_the_build(own, cli):
    path = own.source_notebook(tiny.ASSIGNMENT)
    path.with_suffix(".py").write_bytes(path.read_bytes())
    assert "tiny.py holds [secret* begin]" in cli("build", status=1)


def test_a_block_left_in_nbgraders_own_delimiters_stops_the_build(own, cli):
    with editing(own) as notebook:
        cell(notebook, "test-rss").source += "\n### BEGIN HIDDEN TESTS\npass\n### END HIDDEN TESTS"
    assert "tiny.ipynb holds BEGIN HIDDEN TESTS" in cli("build", status=1)
