import { CONTRASTS } from "@redeal/compose";
import { Distribution, numbersOf, type Table } from "@redeal/core";
import type { Law } from "./laws.js";

/** A parameter whose value is known, with the estimator by which a statistic is recognised as aiming at it. */
export interface Fact {
  /** What an error calls it, such as "mean". */
  readonly name: string;
  /** Not finite if the population has none. */
  readonly value: number;
  /** Set for a total, whose truth is n times `value`. */
  readonly total?: boolean;
  estimate(table: Table): number;
}

interface Summary {
  readonly n: number;
  readonly mean: number;
  /** Central moments, with divisor n. */
  readonly m2: number;
  readonly m3: number;
  readonly m4: number;
  readonly order: Distribution;
}

function summaryOf(values: Float64Array): Summary {
  const order = new Distribution(values);
  const { mean, size: n } = order;
  let [m2, m3, m4] = [0, 0, 0];
  for (let i = 0; i < n; i++) {
    const deviation = values[i] - mean;
    const square = deviation * deviation;
    m2 += square / n;
    m3 += (square * deviation) / n;
    m4 += (square * square) / n;
  }
  return { n, mean, m2, m3, m4, order };
}

const unbiased = ({ m2, n }: Summary): number => (m2 * n) / (n - 1);
const skew = ({ m2, m3 }: Summary): number => m3 / m2 ** 1.5;
const excess = ({ m2, m4 }: Summary): number => m4 / (m2 * m2) - 3;
const adjusted = (s: Summary): number => ((s.n - 1) * ((s.n + 1) * excess(s) + 6)) / ((s.n - 2) * (s.n - 3));

type Entry = readonly [name: string, value: number, ...estimators: ((summary: Summary) => number)[]];

/** Each parameter with its usual estimators; for skewness and kurtosis, those of Joanes & Gill (1998). */
function entriesOf({ mean, variance, skewness, kurtosis, quantile }: Law): Entry[] {
  const sd = Math.sqrt(variance);
  return [
    ["mean", mean, (s) => s.mean],
    ["variance", variance, unbiased, (s) => s.m2],
    ["standard deviation", sd, (s) => Math.sqrt(unbiased(s)), (s) => Math.sqrt(s.m2)],
    ["coefficient of variation", sd / mean, (s) => Math.sqrt(unbiased(s)) / s.mean, (s) => Math.sqrt(s.m2) / s.mean],
    ["mean square", variance + mean * mean, (s) => s.m2 + s.mean * s.mean],
    ["skewness", skewness, skew, (s) => (skew(s) * Math.sqrt(s.n * (s.n - 1))) / (s.n - 2)],
    ["kurtosis", kurtosis, excess, adjusted],
    ["kurtosis", kurtosis + 3, (s) => excess(s) + 3, (s) => adjusted(s) + 3],
    ["minimum", quantile(0), (s) => s.order.quantile(0)],
    ["maximum", quantile(1), (s) => s.order.quantile(1)],
    ["range", quantile(1) - quantile(0), (s) => s.order.quantile(1) - s.order.quantile(0)],
    ["median", quantile(0.5), (s) => s.order.quantile(0.5)],
    ["interquartile range", quantile(0.75) - quantile(0.25), (s) => s.order.quantile(0.75) - s.order.quantile(0.25)],
  ];
}

/** The parameters of a law, whose values `read` takes from a sample. The first is the mean. */
export function factsOf(law: Law, read: (table: Table) => Float64Array): Fact[] {
  const summaries = new WeakMap<Table, Summary>();
  const summary = (table: Table): Summary => {
    if (!summaries.has(table)) summaries.set(table, summaryOf(read(table)));
    return summaries.get(table) as Summary;
  };
  return entriesOf(law).flatMap(([name, value, ...estimators]) =>
    estimators.map((estimator) => ({ name, value, estimate: (table: Table) => estimator(summary(table)) })),
  );
}

/** The parameters of one column. */
export function columnFacts(law: Law, column: string): Fact[] {
  return factsOf(law, (table) => numbersOf(table, column));
}

/** Each contrast of two parameters, either way round. */
export function contrasts(first: Fact, second: Fact): Fact[] {
  const from = (a: Fact, b: Fact): Fact[] =>
    Object.entries(CONTRASTS).map(([name, { value: form }]) => ({
      name: `${name} in ${a.name}`,
      value: Number.isFinite(a.value + b.value) ? form(a.value, b.value) : Number.NaN,
      estimate: (table) => form(a.estimate(table), b.estimate(table)),
    }));
  return [...from(first, second), ...from(second, first)];
}

function dot(a: Float64Array, b: Float64Array): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

function centred(table: Table, column: string): Float64Array {
  const { mean, values } = new Distribution(numbersOf(table, column));
  return values.map((value) => value - mean);
}

/** The parameters of the columns `x` and `y`, alone and together. */
export function pairFacts(x: Law, y: Law, covariance: number): Fact[] {
  const [ofX, ofY] = [columnFacts(x, "x"), columnFacts(y, "y")];
  const cross = (table: Table, a: string, b: string): number => dot(centred(table, a), centred(table, b));
  return [
    ...ofX,
    ...ofY,
    ...contrasts(ofX[0], ofY[0]),
    { name: "covariance", value: covariance, estimate: (t) => cross(t, "x", "y") / (t.n - 1) },
    { name: "covariance", value: covariance, estimate: (t) => cross(t, "x", "y") / t.n },
    {
      name: "correlation",
      value: covariance / Math.sqrt(x.variance * y.variance),
      estimate: (t) => cross(t, "x", "y") / Math.sqrt(cross(t, "x", "x") * cross(t, "y", "y")),
    },
  ];
}

/** The least-squares intercept and slopes of `y`, by modified Gram–Schmidt. */
function leastSquares(table: Table, predictors: readonly string[]): number[] {
  const columns = [
    new Float64Array(table.n).fill(1),
    ...[...predictors, "y"].map((name) => numbersOf(table, name).slice()),
  ];
  const size = columns.length - 1;
  const shares = columns.slice(0, size).map((pivot, j) => {
    const length = dot(pivot, pivot);
    return columns.map((later, k) => {
      if (k <= j) return 0;
      const share = dot(pivot, later) / length;
      for (let i = 0; i < later.length; i++) later[i] -= share * pivot[i];
      return share;
    });
  });
  const solution = shares.map((row) => row[size]);
  for (let j = size - 1; j >= 0; j--) for (let k = j + 1; k < size; k++) solution[j] -= shares[j][k] * solution[k];
  return solution;
}

/** The intercept and slopes of a linear model of `y`, as least squares estimates them. */
export function coefficientFacts(predictors: readonly string[], values: readonly number[]): Fact[] {
  const fits = new WeakMap<Table, number[]>();
  return values.map((value, j) => ({
    name: "coefficient",
    value,
    estimate(table) {
      if (!fits.has(table)) fits.set(table, leastSquares(table, predictors));
      return (fits.get(table) as number[])[j];
    },
  }));
}
