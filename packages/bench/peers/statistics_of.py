"""Statistics along the last axis for NumPy, and as sums for Numba."""
import numpy as np


def central(x, power):
    d = x - x.mean(-1, keepdims=True)
    square = d * d
    return (square if power == 2 else square * d if power == 3 else square * square).mean(-1)


def covariance(x, y):
    return (x * y).mean(-1) - x.mean(-1) * y.mean(-1)


def pearson(x, y):
    return covariance(x, y) / np.sqrt(covariance(x, x) * covariance(y, y))


VECTORISED = {
    "mean": lambda x: x.mean(-1),
    "sum": lambda x: x.sum(-1),
    "variance": lambda x: x.var(-1, ddof=1),
    "cv": lambda x: x.std(-1, ddof=1) / x.mean(-1),
    "kurtosis": lambda x: central(x, 4) / central(x, 2) ** 2 - 3,
    "geometricMean": lambda x: np.exp(np.log(x).mean(-1)),
    "max": lambda x: x.max(-1),
    "ratio": lambda x, y: x.sum(-1) / y.sum(-1),
    "weightedMean": lambda x, w: (x * w).sum(-1) / w.sum(-1),
    "covariance": covariance,
    "pearson": pearson,
    "rmse": lambda p, y: np.sqrt(((p - y) ** 2).mean(-1)),
    "r2": lambda p, y: 1 - ((p - y) ** 2).mean(-1) / y.var(-1),
    "precision": lambda p, y: (p * y).sum(-1) / p.sum(-1),
    "logLoss": lambda p, y: -np.log(np.where(y == 1, p, 1 - p)).mean(-1),
    "cohensD": lambda x, g: (
        ((x * g).sum(-1) / g.sum(-1) - (x * (1 - g)).sum(-1) / (1 - g).sum(-1))
        / np.sqrt(x.var(-1) - covariance(x, g) ** 2 / g.var(-1))
    ),
}

# Sums statistics as (features of the data, function of their means), for a loop that never stores a resample.
FUSED = {
    "mean": (lambda x: [x], lambda m: m[0]),
    "sum": (lambda x: [x * len(x)], lambda m: m[0]),
    "variance": (lambda x: [x, x * x], lambda m: m[1] - m[0] ** 2),
    "cv": (lambda x: [x, x * x], lambda m: np.sqrt(m[1] - m[0] ** 2) / m[0]),
    "kurtosis": (
        lambda x: [x, x * x, x**3, x**4],
        lambda m: (m[3] - 4 * m[0] * m[2] + 6 * m[0] ** 2 * m[1] - 3 * m[0] ** 4) / (m[1] - m[0] ** 2) ** 2 - 3,
    ),
    "geometricMean": (lambda x: [np.log(x)], lambda m: np.exp(m[0])),
    "ratio": (lambda x, y: [x, y], lambda m: m[0] / m[1]),
    "weightedMean": (lambda x, w: [x * w, w], lambda m: m[0] / m[1]),
    "covariance": (lambda x, y: [x, y, x * y], lambda m: m[2] - m[0] * m[1]),
    "pearson": (
        lambda x, y: [x, y, x * x, y * y, x * y],
        lambda m: (m[4] - m[0] * m[1]) / np.sqrt((m[2] - m[0] ** 2) * (m[3] - m[1] ** 2)),
    ),
    "rmse": (lambda p, y: [(p - y) ** 2], lambda m: np.sqrt(m[0])),
    "r2": (lambda p, y: [(p - y) ** 2, y, y * y], lambda m: 1 - m[0] / (m[2] - m[1] ** 2)),
    "precision": (lambda p, y: [p * y, p], lambda m: m[0] / m[1]),
    "logLoss": (lambda p, y: [-np.log(np.where(y == 1, p, 1 - p))], lambda m: m[0]),
}
