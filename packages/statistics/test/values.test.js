import { bca } from "@redeal/bca";
import { bootstrap, replay } from "@redeal/core";
import { fromRecipe, toRecipe } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import * as s from "@redeal/statistics";
import { expect, test } from "vitest";
import { gap, hardCase, reference, thrown } from "../../tooling/fixtures.js";
import { catalogue, exported, peers, prepare, randomOf, valueOn } from "./catalogue.js";

const interval = percentile();
const replayed = (data, statistic, resamples, method = interval) =>
  bootstrap(data, statistic, { interval: method, scheme: replay(resamples), resamples: resamples.length });

test.each(Object.keys(catalogue))("%s matches its peer, also when rebuilt from its recipe", async (name) => {
  const rebuilt = await fromRecipe(structuredClone(toRecipe(catalogue[name])), (recipe) => exported[recipe.name]);
  for (const statistic of [catalogue[name], rebuilt]) {
    const result = replayed(peers.data, statistic, peers.resamples);
    const values = [result.estimate, ...result.replicates()];
    for (const [i, expected] of peers.values[name].entries()) expect(gap(values[i], expected)).toBeLessThan(1e-12);
  }
});

const single = reference("intervals").cases.filter(({ design }) => design !== "independent");

test.each(single)("$id has SciPy's estimate, replicates and BCa interval", (found) => {
  const statistic = exported[found.statistic === "ratioOfMeans" ? "ratio" : found.statistic](...found.columns);
  const result = replayed(found.data, statistic, found.resamples, bca());
  expect(gap(result.estimate, found.estimate)).toBeLessThan(1e-12);
  for (const [b, value] of result.replicates().entries()) expect(gap(value, found.replicates[b])).toBeLessThan(1e-12);
  if (found.scipy.acceleration === null) return;
  const expected = found.scipy.intervals.find(({ method, level }) => /bca/i.test(method) && level === 0.95);
  expect(Math.max(gap(result.lower, expected.lower), gap(result.upper, expected.upper))).toBeLessThan(1e-9);
});

test("an AUC is undefined, and counted, in resamples that miss a class", () => {
  const { input, expected } = hardCase("class-missing");
  const data = { score: input.score, label: input.label };
  const result = bootstrap(data, s.auc(), { interval, seed: 1 });
  const share = expected.undefined_fraction_unstratified;
  expect(result.estimate).toBe(expected.estimate);
  expect(Math.abs(result.terms[0].failed / 9999 - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / 9999));
  expect(result.diagnostics.map(({ code }) => code)).toContain("FAILED_REPLICATES");

  const rows = Int32Array.from(input.label.keys()).sort((a, b) => input.label[a] - input.label[b]);
  const scheme = { name: "by label", fit: (table) => ({ sample: { table, rows, strata: Int32Array.of(0, 8, 10) } }) };
  const stratified = bootstrap(data, s.auc(), { interval, scheme, seed: 1 });
  expect(stratified.terms[0].failed).toBe(0);
  expect([stratified.lower, stratified.upper]).toEqual(expected.exact_stratified_interval);
});

test.each([
  ["mixed signs", (u) => Math.sin(1e6 * u) * 10 ** (40 * u - 20)],
  ["a positive offset", (u) => 1e12 + u],
  ["a negative offset", (u) => -1e12 - u],
  ["ties and both zeros", (u) => Math.round(4 * u - 2)],
])("quantiles sort values with %s", (_, shape) => {
  for (const n of [41, 201, 5001]) {
    const x = randomOf(n).fill(new Float64Array(n)).map(shape);
    const sorted = x.slice().sort();
    for (const p of [0, 0.125, 0.25, 0.5, 0.75, 1])
      expect(valueOn(s.quantile(p), { x }) + 0).toBe(sorted[p * (n - 1)] + 0);
  }
});

