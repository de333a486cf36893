// Made-up inputs, each of a kind that a bootstrap easily gets wrong.
import { readFileSync } from "node:fs";
import { normalCdf } from "@redeal/distributions";
import * as r from "redeal";
import { expect, test } from "vitest";
import { codesOf, covers, expectRate, source } from "../../compare/test/helpers.js";
import { ends } from "./jobs.js";

const seed = 1;

function read(path) {
  const [names, ...rows] = readFileSync(new URL(path, import.meta.url), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map((cells) =>
    Object.fromEntries(cells.map((cell, j) => [names[j], Number.isNaN(Number(cell)) ? cell : Number(cell)])),
  );
}

test("an arm with no buyer is not worse than one with 1%, in dollars or cents", () => {
  const rows = read("cases/revenue-unequal.csv");
  const [dollars, cents] = [1, 100].map(
    (unit) =>
      r.compare(
        rows.map((row) => ({ ...row, revenue: row.revenue * unit })),
        r.mean("revenue"),
        { group: "arm", seed },
      ).terms[0],
  );
  expect(covers(dollars, 0)).toBe(true);
  expect(cents.pValue).toBeCloseTo(dollars.pValue, 6);
});

test("an F1 of 0.93 on 25 rows is bounded by its counts", () => {
  const result = r.bootstrap(read("cases/f1-25.csv"), r.f1("guess", "truth"), { seed });
  expect(result.lower).toBeGreaterThan(0.75);
  expect(result.upper).toBeLessThan(0.995);
  expect(codesOf(result)).not.toContain("HEAVY_TAILS");
});

test("the law schools' correlation is near Fisher's interval and BCa's", () => {
  const { lower, upper } = r.bootstrap(read("../../tooling/fixtures/law.csv"), r.pearson(), { seed });
  // Those are [0.44, 0.92] and [0.32, 0.94].
  expect([lower > 0.25 && lower < 0.44, upper > 0.92 && upper < 0.96]).toEqual([true, true]);
});

test("a rare outcome gets the profile likelihood's interval", () => {
  const [, slope] = r.regress(read("cases/logit-rare.csv"), { target: "sick", model: r.logistic(), seed }).terms;
  expect(ends(slope)).toEqual([expect.closeTo(-5.0, 0), expect.closeTo(-0.4, 1)]);
});

test("a trimmed mean over tasks of three runs covers", () => {
  const design = read("cases/runs.csv");
  const { normal } = source(1);
  const levels = new Map(design.map(({ task }) => [task, normal()]));
  const draw = (rows) => rows.map(({ task }) => ({ task, score: levels.get(task) + 0.5 * normal() }));
  const statistic = r.trimmedMean(0.25, "score");
  const truth = r.bootstrap(draw(Array(3000).fill(design).flat()), statistic, {
    resamples: 2,
    interval: r.percentile(),
  }).estimate;
  expectRate(600, [0.95, 0.95], (trial) =>
    covers(r.bootstrap(draw(design), statistic, { scheme: r.stratified("task"), resamples: 199, seed: trial }), truth),
  );
});

test("an AUC with one positive covers", () => {
  const design = read("cases/auc-one-positive.csv");
  const { normal } = source(1);
  const draw = () => design.map(({ truth }) => ({ truth, score: normal() + truth }));
  const area = normalCdf(Math.SQRT1_2);
  expectRate(600, [0.95, 1], (trial) =>
    covers(r.bootstrap(draw(), r.auc("score", "truth"), { resamples: 19, seed: trial }), area),
  );
});

test("a cost per gain is unbounded when the gain may be zero", () => {
  const result = r.bootstrap(read("cases/cost-per-gain.csv"), r.ratio("cost", "gain"), { seed });
  expect([result.upper - result.lower, codesOf(result).includes("UNSTABLE_RATIO")]).toEqual([Infinity, true]);
});

test.each([0, 5])("three against three gives the exact test's p-value and no verdict, with %d taken off", (shift) => {
  const rows = read("cases/three-v-three.csv").map((row) => ({ ...row, v: row.v - shift }));
  const result = r.compare(rows, r.mean("v"), { group: "arm", baseline: rows[0].arm, seed });
  expect(result.terms[0].pValue).toBeGreaterThanOrEqual(0.1 - 1e-6);
  expect(r.verdict(result, { margin: 0.5 })).toBe("inconclusive");
});
