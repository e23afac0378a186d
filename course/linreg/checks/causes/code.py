"""A student's function as a syntax tree, and a cause that can point into it."""

import ast
import builtins
import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linreg.checks.messages import Kind
from linreg.checks.sources import parse

UNKNOWN = parse("lambda: ...")  # stands in for a function whose source is unavailable
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
LOOPS = (ast.For, ast.While)


@dataclass(frozen=True)
class Cause:
    text: str
    place: str = ""  # where to look, which only the student's own check shows
    kind: Kind = Kind.CAUSE  # a hint or an observation stands in where no cause is found


class Code:
    """A student's function. `is_helper` means that it is called by the one being checked."""

    def __init__(self, name: str, source: str, is_helper: bool = False) -> None:
        self.name, self.source, self.is_helper = name, source, is_helper
        self.data = source.encode()  # a tree counts its columns in bytes
        self._starts = [0, *itertools.accumulate(len(s) + 1 for s in self.data.split(b"\n"))]
        trees = [parse(source), UNKNOWN]
        self.function = next(
            n for tree in trees for n in ast.walk(tree) if isinstance(n, FUNCTIONS)
        )
        signature = self.function.args
        self.arguments = [a.arg for a in signature.posonlyargs + signature.args]
        self.parents: dict[ast.AST, Any] = {}
        body = self.function.body
        self.nodes: list[Any] = [
            *self._below(self.function, body if isinstance(body, list) else [body])
        ]

    def _below(self, parent: ast.AST, children: Any) -> Iterator[ast.AST]:
        for child in children:
            if not _is_docstring(child):
                self.parents[child] = parent
                yield child
                yield from self._below(child, ast.iter_child_nodes(child))

    def all(self, *kinds: type) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def above(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parents:
            yield (node := self.parents[node])

    def in_loop(self, node: ast.AST) -> bool:
        scope = itertools.takewhile(lambda n: not isinstance(n, ast.FunctionDef), self.above(node))
        return any(isinstance(outer, LOOPS) for outer in scope)

    def is_called(self, node: ast.AST) -> bool:
        return getattr(self.parents[node], "func", None) is node

    def span(self, node: Any) -> tuple[int, int]:
        """Where the node starts and ends in `data`."""
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: ast.AST) -> str:
        return self.data[slice(*self.span(node))].decode()

    def brief(self, node: ast.AST) -> str:
        """The node's code in backticks, cut to one short line."""
        text = self.text(node)
        text = text.partition("\n")[0] if isinstance(node, ast.stmt) else " ".join(text.split())
        return f"`{text if len(text) <= 70 else text[:69] + '…'}`"

    def place(self, node: Any) -> str:
        within = f" of `{self.name}`" if self.is_helper else ""
        return f"{self.brief(node)} in line {node.lineno}{within}"

    @functools.cached_property
    def reads(self) -> list[ast.Name]:
        updated = [n.target for n in self.all(ast.AugAssign)]
        return [n for n in self.all(ast.Name) if isinstance(n.ctx, ast.Load) or n in updated]

    @functools.cached_property
    def variables(self) -> list[str]:
        """The arguments, and the names that the function assigns."""
        stored = [n.id for n in self.all(ast.Name) if isinstance(n.ctx, ast.Store)]
        return [*dict.fromkeys(self.arguments + stored + [a.arg for a in self.all(ast.arg)])]

    @functools.cached_property
    def unread(self) -> list[str]:
        read = {name.id for name in self.reads}
        return [name for name in self.variables if name not in read and not name.startswith("_")]

    @functools.cached_property
    def outside(self) -> list[ast.Name]:
        """Each place where it reads a global name from the notebook."""
        own = {*self.variables, *(f.name for f in self.all(ast.FunctionDef)), *vars(builtins)}
        own |= {(alias.asname or alias.name).partition(".")[0] for alias in self.all(ast.alias)}
        return [name for name in self.reads if name.id not in own]

    @functools.cached_property
    def words(self) -> set[str]:
        """Every name and attribute in it."""
        return {n.id for n in self.all(ast.Name)} | {n.attr for n in self.all(ast.Attribute)}


def called_name(node: Any) -> str:
    """The word "sum" for `sum(x)`, `np.sum(x)` and `x.sum()`, and "" for anything but a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
