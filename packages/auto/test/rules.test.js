// One test for each rule of the default, on a sample where it alone decides.
import { normalQuantile, tQuantile } from "@redeal/distributions";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { average, covers, expectRate, repeat, source } from "../../compare/test/helpers.js";
import { options } from "./jobs.js";

/** The evenly spaced quantiles of a law. */
const ideal = (n, quantile) => repeat(n, (i) => quantile((i + 0.5) / n));
const normals = (n) => ideal(n, normalQuantile);
const exponentials = (n) => ideal(n, (p) => -Math.log(1 - p));
const varianceOf = (x) =>
  ((mean) => (average(x.map((value) => (value - mean) ** 2)) * x.length) / (x.length - 1))(average(x));
const widthOf = ({ lower, upper }) => upper - lower;

/** How far the interval of a mean reaches down and up, over how far Student's does. */
function reaches(x) {
  const { estimate, lower, upper } = r.bootstrap(x, r.mean(), options);
  const student = tQuantile(0.975, x.length - 1) * Math.sqrt(varianceOf(x) / x.length);
  return [(estimate - lower) / student, (upper - estimate) / student];
}

describe("a mean", () => {
  test.each([2, 3, 10, 100])("of %d symmetric, light-tailed values gets Student's interval", (n) => {
    expect(reaches(normals(n))).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
  });

  test("leans with a skew that many rows show, as the Cornish–Fisher expansion does", () => {
    const [down, up] = reaches(repeat(2000, (i) => (i % 10 === 0 ? 10 : 0) + (i % 3) / 100));
    // The expansion gives (2z² + 1) / 6z = 0.74 of skewness / √n, and Wilson's form z / 2 = 0.98 of it.
    const shift = (0.98 * (0.8 / 0.3)) / Math.sqrt(2000);
    expect([down, up]).toEqual([expect.closeTo(1 - shift, 2), expect.closeTo(1 + shift, 2)]);
  });

  test("does not shorten much for the skew of one row, and lengthens more", () => {
    const [down, up] = reaches([...normals(49), 40]);
    // The plain lean is under 1/2, and would give ends at 0.41 and 2.4.
    expect(down).toBeGreaterThan(0.6);
    expect(up).toBeGreaterThan(2.5);
  });

  test("takes no tiny p-value from its skew", () => {
    // Student's data on extra sleep. His test gives 0.0028, and no test of signs can give less than 0.002.
    const gains = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4];
    expect(r.bootstrap(gains, r.mean(), { seed: 1 }).pValue(0)).toBeGreaterThan(0.0005);
  });

  test("trusts the skew of three rows less than the same skew in many", () => {
    const [, up] = reaches([0, 0.01, 1]);
    expect(up).toBeLessThan(2.2);
  });

  test("loses degrees of freedom when two rows carry its variance", () => {
    const [down] = reaches([...normals(48), -40, 40]);
    expect(down).toBeGreaterThan(tQuantile(0.975, 6) / tQuantile(0.975, 49));
  });

  test("of five like events does not also lose them: it is near the Poisson bound", () => {
    const { upper } = r.bootstrap(
      repeat(300, (i) => (i < 5 ? 1 + i / 1000 : 0)),
      r.mean(),
      options,
    );
    // R: qgamma(0.975, 6)
    expect((300 * upper) / 11.668).toBeCloseTo(1, 1);
  });

  test("keeps them over many small strata", () => {
    const rows = ideal(8, (p) => normalQuantile(0.5 + p / 2)).flatMap((gap, s) => [-gap, gap].map((x) => ({ x, s })));
    const result = r.bootstrap(rows, r.mean("x"), { ...options, scheme: r.stratified("s") });
    const error = (Math.hypot(...rows.map(({ x }) => x)) * Math.SQRT2) / 16;
    expect(widthOf(result) / 2 / error / tQuantile(0.975, 8)).toBeCloseTo(1, 1);
  });
});

test("a small class in a regression gets Welch's degrees of freedom", () => {
  const [many, few] = [normals(100), normals(3)];
  const data = { y: [...many, ...few], g: repeat(103, (i) => Number(i >= 100)) };
  const [, dummy] = r.regress(data, { ...options, target: "y" }).terms;
  expect(widthOf(dummy) / widthOf(r.compare([many, few], r.mean(), options))).toBeCloseTo(1, 1);
});

test("two groups share their degrees of freedom, as in Welch's interval", () => {
  const { upper } = r.compare([normals(3), normals(3)], r.mean(), options);
  expect(upper).toBeCloseTo(tQuantile(0.975, 4) * Math.sqrt((2 * varianceOf(normals(3))) / 3), 6);
});

describe("a curved statistic", () => {
  test("is moved for its bias, and bent as its replicates are", () => {
    const x = normals(40).map((z) => 2 * z);
    const mapped = r.bootstrap(
      x,
      r.derive([r.mean()], ([m]) => Math.exp(m)),
      options,
    );
    const plain = r.bootstrap(x, (values) => Math.exp(average(values)), options);
    // With no correction the interval would be symmetric, and both ends would be 15% of the width too low.
    for (const end of ["lower", "upper"])
      expect(Math.abs(plain[end] - mapped[end])).toBeLessThan(0.07 * widthOf(mapped));
  });

  test("takes the spread of its replicates where the jackknife shows less", () => {
    // Deleting one row never brings either far value into this trimmed mean, but resampling often does.
    const result = r.bootstrap([-50, -50, ...exponentials(12), 50, 50], r.trimmedMean(0.2), options);
    const plain = result.interval(r.coefficientInterval());
    expect(widthOf(result)).toBeGreaterThan(1.5 * widthOf(plain));
  });
});

