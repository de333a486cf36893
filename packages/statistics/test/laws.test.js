import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import * as s from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gap } from "../../tooling/fixtures.js";
import {
  catalogue,
  drawOf,
  mapColumns,
  ones,
  peers,
  prepare,
  randomOf,
  tableOf,
  valueOn,
  weighted,
} from "./catalogue.js";

const { data } = peers;
const n = data.x.length;
const runs = { seed: 1, numRuns: 25 };
const counts = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: n, maxLength: n });
const repeat = (column, weights) => column.flatMap((value, i) => Array(weights[i]).fill(value));
const fractional = (seed) => randomOf(seed).fill(new Float64Array(n), "exponentials");

function expectClose(actual, expected, tolerance) {
  if (Number.isNaN(expected)) expect(actual).toBeNaN();
  else expect(gap(actual, expected)).toBeLessThan(tolerance);
}

const all = {
  ...catalogue,
  together: s.together([s.mean("y"), s.pearson("x", "y"), s.sd("x")]),
  derive: s.derive([s.mean("y"), s.median("x")], ([a, b]) => a / b),
};

describe.each(Object.entries(all))("%s", (name, statistic) => {
  const evaluator = prepare(statistic, data);
  const { sums, terms } = evaluator;

  test("whole weights equal repeated rows", () => {
    const property = fc.property(counts, (weights) => {
      const repeated = mapColumns(data, (column) => repeat(column, weights));
      expectClose(weighted(evaluator, weights)[0], valueOn(statistic, repeated), 1e-10);
    });
    fc.assert(property, runs);
  });

  test("it is continuous in the weights", () => {
    const whole = ones(data).map((_, i) => i % 3);
    const nudge = fractional(1);
    // An extreme is that of the rows with any weight at all.
    const nudged = whole.map((weight, i) => weight + 1e-10 * nudge[i] * Number(weight > 0 || !terms[0].extreme));
    expectClose(weighted(evaluator, nudged)[0], weighted(evaluator, whole)[0], 1e-6);
    const [low, high] = terms[0].range ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
    const [value] = weighted(evaluator, nudge);
    expect(value >= low && value <= high).toBe(true);
  });

  if (name !== "sum") {
    test("it is undefined without any rows", () => {
      expect(weighted(evaluator, new Float64Array(n))[0]).toBeNaN();
    });
  }

  if (evaluator.leaveOut) {
    test("leaving rows out equals evaluating without them", () => {
      const picks = fc.array(fc.nat(n - 1), { minLength: 1, maxLength: 12 });
      const property = fc.property(counts, picks, (left, rows) => {
        const whole = left.map((weight, i) => weight + rows.filter((row) => row === i).length);
        const out = new Float64Array(terms.length);
        evaluator.leaveOut(drawOf(whole))(Int32Array.from(rows), rows.length, out);
        for (const [t, expected] of weighted(evaluator, left).entries()) expectClose(out[t], expected, 1e-10);
      });
      fc.assert(property, runs);
    });
  }

  if (sums?.gradient) {
    test("its gradient is the slope of its sums", () => {
      const weights = fractional(2);
      const total = (feature) => weights.reduce((sum, weight, i) => sum + weight * feature[i], 0);
      const point = [...sums.features, ones(data)].map(total);
      const call = (method, at, size) => {
        const out = new Float64Array(size);
        method(Float64Array.from(at.slice(0, -1)), at.at(-1), out);
        return out;
      };
      const gradient = call(sums.gradient, point, terms.length * point.length);
      for (const j of point.keys()) {
        const [above, below] = [1e-6, -1e-6].map((step) =>
          call(sums.combine, point.with(j, point[j] + step), terms.length),
        );
        for (const t of [...terms.keys()].filter((each) => !terms[each].auxiliary))
          expectClose(gradient[t * point.length + j], (above[t] - below[t]) / 2e-6, 1e-6);
      }
    });
  }

  if (sums) {
    test("it gives later rows the features that they would have had", () => {
      const later = sums.featuresOf(tableOf(mapColumns(data, (column) => column.slice(50))));
      expect(later).toEqual(sums.features.map((feature) => feature.slice(50)));
    });
  }

  if (evaluator.standardErrors) {
    test("its standard error is near that of its replicates", () => {
      const out = weighted(evaluator, ones(data));
      evaluator.standardErrors(drawOf(ones(data)), out);
      const { standardError } = bootstrap(data, statistic, { interval: percentile(), seed: 1 }).terms[0];
      // They agree to first order; what is left is of order 1/√n.
      expect(Math.abs(out[0] / standardError - 1)).toBeLessThan(1 / Math.sqrt(n));
    });
  }
});

test("Spearman's standard error is the infinitesimal jackknife's", () => {
  const evaluator = prepare(catalogue.spearman, data);
  const at = (i, weight) => weighted(evaluator, ones(data).with(i, weight))[0];
  const squares = data.x.reduce((sum, _, i) => sum + ((at(i, 1 + 1e-5) - at(i, 1 - 1e-5)) / 2e-5) ** 2, 0);
  const out = weighted(evaluator, ones(data));
  evaluator.standardErrors(drawOf(ones(data)), out);
  expectClose(out[0], Math.sqrt((squares * n) / (n - 1)), 1e-8);
});

/** The data with x and y as whole numbers, so that adding an offset is exact, and then changed. */
const changed = (change) =>
  mapColumns(data, (column, name) => ("xy".includes(name) ? column.map((v) => change(Math.round(10 * v))) : column));

