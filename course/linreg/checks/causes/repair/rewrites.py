"""The slips that learners make in a formula, each with the change that would undo it.

In a pattern, A, B and C stand for any expression, F and G for any function and M for any method.
`_np` is NumPy, whatever the student calls it.
A text names the kind of slip and leaves the mending to the student.
"""

from linreg.checks.causes.repair.edits import Odds

Rewrite = tuple[str, str, str, Odds]
TELLTALE, COMMON, RARE = Odds

SIGN = "A sign is wrong."
ORDER = "Two steps are done in the wrong order: look at what is inside the brackets."
TRANSPOSE = "A table is the wrong way round here: check which side needs transposing."
BOUNDARY = "The comparison gets the case of exact equality wrong."
REVERSED = "The comparison is the wrong way round."
ROWS_OR_COLUMNS = "Rows and columns are mixed up."
SLICE = "The slice keeps the wrong part."
CENTRED = "A variance or standard deviation first removes the mean, which should count here."
OFF_BY_ONE = "A count or position is off by one."
NO_INVERSE = "This works entry by entry, and inverts no matrix."
PIECES = "`array_split` takes the number of pieces, not the size of each."
COUNTER = "{B} counts the rounds, and is used as if it were a position."

# The pattern, what replaces it, what to say, and how readily that is believed.
REWRITES: list[Rewrite] = [
    ("A - B", "B - A", "The subtraction is the wrong way round.", COMMON),
    ("A - B", "A + B", "A sign is wrong: {B} is subtracted.", COMMON),
    ("A + B", "A - B", "A sign is wrong: {B} is added.", COMMON),
    ("-A", "A", SIGN, COMMON),
    ("A / B", "B / A", "The fraction is upside down.", COMMON),
    ("A / B", "A * B", "It divides where it should multiply.", COMMON),
    ("A * B", "A / B", "It multiplies where it should divide.", COMMON),
    ("A // B", "A / B", "`//` rounds down, and the fraction is needed.", COMMON),
    ("A * 2", "A ** 2", "`* 2` doubles a value. It does not square it.", COMMON),
    ("A * B", "A @ B", "`*` multiplies entry by entry, and is not the matrix product.", COMMON),
    ("A @ B", "B @ A", "The factors of a matrix product are in the wrong order.", COMMON),
    ("A @ B", "A.T @ B", TRANSPOSE, COMMON),
    ("A.T", "A", TRANSPOSE, COMMON),
    ("1 / A", "_np.linalg.inv(A)", NO_INVERSE, COMMON),
    ("2 * A", "A", "The factor 2 does not belong.", COMMON),
    ("-2 * A", "-A", "The factor 2 does not belong.", COMMON),
    ("A + B", "A", "The term {B} does not belong.", RARE),
    ("A + B", "B", "The term {A} does not belong.", RARE),
    ("A - B", "A", "{B} should not be subtracted here.", RARE),
    ("A * B", "A", "The factor {B} does not belong.", RARE),
    ("A * B", "B", "The factor {A} does not belong.", RARE),
    ("A / B", "A", "The division by {B} does not belong.", COMMON),
    ("A ** B", "A", "The power does not belong.", RARE),
    ("F(A) ** B", "F(A ** B)", ORDER, COMMON),
    ("A.M() ** B", "(A ** B).M()", ORDER, COMMON),
    ("F(A) / B", "F(A / B)", ORDER, COMMON),
    ("F(A) - F(B)", "F(A - B)", ORDER, COMMON),
    ("F(A) / F(B)", "F(A / B)", ORDER, COMMON),
    ("F(G(A))", "G(F(A))", ORDER, COMMON),
    ("F(A.M())", "F(A).M()", ORDER, COMMON),
    ("A ** 2 - B ** 2", "(A - B) ** 2", "It squares first, and subtracts afterwards.", COMMON),
    ("A.std(B)", "_np.mean(B ** 2) ** 0.5", CENTRED, RARE),
    ("A.var(B)", "_np.mean(B ** 2)", CENTRED, RARE),
    ("A.minimum(B, C)", "_np.clip(B, -C, C)", "This limits the values on one side only.", RARE),
    ("A < B", "A <= B", BOUNDARY, TELLTALE),
    ("A <= B", "A < B", BOUNDARY, TELLTALE),
    ("A > B", "A >= B", BOUNDARY, TELLTALE),
    ("A >= B", "A > B", BOUNDARY, TELLTALE),
    ("A < B", "A >= B", REVERSED, COMMON),
    ("A > B", "A <= B", REVERSED, COMMON),
    ("A < B", "A > B", REVERSED, COMMON),
    ("A > B", "A < B", REVERSED, COMMON),
    ("A | B", "A & B", "`|` is true if either side is, and both are needed.", COMMON),
    ("A != B", "A < B", "`!=` lets through what lies on either side, not just one side.", TELLTALE),
    ("A if C else B", "B if C else A", "The two cases have changed places.", COMMON),
    ("A[~B]", "_np.delete(A, B, 0)", "`~` on positions does not mean “all the others”.", TELLTALE),
    ("A[B:]", "A", "The slice leaves out entries that are needed.", COMMON),
    ("A[:B]", "A", "The slice leaves out entries that are needed.", COMMON),
    ("A[:, B:]", "A", "The slice leaves out columns that are needed.", COMMON),
    ("A[::-1]", "A", "The order is reversed where it should not be.", COMMON),
    ("A[:-1]", "A[1:]", SLICE, COMMON),
    ("A[1:]", "A[:-1]", SLICE, COMMON),
    ("A[B:C]", "A[B:B + C]", "A slice ends at a position, not after so many entries.", TELLTALE),
    ("A[B:B + C]", "A[B * C:B * C + C]", COUNTER, COMMON),
    ("len(A)", "A.shape[1]", ROWS_OR_COLUMNS, COMMON),
    ("len(A)", "A.sum()", "`len` counts every entry, the False ones too.", RARE),
    ("A.size", "len(A)", "`size` counts every cell of a table, not its rows.", TELLTALE),
    ("A.shape", "len(A)", "`shape` is a tuple of all the sizes, not one number.", TELLTALE),
    ("A.array_split(B, C)", "_np.split(B, range(C, len(B), C))", PIECES, TELLTALE),
    ("range(A)", "range(1, A + 1)", "`range` starts at 0 and stops before its end.", COMMON),
]

