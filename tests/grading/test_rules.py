"""The rules of `docs/grading.md`, each in a lesson and in a plain assignment."""

import os
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

import tiny
from autograder.grade import graded_notebook
from autograder.grade.assignment_grader import AssignmentGrader
from autograder.grade.run.kernel import Kernel
from autograder.marking.work import labelled
from autograder.settings import Grading
from autograder.store.folders import own_cells
from classwork import (
    FULL,
    add,
    cell,
    editing,
    feedback_of,
    hand_in_files,
    mark_by_hand,
    marks_of,
    nbgraders_gradebook,
    place,
    record_of,
    solved,
)

A = tiny.ASSIGNMENT
RSS = "def rss(H, y, theta):\n    return np.sum((y - H @ theta) ** 2)"
HELPED = "def rss(H, y, theta):\n    return total(y - H @ theta)"
SUM, MEAN = (f"def total(r):\n    return np.{name}(r**2)" for name in ("sum", "mean"))


@pytest.fixture
def course(either_course, inline_grading):
    return either_course


@pytest.fixture
def work(course):
    return lambda **answers: solved(course.assignment(A), **answers)


@pytest.fixture
def results(course, cli):
    """Grades notebooks, or dicts of files, by student. Gives each one's score and flag's cause."""

    def run(**submissions):
        for student, files in submissions.items():
            hand_in_files(course, student, {"tiny.ipynb": files} if "cells" in files else files)
        cli("grade")
        return {s: (marks_of(course, s).score, record_of(course, s).cause) for s in submissions}

    return run


def assert_flagged(found, **causes):
    assert found.keys() == causes.keys()
    for student, (_, cause) in found.items():
        assert causes[student] in cause, student


def below(notebook, name, new):
    notebook.cells.insert(place(notebook, name) + 1, new)
    return notebook


# The grader has what the student handed in


def test_files_that_were_handed_in_are_there(work, results):
    script = f"import numpy as np\n{RSS}".encode()
    reads = work(q_unit="q_unit = open('data/mine/a.txt').read()")
    found = results(
        runs={"tiny.ipynb": work(rss="%run mine.py"), "mine.py": script},
        imports={"tiny.ipynb": work(rss="from six import rss"), "six.py": script},
        zipped={"lab/tiny.ipynb": work(rss="from my.code import *"), "lab/my/code.py": script},
        reads={"tiny.ipynb": reads, "data/mine/a.txt": b"b"},
        wrong={"tiny.ipynb": work(rss="%run mine.py"), "mine.py": script.replace(b"sum", b"mean")},
    )
    assert found.pop("wrong") == (50, "")
    everything = script + b"\ndef predict(H, theta):\n    return H @ theta\nq_unit = 'b'"
    bare = work(predict="from mine import *", rss="", q_unit="")
    found |= results(star={"tiny.ipynb": bare, "mine.py": everything})
    assert set(found.values()) == {(FULL, "")}


def test_subfolders_of_data_are_released_and_cause_a_regrade(course, work, results, cli):
    (folder := course.root / "data" / "more").mkdir()
    (folder / "unit.txt").write_text("b")
    cli("build")
    assert f"{A}/data/more/unit.txt" in zipfile.ZipFile(course.release / f"{A}.zip").namelist()
    hand_in_files(course, "a", {"tiny.ipynb": work(), "data/more/unit.txt": b"b"})
    cli("grade")
    assert "0 graded" in cli("grade")
    (folder / "unit.txt").write_text("c")
    assert "1 graded" in cli("grade")


# If an answer loses points where the grader departed from Run All, a person decides


