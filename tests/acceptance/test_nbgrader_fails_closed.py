"""What nbgrader's commands and the formgrader's buttons do when something is amiss."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from filelock import FileLock
from nbgrader.apps import NbGraderAPI
from nbgrader.exchange import abc

import tiny
from autograder.course import Course
from autograder.plugins.exchange import CollectWithoutLinks
from classwork import FULL, configure, contents, editing, hand_in_files, marks_of, record_of, solved

A = tiny.ASSIGNMENT


def buttons(course):
    """What the formgrader calls."""
    return NbGraderAPI(config=course.config)


def nbgrader(*arguments, status):
    done = subprocess.run(["nbgrader", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr


def results(course):
    return [contents(course.root / name) for name in ("release", "autograded", "feedback")]


def refusals(api):
    pressed = api.autograde(A, "right"), api.generate_feedback(A), api.generate_assignment(A)
    assert not any(result["success"] for result in pressed)
    return [result["log"] for result in pressed]


def test_a_locked_course_loses_nothing(graded_course):
    before = results(graded_course)
    with FileLock(graded_course.root / ".linreg.lock"):
        assert all("Another command" in log for log in refusals(buttons(graded_course)))
    assert results(graded_course) == before


def test_broken_settings_stop_the_commands_and_the_buttons(graded_course):
    before, api = results(graded_course), buttons(graded_course)
    configure(graded_course.root, "c.Deadlines.due = {")
    assert all("nbgrader_config.py cannot be read" in log for log in refusals(api))
    assert "cannot be read" in nbgrader("autograde", A, "--force", status=1)
    assert results(graded_course) == before


def test_broken_hooks_stop_them_too_in_a_course_that_had_no_guards(graded_course, cli):
    Path("nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'linreg'")
    cli("grade")
    before = results(graded_course)
    Path("nbgrader_config.json").write_text('{"LinregCourse": {"format": 2,}}')
    assert "json cannot be read" in nbgrader("generate_feedback", A, "--force", status=1)
    assert results(graded_course) == before


def test_a_wrong_setting_is_named(graded_course):
    api = buttons(graded_course)
    api.config.Grading.seconds_per_call = "soon"
    assert all("A setting in nbgrader_config.py is wrong" in log for log in refusals(api))


def test_the_generate_button_replaces_the_zip_too(course):
    with editing(course) as notebook:
        notebook.cells[0].source += "\n\nA new sentence."
    assert buttons(course).generate_assignment(A)["success"]
    with zipfile.ZipFile(course.release / f"{A}.zip") as archive:
        assert b"A new sentence." in archive.read(f"{A}/tiny.ipynb")


@pytest.mark.parametrize("route", ["linreg-course", "nbgrader"])
def test_a_link_never_brings_its_target_in_and_a_new_name_is_no_matter(course, lesson, cli, route):
    (secret := course.source / "secret.txt").write_text("2030-01-01 01:02:03")
    hand_in_files(course, "renamed", {"mine.ipynb": solved(lesson)})
    links = {"notebook": "tiny.ipynb", "secret": "submission_secret.txt", "time": "timestamp.txt"}
    for student, name in links.items():
        hand_in_files(course, student, {"tiny.ipynb": solved(lesson)})
        (link := course.submitted(student, A) / name).unlink(missing_ok=True)
        link.symlink_to(lesson.path if student == "notebook" else secret)
    course.submitted("folder", A).parent.mkdir()
    course.submitted("folder", A).symlink_to(lesson.path.parent)
    course.submitted("parent", A).parent.symlink_to(course.source)
    if route == "nbgrader":
        api = buttons(course)
        assert api.autograde(A, "*")["success"] and api.generate_feedback(A)["success"]
    else:
        cli("grade")
    assert marks_of(course, "renamed").score == FULL
    for student in (*links, "folder", "parent"):
        assert "is a link" in record_of(course, student).problem
        kept = contents(course.autograded(student, A)) | contents(course.feedback(student, A))
        assert {path.name for path in kept} == {"tiny.ipynb", "tiny.html"}
        for content in kept.values():
            assert b"return H @ theta" not in content and b"01:02:03" not in content


def test_the_autograde_button_leaves_out_a_removed_student(graded_course, cli):
    cli("remove", "right")
    shutil.rmtree(folder := graded_course.autograded("right", A))
    assert "removed from the class: right" in buttons(graded_course).autograde(A, "right")["log"]
    assert not folder.exists()


class SiteCollect(abc.ExchangeCollect):
    """Like ngshare's, it shares nothing with the exchange in a folder."""

    def start(self):
        self.log.warning("Collected by the site.")


def test_a_sites_own_exchange_is_kept(course, tmp_path, monkeypatch):
    api = buttons(course)
    assert type(api.exchange.Collect(coursedir=api.coursedir)) is CollectWithoutLinks
    configure(tmp_path, f"c.ExchangeFactory.collect = '{__name__}.SiteCollect'")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    assert "Collected by the site." in buttons(Course.open(course.root)).collect(A)["log"]


def moved(course, name, monkeypatch):
    monkeypatch.chdir(root := course.root.rename(course.root.with_name(name)))
    return root


def test_brackets_in_the_path_stop_only_nbgraders_searches(graded_course, cli, monkeypatch):
    root = moved(graded_course, "stats [2027]", monkeypatch)
    cli("build")
    assert [file.name for file in (root / "release" / A).glob("*.ipynb")] == ["tiny.ipynb"]
    cli("import", A, shutil.copytree("submitted", "../class"))
    assert "4 graded" in cli("grade", "--force")
    cli("report", A)
    cli("export", A, "--allow-ungraded")
    assert "take the [2027]" in cli("status")
    assert "take the [2027]" in nbgrader("autograde", A, status=1)


def test_a_question_mark_makes_no_gradebook_outside(graded_course, cli, monkeypatch):
    root = moved(graded_course, "why%20not? 2027", monkeypatch)
    nbgrader("db", "student", "add", "absent", status=0)
    nbgrader("export", status=0)
    assert "Missing (1): absent" in cli("status")
    Path("nbgrader_config.py").write_text("")  # Earlier courses do not set db_url.
    assert "rename the folder" in cli("build", status=1)
    assert "rename the folder" in nbgrader("db", "student", "add", "other", status=1)
    assert [*root.parent.iterdir()] == [root]
