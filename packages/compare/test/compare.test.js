import { auto } from "@redeal/auto";
import { basic } from "@redeal/basic";
import { bca } from "@redeal/bca";
import { bootstrapBy, bootstrapByAsync, compare, compareAsync, simultaneous, verdict } from "@redeal/compare";
import { bootstrap, fromFunction, replay } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { bayesian, blocks, cluster, parametric, poisson, stratified } from "@redeal/schemes";
import { auc, mean, median, quantile, together, variance } from "@redeal/statistics";
import { studentized } from "@redeal/studentized";
import { workers } from "@redeal/workers";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { gap, hardCase, reference, thrown } from "../../tooling/fixtures.js";
import { average, codesOf, events, repeat, source } from "./helpers.js";

const random = source(1);
const [a, b, c] = [30, 45, 20].map((n, k) => repeat(n, () => 1 + k + random.exponential()));
const quick = { resamples: 299, seed: 1 };
const long = (groups) => Object.entries(groups).flatMap(([g, values]) => values.map((x) => ({ g, x })));
const ends = ({ estimate, lower, upper }) => [estimate, lower, upper];
const expectClose = (actual, expected, most = 1e-9) => {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(gap(actual[i], value)).toBeLessThan(most);
};

describe("reference values", () => {
  const { data, resamples, estimate, replicates, scipy } = reference("intervals").cases.find(
    ({ design }) => design === "independent",
  );
  // The baseline's rows come first.
  const listed = resamples.b.map((rows, r) => [...rows, ...resamples.a[r].map((row) => row + data.b.length)]);
  const rows = long({ other: data.a, base: data.b });

  test.each([mean("x"), average])("the two-sample case matches SciPy to 1e-9", (statistic) => {
    const options = {
      group: "g",
      scheme: replay(listed, stratified("g")),
      resamples: listed.length,
      interval: percentile(),
    };
    const result = compare(rows, statistic, options);
    expectClose(
      [result.estimate, result.terms[0].standardError, ...result.replicates()],
      [estimate, scipy.standardError, ...replicates],
    );
    for (const { method, level, alternative, lower, upper } of scipy.intervals) {
      const found = result.interval({ percentile, basic, bca }[method](), { level, alternative });
      expect(lower === null ? found.lower === -Infinity : gap(found.lower, lower) < 1e-9).toBe(true);
      expect(upper === null ? found.upper === Infinity : gap(found.upper, upper) < 1e-9).toBe(true);
    }
  });

  test("BCa of samples of 7 and 4 is the exact interval, in either order", () => {
    const { input, expected } = hardCase("multi-sample-bca");
    const options = { interval: bca(), resamples: 200_000, seed: 1 };
    const [forward, back] = [
      compare([input.b, input.a], mean(), options),
      compare([input.a, input.b], mean(), options),
    ];
    // Replicates lie on multiples of 1/28.
    const slack = (result, end) => 4 * result.terms[0].monteCarloError[end] + 1 / 28;
    expect(forward.estimate).toBeCloseTo(expected.estimate, 12);
    expect(Math.abs(forward.lower - expected.exact_interval[0])).toBeLessThan(slack(forward, "lower"));
    expect(Math.abs(forward.upper - expected.exact_interval[1])).toBeLessThan(slack(forward, "upper"));
    expect(Math.abs(back.upper + expected.exact_interval[0])).toBeLessThan(slack(back, "upper"));
    expect(Math.abs(back.lower + expected.exact_interval[1])).toBeLessThan(slack(back, "lower"));
  });
});

