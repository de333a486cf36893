"""Leaderboards in vectorised NumPy: the replicates, each score's interval, and the stepdown's rank sets."""
import numpy as np

from jobs import batches, ends, rng


def rank_sets(estimates, replicates):
    i, j = np.triu_indices(len(estimates), 1)
    centred = replicates - estimates
    covariance = np.cov(centred.T)
    errors = np.sqrt(covariance[i, i] + covariance[j, j] - 2 * covariance[i, j]) + 1e-300
    seen = np.abs(estimates[i] - estimates[j]) / errors
    left = np.arange(len(i))
    while len(left):
        a, b = i[left], j[left]
        parts = np.array_split(centred, max(1, len(centred) // 64))
        largest = np.concatenate([(np.abs(part[:, a] - part[:, b]) / errors[left]).max(axis=1) for part in parts])
        kept = seen[left] <= np.quantile(largest, 0.95)
        if kept.all():
            break
        left = left[kept]
    return left, ends(replicates)


def leaderboard(columns, _name):
    model, item, score = columns

    def run(batch, kind):
        def ranked(count):
            wide = np.zeros((int(item.max()) + 1, int(model.max()) + 1), kind)
            wide[item.astype(int), model.astype(int)] = score
            n = len(wide)
            blocks = []
            for at in range(0, count, batch):
                counts = [np.bincount(rows, minlength=n) for rows in rng.integers(n, size=(min(batch, count - at), n))]
                blocks.append(np.array(counts, kind) @ wide / n)
            return rank_sets(wide.mean(axis=0), np.concatenate(blocks))
        return ranked

    # Single precision is exact for counts of right answers, and close enough for other scores.
    return {"NumPy": [run(batch, kind) for batch in batches(int(item.max()) + 1)[1:] for kind in (np.float64, np.float32)]}


def battles(columns, _name):
    def fit(wins, strengths):
        games = wins + wins.T
        for _ in range(50):
            odds = np.exp(strengths)
            chances = odds[:, None] / (odds[:, None] + odds)
            expected = games * chances
            weights = expected * chances.T
            step = np.linalg.solve(np.diag(weights.sum(axis=1)) - weights + 1, (wins - expected).sum(axis=1))
            strengths = strengths + step
            if np.abs(step).max() < 1e-4:
                return strengths

    def ranked(count):
        a, b, winner = (column.astype(int) for column in columns)
        size = max(a.max(), b.max()) + 1
        wins = np.bincount(winner * size + a + b - winner, minlength=size * size)
        first = fit(wins.reshape(size, size), np.zeros(size))
        shares = wins / len(a)
        replicates = [fit(rng.multinomial(len(a), shares).reshape(size, size), first) for _ in range(count)]
        return rank_sets(first, np.array(replicates))

    return {"NumPy": [ranked]}


JOBS = {"leaderboard": leaderboard, "battles": battles}
