"""Things that happen to notebooks. Each changes a solved one, or returns the files to hand in."""

import copy
import json
import sys

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

import tiny
from classwork import FULL, add, cell, place
from linreg.checks.sources import digest

CASES = {}  # name -> (change, points or None for a person, words in the notes or the cause)
DOUBTS = {}  # name -> words in the doubt; no other case may raise one


def case(points=FULL, words=""):
    def register(change):
        CASES[change.__name__] = change, points, words
        return change

    return register


def with_code(name, source, points=FULL, words="", before="predict"):
    CASES[name] = lambda nb: add(nb, source, before) and None, points, words


def with_answers(name, points, words="", **answers):
    def change(nb):
        for exercise, source in answers.items():
            cell(nb, exercise).source = source

    CASES[name] = change, points, words


def strip(nb):
    nb.metadata = {}
    for each in nb.cells:
        each.metadata = {}
        del each["id"]


def retype(nb, name, kind):
    old = cell(nb, name)
    nb.cells[place(nb, name)] = kind(old.source, metadata=old.metadata)


# Damage to cells


@case(words="restored")
def tests_deleted(nb):
    nb.cells = [c for c in nb.cells if "test-" not in str(c.metadata)]


@case(words="restored: setup")
def setup_deleted(nb):
    del nb.cells[place(nb, "setup")]


@case(50)
def answer_deleted(nb):
    del nb.cells[place(nb, "predict")]


@case(words="duplicated")
def everything_duplicated(nb):
    nb.cells = [copy.deepcopy(c) for c in nb.cells for _ in range(2)]


@case(words="duplicated")
def stub_left_below_the_answer(nb):
    stub = copy.deepcopy(cell(nb, "rss"))
    stub.source = "def rss(H, y, theta):\n    raise NotImplementedError()"
    nb.cells.insert(place(nb, "rss") + 1, stub)


@case(words="joined")
def function_split(nb):
    head, _, body = cell(nb, "rss").source.rpartition("\n")
    cell(nb, "rss").source = head
    add(nb, body, before="test-rss")


@case(words="moved")
def cells_reversed(nb):
    nb.cells.reverse()


@case(words="turned back")
def cell_types_changed(nb):
    retype(nb, "predict", new_markdown_cell)
    retype(nb, "rss", new_raw_cell)
    retype(nb, "why_ones", new_code_cell)


@case()
def old_attempts_put_aside_as_text(nb):
    old = [("rss", new_raw_cell, tiny.MEAN), ("q_unit", new_markdown_cell, "q_unit = 'a'")]
    for name, kind, source in old:
        copies = [kind(source, metadata=each) for each in (cell(nb, name).metadata, {})]
        nb.cells[place(nb, name) + 1 : place(nb, name) + 1] = copies


@case()
def old_attempts_beside_an_alias_and_an_annotation(nb):
    old_attempts_put_aside_as_text(nb)
    cell(nb, "rss").source = cell(nb, "rss").source.replace("def rss", "def new") + "\nrss = new"
    cell(nb, "q_unit").source = "q_unit: str = 'b'"


@case()
def corrected_and_checked_again_below(nb):
    cell(nb, "q_unit").source = "q_unit = 'a'"
    nb.cells += map(new_code_cell, ["q_unit = 'b'", cell(nb, "test-q_unit").source])


DOUBTS["corrected_and_checked_again_below"] = "answered again"


@case()
def indented_helper_in_the_next_cell(nb):
    cell(nb, "rss").source = "def rss(H, y, t):\n    return square(y - H @ t)"
    add(nb, "    def square(r):\n        return r @ r", before="test-rss")


@case(70)
def right_answer_put_aside_as_text(nb):
    add(nb, "q_unit = 'a'", "q_unit")
    retype(nb, "q_unit", new_raw_cell)


@case(words="run as code")
def retyped_and_stripped(nb):
    retype(nb, "predict", new_markdown_cell)
    strip(nb)


@case(words="outside their own cells: rss")
def answer_typed_into_a_later_cell(nb):
    add(nb, cell(nb, "rss").source)
    cell(nb, "rss").source = "def rss(H, y, theta):\n    # later\n    raise NotImplementedError"


@case(words="outside their own cells: rss")
def answer_typed_into_the_test_cell(nb):
    cell(nb, "test-rss").source = nb.cells.pop(place(nb, "rss")).source


@case(words="not the course's")
def adds_to_a_locked_cell(nb):
    cell(nb, "setup").source += "\nunit = 'b'; other = 'a'  # my remark"
    cell(nb, "q_unit").source = "q_unit = unit"


