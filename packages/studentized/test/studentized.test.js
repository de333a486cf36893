import { bootstrap, fromFunction, replay } from "@redeal/core";
import { normalQuantile } from "@redeal/distributions";
import { mean, median, pearson, ratio, variance } from "@redeal/statistics";
import { normal, scaleFor, studentized } from "@redeal/studentized";
import { describe, expect, test } from "vitest";
import { dataset, gap, hardCase, reference, thrown } from "../../tooling/fixtures.js";

const statistics = { mean, variance, median, pearson, ratioOfMeans: ratio };
const hours = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const codes = (result) => result.diagnostics.map(({ code }) => code);
const cases = reference("intervals").cases.filter(({ design }) => design !== "independent");

const replayed = ({ data, statistic, columns, resamples }, interval, level) =>
  bootstrap(data, statistics[statistic](...columns), {
    interval,
    level,
    scheme: replay(resamples),
    resamples: resamples.length,
  });

test.each(cases)("the normal interval matches R on the resamples of $id", (found) => {
  const expected = found.r.intervals.filter(({ method }) => method === "norm");
  expect(expected).not.toHaveLength(0);
  for (const { level, lower, upper } of expected) {
    const result = replayed(found, normal(), level);
    expect(Math.max(gap(result.lower, lower), gap(result.upper, upper))).toBeLessThan(1e-9);
  }
});

test.each(cases.filter(({ r }) => r.studentized))(
  "the studentized interval matches R's order statistics for $id",
  (found) => {
    const size = found.resamples.length;
    const fitted = replayed(found, studentized({ standardError: "jackknife", inner: 500, scale: "raw" }));
    // The limit that reads R's rank k, from 1, by type 7.
    const atRank = (k) => fitted.interval({ alternative: "greater", level: (k - 1) / (size - 1) }).lower;
    const byRule = (p) => {
      const k = Math.floor((size + 1) * p + 1e-9);
      if (k <= 1 || k + 1 >= size) return undefined;
      const [z, from, to] = [p, k / (size + 1), (k + 1) / (size + 1)].map(normalQuantile);
      return atRank(k) + ((z - from) / (to - from)) * (atRank(k + 1) - atRank(k));
    };
    const expected = found.r.intervals.filter(
      ({ method, level }) => method === "stud" && byRule((1 - level) / 2) !== undefined,
    );
    expect(expected).not.toHaveLength(0);
    for (const { level, lower, upper } of expected) {
      expect(gap(byRule((1 + level) / 2), lower)).toBeLessThan(1e-9);
      expect(gap(byRule((1 - level) / 2), upper)).toBeLessThan(1e-9);
    }
  },
);

test("for a mean, the delta method, the jackknife and a supplied formula agree", () => {
  const average = (x) => x.reduce((sum, value) => sum + value) / x.length;
  const supplied = fromFunction({
    compute: ([x]) => average(x),
    standardError: ([x]) => Math.sqrt(average(x.map((value) => (value - average(x)) ** 2)) / (x.length - 1)),
  });
  const upper = (statistic, standardError) =>
    bootstrap(hours, statistic, { interval: studentized({ standardError }), seed: 1, resamples: 499 }).upper;
  expect(gap(upper(mean(), "delta"), upper(mean(), "jackknife"))).toBeLessThan(1e-9);
  expect(gap(upper(supplied, "supplied"), upper(supplied, "jackknife"))).toBeLessThan(1e-9);
});

test("a correlation stays in its range on the default scale, and leaves it on the raw one", () => {
  const law = dataset("law");
  const result = bootstrap(law, pearson(...Object.keys(law).slice(-2)), {
    interval: studentized(),
    seed: 1,
    level: 0.999,
  });
  expect(result.lower).toBeGreaterThan(-1);
  expect(result.upper).toBeLessThan(1);
  expect(result.interval(studentized({ scale: "raw" })).lower).toBeLessThan(-1);
});

describe("scaleFor", () => {
  test("is Fisher's z for a correlation, and the log for a variance", () => {
    expect(scaleFor(0.6, [-1, 1]).move(0.1)).toBeCloseTo(Math.tanh(Math.atanh(0.6) + 0.1 / 0.64), 14);
    expect(scaleFor(4, [0, Infinity]).move(-2)).toBeCloseTo(4 * Math.exp(-0.5), 14);
    expect(scaleFor(-4, [-Infinity, 0]).move(2)).toBeCloseTo(-4 * Math.exp(-0.5), 14);
  });
});

test("resamples with no spread open an end, and it says so", () => {
  const result = bootstrap([0, 0, 0, 0, 0, 0, 0, 5], mean(), { interval: studentized(), seed: 1 });
  expect(result.upper).toBe(Infinity);
  expect(codes(result)).toContain("OPEN_END");
});

test.each([studentized, normal])("constant data has no width", (interval) => {
  expect(bootstrap([2, 2, 2], mean(), { interval: interval(), seed: 1 })).toMatchObject({ lower: 2, upper: 2 });
});

test("a median is studentized by nesting, and refused with a flat jackknife", () => {
  const { x } = hardCase("flat-jackknife").input;
  const run = (interval) => bootstrap(x, median(), { interval, seed: 1, resamples: 199 });
  expect(run(studentized()).lower).toBeLessThan(5);
  expect(thrown(() => run(studentized({ standardError: "jackknife" }))).code).toBe("NO_STANDARD_ERROR");
});

test("bad options are refused", () => {
  const makers = [
    () => studentized({ scale: "log" }),
    () => studentized({ iner: 5 }),
    () => normal({ correctBias: 1 }),
  ];
  for (const make of makers) expect(thrown(make).code).toBe("INVALID_OPTION");
});
