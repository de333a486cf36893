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

/** The ways to settle what a file leaves open, under the names that the reader's messages use. "" is "detect". */
export const READING = {
  missing: { label: "Missing values (--missing)", choices: ["error", "drop"] },
  header: { label: "First row (--header)", choices: ["", "names", "data"] },
  units: { label: "Second row (--units)", choices: ["", "units", "data"] },
  quotes: { label: "Quotes (--quotes)", choices: ["", "enclose cells", "are text"] },
  delimiter: { label: "Delimiter (--delimiter)", choices: ["", "comma", "semicolon", "tab", "space", "none"] },
  decimal: { label: "Decimal mark (--decimal)", choices: ["", "point", "comma"] },
  spellings: { label: "Spellings of a class (--spellings)", choices: ["", "merge", "keep"] },
  totals: { label: "Rows of totals (--totals)", choices: ["", "drop", "keep"] },
} as const;
