import { readFileSync } from "node:fs";
import { bootstrap, Random, replay } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import { coefficients, lasso, logistic, residual, ridge, wild } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import jsep from "jsep";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { range, resamplesOf, take } from "./data.js";

const R = JSON.parse(readFileSync(new URL("reference/formulas.json", import.meta.url), "utf8"));
const { data } = R;
const run = (table, model, more) =>
  bootstrap(table, coefficients(model), { interval: percentile(), resamples: 9, seed: 1, ...more });
const fit = (formula, table = data) => run(table, { formula });
const names = ({ terms }) => terms.map(({ term }) => term);
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate);
const near = (values) => Array.from(values, (value) => expect.closeTo(value, 7));

describe("R's fits", () => {
  const cases = [...R.linear.map((each) => [each, data]), ...R.cars.map((each) => [each, R.mtcars])];
  test.each(cases.map((each) => [each[0].formula, ...each]))("%s", (formula, expected, table) => {
    const result = fit(formula, table);
    expect(names(result).map((name) => name.replace(/[[\]]/g, "").replace("(i", "(I"))).toEqual(expected.names);
    expect(estimates(result)).toEqual(near(expected.coefficients));
  });
});

describe("names", () => {
  const odd = JSON.parse('{"__proto__": [], "constructor": []}');
  const columns = [data.x, data.z, data.m, data.w, data.g, data.k, data.h, data.y];
  const keys = [...Object.keys(odd), "Sepal.Width", "größe", "a `b` c", "this", "年齢", "net pay"];
  const table = Object.fromEntries(keys.map((key, j) => [key, columns[j]]));

  test("may hold dots, any letters, and anything in quotes", () => {
    const result = fit(
      'log("net pay") ~ __proto__ + constructor + Sepal.Width + größe + `a \\`b\\` c` + this + 年齢',
      table,
    );
    expect(names(result).slice(1)).toEqual([...keys.slice(0, 4), "a `b` c[b]", "a `b` c[c]", "this", "年齢[v]"]);
    expect(result.statistic.target).toBe("log(`net pay`)");
    expect(estimates(result)).toEqual(estimates(fit("log(y) ~ x + z + m + w + g + k + h")));
  });

  test("two coefficients may not share one", () => {
    expect(thrown(() => fit("y ~ x:z + `x:z`", { ...data, "x:z": data.m })).message).toMatch(/called "x:z"/);
  });

  test("other users of jsep keep JavaScript's operators", () => {
    thrown(() => fit("y ~ ("));
    expect(jsep("a && b % c").operator).toBe("&&");
  });
});

test("a target and predictors are a formula's plain case, bit for bit", () => {
  const plain = run(data, { target: "y", predictors: ["x", "g"], reference: { g: "b" } });
  expect(names(plain)).toEqual(["(intercept)", "x", "g[a]", "g[c]"]);
  expect(run(data, { formula: "y ~ x + g", reference: { g: "b" } }).terms).toEqual(plain.terms);
  expect(estimates(fit('y ~ x + relevel(g, "b")'))).toEqual(estimates(plain));
  expect(names(run(data, { formula: "y ~ factor(k)", reference: { k: 10 } }))[1]).toBe("factor(k)[2]");
});

test("every way to write the same cells fits the same means", () => {
  const random = new Random(keyOf(1));
  const spellings = ["g * h", "h / g", "0 + g:h", "(h + g)^2", "g + g:h - 1", "h:g + g + h"];
  for (let trial = 0; trial < 20; trial++) {
    const y = range(90).map(() => random.next());
    const formula = `y ~ ${spellings[random.integer(spellings.length)]}`;
    const reference = { g: "abc"[random.integer(3)], h: "uv"[random.integer(2)] };
    const result = run({ ...data, y }, { formula, reference, marginal: "h" });
    // The design is balanced, so the average effect is the difference of the means.
    const gap = y.reduce((sum, value, i) => sum + (data.h[i] === reference.h ? -value : value) / 45, 0);
    expect(result.terms.length).toBe(7);
    expect(result.terms[6].estimate).toBeCloseTo(gap, 10);
  }
});

