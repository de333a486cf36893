import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { average, codesOf, covers, expectRate, repeat, source } from "../../compare/test/helpers.js";
import { thrown } from "../../tooling/fixtures.js";

const options = { resamples: 1999, seed: 1 };
const ends = ({ lower, upper }) => [lower, upper];
const cases = (least, most) =>
  fc.record({ seed: fc.nat(), n: fc.integer({ min: least, max: most }), skewed: fc.boolean() });
const check = (arbitrary, body, numRuns = 15) => fc.assert(fc.property(arbitrary, body), { seed: 1, numRuns });

function sampleOf({ seed, n, skewed }) {
  const { normal, exponential } = source(seed);
  const noise = skewed ? () => exponential() - 1 : normal;
  const x = repeat(n, () => 5 + noise());
  return { x, y: x.map((value) => 3 + 0.7 * value + noise()) };
}

/** Expects the ends by every route to lie within 15% of the width of those by the first. */
function expectAlike([first, ...others]) {
  const slack = 0.15 * (first.upper - first.lower);
  for (const other of others) {
    for (const [k, end] of ends(other).entries())
      expect(end === ends(first)[k] || Math.abs(end - ends(first)[k]) <= slack).toBe(true);
  }
}

const centred = (x) => ((mean) => x.map((value) => value - mean))(average(x));
const cross = (x, y) => average(((a, b) => a.map((value, i) => value * b[i]))(centred(x), centred(y)));
const plainSd = (x) => Math.sqrt((cross(x, x) * x.length) / (x.length - 1));
const plainQuantile = (p) => (x) => new r.Distribution(x).quantile(p);
const ofBoth = (compute) => r.fromFunction({ columns: ["x", "y"], compute: ([x, y]) => compute(x, y) });
const ofX = (compute) => r.fromFunction({ columns: ["x"], compute: ([x]) => compute(x) });
const same = (statistic) => r.derive([statistic], ([value]) => value);

describe("every route gives the same answer", () => {
  test.each([
    ["mean", [r.mean("x"), ofX(average)]],
    ["sd", [r.sd("x"), ofX(plainSd), r.derive([r.variance("x")], ([v]) => Math.sqrt(v))]],
    ["variance", [r.variance("x"), ofX((x) => plainSd(x) ** 2)]],
    ["median", [r.median("x"), ofX(plainQuantile(0.5))]],
    ["95th percentile", [r.quantile(0.95, "x"), ofX(plainQuantile(0.95))]],
    ["maximum", [r.max("x"), ofX(plainQuantile(1))]],
    ["range", [r.derive([r.max("x"), r.min("x")], ([a, b]) => a - b), ofX((x) => Math.max(...x) - Math.min(...x))]],
    [
      "midrange",
      [r.derive([r.max("x"), r.min("x")], ([a, b]) => (a + b) / 2), ofX((x) => (Math.max(...x) + Math.min(...x)) / 2)],
    ],
    ["interquartile range", [r.iqr("x"), r.derive([r.quantile([0.25, 0.75], "x")], ([a, b]) => b - a)]],
    ["geometric mean", [r.geometricMean("x"), ofX((x) => Math.exp(average(x.map(Math.log))))]],
    ["coefficient of variation", [r.cv("x"), ofX((x) => plainSd(x) / average(x))]],
    ["correlation", [r.pearson("x", "y"), ofBoth((x, y) => cross(x, y) / Math.sqrt(cross(x, x) * cross(y, y)))]],
    [
      "ratio",
      [
        r.ratio("y", "x"),
        ofBoth((x, y) => average(y) / average(x)),
        r.derive([r.mean("y"), r.mean("x")], ([a, b]) => a / b),
      ],
    ],
  ])("for the %s: built in, as a function, through derive and in together", (_, [first, ...others]) => {
    check(cases(20, 150), (given) => {
      const data = sampleOf(given);
      const routes = [first, ...others, same(first), r.together([first, r.mad("y")])];
      expectAlike(routes.map((statistic) => r.bootstrap(data, statistic, options).terms[0]));
    });
  });

  test("for a slope: from regress, coefficients, derive, a model of your own and a function", () => {
    const slopeOf = (x, y) => cross(x, y) / cross(x, x);
    const own = {
      name: "own",
      fit({ x: rows, y }) {
        const x = rows.map(([value]) => value);
        const slope = slopeOf(x, y);
        const intercept = average(y) - slope * average(x);
        return {
          coefficients: [intercept, slope],
          predict: (others) => others.map(([value]) => intercept + slope * value),
        };
      },
    };
    check(cases(10, 80), (given) => {
      const data = sampleOf(given);
      const fit = r.coefficients({ target: "y" });
      expectAlike([
        r.bootstrap(data, fit, options).terms[1],
        r.regress(data, { ...options, target: "y" }).terms[1],
        r.regress(data, { ...options, target: "y", model: own }).terms[1],
        r.bootstrap(
          data,
          r.derive([fit], ([, slope]) => slope),
          options,
        ),
        r.bootstrap(data, ofBoth(slopeOf), options),
      ]);
    });
  });

  test.each([
    ["scores", (value) => value],
    ["0s and 1s", (value) => Number(value > 0)],
    ["0s and 100s", (value) => 100 * Number(value > 0)],
  ])("for paired %s: in wide and long form, and from groups", (_, score) => {
    check(cases(15, 200), ({ seed, n }) => {
      const { normal } = source(seed);
      const wide = repeat(n, (task) =>
        ((ease) => ({ task, a: score(ease + 0.4 * normal()), b: score(ease + 0.3 + 0.4 * normal()) }))(normal()),
      );
      const long = wide.flatMap(({ task, a, b }) => [
        { task, model: "a", x: a },
        { task, model: "b", x: b },
      ]);
      const byTask = { ...options, scheme: r.cluster("task") };
      expectAlike([
        r.compare(wide, r.mean(), { ...options, paired: ["a", "b"] }),
        r.compare(wide, average, { ...options, paired: ["a", "b"] }),
        r.compare(long, r.mean("x"), { ...byTask, group: "model" }),
        r.bootstrap(
          long,
          r.derive([r.byGroup("model", r.mean("x"))], ([a, b]) => b - a),
          byTask,
        ),
        r.bootstrap(
          wide,
          r.derive([r.mean("a"), r.mean("b")], ([a, b]) => b - a),
          options,
        ),
      ]);
    });
  });

  test.each([
    ["values", (value) => value],
    ["0s and 1s", (value) => Number(value > 5.5)],
  ])("for independent %s: from compare, from groups and from a dummy", (_, score) => {
    check(cases(30, 150), (given) => {
      const rows = sampleOf(given).x.map((value, i) => ({ y: score(value), g: i % 3 === 0 ? "b" : "a" }));
      expectAlike([
        r.compare(rows, r.mean("y"), { ...options, group: "g" }),
        r.compare(rows, average, { ...options, group: "g" }),
        r.bootstrap(
          rows,
          r.derive(r.byGroup("g", r.mean("y")), (means) => means["mean[b]"] - means["mean[a]"]),
          options,
        ),
        r.regress(rows, { ...options, target: "y" }).terms[1],
      ]);
    });
  });

  test("for a stream", async () => {
    const rows = sampleOf({ seed: 1, n: 40, skewed: true }).x.map((x) => ({ x, hit: Number(x > 7) }));
    for (const statistic of [r.mean("x"), r.sd("x"), same(r.mean("hit"))]) {
      expectAlike([r.bootstrap(rows, statistic, options), await r.bootstrapStream(rows, statistic, options)]);
    }
  });
});

