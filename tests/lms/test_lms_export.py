import shutil
import zipfile
from pathlib import Path

import pytest
from downloading import WORKSHEET, A, download, people_of, rows_of, sheet, untouched, work, zipped

import tiny
from autograder.lms.roster import rename
from autograder.store.gradebook import writing
from autograder.store.marks import Person
from classwork import configure, contents, mark_by_hand, nbgraders_gradebook


def pages(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_week_on_moodle_with_the_roster_given_late(course, cli, lesson):
    configure(
        course.root,
        'c.Deadlines.time_zone = "UTC"',
        f'c.Deadlines.due = {{"{A}": "2030-02-01 12:00"}}',
        "c.Deadlines.percent_per_day = 10",
    )
    files = {
        "Tëst One_1_assignsubmission_file/w.zip": zipped({"a/tiny (1).ipynb": work(lesson)}),
        "Test Two_2_assignsubmission_file/tiny.ipynb": work(lesson, rss=tiny.MEAN),
        "Test Pdf_3_assignsubmission_file/tiny.pdf": b"%PDF",
        "Test Blank_4_assignsubmission_file/tiny.ipynb": untouched(lesson),
    }
    times = {2: '"Friday, 1 February 2030, 9:35 PM"'}
    names = ["Tëst One", "Test Two", "Test Pdf", "Test Blank", "Test Absent"]
    rows = [
        f"Participant {n},{name},t{n}@example.org,,,10.00,{times.get(n, '-')},-"
        for n, name in enumerate(names, 1)
    ]
    worksheet = sheet(WORKSHEET, *rows)

    def exported():
        cli("export", A, "--into", worksheet, "--output", "up.csv", "--allow-ungraded")
        return [row[4] for row in rows_of("up.csv")[1:]]

    assert "Provisional IDs: 4" in cli("import", A, download(files))
    assert f"NEEDS A PERSON: moodle-3-{A}" in cli("grade")
    mark_by_hand(course, f"moodle-1-{A}", "why_ones", 15, "Nicely put.")
    assert exported() == ["9.5", "", "", "0", ""]  # The second's late penalty is not yet known.
    assert "4 moved" in cli("import", A, download(files), "--roster", worksheet)
    assert [*people_of(course)] == [f"t{n}@example.org" for n in range(1, 6)]
    assert "1 graded, 3 unchanged" in cli("grade")  # the one whose time has become known
    assert exported() == ["9.5", "4.5", "", "0", ""]
    packed = pages("up-feedback.zip")
    assert len(packed) == 3
    assert "Nicely put." in packed["Tëst One_1_assignsubmission_file_/tiny-feedback.html"]


def test_export_waits_for_a_person_and_never_gives_a_stale_mark(graded_course, cli, lesson):
    refusal = cli("export", A, status=1)
    assert "2 waiting for manual marks (partly, right) and 1 flagged (broken)" in refusal
    (graded_course.submitted("right", A) / "tiny.ipynb").write_bytes(untouched(lesson))
    assert "changed (right)" in cli("export", A, "--allow-ungraded", status=1)
    assert not [*Path().glob("*.csv"), *Path().glob("*.zip")]


def test_the_plain_table_and_fresh_feedback(graded_course, cli):
    with nbgraders_gradebook(graded_course) as gradebook:
        gradebook.update_or_create_student("absent", last_name='=HYPERLINK("x"), Tëst')
    mark_by_hand(graded_course, "right", "why_ones", 12.5, "Half of it.")
    cli("export", A, "--allow-ungraded")
    header, *rows = rows_of(f"{A}-marks.csv")
    table = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    assert table["absent"]["last_name"] == '\'=HYPERLINK("x"), Tëst'
    scores = {
        student: (row["rss"], row["why_ones"], row["score"]) for student, row in table.items()
    }
    assert scores == {
        "absent": ("", "", ""),
        "blank": ("0.0", "0.0", "0.0"),
        "broken": ("", "", ""),
        "partly": ("10.0", "", "50.0"),
        "right": ("40.0", "12.5", "92.5"),
    }
    packed = pages(f"{A}-marks-feedback.zip")
    assert packed.keys() == {f"{who}/tiny-feedback.html" for who in ("blank", "partly", "right")}
    assert "Half of it." in packed["right/tiny-feedback.html"]


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("t_LATE_41_900_tiny.ipynb", "t_LATE_41_900_"),
        ("5-7 - T - Feb 1, 2030 935 PM/tiny.ipynb", "5-7 - T - Feb 1, 2030 935 PM/"),
    ],
)
def test_feedback_is_named_after_the_download(graded_course, cli, name, page):
    # The student's graded notebook arrives again, under the system's name for it.
    student = "41" if "41" in name else "brightspace-5"
    with writing(graded_course) as gradebook, gradebook.transaction():
        gradebook.save_people([Person(student)])
        rename(graded_course, gradebook, {"right": student})
    notebook = (graded_course.submitted(student, A) / "tiny.ipynb").read_bytes()
    cli("import", A, download({name: notebook}))
    cli("export", A, "--allow-ungraded")
    assert f"{page}tiny-feedback.html" in pages(f"{A}-marks-feedback.zip")


