import type { DataSettings, StudySettings } from "./requests.js";

export interface Example {
  readonly label: string;
  readonly file: string;
  /** Default: that file of the manual's data. */
  readonly text?: string;
  readonly settings: Partial<DataSettings>;
}

const lines = (rows: string): string => `${rows.replaceAll(" ", "\n")}\n`;

/** The page credits their sources. */
export const EXAMPLES: readonly Example[] = [
  { label: "A mean", file: "aircondit.csv", settings: {} },
  {
    label: "A correlation",
    file: "law.csv",
    text: lines(
      "lsat,gpa 576,3.39 635,3.30 558,2.81 578,3.03 666,3.44 580,3.07 555,3.00 661,3.43 651,3.36 605,3.13 " +
        "653,3.12 575,2.74 545,2.76 572,2.88 594,2.96",
    ),
    settings: { statistic: "pearson" },
  },
  { label: "Groups", file: "warpbreaks.csv", settings: { by: "tension", methods: ["auto"] } },
  {
    label: "An A/B test",
    file: "visits.csv",
    settings: { task: "groups", columns: ["revenue"], group: "arm", cluster: "user", contrast: "lift" },
  },
  {
    label: "Survival",
    file: "remission.csv",
    settings: { task: "groups", statistic: "survival", typed: { parameter: "12" }, baseline: "control" },
  },
  {
    // The regression of `redeal demo`.
    label: "A regression",
    file: "diabetes.csv",
    settings: { task: "regress", target: "y", standardize: true, methods: ["percentile"], resamples: "19999" },
  },
  {
    label: "Counts",
    file: "warpbreaks.csv",
    settings: { task: "regress", model: "poissonRegression", formula: "breaks ~ wool + tension", exponentiate: true },
  },
];

export interface Preset {
  readonly label: string;
  /** What to look for. */
  readonly lesson: string;
  readonly settings: Pick<StudySettings, "statistic" | "population" | "n" | "methods">;
}

const USUAL = ["auto", "percentile", "basic", "bca", "studentized"] as const;

export const PRESETS: readonly Preset[] = [
  {
    label: "A skewed mean",
    lesson:
      "A small sample usually misses the long tail, so it looks both too low and too precise. The intervals that " +
      "studentize allow for that; the others leave the truth above them too often. Raise the resamples, and then the " +
      "sample size: only one of them helps.",
    settings: { statistic: "mean", population: "exponential(1)", n: "10", methods: USUAL },
  },
  {
    label: "A variance",
    lesson:
      "A variance depends on the tails more than a mean does. Raise the sample size, and see how slowly the gap closes.",
    settings: { statistic: "variance", population: "lognormal(0,0.5)", n: "20", methods: USUAL },
  },
  {
    label: "A 95th percentile",
    lesson:
      "Twenty values often all lie below the 95th percentile, and no resample can pass them. The default uses " +
      "order statistics, and leaves the upper end open until there is enough data to close it.",
    settings: {
      statistic: "quantile",
      population: "normal(0,1)",
      n: "20",
      methods: ["auto", "percentile", "basic", "bca"],
    },
  },
  {
    label: "A rare event",
    lesson:
      "A sample with no events resamples to an interval from 0 to 0. The default sees a proportion, and gives a " +
      "binomial interval.",
    settings: { statistic: "mean", population: "bernoulli(0.05)", n: "40", methods: ["auto", "percentile", "bca"] },
  },
  {
    label: "The maximum fails",
    lesson:
      "No resample can exceed the sample's maximum, which is always below the population's. The percentile and BCa " +
      "intervals never cover, however large the sample.",
    settings: { statistic: "max", population: "uniform(0,1)", n: "40", methods: ["percentile", "basic", "bca"] },
  },
  {
    label: "The maximum, cured",
    lesson:
      "The default knows that this is an extreme, and reaches past it by a multiple of the last gap in the data, " +
      "at the price of width. " +
      "Change the population to beta(1,2), whose density falls to zero at the end: only the default still comes close.",
    settings: { statistic: "max", population: "uniform(0,1)", n: "40", methods: ["auto", "percentile", "basic"] },
  },
];
