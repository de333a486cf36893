import { auto } from "@redeal/auto";
import { compare, simultaneous } from "@redeal/compare";
import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { cluster } from "@redeal/schemes";
import { mean, quantile, together } from "@redeal/statistics";
import { expect, test } from "vitest";
import { covers, events, expectRate, rate, repeat, source } from "./helpers.js";

const resamples = 499;
const NOMINAL = [0.95, 0.95];
const AT_LEAST = [0.95, 1];

test.each([
  ["exponential", ({ exponential }) => [repeat(40, () => 2 * exponential()), repeat(90, exponential)], -1],
  ["lognormal", ({ normal }) => [40, 90].map((n) => repeat(n, () => Math.exp(normal()))), 0],
])("the default covers a difference of %s groups of 40 and 90 in 93 to 97 percent of samples", (_name, draw, truth) => {
  const random = source(1);
  const found = rate(2000, (seed) => covers(compare(draw(random), mean(), { resamples, seed }), truth));
  expect(found).toBeGreaterThanOrEqual(0.93);
  expect(found).toBeLessThanOrEqual(0.97);
});

test("under a true null, p-values reject at their level: independent groups, and clusters", () => {
  const random = source(2);
  const rejects = (data, options) => compare(data, mean(), { resamples, ...options }).terms[0].pValue < 0.05;
  expectRate(1000, [0.05, 0.05], (seed) =>
    rejects([repeat(40, () => 3 * random.normal()), repeat(90, random.normal)], { seed }),
  );
  expectRate(1000, [0.05, 0.05], (seed) =>
    rejects(events(random, 40), { seed, group: "arm", scheme: cluster("user") }),
  );
});

test("the default covers a difference of rare events, where the percentile interval does not", () => {
  const { uniform } = source(3);
  const groups = () => [repeat(400, () => uniform() < 0.002), repeat(60, () => uniform() < 0.02)];
  expectRate(300, AT_LEAST, (seed) => covers(compare(groups(), mean(), { resamples: 19, seed }), 0.018));
  expectRate(300, [0, 0.75], (seed) =>
    covers(compare(groups(), mean(), { resamples, seed, interval: percentile() }), 0.018),
  );
});

test("the default covers a difference in p95 between groups of users", () => {
  const random = source(4);
  const options = { resamples: 19, group: "arm", scheme: cluster("user") };
  expectRate(300, AT_LEAST, (seed) => covers(compare(events(random, 120), quantile(0.95), { ...options, seed }), 0));
});

test("the default covers a paired difference in accuracy over 8 topics", () => {
  const { uniform, normal } = source(5);
  const items = () =>
    repeat(8, (topic) => {
      const [ease, edge] = [normal(), 0.4 * normal()];
      return repeat(5 + Math.floor(45 * uniform()), () => {
        const level = 0.7 + ease + normal();
        return { topic, a: level - edge + 0.5 * normal() > 0, b: level + edge + 0.5 * normal() > 0 };
      });
    }).flat();
  const options = { resamples: 19, paired: ["a", "b"], scheme: cluster("topic") };
  expectRate(1000, NOMINAL, (seed) => covers(compare(items(), mean(), { ...options, seed }), 0));
});

test("the default covers a ratio whose baseline is near zero", () => {
  const { normal } = source(6);
  const groups = () => [0.1, 2].map((centre) => repeat(30, () => centre + normal()));
  expectRate(400, AT_LEAST, (seed) => covers(compare(groups(), mean(), { resamples, seed, contrast: "ratio" }), 20));
});

test("simultaneous intervals cover five correlated means at once, where separate ones do not", () => {
  const { normal } = source(7);
  const names = ["a", "b", "c", "d", "e"];
  const statistic = together(Object.fromEntries(names.map((name) => [name, mean(name)])));
  const allCovered = (interval) => (seed) => {
    const shared = repeat(60, normal);
    const data = Object.fromEntries(names.map((name) => [name, shared.map((x) => x + normal())]));
    return bootstrap(data, statistic, { interval, resamples, seed }).terms.every((term) => covers(term, 0));
  };
  expectRate(600, NOMINAL, allCovered(simultaneous()));
  expectRate(300, [0, 0.85], allCovered(auto()));
});
