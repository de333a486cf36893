import { bootstrap, fromFunction, isRedealError, LIMITS } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { mean } from "@redeal/statistics";
import { Table as Arrow, tableFromArrays, vectorFromArray } from "apache-arrow";
import { expect, test } from "vitest";
import { hardCase, thrown } from "../../tooling/fixtures.js";

const options = { interval: percentile(), resamples: 199, seed: 1 };
const run = (data, statistic = mean(), more = {}) => bootstrap(data, statistic, { ...options, ...more });
const x = [3, 5, 7, 18, 43, 85, 91, 98];
const pair = fromFunction({ columns: ["a", "b"], compute: ([a, b]) => a[0] + b[0] });

test.each([
  ["empty data", () => run([]), "EMPTY_DATA", /empty/],
  ["empty columns", () => run({ a: [] }), "EMPTY_DATA", /no rows/],
  ["one row", () => run([1]), "TOO_FEW_ROWS", /one row/],
  ["NaN", () => run([1, Number.NaN, 3]), "MISSING_VALUE", /\(NaN\) at index 1.*drop/],
  ["null", () => run([{ a: 1 }, { a: 2 }, { a: null }]), "MISSING_VALUE", /index 2 of column "a"/],
  ["a hole", () => run(Object.assign(Array(3), { 0: 1, 2: 2 })), "MISSING_VALUE", /index 1/],
  ["a string among numbers", () => run([1, "2", 3]), "NOT_NUMERIC", /"2" at index 1/],
  ["a column of strings", () => run(["1", "2"]), "NOT_NUMERIC", /holds text/],
  ["an infinity", () => run([1, 2, -Infinity], mean(), { missing: "drop" }), "NOT_FINITE", /-Infinity at index 2/],
  ["a date", () => run([new Date(0), new Date(1)]), "NOT_NUMERIC", /"1970-01-01" at index 0/],
  ["rows as arrays", () => run([x, x]), "INVALID_DATA", /index 0 is an array, not an object/],
  ["no data", () => run(undefined), "INVALID_DATA", /undefined/],
  ["a promise of data", () => run(Promise.resolve(x)), "INVALID_DATA", /a Promise/],
  ["unequal columns", () => run({ a: [1, 2, 3], b: [1, 2] }, pair), "UNEQUAL_COLUMNS", /"b" has 2.*"a" has 3/],
  ["an unknown column", () => run({ latency: x }, mean("latncy")), "UNKNOWN_COLUMN", /Did you mean "latency"/],
  ["an unnamed column", () => run({ a: x, b: x }), "COLUMN_REQUIRED", /"a", "b"/],
  ["a level of 95", () => run(x, mean(), { level: 95 }), "INVALID_LEVEL", /pass 0\.95/],
  ["a level as text", () => run(x, mean(), { level: "0.9" }), "INVALID_LEVEL", /"0\.9"/],
  ["a mistyped option", () => run(x, mean(), { resample: 9 }), "INVALID_OPTION", /Did you mean "resamples"/],
  ["a signal without async", () => run(x, mean(), { signal: {} }), "INVALID_OPTION", /asynchronous/],
  ["half a resample", () => run(x, mean(), { resamples: 10.5 }), "INVALID_OPTION", /whole number/],
  ["a seed of NaN", () => run(x, mean(), { seed: Number.NaN }), "INVALID_OPTION", /seed/],
  ["an uncalled interval", () => run(x, mean(), { interval: percentile }), "INVALID_OPTION", /brackets/],
  ["an uncalled statistic", () => run(x, mean), "INVALID_OPTION", /mean\(\)/],
  ["a statistic's name", () => run(x, "mean"), "INVALID_STATISTIC", /mean\(\)/],
  ["a function that returns text", () => run(x, () => "1"), "INVALID_STATISTIC", /returned "1"/],
  ["a function that returns nothing", () => run(x, () => {}), "INVALID_STATISTIC", /returned undefined/],
  ["a function that returns null", () => run(x, () => null), "INVALID_STATISTIC", /returned null/],
  ["an undefined estimate", () => run(x, () => Number.NaN), "UNDEFINED_ESTIMATE", /NaN on the data/],
  ["an async function", () => run(x, async (v) => v[0]), "ASYNC_STATISTIC", /bootstrapAsync/],
  ["too many resamples", () => run(x, mean(), { resamples: 1e12 }), "TOO_LARGE", /10,000,000/],
  ["too many values", () => run(x, () => Array(50).fill(1), { resamples: 1e7 }), "TOO_LARGE", /resamples × terms/],
  ["too many rows", () => run(Array(LIMITS.rows + 1)), "TOO_LARGE", /rows/],
])("%s gets a clear error", (_, action, code, message) => {
  const error = thrown(action);
  expect(isRedealError(error)).toBe(true);
  expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
});

