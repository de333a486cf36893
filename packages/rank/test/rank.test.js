import { auto } from "@redeal/auto";
import { bootstrap, fromWeighted, labelsOf, parseResult } from "@redeal/core";
import { ITEM } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";
import { percentile } from "@redeal/percentile";
import { rank, rankAsync } from "@redeal/rank";
import { formatResult } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { bayesian, cluster, stratified } from "@redeal/schemes";
import { mean, median, sd, together } from "@redeal/statistics";
import { workers } from "@redeal/workers";
import { expect, test } from "vitest";
import { battles, scores, source } from "./helpers.js";

const truth = [0, 0.5, 0.55, 1.5];
const data = scores(source(1), { truth, items: 60 });
const paired = { group: "model", id: "item", seed: 1, resamples: 1999 };
const where = (table, keep) =>
  Object.fromEntries(Object.entries(table).map(([name, cells]) => [name, cells.filter((_, row) => keep(row))]));
const ranges = ({ terms }) => terms.map(({ group, rank, rankLower, rankUpper }) => [group, rank, rankLower, rankUpper]);
const code = (expected, message = /./) =>
  expect.objectContaining({ code: expected, message: expect.stringMatching(message) });

test.each([
  ["one row an item", 1, false, undefined],
  ["repeated samples", 3, false, cluster("item")],
  ["uneven samples", 3, true, cluster("item")],
])("with %s, each score gets the interval that it gets alone", (_, samples, uneven, scheme) => {
  const long = where(scores(source(2), { truth, items: 40, samples }), (row) => !uneven || row % 7 > 0);
  const result = rank(long, mean("score"), paired);
  expect(result).toMatchObject({ kind: "ranking", n: long.score.length, items: 40, scheme: { units: 40 } });
  for (const term of result.terms) {
    const own = where(long, (row) => String(long.model[row]) === term.group);
    const alone = bootstrap(own, mean("score"), { interval: auto(), scheme, seed: 1 });
    expect(term.n).toBe(own.score.length);
    expect(term.estimate).toBeCloseTo(alone.estimate, 12);
    // Unequal clusters bring in the replicates, whose noise in an end is under 2.5 / √1999 standard errors.
    const tolerance = uneven ? (4 * 2.5 * term.standardError) / Math.sqrt(1999) : 1e-9;
    expect(Math.abs(term.lower - alone.lower)).toBeLessThan(tolerance);
  }
});

test.each([undefined, "w"])("uneven samples give one difference as sums and by rows (weight %s)", (weight) => {
  const long = where(scores(source(9), { truth: [0, 1], items: 50, samples: 3 }), (row) => row % 5 > 0);
  long.w = long.score.map((_, row) => 1 + (row % 4));
  const compute = (x) => (w) => x.reduce((sum, v, i) => sum + v * w[i], 0) / w.reduce((a, b) => a + b);
  const plain = fromWeighted({ name: "mean", columns: ["score"], prepare: (x) => ({ compute: compute(x) }) });
  const [a, b] = [mean("score"), plain].map(
    (statistic) => rank(long, statistic, { ...paired, weight, resamples: 9999, pairs: "all" }).pairs[0],
  );
  expect(a.estimate).toBeCloseTo(b.estimate, 12);
  expect(Math.abs((a.upper - a.lower) / (b.upper - b.lower) - 1)).toBeLessThan(4 / Math.sqrt(9999));
});

test("terms come best first, by name and by position, whatever the order of the rows", () => {
  const result = rank(data, mean("score"), paired);
  expect(ranges(result).map((row) => row.slice(1))).toEqual([
    [1, 1, 1],
    [2, 2, 3],
    [3, 2, 3],
    [4, 4, 4],
  ]);
  expect(result.replicates(0)).toEqual(result.replicates("mean[3]"));
  const reversed = Object.fromEntries(Object.entries(data).map(([name, cells]) => [name, cells.toReversed()]));
  expect(rank(reversed, mean("score"), paired)).toEqual(result);
  const lowest = rank(data, mean("score"), { ...paired, lowerIsBetter: true, pairs: "all" });
  expect(ranges(lowest)[0]).toEqual(["0", 1, 1, 1]);
  expect(lowest.pairs[0].upper).toBeLessThanOrEqual(0);
});

