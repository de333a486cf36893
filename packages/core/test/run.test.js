import { bca } from "@redeal/bca";
import * as core from "@redeal/core/engine";
import * as percentiles from "@redeal/percentile";
import * as statistics from "@redeal/statistics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const { bootstrap, bootstrapAsync, Distribution, fromFunction, fromWeighted, keyOf, Random } = core;
const { percentile } = percentiles;
const { mean } = statistics;

const sample = (n, seed = 1) => new Random(keyOf(seed)).fill(new Float64Array(n), "exponentials");
const x = sample(40);
const options = { interval: percentile(), resamples: 999, seed: 1 };
const average = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const codes = (result) => result.diagnostics.map(({ code }) => code);
const noisy = fromFunction({ compute: ([values], random) => average(values) + random.next() });

/** Fills ranges from the task's recipe, late and out of order, as a real executor may. */
function shuffling(log = []) {
  const modules = { "@redeal/core/engine": core, "@redeal/statistics": statistics, "@redeal/percentile": percentiles };
  return {
    concurrency: 3,
    async open(recipe) {
      const task = await core.fromRecipe(structuredClone(recipe), ({ id, name }) => modules[id][name]);
      const run = async (start, end) => {
        await new Promise((resume) => setTimeout(resume, start % 3));
        return core.fillRows(task, start, end);
      };
      return { run, close: () => void log.push("closed") };
    },
  };
}

test("a seed fixes every bit, and a run without one reports the seed that repeats it", () => {
  const first = bootstrap(x, noisy, { interval: bca(), resamples: 99 });
  const again = bootstrap(x, noisy, { interval: bca(), resamples: 99, seed: first.seed });
  expect([again, again.replicates()]).toEqual([first, first.replicates()]);
});

test("similar seeds share no replicates", () => {
  const seeds = [1, 2, 11, 12, 1212, "", "a", "aa", "\u0161", "\u0261", "a".repeat(300), "a".repeat(301)];
  const all = seeds.flatMap((seed) => [...bootstrap(x, mean(), { ...options, seed }).replicates()]);
  expect(new Set(all).size).toBe(all.length);
});

test("the three forms of a statistic see the same resamples", () => {
  const weighted = fromWeighted({
    name: "mean",
    prepare: (values) => ({ compute: (weights) => average(weights.map((weight, i) => weight * values[i])) }),
  });
  const expected = bootstrap(x, mean(), { ...options, interval: bca() });
  for (const statistic of [weighted, average]) {
    const result = bootstrap(x, statistic, { ...options, interval: bca() });
    const gaps = result.replicates().map((value, b) => Math.abs(value - expected.replicates()[b]));
    expect(Math.max(...gaps, Math.abs(result.upper - expected.upper))).toBeLessThan(1e-12);
  }
});

test("a function of a large sample gets its rows in random order", () => {
  const positions = Float64Array.from({ length: 10_000 }, (_, i) => i);
  const { terms } = bootstrap(positions, (values) => values[0], options);
  // The first value is uniform on the rows; the relative error of an sd from 999 of them is about 1.4%.
  expect(terms[0].standardError / (10_000 / Math.sqrt(12))).toBeCloseTo(1, 1);
});

test.each([
  ["sums", mean(), sample(5000)],
  ["a function that draws random numbers", noisy, x],
])("extending and running asynchronously give the same bits for %s", async (_, statistic, data) => {
  const whole = bootstrap(data, statistic, { ...options, interval: bca(), resamples: 2500 });
  const short = bootstrap(data, statistic, { ...options, interval: bca(), resamples: 7 });
  const results = [
    short.extend(1100).extend(2500),
    await short.extendAsync(2500),
    await bootstrapAsync(data, statistic, { ...options, interval: bca(), resamples: 2500 }),
  ];
  for (const result of results) expect([result, result.replicates()]).toEqual([whole, whole.replicates()]);
  expect(short.replicates()).toHaveLength(7);
});

