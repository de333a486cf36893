import { parsePopulation, sampleFrom } from "@redeal/coverage";
import {
  bootstrap,
  byGroup,
  fromFunction,
  iid,
  mean,
  median,
  parametric,
  percentile,
  sieve,
  studentized,
} from "redeal";
import { expect, test } from "vitest";

const x = sampleFrom(parsePopulation("gamma(4)"), 40, 1).value;
const compute = ([values]) => values.reduce((sum, value) => sum + value) / values.length;
const termsOf = (data, statistic, scheme) => bootstrap(data, statistic, { scheme, resamples: 199, seed: 1 }).terms;
const changed = (scheme, changes) => ({ name: "own", fit: (...given) => ({ ...scheme.fit(...given), ...changes }) });

const forClusters = {
  name: "for clusters",
  fit: percentile().fit,
  // biome-ignore lint/correctness/useYield: the design is known without resampling
  *suits({ run }) {
    return run.design.clustered ? "It has clusters." : undefined;
  },
};
const starts = Int32Array.from({ length: 20 }, (_, unit) => 2 * unit);
const pairs = {
  name: "pairs",
  fit: (table) => ({ sample: { table, units: { starts, ends: starts.map((at) => at + 2) } } }),
};

test("a statistic's own interval is used where it suits, and only there", () => {
  const statistic = fromFunction({ compute, traits: { intervals: [forClusters] } });
  expect(termsOf(x, statistic, pairs)).toMatchObject([{ method: "for clusters", reason: "It has clusters." }]);
  expect(termsOf(x, statistic, iid())).toMatchObject([{ method: "jackknife-t" }]);
});

test("a preferred interval is used even where it would not offer itself", () => {
  expect(termsOf(x, fromFunction({ compute, traits: { preferred: forClusters } }), iid())[0].method).toBe(
    "for clusters",
  );
});

test("a scheme's own interval comes after the exact ones, and reaches each group", () => {
  const scheme = changed(iid(), { intervals: [forClusters, percentile()] });
  expect(termsOf(x, mean(), scheme)[0].method).toBe("percentile");
  expect(termsOf(x, median(), scheme)[0].method).toBe("order-statistic");
  const grouped = termsOf({ x, g: x.map((_, i) => i % 2) }, byGroup("g", mean("x")), scheme);
  expect(grouped.map(({ method }) => method)).toEqual(["percentile", "percentile"]);
});

test("a model scheme that lists studentized() gets it for smooth terms alone", () => {
  const scheme = changed(parametric("gamma"), { intervals: [studentized()] });
  expect([mean(), median()].map((statistic) => termsOf(x, statistic, scheme)[0].method)).toEqual([
    "studentized",
    "expanded-percentile",
  ]);
});

test("the model of a scheme that brings no interval is not ignored", () => {
  let last = 0;
  const series = sampleFrom(parsePopulation("normal"), 2000, 1).value.map((shock) => {
    last = 0.6 * last + shock;
    return last;
  });
  const [{ lower, upper, method }] = termsOf(series, mean(), changed(sieve({ order: 1 }), { intervals: undefined }));
  expect(method).toBe("expanded-percentile");
  // The mean's standard error is 1 / (0.4 √n), twice that of independent rows. 199 resamples place a width within a fifth.
  expect((upper - lower) / (2 * 1.96 * (2.5 / Math.sqrt(2000)))).toBeGreaterThan(0.8);
});
