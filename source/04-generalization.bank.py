"""Known answers for notebook 4. All of them are model-written."""


@wrong("That is the variance, the mean of the squares: TSS is their sum.")
def tss(y):
    return np.var(y)


@wrong("The mean has not been subtracted: TSS measures distances from the mean, not from zero.")
def tss(y):
    return np.sum(y**2)


@wrong("The deviations are added before they are squared, or never squared, so they cancel to 0.")
def tss(y):
    return np.sum(y - np.mean(y)) ** 2


@wrong("That adds up the sizes of the deviations: TSS adds up their squares.")
def tss(y):
    return np.sum(np.abs(y - np.mean(y)))


@wrong("That is too large by m / (m − 1): a sample variance divides by m − 1, not by m.")
def tss(y):
    return len(y) * pd.Series(y).var()


@wrong("The deviations are measured from the median: TSS measures them from the mean.")
def tss(y):
    return np.sum((y - np.median(y)) ** 2)


@wrong("That is right only for five rows: let `y` tell you how many rows there are.")
def tss(y):
    return np.sum((y - np.sum(y) / 5) ** 2)


@wrong("The mean is subtracted inside `y`, which the caller still needs.")
def tss(y):
    y -= np.mean(y)
    return y @ y


@right("m times the variance")
def tss(y):
    return len(y) * np.var(y)


@right("a loop over the shortcut formula")
def tss(y):
    return sum(float(value) ** 2 for value in y) - float(sum(y)) ** 2 / len(y)


@wrong("That is RSS / TSS, the share of the error that remains. R² is the share that has gone.")
def r_squared(y, y_hat):
    return np.sum((y - y_hat) ** 2) / tss(y)


@wrong("A negative R² is raised to 0. Follow the formula, and leave it negative.")
def r_squared(y, y_hat):
    return max(0, 1 - np.sum((y - y_hat) ** 2) / tss(y))


@wrong(
    "That is the squared correlation. It equals R² for a least-squares fit on its own rows, "
    "but it forgives predictions that are shifted or stretched."
)
def r_squared(y, y_hat):
    return np.corrcoef(y, y_hat)[0, 1] ** 2


@wrong(
    "That compares the spread of the predictions with TSS. It equals R² for a least-squares fit "
    "on its own rows, but it never looks at the residuals."
)
def r_squared(y, y_hat):
    return np.sum((y_hat - np.mean(y)) ** 2) / tss(y)


@wrong("TSS is taken from the predictions: it belongs to the targets.")
def r_squared(y, y_hat):
    return 1 - np.sum((y - y_hat) ** 2) / tss(y_hat)


