import { factory, RedealError, type Regressor, show } from "@redeal/core";
import { rowIn } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";
import type { Dispersion, Family } from "./family.js";
import { prepareGlm } from "./glm.js";
import { bothForms } from "./linear-model.js";
import { ORIGIN } from "./origin.js";

/** The units that the model counts for, where counts vary no more than it says. Fitted by `npm run fit`. */
const COUNT_WORTH = 15;

/**
 * Pearson's estimate of the dispersion, and a one-sided test of it at 5%. Only whole numbers can follow the law.
 *
 * @see McCullagh & Nelder (1989), *Generalized Linear Models*, §6.2.3.
 */
function pearson(y: Float64Array, means: Float64Array, weights: Float64Array, free: number): Dispersion {
  let [squares, rows] = [0, 0];
  for (let i = 0; i < y.length; i++) {
    const error = y[i] - means[i];
    if (weights[i] > 0 && means[i] > 0) squares += weights[i] * error * (error / means[i]);
    rows += weights[i];
  }
  const degrees = Math.max(1, rows - free);
  const ratio = squares / degrees;
  const most = 1 + normalQuantile(0.95) * Math.sqrt(2 / degrees);
  return { ratio, degrees, lawful: ratio <= most && y.every(Number.isInteger) };
}

const POISSON: Family = {
  title: "Poisson regression",
  ceiling: Infinity,
  worth: COUNT_WORTH,
  link: Math.log,
  mean: Math.exp,
  weigh({ rows, count, links, curvatures, residuals }, weights, y) {
    for (let k = 0; k < count; k++) {
      const i = rows[k];
      const mean = Math.exp(links[i]);
      curvatures[i] = weights[i] * mean;
      residuals[i] = weights[i] * (y[i] - mean);
    }
  },
  loss(y, link) {
    if (y <= 0) return Math.exp(link) - y * link;
    // Measured from a perfect fit, so that large counts keep their digits.
    const miss = link - Math.log(y);
    return y * (Math.expm1(miss) - miss);
  },
  check({ y, target }, table) {
    const row = y.findIndex((value) => !(value >= 0));
    if (row < 0) return;
    throw new RedealError("OUT_OF_DOMAIN", [
      `Poisson regression needs a target of 0 or more, but ${target === undefined ? "it" : show(target)} is ${show(y[row])} at `,
      rowIn(table, row),
      ". If that stands for a missing value, remove it; otherwise use ",
      { plugin: "ols" },
      ".",
    ]);
  },
  separation: (names) =>
    `The predictors single out rows whose counts are all 0, so the coefficients of ${names} have no finite ` +
    "estimate. Merge or leave out any level that has only zeros, or use fewer predictors.",
  dispersion: pearson,
};

/** The Poisson deviance of one row. Clipped, so that one count where none was expected does not make an error infinite. */
function deviance(actual: number, predicted: number): number {
  if (actual === 0) return 2 * Math.abs(predicted);
  const ratio = Math.max(Number.EPSILON, predicted / actual);
  return 2 * actual * (ratio - 1 - Math.log(ratio));
}

/**
 * Poisson regression by maximum likelihood, with a log link and no penalty. The target is counts, or any amounts of 0 or
 * more. Coefficients are logarithms of rate ratios, and predictions are scored by their deviance.
 *
 * @remarks Only the mean must follow the model: the default interval takes its spread from the data, so it allows for
 * overdispersion. `poisson` is another thing, a scheme that reweights rows.
 * @see Wedderburn (1974), "Quasi-likelihood functions, generalized linear models, and the Gauss–Newton method",
 * *Biometrika* 61, 439–447.
 */
export const poissonRegression = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "poissonRegression", short: "poisson" },
  (): Regressor => ({
    name: "poisson",
    link: "log",
    loss: { name: "deviance", of: deviance },
    ...bothForms(prepareGlm(POISSON)),
  }),
);
