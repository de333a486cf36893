import { readFileSync } from "node:fs";
import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { average, expectRate, repeat, source } from "./helpers.js";

const reference = (name) => JSON.parse(readFileSync(new URL(`reference/${name}.json`, import.meta.url), "utf8"));
const scipy = reference("permutation");
const pOf = (...args) => r.permutationTest(...args).terms[0].pValue;

const total = (values) => values.reduce((a, b) => a + b, 0);
const below = (values, x) => total(values.map((value) => Number(value <= x)));
const rankIn = (all) => (x) => total(all.map((value) => (value < x ? 1 : value === x ? 0.5 : 0))) + 0.5;
const pooled = (groups) => groups.flatMap((group) => [...group]);
const cdfGaps = ([x, y]) => pooled([x, y]).map((at) => below(x, at) / x.length - below(y, at) / y.length);
const ranksOf = (groups) => groups.map((group) => group.map(rankIn(pooled(groups))));
const ansari = ([x, y]) => total(ranksOf([x, y])[0].map((rank) => Math.min(rank, x.length + y.length + 1 - rank)));
const signedRank = (z) => total(z.map((value) => (value > 0 ? rankIn(z.map(Math.abs))(value) : 0)));
function kruskal(groups) {
  const n = pooled(groups).length;
  return (12 / (n * (n + 1))) * total(ranksOf(groups).map((ranks) => total(ranks) ** 2 / ranks.length)) - 3 * (n + 1);
}

const groups = (compute, options) => (data) => [data, r.ofGroups(compute), options];
const signs = (statistic) => (data) => [data[0], statistic, { flip: true }];
const shuffled = (statistic) => (data) => [{ x: data[0], y: data[1] }, statistic, { shuffle: "y" }];
const CALLS = {
  ks: groups((both) => Math.max(...cdfGaps(both).map(Math.abs))),
  ansari: groups(ansari),
  mannWhitney: groups(([x, y]) => total(ranksOf([x, y])[0]) - (x.length * (x.length + 1)) / 2),
  cramerVonMises: groups(
    ([x, y]) => (x.length * y.length * total(cdfGaps([x, y]).map((d) => d * d))) / (x.length + y.length) ** 2,
  ),
  kruskal: groups(kruskal),
  ties1: groups(ansari),
  ties2: groups(ansari),
  wilcoxonPairs: groups(([x, y]) => signedRank(x.map((value, i) => value - y[i])), { paired: true }),
  page: groups((all) => total(all.map((ranks, j) => (j + 1) * total(ranks))), { paired: true }),
  wilcoxonSigns: signs(signedRank),
  binomial: signs((z) => z.filter((value) => value > 0).length),
  signedMean: signs(r.mean()),
  difference: (data) => [data, r.mean(), { studentize: false }],
  pairedMean: (data) => [data, r.mean(), { paired: true, studentize: false }],
  kendall: shuffled(r.kendall("x", "y")),
  pearson: shuffled(r.pearson("x", "y")),
  spearman: shuffled(r.spearman("x", "y")),
  rounding: shuffled(r.pearson("x", "y")),
  fisher: shuffled(
    r.fromFunction({ columns: ["x", "y"], compute: ([x, y]) => total(x.map((value, i) => value * y[i])) }),
  ),
};

