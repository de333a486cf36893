/** Coefficients from `regress`. */
import { cluster, logistic, type Regressor, residual, ridge, wild } from "redeal";
import { type Cell, family } from "../cell.js";
import { byHc3, LOGISTIC, OLS, slope } from "../jobs.js";
import { contaminated, expit, exponential, type Law, lognormal, normal } from "../laws.js";
import { clusters, equal, type Population, rows, unequal } from "../populations.js";
import { average, moment } from "../textbook/basics.js";
import { RARE } from "./marks.js";

/** A slope of 1. */
function linear(predictor: Law, noise: Law, spread = (_x: number): number => 1): Population {
  return rows((r) => {
    const x = predictor.draw(r);
    return { x, y: x + spread(x) * (noise.draw(r) - noise.mean) };
  });
}

const plain = linear(normal(), normal());
const fanned = linear(normal(), normal(), (x) => 0.5 + Math.abs(x));

const several = rows((r) => {
  const x = r.normal();
  const [x2, x3, x4] = [0.7 * x + 0.7 * r.normal(), r.flip(0.3), r.exponential()];
  return { x, x2, x3, x4, y: x - x2 + 0.5 * x3 + r.normal() };
});

/** A 0/1 outcome on a dummy, which is 1 in `share` of the rows. */
function twoByTwo(baseline: number, exposed: number, share = 0.5): Population {
  return rows((r, i, n) => (i < Math.round(share * n) ? { x: 1, y: r.flip(exposed) } : { x: 0, y: r.flip(baseline) }));
}

const fewTreated = rows((r, i) => ({ x: Number(i < 5), y: i < 5 ? 1 + 2 * r.normal() : r.normal() }));

const schools = clusters(unequal(8), (r) => {
  const [level, shock] = [0.7 * r.normal(), 0.5 * r.normal()];
  return () => {
    const x = level + 0.7 * r.normal();
    return { x, y: x + shock + r.normal() };
  };
});

const policy = clusters(equal(8), (r, c) => {
  const [x, shock] = [Number(c < 4), 0.5 * r.normal()];
  return () => ({ x, y: x + shock + r.normal() });
});

/** A model as another library would give it, of which redeal knows only `fit`. */
const thirdParty: Regressor = {
  name: "line",
  fit(sample) {
    const [x, y] = [Float64Array.from(sample.x, ([value]) => value), Float64Array.from(sample.y)];
    const b = moment(x, y) / moment(x);
    const a = average(y) - b * average(x);
    return { coefficients: [a, b], predict: (fresh) => fresh.map(([value]) => a + b * value) };
  },
};

const CLUSTERED = slope(byHc3, { scheme: cluster("c") });
const RIDGE = slope(undefined, { model: ridge({ alpha: 10 }) });

export const regressions: Cell[] = family("regression", [
  ["plain", plain, OLS, [8, 20, 100], 1],
  ["fanned", fanned, OLS, [25, 150], 1],
  ["leverage", linear(lognormal(1), normal()), OLS, [30], 1],
  ["leverage-fanned", linear(lognormal(0.6), normal(), (x) => x), OLS, [80], 1],
  ["skewed-errors", linear(normal(), exponential()), OLS, [30], 1],
  ["outliers", linear(normal(), contaminated), OLS, [50], 1],
  ["several", several, OLS, [120, 25], 1],
  ["five-treated", fewTreated, OLS, [50], 1],
  ["binary-on-dummy", twoByTwo(0.3, 0.5), OLS, [40], 0.2],
  ["rare-on-dummy", twoByTwo(0.04, 0.1, 0.2), OLS, [150], 0.06],
  ["clusters", schools, CLUSTERED, [10, 30], 1],
  ["four-treated-clusters", policy, CLUSTERED, [20], 1],
  ["residual", plain, slope(byHc3, { scheme: residual() }), [12, 50], 1],
  ["wild", fanned, slope(byHc3, { scheme: wild() }), [100, 25], 1],
  ["wild-clusters", schools, slope(byHc3, { scheme: wild({ cluster: "c" }) }), [12], 1],
  // With a predictor of variance 1, the penalty shrinks the slope by n / (n + alpha).
  ["ridge-strong", plain, RIDGE, [30], 30 / 40],
  ["ridge-mild", fanned, RIDGE, [100], 100 / 110],
  ["third-party", plain, slope(byHc3, { model: thirdParty }), [15], 1],
  ["third-party-fanned", fanned, slope(byHc3, { model: thirdParty }), [50], 1],
]);

function risk(intercept: number, coefficient: number): Population {
  return rows((r) => {
    const x = r.normal();
    return { x, y: r.flip(expit(intercept + coefficient * x)) };
  });
}

const adjusted = rows((r) => {
  const x = r.flip(0.4);
  const [x2, x3] = [r.normal() + 0.5 * x, r.normal()];
  return { x, x2, x3, y: r.flip(expit(-1 + 0.8 * x + 0.6 * x2 - 0.4 * x3)) };
});

// Each cluster's rows share their uniform draw a third of the time, which leaves the marginal model logistic.
const clinics = clusters(equal(10), (r) => {
  const [level, common] = [0.7 * r.normal(), r.uniform()];
  return () => {
    const x = level + 0.7 * r.normal();
    return { x, y: Number((r.flip(1 / 3) ? common : r.uniform()) < expit(0.7 * x)) };
  };
});

const logOdds = (p: number, q: number): number => Math.log(q / (1 - q) / (p / (1 - p)));

export const logistics: Cell[] = family("logistic", [
  ["plain", risk(0, 1), LOGISTIC, [30, 60, 200], 1],
  ["strong", risk(0, 2.5), LOGISTIC, [50], 2.5],
  ["rare-events", risk(-3.3, 0.7), LOGISTIC, [300], 0.7],
  ["adjusted", adjusted, LOGISTIC, [70, 200], 0.8],
  ["dummy", twoByTwo(0.3, 0.55), LOGISTIC, [60], logOdds(0.3, 0.55)],
  ["sparse", twoByTwo(0.04, 0.01), LOGISTIC, [400], logOdds(0.04, 0.01), RARE],
  ["sparse-exposure", twoByTwo(0.1, 0.25, 0.12), LOGISTIC, [100], logOdds(0.1, 0.25)],
  ["clusters", clinics, slope(undefined, { model: logistic(), scheme: cluster("c") }), [15], 0.7],
]);
