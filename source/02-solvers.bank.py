"""Known answers for notebook 2. All of them are model-written."""


@wrong("The matrix has an entry for each pair of rows. It needs one for each pair of columns.")
def normal_system(H, y):
    return H @ H.T, H.T @ y


@wrong("The two pieces are in the wrong order: the matrix comes first.")
def normal_system(H, y):
    return H.T @ y, H.T @ H


@wrong("The vector is multiplied entry by entry and never summed over the rows.")
def normal_system(H, y):
    return H.T @ H, H.T * y


@wrong("The results are means over the rows. The normal equation is built from sums.")
def normal_system(H, y):
    return H.T @ H / len(y), H.T @ y / len(y)


@wrong("A second column of ones is added. `H` already has one.")
def normal_system(H, y):
    H = np.c_[np.ones(len(y)), H]
    return H.T @ H, H.T @ y


@wrong("The matrix is already inverted. Return the system itself, unsolved.")
def normal_system(H, y):
    return np.linalg.pinv(H.T @ H), H.T @ y


@wrong("The second piece is a column. It should be a vector, with one axis.")
def normal_system(H, y):
    return H.T @ H, H.T @ y.reshape(-1, 1)


@wrong("The first entry is fixed at 3. It should count the rows.")
def normal_system(H, y):
    A = H.T @ H
    A[0, 0] = 3
    return A, H.T @ y


@wrong("The matrix is formed with `*`, which multiplies entry by entry. Use the matrix product.")
def normal_system(H, y):
    return H.T * H, H.T @ y


@right("a sum over the rows")
def normal_system(H, y):
    return sum(np.outer(h, h) for h in H), sum(h * t for h, t in zip(H, y, strict=True))


@right("dot products of columns, as lists")
def normal_system(H, y):
    return [[[a @ b for b in H.T] for a in H.T], [a @ y for a in H.T]]


@wrong(
    "The code divides entry by entry, which does not undo a matrix product. The equations must be "
    "solved together."
)
def normal_equation(H, y):
    A, b = normal_system(H, y)
    return (1 / A) @ b


@wrong(
    "Each weight is fitted as if its column were alone. The columns overlap, so the equations "
    "must be solved together."
)
def normal_equation(H, y):
    A, b = normal_system(H, y)
    return b / np.diag(A)


@wrong("The code multiplies by HᵀH, where the equation needs that product undone.")
def normal_equation(H, y):
    A, b = normal_system(H, y)
    return A @ b


@wrong("`H` itself is solved or inverted, but it is not square. Solve the square system.")
def normal_equation(H, y):
    return np.linalg.solve(H, y)


@wrong("The result is a matrix: `*` multiplies entry by entry, and is not the matrix product.")
def normal_equation(H, y):
    A, b = normal_system(H, y)
    return np.linalg.inv(A) * b


@wrong("The code fits only the first feature. `H` may have any number of columns.")
def normal_equation(H, y):
    return np.polyfit(H[:, 1], y, 1)[::-1]


@wrong("The weights are rounded. Return them with all their digits.")
def normal_equation(H, y):
    return np.linalg.solve(*normal_system(H, y)).round(2)


@wrong("The intercept is missing: it is the first weight.")
def normal_equation(H, y):
    return np.linalg.solve(*normal_system(H, y))[1:]


@wrong("All four results of `lstsq` are returned. Only the first is the weights.")
def normal_equation(H, y):
    return np.linalg.lstsq(H, y, rcond=None)


@right("the inverse")
def normal_equation(H, y):
    return np.linalg.inv(H.T @ H) @ H.T @ y


@right("lstsq")
def normal_equation(H, y):
    return np.linalg.lstsq(H, y, rcond=None)[0]


@right("the pseudo-inverse of HᵀH")
def normal_equation(H, y):
    return np.linalg.pinv(H.T @ H) @ (H.T @ y)


@right("a QR factorisation, as a list")
def normal_equation(H, y):
    Q, R = np.linalg.qr(H)
    return np.linalg.solve(R, Q.T @ y).tolist()


@wrong(
    "The test misses dependent columns, as counting rows, waiting for an error or comparing a "
    "determinant with zero can. Use the rank."
)
def has_unique_solution(H):
    return np.linalg.det(H.T @ H) != 0


@wrong(
    "The test misses dependent columns, as counting rows, waiting for an error or comparing a "
    "determinant with zero can. Use the rank."
)
def has_unique_solution(H):
    return H.shape[0] >= H.shape[1]


