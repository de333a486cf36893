/**
 * The adapter for ml-regression-theil-sen.
 * @module
 */
import { Distribution, type Regressor } from "@redeal/core";
import { checkLimit } from "@redeal/core/engine";
// @ts-expect-error The package has no types.
import { TheilSenRegression } from "ml-regression-theil-sen";
import { adapter, checkSurplus, onlyPredictor } from "./shared.js";

/** The library allocates a slot for every ordered pair of rows: 200 MB at this size. */
const MOST_ROWS = 5000;

/** The library takes the lower of two middle slopes. Turning y over gives the upper, and the median lies between. */
function medianSlope(x: number[], y: number[]): number {
  const lower = (values: number[]): number => new TheilSenRegression(x, values).slope;
  return (lower(y) - lower(y.map((value) => -value))) / 2;
}

/**
 * The Theil–Sen line on one predictor: the median of the slopes between pairs of rows, and the median intercept.
 *
 * @see Sen (1968), "Estimates of the regression coefficient based on Kendall's tau", *JASA* 63, 1379–1389.
 */
export function theilSen(...surplus: []): Regressor {
  checkSurplus("theilSen()", surplus);
  return adapter(import.meta.url, "ml-regression-theil-sen", "theilSen", [], {
    name: "theilSen",
    fit(sample) {
      const x = onlyPredictor("theilSen", sample);
      checkLimit("rows in a Theil–Sen fit", x.length, MOST_ROWS, "Take a sample of the data, or use least squares.");
      const [origin] = x;
      const varies = x.some((value) => value !== origin);
      const slope = varies ? medianSlope(x, sample.y) : 0;
      const heights = Float64Array.from(sample.y, (value, i) => value - slope * (x[i] - origin));
      const height = new Distribution(heights).quantile(0.5);
      return {
        coefficients: varies ? [height - slope * origin, slope] : [origin === 0 ? height : Number.NaN, Number.NaN],
        predict: (rows) => rows.map(([value]) => height + slope * (value - origin)),
      };
    },
  });
}
