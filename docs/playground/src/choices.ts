// What the menus offer, besides plugins.

/** The populations for a statistic of one column, and of two, as `parsePopulation` reads them. */
export const POPULATIONS: Readonly<Record<number, readonly string[]>> = {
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

export const TASKS = {
  estimate: "Estimate a statistic",
  groups: "Compare groups of rows",
  paired: "Compare two columns",
  regress: "Fit a regression",
} as const;

/**
 * The reader's options: each with what its choices do, or with none if it is typed. A choice's words serve its menu and
 * the button that a message offers.
 */
export const READING: Readonly<Record<string, Readonly<Record<string, string>> | undefined>> = {
  missing: { drop: "Leave these rows out" },
  header: { true: "Read it as names", false: "Read it as data" },
  units: { true: "Skip the units" },
  quotes: { true: "Quotes enclose cells", false: "Quotes are text" },
  delimiter: {
    comma: "Split at commas",
    semicolon: "Split at semicolons",
    tab: "Split at tabs",
    space: "Split at spaces",
    none: "Do not split lines",
  },
  decimal: { point: "Decimal point", comma: "Decimal comma" },
  spellings: { merge: "Merge spellings", keep: "Keep them apart" },
  totals: { drop: "Leave totals out", keep: "Keep them as data" },
  skip: undefined,
  where: undefined,
  map: undefined,
  na: undefined,
  path: undefined,
  explode: undefined,
};

/** What each option's control is called, there and in messages. A plugin's options go by their own names. */
const LABELS: Readonly<Record<string, string>> = {
  missing: "Missing values",
  header: "First row",
  units: "Second row",
  decimal: "Decimal mark",
  totals: "Rows of totals",
  skip: "Lines to skip",
  where: "Keep rows where",
  map: "Text stands for",
  na: "Text for missing",
  path: "Path in JSON",
  explode: "List in JSON",
  by: "For each",
  id: "Pair rows by",
  cluster: "Resample whole",
  exponentiate: "Show as ratios",
  n: "Sample size",
};

export const labelOf = (option: string): string =>
  Object.hasOwn(LABELS, option) ? LABELS[option] : option[0].toUpperCase() + option.slice(1);