@wrong("The code tests whether the rows are independent. The question is about the columns.")
def has_unique_solution(H):
    return np.linalg.matrix_rank(H) == len(H)


@wrong(
    "A table with fewer rows than columns gets through. Every column must add something, "
    "however few rows there are."
)
def has_unique_solution(H):
    return np.linalg.matrix_rank(H) == min(H.shape)


@wrong(
    "Small columns are taken for dependent ones. A fixed threshold, such as one on the "
    "determinant, depends on the units."
)
def has_unique_solution(H):
    return abs(np.linalg.det(H.T @ H)) > 1e-10


@wrong(
    "The test lets every table through. A column can be a weighted sum of the others without "
    "being a copy of one."
)
def has_unique_solution(H):
    return np.unique(H, axis=1).shape[1] == H.shape[1]


@wrong(
    "A column that mixes two others gets through, as it does when columns are compared in pairs. "
    "The rank looks at all of them together."
)
def has_unique_solution(H):
    pairs = (H[:, [0, j, k]] for j in range(1, H.shape[1]) for k in range(1, j))
    return all(np.linalg.matrix_rank(pair) == 3 for pair in pairs)


@wrong("The answer is the wrong way round: True means that the columns are independent.")
def has_unique_solution(H):
    return np.linalg.matrix_rank(H) < H.shape[1]


@wrong("The result is the rank itself. Say whether it is as large as it should be.")
def has_unique_solution(H):
    return np.linalg.matrix_rank(H)


@wrong("The rank is compared with 3. Compare it with the number of columns that `H` has.")
def has_unique_solution(H):
    return np.linalg.matrix_rank(H) == 3


@right("the null space")
def has_unique_solution(H):
    from scipy.linalg import null_space

    return null_space(H).size == 0


@wrong(
    "Columns that are merely similar are taken for dependent ones, as happens when the test is "
    "made on HᵀH or with a loose tolerance. Forming HᵀH loses half the digits: test `H` itself."
)
def has_unique_solution(H):
    return bool(np.linalg.matrix_rank(H.T @ H) == len(H.T))


@right("the condition number")
def has_unique_solution(H):
    return len(H) >= H.shape[1] and np.linalg.cond(H) < 1e12


@wrong(
    "The result points downhill. The gradient points uphill: check the sign, and the order in "
    "the residual."
)
def rss_gradient(H, y, theta):
    return 2 * H.T @ (y - H @ theta)


@wrong("The result is half the gradient: differentiating a square brings down a 2.")
def rss_gradient(H, y, theta):
    return H.T @ (H @ theta - y)


@wrong("The factor −2 is missing.")
def rss_gradient(H, y, theta):
    return H.T @ (y - H @ theta)


@wrong("The result is the gradient of the mean of the squares. RSS is their sum.")
def rss_gradient(H, y, theta):
    return -2 * H.T @ (y - H @ theta) / len(y)


@wrong(
    "The result is one number per row. The gradient has one per weight: each column times the "
    "residuals, summed."
)
def rss_gradient(H, y, theta):
    return -2 * (y - H @ theta)


@wrong("Only the intercept's derivative is found. Each weight has its own, from its column.")
def rss_gradient(H, y, theta):
    return -2 * np.sum(y - H @ theta)


@wrong("The residuals are squared. Differentiating has already removed the square.")
def rss_gradient(H, y, theta):
    return -2 * H.T @ (y - H @ theta) ** 2


@wrong("The code gives derivatives for two weights only. `H` may have any number of columns.")
def rss_gradient(H, y, theta):
    r = y - H @ theta
    return np.array([-2 * r.sum(), -2 * r @ H[:, 1]])


@wrong("The brackets round the residuals are missing. Subtract first, then multiply by Hᵀ.")
def rss_gradient(H, y, theta):
    return -2 * H.T @ y - H @ theta


@right("the pieces of the normal equation")
def rss_gradient(H, y, theta):
    A, b = normal_system(H, y)
    return 2 * (A @ theta - b)


@right("a loop over the columns")
def rss_gradient(H, y, theta):
    return [-2 * sum(column * (y - H.dot(theta))) for column in H.T]


@wrong("The step goes uphill. Move against the gradient.")
def gradient_step(H, y, theta, alpha):
    return theta + alpha * rss_gradient(H, y, theta)


