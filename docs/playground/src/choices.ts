// What the menus offer. Only names are here, so that the page does not load what only the worker runs.

/** Each statistic's label, and the role of each column that it reads. */
export const STATISTICS = {
  mean: { label: "Mean", roles: ["Column"] },
  median: { label: "Median", roles: ["Column"] },
  trimmedMean: { label: "Trimmed mean (20%)", roles: ["Column"] },
  variance: { label: "Variance", roles: ["Column"] },
  sd: { label: "Standard deviation", roles: ["Column"] },
  p95: { label: "95th percentile", roles: ["Column"] },
  max: { label: "Maximum", roles: ["Column"] },
  pearson: { label: "Pearson correlation", roles: ["First column", "Second column"] },
  spearman: { label: "Spearman correlation", roles: ["First column", "Second column"] },
  ratio: { label: "Ratio of means", roles: ["Numerator", "Denominator"] },
} as const;

export type StatisticName = keyof typeof STATISTICS;

export const METHODS = [
  "auto",
  "percentile",
  "basic",
  "bca",
  "studentized",
  "calibrated",
  "subsampling",
  "endpoint",
] as const;

export type MethodName = (typeof METHODS)[number];

/** The populations for a statistic of one column, and of two, as `parsePopulation` reads them. */
export const POPULATIONS: Readonly<Record<1 | 2, readonly string[]>> = {
  1: [
    "normal(0,1)",
    "exponential(1)",
    "lognormal(0,0.5)",
    "lognormal(0,1)",
    "t(5)",
    "pareto(2.5)",
    "uniform(0,1)",
    "beta(1,2)",
    "bernoulli(0.05)",
  ],
  2: ["bivariate-lognormal(0.5)", "bivariate-normal(0.5)", "bivariate-exponential"],
};

export const LEVELS = ["0.8", "0.9", "0.95", "0.99"] as const;

/** The ways to settle what a file leaves open, under the names that the reader's messages use. "" is "detect". */
export const READING = {
  missing: { label: "Missing values (--missing)", choices: ["error", "drop"] },
  header: { label: "First row (--header)", choices: ["", "names", "data"] },
  units: { label: "Second row (--units)", choices: ["", "units", "data"] },
  quotes: { label: "Quotes (--quotes)", choices: ["", "enclose cells", "are text"] },
  delimiter: { label: "Delimiter (--delimiter)", choices: ["", "comma", "semicolon", "tab", "space", "none"] },
  decimal: { label: "Decimal mark (--decimal)", choices: ["", "point", "comma"] },
  totals: { label: "Rows of totals (--totals)", choices: ["", "drop", "keep"] },
} as const;
