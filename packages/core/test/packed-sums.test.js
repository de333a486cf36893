import { bootstrap, fromSums } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { expect, test } from "vitest";

/** Each feature's sum, as a term. */
const totals = (features) =>
  fromSums({
    name: "totals",
    prepare: () => ({
      terms: features.map((_, j) => ({ name: `t${j}` })),
      features,
      combine: (sums, _, out) => out.set(sums),
    }),
  });

test.each([300, 10_000, 70_000])("whole numbers of %i rows, added several to a double, keep their bits", (n) => {
  const noise = (i, j) => Math.abs(Math.sin(i * (j + 1.5)) * 1e4) % 1;
  const whole = [
    ...Array.from({ length: 16 }, (_, j) => (i) => Number(noise(i, j) < (j + 0.5) / 16)),
    (i) => Number(i < n / 2),
    (i) => Number(i > 0),
    (i) => Math.floor(5 * noise(i, 20)) - 7,
    (i) => (i % 2) * 30_000,
  ].map((value) => Float64Array.from({ length: n }, (_, i) => value(i)));
  // Halves are as exact, and are never packed.
  const [packed, plain] = [whole, whole.map((column) => column.map((value) => value / 2))].map((features) =>
    bootstrap(whole[0], totals(features), { interval: percentile(), resamples: 1200, seed: 1 }),
  );
  for (let j = 0; j < whole.length; j++)
    expect(packed.replicates(j)).toEqual(plain.replicates(j).map((sum) => 2 * sum));
});
