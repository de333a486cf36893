import { bootstrap } from "@redeal/core";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { mean } from "@redeal/statistics";
import { build } from "esbuild";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { HOSTILE, hours, one, quick, withTerms } from "./results.js";

const all = (markup, selector) => [...parseHTML(markup).document.querySelectorAll(selector)];
const texts = (markup, selector = "text") => all(markup, selector).map((element) => element.textContent);
const span = (term, lower, upper) => ({ term, estimate: (lower + upper) / 2, lower, upper });
const lengths = (svg) =>
  all(svg, 'g[stroke-width="2.5"] line').map((line) => line.getAttribute("x2") - line.getAttribute("x1"));

test("one term gets its distribution, with other intervals beside its own", () => {
  const svg = plotSvg(one, { alongside: [one.interval({ level: 0.8 })] });
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(texts(svg).filter((text) => /^(95|80)% percentile: 108.1 \[/.test(text))).toHaveLength(2);
  const [wide, narrow] = lengths(svg);
  expect(narrow).toBeLessThan(wide);
});

test("a far intercept does not flatten the other bars", () => {
  const [intercept, a, b] = lengths(
    plotSvg(withTerms(span("(intercept)", 1e6, 1e6 + 9), span("a", -1, 1), span("b", 1, 5))),
  );
  expect(intercept).toBe(0);
  expect(a).toBeGreaterThan(100);
  expect(b / a).toBeCloseTo(2, 1);
});

test("a bar's length is its width, however much the terms differ in size", () => {
  const [large, small] = lengths(plotSvg(withTerms(span("a", 1000, 9000), span("b", -10, 70))));
  expect(large / small).toBeCloseTo(100, 0);
});

test("ratios are on a logarithmic scale, where a half is as far from 1 as a double", () => {
  const svg = plotSvg(withTerms({ ...span("a", 0.25, 0.5), nullValue: 1 }, { ...span("b", 2, 4), nullValue: 1 }));
  const [half, double] = lengths(svg);
  expect(half).toBeCloseTo(double, 1);
  expect(texts(svg, '[aria-label="x-axis tick label"] text')).toEqual(["0.5", "1", "2"]);
});

test.each([
  ["constant data", [5, 5, 5], {}],
  ["zeros", [0, 0, 0], {}],
  ["an open end", hours, { alternative: "less" }],
  ["a large offset", hours.map((x) => 1e12 + x / 1000), {}],
  ["the last bits", hours.map((x) => 1 + (x % 3) * Number.EPSILON), {}],
  ["tiny values", hours.map((x) => x * 1e-300), {}],
  ["huge values", hours.map((x) => x * 1e300), {}],
])("every plot of %s has a finite shape and distinct ticks", (_, data, options) => {
  const result = bootstrap(data, mean(), { ...quick, ...options });
  for (const kind of ["distribution", "forest", "influence", "quantiles"]) {
    const svg = plotSvg(result, { kind });
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
    const ticks = texts(svg, '[aria-label="x-axis tick label"] text');
    expect(ticks.length).toBeGreaterThan(0);
    expect(new Set(ticks).size).toBe(ticks.length);
  }
});

test("size does not grow with the resamples", () => {
  expect(reportHtml(one.extend(200_000)).length).toBeLessThan(1.2 * reportHtml(one).length);
});

test("a page holds what reproduces it, and loads nothing", () => {
  const html = reportHtml(one, { version: "1.2.3", command: "redeal ci 'a&b.csv' --seed 1" });
  expect(texts(html, "dd")).toEqual(["1", "redeal 1.2.3", "redeal ci 'a&b.csv' --seed 1"]);
  expect(html).not.toMatch(/<script|<link|src=|href=|url\(|@import/);
});

test("names stay text in a plot and a page", () => {
  const named = (names) => ({
    ...withTerms(...names.map((name) => ({ ...span(name, 1, 2), method: name }))),
    replicates: () => one.replicates(),
    seed: names[0],
    diagnostics: names.map((name) => ({ code: name, message: name })),
  });
  const tags = (markup) => new Set(all(markup, "*").map(({ localName }) => localName)).add("tspan");
  const tame = HOSTILE.map((_, i) => `x${i}`);
  for (const write of [plotSvg, reportHtml]) {
    const markup = write(named(HOSTILE), { title: HOSTILE.join(""), source: HOSTILE.join("") });
    expect(tags(markup)).toEqual(tags(write(named(tame))));
    expect(markup.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\uffff]|<!--|\]\]>/u);
  }
  expect(texts(reportHtml(named(HOSTILE)), "tbody th").slice(0, 2)).toEqual(HOSTILE.slice(0, 2));
});

test("a plot that a result lacks is refused, with those that it has", () => {
  const error = thrown(() => plotSvg(one, { kind: "oob" }));
  expect([error.code, error.message]).toEqual(["NO_PLOT", expect.stringContaining('"distribution", "forest"')]);
});

test("text needs neither Plot nor a DOM, and a browser needs no linkedom", async () => {
  const inputsOf = async (name) => {
    const stdin = { contents: `export * from "${name}"`, resolveDir: process.cwd() };
    const options = { stdin, bundle: true, write: false, metafile: true, format: "esm", tsconfigRaw: {} };
    return Object.keys((await build(options)).metafile.inputs).join();
  };
  expect(await inputsOf("@redeal/report")).not.toMatch(/observablehq|linkedom/);
  expect(await inputsOf("@redeal/report/plots")).toMatch(/^(?!.*linkedom).*observablehq/);
});
