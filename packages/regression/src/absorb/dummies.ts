import { type FitContext, type Fitter, RedealError, type Regressor, type TrainingColumns } from "@redeal/core";
import { baseWeights, checkLimit, counting, gather, takeRows } from "@redeal/core/engine";
import { whiten } from "../whiten.js";
import { factorsOf, totalsOf } from "./factors.js";
import { Within } from "./within.js";

/** Each step of a fit costs rows × levels². */
const MOST_LEVELS = 200;
const MOST_CELLS = 20_000_000;

/**
 * A model with a log link, with the fixed effects as dummies that get no term. Unlike log odds, such slopes are not biased
 * by small levels.
 *
 * @see Wooldridge (1999), "Distribution-free estimation of some nonlinear panel data models", *Journal of Econometrics* 90,
 * 77–97.
 */
export function dummyFitter(
  model: Regressor,
  data: TrainingColumns,
  context: FitContext,
  absorb: readonly string[],
): Fitter {
  const { table } = context.sample;
  const base = baseWeights({ ...table, copies: undefined });
  // A level of zeros has an effect of −∞, and then says nothing about the slopes.
  const sizes = data.y.map(Math.abs);
  const live = factorsOf(table, absorb).map((factor) => ({ ...factor, totals: totalsOf(factor, base, sizes) }));
  const rows = counting(table.n).filter((row) => live.every(({ codes, totals }) => totals[codes[row]] > 0));
  if (rows.length === 0)
    throw new RedealError("CONSTANT_COLUMN", "The target is 0 in every row, which leaves nothing to fit.");
  const taken = (column: Float64Array): Float64Array => gather(column, rows, new Float64Array(rows.length));
  const few = takeRows(table, rows);
  const kept = { ...data, x: data.x.map(taken), y: taken(data.y), baseline: data.baseline && taken(data.baseline) };
  const factors = factorsOf(few, absorb);
  const levels = factors.reduce((sum, { count }) => sum + count, 0);
  const remedy = `${model.name} fits a dummy for each level. Least squares absorbs any number.`;
  checkLimit("absorbed levels", levels, MOST_LEVELS, remedy);
  checkLimit("cells (rows × absorbed levels)", levels * rows.length, MOST_CELLS, remedy);
  // This names any predictor that is absorbed. The target is only a stand-in.
  new Within({ ...kept, y: kept.y.map((_, i) => Math.sin(i * i)) }, few, absorb);

  const all = factors.flatMap(({ codes, count }) =>
    Array.from({ length: count - 1 }, (_, level) => Float64Array.from(codes, (code) => Number(code === level + 1))),
  );
  const { dependent } = whiten({ x: all, y: kept.y });
  const dummies = all.filter((_, j) => !dependent.some(({ column }) => column === j + 1));
  const [x, names] = [
    [...kept.x, ...dummies],
    [...data.names, ...dummies.map(() => "(fixed effect)")],
  ];
  const inner = (model.prepare as NonNullable<Regressor["prepare"]>)(
    { ...kept, x, names, intercept: true, offsets: undefined },
    { ...context, sample: { table: few } },
  );
  const [weights, coefficients] = [new Float64Array(rows.length), new Float64Array(x.length + 1)];
  const slopes = coefficients.subarray(1, data.x.length + 1);
  const totals = factors.map(({ count }) => new Float64Array(count));
  return {
    fit(counts, y, out) {
      const target = y === data.y ? kept.y : taken(y);
      for (let i = 0; i < rows.length; i++) weights[i] = counts[rows[i]] * base[rows[i]];
      for (const [f, factor] of factors.entries()) {
        totalsOf(factor, weights, target, totals[f]);
        for (let i = 0; i < rows.length; i++) if (totals[f][factor.codes[i]] === 0) weights[i] = 0;
      }
      const failure = inner.fit(weights, target, coefficients);
      out[0] = 0;
      out.set(slopes, 1);
      return slopes.every(Number.isFinite) ? undefined : failure;
    },
    predict: () => data.y.map(() => Number.NaN),
    traits: () => ({ smooth: true }),
    details: inner.details,
    diagnostics: inner.diagnostics,
  };
}
