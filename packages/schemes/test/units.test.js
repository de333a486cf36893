import { bca } from "@redeal/bca";
import { bootstrap, fromFunction, fromWeighted, jackknife } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { bayesian, cluster, parametric, poisson, stratified } from "@redeal/schemes";
import { auc, mean, median, sum, variance } from "@redeal/statistics";
import { studentized } from "@redeal/studentized";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { gap, hardCase, thrown } from "../../tooling/fixtures.js";

const options = { interval: percentile(), resamples: 199, seed: 1 };
const x = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const site = ["b", "a", "c", "a", "b", "d", "c", "a", "d", "b", "a", "__proto__"];
const failure = (data, scheme, statistic = mean("x")) =>
  thrown(() => bootstrap(data, statistic, { ...options, scheme }));

/** The weight of each row in each resample. */
function weightsUnder(data, scheme, resamples = 50) {
  const seen = [];
  const spy = fromWeighted({ name: "spy", columns: ["x"], prepare: () => ({ compute: (w) => seen.push([...w]) }) });
  bootstrap(data, spy, { ...options, resamples, scheme });
  return seen.slice(1, 1 + resamples);
}

const total = (weights, keep) => weights.reduce((all, weight, i) => all + (keep(i) ? weight : 0), 0);

describe("strata and clusters", () => {
  test("every resample has the data's number of rows in each stratum", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 1, maxLength: 15 }), (once) => {
        const h = [...once, ...once];
        for (const weights of weightsUnder({ x: h.map((_, i) => i), h }, stratified("h"), 5)) {
          for (const level of h)
            expect(total(weights, (i) => h[i] === level)).toBe(h.filter((v) => v === level).length);
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test.each([cluster("site"), bayesian({ cluster: "site" }), poisson({ cluster: "site" })])(
    "$name gives the rows of a cluster one weight",
    (scheme) => {
      const all = weightsUnder({ x, site }, scheme);
      for (const weights of all) expect(weights).toEqual(site.map((id) => weights[site.indexOf(id)]));
      expect(new Set(all.map(String)).size).toBeGreaterThan(25);
    },
  );

  test("clusters are drawn within strata", () => {
    const h = site.map((id) => (id === "a" || id === "b" ? 1 : 2));
    for (const weights of weightsUnder({ x, site, h }, cluster("site", { strata: "h" }))) {
      expect(weights[0] + weights[1]).toBe(2);
      expect(weights[2] + weights[5] + weights[11]).toBe(3);
    }
  });

  test.each([mean("x"), median("x")])("rows repeated in a cluster add nothing to a $name", (statistic) => {
    const id = x.map((_, i) => i);
    for (const interval of [percentile(), bca(), studentized({ standardError: "jackknife" })]) {
      const once = bootstrap({ x }, statistic, { ...options, interval });
      const twice = bootstrap({ x: [...x, ...x], id: [...id, ...id] }, statistic, {
        ...options,
        interval,
        scheme: cluster("id"),
      });
      expect(gap(twice.terms[0].standardError, once.terms[0].standardError)).toBeLessThan(0.2);
      if (statistic.name === "mean") expect(gap(twice.upper, once.upper)).toBeLessThan(1e-9);
    }
  });

  test("the jackknife deletes whole clusters", () => {
    const means = [...new Set(site)].map((id) => {
      const kept = x.filter((_, i) => site[i] !== id);
      return kept.reduce((a, b) => a + b) / kept.length;
    });
    const centre = means.reduce((a, b) => a + b) / 5;
    const expected = Math.sqrt((4 / 5) * means.reduce((all, m) => all + (m - centre) ** 2, 0));
    const interval = {
      name: "jackknife",
      *fit(term) {
        const { standardError } = yield* jackknife(term);
        return { limit: () => standardError };
      },
    };
    expect(bootstrap({ x, site }, mean("x"), { ...options, interval, scheme: cluster("site") }).lower).toBeCloseTo(
      expected,
      9,
    );
  });

  test.each([cluster("user"), bayesian({ cluster: "user" })])(
    "under $name, the rows of a sums statistic are added up once, however many resamples there are",
    (scheme) => {
      const n = 2000;
      const data = {
        x: Float64Array.from({ length: n }, (_, i) => i % 13),
        user: Array.from({ length: n }, (_, i) => i % 20),
      };
      const evaluations = (resamples) => {
        let evaluate;
        const counted = {
          ...mean("x"),
          prepare(table, context) {
            const evaluator = mean("x").prepare(table, context);
            evaluate = vi.fn(evaluator.evaluate);
            return { ...evaluator, evaluate };
          },
        };
        bootstrap(data, counted, { ...options, resamples, scheme });
        return evaluate.mock.calls.length;
      };
      expect(evaluations(999)).toBe(evaluations(9));
    },
  );

  test("an id in two strata is an error, unless ids are said to start again in each", () => {
    const data = { x, id: x.map((_, i) => i % 2), h: x.map((_, i) => (i < 6 ? "north" : "south")) };
    const error = failure(data, cluster("id", { strata: "h" }));
    expect(error.code).toBe("CLUSTER_SPANS_STRATA");
    expect(error.message).toMatch(/"0".*"north" and "south".*nested: true/);
    const nested = bootstrap(data, mean("x"), { ...options, scheme: cluster("id", { strata: "h", nested: true }) });
    expect(nested.scheme).toMatchObject({ units: 4, strata: 2 });
    expect(nested.diagnostics.map(({ code }) => code)).toContain("SMALL_STRATA");
  });

  test("a stratum of one unit, or a single cluster, is named in an error", () => {
    expect(failure({ x, site }, stratified("site"))).toMatchObject({
      code: "TOO_FEW_UNITS",
      message: expect.stringContaining('one row in stratum "__proto__"'),
    });
    const h = site.map((id) => (id === "a" ? "alone" : "rest"));
    expect(failure({ x, site, h }, cluster("site", { strata: "h" })).message).toContain(
      'one cluster in stratum "alone"',
    );
    expect(failure({ x, one: x.map(() => "k") }, cluster("one")).message).toContain('in the cluster "k"');
  });

  test("bad arguments are refused", () => {
    const calls = [
      () => cluster(),
      () => stratified(x),
      () => cluster("a", { stratum: "h" }),
      () => poisson({ strata: "h" }),
    ];
    for (const call of [...calls, () => cluster("a", { nested: "no" }), () => parametric("cauchy")]) {
      expect(thrown(call).code).toBe("INVALID_OPTION");
    }
  });
});

describe("a rare class", () => {
  const { input, expected } = hardCase("class-missing");
  const data = { label: input.label, score: input.score };
  const run = (scheme) => bootstrap(data, auc("score", "label"), { ...options, resamples: 9999, scheme });

  test("is missing from some resamples, which are counted and stay NaN", () => {
    const result = run(undefined);
    const share = expected.undefined_fraction_unstratified;
    expect(result.estimate).toBe(expected.estimate);
    expect(Math.abs(result.terms[0].failed / 9999 - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / 9999));
    expect(result.replicates().filter(Number.isNaN).length).toBe(result.terms[0].failed);
    expect(result.diagnostics.map(({ code }) => code)).toContain("FAILED_REPLICATES");
  });

  test("is in every stratified or Bayesian resample", () => {
    const result = run(stratified("label"));
    expect([result.lower, result.upper, result.terms[0].failed]).toEqual([...expected.exact_stratified_interval, 0]);
    expect(run(bayesian()).terms[0].failed).toBe(0);
  });
});

describe("weights and models", () => {
  const n = x.length;
  const centre = x.reduce((a, b) => a + b) / n;
  const squares = x.reduce((all, v) => all + (v - centre) ** 2, 0);
  const resamples = 20_000;
  const run = (statistic, scheme, data = x) => bootstrap(data, statistic, { ...options, resamples, scheme });
  // Four standard errors of a standard deviation, for replicates with a kurtosis of up to 6.
  const tolerance = 4 * Math.sqrt(5 / (4 * resamples));
  const logs = x.map(Math.log);
  const mu = logs.reduce((a, b) => a + b) / n;
  const logVariance = logs.reduce((all, v) => all + (v - mu) ** 2, 0) / (n - 1);
  const meanOfLogs = (values) => values.reduce((all, v) => all + Math.log(v), 0) / n;

  test.each([
    ["bayesian", mean(), bayesian(), squares / (n * (n + 1))],
    ["poisson", sum(), poisson(), x.reduce((all, v) => all + v * v, 0)],
    ["normal", mean(), parametric("normal"), squares / (n * (n - 1))],
    ["gamma", mean(), parametric("gamma"), squares / (n * (n - 1))],
    ["exponential", mean(), parametric("exponential"), centre ** 2 / n],
    ["poisson counts", mean(), parametric("poisson"), centre / n],
    ["lognormal", meanOfLogs, parametric("lognormal"), logVariance / n],
  ])("%s replicates have the mean and variance that theory gives", (_name, statistic, scheme, expected) => {
    const [{ standardError, bias }] = run(statistic, scheme).terms;
    expect(Math.abs(standardError / Math.sqrt(expected) - 1)).toBeLessThan(tolerance);
    expect(Math.abs(bias)).toBeLessThan(4 * Math.sqrt(expected / resamples));
  });

  test("Bayesian weights add up to each stratum's size", () => {
    const h = x.map((_, i) => (i < 4 ? "small" : "large"));
    for (const weights of weightsUnder({ x, h }, bayesian({ strata: "h" }))) {
      expect(total(weights, (i) => i < 4)).toBeCloseTo(4, 12);
      expect(total(weights, (i) => i >= 4)).toBeCloseTo(8, 12);
    }
  });

  test("a plain function is refused fractional weights, and takes Poisson counts", () => {
    const first = fromFunction({ columns: ["x"], compute: ([values]) => values.length });
    expect(failure({ x }, bayesian(), first).code).toBe("UNSUPPORTED");
    expect(
      bootstrap({ x }, first, { ...options, scheme: poisson() })
        .replicates()
        .every(Number.isInteger),
    ).toBe(true);
  });

  test("a Poisson resample is never empty", () => {
    const sizes = bootstrap([1, 2], (values) => values.length, { ...options, scheme: poisson() }).replicates();
    expect(Math.min(...sizes)).toBe(1);
  });

  test("a longer run of a model starts with the shorter one", () => {
    const odd = x.slice(1);
    const short = bootstrap(odd, variance(), { ...options, resamples: 7, scheme: parametric("normal") });
    const long = bootstrap(odd, variance(), { ...options, scheme: parametric("normal") });
    expect(short.extend(199).replicates()).toEqual(long.replicates());
  });

  test("a family of your own is used, and checked", () => {
    const uniform = (values) => {
      const top = Math.max(...values);
      return (random, out) => out.set(random.fill(out).map((u) => u * top));
    };
    const [{ estimate, bias, standardError }] = run(mean(), parametric(uniform)).terms;
    expect(Math.abs(estimate + bias - 487 / 2)).toBeLessThan((4 * standardError) / Math.sqrt(resamples));
    expect(
      failure(
        { x },
        parametric(() => (_random, out) => out.fill(1, 1)),
      ).code,
    ).toBe("INVALID_PLUGIN");
  });

  test("data that a family cannot give is refused", () => {
    for (const family of ["lognormal", "exponential", "gamma", "poisson"]) {
      expect(failure({ x: [2, -1, 3] }, parametric(family)).message).toContain("-1 at index 1");
    }
  });
});