@wrong("The result is the move alone. Return the weights after the move.")
def gradient_step(H, y, theta, alpha):
    return -alpha * rss_gradient(H, y, theta)


@wrong("The learning rate is not used: the step is the whole gradient.")
def gradient_step(H, y, theta, alpha):
    return theta - rss_gradient(H, y, theta)


@wrong("The step is divided by the number of rows. RSS is a sum, not a mean.")
def gradient_step(H, y, theta, alpha):
    return theta - alpha * rss_gradient(H, y, theta) / len(y)


@wrong("The step is half as long as it should be: the gradient has a factor of 2.")
def gradient_step(H, y, theta, alpha):
    return theta + alpha * H.T @ (y - H @ theta)


@wrong("The rate is fixed at 0.01. Use the `alpha` that is passed in.")
def gradient_step(H, y, theta, alpha):
    return theta - 0.01 * rss_gradient(H, y, theta)


@wrong("The step overwrites `theta`, which the caller still needs.")
def gradient_step(H, y, theta, alpha):
    theta -= alpha * rss_gradient(H, y, theta)
    return theta


@wrong("The weights move one after another. All of them should use the gradient at the old point.")
def gradient_step(H, y, theta, alpha):
    theta = theta.astype(float)
    for j in range(len(theta)):
        theta[j] -= alpha * rss_gradient(H, y, theta)[j]
    return theta


@wrong("The fractions are lost: a copy of integer weights can hold only integers.")
def gradient_step(H, y, theta, alpha):
    new = theta.copy()
    new[:] = theta - alpha * rss_gradient(H, y, theta)
    return new


@right("in place, on a copy in floats")
def gradient_step(H, y, theta, alpha):
    new = theta.astype(float)
    new += 2 * alpha * (y - H @ theta) @ H
    return new


@right("weight by weight, as a list")
def gradient_step(H, y, theta, alpha):
    return [t - alpha * g for t, g in zip(theta, rss_gradient(H, y, theta), strict=True)]


