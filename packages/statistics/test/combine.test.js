import { bca } from "@redeal/bca";
import { bootstrap, bootstrapAsync } from "@redeal/core";
import { fromRecipe, toRecipe } from "@redeal/core/engine";
import * as s from "@redeal/statistics";
import { expect, test } from "vitest";
import { gap, thrown } from "../../tooling/fixtures.js";
import { exported, peers, prepare } from "./catalogue.js";

const { data } = peers;
const options = { interval: bca(), seed: 1, resamples: 499 };
const namesOf = (statistic) => prepare(statistic, data).terms.map(({ name }) => name);
const worstGap = (a, b) => Math.max(...a.map((value, i) => gap(value, b[i])));

test.each([
  ["sums", { a: s.mean("x"), b: s.pearson("x", "y") }],
  ["a mix", { a: s.mad("score"), b: s.variance("y"), c: s.mad("x") }],
])("together gives each part of %s the result that it has alone", (_, parts) => {
  const result = bootstrap(data, s.together(parts), options);
  for (const [t, [key, part]] of Object.entries(parts).entries()) {
    const alone = bootstrap(data, part, options);
    expect(worstGap(result.replicates(key), alone.replicates())).toBeLessThan(1e-12);
    expect(gap(result.terms[t].upper, alone.upper)).toBeLessThan(1e-9);
  }
});

test("together is named after its parts", () => {
  expect(s.together([s.mean("a"), s.mean("b"), s.median("a")]).name).toBe("mean, median");
  expect(s.together({ usual: s.median(), average: s.mean() }).name).toBe("usual, average");
});

test("together keeps traits, and the sums path when every part has it", () => {
  const evaluator = prepare(s.together([s.mean("label"), s.sd("x")]), data);
  expect(evaluator.sums.gradient).toBeTypeOf("function");
  expect(evaluator.terms[0].proportion.trials).toBe(60);
  const mixed = prepare(s.together([s.mean("x"), s.median("x")]), data);
  expect([mixed.sums, typeof mixed.leaveOut]).toEqual([undefined, "function"]);
});

test("terms are named by key, by statistic, or by column where that is needed", () => {
  expect(namesOf(s.together([s.mean("x"), s.mean("y"), s.sd("x")]))).toEqual(["mean(x)", "mean(y)", "sd"]);
  expect(namesOf(s.together({ name: s.sd("x"), q: s.quantile([0.1, 0.9], "x") }))).toEqual([
    "name",
    "q.quantile(0.1)",
    "q.quantile(0.9)",
  ]);
  expect(thrown(() => namesOf(s.together([s.sd("x"), s.sd("x")]))).message).toMatch(/Two terms/);
  for (const bad of [[], {}, s.mean(), undefined]) expect(thrown(() => s.together(bad)).code).toBe("INVALID_OPTION");
});

test("together takes plain and asynchronous functions", async () => {
  const largest = async (x) => Math.max(...x);
  const result = await bootstrapAsync(data.x, s.together({ largest, max: s.max() }), options);
  expect(result.replicates("largest")).toEqual(result.replicates("max"));
});

test("together can be sent to workers", async () => {
  const recipe = structuredClone(toRecipe(s.together({ a: s.mean("x"), b: s.iqr("y") })));
  expect(namesOf(await fromRecipe(recipe, ({ name }) => exported[name]))).toEqual(["a", "b"]);
});

test("a derived statistic equals the built-in one, and stays on the sums path", () => {
  const expected = bootstrap(data, s.cv("x"), options);
  const odd = Object.fromEntries([
    ["__proto__", s.sd("x")],
    ["mean", s.mean("x")],
  ]);
  for (const statistic of [
    s.derive({ spread: s.sd("x"), level: s.mean("x") }, ({ spread, level }) => spread / level),
    s.derive([s.sd("x"), s.mean("x")], ([spread, level]) => spread / level),
    s.derive(odd, (values) => Object.values(values)[0] / values.mean),
  ]) {
    const result = bootstrap(data, statistic, options);
    expect(worstGap([result.lower, result.upper], [expected.lower, expected.upper])).toBeLessThan(1e-9);
    expect(prepare(statistic, data).sums).toBeDefined();
  }
});

test("a derived statistic keeps its parts behind it, and must return numbers", () => {
  const half = s.derive([s.median("x")], ([value]) => value / 2, { name: "half" });
  expect(prepare(half, data).terms).toMatchObject([
    { name: "half", smooth: false, derived: { from: { parents: [1] }, output: 0 } },
    { auxiliary: true, quantile: { p: 0.5 } },
  ]);
  const text = s.derive([s.mean("x")], String);
  expect(thrown(() => bootstrap(data, text, options)).code).toBe("INVALID_STATISTIC");
});
