import { jackknife, RedealError, type RunTerm, replicates, type Steps, show } from "@redeal/core";
import { provenanceOf, slopesOf } from "./parents.js";

/** A statistic of a few order statistics has no more distinct influence values than this. */
const FEW_VALUES = 12;
/** A bias of this many standard errors, seen in that many replicates, is beyond correction. */
const HOPELESS = { bias: 3, replicates: 50 };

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
  const { table, columns } = (term.alone?.part ?? term.run.resampler).job;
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
  const { occupied: units } = term.run.design;
  if (units > 3 || (yield* jackknife(term)).standardError > 0) return;
  const { sd, failed } = yield* replicates(term);
  if (sd === 0 && failed === 0) return;
  throw new RedealError(
    "TOO_FEW_UNITS",
    `${units} units are just enough to compute ${show(term.name)}, and leave nothing to measure its uncertainty by. Get more data.`,
  );
}

/** Whether a function of several terms stands still as they move a little, and then jumps, as a rank does. */
export function* isStepped(term: RunTerm): Steps<boolean> {
  const provenance = provenanceOf(term);
  if (!provenance || term.derived?.from.difference) return false;
  const spreads: number[] = [];
  for (const parent of provenance.parents) spreads.push((yield* replicates(parent)).sd);
  return spreads.every(Boolean) && !slopesOf(provenance, spreads).some(Boolean);
}
