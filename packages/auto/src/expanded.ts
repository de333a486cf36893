import { corrections } from "@redeal/bca";
import { type Limits, type RunTerm, replicates, type Steps } from "@redeal/core";
import { normalCdf, tQuantile } from "@redeal/distributions";
import { scaleFor } from "@redeal/studentized";
import { endAt, leastStep, outerQuantile, readable } from "./guarded.js";
import type { Shape } from "./shape.js";

/**
 * The normal score at which a percentile interval is as wide as Student's.
 *
 * @see Hesterberg (2015), "What teachers should know about the bootstrap", *The American Statistician* 69, 371–386.
 */
function expandedScore({ run }: RunTerm, p: number, df: number): number {
  const { units } = run.design;
  const { side, tail } = endAt(p);
  return -side * readable(Math.sqrt(units / (units - 1)) * tQuantile(tail, df), tail);
}

/** Moves `end` outward for the variance that resamples lose in each stratum after the first. */
function stretch({ run, estimate, range: [least, most] = [-Infinity, Infinity] }: RunTerm, end: number): number {
  const { units, strata, kind } = run.design;
  if (strata === 1) return end;
  // Weights that are normalised within strata lose as much again.
  const factor = Math.sqrt((units - 1 + (kind === "weights" ? strata : 0)) / (units - strata));
  return Math.max(least, Math.min(most, estimate + factor * (end - estimate)));
}

/** The percentile interval, widened for the number of units. */
export function* expandedPercentile(term: RunTerm): Steps<Limits> {
  const distribution = yield* replicates(term);
  const { units, strata } = term.run.design;
  const reads = (p: number): number => normalCdf(expandedScore(term, p, units - strata));
  return { method: "expanded-percentile", reads, limit: (p) => stretch(term, outerQuantile(distribution, reads(p))) };
}

/** The BCa interval, widened for the degrees of freedom of the term's variance. */
export function* expandedBca(term: RunTerm, shape: Shape): Steps<Limits> {
  const { adjust, diagnostics } = yield* corrections(term);
  const distribution = yield* replicates(term);
  const scale = scaleFor(term.estimate, term.range);
  const reads = (p: number): number => adjust(shape.inflation * expandedScore(term, p, shape.df));
  return {
    method: "expanded-bca",
    reads,
    limit(p) {
      const { side } = endAt(p);
      const ends = [stretch(term, outerQuantile(distribution, reads(p))), scale.move(side * leastStep(shape, p))];
      return side > 0 ? Math.max(...ends) : Math.min(...ends);
    },
    diagnose: () => [...diagnostics, ...shape.diagnostics],
  };
}
