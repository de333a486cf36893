import { basic } from "@redeal/basic";
import { bca } from "@redeal/bca";
import { compare } from "@redeal/compare";
import { bootstrap, fromFunction, iid, RedealError } from "@redeal/core";
import { assertCoverage, betweenGroups, coverage, populations, sampleFrom } from "@redeal/coverage";
import { tQuantile } from "@redeal/distributions";
import { percentile } from "@redeal/percentile";
import { blocks, cluster, stratified } from "@redeal/schemes";
import { max, mean, pearson, quantile, variance } from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const study = (options) =>
  coverage({ statistic: mean(), population: "normal", n: 20, interval: percentile(), seed: 1, ...options });
const small = (options) => study({ trials: 40, resamples: 99, ...options });

/** A correct implementation is more than four standard errors off for under 1 seed in 10,000. */
function expectCoverage({ coverage, trials }, expected) {
  expect(Math.abs(coverage - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / trials));
}

function student({ value }, { level }) {
  const n = value.length;
  const centre = value.reduce((sum, x) => sum + x) / n;
  const error = Math.sqrt(value.reduce((sum, x) => sum + (x - centre) ** 2, 0) / (n - 1) / n);
  const half = tQuantile((1 + level) / 2, n - 1) * error;
  return { lower: centre - half, upper: centre + half };
}

describe("the percentile interval", () => {
  test("covers a normal mean at n = 100 about 94.5% of the time", () => {
    expectCoverage(study({ n: 100 }).rows[0], 0.945);
  });

  test("covers the variance of a lognormal at n = 10 about 61% of the time, missing low", () => {
    const [row] = study({ statistic: variance(), population: "lognormal(0,0.5)", n: 10 }).rows;
    expectCoverage(row, 0.61);
    expect(row.truthAbove).toBeGreaterThan(20 * row.truthBelow);
  });

  test("never covers the maximum of a uniform, as 63.7% of replicates are the sample's maximum", () => {
    const [row] = study({ statistic: max(), population: "uniform", n: 40 }).rows;
    expect(row).toMatchObject({ coverage: 0, truth: 1, truthBelow: 0, truthAbove: 2000, refused: 0 });

    const result = bootstrap(sampleFrom(populations.uniform(), 40, 1), max(), { interval: percentile(), seed: 1 });
    const share = result.replicates().filter((value) => value === result.estimate).length / result.resamples;
    expectCoverage({ coverage: share, trials: result.resamples }, 1 - (39 / 40) ** 40);
  });

  test("is mended by more data, and barely by more resamples", () => {
    const design = { statistic: variance(), population: "lognormal(0,0.5)", trials: 500 };
    const [few, many] = study({ ...design, n: 10, resamples: [199, 1999] }).rows;
    const [large] = study({ ...design, n: 300, resamples: 199 }).rows;
    expect(Math.abs(many.coverage - few.coverage)).toBeLessThan(2 * few.standardError);
    expect(large.coverage - few.coverage).toBeGreaterThan(4 * Math.hypot(few.standardError, large.standardError));
  });

  test("fails on dependent rows unless the scheme knows of them", () => {
    const design = { trials: 400, resamples: 199 };
    const [rows, whole] = study({
      ...design,
      population: "clustered",
      n: 30,
      scheme: [iid(), cluster("cluster")],
    }).rows;
    expect(rows.coverage).toBeLessThan(0.6);
    expect(whole.coverage).toBeGreaterThan(0.88);
    // The variance is (1 + φ) / (1 − φ) = 3 times what independence gives, and P(|Z| < 1.96 / √3) = 0.742.
    const [naive, blocked] = study({ ...design, population: "ar1(0.5)", n: 200, scheme: [iid(), blocks()] }).rows;
    expectCoverage(naive, 0.742);
    expect(blocked.coverage).toBeGreaterThan(naive.coverage + 0.08);
  });
});

