import { type Diagnostic, type Interval, replicates, type Steps, type Table } from "@redeal/core";
import {
  announce,
  counting,
  type Fields,
  type Fitted,
  fitTerms,
  mergeDiagnostics,
  prepare,
  Run,
  takeRows,
} from "@redeal/core/engine";
import { bandsOf, errorsOf, type Prediction } from "./bands.js";
import type { Regression } from "./result.js";
import { type ScoredOptions, scoredModel, scorerOf } from "./statistic.js";

/** The numbers that one batch of new rows may hold. A model that must be fitted again for each batch gets more. */
const BATCH = { fromCoefficients: 2_000_000, refitted: 20_000_000 };

/** The options of a model with the batch of its new rows that starts at `first`. */
export function batchOf(options: ScoredOptions, first: number, rows: number, resamples: number): ScoredOptions {
  const { newRows, model } = options;
  if (!newRows) return options;
  const size = Math.ceil((!model || model.prepare ? BATCH.fromCoefficients : BATCH.refitted) / (rows + resamples));
  const taken = counting(Math.min(size, newRows.n - first)).map((row) => first + row);
  return { ...options, newRows: takeRows(newRows, taken) };
}

/**
 * The bands of every new row. The first batch is among the run's own terms. Each other is a run of its own, which reads
 * that run's coefficients if it can, and is then let go.
 */
export function* predictionsOf(
  options: ScoredOptions & { readonly newRows: Table },
  result: Fields<Regression>,
  run: Run,
  first: readonly Fitted[],
  interval: Interval,
): Steps<Fields<Regression>> {
  const [{ job, sampler }, total, scorer] = [run.resampler, options.newRows.n, scorerOf(run.resampler)];
  const { coefficients, effects } = scorer.scored;
  const shared = coefficients + effects.length;
  // One quantile says nothing of where the rest of the target lies.
  const banded = options.model?.task !== "classification" && options.model?.quantile === undefined;
  const least = options.model?.link === "log" ? 0 : -Infinity;
  const errors = banded ? errorsOf(scorer, result.oob, result.terms.length - effects.length, least) : undefined;
  const [predictions, doubts]: [Prediction[], [string, readonly Diagnostic[]][]] = [[], []];
  for (let fitted = first; ; ) {
    for (const [row, { term, result: own, diagnostics }] of fitted.entries()) {
      const x = scorerOf(term.run.resampler).scored.newRows[row];
      predictions.push(bandsOf(own, yield* replicates(term), errors, result, x));
      if (fitted !== first && diagnostics.length > 0) doubts.push([term.name, diagnostics]);
    }
    if (first.length < total) yield* announce({ pass: "new rows", done: predictions.length, total });
    if (predictions.length === total) break;
    const statistic = scoredModel(batchOf(options, predictions.length, job.table.n, run.resamples));
    const prepared = prepare({ ...job, statistic }, sampler);
    const complete = scorerOf(prepared).scored.predict;
    const batch = yield* Run.open(prepared, run.resamples, complete && { run, shared, complete });
    [fitted] = yield* fitTerms(batch.terms.slice(result.terms.length), interval, result);
  }
  return { ...result, predictions, diagnostics: [...result.diagnostics, ...mergeDiagnostics(doubts)] };
}
