import json
import shutil
import stat
import zipfile
from datetime import datetime
from pathlib import Path

import nbformat
import pytest
from babel.dates import format_datetime
from downloading import A, download, handed_in, people_of, rows_of, work, zipped

import tiny
from autograder.lms import archives, unpacking
from autograder.lms.times import LANGUAGES, local_time
from autograder.store.folders import submitted_at
from classwork import add, configure, contents, solved

NAME = "Tëst O'Stüdent"
ATTEMPT = "Week_1_t_est_attempt_2030-02-01"
NEW_YORK = 'c.Deadlines.time_zone = "America/New_York"'


def kept(course):
    return {file.read_bytes() for file in (course.records / "imports").rglob("*.ipynb")}


@pytest.mark.parametrize(
    ("name", "student", "file", "system"),
    [
        ("ostüdenttëst_41_900_my_2_tiny.ipynb", "41", "my_2_tiny.ipynb", "Canvas"),
        ("submissions/o_student_LATE_41_900_tiny-1.ipynb", "41", "tiny-1.ipynb", "Canvas"),
        ("LATE_anon_a1B2c_900_tiny.ipynb", "anonymous-a1B2c", "tiny.ipynb", "Canvas"),
        (f"{NAME}_7_assignsubmission_file/x.ipynb", f"moodle-7-{A}", "x.ipynb", "Moodle"),
        (f"{NAME}_7_assignsubmission_file_/x.ipynb", f"moodle-7-{A}", "x.ipynb", "Moodle"),
        (
            "试验 学生_7_assignsubmission_file_a_1_2_x.ipynb",
            f"moodle-7-{A}",
            "a_1_2_x.ipynb",
            "Moodle",
        ),
        ("HW_1_007_attempt_2030-02-01-09-30-00_x.ipynb", "007", "x.ipynb", "Blackboard"),
        (f"5-77 - {NAME} - Feb 1, 2030 935 PM/x.ipynb", "brightspace-5", "x.ipynb", "Brightspace"),
        (
            "5-77 - A B- Feb 1, 2030 935 PM - a - b.ipynb",
            "brightspace-5",
            "a - b.ipynb",
            "Brightspace",
        ),
        (f"{NAME}/work/x.ipynb", NAME, "work/x.ipynb", "folder for each"),
        (f"t1/{A}/x.ipynb", "t1", "x.ipynb", "folder for each"),
    ],
)
def test_each_layout_is_recognised(course, cli, lesson, name, student, file, system):
    assert system in cli("import", A, download({name: work(lesson)}))
    assert course.submitters(A) == [student]
    assert handed_in(course, student) == {file: work(lesson)}


def test_a_wrapped_class_is_read_alike_from_a_zip_and_a_folder(course, cli, lesson):
    files = {f"class/{who}/lab_1_2030_x.ipynb": work(lesson, who) for who in ("t1", "t2")}
    shutil.unpack_archive(archive := download(files), archive.with_suffix(""))
    assert "2 new" in cli("import", A, archive)
    assert "2 unchanged" in cli("import", A, archive.with_suffix(""))
    assert course.submitters(A) == ["t1", "t2"]


def test_names_survive_a_zip_that_does_not_declare_utf8(course, cli, lesson):
    archive = download({"T??st_7_assignsubmission_file/x.ipynb": work(lesson)})
    archive.write_bytes(archive.read_bytes().replace(b"T??st", "Tëst".encode()))
    cli("import", A, archive)
    assert [person.name for person in people_of(course).values()] == ["Tëst"]


