import * as redeal from "redeal";
import seedrandom from "seedrandom";
import { mean, quantile, sampleWithReplacement } from "simple-statistics";
import { type Case, fitting, on } from "./bench-case.js";
import { type Columns, DATA } from "./bench-data.js";

const { one, two, scored, classified, groups, counts, ratings, revenue, panel } = DATA;

/** A case at several sizes. Past 10,000 rows it has 999 resamples. */
function sized(sizes: readonly number[], job: Omit<Case, "rows">): Case[] {
  return sizes.map((rows) => ({ resamples: rows > 10_000 ? 999 : 9999, ...job, rows }));
}

const statistic = (name: string, data: Case["data"], made: redeal.Statistic, sizes = [20, 1000]): Case[] =>
  sized(sizes, { name, data, ours: on(made), peer: ["statistic", name] });

const ranked = (name: string, data: Case["data"], made: redeal.Statistic, sizes = [20, 100_000]): Case[] =>
  sized(sizes, { name, data, ours: on(made), peer: ["ranks", name], target: 2 });

const interval = (name: string, made: redeal.Interval): Case[] =>
  sized([20, 1000], {
    name: `mean, ${name}`,
    data: one,
    ours: on(redeal.mean(), { interval: made }),
    peer: ["interval", name],
  });

const scheme = (name: string, made: redeal.Scheme): Case[] =>
  sized([100, 10_000], {
    name: `mean, ${name} scheme`,
    data: groups,
    ours: on(redeal.mean("x"), { scheme: made }),
    peer: ["scheme", name],
  });

const model = (name: string, made: redeal.Regressor): Case => ({
  name: `${name} with out-of-bag error, against refitting`,
  data: made.task === "classification" ? DATA.labelled : DATA.modelled,
  rows: 442,
  ours: fitting(made),
  peer: ["refit", name],
});

function ownMean(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total / values.length;
}

function handWritten({ x }: Columns, resamples: number): unknown {
  const [values, random] = [Array.from(x), seedrandom("1")];
  const means = Array.from({ length: resamples }, () => mean(sampleWithReplacement(values, values.length, random)));
  return quantile(means, [0.025, 0.975]);
}

/** Scores of 50 models as long data, which `score` makes from a uniform number and the model's chance on the item. */
const scoresBy =
  (score: (luck: number, chance: number) => number) =>
  (n: number): Columns => {
    const { x: ease } = DATA.scored(n / 50);
    const luck = DATA.scored(n + 1).x.subarray(1);
    const [model, item] = [luck.map((_, i) => i % 50), luck.map((_, i) => Math.floor(i / 50))];
    return { model, item, score: model.map((k, i) => score(luck[i], 0.2 + 0.5 * ease[item[i]] + k / 200)) };
  };

/** Battles among 100 players, whose winner is named. */
function battles(n: number): Columns {
  const { x } = DATA.scored(3 * n);
  const a = x.slice(0, n).map((u) => Math.floor(100 * u));
  const b = a.map((first, i) => (first + 1 + Math.floor(99 * x[n + i])) % 100);
  return { a, b, winner: a.map((first, i) => (x[2 * n + i] * (1 + Math.exp((b[i] - first) / 50)) < 1 ? first : b[i])) };
}

const factories = { ...redeal };
const drawn = on(redeal.mean(), { interval: redeal.percentile() });
const slopes = redeal.coefficients({ target: "y" });