def test_mistakes_on_the_command_line(course, cli):
    into = sheet("ID,Tiny", "41,")
    assert "Nobody has submitted" in cli("export", A, status=1)
    assert "no file" in cli("export", A, "--into", "absent.csv", status=1)
    assert "overwrite" in cli("export", A, "--into", into, "--output", into, status=1)
    assert "is a folder" in cli("export", A, "--output", ".", status=1)
    assert "name it" in cli("export", "--into", into, status=2)
    assert "Nothing has been graded" in cli("export", status=1)
    assert "add --into" in cli("export", A, "--column", "Tiny", status=1)


def test_no_output_lands_on_a_file_that_the_course_keeps(graded_course, cli, tmp_path):
    (tmp_path / "door").symlink_to(graded_course.root)
    (tmp_path / "alias.csv").symlink_to(graded_course.root / "gradebook.db")
    (tmp_path / "twin.csv").hardlink_to(graded_course.root / "gradebook.db")
    (tmp_path / "up-feedback.zip").symlink_to(graded_course.release / f"{A}.zip")
    before = contents(graded_course.root)
    for output in (
        *("gradebook.db", "GradeBook.DB", "gradebook.db-journal", "nbgrader_config.py"),
        *(f"source/{A}/tiny.ipynb", "Records/new.csv", "data/x.csv", "reports/../.gitignore"),
        *("../door/gradebook.db", "../alias.csv", "../twin.csv", "../up.csv"),
    ):
        assert "would overwrite" in cli("export", A, "--output", output, status=1)
    assert "would overwrite" in cli("export", "--output", "gradebook.db", status=1)
    page = f"feedback/right/{A}/tiny.html"
    assert "would overwrite" in cli("report", A, "--output", page, status=1)
    assert contents(graded_course.root) == before


def test_the_terms_marks(graded_course, cli, lesson):
    for name in ("02-again", "03-later"):
        shutil.copytree(graded_course.source / A, graded_course.source / name)
    shutil.copytree(
        graded_course.submitted("partly", A), graded_course.submitted("right", "02-again")
    )
    assert "run `linreg-course grade 02-again`" in cli("export", "--allow-ungraded", status=1)
    cli("grade", "02")
    assert "waiting for manual marks" in cli("export", status=1)
    cli("export", "--allow-ungraded")
    assert [[row[0], *row[4:]] for row in rows_of("marks.csv")] == [
        ["student", A, "02-again", "03-later", "total", "max_total"],
        ["blank", "0.0", "", "", "0.0", "200.0"],
        ["broken", "", "", "", "", "200.0"],
        ["partly", "50.0", "", "", "50.0", "200.0"],
        ["right", "80.0", "50.0", "", "130.0", "200.0"],
    ]
