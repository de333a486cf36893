import { dirname, join, relative } from "node:path";
import * as core from "@redeal/core";
import { DateDay, Decimal, makeData, makeVector, Table, vectorFromArray } from "apache-arrow";
import { table } from "arquero";
import * as r from "redeal";
import { factoriesIn, wordsOf } from "redeal/engine";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { typeFaults } from "../../tooling/types.js";
import { filesIn, root } from "../../tooling/workspaces.js";

const options = { resamples: 99, seed: 1 };
const x = [3, 5, 7, 18, 43, 85];

test("the main entry has at most 45 values", () => {
  expect(Object.keys(core).length).toBeLessThanOrEqual(45);
});

test("no file of core imports itself through others, even by types", () => {
  const files = filesIn(join(root, "packages/core/src"), ".ts");
  const imports = new Map(
    files.map(({ path, text }) => [
      path,
      Array.from(text.matchAll(/from "(\.[^"]*)\.js"/g), ([, to]) => join(dirname(path), `${to}.ts`)),
    ]),
  );
  // What is left after taking away, again and again, the files that import nothing that is left.
  for (let size = Infinity; imports.size < size; ) {
    size = imports.size;
    for (const [path, targets] of imports) if (!targets.some((target) => imports.has(target))) imports.delete(path);
  }
  expect([...imports.keys()].map((path) => relative(root, path))).toEqual([]);
});

test("a mistyped column does not compile where the data's type is known", () => {
  expect(typeFaults(join(root, "packages/core/test/fixtures/types.ts"))).toEqual([]);
});

const factories = ["statistic", "interval", "scheme", "model"].flatMap((kind) => factoriesIn(r, kind));

test.each(factories)("%s refuses an option that it would ignore, and a surplus argument", (_, make) => {
  const { parameter, columns = {} } = make.descriptor;
  const args = [...(parameter ? [parameter.example] : []), ...Object.keys(columns)];
  expect(make(...args).name).toEqual(expect.any(String));
  for (const more of [[{ intercept: false }], [0.9], [{}, {}]])
    expect(thrown(() => make(...args, ...more)).code).toBe("INVALID_OPTION");
});

test.each([r.fromFunction, r.fromSums, r.fromWeighted, r.defineInterval])("so does $name", (form) => {
  expect(thrown(() => form({ name: "mine", range: [0, 1] })).message).toMatch(/has no option "range"/);
});

test("a factory serves as a callback", () => {
  const { terms } = r.bootstrap({ a: x, b: x }, r.together(["a", "b"].map(r.mean)), options);
  expect(terms.map(({ term }) => term)).toEqual(["mean(a)", "mean(b)"]);
});

test("an error's remedy is data, which each interface words in its own way", () => {
  const error = thrown(() => r.bootstrap([1, null, 3], r.mean()));
  expect(error.remedies).toEqual([{ option: "missing", value: "drop" }]);
  expect(error.message).toMatch(/at index 1\. Fill it in, or pass missing: "drop"/);
  expect(wordsOf(error.parts, (mention) => `<${Object.values(mention)}>`)).toMatch(
    /at <1>\. Fill it in, or pass <missing,drop>/,
  );
});

test("a function reads a column as text only if it asks to", () => {
  const data = { x, town: ["a", "b", "a", "b", "a", "b"] };
  const compute = ([values, towns]) => values.reduce((sum, value, i) => sum + (towns[i] === "b" ? value : 0), 0);
  expect(r.bootstrap(data, r.fromFunction({ columns: ["x", { text: "town" }], compute }), options).estimate).toBe(108);
  expect(thrown(() => r.bootstrap(data, r.fromFunction({ columns: ["x", "town"], compute }))).message).toContain(
    '{ text: "town" }',
  );
});

test("Arrow vectors and decimals, and arquero tables, are read", () => {
  const expected = r.bootstrap(x, r.mean(), options);
  const run = (data) => r.bootstrap(data, r.mean(), options);
  const cents = (values) =>
    makeVector(
      makeData({
        type: new Decimal(2, 10),
        length: values.length,
        data: Uint32Array.from(values.flatMap((value) => [100 * value, ...Array(3).fill(value < 0 ? -1 : 0)])),
      }),
    );
  const filtered = table({ x: [-1, ...x] }).filter("d => d.x > 0");
  for (const data of [vectorFromArray(x), { x: vectorFromArray(x) }, cents(x), new Table({ x: cents(x) }), filtered])
    expect(run(data)).toEqual(expected);
  expect(run(cents([-1.25, 0.5])).estimate).toBe(-0.375);
  expect(thrown(() => run(vectorFromArray([1, null, 3]))).code).toBe("MISSING_VALUE");
});

test("dates are groups, in time order", () => {
  const day = ["2024-10-01", "2024-02-03"].flatMap((text) => Array(3).fill(new Date(text)));
  for (const column of [day, vectorFromArray(day, new DateDay())]) {
    const { terms } = r.bootstrapBy({ x, day: column }, r.mean(), { ...options, by: "day" });
    expect(terms.map(({ group, estimate }) => [group, estimate])).toEqual([
      ["2024-02-03", expect.closeTo(146 / 3, 9)],
      ["2024-10-01", 5],
    ]);
  }
  expect(r.compare({ x, day }, r.mean(), { ...options, group: "day", baseline: day[0] }).baseline).toBe("2024-10-01");
  expect(thrown(() => r.bootstrapBy({ x, day: day.with(1, new Date("no")) }, r.mean(), { by: "day" })).code).toBe(
    "MISSING_VALUE",
  );
});