/** Every other statistic, interval, scheme and model. */
export const MORE: readonly Case[] = [
  ...statistic("mean", one, redeal.mean(), [20, 100_000]),
  ...sized([20, 100_000], { name: "mean, percentile", data: one, ours: drawn, peer: ["statistic", "mean"] }),
  { name: "mean of counts, percentile", data: counts, rows: 250_000, ours: drawn, peer: ["tied", "mean"] },
  { name: "mean of revenue, percentile", data: revenue, rows: 200_000, ours: drawn, peer: ["sparse"], target: 3 },
  { name: "spearman of ratings", data: ratings, rows: 100_000, ours: on(redeal.spearman()), peer: ["crosstab"] },
  ...sized([20, 1000], {
    name: "difference of two means",
    data: groups,
    ours: (data, options) => redeal.compare(data, redeal.mean(), { ...options, group: "y" }),
    peer: ["difference"],
  }),
  ...statistic("variance", one, redeal.variance(), [20, 1000, 100_000]),
  ...statistic("ratio", two, redeal.ratio(), [20, 1000, 100_000]),
  ...statistic("pearson", two, redeal.pearson(), [20, 100_000]),
  ...(["sum", "cv", "kurtosis", "geometricMean", "max"] as const).flatMap((name) =>
    statistic(name, one, factories[name]()),
  ),
  ...(["weightedMean", "covariance", "rmse", "r2"] as const).flatMap((name) =>
    statistic(name, two, factories[name]("x", "y")),
  ),
  ...statistic("precision", classified, redeal.precision("x", "y")),
  ...statistic("logLoss", scored, redeal.logLoss("x", "y")),
  ...statistic("cohensD", groups, redeal.cohensD("x", "y")),
  ...ranked("median", one, redeal.median()),
  ...ranked("iqr", one, redeal.iqr()),
  ...ranked("mad", one, redeal.mad()),
  ...ranked("trimmedMean", one, redeal.trimmedMean(0.2)),
  ...ranked("auc", scored, redeal.auc("x", "y")),
  ...ranked("spearman", two, redeal.spearman()),
  {
    name: "auc, 20 clusters",
    data: DATA.scoredClusters,
    rows: 100_000,
    ours: on(redeal.auc("x", "y"), { scheme: redeal.cluster("id") }),
    peer: ["clustered_auc"],
  },
  ...sized([20, 1000], { name: "a plain function", data: one, ours: on(ownMean), script: handWritten }),
  ...interval("bca", redeal.bca()),
  ...interval("studentized", redeal.studentized()),
  ...interval("calibrated", redeal.calibrated({ inner: 100 })).map((job) => ({ ...job, resamples: 999 })),
  ...scheme("stratified", redeal.stratified("y")),
  ...(["circular", "stationary"] as const).flatMap((type) => scheme(type, redeal.blocks({ type, length: 10 }))),
  ...scheme("bayesian", redeal.bayesian()),
  ...scheme("poisson", redeal.poisson()),
  ...scheme("parametric", redeal.parametric("exponential")),
  {
    name: "least squares with out-of-bag error",
    data: DATA.modelled,
    rows: 100_000,
    resamples: 199,
    ours: fitting(redeal.ols()),
    peer: ["least_squares", "oob"],
    target: 1.2,
  },
  {
    name: "least squares with out-of-bag error, 60 clusters",
    data: panel,
    rows: 60_000,
    ours: fitting(redeal.ols(), redeal.cluster("id")),
    peer: ["clustered", "oob"],
  },
  {
    name: "least squares, residual scheme",
    data: DATA.wide,
    rows: 3000,
    ours: on(slopes, { scheme: redeal.residual() }),
    peer: ["residual"],
  },
  model("ols", redeal.ols()),
  model("ridge", redeal.ridge({ alpha: 1 })),
  model("lasso", redeal.lasso({ alpha: 0.5 })),
  model("logistic", redeal.logistic()),
  ...sized([200, 5000], {
    name: "Poisson regression, 6 predictors",
    data: DATA.claims,
    ours: on(redeal.coefficients({ target: "y", model: redeal.poissonRegression() })),
    peer: ["R", "glm.fit"],
    target: 10,
  }),
  ...sized([200, 5000], {
    name: "median regression, 3 predictors",
    data: DATA.narrow,
    ours: on(redeal.coefficients({ target: "y", model: redeal.quantileRegression(0.5) })),
    peer: ["R", "boot.rq"],
    target: 2,
  }),
  {
    name: "1,000 absorbed levels in 50 clusters",
    data: DATA.firms,
    rows: 100_000,
    ours: (data, options) =>
      redeal.regress(data, { ...options, target: "y", absorb: ["firm"], scheme: redeal.cluster("state") }),
    peer: ["R", "feols"],
    target: 1,
  },
  ...sized([200, 5000], {
    name: "median survival",
    data: DATA.censored,
    ours: on(redeal.survivalMedian("x", "y")),
    peer: ["ranks", "survival"],
  }),
  {
    name: "a coverage study of 1,000 trials",
    data: one,
    rows: 100,
    resamples: 1000,
    ours: ({ x }, { resamples: trials, seed }) =>
      redeal.coverage({
        statistic: redeal.mean(),
        population: "lognormal(0,1)",
        n: x.length,
        trials,
        resamples: 999,
        seed,
      }),
    peer: ["coverage"],
  },
  ...Object.entries({
    "right or wrong": scoresBy((luck, chance) => Number(luck < chance)),
    continuous: scoresBy((luck, chance) => chance + luck),
  }).map(
    ([kind, data]): Case => ({
      name: `ranks of 50 models on 10,000 items, ${kind}`,
      data,
      rows: 500_000,
      ours: (long, options) => redeal.rank(long, redeal.mean("score"), { ...options, group: "model", id: "item" }),
      peer: ["leaderboard"],
    }),
  ),
  {
    name: "ranks of 100 players from battles",
    data: battles,
    rows: 1_000_000,
    ours: (data, options) => redeal.rank(data, { ...options, battles: ["a", "b", "winner"] }),
    peer: ["battles"],
    target: 2,
  },
];