describe("a textbook interval", () => {
  const pairs = (n, shape, { normal }) => {
    const x = repeat(n, normal);
    return { x: x.map(shape), y: x.map((z) => shape(0.5 * z + Math.sqrt(0.75) * normal())) };
  };

  test("is rescaled where its model is wrong", () => {
    const [random, truth] = [source(1), Math.expm1(0.5) / Math.expm1(1)];
    // Fisher's interval covers 77% here.
    expectRate(500, [0.92, 0.97], (seed) =>
      covers(r.bootstrap(pairs(100, Math.exp, random), r.pearson(), { resamples: 19, seed }), truth),
    );
  });

  test("is rescaled by the design's spread under small strata", () => {
    const { normal } = source(3);
    const rows = () => repeat(60, (i) => ({ s: i >> 1, x: normal() }));
    expectRate(400, [0.94, 0.97], (seed) =>
      covers(r.bootstrap(rows(), r.sd("x"), { scheme: r.stratified("s"), resamples: 199, seed }), 1),
    );
  });

  test("counts for nothing under clusters: copies of a row add no information", () => {
    const { normal } = source(4);
    const rows = repeat(60, (id) => ((x) => ({ id, x, y: Number(x + 2 * normal() > 0) }))(normal()));
    const slope = (data, scheme) =>
      r.regress(data, { ...options, resamples: 199, target: "y", predictors: ["x"], model: r.logistic(), scheme })
        .terms[1];
    expect(widthOf(slope(Array(9).fill(rows).flat(), r.cluster("id")))).toBeGreaterThan(0.9 * widthOf(slope(rows)));
  });

  test("is kept where the data is too little to say", () => {
    const random = source(2);
    const ratios = repeat(200, (seed) => {
      const { lower, upper } = r.bootstrap(
        pairs(6, (z) => z, random),
        r.pearson(),
        { resamples: 19, seed },
      );
      return (Math.atanh(upper) - Math.atanh(lower)) / ((2 * 1.96) / Math.sqrt(3));
    });
    expect(Math.min(...ratios)).toBeGreaterThan(0.75);
  });

  test("for a variance is near the chi-squared one on normal data", () => {
    const { estimate, lower, upper } = r.bootstrap(normals(30), r.variance(), options);
    // R: 29 / qchisq(c(0.975, 0.025), 29)
    expect([lower / estimate / 0.6343, upper / estimate / 1.8072]).toEqual([
      expect.closeTo(1, 1),
      expect.closeTo(1, 1),
    ]);
  });

  test("for a standard deviation stays within reason when one value makes it", () => {
    const { estimate, upper } = r.bootstrap([...normals(23), 40], r.sd(), options);
    expect(upper / estimate).toBeLessThan(6);
  });

  test("for a variance allows for the tail behind a skew, unless the data ends in ties", () => {
    const upperOf = (x) => (({ estimate, upper }) => Math.log(upper / estimate))(r.bootstrap(x, r.variance(), options));
    const skewed = exponentials(41).slice(0, -1);
    // Mirroring every other distance from the mean takes away the skew, and keeps the kurtosis.
    const level = skewed.map((value, i) => (i % 2 ? 1 : -1) * (value - average(skewed)));
    expect(upperOf(skewed)).toBeGreaterThan(1.3 * upperOf(level));
    const stars = repeat(100, (i) => (i < 8 ? 1 : i < 30 ? 4 : 5));
    expect(upperOf(stars)).toBeLessThan(0.9 * upperOf(stars.map((value, i) => value + i * 1e-9)));
  });
});

test("a series with long memory is covered", () => {
  const { normal } = source(1);
  const series = () => {
    let z = normal();
    return repeat(120, () => {
      z = 0.9 * z + Math.sqrt(0.19) * normal();
      return z;
    });
  };
  // The blocks alone cover 80%.
  expectRate(2000, [0.925, 0.95], (seed) =>
    covers(r.bootstrap(series(), r.mean(), { scheme: r.blocks(), resamples: 19, seed }), 0),
  );
});

test("a series with a shift in level gets an interval on the scale of its values", () => {
  const { normal } = source(1);
  const flows = repeat(100, (i) => (i < 28 ? 1100 : 850) + 125 * normal());
  const { lower, upper } = r.bootstrap(flows, r.mean(), { ...options, scheme: r.blocks() });
  expect([lower > Math.min(...flows), upper < Math.max(...flows)]).toEqual([true, true]);
});

test("a rank among near equals is covered", () => {
  const { normal } = source(1);
  const rank = r.derive([r.byGroup("g", r.mean("x"))], (all) => 1 + all.filter((other) => other > all[0]).length);
  const rows = () => repeat(120, (i) => ({ g: i % 6, x: normal() + 0.02 * Number(i % 6 === 0) }));
  expectRate(300, [0.95, 1], (seed) => covers(r.bootstrap(rows(), rank, { resamples: 999, seed }), 1));
});
