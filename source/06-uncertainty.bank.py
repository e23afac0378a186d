"""Known answers for notebook 6. All of them are model-written."""


@wrong("Every fit is the fit to the whole table. Drawing without replacement only shuffles it.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, m, replace=False)
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("One resample seems to be fitted again and again. Draw inside the loop.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    rows = rng.choice(m, m)
    for _ in range(n_resamples):
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("Rows seem to lose their targets. Draw one set of row numbers, for both `H` and `y`.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, m)
        weights.append(np.linalg.lstsq(H[rows], y[rng.choice(m, m)])[0])
    return np.array(weights)


@wrong("The last row is never drawn. `rng.integers` already stops short of its upper limit.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.integers(0, m - 1, m)
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("Each resample seems to have `n_resamples` rows. It should have as many as the table.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, n_resamples)
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("Repeats seem to be dropped. A row that is drawn twice counts twice.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = np.unique(rng.choice(m, m))
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("That is the mean of the weights. Return every resample's, since their spread is the point.")
def bootstrap_weights(H, y, n_resamples, rng):
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, m)
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.mean(weights, axis=0)


@wrong("The draws do not seem to come from the `rng` passed in.")
def bootstrap_weights(H, y, n_resamples, rng):
    rng = np.random.default_rng(42)
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, m)
        weights.append(np.linalg.lstsq(H[rows], y[rows])[0])
    return np.array(weights)


@wrong("That resamples the residuals, which assumes equal noise everywhere. Resample whole rows.")
def bootstrap_weights(H, y, n_resamples, rng):
    fit = H @ np.linalg.lstsq(H, y)[0]
    m, weights = len(y), []
    for _ in range(n_resamples):
        rows = rng.choice(m, m)
        weights.append(np.linalg.lstsq(H, fit + (y - fit)[rows])[0])
    return np.array(weights)


@right("all the draws at once, a column for each resample")
def bootstrap_weights(H, y, n_resamples, rng):
    draws = rng.choice(len(y), (len(y), n_resamples))
    return [np.linalg.solve(H[d].T @ H[d], H[d].T @ y[d]) for d in draws.T]


@right("counts as weights")
def bootstrap_weights(H, y, n_resamples, rng):
    counts = rng.multinomial(len(y), np.ones(len(y)) / len(y), n_resamples)
    return np.array([np.linalg.solve(H.T * c @ H, H.T * c @ y) for c in counts])


@right("uniform numbers from child generators")
def bootstrap_weights(H, y, n_resamples, rng):
    draws = [
        (child.random(len(y)) * len(y)).astype(int)
        for child in np.random.default_rng(rng.integers(2**32)).spawn(n_resamples)
    ]
    return np.array([np.linalg.pinv(H[d]) @ y[d] for d in draws])


@right("rows of one joined table")
def bootstrap_weights(H, y, n_resamples, rng):
    tables = [rng.choice(np.c_[H, y], len(y)) for _ in range(n_resamples)]
    return np.array([np.linalg.lstsq(t[:, :-1], t[:, -1])[0] for t in tables])


@wrong("That matches dividing RSS by m. Fitting has used up n + 1 degrees of freedom.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / m
    return np.sqrt(s2 * np.diag(np.linalg.inv(H.T @ H)))


@wrong("That matches dividing RSS by m − 1. Every weight uses up a degree of freedom.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / (m - 1)
    return np.sqrt(s2 * np.diag(np.linalg.inv(H.T @ H)))


@wrong("That is one degree of freedom too few. `H.shape[1]` already counts the intercept.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / (m - columns - 1)
    return np.sqrt(s2 * np.diag(np.linalg.inv(H.T @ H)))


@wrong("Those are variances. A standard error is the square root of one.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / (m - columns)
    return s2 * np.diag(np.linalg.inv(H.T @ H))


@wrong("That matches s² in place of s, outside the root.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / (m - columns)
    return s2 * np.sqrt(np.diag(np.linalg.inv(H.T @ H)))


@wrong("That matches one over the diagonal of HᵀH. Invert the matrix first, or overlap is ignored.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - H @ np.linalg.lstsq(H, y)[0]
    s2 = r @ r / (m - columns)
    return np.sqrt(s2 / np.diag(H.T @ H))


@wrong("That matches the spread of the targets. The noise is estimated from the residuals.")
def standard_errors(H, y):
    m, columns = H.shape
    r = y - y.mean()
    s2 = r @ r / (m - columns)
    return np.sqrt(s2 * np.diag(np.linalg.inv(H.T @ H)))


@right("a QR factorisation")
def standard_errors(H, y):
    Q, R = np.linalg.qr(H)
    s = np.linalg.norm(y - Q @ Q.T @ y) / np.sqrt(len(H) - len(R))
    return s * np.linalg.norm(np.linalg.inv(R), axis=1)


@right("a pseudo-inverse and ddof")
def standard_errors(H, y):
    inverse = np.linalg.pinv(H.T @ H)
    s = np.std(y - H @ inverse @ H.T @ y, ddof=len(inverse))
    return [s * inverse[j, j] ** 0.5 for j in range(len(inverse))]


@wrong("That matches a one-sided t. Split the share outside the interval between the two tails.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.t.ppf(level, len(H) - len(theta))
    margin = t * standard_errors(H, y)
    return theta - margin, theta + margin


@wrong("That matches the normal curve. With s in place of σ, use Student's t.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.norm.ppf(0.5 + level / 2)
    margin = t * standard_errors(H, y)
    return theta - margin, theta + margin


@wrong("That matches a t with m − 1 degrees of freedom. It has m − n − 1.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.t.ppf(0.5 + level / 2, len(H) - 1)
    margin = t * standard_errors(H, y)
    return theta - margin, theta + margin


@wrong("The ends are the wrong way round. The t of the lower tail is negative.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.t.ppf(0.5 - level / 2, len(H) - len(theta))
    margin = t * standard_errors(H, y)
    return theta - margin, theta + margin


@wrong("That is right at 95% only. Work out t from `level`.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.t.ppf(0.975, len(H) - len(theta))
    margin = t * standard_errors(H, y)
    return theta - margin, theta + margin


@wrong("That matches dividing by √m. A standard error already allows for the number of rows.")
def weight_intervals(H, y, level):
    theta = np.linalg.lstsq(H, y)[0]
    t = stats.t.ppf(0.5 + level / 2, len(H) - len(theta))
    margin = t * standard_errors(H, y) / np.sqrt(len(y))
    return theta - margin, theta + margin


@right("SciPy's interval")
def weight_intervals(H, y, level):
    theta = np.linalg.pinv(H) @ y
    return stats.t.interval(level, len(H) - len(theta), theta, standard_errors(H, y))


@right("one array with two rows")
def weight_intervals(H, y, level):
    t = stats.t.isf((1 - level) / 2, np.subtract(*H.shape))
    return np.linalg.pinv(H) @ y + np.outer([-t, t], standard_errors(H, y))


@wrong("That is the interval for the mean. A new row brings noise of its own.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.t.ppf(0.5 + level / 2, df) * s * np.sqrt(v)
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That allows for the new row's noise only. The weights are unsure too.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    margin = stats.t.ppf(0.5 + level / 2, df) * s
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That matches adding two standard deviations. It is their squares that add.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.t.ppf(0.5 + level / 2, df) * s * (1 + np.sqrt(v))
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That matches the normal curve. With s in place of σ, use Student's t.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.norm.ppf(0.5 + level / 2) * s * np.sqrt(1 + v)
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That matches a one-sided t. Split the share outside the interval between the two tails.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.t.ppf(level, df) * s * np.sqrt(1 + v)
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That matches dividing RSS by m. s² divides it by the degrees of freedom.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(len(y))
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.t.ppf(0.5 + level / 2, df) * s * np.sqrt(1 + v)
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("The new rows seem to be mixed with each other. Each v comes from one row alone.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.sum(H_new @ np.linalg.inv(H.T @ H) @ H_new.T, axis=1)
    margin = stats.t.ppf(0.5 + level / 2, df) * s * np.sqrt(1 + v)
    return H_new @ theta - margin, H_new @ theta + margin


@wrong("That is right at 95% only. Work out t from `level`.")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.lstsq(H, y)[0], len(H) - H.shape[1]
    s = np.linalg.norm(y - H @ theta) / np.sqrt(df)
    v = np.diag(H_new @ np.linalg.inv(H.T @ H) @ H_new.T)
    margin = stats.t.ppf(0.975, df) * s * np.sqrt(1 + v)
    return H_new @ theta - margin, H_new @ theta + margin


@right("a loop over the new rows")
def prediction_interval(H, y, H_new, level):
    theta, df = np.linalg.solve(H.T @ H, H.T @ y), len(H) - H.shape[1]
    s2 = sum((y - H @ theta) ** 2) / df
    low, high = [], []
    for h in H_new:
        spread = np.sqrt(s2 + s2 * h @ np.linalg.solve(H.T @ H, h))
        low.append(h @ theta + stats.t.ppf((1 - level) / 2, df) * spread)
        high.append(2 * h @ theta - low[-1])
    return low, high


@right("a QR factorisation")
def prediction_interval(H, y, H_new, level):
    Q, R = np.linalg.qr(H)
    turned, df = H_new @ np.linalg.inv(R), len(H) - len(R)
    s = np.linalg.norm(y - Q @ Q.T @ y) / np.sqrt(df)
    return stats.t.interval(level, df, turned @ Q.T @ y, s * np.sqrt(1 + (turned**2).sum(axis=1)))


@wrong("Targets exactly on an end are left out. They count as within.")
def coverage(y, low, high):
    return np.mean((y > low) & (y < high))


@wrong("That is the number within. Coverage is their share.")
def coverage(y, low, high):
    return np.sum((y >= low) & (y <= high))


@wrong("That is a percentage. Return a share from 0 to 1.")
def coverage(y, low, high):
    return 100 * np.mean((y >= low) & (y <= high))


@wrong("Every target is counted. It must meet both conditions, not either.")
def coverage(y, low, high):
    return np.mean((y >= low) | (y <= high))


@wrong("That is the share outside the intervals.")
def coverage(y, low, high):
    return 1 - np.mean((y >= low) & (y <= high))


@right("a loop")
def coverage(y, low, high):
    return sum(a <= t <= b for t, a, b in zip(y, low, high, strict=True)) / len(y)


@right("targets that clipping leaves alone")
def coverage(y, low, high):
    return np.mean(np.clip(y, low, high) == y)


@wrong("This noise meets every assumption, so the intervals keep their promise.")
def misleading_noise(n_runs, rng):
    return rng.normal(size=(n_runs, 30))


@wrong("Larger noise makes larger residuals, so the intervals just widen to match.")
def misleading_noise(n_runs, rng):
    return rng.normal(0, 1000, (n_runs, 30))


@wrong("The noise is not Gaussian, but a slope averages over 30 days, so that hardly matters.")
def misleading_noise(n_runs, rng):
    return rng.uniform(-1, 1, (n_runs, 30))


@wrong("A shift that a whole run shares moves the intercept, and leaves the slope alone.")
def misleading_noise(n_runs, rng):
    return rng.normal(size=(n_runs, 30)) + rng.normal(0, 5, (n_runs, 1))


@wrong("Every run has the same trend, so the days do not average zero. That changes the true line.")
def misleading_noise(n_runs, rng):
    return rng.normal(size=(n_runs, 30)) + np.arange(30)


@wrong("Noise that grows steadily is uneven, but the quiet end nearly makes up for the loud one.")
def misleading_noise(n_runs, rng):
    return rng.normal(size=(n_runs, 30)) * np.arange(1, 31)


@wrong("The noise does not seem to come from the `rng` passed in.")
def misleading_noise(n_runs, rng):
    return np.random.default_rng(1).normal(size=(n_runs, 30)).cumsum(axis=1)


@right("each day remembers the last")
def misleading_noise(n_runs, rng):
    noise = rng.normal(size=(n_runs, 30))
    for day in range(1, 30):
        noise[:, day] += 0.6 * noise[:, day - 1]
    return noise


@right("loud days at both ends")
def misleading_noise(n_runs, rng):
    return rng.normal(size=(n_runs, 30)) * np.linspace(-1, 1, 30) ** 8


@right("a tilt of its own for each run")
def misleading_noise(n_runs, rng):
    return np.outer(rng.choice([-1, 1], n_runs), np.arange(30))


@right("skewed noise that lasts five days")
def misleading_noise(n_runs, rng):
    return np.repeat(rng.exponential(1e-9, (n_runs, 6)) - 1e-9, 5, axis=1)


@right("a slow wave")
def misleading_noise(n_runs, rng):
    return np.sin(np.arange(30) / 6 + rng.uniform(0, 2 * np.pi, (n_runs, 1)))


@wrong(
    "Both of the colleague's faults seem to remain. Follow the code by hand, as the hint suggests."
)
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = rng.choice(groups, size=len(labels))
        resamples.append(np.flatnonzero(np.isin(groups, drawn)))
    return resamples


@wrong("The draws are fair, but a group that is drawn twice appears only once.")
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = rng.choice(labels, size=len(labels))
        resamples.append(np.flatnonzero(np.isin(groups, drawn)))
    return resamples


@wrong("Repeats are kept, but large groups are drawn more often than small ones.")
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = rng.choice(groups, size=len(labels))
        resamples.append(np.concatenate([np.flatnonzero(groups == label) for label in drawn]))
    return resamples


@wrong("Every resample is the whole table. Draw the groups with replacement.")
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = rng.choice(labels, size=len(labels), replace=False)
        resamples.append(np.concatenate([np.flatnonzero(groups == label) for label in drawn]))
    return resamples


@wrong("That draws as many groups as there are rows. Draw as many as there are groups.")
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = rng.choice(labels, size=len(groups))
        resamples.append(np.concatenate([np.flatnonzero(groups == label) for label in drawn]))
    return resamples


@wrong("That resamples rows within each group. The groups themselves must be drawn, whole.")
def resample_groups(groups, n_resamples, rng):
    labels, resamples = np.unique(groups), []
    for _ in range(n_resamples):
        drawn = [np.flatnonzero(groups == label) for label in labels]
        resamples.append(np.concatenate([rng.choice(rows, len(rows)) for rows in drawn]))
    return resamples


@right("each row repeated as often as its group is drawn")
def resample_groups(groups, n_resamples, rng):
    labels, group_of = np.unique(groups, return_inverse=True)
    counts = rng.multinomial(len(labels), np.ones(len(labels)) / len(labels), n_resamples)
    return [np.repeat(np.arange(len(groups)), count[group_of]) for count in counts]


@right("plain lists, one label at a time")
def resample_groups(groups, n_resamples, rng):
    labels = list(dict.fromkeys(groups))
    draws = [[rng.choice(labels) for _ in labels] for _ in range(n_resamples)]
    return [[i for label in draw for i, g in enumerate(groups) if g == label] for draw in draws]


@wrong("That matches charging for the intercept too. It goes free.")
def fit_ridge(H, y, lam):
    D = np.eye(H.shape[1])
    return np.linalg.solve(H.T @ H + lam * D, H.T @ y)


@wrong("That matches a penalty of 2λ. RSS's gradient has a 2 as well, and they cancel.")
def fit_ridge(H, y, lam):
    D = np.diag([0] + [1] * (H.shape[1] - 1))
    return np.linalg.solve(H.T @ H + 2 * lam * D, H.T @ y)


@wrong("That matches a penalty of mλ. The loss starts from RSS, not from MSE.")
def fit_ridge(H, y, lam):
    D = np.diag([0] + [1] * (H.shape[1] - 1))
    return np.linalg.solve(H.T @ H + len(y) * lam * D, H.T @ y)


@wrong("That matches subtracting the penalty, which rewards large weights. Check the signs.")
def fit_ridge(H, y, lam):
    D = np.diag([0] + [1] * (H.shape[1] - 1))
    return np.linalg.solve(H.T @ H - lam * D, H.T @ y)


@wrong("That matches adding λ to every entry of HᵀH. It belongs on the diagonal.")
def fit_ridge(H, y, lam):
    return np.linalg.solve(H.T @ H + lam, H.T @ y)


@wrong("That matches a penalty of λ². Stacked rows are squared, so they need √λ.")
def fit_ridge(H, y, lam):
    D = np.diag([0] + [1] * (H.shape[1] - 1))
    return np.linalg.lstsq(np.vstack([H, lam * D]), np.append(y, np.zeros(len(D))))[0]


@wrong("A fractional λ seems to be cut to a whole number, as in an array of integers.")
def fit_ridge(H, y, lam):
    A = H.T @ H
    for j in range(1, len(A)):
        A[j, j] += lam
    return np.linalg.solve(A, H.T @ y)


@right("extra rows that pull each weight to zero")
def fit_ridge(H, y, lam):
    extra = np.sqrt(lam) * np.eye(H.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([H, extra]), np.append(y, np.zeros(len(extra))))[0]


@right("centred columns")
def fit_ridge(H, y, lam):
    means = H[:, 1:].mean(axis=0)
    C = H[:, 1:] - means
    slopes = np.linalg.inv(C.T @ C + lam * np.eye(len(means))) @ C.T @ y
    return np.append(y.mean() - means @ slopes, slopes)


@wrong("That matches standardising on all the rows, which lets the held-out fold leak in.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0)]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That matches ridge on the raw columns. Standardise them first.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), X]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That matches scaling the held-out fold by its own mean and spread. Use the fitted rows'.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean(axis=0)) / X[rest].std(axis=0)]
        H[fold, 1:] = (X[fold] - X[fold].mean(axis=0)) / X[fold].std(axis=0)
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That matches fitting to all the rows, so that the smallest penalty wins.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean(axis=0)) / X[rest].std(axis=0)]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H, y, lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That is the winner's position in the list. Return the λ at that position.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean(axis=0)) / X[rest].std(axis=0)]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return errors.argmin(), errors


@wrong("Those errors are mean squares. Take each fold's root before you average.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean(axis=0)) / X[rest].std(axis=0)]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.mean(r**2)
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That matches a standard deviation that divides by m − 1. `np.std` divides by m.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean(axis=0)) / X[rest].std(axis=0, ddof=1)]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@wrong("That matches one mean and one spread for the whole table. Each column needs its own.")
def choose_lambda(X, y, lambdas, k):
    table = np.zeros((k, len(lambdas)))
    for i, fold in enumerate(np.array_split(np.arange(len(y)), k)):
        rest = np.setdiff1d(np.arange(len(y)), fold)
        H = np.c_[np.ones(len(y)), (X - X[rest].mean()) / X[rest].std()]
        for j, lam in enumerate(lambdas):
            r = y[fold] - H[fold] @ fit_ridge(H[rest], y[rest], lam)
            table[i, j] = np.sqrt(np.mean(r**2))
    errors = table.mean(axis=0)
    return lambdas[errors.argmin()], errors


@right("a scikit-learn pipeline")
def choose_lambda(X, y, lambdas, k):
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    models = [make_pipeline(StandardScaler(), Ridge(lam)) for lam in lambdas]
    scoring = "neg_root_mean_squared_error"
    errors = [-cross_val_score(model, X, y, cv=k, scoring=scoring).mean() for model in models]
    return min(zip(errors, lambdas, strict=True))[1], errors


@right("each weight charged by its column's variance")
def choose_lambda(X, y, lambdas, k):
    H, errors = np.c_[np.ones(len(y)), X], np.zeros(len(lambdas))
    for fold in np.array_split(np.arange(len(y)), k):
        A, b = np.delete(H, fold, axis=0), np.delete(y, fold)
        for j, lam in enumerate(lambdas):
            theta = np.linalg.solve(A.T @ A + lam * np.diag(A.var(axis=0)), A.T @ b)
            errors[j] += np.sqrt(np.mean((y[fold] - H[fold] @ theta) ** 2)) / k
    return lambdas[errors.argmin()], errors


q_days_needed = wrong(150, "That is three times the days. The error falls only as their root.")
q_days_needed = wrong(87, "The root is on the wrong side. A third of the error takes 3² the days.")
q_days_needed = wrong(400, "That is the number of extra days. The question asks for all of them.")
q_days_needed = right(50 * (24 / 8) ** 2, "left as a calculation")

q_overlap = wrong("a", "The errors are taken to be unrelated. When one is high, the other is low.")
q_overlap = wrong("b", "The extra demand is the weights' sum. Watch its bar in the explorer.")
q_overlap = wrong("d", "Overlap adds scatter, not bias. The cloud stays centred on the truth.")
q_overlap = right("C", "a capital letter")

q_false_alarms = wrong(0, "A 95% interval misses the truth one time in twenty, even a true zero.")
q_false_alarms = wrong(3, "That counts one tail. An interval can miss on either side.")
q_false_alarms = wrong(114, "That is how many hold zero. The question asks for the others.")
q_false_alarms = right(120 * (1 - 0.95), "left as a calculation")

q_growing_penalty = wrong("a", "The free intercept is overlooked. Alone, it fits the mean.")
q_growing_penalty = wrong("d", "Least squares has the least RSS, and a penalty pulls away from it.")
q_growing_penalty = wrong("ac", "The intercept is taken to shrink too, but it goes free.")
q_growing_penalty = wrong("abd", "A penalty helps only up to a point. Then bias takes over.")
q_growing_penalty = right(["d", "a"], "a list in another order")

equivalent("bootstrap_weights", "np.array(fits) -> fits", "A list of rows counts as an array.")
equivalent("bootstrap_weights", "y -> H", "H and y have the same length.")
equivalent("bootstrap_weights", "y -> H #2", "H and y have the same length.")
equivalent(
    "standard_errors", "y - H @ theta_hat -> H @ theta_hat - y", "Squaring removes the sign."
)
equivalent("standard_errors", "y -> H #2", "H and y have the same length.")
equivalent("weight_intervals", "y -> H #3", "H and y have the same length.")
equivalent("prediction_interval", "y -> H #2", "H and y have the same length.")
equivalent("prediction_interval", "H -> H_new #2", "Both have the same number of columns.")
equivalent(
    "prediction_interval", "y - H @ theta_hat -> H @ theta_hat - y", "Squaring removes the sign."
)
equivalent(
    "choose_lambda",
    "y[held] - H[held] @ fit_ridge(H[kept], y[kept], lam) -> "
    "H[held] @ fit_ridge(H[kept], y[kept], lam) - y[held]",
    "Squaring removes the sign.",
)
equivalent("choose_lambda", "np.array(errors) -> errors", "A list counts as an array.")
equivalent("choose_lambda", "y -> X #2", "X and y have the same length.")
equivalent("choose_lambda", "y -> X #3", "X and y have the same length.")
equivalent("choose_lambda", "1 -> 2", "A free intercept does as well with a column of twos.")
equivalent(
    "choose_lambda",
    "X - X[kept].mean(axis=0) -> X[kept].mean(axis=0) - X",
    "The weights change sign, and the predictions stay.",
)
equivalent(
    "choose_lambda",
    "X - X[kept].mean(axis=0) -> X + X[kept].mean(axis=0)",
    "A free intercept absorbs any shift.",
)
equivalent("choose_lambda", "X - X[kept].mean(axis=0) -> X", "A free intercept absorbs any shift.")
equivalent(
    "choose_lambda", "X[kept].mean(axis=0) -> X[kept].mean()", "A free intercept absorbs any shift."
)
equivalent("choose_lambda", "X[kept].mean -> X[kept].sum", "A free intercept absorbs any shift.")
equivalent("choose_lambda", "X -> y #3", "A free intercept absorbs any shift.")
