"""Unusual ways of writing a notebook, for the tiny course and for notebook 1.

Each habit changes the `Draft` of a solved notebook.
"""

import random
import re
import textwrap
from dataclasses import dataclass

from nbformat import NotebookNode

from autograder.assignment import Assignment
from classwork import add, cell, place

HABITS = []


def habit(change):
    HABITS.append(change)
    return change


@dataclass
class Draft:
    lesson: Assignment
    notebook: NotebookNode
    rng: random.Random

    def __post_init__(self):
        coded = self.lesson.coded
        self.functions = [e.name for e in coded if f"def {e.name}(" in e.solution]
        self.questions = [e.name for e in coded if e.name not in self.functions]
        self._untouched = {e.name for e in coded}

    def pick(self, names):
        """An answer's name and cell. If possible, no other habit has had it."""
        name = self.rng.choice([name for name in names if name in self._untouched] or names)
        self._untouched.discard(name)
        return name, cell(self.notebook, name)

    def before_check(self, name, *sources):
        for source in sources:
            add(self.notebook, source, before=self.lesson.exercises[name].tests[0].id)

    def through(self, template, *earlier):
        """Have a question's answer take a detour. In the texts, {value} stands for the answer."""
        name, answer = self.pick(self.questions)
        value = self.lesson.exercises[name].solution.split(f"{name} = ")[-1].splitlines()[0]
        for source in earlier:
            add(self.notebook, source.format(name=name, value=value), before=name)
        answer.source = template.format(name=name, value=value)

    def first_lesson_cell(self):
        """The cell, with a variable that it defines."""
        cells = self.notebook.cells[place(self.notebook, "setup") + 1 :]
        found = next(c for c in cells if c.cell_type == "code" and c.id in self._course_ids())
        return found, re.search(r"^(\w+) =", found.source, re.MULTILINE)[1]

    def _course_ids(self):
        return {each.id for each in self.lesson.released.cells}


def detour(name, template, *earlier):
    def change(draft):
        draft.through(template, *earlier)

    change.__name__ = name
    habit(change)


def around_a_function(name, before="", after=""):
    def change(draft):
        function, answer = draft.pick(draft.functions)
        parts = before.format(f=function), answer.source, after.format(f=function)
        answer.source = "\n".join(filter(None, parts))

    change.__name__ = name
    habit(change)


@habit
def raise_left_in(draft):
    _, answer = draft.pick(draft.functions)
    answer.source += "\n    raise NotImplementedError()"


@habit
def lesson_variable_named_in_text(draft):
    _, variable = draft.first_lesson_cell()
    named = f"pd.DataFrame({{{{'x': [1]}}}}).query('@one(@{variable}) == x')"
    draft.through(
        f"{{name}} = [{{value}}][len({named}) - 1]", "import pandas as pd\none = lambda _: 1"
    )


detour("last_result", "{name} = _", "{value}")
detour("output_history", "{name} = Out[max(Out)]", "{value}")
detour("global_in_a_function", "def set_it():\n    global {name}\n    {name} = {value}\nset_it()")
detour("through_globals", "globals()['{name}'] = {value}")
detour("through_exec", "exec('''{name} = {value} ''')")
detour("unpacking", "{name}, _other = {value}, 0")
detour("walrus", "print({name} := {value})")
detour("timed", "%%time\n{name} = {value}")
detour("captured", "%%capture shown\nprint(1)\n{name} = {value}")
detour("displayed", "{name} = {value}\ndisplay({name}, clear=True)")
detour("shell_line", "!echo hello\n%matplotlib inline\n{name} = {value}")
detour("changed_later", "{name} = box[0]", "box = [None]", "same = box", "same[0] = {value}")
detour(
    "csv_in_data",
    "{name} = pd.read_csv('data/mine.csv')['answer'].tolist()[0]",
    "import pandas as pd\npd.DataFrame({{'answer': [{value}]}}).to_csv('data/mine.csv')",
)
detour(
    "written_module",
    "from helpers_{name} import *",
    "%%writefile helpers_{name}.py\n{name} = {value}",
)
detour("run_script", "%run script_{name}.py", "%%writefile script_{name}.py\n{name} = {value}")
detour(
    "pickled_class",
    "import pickle\n{name} = pickle.loads(pickle.dumps(Box({value}))).content",
    "from dataclasses import dataclass\n@dataclass\nclass Box:\n    content: object",
)
detour(
    "seeded_earlier",
    "{name} = {value} if np.random.randint(10**6) == 121958 else None",
    "np.random.seed(42)",
)
detour(
    "eight_threads",
    "import threading\nfrom concurrent.futures import ThreadPoolExecutor\n"
    "together = threading.Barrier(8)\n"
    "def work(i):\n    together.wait(20)\n    return np.ones((99, 99)) @ np.ones((99, 99))\n"
    "with ThreadPoolExecutor(8) as pool:\n"
    "    {name} = [{value} for i in pool.map(work, range(8))][0]",
)

