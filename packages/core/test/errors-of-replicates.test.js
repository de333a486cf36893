import { bootstrap, fromFunction, fromSums, jackknife, Random, replay, standardErrors } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { mean } from "@redeal/statistics";
import { expect, test } from "vitest";
import { gap, reference, thrown } from "../../tooling/fixtures.js";

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const average = (values) => total(values) / values.length;
const variance = (values) => total(values.map((value) => (value - average(values)) ** 2)) / (values.length - 1);
const sample = (n) => new Random(keyOf(1)).fill(new Float64Array(n), "exponentials");
const worst = (a, b) => Math.max(...Array.from(a, (value, i) => gap(value, b[i])));

/** What a need gives an interval, and the result that it was part of. */
function ask(need, data, statistic, options = {}) {
  let given;
  function* fit(term) {
    given = yield* need(term);
    return { limit: () => 0 };
  }
  const result = bootstrap(data, statistic, { resamples: 50, seed: 1, ...options, interval: { name: "probe", fit } });
  return { ...given, result };
}

/** Two strata, each of four clusters of unequal size, over 21 rows in reverse. */
const clustered = {
  name: "clustered",
  fit: (table) => ({
    sample: {
      table,
      rows: Int32Array.from({ length: 21 }, (_, i) => 20 - i),
      units: { starts: Int32Array.of(0, 1, 4, 6, 9, 11, 15, 18), ends: Int32Array.of(1, 4, 6, 9, 11, 15, 18, 21) },
      strata: Int32Array.of(0, 4, 8),
    },
  }),
};

test("jackknife variances of resamples match those given to R", () => {
  const { data, resamples, r } = reference("intervals").cases.find(({ id }) => id === "variance-bmi");
  const { errors, ofEstimate } = ask(standardErrors(), data, variance, { scheme: replay(resamples), resamples: 199 });
  expect(
    worst(
      errors.map((error) => error ** 2),
      r.studentized.replicateVariances,
    ),
  ).toBeLessThan(1e-9);
  expect(gap(ofEstimate ** 2, r.studentized.variance)).toBeLessThan(1e-9);
});

test.each([30, 5000])("for a mean of %i rows, the delta method and the jackknife agree in every resample", (n) => {
  const [delta, deleting] = ["delta", "jackknife"].map((method) => ask(standardErrors({ method }), sample(n), mean()));
  expect(delta.values).toEqual(deleting.values);
  expect(delta.values).toEqual(ask(jackknife, sample(n), mean()).result.replicates());
  expect(worst([delta.ofEstimate, ...delta.errors], [deleting.ofEstimate, ...deleting.errors])).toBeLessThan(1e-9);
});

test("without a gradient, and with features far from zero, the delta method still gives s/√n", () => {
  const raw = fromSums({
    name: "raw",
    prepare: (x) => ({ features: [x], combine: (sums, weight) => sums[0] / weight }),
  });
  const { method, errors } = ask(
    standardErrors(),
    sample(30).map((value) => value + 1e7),
    raw,
  );
  expect(method).toBe("delta");
  // Rounding at 1e7 is 2e-9, against a step of a hundredth of a standard error near 0.2.
  expect(worst(errors, ask(standardErrors(), sample(30), mean()).errors)).toBeLessThan(1e-5);
});

test("under clusters in strata, the sums path, its jackknife and a plain function all agree", () => {
  const sum = fromSums({ name: "sum", prepare: (x) => ({ features: [x], combine: (sums) => sums[0] }) });
  const [delta, ...others] = [
    ask(standardErrors(), sample(21), sum, { scheme: clustered }),
    ask(standardErrors({ method: "jackknife" }), sample(21), sum, { scheme: clustered }),
    ask(standardErrors(), sample(21), total, { scheme: clustered }),
  ];
  for (const other of others) {
    expect(worst(delta.values, other.values)).toBeLessThan(1e-12);
    // A total does not rescale when a unit leaves, so its jackknife runs low by (m − 1)/m.
    const rescaled = [other.ofEstimate, ...other.errors].map((error) => (error * 4) / 3);
    expect(worst([delta.ofEstimate, ...delta.errors], rescaled)).toBeLessThan(1e-9);
  }
  expect(ask(jackknife, sample(21), sum, { scheme: clustered }).influence).toHaveLength(8);
});

test("a nested bootstrap estimates each resample's own standard error", () => {
  const exact = ask(standardErrors(), sample(30), mean()).errors;
  const { errors } = ask(standardErrors({ method: "nested", size: 20_000 }), sample(30), mean());
  // An sd from 20,000 near-normal draws has a relative error of 0.5%. The bootstrap's divisor is n.
  expect(
    worst(
      errors.map((error, b) => error / exact[b] / Math.sqrt(29 / 30)),
      Array(50).fill(1),
    ),
  ).toBeLessThan(0.025);
});

test("a supplied standard error is used for independent rows only", () => {
  const statistic = fromFunction({
    compute: ([x]) => average(x),
    standardError: ([x]) => Math.sqrt(variance(x) / x.length),
  });
  const supplied = ask(standardErrors(), sample(21), statistic);
  expect(supplied.method).toBe("supplied");
  expect(worst(supplied.errors, ask(standardErrors(), sample(21), mean()).errors)).toBeLessThan(1e-9);
  expect(ask(standardErrors(), sample(21), statistic, { scheme: clustered }).method).toBe("jackknife");
  expect(thrown(() => ask(standardErrors({ method: "delta" }), sample(21), statistic)).code).toBe("UNSUPPORTED");
});

test("a slow statistic's jackknife is grouped, even when the data repeats with the period of the groups", () => {
  const x = Float64Array.from({ length: 20_000 }, (_, i) => i % 100);
  let calls = 0;
  const { standardError } = ask(jackknife, x, (values) => average(values) + 0 * calls++);
  expect(calls).toBeLessThan(2100);
  // A variance from 2,000 groups gives an sd with a relative error of 1.6%.
  expect(Math.abs(standardError / ask(jackknife, x, mean()).standardError - 1)).toBeLessThan(4 * 0.016);
});
