import { compare, power, powerAsync } from "@redeal/compare";
import { parseResult } from "@redeal/core";
import { normalQuantile } from "@redeal/distributions";
import { blocks, cluster, stratified } from "@redeal/schemes";
import { max, mean, median, pearson, quantile, ratio, sum, together, variance } from "@redeal/statistics";
import { describe, expect, test } from "vitest";
import { average, codesOf, rate, repeat, source } from "./helpers.js";

/** Evenly spaced normal scores, with exactly this mean and a standard deviation of 1. */
function normals(size, centre) {
  const scores = repeat(size, (i) => normalQuantile((i + 0.5) / size));
  const sd = Math.sqrt((average(scores.map((z) => z * z)) * size) / (size - 1));
  return scores.map((z) => centre + z / sd);
}
const tenth = repeat(5000, (i) => Number(i % 10 === 0));
const powers = ({ rows }) => rows.map((row) => row.power);
const expectNear = (found, expected, within) => {
  for (const [i, value] of expected.entries()) expect(Math.abs(found[i] - value)).toBeLessThan(within);
};

describe("agreement with R", () => {
  // With a mean of 1,000, scaling is all but a shift. R's t costs one more unit an arm than the normal does.
  test("power.t.test: 393 an arm give 80% for a shift of 0.2 sd", () => {
    const result = power(normals(2000, 1000), mean(), { lift: 0.0002, n: [200, 393, 1000], seed: 1 });
    expectNear(powers(result), [0.51404, 0.79959, 0.99396], 0.003);
    expectNear([result.needed], [393.41], 1);
    const options = { lift: -0.0002, n: 1000, target: 0.9, level: 0.99, alternative: "less" };
    expectNear([power(normals(2000, 1000), mean(), options).needed], [652.2], 2);
  });

  // R pools the variance under the null, which changes the size by about 0.1% here.
  test("power.prop.test: a rate of 10% that goes to 12%, or to 8%", () => {
    const result = power(tenth, mean(), { lift: 0.2, n: [1000, 4000, 8000], seed: 1 });
    expectNear(powers(result), [0.29773, 0.8157, 0.98141], 0.003);
    expectNear([result.needed], [3840.85], 10);
    expectNear([power(tenth, mean(), { lift: -0.2, n: 1000, seed: 1 }).needed], [3212.94], 10);
  });
});

describe("predicted power is within 5 points of that of compare", () => {
  const { uniform, normal } = source("power");
  const pick = (values) => values[Math.floor(uniform() * values.length)];
  const scaled = (values) => (n, by) => Float64Array.from({ length: n }, () => by * pick(values));
  const gaussian = normals(2000, 10);
  const revenue = repeat(5000, () => (uniform() < 0.1 ? Math.exp(normal()) : 0));
  const times = repeat(5000, () => Math.exp(normal()));
  const users = repeat(500, () => {
    const level = 10 + normal();
    return repeat(1 + Math.floor(6 * uniform()), () => level + normal());
  });
  const visits = (list, by, first) => list.flatMap((xs, i) => xs.map((x) => ({ user: first + i, x: by * x })));
  const jobs = {
    normal: { data: gaussian, arm: scaled(gaussian), lift: 0.15, n: 10 },
    "0/1": { data: tenth, arm: (n, by) => repeat(n, () => Number(uniform() < 0.1 * by)), lift: 2, n: 60 },
    "mostly-zero revenue": { data: revenue, arm: scaled(revenue), lift: 2, n: 300 },
    clustered: {
      data: visits(users, 1, 0),
      arm: (n, by) =>
        visits(
          repeat(n, () => pick(users)),
          by,
          by === 1 ? 0 : n,
        ),
      statistic: mean("x"),
      scheme: cluster("user"),
      lift: 0.1,
      n: 25,
    },
    median: { data: times, arm: scaled(times), statistic: median(), lift: 1, n: 50 },
  };

  // At 80% power, 1,000 trials here and the prediction's own leave a standard error of 1.5 points: the bar is 3.3 of those.
  test.each(Object.keys(jobs))("%s", (name) => {
    const { data, arm, statistic = mean(), scheme, lift, n } = jobs[name];
    const [predicted] = powers(power(data, statistic, { lift, n, scheme, seed: 1 }));
    const detects = (seed) =>
      compare([arm(n, 1), arm(n, 1 + lift)], statistic, { scheme, seed, resamples: 99 }).lower > 0;
    expect(Math.abs(predicted - rate(1000, detects))).toBeLessThan(0.05);
  });
});

test("the curve rises through a quantile's step, and needed is where it reaches the target", () => {
  const times = normals(400, 0).map(Math.exp);
  const options = { lift: -0.7, seed: 1 };
  const { rows, needed } = power(times, quantile(0.95), { ...options, n: repeat(41, (i) => 60 + i) });
  // With under 72 values, a p95 has no upper end: 0.95 ** 71 > 0.025.
  expect(rows[0].power).toBeLessThan(0.01);
  expect(rows.at(-1).power).toBeGreaterThan(0.8);
  for (const [i, row] of rows.entries()) {
    expect(row.power >= 0.8).toBe(row.n >= needed);
    if (i > 0) expect(row.power).toBeGreaterThanOrEqual(rows[i - 1].power);
  }
});

