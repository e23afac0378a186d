"""What a released version has stored must open in every later one. Add cases; change none."""

import pytest

import tiny
from autograder.files import write_whole
from autograder.lms.unpacking import FileOutcome
from autograder.store.records import (
    ClassList,
    Outcome,
    Withdrawn,
    read_class_list,
    read_extensions,
    read_imported,
    read_marking,
)
from classwork import record_of

RECORD_1 = """{"format": 1, "student": "a", "stamp": "s", "fingerprint": "f", "tests": "t",
"submitted_at": "2030-02-01T09:30:00", "problem": "", "notes": ["A note."],
"scores": {"test-rss": 0.0, "why_ones": null},
"outcomes": {"test-rss": {"case": "one row", "mistake": "A slip.", "borrowed": ["predict"]}},
"answers": {"test-rss": "x", "why_ones": "y"}, "withdrawn": [["why_ones", "z", 15.0, null]],
"notebook": "n"}"""


def test_a_record_of_format_1_opens(course):
    (folder := course.records / tiny.ASSIGNMENT).mkdir(parents=True)
    (folder / "a.json").write_text(RECORD_1)
    record = record_of(course, "a")
    assert (record.time.hour, record.answer_digests["why_ones"]) == (9, "y")
    assert record.outcomes == {"test-rss": Outcome("one row", "A slip.", ["predict"])}
    assert record.withdrawn == [Withdrawn("why_ones", "z", 15, None)]


RECORD_2 = RECORD_1.replace('"format": 1', '"format": 2, "doubts": ["a doubt"]')


def test_a_record_of_format_2_opens(course):
    write_whole(course.records / tiny.ASSIGNMENT / "a.json", RECORD_2)
    assert record_of(course, "a").cause == "a doubt"


MARKING_2 = """{"format": 2, "questions": {"why_ones": {"shares": {"0a1b2c3d": 0.25},
"comments": ["Say why."], "ticks": {"a": ["y", {"0a1b2c3d": 0.5}]}}}}"""


def test_a_marking_record_of_format_2_opens(course):
    write_whole(course.records / f"{tiny.ASSIGNMENT}.marking.json", MARKING_2)
    found = read_marking(course, tiny.ASSIGNMENT)["why_ones"]
    assert (found.shares, found.comments) == ({"0a1b2c3d": 0.25}, ["Say why."])
    assert [*found.ticks["a"]] == ["y", {"0a1b2c3d": 0.5}]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("01-tiny/right.json", ["status"]),
        ("01-tiny.deadlines.json", ["status"]),
        ("imports/ties.json", ["export", "01", "--allow-ungraded", "--into", "sheet.csv"]),
        ("imports/01-tiny/right/current.json", ["export", "01", "--allow-ungraded"]),
    ],
)
def test_a_newer_or_damaged_record_gets_one_sentence(graded_course, cli, name, arguments):
    write_whole(graded_course.root / "sheet.csv", "ID,tiny\nright,\n")
    write_whole(path := graded_course.records / name, '{"format": 99}')
    assert "has format 99: it needs a newer" in cli(*arguments, status=1)
    for damaged in ("", "{}", "[]", '{"format": 1, "unknown": 1}'):
        path.write_text(damaged)
        if name.endswith("right.json"):
            assert "Not graded yet (1): right" in cli(*arguments)
        else:
            assert f"{path} is damaged" in cli(*arguments, status=1)


def test_a_newer_course_folder_is_refused(course, cli):
    (course.root / "nbgrader_config.json").write_text('{"LinregCourse": {"format": 99}}')
    assert "has format 99" in cli("build", status=1)


def test_the_records_of_imports_and_the_class_open(course):
    samples = {
        "imports/01-tiny/a/current.json": """{"format": 2, "system": "Canvas", "content": "c",
        "order": "9", "time": "", "return_to": "a_1_9_", "earlier": ["e"], "late": true,
        "set_aside": "undated-1", "listing": "l",
        "outcomes": [["a_1_9_x.ipynb", "taken", "a notebook", "01-tiny", false]]}""",
        "roster/class.json": '{"format": 2, "removed": ["a"], "deleted": ["b"], "enrolled": ["a"]}',
        "roster/01-tiny.extensions.json": """{"format": 2, "until": {"a": "2030-02-04T23:59:00"},
        "unread": {"b": "A status."}}""",
    }
    for name, text in samples.items():
        write_whole(course.records / name, text)
    imported = read_imported(course, "a", tiny.ASSIGNMENT)
    assert (imported.late, imported.set_aside) == (True, "undated-1")
    assert FileOutcome(*imported.outcomes[0]).assignment_id == "01-tiny"
    assert read_class_list(course) == ClassList(["a"], ["b"], ["a"])
    stored = read_extensions(course, tiny.ASSIGNMENT)
    assert (stored.until, stored.unread) == ({"a": "2030-02-04T23:59:00"}, {"b": "A status."})
