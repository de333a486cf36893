import "@tensorflow/tfjs-backend-cpu";
import { readdirSync, readFileSync } from "node:fs";
import { checkInterval, checkRegressor, checkScheme, checkStatistic } from "@redeal/conformance";
import { ITEM } from "@redeal/core/engine";
import { binomial } from "@redeal/nonsmooth";
import { percentile } from "@redeal/percentile";
import { coefficients } from "@redeal/regression";
import { derive, max, mean, median, sd } from "@redeal/statistics";
import * as tf from "@tensorflow/tfjs-core";
import { layers, sequential } from "@tensorflow/tfjs-layers";
import ts from "typescript";
import { expect, test } from "vitest";

const CHECKS = { Statistic: checkStatistic, Scheme: checkScheme, Interval: checkInterval, Regressor: checkRegressor };
const DESCRIBED = { statistic: "Statistic", scheme: "Scheme", interval: "Interval", model: "Regressor" };
const seen = new Set();
const PACKAGES = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, PACKAGES), "utf8");

/** The kind of plugin that a function is declared to return. Those that only workers call, and validators, are none. */
function kindOf(node) {
  if (!ts.isFunctionDeclaration(node) || /@internal|function check/.test(node.getFullText().split("{\n")[0]))
    return undefined;
  return Object.keys(CHECKS).find((kind) => node.type?.getText().replace(/<.*/s, "").endsWith(kind));
}

/** The plugin factories among a package's exports. */
async function factoriesOf(folder) {
  const { name, exports } = JSON.parse(read(`${folder}/package.json`));
  if (!name.startsWith("@redeal/") || !exports?.["."]) return [];
  const files = readdirSync(new URL(`${folder}/src`, PACKAGES), { recursive: true }).filter((file) =>
    file.endsWith(".ts"),
  );
  const parse = (file) => ts.createSourceFile(file, read(`${folder}/src/${file}`), ts.ScriptTarget.Latest, true);
  const kinds = new Map(
    files.flatMap((file) => parse(file).statements.filter(kindOf)).map((node) => [node.name.text, kindOf(node)]),
  );
  const found = [];
  for (const subpath of kinds.size > 0 || files.some((file) => read(`${folder}/src/${file}`).includes("factory("))
    ? Object.keys(exports)
    : []) {
    if (!/^\.[\w/-]*$/.test(subpath) || subpath === "./engine") continue;
    const entry = await import(name + subpath.slice(1));
    for (const [factory, make] of Object.entries(entry)) {
      const kind = DESCRIBED[make?.descriptor?.kind] ?? kinds.get(factory);
      if (!kind || seen.has(make)) continue;
      found.push({ factory, kind, make });
      seen.add(make);
    }
  }
  return found;
}

const factories = (await Promise.all(readdirSync(PACKAGES).map(factoriesOf))).flat();

const series = (f) => Array.from({ length: 48 }, (_, i) => f(i));
const label = series((i) => Number(Math.sin(i * i) > 0));
const scored = { data: { score: series((i) => 0.4 + 0.2 * label[i] + 0.3 * Math.sin(7 * i)), label } };
const guessed = { data: { guess: scored.data.score.map(Math.round), label } };
const grouped = { data: { value: series((i) => Math.exp(Math.sin(i))), group: label } };
const followed = { data: { time: series((i) => 1 + ((7 * i) % 23)), event: series((i) => Number(i % 5 > 0)) } };
const inTasks = {
  data: { ...scored.data, [ITEM]: series((i) => i % 12) },
  waive: { "weights-are-repeats": "A repeated row is one more sample of its task, and the task counts no more." },
};
/** The kit draws rows, so the tasks come as a call with an `id` gives them. */
const withItems = (made) => ({ ...made, columns: (available) => [...made.columns(available), ITEM] });
const one = { predictors: 1 };
const penalized = { penalized: true };
const tuned = { ...penalized, waive: { "weights-are-repeats": "A plain fit chooses its penalty on its own rows." } };
const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const onModel = { statistic: coefficients({ target: "value", predictors: ["cluster"] }) };

class Nearest {
  fit(x, y) {
    Object.assign(this, { x, y });
  }

  predict(rows) {
    const distances = (row) => this.x.map((other) => Math.hypot(...other.map((value, j) => value - row[j])));
    return rows.map(distances).map((each) => this.y[each.indexOf(Math.min(...each))]);
  }
}

function line(predictors) {
  const model = sequential({ layers: [layers.dense({ units: 1, inputShape: [predictors] })] });
  model.compile({ optimizer: tf.train.sgd(0.2), loss: "meanSquaredError" });
  return model;
}

