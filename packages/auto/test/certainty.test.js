import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { average, codesOf, repeat, source } from "../../compare/test/helpers.js";
import { ends, JOBS, options, rowsOf } from "./jobs.js";

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns });
const zeros = (n) => repeat(n, () => 0);

describe("no events", () => {
  test.each([
    ["a column", (n) => r.bootstrap(zeros(n), r.mean(), options)],
    ["a plain function", (n) => r.bootstrap(zeros(n), average, options)],
    [
      "a stream",
      (n) =>
        r.bootstrapStream(
          repeat(n, () => ({ x: 0 })),
          r.mean(),
          options,
        ),
    ],
    [
      "hits over tries",
      (n) => r.bootstrap({ hits: zeros(n), tries: repeat(n, () => 1) }, r.ratio("hits", "tries"), options),
    ],
    [
      "clusters",
      (n) =>
        r.bootstrap({ x: zeros(2 * n), id: repeat(2 * n, (i) => i % n) }, r.mean("x"), {
          ...options,
          scheme: r.cluster("id"),
        }),
    ],
    ["two groups", (n) => r.compare([zeros(n), zeros(n)], r.mean(), options)],
    ["pairs", (n) => r.compare([zeros(n), zeros(n)], r.mean(), { ...options, paired: true })],
    [
      "a recall",
      (n) =>
        r.bootstrap(
          { guess: [1, ...zeros(n)], label: [0, ...repeat(n, () => 1)] },
          r.recall("guess", "label"),
          options,
        ),
    ],
  ])("in %s leave room for about the rule of three", async (_, call) => {
    for (const n of [20, 200]) expect((await call(n)).upper).toBeGreaterThan(2.7 / n);
  });

  test("in a small arm do not set it apart from one with few, in any unit or form", () => {
    check(20, fc.nat(), fc.constantFrom(0.01, 1, 100), (seed, unit) => {
      const { exponential } = source(seed);
      const rows = repeat(2100, (i) => ({ arm: Number(i >= 2000), revenue: i < 20 ? unit * exponential() : 0 }));
      const [groups] = r.compare(rows, r.mean("revenue"), { ...options, resamples: 99, group: "arm" }).terms;
      const [, dummy] = r.regress(rows, { ...options, resamples: 99, target: "revenue" }).terms;
      expect(Math.min(groups.upper, dummy.upper)).toBeGreaterThan(0);
    });
  });
});

describe("a class of one", () => {
  const { normal } = source(1);
  const rows = repeat(40, (i) => ({ y: normal(), one: Number(i === 0), level: i === 0 ? "a" : "b", id: i >> 2 }));

  test("gets the interval of a new observation in regress, as does an intercept that rests on it", () => {
    const spread = r.bootstrap(rows.slice(1), r.sd("y"), options).estimate;
    const [intercept, slope] = r.regress(rows, { ...options, target: "y", predictors: ["level"] }).terms;
    // R: qt(0.975, 38)
    expect(intercept.upper - intercept.estimate).toBeCloseTo(2.024394 * spread, 5);
    expect(slope.upper - slope.estimate).toBeCloseTo(2.024394 * spread * Math.sqrt(1 + 1 / 39), 5);
  });

  test("is open in a function of your own", () => {
    const lone = r.fromFunction({
      columns: ["y", "one"],
      compute: ([y, one]) => average(y.filter((_, i) => one[i])) - average(y),
    });
    expect(ends(r.bootstrap(rows, lone, options))).toEqual([-Infinity, Infinity]);
  });

  test("leaves an AUC most of its range", () => {
    const { lower, upper } = r.bootstrap(rows, r.auc("y", "one"), options);
    expect(upper - lower).toBeGreaterThan(0.5);
  });
});

test("groups with no spread get no p-value below a permutation test's, and no verdict beyond it", () => {
  const sizes = fc.integer({ min: 2, max: 7 });
  check(60, sizes, sizes, fc.constantFrom(0, 5, -3.5), fc.constantFrom(r.mean(), average), (m, n, base, statistic) => {
    const groups = [repeat(m, () => base), repeat(n, () => base + 1)];
    const least = 2 / repeat(m, (i) => (n + i + 1) / (i + 1)).reduce((a, b) => a * b);
    const result = r.compare(groups, statistic, options);
    expect(result.terms[0].pValue).toBeGreaterThanOrEqual(least * (1 - 1e-6));
    const dummy = r.regress(
      { y: groups.flat(), g: groups.flatMap((own, g) => own.map(() => g)) },
      { ...options, target: "y" },
    ).terms[1];
    for (const { lower } of [result, dummy]) if (least > 0.05) expect(lower).toBeLessThanOrEqual(0);
  });
});

test("an infinite replicate counts toward its end", () => {
  const inverse = r.fromFunction({
    traits: { smooth: true },
    compute: ([x]) => 1 / average(x.map((value) => Math.max(0, value))),
  });
  const result = r.bootstrap([...repeat(20, (i) => -i), 1, 2], inverse, options);
  // Both positive values are missing from (20/22)^22 = 12% of the resamples.
  expect([result.upper, result.terms[0].failed]).toEqual([Infinity, 0]);
});

test("an end stays inside the term's range", () => {
  const RANGES = {
    ...Object.fromEntries(["accuracy", "precision", "recall", "f1", "auc", "brier"].map((name) => [name, [0, 1]])),
    ...Object.fromEntries(
      ["variance", "sd", "iqr", "mad", "rmse", "mae", "logLoss", "geometricMean"].map((name) => [name, [0, Infinity]]),
    ),
    pearson: [-1, 1],
    spearman: [-1, 1],
    r2: [-Infinity, 1],
  };
  check(200, fc.constantFrom(...Object.keys(RANGES)), fc.nat(), fc.integer({ min: 5, max: 12 }), (name, seed, n) => {
    const rows = rowsOf(seed, n).map((row, i) => (i < 2 ? { ...row, guess: row.label } : row));
    const { lower, upper } = JOBS[name](rows);
    expect(lower).toBeGreaterThanOrEqual(RANGES[name][0]);
    expect(upper).toBeLessThanOrEqual(RANGES[name][1]);
  });
});

test.each([
  ["ratio", r.ratio("y", "x")],
  ["cv", r.cv("x")],
  ["derived ratio", r.derive([r.mean("y"), r.mean("x")], ([a, b]) => a / b)],
])("a %s opens when its denominator may be zero", (_, statistic) => {
  check(20, fc.nat(), fc.integer({ min: 10, max: 100 }), (seed, n) => {
    const rows = rowsOf(seed, n);
    // The mean is then about one standard error from zero.
    const shift = average(rows.map(({ x }) => x)) - n ** -0.5;
    const result = r.bootstrap(
      rows.map(({ x, y }) => ({ x: x - shift, y })),
      statistic,
      options,
    );
    expect([result.upper, codesOf(result).includes("UNSTABLE_RATIO")]).toEqual([Infinity, true]);
  });
});
