import csv
import shutil
import subprocess

import pytest
from lateness import enrol, scores, set_deadlines, submitted
from nbgrader.apps import ExportApp
from nbgrader.plugins import CsvExportPlugin

import tiny
from autograder.author.made_up import hand_in
from autograder.plugins.export import SafeCsvExport
from classwork import nbgraders_gradebook, solved

SCORES = ("raw_score", "late_submission_penalty", "score")


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return {row["student_id"]: row for row in csv.DictReader(sheet)}


def exported(course, plugin=SafeCsvExport, **options):
    app = ExportApp(config=course.config)
    app.coursedir = course.directory
    with nbgraders_gradebook(course) as gradebook:
        plugin(parent=app, **options).export(gradebook)
    return read(course.root / "grades.csv")


def test_it_agrees_with_nbgraders_own_export_but_for_the_flagged(graded_course):
    enrol(graded_course, "absent", last_name="Absent", email="absent@example.org")
    submitted(graded_course, right="2020-02-02 13:00")
    course = set_deadlines(graded_course)
    ours = exported(course)
    scores(course, course.assignment(tiny.ASSIGNMENT))  # nbgrader reads the stored penalties
    stock = exported(course, CsvExportPlugin)
    assert [ours["right"][column] for column in SCORES] == ["80.0", "16.0", "64.0"]
    assert [*ours["right"]] == [*stock["right"]]
    assert stock["broken"]["score"] == "0.0"
    assert ours == stock | {"broken": stock["broken"] | dict.fromkeys(SCORES, "")}


def test_ungraded_work_is_blank_and_text_stays_text(graded_course, lesson):
    enrol(graded_course, "right", first_name="=1+1", last_name='O\'Stüdent, "Tëst"')
    for student in ("partly", "newcomer"):
        hand_in(graded_course, lesson, student, solved(lesson))
    command = ["nbgrader", "export", "--to", "marks.csv", "--assignment", tiny.ASSIGNMENT]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "not graded yet: newcomer, partly" in done.stderr
    assert "manual marks are still to come: right" in done.stderr
    rows = read(graded_course.root / "marks.csv")
    scores = {student: row["score"] for student, row in rows.items()}
    assert scores == {"right": "80.0", "blank": "0.0", "partly": "", "newcomer": "", "broken": ""}
    assert rows["right"]["first_name"] == "'=1+1"
    assert rows["right"]["last_name"] == 'O\'Stüdent, "Tëst"'


def test_students_can_be_chosen_but_not_misspelt(graded_course):
    assert [*exported(graded_course, student=["right"])] == ["right"]
    with pytest.raises(SystemExit):
        exported(graded_course, student=["rihgt"])
    assert [*read(graded_course.root / "grades.csv")] == ["right"]


def test_marks_outlive_their_source_notebook(graded_course):
    shutil.rmtree(graded_course.source)
    rows = exported(graded_course)
    assert (rows["partly"]["score"], rows["broken"]["score"]) == ("50.0", "")


def test_it_does_not_overwrite_the_gradebook(graded_course):
    with pytest.raises(SystemExit):
        exported(graded_course, to="gradebook.db")
    assert exported(graded_course)["right"]["score"] == "80.0"
