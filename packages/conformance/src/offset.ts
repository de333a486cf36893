import { Distribution, isRedealError, type Steps } from "@redeal/core";
import type { Job } from "@redeal/core/engine";
import { copyOf, mapColumns, outcomes } from "./common.js";
import { unitOf } from "./data.js";
import { demandEqual } from "./report.js";

const RESAMPLES = 6;
/** Offsets, in spreads of the data: two that any arithmetic survives, and one at which sums of squares lose all. */
const [NEAR, MIDDLE, FAR] = [1, 2 ** 6, 2 ** 30];

/** For each number of `outcomes`, a share of the spread of its term's replicates, plus its own rounding. */
function slackOf(values: readonly number[], share: number): (index: number) => number {
  const width = values.length / (RESAMPLES + 1);
  return (index) => {
    const term = index < width ? index : Math.floor((index - width) / RESAMPLES);
    const { sd } = new Distribution(Float64Array.from(values.slice(width + term * RESAMPLES).slice(0, RESAMPLES)));
    return share * (sd || 0) + 256 * Number.EPSILON * Math.abs(values[index]);
  };
}

/** Checks one set of columns. Returns whether the statistic follows a shift of them in a straight line. */
function* shifting(job: Job, names: readonly string[]): Steps<boolean> {
  const unit = unitOf(job.table, names);
  // Rounded first, so that every offset is added exactly.
  const exact = mapColumns(job.table, names, (value) => value + FAR * unit - FAR * unit);
  const at = (offset: number): Steps<number[]> =>
    outcomes({ ...job, table: mapColumns(copyOf(exact), names, (value) => value + offset * unit) }, RESAMPLES);
  let small: number[][];
  try {
    small = [yield* at(0), yield* at(NEAR), yield* at(MIDDLE)];
  } catch (error) {
    // Labels and probabilities cannot be shifted.
    if (isRedealError(error)) return false;
    throw error;
  }
  const [base, near, middle] = small;
  const slack = slackOf(base, 1e-5);
  const line = (offset: number): number[] =>
    base.map((value, i) => {
      const rise = middle[i] - value;
      return Math.abs(rise) <= slack(i) ? value : value + (rise * offset) / MIDDLE;
    });
  if (
    line(NEAR).some((value, i) => Math.abs(near[i] - value) > slack(i) || Number.isNaN(near[i]) !== Number.isNaN(value))
  ) {
    return false;
  }
  const expected = line(FAR);
  const breach = `Adding ${FAR * unit} to ${names.join(" and ")} cost it its digits. Centre the values first: see centre().`;
  demandEqual(yield* at(FAR), expected, breach, slackOf(expected, 1e-4));
  return true;
}

/** Where a small shift of a column leaves a statistic alone or moves it in proportion, a huge shift must do the same. */
export function* largeOffsets(job: Job, columns = job.columns): Steps<string | undefined> {
  const numeric = columns.filter((name) => job.table.columns.get(name) instanceof Float64Array);
  let applies = false;
  for (const names of [...numeric.map((name) => [name]), ...(numeric.length > 1 ? [numeric] : [])]) {
    applies = (yield* shifting(job, names)) || applies;
  }
  return applies ? undefined : "It does not follow a shift of the data in a straight line.";
}
