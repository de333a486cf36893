import { rank } from "@redeal/rank";
import { mean } from "@redeal/statistics";
import { expect, test } from "vitest";
import { battles, gaussianSets, holds, meanWidth, scores, source } from "./helpers.js";

const TRIALS = 600;
/** Three standard errors under 95%. */
const LEAST = 0.95 - 3 * Math.sqrt((0.95 * 0.05) / TRIALS);
const steps = (count, first, step) => Array.from({ length: count }, (_, k) => first + k * step);
const ranked = (data, paired, seed) =>
  rank(data, mean("score"), { group: "model", id: paired ? "item" : undefined, resamples: 499, seed, pairs: "all" });

function expectToHold(truth, trial) {
  const results = Array.from({ length: TRIALS }, (_, seed) => trial(seed));
  const covers = ({ group, baseline, lower, upper }) =>
    lower <= truth[group] - truth[baseline] && truth[group] - truth[baseline] <= upper;
  expect(results.filter((result) => holds(result, truth)).length / TRIALS).toBeGreaterThan(LEAST);
  expect(results.filter(({ pairs }) => pairs.every(covers)).length / TRIALS).toBeGreaterThan(LEAST);
}

test.each([
  ["tied models on 6 items", { truth: steps(6, 0, 0), items: 6 }],
  ["two blocks of close models", { truth: [...steps(3, 0, 0.001), ...steps(3, 2, 0.001)], items: 40 }],
  ["tied 0/1 scores with repeats", { truth: steps(5, 0.8, 0), items: 20, binary: true, samples: 3 }],
  ["0/1 scores from nearly all wrong to nearly all right", { truth: steps(6, 0.05, 0.18), items: 10, binary: true }],
  ["tied independent groups", { truth: steps(5, 0, 0), items: 12, shared: 0 }],
])("every rank and every difference holds at once for %s", { timeout: 120_000 }, (name, design) => {
  const random = source(name);
  expectToHold(design.truth, (seed) => ranked(scores(random, design), design.shared !== 0, seed));
});

test.each([30, 400])("the ranks of tied players hold after %i battles", { timeout: 120_000 }, (count) => {
  const [random, truth] = [source(count), steps(4, 1000, 0)];
  expectToHold(truth, (seed) =>
    rank(battles(random, { truth, count }), { battles: ["a", "b", "winner"], resamples: 299, seed, pairs: "all" }),
  );
});

test.each([false, true])(
  "on 400 items, the sets are narrower than the normal stepdown's (0/1 %s)",
  { timeout: 120_000 },
  (binary) => {
    const [random, truth] = [source(1), binary ? steps(8, 0.4, 0.035) : steps(8, 0, 0.075)];
    let excess = 0;
    for (let seed = 0; seed < 60; seed++) {
      const data = scores(random, { truth, items: 400, binary });
      excess += meanWidth(ranked(data, true, seed).terms) - meanWidth(gaussianSets(random, data, 8, true, 499).terms);
    }
    expect(excess).toBeLessThan(0);
  },
);

test("on 6 items the normal stepdown is too narrow to hold", () => {
  const [random, truth] = [source(2), steps(6, 0, 0)];
  const held = steps(200, 0, 1).filter(() =>
    holds(gaussianSets(random, scores(random, { truth, items: 6 }), 6, true, 499), truth),
  );
  expect(held.length / 200).toBeLessThan(0.85);
});
