"""For each kind of job, the ways that Python can do it: a name, and functions of the number of resamples."""
import numpy as np
from scipy import stats

import loops
from statistics_of import FUSED, VECTORISED

rng = np.random.default_rng(1)
ENDS = [0.025, 0.975]


def ends(replicates):
    return np.quantile(replicates, ENDS, axis=0), replicates.std(axis=0)


def batches(n):
    return sorted({max(1, cells // n) for cells in (2**15, 2**18, 2**21)})


def batched(n, block):
    """One function for each batch size, from a `block` that makes that many replicates."""
    def run(batch):
        return lambda count: ends(np.concatenate([block(min(batch, count - at)) for at in range(0, count, batch)]))
    return [run(batch) for batch in batches(n)]


def statistic(columns, name):
    n, vectorised = len(columns[0]), VECTORISED[name]

    def block(count):
        rows = rng.integers(n, size=(count, n))
        return vectorised(*[column[rows] for column in columns])

    ways = {"NumPy": batched(n, block)}
    if name in FUSED:
        features, combine = FUSED[name]
        ways["Numba"] = [lambda count: ends(combine(loops.fused(features(*columns), count)))]
    return ways


def difference(columns, _):
    x, group = columns
    a, b = x[group == 0], x[group == 1]

    def block(count):
        return b[rng.integers(len(b), size=(count, len(b)))].mean(-1) - a[rng.integers(len(a), size=(count, len(a)))].mean(-1)

    return {
        "NumPy": batched(len(x), block),
        "Numba": [lambda count: ends(loops.means(b, count)[0] - loops.means(a, count)[0])],
    }


def groups(columns, _):
    x, group = columns

    def each(means):
        def run(count):
            order = np.argsort(group, kind="stable")
            return [ends(means(part, count)) for part in np.split(x[order], np.flatnonzero(np.diff(group[order])) + 1)]
        return [run]

    return {
        "NumPy": each(lambda part, count: part[rng.integers(len(part), size=(len(part), count))].mean(0)),
        "Numba": each(lambda part, count: loops.means(part, count)[0]),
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

    return {"Numba": [{"bca": bca, "studentized": studentized, "calibrated": calibrated}[name]]}


def scheme(columns, name):
    x, label = columns
    n = len(x)

    def stratified(count):
        parts = [x[label == level] for level in np.unique(label)]
        return ends(sum(loops.means(part, count)[0] * len(part) for part in parts) / n)

    def cluster(count):
        codes = label.astype(np.intp)
        totals, sizes = loops.fused([np.bincount(codes, x), 1.0 * np.bincount(codes)], count)
        return ends(totals / sizes)

    def weighted(draw):
        def block(count):
            weights = draw((count, n))
            return weights @ x / weights.sum(-1)
        return {"NumPy": batched(n, block)}

    def running():
        return np.concatenate([[0], np.cumsum(np.concatenate([x, x]))])

    def circular(count):
        sums = running()
        return ends(loops.totals(sums[10 : n + 10] - sums[:n], np.full(count, n // 10)) / n)

    def studentized(count):
        def block(size):
            drawn = rng.exponential(x.mean(), (size, n))
            mean = drawn.mean(-1)
            return (mean - x.mean()) / np.sqrt(np.einsum("ij,ij->i", drawn, drawn) / n - mean**2)
        return batched(n, block)[1](count)

    return {
        "stratified": {"Numba": [stratified]},
        "cluster": {"Numba": [cluster]},
        "circular": {"Numba": [circular]},
        "stationary": {"Numba": [lambda count: ends(loops.stationary(running(), 10, count))]},
        "bayesian": weighted(rng.standard_exponential),
        "poisson": weighted(lambda shape: rng.poisson(1, shape)),
        "parametric": {"NumPy": [studentized]},
    }[name]


def coverage(columns, _):
    def trial(x):
        return ends(loops.means(x, 999)[0])

    return {"Numba": [lambda trials: [trial(rng.lognormal(size=len(columns[0]))) for _ in range(trials)]]}


JOBS = {job.__name__: job for job in (statistic, difference, groups, interval, scheme, coverage)}
