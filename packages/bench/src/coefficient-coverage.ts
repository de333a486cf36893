// Prints how often candidate 95% intervals cover a slope: the tables of docs/guide/coefficients.md.
// Usage: npx tsx packages/bench/src/coefficient-coverage.ts [trials]
import {
  bca,
  bootstrap,
  cluster,
  coefficientInterval,
  coefficients,
  logistic,
  ols,
  percentile,
  type Regressor,
  studentized,
  type TermResult,
  wild,
} from "redeal";
import { isRedealError, keyOf, Random } from "redeal/core";

interface Cell {
  readonly n: number;
  readonly predictors: number;
  readonly skewed?: boolean;
  readonly unequal?: boolean;
  /** Whether `n` counts clusters, of 2 to 15 rows each. */
  readonly clustered?: boolean;
}

const trials = Number(process.argv[2] ?? 1000);
const RESAMPLES = 399;
const random = new Random(keyOf("coefficients"));
const normal = (): number => Math.sqrt(-2 * Math.log(random.next())) * Math.cos(2 * Math.PI * random.next());

/** The first predictor has slope 1 and the others 0. Clusters share half of a predictor's variance and 30% of the error's. */
function sampleOf({ n, predictors, skewed, unequal, clustered }: Cell, classes: boolean): Record<string, number>[] {
  return Array.from({ length: n }).flatMap((_, id) => {
    const [shift, effect] = [normal(), normal()];
    return Array.from({ length: clustered ? 2 + random.integer(14) : 1 }, () => {
      const scores = Array.from({ length: predictors }, (_, j) =>
        j === 0 ? Math.SQRT1_2 * (shift + normal()) : normal(),
      );
      const x = skewed ? scores.map((score) => Math.exp(score) - Number(classes)) : scores;
      const error = (unequal ? Math.hypot(0.5, x[0]) : 1) * (Math.sqrt(0.3) * effect + Math.sqrt(0.7) * normal());
      const y = classes ? Number(random.next() < 1 / (1 + Math.exp(-x[0]))) : x[0] + error;
      return { ...Object.fromEntries(x.map((value, j) => [`x${j}`, value])), y, ...(clustered && { id }) };
    });
  });
}

/** Each candidate's interval for the first slope of one sample; nothing if its classes are separated. */
function trial(cell: Cell, model: Regressor, seed: number): Record<string, TermResult> | undefined {
  const classes = model.task === "classification";
  const [data, statistic] = [sampleOf(cell, classes), coefficients({ target: "y", model })];
  const options = { resamples: RESAMPLES, seed, scheme: cell.clustered ? cluster("id") : undefined };
  try {
    const result = bootstrap(data, statistic, { ...options, interval: coefficientInterval() });
    const cheap = {
      default: result.terms[1],
      percentile: result.interval(percentile()).terms[1],
      BCa: result.interval(bca()).terms[1],
    };
    if (classes || cell.n > 20) return cheap;
    // A jackknife in every resample is HC3, or CR3 under clusters. It is a candidate only where it is affordable.
    const interval = studentized({ standardError: "jackknife" });
    const scheme = wild({ cluster: cell.clustered ? "id" : undefined });
    const wildT = bootstrap(data, statistic, { ...options, scheme, interval }).terms[1];
    return { ...cheap, "bootstrap-t": result.interval(interval).terms[1], "wild-t": wildT };
  } catch (error) {
    if (isRedealError(error) && error.code === "SEPARATION") return undefined;
    throw error;
  }
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
const line = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);

function table(model: Regressor, cells: readonly Cell[], methods: readonly string[]): void {
  const header = ["n", "Predictors", ...(model.task ? [] : ["Spread"]), ...methods, "Width"];
  line(header);
  line(header.map(() => "---"));
  for (const cell of cells) {
    const found = Array.from({ length: trials }, (_, seed) => trial(cell, model, seed)).filter(
      (one) => one !== undefined,
    );
    const covered = (method: string): number =>
      found.filter((one) => one[method].lower <= 1 && one[method].upper >= 1).length;
    const width = (method: string): number => median(found.map((one) => one[method].upper - one[method].lower));
    line([
      `${cell.n}${cell.clustered ? " clusters" : ""}`,
      `${cell.predictors} ${cell.skewed ? "lognormal" : "normal"}`,
      ...(model.task ? [] : [cell.unequal ? "unequal" : "equal"]),
      ...methods.map((method) => (method in found[0] ? ((100 * covered(method)) / found.length).toFixed(1) : "")),
      (width("default") / width("percentile")).toFixed(2),
    ]);
  }
  console.log();
}

const shapes = [false, true].flatMap((skewed) => [false, true].map((unequal) => ({ skewed, unequal })));
const sizes = [
  { n: 20, predictors: 1 },
  { n: 50, predictors: 4 },
  { n: 200, predictors: 1 },
  { n: 10, predictors: 1, clustered: true },
];
table(
  ols(),
  sizes.flatMap((size) => shapes.map((shape) => ({ ...size, ...shape }))),
  ["default", "percentile", "BCa", "bootstrap-t", "wild-t"],
);
table(
  logistic(),
  [
    { n: 30, predictors: 1 },
    { n: 60, predictors: 4 },
    { n: 150, predictors: 4, skewed: true },
    { n: 10, predictors: 1, clustered: true },
  ],
  ["default", "percentile", "BCa"],
);
