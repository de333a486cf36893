import { runSync } from "@redeal/core/engine";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { parseHTML } from "linkedom";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { influenceOn } from "../src/influence.ts";
import { hours, one, quick } from "./results.js";

const influence = (result, term = result.terms[0].term) => runSync(influenceOn(result.behind(term)));
const plot = (result, options) => plotSvg(result, { kind: "influence", ...options });

describe("influence", () => {
  test("gives what boot::jack.after.boot reads from the same resamples", () => {
    let state = 1;
    const next = () => {
      state = (state * 16807) % 2147483647;
      return state % 12;
    };
    const picks = Array.from({ length: 999 }, () => Array.from(hours, next));
    const [top] = influence(r.bootstrap(hours, r.mean(), { ...quick, scheme: r.replay(picks) })).units;
    expect(top.label).toContainEqual({ row: 11 });
    // R: v <- t[boot::freq.array(picks)[, 12] == 0]; length(v); mean(v); quantile(v, c(0.05, 0.95))
    const { size, mean } = top.replicates;
    const found = [size, mean, top.replicates.quantile(0.05), top.replicates.quantile(0.95)];
    for (const [i, value] of [340, 71.2703431, 41.25, 105.1833333].entries()) expect(found[i]).toBeCloseTo(value, 6);
  });

  // Only the last row is huge, so a replicate is huge just when it was drawn. Few values make heaps of equal rows.
  const y = [...Array.from({ length: 599 }, (_, i) => i % 3), 1e9];
  const data = {
    y,
    x: y.map((_, i) => Math.sin(i)),
    g: y.map((_, i) => `g${i % 20}`),
    arm: y.map((_, i) => "AB"[i % 2]),
  };
  test.each([
    ["sums", () => r.bootstrap(y, r.mean(), quick), "index 599"],
    ["a function", () => r.bootstrap(y, (values) => values.reduce((a, b) => a + b), quick), "index 599"],
    ["a law", () => r.bootstrap(y, r.max(), quick), "index 599"],
    ["strata", () => r.bootstrap(data, r.mean("y"), { ...quick, scheme: r.stratified("g") }), "index 599"],
    ["clusters", () => r.bootstrap(data, r.mean("y"), { ...quick, scheme: r.cluster("g") }), 'cluster "g19"'],
    ["a group", () => r.bootstrapBy(data, r.mean("y"), { ...quick, by: "arm" }), "index 599"],
    ["a comparison", () => r.compare(data, r.mean("y"), { ...quick, group: "arm" }), 'index 599 in "B"'],
    ["a model", () => r.regress(data, { ...quick, formula: "y ~ x" }), "index 599"],
  ])("pairs each replicate with its resample, for %s", (_, run, label) => {
    const result = run();
    const { term } = result.terms.at(-1);
    const { all, units } = influence(result, term);
    const reach = ({ values }) => Math.max(...values.map(Math.abs));
    expect(reach(units[0].replicates)).toBeLessThan(1e4);
    expect(reach(all)).toBeGreaterThan(1e6);
    // A unit is missed by about 1/e of the resamples: 359 to 368 of them, with a standard error of 15.
    expect(Math.abs(units[0].replicates.size - 363)).toBeLessThan(65);
    expect(plot(result, { term })).toMatch(new RegExp(`all the data.*?without ${label}<`));
  });

  test("names rows as they were given, in the caller's words", () => {
    const result = r.bootstrap([null, ...hours], r.mean(), { ...quick, missing: "drop" });
    expect(plot(result, { nameRow: (row) => `line ${row + 1}` })).toMatch(/all the data.*?>without line (\d+)/);
    expect(/without index (\d+)/.exec(plot(result))[1]).toBe("12");
  });

  test.each([
    ["reweights", () => r.bootstrap(hours, r.mean(), { ...quick, scheme: r.bayesian() })],
    ["from a model", () => r.regress(data, { ...quick, formula: "y ~ x", scheme: r.wild() })],
    ["stream keeps no rows", () => r.bootstrapStream(hours, r.mean(), quick)],
    ["not stored", () => JSON.parse(JSON.stringify(one))],
    ["too few resamples", () => r.bootstrap(hours, r.mean(), { ...quick, resamples: 20 })],
    ["up to 2000", () => r.bootstrap([...Array(2001).keys()], (values) => values[0], { ...quick, resamples: 2 })],
  ])("is refused with its cause: %s", async (words, run) => {
    const result = await run();
    expect(thrown(() => plot(result))).toMatchObject({ code: "NO_PLOT", message: expect.stringContaining(words) });
    expect(reportHtml(result, { checks: true })).toContain(words);
  });
});

test("a normal quantile plot is straight for a normal mean, and bends for a skewed one", () => {
  const bendOf = (result) => {
    const circles = [...parseHTML(plotSvg(result, { kind: "quantiles" })).document.querySelectorAll("circle")];
    const dots = circles.map((dot) => ["cx", "cy"].map((name) => Number(dot.getAttribute(name))));
    expect(dots.length).toBeLessThan(200);
    // Dots come in pairs at ±z. The pair at the 1st and 99th percentiles, against the middle one.
    const span = dots[1][0] - dots[0][0];
    const at = dots.findIndex(([x], i) => i % 2 === 0 && dots[i + 1][0] - x < 0.6 * span);
    return (2 * dots.at(-1)[1] - dots[at][1] - dots[at + 1][1]) / (dots[at][1] - dots[at + 1][1]);
  };
  const options = { ...quick, resamples: 9999 };
  // Each of those quantiles has a standard error of 0.037 sd, so the bend has one of 0.013.
  expect(Math.abs(bendOf(r.bootstrap([...Array(50).keys()], r.mean(), options)))).toBeLessThan(0.052);
  expect(bendOf(r.bootstrap(hours, r.mean(), options))).toBeGreaterThan(0.052);
});

test("a page has the checks only if they are asked for", () => {
  expect(reportHtml(one)).not.toMatch(/influence|Normal quantile/);
  expect(reportHtml(one, { checks: true })).toMatch(/most influence on mean.*Normal quantile/s);
  expect(thrown(() => reportHtml(one, { checks: true, term: "maen" })).code).toBe("UNKNOWN_TERM");
});