def test_a_departure_that_costs_points_is_flagged_without_saved_outputs(work, results):
    writes = "import pandas as pd\npd.Series(['b']).to_csv('out/a.csv', index=False)\n"
    copies = "open('a.txt', 'w').write('a'), open('b.txt', 'w').write('b')\n!cp b.txt a.txt\n"
    logs = RSS.replace(":\n", ":\n    open('out/log', 'w').close()\n")
    edits = work(q_unit="q_unit = open('data/five_days.csv').read()")
    found = results(
        folder=work(q_unit=f"!mkdir -p out\n{writes}q_unit = pd.read_csv('out/a.csv').iloc[0, 0]"),
        in_a_call=work(rss=f"!mkdir -p out\n{logs}"),
        copy=work(q_unit=f"{copies}q_unit = open('a.txt').read()"),
        typed=work(q_unit="q_unit = input()"),
        unzip=work(q_unit="!unzip mine.zip\nimport glob\nq_unit = 'ab'[len(glob.glob('d/*'))]"),
        caught=work(
            q_unit="try:\n    from absent import q_unit\nexcept ImportError:\n    q_unit = 'a'"
        ),
        script=work(rss="%run not_handed_in.py"),
        edited={"tiny.ipynb": edits, "data/five_days.csv": b"b"},
    )
    assert_flagged(
        found,
        folder="`q_unit` lost points",
        in_a_call="FileNotFoundError",
        copy="no shell command",
        typed="`input()`",
        unzip="no shell command",
        caught="looks for a package",
        script="not_handed_in.py",
        edited="course's copy",
    )


def test_an_ordinary_mistake_beside_a_departure_is_not_flagged(work, results):
    habits = [
        "!pip install numpy\n%pip install pandas\n!ls data",
        "!mkdir -p figures\nopen('figures/note.txt', 'w').write('hi')",
        "import absent_package",
        "name = input()",
    ]
    notebooks = {
        f"s{i}": add(work(rss=tiny.MEAN), each, "predict") for i, each in enumerate(habits)
    }
    assert set(results(**notebooks).values()) == {(50, "")}


@pytest.mark.parametrize(
    "change", ["global unit\n    unit = ['b']", "unit.append('b')", "unit[0] = 'b'"]
)
def test_a_cell_of_the_course_runs_if_it_calls_a_function_that_changes_a_global(
    course, work, results, change
):
    with editing(course) as source:
        source.cells.insert(place(source, "predict"), new_code_cell("prepare()"))
        source.cells.insert(2, new_code_cell("def prepare():\n    choose()"))
        source.cells.insert(2, new_code_cell(f"unit = ['a']\ndef choose():\n    {change}"))
    assert results(a=work(q_unit="q_unit = unit[-1]")) == {"a": (FULL, "")}


def test_an_old_attempt_that_is_switched_off_does_not_replace_the_live_one(work, results):
    def with_live_copy(live, old, kind=new_code_cell, **metadata):
        notebook = add(work(), live, before="rss")
        switched_off = kind(old, metadata=cell(notebook, "rss").metadata | metadata)
        notebook.cells[place(notebook, "rss")] = switched_off
        return notebook

    found = results(
        raw=with_live_copy(RSS, tiny.MEAN, new_raw_cell),
        tagged=with_live_copy(RSS, tiny.MEAN, tags=["skip-execution"]),
        tagged_the_right_one=with_live_copy(tiny.MEAN, RSS, tags=["skip-execution"]),
    )
    assert found.pop("raw") == found.pop("tagged") == (FULL, "")
    assert_flagged(found, tagged_the_right_one="skip-execution")


def test_threads_that_wait_for_a_busy_processor_are_not_charged(launcher):
    work = (
        "import threading, time\ndef work():\n    while time.thread_time() < 0.4:\n        pass\n"
        "thread = threading.Thread(target=work)\nthread.start()\nthread.join()"
    )
    core = {min(os.sched_getaffinity(0))}
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 5: pass"]
    rivals = [subprocess.Popen(spin) for _ in range(3)]
    try:
        with Kernel(launcher, Grading(seconds_per_call=0.8)) as kernel:
            for process in (*rivals, kernel._channel._child.process):
                os.sched_setaffinity(process.pid, core)
            assert kernel.run(work).stopped is None
    finally:
        for process in rivals:
            process.kill()
            process.wait()


@pytest.mark.parametrize("either_course", ["plain_folder"], indirect=True)
def test_code_that_a_person_marks_is_flagged_if_a_package_is_missing(course, work, results):
    with editing(course) as source:
        plot = new_code_cell("### BEGIN SOLUTION\nprint(1)\n### END SOLUTION")
        source.cells.append(tiny.graded(plot, "plot", grade=True, solution=True, points=5))
    found = results(
        here=work(plot="import absent_package"),
        above=add(work(plot="ap.plot()"), "import absent_package as ap", "predict"),
        mistaken=work(plot="1 / 0"),
    )
    assert found.pop("mistaken") == (FULL, "")
    assert_flagged(found, here="`plot` failed to run", above="absent_package")


