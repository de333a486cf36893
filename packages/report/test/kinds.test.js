import { bootstrapBy, compare, permutationTest, verdict } from "@redeal/compare";
import { coverage } from "@redeal/coverage";
import { compareModels, regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { lasso, logistic } from "@redeal/regression";
import { formatResult } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { max, mean } from "@redeal/statistics";
import { bootstrapStream } from "@redeal/stream";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { diabetes, hours, joined, quick, rowOf } from "./results.js";

const groups = { y: [...hours, ...hours.map((x) => 2 * x + 500)], arm: [..."A".repeat(12), ..."B".repeat(12)] };
const byArm = { group: "arm", baseline: "A", ...quick };
const model = { target: "y", standardize: true, resamples: 499, seed: 1 };
const study = {
  statistic: max(),
  population: "uniform(0,1)",
  n: 40,
  interval: percentile(),
  trials: 120,
  resamples: 99,
  seed: 1,
};
const titleOf = (svg) => /<title>(.*?)<\/title>/.exec(svg)[1];

test("a comparison shows its groups, p-value and verdict", () => {
  const result = compare(groups, mean("y"), byArm);
  const decision = { verdict: verdict(result, { margin: 5 }), margin: 5 };
  const text = formatResult(result, { decision });
  const ends = [result.groups[0].lower, result.groups[0].upper].map((end) => end.toFixed(0));
  expect(rowOf(text, "A (baseline)")).toEqual(["A (baseline)", "108.1", ...ends, "12"]);
  expect(Number(rowOf(text, "B - A").at(-2))).toBeCloseTo(result.terms[0].pValue, 4);
  expect(joined(text)).toMatch(
    /The mean is higher for B than for A, by 4\d\d to 7\d\d\. Verdict: better \(margin 5, higher/,
  );
  expect(JSON.parse(formatResult(result, { format: "json", decision }))).toMatchObject(decision);
});

test("a ratio is judged against 1, also over a negative baseline, and a lift is in percent", () => {
  const negative = { ...groups, y: groups.y.map((y) => -y) };
  const text = formatResult(compare(negative, mean("y"), { ...byArm, contrast: "ratio" }));
  expect(text).toContain("vs 1");
  expect(text).toContain("is lower for B than for A");
  expect(rowOf(formatResult(compare(groups, mean("y"), { ...byArm, contrast: "lift" })), "B vs A")[1]).toMatch(
    /^56[23](\.\d)?%$/,
  );
});

test("groups, permutation tests and streams are reported", async () => {
  const by = formatResult(bootstrapBy(groups, mean("y"), { by: "arm", ...quick }));
  expect(joined(by)).toMatch(/runs from 108.1 for A .* to 716.2 for B/);
  const tested = permutationTest(groups, mean("y"), { group: "arm", resamples: 99, seed: 1 });
  expect(Number(rowOf(formatResult(tested), "B - A")[2])).toBe(tested.terms[0].pValue);
  expect(thrown(() => plotSvg(tested)).code).toBe("NO_PLOT");
  expect(rowOf(formatResult(await bootstrapStream(hours, mean(), quick)), "mean")[1]).toBe("108.1");
});

test("a regression shows every coefficient, and calls the out-of-bag band a spread", () => {
  const result = regress(diabetes, model);
  const text = formatResult(result, { width: 120 });
  for (const { term, crossesZero } of result.terms)
    expect(rowOf(text, term)[7].startsWith("crosses")).toBe(crossesZero);
  expect(rowOf(text, "(intercept)").at(-1)).toBe("→");
  expect(Number(rowOf(text, "RMSE")[1])).toBeCloseTo(result.oob.rmse.mean, 1);
  expect(joined(text)).toContain("its ends are their spread, not a confidence interval");
  expect(formatResult(result, { format: "csv" })).toContain(`\nrmse,${result.oob.rmse.mean},`);
  expect(plotSvg(result)).toContain("marks zero");
  expect(titleOf(plotSvg(result, { kind: "oob" }))).toBe("Out-of-bag scores");
});

test("the lasso shows how often it selects, and never calls its bands intervals", () => {
  const result = regress(diabetes, { ...model, model: lasso(), resamples: 99 });
  const text = formatResult(result);
  expect(rowOf(text, "bmi")).toContain("100%");
  expect(text.split("Prediction error")[0]).not.toMatch(/95% interval|vs zero/);
  expect(titleOf(plotSvg(result))).toBe("Estimates with 95% bands");
});

test("a classifier, and a model with no coefficients, lead with their scores", () => {
  const classifier = regress(diabetes, { ...model, target: "sex", model: logistic(), resamples: 49 });
  expect(Number(rowOf(formatResult(classifier), "misclassification rate")[1])).toBeCloseTo(
    classifier.oob.score.mean,
    2,
  );
  const flat = regress(diabetes, {
    ...model,
    model: { name: "flat", fit: () => ({ predict: (x) => x.map(() => 150) }) },
  });
  expect(joined(formatResult(flat))).toMatch(/\(RMSE\) is about 7\d\S* \(95% interval 7\S+ to 8/);
  // As an earlier release stored it.
  expect(formatResult({ ...flat, oob: { ...flat.oob, interval: undefined } })).toMatch(/RMSE averaged 7\d/);
  expect(titleOf(plotSvg(flat))).toBe("Out-of-bag scores");
});

test("two models are set against each other, and told apart if they share a name", () => {
  const result = compareModels(diabetes, { ...model, models: [{ predictors: ["bmi"] }, {}] });
  const text = formatResult(result);
  expect(Number(rowOf(text, "RMSE, ols 2 - ols 1")[1])).toBeCloseTo(result.difference.rmse.mean, 1);
  expect(text).toContain(`ols 2 predicted better than ols 1 in ${Math.round(100 * result.difference.wins)}% of`);
  expect(plotSvg(result)).toContain("RMSE, ols 2 - ols 1");
  expect(reportHtml(result)).not.toMatch(/NaN|undefined/);
});

test("new rows are a table, or a band along one predictor", () => {
  const at = [20, 30, 40];
  const result = regress(diabetes, { ...model, predictors: ["bmi"], newRows: { bmi: at } });
  expect(Number(rowOf(formatResult(result), "2")[1])).toBeCloseTo(result.predictions[1].estimate, 1);
  const band = { predictor: "bmi", at, data: { x: diabetes.bmi, y: diabetes.y } };
  expect(titleOf(plotSvg(result, { band }))).toBe("y against bmi");
  expect(plotSvg(result, { band }).match(/<circle/g)).toHaveLength(442);
  expect(thrown(() => plotSvg(result, { band: { ...band, at: [1, 2] } })).code).toBe("INVALID_OPTION");
});

test("a study says when coverage falls short, and marks each miss", () => {
  const result = coverage(study);
  expect(rowOf(formatResult(result), "percentile").slice(1, 5)).toEqual(["0.0%", "0.0%", "0", "120"]);
  expect(joined(formatResult(result))).toContain("in 0.0% of trials, short of the 95% asked for");
  expect(plotSvg(result)).toContain("100 of 100 miss the truth");
});

test("a sweep is drawn against what it sweeps", () => {
  expect(titleOf(plotSvg(coverage({ ...study, n: [10, 40] })))).toBe("Coverage against sample size");
  const html = reportHtml(coverage({ ...study, resamples: [19, 99] }));
  expect(html).toContain("Coverage against resamples");
  expect(html).not.toMatch(/NaN|undefined/);
});

test("settings that each have their own n say so, and are no sweep", () => {
  const [first, second] = [coverage(study), coverage({ ...study, statistic: mean(), n: 10 })];
  const both = { ...first, rows: [...first.rows, ...second.rows] };
  expect(formatResult(both)).toMatch(/\nmax of uniform\(0,1\), n = 40\n.*\nmean of uniform\(0,1\), n = 10\n/s);
  expect(titleOf(plotSvg(both))).toBe("The intervals of the first 100 trials");
});