describe("derive", () => {
  const { x } = sampleOf({ seed: 1, n: 30, skewed: true });

  test("a monotone function of one term gets that term's interval, mapped", () => {
    const statistics = fc.constantFrom(r.mean(), r.sd(), r.median(), r.quantile(0.95), r.max(), r.iqr(), average);
    const maps = fc.constantFrom(
      Math.log,
      Math.sqrt,
      (value) => 1 / value,
      (value) => 3 - 2 * value,
    );
    fc.assert(
      fc.property(statistics, maps, fc.constantFrom(0.8, 0.95), (statistic, map, level) => {
        const [lower, upper] = ends(r.bootstrap(x, statistic, { ...options, level }))
          .map(map)
          .sort((a, b) => a - b);
        const found = r.bootstrap(
          x,
          r.derive([statistic], ([value]) => map(value)),
          { ...options, level },
        );
        expect(ends(found)).toEqual([lower, upper].map((end) => (Number.isFinite(end) ? expect.closeTo(end, 9) : end)));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("any other gets the image of that interval, which is open over a pole", () => {
    const around = x.map((value) => value - average(x) + 0.05);
    const { lower, upper } = r.bootstrap(around, r.mean(), options);
    const of = (map) =>
      r.bootstrap(
        around,
        r.derive([r.mean()], ([value]) => map(value)),
        options,
      );
    expect(ends(of(Math.abs))).toEqual([expect.closeTo(0, 9), expect.closeTo(Math.max(-lower, upper), 9)]);
    expect(ends(of(Math.log))).toEqual([-Infinity, expect.closeTo(Math.log(upper), 9)]);
    expect(ends(of((value) => 1 / value))).toEqual([-Infinity, Infinity]);
    expect(codesOf(of((value) => 1 / value))).toContain("UNSTABLE_RATIO");
  });

  test("it gives several terms, each with the interval of what it reads", () => {
    const both = r.derive({ top: r.max(), middle: r.median() }, ({ top, middle }) => ({ twice: 2 * top, middle }));
    const { terms } = r.bootstrap(x, both, options);
    expect(terms.map(({ term, method }) => [term, method])).toEqual([
      ["twice", "endpoint"],
      ["middle", "order-statistic"],
    ]);
    expect(
      r.bootstrap(
        x,
        r.derive([r.mean()], ([m]) => [m, -m], { name: "signed" }),
        options,
      ).terms[1].term,
    ).toBe("signed[1]");
  });

  test("the range of a uniform is covered, which no resample reaches", () => {
    const { uniform } = source(1);
    const range = r.derive([r.max(), r.min()], ([a, b]) => a - b);
    const covered = (interval) => (seed) =>
      covers(r.bootstrap(repeat(40, uniform), range, { resamples: 99, seed, interval }), 1);
    expectRate(200, [0.95, 1], covered());
    expectRate(50, [0, 0], covered(r.percentile()));
  });
});

describe("byGroup", () => {
  const { normal } = source(2);
  const values = repeat(40, normal);
  const twins = ["a", "b"].flatMap((g) => values.map((x, id) => ({ g, x, id })));
  const correlation = (result) => {
    const [a, b] = [0, 1].map((t) => Array.from(result.replicates(t)));
    return cross(a, b) / Math.sqrt(cross(a, a) * cross(b, b));
  };

  test.each([r.mean("x"), r.median("x")])(
    "groups with the same values have independent replicates of the $name",
    (statistic) => {
      // Four standard errors of a correlation.
      expect(Math.abs(correlation(r.bootstrapBy(twins, statistic, { ...options, by: "g" })))).toBeLessThan(
        4 / Math.sqrt(1999),
      );
    },
  );

  test("groups that share clusters move together, and the clusters count once", () => {
    const result = r.bootstrapBy(twins, r.mean("x"), { ...options, by: "g", scheme: r.cluster("id") });
    expect(correlation(result)).toBeCloseTo(1, 9);
    expect(result.scheme.units).toBe(40);
    const seven = repeat(84, (i) => ({ g: i % 7, id: i % 12, x: normal() }));
    expect(r.compare(seven, r.mean("x"), { ...options, group: "g", scheme: r.cluster("id") }).scheme.units).toBe(12);
  });

  test("a group with too little data is left out with its reason, and a mistake in the call is not", () => {
    const rows = [...twins, { g: "lone", x: 1 }, { g: "pair", x: 1 }, { g: "pair", x: 2 }];
    const { terms, diagnostics } = r.bootstrapBy(rows, r.sd("x"), { ...options, by: "g" });
    expect(terms.map(({ group }) => group)).toEqual(["a", "b"]);
    expect(diagnostics.filter(({ code }) => code === "GROUP_LEFT_OUT").map(({ message }) => message)).toEqual([
      expect.stringMatching(/"lone".*one row/),
      expect.stringMatching(/"pair".*2 units/),
    ]);
    expect(thrown(() => r.bootstrapBy(rows, r.geometricMean("x"), { by: "g" })).code).toBe("OUT_OF_DOMAIN");
    expect(
      thrown(() =>
        r.bootstrap(
          rows,
          r.derive([r.byGroup("g", r.mean("x"))], (m) => m[2] - m[0]),
        ),
      ).message,
    ).toMatch(/In "lone": It has one row/);
  });

  test("a doubt names the row of the data, or the cluster", () => {
    const rows = twins.with(63, { ...twins[63], x: 500 }).with(2, { ...twins[2], x: null });
    const doubt = (scheme) =>
      r
        .bootstrapBy(rows, r.mean("x"), { ...options, by: "g", missing: "drop", scheme })
        .diagnostics.find(({ code }) => code === "DOMINANT_UNIT");
    expect(doubt()).toMatchObject({ terms: ["mean[b]"], message: expect.stringContaining("index 63") });
    expect(doubt(r.cluster("id")).message).toContain('the cluster "23"');
  });

  test("groups nest, and leave a statistic of all the rows beside them as it is alone", () => {
    const rows = twins.map((row) => ({ ...row, h: row.id % 2, x: row.x + 5 * Number(row.g === "b") }));
    const nested = r.bootstrap(rows, r.byGroup("g", r.byGroup("h", r.mean("x"))), options).terms;
    const own = r.bootstrap(
      rows.filter(({ g, h }) => g === "b" && h === 0),
      r.mean("x"),
      options,
    );
    expect(nested[2]).toMatchObject({ term: "mean[0][b]", n: 20, lower: expect.closeTo(own.lower, 9) });
    const [all] = r.bootstrap(rows, r.together([r.mean("x"), r.byGroup("g", r.mean("x"))]), options).terms;
    expect(ends(all)).toEqual(ends(r.bootstrap(rows, r.mean("x"), options)).map((end) => expect.closeTo(end, 9)));
  });

  test("a wrapped simultaneous interval keeps its correction", () => {
    const joint = r.simultaneous();
    const wrapped = { name: joint.name, fit: (term) => joint.fit(term) };
    const rows = [...twins, ...values.map((x) => ({ g: "c", x: 2 * x }))];
    for (const call of [
      (more) => r.bootstrapBy(rows, r.mean("x"), { by: "g", ...more }),
      (more) => r.compare(rows, r.mean("x"), { group: "g", ...more }),
    ]) {
      const [plain, direct, through] = [undefined, joint, wrapped].map(
        (interval) => call({ ...options, interval }).terms[0].upper,
      );
      expect(through).toBe(direct);
      expect(direct).toBeGreaterThan(plain);
    }
  });
});
