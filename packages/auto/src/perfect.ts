import { type Column, columnOf, type Limits, type RunTerm, replicates, type Steps } from "@redeal/core";
import { endAt } from "./guarded.js";

/** The rows in the rarer class of a column with two values; all the rows for any other. */
function rarerClass(column: Column): number {
  const values = column instanceof Float64Array ? column : column.codes;
  const other = values.find((value) => value !== values[0]);
  let count = 0;
  for (const value of values) {
    if (value === other) count++;
    else if (value !== values[0]) return values.length;
  }
  return count > 0 ? Math.min(count, values.length - count) : values.length;
}

/**
 * Limits for a bounded score that is at its bound in every resample, such as an AUC of 1. Undefined for any other.
 * Resampling cannot show a failure that the data lacks, so this is the binomial bound for none in as many trials as
 * the rarer class has rows.
 */
export function* perfectLimits(term: RunTerm): Steps<Limits | undefined> {
  const { estimate, run, range: [least, most] = [-Infinity, Infinity] } = term;
  const width = most - least;
  const rounding = 16 * Number.EPSILON * width;
  if (!(width < Infinity && Math.min(estimate - least, most - estimate) <= rounding)) return undefined;
  if ((yield* replicates(term)).sd > 1e-9 * width) return undefined;
  const { table, columns } = run.resampler.job;
  const trials = columns.reduce(
    (fewest, name) => Math.min(fewest, rarerClass(columnOf(table, name))),
    run.design.units,
  );
  const inward = estimate - least <= rounding ? 1 : -1;
  return {
    method: "binomial",
    reason: `It is at the end of its range in every resample, so this is the bound for no exception in ${trials} trials.`,
    limit(p) {
      const { side, tail } = endAt(p);
      if (side !== inward) return inward > 0 ? least : most;
      return Math.max(least, Math.min(most, estimate + inward * width * (1 - tail ** (1 / trials))));
    },
    error: () => 0,
  };
}