# A student's later correction counts, or is flagged


def test_a_later_correction_counts_or_is_flagged(course, work, results):
    found = results(
        function=add(work(rss=tiny.MEAN), RSS),
        helper=add(add(work(rss=HELPED), MEAN, before="rss"), SUM),
        used=add(add(work(rss=tiny.MEAN), RSS), "rss = rss(np.eye(1), np.ones(1), np.ones(1))"),
        imported={
            "tiny.ipynb": add(work(rss=tiny.MEAN), "from fix import rss"),
            "fix.py": f"import numpy as np\n{RSS}".encode(),
        },
    )
    if course.assignment(A).plain:
        assert_flagged(found, **dict.fromkeys(found, "answered again"))
    else:
        assert set(found.values()) == {(FULL, "")}
        [shown] = labelled(own_cells(course, course.assignment(A), "function"), "rss")
        assert shown["source"] == RSS


def test_two_answers_to_a_question_go_to_a_person_only_if_they_score_differently(work, results):
    def twice(first, second):
        later = new_code_cell(f"q_unit = {second!r}")
        return below(work(q_unit=f"q_unit = {first!r}"), "test-q_unit", later)

    found = results(
        mended=twice("a", "b"),
        spoilt=twice("b", "a"),
        derived=add(work(q_unit="q_unit = 'B'.lower() * 2"), "q_unit = q_unit[0]"),
        looped=add(work(q_unit="q_unit = 'a'"), "for q_unit in 'ab':\n    pass"),
        repeated=twice("b", "b"),
        both_wrong=twice("a", "c"),
        still_wrong=add(work(rss=tiny.MEAN), "def rss(H, y, theta):\n    return 0"),
        experiment=add(work(), tiny.MEAN),
    )
    unflagged = [
        found.pop(name) for name in ("repeated", "both_wrong", "still_wrong", "experiment")
    ]
    assert unflagged == [(FULL, ""), (70, ""), (50, ""), (FULL, "")]
    assert_flagged(found, **dict.fromkeys(["mended", "spoilt", "derived", "looped"], "again"))


# Points are for the student's own work


def test_a_band_never_borrows_the_model(course, work, results):
    with editing(course) as source:
        cell(source, "test-rss-one-row").metadata.nbgrader.grade_id = "test-rss-band1"
    untouched = course.assignment(A).exercises["predict"].stub
    results(wrong=work(predict=tiny.DOUBLED), untouched=work(predict=untouched), right=work())
    scores = [record_of(course, student).scores for student in ("wrong", "untouched", "right")]
    assert [each["test-rss-band1"] for each in scores] == [0, 0, 10]
    lent = 0 if course.assignment(A).plain else 30  # In a lesson, one mistake costs once.
    assert [each["test-rss"] for each in scores] == [lent, lent, 30]


# A person's decision stands exactly as long as what it was about


def test_a_part_score_follows_the_code_behind_the_answer(course, work, results):
    def helped(helper, **answers):
        return add(work(rss=HELPED, **answers), helper, before="predict")

    def in_a_file(helper):
        module = f"import numpy as np\n{helper}".encode()
        return {"tiny.ipynb": helped("from mine import total"), "mine.py": module}

    first = dict.fromkeys(["mends", "changes", "elsewhere"], helped(MEAN)) | {
        "file": in_a_file(MEAN)
    }
    for student in results(**first):
        mark_by_hand(course, student, "test-rss", 12)
    other = MEAN.replace("mean", "max")
    results(
        mends=helped(SUM),
        changes=helped(other),
        elsewhere=helped(f"# By a made-up student\n{MEAN}\nprint(1)", q_unit="q_unit = 'a'"),
        file=in_a_file(other),
    )
    marks = [marks_of(course, student).cells["test-rss"] for student in first]
    expected = [(30, False), (0, True), (12, False), (0, True)]
    assert [(mark.score, mark.needs_person) for mark in marks] == expected
    results(mends=helped(MEAN))
    assert marks_of(course, "mends").cells["test-rss"].score == 12


