import {
  centre,
  factory,
  list,
  RedealError,
  type Regressor,
  show,
  type Table,
  type TrainingColumns,
} from "@redeal/core";
import { baseWeights, gather, kindsOf, rowIn } from "@redeal/core/engine";
import { bothForms, type Prepare } from "./linear-model.js";
import { expit, Newton } from "./newton.js";
import { linearPredictor } from "./normal-equations.js";
import { ORIGIN } from "./origin.js";
import { profile } from "./profile.js";
import { checkRank, checkRows, dot, type Whitened, whiten } from "./whiten.js";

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
  let index = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > Math.abs(values[index])) index = i;
  const far = values[index];
  const others = dot(values.fill(0, index, index + 1), values);
  if (others === 0 || others > 1e-10 * far ** 2) return;
  throw new RedealError("OUT_OF_DOMAIN", [
    "The value at ",
    rowIn(table, index),
    ` of ${show(name)} dwarfs all the others, so logistic regression cannot resolve them. `,
    "If it stands for a missing value, remove it; otherwise take logarithms.",
  ]);
}

/** A solver for the fit to the data, with its weights and its target: on one of each kind of row, if those are few. */
function distinctRows(
  newton: Newton,
  whitened: Whitened,
  { x, y }: TrainingColumns,
  weights: Float64Array,
): [Newton, Float64Array, Float64Array] {
  const kinds = kindsOf([y, ...x], Int32Array.of(0, y.length), 1);
  if (!kinds) return [newton, weights, y];
  const [codes, totals] = [kinds.codes(), new Float64Array(kinds.sizes.length)];
  for (let i = 0; i < y.length; i++) totals[codes[i]] += weights[i];
  const taken = (column: Float64Array): Float64Array => gather(column, kinds.firsts, totals.slice());
  return [new Newton({ ...whitened, columns: whitened.columns.map(taken) }), totals, taken(y)];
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
  const [few, base, classes] = distinctRows(newton, whitened, data, baseWeights(sample.table));
  const failure = whole ? few.fit(base, classes) : undefined;
  if (failure)
    throw noFit(
      failure === "separated",
      names.filter((_, j) => few.equations.lost[j + 1]),
    );
  const [start, estimates] = [few.solution.slice(), new Float64Array(equations.size)];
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
        const logOdds = profile(few, start, base, classes, contrast, estimate);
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
  (): Regressor => ({ name: "logistic", task: "classification", link: "logit", ...bothForms(prepare) }),
);
