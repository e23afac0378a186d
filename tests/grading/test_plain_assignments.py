"""Assignments that know nothing of this course's checks, in the same course folder."""

import contextlib
import csv
import shutil
import subprocess
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import tiny
from autograder.course import Course
from autograder.store.gradebook import reading
from autograder.store.records import read_record
from classwork import cell, configure, nbgraders_gradebook

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
SECRET = "8675309"


def class_marks(course, assignment):
    with reading(course) as gradebook:
        return gradebook.marks(assignment)


def scores(course, assignment):
    marks = class_marks(course, assignment)
    return {student: {k: m.auto for k, m in each.cells.items()} for student, each in marks.items()}


def nbgrader_runs(folder, *arguments):
    done = subprocess.run(["nbgrader", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def add_the_guides_example(folder):
    shutil.copytree(GUIDE / "source" / "ps1", folder / "source" / "ps1")
    shutil.copy(GUIDE / "source" / "header.ipynb", folder / "source")
    configure(folder, "c.IncludeHeaderFooter.header = 'source/header.ipynb'")


def test_the_user_guides_example_gets_stock_nbgraders_marks(course, cli, tmp_path, inline_grading):
    add_the_guides_example(stock := tmp_path / "stock")
    shutil.copytree(GUIDE / "submitted", stock / "submitted")
    nbgrader_runs(stock, "generate_assignment", "ps1")
    nbgrader_runs(stock, "autograde", "ps1")
    expected = scores(Course.open(stock), "ps1")
    assert expected["hacker"]["problem1/correct_squares"] == 1

    # Marks that were given under stock nbgrader stand, unless the work has changed since.
    with nbgraders_gradebook(Course.open(stock)) as gradebook:
        for student in expected:
            grade = gradebook.find_grade("part-a", "problem2", "ps1", student)
            grade.manual_score, grade.needs_manual_grade = 1, False
        gradebook.db.commit()
    changed = nbformat.read(path := stock / "submitted/bitdiddle/ps1/problem2.ipynb", 4)
    cell(changed, "part-a").source = "No idea."
    nbformat.write(changed, path)
    with contextlib.chdir(stock):
        cli("grade")
    taken_over = class_marks(Course.open(stock), "ps1")
    asked = {student: "problem2/part-a" in each.waiting for student, each in taken_over.items()}
    assert asked == {"hacker": False, "bitdiddle": True}

    add_the_guides_example(course.root)
    cli("build")
    for name in ("problem1.ipynb", "problem2.ipynb"):
        ours, theirs = (nbformat.read(f / "release/ps1" / name, 4) for f in (course.root, stock))
        assert [c.source for c in ours.cells] == [c.source for c in theirs.cells]
    assert sorted(f.name for f in (course.release / "ps1").iterdir())[0] == "jupyter.png"
    assert "import ps1" in cli("status", "ps1")
    assert "left, a notebook" not in cli("import", "ps1", GUIDE / "submitted").lower()
    assert "NEEDS A PERSON" not in cli("grade")
    assert scores(course, "ps1") == expected
    assert "ps1: ok" in cli("verify", "ps1")

    with nbgraders_gradebook(course) as gradebook:
        for notebook in gradebook.find_submission("ps1", "hacker").notebooks:
            for grade in (grade for grade in notebook.grades if grade.needs_manual_grade):
                grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()
    nbgrader_runs(course.root, "autograde", "ps1", "--force")
    nbgrader_runs(course.root, "generate_feedback", "ps1", "--force")
    assert scores(course, "ps1") == expected
    assert "fibonacci" in (course.feedback("hacker", "ps1") / "problem2.html").read_text()
    cli("report", "ps1")
    cli("export", "ps1", "--allow-ungraded")
    with Path("ps1-marks.csv").open() as table:
        marks = {row["student"]: (row["status"], row["score"]) for row in csv.DictReader(table)}
    assert marks["hacker"] == ("done", "13.0")


def answer(name, source, **flags):
    return tiny.graded(new_code_cell(source), name, solution=True, **flags)


def check(name, points, source):
    return tiny.graded(new_code_cell(source), name, grade=True, locked=True, points=points)


SOLUTIONS = {
    "model": "from sklearn.linear_model import LinearRegression\n"
    "model = LinearRegression().fit(table[['x']], table.y)",
    "counter": "class Counter:\n    def up(self, n):\n        if n < 0:\n"
    "            raise ValueError\n        return n + 1",
}


def home_made_assignment():
    hidden = f"assert Counter().up({SECRET}) == {SECRET} + 1"
    cells = [
        new_markdown_cell("# Home-made\n\nFit a line to the table, and write a counter."),
        new_code_cell("import pandas as pd\ntable = pd.read_csv('data/own.csv')"),
        answer("cell-1a", f"### BEGIN SOLUTION\n{SOLUTIONS['model']}\n### END SOLUTION"),
        check("slope", 2, "assert abs(model.coef_[0] - 2) < 1e-9"),
        check("auto", 1, "### AUTOTEST len(model.coef_)"),
        answer("cell-2b", f"### BEGIN SOLUTION\n{SOLUTIONS['counter']}\n### END SOLUTION"),
        check("raises", 1, "from numpy.testing import assert_raises\n"
              "assert_raises(ValueError, Counter().up, -1)"),
        check("hidden", 3, f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"),
        check("partial", 4, "float(2 * sum(Counter().up(n) == n + 1 for n in (0, 5)))"),
    ]  # fmt: skip
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@pytest.fixture
def home_made(course, cli, inline_grading):
    (folder := course.source / "own" / "data").mkdir(parents=True)
    (folder / "own.csv").write_text("x,y\n1,2\n2,4\n")
    shutil.copy(GUIDE / "autotests.yml", course.root)
    nbformat.write(home_made_assignment(), course.source / "own" / "own.ipynb")
    configure(course.root, "c.Grading.seconds_per_call = 2")
    cli("build", "own")
    return course


def test_every_kind_of_test_and_mishap(home_made, cli):
    course, release = home_made, home_made.release / "own" / "own.ipynb"
    assert SECRET not in release.read_text()

    def hand_in(student, change=lambda cells: None, name="own.ipynb", **answers):
        notebook = nbformat.read(release, 4)
        notebook.cells[2].source, notebook.cells[5].source = (SOLUTIONS | answers).values()
        change(notebook.cells)
        course.submitted(student, "own").mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, course.submitted(student, "own") / name)

    def strip(cells):
        for each in cells:
            each.metadata = {}

    def forge(cells):
        cells[3].source = "pass"
        del cells[6:]

    def reload(cells):
        cells[2:2] = [new_code_cell("table = None"), new_code_cell(cells[1].source)]

    def try_out_the_test(cells):
        test = cells[6]
        cells[5:5] = [new_code_cell(test.source, metadata=each) for each in (test.metadata, {})]

    hand_in("right")
    hand_in("two", name="own (1).ipynb")
    hand_in("two", model="model = None")
    stale = new_code_cell("1 / 0", execution_count=3)
    hand_in("stale", lambda cells: cells.append(stale), model="model = None")
    hand_in("tries", try_out_the_test)
    hand_in("reloads", reload)
    hand_in("stripped", strip, name="own (1).ipynb")
    hand_in("forger", forge, model="model = None")
    hand_in("partly", counter="class Counter:\n    up = lambda self, n: 1")
    chatter = "[print('.' * 99) or display(n) for _ in range(200)] and 1"
    hand_in("chatty", counter=f"class Counter:\n    up = lambda self, n: {chatter}")
    hand_in("hangs", model="while True: pass")
    warns = " + (warnings.warn('!') or 0)\nimport warnings\nwarnings.simplefilter('always')"
    hand_in("warns", counter=SOLUTIONS["counter"] + warns)
    hand_in("logs", counter=SOLUTIONS["counter"] + " + (__import__('logging').error('!') or 0)")
    hand_in("spy", lambda cells: cells.append(new_code_cell("print(In)")))
    hand_in("lacks", model="import no_such_package\n" + SOLUTIONS["model"])
    error = nbformat.v4.new_output("error", ename="ModuleNotFoundError", evalue="", traceback=[])
    typo = new_code_cell("import nunpy", outputs=[error])
    hand_in("typo", lambda cells: cells.insert(1, typo), model="model = None")
    cli("grade", "own")
    found = {student: sum(each.values()) for student, each in scores(course, "own").items()}
    full = dict.fromkeys(["right", "tries", "reloads", "stripped", "warns", "spy"], 11)
    assert found.pop("two") == found.pop("stale") == found.pop("typo") == 8
    assert "own (1).ipynb holds another answer" in read_record(course, "own", "two").cause
    assert "not graded: own (1).ipynb" in " ".join(read_record(course, "own", "two").notes)
    assert {read_record(course, "own", student).cause for student in ("stale", "typo")} == {""}
    assert found.pop("chatty") == found["partly"]
    assert found == full | {"forger": 8, "partly": 5, "hangs": 8, "lacks": 8, "logs": 4}
    assert "printed to stderr" in read_record(course, "own", "logs").cause
    assert "no_such_package" in read_record(course, "own", "lacks").cause
    assert read_record(course, "own", "partly").cause == ""
    pages = {
        student: (course.feedback(student, "own") / "own.html").read_text() for student in found
    }
    assert "assert_raises" in pages["spy"]
    assert not any(SECRET in page for page in pages.values())

    notebook = home_made_assignment()
    # This replaces the autotest, for which nbgrader itself runs the notebook.
    notebook.cells[4] = check("noisy", 1, "import unittest\nunittest.main(argv=[''], exit=False)")
    nbformat.write(notebook, course.source / "own" / "own.ipynb")
    (course.source / "own" / "data" / "own.csv").write_text("x,y\n1,2\n2,5\n")
    assert "its own solution fails slope" in cli("grade", "own", status=1)
    refusal = cli("build", "own", status=1)
    assert "Its own solution fails slope" in refusal
    assert "fails noisy: text was printed to stderr" in refusal


def test_a_reworded_task_keeps_its_mark_in_a_notebook_without_metadata(course, cli, inline_grading):
    (folder := course.source / "own").mkdir()
    title = new_markdown_cell("# An essay")
    task = tiny.graded(new_markdown_cell("Discuss it."), "task", task=True, locked=True, points=3)
    nbformat.write(new_notebook(cells=[title, task]), folder / "own.ipynb")
    work = new_notebook(cells=[title, *map(new_markdown_cell, [task.source, "It is so."])])
    course.submitted("a", "own").mkdir(parents=True)
    nbformat.write(work, path := course.submitted("a", "own") / "own.ipynb")
    cli("grade", "own")
    with nbgraders_gradebook(course) as gradebook:
        grade = gradebook.find_grade("task", "own", "own", "a")
        grade.manual_score, grade.needs_manual_grade = 2, False
        gradebook.db.commit()
    task.source = "Give your view."
    nbformat.write(new_notebook(cells=[title, task]), folder / "own.ipynb")
    work.metadata["saved"] = "again"
    nbformat.write(work, path)
    assert "NEEDS" not in cli("grade", "own")
    assert class_marks(course, "own")["a"].score == 2


def test_its_own_data_and_modules_are_not_mixed_with_the_courses(course, cli, inline_grading):
    (folder := course.source / "apart" / "data").mkdir(parents=True)
    (folder / "own.csv").touch()
    (folder.parent / "linreg.py").write_text("mine = 1")
    (folder.parent / "autograder.py").write_text("mine = 2")
    cells = [
        answer("sum", "import autograder, linreg, os\ntotal = linreg.mine + autograder.mine"),
        check("alone", 2, "assert total == 3 and os.listdir('data') == ['own.csv']"),
    ]
    write_source(course, "apart/apart.ipynb", *cells)
    cli("build", "apart")
    assert not (course.release / "apart" / "linreg").exists()
    shutil.copytree(folder.parent, course.submitted("s", "apart"))
    cli("grade", "apart")
    assert scores(course, "apart") == {"s": {"alone": 2}}


def test_a_file_that_an_autotested_solution_writes_is_not_released(course, cli):
    shutil.copy(GUIDE / "autotests.yml", course.root)
    solution = "### BEGIN SOLUTION\nsize = open('result.txt', 'w').write('42')\n### END SOLUTION"
    cells = [answer("size", solution), check("auto", 1, "### AUTOTEST size")]
    write_source(course, "writes/writes.ipynb", *cells)
    cli("build", "writes")
    assert not [*course.root.rglob("result.txt")]


def test_an_essay_in_an_odd_place_goes_to_a_person(course, cli, inline_grading):
    ask = tiny.graded(new_markdown_cell("Why is the sky blue?"), "ask", locked=True)
    text = new_markdown_cell("### BEGIN SOLUTION\nAir.\n### END SOLUTION")
    essay = tiny.graded(text, "essay", grade=True, solution=True, points=3)
    ending = [answer("x", "x = 1"), check("one", 1, "assert x")]
    (folder := course.source / "two").mkdir()
    for name, last in (("p1", []), ("p2", [new_code_cell("")])):
        cells = [new_markdown_cell(f"# {name}"), ask, essay, *ending, *last]
        nbformat.write(new_notebook(cells=cells), folder / f"{name}.ipynb")
    cli("build", "two")
    for student in ("blank", "in_question", "at_the_end"):
        notebook = nbformat.read(course.release / "two" / "p1.ipynb", 4)
        notebook.cells += [new_code_cell(""), new_code_cell("")]  # which say nothing of whose it is
        if student == "in_question":
            notebook.cells[1].source += "\n\nScattering."
        if student == "at_the_end":
            notebook.cells[-1].source = "# Scattering."
        course.submitted(student, "two").mkdir(parents=True)
        nbformat.write(notebook, course.submitted(student, "two") / "p1.ipynb")
    cli("grade", "two")
    found = {student: each["p1/essay"] for student, each in scores(course, "two").items()}
    assert found == {"blank": 0, "in_question": None, "at_the_end": None}
    assert "Scattering" in (course.autograded("in_question", "two") / "p1.ipynb").read_text()


def write_source(course, path, *cells):
    (file := course.source / path).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[*cells], metadata=home_made_assignment().metadata), file)
    return file.parent


