import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { expectRate, repeat, source } from "../../compare/test/helpers.js";
import { catalogue, peers } from "../../statistics/test/catalogue.js";
import { gap, reference, thrown } from "../../tooling/fixtures.js";

const survey = reference("survey");
const quick = { resamples: 199, seed: 1 };
const figures = ({ terms }) => terms.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper]);
const expectClose = (actual, expected, most) => {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(actual[i] === value || gap(actual[i], value) < most).toBe(true);
};

describe.each([
  ["stratified", r.stratified("stype")],
  ["clustered", r.cluster("dnum")],
])("a %s survey agrees with R's survey package", (name, scheme) => {
  const { data, ...expected } = survey[name];
  const options = { weight: "pw", scheme, resamples: 4000, seed: 1 };
  const predictors = ["ell", "meals"];
  // Four Monte Carlo errors of a standard deviation. A linearised error leaves out terms of order 1 / units too.
  const slack = (units) => 4 / Math.sqrt(2 * 4000) + 4 / units;

  test.each([
    ["mean", r.mean("api00")],
    ["total", r.sum("ell")],
    ["share", r.mean("won")],
    ["ratio", r.ratio("ell", "meals")],
    ["linear", r.coefficients({ target: "api00", predictors })],
    ["logistic", r.coefficients({ target: "won", predictors, model: r.logistic() })],
  ])("in the %s", (key, statistic) => {
    const { terms, scheme: fitted } = r.bootstrap(data, statistic, options);
    expectClose(
      terms.map(({ estimate }) => estimate),
      [expected[key].estimate].flat(),
      1e-8,
    );
    for (const [t, se] of [expected[key].se].flat().entries()) {
      expect(Math.abs(terms[t].standardError / se - 1)).toBeLessThan(slack(fitted.units) * (terms.length > 1 ? 2 : 1));
    }
  });

  test("in the variance, and in quantiles up to the values beside them", () => {
    expect(gap(r.bootstrap(data, r.variance("api00"), options).estimate, expected.variance)).toBeLessThan(1e-10);
    const sorted = data.api00.toSorted((a, b) => a - b);
    for (const [t, { estimate }] of r.bootstrap(data, r.quantile([0.25, 0.5, 0.9], "api00"), options).terms.entries()) {
      // Ours averages over a stretch as long as the mean weight, which holds a few of the lightest rows.
      const place = sorted.indexOf(expected.quantiles[t]);
      expect(estimate).toBeGreaterThanOrEqual(sorted[place - 3]);
      expect(estimate).toBeLessThanOrEqual(sorted[place + 3]);
    }
  });
});

describe("every statistic", () => {
  const n = peers.data.x.length;
  const on = (w, statistic) => r.bootstrap({ ...peers.data, w }, statistic, { ...quick, weight: "w" });

  test.each(Object.entries(catalogue))(
    "%s ignores equal weights, and the unit of any, unless it is a total",
    (name, statistic) => {
      const power = Number(name === "sum");
      const plain = figures(r.bootstrap(peers.data, statistic, quick));
      expectClose(
        figures(on(Array(n).fill(7), statistic)),
        plain.map((value) => value * 7 ** power),
        1e-9,
      );
      const weights = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: n, maxLength: n });
      const property = fc.property(weights, fc.constantFrom(2 ** -40, 1024), (w, unit) => {
        const scaled = figures(
          on(
            w.map((weight) => weight * unit),
            statistic,
          ),
        );
        expectClose(
          scaled.map((value) => value / unit ** power),
          figures(on(w, statistic)),
          1e-9,
        );
      });
      fc.assert(property, { seed: 1, numRuns: 3 });
    },
  );

  test("an extreme is that of the rows with any weight", () => {
    const data = { x: [1, 2, 3, 4, 5, 9], w: [0, 0.01, 5, 5, 0.01, 0] };
    const { terms } = r.bootstrap(data, r.together([r.min("x"), r.max("x")]), { ...quick, weight: "w" });
    expect(terms.map(({ estimate }) => estimate)).toEqual([2, 5]);
    expect(terms[1].upper).toBeCloseTo(5 + 39, 9);
  });

  test("a total of your own is scaled, also when it is 0, and a total inside derive is too", () => {
    const total = r.fromWeighted({
      name: "total",
      prepare: (x) => ({ compute: (w) => x.reduce((sum, v, i) => sum + v * w[i], 0) }),
    });
    const data = { x: [-3, 1, 1, 1], w: [10, 10, 10, 10] };
    const options = { ...quick, weight: "w", interval: r.percentile() };
    expectClose(
      [...r.bootstrap(data, total, options).replicates()],
      [...r.bootstrap(data, r.sum(), options).replicates()],
      1e-12,
    );
    expect(
      r.bootstrap(
        { x: [1, 2, 3], w: [5, 1, 2] },
        r.derive([r.sum(), r.mean()], ([a, b]) => a / b),
        options,
      ).estimate,
    ).toBeCloseTo(8, 12);
  });
});

