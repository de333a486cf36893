import { portable, type Statistic, type Table, type Term } from "@redeal/core";
import { eachRow, type Prepared, type Run } from "@redeal/core/engine";
import { type ModelOptions, modelStatistic, type Scored } from "@redeal/regression";
import { type Loss, lossOf } from "./losses.js";
import { Scorer } from "./scorer.js";
import { addedMeasures, type Measure } from "./validation.js";

/** What {@link scoredModel} fits and scores. @internal */
export interface ScoredOptions extends ModelOptions {
  readonly loss?: Loss;
  /** The model whose own loss is the default, if not the one that is fitted. */
  readonly scoredBy?: ModelOptions["model"];
  readonly validate?: boolean | readonly Measure[];
  readonly coefficients?: boolean;
  readonly newRows?: Table;
  /** Set if it must see the same resamples as other models do, which may find other rows alike. */
  readonly paired?: boolean;
}

/** By their last terms. */
const scorers = new WeakMap<Term, Scorer>();

/** What scored the fits of a run of {@link scoredModel}. */
export const scorerOf = ({ evaluator }: Prepared): Scorer => scorers.get(evaluator.terms.at(-1) as Term) as Scorer;

/** For each row: how often a run left it out, its summed error and its summed loss. */
export function rowTotalsOf(run: Run): Float64Array | undefined {
  const { totals, resampler } = run;
  const kinds = resampler.distinct?.kinds;
  if (!totals || !kinds) return totals && scorerOf(resampler).scoring?.byRow(totals);
  const [codes, rows] = [kinds.codes(), new Float64Array(3 * resampler.job.table.n)];
  eachRow(resampler.sampler.sample, (row, unit) => {
    for (let k = 0; k < 3; k++) rows[3 * row + k] = totals[3 * codes[unit] + k];
  });
  return rows;
}

/** A model's coefficients and its out-of-bag scores, from one set of fits. @internal */
export function scoredModel(options: ScoredOptions): Statistic {
  const { model, coefficients, newRows } = options;
  const loss = lossOf(options.loss, options.scoredBy ?? model);
  const measures = addedMeasures(options.validate);
  const score = (scored: Scored): Scorer => {
    const scorer = new Scorer(scored, loss, options.paired === true, measures);
    scorers.set(scorer.terms.at(-1) as Term, scorer);
    return scorer;
  };
  const origin = { id: "@redeal/oob", url: import.meta.url };
  return portable(origin, "scoredModel", [options], modelStatistic(options, { coefficients, newRows, score }));
}