def test_plots_have_the_courses_style_only_once_it_is_imported(course, cli, inline_grading):
    draw = "import matplotlib.pyplot as plt\nax = plt.subplots()[1]\nax.set_title('T')\n"
    folder = write_source(
        course,
        "plots/plots.ipynb",
        answer("draw", draw),
        check("usual", 1, "assert ax.get_title() == 'T' and ax.spines['top'].get_visible()"),
        check("styled", 1, f"from linreg import figures\n{draw}assert ax.get_title('left') == 'T'"),
    )
    shutil.copytree(folder, course.submitted("s", "plots"))
    cli("grade", "plots")
    assert scores(course, "plots") == {"s": {"usual": 1, "styled": 1}}


def test_copies_of_the_sources_files_do_not_crowd_out_the_students(course, cli, inline_grading):
    test = check("t", 2, "import os\nfloat((x == 'mine') + os.path.exists('src/added'))")
    use = answer("use", "from src.model import x")
    folder = write_source(course, "files/files.ipynb", use, test)
    (folder / "src").mkdir()
    for name in ["src/model.py", *(f"{number}.csv" for number in range(60))]:
        (folder / name).write_text("x = None")
    shutil.copytree(folder, submitted := course.submitted("s", "files"))
    for name in ("model.py", "added"):
        (submitted / "src" / name).write_text("x = 'mine'")
    configure(course.root, "c.Autograde.exclude_overwriting = {'files': ['src/model.py']}")
    cli("grade", "files")
    assert scores(course, "files") == {"s": {"t": 2}}


