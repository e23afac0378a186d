"""Edits to a call: another function, another option, or its arguments in another order."""

import ast
import itertools
from collections.abc import Iterator

from linreg.checks.causes.code import Code, called_name
from linreg.checks.causes.repair.edits import Edit, Odds, replacing

# Each function, and the one that it is often written in place of.
CONFUSED = {
    "sum": "mean",
    "mean": "sum",
    "median": "mean",
    "count": "sum",
    "std": "var",
    "var": "std",
    "cov": "corr",
    "argmin": "argmax",
    "argmax": "argmin",
    "minimum": "maximum",
    "maximum": "minimum",
    "abs": "square",
    "log10": "log",
    "zeros": "ones",
    "round": "floor",
    "append": "extend",
}
WORDS_FOR_CONFUSED = {
    "sum": "It takes a sum where a mean belongs.",
    "mean": "It takes a mean where a sum belongs.",
    "append": "`append` adds a whole array as one item, where its entries are wanted one by one.",
}
ALONG_AN_AXIS = "sum mean std var median min max concatenate append insert delete stack drop norm"
# The functions, an option that they may lack, and what they do without it.
OPTIONS = [
    ("std var cov", "ddof=0", "divides by m − 1 here, where m is needed"),
    ("sort_values", "ascending=False", "puts the smallest first"),
    ("sorted", "reverse=True", "puts the smallest first"),
    ("sorted", "key=abs", "sorts by the signed value, not by size"),
    ("choice", "replace=False", "can draw the same item twice"),
    ("LinearRegression", "fit_intercept=False", "fits an intercept of its own, apart from `coef_`"),
    ("read_csv read_table", "header=None", "takes the first line for the column names"),
    ("read_csv read_table", r"sep=r'\s+'", "does not split the lines at runs of spaces"),
]
# Swapping the arguments of these changes nothing, or would mend another mistake only by chance.
ANY_ORDER = ("corrcoef", "cov", "maximum", "minimum", "max", "min", "print", "zip")
CONVERSIONS = ("array", "asarray", "float", "list", "print", "len", "range", "copy")


def call_edits(code: Code) -> Iterator[Edit]:
    for call in code.all(ast.Call):
        name = called_name(call)
        if name in CONFUSED:
            end = code.span(call.func)[1]
            other = f"_np.{CONFUSED[name]}" if isinstance(call.func, ast.Name) else CONFUSED[name]
            text = WORDS_FOR_CONFUSED.get(name, f"`{name}` is not the operation needed here.")
            yield Edit(code, call, {(end - len(name), end): other}, text, Odds.COMMON)
        yield from _other_options(code, call, name)
        for first, second in itertools.combinations([] if name in ANY_ORDER else call.args[:5], 2):
            changes = {code.span(first): code.text(second), code.span(second): code.text(first)}
            text = f"Two arguments of `{name}` are in the wrong order."
            yield Edit(code, call, changes, text, Odds.COMMON)
        if name not in CONVERSIONS:
            owner = getattr(call.func, "value", None)
            is_method = owner and not code.text(owner).startswith(("np", "pd", "math"))
            for kept in [owner] if owner and is_method else call.args[:2]:
                text = f"`{name}` does not belong here."
                yield replacing(code, call, code.text(kept), text, Odds.RARE)


def _other_options(code: Code, call: ast.Call, name: str) -> Iterator[Edit]:
    given = [code.text(argument) for argument in call.args]
    named = {keyword.arg: code.text(keyword) for keyword in call.keywords}

    def calling(options: dict[str | None, str], text: str, odds: Odds) -> Edit:
        arguments = ", ".join([*given, *options.values()])
        return replacing(code, call, f"{code.text(call.func)}({arguments})", text, odds)

    for functions, option, effect in OPTIONS:
        key = option.partition("=")[0]
        if name in functions.split() and named.get(key) != option:
            text = f"`{name}` {effect}: see the option `{key}`."
            yield calling(named | {key: option}, text, Odds.TELLTALE)
    for option in ("axis=0", "axis=1") if name in ALONG_AN_AXIS.split() else ():
        text = "It works on the whole table or along the wrong axis: see the option `axis`."
        yield calling(named | {"axis": option}, text, Odds.COMMON)
    for dropped in named:
        others = {key: option for key, option in named.items() if key != dropped}
        yield calling(others, f"The option `{named[dropped]}` does not belong here.", Odds.RARE)
