import * as r from "redeal";
import { expect, test } from "vitest";
import { csv, events, folder, printed } from "./run.js";

const data = { x: events.x, y: events.y, arm: events.arm, w: events.x.map((_, i) => 1 + (i % 5)) };
const other = { ...data, y: data.x };
const gapped = { ...data, y: data.y.with(4, null) };
const { json, run, refusal } = folder({ "w.csv": csv(data), "v.csv": csv(other), "gap.csv": csv(gapped) });
const options = { weight: "w", resamples: 99, seed: 1 };
const y = r.mean("y");

test.each([
  ["ci w.csv --column y", () => r.bootstrap(data, y, options)],
  ["ci w.csv --column y --by arm", () => r.bootstrapBy(data, y, { ...options, by: "arm" })],
  ["ci w.csv --column y --stream", () => r.bootstrapStream([data], y, options)],
  ["compare w.csv --column y --group arm", () => r.compare(data, y, { ...options, group: "arm" })],
  [
    "compare w.csv --column y --group arm --permutation",
    () => r.permutationTest(data, y, { ...options, group: "arm" }),
  ],
  [
    "compare w.csv --column y --group arm --permutation --omnibus",
    () => r.permutationTest(data, y, { ...options, group: "arm", omnibus: true }),
  ],
  [
    "compare w.csv --column y --permutation --flip --centre 2",
    () => r.permutationTest(data, y, { ...options, flip: true, centre: 2 }),
  ],
  [
    "compare w.csv --stat pearson --column x --column y --permutation --shuffle y",
    () => r.permutationTest(data, r.pearson("x", "y"), { ...options, shuffle: "y" }),
  ],
  ["compare w.csv v.csv --column y", () => r.compare([data, other], y, { ...options, names: ["w", "v"] })],
  [
    "compare gap.csv v.csv --column y --paired --missing drop",
    () => r.compare([gapped, other], y, { ...options, names: ["gap", "v"], paired: true, missing: "drop" }),
  ],
  ["regress w.csv --target y", () => r.regress(data, { ...options, target: "y", predictors: ["x", "arm"] })],
  [
    "coverage w.csv --column y --trials 5",
    () => r.coverage({ ...options, statistic: y, population: r.fromData(data, { name: "w.csv" }), trials: 5 }),
  ],
])("%s takes --weight, and says so", async (command, call) => {
  const line = `${command} --weight w --resamples 99`;
  expect(json(line)).toEqual({ ...printed(await call()), weight: "w" });
  expect(run(line).stdout).toContain("rows weighted by w");
});

test("the weights are not taken for the only column of numbers", () => {
  expect(json("ci --weight w", { input: "w,v\n1,10\n3,20\n4,40\n" }).estimate).toBeCloseTo(230 / 8, 12);
});

test("weights are refused where there are none to read", () => {
  expect(refusal("coverage --population two-groups(normal,normal) --n 10 --weight w")).toContain("has no effect");
});
