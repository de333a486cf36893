// The figures that check a bootstrap. They are made only when asked for, since one of them replays it.
import { type Distribution, RedealError } from "@redeal/core";
import { findTerm, runSync, wordsOf } from "@redeal/core/engine";
import { count, levelOf, percent, round } from "../digits.js";
import type { Bar, Forest, Quantiles } from "../document.js";
import { behindOf, influenceOn } from "../influence.js";
import type { BootstrapResult, CheckOptions, Reportable } from "../results.js";
import { MOST_PANELS } from "./figures.js";
import { labelOf } from "./terms.js";
import { some, unitOf } from "./words.js";

/** An end has moved if it is this many Monte Carlo errors away, and this share of the width. */
const [MOVED, NOTABLE] = [3, 0.1];

/** A result that still has its replicates, and the terms to check: the one asked for, or all with the intercept last. */
function subjectOf(given: Reportable, kind: string, { term }: CheckOptions): [BootstrapResult, string[]] {
  if (!behindOf(given)) {
    const needs = "It needs the intervals of one statistic, comparison or model, as they were computed and not stored.";
    throw new RedealError("NO_PLOT", `This result has no ${kind} plot. ${needs}`);
  }
  const result = given as BootstrapResult;
  const names = [...new Set(result.terms.map((each) => each.term))];
  if (names.length === 0) throw new RedealError("NO_PLOT", `This model has no coefficients, and so no ${kind} plot.`);
  if (term !== undefined) return [result, [names[findTerm(names, term)]]];
  return [result, names.sort((a, b) => Number(a === "(intercept)") - Number(b === "(intercept)"))];
}

/** The normal quantile plot of each term's replicates. */
export function quantilesOf(given: Reportable, options: CheckOptions): Quantiles {
  const [result, names] = subjectOf(given, "quantiles", options);
  const panels = names.slice(0, MOST_PANELS).map((name) => ({ name, values: () => result.replicates?.(name) ?? [] }));
  return {
    kind: "quantiles",
    title: `Normal quantile plot of the replicates${panels.length < names.length ? ` of the first ${panels.length} terms` : ""}`,
    caption:
      "Dots on the line would be a normal distribution with the replicates' mean and spread. A bend is skew, an S is " +
      "heavy or light tails, and steps are few distinct values. Each makes estimate ± 2 standard errors a poor interval.",
    panels,
  };
}

/** Whether part of the replicates has another share beyond an end than all do, by more than picking it at random would give. */
function hasMoved(all: Distribution, part: Distribution, p: number): boolean {
  const end = all.quantile(p);
  const [whole, own] = [all, part].map(
    ({ values, size }) => values.filter((value) => (p < 0.5 ? value <= end : value >= end)).length / size,
  );
  return Math.abs(own - whole) > MOVED * Math.sqrt(whole * (1 - whole) * (1 / part.size - 1 / all.size));
}

/** Where a term's interval would lie without each of its most influential units. */
export function influenceOf(given: Reportable, options: CheckOptions): Forest {
  const [result, [name]] = subjectOf(given, "influence", options);
  const { nameRow = (row) => `index ${row}` } = options;
  const behind = (behindOf(result) as NonNullable<ReturnType<typeof behindOf>>)(name);
  const { all, units, replayed, undefinedWithout } = runSync(influenceOn(behind));
  const tails = [(1 - result.level) / 2, (1 + result.level) / 2];
  const least = NOTABLE * (all.quantile(tails[1]) - all.quantile(tails[0]));
  const barOf = (text: string, replicates: Distribution, more = ""): Bar => {
    const [estimate, lower, upper] = [0.5, ...tails].map((p) => replicates.quantile(p));
    const error = Number.isFinite(upper - lower) ? (upper - lower) / Math.sqrt(replicates.size) : 0;
    const span = { estimate, lower, upper, monteCarloError: { lower: error, upper: error } };
    const marked = tails.some(
      (p) => Math.abs(replicates.quantile(p) - all.quantile(p)) >= least && hasMoved(all, replicates, p),
    );
    return { ...span, name: text, label: labelOf(round(span)) + more, marked };
  };
  const bars = units.map(({ label, share, replicates }) => {
    const words = wordsOf(label, (mention) => ("row" in mention ? nameRow(mention.row) : wordsOf(mention)));
    return barOf(`without ${words.replace(/^the (value at )?/, "")}`, replicates, `, ${percent(share)}`);
  });
  const unit = behind.term.run.design.clustered ? unitOf(result.scheme) : "row";
  const caption = [
    `Each bar is the median and the middle ${levelOf(result.level)} of the resamples that happened to leave that ${unit} out`,
    "(the jackknife after the bootstrap). Compare it with the top bar, since the reported interval may use another method.",
    `A percentage is the ${unit}'s share of the estimate's variance.`,
    behind.term.smooth === false && "The statistic moves in steps, so many may tie for a place here.",
    replayed < result.resamples && `The first ${count(replayed)} resamples were used.`,
    undefinedWithout > 0 && `Not shown: ${some(undefinedWithout, unit)} without which the estimate is undefined.`,
  ];
  return {
    kind: "influence",
    title: `The ${some(bars.length, unit)} with the most influence on ${name}`,
    caption: caption.filter(Boolean).join(" "),
    legend: ["an end moves by a tenth of the width", "less, or within resampling noise"],
    reference: all.quantile(0.5),
    logarithmic: behind.base !== undefined,
    bars: [barOf("all the data", all), ...bars],
  };
}
