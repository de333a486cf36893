import { fromFitPredict } from "@redeal/adapters";
import { checkInterval, checkRegressor, checkScheme, checkStatistic } from "@redeal/conformance";
import {
  defineInterval,
  fromFunction,
  fromSums,
  fromWeighted,
  iid,
  isRedealError,
  portable,
  replicates,
} from "@redeal/core";
import { replicatePass } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import { ols } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import { mean, median, quantile } from "@redeal/statistics";
import { describe, expect, test } from "vitest";

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const average = (values) => total(values) / values.length;
const weighted = (x, weights) => total(x.map((value, i) => value * weights[i])) / total(weights);
const home = (id) => ({ id, url: import.meta.resolve(id) });

async function brokenBy(checking) {
  const error = await checking.then(
    () => undefined,
    (reason) => reason,
  );
  expect(isRedealError(error) && error.code).toBe("NONCONFORMING");
  const laws = error.report.findings.filter(({ status }) => status === "failed").map(({ law }) => law);
  for (const law of laws) expect(error.message).toContain(`- ${law}: `);
  return laws;
}

/** Each law is the first that some plugin breaks, so none can go unchecked. */
function catches(check, sound, cases) {
  test.each(cases)("%s catches %s", async (law, _, plugin, options) => {
    expect((await brokenBy(check(plugin, options)))[0]).toBe(law);
  });

  test("every law has a plugin that breaks it", async () => {
    const { findings } = await check(sound);
    expect(new Set(cases.map(([law]) => law))).toEqual(new Set(findings.map(({ law }) => law)));
  });
}

/** `base` with some of its evaluator replaced. */
const altered = (base, change) => ({
  ...base,
  prepare(table, context) {
    const evaluator = base.prepare(table, context);
    return { ...evaluator, ...change(evaluator) };
  },
});

describe("a statistic", () => {
  const byWeights = (prepare) => fromWeighted({ name: "broken", prepare });
  const meanWith = (sums) => altered(mean(), (sound) => ({ sums: { ...sound.sums, ...sums } }));
  const declaring = (traits) => byWeights((x) => ({ traits: traits(x), compute: (weights) => weighted(x, weights) }));
  const sorting = (x) => {
    x.sort();
    return { compute: (weights) => weighted(x, weights) };
  };
  const remembering = (x) => {
    let calls = 0;
    return { compute: (weights) => weighted(x, weights) + calls++ };
  };
  const naiveVariance = fromSums({
    name: "broken",
    prepare: (x) => ({ features: [x, x.map((v) => v * v)], combine: ([a, b], w) => b / w - (a / w) ** 2 }),
  });

  catches(checkStatistic, mean(), [
    ["runs", "text for a value", () => "1"],
    ["determinism", "Math.random", (x) => average(x) + Math.random()],
    ["no-mutation", "sorting the data", byWeights(sorting)],
    ["no-mutation", "scaling the weights", byWeights((x) => ({ compute: (w) => weighted(x, w) * w.fill(1)[0] }))],
    ["chunking", "a counter", byWeights(remembering)],
    ["portable", "a wrong argument", portable(home("@redeal/statistics"), "quantile", [0.5], quantile(0.9))],
    ["portable", "a wrong name", portable(home("@redeal/statistics"), "average", [], mean())],
    ["weights-are-repeats", "ignoring repeats", byWeights((x) => ({ compute: (w) => weighted(x, w.map(Math.sign)) }))],
    ["fast-form", "wrong sums", meanWith({ combine: (sums, weight, out) => out.fill(sums[0] / weight) })],
    ["fast-form", "a wrong gradient", meanWith({ gradient: (_, weight, out) => out.fill(1 / weight) })],
    ["fast-form", "a wrong deletion", altered(mean(), () => ({ leaveOut: () => (_rows, _count, out) => out.fill(3) }))],
    [
      "fast-form",
      "a wrong law",
      altered(median(), () => ({ direct: () => (random, out) => out.fill(2 + random.next()) })),
    ],
    ["reference", "another formula", median(), { reference: average }],
    ["traits", "a false range", declaring(() => ({ range: [0, 1] }))],
    ["traits", "a false quantile", declaring((values) => ({ quantile: { p: 0.1, values } }))],
    ["traits", "a false extreme", declaring((values) => ({ extreme: { side: "max", values } }))],
    ["traits", "a false proportion", declaring(() => ({ proportion: { successes: 1, trials: 48 } }))],
    ["large-offset", "uncentred squares", naiveVariance],
    ["large-offset", "single precision", (x) => average(Float32Array.from(x))],
  ]);

  test.each([
    ["is asynchronous", async (x) => average(x)],
    ["uses its own stream", fromFunction({ compute: ([x], random) => x[random.integer(x.length)] })],
    ["depends on order", (x) => average(x.slice(1).map((value, i) => Math.abs(value - x[i])))],
    ["gives several values", (x) => ({ low: Math.min(...x), tiny: 1e-30 * average(x) })],
  ])("that %s conforms", async (_, statistic) => {
    const { findings } = await checkStatistic(statistic);
    expect(findings.find(({ law }) => law === "large-offset").status).toBe("passed");
  });
});

