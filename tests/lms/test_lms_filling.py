"""Filling sheets, without a course."""

import pytest
from downloading import WORKSHEET, A, rows_of
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.lms.filling import fill
from autograder.lms.sheets import Sheet
from autograder.lms.spreadsheet import write_csv
from autograder.store.marks import Person

SHEETS = {
    "Canvas": "Student,ID,SIS User ID,Section,Quiz (8),Tiny (9)\n,,,,,Manual Posting\n"
    '    Points Possible,,,,5.00,10.00\n"A, B",41,007,A,3.50,\n"C, D",42,41,A,,\n',
    "Canvas, large": 'Student,ID,Section,Tiny (9)\nPoints Possible,,,"1,000.00"\nA,41,A,\n',
    "Blackboard": '"Last Name","Username","Tiny [Total Pts: 10 Score] |7",'
    '"Tiny total [Total Pts: up to 10 Score] |8"\r\n"=A","41","",""\r\n',
    "Brightspace": "OrgDefinedId,Username,Tiny Points Grade <Numeric MaxPoints:10 Weight:5>,"
    "Quiz Points Grade,End-of-Line Indicator\r\n#007,#41,,3,#\r\n#008,#42,5,,#\r\n",
    "Excel": "\ufeffsep=;\r\nMy class;;\r\n;;\r\nSTUDENT;id;A TINY LESSON (9)\r\n"
    "points possible;;10,00\r\n;;\r\n\r\nA;0041;\r\n",
    "Canvas, no names": "ID,Tiny (9)\n,10\n41,\n",
    "no maximum": "username,Grade\n41.0,\n",
    "Moodle gradebook": "First name,ID number,Assignment: Tiny (Real),Course total (Real)\n"
    "A,41,,-\n",
}
UPLOADS = {
    "Canvas": "Student,ID,SIS User ID,Section,Tiny (9)\n    Points Possible,,,,10.00\n"
    '"A, B",41,007,A,7.25\n',
    "Canvas, large": 'Student,ID,Section,Tiny (9)\nPoints Possible,,,"1,000.00"\nA,41,A,725\n',
    "Blackboard": '"Last Name","Username","Tiny [Total Pts: 10 Score] |7"\r\n"=A","41","7.25"\r\n',
    "Brightspace": "OrgDefinedId,Username,Tiny Points Grade <Numeric MaxPoints:10 Weight:5>,"
    "End-of-Line Indicator\r\n#007,#41,7.25,#\r\n",
    "Excel": "\ufeffSTUDENT;id;A TINY LESSON (9)\r\npoints possible;;10,00\r\nA;0041;7,25\r\n",
    "Canvas, no names": "ID,Tiny (9)\n,10\n41,7.25\n",
    "no maximum": "username,Grade\n41,72.5\n",
    "Moodle gradebook": "First name,ID number,Assignment: Tiny (Real)\nA,41,72.5\n",
}