describe("SciPy's own cases", () => {
  test.each(Object.keys(CALLS))("%s has SciPy's statistic, null distribution and p-values", (name) => {
    const { data, statistic: value, p, count, mean, sd } = scipy[name];
    const [given, statistic, options] = CALLS[name](data);
    for (const alternative of count > 10_000 ? ["two-sided"] : Object.keys(p)) {
      const result = r.permutationTest(given, statistic, { ...options, alternative, resamples: 25_000 });
      const [{ estimate, pValue, arrangements }] = result.terms;
      // Shuffles that only exchange tied values count once here, and each time in SciPy.
      expect([result.exact, arrangements]).toEqual([true, name === "fisher" ? 35 : count]);
      const values = result.replicates();
      const found = [estimate, pValue, average(values), Math.sqrt(average(values.map((each) => (each - mean) ** 2)))];
      for (const [k, wanted] of [value, p[alternative], mean, sd].entries()) expect(found[k]).toBeCloseTo(wanted, 9);
    }
  });

  test.each([
    ["of sums", r.mean()],
    ["as a function", average],
  ])("the mean %s gets the exact Welch and F tests", (_, mean) => {
    expect(pOf(scipy.welch.data, mean)).toBeCloseTo(scipy.welch.p["two-sided"], 12);
    expect(pOf(scipy.anova.data, mean, { omnibus: true, studentize: false })).toBeCloseTo(scipy.anova.p.greater, 12);
    const [{ estimate, pValue }] = r.permutationTest(scipy.welchAnova.data, mean, { omnibus: true }).terms;
    expect(estimate).toBeCloseTo(scipy.welchAnova.statistic, 9);
    expect(pValue).toBeCloseTo(scipy.welchAnova.p.greater, 12);
  });

  test.each(["kruskal", "page", "binomial", "pearson", "spearman"])(
    "random permutations approach the exact %s",
    (name) => {
      const { data, p, count } = scipy[name];
      const [given, statistic, options] = CALLS[name](data);
      const result = r.permutationTest(given, statistic, {
        ...options,
        alternative: "greater",
        resamples: count - 1,
        seed: 1,
      });
      expect([result.exact, result.resamples]).toEqual([false, count - 1]);
      const slack = 4 * Math.sqrt((p.greater * (1 - p.greater)) / count) + 1 / count;
      expect(Math.abs(result.terms[0].pValue - p.greater)).toBeLessThan(slack);
    },
  );
});

test("two sides are twice the smaller, as in R's wilcox.test and ansari.test, and unlike coin", () => {
  const { a, b, wilcox, ansari: scale, coin } = reference("two-sided");
  expect(pOf(...CALLS.mannWhitney([a, b]))).toBeCloseTo(wilcox, 12);
  expect(pOf(...CALLS.ansari([a, b]))).toBeCloseTo(scale, 12);
  const result = r.permutationTest([a, b], r.mean(), { studentize: false });
  const [{ estimate, pValue }] = result.terms;
  expect(average(result.replicates().map((value) => Number(Math.abs(value) >= estimate - 1e-9)))).toBeCloseTo(coin, 12);
  expect(pValue).toBeCloseTo(2 * coin, 12);
});

