import {
  type Diagnostic,
  Distribution,
  factory,
  type Interval,
  type Limits,
  RedealError,
  type RunTerm,
  replicates,
  type Steps,
  show,
} from "@redeal/core";
import { goesByLength, inRange, monteCarloError, PIECES } from "@redeal/core/engine";
import { outerQuantile } from "./expanded.js";
import { modelPass } from "./model-pass.js";
import { opened } from "./open.js";
import { ORIGIN } from "./origin.js";
import { bend } from "./shape.js";

const LEAST_MODELS = 100;
/** The resamples of one model share its luck, so for the Monte Carlo error they count as this many. */
const WORTH_OF_A_MODEL = 4;

/** A model whose resamples centre this many of their standard deviations from the estimate did not make the data. */
const MISFIT = 2.5;

const UNLIKE_THE_DATA: Diagnostic = {
  code: "MODEL_MISFIT",
  message:
    "The scheme's model seldom gives a value like the data's, so the interval's width is in doubt. Take logarithms " +
    "of skewed values, or use a scheme that draws rows or blocks.",
};

/** The term, without a lone lower bound that its estimate or its `values` under the models pass. */
function bounded(term: RunTerm, values: readonly Float64Array[]): RunTerm {
  const [least, most] = term.range ?? [-Infinity, Infinity];
  const passed = term.estimate < least || values.some((column) => column.some((value) => value < least));
  return passed && most === Infinity ? { ...term, range: undefined } : term;
}

/** The logarithm for a term with only a lower bound, which none of its `values` reach, and the way back. */
function scaleOf({ range, estimate }: RunTerm, values: readonly Float64Array[]): ((value: number) => number)[] {
  const [least, most] = range ?? [-Infinity, Infinity];
  const positive = least > -Infinity && most === Infinity && estimate > least;
  if (!positive || values.some((column) => column.includes(least))) return [(value) => value, (value) => value];
  return [(value) => Math.log(value - least), (value) => least + Math.exp(value)];
}

/**
 * How far the truth may lie from the estimate, given the term on each piece of each model and on the whole of it. Undefined
 * values count for nothing. An estimate that is `stuck`, as with no events, has no errors to go by, so the truths speak alone.
 */
function reachOf(pieces: readonly Float64Array[], wholes: Float64Array, stuck?: number): (p: number) => number {
  const models = Array.from(wholes, (_, k) => new Distribution(Float64Array.from(pieces, (piece) => piece[k])));
  const over = (value: (model: Distribution, k: number) => number): Distribution =>
    new Distribution(Float64Array.from(models, value));
  const spread = over(({ sd }) => sd).mean;
  const missed = over(({ mean }, k) => mean - wholes[k]);
  const sized = goesByLength(missed, spread);
  const truths = sized ? Float64Array.from(models, ({ mean }) => mean) : wholes;
  const allowed = new Distribution(truths);
  if (stuck !== undefined) return (p) => allowed.quantile(p) - stuck;
  const { mean: centre, sd: range } = allowed;
  const away = truths.map((truth) => truth - centre);
  // Truths that hardly differ show no slope, so it is shrunk as far as they fall short of the term's own spread.
  const unit = Math.max(range, spread);
  const slopeOf = (value: (model: Distribution, k: number) => number): number => {
    const { mean } = over(value);
    return over((model, k) => (value(model, k) - mean) * (away[k] / unit)).mean / unit || 0;
  };
  const bias = sized ? 0 : missed.mean;
  const drift = slopeOf(({ mean }, k) => mean - truths[k]);
  // How fast the logarithm of each tail's length rises with the truth.
  const [low, high] = [0, 1].map((end) =>
    slopeOf((model) => (model.sd > 0 ? Math.log(Math.abs(model.quantile(end) - model.mean)) : Number.NaN)),
  );
  // A model's mean is taken from its pieces, which so lose one part of their variance.
  const regained = Math.sqrt(PIECES / (PIECES - 1));
  const usual = new Float64Array(PIECES * models.length);
  for (const [k, { mean }] of models.entries()) {
    for (let j = 0, shift = mean - truths[k] - bias - drift * away[k]; j < PIECES; j++) {
      const error = pieces[j][k] - mean;
      usual[k * PIECES + j] = regained * error * Math.exp(-(error < 0 ? low : high) * away[k]) + shift;
    }
  }
  const errors = new Distribution(usual);
  return (p) => {
    const error = outerQuantile(errors, 1 - p) / Math.max(0.5, 1 + drift);
    return bend(-error, error < 0 ? low : high) - bias;
  };
}

/**
 * For a scheme whose fitted model is itself uncertain, such as the sieve or a parametric family: the estimate less its errors
 * under many models that the data may have come from. That widens it as Student's t widens the normal interval, and takes out
 * the statistic's bias. Where the bias or the spread changes with the truth, each end allows for what it would be at that end.
 *
 * @remarks It also calls the statistic on samples 16 times as long as the data, to learn each model's true value.
 */
export const modelAveraged = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "modelAveraged" },
  (): Interval => ({
    name: "model-averaged",
    // biome-ignore lint/correctness/useYield: the scheme is known without resampling
    *suits({ run }) {
      return run.resampler.sampler.plausible
        ? "The scheme's fitted model is itself uncertain, so this takes the statistic's errors over the models that the data allows."
        : undefined;
    },
    *fit(term): Steps<Limits> {
      const { run, index, estimate, quantile } = term;
      const { sampler, width, job } = run.resampler;
      if (!sampler.plausible) {
        throw new RedealError("UNSUPPORTED", [
          "The model-averaged interval needs a scheme that says how uncertain its model is, as ",
          { plugin: "sieve" },
          ` does, and ${job.scheme.name} does not. Use the default interval.`,
        ]);
      }
      if (term.extreme) {
        throw new RedealError("NO_VALID_INTERVAL", [
          `${show(term.name)} is an extreme, which in the ${job.scheme.name} scheme's model grows with the rows and has `,
          "no true value. Use a quantile, or a scheme that draws rows, such as ",
          { plugin: "blocks" },
          " for a series.",
        ]);
      }
      const { mean, sd } = yield* replicates(term);
      const doubts = Math.abs(mean - estimate) > MISFIT * sd ? [UNLIKE_THE_DATA] : [];
      const models = Math.max(LEAST_MODELS, Math.ceil(run.resamples / (2 * PIECES)));
      const own = (yield* run.pass(modelPass(models))).filter((_, j) => j % width === index);
      const ranged = bounded(term, own);
      const [to, from] = scaleOf(ranged, own);
      const scaled = own.map((column) => column.map((value) => (Number.isFinite(value) ? to(value) : Number.NaN)));
      const reach = reachOf(scaled.slice(0, PIECES), scaled[PIECES], sd === 0 ? to(estimate) : undefined);
      const limit = (p: number): number => inRange(ranged, from(to(estimate) + reach(p)));
      const error = (p: number): number => monteCarloError({ limit }, p, WORTH_OF_A_MODEL * models);
      const { n } = job.table;
      return opened(
        term,
        { limit, error, diagnose: () => doubts },
        quantile ? [(1 - quantile.p) ** n, quantile.p ** n] : [0, 0],
      );
    },
  }),
);
