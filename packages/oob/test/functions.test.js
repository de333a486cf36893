import { readFileSync } from "node:fs";
import { auto } from "@redeal/auto";
import { basic } from "@redeal/basic";
import { derive } from "@redeal/compose";
import { bootstrap, replay } from "@redeal/core";
import { compareModels, regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import * as models from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import { describe, expect, test } from "vitest";
import { range, resamplesOf, take } from "../../regression/test/data.js";
import { thrown } from "../../tooling/fixtures.js";

const { coefficients, lasso, logistic, ols, residual, wild } = models;
const R = JSON.parse(readFileSync(new URL("../../regression/test/reference/formulas.json", import.meta.url), "utf8"));
const { data } = R;
const quick = { resamples: 19, seed: 1, interval: percentile() };
const estimates = (terms) => terms.map(({ estimate }) => estimate);
const near = (values, digits = 6) => Array.from(values, (value) => expect.closeTo(value, digits));
/** A model as another library would give it. */
const opaque = (model) => ({ name: "opaque", task: model.task, fit: (rows) => ({ predict: model.fit(rows).predict }) });

test.each(R.linear.map((each) => [each.formula, each]))("new rows are predicted as R does: %s", (formula, expected) => {
  const { predictions } = regress(data, { ...quick, formula, newRows: R.new });
  expect(estimates(predictions)).toEqual(near(expected.predictions));
});

describe("an offset", () => {
  const rest = { ...data, rest: data.y.map((y, i) => y - data.m[i]) };
  test.each([ols(), lasso({ alpha: 0.1 }), opaque(ols())])("is added back once for $name", (model) => {
    for (const scheme of [undefined, cluster("w"), wild()]) {
      const options = { ...quick, model, scheme, newRows: R.new };
      const own = regress(data, { ...options, formula: "y ~ x + offset(m)" });
      const plain = regress(rest, { ...options, formula: "rest ~ x" });
      // The band for one row is not compared: its width may follow the whole fit, of which the offset is a part.
      const ends = ({ estimate, confidence }) => [estimate, confidence.lower, confidence.upper];
      expect(ends(own.predictions[1])).toEqual(near(ends(plain.predictions[1]).map((value) => value + 70)));
      if (!own.oob) continue;
      expect(own.oob.err1).toBeCloseTo(plain.oob.err1, 8);
      expect(own.oob.rows.fitted[3]).toBeCloseTo(plain.oob.rows.fitted[3] + data.m[3], 8);
    }
  });

  test("is handed to a model with a log link", () => {
    // One rate for all rows: the total count over the total exposure.
    const rate = {
      name: "rate",
      link: "log",
      fit: () => expect.unreachable(),
      prepare({ baseline }) {
        let level;
        const total = (weights, values) => values.reduce((sum, value, i) => sum + weights[i] * value, 0);
        return {
          fit(weights, y, out) {
            level = Math.log(total(weights, y) / total(weights, baseline.map(Math.exp)));
            out[0] = level;
          },
          predict: () => baseline.map((value) => Math.exp(level + value)),
          predictAt: (_, [intercept], offset) => Math.exp(intercept + offset),
        };
      },
    };
    const options = { formula: "count ~ offset(log(m))", exponentiate: true, marginal: "m", newRows: { m: [100] } };
    const { terms, predictions } = regress(data, { ...quick, ...options, model: rate });
    const truth = data.count.reduce((a, b) => a + b) / data.m.reduce((a, b) => a + b);
    expect(estimates([...terms, ...predictions])).toEqual(near([truth, truth, 100 * truth]));
  });
});

describe("marginal effects", () => {
  for (const { formula, family, weighted, effects, coefficients: slopes, predictions } of R.marginal) {
    const make = { gaussian: ols, binomial: logistic, poisson: models.poissonRegression }[family];
    test(`are R's for ${formula}`, () => {
      const options = { formula, model: make(), marginal: ["x", "g"], weight: weighted ? "w" : undefined };
      const result = regress(data, { ...quick, ...options, newRows: R.new });
      expect(estimates([...result.terms, ...result.predictions])).toEqual(
        near([...slopes, ...effects, ...predictions]),
      );
      expect(result.terms.slice(-3).map(({ term }) => term)).toEqual([
        "marginal(x)",
        "marginal(g[b])",
        "marginal(g[c])",
      ]);
    });
  }

  test.each([
    ["y ~ h * x", ols()],
    ["event ~ h * x", logistic()],
    ["event ~ h * x", opaque(logistic())],
  ])("of %s are standardised over each resample's own rows", (formula, model) => {
    const [drawn, options] = [resamplesOf(90, 5, 1), { ...quick, formula, model, marginal: "h", resamples: 5 }];
    const result = regress(data, { ...options, scheme: replay(drawn) });
    const each = drawn.map((rows) => regress(take(data, rows), options).terms.at(-1).estimate);
    expect([...result.replicates("marginal(h[v])")]).toEqual(near(each));
  });

  test("have the standard errors of R's boot", () => {
    const { formula, standardErrors, resamples } = R.errors;
    const { terms } = regress(data, { formula, marginal: "g", resamples, seed: 1 });
    // Each side's standard error is off by about 1 / √(2 B) of itself, or up to half as much again with heavy tails.
    for (const [j, error] of standardErrors.entries())
      expect(Math.abs(terms[j].standardError / error - 1)).toBeLessThan((4 * 1.5) / Math.sqrt(resamples));
  });

  test.each([undefined, wild(), residual(), cluster("m")])("of a plain term get its own interval (%#)", (scheme) => {
    const { terms } = regress(data, { formula: "y ~ x + h", marginal: ["x", "h"], scheme, resamples: 199, seed: 1 });
    const ends = (some) => some.flatMap(({ lower, upper, pValue }) => [lower, upper, pValue]);
    expect(ends(terms.slice(3))).toEqual(near(ends(terms.slice(1, 3))));
  });

  test("delete rows as a fresh fit would", () => {
    const options = { formula: "y ~ h * x + offset(x * z)", marginal: "x", resamples: 19, seed: 1 };
    const slow = { ...ols(), prepare: (...given) => ({ ...ols().prepare(...given), leaveOut: undefined }) };
    const interval = models.coefficientInterval();
    const [a, b] = [ols(), slow].map((model) => regress(data, { ...options, model, interval }).terms.at(-1));
    expect(a.lower).toBeCloseTo(b.lower, 8);
  });

  test("of a model without coefficients are its only terms", () => {
    const { terms } = regress(data, { ...quick, formula: "y ~ x + z", model: opaque(ols()), marginal: "x" });
    expect(estimates(terms)).toEqual(near([regress(data, { ...quick, formula: "y ~ x + z" }).terms[1].estimate]));
  });

  test("and offsets survive the folding of equal rows", () => {
    const many = take(
      data,
      range(9000).map((i) => i % 12),
    );
    const sizes = [];
    const model = {
      ...ols(),
      prepare(columns, context) {
        sizes.push(columns.y.length);
        return ols().prepare(columns, context);
      },
    };
    const options = { formula: "log(y) ~ poly(x, 2) * h + offset(z)", marginal: "x", resamples: 400, seed: 1, model };
    const { estimate, bias, standardError } = regress(many, options).terms.at(-1);
    expect(sizes).toEqual([9000, 12]);
    expect(Math.abs(bias)).toBeLessThan((4 * standardError) / Math.sqrt(400));
    expect(standardError).toBeLessThan(Math.abs(estimate));
  });
});

test("new rows past the first batch follow a hidden intercept and the effects", () => {
  const newRows = { x: range(250).map((i) => i / 50), m: range(250) };
  const options = { formula: "y ~ 0 + x + offset(m)", marginal: "x", newRows, resamples: 9999, seed: 1 };
  const { terms, predictions } = regress(data, { ...options, interval: percentile() });
  expect(predictions.map(({ confidence }) => confidence.lower)).toEqual(
    near(newRows.x.map((x, i) => x * terms[0].lower + i)),
  );
});

describe("ratios", () => {
  test.each([
    ["event ~ x + h", logistic(), auto(), Math.E],
    ["log(y) ~ x + h", ols(), basic(), Math.E],
    ["log10(y) ~ x + h", ols(), auto(), 10],
  ])("of %s are its coefficients, mapped", (formula, model, interval, base) => {
    const options = { formula, model, interval, marginal: "h", resamples: 199, seed: 1 };
    const [logs, ratios] = [false, true].map((exponentiate) => regress(data, { ...options, exponentiate }));
    const [{ estimate, lower, upper, pValue }, ratio] = [logs.terms[2], ratios.terms[2]];
    expect(ratio).toMatchObject({ estimate: base ** estimate, lower: base ** lower, upper: base ** upper, pValue });
    expect(ratios.pValue(undefined, 2)).toBe(pValue);
    expect(ratios.pValue(ratio.lower, 2)).toBeCloseTo(0.05, 5);
    expect(ratios.replicates(2)[0]).toBe(base ** logs.replicates(2)[0]);
    expect(ratios.terms[3]).toEqual(logs.terms[3]);
    expect(ratios.interval({ level: 0.8 }).terms[2].lower).toBe(base ** logs.interval({ level: 0.8 }).terms[2].lower);
  });

  test("are refused where coefficients are not logarithms", () => {
    expect(thrown(() => regress(data, { formula: "y ~ log(x)", exponentiate: true })).message).toMatch(
      /not logarithms/,
    );
  });
});

describe("a p-value", () => {
  test.each([
    ["y ~ z + m + h", ols(), auto(), "two-sided"],
    ["y ~ z + m + h", ols(), percentile(), "less"],
    ["event ~ z + m + h", logistic(), auto(), "two-sided"],
  ])("of %s is the level at which the interval reaches zero", (formula, model, interval, alternative) => {
    const result = regress(data, { formula, model, interval, alternative, resamples: 999, seed: 1 });
    const inner = result.terms.filter(({ pValue }) => pValue > 0.002 && pValue < 0.99);
    expect(inner.length).toBeGreaterThan(1);
    for (const { term, pValue } of inner) {
      const crosses = (factor) =>
        result.interval({ level: 1 - factor * pValue }).terms.find((each) => each.term === term).crossesZero;
      expect([crosses(0.9999), crosses(1.0001)]).toEqual([true, false]);
    }
  });

  test("is not given for a band", () => {
    expect(regress(data, { ...quick, formula: "y ~ x", model: lasso() }).terms[1]).not.toHaveProperty("pValue");
  });
});

describe("two models", () => {
  test("may each have a formula, and lose the same rows", () => {
    const gapped = { ...data, z: data.z.with(4, null) };
    const sides = [{}, { formula: "y ~ g * z" }];
    const shared = { target: "y", predictors: ["x"], reference: { g: "c" }, marginal: "z", missing: "drop" };
    const [first, second] = compareModels(gapped, { ...quick, ...shared, models: sides }).models;
    expect([first.n, first.terms.length, second.terms[1].term, second.terms[6].marginal]).toEqual([89, 2, "g[a]", "z"]);
  });

  test("must predict on one scale", () => {
    const sides = [{ formula: "y ~ x" }, { formula: "log(y) ~ x" }];
    expect(thrown(() => compareModels(data, { models: sides })).message).toMatch(/do not compare/);
  });

  test("give a mediated effect, but not by the errors of one", () => {
    const parts = { a: coefficients({ formula: "count ~ x" }), b: coefficients({ formula: "y ~ x + count" }) };
    const indirect = derive(parts, (values) => values["a.x"] * values["b.count"]);
    const slope = (formula) => regress(data, { ...quick, formula }).terms[1].estimate;
    expect(bootstrap(data, indirect, quick).estimate).toBeCloseTo(slope("y ~ x") - slope("y ~ x + count"), 10);
    expect(thrown(() => bootstrap(data, indirect, { ...quick, scheme: wild() })).code).toBe("UNSUPPORTED");
  });
});

test("the band for one count stays at or above 0", () => {
  const counts = { x: range(60), y: range(60).map((i) => (i % 3) * Math.floor(i / 15)) };
  const options = { ...quick, resamples: 199, target: "y", newRows: { x: [0] } };
  const lowest = (model) => regress(counts, { ...options, model }).predictions[0].prediction.lower;
  expect(lowest(models.poissonRegression())).toBe(0);
  expect(lowest(ols())).toBeLessThan(0);
});

test("new rows and marginal effects cost the textbook's interval no degrees of freedom", () => {
  const options = { ...quick, formula: "y ~ x", interval: models.coefficientInterval() };
  const slope = (more) => regress(data, { ...options, ...more }).terms[1].upper;
  expect(slope({ newRows: data, marginal: "x" })).toBeCloseTo(slope({}), 10);
});
