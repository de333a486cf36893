import { type FitContext, rowsOf, unitCount } from "@redeal/core";
import { baseWeights, UnitPicker } from "@redeal/core/engine";
import type { ElasticNet, Penalty } from "./elastic-net.js";

const FOLDS = 10;
const CANDIDATES = 60;

/** A penalty as a function of its strength, for rows of a given total weight. */
export type PenaltyOf = (alpha: number, weight: number) => Penalty;

/** Strengths from one that leaves almost no slope to one that has almost no effect, evenly spaced in logarithm. */
function candidatesFor(net: ElasticNet, penaltyOf: PenaltyOf): number[] {
  const { sds, covariances, targetSd } = net.moments();
  const { absolute, squared } = penaltyOf(1, net.weight);
  const varying = sds.filter((sd) => sd > 0);
  const [least, most] = [Math.min(...varying), Math.max(...varying)];
  const strongest = Math.min(
    Math.max(...covariances.map(Math.abs)) / absolute || Number.POSITIVE_INFINITY,
    (1e3 * most ** 2) / squared,
  );
  // With more predictors than rows, weak penalties only interpolate, and slowly.
  const weakness = sds.length < net.weight ? 1e-4 : 1e-3;
  const weakest = Math.min(
    (weakness * least * targetSd) / absolute || Number.POSITIVE_INFINITY,
    (weakness * least ** 2) / squared,
    strongest,
  );
  // A constant target, or no predictors: every penalty gives the same fit.
  if (!(Number.isFinite(strongest) && weakest > 0)) return [1];
  return Array.from({ length: CANDIDATES }, (_, k) => strongest * (weakest / strongest) ** (k / (CANDIDATES - 1)));
}

/**
 * The strength with the least squared error on held-out folds. The folds are made of the scheme's units, so a cluster
 * or block is never split.
 */
export function crossValidate(
  net: ElasticNet,
  y: Float64Array,
  penaltyOf: PenaltyOf,
  { sample, random }: FitContext,
  base = baseWeights(sample.table),
): { alpha: number; folds: number } {
  const units = random.shuffle(Int32Array.from({ length: unitCount(sample) }, (_, unit) => unit));
  const folds = Math.min(FOLDS, units.length);
  const weights = new Float64Array(y.length);
  net.load(base, y);
  const alphas = candidatesFor(net, penaltyOf);
  const errors = alphas.map(() => 0);
  for (let fold = 0; fold < folds; fold++) {
    const held = new UnitPicker().pick(
      sample,
      units.filter((_, place) => place % folds === fold),
    );
    weights.fill(0);
    for (const row of rowsOf(held)) weights[row] = base[row];
    const gram = net.matrix.gram(weights).slice();
    net.load(
      weights.map((weight, row) => base[row] - weight),
      y,
    );
    net.slopes.fill(0);
    for (const [k, alpha] of alphas.entries()) {
      net.solve(penaltyOf(alpha, net.weight));
      errors[k] += net.squaredError(gram);
    }
  }
  const best = errors.reduce((found, error, k) => (error < errors[found] ? k : found), 0);
  // Three digits are all that it is known to, and let it be passed back as it prints.
  return { alpha: Number(alphas[best].toPrecision(3)), folds };
}
