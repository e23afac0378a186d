"""Known answers for notebook 5. All of them are model-written."""


@wrong("The first tract was taken for a header, so a row is missing. The file has no header.")
def load_housing(path):
    df = pd.read_csv(path, sep=r"\s+")
    df.columns = COLUMNS
    return df


@wrong("Each whole line landed in one column: the numbers are separated by spaces, not commas.")
def load_housing(path):
    return pd.read_csv(path, names=COLUMNS)


@wrong("Every single space was taken for a separator. A run of spaces must count as one.")
def load_housing(path):
    return pd.read_csv(path, sep=" ", names=COLUMNS, usecols=range(14))


@wrong("Every single space was taken for a separator. A run of spaces must count as one.")
def load_housing(path):
    return pd.read_csv(path, sep=" ", names=COLUMNS)


@wrong("The columns are numbered, not named: give them the names in `COLUMNS`.")
def load_housing(path):
    return pd.read_csv(path, sep=r"\s+", header=None)


@wrong("B is missing. The loader keeps all 14 columns; it is the models that leave B out.")
def load_housing(path):
    return pd.read_csv(path, sep=r"\s+", names=COLUMNS).drop(columns="B")


@wrong("That is a NumPy array, which has no column names. Return a DataFrame.")
def load_housing(path):
    return np.loadtxt(path)


@wrong("Those are only the first five rows: return the whole table, not a preview.")
def load_housing(path):
    return pd.read_csv(path, sep=r"\s+", names=COLUMNS).head()


@wrong("The cells hold text, not numbers: splitting a line gives strings.")
def load_housing(path):
    return pd.DataFrame([line.split() for line in path.read_text().splitlines()], columns=COLUMNS)


@wrong("CRIM has become the row labels. It must stay an ordinary column.")
def load_housing(path):
    return pd.read_csv(path, sep=r"\s+", names=COLUMNS, index_col=0)


@wrong("The function always reads the course's own file. Read the file at `path`.")
def load_housing(path):
    return pd.read_csv(datasets.path("housing.txt"), sep=r"\s+", names=COLUMNS)


@wrong("The reader seems to expect columns of fixed width. Any run of spaces separates numbers.")
def load_housing(path):
    return pd.read_fwf(path, header=None, names=COLUMNS, infer_nrows=1000)


@right("NumPy's reader")
def load_housing(path):
    return pd.DataFrame(np.loadtxt(path), columns=COLUMNS)


@right("splitting the lines")
def load_housing(path):
    rows = [[float(word) for word in line.split()] for line in path.read_text().splitlines()]
    return pd.DataFrame(rows, columns=COLUMNS)


@right("skipping the spaces after a space")
def load_housing(path):
    return pd.read_csv(path, sep=" ", skipinitialspace=True, header=None).set_axis(COLUMNS, axis=1)


@wrong("That counts the rows equal to 50, which is the maximum of MEDV only.")
def count_capped(df, column):
    return (df[column] == 50).sum()


@wrong("That counts the rows at 50 or more. Each column has its own maximum.")
def count_capped(df, column):
    return (df[column] >= 50).sum()


@wrong("That is the maximum itself, not the number of rows that hold it.")
def count_capped(df, column):
    return df[column].max()


@wrong("That counts every row, whether the comparison is true or false there.")
def count_capped(df, column):
    return (df[column] == df[column].max()).count()


@wrong("That is the share of the rows at the maximum, not their number.")
def count_capped(df, column):
    return (df[column] == df[column].max()).mean()


@wrong("That counts the commonest value, which need not be the largest.")
def count_capped(df, column):
    return df[column].value_counts().max()


@wrong("That counts the rows above the maximum, and there are none. Count those that equal it.")
def count_capped(df, column):
    return (df[column] > df[column].max()).sum()


@wrong("That adds up the values at the maximum, where it should count them.")
def count_capped(df, column):
    return df[column][df[column] == df[column].max()].sum()


@wrong("That counts the cells in the matching rows, across all columns. Count the rows.")
def count_capped(df, column):
    return df[df[column] == df[column].max()].size


@right("counting by value")
def count_capped(df, column):
    return int(df[column].value_counts().sort_index().iloc[-1])


@right("a plain list")
def count_capped(df, column):
    values = list(df[column])
    return values.count(max(values))


