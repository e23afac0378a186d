"""What the common errors of Python, NumPy, pandas and scikit-learn mean, by a pattern in each.

A pattern is matched against "ErrorType: message". The first that fits is used.
An error only ever chooses among these fixed texts, since its own words may hold a hidden input.
"""

import re

from linreg.checks.calls import CallResult
from linreg.checks.messages import Kind, Slip

UNDEFINED = (
    "It uses a name that is neither an argument nor defined: a value that you still have to work "
    "out from the arguments, or something from a cell or an import that has not been run."
)

# Errors that leave no doubt about the cause.
TELLING = {
    r"^NameError": UNDEFINED,
    r"^UnboundLocalError": (
        "A variable is read before the function has given it a value. It needs a starting value "
        "on every path, and a name that no function it calls has."
    ),
    r"'(builtin_function_or_)?method'|'function' (and|object)|and 'function'|not 'function'"
    r"|_ArrayFunctionDispatcher|'numpy.ufunc'|type (builtin_function_or_)?method": (
        "A function or method is named but not called. It needs round brackets, as in `x.mean()`."
    ),
    r"bitwise_xor|for \^|'r?xor'": "In Python `^` is not a power. A power is written `**`.",
    r"truth value of an? (array|Series|DataFrame|Index|empty array)": (
        "A whole array is used where one True or False is needed: in `if`, `while`, `and`, `or`, "
        "a chained comparison, or Python's own `max` or `min`. Decide entry by entry, as "
        "`np.where` does, or reduce the array to one value first."
    ),
    r"Cannot cast ufunc .* from dtype\('float": (
        "`+=`, `-=` and `/=` cannot store fractions in an array of integers: make a new array."
    ),
    r"'numpy.ndarray' object has no attribute '(append|extend|insert|index|count|pop|remove)'": (
        "A NumPy array is treated as a list or a pandas column, whose methods it does not have."
    ),
    r"'numpy.ndarray' object has no attribute": (
        "A NumPy array has no method of that name, though a pandas column may. "
        "Look for the NumPy function, as in `np.median(x)`."
    ),
    r"'(list|tuple|range)' object has no attribute": (
        "A plain Python list or tuple is used as if it were an array or a pandas column. "
        "Convert it first, or work on its entries."
    ),
    r"'Axes' object has no attribute": (
        "An Axes has no method of that name. For example, `plt.xlabel` becomes `ax.set_xlabel`."
    ),
    r"'(DataFrame|Series|Index)' object has no attribute": (
        "This pandas object has no method or column of that name. Check the spelling, and whether "
        "you hold a table, a column or an array. A name held in a variable goes in `[ ]`."
    ),
    r"is not fitted yet|has no attribute '(coef|intercept)_'": (
        "The model is used before it has been fitted."
    ),
    r"module '[\w.]+' has no attribute|cannot import name": (
        "The library has no function of that name at that place. Check the spelling, and the "
        "submodule, such as `np.linalg`."
    ),
    r"ModuleNotFoundError": "It imports a package that is misspelt or not installed.",
    r"unexpected keyword argument": (
        "A function is given an option that it does not have, at least in this version."
    ),
    r"missing \d+ required|missing required|takes .* arguments? .*given|multiple values for": (
        "A function is called with too few or too many arguments. Compare the call with its "
        "definition; several arrays to be joined go in one list, and a class needs its `()`."
    ),
    r"Cannot interpret '.*' as a data type": (
        "A shape, or a set of values, goes in brackets of its own, as in `np.ones((3, 1))`. "
        "Here the second number is read as another argument."
    ),
    r"Expected (a )?2(D|-dimensional)": (
        "scikit-learn wants the features as a table of shape (m, n), even when n is 1, and is "
        "given a plain vector."
    ),
    r"feature names should match|X has \d+ features, but": (
        "The model is asked to predict from other columns than those it was fitted on. Both "
        "tables need the same columns, made in the same way, without the target."
    ),
    r"Found unknown categories": "The encoder meets a level that it was not fitted on.",
    r"identically-labeled|Unalignable boolean|duplicate labels": (
        "pandas matches rows by their labels, and these differ. Use arrays to go by position."
    ),
    r"0-dimensional arrays can be converted|(length|size)-1 arrays can be|array of size 1 to a": (
        "A whole array is given to something that takes one number, such as `float`, `int` or a "
        "function of `math`. NumPy's functions work on every entry."
    ),
    r"can't multiply sequence|can only concatenate list|operand type.*'(list|tuple|range)'": (
        "Arithmetic is done on a plain list or tuple, which does not work entry by entry as an "
        "array does."
    ),
    r"'(numpy.)?float\d*' object cannot be interpreted as an integer|indices must be integers"
    r"|only integers, slices|must be of integer \(or boolean\)": (
        "A position or a count has to be a whole number, and here it is something else. "
        "`/` always gives a float, and a loop over an array gives its values, not their positions."
    ),
    r"RecursionError": "The function calls itself without end.",
}