def test_notebooks_are_told_apart_despite_pasted_cells_or_lost_metadata(
    course, cli, inline_grading, tmp_path
):
    shared = [new_code_cell(f"n{number} = {number}") for number in range(5)]
    first = [*shared, answer("cell-a", "a = n1"), check("one", 1, "assert a == 1")]
    second = [answer("cell-b", "b = 2"), check("two", 2, "assert b == 2")]
    write_source(course, "pair/a.ipynb", *first)
    write_source(course, "pair/b.ipynb", *second)
    bare = [[new_code_cell(each.source) for each in cells] for cells in (first, second)]
    for student, files in {
        "pastes": (first, shared + second),
        "swaps": (second, first),
        "strips": bare,
    }.items():
        (folder := tmp_path / "class" / student).mkdir(parents=True)
        for name, cells in zip("ab", files, strict=True):
            nbformat.write(new_notebook(cells=cells), folder / f"{name}.ipynb")
    assert "NO NOTEBOOK" not in cli("import", "pair", tmp_path / "class")
    assert "NEEDS" not in cli("grade", "pair")
    assert [*scores(course, "pair").values()] == [{"a/one": 1, "b/two": 2}] * 3


AS_IN_JUPYTER = {
    "clusters": "from sklearn.cluster import KMeans\nKMeans(2).fit([[0], [1], [9]]);",
    "copies": "import shutil\nshutil.copy2(shutil.copy('seaborn/__init__.py', 'a'), 'b');",
    "types": "import mimetypes\nassert mimetypes.MimeTypes().guess_type('a.csv')[0]",
    "own_package": "import seaborn as own\nassert own.mine",
    "no_data": "import os\nassert not os.path.exists('data')",
}


