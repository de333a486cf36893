import { type Fitter, factory, type Regressor, type Traits } from "@redeal/core";
import { imposingOn } from "./absorb/imposed.js";
import { basisOf, basisOn } from "./basis.js";
import { LeastSquares } from "./least-squares.js";
import { bothForms, type LinearFitter, type Prepare } from "./linear-model.js";
import { linearPredictor } from "./normal-equations.js";
import { ORIGIN } from "./origin.js";
import { checkRank, checkRows } from "./whiten.js";

/** The most numbers to hold as products of columns. */
const MOST_PRODUCTS = 10_000_000;
/** With up to this many predictors, adding up products that are stored beats forming them. */
const FEW_PREDICTORS = 6;
/** Units have sums of their own. Up to this many predictors, these also give each resample a standard error. */
const FEW_WITH_UNITS = 4;

const traitsOf = (solver: LeastSquares, contrast: Float64Array): Traits => ({
  smooth: true,
  classical: () => solver.classical(contrast),
});

/** Prepares least squares. */
export const prepareOls: Prepare = (data, { sample }, whole) => {
  const { x, y, names } = data;
  if (whole) checkRows(names, y.length);
  const basis = whole ? basisOn(sample.table, data) : basisOf(data);
  if (whole) checkRank(basis, names);
  const solver = new LeastSquares(x, y, basis);
  const impose = imposingOn(data, sample);
  return linearFitter(solver, {
    traits: (contrast) => ({
      ...traitsOf(solver, contrast),
      imposed: { size: () => x.length + 1, prepare: () => impose(contrast) },
    }),
    sums() {
      const quicker = x.length <= (sample.units ? FEW_WITH_UNITS : FEW_PREDICTORS);
      const fits = (y.length * (x.length + 2) ** 2) / 2 <= MOST_PRODUCTS;
      return quicker && fits && basis.intercept && !solver.spiked ? solver.sums() : undefined;
    },
  });
};

/** A solver as a fitter, with whatever the model adds or changes. */
export function linearFitter(solver: LeastSquares, own: Partial<Fitter>): LinearFitter {
  return {
    fit: (weights, y, out, rough) => solver.fit(weights, y, out, rough),
    byUnits: (sample) => solver.byUnits(sample),
    perturbed: ({ centre, errors }, sample) => solver.perturbed(centre, errors, sample),
    predict: () => solver.predict(),
    errors: () => solver.errors(),
    predictAt: linearPredictor,
    solution: () => solver.solution(),
    leaveOut: (weights, y) => solver.leaveOut(weights, y),
    traits: (contrast) => traitsOf(solver, contrast),
    ...own,
  };
}

/** Ordinary least squares, with an intercept. */
export const ols = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "ols" },
  (): Regressor => ({ name: "ols", linear: true, leastSquares: true, link: "identity", ...bothForms(prepareOls) }),
);
