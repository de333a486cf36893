import { bca } from "@redeal/bca";
import { compare } from "@redeal/compare";
import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { formatResult } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { mean } from "@redeal/statistics";
import { expect, test } from "vitest";
import { hours, joined, one, quick, rowOf } from "./results.js";

const first = bootstrap(hours, mean(), { ...quick, level: 0.99, resamples: 2999 });
const second = first.interval(bca());
const alongside = [second];

test("every format has each method's interval, and says which method a warning is about", () => {
  expect([first, second].map(({ diagnostics }) => diagnostics.map(({ code }) => code))).toEqual([
    [],
    ["FEW_REPLICATES"],
  ]);
  const [table, markdown, csv, json] = ["table", "markdown", "csv", "json"].map((format) =>
    formatResult(first, { format, alongside }),
  );
  const [lower, upper] = rowOf(table, "mean, bca").slice(2, 4);
  for (const text of [table, markdown, reportHtml(first, { alongside }), plotSvg(first, { alongside })]) {
    expect(joined(text)).toMatch(new RegExp(`percentile.*bca.*${lower}.*${upper}`));
    expect(joined(text)).toContain(`bca: ${second.diagnostics[0].message}`);
  }
  expect(csv).toMatch(/,percentile,.*,\n.*,bca,.*,FEW_REPLICATES\n$/);
  expect(JSON.parse(json)).toMatchObject({
    terms: [...first.terms, ...second.terms],
    diagnostics: [{ methods: ["bca"] }],
  });
  expect(formatResult(JSON.parse(json), { format: "markdown" })).toBe(markdown);
});

test("a warning that every method shares is said once, and names none", () => {
  const few = bootstrap(hours.slice(0, 6), mean(), quick);
  const { diagnostics } = JSON.parse(formatResult(few, { format: "json", alongside: [few.interval(bca())] }));
  expect(diagnostics.filter(({ code }) => code === "FEW_UNITS")).toEqual(
    few.diagnostics.filter(({ code }) => code === "FEW_UNITS"),
  );
});

test("rows of one method are told apart by their level, or else their number", () => {
  const levels = { alongside: [one.interval({ level: 0.5 })] };
  expect(formatResult(one, levels)).toMatch(/\nmean, 95% percentile .*\nmean, 50% percentile /);
  expect(formatResult(one, { ...levels, format: "csv" })).toMatch(/,0\.95,two-sided,.*\n.*,0\.5,two-sided,/);
  expect(formatResult(one, { alongside: [one.interval(percentile())] })).toContain("\nmean, percentile 2 ");
});

test("a comparison takes other methods too", () => {
  const result = compare([hours, hours.map((x) => x + 500)], mean(), quick);
  const text = formatResult(result, { alongside: [result.interval(bca())] });
  expect(text).toMatch(/\nB - A, percentile .*\nB - A, bca /);
  expect(joined(text)).toContain("is higher for B than for A");
});