test("another interval or level reuses the replicates, and extending computes only the new ones", () => {
  let calls = 0;
  const counted = fromFunction({ terms: ["mean"], compute: ([values]) => average(values) + 0 * calls++ });
  const result = bootstrap(x, counted, options);
  expect(calls).toBe(1 + 999);
  expect(result.interval({ level: 0.8 }).upper).toBeLessThan(result.upper);
  expect(result.interval(percentile(), { alternative: "less" }).lower).toBe(-Infinity);
  result.extend(1999);
  expect(calls).toBe(1 + 1999);
});

test("an executor gives the same bits, and is closed", async () => {
  const log = [];
  const result = await bootstrapAsync(x, mean(), { ...options, executor: shuffling(log) });
  expect(result.replicates()).toEqual(bootstrap(x, mean(), options).replicates());
  expect(log).toEqual(["closed"]);
});

test("code is never sent to an executor: it is refused, or run here if the executor is optional", async () => {
  const sent = bootstrapAsync(x, average, { ...options, executor: shuffling() });
  await expect(sent).rejects.toMatchObject({ code: "NOT_PORTABLE", message: expect.stringContaining("average") });
  const altered = bootstrapAsync(x, { ...mean(), name: "mine" }, { ...options, executor: shuffling() });
  await expect(altered).rejects.toMatchObject({ code: "NOT_PORTABLE" });
  const optional = await bootstrapAsync(x, average, { ...options, executor: { ...shuffling(), threshold: 0 } });
  expect(optional).toEqual(bootstrap(x, average, options));
});

test("an asynchronous statistic gives what its synchronous twin does, and its rejection is reported", async () => {
  const result = await bootstrapAsync(x, async (values) => average(values), { ...options, interval: bca() });
  expect(result.upper).toBe(bootstrap(x, average, { ...options, interval: bca() }).upper);
  const failing = bootstrapAsync(x, () => Promise.reject(new Error("offline")), options);
  await expect(failing).rejects.toMatchObject({
    code: "STATISTIC_FAILED",
    message: expect.stringContaining("offline"),
  });
});

test("progress rises to the total, and a signal stops the run with its reason", async () => {
  const seen = [];
  await bootstrapAsync(x, mean(), { ...options, interval: bca(), onProgress: ({ done }) => seen.push(done) });
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBe(999);

  const controller = new AbortController();
  setTimeout(() => controller.abort("enough"));
  const long = bootstrapAsync(sample(1e5), mean(), { ...options, resamples: 1e7, signal: controller.signal });
  await expect(long).rejects.toBe("enough");
});

test("a vector statistic has a term for each value, and asks which one is meant", () => {
  const result = bootstrap(x, (values) => ({ first: values[0], mean: average(values) }), options);
  expect(result.terms.map(({ term }) => term)).toEqual(["first", "mean"]);
  expect(result.replicates("mean")).toEqual(bootstrap(x, average, options).replicates());
  expect(thrown(() => result.lower).code).toBe("TERM_REQUIRED");
  expect(thrown(() => result.replicates("maen")).message).toMatch(/Did you mean "mean"/);
  expect(structuredClone(result).terms).toEqual(result.terms);
});

test("an undefined replicate keeps its slot and is counted", () => {
  const result = bootstrap([1, 2, 3, 4], (values) => (values[0] === 4 ? Number.NaN : average(values)), options);
  const failed = result.replicates().filter(Number.isNaN).length;
  expect(Math.abs(failed - 999 / 4)).toBeLessThan(4 * Math.sqrt((999 * 3) / 16));
  expect(result.terms[0].failed).toBe(failed);
  expect(codes(result)).toContain("FAILED_REPLICATES");
});

test("a tally is folded in replicate order, however the run is cut", async () => {
  const statistic = {
    name: "tallied",
    prepare: () => ({
      terms: [{ name: "first" }, { name: "aside", auxiliary: true }],
      tally: { width: 1, size: 1, add: (values, at, totals) => (totals[0] = totals[0] / 2 + values[at]) },
      evaluate: (draw, out) => out.set([draw.rows()[0], Number.NaN, draw.replicate].slice(0, out.length)),
    }),
  };
  const interval = {
    name: "total",
    *fit(term) {
      yield* core.replicates(term);
      return { limit: () => term.run.totals[0] };
    },
  };
  // The fold t ← t/2 + b settles at 2b − 2.
  expect((await core.bootstrapAsync(x, statistic, { ...options, interval })).upper).toBe(2 * 998 - 2);
  const result = bootstrap(x, statistic, { ...options, interval });
  expect(result.extend(2000).upper).toBe(2 * 1999 - 2);
  expect(result.terms).toHaveLength(1);
});

