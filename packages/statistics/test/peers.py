"""Writes peers.json: each statistic by SciPy, NumPy or scikit-learn, on the data and on three resamples."""

import json
from pathlib import Path

import numpy as np
import scipy
import sklearn
from scipy import stats
from sklearn import metrics

rng = np.random.default_rng(1)
n = 60
x = rng.lognormal(1, 0.8, n).round(1)
label = (rng.random(n) < 0.4).astype(int)
score = np.clip(0.35 + 0.25 * label + rng.normal(0, 0.25, n), 0, 1).round(1)
data = {
    "x": x,
    "y": (x + rng.exponential(2, n)).round(1),
    "label": label,
    "score": score,
    "guess": (score > 0.5).astype(int),
}


def cohens_d(x, label):
    return stats.ttest_ind(x[label == 1], x[label == 0]).statistic * np.sqrt(1 / label.sum() + 1 / (1 - label).sum())


def values(x, y, label, score, guess):
    return {
        "mean": x.mean(),
        "sum": x.sum(),
        "weightedMean": np.average(x, weights=y),
        "trimmedMean": stats.trim_mean(x, 0.12),
        "geometricMean": stats.gmean(x),
        "median": np.median(x),
        "quantile": np.quantile(x, 0.9),
        "min": x.min(),
        "max": x.max(),
        "variance": x.var(ddof=1),
        "sd": x.std(ddof=1),
        "iqr": stats.iqr(x),
        "mad": stats.median_abs_deviation(x),
        "cv": stats.variation(x, ddof=1),
        "skewness": stats.skew(x),
        "kurtosis": stats.kurtosis(x),
        "ratio": x.sum() / y.sum(),
        "covariance": np.cov(x, y)[0, 1],
        "pearson": stats.pearsonr(x, y).statistic,
        "spearman": stats.spearmanr(x, y).statistic,
        "cohensD": cohens_d(x, label),
        "rmse": metrics.root_mean_squared_error(y, x),
        "mae": metrics.mean_absolute_error(y, x),
        "r2": metrics.r2_score(y, x),
        "accuracy": metrics.accuracy_score(label, guess),
        "precision": metrics.precision_score(label, guess),
        "recall": metrics.recall_score(label, guess),
        "f1": metrics.f1_score(label, guess),
        "auc": metrics.roc_auc_score(label, score),
        "logLoss": metrics.log_loss(label, score),
        "brier": metrics.brier_score_loss(label, score),
        "macroF1": metrics.f1_score(label, guess, average="macro"),
        "weightedPrecision": metrics.precision_score(label, guess, average="weighted"),
        "kappa": metrics.cohen_kappa_score(label, guess),
        "mcc": metrics.matthews_corrcoef(label, guess),
        "averagePrecision": metrics.average_precision_score(label, score),
        "winsorizedMean": stats.mstats.winsorize(x, (0.12, 0.12)).mean(),
        "kendall": stats.kendalltau(x, y).statistic,
        "gini": np.abs(x[:, None] - x).mean() / (2 * x.mean()),
    }


resamples = rng.integers(0, n, (3, n))
runs = [values(**{name: column[rows] for name, column in data.items()}) for rows in [np.arange(n), *resamples]]
result = {
    "peers": f"SciPy {scipy.__version__}, NumPy {np.__version__}, scikit-learn {sklearn.__version__}",
    "data": {name: column.tolist() for name, column in data.items()},
    "resamples": resamples.tolist(),
    "values": {name: [float(run[name]) for run in runs] for name in runs[0]},
}
Path(__file__).with_name("peers.json").write_text(json.dumps(result))
