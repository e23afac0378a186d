"""Small mechanical changes to a model solution, each of which the tests should notice."""

import ast
import copy
import itertools
from collections.abc import Iterator

OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
# Pairs of functions, each of which a mutant calls in place of the other.
CONFUSED = [
    ("sum", "mean"),
    ("mean", "median"),
    ("std", "var"),
    ("min", "max"),
    ("argmin", "argmax"),
    ("ones", "zeros"),
    ("log", "log10"),
    ("sqrt", "abs"),
    ("any", "all"),
]
MOST_TURNS = 200_000  # A mutant whose loops go round more often than this counts as endless.


def mutants(solution: str) -> dict[str, str]:
    """Each mutant's source, by a description of its change such as `a + b -> a - b`."""
    tree = ast.parse(solution)
    function = next(node for node in tree.body if isinstance(node, ast.FunctionDef))
    parameters = [argument.arg for argument in function.args.args]
    found: dict[str, str] = {}
    for index, node in enumerate(ast.walk(tree)):
        for replacement in _replacements(node, parameters):
            mutant = copy.deepcopy(tree)
            target = next(itertools.islice(ast.walk(mutant), index, None))
            source = ast.unparse(
                ast.fix_missing_locations(_Swap(target, replacement).visit(mutant))
            )
            change = f"{_brief(node)} -> {_brief(replacement)}"
            names = (change if n == 1 else f"{change} #{n}" for n in itertools.count(1))
            if source not in found.values():
                found[next(name for name in names if name not in found)] = source
    return {change: _bounded(source) for change, source in found.items()}


def _replacements(node: ast.AST, parameters: list[str]) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        altered = copy.copy(node)
        vars(altered).update(fields)
        return altered

    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(left=right, right=left)
        case ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            yield from (changed(op=other()) for other in OPERATORS.get(type(operator), []))
        case ast.Compare(ops=[comparison]):
            yield from (changed(ops=[other()]) for other in OPERATORS.get(type(comparison), []))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Attribute(attr=word) | ast.Name(id=word) if any(word in p for p in CONFUSED):
            field = "attr" if isinstance(node, ast.Attribute) else "id"
            others = (other for pair in CONFUSED if word in pair for other in pair if other != word)
            yield from (changed(**{field: other}) for other in others)
        case ast.Name(word, ast.Load()) if word in parameters:
            yield from (changed(id=other) for other in parameters if other != word)
        case ast.Call(func, args, keywords):
            yield from args[:1]
            if isinstance(func, ast.Attribute) and not args:
                yield func.value
            yield from (changed(keywords=[k for k in keywords if k is not x]) for x in keywords)
        case ast.Break() | ast.Assign() | ast.Expr(ast.Call()):
            yield ast.Pass()


class _Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def _brief(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _bounded(source: str) -> str:
    """The same code, except that an endless loop ends in StopIteration."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.While | ast.For):
            node.body.insert(0, ast.parse("next(_turns)").body[0])
    return f"_turns = iter(range({MOST_TURNS}))\n{ast.unparse(tree)}"
