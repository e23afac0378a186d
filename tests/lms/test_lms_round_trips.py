"""Lateness, resubmissions and drops, from the download to the upload."""

import json
import shutil
from pathlib import Path

import pytest
from downloading import WORKSHEET, A, download, handed_in, rows_of, sheet, untouched, work
from nbformat.v4 import new_code_cell, new_notebook

import tiny
from classwork import configure, contents, marks_of, nbgraders_gradebook

POLICY = (
    'c.Deadlines.time_zone = "UTC"',
    f'c.Deadlines.due = {{"{A}": "2026-12-01"}}',
    "c.Deadlines.percent_per_day = 10",
)


def exported(cli):
    cli("export", A, "--allow-ungraded")
    return {row[0]: row[-2] for row in rows_of(f"{A}-marks.csv")[1:]}


def test_canvas_files_are_one_submission_and_late_stays_in_view(course, cli, lesson):
    configure(course.root, *POLICY)
    files = {
        "a_1_11_tiny.ipynb": work(lesson),
        "a_1_12_tiny-1.ipynb": untouched(lesson),
        "b_2_21_tiny.ipynb": work(lesson, rss=tiny.MEAN),
        "b_2_22_tiny-1.ipynb": work(lesson),
        "c_LATE_3_31_tiny.ipynb": work(lesson),
    }
    cli("import", A, download(files))
    cli("grade")
    assert exported(cli) == {"1": "80.0", "2": "", "3": "80.0"}
    assert "LATE in Canvas, with no penalty here (1): c [3]" in cli("status")
    for arguments in ([A], []):
        assert "use Canvas's policy: 3" in cli("export", *arguments, "--allow-ungraded")

    (course.submitted("3", A) / "timestamp.txt").write_text("2026-12-02 10:00:00")
    assert "LATE" not in cli("status")
    printed = cli("import", A, download({"c_LATE_3_32_tiny-1.ipynb": untouched(lesson)}))
    assert "3 (c), who had 80; its time of submission does not carry over" in printed
    assert "LATE in Canvas" in cli("status")


def test_moodles_extensions_count_and_an_unread_one_is_asked_about(course, cli, lesson):
    configure(course.root, *POLICY)
    extended = "Submitted for grading - Extension granted until: {}"
    statuses = {
        1: extended.format("Saturday, 5 December 2026, 11:59 PM"),
        2: extended.format("05/12/26, 23:59"),
        3: "Submitted for grading - 2 days 10 hours late -  - ",
    }

    def worksheet():
        time = "Friday, 4 December 2026, 10:00 AM"
        rows = (f'Participant {n},T,t{n}@x.org,"{s}",,100,"{time}",-' for n, s in statuses.items())
        return sheet(WORKSHEET, *rows)

    def uploaded():
        printed = cli("export", A, "--into", worksheet(), "--allow-ungraded")
        assert "upload the marks FIRST" in printed
        return [row[4] for row in rows_of(f"{A}-upload.csv")[1:]]

    files = {f"T_{n}_assignsubmission_file/tiny.ipynb": work(lesson, str(n)) for n in statuses}
    assert "in Moodle: t1@x.org\n" in cli("import", A, download(files), "--roster", worksheet())
    cli("grade")
    assert f"extend {A} t2@x.org DATE" in cli("export", A, status=1)
    assert uploaded() == ["80", "", "56"]
    cli("extend", A, "t2@x.org", "2026-12-03")
    statuses[1], statuses[3] = statuses[3], statuses[1]  # One is granted after the import.
    assert uploaded() == ["80", "72", "80"]


@pytest.mark.parametrize("heading", ["Due date", "Fälligkeitsdatum"])
def test_a_due_date_that_moodle_overrides_is_an_extension(course, cli, lesson, heading):
    configure(course.root, *POLICY)
    dates = {1: "5 December 2026, 23:59", 2: "1 December 2026, 23:59", 3: "", 4: "5/12/26"}
    row = 'Participant {0},T,t{0}@x.org,,,100,"4 December 2026, 10:00",-,"{1}"'
    worksheet = sheet(f"{WORKSHEET},{heading}", *(row.format(*each) for each in dates.items()))
    files = {f"T_{n}_assignsubmission_file/tiny.ipynb": work(lesson, str(n)) for n in dates}
    assert "in Moodle: t1@x.org\n" in cli("import", A, download(files), "--roster", worksheet)
    cli("grade")
    assert [*exported(cli).values()] == ["80.0", "56.0", "56.0", ""]


