import { auto, ofParents } from "@redeal/auto";
import { type Derivation, Distribution, jackknife, type Steps, sumsEvaluator, type Term } from "@redeal/core";
import { endsOf, meanOf, prepare, Run, type RunTerm, runSync, scaleOf } from "@redeal/core/engine";
import type { NewLosses } from "./new-losses.js";

/** An expected loss on new rows, or a difference of two, with its confidence interval. It always has two ends. */
export interface ErrorInterval {
  /** The estimated loss, or difference. */
  readonly estimate: number;
  /** The lower end. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
}

/** A model's losses, and the run that they came from. */
export interface Evidence extends NewLosses {
  readonly run: Run;
}

/** Under weights, strata or unequal clusters the default reads replicates of the mean loss, but only for their moments. */
const RESAMPLES = { least: 199, most: 1999 };
/** Losses that differ by less than this share of themselves differ by rounding. */
const TIE = 1e-6;
/** Spreading the rows by less than this factor is not worth a second jackknife. */
const NEGLIGIBLE = 1.001;

const DIFFERENCE: Derivation = {
  parents: [0, 1],
  outputs: 1,
  difference: true,
  intervals: ofParents,
  map(values, out) {
    out[0] = values[1] - values[0];
  },
};

/** Each row's distance from the mean. Rows that were never left out get none, and the others stand in for them. */
function deviationsOf({ rows, estimate, run }: Evidence, unit: number): Float64Array {
  const out = new Float64Array(rows.length);
  const seen = rows.includes(Number.NaN)
    ? meanOf(
        rows.map((value) => Number(!Number.isNaN(value))),
        run.resampler.job.table.weights,
      )
    : 1;
  for (let i = 0, factor = 1 / unit / seen; i < out.length; i++) out[i] = (rows[i] - estimate) * factor || 0;
  return out;
}

function termsOf(sides: readonly Evidence[], unit: number): Term[] {
  const [{ worst, rows }] = sides;
  const [trials, counted] = [rows.length, sides.every((side) => side.worst === worst)];
  const terms = sides.map(({ estimate, rows }): Term => {
    const term = { name: "loss", smooth: true };
    if (!worst || !counted) return rows.some((value) => value < 0) ? term : { ...term, range: [0, Infinity] };
    const between = [0, worst / unit] as const;
    return { ...term, range: between, proportion: { successes: (trials * estimate) / worst, trials, between } };
  });
  if (sides.length === 1) return terms;
  return [...terms, { name: "difference", smooth: true, derived: { from: DIFFERENCE, output: 0 } }];
}

/** A proportion as one of the trials that its variance is worth, which are never more than it has. */
function withVariance(term: RunTerm, variance: number): RunTerm {
  const { proportion, estimate, range: [, most] = [0, 1] } = term;
  const share = proportion && (estimate * (most - estimate)) / variance / proportion.trials;
  if (!(proportion && share && share < 1)) return term;
  const [successes, trials] = [share * proportion.successes, share * proportion.trials];
  return { ...term, proportion: { ...proportion, successes, trials } };
}

/**
 * The default interval for the mean of one model's losses, or for the second's less the first's, over the scheme's units.
 * The rows are first spread out until that mean's variance has grown by `added` squared.
 */
function* endsFor(sides: readonly Evidence[], added: number, level: number): Steps<Omit<ErrorInterval, "estimate">> {
  const [{ run }] = sides;
  const { job, sampler } = run.resampler;
  const unit = scaleOf(Math.max(...sides.map(({ estimate }) => Math.abs(estimate))));
  const [terms, features] = [termsOf(sides, unit), sides.map((side) => deviationsOf(side, unit))];
  const centres = sides.map(({ estimate }) => estimate / unit);
  function* spreadBy(factor: number): Steps<RunTerm> {
    const combine = (sums: Float64Array, weight: number, out: Float64Array): void => {
      for (let j = 0; j < centres.length; j++) out[j] = centres[j] + (factor * sums[j]) / weight;
      if (centres.length > 1) out[2] = out[1] - out[0];
    };
    const statistic = { name: "prediction error", prepare: () => sumsEvaluator(terms, { features, combine }) };
    const resamples = Math.max(RESAMPLES.least, Math.min(RESAMPLES.most, run.resamples));
    return (yield* Run.open(prepare({ ...job, statistic, columns: [] }, sampler), resamples)).all.at(-1) as RunTerm;
  }
  const plain = yield* spreadBy(1);
  const { standardError } = yield* jackknife(plain);
  const factor = standardError > 0 ? Math.hypot(1, added / unit / standardError) : 1;
  // Fits that vary, on rows that show no spread: too few were left out to bound the loss.
  if (standardError === 0 && added > 0 && !terms[0].proportion)
    return { lower: plain.range?.[0] ?? -Infinity, upper: Infinity };
  const spread = factor > NEGLIGIBLE ? yield* spreadBy(factor) : plain;
  const limits = yield* auto().fit(withVariance(spread, (factor * standardError) ** 2));
  const { lower, upper } = endsOf(limits, { level, alternative: "two-sided" }, "prediction error");
  return { lower: unit * lower, upper: unit * upper };
}

/**
 * What the spread of the rows' losses misses. The rows share their fits, so their losses are correlated (Bates, Hastie &
 * Tibshirani 2024), and the loss that is wanted is that of a fit which is itself random. To second order, each adds the
 * variance of a fit's true loss, which the resamples show. Between close models, it is most of the variance.
 *
 * @see Bates, Hastie & Tibshirani (2024), "Cross-validation: what does it estimate and how well does it do it?", *JASA* 119.
 */
const unseenError = (fits: Float64Array): number => Math.SQRT2 * new Distribution(fits).sd || 0;

/** A fit that is taken to be partly rough may be smooth, or wholly rough. The gap grows as a tuned penalty overfits. */
const doubtOf = ({ gain, roughness }: NewLosses): number => gain * Math.min(roughness, 1 - roughness);

function intervalOf(sides: readonly Evidence[], estimate: number, added: number, level: number): ErrorInterval {
  // The squares of errors past 1e154.
  if (!Number.isFinite(estimate)) return { estimate, lower: -Infinity, upper: Infinity };
  // It costs little, and its statistic is a closure, which no executor could be sent.
  const { lower, upper } = runSync(endsFor(sides, added, level));
  return { estimate, lower: Math.min(lower, estimate), upper: Math.max(upper, estimate) };
}

/** The interval for the expected loss, on a new row, of the model that was fitted to the data. */
export function errorInterval(evidence: Evidence, level: number): ErrorInterval {
  return intervalOf([evidence], evidence.estimate, Math.hypot(unseenError(evidence.fits), doubtOf(evidence)), level);
}

/** The interval for the second model's expected loss less the first's. They must have seen the same resamples. */
export function differenceInterval(first: Evidence, second: Evidence, level: number): ErrorInterval {
  const tie = TIE * Math.abs(first.estimate);
  if (!first.worst && !first.rows.some((value, i) => Math.abs(second.rows[i] - value) > tie))
    return { estimate: 0, lower: 0, upper: 0 };
  // What comes only from taking one model to be rougher than the other is no evidence that they differ.
  const assumed = (second.roughness - first.roughness) * Math.min(first.gain, second.gain);
  const gaps = second.fits.map((value, b) => value - first.fits[b]);
  // Two rough fits differ by luck even where their methods are equally good, which must not pass for a better method.
  const luck = Math.sqrt(1 + Math.min(first.roughness, second.roughness) / 2);
  const added = Math.hypot(luck * unseenError(gaps), doubtOf(second) - doubtOf(first), assumed);
  return intervalOf([first, second], second.estimate - first.estimate, added, level);
}