def test_every_file_is_accounted_for_and_importing_twice_changes_nothing(course, cli, lesson):
    release = course.release / A
    inner = {f"{A}/{f.relative_to(release)}": f.read_bytes() for f in release.rglob("*.py")}
    inner |= {f"{A}/tiny.ipynb": work(lesson), f"{A}/.ipynb_checkpoints/tiny.ipynb": b"{}"}
    files = {
        "one_1_10_work.zip": zipped(inner),
        "two_LATE_2_12_tiny-1.ipynb": work(lesson, "second"),
        "three_3_13_=\x1b[2J.pdf": b"%PDF",
        "__MACOSX/._two_2_11_tiny.ipynb": b"",
        "index.html": b"",
    }
    printed = cli("import", A, download(files))
    fates = {row[0]: row[2] for row in rows_of(f"reports/{A}-import.csv")[1:]}
    assert fates.keys() == {*files, *(f"one_1_10_work.zip/{name}" for name in inner)}
    assert [fates[name] for name in files] == [*["taken"] * 3, "left", "left"]
    assert handed_in(course, "1") == {f"unzipped work/{A}/tiny.ipynb": work(lesson)}
    assert handed_in(course, "2") == {"tiny-1.ipynb": work(lesson, "second")}
    assert "will flag them: 3 (three)" in printed and "how late: 2 (two)" in printed
    assert "No time of submission for 3" in printed and "\x1b" not in printed
    before = contents(course.root)
    assert "3 unchanged" in cli("import", A, download(files))
    assert contents(course.root) == before


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("t_1_99_tiny.ipynb", "t_1_100_tiny-1.ipynb"),
        ("T_1_assignsubmission_file/tiny.ipynb", "T_1_assignsubmission_file/tiny.ipynb"),
        (f"{ATTEMPT}-09-00-00_tiny.ipynb", f"{ATTEMPT}-21-00-00_b.ipynb"),
        ("1-7 - T - Feb 1, 2030 1205 AM/tiny.ipynb", "1-7 - T - Feb 1, 2030 105 AM/b.ipynb"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_attempt_counts_in_either_order(course, cli, lesson, older, newer, step):
    downloads = [
        download({older: work(lesson, "old")}, "1.zip"),
        download({newer: work(lesson, "new")}, "2.zip", packed=(2030, 2, 2, 0, 0, 0)),
    ]
    for archive in downloads[::step] * 2:
        cli("import", A, archive)
    (student,) = course.submitters(A)
    assert [*handed_in(course, student).values()] == [work(lesson, "new")]
    assert kept(course) == {work(lesson, "old")}


def test_a_superseded_folder_does_not_come_back_and_repairs_stay(course, cli, lesson):
    first = download({"t1/tiny.ipynb": work(lesson, "old")}, "1.zip")
    second = download({"t1/essay.pdf": b"%PDF"}, "2.zip")
    cli("import", A, first)
    cli("import", A, second)
    (course.submitted("t1", A) / "tiny.ipynb").write_bytes(b"put here by hand")
    assert "1 older" in cli("import", A, first)
    cli("import", A, second)
    assert handed_in(course, "t1") == {"essay.pdf": b"%PDF", "tiny.ipynb": b"put here by hand"}


def test_attempts_in_no_known_order_are_all_left_for_grade_to_see(course, cli, lesson):
    files = {f"1-7 - T - 0{n}.02.2030 0900/tiny.ipynb": work(lesson, str(n)) for n in (1, 2)}
    cli("import", A, download(files))
    found = handed_in(course, "brightspace-1")
    assert sorted(found.values()) == sorted(files.values()) and "tiny.ipynb" not in found


def test_times_need_a_zone_and_a_student_cannot_set_their_own(course, cli, lesson):
    archive = download(
        {
            f"{ATTEMPT}-23-30-00.txt": f"Name: {NAME} (t_est)\r\nAssignment: Week_1\r\n",
            f"{ATTEMPT}-23-30-00_tiny.ipynb": work(lesson),
            f"{ATTEMPT}-23-30-00_timestamp.txt": "2020-01-01 00:00:00",
        }
    )
    assert "c.Deadlines.time_zone" in cli("import", A, archive)
    assert people_of(course)["t_est"].name == NAME
    assert submitted_at(course.submitted("t_est", A)) is None
    configure(course.root, NEW_YORK)
    assert "No time" not in cli("import", A, archive)
    assert handed_in(course, "t_est")["timestamp.txt"] == b"2030-02-02 04:30:00.000000 UTC"


def test_plain_folders_are_ordered_by_nbgraders_timestamps(course, cli, lesson):
    for day in (2, 1):
        stamp = f"2030-02-0{day} 10:00:00.000000 UTC"
        cli("import", A, download({"t1/timestamp.txt": stamp, "t1/a.ipynb": work(lesson, stamp)}))
    assert submitted_at(course.submitted("t1", A)) == datetime(2030, 2, 2, 10)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sep 20, 2030 935 PM", datetime(2030, 9, 20, 21, 35)),
        ("Sep 2, 2030 1205 AM", datetime(2030, 9, 2, 0, 5)),
        ("Friday, 20 September 2030, 12:35 PM", datetime(2030, 9, 20, 12, 35)),
        ("Freitag, 1. März 2030, 21:35", datetime(2030, 3, 1, 21, 35)),
        ("mar. 5 févr. 2030, 21:35", datetime(2030, 2, 5, 21, 35)),
        ("01/02/2030 10:00", None),
        ("Feb 31, 2030 935 PM", None),
        ("-", None),
    ],
)
def test_local_times(text, expected):
    assert local_time(text) == expected


