/**
 * The adapter for simple-statistics.
 * @module
 */
import type { Regressor } from "@redeal/core";
import { linearRegression as fitLine } from "simple-statistics";
import { lineBy } from "./basis.js";
import { adapter, checkSurplus } from "./shared.js";

/** The least-squares line on one predictor. */
export function linearRegression(...surplus: []): Regressor {
  checkSurplus("linearRegression()", surplus);
  const regressor = lineBy("linearRegression", (x, y) => {
    const { m, b } = fitLine(x.map((value, i) => [value, y[i]]));
    return [b, m];
  });
  return adapter(import.meta.url, "simple-statistics", "linearRegression", [], regressor);
}