describe("an interval", () => {
  const reading = (limit) => defineInterval({ name: "broken", needs: { replicates }, limit });
  const after = (meddle) => ({
    name: "broken",
    *fit(term) {
      const shift = yield* meddle(term);
      const { limit } = yield* percentile().fit(term);
      return { limit: (p) => limit(p) + shift };
    },
  });
  const counting = {
    name: "counting",
    open(resampler) {
      const task = replicatePass().open(resampler);
      let next = 0;
      const fill = (start, end, out) => {
        next += end - start;
        return task.fill(next - (end - start), next, out);
      };
      return { ...task, fill };
    },
  };
  function* inOrder({ run }) {
    return (yield* run.pass(counting))[0][0];
  }
  function* sortingReplicates({ run }) {
    return 0 * (yield* run.replicates(0)).sort()[0];
  }
  const t = (p) => Math.log(p / (1 - p)) / 1.8;

  catches(checkInterval, percentile(), [
    ["runs", "no limit", { name: "broken", fit: replicates }],
    ["determinism", "Math.random", reading((p, { replicates }) => replicates.quantile(p) + Math.random())],
    ["no-mutation", "sorting the replicates", after(sortingReplicates)],
    ["chunking", "a pass with a counter", after(inOrder)],
    ["portable", "another's recipe", portable(home("@redeal/basic"), "basic", [], percentile())],
    ["monotone", "swapped tails", reading((p, { replicates }) => replicates.quantile(1 - p))],
    ["monotone", "NaN far out", reading((p, { replicates }) => (p < 0.002 ? Number.NaN : replicates.quantile(p)))],
    [
      "equivariance",
      "an absolute epsilon",
      reading((p, { estimate, replicates }) => estimate + t(p) * (replicates.sd + 1e-12)),
    ],
    [
      "equivariance",
      "a relative margin",
      reading((p, { replicates, estimate }) => replicates.quantile(p) + t(p) * 1e-3 * Math.abs(estimate)),
    ],
    ["equivariance", "uneven tails", reading((p, { replicates }) => replicates.quantile(p ** 1.1))],
    ["constant-data", "0 / 0", reading((p, { estimate, replicates: { sd } }) => estimate + (t(p) * sd * sd) / sd)],
    ["coverage", "too narrow", reading((p, { estimate, replicates }) => estimate + 0.6 * t(p) * replicates.sd)],
  ]);
});

describe("a scheme", () => {
  const drawing = (pick, more) => ({
    name: "broken",
    fit: (table) => ({
      sample: { table },
      draw: (random) => ({ table, rows: Int32Array.from({ length: table.n }, (_, i) => pick(random, table.n, i)) }),
      ...more?.(table),
    }),
  });
  const counting = {
    name: "broken",
    fit(table) {
      let next = 0;
      return drawing((random, n) => (random.integer(n) + (next++ % 47)) % n).fit(table);
    },
  };
  const sorting = { name: "broken", fit: (table) => table.columns.get("value").sort() && iid().fit(table) };
  const anyRow = (random, n) => random.integer(n);
  const asClusters = (table) => ({ sample: cluster("cluster").fit(table, []).sample });

  catches(checkScheme, iid(), [
    ["runs", "no sample", { name: "broken", fit: () => ({}) }],
    ["determinism", "Math.random", drawing((_, n) => Math.floor(Math.random() * n))],
    ["no-mutation", "sorting the data", sorting],
    ["chunking", "a counter", counting],
    ["portable", "a lost option", portable(home("@redeal/schemes"), "stratified", ["cluster"], cluster("cluster"))],
    ["units", "a lost row", drawing(anyRow, (table) => ({ sample: { table, rows: Int32Array.of(0, 1, 2) } }))],
    ["units", "a row jackknife under clusters", iid(), { cluster: "cluster" }],
    ["intact-clusters", "drawing rows", { ...drawing(anyRow, asClusters), columns: ["cluster"] }],
    ["intact-strata", "drawing across strata", iid(), { strata: "stratum" }],
    ["inclusion", "never the last row", drawing((random, n) => random.integer(n - 1))],
    ["inclusion", "rounding to a row", drawing((random, n) => Math.round(random.next() * (n - 1)))],
    ["inclusion", "shuffling", drawing((_, _n, i) => i)],
    [
      "inclusion",
      "half samples",
      { name: "broken", fit: (table) => ({ sample: { table }, pool: { sample: { table }, draws: [24] } }) },
    ],
  ]);
});

