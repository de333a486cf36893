import type { FitContext, FitFailure, Fitter, Model, Regressor, TrainingColumns, TrainingSet } from "@redeal/core";

/** A fitter whose predictions follow from its coefficients. */
export interface LinearFitter extends Fitter {
  predictAt(x: readonly number[], coefficients: Float64Array): number;
  /** The coefficients that the last fit predicts with: none is NaN. */
  solution(): Float64Array;
}

/** `whole` is set for the data itself, where what would only fail a resample is an error. */
export type Prepare = (data: TrainingColumns, context: FitContext, whole: boolean) => LinearFitter;

/** Both forms of a regressor, from its fast one. */
export function bothForms(prepare: Prepare): Pick<Regressor, "fit" | "prepare"> {
  return {
    prepare: (data, context) => prepare(data, context, true),
    fit({ x: rows, y: targets, names, random }: TrainingSet): Model {
      const y = Float64Array.from(targets);
      const x = names.map((_, j) => Float64Array.from(rows, (row) => row[j]));
      const fitter = prepare(
        { x, y, names },
        { sample: { table: { n: y.length, columns: new Map() } }, random },
        false,
      );
      const coefficients = new Float64Array(names.length + 1);
      fitter.fit(new Float64Array(y.length).fill(1), y, coefficients);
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
