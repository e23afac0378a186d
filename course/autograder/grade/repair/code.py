"""What a code cell defines and uses, found without running it."""

import ast
import functools
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from IPython.core.inputtransformer2 import TransformerManager

from autograder.errors import NeedsPerson
from autograder.grade.repair.reading import MOST_CODE

# These magics run the code that they wrap.
WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?<![^\s=])%time[ \t]+")
DEFINITION = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=", re.MULTILINE)
# Like most magics, these are given text that names variables.
CODE_IN_TEXT = re.compile(r"\.eval\(|\.query\([^@]{0,500}@")
Names = frozenset[str]


@dataclass(frozen=True)
class Code:
    python: str = ""  # the source, with its magics turned into calls
    is_empty: bool = False  # of statements
    only_defines: bool = True  # it holds nothing but imports, functions and plain values
    binds: Names = frozenset()  # global names, apart from answers left as stubs
    functions: Names = frozenset()  # those of them bound by `def` or to a `lambda`
    imports: Names = frozenset()  # those of them that only an import binds
    stubs: Names = frozenset()
    reads: Names = frozenset()
    # What goes into each name, by statement. The names that one statement assigns share a set.
    inputs: Mapping[str, set[Names]] = field(default_factory=dict)
    sets_globals: bool = False  # from inside a function
    error: str = ""
    has_magics: bool = False


@functools.lru_cache(maxsize=512)
def analyse(source: str) -> Code:
    if len(source) > MOST_CODE:  # a text cell that stands where an answer's code belongs
        raise NeedsPerson(f"a cell has more than {MOST_CODE:,} characters of code")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            try:
                return _analyse(source, has_magics=False)
            except SyntaxError:
                python = TransformerManager().transform_cell(WRAPPER.sub("", source))
                return _analyse(python, has_magics="%" in source or "get_ipython()" in python)
        except Exception as error:  # IPython raises whatever a half-typed magic happens to cause
            names = seems_to_define(source)
            text = f"{type(error).__name__}: {error}"
            # IPython runs a single line such as `time f(x)` as a magic.
            reads = frozenset(() if "\n" in source.strip() else re.findall(r"\w+", source))
            return Code(is_empty=True, only_defines=False, binds=names, reads=reads, error=text)


def seems_to_define(source: str) -> Names:
    """By the look of its lines, which is quick for any text."""
    return frozenset(a or b for a, b in DEFINITION.findall(source))


def _analyse(python: str, has_magics: bool) -> Code:
    body = ast.parse(python, "cell").body
    table = symtable.symtable(python, "cell", "exec")
    symbols = [*_global_symbols(table)]
    assigned = {s.get_name() for s in symbols if s.is_assigned()}
    imports = {s.get_name() for s in symbols if s.is_imported()} - assigned
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    code_in_text = CODE_IN_TEXT.search(python)
    inputs, stubs = defaultdict[str, set[Names]](set), {*map(_stub_name, body)} - {""}
    for statement in (each for each in body if not _stub_name(each)):
        changed, used = _names_in(statement)
        if has_magics or code_in_text:
            reads |= (words := set(re.findall(r"\w+", ast.unparse(statement))))
            used |= words
        sources = frozenset(used & reads | used & assigned)
        for name in changed & assigned | changed & reads:
            inputs[name].add(sources)
        stubs -= changed & assigned
    return Code(
        python=python,
        is_empty=not body,
        only_defines=all(map(_only_defines, body)),
        binds=frozenset((assigned | imports) - stubs),
        functions=frozenset(filter(None, map(_function_name, body))) - stubs,
        imports=frozenset(imports),
        stubs=frozenset(stubs),
        reads=frozenset(reads),
        inputs=dict(inputs),
        sets_globals=any(s.is_declared_global() for s in symbols) and "global " in python,
        has_magics=has_magics,
    )


def _stub_name(statement: ast.stmt) -> str:
    """The name, if the statement is `name = ...` or a function that is not implemented."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Constant(value)) if value is ...:
            return name
        case ast.FunctionDef(name, body=body):
            return name if all(map(_is_placeholder, body)) else ""
    return ""


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == "NotImplementedError"
    return False


def _function_name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return name
    return ""


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)


def _names_in(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The names that a statement assigns, or assigns into, and those that it reads."""
    changed, used, declared = set[str](), set[str](), set[str]()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else changed).add(node.id)
        elif isinstance(node, ast.Subscript | ast.Attribute):
            if isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name):
                changed.add(node.value.id)
        elif isinstance(node, ast.Global):
            declared.update(node.names)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name, *declared}, used
    return changed, used


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)
