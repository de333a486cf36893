"""For each kind of job, the ways that Python can do it: a name, and functions of the number of resamples."""
import numpy as np
from scipy import stats
from sklearn import linear_model, metrics

import loops
from statistics_of import FUSED, GATHERED, VECTORISED

rng = np.random.default_rng(1)
ENDS = [0.025, 0.975]


def ends(replicates):
    return np.quantile(replicates, ENDS, axis=0), replicates.std(axis=0)


def batches(n):
    return sorted({max(1, cells // n) for cells in (2**14, 2**16, 2**18, 2**21)})


def batched(n, block):
    """One function for each batch size, from a `block` that makes that many replicates."""
    def run(batch):
        return lambda count: ends(np.concatenate([block(min(batch, count - at)) for at in range(0, count, batch)]))
    return [run(batch) for batch in batches(n)]


def scipy_bootstrap(columns, statistic, method="percentile", paired=True):
    def run(batch):
        return lambda count: stats.bootstrap(
            columns, lambda *drawn, axis: statistic(*drawn), n_resamples=count, batch=batch,
            vectorized=True, paired=paired and len(columns) > 1, method=method, rng=rng)
    return [run(batch) for batch in batches(len(columns[0]))]


def statistic(columns, name):
    n, vectorised = len(columns[0]), VECTORISED[name]

    def block(count):
        rows = rng.integers(n, size=(count, n))
        return vectorised(*[column[rows] for column in columns])

    ways = {"SciPy": scipy_bootstrap(columns, vectorised), "NumPy": batched(n, block)}
    if name in FUSED:
        features, combine = FUSED[name]
        ways["Numba"] = [lambda count: ends(combine(loops.fused(features(*columns), count)))]
    if name in GATHERED:
        ways["Numba"] = [lambda count: ends(loops.gathered(columns[0], GATHERED[name], count))]
    if name == "auc":
        ways["SciPy with scikit-learn"] = [lambda count: stats.bootstrap(
            columns, lambda score, label: metrics.roc_auc_score(label, score), n_resamples=count,
            batch=1, vectorized=False, paired=True, method="percentile", rng=rng)]
    return ways


def difference(columns, _):
    x, group = columns
    a, b = x[group == 0], x[group == 1]
    return {
        "SciPy": scipy_bootstrap((a, b), lambda a, b: b.mean(-1) - a.mean(-1), paired=False),
        "Numba": [lambda count: ends(loops.means(b, count)[0] - loops.means(a, count)[0])],
    }


def interval(columns, name):
    x = columns[0]

    def studentized(count):
        mean, square = loops.fused([x, x * x], count)
        return x.mean() - x.std() * np.quantile((mean - x.mean()) / np.sqrt(square - mean**2), ENDS)

    def calibrated(count):
        replicates, levels = loops.calibration(x, count, 100)
        return np.quantile(replicates, np.quantile(levels, ENDS))

    def bca(count):
        replicates, influence = loops.means(x, count)[0], x - x.mean()
        z0, a = stats.norm.ppf((replicates < x.mean()).mean()), (influence**3).sum() / 6 / (influence**2).sum() ** 1.5
        z = z0 + stats.norm.ppf(ENDS)
        return np.quantile(replicates, np.nan_to_num(stats.norm.cdf(z0 + z / (1 - a * z))))

    mean = VECTORISED["mean"]
    return {
        "basic": {"SciPy": scipy_bootstrap(columns, mean, "basic"), "Numba": [lambda count: ends(loops.means(x, count)[0])]},
        "normal": {"Numba": [lambda count: loops.means(x, count).std()]},
        "bca": {"Numba": [bca]},
        "scipyBca": {"SciPy": scipy_bootstrap(columns, mean, "BCa")[-2:-1]},
        "studentized": {"Numba": [studentized]},
        "calibrated": {"Numba": [calibrated]},
    }[name]


def scheme(columns, name):
    x, label = columns
    n = len(x)

    def stratified(count):
        parts = [x[label == level] for level in np.unique(label)]
        return ends(sum(loops.means(part, count)[0] * len(part) for part in parts) / n)

    def cluster(count):
        codes = np.unique(label, return_inverse=True)[1]
        totals, sizes = loops.fused([np.bincount(codes, x), 1.0 * np.bincount(codes)], count)
        return ends(totals / sizes)

    def weighted(draw):
        def block(count):
            weights = draw((count, n))
            return weights @ x / weights.sum(-1)
        return {"NumPy": batched(n, block)}

    def blocks(starts):
        return {"Numba": [lambda count: ends(loops.blocks(np.concatenate([x, x[:10]]), 10, starts, count))]}

    return {
        "stratified": {"Numba": [stratified]},
        "cluster": {"Numba": [cluster]},
        "moving": blocks(n - 9),
        "circular": blocks(n),
        "stationary": {"Numba": [lambda count: ends(loops.stationary(x, 10, count))]},
        "bayesian": weighted(rng.standard_exponential),
        "poisson": weighted(lambda shape: rng.poisson(1, shape)),
        "parametric": {"NumPy": batched(n, lambda count: rng.exponential(x.mean(), (count, n)).mean(-1))},
    }[name]


MODELS = {
    "ols": linear_model.LinearRegression,
    "ridge": lambda: linear_model.Ridge(alpha=1),
    "lasso": lambda: linear_model.Lasso(alpha=0.5),
    "elasticNet": lambda: linear_model.ElasticNet(alpha=0.5, l1_ratio=0.5),
    "logistic": lambda: linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky"),
}


def refit(columns, name):
    x, y = np.column_stack(columns[:-1]), columns[-1]
    n = len(y)

    def one():
        rows = rng.integers(n, size=n)
        out = np.bincount(rows, minlength=n) == 0
        model = MODELS[name]().fit(x[rows], y[rows])
        return np.r_[model.intercept_, model.coef_.ravel(), np.sqrt(((model.predict(x[out]) - y[out]) ** 2).mean())]

    return {"scikit-learn": [lambda count: ends(np.array([one() for _ in range(count)]))]}


def least_squares(columns, _):
    y = columns[-1]
    n, x = len(y), np.column_stack([np.ones(len(y)), *columns[:-1]])
    both, p = np.column_stack([x, y]), x.shape[1]
    i, j = np.triu_indices(p + 1)
    products = both[:, i] * both[:, j]

    def block(count):
        rows = rng.integers(n, size=(count, n)) + n * np.arange(count)[:, None]
        weights = np.bincount(rows.ravel(), minlength=count * n).reshape(count, n).astype(float)
        gram = np.empty((count, p + 1, p + 1))
        gram[:, i, j] = gram[:, j, i] = weights @ products
        beta = np.linalg.solve(gram[:, :p, :p], gram[:, :p, p:])[..., 0]
        out = weights == 0
        return np.column_stack([beta, np.sqrt(((beta @ x.T - y) ** 2 * out).sum(-1) / out.sum(-1))])

    return {"NumPy": batched(n, block)}


def coverage(columns, _):
    def trial(x):
        return stats.bootstrap((x,), np.mean, n_resamples=999, method="percentile", rng=rng).confidence_interval

    return {"SciPy": [lambda trials: [trial(rng.lognormal(size=len(columns[0]))) for _ in range(trials)]]}


JOBS = {job.__name__: job for job in (statistic, difference, interval, scheme, refit, least_squares, coverage)}
