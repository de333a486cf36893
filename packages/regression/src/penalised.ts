import { type FitFailure, factory, RedealError, type Regressor } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { basisOf } from "./basis.js";
import { crossValidate, type PenaltyOf } from "./cross-validation.js";
import { ElasticNet } from "./elastic-net.js";
import { LeastSquares } from "./least-squares.js";
import { blankConstants, blankingConstants, bothForms, type Prepare } from "./linear-model.js";
import { linearPredictor } from "./normal-equations.js";
import { linearFitter, prepareOls } from "./ols.js";
import { ORIGIN } from "./origin.js";
import { checkRank, whiten } from "./whiten.js";

/** The options of {@link ridge} and {@link lasso}. */
export interface PenaltyOptions {
  /** The strength of the penalty, as in scikit-learn. Default: chosen once, on the data, by 10-fold cross-validation. */
  readonly alpha?: number;
}

/** The options of {@link elasticNet}. */
export interface ElasticNetOptions extends PenaltyOptions {
  /** The lasso's share of the penalty, from 0 to 1. Default: 0.5. */
  readonly l1Ratio?: number;
}

function checkRange(name: string, value: number | undefined, most: number, rule: string): void {
  if (value === undefined || (typeof value === "number" && value >= 0 && value <= most)) return;
  throw invalidOption({ option: name }, `be ${rule}`, value);
}

function checkPenalty(options: ElasticNetOptions): void {
  checkRange("alpha", options.alpha, Number.MAX_VALUE, "a finite number of at least 0");
  checkRange("l1Ratio", options.l1Ratio, 1, "a number from 0 to 1");
}

const ridgePenalty: PenaltyOf = (alpha, weight) => ({ absolute: 0, squared: alpha / weight });

function prepareRidge(given: number | undefined): Prepare {
  return (data, context, whole, base) => {
    const { x, y, names } = data;
    const details =
      given === undefined ? crossValidate(new ElasticNet(data), y, ridgePenalty, context, base) : { alpha: given };
    const basis = basisOf(data, details.alpha);
    if (whole) checkRank(basis, names);
    const solver = new LeastSquares(x, y, basis, details.alpha);
    return linearFitter(solver, {
      details,
      fit(weights, target, out, rough) {
        const failure = solver.fit(weights, target, out, rough);
        return blankConstants(x, weights, out) ?? failure;
      },
      byUnits: (sample) => blankingConstants(solver.byUnits(sample), x, sample),
    });
  };
}

function prepareNet(given: number | undefined, l1Ratio: number): Prepare {
  const penaltyOf: PenaltyOf = (alpha) => ({ absolute: alpha * l1Ratio, squared: alpha * (1 - l1Ratio) });
  return (data, context, whole, base) => {
    const { x, y, names } = data;
    // The lasso has no one way to share an effect among collinear columns. Wide data is collinear only by its shape.
    if (whole && l1Ratio === 1 && y.length > x.length + 1) checkRank(whiten(data), names);
    const net = new ElasticNet(data);
    const details = given === undefined ? crossValidate(net, y, penaltyOf, context, base) : { alpha: given };
    const penalty = penaltyOf(details.alpha, y.length);
    net.load(new Float64Array(y.length).fill(1), y);
    net.slopes.fill(0);
    if (net.solve(penalty) && whole) {
      const remedy = "Raise alpha, or leave out predictors that nearly repeat others.";
      throw new RedealError("NOT_CONVERGED", `The penalised fit did not converge on the data. ${remedy}`);
    }
    const start = net.slopes.slice();
    const lost = new Float64Array(y.length).fill(Number.NaN);
    let converged = true;
    const solve = (out: Float64Array): FitFailure | undefined => {
      net.slopes.set(start);
      converged = net.solve(penalty) === undefined;
      net.write(out);
      if (!converged) out.fill(Number.NaN, 0, x.length + 1);
      return converged ? undefined : "unconverged";
    };
    return {
      details: { ...details, ...(l1Ratio < 1 && { l1Ratio }) },
      fit(weights, target, out) {
        net.load(weights, target);
        return solve(out) ?? blankConstants(x, weights, out);
      },
      byUnits: (sample) => blankingConstants(net.byUnits(sample, solve), x, sample),
      predict: () => (converged ? net.predict() : lost),
      predictAt: linearPredictor,
      solution() {
        const out = new Float64Array(x.length + 1);
        net.write(out);
        return out;
      },
      traits: () => ({ smooth: l1Ratio === 0 }),
    };
  };
}

/**
 * Ridge regression: minimises RSS + alpha × Σw², with no penalty on the intercept. The penalty depends on the units of
 * the predictors, so `standardize` usually goes with it.
 *
 * @remarks Intervals are for the shrunken coefficients, which lie nearer zero than those of least squares.
 */
export const ridge = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "ridge", options: ["alpha"] },
  (options: PenaltyOptions = {}): Regressor => {
    checkPenalty(options);
    const prepare = options.alpha === 0 ? prepareOls : prepareRidge(options.alpha);
    return { name: "ridge", linear: true, link: "identity", ...bothForms(prepare) };
  },
);

function net(name: string, options: PenaltyOptions, l1Ratio: number): Regressor {
  checkPenalty(options);
  const prepare = options.alpha === 0 ? prepareOls : prepareNet(options.alpha, l1Ratio);
  const sparse = options.alpha !== 0 && l1Ratio > 0;
  return { name, linear: true, link: "identity", sparse, ...bothForms(prepare) };
}

/**
 * The lasso: minimises RSS / (2n) + alpha × Σ|w|, with no penalty on the intercept.
 *
 * @remarks Its replicates pile up at zero, so their band is no confidence interval. `regress` reports how often each
 * predictor is selected.
 * @see Knight & Fu (2000), "Asymptotics for lasso-type estimators", *Annals of Statistics* 28, 1356–1378.
 */
export const lasso = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "lasso", options: ["alpha"] },
  (options: PenaltyOptions = {}): Regressor => net("lasso", options, 1),
);

/** The elastic net: minimises RSS / (2n) + alpha × (l1Ratio × Σ|w| + (1 − l1Ratio) × Σw² / 2). See {@link lasso}. */
export const elasticNet = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "elasticNet", options: ["alpha", "l1Ratio"] },
  (options: ElasticNetOptions = {}): Regressor => net("elasticNet", options, options.l1Ratio ?? 0.5),
);
