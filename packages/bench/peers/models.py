"""Regressions, vectorised over resamples so that BLAS does the work, or refitted by a lean scikit-learn loop."""
import numpy as np
import sklearn
from sklearn import linear_model

from jobs import batched, batches, ends, rng
from shaped import multinomial

sklearn.set_config(assume_finite=True, skip_parameter_validation=True)

MODELS = {
    "ols": linear_model.LinearRegression,
    "ridge": lambda: linear_model.Ridge(alpha=1),
    "lasso": lambda: linear_model.Lasso(alpha=0.5),
    "logistic": lambda: linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", warm_start=True),
}


def refit(columns, name):
    x, y = np.column_stack(columns[:-1]), columns[-1]
    n, model = len(y), MODELS[name]()

    def one():
        rows = rng.integers(n, size=n)
        out = np.bincount(rows, minlength=n) == 0
        slopes = model.fit(x[rows], y[rows]).coef_.ravel()
        return np.r_[model.intercept_, slopes, ((x[out] @ slopes + model.intercept_ - y[out]) ** 2).mean()]

    return {"scikit-learn": [lambda count: ends(np.array([one() for _ in range(count)]))]}


def with_ones(columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def counts(n, count):
    rows = rng.integers(n, size=(count, n)) + n * np.arange(count)[:, None]
    return np.bincount(rows.ravel(), minlength=count * n).reshape(count, n).astype(float)


def solved(gram):
    return np.linalg.solve(gram[:, :-1, :-1], gram[:, :-1, -1:])[..., 0]


def least_squares(columns, oob):
    n, size = len(columns[0]), len(columns) + 1
    i, j = np.triu_indices(size)

    def run(way):
        def timed(resamples):
            both = with_ones(columns)
            products = both[:, i] * both[:, j]

            def block(count):
                weights, gram = counts(n, count), np.empty((count, size, size))
                gram[:, i, j] = gram[:, j, i] = weights @ products
                beta = solved(gram)
                if not oob:
                    return beta
                out = weights == 0
                return np.column_stack([beta, ((beta @ both[:, :-1].T - columns[-1]) ** 2 * out).sum(-1) / out.sum(-1)])

            return batched(n, block)[way](resamples)
        return timed

    return {"NumPy": [run(way) for way in range(len(batches(n)))]}


def clustered(columns, oob):
    def run(count):
        codes = columns[-1].astype(np.intp)
        parts = np.split(with_ones(columns[:-1])[np.argsort(codes.astype(np.int16), kind="stable")], np.bincount(codes).cumsum()[:-1])
        grams = np.array([(part.T @ part).ravel() for part in parts])
        weights, size = counts(len(parts), count), len(columns)
        beta = solved((weights @ grams).reshape(count, size, size))
        if not oob:
            return ends(beta)
        left, error = ((weights == 0) @ grams).reshape(count, size, size), np.column_stack([beta, -np.ones(count)])
        return ends(np.column_stack([beta, np.einsum("rij,ri,rj->r", left, error, error) / left[:, 0, 0]]))

    return {"NumPy": [run]}


def fit(columns):
    x = np.array([np.ones(len(columns[0])), *columns[:-1]])
    inverse = np.linalg.inv(x @ x.T)
    beta = inverse @ (x @ columns[-1])
    return x, inverse, beta, columns[-1] - beta @ x


def wild(columns, _):
    def run(count):
        x, inverse, beta, errors = fit(columns[:-1])
        codes = columns[-1].astype(np.intp)
        scores = inverse @ np.array([np.bincount(codes, row) for row in x * errors])
        return ends(beta + (2.0 * rng.integers(2, size=(count, scores.shape[1]), dtype=np.int8) - 1) @ scores.T)

    return {"NumPy": [run]}


def residual(columns, _):
    x, inverse, beta, errors = fit(columns)
    n, hat = len(errors), (inverse @ x).T
    return {"NumPy": batched(n, lambda count: beta + errors[rng.integers(n, size=(count, n))] @ hat)}


def grouped_logistic(columns, _):
    def run(count):
        shape = [int(column.max()) + 1 for column in columns]
        cells = np.bincount(np.ravel_multi_index([column.astype(np.intp) for column in columns], shape), minlength=np.prod(shape))
        x = with_ones(np.indices(shape[:-1]).reshape(len(shape) - 1, -1))
        products = (x[:, :, None] * x[:, None, :]).reshape(len(x), -1)

        def newton(drawn, beta, steps):
            hits, trials = drawn[:, 1::2], drawn[:, ::2] + drawn[:, 1::2]
            for _ in range(steps):
                p = 1 / (1 + np.exp(-beta @ x.T))
                information = ((trials * p * (1 - p)) @ products).reshape(len(drawn), len(shape), len(shape))
                beta = beta + np.linalg.solve(information, ((hits - trials * p) @ x)[..., None])[..., 0]
            return beta

        return ends(newton(multinomial(cells, count), newton(cells[None], np.zeros((1, len(shape))), 8), 3))

    return {"NumPy": [run]}


JOBS = {job.__name__: job for job in (refit, least_squares, clustered, wild, residual, grouped_logistic)}