test("every arrangement is listed once, within strata, whatever the ties", () => {
  const cells = fc.array(fc.record({ y: fc.nat(2), s: fc.nat(1) }), { minLength: 0, maxLength: 3 });
  const code = r.fromFunction({
    columns: ["x", "y"],
    compute: ([x, y]) => total(y.map((value, i) => value * 3 ** x[i])),
  });
  const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);
  const property = fc.property(cells, (more) => {
    const rows = [...repeat(4, (i) => ({ y: i % 3, s: i >> 1 })), ...more].map((row, x) => ({ ...row, x }));
    const ways = (own) =>
      [0, 1, 2].reduce((left, y) => left / factorial(own.filter((row) => row.y === y).length), factorial(own.length));
    const count = ways(rows.filter(({ s }) => s === 0)) * ways(rows.filter(({ s }) => s === 1));
    const result = r.permutationTest(rows, code, { shuffle: "y", scheme: r.stratified("s") });
    expect([result.resamples, new Set(result.replicates()).size]).toEqual([count, count]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("an exact test does not depend on the seed, even with inner resamples", () => {
  const [first, second] = [1, 2].map((seed) => pOf(scipy.ks.data, r.median(), { seed }));
  expect(first).toBe(second);
});

test("the quick shuffle of sums equals evaluating each, with weights, clusters, and features that are no products", () => {
  const { normal, uniform } = source(1);
  const levels = repeat(20, normal);
  const rows = repeat(60, (i) => ({ c: i % 20, x: normal(), y: levels[i % 20], w: 1 + uniform() }));
  const distances = (x, y) => [x.map((value, i) => Math.abs(value - y[i]))];
  const distance = r.fromSums({
    name: "distance",
    columns: ["x", "y"],
    prepare: (x, y) => ({
      features: distances(x, y),
      featuresOf: distances,
      combine: (sums, weight) => sums[0] / weight,
    }),
  });
  for (const statistic of [r.pearson("x", "y"), distance, r.coefficients({ target: "y", predictors: ["x"] })]) {
    for (const design of [{}, { weight: "w" }, { scheme: r.cluster("c") }]) {
      const options = { ...design, shuffle: "y", resamples: 49, seed: 1 };
      const [quick, slow] = [statistic, r.together([statistic, r.median("x")])].map((each) =>
        r.permutationTest(rows, each, options).replicates(0),
      );
      for (const [i, value] of slow.entries()) expect(quick[i]).toBeCloseTo(value, 9);
    }
  }
});

test("signs are flipped about the centre, by cluster", () => {
  const rows = repeat(12, (i) => ({ x: 101 + i, c: i % 4 }));
  const options = { flip: true, centre: 100, alternative: "greater" };
  expect(pOf(rows, r.mean("x"), options)).toBe(1 / 2 ** 12);
  expect(pOf(rows, r.median("x"), { ...options, scheme: r.cluster("c") })).toBe(1 / 2 ** 4);
});

test("paired groups are dealt within each row, and constant groups give a finite F", () => {
  const steps = repeat(3, (g) => repeat(4, (i) => 100 * i + g));
  const result = r.permutationTest(steps, r.mean(), { omnibus: true, paired: true });
  expect([result.resamples, result.studentized, result.terms[0].pValue]).toEqual([6 ** 4, false, 6 / 6 ** 4]);
  const [{ estimate, pValue }] = r.permutationTest(
    [
      [0, 0, 0],
      [0, 0, 0],
      [1, 1, 1],
    ],
    r.mean(),
    { omnibus: true },
  ).terms;
  expect(estimate).toBeLessThan(Infinity);
  expect(pValue).toBeCloseTo(3 / 84, 12);
  expect(
    pOf(
      repeat(3, () => [0.1, 0.1, 0.1]),
      r.mean(),
      { omnibus: true },
    ),
  ).toBe(1);
});

test("the test of all groups holds its level under unequal variances only if it studentizes", () => {
  const { normal } = source(2);
  const rejects = (seed, studentize) =>
    pOf([repeat(15, () => 3 * normal()), repeat(40, normal), repeat(40, normal)], r.mean(), {
      omnibus: true,
      resamples: 99,
      seed,
      studentize,
    }) <= 0.05;
  expectRate(600, [0.05, 0.06], (seed) => rejects(seed, true));
  expectRate(200, [0.2, 1], (seed) => rejects(seed, false));
});

test("bad requests are refused, with their cause", () => {
  const rows = repeat(8, (i) => ({ x: i, y: i * i, g: i % 2 }));
  const [pearson, mean] = [r.pearson("x", "y"), r.mean("x")];
  for (const [statistic, options, message] of [
    [pearson, { shuffle: "g" }, /one of the columns that pearson reads/],
    [mean, { shuffle: "x" }, /no column to shuffle/],
    [pearson, { shuffle: "y", group: "g" }, /group has no effect with shuffle/],
    [pearson, { shuffle: "y", scheme: r.cluster("g") }, /differs within one/],
    [pearson, { flip: true }, /flip must name one/],
    [mean, { flip: true, centre: "1" }, /finite number/],
    [mean, { group: "g", centre: 1 }, /without flip/],
    [mean, { group: "g", omnibus: true, alternative: "less" }, /only a large F/],
    [r.ofGroups(ansari, "x"), { flip: true }, /several groups/],
  ])
    expect(thrown(() => r.permutationTest(rows, statistic, options)).message).toMatch(message);
  expect(thrown(() => r.bootstrap(rows, r.ofGroups(ansari, "x"))).code).toBe("UNSUPPORTED");
});

test("workers give the same bits", async () => {
  const executor = r.workers({ threads: 2 });
  const rows = repeat(12, (i) => ({ x: Math.sin(i), y: Math.cos(3 * i), g: i % 3 }));
  try {
    for (const [statistic, options] of [
      [r.mean("x"), { group: "g", omnibus: true }],
      [r.median("x"), { group: "g", omnibus: true, resamples: 99 }],
      [r.pearson("x", "y"), { shuffle: "y" }],
      [r.kendall("x", "y"), { shuffle: "y", resamples: 999 }],
      [r.median("x"), { flip: true }],
    ]) {
      const asked = { ...options, seed: 1 };
      expect(await r.permutationTestAsync(rows, statistic, { ...asked, executor })).toEqual(
        r.permutationTest(rows, statistic, asked),
      );
    }
  } finally {
    executor.close();
  }
});
