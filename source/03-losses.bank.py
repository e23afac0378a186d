"""Known answers for notebook 3. All of them are model-written."""

# squared_loss


@wrong("That is the sum of the losses, the RSS. Return one loss for each row.")
def squared_loss(y, y_hat):
    return np.sum((y - y_hat) ** 2)


@wrong("That is a difference of two squares. Find the residual first, then square it.")
def squared_loss(y, y_hat):
    return y**2 - y_hat**2


@wrong("Only the prediction is squared. A power binds more tightly than a minus sign.")
def squared_loss(y, y_hat):
    return y - y_hat**2


@wrong("That is half the squared loss. Some books halve it, but here only Huber loss does.")
def squared_loss(y, y_hat):
    return 0.5 * (y - y_hat) ** 2


@wrong("`^` is used for the square. In Python it combines the bits of whole numbers.")
def squared_loss(y, y_hat):
    return (y - y_hat) ^ 2


@wrong("The residuals are doubled, where they should be squared.")
def squared_loss(y, y_hat):
    return (y - y_hat) * 2


@wrong("The losses are stored in an array of integers, like `y`, which cuts off their fractions.")
def squared_loss(y, y_hat):
    losses = np.zeros_like(y)
    for i in range(len(y)):
        losses[i] = (y[i] - y_hat[i]) ** 2
    return losses


@right("a loop that returns a list")
def squared_loss(y, y_hat):
    return [(target - guess) * (target - guess) for target, guess in zip(y, y_hat, strict=True)]


@right("NumPy's functions, with the residual reversed")
def squared_loss(y, y_hat):
    return np.square(np.subtract(y_hat, y))


# absolute_loss


@wrong("The residuals keep their signs. A miss in either direction must cost something.")
def absolute_loss(y, y_hat):
    return y - y_hat


@wrong("The signs are dropped before subtracting. It is the residual that must lose its sign.")
def absolute_loss(y, y_hat):
    return np.abs(y) - np.abs(y_hat)


@wrong("That is the sum of the losses. Return one loss for each row.")
def absolute_loss(y, y_hat):
    return np.abs(y - y_hat).sum()


@wrong("That is the mean of the losses, the MAE. Return one loss for each row.")
def absolute_loss(y, y_hat):
    return np.abs(y - y_hat).mean()


@wrong("Predictions that are too high cost nothing here. Both directions should cost the same.")
def absolute_loss(y, y_hat):
    return np.maximum(y - y_hat, 0)


@wrong("The losses are stored in an array of integers, like `y`, which cuts off their fractions.")
def absolute_loss(y, y_hat):
    losses = np.zeros_like(y)
    for i in range(len(y)):
        losses[i] = abs(y[i] - y_hat[i])
    return losses


@right("the larger value less the smaller")
def absolute_loss(y, y_hat):
    return np.maximum(y, y_hat) - np.minimum(y, y_hat)


@right("the root of the squared loss")
def absolute_loss(y, y_hat):
    return np.sqrt(squared_loss(y, y_hat))


# mse


@wrong("That is the sum of the squares, the RSS. MSE is their mean.")
def mse(y, y_hat):
    return np.sum((y - y_hat) ** 2)


@wrong("The sum is divided by m − 1. MSE divides by the number of rows, m.")
def mse(y, y_hat):
    return np.sum((y - y_hat) ** 2) / (len(y) - 1)


@wrong("The residuals are averaged before squaring, so they cancel. Square each one first.")
def mse(y, y_hat):
    return np.mean(y - y_hat) ** 2


@wrong("That is the variance of the residuals. It equals the MSE only when they average zero.")
def mse(y, y_hat):
    return np.var(y - y_hat)


@wrong("The sum is always divided by 5, which suits only a table of five rows.")
def mse(y, y_hat):
    return np.sum((y - y_hat) ** 2) / 5


@wrong("That is half the MSE. Some books divide by 2m, but this course divides by m.")
def mse(y, y_hat):
    return np.sum((y - y_hat) ** 2) / (2 * len(y))


@wrong("Every target is compared with every prediction: a column has broadcast against a vector.")
def mse(y, y_hat):
    return np.mean((y.reshape(-1, 1) - y_hat) ** 2)


