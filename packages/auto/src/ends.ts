import type { Diagnostic, RunTerm } from "@redeal/core";

/** Which end `limit(p)` is, and the probability beyond it. */
export const endAt = (p: number): { side: number; tail: number } =>
  p > 0.5 ? { side: 1, tail: 1 - p } : { side: -1, tail: p };

/** Whether a standard error is no more than the rounding of the estimate. */
export const isFlat = ({ estimate }: RunTerm, standardError: number): boolean =>
  standardError <= 64 * Number.EPSILON * Math.abs(estimate);

/** The doubt about a term that has no bound although its parts do. */
export const UNSTABLE: Diagnostic = {
  code: "UNSTABLE_RATIO",
  message: "It has no bound, as when a baseline or a denominator may be zero. A difference would have one.",
};

/** A function that keeps its last few answers: a result reads each end several times, and one can take a search. */
export function remembered(limit: (p: number) => number): (p: number) => number {
  const known = new Map<number, number>();
  return (p) => {
    if (known.size > 64) known.clear();
    if (!known.has(p)) known.set(p, limit(p));
    return known.get(p) as number;
  };
}
