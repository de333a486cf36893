import { type Fitter, portable, type Regressor, unitCount } from "@redeal/core";
import { LeastSquares } from "./least-squares.js";
import { bothForms, type LinearFitter, ORIGIN, type Prepare } from "./linear-model.js";
import { linearPredictor } from "./normal-equations.js";
import { checkRank, checkRows, whiten } from "./whiten.js";

/** The most numbers to hold as products of columns. */
const MOST_PRODUCTS = 10_000_000;
/** With up to this many predictors, adding up products that are stored beats forming them. */
const FEW_PREDICTORS = 6;

/** Prepares least squares. */
export const prepareOls: Prepare = ({ x, y, names }, { sample }, whole) => {
  if (whole) checkRows(names, y.length);
  const whitened = whiten(x, y.length);
  if (whole) checkRank(whitened, names);
  const solver = new LeastSquares(x, y, whitened);
  return linearFitter(solver, {
    sums() {
      const quicker = x.length <= FEW_PREDICTORS || 3 * unitCount(sample) <= y.length;
      const fits = (y.length * (x.length + 2) ** 2) / 2 <= MOST_PRODUCTS;
      return quicker && fits && !solver.spiked ? solver.sums() : undefined;
    },
  });
};

/** A solver as a fitter, with whatever the model adds or changes. */
export function linearFitter(solver: LeastSquares, own: Partial<Fitter>): LinearFitter {
  return {
    fit: (weights, y, out) => solver.fit(weights, y, out),
    predict: () => solver.predict(),
    predictAt: linearPredictor,
    solution: () => solver.solution(),
    leaveOut: (weights, y) => solver.leaveOut(weights, y),
    ...own,
  };
}

/** Ordinary least squares, with an intercept. */
export function ols(): Regressor {
  return portable(ORIGIN, "ols", [], { name: "ols", linear: true, ...bothForms(prepareOls) });
}
