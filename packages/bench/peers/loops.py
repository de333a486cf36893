"""Numba loops, as someone who cares about speed would write them."""
from functools import cache

import numpy as np
from numba import njit


@njit
def one_mean(x):
    n, total = len(x), 0.0
    for _ in range(n):
        total += x[np.random.randint(n)]
    return total / n


@njit
def means(x, resamples):
    out = np.empty((1, resamples))
    for b in range(resamples):
        out[0, b] = one_mean(x)
    return out


@cache
def feature_means(k):
    """The loop for `k` features, written out: totals in an array would run several times slower than in variables."""
    names = range(k)
    totals = ", ".join(f"t{j}" for j in names)
    source = f"""
@njit
def one(rows):
    n = len(rows)
    {totals.replace(",", " =")} = 0.0
    for _ in range(n):
        i = np.random.randint(n)
        {"; ".join(f"t{j} += rows[i, {j}]" for j in names)}
    return {totals}

def loop(rows, resamples):
    out = np.empty(({k}, resamples))
    for b in range(resamples):
        {", ".join(f"out[{j}, b]" for j in names)} = one(rows)
    return out / len(rows)
"""
    scope = {"np": np, "njit": njit}
    exec(source, scope)
    return njit(scope["loop"])


def fused(features, resamples):
    if len(features) == 1:
        return means(features[0], resamples)
    return feature_means(len(features))(np.column_stack(features), resamples)


@njit
def gathered(x, statistic, resamples):
    n, out, drawn = len(x), np.empty(resamples), np.empty(len(x))
    for b in range(resamples):
        for i in range(n):
            drawn[i] = x[np.random.randint(n)]
        out[b] = statistic(drawn)
    return out


@njit
def blocks(x, length, starts, resamples):
    """`x` has its first `length` values repeated at the end."""
    n, out = len(x) - length, np.empty(resamples)
    for b in range(resamples):
        total = 0.0
        for done in range(0, n, length):
            start = np.random.randint(starts)
            for i in range(start, start + min(length, n - done)):
                total += x[i]
        out[b] = total / n
    return out


@njit
def stationary(x, length, resamples):
    n, out = len(x), np.empty(resamples)
    for b in range(resamples):
        total, left = 0.0, n
        while left > 0:
            at, run = np.random.randint(n), min(left, np.random.geometric(1 / length))
            left -= run
            for _ in range(run):
                total += x[at]
                at = at + 1 if at + 1 < n else 0
        out[b] = total / n
    return out


@njit
def calibration(x, resamples, inner):
    n, estimate, out, drawn = len(x), x.mean(), np.empty((2, resamples)), np.empty(len(x))
    for b in range(resamples):
        for i in range(n):
            drawn[i] = x[np.random.randint(n)]
        below = 0
        for _ in range(inner):
            below += one_mean(drawn) <= estimate
        out[0, b], out[1, b] = drawn.mean(), below / inner
    return out
