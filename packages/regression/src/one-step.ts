import type { Deleter, FitContext, Fitter } from "@redeal/core";
import { MOST_DELETIONS, times } from "@redeal/core/engine";
import { varianceAt } from "./family.js";
import type { Newton } from "./newton.js";
import { prepareOls } from "./ols.js";
import type { Patterns } from "./patterns.js";

/** One step is wrong by about half its move, as a share. Whatever the rows, only about 100 a coefficient move farther. */
const SMALL_MOVE = 0.02;

/**
 * Deletions by one Newton step from the fit to all rows, which is a deletion from weighted least squares. Rows that pull
 * on their own fit get a fresh one, as all do where they are few.
 *
 * @see Pregibon (1981), "Logistic regression diagnostics", *Annals of Statistics* 9, 705–724.
 */
export function oneStep(
  fitter: Fitter,
  newton: Newton,
  patterns: Patterns,
  context: FitContext,
): NonNullable<Fitter["leaveOut"]> {
  const { equations, family, whitened } = newton;
  const { size } = equations;
  return (given, y): Deleter => {
    const [weights, fitted] = [given.slice(), new Float64Array(size)];
    const afresh: Deleter = (rows, count, out) => {
      for (let k = 0; k < count; k++) weights[rows[k]]--;
      fitter.fit(weights, y, out, true);
      for (let k = 0; k < count; k++) weights[rows[k]]++;
    };
    if (y.length <= MOST_DELETIONS) return afresh;
    // A resample with no finite fit has nothing to step from.
    if (fitter.fit(weights, y, fitted)) return (_rows, _count, out) => void out.fill(Number.NaN, 0, size);
    const means = fitter.predict().slice(0, y.length);
    const roots = means.map((mean) => Math.sqrt(varianceAt(family, mean)));
    const errors = means.map((mean, i) => (roots[i] > 0 ? (y[i] - mean) / roots[i] : 0));
    const first = Number(!whitened.intercept);
    const x = whitened.columns.slice(first).map((column) => times(roots, patterns.unfold(column)));
    const linear = prepareOls({ x, y: errors, names: [], intercept: false }, context, false);
    const without = linear.leaveOut?.(weights, errors) as Deleter;
    const found = new Float64Array(x.length + 1);
    // The linear fit's own intercept, which is 0, stands for this model's if it has none.
    const step = found.subarray(1 - first);
    return (rows, count, out) => {
      without(rows, count, found);
      let small = true;
      for (let k = 0; k < count && small; k++) {
        let move = 0;
        for (let j = 0; j < x.length; j++) move += x[j][rows[k]] * found[j + 1];
        small = Math.abs(move) <= SMALL_MOVE * roots[rows[k]];
      }
      if (!small) return afresh(rows, count, out);
      equations.toCoefficients(step, out);
      for (let j = 0; j < size; j++) out[j] += fitted[j];
    };
  };
}
