"""Writes permutation.json: SciPy's answers to the statistical cases of its own TestPermutationTest.

The data are simulated, or are the few numbers printed in those cases. Run it from this folder: python permutation.py
"""
import json
import warnings

import numpy as np
from scipy import stats

warnings.simplefilter("ignore")
rng = np.random.default_rng(1)
SIDES = ("less", "greater", "two-sided")
normal = lambda n, loc=0, scale=1: rng.normal(loc, scale, n).round(3)
cases = {}


def case(name, data, statistic, kind="independent", known=None):
    """`known` gives the p-value of SciPy's own exact test for an alternative, which the permutation test must equal."""
    run = lambda side: stats.permutation_test(
        data, statistic, permutation_type=kind, vectorized=False, n_resamples=np.inf, alternative=side
    )
    found = run("two-sided")
    null, seen = found.null_distribution, found.statistic
    p = {side: float(run(side).pvalue) for side in SIDES[:2]} | {"two-sided": float(found.pvalue)}
    for side, value in (known or {}).items():
        assert abs(p[side] - value) < 1e-9, (name, side)
    cases[name] = dict(data=[np.asarray(x).tolist() for x in data], statistic=float(seen), p=p, count=len(null),
                       mean=float(null.mean()), sd=float(null.std()))


each = lambda test: {side: test(side).pvalue for side in SIDES}
x, y = normal(4), normal(5, 1, 3)
case("ks", (x, y), lambda x, y: stats.ks_2samp(x, y, method="asymp").statistic,
     known={"greater": stats.ks_2samp(x, y, method="exact").pvalue})
ansari = lambda x, y: stats.ansari(x, y).statistic
case("ansari", (x, y), ansari, known={"two-sided": stats.ansari(x, y).pvalue})
case("mannWhitney", (x, y), lambda x, y: stats.mannwhitneyu(x, y, method="asymptotic").statistic,
     known=each(lambda side: stats.mannwhitneyu(x, y, alternative=side)))
case("cramerVonMises", (x, y), lambda x, y: stats.cramervonmises_2samp(x, y, method="asymptotic").statistic,
     known={"greater": stats.cramervonmises_2samp(x, y, method="exact").pvalue})
case("difference", (x, y), lambda x, y: y.mean() - x.mean())
case("welch", (x, y), lambda x, y: stats.ttest_ind(y, x, equal_var=False).statistic)
three = (normal(3), normal(3, 1), normal(2, 2))
case("kruskal", three, lambda *groups: stats.kruskal(*groups).statistic)
case("anova", three, lambda *groups: stats.f_oneway(*groups).statistic)
case("welchAnova", three, lambda *groups: stats.f_oneway(*groups, equal_var=False).statistic)
case("ties1", ([1, 2, 3, 4], [1.5, 2, 2.5]), ansari, known={"less": 0.2})
case("ties2", ([111, 107, 100, 99, 102, 106, 109, 108], [107, 108, 106, 98, 105, 103, 110, 105, 104]), ansari,
     known={"less": 0.1555738379})

x, y = normal(6, 0.7), normal(6)
signed_rank = lambda z: stats.wilcoxon(z, alternative="less").statistic
exact = each(lambda side: stats.wilcoxon(x, y, alternative=side))
case("wilcoxonPairs", (x, y), lambda x, y: signed_rank(x - y), "samples", exact)
case("wilcoxonSigns", (x - y,), signed_rank, "samples", exact)
case("pairedMean", (x, y), lambda x, y: (y - x).mean(), "samples")
case("signedMean", (x,), np.mean, "samples")
signs = rng.choice([-1.0, 1.0], 10)
case("binomial", (signs,), lambda z: np.sum(z > 0), "samples",
     each(lambda side: stats.binomtest(int(np.sum(signs > 0)), 10, alternative=side)))
ranks = stats.rankdata(rng.random((4, 3)) + [0, 0.2, 0.4], axis=1)
case("page", tuple(ranks.T), lambda *columns: sum((j + 1) * c.sum() for j, c in enumerate(columns)), "samples",
     {"greater": stats.page_trend_test(ranks, ranked=True, method="exact").pvalue})


def association(name, x, y, statistic, known=None):
    case(name, (y,), lambda y: statistic(x, y), "pairings", known)
    cases[name]["data"].insert(0, np.asarray(x).tolist())


x = normal(6)
y = (x + normal(6)).round(3)
pearson = lambda x, y: stats.pearsonr(x, y).statistic
association("kendall", x, y, lambda x, y: stats.kendalltau(x, y).statistic,
            each(lambda side: stats.kendalltau(x, y, method="exact", alternative=side)))
association("pearson", x, y, pearson)
association("spearman", [1.76405235, 0.40015721, 0.97873798, 2.2408932, 1.86755799, -0.97727788],
            [2.71414076, 0.2488, 0.87551913, 2.6514917, 2.01160156, 0.47699563],
            lambda x, y: stats.spearmanr(x, y).statistic, {"two-sided": 0.1027777777778})
x, y = np.array([1, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 0, 1, 0, 0, 0])
table = stats.contingency.crosstab(x, y).count
association("fisher", x, y, lambda x, y: np.sum(x * y),
            {side: stats.fisher_exact(table, alternative=side).pvalue for side in SIDES[:2]})
association("rounding", [1, 2, 4, 3], [2, 4, 6, 8], pearson, {"two-sided": 1 / 3})

with open("permutation.json", "w") as file:
    json.dump(cases, file)
