import type { Diagnostic } from "../messages/wording.js";
import type { Steps } from "./steps.js";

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
  /** Set if the method itself opens an end that the data cannot bound, as that of a ratio whose baseline may be zero. */
  readonly opens?: boolean;
  /** For a t interval: its parts, so that several can be combined with the degrees of freedom that they have together. */
  readonly pivot?: {
    /** The standard error that t multiplies. */
    readonly standardError: number;
    /** Its degrees of freedom. */
    readonly degrees: number;
    /** The limit at a critical value of t, which is negative for a lower one. */
    at(t: number): number;
  };
  /** Doubts, given the values of `p` at which the reported ends were read. */
  diagnose?(probabilities: readonly number[]): readonly Diagnostic[];
}

/** An interval as a plugin brings it to the default. Any `Interval` is one. */
export interface Brought {
  /** What results call the method. */
  readonly name: string;
  /** Fits it to a term. */
  fit(term: never): Steps<Limits>;
  /** Why it is the method for a term, or nothing if it is not. Default: it is. */
  suits?(term: never): Steps<string | undefined>;
}
