import { portable, type Statistic, type Table, type Tally } from "@redeal/core";
import type { Run } from "@redeal/core/engine";
import { type ModelOptions, modelStatistic } from "@redeal/regression";
import { type Loss, lossOf } from "./losses.js";
import { Scorer } from "./scorer.js";

/** What {@link scoredModel} fits and scores. @internal */
export interface ScoredOptions extends ModelOptions {
  readonly loss?: Loss;
  readonly coefficients?: boolean;
  readonly newRows?: Table;
}

const scorers = new WeakMap<Tally, Scorer>();

/** What scored the fits of a run of {@link scoredModel}. */
export const scorerOf = ({ resampler }: Run): Scorer => scorers.get(resampler.evaluator.tally as Tally) as Scorer;

/** A model's coefficients and its out-of-bag scores, from one set of fits. @internal */
export function scoredModel(options: ScoredOptions): Statistic {
  const { model, coefficients, newRows } = options;
  const loss = lossOf(options.loss, model?.task === "classification");
  const score = (y: Float64Array, at: number, weights: Float64Array | undefined): Scorer => {
    const scorer = new Scorer(y, loss, at, weights);
    scorers.set(scorer.tally, scorer);
    return scorer;
  };
  const origin = { id: "@redeal/oob", url: import.meta.url };
  return portable(origin, "scoredModel", [options], modelStatistic(options, { coefficients, newRows, score }));
}
