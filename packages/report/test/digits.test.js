import { formatResult } from "@redeal/report";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rowOf, withTerms } from "./results.js";

function shown(estimate, lower, upper, error = 0, upperError = error) {
  const term = { term: "x", estimate, lower, upper, monteCarloError: { lower: error, upper: upperError } };
  return rowOf(formatResult(withTerms(term), { width: 200 }), "x").slice(1, 5);
}

test("the ends keep the digits that their Monte Carlo error supports, and the estimate one more", () => {
  expect(shown(24.7265, 18.3141, 31.0271, 0.087)).toEqual(["24.73", "18.3", "31.0", "12.7"]);
  expect(shown(24.7265, 18.3141, 31.0271, 0.0087)).toEqual(["24.727", "18.31", "31.03", "12.71"]);
  expect(shown(1234567.8, 1184321, 1291876, 700)).toEqual(["1234568", "1184000", "1292000", "108000"]);
});

test("a large offset keeps the digits that differ", () => {
  expect(shown(1e9 + 0.1081, 1e9 + 0.0572, 1e9 + 0.2283, 0.001).slice(1)).toEqual([
    "1000000000.057",
    "1000000000.228",
    "0.171",
  ]);
  expect(shown(1e9 + 0.125, 1e9 + 0.125, 1e9 + 0.125)[0]).toBe("1000000000.125");
});

test("tiny and huge numbers get an exponent", () => {
  expect(shown(1.081e-198, 5.72e-199, 2.283e-198, 1e-200)).toEqual([
    "1.081e-198",
    "5.7e-199",
    "2.28e-198",
    "1.71e-198",
  ]);
  expect(shown(1.081e202, 5.72e201, 2.283e202, 1e200)[2]).toBe("2.28e+202");
});

test("an end near zero keeps its sign, and the near end of a skewed interval keeps two digits", () => {
  expect(shown(5, 0.004, 10, 0.1)[1]).toBe("0.004");
  expect(shown(5, -3e-9, 10, 0.1)[1]).toBe("-3.0e-9");
  expect(shown(40, 0.834, 952, 0.02, 20).slice(1, 3)).toEqual(["0.83", "952"]);
  expect(shown(18559, 138, 372500, 20, 9000).slice(1, 3)).toEqual(["140", "370000"]);
});

test("rounding never merges two ends, moves one across zero, or puts the estimate outside", () => {
  const size = fc
    .tuple(fc.double({ min: 1, max: 10, noNaN: true }), fc.integer({ min: -12, max: 3 }))
    .map(([m, e]) => m * 10 ** e);
  const scale = fc.constantFrom(1, 1, -1, 1e-9, 1e9, 1e-250, -1e250);
  const property = fc.property(size, size, size, size, scale, (start, below, above, error, factor) => {
    const [lower, estimate, upper] = [start - below, start, start + above].map((x) => x * factor).sort((a, b) => a - b);
    const [middle, low, high] = shown(estimate, lower, upper, error * Math.abs(factor)).map(Number);
    expect(low).toBeLessThan(high);
    expect(middle).toBeGreaterThanOrEqual(low);
    expect(middle).toBeLessThanOrEqual(high);
    expect([Math.sign(low), Math.sign(high)]).toEqual([Math.sign(lower + 0), Math.sign(upper + 0)]);
    const slack = 0.06 * (upper - lower) + 4 * Number.EPSILON * Math.abs(estimate);
    expect(Math.max(Math.abs(low - lower), Math.abs(high - upper))).toBeLessThanOrEqual(slack);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("an estimate that is far outside its band is rounded by itself", () => {
  const [estimate, , upper] = shown(2.016e27, 4.2, 305.1);
  expect([estimate, upper]).toEqual(["2.02e+27", "305"]);
});
