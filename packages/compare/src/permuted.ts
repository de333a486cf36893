// What every permutation test does: run its arrangements, and read a p-value from them.

import { fixedGroups } from "@redeal/compose";
import {
  type Alternative,
  Distribution,
  portable,
  RedealError,
  type Sample,
  type Sampler,
  type Statistic,
  type Steps,
} from "@redeal/core";
import { designOf, type Job, keyOf, Run } from "@redeal/core/engine";
import { OBSERVED } from "./arrangements.js";
import { ORIGIN } from "./origin.js";

/** A sampler whose resamples are arrangements of the data. */
export interface Permuter extends Sampler {
  /** How many there are, if its resamples list them all. */
  readonly listed: number | undefined;
}

/** One term on the data, {@link OBSERVED} times, and then on each arrangement. */
export interface Permuted {
  readonly term: string;
  readonly group?: string;
  readonly values: Float64Array;
  /** Its standard errors, if it is to be divided by them. */
  readonly errors?: Float64Array;
  readonly listed: number | undefined;
}

/** The units that a job's scheme says may be exchanged. */
export function exchangeable(job: Job): Sample {
  const sampler = job.scheme.fit(job.table, job.columns, job.statistic.model);
  const { serial, generated } = designOf({ job, sampler });
  if (!serial && !generated) return sampler.sample;
  throw new RedealError(
    "UNSUPPORTED",
    `A permutation test exchanges independent rows or clusters, and the ${job.scheme.name} scheme has none. ` +
      "Use the p-value of compare.",
  );
}

/** A job's statistic, for a run whose scheme rearranges the data. Its parts keep the job's own scheme. @internal */
export function rearranged({ statistic, scheme }: Pick<Job, "statistic" | "scheme">): Statistic {
  const own = fixedGroups(scheme);
  return portable<Statistic>(ORIGIN, "rearranged", [{ statistic, scheme }], {
    name: statistic.name,
    weighs: statistic.weighs,
    model: statistic.model,
    prepare: (table, { outer, ...context }) =>
      statistic.prepare(table, { ...context, outer: outer && { ...outer, job: { ...outer.job, scheme: own } } }),
  });
}

/** Opens the run of a job whose scheme makes a {@link Permuter}. One that lists every arrangement owes nothing to the seed. */
export function* openPermuted(job: Job, resamples: number): Steps<[Run, listed: number | undefined]> {
  const { listed } = job.scheme.fit(job.table, job.columns) as Permuter;
  return [yield* Run.open(listed ? { ...job, key: keyOf(0) } : job, OBSERVED + (listed ?? resamples)), listed];
}

/** Each term of a run that gets a test, given the columns of its pass. */
export function permutedIn(run: Run, columns: readonly Float64Array[], listed: number | undefined): Permuted[] {
  return run.terms.map(({ name, index }) => ({ term: name, values: columns[index], listed }));
}

/** Values this close, as a share of their size, differ only by rounding. SciPy allows the same. */
const ROUNDING = 100 * Number.EPSILON;

/**
 * The share of arrangements that are at least as extreme as the data, which counts as one of them. Two sides get twice
 * the smaller share.
 *
 * @see Phipson & Smyth (2010), "Permutation p-values should never be zero", *Statistical Applications in Genetics and
 * Molecular Biology* 9, article 39.
 */
export function testOf(
  { values, errors, listed }: Permuted,
  alternative: Alternative,
): { pValue: number; failed: number } {
  const scores = values.slice(OBSERVED);
  // The angle orders arrangements as t does, and is still defined where the standard error is 0.
  if (errors) for (let i = 0; i < scores.length; i++) scores[i] = Math.atan2(scores[i], errors[OBSERVED + i]);
  // Averaged, so that the noise of inner resamples does not move the p-value from seed to seed.
  const averaged = errors ? Math.atan2(values[0], new Distribution(errors.subarray(0, OBSERVED)).mean) : values[0];
  const observed = listed ? scores[0] : averaged;
  if (Number.isNaN(observed)) {
    const remedy = ["Pass ", { option: "studentize", value: false }, ", or use more rows."];
    throw new RedealError("REPLICATES_FAILED", ["The statistic has no standard error on the data. ", remedy]);
  }
  const permuted = new Distribution(scores);
  const gap = Number.isFinite(observed) ? (permuted.tolerance(0) || 0) + ROUNDING * Math.abs(observed) : 0;
  const own = listed ? 0 : 1;
  let [atMost, atLeast] = [own, own];
  for (let i = 0; i < scores.length; i++) {
    atMost += Number(scores[i] <= observed + gap);
    atLeast += Number(scores[i] >= observed - gap);
  }
  const count = { less: atMost, greater: atLeast, "two-sided": 2 * Math.min(atMost, atLeast) }[alternative];
  return { pValue: Math.min(1, count / (permuted.size + own)), failed: permuted.failed };
}
