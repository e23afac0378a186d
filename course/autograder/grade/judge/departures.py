"""Where the grader did not do what Run All does on the student's machine, and what that cost.

An answer that lost points goes to a person if it depends on such a place. An ordinary wrong answer
depends on none.
"""

import ast
import builtins
import platform
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from autograder.code_names import ANY_NAME, Names, Statement, analyse
from autograder.exercises import Exercise
from autograder.grade.judge.verdicts import Doubt, Judgement
from autograder.grade.repair.dependencies import names_file
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.submission import Submission
from autograder.grade.run.kernel import Error
from autograder.grade.run.limits import Stop
from linreg.checks.sources import definition, digest

MOST_CHECKS = 20  # saved checks of one exercise that are compared with its code
LIMITS = (Stop.TIME, Stop.MEMORY, Stop.THREADS, Stop.DISK)
# Since Python 3.12: type aliases and parameters, template strings, `except A, B:`, and f-strings
# whose braces hold the string's own quotes, a backslash or a line break.
NEWER_SYNTAX = re.compile(
    r"""^[ \t]*(type \w+(\[.{0,200}\])? *=|(def|class) \w+\[|except [\w.]+ *,)|(?<![\w\\'"])t["']"""
    r"""|\b[fF][rR]?(["'])(?:(?!\4).){0,200}\{(?:(?!\4)[^{}\n]){0,200}(\4|\\|\n)[^{}]{0,200}\}""",
    re.MULTILINE,
)
SHELL_CALL = re.compile(
    r"\.(system|getoutput)\(|_magic\('(bash|sh|script|cp|mv|rm|mkdir|sx|pip|conda)'"
)
SHELL_LINE = r"""\(['"](\S*python\S* -m )?\S*\b"""
ONLY_SHOWS = re.compile(
    rf"{SHELL_LINE}(pip3?|conda|ls|dir|pwd|cat|head|tail|wc|echo|which)\b[^>;&]*$"
)
CHANGES_ITS_ARGUMENTS = re.compile(rf"{SHELL_LINE}(cp|mv|rm|mkdir|touch|sed|echo|cat)\b[^;&*]*$")
USES_FILES = re.compile(r"\b(open|Path|glob|listdir|walk|read_\w+|load\w*|genfromtxt)\(|'run'")
# Code that takes another way if a package or a file is missing, and so fails without an error.
LOOKS_AROUND = re.compile(
    r"try:\s*(import|from)\b|except\b[^:]*(Import|NotFound)Error|\.(exists|is_?file)\("
)
ANY_FILE = "*"
# These errors are the student's even in a cell that ran for them: it may have been run out of
# order, or edited afterwards.
OUT_OF_ORDER = ("NameError", "NotImplementedError", "SyntaxError", "IndentationError")


class Departure(NamedTuple):
    cause: str
    detail: str
    piece: Piece | None = None  # the cell in which it happened
    names: Names = frozenset()  # variables that it may have left undefined or different
    files: tuple[str, ...] = ()  # files that it may have left missing or different


def departure_doubts(
    submission: Submission, judgement: Judgement, overruled_files: list[str]
) -> Iterator[Doubt]:
    """At most one doubt for each answer. `overruled_files` were replaced by the course's own."""
    if not (at_risk := [e for e in submission.exercises if _is_at_risk(e, submission, judgement)]):
        return
    replaced = "the grader used the course's copy of a file that the student changed"
    departures = [*_in_cells(submission, judgement)]
    departures += [Departure(replaced, name, files=(name,)) for name in overruled_files]
    for exercise in at_risk:
        effect = "failed to run" if exercise.kind == "written" else "lost points"
        met = _in_tests(exercise, submission, judgement) or _reaching(
            exercise, departures, submission, judgement
        )
        for departure in (met or _passed_for_the_student(exercise, submission, judgement))[:1]:
            statements = departure.piece.code.statements if departure.piece else ()
            code = "\n".join(statement.text for statement in statements)
            yield Doubt(departure.cause, exercise.name, departure.detail, effect, code)


