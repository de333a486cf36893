import { list, portable, RedealError, type Regressor, show } from "@redeal/core";
import { biasCorrected } from "./interval.js";
import { bothForms, type Prepare } from "./linear-model.js";
import { expit, Newton } from "./newton.js";
import { linearPredictor } from "./normal-equations.js";
import { ORIGIN } from "./origin.js";
import { checkRank, checkRows, whiten } from "./whiten.js";

function noFit(separated: boolean, names: readonly string[]): RedealError {
  if (!separated) {
    return new RedealError(
      "NOT_CONVERGED",
      "Logistic regression did not converge on the data. Look for extreme values in the predictors.",
    );
  }
  return new RedealError(
    "SEPARATION",
    `The predictors separate the classes, wholly or in part, so the coefficients of ${list(names)} have no finite ` +
      "estimate. Merge any level that has only one class, or use fewer predictors.",
  );
}

const prepare: Prepare = (data, _context, whole) => {
  const { y, names } = data;
  const other = y.find((value) => value !== 0 && value !== 1);
  if (other !== undefined) {
    throw new RedealError("NOT_BINARY", `Logistic regression needs a target of 0 and 1, but found ${show(other)}.`);
  }
  if (whole) checkRows(names, y.length);
  const whitened = whiten(data);
  if (whole) checkRank(whitened, names);
  const newton = new Newton(whitened);
  const { equations, solution } = newton;
  const failure = whole ? newton.fit(new Float64Array(y.length).fill(1), y) : undefined;
  if (failure)
    throw noFit(
      failure === "separated",
      names.filter((_, j) => equations.lost[j + 1]),
    );
  const start = solution.slice();
  return {
    fit(weights, target, out) {
      solution.set(start);
      const cause = newton.fit(weights, target);
      equations.toCoefficients(solution, out);
      if (cause) equations.blank(out);
      return cause;
    },
    predict() {
      const values = newton.logOdds();
      for (let i = 0; i < y.length; i++) values[i] = expit(values[i]);
      return values;
    },
    predictAt: (row, coefficients) => expit(linearPredictor(row, coefficients)),
    traits: () => ({ smooth: true, preferred: biasCorrected() }),
    solution() {
      const out = new Float64Array(equations.size);
      equations.toCoefficients(solution, out);
      return out;
    },
  };
};

/**
 * Logistic regression by maximum likelihood, with no penalty. The target has two values, of which the later, in
 * alphabetical or numeric order, is class 1. Coefficients are log odds ratios.
 */
export function logistic(): Regressor {
  return portable(ORIGIN, "logistic", [], { name: "logistic", task: "classification", ...bothForms(prepare) });
}
