import { factory, firstOf, type Interval, type RunTerm } from "@redeal/core";
import { binomial, endpoint, orderStatistic } from "@redeal/nonsmooth";
import { edge } from "./edge.js";
import { expandedPercentile } from "./expanded.js";
import { jackknifeT } from "./jackknife-t.js";
import { moverOf } from "./mover.js";
import { openPercentile } from "./open.js";
import { ORIGIN } from "./origin.js";
import { pairedScore } from "./paired-score.js";
import { examined } from "./probe.js";

/** The interval that a statistic names for itself. */
const preferred: Interval = {
  name: "preferred",
  // biome-ignore lint/correctness/useYield: a trait is known without resampling
  *suits(term) {
    return term.preferred && "The statistic names it as the one that covers best.";
  },
  *fit(term) {
    const interval = term.preferred as Interval;
    return { method: interval.name, ...(yield* interval.fit(term)) };
  },
};

/**
 * The default interval. Each term gets the first that suits it of: its `preferred` one; the `intervals` of its derivation
 * and of its statistic; `binomial`, `endpoint`, `orderStatistic` and `openPercentile`; the `intervals` of the scheme; and
 * `jackknifeT`, `edge` and `expandedPercentile`.
 *
 * @remarks A term's `method` and `reason` say what was chosen and why. A statistic that does not declare whether it is
 * smooth is judged by its behaviour, for which it is also called on a few made-up columns. Throws
 * `NO_VALID_INTERVAL` if its resamples do not resemble the data.
 */
export const auto = /* @__PURE__ */ factory(ORIGIN, { kind: "interval", name: "auto" }, (): Interval => {
  const byTraits = [binomial(), endpoint(), orderStatistic(), openPercentile()];
  const general = [jackknifeT(), edge(), expandedPercentile()];
  // A method that only some plugins can use comes with them, so a bundle without those leaves it out.
  const listFor = ({ derived, intervals = [], run }: RunTerm): Interval[] => [
    preferred,
    ...(derived?.from.intervals?.(interval) ?? []),
    ...intervals,
    ...byTraits,
    ...(run.resampler.sampler.intervals ?? []),
    ...general,
  ];
  const interval: Interval = {
    name: "auto",
    *fit(term) {
      return yield* firstOf("auto", listFor(term)).fit(yield* examined(term));
    },
  };
  return interval;
});

/** The `intervals` of every first-party derivation: {@link pairedScore}, and then {@link mover}. */
export const ofParents = (each: Interval): Interval[] => [pairedScore(), moverOf(each)];

/**
 * For a function of other terms: its extremes over their own default intervals, taken together. For one term, that is
 * its interval, mapped. It keeps what they know, such as how far a proportion with no events may be from zero, and is
 * open where they are or where a denominator may be zero.
 *
 * @see Zou & Donner (2008), "Construction of confidence limits about effect measures: a general approach",
 * *Statistics in Medicine* 27, 1693–1702: the method of variance estimates recovery (MOVER).
 */
export const mover = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "mover" },
  (): Interval => moverOf(auto()),
);
