"""Edits to a call: another function, another option, or its arguments in another order."""

import ast
import itertools
from collections.abc import Iterator

from linreg.checks.causes.code import Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, exchanging, replacing

# Functions that are taken for one another, the likeliest first.
CONFUSED = {
    "sum": "mean count",
    "mean": "sum median",
    "average": "sum median",
    "median": "mean",
    "count": "sum",
    "cumsum": "sum",
    "std": "var",
    "var": "std",
    "cov": "corr corrcoef",
    "corr": "cov",
    "corrcoef": "cov",
    "min": "max argmin minimum mean",
    "max": "min argmax maximum mean sum",
    "idxmax": "max",
    "argmin": "argmax min",
    "argmax": "argmin max",
    "minimum": "maximum",
    "maximum": "minimum",
    "sort": "argsort",
    "argsort": "sort",
    "any": "all",
    "all": "any",
    "sqrt": "square",
    "square": "sqrt abs",
    "abs": "square",
    "log10": "log",
    "log2": "log",
    "log1p": "log",
    "exp": "log",
    "zeros": "ones",
    "ones": "zeros",
    "empty": "zeros ones",
    "zeros_like": "ones_like",
    "hstack": "column_stack vstack",
    "vstack": "column_stack hstack",
    "stack": "column_stack",
    "concatenate": "column_stack hstack vstack",
    "column_stack": "vstack",
    "multiply": "dot",
    "outer": "dot",
    "dot": "multiply",
    "split": "array_split",
    "append": "extend vstack",
    "extend": "append",
    "ceil": "floor",
    "floor": "ceil",
    "round": "floor",
    "fit_transform": "transform",
    "permutations": "combinations",
    "combinations_with_replacement": "combinations",
    "mean_squared_error": "root_mean_squared_error",
    "triu": "tril",
}
ALONG_AN_AXIS = "sum mean std var median min max concatenate append insert delete stack drop norm"
# The functions, an option that they may lack, and what they do without it.
OPTIONS = [
    (ALONG_AN_AXIS, "axis=0", "works on the whole table or along the wrong axis"),
    (ALONG_AN_AXIS, "axis=1", "works on the whole table or along the wrong axis"),
    ("std var cov", "ddof=0", "divides by m − 1 here, where m is needed"),
    ("std var", "ddof=1", "divides by m here, where m − 1 is needed to match"),
    ("cov corrcoef", "rowvar=False", "takes each row as a variable, not each column"),
    ("sort_values", "ascending=False", "puts the smallest first"),
    ("sorted sort", "reverse=True", "puts the smallest first"),
    ("sort_values sorted", "key=abs", "sorts by the signed value, not by size"),
    ("choice", "replace=False", "can draw the same item twice"),
    ("vander", "increasing=True", "puts the highest power first"),
    ("zeros_like empty_like ones_like full_like", "dtype=float", "copies the type of integers"),
    ("LinearRegression", "fit_intercept=False", "fits an intercept of its own, apart from `coef_`"),
    ("PolynomialFeatures", "include_bias=False", "adds a column of ones"),
    ("read_csv read_table", "header=None", "takes the first line for the column names"),
    ("read_csv read_table", r"sep=r'\s+'", "does not split the lines at runs of spaces"),
    ("triu triu_indices triu_indices_from", "k=1", "includes the diagonal"),
]
SYMMETRIC = ("corrcoef", "cov", "maximum", "minimum", "max", "min", "print")
CONVERSIONS = ("array", "asarray", "float", "list", "print", "len", "range", "copy")


def call_edits(code: Code) -> Iterator[Edit]:
    for call in code.all(ast.Call):
        name = called_name(call)
        yield from _other_functions(code, call, name)
        yield from _other_options(code, call, name)
        for first, second in itertools.combinations([] if name in SYMMETRIC else call.args[:5], 2):
            text = f"Two arguments of `{name}` are in the wrong order."
            yield exchanging(code, call, first, second, text, Odds.COMMON)
        owner = getattr(call.func, "value", None)
        is_method = owner is not None and not code.text(owner).startswith(("np", "pd", "math"))
        if name not in CONVERSIONS:
            for kept in [owner] if is_method else call.args[:2]:
                text = f"`{name}` does not belong here."
                yield replacing(code, call, code.text(kept), text, Odds.FAIR)  # type: ignore[arg-type]
    for group in code.all(ast.Tuple, ast.List):
        for first, second in itertools.combinations(group.elts[:4], 2):
            yield exchanging(
                code, group, first, second, "These are in the wrong order.", Odds.COMMON
            )
        for item in group.elts[:4] if len(group.elts) > 1 else []:
            rest = "".join(f"{code.text(other)}," for other in group.elts if other is not item)
            yield replacing(
                code, group, f"[{rest}]", f"{code.brief(item)} does not belong.", Odds.RARE
            )


def _other_functions(code: Code, call: ast.Call, name: str) -> Iterator[Edit]:
    end = code.span(call.func)[1]
    for place, other in enumerate(CONFUSED.get(name, "").split()):
        new = f"_np.{other}" if isinstance(call.func, ast.Name) else other
        text = f"`{name}` is not the operation that is needed here."
        if {name, other} == {"sum", "mean"}:
            text = f"It takes a {name} where a {other} belongs."
        yield Edit(code, call, {(end - len(name), end): new}, text, Odds(min(place, 1)))


def _other_options(code: Code, call: ast.Call, name: str) -> Iterator[Edit]:
    given = [code.text(argument) for argument in call.args]
    named = {keyword.arg: code.text(keyword) for keyword in call.keywords}

    def calling(options: dict[str | None, str], text: str, odds: Odds) -> Edit:
        arguments = ", ".join([*given, *options.values()])
        return replacing(code, call, f"{code.text(call.func)}({arguments})", text, odds)

    for functions, option, effect in OPTIONS:
        key = option.partition("=")[0]
        if name in functions.split() and named.get(key) != option:
            # With one text for every function, a missing axis is also tried everywhere at once.
            text = f"{'It' if key == 'axis' else f'`{name}`'} {effect}: see the option `{key}`."
            yield calling(
                named | {key: option},
                text,
                Odds.FAIR if key == "axis" and key not in named else Odds.COMMON,
            )
    for dropped in named:
        others = {key: option for key, option in named.items() if key != dropped}
        yield calling(others, f"The option `{named[dropped]}` does not belong here.", Odds.FAIR)
    if len(named) > 1:
        yield calling({}, f"The options given to `{name}` change what it does.", Odds.FAIR)
