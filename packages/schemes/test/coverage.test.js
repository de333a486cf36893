import { auto } from "@redeal/auto";
import { iid } from "@redeal/core";
import { assertCoverage, coverage } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { blocks, cluster } from "@redeal/schemes";
import { mean, median, quantile } from "@redeal/statistics";
import { expect, test } from "vitest";

const study = (settings) =>
  coverage({ statistic: mean("value"), interval: auto(), resamples: 499, trials: 1000, seed: 1, ...settings });

test("the default covers a mean of 8 unequal clusters, where the percentile interval does not", () => {
  const design = { population: "clustered", n: 8, scheme: cluster("cluster") };
  expect(study(design).rows[0].coverage).toBeGreaterThanOrEqual(0.92);
  assertCoverage(study({ ...design, interval: percentile() }), { atMost: 0.89 });
});

test("blocks cover the mean of an AR(1) series, where independent rows do not", () => {
  const design = { population: "ar1(0.5)", n: 200 };
  const { rows } = study({ ...design, scheme: ["circular", "moving", "stationary"].map((type) => blocks({ type })) });
  for (const row of rows) expect(row.coverage).toBeGreaterThanOrEqual(0.9);
  // The true variance is three times that of independent rows: P(|Z| < 1.97 / √3) = 0.745.
  assertCoverage(study({ ...design, scheme: iid() }), { atLeast: 0.73, atMost: 0.76 });
});

test.each([
  ["median", median("value"), "clustered"],
  ["90th percentile", quantile(0.9, "value"), "clustered"],
  ["proportion", mean("value"), "clustered(marginal=bernoulli(0.2))"],
])(
  "the default covers a clustered %s, where an interval for independent rows does not",
  (_name, statistic, population) => {
    const design = { statistic, population, n: 20, resamples: 19, trials: 600 };
    assertCoverage(study({ ...design, scheme: cluster("cluster") }), { atLeast: 0.93 });
    assertCoverage(study({ ...design, scheme: iid() }), { atMost: 0.75 });
  },
);