describe("a method that is a function", () => {
  test.each([0.9, 0.5])("Student's exact interval covers at its level of %d", (level) => {
    const [row] = study({ n: 5, interval: student, level, trials: 4000 }).rows;
    expect(row.method).toBe("student");
    expectCoverage(row, level);
    expectCoverage({ coverage: row.truthBelow / 4000, trials: 4000 }, (1 - level) / 2);
  });

  test("can be a comparison, which does as the same interval on betweenGroups does", () => {
    const compared = (sample, options) =>
      compare(sample, mean(), { group: "group", interval: percentile(), ...options });
    const [called, direct] = study({
      statistic: betweenGroups(mean()),
      population: "twoGroups(exponential,gamma(2),2.25)",
      scheme: stratified("group"),
      interval: [compared, percentile()],
      trials: 200,
      resamples: 199,
    }).rows;
    expect(called.truth).toBe(1);
    expectCoverage(called, 0.94);
    expect(called.medianWidth / direct.medianWidth).toBeCloseTo(1, 1);
  });

  test("cannot change the sample that the other methods see", () => {
    const vandal = ({ value }) => ({ lower: value.fill(0)[0], upper: 0 });
    expect(small({ interval: [vandal, percentile()] }).rows[1]).toEqual(small().rows[0]);
  });
});

describe("a grid", () => {
  test("has a row for each combination, and each equals the study of it alone", () => {
    const { rows } = small({
      statistic: [mean(), variance()],
      population: ["normal", populations.exponential()],
      n: [10, 15],
      interval: [percentile(), bca()],
      resamples: [199, 99],
    });
    expect(rows).toHaveLength(32);
    const alone = small({ statistic: variance(), population: "exponential", n: 15, interval: bca(), resamples: 199 });
    expect(rows.at(-1)).toEqual(alone.rows[0]);
    expect(rows.at(-1).intervals()).toEqual(alone.rows[0].intervals());
  });

  test("evaluates each resample once for all methods and counts", () => {
    let calls = 0;
    const statistic = fromFunction({ terms: ["first"], compute: ([x]) => x[0] + 0 * calls++ });
    small({ statistic, truth: 0, interval: [percentile(), basic()], resamples: [50, 99] });
    expect(calls).toBe(40 * (1 + 99));
  });

  test("names methods by their keys, and gives a row to each term", () => {
    const { rows } = small({ statistic: quantile([0.25, 0.75]), interval: { mine: basic() } });
    expect(rows.map(({ method, term }) => `${method} ${term}`)).toEqual(["mine quantile(0.25)", "mine quantile(0.75)"]);
    expect(small({ statistic: quantile([0.25, 0.75]), term: "quantile(0.75)" }).rows).toHaveLength(1);
  });

  test("is repeated by the seed that it reports, and not by another", () => {
    const first = small({ seed: undefined });
    expect(small({ seed: first.seed })).toEqual(first);
    expect(small({ seed: 2 }).rows[0].medianWidth).not.toBe(small().rows[0].medianWidth);
  });
});

