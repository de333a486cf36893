import * as r from "redeal";
import { fromWeighted, Random } from "redeal/core";
import { jobOf, keyOf, Resampler, runSync } from "redeal/engine";
import { describe, expect, test } from "vitest";

const uniforms = (n, seed) => new Random(keyOf(seed)).fill(new Float64Array(n));
const whole = (n, levels, seed) => uniforms(n, seed).map((u) => Math.floor(levels * u * u));
const B = 4000;
const options = { interval: r.percentile(), resamples: B, seed: 1 };

/** Two samples of one law differ by more than this for under 1 seed in 100,000 (Kolmogorov–Smirnov). */
function expectOneLaw(first, second) {
  const [a, b] = [first, second].map((values) => values.map((value) => Number(value.toPrecision(10))).sort());
  let farthest = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const value = Math.min(a[i], b[j]);
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    farthest = Math.max(farthest, Math.abs(i / a.length - j / b.length));
  }
  expect(farthest).toBeLessThan(Math.sqrt((-Math.log(1e-5 / 2) * (1 / a.length + 1 / b.length)) / 2));
}

/** The scheme with none of its shortcuts: each unit is drawn from a uniform number of its own. */
const oneByOne = (scheme) => ({
  ...scheme,
  fit(...args) {
    const { weighKinds: _kinds, sums: _sums, perturbation: _linear, ...sampler } = scheme.fit(...args);
    const { table, rows, units, strata = [0, units?.starts.length ?? table.n] } = sampler.sample;
    const draw = (random) => {
      const picks = Int32Array.from({ length: strata.at(-1) }, (_, u) => {
        const h = strata.findIndex((bound) => bound > u) - 1;
        return strata[h] + random.integer(strata[h + 1] - strata[h]);
      });
      if (!units) return { table, rows: picks.map((u) => rows?.[u] ?? u) };
      return {
        table,
        rows,
        units: { starts: picks.map((u) => units.starts[u]), ends: picks.map((u) => units.ends[u]) },
      };
    };
    return { draw, ...sampler };
  },
});

const n = 900;
const data = {
  count: whole(n, 12, 1),
  rating: whole(n, 5, 2),
  hit: whole(n, 2, 3),
  guess: whole(n, 2, 4),
  revenue: uniforms(n, 5).map((u) => (u < 0.1 ? Math.exp(30 * u) : 0)),
  score: uniforms(n, 6),
  rounded: uniforms(n, 7).map((u) => Math.round(600 * u)),
  user: new Float64Array(n).map((_, i) => i >> 1),
  weight: whole(n, 3, 8).map((level) => level + 1),
};
const open = (statistic, more = {}) => Resampler.open(jobOf(data, statistic, more, keyOf(1)).job);

