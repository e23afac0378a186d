import shutil
from datetime import datetime

import pytest
from downloading import WORKSHEET, A, download, handed_in, people_of, sheet, work

from autograder.lms.filling import fill
from autograder.lms.sheets import Sheet
from autograder.store.extensions import stored_extensions
from autograder.store.folders import submitted_at
from autograder.store.marks import Person
from autograder.store.records import read_aliases
from classwork import configure

CANVAS = [
    "Student,ID,SIS User ID,SIS Login ID,Section,Tiny (9)",
    "    Points Possible,,,,,10.00",
    '"O\'Stüdent, Tëst",41,0042,test1,A,',
    '"学生, 试验",42,0041,test2,A,',
    '"Student, Test",99,,5f0c,A,',
]


def moodle(lesson, numbers):
    folders = (f"Tëst OStüdent_{n}_assignsubmission_file" for n in numbers)
    return download({f"{folder}/tiny.ipynb": work(lesson, folder) for folder in folders})


def worksheet(*numbers, name="Tëst O'Stüdent"):
    time = '"Friday, 1 February 2030, 9:35 PM"'
    rows = (
        f"Participant {n},{name},t{place}@example.org,,,100.00,{time},-"
        for place, n in enumerate(numbers, 1)
    )
    return sheet(WORKSHEET, *rows)


def test_a_roster_names_the_class_and_a_download_does_not_undo_it(course, cli, lesson):
    archive = download({f"ostudenttest_{n}_{n}0_tiny.ipynb": work(lesson) for n in (41, 43)})
    printed = cli("import", A, archive, "--roster", sheet(*CANVAS))
    assert "not in this download: 42 (试验 学生)" in printed and "not on the roster: 43" in printed
    cli("import", A, archive)
    people = people_of(course)
    assert people.keys() == {"41", "42", "43"}
    assert people["41"] == Person("41", "Tëst", "O'Stüdent", None, "41")


def test_a_roster_follows_the_ids_that_the_course_has(course, cli, lesson):
    cli("import", A, download({"TEST1/tiny.ipynb": work(lesson)}), "--roster", sheet(*CANVAS))
    found = {person.id: person.lms_user_id for person in people_of(course).values()}
    assert found == {"TEST1": "41", "test2": "42"}


@pytest.mark.parametrize("roster_comes", ["first", "second"])
def test_a_download_follows_the_ids_that_the_course_has(course, cli, lesson, roster_comes):
    roster = {roster_comes: ["--roster", sheet(*CANVAS)]}
    folders = {f"{sis_id}/tiny.ipynb": work(lesson) for sis_id in ("test1", "test2")}
    cli("import", A, download(folders), *roster.get("first", []))
    archive = download({"ostudenttest_41_9_tiny.ipynb": work(lesson, "by Canvas")})
    cli("import", A, archive, *roster.get("second", []))
    assert people_of(course).keys() == {"test1", "test2"}
    assert b"by Canvas" in handed_in(course, "test1")["tiny.ipynb"]


def test_a_first_name_in_capitals_is_no_username(course, cli, lesson):
    roster = sheet(
        "Org Defined Id,Username,Last Name,First Name",
        "900,test,Double,Test",
        "901,other,Double Barrel,Test",
    )
    name = "1-77 - TEST DOUBLE\u00a0BARREL - Feb 1, 2030 935 PM/tiny.ipynb"
    cli("import", A, download({name: work(lesson)}), "--roster", roster)
    assert course.submitters(A) == ["other"]
    assert people_of(course)["other"].lms_user_id == "901"


def test_moodles_numbers_are_tied_to_one_student_across_assignments(course, cli, lesson):
    configure(course.root, 'c.Deadlines.time_zone = "Europe/Berlin"')
    shutil.copytree(course.source / A, course.source / "02-again")
    cli("import", A, moodle(lesson, [7, 8]), "--roster", worksheet(7, 8))
    cli("import", A, moodle(lesson, [7, 8]))
    cli("import", "02", moodle(lesson, [7]), "--roster", worksheet(9, 7))
    assert people_of(course).keys() == {"t1@example.org", "t2@example.org"}
    assert b"_8_" in handed_in(course, "t2@example.org")["tiny.ipynb"]
    assert course.submitters("02-again") == ["t2@example.org"]
    assert submitted_at(course.submitted("t1@example.org", A)) == datetime(2030, 2, 1, 20, 35)


def test_another_assignments_worksheet_is_refused(course, cli, lesson):
    for wrong in (lambda: worksheet(70), lambda: worksheet(7, name="Some One-Else")):
        assert "assignment" in cli("import", A, moodle(lesson, [7]), "--roster", wrong(), status=1)
    assert course.submitters(A) == [] and people_of(course) == {}


