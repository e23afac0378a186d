"""The confined shell by itself."""

import pytest

from autograder.errors import UserError
from autograder.grade.run.kernel import Kernel
from autograder.grade.run.launchers import Confined
from autograder.grade.run.limits import Stop
from autograder.grade.run.probe import probe
from autograder.settings import Grading

SETTINGS = Grading(seconds_per_call=1)


@pytest.fixture(scope="module")
def launcher(built_folder):
    launcher = Confined(built_folder, 512)
    yield launcher
    launcher.close()


def test_outputs_come_in_jupyters_format(launcher):
    files = {"tools/mine.py": b"six = 6", "data/five_days.csv": b"replaced"}
    with Kernel(launcher, SETTINGS, files) as kernel:
        kernel.ask("begin_plain")
        source = "import sys\nprint(open('data/five_days.csv').read())\nprint(2, file=sys.stderr)"
        out, err, result = kernel.run(f"{source}\nfrom tools.mine import six\nsix * 7").outputs
        (error,) = kernel.run("x = 1\n1 / 0\nprint('not reached')").outputs
        (figure,) = kernel.run("import matplotlib.pyplot as plt\nplt.plot([x, 2]);").outputs
    assert (out["name"], out["text"], err["name"]) == ("stdout", "replaced\n", "stderr")
    assert (result["output_type"], result["data"]) == ("execute_result", {"text/plain": "42"})
    assert error["traceback"] == ["Line 2: ZeroDivisionError: division by zero"]
    assert figure["data"]["image/png"].startswith("iVBOR")


def test_a_stopped_cell_names_the_cause_and_the_statement(launcher):
    source = "a = 1\nwhile True:\n    pass\nprint(a)"
    with Kernel(launcher, SETTINGS) as kernel:
        ran = kernel.run(source)
    assert (ran.stopped.stop, ran.stopped.statement) == (Stop.TIME, 2)
    with Kernel(launcher, SETTINGS) as kernel:
        left_out, printed = kernel.run(source, carry_on=True, left_out={2: Stop.MEMORY}).outputs
    assert left_out["traceback"] == ["Line 2: Stopped: It used too much memory."]
    assert printed["text"] == "1\n"


def test_the_probe_notices_a_secret_that_is_open(launcher, built_folder, lesson):
    probe(launcher, SETTINGS, secret=lesson.path)
    with pytest.raises(UserError, match="does not close"):
        probe(launcher, SETTINGS, secret=built_folder / "data" / "five_days.csv")
