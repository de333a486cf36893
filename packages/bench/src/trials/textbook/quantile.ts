/** The usual interval for the slope of a quantile regression on one predictor. */
import { normalQuantile } from "@redeal/distributions";
import { quantileRegression } from "redeal";
import { Random } from "redeal/core";
import { around, type Bounds, critical, total, Z } from "./basics.js";

function lineAt(p: number, x: Float64Array, y: Float64Array): ArrayLike<number> {
  const sample = { x: Array.from(x, (value) => [value]), y: Array.from(y), names: ["x"] };
  const model = quantileRegression(p).fit({ ...sample, random: new Random([1, 2, 3, 4]) });
  return "coefficients" in model ? (model.coefficients ?? []) : [];
}

/** Hendricks and Koenker's sandwich with Hall and Sheather's bandwidth, which is quantreg's `se = "nid"`. */
export function sandwichSlope(p: number, x: Float64Array, y: Float64Array): Bounds {
  const z = normalQuantile(p);
  let h = Math.cbrt((Z * Z * 1.5 * Math.exp(-z * z)) / (2 * Math.PI * (2 * z * z + 1) * x.length));
  while (h > Math.min(p, 1 - p)) h /= 2;
  const [low, high] = [lineAt(p - h, x, y), lineAt(p + h, x, y)];
  const density = x.map((value) => Math.max(0, (2 * h) / (high[0] - low[0] + (high[1] - low[1]) * value - 1.5e-8)));
  const centre = total(x.map((value, i) => value * density[i])) / total(density);
  const squares = x.map((value) => (value - centre) ** 2);
  const error = Math.sqrt(p * (1 - p) * total(squares)) / total(squares.map((square, i) => square * density[i]));
  return around(lineAt(p, x, y)[1], critical(x.length - 2) * error);
}
