/** Functions of a fit: marginal effects, a slope through the origin, and a mediated effect. */
import { coefficients, derive, logistic, type RegressOptions, regress } from "redeal";
import { type Cell, family, type Job, type Textbook } from "../cell.js";
import { outcome, single } from "../jobs.js";
import { expit } from "../laws.js";
import { rows } from "../populations.js";
import { around, average, critical, total } from "../textbook/basics.js";
import { newcombe } from "../textbook/counts.js";
import { jackknifeSlope } from "../textbook/regression.js";

/** The last term of a regression. */
function last(formula: string, more: Partial<RegressOptions>, textbook?: Textbook): Job {
  return {
    textbook,
    run(data, options) {
      const result = regress(data, { formula, ...more, ...options });
      return outcome(result, result.terms.length - 1);
    },
  };
}

/** HC3 with the covariate centred in the interaction, which takes that centre as known. */
const byCentring: Textbook = ({ x, g, y }) => {
  const mean = average(x);
  return jackknifeSlope([g, x, x.map((value, i) => (value - mean) * g[i])], y);
};

/** HC3 for a line through the origin. */
const byOrigin: Textbook = ({ x, y }) => {
  const squares = total(x.map((value) => value * value));
  const slope = total(x.map((value, i) => value * y[i])) / squares;
  const moves = x.map((value, i) => ((value * (y[i] - slope * value)) / (squares - value * value)) ** 2);
  return around(slope, critical(x.length - 1) * Math.sqrt(total(moves)));
};

const byNewcombe: Textbook = ({ g, y }) =>
  newcombe(
    y.filter((_, i) => g[i] === 0),
    y.filter((_, i) => g[i] === 1),
  );

/** An average effect of 1, which varies with the covariate. */
const modified = rows((r) => {
  const [x, g] = [r.normal(), r.flip(0.5)];
  return { x, g, y: x + g * (1 + x) + r.normal() };
});

/** The same, and the covariate all but decides the group. */
const selected = rows((r) => {
  const x = r.normal();
  const g = r.flip(expit(2 * x));
  return { x, g, y: g * (1 + 2 * x) + 0.3 * r.normal() };
});

/** An average slope of 1. */
const curved = rows((r) => {
  const x = r.normal();
  return { x, y: x + 0.5 * x * x + r.normal() };
});

const confounded = rows((r) => {
  const x = r.normal();
  const g = r.flip(expit(0.6 * x));
  return { x, g, y: r.flip(expit(-0.8 + 0.8 * g + 0.8 * x)) };
});

const twoArms = rows((r, i) => ({ g: i % 2, y: r.flip(i % 2 ? 0.3 : 0.15) }));

const proportional = rows((r) => {
  const x = 0.2 + r.exponential();
  return { x, y: x + Math.sqrt(x) * r.normal() };
});

const mediated = rows((r) => {
  const x = r.normal();
  const m = 0.4 * x + r.normal();
  return { x, m, y: 0.2 * x + 0.4 * m + r.normal() };
});

const paths = { a: coefficients({ formula: "m ~ x" }), b: coefficients({ formula: "y ~ x + m" }) };

export const effects: Cell[] = family("effect", [
  ["modified", modified, last("y ~ g * x", { marginal: "g" }, byCentring), [40, 150], 1],
  ["curved", curved, last("y ~ poly(x, 2)", { marginal: "x" }), [40], 1],
  ["risk-difference", confounded, last("y ~ g + x", { model: logistic(), marginal: "g" }), [60, 150]],
  ["risk-slope", confounded, last("y ~ g + x", { model: logistic(), marginal: "x" }), [80]],
  ["two-arms", twoArms, last("y ~ g", { model: logistic(), marginal: "g" }, byNewcombe), [80], 0.15],
  ["origin", proportional, last("y ~ 0 + x", {}, byOrigin), [40], 1],
  ["mediated", mediated, single(derive(paths, (values) => values["a.x"] * values["b.m"])), [50, 150], 0.16],
  ["selected", selected, last("y ~ g * x", { marginal: "g" }), [100], 1],
]);