test("a statistic that throws is reported with its resample and its cause", () => {
  const cause = new Error("no first value");
  const error = thrown(() =>
    run(x, (values) => {
      if (values[0] === 98) throw cause;
      return 1;
    }),
  );
  expect([error.code, error.cause]).toEqual(["STATISTIC_FAILED", cause]);
  expect(error.message).toMatch(/on resample \d+: no first value/);
});

test("every shape of data gives the same result", () => {
  const expected = run(x);
  const rows = x.map((a) => ({ a, unused: null }));
  const shapes = [{ a: x, unused: [1] }, rows, new Map([["a", x]]), tableFromArrays({ a: Float64Array.from(x) })];
  for (const data of shapes) expect(run(data, mean("a"))).toEqual(expected);
  for (const data of [Int32Array.from(x), x.map(BigInt), { only: x }]) expect(run(data)).toEqual(expected);
});

test("a null in an Arrow table is missing, not zero", () => {
  expect(thrown(() => run(new Arrow({ a: vectorFromArray([1, null, 3]) }))).code).toBe("MISSING_VALUE");
});

test("__proto__ and constructor are ordinary column names", () => {
  const rows = JSON.parse('[{"__proto__":1,"constructor":2},{"__proto__":3},{"__proto__":5,"constructor":4}]');
  expect(run(rows, mean("__proto__")).estimate).toBe(3);
  expect(thrown(() => run(rows, mean("constructor"))).code).toBe("MISSING_VALUE");
});

test("missing values are dropped only on request, and are counted", () => {
  const { input, expected } = hardCase("missing-input");
  expect(thrown(() => run(input.x)).message).toMatch(/index 2/);
  const result = run(input.x, mean(), { missing: "drop", resamples: 99_999 });
  expect([result.n, result.dropped]).toEqual([6, 1]);
  expect(result.estimate).toBeCloseTo(expected.estimate_after_drop, 12);
  expect(result.diagnostics.map(({ code }) => code)).toContain("DROPPED_ROWS");
  // The means of six whole numbers move in steps of 1/6, and a finite run can land one step away.
  expect(Math.abs(result.lower - expected.exact_interval[0])).toBeLessThan(1 / 6 + 1e-9);
  expect(Math.abs(result.upper - expected.exact_interval[1])).toBeLessThan(1 / 6 + 1e-9);
});

test("a function that overwrites its argument changes neither the data nor later resamples", () => {
  const data = Float64Array.from(x).reverse();
  const spoiling = run(data, (values) => {
    const [first] = values;
    values.fill(0);
    return first;
  });
  expect([...data]).toEqual(x.toReversed());
  expect(spoiling.replicates()).toEqual(run(data, (values) => values[0]).replicates());
});

test("changing the data afterwards does not change a result's extension", () => {
  const data = Float64Array.from(x);
  const first = (values) => values[0];
  const result = run(data, first);
  data.fill(0);
  expect(result.extend(400)).toEqual(run(x, first, { resamples: 400 }));
});