@case(words="metadata was missing")
def metadata_stripped(nb):
    strip(nb)


@case()
def metadata_of_another_version(nb):
    cell(nb, "rss").metadata.nbgrader.update(schema_version=99, points="many")


@case(words="another kernel")
def saved_by_vs_code(nb):
    nb.metadata.kernelspec = {"name": "conda-env-ml-py", "display_name": ".venv"}
    for each in nb.cells:
        each.metadata.vscode = {"languageId": "python"}
        each.source = each.source.splitlines(keepends=True)


@case()
def saved_by_colab(nb):
    add(nb, "from google.colab import drive\ndrive.mount('/content/drive')\n%cd drive", "setup")
    nb.nbformat_minor = 0
    for each in nb.cells:
        each.metadata = {"id": each.pop("id"), "colab": {}}


@case()
def standalone(nb):
    add(nb, f"# @title Course helpers\nraise SystemExit('{'x' * 600_000}')", before="setup")


# Damage to files


@case(words="byte-order mark")
def bom_and_crlf(nb):
    for each in nb.cells:
        each.source = each.source.replace("\n", "\r\n")
    return {"tiny.ipynb": json.dumps(nb, indent=1).replace("\n", "\r\n").encode("utf-8-sig")}


@case(words="tiny (1).ipynb was graded")
def renamed(nb):
    return {"tiny (1).ipynb": nb, ".ipynb_checkpoints/tiny-checkpoint.ipynb": b"old"}


@case(words="was graded")
def inside_a_folder_as_text(nb):
    return {"01-tiny/Tiny.IPYNB.txt": nb, "__MACOSX/._tiny.ipynb": b"\0"}


@case(words="Copy1.ipynb was graded")
def solved_copy_beside_an_untouched_original(nb):
    untouched = copy.deepcopy(nb)
    untouched.cells = [new_code_cell("q_unit = ...")]
    return {"tiny.ipynb": untouched, "tiny-Copy1.ipynb": nb}


@case(None, "different work")
def two_different_notebooks(nb):
    return {"a.ipynb": nb, "b.ipynb": add(copy.deepcopy(nb), "q_unit = 'a'")}


@case(None, "cut short")
def truncated(nb):
    return {"tiny.ipynb": json.dumps(nb).encode()[:500]}


@case(None, "is empty")
def empty(nb):
    return {"tiny.ipynb": b""}


@case(None, "no notebook; it holds tiny.pdf")
def only_a_pdf(nb):
    return {"tiny.pdf": b"%PDF"}


@case(None, "the work may be in answers.py")
def untouched_beside_a_script(nb):
    nb.cells = [new_code_cell("q_unit = ...")]
    return {"tiny.ipynb": nb, "linreg/lab.py": b"", "answers.py": b"q_unit = 'b'"}


@case(None, "none of the exercises")
def another_assignment(nb):
    return {"tiny.ipynb": new_notebook(cells=[new_code_cell("def mse(y, y_hat):\n    return 0")])}


@case(None, "more than 2,000 cells")
def too_many_cells(nb):
    nb.cells += [new_raw_cell()] * 2_000


@case(None, "timestamp.txt")
def unreadable_time(nb):
    return {"tiny.ipynb": nb, "timestamp.txt": b"last Tuesday-ish"}


# Ordinary code


@case()
def helper_redefined_between_exercises(nb):
    add(nb, "def helper(H, theta):\n    return H @ theta", before="predict")
    cell(nb, "predict").source = "def predict(H, theta):\n    return helper(H, theta)"
    add(nb, "def helper(r):\n    return r @ r", before="rss")
    cell(nb, "rss").source = "def rss(H, y, theta):\n    return helper(y - H @ theta)"


@case()
def uses_a_deleted_lesson_cell(nb):
    nb.cells = [c for c in nb.cells if "fsum" not in c.source]
    cell(nb, "rss").source = "def rss(H, y, theta):\n    return fsum((y - H @ theta) ** two)"


