import { permutationTest, permutationTestAsync } from "@redeal/compare";
import { blocks, cluster, stratified } from "@redeal/schemes";
import { auc, mean, median, trimmedMean } from "@redeal/statistics";
import { workers } from "@redeal/workers";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { average, codesOf, events, expectRate, repeat, source } from "./helpers.js";

const pOf = (...args) => permutationTest(...args).terms[0].pValue;
const rejects = (data, statistic, options) => pOf(data, statistic, { resamples: 99, ...options }) <= 0.06;
const [a, b] = [
  [2, 3, 3, 4, 6, 9, 21],
  [1, 2, 2, 7],
];

/** Expects the one-sided p-value of 20,000 permutations to be within four standard errors of the exact one. */
function expectExact(exact, data, statistic, options) {
  const found = pOf(data, statistic, { ...options, alternative: "less", resamples: 20_000, seed: 1 });
  expect(Math.abs(found - exact)).toBeLessThan(4 * Math.sqrt((exact * (1 - exact)) / 20_000));
}

test("p-values are those of listing every split, with and without Welch's t", () => {
  const spread = (x) => average(x.map((v) => (v - average(x)) ** 2)) / (x.length - 1);
  const raw = (x, y) => average(y) - average(x);
  const welch = (x, y) => raw(x, y) / Math.sqrt(spread(x) + spread(y));
  const splits = repeat(2 ** 11, (bits) =>
    [0, 1].map((side) => [...a, ...b].filter((_, i) => ((bits >> i) & 1) === side)),
  );
  const exact = (score) =>
    average(splits.filter(([, y]) => y.length === 4).map(([x, y]) => Number(score(x, y) <= score(a, b) + 1e-9)));
  expectExact(exact(welch), [a, b], mean(), {});
  expectExact(exact(raw), [a, b], mean(), { studentize: false });
  expectExact(exact(raw), [a, b], average, { studentize: false });
});

test("pairs, clusters and strata limit what is exchanged", () => {
  const lower = a.map((x, i) => x - 1 - i / 10);
  expectExact(1 / 2 ** 7, [a, lower], mean(), { paired: true });
  const topic = [0, 0, 1, 1, 2, 2, 2];
  expectExact(1 / 2 ** 3, { a, lower, topic }, mean(), { paired: ["a", "lower"], scheme: cluster("topic") });
  const rows = repeat(24, (i) => ({ x: -i, arm: i < 12 ? "a" : "b", user: i >> 2 }));
  expectExact(1 / 20, rows, mean("x"), { group: "arm", scheme: cluster("user") });
  const layered = repeat(8, (i) => ({ x: 100 * (i >> 2) - (i % 4), arm: i % 4 < 2 ? "a" : "b", site: i >> 2 }));
  expectExact(1 / 36, layered, mean("x"), { group: "arm", scheme: stratified("site"), studentize: false });
});

test("a p-value is never 0, and is 1 for constant data", () => {
  const result = permutationTest([repeat(40, (i) => i), repeat(40, (i) => 1000 + i)], mean(), {
    resamples: 999,
    seed: 1,
  });
  expect(result.terms).toEqual([{ term: "B - A", group: "B", estimate: 1000, pValue: 0.002, failed: 0 }]);
  expect(
    pOf(
      [
        [0.1, 0.1, 0.1],
        [0.1, 0.1],
      ],
      mean(),
      { seed: 1 },
    ),
  ).toBe(1);
});

test("undefined permutations are counted", () => {
  const sets = [a, b].map((score) => ({ score, label: score.map((_, i) => Number(i % 4 === 1)) }));
  const result = permutationTest(sets, auc("score", "label"), { resamples: 499, seed: 1, studentize: false });
  expect(result.terms[0].failed).toBeGreaterThan(0);
  expect(codesOf(result)).toEqual(["FAILED_REPLICATES"]);
});

test("a series is refused", () => {
  expect(thrown(() => permutationTest([a, b], mean(), { scheme: blocks({ length: 2 }) })).code).toBe("UNSUPPORTED");
});

test("workers give the same bits", async () => {
  const executor = workers({ threads: 2 });
  const options = { resamples: 199, seed: 1 };
  try {
    for (const statistic of [mean(), median(), trimmedMean(0.1)]) {
      expect(await permutationTestAsync([a, b], statistic, { ...options, executor })).toEqual(
        permutationTest([a, b], statistic, options),
      );
    }
  } finally {
    executor.close();
  }
});

// With 99 permutations, two-sided p-values are multiples of 0.02, so 0.06 is a level that can be met exactly.
const LEVEL = [0.06, 0.06];

test("under a true null, it rejects at its level: skewed groups, and pairs", () => {
  const { exponential, normal } = source(1);
  expectRate(1500, LEVEL, (seed) => rejects([repeat(8, exponential), repeat(15, exponential)], mean(), { seed }));
  expectRate(1500, LEVEL, (seed) => {
    const shared = repeat(12, normal);
    return rejects(
      repeat(2, () => shared.map((x) => x + exponential())),
      mean(),
      { seed, paired: true },
    );
  });
});

test("it holds its level under clusters only if it exchanges them", () => {
  const random = source(2);
  expectRate(1000, LEVEL, (seed) =>
    rejects(events(random, 14), mean("x"), { seed, group: "arm", scheme: cluster("user") }),
  );
  expectRate(200, [0.3, 1], (seed) => rejects(events(random, 14), mean("x"), { seed, group: "arm" }));
});

test.each([
  ["mean", mean(), 1500],
  ["median", median(), 250],
])("it holds its level for a %s under unequal variances only if it studentizes", (_name, statistic, trials) => {
  const { normal } = source(3);
  const groups = () => [repeat(41, () => 3 * normal()), repeat(91, normal)];
  expectRate(trials, LEVEL, (seed) => rejects(groups(), statistic, { seed }));
  expectRate(400, [0.14, 1], (seed) => rejects(groups(), statistic, { seed, studentize: false }));
});
