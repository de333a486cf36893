import { Distribution, jackknife, Random, type RunTerm, replicates, type Steps } from "@redeal/core";
import { announce, lostVariance, Resampler } from "@redeal/core/engine";
import { Arms } from "./power-arms.js";

/** The normal approximation holds from this many units for each unit of kurtosis: 150 normal values, or 50 rare events. */
export const UNITS_PER_KURTOSIS = 50;
/** Resamples for the variance of a term that is not smooth, which is then good to about 2%. */
export const RESAMPLES = 3999;
/** The most rows in each of those, if they are smaller than the data. */
const MOST_ROWS = 1500;

/** How one arm's estimate varies. */
export interface Spread {
  /** Its variance in an arm of one unit, over the square of its value, so that a total scales as a mean does. */
  readonly variance: number;
  /** Of the units' influence on it: 3 for normal values, and about 1 / p for events of a small rate p. */
  readonly kurtosis: number;
}

/**
 * A quantile's replicates reach only the few values around it, so their variance is noisy. Smaller resamples reach
 * further, and are used where the data is large enough to leave them `least` units.
 */
function* resampledVariance(term: RunTerm, least: number): Steps<number> {
  const { job } = term.run.resampler;
  const arms = new Arms(job);
  const most = (MOST_ROWS * arms.units) / job.table.n;
  const size = Math.ceil(Math.max(least, arms.least, Math.min(most - 1, arms.units ** 0.6)));
  if (term.smooth === undefined || size > Math.min(most, arms.units / 2)) {
    return arms.units * ((yield* replicates(term)).sd / term.estimate) ** 2 * (yield* lostVariance(term));
  }
  const values = new Float64Array(RESAMPLES);
  for (let i = 0; i < RESAMPLES; i++) {
    // It reports nothing, but lets an asynchronous call be stopped.
    if (i % 100 === 0) yield* announce();
    const table = arms.draw(size, new Random(job.key, i), 0);
    values[i] = (yield* Resampler.open({ ...job, table }).evaluate({ table }))[term.index];
  }
  return size * (new Distribution(values).sd / term.estimate) ** 2;
}

/** A term's spread: by the jackknife if it is smooth, and otherwise from its replicates. */
export function* spreadOf(term: RunTerm): Steps<Spread> {
  const { estimate, quantile } = term;
  const { units } = term.run.design;
  if (!term.smooth) {
    // A row's influence on a quantile is only which side of it the row is on.
    const kurtosis = quantile ? Math.max(3, 1 / (quantile.p * (1 - quantile.p)) - 3) : 3;
    return { variance: yield* resampledVariance(term, UNITS_PER_KURTOSIS * kurtosis), kurtosis };
  }
  const { influence, standardError } = yield* jackknife(term);
  if (standardError === 0) return { variance: 0, kurtosis: 3 };
  const ofDeleted = influence.length * influence.reduce((sum, value) => sum + (value / standardError) ** 4, 0);
  // Deleting units in groups divides their excess kurtosis by the size of a group.
  const kurtosis = 3 + (Math.max(0, ofDeleted - 3) * units) / influence.length;
  return { variance: units * (standardError / estimate) ** 2, kurtosis };
}

/**
 * Power by the normal approximation, as a normal score: a straight line in the root of the size.
 *
 * @see Lachin (1981), "Introduction to sample size determination and power analysis for clinical trials",
 * *Controlled Clinical Trials* 2, 93–113.
 */
export class NormalPower {
  readonly #slope: number;

  /** `critical` is the normal score that a difference must pass. */
  constructor(
    [control, treated]: readonly Spread[],
    lift: number,
    private readonly critical: number,
  ) {
    this.#slope = Math.abs(lift) / Math.sqrt(control.variance + (1 + lift) ** 2 * treated.variance);
  }

  /** The score of the power with `n` units in each arm. Past 9 it is 100% to every digit. */
  score(n: number): number {
    return Math.min(9, this.#slope * Math.sqrt(n) - this.critical);
  }

  /** The size at which the power has this score. */
  size(score: number): number {
    return ((score + this.critical) / this.#slope) ** 2;
  }
}