describe("drawing by counts has the law of drawing by rows", () => {
  test.each([
    ["a proportion", r.mean("hit")],
    ["the sd of counts", r.sd("count")],
    ["mostly-zero revenue", r.mean("revenue")],
    ["F1", r.f1("guess", "hit")],
    ["Spearman's of ratings", r.spearman("count", "rating")],
    ["the AUC of ratings", r.auc("count", "hit")],
    ["a trimmed mean of counts", r.trimmedMean(0.1, "count")],
    ["statistics together", r.together([r.trimmedMean(0.1, "count"), r.mean("hit")])],
    ["a logistic slope", r.coefficients({ target: "hit", predictors: ["rating"], model: r.logistic() })],
    ["a mean within strata", r.mean("count"), { scheme: r.stratified("hit") }],
    ["a rank statistic within strata", r.spearman("count", "rating"), { scheme: r.stratified("hit") }],
    ["a mean over equal clusters", r.mean("hit"), { scheme: r.cluster("user") }],
    ["a weighted mean", r.mean("rating"), { weight: "weight" }],
    ["a weighted AUC", r.auc("rating", "hit"), { weight: "weight" }],
    ["a Bayesian mean", r.mean("revenue"), { scheme: r.bayesian() }],
    ["a Poisson sum", r.sum("count"), { scheme: r.poisson() }],
    ["a Bayesian AUC", r.auc("count", "hit"), { scheme: r.bayesian() }],
  ])("for %s", (_, statistic, more = {}) => {
    const { kinds, route } = open(statistic, more);
    expect(kinds?.sizes.length ?? route.cost).toBeLessThan(n / 4);
    const [quick, slow] = [more.scheme, oneByOne(more.scheme ?? r.iid())].map((scheme) =>
      r.bootstrap(data, statistic, { ...options, ...more, scheme }),
    );
    for (const t of quick.terms.keys()) expectOneLaw(quick.replicates(t), slow.replicates(t));
  });

  test.each([
    ["AUC", r.auc("score", "hit")],
    ["AUC with ties", r.auc("rounded", "hit")],
    ["Spearman's", r.spearman("score", "rounded")],
    ["Spearman's with ties in both", r.spearman("rounded", "user")],
    ["a trimmed mean", r.trimmedMean(0.2, "rounded")],
    ["a mean with nothing trimmed", r.trimmedMean(0, "score")],
  ])("and so has drawing in order of rank, for %s", (_, statistic) => {
    expect(open(statistic).route.apart).toBe(true);
    const [quick, slow] = [r.iid(), oneByOne(r.iid())].map((scheme) =>
      r.bootstrap(data, statistic, { ...options, scheme }),
    );
    expectOneLaw(quick.replicates(), slow.replicates());
  });

  test.each([
    ["stationary blocks", r.variance("user"), r.blocks({ type: "stationary", length: 7 })],
    ["long stationary blocks", r.mean("user"), r.blocks({ type: "stationary", length: 400 })],
    ["Bayesian weights", r.pearson("score", "rounded"), r.bayesian()],
    ["Bayesian weights on clusters", r.mean("score"), r.bayesian({ cluster: "count" })],
    ["Poisson weights on clusters", r.sum("score"), r.poisson({ cluster: "hit" })],
  ])("and so has drawing sums in batches, for %s", (_, statistic, scheme) => {
    expect(open(statistic, { scheme }).route.apart).toBe(true);
    const [quick, slow] = [scheme, oneByOne(scheme)].map((each) =>
      r.bootstrap(data, statistic, { ...options, scheme: each }),
    );
    // Few clusters give few values, which the two ways may round differently.
    expectOneLaw(...[quick, slow].map((result) => result.replicates().map(Math.fround)));
    const longer = r.bootstrap(data, statistic, { ...options, scheme, resamples: 7 }).extend(options.resamples);
    expect(longer.replicates()).toEqual(quick.replicates());
  });

  test.each([
    [200, 70],
    [5000, 90],
    [100_000, 40_000],
  ])("a count of %i rows with %i events is binomial", (size, events) => {
    const x = new Float64Array(size).fill(1, 0, events);
    const [draws, p] = [200_000, events / size];
    const seen = new Float64Array(size + 1);
    for (const value of r.bootstrap(x, r.sum(), { ...options, resamples: draws }).replicates())
      seen[Math.round(value)]++;
    let [chi, cells] = [0, 0];
    for (let k = 0, log = size * Math.log1p(-p); k < size; log += Math.log(((size - k) * p) / (++k * (1 - p)))) {
      const expected = draws * Math.exp(log);
      if (expected > 10) [chi, cells] = [chi + (seen[k] - expected) ** 2 / expected, cells + 1];
    }
    expect(Math.abs(chi - cells)).toBeLessThan(4.5 * Math.sqrt(2 * cells));
  });
});

test.each([
  ["sums", r.mean("revenue")],
  ["weights", r.spearman("count", "rating")],
])("a resample of %s by counts can be had by rows, each as likely as any other", (_, statistic) => {
  const resampler = open(statistic);
  const [replicates, left] = [new Float64Array(300), new Float64Array(n)];
  runSync(resampler.fill(0, 300, replicates));
  for (const [i, value] of replicates.entries()) {
    expect(runSync(resampler.evaluate(resampler.draw(i).sample()))[0]).toBeCloseTo(value, 10);
    for (const [row, weight] of resampler.draw(i).weights().entries()) left[row] += Number(weight === 0);
  }
  const p = (1 - 1 / n) ** n;
  for (const count of left) expect(Math.abs(count - 300 * p)).toBeLessThan(5 * Math.sqrt(300 * p * (1 - p)));
});

test.each([
  ["reads a row's place", (x) => (weights) => x.reduce((sum, value, i) => sum + weights[i] * value * i, 0)],
  ["counts the rows", (x) => (weights) => x.reduce((sum, value, i) => sum + (weights[i] * value) / x.length, 0)],
])("a statistic that %s keeps all of its rows", (_, prepare) => {
  const own = (make) => fromWeighted({ name: "own", columns: ["count"], prepare: (x) => ({ compute: make(x) }) });
  expect(open(own(prepare)).kinds).toBeUndefined();
  const total = (x) => (weights) => x.reduce((sum, value, i) => sum + weights[i] * value, 0);
  expect(open(own(total)).kinds.sizes).toHaveLength(12);
});

test("continuous data, and a function that sees the order of its rows, are drawn by rows", () => {
  expect(open(r.mean("score")).kinds).toBeUndefined();
  expect(open(r.fromFunction({ columns: ["count"], compute: ([x]) => x[0] })).kinds).toBeUndefined();
});

