import { normalCdf } from "@redeal/distributions";
import { regress } from "@redeal/oob";
import { expect, test } from "vitest";
import { normals, range } from "../../regression/test/data.js";

test("a prediction band holds the confidence band, also for a level with one row", () => {
  const x = Array.from({ length: 16 }, (_, i) => i);
  const data = { x, kind: x.map((i) => (i === 7 ? "rare" : "usual")), y: x.map((i) => 0.3 * i + Math.sin(5 * i)) };
  const newRows = [
    { x: 7, kind: "rare" },
    { x: 40, kind: "usual" },
  ];
  for (const { confidence, prediction } of regress(data, { target: "y", newRows, seed: 1 }).predictions) {
    expect(prediction.lower).toBeLessThanOrEqual(confidence.lower);
    expect(prediction.upper).toBeGreaterThanOrEqual(confidence.upper);
  }
});

/** The bands at some values of x, which in the data runs from 0 to 1, for errors with this standard deviation. */
function bandsAt(at, spread, seed) {
  const x = range(200).map((i) => i / 199);
  const y = normals(seed)(200).map((error, i) => x[i] + spread(x[i]) * error);
  return regress({ x, y }, { target: "y", newRows: { x: at }, resamples: 399, seed }).predictions;
}
const width = ({ lower, upper }) => upper - lower;

test.each([
  ["a fan", (x) => 0.2 + x],
  ["a constant spread", () => 1],
])("under %s the band covers at both ends", (_, spread) => {
  const [at, trials] = [[0.05, 0.95], 50];
  const runs = range(trials).map((seed) => bandsAt(at, spread, seed));
  for (const [k, x] of at.entries()) {
    const below = (end) => normalCdf((end - x) / spread(x));
    const total = runs.reduce((sum, run) => sum + below(run[k].prediction.upper) - below(run[k].prediction.lower), 0);
    // One band's coverage varies by up to 0.035. One width for the whole fan would give 1.00 and 0.81.
    expect(Math.abs(total / trials - 0.95)).toBeLessThan((4 * 0.035) / Math.sqrt(trials));
  }
});

test("past the data, the spread stays that of its edge", () => {
  const [edge, far, before] = bandsAt([1, 50, -50], (x) => Math.exp(3 * x), 1);
  for (const { prediction, confidence } of [far, before])
    expect(width(prediction)).toBeLessThan(width(confidence) + width(edge.prediction));
});

test("a row's own error, which shows in the rounding of its fit or in a fit that memorises it, is not read as a trend", () => {
  const [x, y] = [(i) => i % 2, (i) => ((i % 7) - 3) * (1 + 3 * (i % 2))].map((of) => range(700).map(of));
  const options = { target: "y", resamples: 199, seed: 1 };
  const bands = regress({ x, y }, { ...options, newRows: { x: [0, 1] } }).predictions;
  // The errors run evenly over ±3 and ±12, and the mean's own doubt is under a tenth of that.
  for (const [k, whole] of [6, 24].entries())
    expect(Math.abs(width(bands[k].prediction) / whole - 1)).toBeLessThan(0.15);

  const data = { x: range(120), y: normals(1)(120) };
  const table = {
    name: "table",
    fit: ({ x, y }) => ({ predict: (rows) => rows.map(([at]) => y[x.findIndex(([v]) => v === at)] ?? 0) }),
  };
  const [{ prediction }] = regress(data, { ...options, model: table, newRows: { x: [0.5] } }).predictions;
  // Standard normal errors: 3.92, give or take four standard errors of two quantiles of 120.
  expect(Math.abs(width(prediction) - 3.92)).toBeLessThan(4 * 0.35);
});