SIZE = "Negative values keep their sign here, where only their size should count."
COLUMN = "This has two axes, like (m, 1), where a plain vector, shape (m,), is needed."
NO_ONES = "This lacks the ones that meet the intercept."
# The traits that a value must have (see `formulas.py`), the step that it may lack, what to say,
# and how readily that is believed.
MISSING: list[Rewrite] = [
    ("signed correlation", "abs(A)", SIZE, TELLTALE),
    ("signed difference", "abs(A)", SIZE, COMMON),
    ("signed", "abs(A)", SIZE, RARE),
    ("numbers difference", "A ** 2", "A square is missing.", COMMON),
    ("numbers", "A ** 2", "A square is missing.", RARE),
    ("positive computed stored", "A ** 0.5", "A square root is missing.", COMMON),
    ("positive", "A ** 0.5", "A square root is missing.", RARE),
    ("thin", "_np.ravel(A)", COLUMN, COMMON),
    ("tuple call", "A[0]", "This gives several things, and only one is wanted.", TELLTALE),
    ("table stored", "A.T", "This table is on its side.", COMMON),
    ("square call", "A[0, 1]", "This is a whole matrix, where one entry is wanted.", COMMON),
    ("vector numbers name", "A - A.mean()", "The mean is not subtracted from this.", RARE),
    ("sequence misshapen", "A[1:]", "The first entry of this should be left out.", RARE),
    ("vector name indexed", "_np.sort(A)", "These values are used as if they were sorted.", RARE),
    ("vector numbers misshapen", "_np.append(1, A)", NO_ONES, RARE),
    ("table numbers", "_np.c_[_np.ones(len(A)), A]", NO_ONES, RARE),
    ("single integers", "A + 1", OFF_BY_ONE, RARE),
    ("single integers", "A - 1", OFF_BY_ONE, RARE),
    ("numbers computed stored", "-A", SIGN, RARE),
    ("numbers computed", "_np.exp(A)", "An exponential is missing.", RARE),
]