def test_a_date_that_could_be_two_days_is_not_guessed(course, cli, lesson):
    configure(course.root, 'c.Deadlines.time_zone = "UTC"')
    roster = sheet(WORKSHEET, "Participant 7,,t@example.org,,,100,01/02/2030 10:00,-")
    assert "need the month's name" in cli("import", A, moodle(lesson, [7]), "--roster", roster)
    assert submitted_at(course.submitted("t@example.org", A)) is None


def test_moodle_students_who_share_an_address_stay_apart(course, cli, lesson):
    rows = (f"Participant {n},Tëst O'Stüdent,t@example.org,,,100,-,-" for n in (7, 8))
    cli("import", A, moodle(lesson, [7, 8]), "--roster", sheet(WORKSHEET, *rows))
    assert course.submitters(A) == [f"moodle-7-{A}", f"moodle-8-{A}"]


def test_brightspace_numbers_are_tied_only_where_there_is_no_doubt(course, cli, lesson):
    names = ["twin2 Test Twin", "Tëst OStüdent", "Test Double", "Test Double", "Late Comer"]
    files = {
        f"{n}-77 - {name} - Feb 1, 2030 935 PM/tiny.ipynb": work(lesson)
        for n, name in enumerate(names, 1)
    }
    roster = sheet(
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator",
        "#001,#twin1,Twin,Test,#",
        "#0102,#twin2,Twin,Test,#",
        "#0103,#test,O'Stüdent,Tëst,#",
        "#0104,#double,Double,Test,#",
        "#0105,#comer,Comer,Late,#",
    )
    cli("import", A, download(dict([*files.items()][:-1])), "--roster", roster)
    assert "nobody else has: comer (Late Comer)" in cli("import", A, download(files))
    assert course.submitters(A) == ["brightspace-3", "brightspace-4", "comer", "test", "twin2"]
    assert people_of(course)["test"].lms_user_id == "0103"


def test_a_name_cannot_become_a_tag_in_the_formgrader(course, cli, lesson):
    roster = sheet(*CANVAS[:2], '"<script>alert(1)</script>, Tëst",41,0042,test1,A,')
    cli("import", A, download({"41/tiny.ipynb": work(lesson)}), "--roster", roster)
    assert people_of(course)["41"].last_name == "‹script>alert(1)‹/script>"


def test_a_spreadsheets_decimal_ids_total_and_rules_make_no_students(course, cli, lesson):
    roster = sheet("```", "ID,Student", "---,---", "103.0,One", "104.0,Two", "Total,", "```")
    cli("import", A, download({"one_103_9_tiny.ipynb": work(lesson)}), "--roster", roster)
    assert people_of(course).keys() == {"103", "104"}


def test_an_id_too_long_for_a_file_refuses_the_whole_import(course, cli, lesson):
    roster = sheet(WORKSHEET, f"Participant 7,,{'学' * 100}@example.org,,,100,-,-")
    assert "longer than" in cli("import", A, moodle(lesson, [7]), "--roster", roster, status=1)
    assert course.submitters(A) == [] and people_of(course) == {}


MOODLE_ABROAD = {
    "Brazil": (
        'Identificador,"Nome completo","Endereço de email",Status,Nota,"Nota máxima",'
        '"Nota pode ser alterada","Última modificação (envio)","Última modificação (nota)"',
        'Participante7,Tëst OStüdent,t@example.org,{},,"20,00",Sim,"{}",-',
        "sexta-feira, {} set. 2030, 21:35",
    ),
    "Portugal": (
        'Identificador,"Nome completo","Endereço de e-mail",Estado,Avaliação,"Nota máxima",'
        '"Última atualização (submissão)"',
        'Participante 7,Tëst OStüdent,t@example.org,{},,"20,00","{}"',
        "sexta-feira, {} de setembro de 2030 às 21:35",
    ),
    "Catalonia": (
        'Identificador,"Nom complet","Adreça electrònica",Estat,Qualificació,'
        '"Qualificació màxima","Darrera modificació \uff08tramesa\uff09"',
        'Participant 7,Tëst OStüdent,t@example.org,{},,"20,00","{}"',
        "divendres, {} de setembre 2030, 21:35",
    ),
}


@pytest.mark.parametrize("country", MOODLE_ABROAD)
def test_moodle_in_other_languages(course, cli, lesson, country):
    configure(course.root, 'c.Deadlines.time_zone = "UTC"')
    header, row, date = MOODLE_ABROAD[country]
    path = sheet(header, row.format(f'"Enviado - Prazo: {date.format(27)}"', date.format(20)))
    cli("import", A, moodle(lesson, [7]), "--roster", path)
    assert submitted_at(course.submitted("t@example.org", A)) == datetime(2030, 9, 20, 21, 35)
    assert stored_extensions(course, A).until == {"t@example.org": "2030-09-27T21:35:00"}
    scores = {people_of(course)["t@example.org"]: 72.5}
    upload = fill(Sheet(path, A), lesson, scores, read_aliases(course), None).upload
    assert b',"14,5","20,00",' in upload
