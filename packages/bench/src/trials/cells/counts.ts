/** Poisson regression, on counts that follow its law and on counts that share only its mean. */
import { cluster, poissonRegression } from "redeal";
import { type Cell, family } from "../cell.js";
import { designOf, slope } from "../jobs.js";
import { clusters, equal, type Population, rows } from "../populations.js";
import type { Source } from "../random.js";
import { COUNT, profileSlope } from "../textbook/regression.js";

/** A count, or an amount, with a given mean. */
type Around = (r: Source, mean: number) => number;

const exact: Around = (r, mean) => r.poisson(mean);
/** Negative binomial, with variance mean + mean² / 1.5. */
const spread: Around = (r, mean) => r.poisson((mean * r.gamma(1.5)) / 1.5);
const inflated: Around = (r, mean) => (r.flip(0.4) ? 0 : r.poisson(mean / 0.6));
const amounts: Around = (r, mean) => (mean * r.gamma(2)) / 2;

/** A slope of 0.5 on a normal predictor. */
function trend(base: number, around: Around): Population {
  return rows((r) => {
    const x = r.normal();
    return { x, y: around(r, base * Math.exp(0.5 * x)) };
  });
}

/** A log rate ratio of 0.5 for a third of the rows, beside another predictor. */
function exposed(base: number, around: Around): Population {
  return rows((r, i) => {
    const [x, x2] = [Number(i % 3 === 0), r.normal()];
    return { x, x2, y: around(r, base * Math.exp(0.5 * x + 0.3 * x2)) };
  });
}

const wards = clusters(equal(8), (r) => {
  const [level, frailty] = [0.7 * r.normal(), r.gamma(4) / 4];
  return () => {
    const x = level + 0.7 * r.normal();
    return { x, y: r.poisson(2 * frailty * Math.exp(0.5 * x)) };
  };
});

const model = poissonRegression();
const POISSON = slope((data) => profileSlope(designOf(data), data.y, COUNT), { model });

export const counts: Cell[] = family("counts", [
  ["poisson", trend(2, exact), POISSON, [30, 100], 0.5],
  ["negative-binomial", trend(4, spread), POISSON, [150, 40], 0.5],
  ["zero-inflated", trend(3, inflated), POISSON, [60], 0.5],
  ["zero-inflated-dummy", exposed(3, inflated), POISSON, [90], 0.5],
  ["negative-binomial-dummy", exposed(4, spread), POISSON, [45], 0.5],
  ["rare-dummy", exposed(0.15, exact), POISSON, [150], 0.5],
  ["clusters", wards, slope(undefined, { model, scheme: cluster("c") }), [20], 0.5],
  ["small-amounts", trend(0.01, amounts), slope(undefined, { model }), [60], 0.5],
]);
