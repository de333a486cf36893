import { powerSums, survey } from "@redeal/kernels";
import type { Steps } from "../contracts/steps.js";
import { strataOf } from "../data/sample.js";
import { checkChoice, checkInteger } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";
import { Distribution } from "../numbers/distribution.js";
import { type ErrorMethod, errorMethods, errorPass, errorsOfData } from "../resampling/error-pass.js";
import { Deletions, toInfluence } from "../resampling/jackknife.js";
import { deletionPass } from "../resampling/pass.js";
import { weightsCannotNest } from "../resampling/resampler.js";
import type { RunTerm } from "../resampling/run.js";
import type { Need } from "./interval.js";

/** Up to this many units, a statistic with no quick deletion still gets an exact jackknife. */
export const MOST_DELETIONS = 2000;

/** The statistic on each resample. */
export function replicates({ run, index, name }: RunTerm): Steps<Distribution> {
  return run.once(`replicates ${index}`, function* () {
    const distribution = new Distribution(yield* run.replicates(index));
    if (distribution.size >= 2) return distribution;
    throw new RedealError(
      "REPLICATES_FAILED",
      `${show(name)} is undefined in ${distribution.failed} of ${run.resamples} resamples, which leaves nothing to ` +
        "build an interval from. Check that it allows repeated rows, or stratify so that every group is drawn.",
    );
  });
}

/** How much each of the scheme's units moves a term. */
export interface Jackknife {
  /** For each unit or group of units: (m − 1)/m × (its stratum's mean deletion − its own). Read only. */
  readonly influence: Float64Array;
  /** The boundaries of the strata in `influence`. */
  readonly strata: Int32Array;
  /** It takes the term to rescale when a unit leaves, as a mean does. For a total, or within small strata, it runs low. */
  readonly standardError: number;
  /** Deletions on which the term was undefined. Their influence is 0. */
  readonly failed: number;
  /** Whether each stratum's deletions average to the estimate, as those of a mean do. The term then has no curvature. */
  readonly linear: boolean;
}

/** By column, since an extended run shares its columns. */
const jackknives = new WeakMap<Float64Array, Jackknife>();

/** The jackknife over the scheme's units. O(n) for sums; past 2,000 units, a slow statistic deletes them in groups. */
export function* jackknife({ run, index, estimate }: RunTerm): Steps<Jackknife> {
  const { resampler } = run;
  // A pass of its own name, which nothing else reads, so it can be overwritten: a copy would cost 8 bytes a row.
  const influence = (yield* run.pass(deletionPass(MOST_DELETIONS, "jackknife")))[index];
  let known = jackknives.get(influence);
  if (known === undefined) {
    const { strata } = new Deletions(resampler, MOST_DELETIONS).of(resampler.sampler.sample, -1);
    const failed = survey(influence).finite ? 0 : influence.length - influence.filter(Number.isFinite).length;
    const drift = strata.subarray(1).reduce((most, end, h) => {
      return Math.max(most, Math.abs(powerSums(influence.subarray(strata[h], end), estimate, 1).sum));
    }, 0);
    const standardError = toInfluence(influence, strata);
    const linear =
      !failed && drift <= 1e-6 * standardError + 4 * Number.EPSILON * influence.length * Math.abs(estimate);
    known = { influence, strata, standardError, failed, linear };
    jackknives.set(influence, known);
  }
  return known;
}

/** Replicates with a standard error each. */
export interface StandardErrors {
  /** How the standard errors were found. */
  readonly method: ErrorMethod;
  /** The standard error of the estimate, by the same method. */
  readonly ofEstimate: number;
  /** The term on each resample; not finite where it failed. Read only. */
  readonly values: Float64Array;
  /** The standard error in each resample. It can be 0. Read only. */
  readonly errors: Float64Array;
}

/** The options of {@link standardErrors}. */
export interface StandardErrorOptions {
  /** Default: the cheapest that the statistic and the scheme allow. */
  readonly method?: ErrorMethod;
  /** Inner resamples, or the most jackknife groups for a statistic with no quick deletion. Default: 50. */
  readonly size?: number;
}

/** A standard error for each resample, over the scheme's units. Asked for first, it supplies the replicates too. */
export function standardErrors(options: StandardErrorOptions = {}): Need<StandardErrors> {
  const size = checkInteger("size", options.size ?? 50, 2, 100_000);
  if (options.method) checkChoice("The standard error", options.method, ["delta", "supplied", "jackknife", "nested"]);
  return function* ({ run, index }) {
    const { resampler } = run;
    if (run.design.reweighted) throw weightsCannotNest(resampler.job.scheme);
    const method = options.method ?? errorMethods(resampler)[0];
    const pass = errorPass(method, method === "delta" || method === "supplied" ? 0 : size);
    const columns = yield* run.pass(pass);
    const ofData = yield* run.once(`${pass.name} of the data`, () => errorsOfData(resampler, method, size));
    return { method, ofEstimate: ofData[index], values: columns[index], errors: columns[resampler.width + index] };
  };
}

/** Strata with more units than this all lose about the same, negligible, share. */
const LARGE_STRATUM = 100;

/**
 * What the variance of a term's replicates must be multiplied by, since drawing m of a stratum's m units loses 1/m of it.
 * For a linear statistic, that gives the variance of Rao and Wu's rescaled bootstrap.
 *
 * @see Rao & Wu (1988), "Resampling inference with complex survey data", *JASA* 83, 231–241.
 */
export function* lostVariance(term: RunTerm): Steps<number> {
  const { design, resampler } = term.run;
  const { units, strata, generated, reweighted } = design;
  if (generated) return 1;
  // Weights that are normalised within strata lose as much again.
  const kept = (size: number): number => (size - 1) / (size + Number(reweighted));
  const bounds = strataOf(resampler.sampler.sample);
  const sizes = bounds.subarray(1).map((end, h) => end - bounds[h]);
  const alike = sizes.every((size) => size === sizes[0]) || sizes.every((size) => size > LARGE_STRATUM);
  if (alike || term.smooth === false) return 1 / kept(units / strata);
  const { influence, strata: parts, standardError } = yield* jackknife(term);
  const pooled = (design.clustered || design.weighted) && !resampler.evaluator.apart;
  let [whole, left] = [0, 0];
  for (const [h, size] of sizes.entries()) {
    const squares = influence
      .subarray(parts[h], parts[h + 1])
      .reduce((sum, value) => sum + (value / standardError) ** 2, 0);
    // A survey's estimate pools its strata, so the jackknife of a small one understates its part.
    const part = pooled && size > 1 ? squares / (1 - 1 / size) ** 2 : squares;
    [whole, left] = [whole + (size > 1 ? part / kept(size) : 0), left + part];
  }
  return whole / left || 1 / kept(units / strata);
}