test.each([
  ["percentile", percentile()],
  ["BCa", bca()],
])("the Monte Carlo error of a %s end is its spread over seeds", (_, interval) => {
  const terms = Array.from(
    { length: 300 },
    (_, seed) => bootstrap(x, mean(), { interval, resamples: 1999, seed }).terms[0],
  );
  const spread = new Distribution(Float64Array.from(terms, ({ upper }) => upper)).sd;
  // The spread is known to 4%. BCa's also holds the noise in z0, which the reported error leaves out.
  expect(Math.abs(Math.log(average(terms.map((term) => term.monteCarloError.upper)) / spread))).toBeLessThan(0.25);
});

test("precision resamples until the ends are stable, and equals a run of that length", () => {
  const result = bootstrap(x, mean(), { ...options, precision: 0.004 });
  const { lower, upper } = result.terms[0].monteCarloError;
  expect(Math.max(lower, upper)).toBeLessThanOrEqual(0.004 * (result.upper - result.lower));
  expect(result.resamples).toBeGreaterThan(999);
  expect(result).toEqual(bootstrap(x, mean(), { ...options, resamples: result.resamples }));
});

test("a p-value is under 1 − level just when the interval excludes the value, and is never 0", () => {
  const result = bootstrap(x, mean(), { ...options, interval: bca() });
  const property = fc.property(
    fc.double({ min: 0.3, max: 2, noNaN: true }),
    fc.constantFrom("two-sided", "less", "greater"),
    (value, alternative) => {
      const sided = result.interval({ alternative });
      expect(sided.pValue(value) < 0.05).toBe(value < sided.lower || value > sided.upper);
    },
  );
  fc.assert(property, { seed: 1 });
  expect(result.pValue(-100)).toBe(2 / 1000);
});

test("doubts get their codes, and a plain case gets none", () => {
  expect(codes(bootstrap(x, mean(), options))).toEqual([]);
  expect(codes(bootstrap(Array(20).fill(3), mean(), options))).toEqual(["DEGENERATE"]);
  expect(codes(bootstrap(x, (values) => Math.max(...values), options))).toEqual(["LUMPY"]);
  expect(codes(bootstrap(x.slice(0, 8), mean(), options))).toEqual(["FEW_UNITS"]);
  const thin = bootstrap(x, mean(), { ...options, level: 0.999 });
  expect(thin.diagnostics).toMatchObject([{ code: "FEW_REPLICATES", message: expect.stringContaining("20000") }]);
  const { lower } = bootstrap(x, mean(), options);
  expect(
    codes(
      bootstrap(
        x.map((value) => value - lower),
        mean(),
        options,
      ),
    ),
  ).toEqual(["BORDERLINE"]);
});

test("an interval that gives NaN is reported, not passed on", () => {
  const interval = core.defineInterval({ name: "broken", needs: {}, limit: () => Number.NaN });
  expect(thrown(() => bootstrap(x, mean(), { ...options, interval })).code).toBe("INTERVAL_FAILED");
});

test("selecting quantiles in any order gives what sorting does", () => {
  const values = fc.array(fc.oneof(fc.integer({ min: 0, max: 9 }), fc.double()), {
    minLength: 1,
    maxLength: 2000,
    size: "max",
  });
  const property = fc.property(values, fc.array(fc.nat(), { maxLength: 70, size: "max" }), (numbers, ranks) => {
    const distribution = new Distribution(Float64Array.from([1, ...numbers]));
    const sorted = distribution.values.filter((value) => !Number.isNaN(value)).sort();
    for (const rank of ranks) expect(distribution.at(rank % sorted.length) + 0).toBe(sorted[rank % sorted.length] + 0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
