// Average marginal effects: the mean over a resample's rows of how the prediction moves with one column.
import type { Deleter, Draw, Fitter, Regressor, Table, Term, Traits } from "@redeal/core";
import { baseWeights, meanOf, sumOf } from "@redeal/core/engine";
import { type Coded, rowOf } from "./design.js";
import type { Scenarios } from "./scenarios.js";
import { dot } from "./whiten.js";

/** Rows to predict, one array each, with any offset. */
export interface Rows {
  readonly x: readonly number[][];
  readonly baseline?: ArrayLike<number>;
}

/** The effects of some columns, as terms that follow the coefficients. */
export interface Effects {
  readonly terms: readonly Term[];
  /** What the model must predict for them. Nothing, if its coefficients tell. */
  readonly rows: Rows;
  /** Writes them after the coefficients in `out`. */
  write(draw: Pick<Draw, "weights">, predictions: Float64Array, out: Float64Array): void;
  /** Set if they are linear in the coefficients. Prepares to write them after a deletion from rows with these weights. */
  leaveOut?(weights: Float64Array): Deleter;
}

/** A coded column that is not all 0, as one number if it is constant. `slot` is its coefficient's; -1 for the offset. */
interface Piece {
  readonly slot: number;
  readonly values: Float64Array | number;
}

const NO_ROWS: Rows = { x: [] };
const INVERSE = { log: Math.exp, logit: (logOdds: number): number => 1 / (1 + Math.exp(-logOdds)) };

/** The scale on which a model is the intercept plus each slope times its predictor, if there is one. */
export function linkOf({ link, linear, task, terms }: Regressor): Regressor["link"] {
  return terms ? undefined : (link ?? (linear && task !== "classification" ? "identity" : undefined));
}

/** The offset, and then the predictors. */
const slotted = ({ x, baseline }: Coded): { slot: number; values: Float64Array }[] => [
  ...(baseline ? [{ slot: -1, values: baseline }] : []),
  ...x.map((values, j) => ({ slot: j + 1, values })),
];

function compact(columns: readonly { slot: number; values: Float64Array }[]): Piece[] {
  return columns.flatMap(({ slot, values }): Piece[] => {
    const [first] = values;
    if (values.some((value) => Math.abs(value - first) > 1e-10 * Math.abs(first))) return [{ slot, values }];
    return first === 0 ? [] : [{ slot, values: first }];
  });
}

const coefficientOf = (slot: number, fit: Float64Array): number => (slot < 0 ? 1 : fit[slot]);

/** Each effect is the coefficients times the mean change in their columns. */
function linearEffects(scenarios: readonly Scenarios[], table: Table, at: number, fitter?: Fitter): Effects {
  const changes = scenarios.flatMap((each) => {
    const { ways, widths } = each.on(table);
    const [first, ...others] = ways.map(slotted);
    const less = (values: Float64Array, j: number): Float64Array =>
      values.map((value, i) => (value - first[j].values[i]) / (widths?.[i] ?? 1));
    return others.map((way) => compact(way.map(({ slot, values }, j) => ({ slot, values: less(values, j) }))));
  });
  const fixed = changes.flat().every(({ values }) => typeof values === "number");
  const writeBy = (mean: (values: Float64Array) => number, out: Float64Array): void => {
    for (const [t, pieces] of changes.entries()) {
      out[at + t] = 0;
      for (const { slot, values } of pieces) {
        const change = typeof values === "number" ? values : mean(values);
        // A failed coefficient does no harm where no row calls on it.
        if (change !== 0) out[at + t] += change * coefficientOf(slot, out);
      }
    }
  };
  const traitsOf = (pieces: readonly Piece[]): Traits => {
    const contrast = new Float64Array(at);
    for (const { slot, values } of pieces)
      if (slot >= 0) contrast[slot] = typeof values === "number" ? values : meanOf(values, baseWeights(table));
    const traits = fitter?.traits?.(contrast) ?? {};
    // What else is known of a sum of coefficients, its classes too, does not allow for an effect that varies by row.
    const isSum = pieces.every(({ slot, values }) => slot >= 0 && typeof values === "number");
    return isSum ? traits : { smooth: traits.smooth, classical: traits.classical, classes: undefined };
  };
  return {
    terms: scenarios.flatMap(({ terms }) => terms).map((term, t) => ({ ...term, ...traitsOf(changes[t]) })),
    rows: NO_ROWS,
    write(draw, _predictions, out) {
      const weights = fixed ? out : draw.weights();
      const total = fixed ? 1 : sumOf(weights);
      writeBy((values) => dot(values, weights) / total, out);
    },
    leaveOut(weights) {
      const varying = changes.flat().flatMap(({ values }) => (typeof values === "number" ? [] : [values]));
      const [total, sums] = [sumOf(weights), new Map(varying.map((values) => [values, dot(values, weights)]))];
      return (rows, count, out) =>
        writeBy((values) => {
          let sum = sums.get(values) as number;
          for (let k = 0; k < count; k++) sum -= values[rows[k]];
          return sum / (total - count);
        }, out);
    },
  };
}