@right("a dot product")
def mse(y, y_hat):
    return np.dot(y - y_hat, y - y_hat) / y.size


@right("variance plus squared bias")
def mse(y, y_hat):
    return np.var(y - y_hat) + np.mean(y - y_hat) ** 2


# rmse


@wrong("That is the MSE, still in squared units. The root is missing.")
def rmse(y, y_hat):
    return mse(y, y_hat)


@wrong("That is the MAE: a root taken row by row only undoes the square. Take the root last.")
def rmse(y, y_hat):
    return np.mean(np.sqrt((y - y_hat) ** 2))


@wrong("That is the root of the RSS. Divide by the number of rows before taking the root.")
def rmse(y, y_hat):
    return np.linalg.norm(y - y_hat)


@wrong("The division by m comes after the root. It belongs inside.")
def rmse(y, y_hat):
    return np.sqrt(np.sum((y - y_hat) ** 2)) / len(y)


@wrong("That is the residuals' standard deviation: the RMSE only when they average zero.")
def rmse(y, y_hat):
    return np.std(y - y_hat)


@wrong("That is half the MSE, not its root. A power is applied before a division.")
def rmse(y, y_hat):
    return mse(y, y_hat) ** 1 / 2


@right("a vector's length")
def rmse(y, y_hat):
    return np.linalg.norm(y - y_hat) / len(y) ** 0.5


@right("a running total")
def rmse(y, y_hat):
    total = 0
    for i in range(len(y)):
        total += (y[i] - y_hat[i]) ** 2
    return (total / len(y)) ** 0.5


# mae


@wrong("The residuals keep their signs, so misses in opposite directions cancel.")
def mae(y, y_hat):
    return np.mean(y - y_hat)


@wrong("The sign is dropped after averaging, when the misses have already cancelled.")
def mae(y, y_hat):
    return abs(np.mean(y - y_hat))


@wrong("That is the sum of the absolute losses. MAE is their mean.")
def mae(y, y_hat):
    return np.sum(np.abs(y - y_hat))


@wrong("That is the median of the losses. Absolute loss fits a median, but MAE is still a mean.")
def mae(y, y_hat):
    return np.median(np.abs(y - y_hat))


@wrong("The mean is rounded down to a whole number, as `//` does.")
def mae(y, y_hat):
    return np.sum(np.abs(y - y_hat)) // len(y)


@right("the L1 norm")
def mae(y, y_hat):
    return np.linalg.norm(y - y_hat, 1) / len(y)


@right("scikit-learn")
def mae(y, y_hat):
    from sklearn.metrics import mean_absolute_error

    return mean_absolute_error(y, y_hat)


# best_constant


@wrong("The two are swapped. Under squared loss distant rows pull harder, which gives the mean.")
def best_constant(y, loss):
    return np.median(y) if loss == "squared" else np.mean(y)


@wrong("That is the mean for both losses. Check which branch the name of the loss selects.")
def best_constant(y, loss):
    return np.mean(y)


@wrong("That is the median for both losses. Check which branch the name of the loss selects.")
def best_constant(y, loss):
    return np.median(y)