test("the difference of two paired groups is Student's interval", () => {
  const two = where(data, (row) => data.model[row] < 2);
  const [pair] = rank(two, mean("score"), { ...paired, resamples: 99_999, pairs: "all" }).pairs;
  const gains = two.score.flatMap((score, row) => (row % 2 ? score - two.score[row - 1] : []));
  const error = Math.sqrt(gains.reduce((sum, gain) => sum + (gain - pair.estimate) ** 2, 0) / 59 / 60);
  const ratio = (pair.upper - pair.estimate) / (error * tQuantile(0.975, 59));
  expect(Math.abs(ratio - 1)).toBeLessThan(4 / Math.sqrt(2 * 99_999));
});

test.each([
  [true, "item"],
  [false, "item"],
  [false, undefined],
])("the ranges count the separated pairs (0/1 %s, id %s)", (binary, id) => {
  const many = scores(source(3), { truth: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9], items: 150, binary });
  const { terms, pairs } = rank(many, mean("score"), { ...paired, id, pairs: "all" });
  expect(pairs).toHaveLength(28);
  expect(new Set(pairs.map(({ separated }) => separated)).size).toBe(2);
  for (const { lower, separated } of pairs) expect(separated ? lower >= 0 : lower <= 0).toBe(true);
  for (const { group, rankLower, rankUpper } of terms) {
    expect(rankLower).toBe(1 + pairs.filter((pair) => pair.separated && pair.baseline === group).length);
    expect(rankUpper).toBe(8 - pairs.filter((pair) => pair.separated && pair.group === group).length);
  }
});

test.each(["item", undefined])("with no spread, few items show nothing and many do (id %s)", (id) => {
  const flat = (items, values) =>
    values.flatMap((score, model) => Array.from({ length: items }, (_, item) => ({ model, item, score })));
  for (const top of [1, 7.5]) {
    const few = rank(flat(2, [top, 0]), mean("score"), { ...paired, id });
    expect(ranges(few)).toEqual([
      ["0", 1, 1, 2],
      ["1", 2, 1, 2],
    ]);
    const many = rank(flat(30, [top, top, 0]), mean("score"), { ...paired, id, pairs: "all" });
    expect(ranges(many)).toEqual([
      ["0", 1, 1, 2],
      ["1", 1, 1, 2],
      ["2", 3, 3, 3],
    ]);
    if (top === 1) expect(many.pairs[0].upper).toBeGreaterThan(0.05);
  }
});

test("clusters and strata hold whole items", () => {
  const long = scores(source(4), { truth, items: 40, samples: 2 });
  const topics = { ...long, topic: long.item.map((item) => item % 10) };
  expect(rank(topics, mean("score"), { ...paired, scheme: cluster("topic") }).scheme.units).toBe(10);
  expect(rank(topics, mean("score"), { ...paired, scheme: stratified("topic") }).scheme).toMatchObject({
    units: 40,
    strata: 10,
  });
  const split = { ...long, topic: long.item.map((_, row) => row % 3) };
  expect(() => rank(split, mean("score"), { ...paired, scheme: cluster("topic") })).toThrow(
    code("SPLIT_ITEM", /item "0"/),
  );
  expect(() => rank(long, mean("score"), { ...paired, scheme: bayesian() })).toThrow(code("UNSUPPORTED"));
});

test("a few large clusters can show an order among many models", () => {
  const long = scores(source(8), { truth: [0.1, 0.3, 0.5, 0.7, 0.9], items: 1200, binary: true });
  const topics = { ...long, topic: long.item.map((item) => item % 6) };
  expect(ranges(rank(topics, mean("score"), { ...paired, scheme: cluster("topic") }))[0]).toEqual(["4", 1, 1, 1]);
});