describe("resamples", () => {
  const made = {
    ...data,
    rest: data.y.map((y, i) => Math.log(y) - data.z[i]),
    xm: data.x.map((x, i) => x * data.m[i]),
  };
  test.each([
    ["rows", {}],
    ["weights", { weight: "w" }],
    ["clusters", { scheme: cluster("k") }],
    ["residuals", { scheme: residual() }],
    ["wild weights", { scheme: wild(), weight: "w" }],
    ["wild clusters", { scheme: wild({ cluster: "k" }) }],
  ])("of %s are those of columns made beforehand", (_, options) => {
    for (const model of [undefined, ridge({ alpha: 2 }), lasso({ alpha: 0.01 })]) {
      const written = run(data, { formula: "log(y) ~ x + x:m + offset(z)", model }, options);
      const plain = run(made, { target: "rest", predictors: ["x", "xm"], model }, options);
      expect([...written.replicates("x")]).toEqual(near(plain.replicates("x")));
    }
  });

  test("through the origin are fits to the drawn rows", () => {
    const drawn = resamplesOf(90, 9, 2);
    const slope = ({ x, y }) => x.reduce((sum, v, i) => sum + v * y[i], 0) / x.reduce((sum, v) => sum + v * v, 0);
    const result = run(data, { formula: "y ~ 0 + x" }, { scheme: replay(drawn) });
    expect([...result.replicates()]).toEqual(near(drawn.map((rows) => slope(take(data, rows)))));
  });

  test("of errors start from the fit through the origin", () => {
    const [{ bias, standardError }] = run(data, { formula: "y ~ 0 + z" }, { scheme: wild(), resamples: 2000 }).terms;
    // With an intercept in the first fit, the errors would be far smaller than the rows show them to be.
    const [rows] = run(data, { formula: "y ~ 0 + z" }, { resamples: 2000 }).terms;
    expect(Math.abs(bias)).toBeLessThan((4 * standardError) / Math.sqrt(2000));
    expect(standardError / rows.standardError).toBeCloseTo(1, 0.5);
  });
});

