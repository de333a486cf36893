import { ITEM } from "@redeal/core/engine";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { repeat, source } from "../../compare/test/helpers.js";
import { gap, reference, thrown } from "../../tooling/fixtures.js";
import { drawOf, exported, mapColumns, ones, prepare, valueOn, weighted } from "./catalogue.js";

const scores = reference("scores");
const quick = { resamples: 199, seed: 1 };
const macro = { average: "macro" };
const byTask = { ...quick, scheme: r.cluster("task") };
const ends = ({ lower, upper }) => [lower, upper];
const expectNear = (actual, expected) => expect(gap(actual, expected)).toBeLessThan(1e-12);

/** A statistic, from its key in the reference file. */
function statisticOf(key) {
  const [name, given] = key.split(":");
  if (["precision", "recall", "f1"].includes(name)) return exported[name]("guess", "truth", { average: given });
  const columns = {
    kendall: ["x", "y"],
    averagePrecision: ["x", "label"],
    gini: ["x"],
    winsorizedMean: [Number(given), "x"],
    passAtK: [Number(given), "passed"],
    taskMean: ["grade"],
  };
  return exported[name](...(columns[name] ?? ["guess", "truth"]));
}

const casesOf = (found, kind) =>
  found.flatMap(({ data, [kind]: values }) => Object.entries(values).map(([key, value]) => [key, data, value]));
const ofRows = [...scores.classes, ...scores.measures];

describe("against scikit-learn and SciPy", () => {
  test.each(casesOf(ofRows, "plain"))("%s", (key, data, expected) => {
    expectNear(r.bootstrap(data, statisticOf(key), quick).estimate, expected);
  });

  test.each(casesOf(ofRows, "weighted"))("%s under sampling weights", (key, data, expected) => {
    const { estimate, lower, upper } = r.bootstrap(data, statisticOf(key), { ...quick, weight: "weight" });
    expectNear(estimate, expected);
    expect(lower < estimate && estimate < upper).toBe(true);
  });

  test.each(casesOf(scores.classes, "plain"))("%s of text classes", (key, data, expected) => {
    const named = mapColumns(data, (column) => column.map((value) => `class ${value}`));
    expectNear(valueOn(statisticOf(key), named), expected);
  });

  test.each(casesOf(scores.tasks, "plain"))("%s, by clusters and by items", (key, data, expected) => {
    expectNear(r.bootstrap(data, statisticOf(key), byTask).estimate, expected);
    expectNear(valueOn(statisticOf(key), { ...data, [ITEM]: data.task.map((task) => `task ${task}`) }), expected);
  });
});

test.each(casesOf(ofRows, "plain"))("%s without each row equals evaluating without it", (key, data) => {
  const evaluator = prepare(statisticOf(key), data);
  const out = new Float64Array(evaluator.terms.length);
  for (const weights of [ones(data), ones(data).map((_, i) => i % 3)]) {
    const without = evaluator.leaveOut(drawOf(weights));
    for (const row of [...weights.keys()].filter((i) => weights[i] > 0)) {
      without(Int32Array.of(row), 1, out);
      expectNear(out[0], weighted(evaluator, weights.with(row, weights[row] - 1))[0]);
    }
  }
});