def test_a_moodle_student_deletes_the_newest_file_and_then_withdraws(course, cli, lesson):
    def worksheet(time):
        return sheet(WORKSHEET, f"Participant 1,T,t@x.org,,,100,{time},-")

    def imported(files, packed_day, day):
        named = {f"T_1_assignsubmission_file/{name}": files[name] for name in files}
        archive = download(named, packed=(2026, 11, packed_day, 9, 0, 0))
        return cli("import", A, archive, "--roster", worksheet(f"2026-11-{day} 10:00"))

    configure(course.root, *POLICY)
    kept = {"renamed.ipynb": work(lesson)}
    both = {"final.ipynb": kept["renamed.ipynb"], "tiny.ipynb": work(lesson, rss=tiny.MEAN)}
    imported(both, 21, 21)
    assert "1 older" in imported({"final.ipynb": untouched(lesson)}, 19, 22)  # a stale zip
    assert "1 with a newer attempt" in imported(kept, 20, 22)
    assert "1 unchanged" in imported(kept, 20, 22)
    assert "1 older" in imported(both, 21, 21)
    cli("grade")
    assert exported(cli) == {"t@x.org": "80.0"}
    assert "shows no submission" in cli("export", A, "--into", worksheet("-"), "--allow-ungraded")


def test_the_feedback_zip_is_not_taken_for_the_next_download(course, cli, lesson):
    configure(course.root, *POLICY)
    cli("import", A, download({f"t_{n}_1{n}_tiny.ipynb": work(lesson) for n in (1, 2)}))
    cli("grade")
    assert "so no late penalty: 1, 2" in cli("export", A, "--allow-ungraded")
    files = contents(course.root / "submitted")
    essays = download({f"t_{n}_9{n}_essay.pdf": b"%PDF" for n in (1, 2)})
    other = json.dumps(new_notebook(cells=[new_code_cell("x = 1")]))
    unrelated = download({f"t_{n}_9{n}_x.ipynb": other for n in (1, 2)}, "unrelated.zip")
    for wrong in (f"{A}-marks-feedback.zip", essays, unrelated):
        assert "handed in other files" in cli("import", A, wrong, status=1)
    assert contents(course.root / "submitted") == files


def test_no_folder_around_or_within_a_known_students_becomes_a_student(course, cli, lesson):
    wrapped = download({"submissions/ann/work/tiny.ipynb": work(lesson)})
    cli("import", A, wrapped, "--roster", sheet("ID", "ann", "bo"))
    files = {"all/bo/tiny.ipynb": work(lesson), "all/stray.ipynb": untouched(lesson)}
    cli("import", A, download(files))
    own = shutil.copytree(course.submitted("ann", A), Path("../ann"))
    assert "one student's folder" in cli("import", A, own, status=1)
    assert course.submitters(A) == ["ann", "bo"]


def test_a_newcomers_mark_does_not_go_to_a_namesake(course, cli, lesson):
    def archive(number):
        return download({f"{number}-5 - Test Twin - Dec 1, 2026 935 AM - tiny.ipynb": work(lesson)})

    grades = sheet("Username,Last Name,First Name,Tiny Points Grade", "#first,Twin,Test,")
    cli("import", A, archive(17), "--roster", grades)
    shutil.rmtree(course.submitted("first", A))  # as for an assignment that they did not hand in
    cli("import", A, archive(44))
    cli("grade")
    assert "None of the students" in cli(
        "export", A, "--into", grades, "--allow-ungraded", status=1
    )


