import { bca } from "@redeal/bca";
import { RedealError } from "@redeal/core";
import { fillRows, fromRecipe } from "@redeal/core/engine";
import { coverage, coverageAsync, fromData } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { cluster } from "@redeal/schemes";
import { mean, median } from "@redeal/statistics";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const design = {
  statistic: [mean(), median()],
  population: ["gamma(2)", "ar1(0.5,t(5))"],
  n: 12,
  interval: [percentile(), bca()],
  trials: 30,
  resamples: 99,
  seed: 1,
};

/** Rebuilds the task from its recipe for each range, as a fresh worker would. */
const elsewhere = {
  concurrency: 3,
  open: (recipe) => ({
    async run(start, end) {
      const load = async ({ id, name }) => (await import(id))[name];
      return fillRows(await fromRecipe(structuredClone(recipe), load), start, end);
    },
    close() {},
  }),
};

const clustered = Array.from({ length: 30 }, (_, i) => ({ value: Math.sin(i), id: `c${i % 7}` }));

test.each([
  ["built-in populations", design],
  ["your own data", { ...design, population: fromData(clustered), scheme: cluster("id") }],
])("a study of %s has the same bits however it runs", async (_, options) => {
  const expected = coverage(options);
  for (const study of [await coverageAsync(options), await coverageAsync({ ...options, executor: elsewhere })]) {
    expect(study).toEqual(expected);
    expect(study.rows.map((row) => row.intervals())).toEqual(expected.rows.map((row) => row.intervals()));
  }
});

test("progress counts the whole grid, and rows accumulate to the result", async () => {
  const [progress, stack] = [[], []];
  const study = await coverageAsync({
    ...design,
    onProgress: ({ done, total }) => progress.push(done / total),
    onRows([row]) {
      if (row.statistic === "mean" && row.population === "gamma(2,1)") stack.push(...row.intervals(stack.length));
    },
  });
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect([progress[0], progress.at(-1)]).toEqual([1 / 120, 1]);
  expect(stack).toEqual(study.rows[0].intervals());
});

test("a signal stops a study", async () => {
  const stop = new AbortController();
  const reason = new Error("enough");
  const running = coverageAsync({ ...design, trials: 1e5, signal: stop.signal, onRows: () => stop.abort(reason) });
  await expect(running).rejects.toBe(reason);
});

test("an asynchronous statistic needs the asynchronous call, and gets its truth there", async () => {
  const largest = (x) => Math.max(...x);
  const options = { ...design, population: "uniform", trials: 5, statistic: async (x) => largest(x) };
  expect(thrown(() => coverage(options)).code).toBe("ASYNC_STATISTIC");
  const [row] = (await coverageAsync(options)).rows;
  expect(row.truth).toBe(1);
  expect(row.intervals()).toEqual(coverage({ ...options, statistic: largest }).rows[0].intervals());
});

test("a statistic that throws in a long pass is counted alike in both calls", async () => {
  const statistic = (x) => {
    if (new Set(x).size < x.length) throw new RedealError("UNSUPPORTED", "No ties.");
    return x[0];
  };
  const options = { ...design, statistic, population: "normal", truth: 0, n: 300, resamples: 9999, trials: 2 };
  const study = coverage(options);
  expect(study.rows[0]).toMatchObject({ coverage: 0, refused: 2, medianWidth: Number.NaN });
  expect(await coverageAsync(options)).toEqual(study);
});
