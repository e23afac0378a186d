"""What a released version has stored must open in every later one. Add cases; change none."""

import tiny
from autograder.record.records import Outcome, Withdrawn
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
    assert (record.time.hour, record.answers["why_ones"]) == (9, "y")
    assert record.outcomes == {"test-rss": Outcome("one row", "A slip.", ["predict"])}
    assert record.withdrawn == [Withdrawn("why_ones", "z", 15, None)]
