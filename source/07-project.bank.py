"""Known answers for notebook 7. All of them are model-written."""

student_id = right(" made-up-student ".upper(), "capitals and spaces")

q_no_garage = wrong(
    project.sample("a-classmate").query("`Garage.Area` == 0")["price"].mean(),
    "That number belongs to another sample.",
)
q_no_garage = wrong(
    project.sample(student_id).dropna(subset="Garage.Type")["price"].mean(),
    "Those are the houses with a garage. Here the gap means that there is none.",
)
q_no_garage = right(
    round(project.sample(student_id).query("`Garage.Cars` == 0")["price"].mean()), "whole dollars"
)

q_one_price = wrong(
    project.sample(student_id)["price"].mean(),
    "The mean price is best for squared misses in dollars, not on the log scale.",
)
q_one_price = wrong(
    np.log(project.sample(student_id)["price"]).mean(),
    "That is the logarithm of the price. Go back to dollars.",
)
q_one_price = right(int(10 ** np.log10(project.sample(student_id)["price"]).mean()), "base 10")

q_pull = wrong(0, "Five houses so far from the rest have leverage, and do move the line.")
q_baseline = wrong(
    0.25, "That looks like an error on the log scale. The question asks for dollars."
)


@wrong("`table` decides which columns there are, so two tables get different ones. Ask `train`.")
def encode_table(train, table):
    return pd.get_dummies(table.fillna(train.median(numeric_only=True))).to_numpy(float)


@wrong("A gap seems to be filled from `table` itself. Take the filling from `train`.")
def encode_table(train, table):
    filled = table.fillna(table.median(numeric_only=True)).fillna({"area": 0})
    return pd.get_dummies(filled).reindex(columns=pd.get_dummies(train).columns, fill_value=0)


@wrong("A numeric gap becomes 0, which is far from a typical value.")
def encode_table(train, table):
    return pd.get_dummies(table).reindex(columns=pd.get_dummies(train).columns).fillna(0) * 1.0


@wrong("Numeric gaps are still there. Fill each with a typical value from `train`.")
def encode_table(train, table):
    return pd.get_dummies(table).reindex(columns=pd.get_dummies(train).columns, fill_value=0)


@wrong("Each category is one column of numbers, which puts its levels in order on a line.")
def encode_table(train, table):
    coded = table.fillna(train.median(numeric_only=True))
    for name in train.select_dtypes(exclude="number"):
        coded[name] = pd.Index(train[name].dropna().unique()).get_indexer(table[name])
    return coded


@wrong("The text columns are left out. Give each of their levels a 0/1 column.")
def encode_table(train, table):
    return table.select_dtypes("number").fillna(train.median(numeric_only=True))


@wrong("A gap in a text column looks like one of its levels. Here it means none: keep it apart.")
def encode_table(train, table):
    filled = table.fillna(train.median(numeric_only=True)).fillna(train.mode().iloc[0])
    return pd.get_dummies(filled).reindex(columns=pd.get_dummies(train).columns, fill_value=0)


@wrong("Those seem to be the rows of `train`. It decides the encoding, but `table` is encoded.")
def encode_table(train, table):
    return pd.get_dummies(train.fillna(train.median(numeric_only=True)))


@wrong("The rows with gaps are dropped. Every house needs a prediction, so fill them.")
def encode_table(train, table):
    return pd.get_dummies(table.dropna()).reindex(columns=pd.get_dummies(train).columns).fillna(0)


@wrong("A new level in `table` adds a column, for which no weight was learnt.")
def encode_table(train, table):
    both = pd.concat([train, table]).fillna(train.median(numeric_only=True))
    return pd.get_dummies(both).iloc[len(train) :]


@wrong("The numbers seem to be centred on the means of `table`. Use those of `train`.")
def encode_table(train, table):
    numbers = table.select_dtypes("number")
    centred = table.assign(**(numbers - numbers.mean()).fillna(0))
    return pd.get_dummies(centred).reindex(columns=pd.get_dummies(train).columns, fill_value=0)


@wrong("A column that is constant in `train` seems to be divided by its spread, which is zero.")
def encode_table(train, table):
    numbers = train.select_dtypes("number")
    scaled = (table[numbers.columns].fillna(numbers.mean()) - numbers.mean()) / numbers.std()
    return pd.get_dummies(table.assign(**scaled)).reindex(
        columns=pd.get_dummies(train).columns, fill_value=0
    )