def departure_notes(submission: Submission) -> list[str]:
    """Notes on the shell commands and `input()` calls, whether or not they cost points."""
    own = ((p, statement) for p in submission.steps if p.is_own for statement in p.code.statements)
    return [f"Unlike in Jupyter, {d.cause}." for pair in own for d in _ignored_calls(*pair)]


def _is_at_risk(exercise: Exercise, submission: Submission, judgement: Judgement) -> bool:
    """Whether it lost points, or is code for a person to mark that fails here."""
    if exercise.kind == "written":
        return bool(_errors_of(exercise, submission, judgement))
    return judgement.lost_points(exercise)


def _errors_of(exercise: Exercise, submission: Submission, judgement: Judgement) -> list[Error]:
    cells = [piece for piece in submission.answers.get(exercise.name, []) if piece in judgement.ran]
    in_cells = [error for piece in cells for error in judgement.ran[piece].errors]
    return in_cells + judgement.errors.get(exercise.name, [])


def _outside_cause(error: Error) -> str:
    """The cause, if the error came from where the code ran: a limit, a file or a package."""
    kind = vars(builtins).get(error.name)
    is_missing = isinstance(kind, type) and issubclass(kind, OSError | ImportError)
    # Python has no type of its own for the limit on threads.
    is_denied = error.name in ("URLError", "gaierror") or error.text == "can't start new thread"
    is_outside = error.stop in LIMITS or is_missing or is_denied
    return "the grader could not do what its code asks" if is_outside else ""


def _in_tests(exercise: Exercise, submission: Submission, judgement: Judgement) -> list[Departure]:
    errors = [error for error in judgement.errors.get(exercise.name, []) if _outside_cause(error)]
    if errors and any(judgement.verdicts[test.id].fails_visibly for test in exercise.tests):
        # A check's examples are tiny, so a `while` loop that does not end on them never ends.
        nodes = (n for s in submission.own_statements_behind(exercise) for n in ast.walk(s.node))
        if any(isinstance(node, ast.While) for node in nodes):
            errors = [error for error in errors if error.stop not in (Stop.TIME, Stop.MEMORY)]
    return [Departure(_outside_cause(error), f"{error.name}: {error.text}") for error in errors]


def _in_cells(submission: Submission, judgement: Judgement) -> Iterator[Departure]:
    tests = {*submission.aligner.test_positions.values()}
    for piece in submission.own:
        if piece.put_aside:
            yield Departure(
                "a cell tagged `skip-execution` was not run", "", piece, piece.code.binds
            )
        if names := piece.overruled:
            yield Departure("a locked cell that the student changed was put back", "", piece, names)
    for piece, ran in judgement.ran.items():
        for statement in piece.code.statements if piece.is_own else ():
            yield from _ignored_calls(piece, statement)
            if LOOKS_AROUND.search(statement.text):
                cause = "its code looks for a package or a file that may be missing here"
                yield Departure(cause, "", piece, statement.assigns)
        for error in ran.errors if piece.is_own or piece.position not in tests else ():
            if cause := _cause_of(error, piece):
                detail = f"{error.name}: {error.text}"
                yield Departure(cause, detail, piece, _left_undone(piece, error, submission))


def _ignored_calls(piece: Piece, statement: Statement) -> Iterator[Departure]:
    """Shell commands do nothing here, and nobody answers `input()`."""
    if "input" in statement.uses:
        yield Departure("`input()` was given an empty line", "", piece, statement.assigns)
    if SHELL_CALL.search(statement.text):
        cause = "the grader runs no shell command or `%pip`"
        yield Departure(cause, "", piece, statement.assigns, _files_changed_by(statement))


def _files_changed_by(statement: Statement) -> tuple[str, ...]:
    """The names of the files and folders that its shell command could have changed."""
    if ONLY_SHOWS.search(statement.text):
        return ()
    if not CHANGES_ITS_ARGUMENTS.search(statement.text):
        return (ANY_FILE,)
    texts = (n.value for n in ast.walk(statement.node) if isinstance(n, ast.Constant))
    words = (word for text in texts if isinstance(text, str) for word in text.split())
    return tuple(PurePath(word).name for word in words if not word.startswith("-"))