@wrong("That sorts by signed correlation, so a strong negative one comes last. Sort by size.")
def rank_features(df, target):
    return list(df.corr()[target].drop(target).sort_values(ascending=False).index)


@wrong("That runs from the most negative to the most positive. Strength ignores the sign.")
def rank_features(df, target):
    return list(df.corr()[target].drop(target).sort_values().index)


@wrong("The order is reversed: the strongest feature comes first.")
def rank_features(df, target):
    return list(df.corr()[target].drop(target).abs().sort_values().index)


@wrong("The target is in the list. Its correlation with itself is 1, but it is not a feature.")
def rank_features(df, target):
    return list(df.corr()[target].abs().sort_values(ascending=False).index)


@wrong("Those are the correlations. Return the names that label them.")
def rank_features(df, target):
    return df.corr()[target].drop(target).abs().sort_values(ascending=False)


@wrong("That ranks by covariance, which depends on each column's units. Correlation does not.")
def rank_features(df, target):
    return list(df.cov()[target].drop(target).abs().sort_values(ascending=False).index)


@wrong("That treats the last column as the target, but `target` can name any column.")
def rank_features(df, target):
    return list(df.corr().iloc[:-1, -1].abs().sort_values(ascending=False).index)


@wrong("The names are still in the table's order. Sorting returns a new Series: keep that one.")
def rank_features(df, target):
    strength = df.corr()[target].drop(target).abs()
    strength.sort_values(ascending=False)
    return list(strength.index)


@wrong("The target is removed from the caller's own table.")
def rank_features(df, target):
    price = df.pop(target)
    return list(df.corrwith(price).abs().sort_values(ascending=False).index)


@wrong("The correlations come from the notebook's whole table. Use the argument `df`.")
def rank_features(df, target):
    strength = capstone.tracts()[df.columns].corr()[target].drop(target).abs()
    return list(strength.sort_values(ascending=False).index)


@wrong("The correlations come from the notebook's whole table. Use the argument `df`.")
def rank_features(df, target):
    strength = capstone.tracts().corr()[target].drop(target).abs()
    return list(strength.sort_values(ascending=False).index)


@right("sorted, by squared correlation")
def rank_features(df, target):
    others = [name for name in df if name != target]
    return sorted(others, key=lambda name: -(np.corrcoef(df[name], df[target])[0, 1] ** 2))


@right("corrwith, returning an Index")
def rank_features(df, target):
    return df.drop(columns=target).corrwith(df[target]).abs().nlargest(df.shape[1]).index