@wrong("The result is only the last point. Return the whole path, one row per point.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return path[-1]


@wrong("The start is missing: it is the first row of the path.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path[1:])


@wrong("The path ends one step early: `max_steps` steps make `max_steps` + 1 points.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps - 1):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("The path takes one step more than `max_steps`.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps + 1):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("The path never stops early. Test the gradient at each new point.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("The start is never tested. If its gradient is short enough, take no step at all.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        path.append(gradient_step(H, y, path[-1], alpha))
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
    return np.array(path)


@wrong("The path takes one more step after the gradient is short enough. Test first, then step.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        path.append(gradient_step(H, y, path[-1], alpha))
        if np.linalg.norm(rss_gradient(H, y, path[-2])) < tol:
            break
    return np.array(path)


@wrong(
    "Each entry of the gradient is compared with `tol` alone, so the path stops too soon. Use "
    "the Euclidean length of the whole gradient."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.abs(rss_gradient(H, y, path[-1])).max() < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong(
    "The gradient's squared length is compared with `tol`, so the path stops too late. A length "
    "needs the square root."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.sum(rss_gradient(H, y, path[-1]) ** 2) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong(
    "The length of the step is compared with `tol`, so the path stops too soon. Test the "
    "gradient, before the rate scales it."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(alpha * rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong(
    "A diverging path is cut short. Return it as it is, so that its owner can see what happened."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
        if np.linalg.norm(y - H @ path[-1]) > np.linalg.norm(y - H @ path[-2]):
            break
    return np.array(path)


@wrong(
    "Every row shows the last point: the path holds one array many times, and each step "
    "overwrites it."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    theta = theta.astype(float)
    path = [theta]
    while len(path) <= max_steps and np.linalg.norm(rss_gradient(H, y, theta)) >= tol:
        theta -= alpha * rss_gradient(H, y, theta)
        path.append(theta)
    return np.array(path)


@wrong(
    "The fractions are lost: a path that takes its type from integer weights can hold only "
    "integers."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path, dtype=theta.dtype)


@wrong(
    "The length of the residuals is compared with `tol`. Test the gradient: it vanishes at the "
    "bottom, and the residuals need not."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(y - H @ path[-1]) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong(
    "RSS is compared with `tol`. Test the gradient: it vanishes at the bottom, and RSS need not."
)
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.sum((y - H @ path[-1]) ** 2) < tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("The path stops when the length of the gradient equals `tol`. It must be strictly below.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, path[-1])) <= tol:
            break
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("Every step starts from the first weights. Each should start where the last one ended.")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [theta]
    for _ in range(max_steps):
        if np.linalg.norm(rss_gradient(H, y, theta)) < tol:
            break
        path.append(gradient_step(H, y, theta, alpha))
    return np.array(path)


@right("a while loop that returns lists")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    path = [list(theta)]
    while len(path) <= max_steps and sum((g := rss_gradient(H, y, theta)) ** 2) >= tol**2:
        theta = theta - alpha * g
        path.append(list(theta))
    return path


@right("an array filled in advance, from the normal system")
def gradient_descent(H, y, theta, alpha, tol, max_steps):
    A, b = normal_system(H, y)
    path = np.empty((max_steps + 1, len(theta)))
    path[0] = theta
    for k in range(max_steps):
        gradient = 2 * (A @ path[k] - b)
        if np.sqrt(gradient @ gradient) < tol:
            return path[: k + 1]
        path[k + 1] = path[k] - alpha * gradient
    return path


@wrong("The standard deviation divides by m − 1. Ours divides by m.")
def fit_scaler(X):
    return X.mean(axis=0), X.std(axis=0, ddof=1)


@wrong("The result is one mean and one spread for the whole table. Each column needs its own.")
def fit_scaler(X):
    return X.mean(), X.std()


@wrong("The results are the means and spreads of the rows. Each column needs its own.")
def fit_scaler(X):
    return X.mean(axis=1), X.std(axis=1)


@wrong("The result is the variance. The standard deviation is its square root.")
def fit_scaler(X):
    return X.mean(axis=0), X.var(axis=0)


@wrong("The two parts are in the wrong order: the mean comes first.")
def fit_scaler(X):
    return X.std(axis=0), X.mean(axis=0)


@wrong("The first column is skipped. `X` has no column of ones, so every column counts.")
def fit_scaler(X):
    return X[:, 1:].mean(axis=0), X[:, 1:].std(axis=0)


@wrong("The sums are always divided by 5. Divide by the number of rows in `X`.")
def fit_scaler(X):
    return X.sum(axis=0) / 5, X.std(axis=0)


@right("the formula")
def fit_scaler(X):
    mean = sum(X) / len(X)
    return mean, np.sqrt(sum((X - mean) ** 2) / len(X))


@right("pandas")
def fit_scaler(X):
    table = pd.DataFrame(X)
    return table.mean(), table.std(ddof=0)


@wrong("Only the mean is divided by the standard deviation. Subtract first, then divide.")
def standardize(X, mean, std):
    return X - mean / std


@wrong(
    "The code uses the mean and spread of these rows. Use the ones that are passed in, which come "
    "from the training rows."
)
def standardize(X, mean, std):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@wrong("The columns are centred but not scaled.")
def standardize(X, mean, std):
    return X - mean


@wrong("The columns are scaled but not centred.")
def standardize(X, mean, std):
    return X / std


@wrong("The code divides by the variance, not by the standard deviation.")
def standardize(X, mean, std):
    return (X - mean) / std**2


@wrong("The work is done inside `X`, which the caller still needs.")
def standardize(X, mean, std):
    X -= mean
    return X / std


@wrong("The fractions are lost: an array made like an integer `X` can hold only integers.")
def standardize(X, mean, std):
    Z = np.empty_like(X)
    Z[:] = (X - mean) / std
    return Z


@right("loops")
def standardize(X, mean, std):
    return [[(x - mu) / s for x, mu, s in zip(row, mean, std, strict=True)] for row in X]


@right("a diagonal matrix")
def standardize(X, mean, std):
    return X @ np.diag(1 / std) - mean / std


@wrong("The intercept is left as it was. It must change too: centring moved each feature's zero.")
def unstandardize_weights(theta, mean, std):
    return np.append(theta[0], theta[1:] / std)


@wrong(
    "The slopes are multiplied by the standard deviations. A weight per standard deviation must "
    "be divided to become a weight per unit."
)
def unstandardize_weights(theta, mean, std):
    slopes = theta[1:] * std
    return np.append(theta[0] - slopes @ mean, slopes)


@wrong("The intercept moves the wrong way: the means were subtracted from the features.")
def unstandardize_weights(theta, mean, std):
    slopes = theta[1:] / std
    return np.append(theta[0] + slopes @ mean, slopes)


@wrong(
    "The intercept is corrected with the standardised slopes. It needs the slopes in the "
    "original units."
)
def unstandardize_weights(theta, mean, std):
    return np.append(theta[0] - theta[1:] @ mean, theta[1:] / std)


@wrong(
    "The weights are converted as if they were feature values. Rearrange the prediction instead."
)
def unstandardize_weights(theta, mean, std):
    return np.append(theta[0], theta[1:] * std + mean)


@wrong("The intercept's correction is not summed: every feature adds to one intercept.")
def unstandardize_weights(theta, mean, std):
    slopes = theta[1:] / std
    return np.append(theta[0] - slopes * mean, slopes)


@wrong("The intercept comes last. It should come first.")
def unstandardize_weights(theta, mean, std):
    slopes = theta[1:] / std
    return np.append(slopes, theta[0] - slopes @ mean)


@wrong("The fractions are lost: a copy of integer weights can hold only integers.")
def unstandardize_weights(theta, mean, std):
    new = theta.copy()
    new[1:] = theta[1:] / std
    new[0] = theta[0] - new[1:] @ mean
    return new


@right("a loop")
def unstandardize_weights(theta, mean, std):
    weights = [theta[0]]
    for w, mu, sigma in zip(theta[1:], mean, std, strict=True):
        weights[0] -= w * mu / sigma
        weights.append(w / sigma)
    return weights


@right("solving for the change of units")
def unstandardize_weights(theta, mean, std):
    change = np.diag(np.append(1.0, std))
    change[0, 1:] = mean
    return np.linalg.solve(change, theta)


@wrong("The short last batch is dropped. Its rows deserve a step too.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for start in range(0, len(y) - batch_size + 1, batch_size):
        rows = slice(start, start + batch_size)
        theta = gradient_step(H[rows], y[rows], theta, alpha)
    return theta


@wrong("Each step is divided by the rows in its batch. A batch's RSS is a sum, not a mean.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        theta = gradient_step(H[rows], y[rows], theta, alpha / len(y[rows]))
    return theta


@wrong("The batches overlap. Each should begin where the one before ended.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for start in range(len(y)):
        rows = slice(start, start + batch_size)
        theta = gradient_step(H[rows], y[rows], theta, alpha)
    return theta


@wrong("Every step uses all the rows. Each should see only its own batch.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for _ in range(0, len(y), batch_size):
        theta = gradient_step(H, y, theta, alpha)
    return theta


@wrong("Only the first batch is used. An epoch goes through all the rows.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    return gradient_step(H[:batch_size], y[:batch_size], theta, alpha)


@wrong(
    "Every batch starts again from the first weights, so only the last step survives. Carry the "
    "weights forward."
)
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        new = gradient_step(H[rows], y[rows], theta, alpha)
    return new


@wrong(
    "The result is one step on all the rows. The weights should move after every batch, before the "
    "next gradient is found."
)
def minibatch_epoch(H, y, theta, alpha, batch_size):
    return gradient_step(H, y, theta, alpha)


@wrong(
    "The rows are shared evenly among the batches. Every batch but the last should have exactly "
    "`batch_size` rows."
)
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for rows in np.array_split(np.arange(len(y)), -(-len(y) // batch_size)):
        theta = gradient_step(H[rows], y[rows], theta, alpha)
    return theta


@wrong("Each batch misses its last row: a slice already stops before its end.")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size - 1)
        theta = gradient_step(H[rows], y[rows], theta, alpha)
    return theta


@right("recursion")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    if len(y) == 0:
        return theta
    theta = gradient_step(H[:batch_size], y[:batch_size], theta, alpha)
    return minibatch_epoch(H[batch_size:], y[batch_size:], theta, alpha, batch_size)


@right("gathering the gradient row by row")
def minibatch_epoch(H, y, theta, alpha, batch_size):
    gradient = 0
    for count, (row, target) in enumerate(zip(H, y, strict=True), start=1):
        gradient = gradient - 2 * row * (target - row @ theta)
        if count % batch_size == 0 or count == len(y):
            theta, gradient = theta - alpha * gradient, 0
    return theta


@wrong("The result is the first n at which descent is cheaper. Return the last at which it is not.")
def crossover_features(m, steps):
    n = 1
    while m * n**2 + n**3 / 3 <= 2 * m * n * steps:
        n += 1
    return n


@wrong("A tie goes to descent. It should count for the normal equation.")
def crossover_features(m, steps):
    n = 1
    while m * n**2 + n**3 / 3 < 2 * m * n * steps:
        n += 1
    return n - 1


@wrong("The cost of solving, n³/3, is left out.")
def crossover_features(m, steps):
    return 2 * steps


@wrong("The cost of solving is taken as n³. It is n³/3.")
def crossover_features(m, steps):
    n = 1
    while m * n**2 + n**3 <= 2 * m * n * steps:
        n += 1
    return n - 1


@wrong("The 2 is missing: a step of descent costs 2mn.")
def crossover_features(m, steps):
    n = 1
    while m * n**2 + n**3 / 3 <= m * n * steps:
        n += 1
    return n - 1


@wrong("The number of steps is fixed at 200. Use the `steps` that is passed in.")
def crossover_features(m, steps):
    n = 1
    while m * n**2 + n**3 / 3 <= 2 * m * n * 200:
        n += 1
    return n - 1


@wrong("The result is the exact crossing. The answer is a whole number of features.")
def crossover_features(m, steps):
    return (np.sqrt(9 * m**2 + 24 * m * steps) - 3 * m) / 2


@wrong("The crossing is rounded to the nearest whole number, which may lie beyond it.")
def crossover_features(m, steps):
    return round((np.sqrt(9 * m**2 + 24 * m * steps) - 3 * m) / 2)


@wrong("The search gives up at a fixed limit. The answer may run to thousands.")
def crossover_features(m, steps):
    for n in range(1, 1_000):
        if m * n**2 + n**3 / 3 > 2 * m * n * steps:
            return n - 1


@wrong("The search gives up at a fixed limit. The answer may run to thousands.")
def crossover_features(m, steps):
    return max(n for n in range(1_000) if m * n**2 + n**3 / 3 <= 2 * m * n * steps)


@wrong("The search gives up at a fixed limit, which the answer can pass. Let the costs end it.")
def crossover_features(m, steps):
    n = np.arange(10_000.0)
    return n[m * n**2 + n**3 / 3 <= 2 * m * n * steps].max()


@wrong("The search takes n = 1 for granted. The answer may be 0.")
def crossover_features(m, steps):
    n = 1
    while m * (n + 1) ** 2 + (n + 1) ** 3 / 3 <= 2 * m * (n + 1) * steps:
        n += 1
    return n


@right("the quadratic formula")
def crossover_features(m, steps):
    return np.floor(np.sqrt(2.25 * m**2 + 6 * m * steps) - 1.5 * m)


@right("trying every candidate at once")
def crossover_features(m, steps):
    n = np.arange(2 * steps + 1)
    return n[3 * m * n**2 + n**3 <= 6 * m * n * steps].max()


@wrong(
    "This is the colleague's path: it keeps steps that overshoot, and its rate dwindles to "
    "nothing even when all is well."
)
def safe_descent(H, y, theta, steps):
    path = [theta]
    for step in range(steps):
        path.append(gradient_step(H, y, path[-1], 0.5**step))
    return np.array(path)


@wrong("One rate is used for every table. What suits three rows diverges on 500.")
def safe_descent(H, y, theta, steps):
    path = [theta]
    for _ in range(steps):
        path.append(gradient_step(H, y, path[-1], 0.05))
    return np.array(path)


@wrong("One low rate is used for every table. It is safe, but too slow to arrive.")
def safe_descent(H, y, theta, steps):
    path = [theta]
    for _ in range(steps):
        path.append(gradient_step(H, y, path[-1], 1e-7))
    return np.array(path)


@wrong("The rate allows for the number of rows, but a widely spread feature steepens the bowl too.")
def safe_descent(H, y, theta, steps):
    path = [theta]
    for _ in range(steps):
        path.append(gradient_step(H, y, path[-1], 0.05 / len(y)))
    return np.array(path)


@wrong("The rate falls after an overshoot, but the bad step stays in the path. Take it back.")
def safe_descent(H, y, theta, steps):
    path, alpha = [theta], 1
    for _ in range(steps):
        path.append(gradient_step(H, y, path[-1], alpha))
        if np.linalg.norm(y - H @ path[-1]) > np.linalg.norm(y - H @ path[-2]):
            alpha /= 2
    return np.array(path)


@wrong("The rate is halved only once for each step. It may take many halvings before RSS falls.")
def safe_descent(H, y, theta, steps):
    path, alpha = [theta], 1
    for _ in range(steps):
        new = gradient_step(H, y, path[-1], alpha)
        if np.linalg.norm(y - H @ new) > np.linalg.norm(y - H @ path[-1]):
            alpha /= 2
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("RSS rises but stays below the start's. Compare each trial with the latest point.")
def safe_descent(H, y, theta, steps):
    path, alpha, first = [theta], 1, np.linalg.norm(y - H @ theta)
    for _ in range(steps):
        while np.linalg.norm(y - H @ gradient_step(H, y, path[-1], alpha)) > first:
            alpha /= 2
        path.append(gradient_step(H, y, path[-1], alpha))
    return np.array(path)


@wrong("The path jumps straight to the solution. Each step must follow the gradient.")
def safe_descent(H, y, theta, steps):
    return np.array([theta, np.linalg.lstsq(H, y, rcond=None)[0]])


@wrong("The result is only the best weights. Return the whole path, one row per point.")
def safe_descent(H, y, theta, steps):
    return np.linalg.lstsq(H, y, rcond=None)[0]


@right("a fixed rate from the size of H's entries, stopping early")
def safe_descent(H, y, theta, steps):
    return gradient_descent(H, y, theta, 0.5 / np.sum(H**2), 0.001, steps)


@right("the best rate for each step")
def safe_descent(H, y, theta, steps):
    path = [theta]
    while len(path) <= steps and (g := rss_gradient(H, y, path[-1])).any():
        path.append(path[-1] - g * (g @ g) / (2 * np.sum((H @ g) ** 2)))
    return path


@right("staying put for a step whenever the rate must fall")
def safe_descent(H, y, theta, steps):
    path, alpha = [theta], 0.1
    for _ in range(steps):
        new = gradient_step(H, y, path[-1], alpha)
        if np.linalg.norm(y - H @ new) >= np.linalg.norm(y - H @ path[-1]):
            new, alpha = path[-1], alpha / 2
        path.append(new)
    return np.array(path)


@right("trying a range of rates afresh at each step")
def safe_descent(H, y, theta, steps):
    path = [theta]
    for _ in range(steps):
        tries = path[-1] - np.outer(0.3 ** np.arange(16), rss_gradient(H, y, path[-1]))
        path.append(tries[np.linalg.norm(y - tries @ H.T, axis=1).argmin()])
    return path


@wrong("The last entry has the wrong sign: the derivative of the cosine is minus the sine.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (theta[1] * x * sin)])


@wrong("The last entry lacks the factor x, which the chain rule brings out of the cosine.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (-theta[1] * sin)])


@wrong("The last entry lacks the factor θ₁, which multiplies the whole cosine.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (-x * sin)])


@wrong("The last entry has θ₂ where x belongs. Differentiate by the weight, not by x.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (-theta[1] * theta[2] * sin)])


@wrong("The last entry still has the cosine. Its derivative is minus the sine.")
def wave_gradient(x, y, theta):
    cos = np.cos(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (theta[1] * x * cos)])


@wrong("The middle entry uses x, as for a line. Here θ₁ multiplies the cosine.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ x, r @ (-theta[1] * x * sin)])


@wrong("These are the derivatives of the summed predictions. RSS brings in each row's residual.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    return np.array([len(x), cos.sum(), -theta[1] * x @ sin])


@wrong("The result is the gradient of the mean of the squares. RSS is their sum.")
def wave_gradient(x, y, theta):
    cos, sin = np.cos(theta[2] * x), np.sin(theta[2] * x)
    r = y - theta[0] - theta[1] * cos
    return -2 * np.array([r.sum(), r @ cos, r @ (-theta[1] * x * sin)]) / len(x)


@right("row by row")
def wave_gradient(x, y, theta):
    total = np.zeros(3)
    for at, target in zip(x, y, strict=True):
        angle = theta[2] * at
        excess = theta[0] + theta[1] * np.cos(angle) - target
        total += 2 * excess * np.array([1, np.cos(angle), -theta[1] * at * np.sin(angle)])
    return total


@right("central differences")
def wave_gradient(x, y, theta):
    def rss(t):
        return np.sum((y - t[0] - t[1] * np.cos(t[2] * x)) ** 2)

    return [(rss(theta + nudge) - rss(theta - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(3)]


q_dependent = wrong(
    "b",
    "Forgetting that a column can depend on the ones. Try to build each candidate from multiples "
    "of all three existing columns.",
)
q_dependent = wrong(
    "d",
    "Forgetting that a column can depend on the ones. Try to build each candidate from multiples "
    "of all three existing columns.",
)
q_dependent = wrong(
    "abd",
    "Counting a curved function of a column as dependent. It is not a weighted sum of columns.",
)
q_dependent = wrong(
    "a", "Counting a curved function of a column as dependent. It is not a weighted sum of columns."
)
q_dependent = wrong(
    "bcd",
    "Counting a near copy as dependent. It makes the valley narrow, but only an exact weighted "
    "sum makes a trench.",
)
q_dependent = wrong(
    "c",
    "Counting a near copy as dependent. It makes the valley narrow, but only an exact weighted "
    "sum makes a trench.",
)
q_dependent = wrong(
    "bc",
    "Counting a near copy as dependent. It makes the valley narrow, but only an exact weighted "
    "sum makes a trench.",
)
q_dependent = wrong(
    "abcd", "Counting every related column as dependent. Dependence means an exact weighted sum."
)
q_dependent = right(["D", "b"], "a list, in another order")
q_rate = wrong(
    0.1,
    "Giving the rate for five rows. RSS is a sum over the rows, so repeating them changes its "
    "gradient.",
)
q_rate = wrong(
    1,
    "Scaling the rate the wrong way. More rows make the bowl steeper, so the same rate takes a "
    "longer step.",
)
q_rate = wrong(
    0.02, "A rate so high that the path jumps to the far side of the bowl and back for ever."
)
q_rate = wrong(
    0.001,
    "Scaling the rate twice, or misreading the one-step rate in the explorer. Repeating the rows "
    "multiplies the gradient once.",
)
q_rate = right(0.1 / 10, "a calculation")
q_scaler = wrong(
    "a",
    "Expecting the model to know that it is July. July's own scaler erases what was special "
    "about its weather.",
)
q_scaler = wrong(
    "b",
    "Forgetting the intercept. The standardised features average zero, but the column of ones "
    "does not.",
)
q_scaler = wrong(
    "d",
    "Treating any scaler as equally good. The weights need the one they were trained with: ask "
    "what an ordinary July day becomes under each.",
)
q_scaler = right("C", "a capital letter")
q_two_runs = wrong("a", "Looking only between the two runs. Ask where the floor of a trench ends.")
q_two_runs = wrong("c", "Overlooking convexity. Ask how high RSS can be between two global minima.")
q_two_runs = wrong("b", "Adding two best fits. That doubles the predictions.")
q_two_runs = wrong("abc", "Adding two best fits. That doubles the predictions.")
q_two_runs = wrong(
    "d", "Dropping both weights because each was 0 in one run. Each stood in for the other."
)
q_two_runs = wrong(
    "acd", "Dropping both weights because each was 0 in one run. Each stood in for the other."
)
q_two_runs = wrong(
    "ad", "Dropping both weights because each was 0 in one run. Each stood in for the other."
)
q_two_runs = wrong(
    "abcd", "Taking every direction to be level. A trench has walls as well as a floor."
)
q_two_runs = right("C, A", "capitals, in another order")

equivalent(
    "has_unique_solution",
    "np.linalg.matrix_rank(H) == H.shape[1] -> np.linalg.matrix_rank(H) >= H.shape[1]",
    "The rank never exceeds the number of columns.",
)
equivalent(
    "gradient_descent", "np.array(path) -> path", "A list of the points is accepted as a path."
)
equivalent("minibatch_epoch", "y -> H", "H and y have the same length.")
equivalent("crossover_features", "0 -> -1", "The inequality always holds at n = 0.")
equivalent(
    "crossover_features",
    "(n + 1) ** 3 / 3 -> (n + 1) ** 3 // 3",
    "It matters only at a new tie, which needs n to divide n³ mod 3; n = 1 and 2 give none.",
)
equivalent("safe_descent", "np.array(path) -> path", "A list of the points is accepted as a path.")
equivalent("safe_descent", "1 -> 2", "Any first rate that is high enough will do.")
equivalent("safe_descent", "2 -> 3", "Thirds find a good rate as well as halves do.")
equivalent("safe_descent", "np.sum -> np.mean", "The mean rises whenever the sum does.")
equivalent("safe_descent", "y - H @ weights -> H @ weights - y", "Squaring removes the sign.")
equivalent("wave_gradient", "x -> y", "x and y have the same length.")
