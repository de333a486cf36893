import * as redeal from "redeal";
import { expect, test } from "vitest";
import { events, folder, printed } from "./run.js";

const library = JSON.stringify(new URL("../dist/index.js", import.meta.url).href);
const { json, refusal, run } = folder({
  "mine.mjs": `
    import { factory, fromFunction } from ${library};
    export const hits = factory(
      import.meta,
      { kind: "statistic", name: "hits", parameter: { example: 1 }, columns: { value: "number", of: "label" }, options: ["positive", "scale"] },
      (least, value, of, { positive, scale = 1 } = {}) =>
        fromFunction({
          name: "hits",
          columns: [value, { text: of }],
          compute: ([x, labels]) => scale * x.filter((v, i) => v > least && labels[i] === positive).length,
        }),
    );
    export const top = (x) => x.reduce((a, b) => a + b * b, 0);
    export const power = (p = 3) => (x) => x.reduce((a, b) => a + b ** p, 0);
    export const gap = () => fromFunction({ name: "gap", columns: ["y", "x"], compute: ([y, x]) => y[0] - x[0] });
    export const noisy = (x) => (console.log("working"), x[0]);
    export const broken = { name: "broken", fit() { throw new TypeError("oops"); } };
    export const flat = { name: "flat", fit: ({ y }) => ({ predict: (x) => x.map(() => y[0]) }) };`,
  "node_modules/middle-half/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
  "node_modules/middle-half/main.js": `
    import { defineInterval, replicates } from ${library};
    export const middle = () =>
      defineInterval({ name: "middle", needs: { replicates }, limit: (p, { replicates }) => replicates.quantile(p) });`,
});

test("a package of the working folder and a module's function give the library's bits, on threads too", () => {
  const top = (x) => x.reduce((a, b) => a + b * b, 0);
  const { lower, upper } = redeal.bootstrap(events.x, top, { interval: redeal.percentile(), seed: 1 });
  const line = "ci events.csv --column x --stat ./mine.mjs#top --interval middle-half";
  const inline = json(`${line} --workers 1`);
  expect(inline).toMatchObject({ lower, upper, terms: [{ term: "top", method: "middle" }] });
  expect(json(`${line} --workers 2`)).toEqual(inline);
});

test("a factory takes arguments, and a statistic may name its own columns", () => {
  const { estimate } = json("ci events.csv --column x --stat mine.mjs#power:2 --interval percentile");
  expect(estimate).toBe(events.x.reduce((a, b) => a + b ** 2, 0));
  const byDefault = json("ci events.csv --column x --stat ./mine.mjs#power --interval percentile --resamples 9");
  expect(byDefault.estimate).toBe(events.x.reduce((a, b) => a + b ** 3, 0));
  expect(json("ci events.csv --stat ./mine.mjs#gap --interval percentile").estimate).toBe(events.y[0] - events.x[0]);
});

test("a user's factory gets its parameter, columns and options from its descriptor, on threads too", () => {
  const line = "ci events.csv --column x --column arm --positive Treated --interval basic --resamples 99 --workers 2";
  const count = events.x.filter((x, i) => x > 0.5 && events.arm[i] === "Treated").length;
  expect(json(`${line} --stat ./mine.mjs#hits:0.5,scale=2`).estimate).toBe(2 * count);
  expect(refusal("ci events.csv --column x --stat ./mine.mjs#hits:1")).toContain("reads 2 columns (value, then of)");
  expect(refusal("ci events.csv --column x --interval ./mine.mjs#hits", 1)).toContain("is no interval");
});

test("a user's model runs on threads", () => {
  const model = { name: "flat", fit: ({ y }) => ({ predict: (x) => x.map(() => y[0]) }) };
  const expected = redeal.regress(events, { target: "y", predictors: ["x"], model, resamples: 99, seed: 1 });
  const line = "regress events.csv --target y --predictors x --model ./mine.mjs#flat --resamples 99 --workers 2";
  expect(json(line)).toEqual(printed(expected));
});

test("what a plugin logs stays out of the result", () => {
  const { stdout, stderr } = run(
    "ci events.csv --column x --stat ./mine.mjs#noisy --resamples 9 --interval basic --format json",
  );
  expect([JSON.parse(stdout).estimate, stderr]).toEqual([events.x[0], expect.stringContaining("working")]);
});

test.each([
  ["--stat ./mine.mjs", 2, "Name one, as in ./mine.mjs#"],
  ["--stat ./absent.mjs", 1, "There is no module"],
  ["--stat ./mine.mjs#flat", 1, "is no statistic"],
  ["--interval ./mine.mjs#broken", 1, "oops"],
])("%s is refused", (flags, status, words) => {
  expect(refusal(`ci events.csv --column x ${flags}`, status)).toContain(words);
});