const SHIFTING = "mean trimmedMean winsorizedMean median quantile min max".split(" ");
const SPREADS = "sd iqr mad rmse mae".split(" ");
const SQUARES = "variance covariance".split(" ");
const UNITLESS = "skewness kurtosis pearson spearman kendall cohensD r2".split(" ");

test.each([...SHIFTING, ...SPREADS, ...SQUARES, ...UNITLESS])("%s keeps its digits under an offset", (name) => {
  for (const offset of [1e9, -1e12]) {
    const [plain, moved] = [0, offset].map((by) =>
      valueOn(
        catalogue[name],
        changed((v) => v + by),
        fractional(3),
      ),
    );
    const located = SHIFTING.includes(name);
    // A quantile is itself a double near the offset, and an IQR is the difference of two.
    const tolerance = located || name === "iqr" ? 4 * Number.EPSILON * Math.abs(offset) : 1e-12 * Math.abs(plain);
    expect(Math.abs(moved - (located ? offset : 0) - plain)).toBeLessThan(tolerance);
  }
});

test.each([
  ...[...SHIFTING, ...SPREADS, "sum", "geometricMean", "weightedMean"].map((name) => [name, 1]),
  ...SQUARES.map((name) => [name, 2]),
  ...[...UNITLESS, "ratio", "cv", "gini"].map((name) => [name, 0]),
])("%s scales with the data to the power %i", (name, power) => {
  for (const scale of [1e-150, 1e150]) {
    const [plain, scaled] = [1, scale].map((by) =>
      valueOn(
        catalogue[name],
        changed((v) => v * by),
        fractional(4),
      ),
    );
    expectClose(scaled / scale ** power, plain, 1e-11);
  }
});

test.each(Object.keys(catalogue))("%s forgets an outlier that is not drawn, or is left out", (name) => {
  const spoilt = mapColumns(data, (column, key) => [...column, { x: 1e13, y: 3e13 }[key] ?? 1]);
  const evaluator = prepare(catalogue[name], spoilt);
  const out = weighted(evaluator, [...ones(data), 0]);
  expectClose(out[0], peers.values[name][0], 1e-10);
  evaluator.leaveOut?.(drawOf(ones(spoilt)))(Int32Array.of(n), 1, out);
  expectClose(out[0], peers.values[name][0], 1e-10);
});

test("a constant resample has no spread, shape or correlation", () => {
  const tied = { x: [0.7, 0.7, 0.7, 0.1, 0.23, 0.3], y: [0.7, 0.7, 0.7, 0.2, 0.11, 0.4], label: [0, 1, 1, 0, 1, 0] };
  for (let seed = 0; seed < 50; seed++) {
    const weights = [
      ...fractional(seed)
        .slice(0, 3)
        .map((weight) => weight + 1),
      0,
      0,
      0,
    ];
    for (const name of UNITLESS) expect(valueOn(catalogue[name], tied, weights), name).toBeNaN();
    for (const name of ["variance", "sd", "cv", "iqr", "mad", "gini"])
      expect(valueOn(catalogue[name], tied, weights)).toBe(0);
  }
});

test("a denominator that cancels to rounding is zero", () => {
  const weights = [1, 1, 1, 0];
  expect(valueOn(s.ratio(), { x: [1, 2, 3, 4], y: [0.1, 0.2, -0.3, 0.7] }, weights)).toBe(Infinity);
  expect(valueOn(s.ratio(), { x: [1, 2, 3, 4], y: [0, 0, 0, 0.7] }, weights)).toBe(Infinity);
  expect(valueOn(s.cv(), { x: [0.1, 0.2, -0.3, 0.7] }, weights)).toBe(Infinity);
  expect(valueOn(s.precision(), { guess: [0, 0, 0, 1], label: [1, 0, 1, 1] }, weights)).toBeNaN();
});

test("a weighted mean keeps its digits under an offset, whatever rows without weight hold", () => {
  const x = [1e12 + 1, 1e12 + 2, 1e12 + 6, -9e18];
  expect(valueOn(s.weightedMean(), { x, w: [0.1, 0.1, 0.2, 0] })).toBe(1e12 + 3.75);
});

test("quantiles from the weights of clusters equal those from the weights of their rows", () => {
  const evaluator = prepare(s.quantile([0, 0.1, 0.5, 0.95, 1], "x"), data);
  // The rows are dealt into 7 clusters, of which the last is short.
  const rows = Int32Array.from({ length: 70 }, (_, i) => (i * 23) % 70).filter((row) => row < n);
  const starts = Int32Array.from({ length: 7 }, (_, u) => 9 * u);
  const sample = { rows, units: { starts, ends: starts.map((start) => Math.min(n, start + 9)) } };
  const weight = fc.oneof(fc.nat(3), fc.double({ min: 0.01, max: 3, noNaN: true }));
  const property = fc.property(fc.array(weight, { minLength: 7, maxLength: 7 }), (weights) => {
    const out = new Float64Array(5);
    evaluator.evaluate({ replicate: 0, units: () => ({ sample, weights: Float64Array.from(weights) }) }, out);
    const spread = data.x.map((_, row) => weights[Math.floor(rows.indexOf(row) / 9)]);
    for (const [t, expected] of weighted(evaluator, spread).entries()) expectClose(out[t], expected, 1e-10);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
