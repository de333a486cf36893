import type { Sample } from "@redeal/core";
import { unitTotals } from "@redeal/core/engine";
import { normalCdf, normalQuantile } from "@redeal/distributions";
import { LOST_PIVOT, largest } from "../normal-equations.js";
import { dot } from "../whiten.js";
import { Search } from "./search.js";
import type { QuantileSolver } from "./solver.js";

/** A normal score past any tail that resamples can show. */
const AMPLE = 5;
/** A row whose fit moves by less than this share of the most that any does stays where it is. */
const STILL = 1e-7;

/**
 * For a sum of coefficients, the p-values of its being infinitely low and infinitely high. No end can be closed at a
 * smaller tail. Each is the larger of that of the rank-score test, and the chance that every row that such a fit moves lies
 * on the side of it that it does. The second is exact for one group's quantile.
 *
 * @see Koenker (2005), *Quantile Regression*, §3.5, for the test.
 */
export function leastTails(
  solver: QuantileSolver,
  weights: Float64Array,
  sample: Sample,
): (contrast: Float64Array) => [number, number] {
  const { p, data, equations, search, whitened } = solver;
  const n = weights.length;
  solver.fit(weights, data.y, new Float64Array(equations.size));
  const slopes = solver.predict().map((fitted, i) => weights[i] * (p - Number(data.y[i] < fitted)));
  const gram = search.matrix.gram(weights).slice();
  return (contrast) => {
    const along = equations.toWhitened(contrast);
    if (!whitened.intercept) along[0] = 0;
    const most = largest(along);
    if (most === 0) return [0, 0];
    const direction = new Float64Array(search.matrix.stride);
    for (let j = 0; j < along.length; j++) direction[j] = along[j] /= most;
    equations.cholesky.factor(gram, equations.size, LOST_PIVOT);
    equations.cholesky.solve(direction);
    // How the fit at each row follows the sum, with whatever else can be fitted taken out.
    const lever = search.matrix.times(direction, false).slice(0, n);
    const weighted = lever.map((value, i) => value * weights[i]);
    const independent = p * (1 - p) * dot(weighted, weighted);
    const scores = lever.map((value, i) => value * slopes[i]);
    const byUnit = sample.units && unitTotals(sample, scores);
    const effect = byUnit ? Math.max(1, dot(byUnit, byUnit) / dot(scores, scores) || 1) : 1;
    const error = Math.sqrt(independent * effect);
    // A bound on the score that needs no fit.
    if ((Math.min(p, 1 - p) * dot(weighted, lever)) / largest(lever) > AMPLE * error) return [0, 0];

    const pivot = along.findIndex((value) => Math.abs(value) === 1);
    const others = whitened.columns.map((column, j) =>
      column.map((value, i) => value - (along[j] / along[pivot]) * whitened.columns[pivot][i]),
    );
    const rest = new Search(others, new Float64Array(n).fill(p));
    const tailAt = (side: number): number => {
      const [size, fit] = [largest(lever), new Float64Array(direction.length)];
      const y = lever.map((value) => (-side * value) / size);
      if (!rest.fit(rest.startAt(y), weights, fit)) return 1;
      const fitted = rest.matrix.times(fit, false);
      let [loss, logChance, total, squares, variance] = [0, 0, 0, 0, 0];
      for (let i = 0; i < n; i++) {
        const residual = y[i] - fitted[i];
        if (Math.abs(residual) < STILL) continue;
        loss += weights[i] * residual * (p - Number(residual < 0));
        logChance += weights[i] * Math.log(residual < 0 ? p : 1 - p);
        total += weights[i];
        squares += weights[i] ** 2;
        variance += p * (1 - p) * weighted[i] ** 2;
      }
      // Unequal weights count as Kish's number of equal ones.
      const chance = Math.exp((logChance * total) / squares / effect || 0);
      // The rows that stay put widen the interval too, which makes up for some of what these cannot show.
      const bySides = normalQuantile(chance) * Math.sqrt(independent / variance);
      return normalCdf(Math.max((-loss * size) / error, bySides));
    };
    return [tailAt(-1), tailAt(1)];
  };
}
