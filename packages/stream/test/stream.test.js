import { auto } from "@redeal/auto";
import { bca } from "@redeal/bca";
import { bootstrap, centre, fromSums, Random } from "@redeal/core";
import { keyOf, readColumns, sourceOf } from "@redeal/core/engine";
import { readBatches } from "@redeal/io";
import { percentile } from "@redeal/percentile";
import { cluster } from "@redeal/schemes";
import * as s from "@redeal/statistics";
import { bootstrapStream } from "@redeal/stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dataset, fixturePath, gap } from "../../tooling/fixtures.js";

const options = { seed: 1, resamples: 199 };
const draws = (seed, n, law = "exponentials") => new Random(keyOf(seed)).fill(new Float64Array(n), law);
const n = 40_000;
const x = draws(1, n);
const data = { x, y: draws(2, n).map((noise, i) => noise + x[i]), user: x.map((_, i) => i % 25_000) };

async function* cut(columns, sizes) {
  const rows = Object.values(columns)[0].length;
  for (let at = 0, k = 0; at < rows; at += sizes[k++ % sizes.length]) {
    const end = at + sizes[k % sizes.length];
    yield Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column.slice(at, end)]));
  }
}

const rowsOf = (columns) =>
  Array.from(Object.values(columns)[0], (_, i) =>
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[i]])),
  );
const failure = (...args) => bootstrapStream(...args).then(null, (error) => error);
const estimateOf = (columns, statistic) =>
  bootstrap(columns, statistic, { interval: percentile(), resamples: 20 }).estimate;

test("a short stream gives what bootstrap gives", async () => {
  const short = Array.from(x.subarray(0, 30));
  const streamed = await bootstrapStream(short, s.variance(), options);
  const held = bootstrap(short, s.variance(), { ...options, interval: auto() });
  expect(Object.keys(streamed)).toEqual(Object.keys(held));
  expect(streamed.terms[0].method).toBe(held.terms[0].method);
  for (const field of ["estimate", "lower", "upper", "n"])
    expect(gap(streamed[field], held[field])).toBeLessThan(1e-10);
});