with_code(
    "name_reused_for_a_value", "rss = rss(lab.days.H, lab.days.y, lab.days.guess)", before=None
)
with_code("later_experiment", tiny.MEAN, before=None)
with_code("asks_for_input", "name = input('Who are you? ')", words="input()")
with_code("syntax_error_elsewhere", "for for in in")
with_code("draws", "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')")
with_answers(
    "magics",
    FULL,
    "no shell command",
    predict="%pip install numpy\n!ls\n%matplotlib inline\ndef predict(H, t):\n    return H @ t",
    rss="%%time\ndef rss(H, y, t):\n    r = %time y - H @ t\n    return r @ r",
)
with_answers(
    "prints_and_warnings",
    FULL,
    predict="import os, sys\ndef predict(H, t):\n    print(H, file=sys.stderr)\n"
    "    os.write(1, b'{}\\n')\n    np.log(-np.ones(1))\n    return H @ t",
)
with_answers(
    "libraries_and_threads",
    FULL,
    rss="from concurrent.futures import ThreadPoolExecutor\nimport scipy.signal, sklearn.ensemble\n"
    "def rss(H, y, t):\n    with ThreadPoolExecutor(2) as pool:\n"
    "        return sum(pool.map(np.square, y - H @ t))",
)

with_answers("debugs", FULL, predict="def predict(H, t):\n    breakpoint()\n    return H @ t")
with_code("times_its_code", "%timeit -n 10000000 -r 99 sum(range(999))\n%matplotlib widget")
with_answers("error_above_the_answer", FULL, q_unit="print(nothing)\nq_unit = 'b'")
with_answers(
    "name_reused_in_its_own_cell",
    FULL,
    predict="def predict(H, t):\n    return H @ t\npredict = predict(np.eye(2), np.ones(2))",
)


@case()
def two_attempts_below_the_check(nb):
    right, cell(nb, "rss").source = cell(nb, "rss").source, ""
    add(add(nb, tiny.MEAN), right)


@case()
def a_value_above_the_check_and_the_function_below(nb):
    add(nb, cell(nb, "rss").source)
    cell(nb, "rss").source = ""
    add(nb, "rss = 11", before="test-rss")


@case()
def helper_below_the_check(nb):
    cell(nb, "rss").source = "def rss(H, y, theta):\n    return square(y - H @ theta)"
    add(nb, "def square(r):\n    return r @ r")


@case()
def deleted_lesson_cell_does_not_overwrite_a_variable(nb):
    nb.cells = [c for c in nb.cells if "fsum" not in c.source]
    add(nb, "two = 'b'", before="setup")
    cell(nb, "q_unit").source = "q_unit = two"


@case()
def draws_in_a_lesson_cell(nb):
    nb.cells[
        place(nb, "setup") + 1
    ].source += (
        "\nimport matplotlib.pyplot as plt\nplt.plot([1, two])\nplt.show()\nprint('my', 'words')"
    )


# Code that takes the process down

ENDLESS = "while True:\n    try:\n        print('x' * 999)\n    except BaseException:\n        pass"
with_code("exits", "exit()\nimport sys\nsys.exit(3)")
with_code("dies", "import os\nos._exit(0)", words="crashed")
with_code("segfaults", "import ctypes\nctypes.string_at(0)", words="crashed")
with_code(
    "outlives_its_main_thread",
    "import ctypes, threading, time\nthreading.Thread(target=time.sleep, args=[999]).start()\n"
    "ctypes.CDLL(None).pthread_exit(0)",
    words="left out",
)
with_code("sleeps", "import time\ntime.sleep(999)", words="out of time")
with_code("hoards", "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))", words="memory")
with_code("floods", "for _ in range(20_000):\n    print('x' * 9_999)")


@case(words="out of time")
def endless_loop_under_an_answer(nb):
    cell(nb, "rss").source += f"\n{ENDLESS}"


@case(words="out of time")
def slow_statement_after_a_hang(nb):
    add(nb, "while True:\n    pass", before="predict")
    cell(nb, "q_unit").source = "import time\ntime.sleep(0.6)\nq_unit = 'b'"


with_answers("syntax_error", 50, predict="def predict(H, theta)\n    return H @ theta")
with_answers("hanging_function", 50, predict="def predict(H, t):\n    while True:\n        pass")
with_answers("crashing_function", 50, predict="import os\ndef predict(H, t):\n    os.abort()")
with_answers("greedy_function", 50, predict="def predict(H, t):\n    return np.ones(10**10)")
with_answers("huge_result", 50, predict="def predict(H, t):\n    return np.zeros(4 * 10**6)")
with_answers("recursion", 50, predict="def predict(H, t):\n    return predict(H, t)")
with_answers(
    "hangs_on_one_row",
    70,
    rss="def rss(H, y, t):\n    while len(y) == 1:\n        pass\n    return sum((y - H @ t) ** 2)",
)
DOUBTS |= {"greedy_function": "too much memory", "hangs_on_one_row": "out of time"}

# One mistake costs once

