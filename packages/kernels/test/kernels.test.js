import { betaCdf } from "@redeal/distributions";
import {
  childKey,
  drawCounts,
  drawIndices,
  drawSequence,
  drawSums,
  drawValues,
  fillRandom,
  poissonSums,
  powerSums,
  survey,
  weightedSums,
} from "@redeal/kernels";
import fc from "fast-check";
import { expect, test } from "vitest";

const key = childKey([1, 2, 3, 4], 0);
const urnOf = (size, draws = size, start = 0) => ({ key, start, size, draws });
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Pearson's statistic is within 4.5 standard deviations of its mean, on the Wilson–Hilferty scale: false alarms 1e-5. */
function expectFit(observed, expected) {
  const chiSquare = sum(Array.from(observed, (count, i) => (count - expected[i]) ** 2 / expected[i]));
  const variance = 2 / (9 * (observed.length - 1));
  const z = (Math.cbrt(chiSquare / (observed.length - 1)) - (1 - variance)) / Math.sqrt(variance);
  expect(Math.abs(z)).toBeLessThan(4.5);
}

// At 1986, a multiply and shift without rejection draws two of the rows 3% less often than the rest; at 2000, 464.
test.each([3, 20, 1000, 1986, 2000, 2048, 2049, 5000])("each of %i rows is drawn equally often", (size) => {
  const replicates = Math.ceil(4e7 / size / (size < 100 ? 40 : 1));
  const [counts, totals] = [new Float64Array(size), new Float64Array(size)];
  for (let b = 0; b < replicates; b++) {
    drawCounts(urnOf(size), b, counts);
    for (let i = 0; i < size; i++) totals[i] += counts[i];
  }
  expect(sum(totals)).toBe(size * replicates);
  expectFit(totals, Array(size).fill(replicates));
});

test("a sequence from a large urn is uniform at its start, not grouped by block", () => {
  const [out, totals] = [new Int32Array(5000), new Float64Array(50)];
  for (let b = 0; b < 500; b++) {
    drawSequence(urnOf(5000), b, out, 0);
    for (let i = 0; i < 100; i++) totals[Math.floor(out[i] / 100)]++;
  }
  expectFit(totals, Array(50).fill(1000));
});

test.each([
  [5000, 5000],
  [2053, 2053],
  [3000, 40],
  [50_000, 100],
])("the draws that fall in the first block of %i rows, of %i, are binomial", (size, draws) => {
  const replicates = 40_000;
  const inFirst = Float64Array.from({ length: size }, (_, i) => Number(i < 2048));
  const out = new Float64Array(replicates);
  drawSums(urnOf(size, draws), 0, replicates, [{ slot: 0, values: inFirst }], out, 1);
  const atLeast = (k) => (k <= 0 ? 1 : k > draws ? 0 : betaCdf(2048 / size, k, draws - k + 1));
  const cuts = [0];
  for (let k = 1; k <= draws; k++) if (atLeast(cuts.at(-1)) - atLeast(k) > 0.002 && atLeast(k) > 0.002) cuts.push(k);
  const bins = cuts.map((from, i) => [from, cuts[i + 1] ?? draws + 1]);
  expectFit(
    bins.map(([from, to]) => out.filter((k) => k >= from && k < to).length),
    bins.map(([from, to]) => replicates * (atLeast(from) - atLeast(to))),
  );
});

test("draws are independent within a replicate and between neighbouring replicates", () => {
  const [size, replicates] = [16, 60_000];
  const draws = new Int32Array(size * (replicates + 1));
  for (let b = 0; b <= replicates; b++) drawIndices(urnOf(size), b, draws, b * size);
  for (const lag of [1, 2, 7, 8, 9, size, size + 2]) {
    const pairs = new Float64Array(size * size);
    for (let b = 0; b < replicates; b++) pairs[draws[b * size] * size + draws[b * size + lag]]++;
    expectFit(pairs, Array(size * size).fill(replicates / size ** 2));
  }
});