describe("independent groups", () => {
  test("the baseline is the first level, and each group's own estimate and size are reported", () => {
    const result = compare(long({ treated: b, Control: a }), mean(), { group: "g", ...quick });
    expect(result).toMatchObject({ baseline: "Control", paired: false, n: 75, contrast: "difference", nullValue: 0 });
    expect(result.groups.map(({ group, n }) => [group, n])).toEqual([
      ["Control", 30],
      ["treated", 45],
    ]);
    const [term] = result.terms;
    expect(term.term).toBe("treated - Control");
    expectClose(
      [term.baselineEstimate, term.groupEstimate, term.estimate],
      [average(a), average(b), average(b) - average(a)],
    );
    expect(ends(compare([a, b], mean(), quick))).toEqual(ends(result));
    expect(compare(long({ treated: b, Control: a }), mean(), { group: "g", baseline: "treated" }).estimate).toBeCloseTo(
      -term.estimate,
      12,
    );
  });

  test("samples of one length are not paired unless asked", () => {
    const shifted = a.map((x, i) => x + 0.1 + (i % 2) / 100);
    expect(compare([a, shifted], mean(), quick).terms[0].crossesZero).toBe(true);
    expect(compare([a, shifted], mean(), { ...quick, paired: true }).terms[0].crossesZero).toBe(false);
  });

  test.each(["difference", "ratio", "lift"])(
    "a %s is the same from sums, with their gradient, as from a function",
    (contrast) => {
      const options = { ...quick, contrast, interval: bca() };
      const [fast, plain] = [mean(), average].map((statistic) => compare([a, b], statistic, options));
      expectClose([...fast.replicates(), ...ends(fast)], [...plain.replicates(), ...ends(plain)]);
      const standardError = ([x]) => Math.sqrt(average(x.map((v) => (v - average(x)) ** 2)) / (x.length - 1));
      const supplied = fromFunction({ compute: ([x]) => average(x), standardError });
      const by = (statistic, method) =>
        ends(compare([a, b], statistic, { ...options, interval: studentized({ standardError: method }) }));
      expectClose(by(mean(), "delta"), by(supplied, "supplied"));
    },
  );

  test("quick deletions of a median are those of computing it afresh", () => {
    const middle = (x) => (x.sort()[(x.length - 1) >> 1] + x[x.length >> 1]) / 2;
    const options = { ...quick, group: "arm", scheme: cluster("user"), interval: bca() };
    const rows = events(source(2), 12);
    expectClose(ends(compare(rows, median(), options)), ends(compare(rows, middle, options)));
  });

  test("a rank statistic is prepared once for each side of a pair, whatever the number of resamples", () => {
    const prepare = vi.fn(median().prepare);
    compare([a, b, c], { ...median(), prepare }, quick);
    expect(prepare).toHaveBeenCalledTimes(4);
  });

  test("a third group changes nothing in the comparison of the other two", () => {
    const all = compare([a, b, c], together({ mean: mean(), median: median() }), quick);
    expect(all.terms.map(({ term }) => term)).toEqual(["mean: B - A", "median: B - A", "mean: C - A", "median: C - A"]);
    const alone = compare([a, c], together({ mean: mean(), median: median() }), { ...quick, names: ["A", "C"] });
    expect(all.terms.slice(2)).toEqual(alone.terms);
    expect(all.replicates("mean: C - A")).toEqual(alone.replicates(0));
    expect(thrown(() => all.lower).code).toBe("TERM_REQUIRED");
    expect(thrown(() => all.pValue(0, "mean: D - A")).code).toBe("UNKNOWN_TERM");
  });

  test("the interval follows a shift or a change of scale", () => {
    const plain = ends(compare([a, b], mean(), quick));
    const changed = (change) => ends(compare([a.map(change), b.map(change)], mean(), quick));
    expectClose(
      changed((x) => x + 1e8),
      plain,
      1e-6,
    );
    for (const scale of [1e-150, 1e150])
      expectClose(
        changed((x) => x * scale).map((end) => end / scale),
        plain,
      );
  });

  test("dropped rows are counted, and a group of booleans can be named as one", () => {
    const rows = [
      ...long({ a, b }).map(({ g, x }) => ({ on: g === "b", x })),
      { on: null, x: 1 },
      { on: true, x: null },
    ];
    const result = compare(rows, mean(), { ...quick, group: "on", baseline: true, missing: "drop" });
    expect(result).toMatchObject({ baseline: "1", n: 75, dropped: 2 });
    expect(codesOf(result)).toContain("DROPPED_ROWS");
  });

  test.each([
    ["INVALID_OPTION", /Say what to compare/, long({ a, b }), {}],
    ["INVALID_OPTION", /Say what to compare/, { a, b: a }, {}],
    ["INVALID_OPTION", /Did you mean "group"/, long({ a, b }), { groups: "g" }],
    ["INVALID_OPTION", /cannot go with/, long({ a, b }), { group: "g", paired: true }],
    ["INVALID_OPTION", /2 different strings/, [a, b], { names: ["x", "x"] }],
    ["INVALID_OPTION", /contrast/, [a, b], { contrast: "odds" }],
    ["TOO_FEW_GROUPS", /only "a"/, long({ a }), { group: "g" }],
    ["TOO_FEW_ROWS", /Group "b"/, long({ a, b: [1] }), { group: "g" }],
    ["UNKNOWN_GROUP", /Did you mean "control"/, long({ control: a, b }), { group: "g", baseline: "contrl" }],
    ["MISSING_VALUE", /In "B".*index 1/, [a, [1, null, 2]], {}],
    ["ZERO_BASELINE", /"A"/, [[0, 0, 0], b], { contrast: "lift" }],
    ["TOO_FEW_UNITS", /In "a".*cluster/, long({ a, b }), { group: "g", scheme: cluster("g") }],
  ])("%s: %s", (code, message, data, options) => {
    expect(thrown(() => compare(data, mean(), options))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });
});

describe("schemes", () => {
  const rows = repeat(160, (i) => ({ x: 1 + random.exponential(), g: i < 60 ? "a" : "b", user: i >> 2, half: i % 2 }));
  const types = ["circular", "moving", "stationary"].map((type) => blocks({ length: 7, type }));

  test.each([
    stratified("half"),
    cluster("user"),
    ...types,
    bayesian({ cluster: "user" }),
    poisson(),
    parametric("gamma"),
  ])("under $name, the groups' variances add up", (scheme) => {
    const options = { scheme, resamples: 4000, seed: 1, interval: percentile() };
    for (const statistic of [mean("x"), median("x")]) {
      const alone = bootstrapBy(rows, statistic, { ...options, by: "g", seed: 2 }).terms;
      const [both] = compare(rows, statistic, { ...options, group: "g" }).terms;
      // Four standard errors of a ratio of two standard deviations, allowing a kurtosis of 5.
      const expected = Math.hypot(alone[0].standardError, alone[1].standardError);
      expect(Math.abs(both.standardError / expected - 1)).toBeLessThan(4 * Math.sqrt(2 / 4000));
    }
    if (scheme.name === "bayesian" || scheme.name === "poisson") return;
    const nested = compare(rows, mean("x"), {
      ...quick,
      scheme,
      group: "g",
      interval: studentized({ standardError: "nested", inner: 20 }),
    });
    const plain = compare(rows, mean("x"), { ...options, group: "g" });
    expect(Math.abs(Math.log((nested.upper - nested.lower) / (plain.upper - plain.lower)))).toBeLessThan(0.4);
  });

  test("clusters that span the groups are drawn whole, so what they share cancels", () => {
    const spanning = repeat(200, (i) => ({
      user: i % 10,
      g: i < 100 ? "a" : "b",
      x: 100 * (i % 10) + random.normal(),
    }));
    const result = compare(spanning, mean(), { ...quick, group: "g", scheme: cluster("user") });
    expect(result.scheme).toMatchObject({ units: 10, resampled: "across groups" });
    expect(result.terms[0].standardError).toBeLessThan(0.3);
  });

  test("a resample that misses a group is counted as failed, and the function never sees it", () => {
    const sparse = repeat(24, (i) => ({ user: i % 6, g: i < 2 ? "b" : "a", x: i }));
    const strict = (x) => (x.length > 0 ? average(x) : expect.unreachable());
    const [fast, plain] = [mean(), strict].map((statistic) =>
      compare(sparse, statistic, { ...quick, group: "g", scheme: cluster("user"), interval: percentile() }),
    );
    expect(fast.terms[0].failed).toBeGreaterThan(0);
    expect(plain.terms[0].failed).toBe(fast.terms[0].failed);
  });
});

describe("pairs", () => {
  const after = a.map((x) => x + random.normal());
  const first = a.map((score, i) => ({ id: `q${i}`, topic: i % 6, score }));
  const second = after.map((score, i) => ({ id: `q${i}`, topic: i % 6, score }));
  const byId = (sets, options) => compare(sets, mean("score"), { ...quick, id: "id", ...options });

  test("a paired difference of means is the mean of the differences", () => {
    const options = { ...quick, interval: studentized() };
    const result = compare({ before: a, after }, mean(), { ...options, paired: ["before", "after"] });
    expect([result.terms[0].term, result.paired, result.n]).toEqual(["after - before", true, 30]);
    expectClose(
      ends(result),
      ends(
        bootstrap(
          after.map((x, i) => x - a[i]),
          mean(),
          options,
        ),
      ),
    );
  });

  test("the order of the second data set does not matter", () => {
    const scheme = cluster("topic");
    const expected = ends(
      compare({ a, after, topic: first.map(({ topic }) => topic) }, mean(), {
        ...quick,
        scheme,
        paired: ["a", "after"],
      }),
    );
    fc.assert(
      fc.property(fc.shuffledSubarray(second, { minLength: 30 }), (shuffled) => {
        expect(ends(byId([first, shuffled], { scheme }))).toEqual(expected);
      }),
      { seed: 1, numRuns: 10 },
    );
    expect(ends(byId([first, second.map(({ id, score }) => ({ id, score }))], { scheme }))).toEqual(expected);
  });

  test("sets of columns serve a statistic that reads several", () => {
    const data = { one: a, two: after, label: a.map((x, i) => Number(x + (i % 3) > 3)) };
    const own = (score) => bootstrap(data, auc(score, "label"), { ...quick, interval: percentile() }).estimate;
    for (const [statistic, paired] of [
      [
        auc(),
        [
          ["one", "label"],
          ["two", "label"],
        ],
      ],
      [
        auc("one", "label"),
        [
          ["label", "one"],
          ["label", "two"],
        ],
      ],
    ]) {
      const [term] = compare(data, statistic, { ...quick, paired, scheme: stratified("label") }).terms;
      expect([term.term, term.estimate, term.failed]).toEqual(["two - one", own("two") - own("one"), 0]);
    }
  });

  test("a missing value drops its pair", () => {
    const result = byId([first, second.with(3, { ...second[3], score: null })], { missing: "drop" });
    expect([result.n, result.dropped]).toEqual([29, 1]);
    expect(ends(result)).toEqual(ends(byId([first.toSpliced(3, 1), second.toSpliced(3, 1)])));
  });

  test.each([
    ["DUPLICATE_ID", /In "B".*"q2" is at index 2 and again at index 30/, [...second, second[2]]],
    ["UNMATCHED_ID", /"A" lacks 1 id: "z"\. "B" lacks 1 id: "q0"/, second.with(0, { ...second[0], id: "z" })],
    [
      "CONFLICTING_LABELS",
      /"q4".*"topic" is 4 in "A" but 9 in "B"/,
      second.with(4, { ...second[4], topic: 9 }).toReversed(),
    ],
    ["MISSING_VALUE", /In "B".*index 29 of column "score"/, second.with(0, { ...second[0], score: null }).toReversed()],
    ["UNKNOWN_COLUMN", /In "B".*"id"/, second.map(({ score, topic }) => ({ score, topic }))],
  ])("%s names the place", (code, message, other) => {
    expect(thrown(() => byId([first, other], { scheme: cluster("topic") }))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("data sets of different lengths cannot be paired by position", () => {
    expect(thrown(() => compare([a, b], mean(), { paired: true })).code).toBe("UNEQUAL_COLUMNS");
  });
});

describe("rare events and unstable ratios", () => {
  const hits = (k, n) => repeat(n, (i) => Number(i < k));

  test.each([mean(), average])("no events in either group still leaves room for a difference", (statistic) => {
    const result = compare([hits(0, 100), hits(0, 50)], statistic, quick);
    // Each group's own limit is where no events has a chance of 2.5%.
    expectClose(ends(result), [0, 0.025 ** (1 / 100) - 1, 1 - 0.025 ** (1 / 50)]);
    expect(result.terms[0].pValue).toBe(1);
  });

  test("a quantile written as a function gets the built-in one's interval", () => {
    const middle = (x) => (x.sort()[(x.length - 1) >> 1] + x[x.length >> 1]) / 2;
    expectClose(ends(compare([a, b], middle, quick)), ends(compare([a, b], median(), quick)));
  });

  test("a p95 of too few rows has open ends", () => {
    expect(ends(compare([a, b], quantile(0.95), quick)).slice(1)).toEqual([-Infinity, Infinity]);
  });

  test("systems that agree on every item get Tango's interval, ±z² / (n + z²)", () => {
    const half = 1.959963984540054 ** 2 / (50 + 1.959963984540054 ** 2);
    expectClose(ends(compare([hits(30, 50), hits(30, 50)], mean(), { ...quick, paired: true })), [0, -half, half]);
  });

  test("the p-value of paired outcomes is McNemar's", () => {
    // 12 gains and 4 losses: z = 8 / √16.
    const other = repeat(100, (i) => Number(i >= 4 && i < 62));
    expect(compare([hits(50, 100), other], mean(), { ...quick, paired: true }).terms[0].pValue).toBeCloseTo(
      0.0455003,
      6,
    );
  });

  test("a baseline that may change sign opens the default's ends, and puts a named method in doubt", () => {
    const around = a.map((x) => x - average(a) + 0.05);
    for (const contrast of ["ratio", "lift"]) {
      const result = compare([around, b], mean(), { ...quick, contrast });
      // A lift divides by the baseline's size, so it keeps its sign as that passes zero.
      expect([result.lower === -Infinity, result.upper]).toEqual([contrast === "ratio", Infinity]);
      expect(codesOf(result)).toContain("UNSTABLE_RATIO");
      expect(codesOf(result.interval(percentile()))).toContain("UNSTABLE_RATIO");
      expect(codesOf(compare([a, b], mean(), { ...quick, contrast }))).not.toContain("UNSTABLE_RATIO");
    }
  });

  test("negating both groups keeps the ratio, and mirrors the lift", () => {
    const negated = [a, b].map((values) => values.map((x) => -x));
    const both = (contrast) => [[a, b], negated].map((data) => ends(compare(data, median(), { ...quick, contrast })));
    expectClose(...both("ratio"));
    const [[estimate, lower, upper], mirrored] = both("lift");
    expectClose(mirrored, [-estimate, -upper, -lower]);
  });
});

describe("p-values and verdicts", () => {
  test("a p-value is never 0, and is below 1 − level just when the interval excludes no change", () => {
    const cases = fc.record({
      shift: fc.double({ min: -0.9, max: 3, noNaN: true }),
      level: fc.constantFrom(0.8, 0.9, 0.95),
      alternative: fc.constantFrom("two-sided", "less", "greater"),
      contrast: fc.constantFrom("difference", "ratio", "lift"),
    });
    fc.assert(
      fc.property(cases, fc.constantFrom(mean(), median(), variance()), ({ shift, ...options }, statistic) => {
        const result = compare([a, b.map((x) => x - 1 + shift)], statistic, { ...quick, ...options });
        const { pValue } = result.terms[0];
        expect(pValue).toBeGreaterThan(0);
        expect(result.pValue()).toBe(pValue);
        expect(pValue < 1 - options.level).toBe(result.lower > result.nullValue || result.upper < result.nullValue);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("a verdict needs the whole interval beyond the margin", () => {
    const result = compare([a, b], mean(), quick);
    expect([verdict(result), verdict(result, { lowerIsBetter: true })]).toEqual(["better", "worse"]);
    expect([0.99, 1.01].map((share) => verdict(result, { margin: share * result.lower }))).toEqual([
      "better",
      "inconclusive",
    ]);
    expect(verdict(compare([b, a], mean(), { ...quick, contrast: "ratio" }))).toBe("worse");
    const negated = [a, b].map((values) => values.map((x) => -x));
    for (const contrast of ["ratio", "lift"])
      expect(verdict(compare(negated, mean(), { ...quick, contrast }))).toBe("worse");
    const several = compare([b, a, c], mean(), quick);
    expect([verdict(several), verdict(several, { term: "C - A" })]).toEqual(["worse", "better"]);
    expect(thrown(() => verdict(result, { margin: -1 })).code).toBe("INVALID_OPTION");
  });
});

describe("each group alone, and all at once", () => {
  test.each([mean(), median()])("bootstrapBy gives each group the $name that it gets alone", (statistic) => {
    const result = bootstrapBy(long({ b, a }), statistic, { ...quick, by: "g" });
    for (const [k, [group, values]] of Object.entries({ a, b }).entries()) {
      // The resamples are others, and only these two figures are read from them.
      const [{ standardError, bias, ...alone }] = bootstrap(values, statistic, { ...quick, interval: auto() }).terms;
      expect(result.terms[k]).toMatchObject({ ...alone, term: `${statistic.name}[${group}]`, group, n: values.length });
    }
  });

  test("simultaneous intervals cost nothing for copies of a term, and Bonferroni's price over groups", () => {
    const options = { resamples: 4999, seed: 1, interval: percentile() };
    const copies = bootstrap(a, together({ one: mean(), two: mean() }), options);
    expectClose(ends(copies.interval(simultaneous(percentile())).terms[0]), ends(copies.terms[0]), 1e-3);
    const groups = compare([a, b, c], mean(), { ...options, interval: simultaneous(percentile()) });
    expectClose(groups.terms.flatMap(ends), groups.interval(percentile(), { level: 0.975 }).terms.flatMap(ends));
    expect(compare([a, b, c], mean(), options).interval(simultaneous(percentile())).terms).toEqual(groups.terms);
  });
});

describe("the same bits", () => {
  const rows = events(source(3), 30);
  const options = { ...quick, group: "arm", scheme: cluster("user") };

  test("from a longer run", async () => {
    const short = compare(rows, median(), { ...options, resamples: 99 });
    expect(short.extend(299)).toEqual(compare(rows, median(), options));
    expect(await short.extendAsync(299)).toEqual(short.extend(299));
    expect(await short.intervalAsync(bca())).toEqual(short.interval(bca()));
  });

  test("from an asynchronous statistic", async () => {
    const named = { ...options, interval: percentile() };
    const result = await compareAsync(rows, async (x) => average(x), named);
    expect(result.terms).toEqual(compare(rows, (x) => average(x), named).terms);
  });

  test("on workers", async () => {
    const executor = workers({ threads: 2 });
    try {
      for (const statistic of [mean(), median()]) {
        expect(await compareAsync(rows, statistic, { ...options, executor })).toEqual(
          compare(rows, statistic, options),
        );
      }
      const paired = { ...quick, paired: true };
      expect(await compareAsync([a, b.slice(15)], mean(), { ...paired, executor })).toEqual(
        compare([a, b.slice(15)], mean(), paired),
      );
      const by = { ...quick, by: "g", scheme: blocks() };
      expect(await bootstrapByAsync(long({ a, b }), mean(), { ...by, executor })).toEqual(
        bootstrapBy(long({ a, b }), mean(), by),
      );
    } finally {
      executor.close();
    }
  });
});

test("a mean beside a quantile has the replicates that it has alone, under clusters", () => {
  const rows = Array.from({ length: 400 }, (_, i) => ({ x: Math.sin(i) + 2, user: i % 37, arm: (i % 37) % 2 }));
  const options = { group: "arm", scheme: cluster("user"), resamples: 199, seed: 1 };
  const both = together([mean("x"), median("x")]);
  const [alone, beside] = [mean("x"), both].map((statistic) => compare(rows, statistic, options).replicates(0));
  expect(Math.max(...alone.map((value, b) => Math.abs(value - beside[b])))).toBeLessThan(1e-12);
});