describe("every entry point", () => {
  const {
    data,
    mean: { estimate },
  } = survey.stratified;
  const rows = data.pw.map((_, i) =>
    Object.fromEntries(Object.entries(data).map(([name, column]) => [name, column[i]])),
  );
  const options = { ...quick, weight: "pw" };
  const meanOf = (kept, column = "api00") => r.bootstrap(kept, r.weightedMean(column, "pw"), quick).estimate;
  const [elementary, high] = ["E", "H"].map((type) => meanOf(rows.filter(({ stype }) => stype === type)));

  test("groups, comparisons and tests are weighted", () => {
    expect(r.bootstrapBy(rows, r.mean("api00"), { ...options, by: "stype" }).terms[1].estimate).toBeCloseTo(high, 9);
    for (const call of [r.compare, r.permutationTest]) {
      expect(call(rows, r.mean("api00"), { ...options, group: "stype" }).terms[0].estimate).toBeCloseTo(
        high - elementary,
        9,
      );
      const paired = call(rows, r.mean(), { ...options, paired: ["ell", "meals"] });
      expect(paired.terms[0].estimate).toBeCloseTo(meanOf(rows, "meals") - meanOf(rows, "ell"), 9);
    }
    const sets = ["ell", "meals"].map((column) => rows.map((row, id) => ({ id, x: row[column], pw: row.pw })));
    expect(r.compare(sets, r.mean("x"), { ...options, id: "id" }).estimate).toBeCloseTo(
      meanOf(rows, "meals") - meanOf(rows, "ell"),
      9,
    );
  });

  test("a stream is, also when its first rows weigh alike", async () => {
    for (const statistic of [r.mean("api00"), r.mean("won"), r.sum("ell")]) {
      const [streamed, whole] = [
        await r.bootstrapStream(rows, statistic, options),
        r.bootstrap(rows, statistic, options),
      ];
      expectClose(figures(streamed), figures(whole), 1e-6);
    }
    const long = repeat(40_000, (i) => ({ x: Number(i >= 20_000), w: i < 20_000 ? 1 : 3 }));
    expect((await r.bootstrapStream(long, r.mean(), { ...quick, weight: "w" })).estimate).toBeCloseTo(0.75, 12);
  });

  test.each([r.iid(), r.blocks({ length: 4 }), r.bayesian(), r.poisson(), r.parametric("normal")])(
    "the $name scheme centres on the weighted estimate",
    (scheme) => {
      const [{ bias, standardError, estimate: found }] = r.bootstrap(data, r.mean("api00"), {
        ...options,
        scheme,
      }).terms;
      expect(found).toBeCloseTo(estimate, 9);
      expect(Math.abs(bias)).toBeLessThan((4 * standardError) / Math.sqrt(199));
    },
  );

  test.each([r.iid(), r.residual(), r.wild()])("so does a regression under $name", (scheme) => {
    const { terms } = r.regress(data, { ...options, target: "api00", predictors: ["ell", "meals"], scheme });
    for (const [t, { estimate: found, bias, standardError }] of terms.entries()) {
      expect(gap(found, survey.stratified.linear.estimate[t])).toBeLessThan(1e-9);
      expect(Math.abs(bias)).toBeLessThan((4 * standardError) / Math.sqrt(199));
    }
  });

  test.each([r.ridge({ alpha: 30 }), r.lasso({ alpha: 2 }), r.logistic()])(
    "$name with whole weights is the fit to repeated rows",
    (model) => {
      // A mean weight of 1, since a ridge penalty is set against the number of rows.
      const counted = rows.map((row, i) => ({ ...row, count: i % 4 === 0 ? 2 : Number(i % 4 !== 1) }));
      const settings = {
        ...quick,
        model,
        standardize: true,
        target: model.task ? "won" : "api00",
        predictors: ["ell", "meals"],
      };
      const weighted = r.regress(counted, { ...settings, weight: "count" });
      const repeated = r.regress(
        counted.flatMap((row) => Array(row.count).fill(row)),
        settings,
      );
      const fit = ({ terms, oob }) => [...terms.map((term) => term.estimate), oob.apparent, oob.noInformation];
      expectClose(fit(weighted), fit(repeated), 1e-5);
    },
  );

  test("a model of your own gets the weights if it takes them", () => {
    const level = {
      name: "level",
      terms: () => ["level"],
      fit({ y, weights = y.map(() => 1) }) {
        const value = y.reduce((sum, v, i) => sum + v * weights[i], 0) / weights.reduce((sum, weight) => sum + weight);
        return { coefficients: [value], predict: (x) => x.map(() => value) };
      },
    };
    const settings = { ...options, target: "api00", predictors: ["ell"] };
    expect(r.regress(data, { ...settings, model: { ...level, weighted: true } }).estimate).toBeCloseTo(estimate, 9);
    expect(thrown(() => r.regress(data, { ...settings, model: level }))).toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringMatching(/level takes only whole rows/),
    });
  });

  test("threads give the same bits", async () => {
    const executor = r.workers({ threads: 2 });
    try {
      const statistic = r.byGroup("stype", r.together([r.mean("api00"), r.median("ell")]));
      expect(await r.bootstrapAsync(data, statistic, { ...options, executor })).toEqual(
        r.bootstrap(data, statistic, options),
      );
    } finally {
      executor.close();
    }
  });
});