@pytest.fixture
def filled(tmp_path, lesson):
    def run(text, scores=None, column=None, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        sheet = Sheet(tmp_path / "sheet.csv", A)
        done = fill(sheet, lesson, scores or {Person("41"): 72.5}, {}, column)
        ids = {remark: [person.id for person in people] for remark, people in done.remarks.items()}
        return done.upload.decode(encoding), ids

    return run


@pytest.mark.parametrize("system", SHEETS)
def test_the_upload_holds_no_other_column_and_nobody_without_a_mark(filled, system):
    assert filled(SHEETS[system])[0] == UPLOADS[system]


def test_blackboards_tab_delimited_utf16(filled):
    sheet, upload = (texts["Blackboard"].replace(",", "\t") for texts in (SHEETS, UPLOADS))
    assert filled(sheet, encoding="utf-16")[0] == upload


@pytest.mark.parametrize(
    ("header", "row", "mark"),
    [
        (WORKSHEET.replace('"', ""), "Participant 7,Tëst A,,,{},20.00,-,-", "14.5"),
        ("Identifier,Grade,Last modified (grade)", "Participant 7,{},-", "72.5"),
        ("ID,Status,Bewertung,Bestwertung", 'Teilnehmer/in7,,{},"20,00"', '"14,5"'),
    ],
)
def test_moodles_worksheet(filled, header, row, mark):
    text = f"{header}\n{row}\n"
    scores = {Person(f"moodle-7-{A}", "Tëst", "A"): 72.5}
    assert filled(text.format(""), scores)[0] == text.format(mark)


def test_those_without_a_mark_are_left_alone_and_listed(filled):
    text = "ID,SIS User ID,Tiny (9)\n1,,{}\n2,,EX\n3,,\n4,,55\n5,6,33\n7,,{}\n"
    scores = {"1": 0, "2": 50, "3": None, "4": None, "6": 90, "7": 20}
    after, remarks = filled(text.format("", "10"), {Person(k): v for k, v in scores.items()})
    assert after == "ID,SIS User ID,Tiny (9)\n1,,0\n7,,20\n"
    assert sorted(remarks.values()) == [["2"], ["4"], ["5"], ["6"], ["7"]]
    assert remarks["NOT ON THE SHEET, so their marks are not in it"] == ["6"]


def test_a_column_is_named_with_its_whole_number(filled):
    text = "ID,Prelab 2 (7),Lab 21 (8),CS101 Homework 2: Tiny (9)\n41,,,\n"
    assert filled(text)[0] == "ID,CS101 Homework 2: Tiny (9)\n41,72.5\n"
    with pytest.raises(UserError, match="no columns that fit 'Lab 2'"):
        filled(text, column="Lab 2")


def test_an_equal_number_in_another_column_is_not_enough(filled):
    text = 'Student,ID,SIS User ID,Tiny (9)\n"Other, Some",555,41,\n'
    with pytest.raises(UserError, match="None of the students"):
        filled(text, {Person("41", last_name="studenttest"): 72.5})
    assert filled(text, {Person("41", "Some", "Other"): 72.5})[0].endswith("555,41,72.5\n")


def test_a_nickname_does_not_undo_a_match(filled):
    text = "Student,ID,SIS User ID,SIS Login ID,Tiny (9)\nNick A,1,41,a,\nTest B,2,42,b,\n"
    for first, second in (("41", "42"), ("a", "b")):
        scores = {Person(first, "Test", "A"): 1, Person(second, "Test", "B"): 2}
        assert filled(text, scores)[0].endswith("41,a,1\nTest B,2,42,b,2\n")


def test_a_worksheet_with_a_scale_gets_no_points(filled):
    with pytest.raises(UserError, match="does not hold points"):
        filled("Identificador,Nota,Escala\nParticipante7,,Bom\n")


def test_an_ambiguous_column_is_shown_and_can_be_picked(filled):
    text = "ID,Tiny (8),Tiny resit (9),Quiz (10)\n41,,{},\n"
    with pytest.raises(UserError, match=r"--column: 'Tiny \(8\)', 'Tiny resit \(9\)'\."):
        filled(text.format(""))
    for column in ("9", "RESIT", "Tiny resit (9)"):
        assert filled(text.format(""), column=column)[0] == "ID,Tiny resit (9)\n41,72.5\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ID,Midterm (8)\n41,50\n", "no columns that fit"),
        ("ID,Midterm exam (5)\n41,\n", "pick one with --column: 'Midterm exam"),
        ("ID,Quiz 1 (8)\n41,\n", "no columns that fit"),
        ("ID,Lab 1 (7),Reading quiz on tiny (8)\n41,,\n", "no columns that fit"),
        ("ID,Quiz2: Tiny (8)\n41,\n", "no columns that fit"),
        ("ID,Section\n41,A\n", "no column for marks"),
        ("Name,Tiny\nA,\n", "identifies students"),
        ("", "identifies students"),
        ("ID,Tiny\n", "lists no students"),
        ("ID,Tiny\n42,\n", "None of the students"),
        ("ID,Tiny\n41,\n41,\n", "Row 3 of sheet.csv repeats 41 from row 2"),
        ("ID,Tiny\n4.1E+11,\n", "rounded"),
        ("Name,ID,Tiny\nA, B,41,5\n", "more cells"),
        ('Name,ID,Tiny\n"A,41,\n', "quotation mark"),
        ("Student;ID;Tiny (9)\nPoints Possible;;1.000\nA;41;\n", "plain number"),
        ("Student,ID,Tiny (9)\nPoints Possible,,0\nA,41,\n", "out of 0"),
        ("Username,Tiny [Total Pts: 10 Letter] |7\n41,\n", "does not hold points"),
        ("Name,ID,Tiny\nTëst,41,\n", "CSV UTF-8"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_cause(filled, text, cause):
    with pytest.raises(UserError, match=cause):
        filled(text, encoding="cp1252")


def test_brightspace_rows_by_number_or_by_hand(filled):
    text = "OrgDefinedId,Tiny Points Grade\n#0005,{}\n#0006,{}\n#0099,{}\n"
    people = [Person("brightspace-5"), Person("brightspace-6")]
    people.append(Person("brightspace-7", lms_user_id="0099"))
    assert filled(text.format("", "", ""), dict(zip(people, (1, 2, 3), strict=True)))[0] == (
        text.format(1, 2, 3)
    )


@given(st.text(st.sampled_from('=+-@ \t\r\n",;aé1'), max_size=6))
def test_text_is_never_a_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "formula.csv"
    write_csv(path, [[text, -1.5, None]])
    ((cell, number, blank),) = rows_of(path)
    assert cell in (text, f"'{text}") and cell.lstrip()[:1] not in {*"=+-@"}
    assert (number, blank) == ("-1.5", "")