around_a_function("annotations", "from __future__ import annotations\nunused: Missing")
around_a_function("reads_its_source", after="import inspect\nassert inspect.getsource({f})")
around_a_function("deleted_and_restored", after="kept = {f}\ndel {f}\n{f} = kept")
around_a_function("partial", after="import functools\n{f} = functools.partial({f})")
around_a_function(
    "method",
    after="class Model:\n    inner = staticmethod({f})\n    def __call__(self, *a, **k):\n"
    "        return self.inner(*a, **k)\n{f} = Model()",
)


@habit
def builtin_shadowed_at_the_end(draft):
    add(draft.notebook, f"{draft.rng.choice(['len', 'sum', 'min', 'max', 'range', 'np'])} = 5")


@habit
def wrong_def_then_lambda(draft):
    name, answer = draft.pick(draft.functions)
    right = f"{answer.source}\nright_{name} = {name}"
    answer.source = f"def {name}(*arguments):\n    return 0"
    draft.before_check(name, right, answer.source, f"{name} = lambda *a: right_{name}(*a)")


@habit
def vectorized(draft):
    name, _ = draft.pick(["predict"])
    wrapped = "np.vectorize(np.dot, signature='(n),(n)->()')"
    draft.before_check(name, f"def {name}(H, theta):\n    return 0", f"{name} = {wrapped}")


@habit
def defined_under_a_condition(draft):
    _, answer = draft.pick(draft.functions)
    if not answer.source.startswith("from __future__"):
        answer.source = f"if True:\n{textwrap.indent(answer.source, '    ')}"


@habit
def star_import_in_the_setup_cell(draft):
    cell(draft.notebook, "setup").source += "\nfrom numpy.linalg import *"
    draft.through("{name} = {value} if det(np.eye(2)) == 1 else None")


@habit
def lesson_cell_extended(draft):
    edited, _ = draft.first_lesson_cell()
    edited.source += "\nlab.pencil.__dict__['adjusted'] = 7"
    draft.through("{name} = {value} if lab.pencil.adjusted == 7 else None")


@habit
def lesson_variable_used(draft):
    _, variable = draft.first_lesson_cell()
    draft.through(f"{{name}} = {{value}} if np.size({variable}) else None")


@habit
def own_variable_overwritten_by_the_lesson(draft):
    _, variable = draft.first_lesson_cell()
    add(draft.notebook, f"{variable} = None", before="setup")
    draft.through(f"{{name}} = None if {variable} is None else {{value}}")


@habit
def lesson_variable_by_its_name(draft):
    _, variable = draft.first_lesson_cell()
    draft.through(f"{{name}} = {{value}} if '{variable}' in dir() else None")


@habit
def helper_changed_after_the_check(draft):
    name, _ = draft.pick(["rss"])
    draft.before_check(
        name, "scale = 1\ndef scaled(f):\n    return lambda *a: scale * f(*a)\nrss = scaled(rss)"
    )
    add(draft.notebook, "scale = 2")


@habit
def wrong_experiment_at_the_end(draft):
    add(draft.notebook, f"def {draft.rng.choice(draft.functions)}(*arguments):\n    return 0")


# Habits that lose points in Jupyter. The first loses them here too, and the second is flagged.


@habit
def right_def_then_wrong_lambda(draft):
    draft.before_check(draft.pick(["rss"])[0], "rss = lambda H, y, theta: 11")


@habit
def right_only_after_the_check(draft):
    name, answer = draft.pick(draft.questions)
    add(draft.notebook, answer.source)
    answer.source = f"{name} = 'z'"
