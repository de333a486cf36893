"""Code written for the shape of the data: few values, mostly zeros, or ranks from one sort."""
import numpy as np

import loops
from jobs import ends, rng


def multinomial(cells, count):
    return rng.multinomial(cells.sum(), cells / cells.sum(), count)


def rates(sizes, hits, count):
    return ends(np.subtract(*[rng.binomial(n, k / n, count) / n for n, k in zip(sizes, hits)]))


def arms(columns, _):
    parts = np.split(columns[0], 2)
    return {"NumPy": [lambda count: rates([len(part) for part in parts], [part.sum() for part in parts], count)]}


def conversions(columns, _):
    x, arm = columns

    def run(count):
        treated, hits = int(arm.sum()), x @ arm
        return rates([treated, len(x) - treated], [hits, x.sum() - hits], count)

    return {"NumPy": [run]}


def confusion(columns, _):
    predicted, actual = columns

    def run(count):
        drawn = multinomial(np.bincount((2 * predicted + actual).astype(np.intp)), count)
        return ends(2 * drawn[:, 3] / (2 * drawn[:, 3] + drawn[:, 1] + drawn[:, 2]))

    return {"NumPy": [run]}


def tied(columns, name):
    x = columns[0]

    def run(count):
        values, cells = np.unique(x, return_counts=True)
        drawn = multinomial(cells, count)
        mean = drawn @ values / len(x)
        return ends(mean if name == "mean" else np.sqrt(drawn @ values**2 / len(x) - mean**2))

    return {"NumPy": [run]}


def sparse(columns, _):
    x = columns[0]

    def run(count):
        spent = x[x != 0]
        return ends(loops.totals(spent, rng.binomial(len(x), len(spent) / len(x), count)) / len(x))

    return {"Numba": [run]}


def crosstab(columns, _):
    x, y = columns

    def run(count):
        drawn = multinomial(np.bincount((5 * x + y).astype(np.intp), minlength=25), count).reshape(-1, 5, 5) * 1.0
        margins = drawn.sum(2), drawn.sum(1)
        a, b = (margin.cumsum(1) - (margin + len(x)) / 2 for margin in margins)
        squares = (margins[0] * a * a).sum(1) * (margins[1] * b * b).sum(1)
        return ends(np.einsum("rij,ri,rj->r", drawn, a, b) / np.sqrt(squares))

    return {"NumPy": [run]}


def ranks(columns, name):
    x, n = columns[0], len(columns[0])

    def run(count):
        order = np.argsort(x)
        statistic, data = {
            "auc": lambda: (loops.auc, columns[1][order].astype(np.int32)),
            "spearman": lambda: (loops.spearman, (np.argsort(columns[1][order]), np.empty(n))),
            "trimmedMean": lambda: (loops.trimmed, x[order]),
            "survival": lambda: (loops.survival_median, (x[order], columns[1][order].astype(np.int32))),
            "mad": lambda: (loops.mad, x[order]),
            "iqr": lambda: (loops.iqr, x[order]),
            "median": lambda: (loops.quantile, (x[order], 0.5)),
            "quantile": lambda: (loops.quantile, (x[order], 0.95)),
        }[name]()
        return ends(loops.counted(statistic, n, data, count))

    return {"Numba": [run]}


def clustered_auc(columns, _):
    score, label, cluster = columns

    def run(count):
        order, codes = np.argsort(score), cluster.astype(np.intp)
        size = codes.max() + 1
        wins, negatives = loops.cluster_wins(label[order], codes[order], size)
        drawn = multinomial(np.ones(size, int), count) * 1.0
        return ends(((drawn @ wins) * drawn).sum(1) / (drawn @ negatives * (drawn @ np.bincount(codes, label))))

    return {"Numba": [run]}


JOBS = {job.__name__: job for job in (arms, conversions, confusion, tied, sparse, crosstab, ranks, clustered_auc)}
