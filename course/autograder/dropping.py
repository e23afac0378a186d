"""A lesson from which exercises have been deleted, or turned into supplied cells."""

import ast
import json
import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbgrader import utils

from autograder.code_names import Names, analyse

MAGIC = re.compile(r"^([ \t]*)[%!][a-zA-Z%].*", re.MULTILINE)


def statements(source: str) -> list[ast.stmt]:
    """A cell's code without its magics, or nothing if it is not Python even so."""
    for text in (source, MAGIC.sub(r"\1pass", source)):
        try:
            return ast.parse(text).body
        except SyntaxError:
            continue
    return []


def _binds(statement: ast.stmt) -> Names:
    code = analyse(ast.unparse(statement))
    return code.binds | code.stubs


def reads(body: list[ast.stmt]) -> set[str]:
    """The names that this code takes from earlier code."""
    taken, bound = set[str](), set[str]()
    for statement in body:
        if isinstance(statement, ast.If):
            taken |= reads([ast.Expr(statement.test), *statement.body, *statement.orelse]) - bound
        else:  # A loop gives its own variables their values, while `x = x + 1` needs an earlier x.
            own = frozenset() if isinstance(statement, ast.Assign) else _binds(statement)
            taken |= analyse(ast.unparse(statement)).reads - own - bound
        bound |= _binds(statement)
    return taken


def _is_graded(cell: NotebookNode) -> bool:
    return utils.is_solution(cell) or utils.is_grade(cell)


def _lesson_cells(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell.cell_type == "code" and not _is_graded(cell)]


def _definitions(cells: list[NotebookNode]) -> dict[str, ast.stmt]:
    """The functions and plain values that the lesson's own cells define."""
    found: dict[str, ast.stmt] = {}
    for cell in _lesson_cells(cells):
        for statement in statements(cell.source):
            match statement:
                case ast.FunctionDef(name):
                    found[name] = statement
                case ast.Assign([ast.Name(name)]) if not reads([statement]):
                    found[name] = statement
    return found


def _reached(names: set[str], definitions: dict[str, ast.stmt]) -> set[str]:
    """These names, and all that their definitions use."""
    more = set().union(*(reads([definitions[n]]) for n in names & definitions.keys())) - names
    return _reached(names | more, definitions) if more else names


def supplied_code(cells: list[NotebookNode], setup: str) -> str:
    """What the model solutions and the tests need of the lesson's cells, beyond the setup cell."""
    graded = [c for c in cells if c.cell_type == "code" and _is_graded(c)]
    given = {cell.metadata.nbgrader.grade_id for cell in graded}
    given = given.union(*map(_binds, statements(setup)))
    definitions = {name: code for name, code in _definitions(cells).items() if name not in given}
    users = (c.source for c in graded if definitions.keys() & re.findall(r"\w+", c.source))
    needed = _reached(set().union(*(reads(statements(source)) for source in users)), definitions)
    return "".join(f"\n{ast.unparse(code)}" for name, code in definitions.items() if name in needed)


def _ready_calls(body: list[ast.stmt]) -> Iterator[tuple[ast.Call, list[str]]]:
    for node in ast.walk(ast.Module(body, [])):
        match node:
            case ast.Call(ast.Attribute(ast.Name("lab"), "ready"), arguments):
                yield node, [str(a.value) for a in arguments if isinstance(a, ast.Constant)]


def _awaited(body: list[ast.stmt]) -> set[str]:
    return {name for _, names in _ready_calls(body) for name in names}


def leave_out_dropped(cells: list[NotebookNode], exercises: list[str]) -> list[str]:
    """Remove the code that waits for a missing exercise, and return the missing names.

    To wait is to call `lab.ready`. Waiting code that needs the removed code's variables goes too.
    Code that waits for a supplied function is made to wait for the exercises which that calls.
    """
    code = [(cell, statements(cell.source)) for cell in _lesson_cells(cells)]
    absent = {name for _, body in code for name in _awaited(body)} - {*exercises}
    if not absent:
        return []
    definitions = _definitions(cells)
    dropped = absent - definitions.keys()
    gone = set(dropped)
    for cell, body in code:
        left_out = []
        for statement in body:
            awaited = _awaited([statement])
            if (awaited | reads([statement])) & gone:
                gone |= _binds(statement)
                left_out += [statement] if awaited else []
            else:
                gone -= _binds(statement)
        if left_out and left_out == body:
            cells[:] = [other for other in cells if other is not cell]
        elif left_out:
            cell.source = _without(cell.source, left_out)
        for name in absent - dropped:
            called = [other for other in exercises if other in _reached({name}, definitions)]
            cell.source = _waiting_instead(cell.source, name, called)
    return sorted(dropped)


def _without(source: str, left_out: list[ast.stmt]) -> str:
    lines = source.split("\n")
    for statement in reversed(left_out):
        del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip("\n")


def _waiting_instead(source: str, supplied: str, called: list[str]) -> str:
    rewritten = source
    for call, names in _ready_calls(statements(source)):
        if supplied in names:
            wanted = dict.fromkeys([*called, *(name for name in names if name != supplied)])
            new = f"lab.ready({', '.join(map(json.dumps, wanted))})"
            rewritten = rewritten.replace(ast.get_source_segment(source, call) or new, new)
    return rewritten
