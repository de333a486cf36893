import { checkChoice, factory, type Interval, type Limits, type Steps } from "@redeal/core";
import { betaCdf, normalQuantile } from "@redeal/distributions";
import { effectiveTrials } from "./effective-size.js";
import { ORIGIN } from "./origin.js";
import { because, traitOf } from "./requirements.js";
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

/** With this many of each outcome, an expansion gives the mid-p limit to within 0.000001 standard errors. */
const MANY = 10_000;

/** The mid-p lower limit for `k` successes of `n`, with probability `tail` below it. @internal */
export function midP(k: number, n: number, tail: number): number {
  if (Math.min(k, n - k) < MANY || tail < 1e-12) return invert(k, n, tail, 0.5);
  // Cornish and Fisher's expansion of the count: the incomplete beta function slows as √n, and this only gets closer.
  const z = -normalQuantile(tail);
  let share = k / n;
  for (let i = 0; i < 12; i++) {
    const [spread, lean] = [share * (1 - share), 1 - 2 * share];
    // Counting half of the observed outcome adds 1/6 to the variance.
    const second = z / 12 + ((z ** 3 - 3 * z) * (1 - 6 * spread)) / 24 - ((2 * z ** 3 - 5 * z) * lean * lean) / 36;
    const sd = Math.sqrt(n * spread);
    share = (k - z * sd - ((z * z - 1) * lean) / 6 - second / sd) / n;
  }
  return share;
}

const LOWER_LIMITS: Record<Required<BinomialOptions>["method"], LowerLimit> = {
  "mid-p": midP,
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
export const binomial = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "binomial", options: ["method"] },
  (options: BinomialOptions = {}): Interval => {
    const lower =
      LOWER_LIMITS[checkChoice("method", options.method ?? "mid-p", ["mid-p", "clopper-pearson", "wilson"])];
    return {
      name: "binomial",
      suits: (term) => because(term, "proportion", "a proportion, so this is a binomial interval"),
      *fit(term): Steps<Limits> {
        const proportion = traitOf(term, "proportion", "binomial");
        const { estimate, run } = term;
        const { successes, trials, between: [least, most] = [0, 1] } = proportion;
        const share =
          run.design.weighted || proportion.sizes
            ? Math.max(0, Math.min(1, (estimate - least) / (most - least)))
            : successes / trials;
        const sizeAt = yield* effectiveTrials(term, proportion);
        const end = (part: number, tail: number): number => {
          const size = sizeAt(tail);
          return (most - least) * lower(part * size, size, tail);
        };
        return { limit: (p) => (p > 0.5 ? most - end(1 - share, 1 - p) : least + end(share, p)), error: () => 0 };
      },
    };
  },
);