test("indices, counts and sums see the same draws, however many features there are", () => {
  const shape = fc.record({
    size: fc.integer({ min: 1, max: 7000 }),
    share: fc.constantFrom(0, 0.1, 1, 8),
    start: fc.nat(9),
    features: fc.constantFrom(1, 2, 3, 5, 70),
    replicate: fc.nat(1e7),
  });
  const property = fc.property(shape, ({ size, share, start, features, replicate }) => {
    const urn = urnOf(size, Math.floor(size * share), start);
    const columns = Array.from({ length: features }, (_, j) =>
      Float64Array.from({ length: start + size }, (_, i) => (i * (j + 3)) % 101),
    );
    const [indices, counts] = [new Int32Array(urn.draws), new Float64Array(start + size)];
    const [sums, weighted] = [new Float64Array(3 * features), new Float64Array(features)];
    drawIndices(urn, replicate + 2, indices, 0);
    drawCounts(urn, replicate + 2, counts);
    drawSums(
      urn,
      replicate,
      3,
      columns.map((values, slot) => ({ slot, values })),
      sums,
      features,
    );
    weightedSums(columns, counts, weighted);
    const expected = columns.map((column) => indices.reduce((total, i) => total + column[i], 0));
    expect([...sums.subarray(2 * features)]).toEqual(expected);
    expect([...weighted]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["uniforms", (x) => x],
  ["exponentials", (x) => -Math.expm1(-x)],
])("%s follow their law", (law, cdf) => {
  const [values, bins] = [new Float64Array(1e6), new Float64Array(1000)];
  fillRandom(law, key, 0, 0, values);
  for (const value of values) bins[Math.floor(cdf(value) * 1000)]++;
  expect(sum(bins)).toBe(1e6);
  expectFit(bins, Array(1000).fill(1000));
});

test("an exponential is above 0, even where its uniform rounds to 1", () => {
  // One in 2²⁵ does, so these draws hold about eight.
  const values = new Float64Array(2 ** 16);
  let least = Infinity;
  for (let replicate = 0; replicate < 2 ** 12; replicate++) {
    fillRandom("exponentials", key, replicate, 0, values);
    least = Math.min(least, survey(values).least);
  }
  expect(least).toBeGreaterThan(0);
  expect(least).toBeLessThan(2 ** -25);
});

test("poissons follow their law", () => {
  const [values, bins] = [new Float64Array(4e6), new Float64Array(9)];
  fillRandom("poissons", key, 0, 0, values);
  for (const value of values) bins[Math.min(8, value)]++;
  const masses = [1, 1, 2, 6, 24, 120, 720, 5040].map((factorial) => 4e6 / Math.E / factorial);
  expectFit(bins, [...masses, 4e6 - sum(masses)]);
});

test("Poisson sums give rows of one id one weight, however the rows are cut", () => {
  const run = (...calls) => {
    const totals = [new Float64Array(4099)];
    for (const [ids, values] of calls) poissonSums(key, Int32Array.from(ids), [Float64Array.from(values)], totals);
    return totals[0];
  };
  expect(
    run([
      [7, 1, 7, 1],
      [1, -1],
    ]).every((total) => total === 0),
  ).toBe(true);
  const together = run([
    [7, 1, 7, 2, 8, 1],
    [0.1, 0.2, 0.7],
  ]);
  expect(
    run(
      [[7, 1], [0.1]],
      [
        [7, 2, 8, 1],
        [0.2, 0.7],
      ],
    ),
  ).toEqual(together);
  // The squared deviation of this sum has mean 0.54 and a variance under 1.
  expect(Math.abs(sum(together.map((total) => (total - 1) ** 2)) / 4099 - 0.54)).toBeLessThan(4.5 / Math.sqrt(4099));
});

test.each([7, 2048, 5001])("values drawn from %i rows are those at the sequence's indices", (size) => {
  const column = Float64Array.from({ length: size }, (_, i) => i / 3);
  const [indices, values] = [new Int32Array(size), new Float64Array(size)];
  drawSequence(urnOf(size), 5, indices, 0);
  drawValues(urnOf(size), 5, column, values);
  expect([...values]).toEqual(Array.from(indices, (i) => column[i]));
});

test("a survey and the sums of powers are those of a plain loop, at any length", () => {
  for (const length of [0, 1, 47, 48, 51, 2048, 4099]) {
    const values = Float64Array.from({ length }, (_, i) => Math.round(9 * Math.sin(i * i)));
    const total = (of) => values.reduce((sum, value) => sum + of(value), 0);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    expect(survey(values)).toEqual({ sum: total((value) => value), least, most, finite: true, whole: true });
    const powers = [1, 2, 3, 4, 6].map((k) => total((value) => Math.max(-3, Math.min(3, (value - 1) / 2)) ** k));
    expect(Object.values(powerSums(Float64Array.of(Number.NaN, ...values), 1, 2, 3))).toEqual(powers);
    for (const at of length > 0 ? [0, length - 1] : []) {
      expect(survey(values.with(at, 0.5))).toMatchObject({ finite: true, whole: false });
      for (const bad of [Number.NaN, Infinity, -Infinity]) expect(survey(values.with(at, bad)).finite).toBe(false);
    }
  }
});
