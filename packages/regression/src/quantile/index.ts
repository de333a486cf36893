import { factory, RedealError, type Regressor, show, type Traits } from "@redeal/core";
import { baseWeights } from "@redeal/core/engine";
import { bothForms, type Prepare } from "../linear-model.js";
import { linearPredictor } from "../normal-equations.js";
import { ORIGIN } from "../origin.js";
import { checkRank, checkRows, whiten } from "../whiten.js";
import { leastTails } from "./least-tails.js";
import { QuantileSolver } from "./solver.js";

function prepareAt(p: number): Prepare {
  return (data, { sample }, whole) => {
    const { x, y, names } = data;
    if (whole) checkRows(names, y.length);
    const whitened = whiten(data);
    if (whole) checkRank(whitened, names);
    const [solver, weights] = [new QuantileSolver(p, data, whitened), baseWeights(sample.table)];
    if (whole) solver.anchor(weights);
    let tails: ReturnType<typeof leastTails> | undefined;
    const traits = (contrast: Float64Array): Traits => {
      if (x.length === 0 && whitened.intercept) return { smooth: false, quantile: { p, values: y } };
      return {
        smooth: false,
        leastTails() {
          tails ??= leastTails(solver, weights, sample);
          return tails(contrast);
        },
      };
    };
    return {
      fit: (drawn, target, out) => solver.fit(drawn, target, out),
      predict: () => solver.predict(),
      predictAt: linearPredictor,
      solution: () => solver.coefficients.slice(),
      traits,
      details: { quantile: p },
    };
  };
}

function checkQuantile(p: unknown): void {
  if (typeof p === "number" && p > 0 && p < 1) return;
  const percent = typeof p === "number" && p > 1 && p < 100 ? p : 90;
  throw new RedealError(
    "INVALID_OPTION",
    `The quantile of a quantile regression must be a number strictly between 0 and 1, but was ${show(p)}. ` +
      `For the percentile ${percent}, pass ${Number((percent / 100).toPrecision(12))}.`,
  );
}

/**
 * Linear quantile regression: the fit that has a share `p` of the rows below it. Each fit is exact, and passes through as
 * many rows as it has coefficients. Its predictions are scored by the pinball loss.
 *
 * @param p - Strictly between 0 and 1. Default: 0.5, which is median or least absolute deviations regression.
 * @see Koenker & Bassett (1978), "Regression quantiles", *Econometrica* 46, 33–50.
 */
export const quantileRegression = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "quantileRegression", short: "quantile", parameter: { example: 0.5 } },
  (p: number = 0.5): Regressor => {
    checkQuantile(p);
    return {
      name: `quantile(${p})`,
      link: "identity",
      quantile: p,
      loss: {
        name: "pinball",
        of: (actual, predicted) => Math.abs(actual - predicted) / 2 + (p - 0.5) * (actual - predicted),
      },
      ...bothForms(prepareAt(p)),
    };
  },
);