@right("pandas, returning a frame that mixes types")
def encode_table(train, table):
    filled = table.fillna(train.mean(numeric_only=True))
    return pd.get_dummies(filled).reindex(columns=pd.get_dummies(train).columns, fill_value=0)


@right("scikit-learn, with scaling, marked gaps and a level dropped")
def encode_table(train, table):
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    text = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    steps = make_column_transformer((numbers, make_column_selector(dtype_include="number")))
    return steps.set_params(remainder=text).fit(train).transform(table)


@wrong("Each split trains on later years too. It may learn only from earlier ones.")
def forward_splits(years):
    return [(np.where(years != y)[0], np.where(years == y)[0]) for y in np.unique(years)[1:]]


@wrong("The validation year is among the training rows.")
def forward_splits(years):
    return [(np.where(years <= y)[0], np.where(years == y)[0]) for y in np.unique(years)[1:]]


@wrong("The first year has a split, with nothing to train on.")
def forward_splits(years):
    return [(np.where(years < y)[0], np.where(years == y)[0]) for y in np.unique(years)]


@wrong("A year that has no rows gets a split. Go through the years that are present.")
def forward_splits(years):
    every = range(years.min() + 1, years.max() + 1)
    return [(np.where(years < y)[0], np.where(years == y)[0]) for y in every]


@wrong("Those are masks of True and False. Return the positions at which they are true.")
def forward_splits(years):
    return [(years < y, years == y) for y in np.unique(years)[1:]]


@wrong("Each split trains on one year only. Use all the earlier ones.")
def forward_splits(years):
    groups = [np.where(years == y)[0] for y in np.unique(years)]
    return list(zip(groups[:-1], groups[1:], strict=True))


@wrong("Each split validates on every later year too. It should take one year.")
def forward_splits(years):
    return [(np.where(years < y)[0], np.where(years >= y)[0]) for y in np.unique(years)[1:]]


@wrong("The years are taken in the order in which they appear. Sort them first.")
def forward_splits(years):
    return [(np.where(years < y)[0], np.where(years == y)[0]) for y in pd.unique(years)[1:]]


@wrong("Those are the years themselves. Return their positions.")
def forward_splits(years):
    return [(years[years < y], years[years == y]) for y in np.unique(years)[1:]]


@right("plain lists")
def forward_splits(years):
    rows = range(len(years))
    return [
        ([i for i in rows if years[i] < y], [i for i in rows if years[i] == y])
        for y in sorted(set(years))[1:]
    ]


@right("a growing pile, from a generator")
def forward_splits(years):
    groups = [np.where(years == y)[0] for y in np.unique(years)]
    for k in range(1, len(groups)):
        yield np.concatenate(groups[:k]), groups[k]


@wrong("Every house gets the same price. That is the baseline: now use the features.")
def predict_sales(train, test):
    return np.full(len(test), train["price"].median())


@wrong("Those look like logarithms of prices. Go back to dollars with `np.exp`.")
def predict_sales(train, test):
    return np.polyval(np.polyfit(train["area"], np.log(train["price"]), 1), test["area"])


@wrong("The test rows seem to be scaled by their own statistics. Use those of `train`.")
def predict_sales(train, test):
    known, asked = ((t["area"] - t["area"].mean()) / t["area"].std() for t in (train, test))
    return np.exp(np.polyval(np.polyfit(known, np.log(train["price"]), 1), asked))


@wrong("A level that `train` lacks gets no price. Give it a fallback.")
def predict_sales(train, test):
    return test["Neighborhood"].map(train.groupby("Neighborhood")["price"].median())


@wrong("Those are predictions for the training rows. Predict the rows of `test`.")
def predict_sales(train, test):
    return np.polyval(np.polyfit(train["area"], train["price"], 1), train["area"])


@wrong("Test rows with a gap seem to be dropped. Every house needs a price, so fill the gaps.")
def predict_sales(train, test):
    kept = test.dropna(subset="Lot.Frontage")
    return np.polyval(np.polyfit(train["area"], train["price"], 1), kept["area"])


