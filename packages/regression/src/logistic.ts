import { centre, factory, list, RedealError, type Regressor, show, type Table } from "@redeal/core";
import { baseWeights, rowIn } from "@redeal/core/engine";
import { bothForms, type Prepare } from "./linear-model.js";
import { expit, Newton } from "./newton.js";
import { linearPredictor } from "./normal-equations.js";
import { ORIGIN } from "./origin.js";
import { profile } from "./profile.js";
import { checkRank, checkRows, dot, whiten } from "./whiten.js";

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

/** Once such a row is fitted its weight vanishes, and what is left of the column is too small to tell from separation. */
function checkDwarfed(table: Table, column: Float64Array, name: string): void {
  const { values } = centre(column);
  const index = values.reduce((far, value, i) => (Math.abs(value) > Math.abs(values[far]) ? i : far), 0);
  const others = values.reduce((sum, value, i) => (i === index ? sum : sum + value * value), 0);
  if (others === 0 || others > 1e-10 * values[index] ** 2) return;
  throw new RedealError("OUT_OF_DOMAIN", [
    "The value at ",
    rowIn(table, index),
    ` of ${show(name)} dwarfs all the others, so logistic regression cannot resolve them. `,
    "If it stands for a missing value, remove it; otherwise take logarithms.",
  ]);
}

const prepare: Prepare = (data, { sample }, whole) => {
  const { y, names } = data;
  const other = y.find((value) => value !== 0 && value !== 1);
  if (other !== undefined) {
    throw new RedealError("NOT_BINARY", `Logistic regression needs a target of 0 and 1, but found ${show(other)}.`);
  }
  if (whole) checkRows(names, y.length);
  if (whole) for (const [j, column] of data.x.entries()) checkDwarfed(sample.table, column, names[j]);
  const whitened = whiten(data);
  if (whole) checkRank(whitened, names);
  const newton = new Newton(whitened);
  const { equations, solution } = newton;
  const base = baseWeights(sample.table);
  const failure = whole ? newton.fit(base, y) : undefined;
  if (failure)
    throw noFit(
      failure === "separated",
      names.filter((_, j) => equations.lost[j + 1]),
    );
  const [start, estimates] = [solution.slice(), new Float64Array(equations.size)];
  equations.toCoefficients(start, estimates);
  return {
    fit(weights, target, out) {
      solution.set(start);
      const cause = newton.fit(weights, target);
      equations.toCoefficients(solution, out);
      // A separated coefficient runs off for ever, in the direction that it has taken.
      for (let j = 0; cause && j < equations.size; j++) {
        if (equations.lost[j]) out[j] = cause === "separated" ? (out[j] - estimates[j]) * Infinity : Number.NaN;
      }
      return cause;
    },
    predict() {
      const values = newton.logOdds();
      for (let i = 0; i < y.length; i++) values[i] = expit(values[i]);
      return values;
    },
    predictAt: (row, coefficients) => expit(linearPredictor(row, coefficients)),
    traits: (contrast, predicted) => ({
      smooth: true,
      textbook(estimate) {
        const logOdds = profile(newton, start, base, y, contrast, estimate);
        if (!predicted) return logOdds;
        // Wald's interval on the log odds: a profile for each of many rows would cost more than the resamples.
        const [centre, error] = [dot(contrast, estimates), logOdds.standardError];
        return {
          standardError: estimate * (1 - estimate) * error,
          worth: logOdds.worth,
          limit: (z, factor) => expit(centre + z * factor * error),
        };
      },
    }),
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
export const logistic = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "logistic" },
  (): Regressor => ({ name: "logistic", task: "classification", ...bothForms(prepare) }),
);