test("one deletion of each kind gives the jackknife of every row", () => {
  const [x, y] = [whole(3000, 4, 1), whole(3000, 3, 2)];
  // A trace of noise makes every row a kind of its own.
  const noisy = x.map((value, i) => value + 1e-11 * Math.sin(i));
  const [tied, apart] = [x, noisy].map((column) =>
    r.bootstrap({ x: column, y }, r.pearson("x", "y"), { resamples: 99 }),
  );
  expect(tied.upper).toBeCloseTo(apart.upper, 8);
});

describe("a shortcut gives the very replicates of the long way", () => {
  const size = 1200;
  const [a, b, id] = [uniforms(size, 1), uniforms(size, 2), whole(size, 20, 3)];
  const y = a.map((value, i) => value - b[i] + Math.sin(id[i]) + Math.sin(i * i));
  const panel = { a, b, c: uniforms(size, 4), d: uniforms(size, 5), e: id.map((k) => k % 2), y, id };
  const fit = { target: "y", predictors: ["a", "b", "c", "d", "e"], resamples: 150, seed: 1 };
  const worst = (x, z) => x.reduce((most, value, i) => Math.max(most, Math.abs(value - z[i]) || 0), 0);
  const byRows = (model) => ({
    ...model,
    prepare(...args) {
      const fitter = model.prepare(...args);
      return {
        ...fitter,
        byUnits: undefined,
        perturbed: undefined,
        fit: (weights, target, out) => fitter.fit(weights, target, out),
      };
    },
  });

  test.each([
    ["ols by clusters", r.ols(), r.cluster("id"), 1e-10],
    ["ridge by clusters", r.ridge({ alpha: 3 }), r.cluster("id"), 1e-10],
    ["the lasso by clusters", r.lasso({ alpha: 0.01 }), r.cluster("id"), 1e-6],
    ["wild clusters", r.ols(), r.wild({ cluster: "id" }), 1e-10],
    // These have units enough for single precision. Standard errors are near 0.1.
    ["wild rows and ridge", r.ridge({ alpha: 3 }), r.wild({ weights: "mammen" }), 1e-6],
    ["residuals", r.ols(), r.residual(), 1e-6],
    ["rows in single precision", r.ols(), r.iid(), 1e-6],
  ])("for %s", (_, model, scheme, most) => {
    const [quick, slow] = [model, byRows(model)].map((each) => r.regress(panel, { ...fit, model: each, scheme }));
    for (const t of quick.terms.keys()) expect(worst(quick.replicates(t), slow.replicates(t))).toBeLessThan(most);
    expect(Boolean(quick.oob)).toBe(Boolean(slow.oob));
    if (!quick.oob) return;
    const figures = ({ oob }) => [
      oob.rmse.mean,
      oob.rmse.upper,
      oob.err1,
      oob.optimism,
      oob.share,
      ...oob.rows.predicted,
    ];
    expect(worst(figures(quick), figures(slow))).toBeLessThan(10 * most);
  });

  test.each([
    ["a parametric family", r.variance("y"), r.parametric("normal")],
    ["an AUC by clusters", r.auc("a", "hit"), r.cluster("id")],
  ])("for %s", (_, statistic, scheme) => {
    const table = { ...panel, a: a.map((value) => Math.round(50 * value)), hit: whole(size, 2, 9) };
    const resampler = Resampler.open(jobOf(table, statistic, { scheme }, keyOf(1)).job);
    const rows = new Float64Array(20 * resampler.width);
    runSync(resampler.fill(0, 20, rows));
    for (let i = 0; i < 20; i++)
      expect(runSync(resampler.evaluate(resampler.draw(i).sample()))[0]).toBeCloseTo(rows[i * resampler.width], 10);
  });

  test("and totals that are folded in batches have the same bits on threads, and when extended", async () => {
    const cases = [
      [panel, fit],
      [panel, { ...fit, scheme: r.cluster("id") }],
      [data, { ...fit, target: "hit", predictors: ["rating"], model: r.logistic() }],
    ];
    for (const [table, asked] of cases) {
      const inline = r.regress(table, asked);
      const threaded = await r.regressAsync(table, { ...asked, executor: r.workers({ threads: 2 }) });
      for (const other of [
        threaded,
        r
          .regress(table, { ...asked, resamples: 70 })
          .extend(100)
          .extend(150),
      ]) {
        expect(other).toEqual(inline);
        expect(other.oob.rows).toEqual(inline.oob.rows);
      }
    }
  });

  test("new rows past the first batch get the bands that they would in it", () => {
    const newRows = Object.fromEntries(fit.predictors.map((name, j) => [name, uniforms(2000, 20 + j)]));
    const last = Object.fromEntries(fit.predictors.map((name) => [name, newRows[name].slice(-3)]));
    const [many, few] = [newRows, last].map((rows) => r.regress(panel, { ...fit, newRows: rows }).predictions);
    expect(many).toHaveLength(2000);
    const ends = (bands) =>
      bands.flatMap(({ confidence, prediction }) => [confidence.lower, confidence.upper, prediction.upper]);
    expect(worst(ends(many.slice(-3)), ends(few))).toBeLessThan(1e-9);
  });
});

