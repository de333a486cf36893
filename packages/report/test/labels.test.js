import { formatResult } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { labelsOf } from "../src/labels.ts";
import { shorten } from "../src/text.ts";
import { withTerms } from "./results.js";

const seen = (text) => text.replaceAll("\u200b", "").replace(/\s+/g, " ").trim().normalize();
const all = (markup, selector) => [...parseHTML(markup).document.querySelectorAll(selector)];
const resultOf = (names) => withTerms(...names.map((term) => ({ term, estimate: 2, lower: 1, upper: 3 })));
/** The names in a forest plot, each with its lines joined. */
const namesIn = (svg) =>
  all(svg, 'g[text-anchor="start"] text').map((text) => [...text.childNodes].map((line) => line.textContent).join(" "));

const piece = fc.constantFrom(
  "north region ",
  "x".repeat(45),
  "a",
  "b",
  " ",
  "\u200b",
  "é",
  "e\u0301",
  "収益",
  "…",
  " (2)",
  "\x1b",
  "\\u001b",
);
const name = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => `n${pieces.join("")}`);
const names = fc
  .tuple(name, fc.uniqueArray(name, { minLength: 2, maxLength: 8 }), name)
  .map(([start, middles, end]) => middles.map((middle) => start + middle + end));

test("no two labels look alike, at any width", () => {
  const property = fc.property(names, fc.integer({ min: 3, max: 90 }), (given, width) => {
    const labels = labelsOf([...given, given[0]], (text) => shorten(text, width));
    expect(new Set(labels.map(seen)).size).toBe(given.length + 1);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("nor do they in a plot or a table", () => {
  const property = fc.property(names, fc.integer({ min: 280, max: 900 }), (given, width) => {
    const result = resultOf(given);
    const rows = formatResult(result, { format: "markdown" }).match(/^\| n[^|]*/gm);
    const cells = all(reportHtml(result), "tbody th").map((cell) => cell.textContent);
    for (const labels of [namesIn(plotSvg(result, { width })), cells, rows])
      expect(new Set(labels.map(seen)).size).toBe(given.length);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([350, 720])("long names that differ in the middle keep that part, at %i pixels", (width) => {
  const long = (i) => `Customer satisfaction survey for region ${i} of the northern operations division`;
  const labels = namesIn(plotSvg(resultOf(["other", ...Array.from({ length: 30 }, (_, i) => long(i))]), { width }));
  expect(labels.slice(1).map((label) => Number(/region (\d+) of/.exec(label)[1]))).toEqual([...Array(30).keys()]);
});