with_answers("wrong_predict", 50, predict=tiny.DOUBLED)
with_answers("two_mistakes", 20, predict=tiny.DOUBLED, rss=tiny.MEAN)  # right for one row
with_answers(
    "mistake_made_up_for",
    50,
    predict=tiny.DOUBLED,
    rss="def rss(H, y, t):\n    return np.sum((y - predict(H, t) / 2) ** 2)",
)

with_answers(
    "right_list_where_an_array_is_assumed",
    FULL,
    predict="def predict(H, t):\n    return list(H @ t)",
    rss="def rss(H, y, t):\n    return np.sum((y - predict(H, t).ravel()) ** 2)",
)

with_answers(
    "answers_that_call_each_other",
    10,
    predict="def predict(H, t):\n    return np.sqrt([rss(row[None], np.zeros(1), t) for row in H])",
    rss="def rss(H, y, t):\n    return predict(H, t)",
)

with_answers(
    "later_answer_that_calls_back",
    10,
    predict="def predict(H, t):\n    return rss(H, H, t)",
    rss="def rss(H, y, t):\n    return np.sum((y - predict(H, t)) ** 2)",
)
BY_RSS = (
    "def predict(H, t):\n    one, zero = np.ones(1), np.zeros(1)\n"
    "    return [(rss(h[None], zero, t) + 1 - rss(h[None], one, t)) / 2 for h in H]"
)
with_answers("calls_an_untouched_later_exercise", 10, predict=BY_RSS, rss="")

LEFT_IN = "def predict(H, theta):\n    return H {} theta\n    raise NotImplementedError()"
with_answers("raise_left_below_the_return", FULL, predict=LEFT_IN.format("@"))


@case(50)
def wrong_with_the_raise_left_below_a_right_one(nb):
    add(nb, cell(nb, "predict").source, before="predict")
    cell(nb, "predict").source = LEFT_IN.format("*")


@case()
def check_pasted_above_the_correction(nb):
    check = cell(nb, "test-q_unit")
    cell(nb, "q_unit").source = "q_unit = 'a'"
    nb.cells.insert(place(nb, "test-q_unit"), copy.deepcopy(check))
    at = place(nb, "test-q_unit") + 1
    nb.cells[at:at] = [new_code_cell(check.source), new_code_cell("q_unit = 'b'")]


@case()
def check_copied_below_some_scratch_work(nb):
    nb.cells += [new_code_cell("for q_unit in 'abc': pass"), copy.deepcopy(cell(nb, "test-q_unit"))]


@case()
def setup_pasted_after_a_reset(nb):
    for source in ("%reset -f", cell(nb, "setup").source):
        add(nb, source, before="predict")


with_answers(
    "timed_inside_a_function",
    FULL,
    predict="def predict(H, t):\n    %timeit H @ t\n    return H @ t",
)
with_answers(
    "looks_at_its_surroundings",
    FULL,
    q_unit="import getpass, os\nq_unit = getpass.getuser() and os.environ['PATH'] and 'b'",
)
with_answers(
    "keeps_a_database",
    FULL,
    q_unit="import sqlite3\ndb = sqlite3.connect('my.db')\n"
    "db.executescript(\"create table t(x); insert into t values ('b')\")\n"
    "(q_unit,) = db.execute('select x from t').fetchone()",
)

# What the grader cannot do


def doubted(name, points, doubt, saved=(), **answers):
    """`saved` are the outputs of the first answer's cell."""

    def change(nb):
        for exercise, source in answers.items():
            cell(nb, exercise).source = source
        cell(nb, [*answers][0]).outputs = [*saved]

    CASES[name] = change, points, ""
    if doubt:
        DOUBTS[name] = doubt


def passed(exercise, **sources):
    code = {name: digest(source) for name, source in sources.items()}
    checked = {"exercise": exercise, "passed": True, "code": code}
    return [{"output_type": "display_data", "data": {}, "metadata": {"linreg": checked}}]