test("out-of-bag scores by kind have the law of those by row", () => {
  const asked = { target: "count", predictors: ["rating"], ...options };
  const [quick, slow] = [r.iid(), oneByOne(r.iid())].map((scheme) => r.regress(data, { ...asked, scheme }));
  expect(new Set(quick.oob.rows.count).size).toBeLessThanOrEqual(60);
  for (const score of ["(oob rmse)", "(oob share)", "(optimism)"])
    expectOneLaw(quick.replicates(score), slow.replicates(score));
  expect(Math.abs(quick.oob.err1 - slow.oob.err1)).toBeLessThan((5 * slow.oob.err1) / Math.sqrt(n * B * 0.37));
});

test("two models that find different rows alike still share their resamples", () => {
  const models = [{ predictors: ["rating"] }, { predictors: ["rating", "score"] }];
  const [first, second] = r.compareModels(data, { target: "count", models, resamples: 50, seed: 1 }).models;
  expect(first.oob.rows.count).toEqual(second.oob.rows.count);
});

describe("replicates that the interval does not read", () => {
  const sd = (values) => r.bootstrap(values, r.sd(), { resamples: 2, interval: r.percentile() }).estimate;

  test.each([
    ["a mean", (o) => r.bootstrap(data, r.mean("score"), o)],
    ["a proportion", (o) => r.bootstrap(data, r.mean("hit"), o)],
    ["a difference", (o) => r.compare(data, r.mean("revenue"), { ...o, group: "hit" })],
    ["a paired difference", (o) => r.compare(data, r.mean(), { ...o, paired: ["score", "count"] })],
  ])("are drawn on request, and have the standard error that %s reports", (_, run) => {
    const result = run({ resamples: 20_000, seed: 1 });
    expect(result.terms[0].bias).toBe(0);
    expect(Math.abs(sd(result.replicates()) / result.terms[0].standardError - 1)).toBeLessThan(
      4.5 / Math.sqrt(2 * 20_000) + 2 / n,
    );
  });

  test("are drawn at once where the caller watches, to the same result", async () => {
    const seen = [];
    const watched = await r.bootstrapAsync(data, r.mean("score"), {
      seed: 1,
      onProgress: (progress) => seen.push(progress),
    });
    expect(seen.at(-1)).toEqual({ pass: "replicates", done: 9999, total: 9999 });
    expect(watched).toEqual(r.bootstrap(data, r.mean("score"), { seed: 1 }));
  });
});

test("many groups let go of their replicates, report progress by group, and can draw them again", async () => {
  const table = { x: uniforms(3600, 1), g: new Float64Array(3600).map((_, i) => i % 600) };
  const passes = new Set();
  const asked = { by: "g", interval: r.percentile(), seed: 1 };
  const result = await r.bootstrapByAsync(table, r.mean("x"), { ...asked, onProgress: ({ pass }) => passes.add(pass) });
  expect([...passes]).toEqual(["groups"]);
  const { lower } = result.terms[7];
  expect(result.replicates(7).sort()[249]).toBeLessThanOrEqual(lower);
  expect(result.replicates(7).sort()[250]).toBeGreaterThanOrEqual(lower);
  expect(result.pValue(lower, 7)).toBeCloseTo(0.05, 2);
});

test("a model of many levels says that it is preparing before it does", async () => {
  const table = { g: Array.from({ length: 6000 }, (_, i) => `level ${i % 200}`), y: uniforms(6000, 1) };
  const stop = new AbortController();
  const onProgress = (progress) => stop.abort(progress);
  await expect(r.regressAsync(table, { target: "y", signal: stop.signal, onProgress })).rejects.toEqual({
    pass: "preparing",
    done: 0,
    total: 1,
  });
});

test("the kernel's normals are normal", () => {
  const normals = new Random(keyOf(1)).fill(new Float64Array(200_000), "normals");
  const [u, v] = [uniforms(200_000, 2), uniforms(200_000, 3)];
  expectOneLaw(
    normals,
    u.map((value, i) => Math.sqrt(-2 * Math.log(value)) * Math.cos(2 * Math.PI * v[i])),
  );
});

test("a proportion's interval does not jump where an expansion takes over from the exact limit", () => {
  const lowerOf = (events) => r.bootstrap(new Float64Array(300_000).fill(1, 0, events), r.mean()).lower;
  const [a, b, c] = [9998, 9999, 10_000].map(lowerOf);
  // A standard error is 100 events.
  expect(Math.abs(300_000 * (c - 2 * b + a))).toBeLessThan(1e-4 * 100);
});
