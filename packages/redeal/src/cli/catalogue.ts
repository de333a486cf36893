// The built-in plugins by their kebab-case names. It is only data, so that a command loads just the packages it names.
import type { ColumnRequest } from "@redeal/io";

/** A built-in plugin. Its factory is the export of the same name in camel case. */
export interface Entry {
  /** Its package, after `@redeal/`. */
  readonly from: string;
  /** What may follow the colon: the factory's options, by name or in this order. */
  readonly options?: readonly string[];
}

/** A built-in statistic. */
export interface StatisticEntry extends Entry {
  /** Its columns in order: what each is called in help, and how it is read. */
  readonly reads: Readonly<Record<string, ColumnRequest["type"]>>;
  /** An example of the number that it needs after the colon, and whether it takes a list of them. */
  readonly argument?: { readonly example: number; readonly several?: boolean };
  /** The flag that names one of its labels. */
  readonly label?: "positive" | "baseline";
}

function each<T>(names: string, entry: T): Record<string, T> {
  return Object.fromEntries(names.split(" ").map((name) => [name, entry]));
}

const reading = (reads: StatisticEntry["reads"], more?: Partial<StatisticEntry>): StatisticEntry => ({
  from: "statistics",
  reads,
  ...more,
});

const VALUE = { value: "number" } as const;
const CLASSES = { prediction: "class", truth: "class" } as const;

/** The names that `--stat` takes. */
export const STATISTICS: Readonly<Record<string, StatisticEntry>> = {
  ...each("mean sum geometric-mean median min max", reading(VALUE)),
  quantile: reading(VALUE, { argument: { example: 0.95, several: true } }),
  "trimmed-mean": reading(VALUE, { argument: { example: 0.1 } }),
  ...each("variance sd cv coefficient-of-variation iqr mad skewness kurtosis", reading(VALUE)),
  ...each("pearson spearman covariance", reading({ x: "number", y: "number" })),
  ratio: reading({ numerator: "number", denominator: "number" }),
  "weighted-mean": reading({ value: "number", weight: "number" }),
  "cohens-d": reading({ value: "number", group: "label" }, { label: "baseline" }),
  ...each("rmse mae r2", reading({ prediction: "number", truth: "number" })),
  accuracy: reading(CLASSES),
  ...each("precision recall f1", reading(CLASSES, { label: "positive" })),
  ...each("auc log-loss brier", reading({ score: "number", truth: "class" }, { label: "positive" })),
};

/** The names that `--interval` takes. */
export const INTERVALS: Readonly<Record<string, Entry>> = {
  auto: { from: "auto" },
  percentile: { from: "percentile" },
  basic: { from: "basic" },
  bca: { from: "bca" },
  normal: { from: "studentized", options: ["correct-bias"] },
  studentized: { from: "studentized", options: ["standard-error", "inner", "scale"] },
  calibrated: { from: "calibrated", options: ["inner"] },
  ...each("order-statistic endpoint", { from: "nonsmooth" }),
  binomial: { from: "nonsmooth", options: ["method"] },
  ...each("subsampling m-out-of-n", { from: "nonsmooth", options: ["size", "rate"] }),
};

/** The names that `--model` takes. */
export const MODELS: Readonly<Record<string, Entry>> = {
  ols: { from: "regression" },
  ...each("ridge lasso", { from: "regression", options: ["alpha"] }),
  "elastic-net": { from: "regression", options: ["alpha", "l1-ratio"] },
  logistic: { from: "regression" },
};

/** The flags that describe a design. */
export type DesignFlag = "cluster" | "strata" | "nested" | "block" | "blockType";

/** A built-in scheme. */
export interface SchemeEntry extends Entry {
  /** The flags that it uses, and the one that it cannot do without. */
  readonly uses?: readonly DesignFlag[];
  readonly needs?: "cluster" | "strata";
}

/** The names that `--scheme` takes. */
export const SCHEMES: Readonly<Record<string, SchemeEntry>> = {
  iid: { from: "core" },
  cluster: { from: "schemes", uses: ["cluster", "strata", "nested"], needs: "cluster" },
  stratified: { from: "schemes", uses: ["strata"], needs: "strata" },
  blocks: { from: "schemes", uses: ["block", "blockType"] },
  bayesian: { from: "schemes", uses: ["cluster", "strata", "nested"] },
  poisson: { from: "schemes", uses: ["cluster"] },
  parametric: { from: "schemes", options: ["family"] },
  residual: { from: "regression" },
  wild: { from: "regression", uses: ["cluster"], options: ["weights"] },
};