describe("a macro average", () => {
  // Class 2 has one row, which is missing from 36% of the resamples.
  const truth = repeat(41, (i) => (i < 40 ? i % 2 : 2));
  const data = { guess: truth.map((label, i) => (i < 8 ? 1 - label : label)), truth };

  test("has replicates that centre on it, although many lack a class", () => {
    const result = r.bootstrap(data, r.recall("guess", "truth", macro), { interval: r.percentile(), seed: 1 });
    const [{ bias, standardError, failed }] = result.terms;
    // A class's recall is unbiased given its number of rows, so only Monte Carlo error is left. A 0 would cost 0.12.
    expect(Math.abs(bias)).toBeLessThan((4 * standardError) / Math.sqrt(9999));
    expect(failed).toBe(0);
  });

  test("allows that a class with one right row may mostly be missed", () => {
    const { estimate, lower } = r.bootstrap(data, r.recall("guess", "truth", macro), quick);
    expect(estimate - lower).toBeGreaterThan(0.9 / 3);
  });

  test("of many classes has width although every row is right", () => {
    const labels = repeat(60, (i) => i % 12);
    const { lower } = r.bootstrap({ guess: labels, truth: labels }, r.recall("guess", "truth", macro), quick);
    expectNear(lower, 0.025 ** (1 / 60));
  });

  test("names a class that is only predicted, and is sure of its 0 once it is common", () => {
    const labels = repeat(2000, (i) => (i % 2 ? "cat" : "dog"));
    const rows = { guess: labels.map((label, i) => (i < 200 ? "?" : label)), truth: labels };
    const { estimate, upper, diagnostics } = r.bootstrap(rows, r.recall("guess", "truth", macro), quick);
    expectNear(estimate, 0.6);
    // Two standard errors are 0.009, and no hit in 200 allows 0.018 / 3. A class about which nothing is known would add 0.3.
    expect(upper - estimate).toBeLessThan(0.015);
    expect(diagnostics).toMatchObject([
      { code: "UNMATCHED_CLASS", message: expect.stringContaining('"?" is predicted') },
    ]);
  });

  test("warns where many classes are seen once, but not where one is", () => {
    const codesOn = (rows) =>
      r.bootstrap(rows, r.f1("guess", "truth", macro), quick).diagnostics.map(({ code }) => code);
    const labels = repeat(60, (i) => i % 40);
    expect(codesOn({ guess: labels, truth: labels })).toContain("SPARSE_CLASSES");
    expect(codesOn(data)).toEqual([]);
  });

  test("counts only a group's own classes", () => {
    const rows = { guess: [..."abababcc"], truth: [..."abbaabcc"], part: [..."xxxxyyyy"] };
    const { terms } = r.bootstrapBy(rows, r.f1("guess", "truth", macro), { ...quick, by: "part" });
    expect(terms.map(({ term, estimate }) => [term, estimate])).toEqual([
      ["macroF1[x]", 0.5],
      ["macroF1[y]", 1],
    ]);
    expectNear(r.compare(rows, r.f1("guess", "truth", macro), { ...quick, group: "part" }).estimate, 0.5);
  });

  test("streams, unless a class comes late", async () => {
    const statistic = r.f1("guess", "truth", macro);
    const many = mapColumns(data, (column) => repeat(500, () => column).flat());
    expectNear((await r.bootstrapStream([many, data], statistic, quick)).estimate, valueOn(statistic, data));
    const late = r.bootstrapStream([many, many, many, many, { guess: [7], truth: [7] }], statistic, quick);
    await expect(late).rejects.toMatchObject({ code: "NOT_STREAMABLE", message: expect.stringContaining('"7"') });
  });
});

test.each(["f1:macro", "f1:weighted", "kappa", "mcc", "averagePrecision", "kendall"])(
  "a perfect %s leaves room for a population that is not",
  (key) => {
    const label = repeat(20, (i) => Number(i >= 10));
    const rising = repeat(20, (i) => i);
    const result = r.bootstrap({ guess: label, truth: label, label, x: rising, y: rising }, statisticOf(key), quick);
    expect([result.estimate, result.upper]).toEqual([1, 1]);
    // One row in 20 that is out of place costs each of them at least this.
    expect(result.lower).toBeLessThan(key === "kendall" ? 1 - 4 / (20 * 19) : 1 - 1 / 20);
  },
);

test("kappa and the MCC are undefined where they are 0 / 0, at any weights", () => {
  const weights = [0.1, 0.7, 0.3, 0];
  expect(valueOn(r.mcc(), { guess: [1, 1, 1, 0], truth: [0, 1, 2, 0] }, weights)).toBeNaN();
  expect(valueOn(r.kappa(), { guess: [1, 1, 1, 0], truth: [1, 1, 1, 0] }, weights)).toBeNaN();
});