/** Adds each piece times its coefficient. An infinite or failed one does no harm where its predictor is 0. */
function addPieces(pieces: readonly Piece[], fit: Float64Array, sums: Float64Array): void {
  for (const { slot, values } of pieces) {
    const factor = coefficientOf(slot, fit);
    if (typeof values === "number") for (let i = 0; i < sums.length; i++) sums[i] += factor * values;
    else if (Number.isFinite(factor)) for (let i = 0; i < sums.length; i++) sums[i] += factor * values[i];
    else for (let i = 0; i < sums.length; i++) if (values[i] !== 0) sums[i] += factor * values[i];
  }
}

/** Writes the predictions of each way in turn, for the rows that have weight. What the ways share is added up once. */
function throughLink(
  ways: readonly Coded[],
  n: number,
  inverse: (value: number) => number,
): (fit: Float64Array, weights: Float64Array, out: Float64Array) => void {
  const all = ways.map(slotted);
  const same = all[0].map(({ values }, j) =>
    all.every((way) => way[j].values.every((value, i) => value === values[i])),
  );
  const [shared, own] = [
    compact(all[0].filter((_, j) => same[j])),
    all.map((way) => compact(way.filter((_, j) => !same[j]))),
  ];
  const common = new Float64Array(n);
  return (fit, weights, out) => {
    addPieces(shared, fit, common.fill(fit[0]));
    for (const [k, pieces] of own.entries()) {
      const sums = out.subarray(k * n, (k + 1) * n);
      sums.set(common);
      addPieces(pieces, fit, sums);
      for (let i = 0; i < n; i++) if (weights[i] > 0) sums[i] = inverse(sums[i]);
    }
  };
}

/** Each effect is the mean change in the predictions: those through a link, or else the model's own. */
function predictedEffects(
  scenarios: readonly Scenarios[],
  table: Table,
  at: number,
  traits: Traits,
  link?: "log" | "logit",
): Effects {
  const { n } = table;
  const sets = scenarios.map((each) => each.on(table));
  const asked = link ? [] : sets.flatMap(({ ways }) => ways);
  const readers = sets.map(({ ways, widths }) => ({
    size: ways.length * n,
    widths,
    predict: link && throughLink(ways, n, INVERSE[link]),
  }));
  const scratch = new Float64Array(link ? Math.max(...readers.map(({ size }) => size)) : 0);
  return {
    terms: scenarios.flatMap(({ terms }) => terms.map((term) => ({ ...term, ...traits }))),
    rows: {
      x: asked.flatMap(({ x }) => Array.from({ length: n }, (_, row) => rowOf(x, row))),
      baseline: asked[0]?.baseline && asked.flatMap(({ baseline = [] }) => Array.from(baseline)),
    },
    write(draw, given, out) {
      const weights = draw.weights();
      const total = sumOf(weights);
      let [term, start] = [at, 0];
      for (const { size, widths, predict } of readers) {
        predict?.(out, weights, scratch);
        const predictions = predict ? scratch : given.subarray(start);
        for (let way = n; way < size; way += n) {
          let sum = 0;
          for (let i = 0; i < n; i++)
            if (weights[i] > 0)
              sum += (weights[i] * (predictions[way + i] - predictions[i])) / (widths ? widths[i] : 1);
          out[term++] = sum / total;
        }
        start += size;
      }
    },
  };
}

/** The effects on a table, for a model with `count` coefficients. */
export function effectsOf(
  scenarios: readonly Scenarios[],
  table: Table,
  model: Regressor,
  count: number,
  fitter: Fitter | undefined,
): Effects | undefined {
  if (scenarios.length === 0) return undefined;
  const link = count > 0 ? linkOf(model) : undefined;
  if (link === "identity") return linearEffects(scenarios, table, count, fitter);
  const smooth = link && fitter?.traits?.(new Float64Array(count).fill(1)).smooth;
  // Classes hide how the mean effect differs between them, which is slight only beside the noise of a binary outcome.
  return predictedEffects(scenarios, table, count, { smooth, ...(link !== "logit" && { classes: undefined }) }, link);
}
