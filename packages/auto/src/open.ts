import { type Diagnostic, factory, type Interval, type Limits, type RunTerm, type Steps } from "@redeal/core";
import { inRange } from "@redeal/core/engine";
import { endAt } from "./ends.js";
import { expandedPercentile } from "./expanded.js";
import { ORIGIN } from "./origin.js";

const openEnd = (side: number): Diagnostic => ({
  code: "OPEN_END",
  message:
    `The data cannot bound the ${side > 0 ? "upper" : "lower"} end at this level, so it is open: too few rows lie beyond ` +
    "the quantile. Get more rows, merge small groups, or choose a quantile nearer the median.",
});

/** Some limits, with each end open where its tail is smaller than the least that the data can reach there. */
export function opened(term: RunTerm, limits: Limits, [lower, upper]: readonly [number, number]): Limits {
  const isOpen = (p: number): boolean => endAt(p).tail < Math.min(0.25, p > 0.5 ? upper : lower);
  return {
    ...limits,
    limit: (p) => (isOpen(p) ? inRange(term, endAt(p).side * Infinity) : limits.limit(p)),
    diagnose: (read) => [...(limits.diagnose?.(read) ?? []), ...read.filter(isOpen).map((p) => openEnd(endAt(p).side))],
  };
}

/**
 * The expanded percentile interval, with an end left open where the term's `leastTails` say that the data cannot bound it.
 * Resamples never pass the data, so at a far quantile they would show a certainty that is not there.
 */
export const openPercentile = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "openPercentile" },
  (): Interval => ({
    name: "open-percentile",
    // biome-ignore lint/correctness/useYield: a trait is known without resampling
    *suits({ leastTails }) {
      return (
        leastTails &&
        "It is not smooth, so this is the percentile interval, widened as Student's t is. An end that the rows cannot bound is open."
      );
    },
    *fit(term): Steps<Limits> {
      return opened(term, yield* expandedPercentile().fit(term), term.leastTails?.() ?? [0, 0]);
    },
  }),
);