def test_a_second_notebook_is_flagged_only_where_it_might_earn_more(course, cli, lesson):
    def files(student, named, other):
        return {f"{student}/tiny.ipynb": named, f"{student}/tiny (1).ipynb": other}

    right, wrong = work(lesson), work(lesson, rss=tiny.MEAN)
    longer = work(lesson, why_ones="A long answer, typed only into the copy. " * 9)
    both = files("draft", right, wrong) | files("copy", wrong, wrong)
    loop = (
        "def rss(H, y, t):\n    s = 0\n    for r in y - H @ t:\n        s += r * r\n    {}return s"
    )
    both |= files("dedented", *(work(lesson, rss=loop.format(pad)) for pad in ("    ", "")))
    cli("import", A, download(both | files("mended", wrong, right) | files("text", right, longer)))
    printed = cli("grade")
    assert "mended: `rss` lost points, and tiny (1).ipynb holds another answer" in printed
    assert "text: tiny (1).ipynb holds a longer written answer" in printed
    flagged = dict.fromkeys(["mended", "dedented", "text"], "")
    assert exported(cli) == {"draft": "80.0", "copy": "50.0"} | flagged


def test_no_mark_goes_to_moodle_for_a_submission_that_was_not_imported(course, cli, lesson):
    def worksheet(*days):
        row = 'Participant {0},T,t{0}@x.org,,,100,"{1} December 2026, 10:00",-'
        return sheet(WORKSHEET, *(row.format(n, day) for n, day in enumerate(days, 1)))

    times = ((2030, 2, day, 12, 0, 0) for day in range(1, 9))  # Moodle dates a zip as it makes it.

    def imported(note, *roster):
        files = {f"T_{n}_assignsubmission_file/tiny.ipynb": work(lesson) for n in (1, 2)}
        files["T_2_assignsubmission_file/tiny.ipynb"] = work(lesson, note)
        printed = cli("import", A, download(files, packed=next(times)), *roster)
        cli("grade")
        return printed

    def uploaded(*days):
        cli("export", A, "--into", worksheet(*days), "--allow-ungraded")
        return [row[4] for row in rows_of(f"{A}-upload.csv")[1:]]

    configure(course.root, *POLICY)
    imported("first")
    assert uploaded(1, 2) == ["80", ""]  # The second is late, and the zip has no times.
    imported("first", "--roster", worksheet(1, 2))
    assert uploaded(1, 2) == ["80", "72"]
    assert uploaded(1, 4) == ["80", ""]
    refusal = cli("export", A, "--into", worksheet(1, 4), status=1)
    assert "t2@x.org: the worksheet has a time of submission that was not imported" in refusal
    assert "may be out of date" in imported("second", "--roster", worksheet(1, 2))
    assert "another time of submission: t2" in imported("second", "--roster", worksheet(1, 4))
    assert uploaded(1, 4) == ["80", "56"]
    imported("third")
    assert "so no late penalty: t2@x.org" in cli("export", A, "--allow-ungraded")


def test_the_same_files_handed_in_again_are_not_late(course, cli, lesson):
    def attempts(student, *days):
        name = "HW_{}_attempt_2026-12-0{}-10-00-00_tiny.ipynb"
        return {name.format(student, day): work(lesson) for day in days}

    configure(course.root, *POLICY)
    cli("import", A, download(attempts("a", 1, 4) | attempts("b", 1) | attempts("c", 4)))
    for _ in range(2):
        cli("import", A, download(attempts("a", 1, 4) | attempts("b", 4) | attempts("c", 1)))
    cli("grade")
    assert exported(cli) == {"a": "80.0", "b": "80.0", "c": "80.0"}


@pytest.mark.parametrize("restored_first", [False, True])
def test_a_time_zone_that_is_set_late_dates_every_attempt(course, cli, lesson, restored_first):
    name = "HW_{}_attempt_2026-12-0{}-10-00-00_tiny.ipynb"
    files = {name.format("t", 4): work(lesson), name.format("t", 6): untouched(lesson)}
    archive = download(files | {name.format("again", day): work(lesson) for day in (1, 6)})
    cli("import", A, archive)
    configure(course.root, *POLICY)
    commands = [("import", A, archive), ("restore", A, "t")]
    for command in commands[:: -1 if restored_first else 1]:
        cli(*command)
    cli("grade")
    assert exported(cli) == {"t": "56.0", "again": "80.0"}


