/**
 * The bias-corrected and accelerated interval.
 * @module
 */
import {
  type Diagnostic,
  factory,
  type Interval,
  type Jackknife,
  jackknife,
  type Limits,
  type Origin,
  type RunTerm,
  replicates,
  type Steps,
} from "@redeal/core";
import { resampledTruth } from "@redeal/core/engine";
import { normalCdf, normalQuantile } from "@redeal/distributions";

/** The two constants of a BCa interval. */
export interface Corrections {
  /** The normal score of the share of replicates below the estimate (or a fitted model's value), ties counting one half. */
  readonly z0: number;
  /** One sixth of the skewness of the estimate's linear part, from the jackknife. */
  readonly acceleration: number;
  /** The quantile of the replicates that stands for a normal score, once both constants have moved it. */
  adjust(score: number): number;
  /** Doubts about the two constants. */
  readonly diagnostics: readonly Diagnostic[];
}

function accelerationOf({ influence, standardError }: Jackknife): number {
  let squares = 0;
  let cubes = 0;
  for (let i = 0; i < influence.length; i++) {
    const scaled = influence[i] / standardError;
    squares += scaled * scaled;
    cubes += scaled * scaled * scaled;
  }
  return cubes / (6 * squares ** 1.5);
}

/** BCa's bias correction and acceleration for a term, by SciPy's conventions. Both are always finite. */
export function* corrections(term: RunTerm): Steps<Corrections> {
  const deletions = yield* jackknife(term);
  const distribution = yield* replicates(term);
  const { below, equal } = distribution.count(yield* resampledTruth(term));
  const { size } = distribution;
  const diagnostics: Diagnostic[] = [];
  if (equal === 0 && (below === 0 || below === size)) {
    const message =
      "Every replicate lies on one side of the estimate. BCa cannot correct a bias this large: do not rely on it.";
    diagnostics.push({ code: "EXTREME_BIAS", message });
  }
  const flat = deletions.standardError <= distribution.tolerance(term.estimate);
  if (flat && equal < size) {
    const message =
      "Leaving out any one unit gives the same value, so BCa's acceleration is unknown and was taken as 0.";
    diagnostics.push({ code: "FLAT_JACKKNIFE", message });
  }
  if (deletions.failed > 0) {
    const message = `The statistic was undefined in ${deletions.failed} jackknife deletions; BCa's acceleration uses the rest.`;
    diagnostics.push({ code: "FAILED_DELETIONS", message });
  }
  const z0 = normalQuantile(Math.min(size - 0.5, Math.max(0.5, below + equal / 2)) / size);
  const acceleration = flat ? 0 : accelerationOf(deletions);
  const adjust = (score: number): number => {
    const z = z0 + score;
    // Past its pole the formula would wrap round to the other tail.
    if (acceleration * z >= 1) return z > 0 ? 1 : 0;
    return normalCdf(z0 + z / (1 - acceleration * z));
  };
  return { z0, acceleration, adjust, diagnostics };
}

const ORIGIN: Origin = { id: "@redeal/bca", url: import.meta.url };

/**
 * The BCa interval: quantiles of the replicates, at levels moved for bias and skewness.
 *
 * @remarks Second-order accurate for smooth statistics, and inside the parameter's range. Like the percentile
 * interval, it is too narrow for small samples.
 * @see Efron (1987), "Better bootstrap confidence intervals", *JASA* 82, 171–185.
 */
export const bca = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "bca" },
  (): Interval => ({
    name: "bca",
    *fit(term): Steps<Limits> {
      const { adjust, diagnostics } = yield* corrections(term);
      const distribution = yield* replicates(term);
      const reads = (p: number): number => adjust(normalQuantile(p));
      return { limit: (p) => distribution.quantile(reads(p)), reads, diagnose: () => diagnostics };
    },
  }),
);
