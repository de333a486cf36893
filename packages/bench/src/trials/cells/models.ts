import { cluster, elasticNet, logistic, type Regressor, regress, residual, ridge, wild } from "redeal";
import { family, type Job } from "../cell.js";
import { byHc3, LOGISTIC, OLS, slope } from "../jobs.js";
import * as law from "../laws.js";
import { clusters, dataset, equal, rows, type Size, unequal } from "../populations.js";
import { average, moment } from "../textbook/basics.js";

const byCluster = { scheme: cluster("c") };

const line = (predictor: law.Law, error: law.Law, spread = (_x: number): number => 1) =>
  rows((r) => {
    const x = predictor.draw(r);
    return { x, y: x + spread(x) * (error.draw(r) - error.mean) };
  });

const several = rows((r) => {
  const [x, shared] = [r.normal(), r.normal()];
  const [x2, x3, x4] = [0.6 * x + shared, shared + r.normal(), r.flip(0.4)];
  return { x, x2, x3, x4, y: x - 0.5 * x2 + x4 + r.normal() };
});

const dummy = (share: number, baseline: law.Law, other: law.Law) =>
  rows((r, i, n) => (i < share * n ? { x: 1, y: other.draw(r) } : { x: 0, y: baseline.draw(r) }));

const odds = (predictor: law.Law, intercept: number, effect: number) =>
  rows((r) => {
    const x = predictor.draw(r);
    return { x, y: r.flip(law.expit(intercept + effect * x)) };
  });

const fourOdds = rows((r) => {
  const [x, x2, x3, x4] = [r.normal(), r.normal(), r.normal(), r.flip(0.5)];
  return { x, x2, x3, x4, y: r.flip(law.expit(0.8 * x + 0.5 * x2 - 0.5 * x4)) };
});

const schools = (size: Size) =>
  clusters(size, (r) => {
    const [shift, level, effect] = [r.normal(), r.normal(), 0.3 * r.normal()];
    return () => {
      const x = shift + r.normal();
      return { x, y: level + (1 + effect) * x + r.normal() };
    };
  });

const treated = (count: number) =>
  clusters(unequal(6), (r, c) => {
    const [level, x] = [0.5 * r.normal(), Number(c < count)];
    return () => ({ x, y: x + level + r.normal() });
  });

const wards = clusters(equal(12), (r) => {
  const [shift, level] = [r.normal(), 0.7 * r.normal()];
  return () => {
    const x = 0.7 * (shift + r.normal());
    return { x, y: r.flip(law.expit(level + 0.7 * x)) };
  };
});

/** Least squares again, as a stranger would write it. */
const own: Regressor = {
  name: "own",
  fit(data) {
    const [x, y] = [Float64Array.from(data.x, ([value]) => value), Float64Array.from(data.y)];
    const rise = moment(x, y) / moment(x);
    const intercept = average(y) - rise * average(x);
    return { coefficients: [intercept, rise], predict: (others) => others.map(([value]) => intercept + rise * value) };
  },
};

const MEAN_AT_ONE: Job = {
  run(data, options) {
    const { estimate, confidence } =
      regress(data, { target: "y", newRows: [{ x: 1 }], ...options }).predictions?.[0] ?? {};
    return {
      estimate: estimate ?? Number.NaN,
      lower: confidence?.lower ?? 0,
      upper: confidence?.upper ?? 0,
      method: "-",
      codes: [],
    };
  },
};

const [z, plain] = [law.normal(), line(law.normal(), law.normal())];
const SHRUNK = { conservative: "A lasso's band is the spread of its replicates, not a confidence interval." };

export const models = family("model", [
  ["line", plain, OLS, [6, 10, 25, 150], 1],
  ["growing-spread", line(z, z, Math.abs), OLS, [20, 100], 1],
  ["skewed-predictor", line(law.lognormal(1), z), OLS, [20, 100], 1],
  ["skewed-and-growing", line(law.lognormal(0.7), z, (x) => x), OLS, [30, 150], 1],
  ["skewed-errors", line(z, law.exponential()), OLS, [15, 70], 1],
  ["heavy-errors", line(law.uniform, law.contaminated), OLS, [25, 90], 1],
  ["four-predictors", several, OLS, [15, 60], 1],
  ["small-class", dummy(0.1, z, law.normal(1, 2)), OLS, [40, 120], 1],
  ["binary-dummy", dummy(0.3, law.coin(0.1), law.coin(0.2)), OLS, [80, 300], 0.1],
  ["cars", dataset("mtcars", { x: "wt", x2: "hp", y: "mpg" }), OLS, [20, 32]],
  ["ozone", dataset("airquality", { x: "temp", x2: "wind", y: "ozone" }), OLS, [30, 100]],
  ["diabetes", dataset("diabetes", { x: "bmi", x2: "bp", x3: "s5", y: "y" }), OLS, [25, 120]],
  ["own-model", plain, slope(byHc3, { model: own }), [12, 40], 1],
  ["wild", line(z, z, (x) => 0.5 + Math.abs(x)), slope(byHc3, { scheme: wild() }), [20, 70], 1],
  ["residual", plain, slope(byHc3, { scheme: residual() }), [10, 40], 1],
  ["ridge", several, slope(undefined, { model: ridge({ alpha: 0.1 }) }), [30, 90]],
  ["elastic-net", several, slope(undefined, { model: elasticNet({ alpha: 0.05 }) }), [60, 150], undefined, SHRUNK],
  ["new-row", plain, MEAN_AT_ONE, [15, 50], 1],
  ["clusters", schools(equal(8)), slope(byHc3, byCluster), [8, 30], 1],
  ["unequal-clusters", schools(unequal(6)), slope(byHc3, byCluster), [12, 40], 1],
  ["three-treated", treated(3), slope(byHc3, byCluster), [15, 40], 1],
  ["six-treated", treated(6), slope(byHc3, byCluster), [12, 30], 1],
  ["logistic", odds(z, 0, 1), LOGISTIC, [30, 150], 1],
  ["logistic-rare", odds(z, -3, 0.7), LOGISTIC, [120, 400], 0.7],
  ["logistic-sparse", odds(law.coin(0.3), -2, -1), LOGISTIC, [200, 400], -1],
  ["logistic-skewed", odds(law.lognormal(0.7), -1.5, 0.8), LOGISTIC, [50, 150], 0.8],
  ["logistic-four", fourOdds, LOGISTIC, [60, 150], 0.8],
  ["logistic-infert", dataset("infert", { x: "spontaneous", x2: "induced", y: "case" }), LOGISTIC, [60, 200]],
  ["logistic-clusters", wards, slope(undefined, { model: logistic(), ...byCluster }), [10, 30]],
]);