/** Arguments and check options, for the factories that need any. The rest are called with none. */
const CASES = {
  fromFunction: [[[{ compute: ([x]) => x.sort()[3] }]]],
  fromSums: [
    [[{ name: "square", prepare: (x) => ({ features: [x.map((v) => v * v)], combine: (s, w) => s[0] / w }) }]],
  ],
  fromWeighted: [
    [[{ name: "total", prepare: (x) => ({ compute: (w) => w.reduce((sum, k, i) => sum + k * x[i], 0) }) }]],
  ],
  mean: [
    [[], { reference: average }],
    [["label"], scored],
  ],
  quantile: [[[0.9]], [[[0.1, 0.5]]]],
  trimmedMean: [[[0.1]]],
  winsorizedMean: [[[0.1]]],
  survival: [[[5], followed]],
  survivalMedian: [[[], followed]],
  passAtK: [[[2, "label"], inTasks]],
  taskMean: [[["score"], inTasks]],
  together: [[[{ centre: mean(), spread: sd() }]], [[[mean(), median()]]]],
  derive: [[[[mean(), sd()], ([centre, spread]) => centre + 2 * spread]]],
  cohensD: [[[], grouped]],
  byGroup: [[["group", median()], grouped]],
  betweenGroups: [[[median()], grouped]],
  ...Object.fromEntries(["auc", "averagePrecision", "logLoss", "brier"].map((name) => [name, [[[], scored]]])),
  ...Object.fromEntries(["accuracy", "kappa", "mcc"].map((name) => [name, [[[], guessed]]])),
  ...Object.fromEntries(
    ["precision", "recall", "f1"].map((name) => [
      name,
      ["binary", "macro", "weighted"].map((average) => [["guess", "label", { average }], guessed]),
    ]),
  ),
  coefficients: [[[{ target: "y", predictors: ["a", "b"] }]]],

  replay: [
    [
      [
        Array.from({ length: 2000 }, (_, r) =>
          series((i) => Math.floor(4.8e7 * Math.abs(Math.sin(r * 48 + i + 1))) % 48),
        ),
      ],
      { waive: { determinism: "Its resamples fit one size of data." } },
    ],
  ],
  stratified: [[["stratum"], { strata: "stratum" }]],
  cluster: [
    [["cluster"], { cluster: "cluster" }],
    [["cluster", { strata: "stratum" }], { cluster: "cluster", strata: "stratum" }],
  ],
  blocks: [
    [[]],
    [[{ length: 4, type: "stationary" }]],
    [[{ length: 4, type: "moving" }], { waive: { inclusion: "Fewer moving blocks hold the ends of the series." } }],
  ],
  bayesian: [[[]], [[{ cluster: "cluster", strata: "stratum" }], { cluster: "cluster", strata: "stratum" }]],
  poisson: [[[]], [[{ cluster: "cluster" }], { cluster: "cluster" }]],
  parametric: [[["normal"]]],
  residual: [[[], onModel]],
  wild: [[[], onModel]],

  defineInterval: [
    [
      [{ name: "wide", needs: {}, limit: (p, { estimate }) => estimate + 4 * (p - 0.5) }],
      { equivariant: ["shift", "mirror"] },
    ],
  ],
  auto: [[[]], [[], { statistic: max(), population: "uniform" }], [[], { statistic: median() }]],
  firstOf: [[["mine", [binomial(), percentile()]]]],
  mover: [[[], { statistic: derive([mean()], ([value]) => 2 * value) }]],
  // It takes paired data, which the kit does not make. The tests of `compare` check it against Tango's figures.
  pairedScore: [],
  // It serves only a permutation test. The tests of `compare` check it against SciPy.
  ofGroups: [],
  // It takes a regression. The tests of `regression` check it against refits in R.
  wildRestricted: [],
  // It takes the sieve or a family, under which the tests of `schemes` check it.
  modelAveraged: [],
  edge: [[[], { statistic: (x) => Math.max(...x), population: "uniform" }]],
  calibrated: [[[{ inner: 49 }], { trials: 100 }]],
  binomial: [[[], { population: "bernoulli(0.2)", equivariant: [] }]],
  orderStatistic: [[[], { statistic: median() }]],
  // It takes censored times, which the kit does not make. The tests of `survival` check it.
  betaProduct: [],
  endpoint: [[[], { statistic: max(), population: "uniform" }]],

  ridge: [
    [[{ alpha: 1 }], penalized],
    [[], tuned],
  ],
  lasso: [
    [[{ alpha: 0.05 }], penalized],
    [[], tuned],
  ],
  elasticNet: [[[{ alpha: 0.05 }], penalized]],
  fromFitPredict: [[[{ fit: (_, y) => average(y), predict: (centre, x) => x.map(() => centre) }]]],
  fromEstimator: [[[() => new Nearest()]]],
  ...Object.fromEntries(
    ["simpleLinear", "linearRegression", "polynomial", "theilSen"].map((name) => [name, [[[], one]]]),
  ),
  regressionJs: ["linear", "polynomial", "exponential", "logarithmic", "power"].map((curve) => [[curve], one]),
  randomForest: [[[{ nEstimators: 2, maxDepth: 2 }]]],
  levenbergMarquardt: [
    [
      [
        ([a, b]) =>
          (x) =>
            a * x ** b,
        { initialValues: [1, 1] },
      ],
      one,
    ],
  ],
  tensorflow: [[[tf, line, { epochs: 2, batchSize: 48 }]]],
};

test("the search finds plugins of every kind, and every case is of a plugin that exists", () => {
  const names = factories.map(({ factory }) => factory);
  const expected = [...Object.keys(CASES), "iid", "kurtosis", "bca", "ols", "decisionTree"];
  expect(expected.filter((name) => !names.includes(name))).toEqual([]);
});

const cases = factories.flatMap((each) =>
  (CASES[each.factory] ?? [[[]]]).map(([args, options]) => ({ ...each, args, options })),
);

test.each(cases)("the $kind $factory conforms", async ({ kind, make, args, options }) => {
  const { findings } = await CHECKS[kind](options === inTasks ? withItems(make(...args)) : make(...args), options);
  expect(findings.filter(({ status }) => status === "passed").length).toBeGreaterThanOrEqual(4);
});
