import { readFileSync } from "node:fs";
import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { codesOf, covers, expectRate, repeat, source } from "../../compare/test/helpers.js";
import { gap, thrown } from "../../tooling/fixtures.js";

const { data, ...expected } = JSON.parse(readFileSync(new URL("reference/domains.json", import.meta.url), "utf8"));
const SCHEMES = {
  pairs: r.cluster("psu", { strata: "pair", nested: true }),
  uneven: r.cluster("cluster", { strata: "region" }),
  clusters: r.cluster("cluster"),
  strata: r.stratified("region"),
  weights: r.iid(),
};
const STATISTICS = {
  mean: r.mean("y"),
  total: r.sum("y"),
  share: r.mean("high"),
  ratio: r.ratio("y", "x"),
  linear: r.coefficients({ target: "y", predictors: ["x", "age"] }),
  logistic: r.coefficients({ target: "high", predictors: ["x"], model: r.logistic() }),
};
const resamples = 1000;
const survey = { weight: "w", scheme: SCHEMES.pairs, resamples, seed: 1 };

/** Four Monte Carlo errors of a standard deviation, and the terms of order 1 / clusters that linearising leaves out. */
const SLACK = 4 / Math.sqrt(2 * resamples) + 2 / 60;

function expectAsR(terms, { estimate, se }) {
  expect(terms).toHaveLength(estimate.length);
  for (const [t, term] of terms.entries()) {
    expect(gap(term.estimate, estimate[t])).toBeLessThan(1e-6);
    expect(Math.abs(term.standardError / se[t] - 1)).toBeLessThan(SLACK);
    // No default interval is narrower than the normal one on R's standard error.
    expect((term.upper - term.lower) / (2 * 1.96 * se[t])).toBeGreaterThan(1 - SLACK);
  }
}

describe.each(Object.entries(SCHEMES))("the design %s agrees with R's survey package", (name, scheme) => {
  const [options, { whole, domains, contrasts, medians, old }] = [{ ...survey, scheme }, expected[name]];

  test("on the whole sample", () => {
    for (const key of Object.keys(whole)) expectAsR(r.bootstrap(data, STATISTICS[key], options).terms, whole[key]);
    expectAsR(r.regress(data, { ...options, target: "y", predictors: ["x", "age"] }).terms, whole.linear);
  });

  test("in domains, as svyby and svyglm of a subset do", () => {
    const by = (statistic) => r.bootstrapBy(data, statistic, { ...options, by: "age" }).terms;
    for (const key of Object.keys(domains)) expectAsR(by(STATISTICS[key]), domains[key]);
    expectAsR(by(r.coefficients({ target: "y", predictors: ["x"] })).slice(2, 4), old);
    for (const [t, { estimate, lower, upper }] of by(r.median("y")).entries()) {
      // R does not interpolate. Its standard error is read from the width of Woodruff's interval, which moves in steps.
      expect(Math.abs(estimate - medians.estimate[t])).toBeLessThan(medians.se[t] / 4);
      expect(Math.abs(Math.log((upper - lower) / (4 * medians.se[t])))).toBeLessThan(0.2);
    }
  });

  test("in contrasts of domains, as svycontrast does", () => {
    for (const key of Object.keys(contrasts))
      expectAsR(r.compare(data, STATISTICS[key], { ...options, group: "age" }).terms, contrasts[key]);
    const gaps = r.derive([r.byGroup("age", r.sum("y"))], ([mid, older, young]) => [older - mid, young - mid]);
    expectAsR(r.bootstrap(data, gaps, options).terms, contrasts.total);
  });
});

test("domains are the same beside other statistics, within one another, and under Bayesian weights", () => {
  const { total } = expected.pairs.domains;
  const totals = r.byGroup("age", r.sum("y"));
  expectAsR(r.bootstrap(data, r.together([totals, r.mean("y")]), survey).terms.slice(0, 3), total);
  expectAsR(r.bootstrap(data, r.together([r.byGroup("age", r.mean("y")), totals]), survey).terms.slice(3), total);
  const nested = r.bootstrap(data, r.byGroup("high", totals), survey).terms;
  const crossed = r.bootstrapBy(data, r.sum("y"), { ...survey, by: ["high", "age"] }).terms;
  expect(nested.map(({ scheme }) => scheme.units)).toEqual(crossed.map(({ scheme }) => scheme.units));
  for (const [t, { standardError }] of nested.entries())
    expect(Math.abs(standardError / crossed[t].standardError - 1)).toBeLessThan(Math.SQRT2 * SLACK);
  const scheme = r.bayesian({ cluster: "psu", strata: "pair", nested: true });
  expectAsR(r.bootstrap(data, totals, { ...survey, scheme }).terms, total);
});