test.each([
  ["a plain function", (x) => x[0], [1, 1, 1], {}, "UNSUPPORTED", /takes only whole rows/],
  ["a negative weight", r.mean(), [1, -2, 1], {}, "INVALID_WEIGHT", /index 1 of column "w" is -2/],
  ["weights of 0", r.mean(), [0, 0, 0], {}, "INVALID_WEIGHT", /Every weight is 0/],
  ["a missing weight", r.mean(), [1, null, 1], {}, "MISSING_VALUE", /index 1 of column "w"/],
  [
    "a family that ignores them",
    r.mean(),
    [1, 2, 1],
    { scheme: r.parametric((x) => (_, out) => out.set(x)) },
    "UNSUPPORTED",
    /second parameter/,
  ],
  [
    "a scheme with weights of its own",
    r.mean(),
    [1, 2, 1],
    { scheme: { name: "mine", fit: (table) => ({ sample: { table, weights: Float64Array.of(1, 2, 3) } }) } },
    "INVALID_PLUGIN",
    /Name a column as the weight/,
  ],
])("%s is refused", (_, statistic, w, more, code, message) => {
  expect(thrown(() => r.bootstrap({ x: [1, 5, 9], w }, statistic, { weight: "w", ...more }))).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test("weights mend a sample that favours large values, which misses without them", () => {
  const { uniform, normal } = source(1);
  // Positive values are three times as likely to be drawn, and so weigh a third as much.
  const draw = () =>
    repeat(150, () => {
      const x = Math.abs(normal()) * (uniform() < 0.75 ? 1 : -1);
      return { x, above: Number(x > 0), w: x > 0 ? 1 : 3 };
    });
  const covers = (statistic, truth, weight) => (seed) => {
    const { lower, upper } = r.bootstrap(draw(), statistic, { resamples: 99, seed, weight });
    return lower <= truth && truth <= upper;
  };
  for (const [statistic, truth] of [
    [r.mean("x"), 0],
    [r.median("x"), 0],
    [r.mean("above"), 0.5],
  ])
    expectRate(600, [0.95, 0.95], covers(statistic, truth, "w"));
  expectRate(100, [0, 0.05], covers(r.mean("x"), 0));
});
