// How far each pair's difference may be off, at a normal score. The stepdown chooses the score.

import { auto } from "@redeal/auto";
import type { Limits, RunTerm, Steps } from "@redeal/core";
import { lostVariance, ownTerm, scaleOf } from "@redeal/core/engine";
import { normalCdf, tQuantile } from "@redeal/distributions";
import { allPairs, type PairList, spreadBetween } from "./max-t.js";
import { ratingOf, regained } from "./rating.js";

/** The first of two terms less the second. */
export interface Difference {
  readonly estimate: number;
  /** Whether it is shown to have the sign of its estimate. */
  differs(z: number): boolean;
  ends(z: number): [lower: number, upper: number];
}

/** Every pair of some terms of one run. */
export interface Differences extends PairList {
  /** Each term's replicates about their mean, on a common scale. */
  readonly columns: readonly Float64Array[];
  /** Each pair's standard deviation on that scale; 0 if it shows none. */
  readonly spreads: Float64Array;
  /** The fewest that a term has. */
  readonly degrees: number;
  at(pair: number): Difference;
}

/** One term, as its pairs need it. */
interface Side {
  /** In the run of its own group, if it has one. */
  readonly own: RunTerm;
  readonly units: number;
  readonly degrees: number;
  /** What the standard deviation of its replicates is multiplied by. */
  readonly stretch: number;
  /** Its default interval, if it is independent of the others. */
  readonly limits?: Limits;
}

/** A spread this far below the terms' own is rounding. */
const ROUNDING = 1e-9;

/** Whether two estimates are the same but for the order in which their rows were added. */
export const areTied = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-13 * Math.max(Math.abs(a), Math.abs(b));

/** Replicates about their mean, over `unit`. One that is not finite becomes 0, and the rest make up its variance. */
function centred(values: Float64Array, estimate: number, unit: number): Float64Array {
  let total = 0;
  let count = 0;
  for (let r = 0; r < values.length; r++) {
    if (!Number.isFinite(values[r])) continue;
    total += values[r] - estimate;
    count++;
  }
  const [mean, factor] = [total / count, Math.sqrt(values.length / count) / unit];
  const out = new Float64Array(values.length);
  for (let r = 0; r < out.length; r++) if (Number.isFinite(values[r])) out[r] = (values[r] - estimate - mean) * factor;
  return out;
}

/** The quantile of Student's t that has the tail of a normal score. Most pairs ask for the same one. */
function student(): (z: number, degrees: number) => number {
  let last = [0, 0, 0];
  return (z, degrees) => {
    if (z !== last[0] || degrees !== last[1]) last = [z, degrees, -tQuantile(normalCdf(-z), degrees)];
    return last[2];
  };
}

const byEnds = (estimate: number, end: (z: number, side: number) => number): Difference => ({
  estimate,
  differs: (z) => estimate * end(z, -Math.sign(estimate)) > 0,
  ends: (z) => [end(z, -1), end(z, 1)],
});

/**
 * Independent groups: each one's own interval, joined in quadrature, with Welch's degrees of freedom for two t
 * intervals. That keeps what they know, such as how far a share with no misses may be from 1.
 *
 * @see Zou & Donner (2008), *Statistics in Medicine* 27, 1693–1702.
 */
function independent(
  estimate: number,
  sides: readonly Side[],
  flat: boolean,
  t: ReturnType<typeof student>,
): Difference {
  const pivots = sides.flatMap(({ limits }) => limits?.pivot ?? []);
  const whole = Math.hypot(...pivots.map(({ standardError }) => standardError));
  const degrees = 1 / pivots.reduce((sum, pivot) => sum + (pivot.standardError / whole) ** 4 / pivot.degrees, 0);
  const reach = (k: number, z: number, way: number): number => {
    const { own, limits } = sides[k];
    const end = pivots.length === 2 ? pivots[k].at(way * t(z, degrees)) : limits?.limit(normalCdf(way * z));
    return Math.max(0, way * ((end as number) - own.estimate));
  };
  const found = byEnds(estimate, (z, way) => estimate + way * Math.hypot(reach(0, z, way), reach(1, z, -way)));
  const most = pooledScore(sides, flat);
  return { ...found, differs: (z) => most > z && found.differs(z) };
}

/**
 * The most that two small groups can show if they are shares, or have no spread: the root of Pearson's χ², with N − 1.
 * Their own intervals, joined, would tell 2 right of 2 from 0 of 2, which happens by chance one time in eight.
 */
function pooledScore(sides: readonly Side[], flat: boolean): number {
  const [a, b] = sides.map(({ own }) => (own.run.design.iid ? own.proportion : undefined));
  const units = sides[0].units + sides[1].units;
  if (flat) return Math.sqrt(units - 1);
  if (!a || !b || String(a.between) !== String(b.between)) return Infinity;
  const share = (a.successes + b.successes) / (a.trials + b.trials);
  const variance = share * (1 - share) * (1 / a.trials + 1 / b.trials) * (units / (units - 1));
  return Math.abs(a.successes / a.trials - b.successes / b.trials) / Math.sqrt(variance);
}