test("a domain's total is the total of a column that is 0 outside it", () => {
  const designs = fc.record({
    seed: fc.nat(),
    strata: fc.integer({ min: 3, max: 8 }),
    each: fc.integer({ min: 2, max: 4 }),
  });
  const property = fc.property(designs, ({ seed, strata, each }) => {
    const { uniform } = source(seed);
    const rows = repeat(strata * each * 3, (i) => {
      const [c, y] = [Math.floor(i / 3), 1 + uniform()];
      const g = Number(i % (3 * each) === 0 || (i % 3 > 0 && uniform() < 0.3));
      return { c, s: Math.floor(c / each), w: 1 + uniform(), g, y, inside: g * y };
    });
    const options = { ...survey, scheme: r.cluster("c", { strata: "s" }) };
    const domain = r.bootstrapBy(rows, r.sum("y"), { ...options, by: "g" }).terms[1];
    const [padded] = r.bootstrap(rows, r.sum("inside"), options).terms;
    expect(gap(domain.estimate, padded.estimate)).toBeLessThan(1e-12);
    expect(domain.failed).toBe(0);
    expect(Math.abs(domain.standardError / padded.standardError - 1)).toBeLessThan(4 / Math.sqrt(resamples));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

describe("a small domain", () => {
  const within = (clusters) => ({ ...data, g: data.cluster.map((c) => (clusters.includes(c) ? "few" : "rest")) });

  test("gets no interval if it lies in one cluster, and no comparison", () => {
    const result = r.bootstrapBy(within([7]), r.mean("y"), { ...survey, by: "g" });
    expect(result.terms.map(({ group }) => group)).toEqual(["rest"]);
    expect(result.diagnostics.find(({ code }) => code === "GROUP_LEFT_OUT").message).toMatch(/"few".*one cluster/);
    expect(thrown(() => r.compare(within([7]), r.mean("y"), { ...survey, group: "g" })).code).toBe("TOO_FEW_UNITS");
  });

  test("has the degrees of freedom of the clusters that it touches, in a contrast too", () => {
    const result = r.bootstrapBy(within([7, 21, 40]), r.mean("y"), { ...survey, by: "g" });
    expect(result.terms[0].scheme).toMatchObject({ units: 3, strata: 3 });
    expect(codesOf(result)).toContain("FEW_UNITS");
    const contrast = r.compare(within([7, 21, 40]), r.mean("y"), { ...survey, group: "g" });
    // Student's t with 2 degrees of freedom is 4.3, and with 3 it is 3.2. A contrast has a few more, from the rest.
    for (const [{ lower, upper, standardError }, t] of [
      [result.terms[0], 4],
      [contrast.terms[0], 2.5],
    ])
      expect((upper - lower) / (2 * standardError)).toBeGreaterThan(t);
  });

  test("is never handed to a function with no rows", () => {
    const strict = (x) => (x.length > 0 ? x.reduce((a, b) => a + b) / x.length : expect.unreachable());
    const options = { scheme: SCHEMES.pairs, by: "g", resamples: 199, seed: 1 };
    const { y, g, psu, pair } = within([7, 21]);
    expect(r.bootstrapBy({ y, g, psu, pair }, strict, options).terms[0].failed).toBeGreaterThan(0);
  });
});

test("a lonely cluster in the whole design is refused, with a remedy", () => {
  const lonely = { ...data, region: data.cluster.map((c, i) => (c === 60 ? 99 : data.region[i])) };
  const error = thrown(() => r.bootstrapBy(lonely, r.mean("y"), { ...survey, scheme: SCHEMES.uneven, by: "age" }));
  expect([error.code, error.message]).toEqual(["TOO_FEW_UNITS", expect.stringMatching(/stratum "99".*Merge/)]);
});

test("groups that the design fixed keep their own runs", () => {
  const how = (rows, statistic, options) =>
    r.bootstrapBy(rows, statistic, { resamples: 99, seed: 1, ...options }).scheme.resampled;
  expect(how(data, r.sum("y"), { weight: "w", scheme: SCHEMES.uneven, by: "region" })).toBe("within groups");
  expect(how(data, r.mean("y"), { weight: "w", by: "age" })).toBe("within groups");
  expect(how(data, r.sum("y"), { weight: "w", by: "age" })).toBe("across groups");
  const dealt = repeat(40, (i) => ({ y: Math.sin(i), arm: i % 2, site: Number(i < 12) }));
  expect(how(dealt, r.mean("y"), { scheme: r.stratified("site"), by: "arm" })).toBe("within groups");
  expect(how(dealt.slice(1), r.mean("y"), { scheme: r.stratified("site"), by: "arm" })).toBe("across groups");
});

test("a share covers with two clusters a stratum, where the jackknife alone would halve its error", () => {
  const { normal } = source(1);
  const options = { scheme: r.cluster("c", { strata: "s" }), resamples: 19 };
  expectRate(300, [0.93, 0.97], (seed) => {
    const levels = repeat(30, normal);
    const rows = repeat(600, (i) => ({ c: i % 30, s: i % 15, x: Number(levels[i % 30] + normal() > 0) }));
    return covers(r.bootstrap(rows, r.mean("x"), { ...options, seed }), 0.5);
  });
});

test("workers give the same bits", async () => {
  const executor = r.workers({ threads: 2 });
  const options = { ...survey, resamples: 199 };
  const plain = (result) => JSON.stringify(result);
  try {
    for (const statistic of [r.sum("y"), r.median("y")]) {
      const [by, group] = [
        { ...options, by: "age" },
        { ...options, group: "age", by: "high" },
      ];
      expect(plain(await r.bootstrapByAsync(data, statistic, { ...by, executor }))).toBe(
        plain(r.bootstrapBy(data, statistic, by)),
      );
      expect(plain(await r.compareAsync(data, statistic, { ...group, executor }))).toBe(
        plain(r.compare(data, statistic, group)),
      );
    }
  } finally {
    executor.close();
  }
});