@pytest.mark.parametrize("language", [*LANGUAGES, "pt_PT", "es_MX"])
def test_every_month_is_read_in_every_language(language):
    for time in (datetime(2030, month, 5, 21, 35) for month in range(1, 13)):
        for form in ("EEEE, d MMMM y, HH:mm", "EEE d MMM y, HH:mm", "d LLLL y, HH:mm"):
            assert local_time(format_datetime(time, form, locale=language)) == time


def test_a_standalone_notebook_is_taken(course, cli, lesson):
    notebook = add(solved(lesson), f"bundle = {'x' * 600_000!r}")
    files = {f"t_1_10_{A}-standalone.ipynb": json.dumps(notebook)}
    assert "Taken, a notebook: 1" in cli("import", A, download(files))


def test_a_download_is_unpacked_again_only_where_it_has_changed(course, cli, lesson, monkeypatch):
    files = {f"t{n}/tiny.ipynb": work(lesson, "a") for n in (1, 2)}
    cli("import", A, download(files))
    copied, copy_to = [], archives.Entry.copy_to
    monkeypatch.setattr(archives.Entry, "copy_to", lambda e, to: [copied.append(e), copy_to(e, to)])
    same_size = work(lesson, "b")
    cli("import", A, download(files | {"t2/tiny.ipynb": same_size}))
    assert [entry.name for entry in copied] == ["t2/tiny.ipynb"]
    assert handed_in(course, "t2") == {"tiny.ipynb": same_size}
    shutil.rmtree(course.submitted("t1", A))
    assert "1 new" in cli("import", A, download({"t1/tiny.ipynb": work(lesson, "a")}))


def test_notebooks_of_another_assignment(course, cli, lesson):
    other = nbformat.v4.new_notebook(cells=[tiny.answer_cell("mae", "def mae():", "return 1")])
    (course.source / "02-other").mkdir()
    nbformat.write(other, course.source / "02-other" / "other.ipynb")
    other.cells[0].metadata = {}
    wrong = {f"t{n}/tiny.ipynb": json.dumps(other) for n in (1, 2)}
    assert "handed in 02-other" in cli("import", A, download(wrong), status=1)
    assert course.submitters(A) == []
    printed = cli("import", A, download(wrong | {"t2/tiny.ipynb": work(lesson)}))
    assert "a notebook of 02-other: 1" in printed and "will flag them: t1\n" in printed


@pytest.mark.parametrize(
    "draft",
    [
        '{"cells": [',
        "[]",
        '{"cells": 1}',
        nbformat.writes(tiny.notebook()).replace('"test-predict"', '"tset-predict"'),
    ],
    ids=["cut short", "a list", "no cells", "a wrong test ID"],
)
def test_a_broken_draft_stops_only_its_own_import(course, cli, lesson, draft):
    (course.source / "02-draft").mkdir()
    (course.source / "02-draft" / "draft.ipynb").write_text(draft)
    archive = download({"t1/tiny.ipynb": work(lesson)})
    assert "Taken, a notebook: 1" in cli("import", A, archive)
    assert "draft.ipynb" in cli("import", "02", archive, status=1)


@pytest.mark.parametrize(
    "layout",
    [
        "student_41_900_{}.{}",
        "student_LATE_41_900_{}-1.{}",
        "student_41_900_{}-12.{}",
        "T_7_assignsubmission_file/{}.{}",
        "T_7_assignsubmission_file_{}.{}",
        ATTEMPT + "-09-30-00_{}.{}",
        "5-77 - A B - Feb 1, 2030 935 PM/{}.{}",
        "5-77 - A B - Feb 1, 2030 935 PM - {}.{}",
        "t1/{}.{}",
        f"t1/{A}/{{}}.{{}}",
    ],
)
def test_other_files_arrive_under_their_own_names(course, cli, lesson, layout):
    others = {"mine.py": b"two = 2", "my_2_rows.csv": b"1\n2"}
    files = {"tiny.ipynb": work(lesson)} | others
    archive = download({layout.format(*name.split(".")): data for name, data in files.items()})
    assert "Files: 3 taken, 0 superseded, 0 left" in cli("import", A, archive)
    (student,) = course.submitters(A)
    assert others.items() <= handed_in(course, student).items()


def test_undoing_canvass_suffix_loses_no_name_and_forges_no_receipt(course, cli, lesson):
    names = ["a.py", "a-1.py", "b-1.csv", "b-2.csv", "c-1-1.csv", "d-2030.csv", "timestamp-1.txt"]
    files = {name: name.encode() for name in names} | {"tiny-1.ipynb": work(lesson)}
    cli("import", A, download({f"t_41_900_{name}": data for name, data in files.items()}))
    assert handed_in(course, "41") == files | {"c-1.csv": b"c-1-1.csv"}