def _cause_of(error: Error, piece: Piece) -> str:
    """Why a cell's error may be the grader's doing, or "" if it is the student's own."""
    saved = piece.cell.saved
    if error.name in saved.errors:
        return ""
    if error.name == "SyntaxError" and NEWER_SYNTAX.search(piece.cell.source):
        return f"its syntax may need a newer Python than {platform.python_version()}"
    worked = saved.ran and not saved.errors and not error.stop and error.name not in OUT_OF_ORDER
    return _outside_cause(error) or ("a cell that ran for the student fails here" if worked else "")


def _left_undone(piece: Piece, error: Error, submission: Submission) -> Names:
    """The names that the statements which did not run would have assigned or changed."""
    code, modules, ends_cell = piece.code, submission.modules, submission.assignment.plain
    undone = code.statements[max(0, error.statement - 1) : None if ends_cell else error.statement]
    # A magic can run statements of its own, which upsets the numbering, so take the whole cell.
    if not error.statement or code.has_magics or not undone:
        return code.binds.union(*(s.may_change - modules for s in code.statements))
    return frozenset().union(*(s.assigns | s.may_change - modules for s in undone))


def _reaching(
    exercise: Exercise, departures: list[Departure], submission: Submission, judgement: Judgement
) -> list[Departure]:
    """The departures that an answer depends on."""
    if not departures:
        return []
    behind, plain = submission.statements_behind(exercise), submission.assignment.plain
    names = submission.aligner.tested_names[exercise.name].union(
        *(s.uses | s.assigns for s in behind)
    )
    if not plain:  # A lesson's setup has run by itself, before any cell.
        names -= analyse(submission.assignment.setup).binds
    if any(error.name == "NameError" for error in _errors_of(exercise, submission, judgement)):
        names |= submission.names_behind(exercise) - submission.course_imports | {ANY_NAME}
    uses_files = any(USES_FILES.search(s.text) for s in submission.own_statements_behind(exercise))
    marked = submission.answers.get(exercise.name, []) if exercise.kind == "written" else []
    # Of what comes below its tests, only a correction or a missing helper can matter.
    below = {*submission.steps[submission.last_place(exercise) :]}
    below -= {*submission.later_changes(exercise, submission.check_place(exercise)).values()}

    def reaches(departure: Departure) -> bool:
        files = (uses_files if f == ANY_FILE else names_file(behind, f) for f in departure.files)
        is_its_error = departure.piece in marked and bool(departure.detail)
        return bool(departure.names & names) or is_its_error or any(files)

    return [each for each in departures if each.piece not in below and reaches(each)]


def _passed_for_the_student(
    exercise: Exercise, submission: Submission, judgement: Judgement
) -> list[Departure]:
    """A departure if the saved outputs show a check passing on the code that fails here.

    A student can forge those outputs, so they only raise a flag and never earn a point.
    """
    verdicts = (judgement.verdicts[test.id] for test in exercise.tests)
    failure = next((verdict for verdict in verdicts if verdict.fails_visibly), None)
    if not failure or not (answer := next(iter(submission.answers.get(exercise.name, [])), None)):
        return []
    undefined = not failure.case
    if undefined and answer.cell.saved.errors & {"NameError", "SyntaxError"}:
        return []  # The student saw it fail too.
    checks = (check for cell in submission.cells for check in cell.saved.passed)
    for code in [code for name, code in checks if name == exercise.name][-MOST_CHECKS:]:
        if answer.code.error or not code:  # there is nothing to compare
            same = undefined
        else:
            same = all(_is_defined(name, each, submission.steps) for name, each in code.items())
        if same:
            here = " ".join((failure.detail or failure.mistake).split())[:200]
            cause = "the saved notebook shows a check that passed on the same code"
            return [Departure(cause, f"here: {here}")]
    return []


def _is_defined(name: str, wanted: str, steps: list[Piece]) -> bool:
    """Whether a cell holds the definition of `name` that has this digest."""
    cells = (step.code.python for step in steps if name in step.code.binds)
    return any(digest(definition(cell, name)) == wanted for cell in cells)