@wrong("A mean of squares is divided by a sum of squares: use two sums, or two means.")
def r_squared(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / tss(y)


@wrong("The variance divides by m − 1 while the MSE divides by m, so the two no longer cancel.")
def r_squared(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.var(y, ddof=1)


@wrong("The residuals' own mean is removed before squaring, so a constant error goes unpunished.")
def r_squared(y, y_hat):
    return 1 - tss(y - y_hat) / tss(y)


@wrong("The sign is dropped. Despite its name, R² can be negative.")
def r_squared(y, y_hat):
    return abs(1 - np.sum((y - y_hat) ** 2) / tss(y))


@wrong("RSS is taken from 1 before the division. Divide RSS by TSS first.")
def r_squared(y, y_hat):
    return (1 - np.sum((y - y_hat) ** 2)) / tss(y)


@right("MSE over the variance")
def r_squared(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.var(y)


@right("a loop")
def r_squared(y, y_hat):
    mean = sum(y) / len(y)
    baseline = sum((target - mean) ** 2 for target in y)
    return (baseline - sum((a - b) ** 2 for a, b in zip(y, y_hat, strict=True))) / baseline


@wrong("The powers start at 0, which adds a column of ones. Start at the first power.")
def polynomial_features(t, degree):
    return np.vander(t.astype(float), degree + 1, increasing=True)


@wrong("The powers run from 0 to `degree` − 1: they should run from 1 to `degree`.")
def polynomial_features(t, degree):
    return np.column_stack([t.astype(float) ** power for power in range(degree)])


@wrong("The highest power is missing: a range stops just before its end.")
def polynomial_features(t, degree):
    return t[:, None] ** np.arange(1.0, degree)


@wrong("The columns are in reverse order: the first power comes first.")
def polynomial_features(t, degree):
    return np.vander(t.astype(float), degree + 1)[:, :-1]


@wrong("The powers are laid out as rows: each power should be a column.")
def polynomial_features(t, degree):
    return np.array([t.astype(float) ** power for power in range(1, degree + 1)])


@wrong("The powers are taken in integers, which overflow without warning. Turn to floats first.")
def polynomial_features(t, degree):
    return np.column_stack([t**power for power in range(1, degree + 1)])


@wrong("The columns are multiples of `t`, not powers of it.")
def polynomial_features(t, degree):
    return np.outer(t, np.arange(1.0, degree + 1))


@wrong("Each column is the square of the one before, which gives the powers 1, 2, 4, 8 and so on.")
def polynomial_features(t, degree):
    columns = [t.astype(float)]
    for _ in range(degree - 1):
        columns.append(columns[-1] ** 2)
    return np.column_stack(columns)


@right("a Vandermonde matrix without its ones")
def polynomial_features(t, degree):
    return np.vander(t.astype(float), degree + 1, increasing=True)[:, 1:]


@right("nested lists")
def polynomial_features(t, degree):
    return [[float(value) ** (j + 1) for j in range(degree)] for value in t]


@right("scikit-learn")
def polynomial_features(t, degree):
    from sklearn.preprocessing import PolynomialFeatures

    return PolynomialFeatures(degree, include_bias=False).fit_transform(t.reshape(-1, 1))


@wrong("The denominator forgets the intercept, which uses up a row but is not counted in `n`.")
def adjusted_r_squared(r2, m, n):
    return 1 - (1 - r2) * (m - 1) / (m - n)


@wrong("The ratio of the row counts is upside down, so extra features earn a reward.")
def adjusted_r_squared(r2, m, n):
    return 1 - (1 - r2) * (m - n - 1) / (m - 1)


@wrong("`r2` is squared again: it is already R².")
def adjusted_r_squared(r2, m, n):
    return 1 - (1 - r2**2) * (m - 1) / (m - n - 1)


@wrong("The numerator counts all m rows, but the mean behind TSS has used one of them up.")
def adjusted_r_squared(r2, m, n):
    return 1 - (1 - r2) * m / (m - n - 1)


@wrong("The denominator needs brackets: only its first term is dividing.")
def adjusted_r_squared(r2, m, n):
    return 1 - (1 - r2) * (m - 1) / m - n - 1


@wrong("A negative result is raised to 0. Adjusted R² can be negative: leave it so.")
def adjusted_r_squared(r2, m, n):
    return max(0, 1 - (1 - r2) * (m - 1) / (m - n - 1))


@right("R² less a penalty")
def adjusted_r_squared(r2, m, n):
    return r2 - (1 - r2) * n / (m - n - 1)


@right("one fraction")
def adjusted_r_squared(r2, m, n):
    return ((m - 1) * r2 - n) / (m - n - 1)


@wrong("The rows are cut in their original order: shuffle them first.")
def split_rows(m, n_validation, n_test, rng):
    return tuple(np.split(np.arange(m), [m - n_validation - n_test, m - n_test]))


@wrong("The validation part and the test part have each other's sizes.")
def split_rows(m, n_validation, n_test, rng):
    return tuple(np.split(rng.permutation(m), [m - n_validation - n_test, m - n_validation]))


@wrong("The parts are drawn separately, so a row can land in two of them and another in none.")
def split_rows(m, n_validation, n_test, rng):
    sizes = m - n_validation - n_test, n_validation, n_test
    return tuple(rng.choice(m, size, replace=False) for size in sizes)


@wrong("The rows are drawn with replacement, so some come twice and others never.")
def split_rows(m, n_validation, n_test, rng):
    return tuple(np.split(rng.choice(m, m), [m - n_validation - n_test, m - n_test]))


@wrong("The validation rows are among the training rows too, so they are not unseen.")
def split_rows(m, n_validation, n_test, rng):
    rows = rng.permutation(m)
    return rows[: m - n_test], rows[m - n_test - n_validation : m - n_test], rows[m - n_test :]


@wrong("A cut counts from the end, which fails for an empty part: −0 is 0, the array's start.")
def split_rows(m, n_validation, n_test, rng):
    rows, held = rng.permutation(m), n_validation + n_test
    return rows[:-held], rows[-held:-n_test], rows[-n_test:]


@wrong("The test rows start where the validation rows do, so the two parts overlap.")
def split_rows(m, n_validation, n_test, rng):
    rows, n = rng.permutation(m), m - n_validation - n_test
    return rows[:n], rows[n : n + n_validation], rows[n : n + n_test]


@wrong("The test rows are among the training rows too, so they are not unseen.")
def split_rows(m, n_validation, n_test, rng):
    rows, n = rng.permutation(m), m - n_validation - n_test
    return rows[:n], rows[n : n + n_validation], rows[:n_test]


@wrong("The shuffle has a seed of its own, so every `rng` gives the same split. Use `rng`.")
def split_rows(m, n_validation, n_test, rng):
    rows = np.random.default_rng(0).permutation(m)
    return tuple(np.split(rows, [m - n_validation - n_test, m - n_test]))


@wrong("The shuffle has a seed of its own, so every `rng` gives the same split. Use `rng`.")
def split_rows(m, n_validation, n_test, rng):
    rows = np.random.default_rng(42).permutation(m)
    return tuple(np.split(rows, [m - n_validation - n_test, m - n_test]))


@wrong("The rows are numbered from 1 to m: indices run from 0 to m − 1.")
def split_rows(m, n_validation, n_test, rng):
    return tuple(np.split(rng.permutation(m) + 1, [m - n_validation - n_test, m - n_test]))


@wrong("Each part is shuffled after the cut, so it still holds the same rows. Shuffle first.")
def split_rows(m, n_validation, n_test, rng):
    parts = np.split(np.arange(m), [m - n_validation - n_test, m - n_test])
    return tuple(rng.permutation(part) for part in parts)


@wrong("Only the test rows are left to chance. The validation rows must be dealt at random too.")
def split_rows(m, n_validation, n_test, rng):
    shuffled = rng.permutation(m)
    rest = np.sort(shuffled[n_test:])
    return rest[: len(rest) - n_validation], rest[len(rest) - n_validation :], shuffled[:n_test]


@right("test rows first, shuffled in place")
def split_rows(m, n_validation, n_test, rng):
    rows = np.arange(m)
    rng.shuffle(rows)
    return rows[n_test + n_validation :], rows[n_test : n_test + n_validation], rows[:n_test]


@right("draws without replacement, returned as sorted lists")
def split_rows(m, n_validation, n_test, rng):
    test = rng.choice(m, n_test, replace=False)
    rest = np.setdiff1d(np.arange(m), test)
    validation = rng.choice(rest, n_validation, replace=False)
    return [sorted(part.tolist()) for part in (np.setdiff1d(rest, validation), validation, test)]


@right("shuffled labels")
def split_rows(m, n_validation, n_test, rng):
    labels = np.repeat([0, 1, 2], [m - n_validation - n_test, n_validation, n_test])
    labels = labels[np.argsort(rng.random(m))]
    return tuple(np.flatnonzero(labels == part) for part in range(3))


@right("scikit-learn's shuffle, seeded from the generator")
def split_rows(m, n_validation, n_test, rng):
    from sklearn.utils import shuffle

    rows = shuffle(np.arange(m), random_state=rng.integers(2**31))
    validation, test, train = np.split(rows, [n_validation, n_validation + n_test])
    return train, validation, test


@wrong(
    "The highest degree wins every time, as it does when a fit is scored on its own rows. "
    "Fit on the training rows, and score on the validation rows."
)
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    return degrees[np.argmin([np.sum((y_train - np.polyval(f, t_train)) ** 2) for f in fits])]


@wrong(
    "The highest degree wins every time, as it does when a fit is scored on its own rows. "
    "Fit on the training rows, and score on the validation rows."
)
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_validation, y_validation, degree) for degree in degrees]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return degrees[np.argmin([r @ r for r in misses])]


@wrong("The validation rows have joined the fit. Fit the training rows alone.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    t, y = np.append(t_train, t_validation), np.append(y_train, y_validation)
    misses = [y_validation - np.polyval(np.polyfit(t, y, d), t_validation) for d in degrees]
    return degrees[np.argmin([r @ r for r in misses])]


@wrong("That is the winner's position in `degrees`: return the degree that stands there.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    return np.argmin([np.sum((y_validation - np.polyval(f, t_validation)) ** 2) for f in fits])


@wrong("That is the winner's position plus 1, which is its degree only in a list like 1, 2, 3.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    return 1 + np.argmin([np.sum((y_validation - np.polyval(f, t_validation)) ** 2) for f in fits])


@wrong("That is the degree with the largest validation error: the smallest should win.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return degrees[np.argmax([r @ r for r in misses])]


@wrong("That is the winner's RMSE: return its degree.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    return min(np.sqrt(np.mean((y_validation - np.polyval(f, t_validation)) ** 2)) for f in fits)


@wrong("The fits have no intercept. `polynomial_features` gives no column of ones.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    def error(degree):
        theta = np.linalg.pinv(polynomial_features(t_train, degree)) @ y_train
        return np.linalg.norm(y_validation - polynomial_features(t_validation, degree) @ theta)

    return min(degrees, key=error)


@wrong("The degrees are ranked by mean absolute error. RMSE gives large misses more weight.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return degrees[np.argmin([np.mean(np.abs(r)) for r in misses])]


@wrong("The search stops when the error first rises. Try every degree.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    best, least = None, np.inf
    for degree in degrees:
        r = y_validation - np.polyval(np.polyfit(t_train, y_train, degree), t_validation)
        if r @ r > least:
            break
        best, least = degree, r @ r
    return best


@wrong("The first degree in the list always wins, as when the `return` is inside the loop.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    errors = []
    for degree in degrees:
        r = y_validation - np.polyval(np.polyfit(t_train, y_train, degree), t_validation)
        errors.append(r @ r)
        return degrees[np.argmin(errors)]


@wrong("The last degree in the list always wins, as when the least error so far is never updated.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    best, least = None, np.inf
    for degree in degrees:
        r = y_validation - np.polyval(np.polyfit(t_train, y_train, degree), t_validation)
        if r @ r < least:
            best = degree
    return best


@wrong("The degrees are tried in sorted order, but the winner is looked up in the unsorted list.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in sorted(degrees)]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return degrees[np.argmin([r @ r for r in misses])]


@wrong("The misses are averaged before squaring, so they cancel. Square each one first.")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return degrees[np.argmin([np.sqrt(np.mean(r) ** 2) for r in misses])]


@right("lstsq on the powers and a column of ones")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    errors = []
    for degree in degrees:
        H, H_new = (
            np.insert(polynomial_features(t, degree), 0, 1, axis=1) for t in (t_train, t_validation)
        )
        theta = np.linalg.lstsq(H, y_train, rcond=None)[0]
        errors.append(np.sqrt(np.mean((y_validation - H_new @ theta) ** 2)))
    return degrees[errors.index(min(errors))]


@right("np.polyfit")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = [np.polyfit(t_train, y_train, degree) for degree in degrees]
    misses = [y_validation - np.polyval(fit, t_validation) for fit in fits]
    return np.array(degrees)[np.argmin([r @ r for r in misses])]


@right("a scikit-learn pipeline")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    def score(degree):
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression())
        return model.fit(t_train[:, None], y_train).score(t_validation[:, None], y_validation)

    return max(degrees, key=score)


@right("the normal equation, by an inverse")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    errors = {}
    for degree in degrees:
        H = np.vander(t_train, degree + 1)
        theta = np.linalg.inv(H.T @ H) @ H.T @ y_train
        errors[degree] = np.linalg.norm(y_validation - np.vander(t_validation, degree + 1) @ theta)
    return min(errors, key=errors.get)


@right("Polynomial.fit, which rescales t")
def choose_degree(t_train, y_train, t_validation, y_validation, degrees):
    fits = {d: np.polynomial.Polynomial.fit(t_train, y_train, d) for d in degrees}
    return min((np.mean((y_validation - f(t_validation)) ** 2), d) for d, f in fits.items())[1]


@wrong("The model is fitted to all the rows, so each fold has been seen. Refit without the fold.")
def cross_validated_rmse(H, y, k):
    r = y - H @ np.linalg.pinv(H) @ y
    return np.mean([np.sqrt(np.mean(part**2)) for part in np.array_split(r, k)])


@wrong("That is one RMSE over all the misses. Take each fold's RMSE, then the mean of those.")
def cross_validated_rmse(H, y, k):
    misses = []
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        misses.extend(y[fold] - H[fold] @ theta)
    return np.sqrt(np.mean(np.square(misses)))


@wrong("That is the mean of the folds' MSEs: each fold needs its square root.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        errors.append(np.mean((y[fold] - H[fold] @ theta) ** 2))
    return np.mean(errors)


@wrong("The root is taken after averaging over the folds: take it within each fold.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        errors.append(np.mean((y[fold] - H[fold] @ theta) ** 2))
    return np.sqrt(np.mean(errors))


@wrong("Each fit is scored on the rows that it was fitted to: score it on the fold left out.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        A, b = np.delete(H, fold, axis=0), np.delete(y, fold)
        errors.append(np.sqrt(np.mean((b - A @ np.linalg.pinv(A) @ b) ** 2)))
    return np.mean(errors)


@wrong("The roles are swapped: fit on the rows outside the fold, and score on the fold.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        r = np.delete(y - H @ np.linalg.pinv(H[fold]) @ y[fold], fold)
        errors.append(np.sqrt(np.mean(r**2)))
    return np.mean(errors)


@wrong("When k does not divide m, the rows left over are never scored. Every row needs a fold.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.arange(len(y) // k * k).reshape(k, -1):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        errors.append(np.sqrt(np.mean((y[fold] - H[fold] @ theta) ** 2)))
    return np.mean(errors)


@wrong("Only the first fold is scored, as when the `return` is inside the loop.")
def cross_validated_rmse(H, y, k):
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        return np.sqrt(np.mean((y[fold] - H[fold] @ theta) ** 2))


@wrong("A fold's misses are averaged before squaring, so they cancel. Square each one first.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        errors.append(np.sqrt(np.mean(y[fold] - H[fold] @ theta) ** 2))
    return np.mean(errors)


@wrong("That is the list of the folds' RMSEs: return their mean.")
def cross_validated_rmse(H, y, k):
    errors = []
    for fold in np.array_split(np.arange(len(y)), k):
        theta = np.linalg.pinv(np.delete(H, fold, axis=0)) @ np.delete(y, fold)
        errors.append(np.sqrt(np.mean((y[fold] - H[fold] @ theta) ** 2)))
    return errors


@right("scikit-learn")
def cross_validated_rmse(H, y, k):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score

    scoring = "neg_root_mean_squared_error"
    return -cross_val_score(LinearRegression(), H, y, cv=k, scoring=scoring).mean()


@right("masks and the normal equation")
def cross_validated_rmse(H, y, k):
    total = 0
    for fold in np.array_split(np.arange(len(y)), k):
        out = np.isin(np.arange(len(y)), fold)
        theta = np.linalg.solve(H[~out].T @ H[~out], H[~out].T @ y[~out])
        total += np.linalg.norm(y[out] - H[out] @ theta) / np.sqrt(out.sum())
    return total / k


@wrong("These are the colleague's predictions, leaks and all. Ask which rows each line reads.")
def honest_predictions(X, y, n_train, keep):
    X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    strengths = np.abs(np.corrcoef(X.T, y)[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The columns are chosen fairly, but held-out rows still seem to shape an earlier step.")
def honest_predictions(X, y, n_train, keep):
    X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    strengths = np.abs(np.corrcoef(X[:n_train].T, y[:n_train])[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The gaps are filled fairly, but held-out rows still seem to shape a later step.")
def honest_predictions(X, y, n_train, keep):
    X = np.where(np.isnan(X), np.nanmean(X[:n_train], axis=0), X)
    strengths = np.abs(np.corrcoef(X.T, y)[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The held-out gaps seem to be filled from held-out rows, which may arrive one at a time.")
def honest_predictions(X, y, n_train, keep):
    parts = np.split(X, [n_train])
    X = np.vstack([np.where(np.isnan(part), np.nanmean(part, axis=0), part) for part in parts])
    strengths = np.abs(np.corrcoef(X[:n_train].T, y[:n_train])[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The gaps seem to be filled with zeros. Keep the method: use a mean, of the right rows.")
def honest_predictions(X, y, n_train, keep):
    X = np.nan_to_num(X)
    strengths = np.abs(np.corrcoef(X[:n_train].T, y[:n_train])[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The correlations seem to keep their signs. A strongly negative one is promising too.")
def honest_predictions(X, y, n_train, keep):
    X = np.where(np.isnan(X), np.nanmean(X[:n_train], axis=0), X)
    strengths = np.corrcoef(X[:n_train].T, y[:n_train])[-1, :-1]
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H[:n_train]) @ y[:n_train]


@wrong("The weights seem to be fitted to every row, which is a new leak.")
def honest_predictions(X, y, n_train, keep):
    X = np.where(np.isnan(X), np.nanmean(X[:n_train], axis=0), X)
    strengths = np.abs(np.corrcoef(X[:n_train].T, y[:n_train])[-1, :-1])
    H = np.insert(X[:, np.argsort(strengths)[-keep:]], 0, 1, axis=1)
    return H[n_train:] @ np.linalg.pinv(H) @ y


@right("split first, then pandas")
def honest_predictions(X, y, n_train, keep):
    seen, held, target = pd.DataFrame(X[:n_train]), pd.DataFrame(X[n_train:]), y[:n_train]
    seen, held = seen.fillna(seen.mean()), held.fillna(seen.mean())
    columns = seen.corrwith(pd.Series(target)).abs().nlargest(keep).index
    theta = np.linalg.lstsq(seen[columns].assign(one=1), target, rcond=None)[0]
    return held[columns].assign(one=1) @ theta


@right("a scikit-learn pipeline")
def honest_predictions(X, y, n_train, keep):
    from sklearn.feature_selection import SelectKBest, r_regression
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline

    choose = SelectKBest(lambda X, y: np.abs(r_regression(X, y)), k=keep)
    model = make_pipeline(SimpleImputer(), choose, LinearRegression())
    return model.fit(X[:n_train], y[:n_train]).predict(X[n_train:])


@wrong("Every earlier day seems to be in the fit. The last few are not known `lead` days ahead.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = day < day[row]
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("The fit stops a day too soon: the day exactly `lead` days earlier is known.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = day < day[row] - lead
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("Later days seem to be in the fit. A forecast can learn only from the past.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = np.abs(day - day[row]) >= lead
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("One fit seems to serve every forecast. Refit as more days become known.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = day < start
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("Rows seem to be counted in place of days. Days may be missing, repeated or out of order.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = np.arange(len(y)) <= row - lead
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("The day `start` itself is not scored.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day > start):
        past = day <= day[row] - lead
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.sqrt(np.mean(np.square(misses)))


@wrong("That is the mean size of the misses, as when each row gets an RMSE of its own.")
def forecast_rmse(day, H, y, start, lead):
    misses = []
    for row in np.flatnonzero(day >= start):
        past = day <= day[row] - lead
        misses.append(y[row] - H[row] @ np.linalg.pinv(H[past]) @ y[past])
    return np.mean(np.abs(misses))


@right("one fit for each day")
def forecast_rmse(day, H, y, start, lead):
    total = 0
    for today in range(start, day.max() + 1):
        past, now = day + lead <= today, day == today
        theta = np.linalg.solve(H[past].T @ H[past], H[past].T @ y[past])
        total += np.sum((y[now] - H[now] @ theta) ** 2)
    return (total / np.sum(day >= start)) ** 0.5


@right("sorted by day, then sliced")
def forecast_rmse(day, H, y, start, lead):
    order = np.argsort(day)
    day, H, y = day[order], H[order], y[order]
    first, ends = np.searchsorted(day, start), np.searchsorted(day, day - lead, side="right")
    y_hat = [H[i] @ np.linalg.pinv(H[: ends[i]]) @ y[: ends[i]] for i in range(first, len(y))]
    return np.linalg.norm(y[first:] - y_hat) / np.sqrt(len(y_hat))


@wrong("That is a fraction: MAPE is given in percent.")
def mape(y, y_hat):
    return np.mean(np.abs((y - y_hat) / y))


@wrong("Each miss is divided by the prediction: divide it by the target.")
def mape(y, y_hat):
    return 100 * np.mean(np.abs((y - y_hat) / y_hat))


@wrong("The misses keep their signs, so those above and those below cancel.")
def mape(y, y_hat):
    return 100 * np.mean((y - y_hat) / y)


@wrong("A negative target makes its row's share negative: divide by the target's size.")
def mape(y, y_hat):
    return 100 * np.mean(np.abs(y - y_hat) / y)


@wrong("That divides the total miss by the total target. Divide row by row, then average.")
def mape(y, y_hat):
    return 100 * np.sum(np.abs(y - y_hat)) / np.sum(np.abs(y))


@wrong("That is the sum of the rows' percentages: MAPE is their mean.")
def mape(y, y_hat):
    return 100 * np.sum(np.abs((y - y_hat) / y))


@right("ratios")
def mape(y, y_hat):
    return np.abs(100 - 100 * y_hat / y).mean()


@right("scikit-learn")
def mape(y, y_hat):
    from sklearn.metrics import mean_absolute_percentage_error

    return 100 * mean_absolute_percentage_error(y, y_hat)


@wrong("That is R². Explained variance measures the residuals from their own mean, not from zero.")
def explained_variance(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.var(y)


@wrong("That is the variance of the predictions over that of the targets: use the residuals.")
def explained_variance(y, y_hat):
    return np.var(y_hat) / np.var(y)


@wrong("That compares standard deviations: the formula compares variances.")
def explained_variance(y, y_hat):
    return 1 - np.std(y - y_hat) / np.std(y)


@wrong("That is the share of the variance that remains, not the share that is explained.")
def explained_variance(y, y_hat):
    return np.var(y - y_hat) / np.var(y)


@wrong("The residuals' variance divides by m − 1 and the targets' by m: treat both alike.")
def explained_variance(y, y_hat):
    return 1 - np.var(y - y_hat, ddof=1) / np.var(y)


@wrong("The denominator is the variance of the predictions: it should be that of the targets.")
def explained_variance(y, y_hat):
    return 1 - np.var(y - y_hat) / np.var(y_hat)


@right("R² once the mean residual is removed")
def explained_variance(y, y_hat):
    return r_squared(y, y_hat + np.mean(y - y_hat))


@right("sample variances")
def explained_variance(y, y_hat):
    return 1 - pd.Series(y - y_hat).var() / pd.Series(y).var()


q_from_rmse = wrong(0.4, "RMSE and standard deviation are not squared. R² compares their squares.")
q_from_rmse = wrong(0.36, "That is the share of the squared error that remains, not that has gone.")
q_from_rmse = wrong(0.6, "That is the ratio of two roots. R² is 1 less a ratio of squares.")
q_from_rmse = wrong(0.16, "The ratio is taken from 1 and then squared. Square it first.")
q_from_rmse = right(1 - 300**2 / 500**2, "left as a calculation")

q_more_days = wrong("a", "More rows are taken to be easier to fit. Ten weights follow 30 better.")
q_more_days = wrong("b", "That is what a higher degree does. More rows tie a flexible curve down.")
q_more_days = wrong("d", "A looser fit is taken to be worse, but it has less room to chase noise.")
q_more_days = right("C", "a capital letter")

q_leaks = wrong("a", "A step that prepares the data is overlooked. Ask which rows each looks at.")
q_leaks = wrong("d", "Only weights are counted as learning. Choosing a model is learning too.")
q_leaks = wrong("abd", "Squaring is counted as a leak, but it learns nothing from any other row.")
q_leaks = wrong("acd", "Scaling is counted as a leak, but here it learns from training rows only.")
q_leaks = wrong("b", "Squaring is counted as a leak, but it learns nothing from any other row.")
q_leaks = wrong("c", "Scaling is counted as a leak, but here it learns from training rows only.")
q_leaks = right(["d", "a"], "a list in another order")

q_two_scores = wrong(700, "The scores' gap is taken as a share of 1,000. It is a share of 1,000².")
q_two_scores = wrong(700000, "That is the square of the mean residual. The root is missing.")
q_two_scores = wrong(890, "That is the RMSE, which includes the residuals' spread too.")
q_two_scores = wrong(320, "That is the residuals' standard deviation, not their mean.")
q_two_scores = wrong(580, "Two roots are subtracted. Subtract the squares, then take the root.")
q_two_scores = wrong(-840, "The sign is reversed. A residual is the target less the prediction.")
q_two_scores = right(836.66, "unrounded")

equivalent("tss", "y - np.mean(y) -> np.mean(y) - y", "Squaring removes the sign.")
equivalent("r_squared", "y - y_hat -> y_hat - y", "Squaring removes the sign.")
equivalent(
    "choose_degree",
    "y_validation - np.polyval(weights, t_validation) -> "
    "np.polyval(weights, t_validation) - y_validation",
    "Squaring removes the sign.",
)
equivalent(
    "choose_degree",
    "np.sqrt(np.mean(unseen_misses ** 2)) -> np.mean(unseen_misses ** 2)",
    "MSE ranks the degrees as RMSE does.",
)
equivalent("choose_degree", "np.sqrt -> np.abs", "MSE ranks the degrees as RMSE does.")
equivalent("choose_degree", "np.mean -> np.sum", "Every degree is scored on the same rows.")
equivalent(
    "cross_validated_rmse",
    "np.linalg.lstsq(H_rest, y_rest, rcond=None) -> np.linalg.lstsq(H_rest, y_rest)",
    "The cut-off matters only for dependent columns.",
)
equivalent("cross_validated_rmse", "y -> H", "H and y have the same length.")
equivalent(
    "cross_validated_rmse",
    "y[fold] - H[fold] @ theta -> H[fold] @ theta - y[fold]",
    "Squaring removes the sign.",
)
equivalent("mape", "y - y_hat -> y_hat - y", "The absolute value removes the sign.")
equivalent("explained_variance", "y - y_hat -> y_hat - y", "A variance ignores the sign.")
equivalent("honest_predictions", "0 -> 1", "The ones may stand in any column.")
equivalent("honest_predictions", "0 -> -1", "The ones may stand in any column.")
equivalent("honest_predictions", "1 -> 2", "Any constant column serves as the intercept's.")
equivalent(
    "forecast_rmse",
    "np.linalg.lstsq(H[past], y[past], rcond=None) -> np.linalg.lstsq(H[past], y[past])",
    "The cut-off matters only for dependent columns.",
)
equivalent(
    "forecast_rmse",
    "y[row] - H[row] @ theta -> H[row] @ theta - y[row]",
    "Squaring removes the sign.",
)
