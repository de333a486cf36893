import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { logistic } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import { expect, test } from "vitest";
import { normals, range } from "../../regression/test/data.js";

const trials = 800;
// A 95% interval falls outside this, three and a half standard errors, for one seed in 2,000.
const margin = 3.5 * Math.sqrt((0.95 * 0.05) / trials);
const holds = ({ lower, upper }, truth) => Number(lower <= truth && truth <= upper);

/** The mean of each number that `trial` gives. */
function rates(trial) {
  const outcomes = range(trials).map((seed) => trial(normals(seed), { target: "y", resamples: 399, seed }));
  return outcomes[0].map((_, k) => outcomes.reduce((sum, outcome) => sum + outcome[k], 0) / trials);
}

const both = (result) => [result, result.interval(percentile())].map(({ terms }) => holds(terms[1], 1));

test.each([
  [
    "a skewed predictor and unequal spread",
    (normal, options) => {
      const x = normal(30).map(Math.exp);
      return both(regress({ x, y: normal(30).map((e, i) => x[i] * (1 + e)) }, options));
    },
  ],
  [
    "eight clusters",
    (normal, options) => {
      const id = range(48).map((i) => i % 8);
      const [shifts, effects] = [normal(8), normal(8)];
      const x = normal(48).map((v, i) => v + shifts[id[i]]);
      const y = normal(48).map((e, i) => x[i] * (1 + effects[id[i]] / 2) + e);
      return both(regress({ x, y, id }, { ...options, scheme: cluster("id") }));
    },
  ],
  [
    "logistic regression on four predictors",
    (normal, options) => {
      const [a, b, c, d] = range(4).map(() => normal(60));
      // The difference of two Gumbel numbers is logistic.
      const [u, v] = range(2).map(() => normal(60).map((z) => Math.log(z * z + normal(1)[0] ** 2)));
      const y = a.map((value, i) => Number(value + u[i] - v[i] > 0));
      return both(regress({ a, b, c, d, y }, { ...options, resamples: 199, model: logistic() }));
    },
  ],
])("with %s the default covers a slope, and the percentile interval does not", (_, trial) => {
  const [byDefault, byPercentile] = rates(trial);
  expect(Math.abs(byDefault - 0.95)).toBeLessThan(margin);
  expect(byPercentile).toBeLessThan(0.95 - margin);
});

test("a level with one row is covered, though its own error never shows in a residual", () => {
  const [byDefault, byPercentile] = rates((normal, options) => {
    const level = range(30).map((i) => Number(i === 0));
    return both(regress({ level, y: normal(30).map((e, i) => level[i] + e) }, { ...options, resamples: 99 }));
  });
  expect(byDefault).toBeGreaterThan(0.95 - margin);
  expect(byPercentile).toBeLessThan(0.5);
});

test("the bands of a new row cover its mean and a new observation", () => {
  const found = rates((normal, options) => {
    const x = normal(40);
    const result = regress({ x, y: normal(40).map((e, i) => x[i] + e) }, { ...options, newRows: { x: [1.5] } });
    const [{ confidence, prediction }] = result.predictions;
    return [holds(confidence, 1.5), holds(prediction, 1.5 + normal(1)[0])];
  });
  for (const rate of found) expect(Math.abs(rate - 0.95)).toBeLessThan(margin);
});
