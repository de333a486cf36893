import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { blocks } from "@redeal/schemes";
import { mean } from "@redeal/statistics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const options = { interval: percentile(), resamples: 9, seed: 1 };
const TYPES = ["circular", "moving", "stationary"];

/** An AR(1) series driven by the minimal standard generator, which any language can repeat. */
function series(n, phi) {
  let [state, value] = [1, 0];
  return Array.from({ length: n }, () => {
    state = (state * 48271) % 2147483647;
    value = phi * value + state / 2147483647 - 0.5;
    return value;
  });
}

/** The rows of each resample of 0, 1, … n − 1. */
function draws(n, scheme, resamples) {
  const seen = [];
  bootstrap([...Array(n).keys()], (rows) => seen.push([...rows]), { ...options, resamples, scheme });
  return seen.slice(-resamples);
}

const lengthOf = (data, type) => bootstrap(data, mean(), { ...options, scheme: blocks({ type }) }).scheme.blockLength;

// From arch 8.0.0: arch.bootstrap.optimal_block_length.
test.each([
  [200, 0.5, 11.23, 12.86],
  [1000, 0.8, 28.97, 33.16],
  [500, 0, 0.85, 0.98],
  [400, -0.6, 9.63, 11.02],
  [5000, 0.9, 71.53, 81.88],
])("the automatic length for n = %d and a coefficient of %d is arch's, rounded up", (n, phi, stationary, circular) => {
  const data = series(n, phi);
  expect(TYPES.map((type) => lengthOf(data, type))).toEqual([circular, circular, stationary].map(Math.ceil));
});

test("the automatic length ignores offset and scale, and is 1 for a constant", () => {
  const data = series(200, 0.5);
  for (const change of [(v) => v + 1e9, (v) => v * 1e-200, (v) => v * 1e200])
    expect(lengthOf(data.map(change))).toBe(13);
  expect(lengthOf([4, 4, 4, 4, 4, 4])).toBe(1);
});

test("a resample is n rows long, in runs of the block length that wrap only if circular", () => {
  const sizes = fc
    .integer({ min: 1, max: 9 })
    .chain((length) => fc.tuple(fc.constant(length), fc.integer({ min: 2 * length, max: 40 })));
  fc.assert(
    fc.property(sizes, fc.constantFrom(...TYPES), ([length, n], type) => {
      for (const rows of draws(n, blocks({ length, type }), 5)) {
        expect(rows).toHaveLength(n);
        if (type === "stationary") continue;
        const next = (row) => (type === "circular" ? (row + 1) % n : row + 1);
        expect(rows.every((row, i) => row < n && (i % length === 0 || row === next(rows[i - 1])))).toBe(true);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("stationary blocks end with probability 1 / length", () => {
  const [n, resamples] = [500, 100];
  const steps = draws(n, blocks({ length: 8, type: "stationary" }), resamples).flatMap((rows) =>
    rows.slice(1).map((row, i) => row !== (rows[i] + 1) % n),
  );
  // A new block starts at the next row by chance once in n times.
  const p = (1 - 1 / n) / 8;
  expect(Math.abs(steps.filter(Boolean).length / steps.length - p)).toBeLessThan(
    4 * Math.sqrt((p * (1 - p)) / steps.length),
  );
});

test("circular blocks give the mean its exact bootstrap variance, with no bias", () => {
  const [n, length, resamples] = [103, 10, 20_000];
  const data = series(n, 0.5);
  const centre = data.reduce((a, b) => a + b) / n;
  const spreadOf = (size) =>
    data.reduce(
      (all, _, i) => all + [...data, ...data].slice(i, i + size).reduce((a, v) => a + v - centre, 0) ** 2,
      0,
    ) / n;
  const expected = Math.sqrt(10 * spreadOf(length) + spreadOf(3)) / n;
  const [{ standardError, bias }] = bootstrap(data, mean(), {
    ...options,
    resamples,
    scheme: blocks({ length }),
  }).terms;
  expect(Math.abs(standardError / expected - 1)).toBeLessThan(4 / Math.sqrt(2 * resamples));
  expect(Math.abs(bias)).toBeLessThan((4 * expected) / Math.sqrt(resamples));
});

test.each(TYPES)("%s blocks that do not fit twice are refused", (type) => {
  for (const length of [11, 21]) {
    const error = thrown(() => bootstrap(series(20, 0), mean(), { ...options, scheme: blocks({ length, type }) }));
    expect([error.code, error.message]).toEqual(["BLOCK_TOO_LONG", expect.stringContaining("at most 10")]);
  }
});

test("bad options are refused", () => {
  for (const bad of [5, { length: 0 }, { length: 2.5 }, { type: "tapered" }, { size: 3 }]) {
    expect(thrown(() => blocks(bad)).code).toBe("INVALID_OPTION");
  }
});

test("a series that never forgets is reported, and one that does is not", () => {
  const codes = (data) => bootstrap(data, mean(), { ...options, scheme: blocks() }).diagnostics.map(({ code }) => code);
  expect(codes([...Array(200).keys()])).toContain("LONG_DEPENDENCE");
  expect(codes(series(200, 1))).toContain("LONG_DEPENDENCE");
  expect(codes(series(200, 0.5))).not.toContain("LONG_DEPENDENCE");
});