def test_a_notebook_nested_too_deeply_to_parse_stops_nobody_else(course, cli, lesson):
    files = {"t1/tiny.ipynb": work(lesson), "t2/tiny.ipynb": "[" * 100_000}
    assert "will flag them: t2\n" in cli("import", A, download(files))


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"t2/../../x.ipynb": ""}, "leads out"),
        ({"t2\\..\\..\\x.ipynb": ""}, "leads out"),
        ({"/t2/x.ipynb": ""}, "leads out"),
        ({link("t2/x.ipynb"): "../t1/tiny.ipynb"}, "is a link"),
        ({"t2/" * 40 + "x": ""}, "nested more than"),
        ({"t*/x.ipynb": ""}, "cannot be a student's ID"),
        ({"学" * 100 + "/x.ipynb": ""}, "longer than 200 bytes"),
        ({"T1/x.ipynb": ""}, "one student or two"),
        ({"103/x.ipynb": "", "103.0/x.ipynb": ""}, "name one student"),
        ({"submission_880/x.ipynb": ""}, "Gradescope"),
        ({"submission_metadata.yml": ""}, "Gradescope"),
    ],
)
def test_an_unsafe_download_is_refused_whole(course, cli, lesson, files, cause):
    archive = download({"t1/tiny.ipynb": work(lesson)} | files)
    before = contents(course.root)
    assert cause in cli("import", A, archive, status=1)
    assert contents(course.root) == before


def test_damaged_oversized_and_mistaken_downloads_are_refused(course, cli, lesson, monkeypatch):
    archive = download({f"t{n}/tiny.ipynb": work(lesson) for n in (1, 2)})
    whole, before = archive.read_bytes(), contents(course.root)
    place = whole.index(b"t2/tiny.ipynb") + 200
    archive.write_bytes(whole[:place] + bytes(20) + whole[place + 20 :])
    assert "'t2/tiny.ipynb' is damaged" in cli("import", A, archive, status=1)
    archive.write_bytes(whole[:-50])
    assert "cut short" in cli("import", A, archive, status=1)
    assert "no file or folder" in cli("import", A, "absent.zip", status=1)
    assert "own submissions" in cli("import", A, ".", status=1)
    assert "not named as" in cli("import", A, course.release / A, status=1)
    assert "not named as" in cli("import", A, download({"tiny.ipynb": ""}), status=1)
    twins = {f"5-{n} - {name} - Feb 1, 2030 935 PM/x.ipynb": "" for n, name in enumerate("AB")}
    assert "two people" in cli("import", A, download(twins), status=1)
    (folder := Path("../class/t1")).mkdir(parents=True)
    (folder / "tiny.ipynb").symlink_to(archive)
    assert "is a link" in cli("import", A, folder.parent, status=1)
    archive.write_bytes(whole)
    with pytest.raises(archives.Refused, match="more than 1 files"), archives.opened(archive, 1):
        pass
    monkeypatch.setattr(archives, "MOST_GIGABYTES", 1e-6)
    assert "GB" in cli("import", A, archive, status=1)
    assert contents(course.root) == before


def test_one_students_bad_zip_is_kept_unopened(course, cli, lesson, monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(unpacking, "MOST_ZIPPED_FILES", 6)
    good = {"tiny.ipynb": work(lesson)}
    bad = {
        "leads out": good | {"../x": ""},
        "is a link": good | {link("x"): "tiny.ipynb"},
        "past the limit": good | {"zeros": bytes(2**21)},
        "cannot be unpacked": {"a": "", "a/b": ""},
    }
    files = {f"{cause}/w.zip": zipped(inner) for cause, inner in bad.items()}
    files["deep/w.zip"] = zipped({"2.zip": zipped({"3.zip": zipped(good)})})
    files["many/w.zip"] = zipped({f"{n}.zip": zipped(dict.fromkeys("abc", "")) for n in (1, 2)})
    files["venv/w.zip"] = zipped(good | {link(".venv/bin/python"): "python3"})
    cli("import", A, download(files))
    reasons = {row[1]: row[3] for row in rows_of(f"reports/{A}-import.csv")}
    for cause in bad:
        assert cause in reasons[cause] and [*handed_in(course, cause)] == ["w.zip"]
    assert any("more than 6 files" in row[3] for row in rows_of(f"reports/{A}-import.csv"))
    assert "nested more than 2" in reasons["deep"]
    assert handed_in(course, "venv") == {"unzipped w/tiny.ipynb": work(lesson)}
