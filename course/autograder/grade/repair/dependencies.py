"""Which statements of a notebook go into a variable or a function, judged by their names."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from autograder.code_names import ANY_NAME, Names, Statement
from autograder.grade.repair.pieces import Piece


class Dependencies:
    def __init__(self, steps: Sequence[Piece], modules: set[str]) -> None:
        self._steps = steps
        self._changed: dict[Statement, Names] = {}
        self._changing = defaultdict[str, list[Statement]](list)
        for statement in (each for step in steps for each in step.code.statements):
            # Calling a module's function, as in `np.sum(…)`, does not change the module.
            in_place = (statement.may_change | statement.changes_when_called) - modules
            self._changed[statement] = statement.assigns | in_place
            for name in self._changed[statement]:
                self._changing[name].append(statement)

    def names_behind(self, names: Iterable[str]) -> set[str]:
        """These names, and all that go into them anywhere in the notebook."""
        found, fresh, followed = set[str](), {*names}, set[Statement]()
        while fresh:
            found |= fresh
            statements = {s for name in fresh for s in self._changing.get(name, ())} - followed
            followed |= statements
            fresh = set[str]().union(*(statement.uses for statement in statements)) - found
        return found

    def statements_behind(self, names: set[str], place: int) -> set[Statement]:
        """Those that give the names their values after `place` steps, or that would have to.

        It works backwards, so that a name which two exercises use does not tie them together.
        """
        above = [statement for step in self._steps[:place] for statement in step.code.statements]
        found, size = set[Statement](), -1
        while size < len(found):
            size = len(found)
            # A function looks its names up whenever it is called, so each of their values matters.
            lasting = {ANY_NAME}.union(*(s.uses for s in found if s.defines_code))
            wanted = names | lasting
            for statement in reversed(above):
                if not wanted.isdisjoint(self._changed[statement]):
                    found.add(statement)
                    wanted = (wanted - (_replaced_by(statement) - lasting)) | statement.uses
        undefined = wanted.difference(*(statement.assigns for statement in above))
        return found.union(*(self._changing.get(name, ()) for name in undefined))


def _replaced_by(statement: Statement) -> set[str]:
    """The names whose earlier values are of no account after it."""
    match statement.node:
        case ast.Assign(targets):
            return {target.id for target in targets if isinstance(target, ast.Name)}
        case ast.FunctionDef(name):
            return {name}
    return set()


def names_file(statements: Iterable[Statement], file: str) -> bool:
    """Whether the strings and imports of these statements have the words of the file's name."""
    wanted = set(re.findall(r"\w+", PurePath(file).stem))
    return bool(wanted) and wanted <= set().union(*(statement.words for statement in statements))
