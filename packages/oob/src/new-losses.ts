import { Distribution } from "@redeal/core";
import { meanOf } from "@redeal/core/engine";
import type { Estimates } from "./prediction-error.js";
import type { Scorer } from "./scorer.js";

/** What a run shows of the loss, on new rows, of the fit to all the data. */
export interface NewLosses {
  readonly estimate: number;
  /** Each row's part: their mean is the estimate. NaN for a row that was never left out. */
  readonly rows: Float64Array;
  /** Each resample's loss on all the rows, on the scale of the estimate. Its spread is that of the fit's own error. */
  readonly fits: Float64Array;
  /** What averaging the fits may have gained, and the share of that which the estimate takes back. */
  readonly gain: number;
  readonly roughness: number;
  /** The cost of the worst mistake, if the loss only counts mistakes. */
  readonly worst: number | undefined;
}

/** A fit counts as at most this many times the estimate, so that a few that extrapolate do not make the whole spread. */
const WORST_FIT = 10;

/** A loss counts mistakes if a right answer costs nothing, and each of the two kinds of wrong one has a fixed cost. */
function worstOf({ loss, y, fitted = y }: Scorer, losses: Float64Array): number | undefined {
  if (!loss.classify) return undefined;
  const costs = [0, 0];
  for (let i = 0; i < fitted.length; i++) {
    const ifZero = loss.of(0, fitted[i]);
    const ifOne = loss.of(1, fitted[i]);
    const kind = Number(ifZero === 0);
    costs[kind] ||= ifZero + ifOne;
    if (Math.min(ifZero, ifOne) !== 0 || costs[kind] !== ifZero + ifOne) return undefined;
  }
  const worst = Math.max(...costs);
  return worst > 0 && !losses.some((value) => value > worst * (1 + 1e-9)) ? worst : undefined;
}

/**
 * A nearly unbiased estimate of the loss on new rows, from two that err in known ways.
 *
 * The loss of each row's mean prediction when left out is that of leave-one-out cross-validation if the fit is smooth, but
 * too low if averaging helps, as it does a tree (Breiman 1996). `err1` is too high, since a resample holds fewer distinct
 * rows, by about as much as that lowers the loss on the rows drawn. `roughness` says how far to go from the first, at 0, to
 * the second less that amount. `.632+` would not do: it is a quarter too low for a nearest neighbour with a strong signal, and too
 * high for least squares with many predictors.
 *
 * @param leftOut Each resample's loss on the rows that it left out.
 * @param overall Its loss on all the rows.
 * @see Breiman (1996), "Bagging predictors", *Machine Learning* 24, 123–140.
 */
export function newLossesOf(
  scorer: Scorer,
  oob: Estimates,
  leftOut: Float64Array,
  overall: Float64Array,
  roughness: number,
): NewLosses {
  const { y, loss, weights } = scorer;
  const { apparent, err1, optimism } = oob;
  const { predicted, loss: single } = oob.rows;
  const rows = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) rows[i] = Number.isNaN(single[i]) ? Number.NaN : loss.of(y[i], predicted[i]);
  const averaged = meanOf(rows, weights);
  const drawn = new Distribution(overall).mean - optimism;
  const gain = Math.max(0, err1 - Math.max(0, apparent - drawn) - averaged);
  const estimate = averaged < err1 ? averaged + roughness * gain : err1;
  if (!(averaged < err1)) rows.set(single);
  else if (estimate > averaged) {
    const share = (estimate - averaged) / (err1 - averaged);
    for (let i = 0; i < y.length; i++) rows[i] += share * (single[i] - rows[i]);
  }
  // A fit to a resample is worse than that to the data, and varies more in proportion.
  const capped = (losses: Float64Array): Float64Array => losses.map((value) => Math.min(value, WORST_FIT * estimate));
  const scale = estimate / meanOf(capped(leftOut));
  const fits = estimate > 0 ? capped(overall).map((value) => scale * value) : overall;
  return { estimate, rows, fits, gain, roughness, worst: worstOf(scorer, single) };
}
