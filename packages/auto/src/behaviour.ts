import { jackknife, type Limits, RedealError, type RunTerm, replicates, type Steps, show } from "@redeal/core";
import { spacingLimits } from "@redeal/nonsmooth";

/** A statistic of a few order statistics has no more distinct influence values than this. */
const FEW_VALUES = 12;
/** A bias of this many standard errors, seen in that many replicates, is beyond correction. */
const HOPELESS = { bias: 3, replicates: 50 };
/** An extreme repeats in 63% of resamples, and a range in 40%. */
const LEAST_REPEATS = 0.2;

/** How many of `values` differ by more than `tolerance`, counted no further than `most`. */
function distinct(values: ArrayLike<number>, tolerance: number, most: number): number {
  const seen: number[] = [];
  for (let i = 0; i < values.length && seen.length < most; i++) {
    if (seen.every((other) => Math.abs(other - values[i]) > tolerance)) seen.push(values[i]);
  }
  return seen.length;
}

/** Whether the term ignores the values of most rows, as a quantile does: many different rows have one influence. */
export function* looksRough(term: RunTerm): Steps<boolean> {
  const { influence, standardError } = yield* jackknife(term);
  const tolerance = 1e-9 * standardError + 8 * Number.EPSILON * Math.abs(term.estimate);
  const levels = distinct(influence, tolerance, FEW_VALUES + 1);
  if (levels === 1) return true;
  if (levels > FEW_VALUES || 2 * levels > influence.length) return false;
  const { table, columns } = term.run.resampler.job;
  return columns.some((name) => {
    const column = table.columns.get(name);
    return column instanceof Float64Array && distinct(column, 0, 2 * levels) === 2 * levels;
  });
}

/** Refuses a term whose resamples do not resemble the data at all. */
export function* checkResemblance(term: RunTerm): Steps<void> {
  const distribution = yield* replicates(term);
  const { mean, sd, size } = distribution;
  const bias = Math.abs(mean - term.estimate);
  const rounding = 1e-9 * Math.abs(term.estimate);
  if (size < HOPELESS.replicates || bias <= HOPELESS.bias * sd + rounding) return;
  throw new RedealError(
    "NO_VALID_INTERVAL",
    `${show(term.name)} is ${term.estimate} on the data but about ${Number(mean.toPrecision(3))} on its resamples, far ` +
      "outside their spread, so no bootstrap interval is valid. This happens when a statistic reacts to repeated rows " +
      "(a count of distinct values) or to their order (use a block scheme). To see the replicates, name an interval.",
  );
}

/** Refuses a term that needs every one of a few units to show any spread, as the variance of two values does. */
export function* checkEnoughUnits(term: RunTerm): Steps<void> {
  const { units } = term.run.design;
  if (units > 3 || (yield* jackknife(term)).standardError > 0) return;
  const { sd, failed } = yield* replicates(term);
  if (sd === 0 && failed === 0) return;
  throw new RedealError(
    "TOO_FEW_UNITS",
    `${units} units are just enough to compute ${show(term.name)}, and leave nothing to measure its uncertainty by. Get more data.`,
  );
}

/** Limits for a term that resampling can move only one way, such as a range. Undefined for any other. */
export function* edgeLimits(term: RunTerm): Steps<Limits | undefined> {
  const { estimate } = term;
  const distribution = yield* replicates(term);
  const { size } = distribution;
  const { below, equal } = distribution.count(estimate);
  const above = size - below - equal;
  if (below > 0 === above > 0 || equal < LEAST_REPEATS * size) return undefined;
  const sign = below > 0 ? 1 : -1;
  const { influence, standardError } = yield* jackknife(term);
  if (standardError > distribution.tolerance(estimate)) {
    // Most units have the least influence, and leave the estimate as it is. The rest each move it by a gap.
    const idle = influence.reduce((least, value) => Math.min(least, sign * value), Infinity);
    const gap = influence.reduce((sum, value) => sum + sign * value - idle, 0) / (1 - 1 / influence.length);
    return spacingLimits(term, { gap: sign * gap, ties: 1 });
  }
  // The edge is tied. A resample misses all of m units with probability e^−m.
  const next = distribution.at(below > 0 ? below - 1 : equal);
  return spacingLimits(term, { gap: estimate - next, ties: Math.max(1, Math.round(-Math.log(1 - equal / size))) });
}