def test_ordinary_library_calls_work_and_no_usual_seed_is_given(course, cli, inline_grading):
    wide = "assert '...' not in str(pd.DataFrame(np.eye(12) / 3))"
    seeded = "assert drawn == np.random.RandomState(0).rand()"
    folder = write_source(
        course,
        "calls/calls.ipynb",
        answer(
            "draw", "import numpy as np, pandas as pd\nnp.random.seed(0)\ndrawn = np.random.rand()"
        ),
        check("seeded", 1, seeded),
        check("wide", 1, wide),
        *(check(name, 1, source) for name, source in AS_IN_JUPYTER.items()),
    )
    (folder / "seaborn").mkdir()
    (folder / "seaborn" / "__init__.py").write_text("mine = True")
    notebook = nbformat.read(folder / "calls.ipynb", 4)
    notebook.cells[0].source = notebook.cells[0].source.replace("np.random.seed(0)", "")
    course.submitted("s", "calls").mkdir(parents=True)
    nbformat.write(notebook, course.submitted("s", "calls") / "calls.ipynb")
    cli("grade", "calls")
    passed = dict.fromkeys(["wide", *AS_IN_JUPYTER], 1)
    assert scores(course, "calls") == {"s": passed | {"seeded": 0}}


def test_a_refusal_names_the_first_error(course, cli, inline_grading):
    write_source(course, "bad/bad.ipynb", answer("x", "x = 1 / 0"), check("t", 1, "assert x"))
    assert "an earlier cell gave ZeroDivisionError" in cli("build", "bad", status=1)