@wrong("Area and quality alone reach band 1. Add more of what a buyer would ask about.")
def predict_sales(train, test):
    known, asked = (np.c_[np.ones(len(t)), t[["area", "Overall.Qual"]]] for t in (train, test))
    return np.exp(asked @ np.linalg.lstsq(known, np.log(train["price"]))[0])


@wrong("Area, quality, age and district reach band 2. Basement, lot and condition matter too.")
def predict_sales(train, test):
    from sklearn.linear_model import Ridge

    chosen = ["area", "Overall.Qual", "Year.Built", "Neighborhood"]
    known, asked = (encode_table(train[chosen], t[chosen]) for t in (train, test))
    return np.exp(Ridge().fit(known, np.log(train["price"])).predict(asked))


@right("a scikit-learn pipeline on every column")
def predict_sales(train, test):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = make_pipeline(SimpleImputer(), StandardScaler()), [*test.select_dtypes("number")]
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    model = make_pipeline(make_column_transformer(numbers, remainder=text), Ridge(10))
    return np.exp(model.fit(train[test.columns], np.log(train["price"])).predict(test))


@right("least squares on chosen columns, in base 10, returning a Series")
def predict_sales(train, test):
    chosen = ["area", "Overall.Qual", "Overall.Cond", "Year.Built", "Total.Bsmt.SF", "Lot.Area"]
    chosen += ["Garage.Cars", "BsmtFin.SF.1", "Neighborhood", "MS.Zoning", "Sale.Condition"]
    usual = train[train["area"] < 4000]
    known, asked = (
        np.c_[np.ones(len(t)), encode_table(usual[chosen], t[chosen])] for t in (usual, test)
    )
    return pd.Series(
        10 ** (asked @ np.linalg.lstsq(known, np.log10(usual["price"]))[0]), test.index
    )


@wrong("The residuals are in dollars. Take the logarithm of each price first.")
def plot_residuals(actual, predicted):
    _, ax = plt.subplots()
    ax.scatter(predicted, actual - predicted)
    return ax


@wrong("The residuals have the wrong sign: a price above its prediction is a positive one.")
def plot_residuals(actual, predicted):
    _, ax = plt.subplots()
    ax.scatter(predicted, np.log(predicted / actual))
    return ax


@wrong("The actual price runs across, which makes even good residuals slope. Use the prediction.")
def plot_residuals(actual, predicted):
    _, ax = plt.subplots()
    ax.scatter(actual, np.log(actual / predicted))
    return ax


@wrong("The logarithms are to base 10. Log residuals use the natural one, `np.log`.")
def plot_residuals(actual, predicted):
    _, ax = plt.subplots()
    ax.scatter(predicted, np.log10(actual / predicted))
    return ax


@wrong("The logarithm of the prediction runs across. Keep that axis in dollars.")
def plot_residuals(actual, predicted):
    _, ax = plt.subplots()
    ax.scatter(np.log(predicted), np.log(actual / predicted))
    return ax


@right("markers on a logarithmic axis")
def plot_residuals(actual, predicted):
    plt.figure()
    plt.semilogx(predicted, np.log(actual) - np.log(predicted), ".")
    plt.hlines(0, predicted.min(), predicted.max())
    plt.xlabel("Prediction")
    plt.ylabel("Residual")
    return plt.gca()


@right("pandas, which labels the axes")
def plot_residuals(actual, predicted):
    table = pd.DataFrame({"prediction": predicted, "log residual": np.log(actual / predicted)})
    ax = table.plot.scatter("prediction", "log residual")
    ax.axhline(0)
    return ax


@wrong("Intervals so wide say nothing about a house. Aim to hold 90% of the prices, and no more.")
def predict_intervals(train, test):
    return np.zeros(len(test)), np.full(len(test), 1e6)


@wrong("The ends look like logarithms of prices. Go back to dollars with `np.exp`.")
def predict_intervals(train, test):
    centre = np.log(predict_sales(train, test))
    return centre - 0.2, centre + 0.2


@wrong("That is as narrow as an interval for the mean. One house's price varies far more.")
def predict_intervals(train, test):
    centre, error = predict_sales(train, test), train["price"].std() / len(train) ** 0.5
    return centre - 1.645 * error, centre + 1.645 * error


