import type { Evaluator, Preparation, Term } from "@redeal/core";

/** A statistic of weighted rows that can also be found without any one row in O(1). */
export interface OneOut {
  compute(weights: Float64Array): number;
  /** The value when one row loses a weight of 1. NaN asks for it to be computed afresh. */
  without(weights: Float64Array): (row: number) => number;
}

/** Its evaluator. A cluster's deletion would cost a whole evaluation, so there the jackknife is left to delete in groups. */
export function oneOutEvaluator(term: Term, { compute, without }: OneOut, { sample }: Preparation): Evaluator {
  const leaveOut: Evaluator["leaveOut"] = (draw) => {
    const weights = draw.weights().slice();
    const quick = without(weights);
    return (rows, count, out) => {
      out[0] = count === 1 ? quick(rows[0]) : Number.NaN;
      if (!Number.isNaN(out[0])) return;
      for (let i = 0; i < count; i++) weights[rows[i]]--;
      out[0] = compute(weights);
      for (let i = 0; i < count; i++) weights[rows[i]]++;
    };
  };
  return {
    terms: [term],
    evaluate(draw, out) {
      out[0] = compute(draw.weights());
    },
    ...(!sample.units && { leaveOut }),
  };
}