# Errors that give a rough cause, which is used unless the code shows a more exact one.
GENERAL = {
    r"NoneType": "A value is `None`: a function without `return`, or one that works in place.",
    r"must be square|Expected square|must be at least two-dim": (
        "Only a square matrix can be solved or inverted, and this array is not one."
    ),
    r"matmul.*not have enough dimensions": "`@` is given a single number, and needs two arrays.",
    r"mismatch in its core|not aligned|Incompatible dimensions|Dot product shape": (
        "The shapes in a matrix product or a system of equations do not fit. Check the order, "
        "the transposes, and whether a column or entry is missing or extra."
    ),
    r"same number of dimensions": (
        "Arrays that are joined need the same number of axes, and these differ, as when a "
        "vector, shape (m,), meets a table."
    ),
    r"concatenation axis": "The arrays that are joined differ in size along their shared side.",
    r"inconsistent numbers|Lengths? (of values|must match|mismatch)|same length"
    r"|boolean index did not match": "Two things that must cover the same rows differ in length.",
    r"broadcast|Unable to coerce": (
        "Two arrays that are combined entry by entry have shapes that do not fit."
    ),
    r"inhomogeneous|array element with a sequence": (
        "Pieces of different shapes or lengths are put into one array."
    ),
    r"equal division": "`np.split` makes only equal parts, and the rows do not divide evenly.",
    r"values to unpack|cannot unpack": (
        "The number of names left of `=` is not the number of values on the right."
    ),
    r"AxisError|No axis named|too many indices": (
        "It asks for an axis that the array does not have: a plain vector has only one."
    ),
    r"invalid index to scalar|(float|int)\d*' object (is not (subscriptable|iterable)|has no attr)"
    r"|has no len|unsized object": "A single number is used as if it were an array.",
    r"only integer scalar arrays": (
        "An array is given where one whole number belongs: as an axis, a size or a place in a "
        "list. Several arrays to be joined go in one list."
    ),
    r"IndexError.*out of (bounds|range)": (
        "A position lies beyond the end. Positions start at 0, so the last is one less than the "
        "length, and the length differs between inputs."
    ),
    r"KeyError: (np.int64\()?-?\d|KeyError: .None of \[(Range)?Index\(\[?\d|InvalidIndexError"
    r"|KeyError: \((slice|\d)": (
        "Square brackets on pandas data look up a label, not a position. Use `.iloc`, or an array."
    ),
    r"KeyError": "It looks up a column or key that this table or dictionary does not have.",
    r"could not convert string|operand type.*'str'|dtype\('<U|reduction .* string dtype": (
        "Text is used where a number belongs."
    ),
    r"FileNotFoundError": "It opens a file that does not exist. Use the path passed in.",
    r"ParserError": "The file's lines are not split into columns at the right separator.",
}

NOT_FINITE = (
    "The table that is being fitted or solved holds NaN or infinity. That can come from a gap in "
    "the data, the logarithm of zero, or standardising a column that never varies, whether here "
    "or in a function that this one calls."
)
DIVIDES_BY_ZERO = "It divides by zero for this input."
# Errors that give only a hint, since the mistake lies somewhere before them.
SYMPTOMS = {
    r"Input \w* ?contains (NaN|infinity)|SVD did not converge|infs or NaNs": NOT_FINITE,
    r"[Ss]ingular matrix": "The matrix to be solved or inverted has dependent columns.",
    r"ZeroDivisionError": DIVIDES_BY_ZERO,
    r"empty sequence|iterable argument is empty|zero-size array|at least one array|0 sample": (
        "A list or array is empty for this input."
    ),
}
# Errors that say what happened, and nothing of why.
OBSERVED = {r"MemoryError": "It ran out of memory."}

# For any other error. A student can give an exception any name, so only these reach feedback.
UNEXPLAINED = {
    name: f"It stopped with {name}."
    for name in ("AssertionError", "AttributeError", "LinAlgError", "TypeError", "ValueError")
} | {"": "It stopped with an error."}


def meaning(crash: CallResult, table: dict[str, str]) -> str:
    error = f"{crash.error}: {crash.error_text}"
    return next((text for pattern, text in table.items() if re.search(pattern, error)), "")


def slip_of(crash: CallResult) -> Slip:
    if text := meaning(crash, TELLING | GENERAL):
        return Slip(text, Kind.CAUSE)
    if text := meaning(crash, SYMPTOMS):
        return Slip(text, Kind.HINT)
    text = meaning(crash, OBSERVED) or UNEXPLAINED.get(crash.error, UNEXPLAINED[""])
    return Slip(text, Kind.OBSERVATION)
