import type { Draw, Fitter, Tally } from "@redeal/core";

/** One way to score fits on the rows that they left out. */
export interface Scoring {
  readonly tally: Tally;
  /**
   * Writes, from `out[at]` on: the RMSE and the mean loss on those rows, their share of all, the optimism, and the mean
   * loss on all rows; then, a place later, the tally. `converged` is false if the fit gave nothing to predict by.
   */
  score(draw: Draw, fit: Pick<Fitter, "predict" | "errors">, converged: boolean, out: Float64Array, at: number): void;
  /** From the tally's totals, those of each row of its table: how often it was left out, its summed error and its summed loss. */
  byRow(totals: Float64Array): Float64Array;
}

/** What is recorded for each resample, after the coefficients. */
export const SCORES = ["(oob rmse)", "(oob loss)", "(oob share)", "(optimism)", "(overall loss)", "(failure)"] as const;
