import { readFileSync } from "node:fs";
import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";

export type Columns = Record<string, Float64Array>;

const uniforms = (n: number, seed: number): Float64Array => new Random(keyOf(seed)).fill(new Float64Array(n));

/** Positive and skewed, like latencies or revenue. */
const skewed = (n: number, seed = 1): Float64Array => uniforms(n, seed).map((u) => Math.log(u) ** 2 / 2 - Math.log(u));

function scored(n: number): { x: Float64Array; y: Float64Array } {
  const [x, luck] = [uniforms(n, 1), uniforms(n, 2)];
  return { x, y: x.map((chance, i) => Number(luck[i] < chance)) };
}

function standardised(column: Float64Array): Float64Array {
  const mean = column.reduce((sum, value) => sum + value) / column.length;
  const sd = Math.sqrt(column.reduce((sum, value) => sum + (value - mean) ** 2, 0) / column.length);
  return column.map((value) => (value - mean) / sd);
}

/** The diabetes data at its own size, and at any other a simulated table of the same width. The target is last. */
function modelled(n: number): Columns {
  const [header, ...rows] = readFileSync(new URL("../../tooling/fixtures/diabetes.csv", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const columns = header.map((_, j) =>
    n === rows.length ? Float64Array.from(rows, (row) => Number(row[j])) : skewed(n, j),
  );
  const [y] = columns.splice(-1);
  const x = columns.map(standardised);
  const target = n === rows.length ? y : y.map((noise, i) => 100 + 20 * (x[0][i] - x[1][i] + x[2][i] / 2 + noise));
  return Object.fromEntries([...x, target].map((column, j) => [header[j], column]));
}

/** So many predictors, and then a target `y` that depends on the first two. */
function linear(n: number, predictors: number): Columns {
  const x = Array.from({ length: predictors }, (_, j) => skewed(n, j + 3));
  const y = skewed(n).map((noise, i) => noise + x[0][i] - x[1][i]);
  return { ...Object.fromEntries(x.map((column, j) => [`x${j}`, column])), y };
}

/** Whole numbers from 0 up to `count`, in random order. */
const labels = (n: number, count: number, seed = 2): Float64Array =>
  uniforms(n, seed).map((u) => Math.floor(u * count));

/** The data of each kind of job, the same on every call. */
export const DATA = {
  one: (n) => ({ x: skewed(n) }),
  two(n) {
    const x = skewed(n);
    return { x, y: skewed(n, 2).map((noise, i) => noise + x[i]) };
  },
  scored,
  classified(n) {
    const { x, y } = scored(n);
    return { x: x.map(Math.round), y };
  },
  groups: (n) => ({ x: skewed(n), y: Float64Array.from({ length: n }, (_, i) => i % 2) }),
  smallGroups: (n) => ({ x: skewed(n), y: Float64Array.from({ length: n }, (_, i) => Math.floor(i / 20)) }),
  clusters: (n) => ({ x: skewed(n), y: labels(n, n / 10) }),
  conversions: (n) => ({ x: uniforms(n, 1).map((u) => Number(u < 0.05)), y: labels(n, 2) }),
  counts: (n) => ({ x: uniforms(n, 1).map((u) => Math.floor(-2 * Math.log(u))) }),
  ratings(n) {
    const x = labels(n, 5);
    return { x, y: labels(n, 3, 3).map((noise, i) => Math.min(4, x[i] + noise)) };
  },
  revenue(n) {
    const luck = uniforms(n, 2);
    return { x: skewed(n).map((spent, i) => (luck[i] < 0.03 ? 40 * spent : 0)) };
  },
  scoredClusters: (n) => ({ ...scored(n), id: labels(n, 20, 3) }),
  wide: (n) => linear(n, 20),
  panel: (n) => ({ ...linear(n, 8), id: labels(n, 60) }),
  categories(n) {
    const [a, b, c] = [2, 2, 5].map((count, j) => labels(n, count, j + 2));
    return { a, b, c, y: uniforms(n, 1).map((u, i) => Number(u < 0.05 + 0.02 * a[i] + 0.01 * c[i])) };
  },
  modelled,
  narrow: (n) => linear(n, 3),
  claims(n) {
    const columns = linear(n, 6);
    const { x0, x1 } = columns;
    return { ...columns, y: skewed(n).map((noise, i) => Math.floor(noise * Math.exp(0.1 * (x0[i] - x1[i])))) };
  },
  firms(n) {
    const firm = labels(n, 1000);
    return { ...linear(n, 3), firm, state: firm.map((id) => id % 50) };
  },
  censored: (n) => ({ x: skewed(n), y: uniforms(n, 2).map((u) => Number(u < 0.7)) }),
  labelled(n) {
    const columns = modelled(n);
    const middle = columns.y.slice().sort()[n >> 1];
    return { ...columns, y: columns.y.map((value) => Number(value > middle)) };
  },
} satisfies Record<string, (n: number) => Columns>;
