import * as redeal from "redeal";
import seedrandom from "seedrandom";
import { mean, quantile, sampleWithReplacement } from "simple-statistics";
import { type Columns, DATA } from "./bench-data.js";

/** One line of the benchmark, at each of its sizes. */
export interface Case {
  readonly name: string;
  readonly data: (n: number) => Columns;
  readonly sizes: readonly number[];
  /** The least ratio to the fastest peer that the project promises. */
  target(n: number): number;
  resamples(n: number): number;
  ours(data: Columns, resamples: number): unknown;
  /** The job in `peers/jobs.py`. `whole` is for a peer whose time is not linear in the resamples. */
  readonly peer?: { job: string; name: string; whole?: boolean };
  /** A peer in JavaScript. */
  script?(data: Columns, resamples: number): unknown;
}

const USUAL = [20, 1000, 100_000];
const ALL = [20, 100, 1000, 100_000, 10_000_000];

const usual = {
  sizes: USUAL,
  target: (): number => 2,
  resamples: (n: number): number => (n <= 1000 ? 9999 : n <= 1e5 ? 999 : 199),
};
const headline = { sizes: ALL, target: (n: number): number => (n < 1000 ? 2.5 : 3) };
const options = (resamples: number): redeal.BootstrapOptions => ({ interval: redeal.percentile(), resamples, seed: 1 });

function statistic(name: string, data: Case["data"], made: redeal.Statistic, more: Partial<Case> = {}): Case {
  const ours = (columns: Columns, count: number): unknown => redeal.bootstrap(columns, made, options(count));
  return { ...usual, name, data, ours, peer: { job: "statistic", name }, ...more };
}

function interval(name: string, peer: string, made: redeal.Interval, more: Partial<Case> = {}): Case {
  const ours = (columns: Columns, count: number): unknown =>
    redeal.bootstrap(columns, redeal.mean(), { ...options(count), interval: made });
  return { ...usual, name: `mean, ${name}`, data: DATA.one, ours, peer: { job: "interval", name: peer }, ...more };
}

function scheme(name: string, made: redeal.Scheme, data: Case["data"] = DATA.groups): Case {
  const ours = (columns: Columns, count: number): unknown =>
    redeal.bootstrap(columns, redeal.mean("x"), { ...options(count), scheme: made });
  return {
    ...usual,
    sizes: [100, 1000, 100_000],
    name: `mean, ${name} scheme`,
    data,
    ours,
    peer: { job: "scheme", name },
  };
}

function model(name: string, made: redeal.Regressor, least: number, more: Partial<Case> = {}): Case {
  return {
    name: `${name} with OOB, against refitting`,
    data: made.task === "classification" ? DATA.labelled : DATA.modelled,
    sizes: [442, 100_000],
    target: (n) => (n === 442 ? least : 2),
    resamples: (n) => (n === 442 ? 9999 : 199),
    ours: (columns, resamples) => redeal.regress(columns, { target: "y", model: made, resamples, seed: 1 }),
    peer: { job: "refit", name },
    ...more,
  };
}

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

const { one, two, scored, classified, groups, clusters } = DATA;
const factories = { ...redeal };
const ranks = { target: (): number => 10 };
const quantiles = { sizes: ALL, target: (): number => 8 };

/** Every case. Statistics and schemes use the percentile interval, which all the peers have. */
export const CASES: readonly Case[] = [
  statistic("mean", one, redeal.mean(), headline),
  model("ols", redeal.ols(), 100),
  model("ols", redeal.ols(), 1.5, {
    name: "ols with OOB, against vectorised code",
    target: () => 1.5,
    peer: { job: "least_squares", name: "" },
  }),
  statistic("variance", one, redeal.variance(), headline),
  statistic("ratio", two, redeal.ratio(), headline),
  {
    ...usual,
    ...headline,
    name: "two-group difference",
    data: groups,
    ours: (columns, count) => redeal.compare(columns, redeal.mean(), { ...options(count), group: "y" }),
    peer: { job: "difference", name: "" },
  },
  statistic("pearson", two, redeal.pearson(), { sizes: ALL }),
  statistic("median", one, redeal.median(), quantiles),
  statistic("quantile", one, redeal.quantile(0.95), quantiles),
  statistic("auc", scored, redeal.auc("x", "y"), ranks),
  statistic("spearman", two, redeal.spearman(), ranks),
  {
    ...usual,
    name: "a plain function",
    data: one,
    target: () => 15,
    ours: (columns, count) => redeal.bootstrap(columns, ownMean, options(count)),
    script: handWritten,
  },
  {
    name: "a coverage study",
    data: one,
    sizes: [20, 100, 1000],
    target: () => 4,
    resamples: () => 1000,
    ours: ({ x }, trials) =>
      redeal.coverage({ ...options(999), statistic: redeal.mean(), population: "lognormal(0,1)", n: x.length, trials }),
    peer: { job: "coverage", name: "" },
  },
  interval("BCa, against SciPy's", "scipyBca", redeal.bca(), {
    sizes: [30_000],
    target: () => 10,
    resamples: () => 9999,
    peer: { job: "interval", name: "scipyBca", whole: true },
  }),
  interval("BCa", "bca", redeal.bca(), { sizes: [...USUAL, 10_000_000] }),
  interval("basic", "basic", redeal.basic()),
  interval("normal", "normal", redeal.normal()),
  interval("studentized", "studentized", redeal.studentized()),
  interval("default, against a bootstrap-t", "studentized", redeal.auto()),
  interval("calibrated", "calibrated", redeal.calibrated({ inner: 100 }), { sizes: [20, 1000], resamples: () => 999 }),
  scheme("stratified", redeal.stratified("y")),
  scheme("cluster", redeal.cluster("y"), clusters),
  ...(["moving", "circular", "stationary"] as const).map((type) => scheme(type, redeal.blocks({ type, length: 10 }))),
  scheme("bayesian", redeal.bayesian()),
  scheme("poisson", redeal.poisson()),
  scheme("parametric", redeal.parametric("exponential")),
  model("ridge", redeal.ridge({ alpha: 1 }), 100),
  model("lasso", redeal.lasso({ alpha: 0.5 }), 20),
  model("elasticNet", redeal.elasticNet({ alpha: 0.5, l1Ratio: 0.5 }), 2),
  model("logistic", redeal.logistic(), 5),
  ...(["sum", "sd", "cv", "skewness", "kurtosis", "geometricMean", "iqr", "mad", "min", "max"] as const).map((name) =>
    statistic(name, one, factories[name]()),
  ),
  statistic("trimmedMean", one, redeal.trimmedMean(0.2)),
  ...(["weightedMean", "covariance", "rmse", "mae", "r2"] as const).map((name) =>
    statistic(name, two, factories[name]("x", "y")),
  ),
  ...(["accuracy", "precision", "recall", "f1"] as const).map((name) =>
    statistic(name, classified, factories[name]("x", "y")),
  ),
  ...(["brier", "logLoss"] as const).map((name) => statistic(name, scored, factories[name]("x", "y"))),
  statistic("cohensD", groups, redeal.cohensD("x", "y")),
];