describe("a fault", () => {
  test.each([
    ["y ~ x + zz", "UNKNOWN_COLUMN", 9, /Did you mean "z"/],
    ["y ~ . - gg", "UNKNOWN_COLUMN", 9, /Did you mean "g"/],
    ["y ~ lgo(x)", "INVALID_FORMULA", 5, /Did you mean "log"/],
    ["y ~ constructor(x)", "INVALID_FORMULA", 5, /no function/],
    ["y ~ x +", "INVALID_FORMULA", 8, /the formula ends/],
    ["y ~ x z", "INVALID_FORMULA", 7, /cannot follow/],
    ["y ~ log(x + (z)", "INVALID_FORMULA", 8, /never closed/],
    ["y ~ x)", "INVALID_FORMULA", 6, /outside any brackets/],
    ["y ~ `x", "INVALID_FORMULA", 5, /never closed/],
    ["y ~ 2x", "INVALID_FORMULA", 5, /not a number/],
    ["~ x", "INVALID_FORMULA", 1, /before the ~/],
    ["y = x", "INVALID_FORMULA", 1, /y ~ a \+ b/],
    ["y ~ x ~ z", "INVALID_FORMULA", 7, /only one/],
    ["y ~ x^2", "INVALID_FORMULA", 5, /I\(x\^2\)/],
    ["y ~ 2 * x", "INVALID_FORMULA", 5, /inside I/],
    ["y ~ x + (1 | g)", "INVALID_FORMULA", 12, /random effects/],
    ["y ~ x + y", "INVALID_FORMULA", 9, /also be a predictor/],
    ["y ~ 0", "INVALID_FORMULA", 5, /no coefficient/],
    ["y ~ x * offset(z)", "INVALID_FORMULA", 9, /only be added/],
    ["y ~ poly(x, z)", "INVALID_FORMULA", 13, /whole number/],
    ["y ~ poly(x, 2, rwa = TRUE)", "INVALID_FORMULA", 16, /Did you mean "raw"/],
    ["y ~ poly(k, 3)", "INVALID_FORMULA", 5, /3 distinct values/],
    ["y ~ log(g)", "NOT_NUMERIC", 9, /categories/],
    ['y ~ I(g == "B")', "UNKNOWN_LEVEL", 12, /Did you mean "b"/],
    ["y ~ log(event)", "OUT_OF_DOMAIN", 5, /-Infinity at index \d+, where column "event" is 0/],
    [`y ~ ${"(".repeat(1e5)}`, "TOO_LARGE", 55, /nested 50 deep/],
    [`y ~ I(${"x+".repeat(1e5)}x)`, "TOO_LARGE", 1003, /500 names/],
    [
      `y ~ ${range(40)
        .map((k) => `I(x^${k})`)
        .join("*")}`,
      "TOO_LARGE",
      5,
      /2000 terms/,
    ],
  ])("is pointed at (%#)", (formula, code, at, words) => {
    expect(thrown(() => fit(formula))).toMatchObject({ code, message: expect.stringContaining(`character ${at} `) });
    expect(thrown(() => fit(formula)).message).toMatch(words);
  });

  test("has a caret, and a row as the caller counts it", () => {
    const table = { y: [1, null, 3, 0, 5], x: [1, 2, 3, 4, 6] };
    expect(thrown(() => run(table, { formula: "x ~ 1 + log(y)" }, { missing: "drop" })).message).toMatch(
      /at index 3, .*\n {2}x ~ 1 \+ log\(y\)\n {10}\^{6}$/,
    );
  });

  test("is never anything but a RedealError, whatever the text", () => {
    const random = new Random(keyOf(3));
    const pieces = [
      "x",
      "g",
      "z",
      "1",
      ".",
      "log(",
      "I(",
      "poly(",
      "factor(",
      ")",
      ")",
      '"a"',
      "==",
      ..."+-*:/^(,=!~`; ",
    ];
    for (let trial = 0; trial < 3000; trial++) {
      const formula = `y ~ ${range(1 + random.integer(6))
        .map(() => pieces[random.integer(pieces.length)])
        .join("")}`;
      try {
        fit(formula, { y: data.y, x: data.x, z: data.z, g: data.g });
      } catch (error) {
        expect([formula, error.name, error.code === "STATISTIC_FAILED"]).toEqual([formula, "RedealError", false]);
      }
    }
  });

  test("does not arise from a formula at the limits", () => {
    expect(fit(`y ~ I(${"x+".repeat(490)}x)`).terms[1].estimate * 491).toBeCloseTo(fit("y ~ x").terms[1].estimate, 9);
    expect(names(fit(`y ~ ${"x+".repeat(490)}x`))).toEqual(["(intercept)", "x"]);
  });

  const classifier = { name: "mine", task: "classification", fit: logistic().fit };
  test.each([
    [{ formula: "y ~ 0 + x", model: { name: "mine", fit: lasso().fit } }, {}, /always fits an intercept/],
    [{ formula: "event ~ x + offset(z)", model: classifier }, {}, /cannot be given an offset/],
    [{ formula: "y ~ 0 + x", standardize: true }, {}, /centres the predictors/],
    [{ formula: "y ~ x", target: "y" }, {}, /leave out target/],
    [{ formula: "y ~ g", reference: { g: "d" } }, {}, /no level "d"/],
    [{ formula: "y ~ g", reference: { h: "u" } }, {}, /not a predictor/],
    [{ formula: "y ~ x", marginal: "z" }, {}, /not a column that the model predicts from/],
    [{ formula: "y ~ I(x > 2)", marginal: "x" }, {}, /no average slope/],
    [{ formula: "y ~ . + log(k):x" }, { scheme: cluster("k") }, /unclear whether \. includes/],
    [{ formula: "y ~ I(x > 2) * I(x < 1)" }, {}, /No row has that combination/],
  ])("of the model is refused (%#)", (model, options, words) => {
    expect(thrown(() => run(data, model, options)).message).toMatch(words);
  });
});