@wrong("The colours stretch to fit the data. Pin both ends of the scale, to −1 and 1.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].corr(), annot=True, fmt=".2f", ax=plt.subplots()[1])


@wrong("The scale starts at 0, so all negative correlations get one colour. Start it at −1.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].corr(), vmin=0, vmax=1, annot=True, ax=plt.subplots()[1])


@wrong("The cells have colours but no numbers: write each correlation in its cell.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].corr(), vmin=-1, vmax=1, ax=plt.subplots()[1])


@wrong("The colours are right, but the cells' text is not each correlation to two decimals.")
def plot_correlations(df, columns):
    _, ax = plt.subplots()
    return sns.heatmap(df[columns].corr(), vmin=-1, vmax=1, annot=True, fmt=".1f", ax=ax)


@wrong("The colours are right, but the cells' text is not each correlation to two decimals.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].corr(), vmin=-1, vmax=1, annot=True, ax=plt.subplots()[1])


@wrong("That shows every column of the table. Show only those in `columns`.")
def plot_correlations(df, columns):
    _, ax = plt.subplots()
    return sns.heatmap(df.corr(), vmin=-1, vmax=1, annot=True, fmt=".2f", ax=ax)


@wrong("The signs are lost. This picture shows direction as well as strength.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].corr().abs(), vmin=-1, vmax=1, annot=True, ax=plt.subplots()[1])


@wrong("Those are covariances, which have units and can lie far outside −1 to 1.")
def plot_correlations(df, columns):
    return sns.heatmap(df[columns].cov(), vmin=-1, vmax=1, annot=True, ax=plt.subplots()[1])


@wrong("The axes show numbers where the columns' names belong: an array has no names.")
def plot_correlations(df, columns):
    return sns.heatmap(
        np.corrcoef(df[columns].T), vmin=-1, vmax=1, annot=True, ax=plt.subplots()[1]
    )


@wrong("That is the Figure, the whole canvas. Return the Axes on which the heatmap is drawn.")
def plot_correlations(df, columns):
    figure, ax = plt.subplots()
    sns.heatmap(df[columns].corr(), vmin=-1, vmax=1, annot=True, ax=ax)
    return figure


@right("Matplotlib's imshow, with a colour bar")
def plot_correlations(df, columns):
    r = np.corrcoef(df[columns].to_numpy().T)
    figure, ax = plt.subplots()
    figure.colorbar(ax.imshow(r, cmap="coolwarm", vmin=-1, vmax=1))
    ax.set_xticks(range(len(columns)), columns, rotation=90)
    ax.set_yticks(range(len(columns)), columns)
    for (i, j), value in np.ndenumerate(r):
        ax.text(j, i, f"{value:.2f}", ha="center", va="center")
    return ax


@right("Matplotlib's matshow, with annotate and true minus signs")
def plot_correlations(df, columns):
    r = df[columns].corr().to_numpy()
    plt.matshow(r)
    plt.clim(-1, 1)
    plt.xticks(range(len(columns)), columns)
    plt.yticks(range(len(columns)), columns)
    for (i, j), value in np.ndenumerate(r):
        plt.annotate(f"{value:+.2f}".replace("-", "−"), (j, i))
    return plt.gca()


@right("Matplotlib's pcolor")
def plot_correlations(df, columns):
    r = df[columns].corr().to_numpy()
    _, ax = plt.subplots()
    ax.pcolor(r, vmin=-1, vmax=1)
    centres = np.arange(len(columns)) + 0.5
    ax.set(xticks=centres, yticks=centres, xticklabels=columns, yticklabels=columns)
    for (i, j), value in np.ndenumerate(r):
        ax.text(centres[j], centres[i], round(value, 2))
    return ax


@right("seaborn, on rounded values")
def plot_correlations(df, columns):
    plt.figure(figsize=(8, 8))
    return sns.heatmap(df[columns].corr().round(2), vmin=-1, vmax=1, center=0, annot=True)


@wrong("Strong negative correlations are missing. They overlap just as much: compare sizes.")
def overlapping_pairs(df, threshold):
    r = df.corr()
    return [(a, b) for i, a in enumerate(df) for b in df.columns[i + 1 :] if r[a][b] > threshold]


@wrong("Each pair appears twice, once each way round. Visit only one side of the diagonal.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for a in df for b in df if a != b and r[a][b] > threshold]


@wrong("Each column is paired with itself. Leave out the diagonal.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for i, a in enumerate(df) for b in df.columns[i:] if r[a][b] > threshold]


@wrong("That visits the whole table, so it lists each pair twice and each column with itself.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for a in df for b in df if r[a][b] > threshold]


@wrong("Only neighbouring columns are compared. Any two columns can overlap.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for a, b in zip(df, df.columns[1:], strict=False) if r[a][b] > threshold]


@wrong("A fixed number stands where the argument `threshold` belongs.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for i, a in enumerate(df) for b in df.columns[i + 1 :] if r[a][b] > 0.75]


@wrong("Those are the columns' positions. Return their names.")
def overlapping_pairs(df, threshold):
    return [tuple(at) for at in np.argwhere(np.triu(df.corr().abs() > threshold, k=1))]


@wrong("The last column is never compared: a loop stops one short.")
def overlapping_pairs(df, threshold):
    r, names = df.corr().abs(), df.columns[:-1]
    return [(a, b) for i, a in enumerate(names) for b in names[i + 1 :] if r[a][b] > threshold]


@wrong("Each entry holds the correlation too. A pair is just the two names.")
def overlapping_pairs(df, threshold):
    r, names = df.corr().abs(), df.columns
    cells = [(a, b, r[a][b]) for i, a in enumerate(names) for b in names[i + 1 :]]
    return [cell for cell in cells if cell[2] > threshold]


@wrong("Twin columns, whose correlation is 1, are missing. Leave out the diagonal by position.")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return [(a, b) for a in df for b in df if a <= b and threshold < r[a][b] < 0.999999]


@right("the lower triangle, as lists")
def overlapping_pairs(df, threshold):
    above = np.tril(np.abs(np.corrcoef(df.to_numpy().T)) > threshold, k=-1)
    return [[df.columns[i], df.columns[j]] for i, j in np.argwhere(above)]


@right("stacking, with names in alphabetical order")
def overlapping_pairs(df, threshold):
    r = df.corr().abs().stack()
    return [(a, b) for a, b in r[r > threshold].index if a < b]


@right("a set of sets")
def overlapping_pairs(df, threshold):
    r = df.corr().abs()
    return {frozenset((a, b)) for a in df for b in df if a != b and r[a][b] > threshold}


equivalent(
    "overlapping_pairs",
    "strength.loc[a, b] > threshold -> strength.loc[a, b] >= threshold",
    "The docstring rules out a correlation that equals the threshold.",
)


@wrong("Those are the scores on the training rows. Score the rows that the fit has not seen.")
def holdout_scores(train, test, features, target):
    H = np.c_[np.ones(len(train)), train[features]]
    error = np.mean((train[target] - H @ np.linalg.pinv(H) @ train[target].to_numpy()) ** 2)
    return error**0.5, 1 - error / np.var(train[target])


@wrong("The weights were fitted to the test rows. They must come from the training rows alone.")
def holdout_scores(train, test, features, target):
    H = np.c_[np.ones(len(test)), test[features]]
    error = np.mean((test[target] - H @ np.linalg.pinv(H) @ test[target].to_numpy()) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The fit saw the test rows as well as the training rows. That is leakage.")
def holdout_scores(train, test, features, target):
    both = pd.concat([train, test])
    fit = LinearRegression().fit(both[features], both[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The weights come from the notebook's whole table, test rows included. Fit to `train`.")
def holdout_scores(train, test, features, target):
    whole = capstone.tracts()
    fit = LinearRegression().fit(whole[features], whole[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The test rows are standardised by their own statistics. Use the training rows' for both.")
def holdout_scores(train, test, features, target):
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import scale

    fit = LinearRegression().fit(scale(train[features]), train[target])
    error = np.mean((test[target] - fit.predict(scale(test[features]))) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The test rows are standardised by their own statistics. Use the training rows' for both.")
def holdout_scores(train, test, features, target):
    known, asked = ((t - t.mean()) / t.std() for t in (train[features], test[features]))
    y_hat = LinearRegression().fit(known, train[target]).predict(asked)
    error = np.mean((test[target] - y_hat) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The RMSE divides by the number of training rows. Its m counts the test rows.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    rss = np.sum((test[target] - fit.predict(test[features])) ** 2)
    return (rss / len(train)) ** 0.5, fit.score(test[features], test[target])


@wrong("The model has no intercept, so it is forced through the origin.")
def holdout_scores(train, test, features, target):
    theta = np.linalg.lstsq(train[features], train[target], rcond=None)[0]
    error = np.mean((test[target] - test[features] @ theta) ** 2)
    return error**0.5, 1 - error / np.var(test[target])


@wrong("The first score is the MSE. Its square root, the RMSE, is in the target's own unit.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error, 1 - error / np.var(test[target])


@wrong("TSS is measured from the training rows' mean. Here it uses the test rows' own mean.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error**0.5, 1 - error / np.mean((test[target] - train[target].mean()) ** 2)


@wrong("R² is slightly high: a pandas variance divides by m − 1, while the MSE divides by m.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error**0.5, 1 - error / test[target].var()


@wrong("That is a squared correlation, which equals R² only on a fit's own training rows.")
def holdout_scores(train, test, features, target):
    y_hat = LinearRegression().fit(train[features], train[target]).predict(test[features])
    return np.mean((test[target] - y_hat) ** 2) ** 0.5, np.corrcoef(test[target], y_hat)[0, 1] ** 2


@wrong("R² is taken against the predictions' spread. In a metric, the actual values come first.")
def holdout_scores(train, test, features, target):
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import r2_score

    y_hat = LinearRegression().fit(train[features], train[target]).predict(test[features])
    return np.mean((test[target] - y_hat) ** 2) ** 0.5, r2_score(y_hat, test[target])


@wrong("R² is cut off at 0. On unseen rows it can be negative, and that is worth knowing.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return error**0.5, max(0, 1 - error / np.var(test[target]))


@wrong("The two scores are the wrong way round: the RMSE comes first.")
def holdout_scores(train, test, features, target):
    fit = LinearRegression().fit(train[features], train[target])
    error = np.mean((test[target] - fit.predict(test[features])) ** 2)
    return 1 - error / np.var(test[target]), error**0.5


@right("scikit-learn")
def holdout_scores(train, test, features, target):
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import r2_score, root_mean_squared_error

    y_hat = LinearRegression().fit(train[features], train[target]).predict(test[features])
    return root_mean_squared_error(test[target], y_hat), r2_score(test[target], y_hat)


@right("the normal equation on centred columns, returning a list")
def holdout_scores(train, test, features, target):
    centre = train[features].mean()
    X = train[features] - centre
    slopes = np.linalg.solve(X.T @ X, X.T @ train[target])
    misses = test[target] - train[target].mean() - (test[features] - centre) @ slopes
    rss, tss = sum(misses**2), sum((test[target] - test[target].mean()) ** 2)
    return [(rss / len(test)) ** 0.5, 1 - rss / tss]


@wrong("b has nothing to do with y, even beside a. Let a hold something that b can take out.")
def misleading_table(m, rng):
    a, b, noise = rng.normal(size=(3, m))
    return pd.DataFrame({"a": a, "b": b, "y": a + noise})


@wrong("b is a part of y, so it correlates with y. Make it a part of a instead.")
def misleading_table(m, rng):
    a, b = rng.normal(size=(2, m))
    return pd.DataFrame({"a": a, "b": b, "y": a + b})


@wrong("a predicts y well without b. Give what b corrects a larger share of a.")
def misleading_table(m, rng):
    y, b = rng.normal(size=(2, m))
    return pd.DataFrame({"a": y + 0.2 * b, "b": b, "y": y})


@wrong("y bends with b, but the fit has only the plain columns a and b, and cannot follow.")
def misleading_table(m, rng):
    a, b = rng.normal(size=(2, m))
    return pd.DataFrame({"a": a, "b": b, "y": a + b**2})


@wrong("The table has the same number of rows whatever `m` is.")
def misleading_table(m, rng):
    y, b = rng.normal(size=(2, 500))
    return pd.DataFrame({"a": y + b, "b": b, "y": y})


@right("no random numbers, and integers")
def misleading_table(m, rng):
    y, b = np.arange(m) % 7, np.arange(m) % 11
    return pd.DataFrame({"y": y, "b": b, "a": y - b})


@right("a small difference between large, noisy columns")
def misleading_table(m, rng):
    b = rng.uniform(1e4, 2e4, m)
    a = b + rng.normal(0, 20, m)
    return pd.DataFrame({"a": a, "b": b, "y": 3 * (a - b) + rng.normal(size=m)})


@wrong("Both faults seem to remain: each fit sees the held-out town, and towns count equally.")
def new_town_rmse(df, features, target, town):
    H = np.c_[np.ones(len(df)), df[features]]
    squares = (df[target] - H @ np.linalg.lstsq(H, df[target])[0]) ** 2
    return np.sqrt(squares.groupby(df[town]).mean()).mean()


@wrong("That is the training RMSE: each fit still sees the town that it predicts.")
def new_town_rmse(df, features, target, town):
    H = np.c_[np.ones(len(df)), df[features]]
    return np.mean((df[target] - H @ np.linalg.lstsq(H, df[target])[0]) ** 2) ** 0.5


@wrong("That is the mean of the towns' RMSEs. It suits folds of equal size, which towns are not.")
def new_town_rmse(df, features, target, town):
    H, y = np.c_[np.ones(len(df)), df[features]], df[target].to_numpy()
    masks = [(df[town] == name).to_numpy() for name in set(df[town])]
    misses = [y[out] - H[out] @ np.linalg.lstsq(H[~out], y[~out])[0] for out in masks]
    return np.mean([np.mean(part**2) ** 0.5 for part in misses])


@wrong("That averages the towns' RMSEs by size. Pool the squared misses, and take the root last.")
def new_town_rmse(df, features, target, town):
    H, y = np.c_[np.ones(len(df)), df[features]], df[target].to_numpy()
    masks = [(df[town] == name).to_numpy() for name in set(df[town])]
    misses = [y[out] - H[out] @ np.linalg.lstsq(H[~out], y[~out])[0] for out in masks]
    return sum(len(part) * np.mean(part**2) ** 0.5 for part in misses) / len(df)


@wrong("That holds out one row at a time, so the fit still sees the rest of the row's town.")
def new_town_rmse(df, features, target, town):
    H, y = np.c_[np.ones(len(df)), df[features]], df[target].to_numpy()
    masks = np.eye(len(df), dtype=bool)
    misses = [y[out] - H[out] @ np.linalg.lstsq(H[~out], y[~out])[0] for out in masks]
    return np.mean(np.square(misses)) ** 0.5


@right("scikit-learn's groups")
def new_town_rmse(df, features, target, town):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    X, y = df[features].to_numpy(), df[target].to_numpy()
    y_hat = cross_val_predict(LinearRegression(), X, y, groups=df[town], cv=LeaveOneGroupOut())
    return np.mean((y - y_hat) ** 2) ** 0.5


@right("adding up the RSS of `holdout_scores`")
def new_town_rmse(df, features, target, town):
    total = 0
    for name, rows in df.groupby(town):
        total += len(rows) * holdout_scores(df[df[town] != name], rows, features, target)[0] ** 2
    return (total / len(df)) ** 0.5


@wrong("Every tract gets the mean training price. That is the baseline: now use the features.")
def predict_prices(train, test):
    return np.full(len(test), train["MEDV"].mean())


@wrong("Those are predictions for the training rows. Predict the rows of `test`.")
def predict_prices(train, test):
    H = np.c_[np.ones(len(train)), train[test.columns]]
    return H @ np.linalg.lstsq(H, train["MEDV"], rcond=None)[0]


@wrong("The model has no intercept, so it cannot follow a constant added to every price.")
def predict_prices(train, test):
    return test @ np.linalg.lstsq(train[test.columns], train["MEDV"], rcond=None)[0]


@wrong("The model has only RM and LSTAT. It needs plain DIS and PTRATIO to follow the secret.")
def predict_prices(train, test):
    chosen = ["RM", "LSTAT"]
    return LinearRegression().fit(train[chosen], train["MEDV"]).predict(test[chosen])


@wrong("The predictions are clipped at 50, but the secret moves the cap. Leave them unclipped.")
def predict_prices(train, test):
    return np.minimum(LinearRegression().fit(train[test.columns], train["MEDV"]).predict(test), 50)


@wrong("The test rows are standardised by their own statistics. Use the training rows' for both.")
def predict_prices(train, test):
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import scale

    return LinearRegression().fit(scale(train[test.columns]), train["MEDV"]).predict(scale(test))


@wrong("The test rows are standardised by their own statistics. Use the training rows' for both.")
def predict_prices(train, test):
    known, asked = ((t - t.mean()) / t.std() for t in (train[test.columns], test))
    return LinearRegression().fit(known, train["MEDV"]).predict(asked)


@wrong("The predictions are in the order of the row labels. Keep the order of `test` itself.")
def predict_prices(train, test):
    return LinearRegression().fit(train[test.columns], train["MEDV"]).predict(test.sort_index())


@wrong("That is a column, shape (m, 1). Selecting MEDV with double brackets gives a table.")
def predict_prices(train, test):
    return LinearRegression().fit(train[test.columns], train[["MEDV"]]).predict(test)


@wrong("The new columns are added to the caller's own tables. Work on copies.")
def predict_prices(train, test):
    for table in (train, test):
        table["log_LSTAT"] = np.log(table["LSTAT"])
    return LinearRegression().fit(train[test.columns], train["MEDV"]).predict(test)


@wrong("Those are the prices in the file. The model must learn its prices from `train`.")
def predict_prices(train, test):
    return test.merge(capstone.tracts(), how="left")["MEDV"]


@wrong("The weights come from the whole file, test rows included. Fit them to `train`.")
def predict_prices(train, test):
    whole = capstone.tracts()
    return LinearRegression().fit(whole[test.columns], whole["MEDV"]).predict(test)


@wrong("The predictions follow the file's own prices. Learn from `train` alone.")
def predict_prices(train, test):
    known, asked = (t[test.columns].merge(capstone.tracts(), how="left") for t in (train, test))
    fit = LinearRegression().fit(known, train["MEDV"])
    return fit.predict(asked) + 3 * fit.coef_[-1]


@wrong("Products seem to be centred on each table's own means. Use the training rows' for both.")
def predict_prices(train, test):
    def columns(t):
        product = (t.RM - t.RM.mean()) * (t.TAX - t.TAX.mean())
        return np.c_[np.ones(len(t)), t[test.columns], np.log(t.LSTAT), t.RM**2, product]

    return columns(test) @ np.linalg.lstsq(columns(train), train["MEDV"])[0]


@wrong("Your columns differ so much in size that part of the fit is dropped. Standardise them.")
def predict_prices(train, test):
    def columns(t):
        curves = np.c_[np.log(t.LSTAT), t.RM**2, np.log(t.DIS), t.TAX**2]
        return np.c_[t[test.columns], curves, t.RM * t.TAX, t.LSTAT * t.TAX]

    return LinearRegression().fit(columns(train), train["MEDV"]).predict(columns(test))


@wrong("The model has only the plain features, which reach band 1. Add columns that bend.")
def predict_prices(train, test):
    return LinearRegression().fit(train[test.columns], train["MEDV"]).predict(test)


@wrong("The model has only the three curves, which reach band 2. Try products.")
def predict_prices(train, test):
    def columns(t):
        return np.c_[t[test.columns], np.log(t["LSTAT"]), t["RM"] ** 2, np.log(t["DIS"])]

    return LinearRegression().fit(columns(train), train["MEDV"]).predict(columns(test))


@right("ridge on every square and product")
def predict_prices(train, test):
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), Ridge(10))
    return model.fit(train[test.columns], train["MEDV"]).predict(test)


@right("the curves and one pair of products")
def predict_prices(train, test):
    def columns(t):
        curves = t[test.columns].assign(a=np.log(t.LSTAT), b=t.RM**2, c=np.log(t.DIS))
        return curves.assign(d=t.RM * t.TAX, e=t.LSTAT * t.TAX)

    return LinearRegression().fit(columns(train), train["MEDV"]).predict(columns(test))


@right("other products, returning a Series")
def predict_prices(train, test):
    def columns(t):
        curves = np.c_[np.log(t.LSTAT), t.RM**2, np.log(t.DIS)]
        return np.c_[t[test.columns], curves, t.RM * t.RAD, t.RM * t.PTRATIO, t.LSTAT * t.RAD]

    fit = LinearRegression().fit(columns(train), train["MEDV"])
    return pd.Series(fit.predict(columns(test)), index=test.index)


q_same_b = wrong(0.54, "You mirrored the share about 0.5, but the lowest point of B is elsewhere.")
q_same_b = wrong(0.17, "That is the distance from the parabola's lowest point, not a share.")
q_same_b = wrong(28.9, "That is B itself. The question asks for another share that gives it.")
q_same_b = wrong(0.46, "That is the share you were given. Squaring lets a second one match it.")
q_same_b = right(2 * 0.63 - 0.46, "a calculation")
q_same_b = right(80, "a percentage")

q_cap = wrong("abcd", "You expected every summary to move, but some ignore the top values.")
q_cap = wrong("abd", "You expected the middle row to move when values above it grow. It stays put.")
q_cap = wrong("bcd", "You expected a quartile to move, but all the capped tracts lie above it.")
q_cap = wrong("ac", "You chose summaries of position, which ignore how far out the top rows lie.")
q_cap = wrong("b", "You stopped at one summary. Moving the top values further out changes more.")
q_cap = wrong("d", "You overlooked that raising 16 prices also raises the total of all the prices.")
q_cap = right(["D", "B"], "a list of capitals")

q_sign = wrong("a", "You expected the signs to agree, which is certain only for a lone feature.")
q_sign = wrong("c", "You read a weight as a cause. It only compares tracts as they were.")
q_sign = wrong("d", "You took strong overlap for dependence, which needs an exact relation.")
q_sign = right("B", "a capital letter")

q_missed = wrong("a", "You went by correlation, which says little about what a feature adds.")
q_missed = wrong("b", "You chose a feature that adds little: other columns cover for most of ZN.")
q_missed = wrong("d", "You chose a feature with a stand-in: RAD covers for much of TAX.")
q_missed = right("C", "a capital letter")

# Mutants that survive because they are right answers too.
equivalent(
    "count_capped",
    "df[column] == df[column].max() -> df[column] >= df[column].max()",
    "No value lies above the maximum.",
)
equivalent(
    "rank_features",
    "list(strength.sort_values(ascending=False).index) -> "
    "strength.sort_values(ascending=False).index",
    "An Index holds the same names in the same order, and is accepted as a list.",
)
equivalent(
    "plot_correlations",
    "sns.heatmap(correlations, vmin=-1, vmax=1, cmap='RdBu_r', annot=True, fmt='.2f', ax=ax) "
    "-> sns.heatmap(correlations, vmin=-1, cmap='RdBu_r', annot=True, fmt='.2f', ax=ax)",
    "The diagonal holds 1, so the scale ends at 1 anyway.",
)
equivalent(
    "plot_correlations",
    "sns.heatmap(correlations, vmin=-1, vmax=1, cmap='RdBu_r', annot=True, fmt='.2f', ax=ax) "
    "-> sns.heatmap(correlations, vmin=-1, vmax=1, annot=True, fmt='.2f', ax=ax)",
    "The choice of colour map is the student's.",
)
equivalent(
    "plot_correlations",
    "sns.heatmap(correlations, vmin=-1, vmax=1, cmap='RdBu_r', annot=True, fmt='.2f', ax=ax) "
    "-> sns.heatmap(correlations, vmin=-1, vmax=1, cmap='RdBu_r', annot=True, fmt='.2f')",
    "The new Axes is also the current one, on which seaborn draws by default.",
)
equivalent(
    "holdout_scores",
    "np.linalg.lstsq(H_train, train[target], rcond=None) -> np.linalg.lstsq(H_train, "
    "train[target])",
    "Since NumPy 2, that is the default.",
)
equivalent(
    "holdout_scores",
    "actual - H_test @ theta -> H_test @ theta - actual",
    "Squaring removes the sign.",
)
equivalent(
    "predict_prices",
    "np.linalg.lstsq(design(train), train['MEDV'], rcond=None) -> "
    "np.linalg.lstsq(design(train), train['MEDV'])",
    "Since NumPy 2, that is the default.",
)
equivalent("predict_prices", "rooms ** 2 -> rooms * 2", "Another valid model in the top band.")
equivalent("predict_prices", "rooms ** 2 -> rooms", "Another valid model in the top band.")
equivalent(
    "predict_prices", "np.log(table['DIS']) -> table['DIS']", "Another valid model in the top band."
)
equivalent(
    "predict_prices",
    "rooms * table['TAX'] -> rooms / table['TAX']",
    "Another valid model in the top band.",
)
equivalent(
    "predict_prices",
    "rooms * table['TAX'] -> rooms + table['TAX']",
    "Another valid model in the top band.",
)
equivalent(
    "predict_prices", "rooms * table['TAX'] -> rooms", "Another valid model in the top band."
)
equivalent(
    "predict_prices", "rooms * table['TAX'] -> table['TAX']", "Another valid model in the top band."
)
equivalent(
    "predict_prices",
    "rooms * table['PTRATIO'] -> rooms / table['PTRATIO']",
    "Another valid model in the top band.",
)
equivalent(
    "predict_prices",
    "rooms * table['PTRATIO'] -> rooms + table['PTRATIO']",
    "Another valid model in the top band.",
)
equivalent(
    "predict_prices", "rooms * table['PTRATIO'] -> rooms", "Another valid model in the top band."
)
equivalent(
    "predict_prices",
    "rooms * table['PTRATIO'] -> table['PTRATIO']",
    "Another valid model in the top band.",
)
equivalent(
    "predict_prices",
    "np.log -> np.log10",
    "Another base only rescales the column, and its weight makes up for that.",
)
equivalent("predict_prices", "2 -> 3", "Another valid model in the top band.")
equivalent("predict_prices", "2 -> 1", "Another valid model in the top band.")
equivalent(
    "predict_prices",
    "np.log -> np.log10 #2",
    "Another base only rescales the column, and its weight makes up for that.",
)
equivalent(
    "predict_prices",
    "np.ones -> np.zeros",
    "The other columns nearly span a constant: still a valid model in the top band.",
)
equivalent(
    "predict_prices",
    "status * table['TAX'] -> status / table['TAX']",
    "Another valid model in the top band.",
)
equivalent("misleading_table", "flour + bowl -> flour - bowl", "Another table that misleads.")
equivalent(
    "new_town_rmse",
    "np.linalg.lstsq(design[kept], actual[kept], rcond=None) -> "
    "np.linalg.lstsq(design[kept], actual[kept])",
    "Since NumPy 2, that is the default.",
)
equivalent(
    "new_town_rmse",
    "actual[held] - design[held] @ weights -> design[held] @ weights - actual[held]",
    "Squaring removes the sign.",
)