@wrong("The spread seems to come from the test rows' predictions. Measure it on past misses.")
def predict_intervals(train, test):
    centre = predict_sales(train, test)
    return centre - centre.std(), centre + centre.std()


@wrong("The residuals' quantiles seem to be added to dollars. On the log scale they are factors.")
def predict_intervals(train, test):
    centre = predict_sales(train, test)
    return centre - 0.2, centre + 0.2


@wrong("That has a row for each house. Return two arrays: all the lower ends, then the upper.")
def predict_intervals(train, test):
    return np.outer(predict_sales(train, test), [0.83, 1.2])


@wrong("About 11% either way is one standard deviation, which holds well under 90% of prices.")
def predict_intervals(train, test):
    centre = predict_sales(train, test)
    return centre / 1.11, centre * 1.11


@wrong("The intervals hold far more than 90% of the prices, and are wider than they need be.")
def predict_intervals(train, test):
    centre = predict_sales(train, test)
    return centre / 1.3, centre * 1.3


@right("a normal curve, with the last year's RMSE")
def predict_intervals(train, test):
    last = train["Yr.Sold"] == train["Yr.Sold"].max()
    misses = np.log(train["price"][last] / predict_sales(train[~last], train[last][test.columns]))
    centre, factor = predict_sales(train, test), np.exp(1.645 * np.mean(misses**2) ** 0.5)
    return [centre / factor, centre * factor]


@right("the sizes of the misses on every forward split")
def predict_intervals(train, test):
    sizes = []
    for earlier, later in forward_splits(train["Yr.Sold"].to_numpy()):
        guesses = predict_sales(train.iloc[earlier], train.iloc[later][test.columns])
        sizes.extend(np.abs(np.log(train["price"].iloc[later] / guesses)))
    centre, factor = predict_sales(train, test), np.exp(np.quantile(sizes, 0.9))
    return centre / factor, centre * factor


# Mutants that survive because they are right answers too.
equivalent(
    "encode_table",
    "table[name].to_numpy()[:, None] == known.dropna().unique() -> "
    "table[name].to_numpy()[:, None] != known.dropna().unique()",
    "Beside an intercept, the opposite columns give the same fits.",
)
equivalent("encode_table", "known.median -> known.mean", "The mean is a typical value too.")
equivalent("encode_table", "known.dropna() -> known", "That only adds a column of zeros.")
equivalent(
    "predict_sales", "train['area'] < 4000 -> train['area'] <= 4000", "No house is near that size."
)
equivalent("predict_sales", "4000 -> 4001", "No house is near that size.")
equivalent("predict_sales", "4000 -> 3999", "No house is near that size.")
equivalent(
    "predict_sales",
    "np.log(table[['area', 'Lot.Area']]) -> table[['area', 'Lot.Area']]",
    "Another valid model in the top band.",
)
equivalent("predict_sales", "np.log -> np.log10", "Another valid model in the top band.")
equivalent(
    "plot_residuals",
    "ax.scatter(predicted, np.log(actual / predicted), alpha=0.5) -> "
    "ax.scatter(predicted, np.log(actual / predicted))",
    "The style is the student's.",
)
equivalent(
    "plot_residuals", "ax.axhline(color='black') -> ax.axhline()", "The style is the student's."
)
equivalent(
    "predict_intervals",
    "train['Yr.Sold'] == train['Yr.Sold'].max() -> train['Yr.Sold'] >= train['Yr.Sold'].max()",
    "No year is after the last.",
)
equivalent(
    "predict_intervals",
    "train[recent].drop(columns='price') -> train[recent]",
    "This model does not read a test row's price.",
)
equivalent(
    "predict_intervals",
    "train['Yr.Sold'] == train['Yr.Sold'].max() -> train['Yr.Sold'] != train['Yr.Sold'].max()",
    "Other held-out years give good intervals too.",
)
equivalent(
    "predict_intervals",
    "train['Yr.Sold'].max -> train['Yr.Sold'].min",
    "Other held-out years give good intervals too.",
)
equivalent(
    "predict_intervals",
    "train['price'][recent] / rehearsed -> rehearsed / train['price'][recent]",
    "The misses are nearly symmetric, so the intervals still cover.",
)
equivalent(
    "predict_intervals",
    "~recent -> recent",
    "So small a model hardly overfits, and its intervals still cover.",
)