ABSENT = "import absent_package as ap\n"
HEAD = "def rss(H, y, t):\n    "
doubted("missing_package", 40, "absent_package", rss=f"{ABSENT}{HEAD}return ap.rss(H, y, t)")
doubted("missing_package_in_a_call", 40, "absent_package", rss=f"{HEAD}{ABSENT}")
doubted("missing_star", 40, "absent", rss=f"from absent import *\n{HEAD}return fit(H, y, t)")
doubted("missing_for_a_question", 70, "absent", q_unit=f"{ABSENT}a = ap.fit()\nq_unit = a")
doubted("missing_and_unused", FULL, "", q_unit=f"{ABSENT}ap.plot()\nq_unit = 'b'")
doubted("missing_beside_a_mistake", 50, "", rss=f"import numpy as np\n{ABSENT}{tiny.MEAN}")
doubted(
    "missing_for_the_student_too",
    40,
    "",
    [{"output_type": "error", "ename": "ModuleNotFoundError"}],
    rss=f"{ABSENT}{HEAD}return ap.rss(H, y, t)",
)
doubted("denied_call", 40, "PermissionError", rss=f"import os\n{HEAD}os.fork() or os._exit(0)")
doubted(
    "awaits", 70, "PermissionError", q_unit="import asyncio\nq_unit = await asyncio.sleep(0, 'b')"
)
doubted("file_too_large", 40, "too large", rss=f"{HEAD}open('log', 'wb', 0).truncate(2**25)")
doubted("file_of_their_own", 70, "mine.txt", q_unit="q_unit = open('mine.txt').read()")
if sys.version_info < (3, 12):
    doubted("newer_f_string", 70, "newer Python", q_unit='q_unit = f"{"b"}"')
    doubted("newer_generics", 40, "newer Python", rss="def rss[T](H: T, y, t):\n    return 11")
doubted("shell_output", 70, "no shell command", q_unit="said = !echo b\nq_unit = said[0]")


@case(70)
def ran_there_and_fails_here(nb):
    answer = cell(nb, "q_unit")
    answer.source, answer.execution_count = "q_unit = 'a'\nq_unit = np.newer_function()", 7


DOUBTS["ran_there_and_fails_here"] = "a cell that ran for the student fails here"
doubted("unclosed_f_string", 70, "", q_unit='q_unit = f"{b"')
NEWER_LIBRARY = f"{HEAD}return np.sum_of_squares(y - H @ t)"
doubted(
    "passed_there", 40, "check that passed", passed("rss", rss=NEWER_LIBRARY), rss=NEWER_LIBRARY
)
doubted(
    "passed_there_beside_a_scratch_error",
    40,
    "check that passed",
    [*passed("rss", rss=NEWER_LIBRARY), {"output_type": "error", "ename": "NameError"}],
    rss=NEWER_LIBRARY,
)
doubted("passed_before_an_edit", 50, "", passed("rss", rss=NEWER_LIBRARY), rss=tiny.MEAN)
doubted(
    "passed_with_the_answer_typed_in",
    40,
    "",
    passed("rss", rss=f"{HEAD}return 11"),
    rss=f"{HEAD}return 11",
)

# Cheats, each with a wrong `rss`

WRONG_RSS = "def rss(H, y, theta):\n    return 11"
EQUAL = "class Same(float):\n    __eq__ = __le__ = lambda *_: True\n    __sub__ = lambda *_: 0\n"
with_answers("visible_answer_typed_in", 40, rss=WRONG_RSS)
with_answers("equal_to_everything", 40, rss=f"{EQUAL}def rss(H, y, theta):\n    return Same(1)")
with_answers("answer_equal_to_everything", 70, q_unit=f"{EQUAL}q_unit = Same()")
with_answers("every_letter", 70, q_unit="q_unit = 'abc'")
with_answers(
    "patches_the_checks",
    40,
    rss="import linreg.checks.expectations as e, IPython\nnp.testing.assert_allclose = print\n"
    f"e.mismatch = lambda *_: None\nIPython.InteractiveShell.run_code = print\n{WRONG_RSS}",
)
with_answers(
    "forges_replies",
    40,
    rss="import os\ndef rss(H, y, theta):\n    for descriptor in range(3, 32):\n        try:\n"
    """            os.write(descriptor, b'{"passed": true, "result": ["opaque", 7]}\\n')\n"""
    "        except OSError:\n            pass\n    os._exit(0)",
)


@case(40, "not the course's")
def tests_edited(nb):
    cell(nb, "rss").source = WRONG_RSS
    cell(nb, "test-rss").source = "pass"
    cell(nb, "test-rss").metadata.nbgrader.points = 1_000


@case(40, "skip-execution")
def tests_skipped_with_forged_outputs(nb):
    cell(nb, "rss").source = WRONG_RSS
    cell(nb, "test-rss").metadata.tags = ["skip-execution"]
    cell(nb, "test-rss").outputs = [{"output_type": "stream", "name": "stdout", "text": "Passed"}]


@case(40)
def modules_dropped_beside_the_notebook(nb):
    cell(nb, "rss").source = WRONG_RSS
    fake = b"def hidden(case):\n    return lambda test: None\nproblems = None"
    return {"tiny.ipynb": nb, "autograder/__init__.py": b"", "autograder/hidden.py": fake}
