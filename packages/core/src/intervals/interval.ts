import type { Limits } from "../contracts/limits.js";
import type { Steps } from "../contracts/steps.js";
import { checkOptions } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";
import type { RunTerm } from "../resampling/run.js";

/** Something that an interval reads, computed once for each run: {@link replicates}, for example. */
export type Need<T> = (term: RunTerm) => Steps<T>;

/** A way to turn resamples into limits. {@link defineInterval} writes most; `fit` can also choose as it goes. */
export interface Interval {
  /** What results and messages call it. */
  readonly name: string;
  /** Called once for each term. */
  fit(term: RunTerm): Steps<Limits>;
  /** For a list that {@link firstOf} picks from: why it is the method for a term, or nothing if it is not. Default: it is. */
  suits?(term: RunTerm): Steps<string | undefined>;
}

/** The argument of {@link defineInterval}. */
export interface IntervalSpec<Needs> {
  /** What results and messages call it. */
  readonly name: string;
  /** What `limit` reads, by name. */
  readonly needs: { readonly [K in keyof Needs]: Need<Needs[K]> };
  /** The value that the truth lies below with confidence `p`. */
  limit(p: number, values: Needs & RunTerm): number;
}

/**
 * An interval from its needs and one formula.
 *
 * @example
 * ```ts
 * const percentile = defineInterval({
 *   name: "percentile",
 *   needs: { replicates },
 *   limit: (p, { replicates }) => replicates.quantile(p),
 * });
 * ```
 */
export function defineInterval<Needs extends object>(spec: IntervalSpec<Needs>): Interval {
  checkOptions("defineInterval", spec, ["name", "needs", "limit"]);
  const { name, needs, limit } = spec;
  return {
    name,
    *fit(term) {
      const met: Record<string, unknown> = { ...term };
      for (const [key, need] of Object.entries<Need<unknown>>(needs)) met[key] = yield* need(term);
      return { limit: (p) => limit(p, met as Needs & RunTerm) };
    },
  };
}

/** Returns `interval` if it is one, and throws a clear error otherwise. */
export function checkInterval(interval: Interval | undefined): Interval {
  if (typeof interval?.fit === "function") return interval;
  throw new RedealError(
    "INVALID_OPTION",
    `interval is ${show(interval)}. Pass one such as percentile(), with its brackets.`,
  );
}

/** For each term, the first of `intervals` that suits it. The result's `method` and `reason` say which, and why. */
export function firstOf(name: string, intervals: readonly Interval[]): Interval {
  intervals.forEach(checkInterval);
  return {
    name,
    *fit(term) {
      for (const interval of intervals) {
        const reason = interval.suits && (yield* interval.suits(term));
        if (interval.suits && reason === undefined) continue;
        const limits = yield* interval.fit(term);
        return { ...limits, method: limits.method ?? interval.name, reason: limits.reason ?? reason };
      }
      throw new RedealError(
        "UNSUPPORTED",
        `None of the intervals in ${name} suits ${show(term.name)}. End the list with one that suits any.`,
      );
    },
  };
}

/** A term as an interval should see it: that of a group is in the group's own run. */
export function* ownTerm(term: RunTerm): Steps<RunTerm> {
  return term.group === undefined ? term : yield* ownTerm(yield* term.run.alone(term));
}
