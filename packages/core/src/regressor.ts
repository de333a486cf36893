import type { Random } from "./random.js";

/** The rows that a model learns from: one resample, with repeats. The arrays are the regressor's to keep or change. */
export interface TrainingSet {
  /** One array of predictors for each row. Text columns are already coded as 0 and 1. */
  readonly x: number[][];
  readonly y: number[];
  /** The name of each predictor. */
  readonly names: readonly string[];
  /** The only randomness that a repeatable fit may use. */
  readonly random: Random;
}

/** A fitted model. */
export interface Model {
  /** One prediction for each row; for a classifier, the probability of class 1. */
  predict(x: number[][]): ArrayLike<number> | PromiseLike<ArrayLike<number>>;
  /** The intercept, then one for each predictor, unless the regressor has `terms`. NaN where one is not identified. */
  readonly coefficients?: ArrayLike<number>;
  /** Frees what the model holds outside the JavaScript heap. */
  dispose?(): void;
}

/** A way to fit a model. It keeps no state: each call to `fit` starts afresh. */
export interface Regressor {
  readonly name: string;
  /** Default: `"regression"`. A classifier's target is 0 or 1. */
  readonly task?: "regression" | "classification";
  /** The names of the coefficients, where they are not an intercept and the predictors. */
  terms?(predictors: readonly string[]): readonly string[];
  /** A promise needs `bootstrapAsync`. */
  fit(sample: TrainingSet): Model | PromiseLike<Model>;
}