/**
 * Units whose differences take few values within ±`span`, where Student's t fails: no spread may show at all. The test
 * takes the variance about zero, as McNemar's does, so n units can never give a score above √n. The ends are Wilson's,
 * or the plain normal ones where those reach further.
 */
function bounded(estimate: number, error: number, span: number, units: number): Difference {
  const spread = error * Math.sqrt(1 - 1 / units);
  return {
    estimate,
    differs: (z) => Math.abs(estimate) > z * Math.hypot(spread, estimate / Math.sqrt(units)),
    ends(z) {
      const shrink = units / (units + z * z);
      const reach = z * Math.hypot(spread, (z * span) / units);
      const end = (way: number): number =>
        way * Math.min(span, Math.max(shrink * (way * estimate + reach), way * estimate + z * error));
      return [end(-1), end(1)];
    },
  };
}

/** The range that two shares lie in, if both terms are shares. */
function spanOf(sides: readonly Side[]): number | undefined {
  const ends = sides.flatMap(({ own: { proportion } }) => (proportion ? (proportion.between ?? [0, 1]) : []));
  return ends.length === 4 ? Math.max(...ends) - Math.min(...ends) : undefined;
}

function* sideOf(term: RunTerm): Steps<Side> {
  const own = yield* ownTerm(term);
  const { units, strata } = own.run.design;
  const rating = ratingOf(term);
  return {
    own,
    units,
    degrees: Math.min(units - strata, rating?.degrees ?? Infinity),
    stretch: Math.sqrt(rating ? regained(own.run) : yield* lostVariance(own)),
    limits: term.run.resampler.evaluator.apart ? yield* auto().fit({ ...own, family: [own] }) : undefined,
  };
}

/** The difference of every pair of terms, from their joint replicates. */
export function* differencesOf(terms: readonly RunTerm[]): Steps<Differences> {
  const unit = scaleOf(terms.reduce((most, { estimate }) => Math.max(most, Math.abs(estimate)), 0) || 1);
  const [sides, columns, wild]: [Side[], Float64Array[], boolean[]] = [[], [], []];
  for (const term of terms) {
    const values = yield* term.run.replicates(term.index);
    sides.push(yield* sideOf(term));
    columns.push(centred(values, term.estimate, unit));
    wild.push(values.includes(Infinity) || values.includes(-Infinity));
  }
  const zeros = new Float64Array(columns[0].length);
  const own = columns.map((column) => spreadBetween(column, zeros));
  const { better, worse } = allPairs(terms.length);
  const spreads = Float64Array.from(better, (i, p) => {
    const spread = spreadBetween(columns[i], columns[worse[p]]);
    return spread > ROUNDING * Math.max(own[i], own[worse[p]]) + 4 * Number.EPSILON ? spread : 0;
  });
  const t = student();
  const at = (p: number): Difference => {
    const [i, j] = [better[p], worse[p]];
    const [a, b] = [sides[i], sides[j]];
    const estimate = areTied(terms[i].estimate, terms[j].estimate) ? 0 : terms[i].estimate - terms[j].estimate;
    if (a.limits) return independent(estimate, [a, b], spreads[p] === 0, t);
    if (wild[i] || wild[j]) return byEnds(estimate, (_, way) => way * Infinity);
    const [units, degrees] = [Math.min(a.units, b.units), Math.min(a.degrees, b.degrees)];
    const error = unit * spreads[p] * Math.max(a.stretch, b.stretch);
    const [first, second] = [ratingOf(a.own), ratingOf(b.own)];
    if (first && second) {
      const [k, l] = [a.own.index, b.own.index];
      const floored = first.thin || second.thin || error === 0;
      const least = floored ? Math.sqrt(first.covariance(k) + second.covariance(l) - 2 * first.covariance(l)) : 0;
      return byEnds(estimate, (z, way) =>
        (way < 0 ? first.reaches(l) : second.reaches(k))
          ? estimate + way * t(z, degrees) * Math.max(error, least)
          : way * Infinity,
      );
    }
    const span = spanOf([a, b]);
    // The mean of a cluster takes many values, and a few large clusters can show more than √n.
    const lumpy = span !== undefined && !a.own.run.design.clustered;
    if (!lumpy && error > 0) return byEnds(estimate, (z, way) => estimate + way * t(z, degrees) * error);
    // With no spread and no known range, a unit's difference is taken to reach two of its scores' standard deviations.
    const guess = Math.max(Math.abs(estimate), 2 * unit * own[i] * Math.sqrt(units));
    return bounded(estimate, error, span ?? guess, units);
  };
  const degrees = sides.reduce((least, side) => Math.min(least, side.degrees), Infinity);
  return { better, worse, columns, spreads, degrees, at };
}