test("a statistic finds the items in its table, however the data lies", () => {
  const base = fromWeighted({ name: "one", columns: ["score"], prepare: (x) => ({ compute: (w) => w[0] + x[0] }) });
  for (const uneven of [false, true]) {
    const seen = [];
    const prepare = (table, context) => seen.push(labelsOf(table, ITEM).levels.length) && base.prepare(table, context);
    const long = where(scores(source(5), { truth, items: 12, samples: 2 }), (row) => !uneven || row > 0);
    rank(long, { ...base, prepare }, { ...paired, interval: percentile(), resamples: 99 });
    expect(new Set(seen)).toEqual(new Set([12]));
  }
});

test("interval, extend, JSON and workers keep the ranking", async () => {
  const options = { ...paired, pairs: "all" };
  const result = rank(data, median("score"), options);
  expect(rank(data, median("score"), { ...options, resamples: 999 }).extend(1999)).toEqual(result);
  expect(result.interval({ level: 0.5 })).toEqual(rank(data, median("score"), { ...options, level: 0.5 }));
  expect(ranges(result.interval(percentile()))).toEqual(ranges(result));
  expect(parseResult(JSON.stringify(result))).toEqual({ ...result });
  const executor = workers({ threads: 2 });
  try {
    const long = scores(source(6), { truth, items: 30, samples: 2 });
    expect(await rankAsync(long, mean("score"), { ...options, executor })).toEqual(rank(long, mean("score"), options));
    const uneven = where(long, (row) => row % 7 > 0);
    expect(await rankAsync(uneven, mean("score"), { ...options, executor })).toEqual(
      rank(uneven, mean("score"), options),
    );
    for (const count of [60, 12_000]) {
      const votes = battles(source(7), { truth: [900, 1000, 1300], count });
      const asked = { battles: ["a", "b", "winner"], seed: 1, resamples: 499 };
      expect(await rankAsync(votes, undefined, { ...asked, executor })).toEqual(rank(votes, asked));
    }
  } finally {
    await executor.close();
  }
});

test("every format shows the ranks, and names stay text", () => {
  const named = { ...data, model: data.model.map((k) => ["=a", "b|c", "d", "<e>"][k]) };
  const result = rank(named, mean("score"), { ...paired, pairs: "all" });
  expect(formatResult(result)).toMatch(/<e> is the best of the 4\./);
  expect(formatResult(result, { format: "markdown" })).toMatch(/\| b\\\|c +\| +[23] \| 2 to 3 /);
  const csv = formatResult(result, { format: "csv" }).trim().split("\n");
  expect([csv.length, csv[4].slice(0, 10)]).toEqual([11, "'=a,4,4,4,"]);
  expect(plotSvg(parseResult(JSON.stringify(result)))).toContain("rank 2 to 3");
  expect(reportHtml(result)).not.toContain("<e>");
});

test("bad input is refused with its cause", () => {
  const refusal = (table, options, statistic = mean("score")) => expect(() => rank(table, statistic, options));
  refusal(
    where(data, (row) => row !== 9),
    paired,
  ).toThrow(code("UNMATCHED_ID", /"1" lacks 1 id: "2"/));
  refusal(
    where(data, (row) => row % 4 === 0),
    paired,
  ).toThrow(code("TOO_FEW_GROUPS"));
  refusal(
    where(data, (row) => row % 4 > 0 || row === 0),
    { group: "model" },
  ).toThrow(code("TOO_FEW_ROWS", /In "0"/));
  refusal(data, paired, together([mean("score"), sd("score")])).toThrow(code("INVALID_STATISTIC", /one number/));
  for (const options of [undefined, {}, { ...paired, id: "model" }, { ...paired, pairs: true }, { ...paired, by: "x" }])
    refusal(data, options).toThrow(code("INVALID_OPTION"));
});
