import { formatResult } from "@redeal/report";
import { reportHtml } from "@redeal/report/plots";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { CALLS } from "./calls.js";
import { diabetes, hours, joined, one, quick, rowOf } from "./results.js";

/** The paragraph under the terminal's heading. */
const opening = (result) => joined(formatResult(result).split("\n\n")[1]);

// Simulated: y falls by 2 for each unit of x, is 5 higher at site b than at a, and has nothing to do with noise.
const rows = Array.from({ length: 120 }, (_, i) => {
  const [x, site] = [1 + (i % 10), "ab"[Math.floor(i / 10) % 2]];
  const y = 40 - 2 * x + 5 * (site === "b") + Math.sin(7 * (i % 60) ** 2);
  return { x, site, y, noise: Math.floor(i / 60), ward: `w${i % 17}`, high: Number(y + 9 * Math.cos(i * i) > 32) };
});
const fit = (options) => r.regress(rows, { ...quick, resamples: 199, ...options });

test.each(Object.keys(CALLS))("%s opens with its finding, and then what its numbers mean", async (name) => {
  const result = await CALLS[name](r);
  const [, , finding, meaning] = formatResult(result, { format: "markdown" }).split("\n\n");
  expect(finding).toMatch(/^\*\*.*\.\*\*$/);
  expect(meaning).toMatch(/^A (one-sided )?(95% interval|p-value) /);
  expect(opening(result)).toBe(`${finding.slice(2, -2)} ${meaning}`.replaceAll("\\", ""));
  expect(reportHtml(result)).toMatch(/<\/header>\n<p class="verdict">[^<]+<\/p>\n<p>A /);
});

describe("a reference", () => {
  test("is not spoken of for a waiting time, alone or by group", () => {
    const by = r.bootstrapBy(rows, r.mean("y"), { ...quick, by: "site" });
    for (const result of [one, by]) expect(formatResult(result) + reportHtml(result)).not.toMatch(/zero|<b>bold/);
  });

  test("is each term's own, also by group and for a statistic of one's own", () => {
    expect(opening(r.bootstrap(rows, r.pearson("x", "y"), quick))).toMatch(/correlation .* That is below zero/);
    expect(opening(r.bootstrap(rows, r.auc("y", "high"), quick))).toMatch(/AUC .* That is above 0.5/);
    const by = r.bootstrapBy(rows, r.pearson("x", "y"), { ...quick, by: "site" });
    expect(opening(by)).toContain("lies below zero for a and b");
    const share = r.derive([r.mean("x"), r.mean("y")], ([x, y]) => x / y, { traits: { nullValue: 1 } });
    expect(opening(r.bootstrap(rows, share, quick))).toContain("That is below 1");
    const both = formatResult(r.bootstrap(rows, r.together([r.mean("y"), r.pearson("x", "y")]), quick), { width: 120 });
    expect(both).toMatch(/vs no effect.*\nmean[^a-z]+\npearson.* below zero /);
  });
});

describe("a regression", () => {
  test("gives each direction and size as its table does, and claims neither cause nor absence", () => {
    const result = fit({ formula: "y ~ x + site + noise" });
    const ends = (term) => rowOf(formatResult(result), term).slice(2, 4);
    const [low, high] = ends("x").map((end) => end.slice(1));
    expect(opening(result)).toContain(`held fixed, y falls with x, by ${high} to ${low} for each unit`);
    expect(opening(result)).toContain(
      `y is higher where site is b than where it is a, by ${ends("site[b]").join(" to ")}`,
    );
    expect(opening(result)).toContain("does not show a link of y with noise. A link need not be a cause.");
  });

  test.each([
    [{ formula: "y ~ site", reference: { site: "b" } }, /y is lower where site is a than where it is b, by \d/],
    [{ formula: "y ~ x", alternative: "less" }, /falls with x, by at least 1\.\d+ for each unit/],
    [{ formula: "y ~ x", alternative: "greater" }, /does not show a positive link of y with x/],
    [{ formula: "y ~ x", standardize: true }, /by 5\S+ to 6\S+ for each standard deviation/],
    [{ formula: "y ~ x", standardize: true, marginal: ["x"] }, /Averaged .* by 1\S+ to 2\S+ for each unit/],
    [{ formula: "y ~ site", standardize: true }, /for each standard deviation of its 0\/1 code/],
    [{ formula: "log(y) ~ x" }, /, log\(y\) falls with x, by 0\.0/],
    [{ formula: "log(y) ~ x", exponentiate: true }, /, y falls with x: 0\.9\d+ to 0\.9\d+ times as high for/],
    [{ formula: "y ~ x", model: r.poissonRegression() }, /y falls with x, by \S+ to \S+ on the log scale/],
    [{ formula: "high ~ x", model: r.logistic() }, /chance that high is 1 falls with x, by .* in log odds/],
    [{ formula: "high ~ x", model: r.logistic(), exponentiate: true }, /times the odds for each unit/],
    [{ formula: "y ~ x", model: r.quantileRegression(0.5) }, /the median of y falls with x/],
    [{ formula: "y ~ x", absorb: ["ward"] }, /allowing for ward, y falls with x/],
    [{ formula: "y ~ x", validate: true }, /On new data, expect its R² to be about 0\.8/],
    [{ formula: "y ~ x + I(x^2)" }, /^(?!.*falls with).*coefficient of x is .* must be read together/],
    [{ formula: "y ~ x * site" }, /^(?!.*(falls with|where site)).*must be read together/],
    [{ formula: "y ~ 0 + site" }, /^(?!.*than where).*coefficient of site/],
  ])("words %o on its own scale", (options, words) => {
    expect(opening(fit(options))).toMatch(words);
  });

  test("says that predictors were standardized, what was resampled, and which error to use", () => {
    const text = joined(formatResult(fit({ formula: "y ~ x", standardize: true, scheme: r.cluster("ward") })));
    expect(text).toContain("standardized predictors, cluster resampling (17 clusters by ward)");
    expect(text).toMatch(/Prediction error On new data, [^.]*RMSE.*\)\. Use that figure/);
  });

  test("that does not say what its terms measure is not guessed at", () => {
    const result = r.regress(diabetes, { ...quick, resamples: 99, target: "y", predictors: ["bmi"] });
    const stored = { ...result, statistic: { name: "ols", target: "y" } };
    expect(opening(stored)).toMatch(/the coefficient of bmi is \S+ to \S+, which is above zero/);
  });
});

test("a comparison gives a fall without signs, and a bound as a bound", () => {
  const groups = [hours.map((x) => x + 500), hours];
  expect(opening(r.compare(groups, r.mean(), quick))).toMatch(/is lower for B than for A, by [34]\d\d to [56]\d\d\./);
  expect(opening(r.compare(groups, r.mean(), { ...quick, alternative: "less" }))).toMatch(/by at least 4\d\d\./);
  expect(opening(r.compare(groups, r.mean(), { ...quick, alternative: "greater" }))).toContain(
    "does not show that the mean is higher for B",
  );
  expect(opening(r.permutationTest([hours, hours], r.mean(), { seed: 1, resamples: 99 }))).toMatch(
    /^The data does not show/,
  );
});
