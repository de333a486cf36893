import { modelAveraged } from "@redeal/auto";
import {
  centre,
  checkInteger,
  type Diagnostic,
  factory,
  list,
  numbersOf,
  RedealError,
  type Sampler,
  type Scheme,
  show,
  type Table,
  type Text,
  withColumn,
} from "@redeal/core";
import { checkLimit, meanOf, rescaleInto } from "@redeal/core/engine";
import { studentized } from "@redeal/studentized";
import { fromPartials, generate, innovationsOf, yuleWalker } from "./autoregression.js";
import { autocovariances, outlasts } from "./block-length.js";
import { ORIGIN } from "./origin.js";
import { plausibleSeries } from "./plausible.js";

/** The options of {@link sieve}. */
export interface SieveOptions {
  /** How many earlier values predict each one: at most 500, and half the series. Default: the number with the least AIC. */
  readonly order?: number;
}

const LEAST_ROWS = 15;
/** The default interval generates series many times as long. */
const MOST_ROWS = 1_000_000;
const MOST_ORDER = 500;
/** A series with more than this share of its rows at one value is not a sum of many small shocks. */
const MOST_TIED = 1 / 3;
/** A random walk has n (1 − the sum of its coefficients) under this about four times in five. */
const NEAR_UNIT_ROOT = 10;

const PERSISTENT: Diagnostic = {
  code: "LONG_DEPENDENCE",
  message:
    "The series is too short, or too slow to return to its mean, to be told from a trend or a random walk, and the " +
    "interval assumes that it is neither. Remove any trend, or take differences.",
};

function unsupported(...cause: Text[]): RedealError {
  const remedy = [" Use circular, moving or stationary blocks: ", { plugin: "blocks" }, "."];
  return new RedealError("UNSUPPORTED", [cause, remedy]);
}

function checkSeries(series: Float64Array, column: string): void {
  const n = series.length;
  if (n < LEAST_ROWS) {
    const found = `The sieve scheme needs at least ${LEAST_ROWS} rows to measure their dependence, and has ${n}.`;
    throw new RedealError("TOO_FEW_ROWS", `${found} Get a longer series.`);
  }
  checkLimit("rows for the sieve scheme", n, MOST_ROWS, "Use blocks, which suit so long a series.");
  const span = Math.floor(MOST_TIED * n);
  const tied = series.toSorted().find((value, i, sorted) => value === sorted[i + span]);
  if (tied === undefined) return;
  throw unsupported(
    `Over a third of ${show(column)} is ${tied}. The sieve scheme would make values between and beyond those that ` +
      "such a series can take, as it would for any 0/1 series or small counts.",
  );
}

/** The order with the least n log(variance left) + 2 order, as R's `ar` has it. */
function orderByAic(partials: readonly number[], n: number): number {
  const scores = fromPartials(partials).left.map((share, order) => n * Math.log(share) + 2 * order);
  return scores.indexOf(Math.min(...scores));
}

function sieveSampler(table: Table, column: string, asked: number | undefined): Sampler {
  const [series, { n }] = [numbersOf(table, column), table];
  const { values, origin, scale } = centre(series);
  const shift = meanOf(values);
  const most = Math.max(asked ?? 0, Math.min(Math.floor(10 * Math.log10(n)), n >> 1));
  const partials = yuleWalker(autocovariances(series), most);
  const order = asked ?? orderByAic(partials, n);
  const model = fromPartials(partials.slice(0, order));
  const coefficients = model.stages[order];
  const errors = innovationsOf(rescaleInto(values, 1, -shift, values), coefficients);
  const [mean, innovations] = [origin + shift * scale, rescaleInto(errors, scale, 0, errors)];
  const made = new Float64Array(n);
  const generated = withColumn(table, column, made);
  const plausible = plausibleSeries({ n, mean, partials, order, innovations });
  const wanders = n * coefficients.reduce((rest, factor) => rest - factor, 1) < NEAR_UNIT_ROOT;
  // Under a trend, rows a tenth of the series apart are still alike.
  const persistent = wanders || outlasts(series, n / 5);
  return {
    sample: { table },
    kind: "model",
    draw(random) {
      generate(model, innovations, mean, random, made);
      // A table of its own each time, since what is known of one is remembered.
      return { table: { ...generated } };
    },
    plausible: (random, rows) => ({ n: rows, columns: new Map([[column, plausible(random, rows)]]) }),
    refit: (resample) => sieveSampler(resample.table, column, asked),
    details: { order, automatic: asked === undefined, coefficients: Array.from(coefficients) },
    diagnostics: persistent ? [PERSISTENT] : [],
  };
}

/**
 * The autoregressive sieve, for one stationary series whose rows are in time order. Each resample is a new series from an
 * autoregression, fitted by Yule–Walker, whose shocks are drawn from its residuals. The fit is reported as
 * `result.scheme.order` and `result.scheme.coefficients`.
 *
 * @see Bühlmann (1997), "Sieve bootstrap for time series", *Bernoulli* 3, 123–148.
 */
export const sieve = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "sieve", options: ["order"] },
  ({ order }: SieveOptions = {}): Scheme => {
    if (order !== undefined) checkInteger({ option: "order" }, order, 0, MOST_ORDER);
    return {
      name: "sieve",
      fit(table, columns, model) {
        if (model) throw unsupported("The sieve scheme models one series by its own past, and not a regression.");
        if (columns.length !== 1)
          throw unsupported(`The sieve scheme models one column, and the statistic reads ${list(columns) || "none"}.`);
        if (table.weights)
          throw unsupported("The sieve scheme makes new rows, which have no ", { option: "weight" }, ".");
        checkSeries(numbersOf(table, columns[0]), columns[0]);
        if (order !== undefined) checkInteger([{ option: "order" }, `, for ${table.n} rows,`], order, 0, table.n >> 1);
        // Groups that are drawn together have no one model to average over.
        return { ...sieveSampler(table, columns[0], order), intervals: [modelAveraged(), studentized()] };
      },
    };
  },
);
