import { checkChoice, checkOptions, type Interval, type Limits, portable, type Steps } from "@redeal/core";
import { betaCdf, normalQuantile } from "@redeal/distributions";
import { effectiveTrials } from "./effective-size.js";
import { ORIGIN } from "./origin.js";
import { traitOf } from "./requirements.js";
import { solve } from "./solve.js";

/** The options of {@link binomial}. */
export interface BinomialOptions {
  /** `"clopper-pearson"` never covers less than its level, and is wider. Default: `"mid-p"`. */
  readonly method?: "mid-p" | "clopper-pearson" | "wilson";
}

/** The lower limit for `k` of `n`, which may be fractional, with probability `tail` below it. */
type LowerLimit = (k: number, n: number, tail: number) => number;

/** The share at which more than `k` successes, and `weight` of exactly `k`, have probability `tail`. */
function invert(k: number, n: number, tail: number, weight: number): number {
  if (k <= 0) return 0;
  if (k >= n) return tail ** (1 / n);
  const excess = (x: number): number =>
    weight * betaCdf(x, k, n - k + 1) + (1 - weight) * betaCdf(x, k + 1, n - k) - tail;
  // Chernoff's bound brackets it.
  const reach = 1 + Math.sqrt(-2 * Math.min(k, n - k) * Math.log(tail)) - 2 * Math.log(tail);
  return solve(excess, Math.max(0, (k - reach) / n), k / n);
}

const LOWER_LIMITS: Record<Required<BinomialOptions>["method"], LowerLimit> = {
  "mid-p": (k, n, tail) => invert(k, n, tail, 0.5),
  "clopper-pearson": (k, n, tail) => invert(k, n, tail, 1),
  wilson(k, n, tail) {
    const z = -normalQuantile(tail);
    return k > 0 ? (k * k) / n / (k + (z * z) / 2 + z * Math.sqrt((k * (n - k)) / n + (z * z) / 4)) : 0;
  },
};

/**
 * The interval for a proportion from the binomial distribution itself. It has width even when no trial succeeded.
 *
 * @remarks Mid-p counts half of the observed outcome in each tail; with no successes or no failures it is
 * Clopper–Pearson. Under clusters or blocks, it uses the number of independent trials that the data is worth.
 * @see Agresti & Gottard (2007), "Nonconservative exact small-sample inference for discrete data", *Computational
 * Statistics & Data Analysis* 51, 6447–6458.
 */
export function binomial(options: BinomialOptions = {}): Interval {
  checkOptions("binomial", options, ["method"]);
  const lower = LOWER_LIMITS[checkChoice("method", options.method ?? "mid-p", ["mid-p", "clopper-pearson", "wilson"])];
  return portable(ORIGIN, "binomial", [options], {
    name: "binomial",
    *fit(term): Steps<Limits> {
      const proportion = traitOf(term, "proportion", "binomial");
      const { successes, trials } = proportion;
      const sizeAt = yield* effectiveTrials(term, proportion);
      const end = (count: number, tail: number): number => {
        const size = sizeAt(tail);
        return lower((count / trials) * size, size, tail);
      };
      return { limit: (p) => (p > 0.5 ? 1 - end(trials - successes, 1 - p) : end(successes, p)), error: () => 0 };
    },
  });
}
