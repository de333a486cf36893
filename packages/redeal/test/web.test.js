import * as compose from "@redeal/compose";
import * as redeal from "redeal";
import * as core from "redeal/engine";
import { builtIns } from "redeal/web";
import { expect, test } from "vitest";

const modules = { ...builtIns, "@redeal/core/engine": core, "@redeal/compose": compose };
const executor = {
  concurrency: 1,
  async open(recipe) {
    const task = await core.fromRecipe(structuredClone(recipe), ({ id, name }) => modules[id][name]);
    return { run: (start, end) => core.fillRows(task, start, end), close() {} };
  },
};
const rows = Array.from({ length: 40 }, (_, i) => ({ x: Math.sin(i), y: Math.cos(3 * i), user: i % 10, arm: i % 2 }));
const options = { resamples: 99, seed: 1 };

test.each([
  ["compareAsync", [rows, redeal.mean("x")], { group: "arm", scheme: redeal.cluster("user") }],
  ["bootstrapAsync", [rows, redeal.sd("x")], { interval: redeal.calibrated({ inner: 20 }) }],
  ["regressAsync", [rows], { target: "y", predictors: ["x"] }],
  ["coverageAsync", [], { statistic: redeal.mean(), population: "normal(0,1)", n: 10, trials: 20 }],
])("the built-in packages are all that a worker needs for %s", async (call, args, more) => {
  const run = (control) => ({ ...redeal })[call](...args, { ...options, ...more, ...control });
  expect(await run({ executor })).toEqual(await run({}));
});
