import { factory, firstOf, type Interval } from "@redeal/core";
import { betaProduct, binomial, endpoint, orderStatistic } from "@redeal/nonsmooth";
import { studentized } from "@redeal/studentized";
import { edge } from "./edge.js";
import { expandedPercentile } from "./expanded.js";
import { jackknifeT } from "./jackknife-t.js";
import { modelAveraged } from "./model-averaged.js";
import { moverOf } from "./mover.js";
import { openPercentile } from "./open.js";
import { ORIGIN } from "./origin.js";
import { pairedScore } from "./paired-score.js";
import { examined } from "./probe.js";
import { wildRestricted } from "./wild-restricted.js";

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

/** Under a fitted family of distributions, which the data's own jackknife would ignore. */
const modelled: Interval = {
  name: "studentized",
  // biome-ignore lint/correctness/useYield: the design is known without resampling
  *suits({ run, smooth }) {
    const family = run.design.generated && !run.resampler.job.statistic.model;
    return family && smooth
      ? "It is smooth and the scheme has a model, so this is the bootstrap-t under that model."
      : undefined;
  },
  fit: (term) => studentized().fit(term),
};

/**
 * The default interval: for each term, the first of `pairedScore`, `mover`, `binomial`, `endpoint`, `orderStatistic`,
 * `betaProduct`, `openPercentile`, `modelAveraged`, `wildRestricted`, `jackknifeT`, `edge` and `expandedPercentile` that
 * suits its traits, its provenance and the scheme.
 *
 * @remarks A term's `method` and `reason` say what was chosen and why. A statistic that does not declare whether it is
 * smooth is judged by its behaviour, for which it is also called on a few made-up columns. Throws
 * `NO_VALID_INTERVAL` if its resamples do not resemble the data.
 */
export const auto = /* @__PURE__ */ factory(ORIGIN, { kind: "interval", name: "auto" }, (): Interval => {
  const interval: Interval = {
    name: "auto",
    *fit(term) {
      return yield* choice.fit(yield* examined(term));
    },
  };
  const exact = [binomial(), endpoint(), orderStatistic(), betaProduct()];
  const choice = firstOf("auto", [
    preferred,
    pairedScore(),
    moverOf(interval),
    ...exact,
    openPercentile(),
    modelAveraged(),
    modelled,
    wildRestricted(),
    jackknifeT(),
    edge(),
    expandedPercentile(),
  ]);
  return interval;
});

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
