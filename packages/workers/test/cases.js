// The runs that every executor must reproduce to the bit, and what their tests share.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { auto } from "@redeal/auto";
import { bca } from "@redeal/bca";
import { calibrated } from "@redeal/calibrated";
import { compareAsync } from "@redeal/compare";
import { bootstrapAsync } from "@redeal/core";
import { coverageAsync } from "@redeal/coverage";
import { subsampling } from "@redeal/nonsmooth";
import { regressAsync } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { ols } from "@redeal/regression";
import { bayesian, blocks, cluster } from "@redeal/schemes";
import { mean, median, pearson, variance } from "@redeal/statistics";
import { studentized } from "@redeal/studentized";
import { fromModule } from "@redeal/workers";
import { onTestFinished } from "vitest";
import { hardCase } from "../../tooling/fixtures.js";

export const PLUGINS = new URL("./fixtures/plugins.js", import.meta.url);
export const own = (name, args) => fromModule(PLUGINS, name, args);

export const wave = (n, step = 1) => Float64Array.from({ length: n }, (_, i) => Math.exp(Math.sin(i * step)));
const x = wave(40);
const table = { x, y: wave(40, 1.1), site: Array.from(x, (_, i) => `site ${i % 9}`) };

/** Everything that a result holds. */
export const bits = (result) => ({
  terms: result.terms,
  diagnostics: result.diagnostics,
  replicates: result.terms.map((_, t) => result.replicates(t)),
});

/** A small run of `statistic`. */
export const run = async (statistic, options, data = x) =>
  bootstrapAsync(data, await statistic, { interval: percentile(), resamples: 200, seed: 1, ...options });

const bootstrapping = (data, statistic, options) => async (executor) =>
  bits(await run(statistic(), { ...options, executor }, data));

const regressing = (model) => async (executor) => {
  const options = { target: "y", predictors: ["x"], model: await model(), resamples: 100, seed: 1, executor };
  const result = await regressAsync(table, options);
  return { ...bits(result), oob: result.oob };
};

const covering = (statistic, interval) => async (executor) => {
  const design = { population: "lognormal(0,0.5)", truth: 1.1, n: [8, 12], trials: 30, resamples: 99, seed: 1 };
  return (await coverageAsync({ ...design, statistic: await statistic(), interval: await interval(), executor })).rows;
};

const noisy = hardCase("parallel-reproducibility").input;

export const CASES = Object.entries({
  "a mean of 5,000 values": bootstrapping(wave(5000), mean, { interval: bca() }),
  "equal values, by their counts": bootstrapping(wave(3000).map(Math.round), variance),
  "Bayesian weights on equal values": bootstrapping(wave(3000).map(Math.round), mean, { scheme: bayesian() }),
  "a variance": bootstrapping(x, variance, { resamples: 2000 }),
  "a correlation": bootstrapping(table, () => pearson("x", "y"), { interval: bca() }),
  "a median": bootstrapping(x, median, { resamples: 1000 }),
  "a plain function and its jackknife": bootstrapping(x, own, { interval: bca() }),
  "an asynchronous function": bootstrapping(x, () => own("later")),
  "NaN and -0": bootstrapping(noisy.x, () => own("oddValues")),
  "a statistic that uses random numbers": bootstrapping(noisy.x, () => own("jittered"), {
    interval: bca(),
    seed: noisy.seed,
    resamples: noisy.B,
  }),
  "an extended run": async (executor) =>
    bits(await (await run(own("jittered"), { executor })).extendAsync(333, { executor })),
  "a run to a precision": bootstrapping(x, mean, { precision: 0.01 }),
  clusters: bootstrapping(table, () => mean("x"), { scheme: cluster("site"), interval: bca() }),
  blocks: bootstrapping(x, own, { scheme: blocks({ length: 4 }) }),
  "Bayesian weights": bootstrapping(x, mean, { scheme: bayesian() }),
  "a studentized mean": bootstrapping(x, mean, { interval: studentized() }),
  "a studentized function with random numbers": bootstrapping(noisy.x, () => own("jittered"), {
    interval: studentized(),
  }),
  "studentized clusters": bootstrapping(table, () => mean("x"), { scheme: cluster("site"), interval: studentized() }),
  "the double bootstrap": bootstrapping(x, variance, { interval: calibrated({ inner: 49 }) }),
  subsampling: bootstrapping(x, own, { interval: subsampling() }),
  "the default interval": bootstrapping(table, () => pearson("x", "y"), { interval: auto() }),
  "two groups": async (executor) =>
    bits(await compareAsync([x, table.y], median(), { resamples: 200, seed: 1, executor })),
  "least squares with OOB": regressing(ols),
  "one's own model with OOB": regressing(() => own("throughOrigin")),
  "a coverage study": covering(mean, () => [auto(), bca()]),
  "a coverage study of one's own statistic and interval": covering(own, () => own("widened")),
});

/** The path of a file in a folder that goes when the test ends. */
export function scratch(name = "file") {
  const folder = mkdtempSync(join(tmpdir(), "redeal-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

/** The error with which `promise` rejects. */
export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error("Expected an error, but none was thrown.")),
    (error) => error,
  );

/** The path of a program that some tests need. Without it they are skipped, unless REDEAL_ALL_TESTS is set. */
export function program(name, ...aliases) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    [name, ...aliases].map((each) => join(folder, each)),
  );
  const found = paths.find((path) => existsSync(path));
  if (found) return found;
  if (process.env.REDEAL_ALL_TESTS) throw new Error(`${name} is not on PATH, and REDEAL_ALL_TESTS is set.`);
  console.warn(`${name} is not on PATH: skipping the tests that need it.`);
}
