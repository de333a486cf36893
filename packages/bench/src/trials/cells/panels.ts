/** Slopes with fixed effects, and few clusters. */
import { cluster, type RegressOptions, regress, wild } from "redeal";
import { type Cell, family, type Job, type Textbook } from "../cell.js";
import { byHc3, outcome, slope } from "../jobs.js";
import { clusters, equal, type Population, unequal } from "../populations.js";
import { members } from "../textbook/basics.js";
import { jackknifeSlope } from "../textbook/regression.js";

/** CR3, on columns less their clusters' means, with a dummy for each period but the first. */
const byWithin: Textbook = ({ x, y, c, t }) => {
  const within = (column: Float64Array): Float64Array => {
    const left = column.slice();
    for (const rows of members(y.length, c))
      for (const i of rows) for (const j of rows) left[i] -= column[j] / rows.length;
    return left;
  };
  const dummies = [...new Set(t ?? [])].slice(1).map((period) => t.map((own) => Number(own === period)));
  return jackknifeSlope([x, ...dummies].map(within), within(y), c);
};

const absorbed = (absorb: string[], more: Partial<RegressOptions> = {}): Job => ({
  textbook: byWithin,
  run: (data, options) => outcome(regress(data, { target: "y", predictors: ["x"], absorb, ...more, ...options })),
});

/** Six periods with autocorrelated errors. Three clusters are treated in the last three, and their errors `spread` more. */
function policy(spread: number): Population {
  return clusters(equal(6), (r, c) => {
    let [level, error] = [r.normal(), r.normal()];
    return (t) => {
      error = 0.6 * error + 0.8 * r.normal();
      const x = Number(c < 3 && t >= 3);
      return { t, x, y: x + level + t / 3 + (c < 3 ? spread : 1) * error };
    };
  });
}

/** Firms whose effects go with the predictor, and whose errors grow with it. */
function firms(size: Parameters<typeof clusters>[0]): Population {
  return clusters(size, (r) => {
    const level = r.normal();
    return () => {
      const own = r.normal();
      return { x: level + own, y: 3 * level + own + (0.7 + 0.4 * Math.abs(own)) * r.normal() };
    };
  });
}

const regions = clusters(unequal(8), (r) => {
  const [level, shock] = [Math.exp(0.6 * r.normal()), 0.5 * r.normal()];
  return () => {
    const x = level + 0.7 * r.normal();
    return { x, y: x + shock + r.normal() };
  };
});

const WILD = { scheme: wild({ cluster: "c" }) };

export const panels: Cell[] = family("panel", [
  ["three-treated", policy(1), absorbed(["c", "t"]), [12], 1],
  ["three-treated-wild", policy(1), absorbed(["c", "t"], WILD), [12], 1],
  ["three-treated-noisy", policy(2), absorbed(["c", "t"], { scheme: cluster("c") }), [12, 30], 1],
  ["two-rows", firms(equal(2)), absorbed(["c"]), [100], 1],
  ["one-to-five-rows", firms((r) => Math.ceil(5 * r.uniform())), absorbed(["c"]), [60], 1],
  ["wild-regions", regions, slope(byHc3, WILD), [8, 20], 1],
  ["wild-firms", firms(unequal(6)), absorbed(["c"], WILD), [10, 16], 1],
]);