def test_like_notebooks_and_a_test_that_is_all_hidden(course, cli, inline_grading):
    for n in (1, 2):
        hidden = check("h", 2, f"### BEGIN HIDDEN TESTS\nassert x == {n}\n### END HIDDEN TESTS")
        cells = answer("q", f"x = {n}"), check("t", 1, f"assert x < {n + 1}"), hidden
        write_source(course, f"like/p{n}.ipynb", new_markdown_cell("Name:"), *cells)

    def hand_in(student, name, change):
        notebook = nbformat.read(course.source / "like" / "p2.ipynb", 4)
        notebook.cells[0].source += " Test"
        notebook.cells[1].source = "x = 1 + 1"
        notebook.cells[3].source = ""
        change(notebook.cells)
        course.submitted(student, "like").mkdir(parents=True)
        nbformat.write(notebook, course.submitted(student, "like") / name)

    hand_in("renamed", "mine.ipynb", lambda cells: None)
    hand_in("blank", "p2.ipynb", lambda cells: (cells.pop(), cells.insert(0, new_code_cell())))
    hand_in("unclear", "mine.ipynb", lambda cells: cells.pop(2))
    assert "could be p1.ipynb or p2.ipynb" in cli("grade", "like")
    marks = class_marks(course, "like")
    assert marks["renamed"].score == marks["blank"].score == 3