test("far beyond the data, a median needs the size that its density implies", () => {
  // The median of a standard lognormal is 1, with variance π / 2n. Resampling leaves an error of 2.2% in that.
  const { needed, rows } = power(normals(5000, 0).map(Math.exp), median(), { lift: 0.003, seed: 1 });
  const expected = ((Math.PI / 2) * (1 + 1.003 ** 2) * (1.95996 + 0.84162) ** 2) / 0.003 ** 2;
  expect(Math.abs(needed / expected - 1)).toBeLessThan(4 * 0.022);
  expect(rows.map(({ n }) => n)).toContain(needed);
  expect(new Set(rows.map(({ method }) => method))).toEqual(new Set(["normal"]));
});

test("the same experiment needs the same size, however it is written", () => {
  const x = normals(1000, 5);
  const data = { x, minus: x.map((value) => -value), two: x.map(() => 2), user: x.map((_, i) => i) };
  const neededBy = (statistic, options) => power(data, statistic, { lift: 0.01, seed: 1, ...options }).needed;
  const others = [
    neededBy(mean("minus")),
    neededBy(ratio("x", "two")),
    neededBy(mean("x"), { weight: "two" }),
    neededBy(mean("x"), { scheme: cluster("user") }),
  ];
  expect(others).toEqual(others.map(() => neededBy(mean("x"))));
  // A total's jackknife variance is lower by (999 / 1000)², and each size is rounded up.
  expectNear([neededBy(sum("x"))], [others[0] * 0.999 ** 2], 1);
});

test("strata take the variance between them out of the size", () => {
  const data = { x: [...normals(500, 995), ...normals(500, 1005)], site: repeat(1000, (i) => (i < 500 ? "a" : "b")) };
  expectNear([power(data, mean("x"), { lift: 0.0002, n: 400, scheme: stratified("site") }).needed], [393], 2);
});

test("the asynchronous form reports progress and gives the same plain data", async () => {
  const passes = new Set();
  const options = { lift: 0.02, n: 100, seed: 1 };
  const result = await powerAsync(normals(500, 10), mean(), { ...options, onProgress: ({ pass }) => passes.add(pass) });
  expect(result).toEqual(power(normals(500, 10), mean(), options));
  expect([...passes]).toContain("trials of 75");
  expect(parseResult(JSON.stringify(result))).toEqual(result);
});

test("doubts are raised for little data, a tied quantile and dropped rows", () => {
  const codes = (data, statistic, options) => codesOf(power(data, statistic, { lift: 0.001, seed: 1, ...options }));
  expect(codes(normals(1000, 5), mean())).toEqual([]);
  expect(codes([...normals(12, 5), null], mean(), { missing: "drop" })).toEqual(["DROPPED_ROWS", "SMALL_PILOT"]);
  expect(
    codes(
      normals(1000, 50).map((x) => Math.round(4 * x)),
      median(),
    ),
  ).toContain("ROUGH_POWER");
});

const x = normals(100, 5);
test.each([
  ["no lift", x, mean(), { lift: undefined }, "INVALID_OPTION", /0\.02 for 2%/],
  ["a lift of 0", x, mean(), { lift: 0 }, "INVALID_OPTION", /lift must/],
  ["a lift of -1", x, mean(), { lift: -1 }, "INVALID_OPTION", /above -1/],
  ["an arm of one", x, mean(), { n: [1] }, "INVALID_OPTION", /at least 2/],
  ["a target in percent", x, mean(), { target: 80 }, "INVALID_OPTION", /such as 0\.8/],
  ["the wrong side", x, mean(), { alternative: "less" }, "INVALID_OPTION", /raises/],
  ["a baseline of 0", normals(100, 0), mean(), {}, "ZERO_BASELINE", /is 0/],
  ["a rate above 1", [1, 1, 1, 0], mean(), { lift: 0.5 }, "CANNOT_LIFT", /0\.75 to 1\.125/],
  ["a median of 0s and 1s", [1, 1, 1, 0], median(), { lift: -0.1 }, "CANNOT_LIFT", /share of 1s/],
  ["a variance", x, variance(), {}, "CANNOT_LIFT", /by 21%/],
  ["a correlation", { x, y: x.map(Math.exp) }, pearson("x", "y"), {}, "CANNOT_LIFT", /by 0%/],
  ["a maximum", x, max(), {}, "UNSUPPORTED", /edge/],
  ["a maximum as a function", x, (values) => Math.max(...values), {}, "UNSUPPORTED", /edge/],
  ["two statistics", x, together([mean(), median()]), {}, "UNSUPPORTED", /one number/],
  ["blocks", x, mean(), { scheme: blocks() }, "UNSUPPORTED", /two arms/],
  ["a constant", [3, 3, 3, 3], mean(), {}, "UNSUPPORTED", /constant/],
])("%s is refused", (_, data, statistic, options, code, message) => {
  expect(() => power(data, statistic, { lift: 0.1, seed: 1, ...options })).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});