def test_an_extension_by_command_stays_out_of_the_settings(graded_course, cli):
    assert "needs a due date" in cli("extend", A, "right", "2026-12-04", status=1)
    configure(graded_course.root, *POLICY)
    (graded_course.submitted("right", A) / "timestamp.txt").write_text("2026-12-04 10:00:00")
    cli("grade")
    assert "is it right?" in cli("extend", A, "rihgt", "2026-12-04", status=1)
    assert "before the due date" in cli("extend", A, "right", "2026-11-04", status=1)
    assert "DATE or --undo" in cli("extend", A, "right", status=2)
    assert "2026-12-04 17:00 UTC" in cli("extend", A, "Right", "2026-12-04", "17:00")
    assert exported(cli)["right"] == "80.0"
    assert "right" not in Path("nbgrader_config.py").read_text()
    cli("extend", A, "right", "2026-12-03")
    assert exported(cli)["right"] == "72.0"
    cli("extend", A, "right", "--undo")
    assert exported(cli)["right"] == "56.0"


def test_an_earlier_attempt_is_restored_until_a_new_one_comes(course, cli, lesson):
    def attempt(day, content):
        return download({f"HW_t_attempt_2026-12-0{day}-10-00-00_tiny.ipynb": content})

    configure(course.root, *POLICY)
    cli("import", A, attempt(1, work(lesson)))
    cli("grade")
    assert "No other attempt" in cli("restore", A, "t", status=1)
    first = handed_in(course, "t")
    assert "Newer attempt: t, who had 80\n" in cli("import", A, attempt(3, untouched(lesson)))
    second = handed_in(course, "t")
    cli("restore", A, "t")
    for _ in range(2):
        cli("import", A, attempt(3, untouched(lesson)))
    assert handed_in(course, "t") == first
    assert exported(cli) == {"t": "80.0"}
    cli("restore", A, "t")
    assert handed_in(course, "t") == second
    cli("restore", A, "t")
    assert "1 with a newer attempt" in cli("import", A, attempt(4, work(lesson, "third")))
    assert "2026-12-03T100000-" in cli("restore", A, "t", status=1)
    cli("restore", A, "t", "2026-12-03")
    assert handed_in(course, "t") == second


@pytest.mark.parametrize("by", ["command", "nbgrader"])
def test_a_student_who_dropped_stays_out_until_put_back(graded_course, cli, lesson, by):
    if by == "command":
        cli("remove", "partly")
    else:
        with nbgraders_gradebook(graded_course) as gradebook:
            gradebook.remove_student("partly")
    files = contents(graded_course.root / "submitted")
    assert "Waiting for manual marks (1): right" in (printed := cli("status"))
    assert "Removed from the class (1): partly" in printed
    archive = download({"Partly/tiny.ipynb": work(lesson)})
    assert "removed from the class: 1" in cli(
        "import", A, archive, "--roster", sheet("ID", "partly")
    )
    assert "0 graded, 3 unchanged" in cli("grade")
    assert exported(cli).keys() == {"blank", "broken", "right"}
    assert contents(graded_course.root / "submitted") == files
    cli("remove", "partly", "--undo")
    cli("grade")
    assert exported(cli)["partly"] == "50.0"


def test_a_dropped_student_stays_out_when_a_roster_gives_their_real_id(course, cli, lesson):
    archive = download({"T_7_assignsubmission_file/tiny.ipynb": work(lesson)})
    roster = sheet(WORKSHEET, "Participant 7,T,t@x.org,,,100,-,-")
    cli("import", A, archive)
    cli("remove", f"moodle-7-{A}")
    cli("import", A, archive, "--roster", roster)
    assert "0 submitted" in (printed := cli("status")) and "class (1): t@x.org" in printed
    cli("remove", "t@x.org", "--undo")
    assert "1 unchanged" in cli("import", A, archive, "--roster", roster)


@pytest.mark.parametrize("mishap", ["lost", "restored"])
def test_nobody_is_dropped_by_a_lost_or_older_gradebook(graded_course, built_folder, cli, mishap):
    Path("gradebook.db").unlink()
    if mishap == "restored":
        shutil.copy(built_folder / "gradebook.db", ".")
    assert "Removed" not in cli("status")
    assert "4 graded" in cli("grade")
    assert marks_of(graded_course, "partly").score == 50