describe("a regressor", () => {
  const flat = (level, more) => ({
    name: "broken",
    fit: (sample) => {
      const value = level(sample);
      return { predict: (x) => x.map(() => value), ...more };
    },
  });
  const centre = ({ y }) => average(y);
  const preparing = (change) => ({
    ...ols(),
    prepare(data, context) {
      const fitter = ols().prepare(data, context);
      const sound = { fit: (...given) => fitter.fit(...given), predict: () => fitter.predict() };
      return { ...sound, ...change(sound, data) };
    },
  });
  const warmStart = (sound) => {
    let fits = 0;
    return {
      predict: () =>
        sound
          .predict()
          .map((value) => value + fits)
          .fill(fits++, 0, 1),
    };
  };
  const shared = {
    name: "broken",
    fit({ y }) {
      this.level = average(y);
      return { predict: (x) => x.map(() => this.level) };
    },
  };
  const naiveLine = {
    name: "broken",
    fit({ x, y }) {
      const [a, b] = [average(x.flat()), average(y)];
      const slope = (average(x.map(([v], i) => v * y[i])) - a * b) / (average(x.map(([v]) => v * v)) - a * a);
      return { predict: (rows) => rows.map(([v]) => b + slope * (v - a)) };
    },
  };
  const zeroForNaN = {
    name: "broken",
    fit(sample) {
      const model = ols().fit(sample);
      return { predict: (x) => model.predict(x), coefficients: Array.from(model.coefficients, (value) => value || 0) };
    },
  };

  catches(checkRegressor, fromFitPredict({ fit: (_, y) => average(y), predict: (level, x) => x.map(() => level) }), [
    ["runs", "slopes without an intercept", flat(centre, { coefficients: [0, 0] })],
    ["runs", "predictions in a column", flat((sample) => [centre(sample)])],
    ["determinism", "Math.random", flat(Math.random)],
    ["no-mutation", "sorting the target", preparing((_, { y }) => y.sort() && {})],
    ["chunking", "a warm start", preparing(warmStart)],
    ["portable", "another's recipe", portable(home("@redeal/regression"), "ridge", [{ alpha: 9 }], ols())],
    ["predictions", "scores for probabilities", { ...flat(() => 2), task: "classification" }],
    ["predictions", "scaling by the new rows", flat(centre, { predict: (x) => x.map(() => x.length) })],
    ["independent-fits", "shared state", shared],
    [
      "weights-are-repeats",
      "ignoring repeats",
      preparing((sound) => ({ fit: (w, y, out) => sound.fit(w.map(Math.sign), y, out) })),
    ],
    ["fast-form", "a wrong deletion", preparing(() => ({ leaveOut: () => (_rows, _count, out) => out.fill(1) }))],
    ["large-offset", "uncentred sums", naiveLine, { predictors: 1 }],
    ["unidentified", "0 for an unknown slope", zeroForNaN],
  ]);
});

describe("a waiver", () => {
  const single = (x) => average(Float32Array.from(x));
  const waive = { "large-offset": "It runs on a GPU." };

  test("excuses a broken law, and is reported with its reason", async () => {
    const { findings } = await checkStatistic(single, { waive });
    expect(findings.at(-1)).toEqual({ law: "large-offset", status: "waived", message: "It runs on a GPU." });
  });

  test("fails once the law holds", async () => {
    expect(await brokenBy(checkStatistic(mean(), { waive }))).toEqual(["large-offset"]);
  });

  test("needs a known law and a reason", async () => {
    await expect(checkStatistic(single, { waive: { "large-ofset": "Typo." } })).rejects.toThrow(/Did you mean/);
    await expect(checkStatistic(single, { waive: { "large-offset": true } })).rejects.toThrow(/reason/);
  });
});
