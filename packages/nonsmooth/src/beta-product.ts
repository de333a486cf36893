import { type Diagnostic, factory, type Interval, type Limits, type Steps } from "@redeal/core";
import { betaCdf } from "@redeal/distributions";
import { valueAt } from "./order-statistic.js";
import { ORIGIN } from "./origin.js";
import { because, traitOf } from "./requirements.js";
import {
  BetaProduct,
  effectiveAtRisk,
  firstWhere,
  type RiskSets,
  riskSetsOf,
  rowsUpTo,
  type Shapes,
} from "./risk-sets.js";
import { solve } from "./solve.js";

type Limit = Limits["limit"];

/** The limits of the height after `end` rows, which lies between the heights at the last event and at the next. */
function heightLimit(sets: RiskSets, scale: number, end: number): Limit {
  const [product, left] = [new BetaProduct().through(sets, scale, 0, end), scale * sets.atRisk[end]];
  const last = product.shapes;
  const next = left > 0 ? product.times(left, 1).shapes : undefined;
  // With no event yet, or no one left, one end is certain and the other takes its whole tail, as a proportion's does.
  const [high, low] = [last ?? next, next ?? last] as Shapes[];
  return (p) => {
    if (p > 0.5 ? !last : !next) return Number(p > 0.5);
    return solve((x) => (betaCdf(x, ...high) + betaCdf(x, ...low)) / 2 - p, 0, 1);
  };
}

/** The confidence that a height is below a half, and so that the median has passed. */
const passed = (shapes: Shapes | undefined): number => (shapes ? betaCdf(0.5, ...shapes) : 0);

/** A product is kept every so many rows. The search makes the few others that it asks for. */
const STRIDE = 64;

/** The limits of the median: the times at which those of the height cross a half. */
function medianLimit(sets: RiskSets, scale: number): Limit {
  const { times, events, atRisk } = sets;
  const n = times.length;
  const places = new Int32Array(n);
  let count = 0;
  for (let i = 0; i < n; i++) if (events[i]) places[count++] = i;
  const kept = [new BetaProduct()];
  for (let i = STRIDE; i <= n; i += STRIDE) kept.push(kept[kept.length - 1].copy().through(sets, scale, i - STRIDE, i));
  const before = (i: number): BetaProduct =>
    kept[Math.floor(i / STRIDE)].copy().through(sets, scale, i - (i % STRIDE), i);
  /** The height halfway through an event, which for a row that is worth 1 is the height at it. */
  const atEvent = (k: number): Shapes => {
    const [from, to] = [scale * atRisk[places[k]], scale * atRisk[places[k] + 1]];
    return before(places[k]).times((from + to + 1) / 2, (from - to + 1) / 2).shapes as Shapes;
  };
  /** The height if a row were the next event. */
  const atWorst = (i: number): Shapes | undefined => before(i).times(scale * atRisk[i], 1).shapes;
  const timeOf = (k: number): number => times[places[k]];
  const [least, most] = [passed(atWorst(0)), passed(before(n).shapes)];

  /** Between the events `k` − 1 and `k`, as between order statistics. */
  const between = (k: number, p: number): number => {
    if (k === 0 || k === count) return k === 0 && p <= 0.5 ? 0 : timeOf(Math.min(k, count - 1));
    const [[a, b], [c, d]] = [atEvent(k - 1), atEvent(k)];
    const rank = k - 1 + solve((part) => passed([a + part * (c - a), b + part * (d - b)]) - p, 0, 1);
    return p > 0.5 ? valueAt((j) => timeOf(count - 1 - j), count - 1 - rank, count) : valueAt(timeOf, rank, count);
  };
  return (p) => {
    if (p > 0.5 ? p > most : p < least) return p > 0.5 ? Infinity : 0;
    const k = firstWhere(count, (j) => passed(atEvent(j)) > p);
    // Rows that are censored after the last event to pass still show that the curve has not fallen.
    const [start, end] = [k > 0 ? places[k - 1] + 1 : 0, k < count ? places[k] : n];
    const outlived = firstWhere(end - start, (i) => passed(atWorst(start + i)) > p);
    return Math.max(between(k, p), outlived > 0 ? times[start + outlived - 1] : 0);
  };
}

const openEnd = (end: string, remedy: string): Diagnostic => ({
  code: "OPEN_END",
  message: `The data cannot bound the ${end} end at this level, so it is open. That takes ${remedy}.`,
});

/**
 * The interval for the survival at a time, or for the median, from times that may be censored. At each event the true curve
 * falls by a beta variable, so its height is a product of those. The median's ends are where the height's cross a half.
 *
 * @remarks It uses no replicates, has width before the first event, and is open where follow-up is too short. With no
 * censoring it is `binomial()` for a height and `orderStatistic()` for the median. Under clusters or weights, it counts the
 * independent rows that the data is worth.
 * @see Fay, Brittain & Proschan (2013), "Pointwise confidence intervals for a survival distribution with small samples or
 * heavy censoring", *Biostatistics* 14, 723–736; its mid-p form is in Fay & Brittain (2016), *Statistics in Medicine* 35.
 * @see Brookmeyer & Crowley (1982), "A confidence interval for the median survival time", *Biometrics* 38, 29–41.
 */
export const betaProduct = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "betaProduct" },
  (): Interval => ({
    name: "beta-product",
    suits: (term) => because(term, "survival", "read from a survival curve, so the ends come from the numbers at risk"),
    *fit(term): Steps<Limits> {
      const survival = traitOf(term, "survival", "beta-product");
      const sets = riskSetsOf(term, survival);
      const end = rowsUpTo(sets, survival.at ?? term.estimate);
      const sizeAt = effectiveAtRisk(term, sets, end);
      const isMedian = survival.at === undefined;
      let known: { scale: number; limit: Limit } | undefined;
      const limit: Limit = (p) => {
        const scale = sizeAt(Math.min(p, 1 - p)) / sets.atRisk[0];
        if (known?.scale !== scale)
          known = { scale, limit: isMedian ? medianLimit(sets, scale) : heightLimit(sets, scale, end) };
        return known.limit(p);
      };
      const doubtsAt = (p: number): Diagnostic[] => {
        if (limit(p) === Infinity) return [openEnd("upper", "more events, from more rows or longer follow-up")];
        return limit(p) === 0 && sets.times[0] > 0 ? [openEnd("lower", "more independent rows")] : [];
      };
      return { limit, error: () => 0, diagnose: (read) => (isMedian ? read.flatMap(doubtsAt) : []) };
    },
  }),
);
