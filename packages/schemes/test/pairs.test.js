import { readFileSync } from "node:fs";
import { auto } from "@redeal/auto";
import { basic } from "@redeal/basic";
import { bca } from "@redeal/bca";
import { calibrated } from "@redeal/calibrated";
import { bootstrap, iid } from "@redeal/core";
import { populations, sampleFrom } from "@redeal/coverage";
import { binomial, endpoint, mOutOfN, orderStatistic, subsampling } from "@redeal/nonsmooth";
import { percentile } from "@redeal/percentile";
import { bayesian, blocks, cluster, parametric, poisson, sieve, stratified } from "@redeal/schemes";
import { max, mean, median } from "@redeal/statistics";
import { normal, studentized } from "@redeal/studentized";
import { expect, test } from "vitest";

const { value } = sampleFrom(populations.normal(), 240, 1);
const data = {
  value,
  hit: value.map((v) => Number(v > 0)),
  id: value.map((_, i) => i >> 2),
  half: value.map((_, i) => Number(i < 120)),
};

const SCHEMES = {
  iid: iid(),
  stratified: stratified("half"),
  cluster: cluster("id"),
  "cluster in strata": cluster("id", { strata: "half" }),
  "circular blocks": blocks({ length: 5 }),
  "moving blocks": blocks({ length: 5, type: "moving" }),
  "stationary blocks": blocks({ length: 5, type: "stationary" }),
  bayesian: bayesian(),
  poisson: poisson(),
  parametric: parametric("normal"),
  sieve: sieve(),
};
const INTERVALS = {
  auto,
  percentile,
  basic,
  normal,
  bca,
  studentized,
  calibrated,
  orderStatistic,
  binomial,
  endpoint,
  subsampling,
  mOutOfN,
};
const STATISTICS = { orderStatistic: median("value"), binomial: mean("hit"), endpoint: max("value") };

/** The page's table, as { scheme: { interval: cell } }. */
function documented() {
  const page = readFileSync(new URL("../../../docs/guide/schemes.md", import.meta.url), "utf8");
  const lines = page.slice(page.indexOf("| Scheme | auto")).split("\n\n")[0].split("\n");
  const [[, ...intervals], , ...rows] = lines.map((line) =>
    line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  return Object.fromEntries(
    rows.map(([scheme, ...cells]) => [scheme, Object.fromEntries(cells.map((cell, j) => [intervals[j], cell]))]),
  );
}

function outcome(scheme, name) {
  const run = (under) =>
    bootstrap(data, STATISTICS[name] ?? mean("value"), {
      scheme: under,
      interval: INTERVALS[name](),
      resamples: 299,
      seed: 1,
    });
  let result;
  try {
    result = run(scheme);
  } catch (error) {
    expect([error.code, error.message]).toEqual(["UNSUPPORTED", expect.stringMatching(/Use /)]);
    return "no";
  }
  // The rows are independent and normal, so every scheme suits them and must find about the same interval.
  const plain = run(iid());
  const width = plain.upper - plain.lower;
  expect(Math.abs(result.lower - plain.lower), `${name} under ${scheme.name}`).toBeLessThan(width / 3);
  expect(Math.abs(result.upper - plain.upper), `${name} under ${scheme.name}`).toBeLessThan(width / 3);
  return "yes";
}

test("the guide lists every scheme", () => {
  expect(Object.keys(documented())).toEqual(Object.keys(SCHEMES));
});

test.each(Object.keys(SCHEMES))("under %s, each interval works or is refused, as the guide says", (name) => {
  const found = Object.keys(INTERVALS).map((interval) => [interval, outcome(SCHEMES[name], interval)]);
  expect(Object.fromEntries(found)).toEqual(documented()[name]);
});
