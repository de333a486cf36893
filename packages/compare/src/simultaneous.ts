import { auto } from "@redeal/auto";
import { type Interval, type Limits, Random, type RunTerm, type Steps } from "@redeal/core";
import { checkInterval, counting, type Run } from "@redeal/core/engine";

/** For each rank r from 0, the share of resamples in which some term is among its r most extreme, on one side. */
function* reached(run: Run, terms: readonly RunTerm[]): Steps<Float64Array> {
  const size = run.resamples;
  const [lowest, highest] = [new Int32Array(size).fill(size), new Int32Array(size).fill(size)];
  // Ties are broken at random, so that a lumpy or constant term counts as a full, independent one.
  const random = new Random([1, 2, 3, 4]);
  for (const { index } of terms) {
    const values = yield* run.replicates(index);
    const order = random.shuffle(counting(size).filter((i) => !Number.isNaN(values[i])));
    order.sort((i, j) => values[i] - values[j]);
    order.forEach((i, rank) => {
      lowest[i] = Math.min(lowest[i], rank + 1);
      highest[i] = Math.min(highest[i], order.length - rank);
    });
  }
  const shares = new Float64Array(size + 1);
  for (const ranks of [lowest, highest]) for (const rank of ranks) shares[rank] += 0.5 / size;
  for (let rank = 1; rank <= size; rank++) shares[rank] += shares[rank - 1];
  return shares;
}

/** The tail for each term at which the chance that any of `count` terms falls in its own is `tail`. */
function tailOfEach(shares: Float64Array, count: number, tail: number): number {
  const rank = shares.findIndex((share) => share > tail);
  const between = rank - (shares[rank] - tail) / (shares[rank] - shares[rank - 1]);
  return Math.max(tail / count, Math.min(tail, between / (shares.length - 1)));
}

/** The tail that each term of a family gets, in one of its runs, given the tail for them all. */
function* sharing(family: readonly RunTerm[], run: Run): Steps<(tail: number) => number> {
  const runs = new Set(family.map(({ run }) => run));
  const terms = family.filter((term) => term.run === run);
  const shares = yield* reached(run, terms);
  return (tail) => tailOfEach(shares, terms.length, tail / runs.size);
}

function joint(interval: Interval): Interval {
  return {
    name: `simultaneous ${interval.name}`,
    *fit(term): Steps<Limits> {
      const { run, family = run.terms } = term;
      // With no family, a term is corrected for nothing: so no correction is made twice.
      const limits = yield* interval.fit({ ...term, family: [] });
      if (family.length === 0) return { method: interval.name, ...limits };
      // The term of a group is in a run of its own, under the family's.
      const home = family.some((other) => other.run === run) ? run : family[0].run;
      const each = yield* home.once("simultaneous", () => sharing(family, home));
      const moved = (p: number): number => (p < 0.5 ? each(p) : 1 - each(1 - p));
      return {
        method: `simultaneous ${limits.method ?? interval.name}`,
        reason: limits.reason,
        opens: limits.opens,
        limit: (p) => limits.limit(moved(p)),
        reads: (p) => limits.reads?.(moved(p)) ?? moved(p),
        error: limits.error && ((p) => limits.error?.(moved(p)) as number),
        diagnose: (read) => limits.diagnose?.(read.map(moved)) ?? [],
      };
    },
  };
}

/** One correction across a comparison's keys or pairs. An average over the keys is one term, and needs none. */
export function corrected(interval: Interval, isOverall: (term: RunTerm) => boolean): Interval {
  const all = joint(interval);
  return {
    name: interval.name,
    *fit(term) {
      const family = isOverall(term) ? [] : (term.family ?? []).filter((other) => !isOverall(other));
      return yield* all.fit({ ...term, family: family.length > 1 ? family : [] });
    },
  };
}

/**
 * Widens `interval` so that every term is covered at once, at the level asked for; p-values are adjusted to match.
 * Terms that move together in the resamples cost less than Bonferroni's rule charges. Over the groups of `compare`,
 * which are separate runs, that rule is used.
 *
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §4.2.4.
 */
export function simultaneous(interval: Interval = auto()): Interval {
  return joint(checkInterval(interval));
}