describe("counting", () => {
  test("every trial is covered, missed on one side or refused, and agrees with its interval", () => {
    const design = fc.record({
      population: fc.constantFrom("normal", "bernoulli(0.1)", "pareto(3)"),
      n: fc.integer({ min: 2, max: 30 }),
      alternative: fc.constantFrom("two-sided", "less", "greater"),
      seed: fc.nat(),
    });
    const property = fc.property(design, (options) => {
      const [row] = small(options).rows;
      const count = (outcome) => row.intervals().filter((each) => each.outcome === outcome).length;
      expect([count("covered") / 40, count("truthBelow"), count("truthAbove"), count("refused")]).toEqual([
        row.coverage,
        row.truthBelow,
        row.truthAbove,
        row.refused,
      ]);
      expect(row.open).toBe(options.alternative === "two-sided" ? 0 : 40);
      expect(row.medianWidth === Number.POSITIVE_INFINITY).toBe(row.open > 0);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("a refusal counts against its own method only, and its reason is kept", () => {
    const choosy = {
      name: "choosy",
      *fit(term) {
        if (term.estimate > 0) throw new RedealError("UNSUPPORTED", "Only negative estimates.");
        return yield* percentile().fit(term);
      },
    };
    const { rows, diagnostics } = small({ interval: [choosy, percentile()] });
    const positive = rows[1].intervals().filter(({ estimate }) => estimate > 0).length;
    expect(rows[0]).toMatchObject({ refused: positive, trials: 40, refusal: { code: "UNSUPPORTED" } });
    expect(rows[0].coverage).toBeLessThanOrEqual(1 - positive / 40);
    expect(rows[1]).toEqual(small().rows[0]);
    expect(diagnostics).toEqual([{ code: "REFUSED_TRIALS", message: expect.stringContaining("Only negative") }]);
  });

  test("a sample on which the statistic is undefined is counted", () => {
    const population = (n, random) => ({
      x: Array.from({ length: n }, () => Number(random.next() < 0.1)),
      y: Array.from({ length: n }, () => random.next()),
    });
    const [row] = small({ statistic: pearson(), population, n: 10, truth: 0, trials: 300 }).rows;
    expect(row.refusal.code).toBe("UNDEFINED_ESTIMATE");
    expectCoverage({ coverage: row.refused / 300, trials: 300 }, 0.9 ** 10);
  });

  test("an end that is the truth but for rounding covers it", () => {
    const interval = (_) => ({ lower: 1 - 0.7, upper: 0.9 });
    expect(small({ population: "bernoulli(0.3)", interval }).rows[0].coverage).toBe(1);
  });

  test("a fault in a plugin stops the study", () => {
    const broken = { name: "broken", fit: (term) => term.missing.field };
    expect(() => small({ interval: broken })).toThrow(TypeError);
  });
});

test.each([
  [{ n: undefined }, "INVALID_OPTION", /Give n/],
  [{ n: 1 }, "INVALID_OPTION", /n must/],
  [{ n: [] }, "INVALID_OPTION", /empty/],
  [{ trials: 0 }, "INVALID_OPTION", /trials/],
  [{ trails: 5 }, "INVALID_OPTION", /"trials"/],
  [{ level: 95 }, "INVALID_LEVEL", /0.95/],
  [{ interval: percentile }, "INVALID_OPTION", /brackets/],
  [{ interval: undefined }, "INVALID_OPTION", /interval/],
  [{ interval: (_) => 3 }, "INVALID_PLUGIN", /lower, upper/],
  [{ population: [[1, 2, 3]] }, "INVALID_POPULATION", /fromData/],
  [{ population: () => [1, 2, 3] }, "INVALID_POPULATION", /honour n/],
  [{ population: "bivariateNormal" }, "COLUMN_REQUIRED", /"x", "y"/],
  [{ scheme: cluster("school") }, "UNKNOWN_COLUMN", /school/],
  [{ truth: Number.NaN }, "INVALID_OPTION", /finite/],
  [{ truth: { maen: 0 } }, "UNKNOWN_TERM", /"mean"/],
  [{ statistic: quantile([0.1, 0.9]), truth: 0 }, "TERM_REQUIRED", /by name/],
  [{ trials: 1e6, n: 1e6 }, "TOO_LARGE", /row visits/],
  [{ trials: 1e9 }, "TOO_LARGE", /trials/],
])("%o is refused", (options, code, message) => {
  expect(thrown(() => small(options))).toMatchObject({ code, message: expect.stringMatching(message) });
});

describe("assertCoverage", () => {
  const exact = study({ n: 5, interval: student });

  test("passes an exact interval, also between tight bounds", () => {
    expect(assertCoverage(exact)).toBe(exact);
    expect(assertCoverage(exact, { atLeast: 0.95, atMost: 0.95 })).toBe(exact);
  });

  test("names the row that falls short or covers too often, and the seed", () => {
    const error = thrown(() => assertCoverage(study({ n: 5, trials: 400, interval: [student, percentile()] })));
    expect(error.code).toBe("COVERAGE_FAILED");
    expect(error.message).toMatch(/^percentile covered mean of normal\(0,1\) at n = 5 .* short of 95%.*\n.*seed: 1/);
    expect(() => assertCoverage(exact, { atMost: 0.9 })).toThrow(/over 90%/);
  });

  test("draws the line where the binomial does", () => {
    // For 100 trials at 95%, P(at least 13 misses) = 0.0015 and P(at least 14) = 0.00046.
    const withMisses = (misses) => ({ ...exact, rows: [{ trials: 100, coverage: 1 - misses / 100 }] });
    expect(() => assertCoverage(withMisses(13))).not.toThrow();
    expect(() => assertCoverage(withMisses(14))).toThrow(/short of/);
  });

  test("refuses a percentage", () => {
    expect(thrown(() => assertCoverage(exact, { atLeast: 90 })).code).toBe("INVALID_OPTION");
  });
});