def test_a_name_that_two_answers_use_does_not_tie_their_marks(course, work, results):
    def sharing(first, second):
        return work(predict=f"x = {first}\n{tiny.DOUBLED}", q_unit=f"x = {second!r}\nq_unit = x")

    results(a=sharing(1, "a"))
    mark_by_hand(course, "a", "test-q_unit", 3)
    results(a=add(add(sharing(2, "a"), "x = 'c'"), "import numpy as np", before="setup"))
    assert marks_of(course, "a").cells["test-q_unit"].score == 3


def test_marks_come_back_after_a_run_that_failed(course, work, results, cli, monkeypatch):
    results(a=work(rss=tiny.MEAN))
    mark_by_hand(course, "a", "test-rss", 12)
    mark_by_hand(course, "a", "why_ones", 15)
    with monkeypatch.context() as patch:
        patch.setattr(AssignmentGrader, "grade", lambda *_: 1 / 0)
        results(a=add(work(rss=tiny.MEAN), "# Handed in again.", before="setup"))
    cli("grade")
    assert (marks_of(course, "a").score, marks_of(course, "a").waiting) == (50 + 12 + 15, [])


def test_a_settled_flag_lasts_as_long_as_the_doubted_answer(course, work, results):
    lacking = "import absent_package as ap\ndef rss(H, y, theta):\n    return ap.rss(H, y, theta)"
    shell = "!echo a > a.txt\nq_unit = open('a.txt').read().strip()"
    first = dict.fromkeys(["signs", "goes_on", "rewrites", "adds"], work(rss=lacking))
    students = results(**first, echoes=work(q_unit=shell))
    with nbgraders_gradebook(course) as gradebook:
        for student in students:
            gradebook.find_submission_notebook("tiny", A, student).flagged = False
        gradebook.db.commit()
    results(
        signs=add(work(rss=f"# Made Up\n{lacking}"), "Made Up", "setup", new_markdown_cell),
        goes_on=work(rss=lacking, why_ones="For the intercept.", q_unit="q_unit = 'a'"),
        rewrites=work(rss=lacking.replace("ap.rss", "ap.sse")),
        adds=work(rss=lacking, q_unit="q_unit = open('mine.txt').read()"),
        echoes=work(q_unit=shell.replace("echo a", "echo b")),
    )
    assert [marks_of(course, s).flagged for s in students] == [False, False, True, True, True]


def test_marking_an_added_exercise_settles_its_flag(course, work, cli):
    hand_in_files(course, "early", {"tiny.ipynb": work(why_ones="")})
    with editing(course) as source:
        test = new_code_cell("assert twice(2) == 4")
        tiny.graded(test, "test-twice", grade=True, locked=True, points=5)
        source.cells += [tiny.answer_cell("twice", "def twice(x):", "return 2 * x"), test]
    assert "their release had no twice" in cli("grade")
    mark_by_hand(course, "early", "test-twice", 4)
    assert "1 fully marked" in cli("status")
    assert "NEEDS" not in cli("grade", "--force")
    assert marks_of(course, "early").score == FULL + 4


# One submission or assignment never stops the others


def test_a_submission_that_breaks_the_grader_is_flagged_alone(course, work, results, monkeypatch):
    safe_html = graded_notebook.safe_html

    def failing(text, *others):
        return 1 / 0 if text == "Unlucky." else safe_html(text, *others)

    monkeypatch.setattr(graded_notebook, "safe_html", failing)
    picture = work(why_ones="![](%EE%80%800%EE%80%81.png)")
    found = results(a=work(why_ones="Unlucky."), b=picture, c=work())
    assert found["b"] == found["c"] == (FULL, "")
    assert "the grader failed" in found["a"][1]
    assert "not a mark of zero" in feedback_of(course, "a")


def test_a_broken_draft_holds_up_no_other_assignment(course, work, cli, tmp_path):
    (draft := course.source / "00-draft").mkdir()
    (draft / "draft.ipynb").write_text('{"cells": [')
    (folder := tmp_path / "download" / "a").mkdir(parents=True)
    nbformat.write(work(why_ones=""), folder / "tiny.ipynb")
    cli("import", A, folder.parent)
    assert f"Built release/{A}" in cli("build", status=1)
    assert "1 graded" in cli("grade")
    assert "1 fully marked" in cli("status")
    assert "00-draft has no submissions" in cli("export")
    course.submitted("a", "00-draft").mkdir()
    printed = cli("grade", "--force", status=1)
    assert "1 graded" in printed and "draft.ipynb" in printed
    cli("export", status=1)
