// fixtures/released holds what release 0.1 wrote: JSON.stringify of each of CALLS, and `--format json` as cli-*.json.
// Its not-finite.json lists the numbers that JSON lost, as that release held them.
import { readdirSync, readFileSync } from "node:fs";
import { formatResult } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import * as redeal from "redeal";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { CALLS } from "./calls.js";
import { joined } from "./results.js";

const { assertCoverage, parseResult, verdict } = redeal;
const folder = new URL("fixtures/released/", import.meta.url);
const released = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, folder), "utf8"));
const stored = (result) => JSON.parse(JSON.stringify(result));

function notFinite(value, path = "") {
  if (typeof value === "number") return Number.isFinite(value) ? [] : [`${path}=${value}`];
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, item]) => notFinite(item, `${path}.${key}`));
}

/** Every output of a result. Some have nothing to plot. */
function outputs(result) {
  const texts = ["table", "markdown", "csv", "json"].map((format) => formatResult(result, { format }));
  const plots = ["permutation", "models"].includes(parseResult(result).kind) ? [] : [plotSvg(result)];
  return [...texts, reportHtml(result), ...plots];
}

describe.each(Object.keys(CALLS))("%s", (name) => {
  test("is read back as it was, and prints as it did but for its replicates", async () => {
    const live = await CALLS[name](redeal);
    const data = structuredClone(live);
    expect(parseResult(live)).toBe(live);
    expect(parseResult(JSON.stringify(live))).toEqual(data);
    expect(outputs(stored(live))).toEqual(outputs(data));
  });

  test("as the release wrote it, gets its kind and its lost numbers back", async () => {
    const result = parseResult(released(name));
    expect(result.kind).toBe((await CALLS[name](redeal)).kind);
    expect(notFinite(result)).toEqual(released("not-finite")[name]);
  });
});

const names = readdirSync(folder).map((file) => file.replace(".json", ""));
test.each(names.filter((name) => name !== "not-finite"))("the release's %s prints in every format", (name) => {
  const [table, markdown, csv, json, ...pictures] = outputs(released(name));
  expect([table, markdown, csv, ...pictures].join()).not.toMatch(/\bnull\b|\bundefined\b(?! in)|NaN/);
  expect(JSON.parse(json)).toMatchObject(released(name));
});

test("an open end stays open, and gives no verdict", () => {
  for (const result of [released("comparison"), released("cli-gate"), stored(CALLS.comparison(redeal))]) {
    expect(verdict(result, { lowerIsBetter: true })).toBe("inconclusive");
    expect(formatResult(result)).toContain("∞");
  }
  expect(joined(formatResult(released("cli-gate")))).toContain("Verdict: inconclusive (margin 0.05, lower is better)");
  expect(formatResult(released("one-sided"))).toContain("or less");
});

test("stored methods get a row each, alone or alongside", () => {
  expect(formatResult(released("cli-methods"))).toMatch(/\nmean, percentile .*\nmean, bca /);
  const live = CALLS["one-sided"](redeal);
  const other = live.interval(redeal.basic());
  expect(formatResult(live, { alongside: [stored(other)] })).toBe(formatResult(live, { alongside: [other] }));
});

test("a stored study is judged as a live one is", () => {
  for (const study of [released("coverage"), released("cli-coverage"), stored(CALLS.coverage(redeal))]) {
    expect(assertCoverage(study)).toBe(study);
  }
  for (const study of [released("refused"), stored(CALLS.refused(redeal))]) {
    expect(thrown(() => assertCoverage(study)).code).toBe("COVERAGE_FAILED");
  }
});
