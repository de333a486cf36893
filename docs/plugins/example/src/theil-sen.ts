import { Distribution, portable, RedealError, type Regressor } from "@redeal/core";
import { ORIGIN } from "./origin.js";

const median = (values: number[]): number => new Distribution(Float64Array.from(values)).quantile(0.5);

/** The Theil–Sen line: the median of the slopes between pairs of rows. Outliers barely move it. */
export function theilSen(): Regressor {
  return portable<Regressor>(ORIGIN, "theilSen", [], {
    name: "theilSen",
    fit({ x, y, names }) {
      if (names.length !== 1) throw new RedealError("UNSUPPORTED", "theilSen takes one predictor.");
      const slopes: number[] = [];
      for (let i = 0; i < y.length; i++) {
        // A resample repeats rows, and a row has no slope with itself.
        for (let j = 0; j < i; j++) if (x[i][0] !== x[j][0]) slopes.push((y[i] - y[j]) / (x[i][0] - x[j][0]));
      }
      // A resample with one value of the predictor identifies no line.
      if (slopes.length === 0) return { coefficients: [NaN, NaN], predict: (rows) => rows.map(() => median(y)) };
      const slope = median(slopes);
      const intercept = median(y.map((value, i) => value - slope * x[i][0]));
      return { coefficients: [intercept, slope], predict: (rows) => rows.map(([value]) => intercept + slope * value) };
    },
  });
}
