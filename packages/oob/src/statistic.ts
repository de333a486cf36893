import { type Evaluator, portable, type Statistic, type Table } from "@redeal/core";
import { type ModelOptions, modelColumns, modelEvaluator } from "@redeal/regression";
import { type Loss, lossOf } from "./losses.js";
import { Scorer } from "./scorer.js";

/** What {@link scoredModel} fits and scores. @internal */
export interface ScoredOptions extends ModelOptions {
  readonly loss?: Loss;
  readonly coefficients?: boolean;
  readonly newRows?: Table;
}

/** The evaluator of {@link scoredModel}. */
export interface ScoredEvaluator extends Evaluator {
  readonly scorer: Scorer;
}

/** A model's coefficients and its out-of-bag scores, from one set of fits. @internal */
export function scoredModel(options: ScoredOptions): Statistic {
  const { model, coefficients, newRows } = options;
  const columns = modelColumns(options);
  const loss = lossOf(options.loss, model?.task === "classification");
  return portable({ id: "@redeal/oob", url: import.meta.url }, "scoredModel", [options], {
    name: model?.name ?? "ols",
    columns,
    prepare(table, context) {
      let scorer: Scorer | undefined;
      const score = (y: Float64Array, at: number): Scorer => {
        scorer ??= new Scorer(y, loss, at);
        return scorer;
      };
      return { ...modelEvaluator(options, table, context, { coefficients, newRows, score }), scorer };
    },
  });
}
