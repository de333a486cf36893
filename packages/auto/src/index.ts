/**
 * The default interval.
 * @module
 */
import { type Interval, type Limits, portable, type RunTerm, replicates, type Steps } from "@redeal/core";
import { binomial, endpoint, orderStatistic } from "@redeal/nonsmooth";
import { checkEnoughUnits, checkResemblance, edgeLimits, looksRough } from "./behaviour.js";
import { expandedPercentile } from "./expanded.js";
import { outerQuantile } from "./guarded.js";
import { perfectLimits } from "./perfect.js";
import { recognisedTraits } from "./probe.js";
import { smoothLimits } from "./smooth.js";

export { recognisedTraits };

function* use(interval: Interval, term: RunTerm, reason: string): Steps<Limits> {
  const limits = yield* interval.fit(term);
  return { ...limits, method: limits.method ?? interval.name, reason: limits.reason ?? reason };
}

/** The interval that a trait calls for, if any. `is` says whether the trait was declared or recognised. */
function* exactLimits(term: RunTerm, is: string): Steps<Limits | undefined> {
  const worth = term.run.design.clustered ? ", for the number of independent rows that the data is worth" : "";
  if (term.proportion)
    return yield* use(binomial(), term, `It ${is} a proportion, so this is a binomial interval${worth}.`);
  if (term.extreme) {
    return yield* use(
      endpoint(),
      term,
      `It ${is} an extreme, which no resample can pass, so this extends the last gap in the data.`,
    );
  }
  if (!term.quantile) return undefined;
  return yield* use(orderStatistic(), term, `It ${is} a quantile, so the ends are order statistics${worth}.`);
}

/** The interval for a term that is not smooth, and has no exact one. */
function* roughLimits(term: RunTerm, because: string): Steps<Limits> {
  const { estimate, run } = term;
  if (term.extreme && run.design.kind === "model") {
    const distribution = yield* replicates(term);
    const reason = "It is an extreme, and the model shows how far short it falls, so the replicates are reflected.";
    return { method: "basic", reason, limit: (p) => estimate - (outerQuantile(distribution, 1 - p) - estimate) };
  }
  const edge = term.smooth === undefined ? yield* edgeLimits(term) : undefined;
  if (edge) {
    const reason = "Resampling moves it only one way, as it does an extreme, so this extends the last gap in the data.";
    return { ...edge, method: "endpoint", reason };
  }
  const reason = `${because}, so this is the percentile interval, widened as Student's t is.`;
  return { ...(yield* expandedPercentile(term)), reason };
}

function* choose(term: RunTerm): Steps<Limits> {
  if (term.preferred) return yield* use(term.preferred, term, "The statistic names it as the one that covers best.");
  // An exact interval would ignore the model that such a scheme draws from.
  const fromData = term.run.design.kind !== "model";
  const declared = fromData && (yield* exactLimits(term, "is"));
  if (declared) return declared;
  const perfect = fromData && (yield* perfectLimits(term));
  if (perfect) return perfect;
  if (term.smooth !== undefined) yield* checkEnoughUnits(term);
  if (term.smooth) return yield* smoothLimits(term, "The statistic is smooth");
  if (term.smooth === false || term.quantile || term.extreme)
    return yield* roughLimits(term, "The statistic is not smooth");

  const traits = yield* recognisedTraits(term);
  const known = { ...term, ...traits };
  const recognised = fromData && (yield* exactLimits(known, "behaves as"));
  if (recognised) return recognised;
  yield* checkEnoughUnits(term);
  yield* checkResemblance(term);
  if (traits || (yield* looksRough(term))) return yield* roughLimits(known, "The statistic does not behave smoothly");
  return yield* smoothLimits(term, "The statistic behaves smoothly");
}

/**
 * The default interval: for each term, the method that covers best for its traits, the scheme and the data.
 *
 * @remarks A term's `method` and `reason` say what was chosen and why. A statistic that does not declare whether it is
 * smooth is judged by its behaviour, for which it is also called on a few made-up columns. Throws
 * `NO_VALID_INTERVAL` if its resamples do not resemble the data.
 */
export function auto(): Interval {
  return portable({ id: "@redeal/auto", url: import.meta.url }, "auto", [], { name: "auto", fit: choose });
}