@wrong("That is the row in the middle of the table. The median is the middle value by size.")
def best_constant(y, loss):
    return np.mean(y) if loss == "squared" else y[len(y) // 2]


@wrong("That is the error that the best constant makes. Return the constant itself.")
def best_constant(y, loss):
    return np.var(y) if loss == "squared" else np.mean(np.abs(y - np.median(y)))


@wrong("Only the targets were tried as constants. For squared loss the best may lie between them.")
def best_constant(y, loss):
    price = squared_loss if loss == "squared" else absolute_loss
    return min(y, key=lambda c: price(y, c).sum())


@wrong("The targets are sorted in place, so the caller's rows no longer match their features.")
def best_constant(y, loss):
    y.sort()
    return np.mean(y) if loss == "squared" else y[len(y) // 2]


@wrong("With an even number of rows, the middle is taken one place too high. Indices start at 0.")
def best_constant(y, loss):
    ordered, half = np.sort(y), len(y) // 2
    median = ordered[half] if len(y) % 2 else (ordered[half] + ordered[half + 1]) / 2
    return np.mean(y) if loss == "squared" else median


@right("the upper of the two middle values")
def best_constant(y, loss):
    return sum(y) / len(y) if loss == "squared" else sorted(y)[len(y) // 2]


@right("a search among the targets and their mean")
def best_constant(y, loss):
    price = squared_loss if loss == "squared" else absolute_loss
    return min([*y, y.mean()], key=lambda c: price(y, c).sum())


# huber_loss


@wrong("Large negative residuals are priced as small misses. Choose the piece by the miss's size.")
def huber_loss(y, y_hat, delta):
    r = y - y_hat
    return np.where(r <= delta, r**2 / 2, delta * np.abs(r) - delta**2 / 2)


@wrong("The straight piece uses the signed residual, so a large negative miss earns a reward.")
def huber_loss(y, y_hat, delta):
    r = y - y_hat
    return np.where(np.abs(r) <= delta, r**2 / 2, delta * r - delta**2 / 2)


@wrong("The squared piece has lost its half, so the two pieces do not meet at δ.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return np.where(size <= delta, size**2, delta * size - delta**2 / 2)


@wrong("The straight piece is too high by δ²/2, so the loss jumps at δ.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return np.where(size <= delta, size**2 / 2, delta * size)


@wrong("The straight piece is right only for δ = 1. Its slope must be δ.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return np.where(size <= delta, size**2 / 2, size - delta / 2)


@wrong("The straight piece subtracts half of δ, where it should subtract half of δ².")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return np.where(size <= delta, size**2 / 2, delta * size - delta / 2)


@wrong("The pieces are swapped. Small misses are squared, and large ones priced on a line.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return np.where(size > delta, size**2 / 2, delta * size - delta**2 / 2)


@wrong("The losses are stored in an array of integers, which cuts off their fractions.")
def huber_loss(y, y_hat, delta):
    losses = np.zeros_like(y)
    for i, size in enumerate(np.abs(y - y_hat)):
        losses[i] = size**2 / 2 if size <= delta else delta * size - delta**2 / 2
    return losses


@wrong("One `if` decides for the whole array. Each row must choose its own piece.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    if size <= delta:
        return size**2 / 2
    return delta * size - delta**2 / 2


@wrong("The loss stops growing at δ. Huber caps the pull, and the loss keeps rising on a line.")
def huber_loss(y, y_hat, delta):
    return np.clip(y - y_hat, -delta, delta) ** 2 / 2


@wrong("A miss of exactly δ belongs to neither piece, so its row is left out.")
def huber_loss(y, y_hat, delta):
    losses = []
    for size in np.abs(y - y_hat):
        if size < delta:
            losses.append(size**2 / 2)
        elif size > delta:
            losses.append(delta * size - delta**2 / 2)
    return np.array(losses)


@wrong("A miss of exactly δ belongs to neither piece, so it costs nothing.")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return (size < delta) * size**2 / 2 + (size > delta) * (delta * size - delta**2 / 2)


@right("a loop with a strict comparison")
def huber_loss(y, y_hat, delta):
    return [r * r / 2 if abs(r) < delta else delta * (abs(r) - delta / 2) for r in y - y_hat]


@right("the parabola less its excess")
def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    return (size**2 - np.maximum(size - delta, 0) ** 2) / 2


# plant_strays


@wrong("The strays lie outside the good rows' range, where anyone would spot them.")
def plant_strays(x, y):
    return np.array([x.max() + 10 * np.ptp(x)]), np.array([y.min() - 10 * np.ptp(y)])


@wrong("There are as many strays as good rows. At most half as many are allowed.")
def plant_strays(x, y):
    return x.copy(), y.max() + y.min() - y


@wrong("The strays are in the middle of the seesaw, where they have no leverage to tilt it.")
def plant_strays(x, y):
    return np.full(len(x) // 2, x.mean()), np.full(len(x) // 2, y.min())


@wrong("One stray pulls no harder than one good row, however large its miss. Use more.")
def plant_strays(x, y):
    return np.array([x.max()]), np.array([y.min()])


@wrong("The strays are split between the two ends, and the good rows hold both groups off.")
def plant_strays(x, y):
    count = len(x) // 2
    return np.resize([x.max(), x.min()], count), np.resize([y.min(), y.max()], count)


@wrong("The strays are spread out, so most have little leverage. They may share one place.")
def plant_strays(x, y):
    return np.sort(x)[-(len(x) // 2) :], np.full(len(x) // 2, y.min())


@wrong("These strays reverse a rising line, but agree with a falling one. Find its direction.")
def plant_strays(x, y):
    return np.full(len(x) // 2, x.max()), np.full(len(x) // 2, y.min())


@wrong("The first and last rows seem to be taken for the ends, but the rows come in any order.")
def plant_strays(x, y):
    return np.full(len(x) // 2, x[-1]), np.full(len(x) // 2, y[0])


@right("the left end, at the height of the right end, as lists")
def plant_strays(x, y):
    count = len(x) // 2
    return [x.min()] * count, [y[x.argmax()]] * count


@right("strays at several heights")
def plant_strays(x, y):
    count = len(x) // 2
    shares = np.linspace(0, 0.1, count)
    rising = np.corrcoef(x, y)[0, 1] > 0
    heights = y.min() + shares * np.ptp(y) if rising else y.max() - shares * np.ptp(y)
    return np.full(count, x.max()), heights


# huber_gradient


@wrong("The sign is reversed. Raising a prediction lowers its residual, which brings in a minus.")
def huber_gradient(H, y, theta, delta):
    return H.T @ np.clip(y - H @ theta, -delta, delta)


@wrong("That is twice the gradient. The 2 of the RSS gradient cancels against Huber's half.")
def huber_gradient(H, y, theta, delta):
    return -2 * H.T @ np.clip(y - H @ theta, -delta, delta)


@wrong("That is the gradient of the mean loss. The exercise asks for that of the sum.")
def huber_gradient(H, y, theta, delta):
    return -H.T @ np.clip(y - H @ theta, -delta, delta) / len(y)


@wrong("No pull is capped. A residual beyond δ must pull by only δ, in its own direction.")
def huber_gradient(H, y, theta, delta):
    return -H.T @ (y - H @ theta)


@wrong("The pulls are capped from above only. Large negative residuals need a cap too.")
def huber_gradient(H, y, theta, delta):
    return -H.T @ np.minimum(y - H @ theta, delta)


@wrong("The cap is applied to the finished gradient. It belongs on each row's residual.")
def huber_gradient(H, y, theta, delta):
    return np.clip(-H.T @ (y - H @ theta), -delta, delta)


@wrong("Large misses pull by 1, which is right only for δ = 1. They should pull by δ.")
def huber_gradient(H, y, theta, delta):
    r = y - H @ theta
    return -H.T @ np.where(np.abs(r) <= delta, r, np.sign(r))


@wrong("Every large miss pulls upwards. A capped pull keeps the sign of its residual.")
def huber_gradient(H, y, theta, delta):
    r = y - H @ theta
    return -H.T @ np.where(np.abs(r) <= delta, r, delta)


@wrong("The capped pulls are stored in an array of integers, which cuts the fraction off δ.")
def huber_gradient(H, y, theta, delta):
    r = y - H @ theta
    r[r > delta] = delta
    r[r < -delta] = -delta
    return -H.T @ r


@right("a sum over the rows")
def huber_gradient(H, y, theta, delta):
    total = np.zeros(len(theta))
    for row, target in zip(H, y, strict=True):
        r = target - row @ theta
        total -= row * (r if abs(r) <= delta else delta * np.sign(r))
    return total


@right("residuals times trusts")
def huber_gradient(H, y, theta, delta):
    excess = H @ theta - y
    return (excess * delta / np.maximum(np.abs(excess), delta)) @ H


# fit_huber


@wrong("That is the least-squares fit: every row still has full trust, or an uncapped pull.")
def fit_huber(H, y, delta):
    return np.linalg.lstsq(H, y, rcond=None)[0]


@wrong("The rows are reweighted only once. New weights give new trusts: repeat until they settle.")
def fit_huber(H, y, delta):
    theta = np.linalg.lstsq(H, y, rcond=None)[0]
    W = np.diag(delta / np.maximum(np.abs(y - H @ theta), delta))
    return np.linalg.solve(H.T @ W @ H, H.T @ W @ y)


@wrong("The loop stops after three rounds, as the table does. Go on until the gradient is tiny.")
def fit_huber(H, y, delta):
    W = np.eye(len(y))
    for _ in range(3):
        theta = np.linalg.solve(H.T @ W @ H, H.T @ W @ y)
        W = np.diag(delta / np.maximum(np.abs(y - H @ theta), delta))
    return theta


@wrong("The loop stops too soon, when the gradient's sum is negative. Test the gradient's length.")
def fit_huber(H, y, delta):
    W = np.eye(len(y))
    for _ in range(1000):
        theta = np.linalg.solve(H.T @ W @ H, H.T @ W @ y)
        if np.sum(huber_gradient(H, y, theta, delta)) < 1e-6:
            break
        W = np.diag(delta / np.maximum(np.abs(y - H @ theta), delta))
    return theta


@wrong("Each row counts by its trust squared, as when both H and y are scaled before solving.")
def fit_huber(H, y, delta):
    trust = np.ones(len(y))
    for _ in range(100):
        theta = np.linalg.lstsq(H * trust[:, None], y * trust, rcond=None)[0]
        trust = delta / np.maximum(np.abs(y - H @ theta), delta)
    return theta


@wrong("Rows far below the line keep full trust. Trust depends on the size of the residual.")
def fit_huber(H, y, delta):
    W = np.eye(len(y))
    for _ in range(100):
        theta = np.linalg.solve(H.T @ W @ H, H.T @ W @ y)
        W = np.diag(delta / np.maximum(y - H @ theta, delta))
    return theta


@wrong("The trusts appear on only one side of the equation. They must weight the targets too.")
def fit_huber(H, y, delta):
    W = np.eye(len(y))
    for _ in range(1000):
        theta = np.linalg.solve(H.T @ W @ H, H.T @ y)
        W = np.diag(delta / np.maximum(np.abs(y - H @ theta), delta))
    return theta


@wrong("That is the fit for δ = 1, whatever `delta` is passed in.")
def fit_huber(H, y, delta):
    W = np.eye(len(y))
    for _ in range(100):
        theta = np.linalg.solve(H.T @ W @ H, H.T @ W @ y)
        W = np.diag(1 / np.maximum(np.abs(y - H @ theta), 1))
    return theta


@wrong("The descent stops far from the minimum. Stop on a tiny gradient, or try reweighting.")
def fit_huber(H, y, delta):
    theta = np.zeros(H.shape[1])
    for _ in range(100):
        theta = theta - 0.001 * huber_gradient(H, y, theta, delta)
    return theta


@wrong("Rows beyond δ are dropped. Huber loss keeps them, with a capped pull.")
def fit_huber(H, y, delta):
    near = np.abs(y - H @ np.linalg.lstsq(H, y, rcond=None)[0]) <= delta + 1e-9
    return np.linalg.lstsq(H[near], y[near], rcond=None)[0]


@wrong("The weights stop short of targets far from zero. Start at least squares, and stop late.")
def fit_huber(H, y, delta):
    theta = np.zeros(H.shape[1])
    for _ in range(1500):
        theta = theta - huber_gradient(H, y, theta, delta) / np.linalg.norm(H, 2) ** 2
    return theta


@wrong("The fit is right on easy tables, but stops short on a slow one. Allow many more rounds.")
def fit_huber(H, y, delta):
    roots = np.ones(len(y))
    for _ in range(20):
        theta = np.linalg.lstsq(H * roots[:, None], y * roots, rcond=None)[0]
        roots = np.sqrt(delta / np.maximum(np.abs(y - H @ theta), delta))
    return theta


@wrong("A residual of zero breaks the fit, as when a trust is 0/0. Such a row has trust 1.")
def fit_huber(H, y, delta):
    trust = np.ones(len(y))
    for _ in range(200):
        theta = np.linalg.solve(H.T * trust @ H, H.T * trust @ y)
        size = np.abs(y - H @ theta)
        trust = np.minimum(size, delta) / size
    return theta


@right("gradient descent from the least-squares fit, at a rate that is sure to be safe")
def fit_huber(H, y, delta):
    theta, alpha = np.linalg.lstsq(H, y, rcond=None)[0], 1 / np.linalg.norm(H, 2) ** 2
    for _ in range(50_000):
        gradient = -H.T @ np.clip(y - H @ theta, -delta, delta)
        if np.linalg.norm(gradient) < 0.001 * delta:
            break
        theta = theta - alpha * gradient
    return theta


@right("SciPy's general minimiser")
def fit_huber(H, y, delta):
    from scipy.optimize import minimize

    start = np.linalg.lstsq(H, y, rcond=None)[0]
    return minimize(lambda theta: huber_loss(y, H @ theta, delta).sum(), start).x


@right("a hundred rounds of lstsq on rows scaled by the roots of their trusts")
def fit_huber(H, y, delta):
    roots = np.ones(len(y))
    for _ in range(100):
        theta = np.linalg.lstsq(H * roots[:, None], y * roots, rcond=None)[0]
        roots = np.sqrt(np.minimum(1, delta / np.abs(y - H @ theta)))
    return list(theta)


# poisson_loss


@wrong("The counts and the predictions have changed places. The logarithm is of the prediction.")
def poisson_loss(y, y_hat):
    return y - y_hat * np.log(y)


@wrong("The logarithm is to base 10. The formula uses the natural logarithm.")
def poisson_loss(y, y_hat):
    return y_hat - y * np.log10(y_hat)


@wrong("The sign is reversed, so the best prediction gets the highest loss.")
def poisson_loss(y, y_hat):
    return y * np.log(y_hat) - y_hat


@wrong("The subtraction happens too early. Only the count multiplies the logarithm.")
def poisson_loss(y, y_hat):
    return (y_hat - y) * np.log(y_hat)


@wrong("The losses have lost their signs. A Poisson loss may be negative.")
def poisson_loss(y, y_hat):
    return np.abs(y_hat - y * np.log(y_hat))


@wrong("The predictions are exponentiated again. `y_hat` is already a predicted count.")
def poisson_loss(y, y_hat):
    return np.exp(y_hat) - y * y_hat


@wrong("That is the mean of the losses. Return one loss for each row.")
def poisson_loss(y, y_hat):
    return np.mean(y_hat - y * np.log(y_hat))


@right("a loop with the math module")
def poisson_loss(y, y_hat):
    import math

    return [guess - count * math.log(guess) for count, guess in zip(y, y_hat, strict=True)]


@right("SciPy's xlogy, with a needless guard against zero")
def poisson_loss(y, y_hat):
    from scipy.special import xlogy

    return y_hat - xlogy(y, y_hat + 1e-9)


# poisson_descent


@wrong("The steps go uphill. A prediction that is too low should raise the intercept.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * H.T @ (y - np.exp(H @ theta))
    return theta


@wrong("That follows the slope along ŷ. The chain rule also needs ŷ's slope along Hθ.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * H.T @ (1 - y / np.exp(H @ theta))
    return theta


@wrong("The predictions seem to be Hθ. In Poisson regression they are its exponential.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * H.T @ (H @ theta - y)
    return theta


@wrong("That descends the mean loss. The exercise asks for the gradient of the sum.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * H.T @ (np.exp(H @ theta) - y) / len(y)
    return theta


@wrong("The steps are twice too long. This loss has no square, so no 2 appears.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * 2 * H.T @ (np.exp(H @ theta) - y)
    return theta


@wrong("Each row's slope has a factor of ŷ too many: the logarithm's slope cancels it.")
def poisson_descent(H, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * H.T @ ((np.exp(H @ theta) - y) * np.exp(H @ theta))
    return theta


@wrong("Every step is the same as the first. Each needs the gradient at the newest weights.")
def poisson_descent(H, y, theta, alpha, steps):
    gradient = H.T @ (np.exp(H @ theta) - y)
    for _ in range(steps):
        theta = theta - alpha * gradient
    return theta


@right("a sum over the rows, with the chain rule left unsimplified")
def poisson_descent(H, y, theta, alpha, steps):
    theta = theta.astype(float)
    for _ in range(steps):
        y_hat = np.exp(H @ theta)
        theta -= alpha * sum((1 - y[i] / y_hat[i]) * y_hat[i] * H[i] for i in range(len(y)))
    return theta


@right("a path, of which the end is returned")
def poisson_descent(H, y, theta, alpha, steps):
    path = [theta]
    while len(path) <= steps:
        path.append(path[-1] + alpha * (y @ H - np.exp(H @ path[-1]) @ H))
    return list(path[-1])


# Concept questions

q_rows_twice = wrong("a", "RSS is taken for a mean. It is a sum, and meets every residual twice.")
q_rows_twice = wrong("b", "The divisor is overlooked. MSE divides by m, and m has changed too.")
q_rows_twice = wrong("c", "The copies are taken to be free, but each adds its square to the sum.")
q_rows_twice = right("D", "a capital letter")

q_median_shift = wrong(0, "The median is taken never to move, but this row crosses the middle.")
q_median_shift = wrong(2000, "That is how far the mean rises. Absolute loss fits the median.")
q_median_shift = wrong(18128, "That is the new constant. The question asks how far it rose.")
q_median_shift = wrong(10000, "The table's middle row is used. The median is the middle by size.")
q_median_shift = right(3154.0, "a float")

q_leverage = wrong(27, "That is where the squared-loss line turns. Watch the absolute-loss line.")
q_leverage = wrong(28, "That is where the squared-loss line turns. Watch the absolute-loss line.")
q_leverage = wrong(50, "That is the end of the slider. The line turns at a smaller load.")
q_leverage = right(36.0, "a float")

q_millimetres = wrong(1.35, "That is `epsilon`, which has no unit until `scale_` multiplies it.")
q_millimetres = wrong(1.4, "That is `epsilon`, which has no unit until `scale_` multiplies it.")
q_millimetres = wrong(0.15, "The old `scale_` is kept, but each fit estimates it from the misses.")
q_millimetres = wrong(1.1, "That is the new `scale_`, before `epsilon` multiplies it.")
q_millimetres = wrong(13.5, "`epsilon` is read as a length in centimetres. It has no unit.")
q_millimetres = wrong(15, "Both factors are converted, but `epsilon` has no unit and stays put.")
q_millimetres = right(1.474, "unrounded, from a refit")

q_dearest_miss = wrong("a", "The miss's direction is misjudged. Poisson loss is asymmetric.")
q_dearest_miss = wrong("b", "The miss is judged by size alone. Against 1,000 hires, 50 is small.")
q_dearest_miss = wrong("d", "The miss is judged by size alone. Against 1,000 hires, 50 is small.")
q_dearest_miss = right("C", "a capital letter")

# Mutants that behave as the model does

equivalent("squared_loss", "y - y_hat -> y_hat - y", "Squaring removes the sign.")
equivalent("absolute_loss", "y - y_hat -> y_hat - y", "The absolute value removes the sign.")
equivalent("best_constant", "loss == 'squared' -> loss >= 'squared'", "'absolute' sorts first.")
equivalent("huber_loss", "size <= delta -> size < delta", "The two pieces meet at delta.")
equivalent("fit_huber", "y -> H", "H and y have the same length.")
equivalent("fit_huber", "1000 -> 1001", "The rounds settle long before the limit.")
equivalent("fit_huber", "1000 -> 999", "The rounds settle long before the limit.")
equivalent("fit_huber", "break -> pass", "Further rounds stay at the fit.")
equivalent("fit_huber", "1e-06 -> -0.999999", "It never stops early, and stays at the fit.")
equivalent("fit_huber", "y -> delta #3", "It never stops early, and stays at the fit.")
equivalent(
    "fit_huber",
    "huber_gradient(H, y, theta, delta) -> H",
    "It never stops early, and stays at the fit.",
)
equivalent(
    "fit_huber",
    "np.linalg.norm(huber_gradient(H, y, theta, delta)) < 1e-06 -> "
    "np.linalg.norm(huber_gradient(H, y, theta, delta)) <= 1e-06",
    "Either side of the threshold is at the fit.",
)
equivalent("mse", "y - y_hat -> y_hat - y", "Squaring removes the sign.")
equivalent("rmse", "y - y_hat -> y_hat - y", "Squaring removes the sign.")
equivalent("mae", "y - y_hat -> y_hat - y", "The absolute value removes the sign.")
equivalent("huber_loss", "y - y_hat -> y_hat - y", "The absolute value removes the sign.")
equivalent("fit_huber", "y - H @ theta -> H @ theta - y", "The absolute value removes the sign.")
equivalent("plant_strays", "x -> y", "x and y have the same length.")
equivalent(
    "plant_strays",
    "np.polyfit(x, y, 1)[0] > 0 -> np.polyfit(x, y, 1)[0] >= 0",
    "The good rows are never level.",
)
