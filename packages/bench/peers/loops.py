"""Numba loops, as someone who cares about speed would write them."""
from functools import cache

import numpy as np
from numba import njit


@njit(inline="always")
def below(state, n):
    """Xorshift, then multiply and shift: several times quicker than `np.random.randint`."""
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    state ^= state << np.uint64(17)
    return state, (state >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)


@njit
def start():
    return np.uint64(np.random.randint(1, 2**62))


@njit
def total_of(x, draws, state):
    total = 0.0
    for _ in range(draws):
        state, i = below(state, len(x))
        total += x[i]
    return state, total


@njit
def means(x, resamples):
    return totals(x, np.full(resamples, len(x))).reshape(1, -1) / len(x)


@cache
def feature_means(k):
    """The loop for `k` features, written out: totals in an array would run several times slower than in variables."""
    names = range(k)
    totals = ", ".join(f"t{j}" for j in names)
    source = f"""
@njit
def one(rows, state):
    n = len(rows)
    {totals.replace(",", " =")} = 0.0
    for _ in range(n):
        state, i = below(state, n)
        {"; ".join(f"t{j} += rows[i, {j}]" for j in names)}
    return state, {totals}

def loop(rows, resamples):
    out, state = np.empty(({k}, resamples)), start()
    for b in range(resamples):
        state, {", ".join(f"out[{j}, b]" for j in names)} = one(rows, state)
    return out / len(rows)
"""
    scope = {"np": np, "njit": njit, "below": below, "start": start}
    exec(source, scope)
    return njit(scope["loop"])


def fused(features, resamples):
    if len(features) == 1:
        return means(features[0], resamples)
    return feature_means(len(features))(np.column_stack(features), resamples)


@njit
def totals(x, draws):
    out, state = np.empty(len(draws)), start()
    for b in range(len(draws)):
        state, out[b] = total_of(x, draws[b], state)
    return out


@njit
def stationary(running, length, resamples):
    """`running` has the running sums of the series, twice over."""
    n, out, scale, state = len(running) // 2, np.empty(resamples), 1 / np.log1p(-1 / length), start()
    for b in range(resamples):
        total, left = 0.0, n
        while left > 0:
            state, at = below(state, n)
            state, luck = below(state, 2**31)
            run = min(left, 1 + int(np.log((luck + 0.5) / 2**31) * scale))
            total += running[np.int64(at) + run] - running[at]
            left -= run
        out[b] = total / n
    return out


@njit
def counted(statistic, n, data, resamples):
    """A statistic of how often each of the sorted rows is drawn."""
    out, counts, state = np.empty(resamples), np.empty(n, np.int32), start()
    for b in range(resamples):
        counts[:] = 0
        for _ in range(n):
            state, i = below(state, n)
            counts[i] += 1
        out[b] = statistic(counts, data)
    return out


@njit
def auc(counts, label):
    lower = wins = 0
    for i in range(len(counts)):
        positives = counts[i] * label[i]
        wins += positives * lower
        lower += counts[i] - positives
    return wins / max(1, lower * (len(counts) - lower))


@njit
def spearman(counts, data):
    order, ranks = data
    n, lower, ties, products = len(counts), 0, 0, 0.0
    for i in range(n):
        count = counts[i]
        ranks[i] = lower + (count - n) / 2
        lower += count
        ties += count * count * count
    lower = 0
    for row in order:
        products += counts[row] * ranks[row] * (lower + (counts[row] - n) / 2)
        lower += counts[row]
    return 12 * products / max(1, n * n * n - ties)


@njit
def trimmed(counts, x):
    n = len(x)
    cut, before, total = n // 5, 0, 0.0
    for i in range(n):
        after = before + counts[i]
        total += max(0, min(after, n - cut) - max(before, cut)) * x[i]
        before = after
        if after >= n - cut:
            break
    return total / (n - 2 * cut)


@njit
def place(counts, rank):
    i, seen = 0, counts[0]
    while seen <= rank:
        i += 1
        seen += counts[i]
    return i


@njit
def quantile(counts, data):
    x, p = data
    return x[place(counts, int(p * (len(x) - 1)))]


@njit
def iqr(counts, x):
    return quantile(counts, (x, 0.75)) - quantile(counts, (x, 0.25))


@njit
def mad(counts, x):
    n = len(x)
    left = right = place(counts, n // 2)
    median, seen, distance = x[left], counts[left], 0.0
    while seen <= n // 2:
        if right == n - 1 or (left > 0 and median - x[left - 1] < x[right + 1] - median):
            left -= 1
            seen, distance = seen + counts[left], median - x[left]
        else:
            right += 1
            seen, distance = seen + counts[right], x[right] - median
    return distance


@njit
def survival_median(counts, data):
    time, event = data
    at_risk, alive = len(time), 1.0
    for i in range(len(time) - 1):
        alive *= 1 - counts[i] * event[i] / max(at_risk, 1)
        at_risk -= counts[i]
        if alive <= 0.5:
            return time[i]
    return time[-1]


@njit
def cluster_wins(label, cluster, count):
    """For rows in order of score: how often a positive of each cluster outscores a negative of each."""
    wins, lower = np.zeros((count, count)), np.zeros(count)
    for i in range(len(label)):
        if label[i]:
            wins[cluster[i]] += lower
        else:
            lower[cluster[i]] += 1
    return wins, lower


@njit
def calibration(x, resamples, inner):
    n, whole, out, drawn, state = len(x), x.sum(), np.empty((2, resamples)), np.empty(len(x)), start()
    for b in range(resamples):
        for i in range(n):
            state, row = below(state, n)
            drawn[i] = x[row]
        under = 0
        for _ in range(inner):
            state, total = total_of(drawn, n, state)
            under += total <= whole
        out[0, b], out[1, b] = drawn.mean(), under / inner
    return out