test.each(["buckets", "poisson"])("with %s, the bits do not depend on the batches", async (weights) => {
  const run = (items) => bootstrapStream(items, s.pearson("x", "y"), { ...options, resamples: 49, weights });
  const whole = await run([data]);
  expect(await run(rowsOf(data))).toEqual(whole);
  expect(await run([[], rowsOf(data)])).toEqual(whole);
  const sizes = fc.array(fc.integer({ min: 1, max: 20_000 }), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(sizes, async (each) => {
    expect(await run(cut(data, each))).toEqual(whole);
  });
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

test.each([
  ["buckets", 8],
  ["buckets", 25_000],
  ["poisson", 500],
])("with %s, the rows of %i clusters may come in any order", async (weights, count) => {
  const rows = rowsOf({ x, user: Array.from(x, (_, i) => `user ${i % count}`) });
  const [forward, backward] = await Promise.all(
    [rows, rows.toReversed()].map((items) =>
      bootstrapStream(items, s.mean(), { ...options, weights, cluster: "user" }),
    ),
  );
  const other = backward.replicates();
  for (const [b, value] of forward.replicates().entries()) expect(gap(value, other[b])).toBeLessThan(1e-10);
  expect(forward.scheme.shared).toBe(count > 16_384);
});

const RESAMPLES = 1999;
/** Four standard errors of a standard error, from the resamples and from sharing buckets. */
const SPREAD = 4 * Math.sqrt(1 / (2 * RESAMPLES) + 1 / (2 * 10_000));
const errorOf = async (columns, statistic, more) =>
  (await bootstrapStream([columns], statistic, { seed: 1, resamples: RESAMPLES, ...more })).terms[0].standardError;

test.each(["buckets", "poisson"])(
  "with %s, standard errors are right for sorted and clustered rows",
  async (weights) => {
    const ideal = estimateOf(x, s.sd()) / Math.sqrt(n);
    expect(Math.abs((await errorOf(x.toSorted(), s.mean(), { weights })) / ideal - 1)).toBeLessThan(SPREAD);
    // Each cluster is one value three times over, so it is worth one row.
    const copies = { x: [...x, ...x, ...x], id: [...x.keys(), ...x.keys(), ...x.keys()] };
    expect(Math.abs((await errorOf(copies, s.mean(), { weights, cluster: "id" })) / ideal - 1)).toBeLessThan(SPREAD);
  },
);

test("a total is of a fixed number of rows, unless the weights are Poisson", async () => {
  const values = x.map((value) => value + 100);
  const fixed = estimateOf(values, s.sd()) * Math.sqrt(n);
  expect(Math.abs((await errorOf(values, s.sum())) / fixed - 1)).toBeLessThan(SPREAD);
  const free = Math.sqrt(values.reduce((total, value) => total + value * value, 0));
  expect(Math.abs((await errorOf(values, s.sum(), { weights: "poisson" })) / free - 1)).toBeLessThan(SPREAD);
});

test.each([
  ["an offset", (value) => value + 1e12],
  ["a constant start and a tiny scale", (value, i) => (i < 20_000 ? 0 : value * 1e-150)],
  ["a constant start and a huge scale", (value, i) => (i < 20_000 ? 0 : value * 1e150)],
])("a standard deviation keeps its digits under %s", async (_, change) => {
  const values = x.map(change);
  const { estimate, lower, upper } = await bootstrapStream([values], s.sd(), options);
  expect(Math.abs(estimate / estimateOf(values, s.sd()) - 1)).toBeLessThan(1e-10);
  expect(lower / estimate).toBeGreaterThan(0.95);
  expect([lower < estimate, estimate < upper]).toEqual([true, true]);
});

test("sums that overflow are refused", async () => {
  expect((await failure([new Float64Array(n), x.map((value) => value * 1e200)], s.sd(), options)).code).toBe(
    "NOT_FINITE",
  );
});

test("traits hold for the whole stream, not just its start", async () => {
  const rare = x.map((_, i) => (i > n - 4 ? 1 : 0));
  const [streamed] = (await bootstrapStream([rare], s.mean(), options)).terms;
  const [held] = bootstrap(rare, s.mean(), { ...options, interval: auto() }).terms;
  expect([streamed.method, streamed.lower, streamed.upper]).toEqual([held.method, held.lower, held.upper]);
  const later = await bootstrapStream([rare, x.map((value) => value + 9)], s.mean(), options);
  expect(later.lower).toBeGreaterThan(4);
});

test("a class may first appear late, but must appear", async () => {
  const truth = Array.from(x, (_, i) => (i < 30_000 ? "ham" : "spam"));
  const labels = { guess: Array.from(x, (value) => (value > 1 ? "spam" : "ham")), truth };
  const f1 = (positive) => s.f1("guess", "truth", { positive });
  expect((await bootstrapStream([labels], f1("spam"), options)).estimate).toBeCloseTo(
    estimateOf(labels, f1("spam")),
    12,
  );
  expect((await failure([labels], f1("spma"), options)).code).toBe("UNKNOWN_LABEL");
  const effect = s.cohensD("x", "truth", { baseline: "spam" });
  expect((await bootstrapStream([{ x, truth }], effect, options)).estimate).toBeCloseTo(
    estimateOf({ x, truth }, effect),
    12,
  );
  expect((await failure([{ x, truth }], s.cohensD(), options)).message).toMatch(/baseline/);
});

test("combined statistics and one's own sums stream, unless they centre with no way to go on", async () => {
  const combine = (sums, weight) => sums[0] / weight;
  const meanSquare = fromSums({
    name: "meanSquare",
    columns: ["x"],
    prepare: (v) => ({ features: [v.map((a) => a * a)], combine }),
  });
  const derived = s.derive([s.sd("x"), s.mean("y")], ([a, b]) => a / b);
  for (const statistic of [meanSquare, derived]) {
    expect(gap((await bootstrapStream([data], statistic, options)).estimate, estimateOf(data, statistic))).toBeLessThan(
      1e-12,
    );
  }
  const centred = fromSums({ name: "centred", prepare: (v) => ({ features: [centre(v).values], combine }) });
  const counting = fromSums({
    name: "counting",
    prepare: (v) => ({ features: [v], combine: (sums) => sums[0] / v.length }),
  });
  for (const statistic of [centred, counting, s.median(), (v) => v[0]]) {
    expect((await failure([x], statistic, options)).code).toBe("NOT_STREAMABLE");
  }
});

test("it reads the batches of a file, and tables with coded labels", async () => {
  const batches = readBatches(fixturePath("diabetes.csv"), { columns: ["bmi"] });
  const expected = estimateOf(dataset("diabetes"), s.variance("bmi"));
  expect(gap((await bootstrapStream(batches, s.variance(), options)).estimate, expected)).toBeLessThan(1e-12);
  const source = sourceOf({ x: [1, 2, 6], id: ["a", "b", "a"] });
  const { table } = readColumns(source, source.names, "error");
  const result = await bootstrapStream([table, { x: 3, id: "b" }], s.mean(), { ...options, cluster: "id" });
  expect([result.estimate, result.scheme.units]).toEqual([3, 2]);
});

test("missing values are an error at their place in the stream, or are dropped and counted", async () => {
  const gappy = Array.from(x, (value, i) => (i >= 17_000 && i < 39_999 ? null : value));
  expect(await failure(gappy, s.mean(), options)).toMatchObject({
    code: "MISSING_VALUE",
    message: expect.stringMatching(/index 17000/),
  });
  const result = await bootstrapStream([null, ...gappy], s.mean(), { ...options, missing: "drop" });
  for (const each of [result, result.interval(bca())]) {
    expect([each.n, each.dropped, each.diagnostics[0].code]).toEqual([17_001, 23_000, "DROPPED_ROWS"]);
  }
  const sparse = await bootstrapStream([{ y: 1 }, { x: 1 }, { x: 3 }, {}], s.mean("x"), {
    ...options,
    missing: "drop",
  });
  expect([sparse.estimate, sparse.dropped]).toEqual([2, 2]);
});

test("a result can be extended, unless its weights are gone", async () => {
  const run = (more) => bootstrapStream([x], s.mean(), { ...options, ...more });
  expect((await run()).extend(399)).toEqual(await run({ resamples: 399 }));
  const weighted = await run({ weights: "poisson" });
  expect(() => weighted.extend(399)).toThrow(/Read the stream again/);
});

test("it reports progress, and an abort closes the source", async () => {
  const controller = new AbortController();
  const seen = [];
  let closed;
  const finished = new Promise((resolve) => {
    closed = resolve;
  });
  function* endless() {
    try {
      for (;;) yield x;
    } finally {
      closed();
    }
  }
  const onProgress = (progress) => seen.push(progress) === 3 && controller.abort(new Error("enough"));
  expect((await failure(endless(), s.mean(), { signal: controller.signal, onProgress })).message).toBe("enough");
  expect(seen[2]).toEqual({ pass: "rows", done: 3 * 16_384, total: Number.POSITIVE_INFINITY });
  await finished;
});

test("an abort does not wait for a silent source", async () => {
  const silent = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  expect((await failure(silent, s.mean(), { signal: AbortSignal.timeout(5) })).name).toBe("TimeoutError");
});

test.each([
  ["no rows", [], {}, "EMPTY_DATA"],
  ["one row", [{ x: 1 }], {}, "TOO_FEW_ROWS"],
  ["one cluster", [{ x: [1, 2], id: [7, 7] }], { cluster: "id" }, "TOO_FEW_UNITS"],
  ["an unknown cluster column", [{ x: [1, 2], id: [7, 8] }], { cluster: "ids" }, "UNKNOWN_COLUMN"],
  ["a ragged batch", [{ x: [1, 2], id: [7] }], { cluster: "id" }, "UNEQUAL_COLUMNS"],
  ["text", [{ x }, { x: ["1"] }], {}, "NOT_NUMERIC"],
  ["bytes", [Buffer.from("1,2")], {}, "INVALID_DATA"],
  ["an object that is not iterable", { x }, {}, "INVALID_DATA"],
])("a stream with %s is refused", async (_, items, more, code) => {
  expect((await failure(items, s.mean("x"), more)).code).toBe(code);
});

test.each([{ level: 95 }, { resamples: 1 }, { weights: "x" }, { scheme: cluster("id") }, { interval: bca }])(
  "the option %o is refused before anything is read",
  async (bad) => {
    const items = [1, 2, 3].values();
    expect((await failure(items, s.mean(), bad)).code).toMatch(/^INVALID/);
    expect([...items]).toEqual([1, 2, 3]);
  },
);

test("the default covers a mean of 8 unequal clusters, which the percentile interval does not", async () => {
  const trials = 500;
  const hits = [0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const random = new Random(keyOf(trial));
    const noise = () => random.next() + random.next() + random.next() - 1.5;
    const batches = Array.from({ length: 8 }, (_, id) => {
      const [effect, size] = [noise(), 5 + random.integer(46)];
      return { x: Array.from({ length: size }, () => effect + noise()), id: Array(size).fill(id) };
    });
    const result = await bootstrapStream(batches, s.mean(), { cluster: "id", seed: trial, resamples: 399 });
    for (const [k, { terms }] of [result, result.interval(percentile())].entries()) hits[k] += terms[0].crossesZero;
  }
  const bound = 0.95 - 3 * Math.sqrt((0.95 * 0.05) / trials);
  expect(hits[0] / trials).toBeGreaterThan(bound);
  expect(hits[1] / trials).toBeLessThan(bound);
});
