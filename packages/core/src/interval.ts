import type { Run } from "./run.js";
import type { Term } from "./statistic.js";
import type { Steps } from "./steps.js";
import type { Diagnostic } from "./wording.js";

/** One term of a running bootstrap: what an interval is fitted to. */
export interface RunTerm extends Term {
  /** Its position among the statistic's terms. */
  readonly index: number;
  readonly estimate: number;
  readonly run: Run;
}

/** Something that an interval reads, computed once for each run: {@link replicates}, for example. */
export type Need<T> = (term: RunTerm) => Steps<T>;

/** An interval fitted to one term. Every level, one-sided bound and p-value follows from `limit`. */
export interface Limits {
  /** The value that the truth lies below with confidence `p`. It never falls as `p` rises; infinite where open. */
  limit(p: number): number;
  /** The method used, if not the interval's own name. */
  readonly method?: string;
  /** Why that method was chosen. */
  readonly reason?: string;
  /** The quantile of the replicates that `limit(p)` reads, if not `p` or `1 - p`. Sets the Monte Carlo error. */
  reads?(p: number): number;
  /** The Monte Carlo error of `limit(p)`, for a method that reads no quantile. 0 if it is exact. */
  error?(p: number): number;
  /** Doubts, given the values of `p` at which the reported ends were read. */
  diagnose?(probabilities: readonly number[]): readonly Diagnostic[];
}

/** A way to turn resamples into limits. {@link defineInterval} writes most; `fit` can also choose as it goes. */
export interface Interval {
  readonly name: string;
  /** Called once for each term. */
  fit(term: RunTerm): Steps<Limits>;
}

/** The argument of {@link defineInterval}. */
export interface IntervalSpec<Needs> {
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
export function defineInterval<Needs extends object>({ name, needs, limit }: IntervalSpec<Needs>): Interval {
  return {
    name,
    *fit(term) {
      const met: Record<string, unknown> = { ...term };
      for (const [key, need] of Object.entries<Need<unknown>>(needs)) met[key] = yield* need(term);
      return { limit: (p) => limit(p, met as Needs & RunTerm) };
    },
  };
}
