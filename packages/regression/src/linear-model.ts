import type {
  FitContext,
  FitFailure,
  Fitter,
  Model,
  Regressor,
  Sample,
  TrainingColumns,
  TrainingSet,
  UnitFitter,
} from "@redeal/core";
import { unitCount } from "@redeal/core";
import { eachRow } from "@redeal/core/engine";

/** A fitter whose predictions follow from its coefficients. */
export interface LinearFitter extends Fitter {
  predictAt(x: readonly number[], coefficients: Float64Array, baseline?: number): number;
  /** The coefficients that the last fit predicts with: none is NaN. */
  solution(): Float64Array;
}

/**
 * `whole` is set for the data itself, where what would only fail a resample is an error. `base` is how many times each
 * row counts. Default: as the context's table says.
 */
export type Prepare = (data: TrainingColumns, context: FitContext, whole: boolean, base?: Float64Array) => LinearFitter;

/** Both forms of a regressor, from its fast one. */
export function bothForms(prepare: Prepare): Pick<Regressor, "fit" | "prepare" | "weighted"> {
  return {
    weighted: true,
    prepare: (data, context) => prepare(data, context, true),
    fit({ x: rows, y: targets, weights, names, random }: TrainingSet): Model {
      const y = Float64Array.from(targets);
      const x = names.map((_, j) => Float64Array.from(rows, (row) => row[j]));
      const base = weights ? Float64Array.from(weights) : new Float64Array(y.length).fill(1);
      const table = { n: y.length, columns: new Map() };
      const fitter = prepare({ x, y, names }, { sample: { table }, random }, false, base);
      const coefficients = new Float64Array(names.length + 1);
      fitter.fit(base, y, coefficients);
      const solution = fitter.solution();
      return { coefficients, predict: (others) => others.map((row) => fitter.predictAt(row, solution)) };
    },
  };
}

/** Sets to NaN the slope of each predictor that the weighted rows hold constant: a penalty alone would make it 0. */
export function blankConstants(
  x: readonly Float64Array[],
  weights: Float64Array,
  out: Float64Array,
): FitFailure | undefined {
  const n = weights.length;
  let failure: FitFailure | undefined;
  let first = 0;
  while (first < n - 1 && weights[first] === 0) first++;
  let second = first + 1;
  while (second < n && weights[second] === 0) second++;
  for (let j = 0; j < x.length; j++) {
    const column = x[j];
    let i = second;
    while (i < n && (weights[i] === 0 || column[i] === column[first])) i++;
    if (i < n) continue;
    out[j + 1] = Number.NaN;
    failure = "unidentified";
  }
  return failure;
}

/** A fit to whole units that does as {@link blankConstants} does. */
export function blankingConstants(
  fitter: UnitFitter | undefined,
  x: readonly Float64Array[],
  sample: Sample,
): UnitFitter | undefined {
  if (!fitter) return undefined;
  // Each unit's one value of a predictor, or NaN, which differs from all others, if it has several.
  const values = x.map((column) => {
    const own = new Float64Array(2 * unitCount(sample));
    let last = -1;
    eachRow(sample, (row, unit) => {
      if (unit !== last) own.fill(column[row], 2 * unit, 2 * unit + 2);
      else if (column[row] !== own[2 * unit]) own[2 * unit + 1] = Number.NaN;
      last = unit;
    });
    return own;
  });
  const twice = new Float64Array(2 * unitCount(sample));
  return {
    ...fitter,
    fit(weights, out) {
      const failure = fitter.fit(weights, out);
      for (let i = 0; i < twice.length; i++) twice[i] = weights[i >> 1];
      return failure === "unconverged" ? failure : (blankConstants(values, twice, out) ?? failure);
    },
  };
}
