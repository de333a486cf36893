import * as r from "redeal";
import { expect, test } from "vitest";
import { average, codesOf, repeat, source } from "../../compare/test/helpers.js";
import { catalogue } from "../../statistics/test/catalogue.js";
import { rowsOf } from "./jobs.js";

const single = (statistic, more) => (rows, seed) => r.bootstrap(rows, statistic, { seed, ...more });
const CALLS = {
  // An extreme always says what it assumes.
  ...Object.fromEntries(
    Object.entries(catalogue).flatMap(([name, each]) => (["min", "max"].includes(name) ? [] : [[name, single(each)]])),
  ),
  "plain mean": single(r.fromFunction({ columns: ["x"], compute: ([x]) => average(x) })),
  "clustered mean": single(r.mean("x"), { scheme: r.cluster("id") }),
  "stratified mean": single(r.mean("x"), { scheme: r.stratified("third") }),
  comparison: (rows, seed) => r.compare(rows, r.mean("x"), { seed, group: "label" }),
  regression: (rows, seed) => r.regress(rows, { seed, target: "y", predictors: ["x", "label"] }),
};

test.each(Object.entries(CALLS))("no diagnostic fires on 1 in 20 well-behaved samples, for the %s", (_, call) => {
  const trials = 80;
  const found = repeat(trials, (seed) => [...new Set(codesOf(call(rowsOf(seed, 40 + 20 * (seed % 4)), seed)))]).flat();
  const frequent = [...new Set(found)].filter((code) => found.filter((other) => other === code).length >= trials / 20);
  expect(frequent).toEqual([]);
});

test("outlying rows are reported, and a single one is named", () => {
  const x = repeat(60, source(1).normal);
  const doubts = (more) => r.bootstrap([...x, ...more], r.mean(), { seed: 1 }).diagnostics;
  expect(doubts([40])).toMatchObject([{ code: "DOMINANT_UNIT", message: expect.stringContaining("index 60") }]);
  expect(doubts(repeat(200, source(2).normal).concat(30, 31, 32))).toMatchObject([{ code: "HEAVY_TAILS" }]);
});

test("the standard error under small strata is the design's (Rao and Wu)", () => {
  const { normal } = source(1);
  const pairs = repeat(30, () => [normal(), normal()]);
  const rows = pairs.flatMap((pair, stratum) => pair.map((x) => ({ x, stratum })));
  const design = Math.hypot(...pairs.map(([a, b]) => a - b)) / 60;
  for (const statistic of [r.mean("x"), r.fromFunction({ columns: ["x"], compute: ([x]) => average(x) })]) {
    const [{ standardError }] = r.bootstrap(rows, statistic, { seed: 1, scheme: r.stratified("stratum") }).terms;
    // Four Monte Carlo errors of a standard deviation.
    expect(Math.abs(standardError / design - 1)).toBeLessThan(4 / Math.sqrt(2 * 9999));
  }
});