describe("a mean over tasks", () => {
  const [{ data, plain }] = scores.tasks;

  test("is each group's own where the groups share their tasks", () => {
    const both = mapColumns(data, (column, name) => [...column, ...(name === "passed" ? column.map(() => 0) : column)]);
    const model = both.task.map((_, i) => (i < data.task.length ? "a" : "b"));
    const { terms } = r.bootstrapBy({ ...both, model }, r.passAtK(5, "passed"), { ...byTask, by: "model" });
    expectNear(terms[0].estimate, plain["passAtK:5"]);
    expectNear(terms[0].upper, r.bootstrap(data, r.passAtK(5, "passed"), byTask).upper);
    // No task of 20 is solved: Clopper and Pearson's limit.
    expect([terms[1].estimate, terms[1].lower]).toEqual([0, 0]);
    expectNear(terms[1].upper, 1 - 0.025 ** (1 / 20));
  });

  test("gets the interval of a mean of the tasks' own means", () => {
    const own = repeat(20, (task) => data.grade.filter((_, i) => data.task[i] === task));
    const means = own.map((grades) => grades.reduce((sum, grade) => sum + grade) / grades.length);
    const [found, expected] = [r.bootstrap(data, r.taskMean("grade"), byTask), r.bootstrap(means, r.mean(), quick)];
    for (const [k, end] of ends(expected).entries()) expect(gap(ends(found)[k], end)).toBeLessThan(1e-9);
  });

  test("weights a task by its rows' sampling weight, whatever their number", () => {
    const rows = { task: [0, 0, 0, 1, 1], passed: [1, 0, 0, 1, 1], w: [3, 3, 3, 1, 1] };
    const estimateOf = (statistic) => r.bootstrap(rows, statistic, { ...byTask, weight: "w" }).estimate;
    expectNear(estimateOf(r.taskMean("passed")), (3 * (1 / 3) + 1) / 4);
    expectNear(estimateOf(r.passAtK(2, "passed")), (3 * (2 / 3) + 1) / 4);
  });

  test("of one sample each is a proportion", () => {
    const { uniform } = source(1);
    const rows = repeat(40, (task) => ({ task, passed: Number(uniform() < 0.8) }));
    const [found, expected] = [r.passAtK(1, "passed"), r.mean("passed")].map((each) => r.bootstrap(rows, each, byTask));
    for (const [k, end] of ends(expected).entries()) expect(gap(ends(found)[k], end)).toBeLessThan(1e-9);
  });

  test.each([
    ["no tasks", r.passAtK(2, "passed"), quick, "TASKS_REQUIRED", /cluster\("task"\)/],
    ["blocks", r.taskMean("grade"), { scheme: r.blocks({ length: 5 }) }, "TASKS_REQUIRED", /one task/],
    ["too few samples", r.passAtK(6, "passed"), byTask, "TOO_FEW_SAMPLES", /has 5.*lower k to 5/],
    ["grades", r.passAtK(2, "grade"), byTask, "OUT_OF_DOMAIN", /a pass as 1/],
  ])("refuses %s", (_, statistic, options, code, message) => {
    const error = thrown(() => r.bootstrap(data, statistic, options));
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

test.each([
  ["a mistyped average", () => r.f1("a", "b", { average: "marco" }), "INVALID_OPTION", /"macro"/],
  ["a positive class of an average", () => r.f1("a", "b", { ...macro, positive: 1 }), "INVALID_OPTION", /every class/],
  ["many classes with no average", () => prepare(r.f1(), { a: [0, 2], b: [2, 1] }), "OUT_OF_DOMAIN", /an average/],
  ["scores as classes", () => prepare(r.kappa(), { a: [0.2, 1], b: [0, 1] }), "OUT_OF_DOMAIN", /threshold/],
  ["text beside numbers", () => prepare(r.mcc(), { a: [1, 2], b: ["1", "2"] }), "OUT_OF_DOMAIN", /alike for mcc/],
  ["a negative income", () => prepare(r.gini(), [3, -1]), "OUT_OF_DOMAIN", /holds -1/],
  ["winsorizing half", () => r.winsorizedMean(0.5), "INVALID_OPTION", /below 0.5/],
  ["a column as k", () => r.passAtK("passed"), "INVALID_OPTION", /comes first/],
])("%s is refused", (_, action, code, message) => {
  expect(thrown(action)).toMatchObject({ code, message: expect.stringMatching(message) });
});