test("scores read text labels", () => {
  const data = { guess: ["cat", "dog", "dog", "eel", "dog"], truth: ["dog", "dog", "fox", "eel", "fox"] };
  expect(valueOn(s.accuracy(), data)).toBe(0.4);
  expect(valueOn(s.precision("guess", "truth", { positive: "dog" }), data)).toBe(1 / 3);
  expect(valueOn(s.recall("guess", "truth", { positive: "dog" }), data)).toBe(1 / 2);
  const score = [0.9, 0.3, 0.5, 0.1];
  for (const label of [
    ["True", "True", "False", "False"],
    ["yes", "yes", "no", "no"],
    [true, true, false, false],
    [1, 1, -1, -1],
  ]) {
    expect(valueOn(s.auc(), { score, label })).toBe(0.75);
  }
  expect(valueOn(s.auc("score", "label", { positive: "2" }), { score, label: [2, 2, 1, 1] })).toBe(0.75);
  const groups = { score, arm: ["b", "b", "a", "a"] };
  expect(valueOn(s.cohensD("score", "arm", { baseline: "b" }), groups)).toBe(-valueOn(s.cohensD(), groups));
});

test.each([
  ["a percentage as p", () => s.quantile(95), "INVALID_OPTION", /pass 0.95/],
  ["a column as p", () => s.quantile("x"), "INVALID_OPTION", /comes first/],
  ["trimming half", () => s.trimmedMean(0.5), "INVALID_OPTION", /below 0.5/],
  ["a mistyped option", () => s.auc("a", "b", { postive: 1 }), "INVALID_OPTION", /"positive"/],
  ["a zero", () => prepare(s.geometricMean(), [1, 0]), "OUT_OF_DOMAIN", /positive values.*holds 0/],
  ["a negative weight", () => prepare(s.weightedMean(), { x: [1, 2], w: [1, -1] }), "OUT_OF_DOMAIN", /"w" holds -1/],
  ["a percentage", () => prepare(s.brier(), { p: [80, 0], y: [1, 0] }), "OUT_OF_DOMAIN", /"p" holds 80/],
  ["a logit", () => prepare(s.logLoss(), { p: [-1, 0], y: [1, 0] }), "OUT_OF_DOMAIN", /probabilities/],
  ["swapped columns", () => prepare(s.auc("label", "score"), peers.data), "OUT_OF_DOMAIN", /comes first/],
  ["scores as classes", () => prepare(s.accuracy("score", "label"), peers.data), "OUT_OF_DOMAIN", /threshold/],
  ["labels 1 and 2", () => prepare(s.f1(), { a: [1, 2], b: [2, 1] }), "OUT_OF_DOMAIN", /Name a class as positive/],
  ["three labels", () => prepare(s.auc(), { a: [1, 2, 3], b: [-1, 0, 1] }), "OUT_OF_DOMAIN", /holds -1/],
  [
    "unnamed text",
    () => prepare(s.auc(), { a: [1, 2], b: ["case", "control"] }),
    "OUT_OF_DOMAIN",
    /Name a class as positive/,
  ],
  ["text beside numbers", () => prepare(s.accuracy(), { a: [1, 2], b: ["1", "2"] }), "OUT_OF_DOMAIN", /alike/],
  ["three groups", () => prepare(s.cohensD(), { a: [1, 2, 3], b: [1, 2, 3] }), "OUT_OF_DOMAIN", /two groups/],
  [
    "a mistyped class",
    () => prepare(s.brier("a", "b", { positive: "Spam" }), { a: [1, 0], b: ["spam", "ham"] }),
    "UNKNOWN_LABEL",
    /Did you mean "spam"/,
  ],
])("%s is refused", (_, action, code, message) => {
  expect(thrown(action)).toMatchObject({ code, message: expect.stringMatching(message) });
});

test("terms declare their traits", () => {
  const traits = (name) => prepare(catalogue[name], peers.data).terms[0];
  const { guess, label } = peers.data;
  const count = (keep) => guess.filter((value, i) => keep(value, label[i])).length;
  expect(traits("variance")).toMatchObject({ smooth: true, range: [0, Number.POSITIVE_INFINITY] });
  expect(traits("median")).toMatchObject({ smooth: false, quantile: { p: 0.5 } });
  expect(traits("max").extreme.side).toBe("max");
  expect(traits("accuracy").proportion).toEqual({ successes: count((a, b) => a === b), trials: 60 });
  expect(traits("recall").proportion).toEqual({ successes: count((a, b) => a && b), trials: count((_, b) => b) });
  expect(traits("f1").proportion).toBeUndefined();
});
