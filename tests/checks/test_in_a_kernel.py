"""What only a real kernel shows: stale answers, interrupts, saved outputs and inline figures."""

import pytest
from jupyter_client.manager import start_new_kernel

from linreg.checks.sources import definition, digest

SETUP = """import matplotlib.pyplot as plt
import numpy as np
from linreg import lab"""
PREDICT = "def predict(H, theta):\n    return H @ theta"
RSS = "def rss(H, y, theta):\n    return np.sum((y - predict(H, theta)) ** 2)"
CHECK = """with lab.check("rss"):
    lab.expect(rss, lab.pencil.H, lab.pencil.y, lab.pencil.guess).to_be(11)"""
CHECK_QUESTION = 'with lab.check("q_task", form_only=True):\n    lab.choice(q_task, "abcd")'


class Notebook:
    def __init__(self):
        self.manager, self.client = start_new_kernel(startup_timeout=120)

    def run(self, *cells):
        """The text that the last cell shows. Printing "looping" has the kernel interrupted."""
        for cell in cells:
            self.text, self.metadata = "", None
            self.client.execute_interactive(
                cell, output_hook=self._take, timeout=120, stop_on_error=False
            )
        return self.text

    def _take(self, message):
        content = message["content"]
        self.text += content.get("text", "") + content.get("data", {}).get("text/plain", "")
        self.text += "\n".join(content.get("traceback", []))
        self.metadata = content.get("metadata", self.metadata)
        if "looping" in content.get("text", ""):
            self.manager.interrupt_kernel()


@pytest.fixture(scope="module")
def kernel():
    notebook = Notebook()
    yield notebook
    notebook.client.stop_channels()
    notebook.manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel):
    """Runs cells in a notebook whose two answers have just passed their checks."""
    kernel.run(SETUP, PREDICT, RSS, CHECK, 'q_task = "c"', CHECK_QUESTION)
    assert "2 of 2 checks pass" in kernel.run("lab.progress()")
    return kernel.run


@pytest.mark.parametrize(
    "cell",
    [
        RSS.replace("sum", "mean"),
        PREDICT.replace("@", "*"),
        "rss = rss(lab.pencil.H, lab.pencil.y, lab.pencil.guess)",
        "def rss(H, y, theta):\n    raise NotImplementedError()",
        "def rss(H, y, theta):\n    return (",
        "del predict",
    ],
)
def test_a_changed_answer_no_longer_counts(run, cell):
    assert "1 of 2 checks pass" in run(cell, "lab.progress()")
    assert run('if lab.ready("rss"):\n    print("ran")').startswith("○ Waiting")


def test_a_reset_question_no_longer_counts(run):
    assert "Changed: check again" in run("q_task = ...", "lab.progress()")


def test_running_a_cell_again_changes_nothing(run):
    assert "2 of 2" in run(PREDICT + "  # a comment", RSS, 'q_task = "c"', "lab.progress()")


def test_the_saved_output_records_the_code(run, kernel):
    run(CHECK)
    cell = f"# Tidied up\n{RSS.replace(' ** ', '**')}\n\n{PREDICT}\nprint(1)"
    code = {name: digest(definition(cell, name)) for name in ("rss", "predict")}
    assert kernel.metadata == {"linreg": {"exercise": "rss", "passed": True, "code": code}}
    run(RSS.replace("sum", "mean"), CHECK)
    assert not kernel.metadata["linreg"]["passed"]
    assert kernel.metadata["linreg"]["code"]["rss"] != code["rss"]


def test_an_endless_loop_is_named_when_it_is_interrupted(run):
    endless = """def rss(H, y, theta):
    steps = 0
    while steps >= 0:
        steps += predict(H, theta).size
        if steps == 3:
            print("looping", flush=True)"""
    assert run(endless, CHECK) == (
        "looping\nYou interrupted `rss` at line 3, `while steps >= 0:`: "
        "make sure that this loop can end."
    )
    assert "Check did not finish" in run("lab.progress()")


def test_a_cell_run_too_early_gets_one_sentence(run):
    assert run("print(days)") == (
        "`days` is not defined: unless it is a typo, "
        "choose Run > Run All Above Selected Cell, and try again."
    )


def test_a_letter_without_quotes(run):
    advice = 'Letters need quotes: write `q_task = "c"`, and run that cell again.'
    assert run("q_task = ...", "q_task = c  # one letter") == advice
    assert run(CHECK_QUESTION) == f"✗ Wrong. {advice}"
    assert "Answered" in run('q_task = "c"', CHECK_QUESTION)


def test_a_forgotten_print_floods_nothing(run):
    assert run(PREDICT.replace("return", "print(theta)\n    return"), CHECK).startswith("[0. 2.]")
    lines = run("""if lab.ready("rss"):
    for _ in range(5000):
        rss(lab.pencil.H, lab.pencil.y, lab.pencil.guess)
    print("done")""").splitlines()
    assert len(lines) == 22
    assert "Take the `print` out of `predict`" in lines[-2]
    assert lines[-1] == "done"
    assert len(run("for _ in range(30):\n    predict(np.eye(1), np.ones(1))").splitlines()) == 30


def test_a_figure_may_be_shown_before_its_axes_are_returned(run):
    drawing = "def draw():\n    plt.title('Mine')\n    plt.show()\n    return plt.gca()"
    assert run(drawing, "lab.call(draw).title") == "'Mine'"
