"""Known answers for notebook 1. All of them are model-written."""


@wrong("The intercept is missing: this line predicts 0 at 0 °C. Add it, and run both cells again.")
def predict_line(x, intercept, slope):
    return slope * x


@wrong("The two weights have changed places: it is the slope that multiplies x.")
def predict_line(x, intercept, slope):
    return slope + intercept * x


@wrong("The slope's term is subtracted. Add it: a falling line already has a negative slope.")
def predict_line(x, intercept, slope):
    return intercept - slope * x


@wrong("The intercept is multiplied by x too. Only the slope should be.")
def predict_line(x, intercept, slope):
    return (intercept + slope) * x


@wrong("The line from the text is built in. Use the weights that the function is given.")
def predict_line(x, intercept, slope):
    return 15_000 - 100 * x


@right("a polynomial")
def predict_line(x, intercept, slope):
    return np.polynomial.Polynomial([intercept, slope])(x)


@right("a loop that returns a list")
def predict_line(x, intercept, slope):
    if np.ndim(x) == 0:
        return slope * x + intercept
    return [slope * value + intercept for value in x]


@wrong("The two numbers are in the wrong order: the intercept comes first.")
def fit_line(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return slope, intercept


@wrong("In the intercept, the slope's term is added where it is subtracted.")
def fit_line(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return y.mean() + slope * x.mean(), slope


@wrong(
    "The mean of y is used as the intercept. It is the line's height at the mean of x, not at x "
    "= 0."
)
def fit_line(x, y):
    return y.mean(), np.polyfit(x, y, 1)[0]


@wrong("In the intercept, the means of x and y have changed places.")
def fit_line(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return x.mean() - slope * y.mean(), slope


@wrong("The slope's sums use x and y as they are. Subtract the mean from each first.")
def fit_line(x, y):
    slope = (x @ y) / (x @ x)
    return y.mean() - slope * x.mean(), slope


@wrong("The bottom of the fraction squares x itself. Subtract the mean before squaring.")
def fit_line(x, y):
    slope = (x - x.mean()) @ (y - y.mean()) / (x @ x)
    return y.mean() - slope * x.mean(), slope


@wrong("The bottom of the fraction measures the spread of y. It should measure that of x.")
def fit_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dy @ dy)
    return y.mean() - slope * x.mean(), slope


@wrong(
    "The slope is too large by m / (m − 1). `np.cov` divides by m − 1 and `np.var` by m: "
    "the top and bottom of the fraction must match."
)
def fit_line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return y.mean() - slope * x.mean(), slope


@wrong(
    "The top of the fraction is a mean and the bottom is a sum, so the slope is m times too small."
)
def fit_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = np.mean(dx * dy) / np.sum(dx**2)
    return y.mean() - slope * x.mean(), slope


@wrong("The line joins the first and last points. The least-squares line depends on every point.")
def fit_line(x, y):
    slope = (y[-1] - y[0]) / (x[-1] - x[0])
    return y[0] - slope * x[0], slope


@wrong("The slope is rounded down to a whole number, as `//` does. Keep its fraction.")
def fit_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) // (dx @ dx)
    return y.mean() - slope * x.mean(), slope


@wrong("The means are subtracted inside `x` and `y`, which the caller still needs.")
def fit_line(x, y):
    x_mean, y_mean = x.mean(), y.mean()
    x -= x_mean
    y -= y_mean
    slope = (x @ y) / (x @ x)
    return y_mean - slope * x_mean, slope


@wrong(
    "The bottom of the fraction adds and then squares, which gives zero. Square each term first."
)
def fit_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = np.sum(dx * dy) / np.sum(dx) ** 2
    return y.mean() - slope * x.mean(), slope


@wrong("The weights are rounded. Return them with all their digits.")
def fit_line(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return round(intercept, 2), round(slope, 2)


@wrong("The slope is rounded before the intercept is found. Keep all its digits.")
def fit_line(x, y):
    slope = round(np.polyfit(x, y, 1)[0], 2)
    return y.mean() - slope * x.mean(), slope


@right("running sums in a loop")
def fit_line(x, y):
    m, sx, sy, sxx, sxy = len(x), 0, 0, 0, 0
    for a, b in zip(x, y, strict=True):
        sx, sy, sxx, sxy = sx + a, sy + b, sxx + a * a, sxy + a * b
    slope = (m * sxy - sx * sy) / (m * sxx - sx**2)
    return [(sy - slope * sx) / m, slope]


@right("the correlation, rescaled")
def fit_line(x, y):
    slope = np.corrcoef(x, y)[0, 1] * y.std() / x.std()
    return np.mean(y - slope * x), slope


@right("a general solver that returns an array")
def fit_line(x, y):
    return np.linalg.lstsq(np.vander(x, 2, increasing=True), y, rcond=None)[0]


equivalent(
    "fit_line",
    "y - y.mean() -> y + y.mean()",
    "dx sums to zero, so any shift of y cancels in the slope.",
)
equivalent(
    "fit_line", "y - y.mean() -> y", "dx sums to zero, so any shift of y cancels in the slope."
)
equivalent(
    "fit_line", "y.mean -> y.sum", "dx sums to zero, so any shift of y cancels in the slope."
)
equivalent("fit_line", "y -> x #2", "dx sums to zero, so any shift of y cancels in the slope.")


@wrong("The codes are the wrong way round: yes is 1 and no is 0.")
def encode_yes_no(values):
    return np.array([0 if value == "yes" else 1 for value in values])


@wrong(
    "A plain list is compared with the word as a whole, which gives one answer. Compare each entry."
)
def encode_yes_no(values):
    return np.where(values == "yes", 1, 0)


@wrong(
    "Every word became 1, so the test is always true. Any text that is not empty counts as true "
    'on its own, as in `if word:` or after the `or` in `word == "yes" or "Yes"`.'
)
def encode_yes_no(values):
    return np.array([1 if value else 0 for value in values])


@wrong('Every word became 0, so nothing matched. The word to look for is "yes", in lower case.')
def encode_yes_no(values):
    return np.array([int(value == "Yes") for value in values])


@wrong("No has become −1. It should be 0, so that the feature's weight drops out on those rows.")
def encode_yes_no(values):
    return np.array([1 if value == "yes" else -1 for value in values])


@wrong('The codes depend on which words are present. "yes" is 1 even when there is no "no".')
def encode_yes_no(values):
    return np.unique(values, return_inverse=True)[1]


@wrong("Only the first word is encoded. Is the `return` inside the loop?")
def encode_yes_no(values):
    codes = []
    for value in values:
        codes.append(int(value == "yes"))
        return np.array(codes)


@wrong(
    "Square brackets on a pandas column look up a row's label, not its position. "
    "Loop over the words themselves, or make an array first."
)
def encode_yes_no(values):
    return np.array([int(values[i] == "yes") for i in range(len(values))])


@wrong("The numbers are written over the caller's words. Build a new array.")
def encode_yes_no(values):
    for i, value in enumerate(values):
        values[i] = int(value == "yes")
    return np.array(values)


@right("a dictionary, returning a list")
def encode_yes_no(values):
    return [{"yes": 1, "no": 0}[value] for value in values]


@right("pandas, returning a column of floats")
def encode_yes_no(values):
    return pd.Series(values).eq("yes").astype(float)


@right("True and False, which count as 1 and 0")
def encode_yes_no(values):
    return np.isin(values, ["yes"])


equivalent(
    "encode_yes_no",
    "np.where(np.asarray(values) == 'yes', 1, 0) -> np.asarray(values) == 'yes'",
    "True and False equal 1 and 0, and the docstring allows them.",
)
equivalent(
    "encode_yes_no",
    "np.asarray(values) == 'yes' -> np.asarray(values) >= 'yes'",
    'The only other word is "no", which sorts before "yes".',
)


@wrong("The intercept is missing: the running total starts at θ₀, not at zero.")
def predict_row(x, theta):
    return x @ theta[1:]


@wrong("The last weight is used as the intercept. In θ the intercept comes first.")
def predict_row(x, theta):
    return x @ theta[:-1] + theta[-1]


@wrong("Each feature meets the weight before its own. The first feature goes with θ₁, not θ₀.")
def predict_row(x, theta):
    return theta[0] + sum(x[j] * theta[j] for j in range(len(x)))


@wrong("The intercept is added once for each feature. It belongs in the total only once.")
def predict_row(x, theta):
    return np.sum(theta[0] + x * theta[1:])


@wrong("The products are not added up, so there is one number for each feature.")
def predict_row(x, theta):
    return theta[0] + x * theta[1:]


@wrong("Only the first two features are used. A row can have any number of them.")
def predict_row(x, theta):
    return theta[0] + theta[1] * x[0] + theta[2] * x[1]


@wrong("The last feature is left out of the total. Look at where your loop or slice ends.")
def predict_row(x, theta):
    return theta[0] + sum(theta[j] * x[j - 1] for j in range(1, len(x)))


@right("a running total")
def predict_row(x, theta):
    total = theta[0]
    for value, weight in zip(x, theta[1:], strict=True):
        total = total + value * weight
    return total


@right("a leading one")
def predict_row(x, theta):
    return float(np.dot(np.append(1, x), theta))


@wrong("The ones are in the last column. They go first, to meet the intercept θ₀.")
def design_matrix(X):
    return np.column_stack([X, np.ones(len(X))])


@wrong("The first column holds zeros, which would wipe out the intercept. It should hold ones.")
def design_matrix(X):
    return np.column_stack([np.zeros(len(X)), X])


@wrong("The table is on its side. H keeps one row for each row of X.")
def design_matrix(X):
    return np.vstack([np.ones(len(X)), X.T])


@wrong("A plain vector is read as one row of many features. It is many rows of one feature.")
def design_matrix(X):
    return np.insert(np.atleast_2d(X), 0, 1, axis=1)


@wrong(
    "A plain vector is joined as if it were a table, but it has only one dimension. Treat it as "
    "a single column."
)
def design_matrix(X):
    return np.hstack([np.ones((len(X), 1)), X])


@wrong(
    "The code expects two numbers in the shape, and a plain vector has one. Count the rows in a "
    "way that suits both."
)
def design_matrix(X):
    m, n = X.shape
    return np.column_stack([np.ones(m), X])


@wrong("The column of ones always has five entries. It needs one for each row of X.")
def design_matrix(X):
    return np.column_stack([np.ones(5), X])


@wrong("The features have lost their fractions: an array of integers cannot hold them.")
def design_matrix(X):
    return np.column_stack([np.ones(len(X)), X]).astype(int)


@wrong("The ones are skipped when the first feature happens to hold ones. Always add them.")
def design_matrix(X):
    X = X.reshape(len(X), -1)
    return X if np.all(X[:, 0] == 1) else np.insert(X, 0, 1, axis=1)


@right("filling a table of ones")
def design_matrix(X):
    X = X.reshape(len(X), -1)
    H = np.ones((X.shape[0], X.shape[1] + 1))
    H[:, 1:] = X
    return H


@right("a list of rows")
def design_matrix(X):
    return [[1, *np.atleast_1d(row)] for row in X]


@wrong("The entries are multiplied but not added up. Each row's products make one prediction.")
def predict(H, theta):
    return H * theta


@wrong("The products are added down the columns. Add along each row, for one prediction a row.")
def predict(H, theta):
    return np.sum(H * theta, axis=0)


@wrong("The intercept is counted twice: the column of ones already brings it in.")
def predict(H, theta):
    return theta[0] + H @ theta


@wrong("The intercept is missing. Use every column of H and every weight.")
def predict(H, theta):
    return H[:, 1:] @ theta[1:]


@wrong("Only the first two features are used. H can have any number of columns.")
def predict(H, theta):
    return theta[0] + theta[1] * H[:, 1] + theta[2] * H[:, 2]


@wrong("The predictions form a column, shape (m, 1). They should be a plain vector, shape (m,).")
def predict(H, theta):
    return H @ theta.reshape(-1, 1)


@wrong("A single row gives a bare number. It should give an array with one entry.")
def predict(H, theta):
    return np.squeeze(H @ theta[:, None])


@wrong("The shapes do not meet: θ must pair with each row of H, not each column. Check the order.")
def predict(H, theta):
    return theta @ H


@right("one row at a time, returning a list")
def predict(H, theta):
    return [sum(row * theta) for row in H]


@right("a weighted sum of the columns")
def predict(H, theta):
    return sum(weight * column for weight, column in zip(theta, H.T, strict=True))


@wrong(
    "The result is prediction minus target. A residual is positive when the prediction is too low."
)
def residuals(H, y, theta):
    return predict(H, theta) - y


@wrong("The signs are lost. A residual also says whether the prediction was too high or too low.")
def residuals(H, y, theta):
    return np.abs(y - predict(H, theta))


@wrong("The results are the squares of the residuals. Squaring comes later, in RSS.")
def residuals(H, y, theta):
    return (y - predict(H, theta)) ** 2


@wrong("The residuals are added up. Return one for each row.")
def residuals(H, y, theta):
    return np.sum(y - predict(H, theta))


@wrong("Every target is compared with every prediction. Keep both as plain vectors, shape (m,).")
def residuals(H, y, theta):
    return y.reshape(-1, 1) - predict(H, theta)


@wrong("With integer targets the fractions are lost: an array made like `y` holds only integers.")
def residuals(H, y, theta):
    r = np.zeros_like(y)
    for i, row in enumerate(H):
        r[i] = y[i] - row @ theta
    return r


@wrong("The residuals are computed inside `y`, which the caller still needs.")
def residuals(H, y, theta):
    y -= predict(H, theta)
    return y


@right("a loop that returns a list")
def residuals(H, y, theta):
    return [target - sum(row * theta) for row, target in zip(H, y, strict=True)]


@right("one product, with y as a further column")
def residuals(H, y, theta):
    return np.column_stack([y, H]) @ np.append(1, -theta)


@wrong("The result is the mean of the squares: RSS is their sum.")
def rss(H, y, theta):
    return np.mean(residuals(H, y, theta) ** 2)


@wrong("The residuals are added and then squared, so they cancel. Square each one first.")
def rss(H, y, theta):
    return np.sum(residuals(H, y, theta)) ** 2


@wrong("The code adds the sizes of the residuals. RSS adds their squares.")
def rss(H, y, theta):
    return np.sum(np.abs(residuals(H, y, theta)))


@wrong("The code adds the residuals as they are, so they cancel. Square each one first.")
def rss(H, y, theta):
    return np.sum(residuals(H, y, theta))


@wrong("The residuals are doubled, not squared. In Python a power is written `**`.")
def rss(H, y, theta):
    return np.sum(residuals(H, y, theta) * 2)


@wrong("The result is the square root of RSS, the length of the residual vector. Take no root.")
def rss(H, y, theta):
    return np.linalg.norm(residuals(H, y, theta))


@wrong("The results are the separate squares. Add them up to get one number.")
def rss(H, y, theta):
    r = residuals(H, y, theta)
    return r.T * r


@wrong("The result is half of RSS. Some books halve it, and this course does not.")
def rss(H, y, theta):
    return np.sum(residuals(H, y, theta) ** 2) / 2


@wrong("Every input gives the five days' RSS. Use the arguments that are given.")
def rss(H, y, theta):
    return np.sum(residuals(lab.days.H, lab.days.y, lab.days.guess) ** 2)


@right("a loop")
def rss(H, y, theta):
    return sum((target - row @ theta) ** 2 for row, target in zip(H, y, strict=True))


@right("the squared length")
def rss(H, y, theta):
    return np.linalg.norm(H @ theta - y) ** 2


@right("the product multiplied out")
def rss(H, y, theta):
    return y @ y - 2 * theta @ H.T @ y + theta @ H.T @ H @ theta


@wrong("The targets run along the bottom. That tilts the cloud even for a good model: use ŷ.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y, y - y_hat)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The dots show prediction minus target. A residual is the other way round.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y_hat, y_hat - y)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The targets run up the side. Plot what is left of them after the predictions.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y_hat, y)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The axes have changed places: the predictions go along the bottom.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y - y_hat, y_hat)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The first feature runs along the bottom. Use the predictions, which combine them all.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(H[:, 1], y - y_hat)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The rows' positions run along the bottom, as when `plot` is given only one array.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.plot(y - y_hat, "o")
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The dots are right, but there is no level line at zero to judge them against.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y_hat, y - y_hat)
    ax.axvline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@wrong("The dots are right, but the axes have no labels.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y_hat, y - y_hat)
    ax.axhline(0)
    return ax


@wrong("The result is the whole figure. Return the Axes that you drew on.")
def plot_residuals(H, y, theta):
    y_hat = H @ theta
    fig, ax = plt.subplots()
    ax.scatter(y_hat, y - y_hat)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return fig


@right("pyplot, with markers and a plotted zero line")
def plot_residuals(H, y, theta):
    y_hat = np.sum(H * theta, axis=1)
    plt.figure()
    plt.plot(y_hat, y - y_hat, "x")
    plt.plot([y_hat.min(), y_hat.max()], [0, 0], "--")
    plt.xlabel("fitted")
    plt.ylabel("miss")
    return plt.gca()


@right("a colour for each sign, on stalks")
def plot_residuals(H, y, theta):
    y_hat = H.dot(theta)
    _, ax = plt.subplots()
    for rows in y > y_hat, y <= y_hat:
        ax.scatter(y_hat[rows], (y - y_hat)[rows])
    ax.vlines(y_hat, 0, y - y_hat)
    ax.hlines(0, y_hat.min(), y_hat.max())
    ax.set(xlabel="ŷ", ylabel="r")
    return ax


equivalent("plot_residuals", "ax.axhline(0, color='black') -> ax.axhline(0)", "Any colour will do.")


@wrong(
    "The forecasts for the three levels are evenly spaced, as when they are numbered 0, 1, 2 and "
    "share one weight. And a row's forecast changes with the rows that come with it."
)
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    codes, new_codes = (np.unique(k, return_inverse=True)[1] for k in (kinds, new_kinds))
    return LinearRegression().fit(np.c_[x, codes], y).predict(np.c_[new_x, new_codes])


@wrong(
    "The forecasts for the three levels are evenly spaced, as when they are numbered 0, 1, 2 and "
    "share one weight. Each level needs a height of its own."
)
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    codes, new_codes = (np.searchsorted(np.unique(kinds), k) for k in (kinds, new_kinds))
    return LinearRegression().fit(np.c_[x, codes], y).predict(np.c_[new_x, new_codes])


@wrong(
    "The new rows' table has too few columns when some levels are missing from it. Take the "
    "levels from the training rows, for both tables."
)
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    X = np.c_[x, pd.get_dummies(kinds, drop_first=True)]
    new_X = np.c_[new_x, pd.get_dummies(new_kinds, drop_first=True)]
    return LinearRegression().fit(X, y).predict(new_X)


@wrong("Each level has a slope of its own, as from separate fits. The levels share one slope.")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    lines = {k: LinearRegression().fit(x[kinds == k, None], y[kinds == k]) for k in set(kinds)}
    return [lines[k].predict([[at]])[0] for at, k in zip(new_x, new_kinds, strict=True)]


@wrong(
    "The slope is that of x alone, so it takes some of the levels' credit. Fit the slope and the "
    "heights together."
)
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    slope = np.polyfit(x, y, 1)[0]
    return slope * new_x + [np.mean((y - slope * x)[kinds == k]) for k in new_kinds]


@wrong("Each forecast is its level's mean target: x plays no part.")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    return [y[kinds == k].mean() for k in new_kinds]


@wrong("The forecasts are those of a single line: the levels play no part.")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    return np.polyval(np.polyfit(x, y, 1), new_x)


@wrong("Three levels work and four do not. Every level but one needs a column, however many.")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    a, b = np.unique(kinds)[1:3]
    model = LinearRegression().fit(np.c_[x, kinds == a, kinds == b], y)
    return model.predict(np.c_[new_x, new_kinds == a, new_kinds == b])


@right("a column for every level, and no intercept")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    levels = np.array(list(dict.fromkeys(kinds)))
    theta = np.linalg.lstsq(np.c_[x, kinds[:, None] == levels], y, rcond=None)[0]
    return np.c_[new_x, new_kinds[:, None] == levels] @ theta


@right("pandas, with a column for every level beside the intercept")
def forecast_by_kind(x, kinds, y, new_x, new_kinds):
    X = pd.get_dummies(pd.DataFrame({"x": x, "kind": kinds}))
    new_X = pd.get_dummies(pd.DataFrame({"x": new_x, "kind": new_kinds}))
    return LinearRegression().fit(X, y).predict(new_X.reindex(columns=X.columns, fill_value=0))


equivalent(
    "forecast_by_kind", "1 -> 0", "A column for the reference too leaves the predictions alone."
)
equivalent(
    "forecast_by_kind",
    "np.unique(kinds) -> kinds",
    "Repeated columns leave the predictions alone, and at most one level goes without.",
)


q_task = wrong(
    "a", "Taking the digits for amounts. They are categories: a 7 is not a near miss for an 8."
)
q_task = wrong(
    "b", "Taking the groups for a target. No household comes with a known group to learn from."
)
q_task = wrong(
    "d", "Taking the target to be demand. Whether demand passes a limit is a yes or a no."
)
q_task = right("C", "a capital letter")

q_coding = wrong(
    "a",
    "Keeping the old intercept. It is the prediction when every feature is 0, and that is now "
    "another kind of day.",
)
q_coding = wrong(
    "b",
    "Giving the extra demand to the wrong kind of day. With these weights a day off gets more "
    "than a business day. Try both kinds at 0 °C.",
)
q_coding = wrong(
    "c",
    "Changing temperature's sign too. Temperature is coded as before, so colder days must still "
    "get more. Try a day at −10 °C.",
)
q_coding = right("D", "a capital letter")

q_slope = wrong(
    -168,
    "Giving the weight that is best when θ₂ is 0. Changing one weight changes the best value of "
    "the others.",
)
q_slope = wrong(
    -114, "Giving the weight that is best when θ₂ is free as well. Here θ₂ is held at 4,000."
)
q_slope = wrong(-150, "Stopping at the guess. Keep adjusting θ₀ and θ₁ in turn while RSS falls.")
q_slope = wrong(84, "A lost minus sign. Demand falls as the temperature rises.")
q_slope = right(-80, "a nearby setting of the slider")
q_slope = right(-83.87, "the computed value")

q_steady = wrong(
    "b",
    "Reading a steady temperature weight as a useless calendar. The two lines lie far apart, and "
    "R² nearly doubles.",
)
q_steady = wrong(
    "c",
    "Trusting the number of rows. More rows do not stop one feature from standing in for another "
    "that is missing.",
)
q_steady = wrong(
    "d",
    "Reading too much into the sign. It affects which way another weight moves, not whether it "
    "does.",
)
q_steady = right("A", "a capital letter")

q_patterns = wrong(
    "abc",
    "Reading the sign backwards on the hottest days. They have the highest predictions, and a dot "
    "below zero is a prediction that was too high.",
)
q_patterns = wrong(
    "ab", "Reading the sign backwards. A dot below zero is a prediction that was too high."
)
q_patterns = wrong(
    "b", "Overlooking the worst miss. Find the dot farthest from zero, and ask what its side means."
)
q_patterns = wrong(
    "c",
    "Overlooking the drift in time. Equally cold days get the same prediction, so the one with the "
    "higher residual had more hires.",
)
q_patterns = wrong(
    "bcd",
    "Taking a zero average for a good sign. Least squares with an intercept always gives one, "
    "whatever pattern it leaves.",
)
q_patterns = right("C, B", "capitals, in another order")
