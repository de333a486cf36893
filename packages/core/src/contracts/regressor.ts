import type { Sample } from "../data/sample.js";
import type { Diagnostic } from "../messages/wording.js";
import type { Random } from "../numbers/random.js";
import type { Deleter, Perturbation, Sums } from "./forms.js";
import type { Traits } from "./traits.js";

/** The rows that a model learns from: one resample, with repeats. The arrays are the regressor's to keep or change. */
export interface TrainingSet {
  /** One array of predictors for each row. Text columns are already coded as 0 and 1. */
  readonly x: number[][];
  /** The target of each row. */
  readonly y: number[];
  /** For a regressor that is `weighted`: how many times each row counts, which can be fractional. No row then repeats. */
  readonly weights?: number[];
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
  /** What results and messages call it. */
  readonly name: string;
  /** Default: `"regression"`. A classifier's target is 0 or 1. */
  readonly task?: "regression" | "classification";
  /** Set if it fits an intercept and a slope for each predictor. Residual and wild schemes then start from least squares. */
  readonly linear?: boolean;
  /** Set if it is least squares with no penalty, so that fixed effects can be absorbed by demeaning. */
  readonly leastSquares?: boolean;
  /** Set if it selects predictors, by making the other coefficients exactly 0. */
  readonly sparse?: boolean;
  /**
   * Set if its prediction is the intercept plus each slope times its predictor, on this scale, and its `prepare` honours
   * `intercept`. Under `"log"` and `"logit"` it honours `baseline` too, and its coefficients are logarithms of ratios.
   */
  readonly link?: "identity" | "log" | "logit";
  /** What its fit makes small, if not squared error or misclassification. Predictions are scored by it. */
  readonly loss?: {
    /** What results call the loss. */
    readonly name: string;
    /** The loss of one prediction. */
    of(actual: number, predicted: number): number;
  };
  /** Set if it predicts this quantile of the target and not its mean. Its residuals then do not stand for the errors. */
  readonly quantile?: number;
  /** Set if `fit` honours `weights`. Without this or `prepare`, sampling weights and reweighting schemes are refused. */
  readonly weighted?: boolean;
  /** The names of the coefficients, where they are not an intercept and the predictors. */
  terms?(predictors: readonly string[]): readonly string[];
  /** A promise needs `bootstrapAsync`. */
  fit(sample: TrainingSet): Model | PromiseLike<Model>;
  /** The fast form: sees the data once, and then fits from weights. Without coefficients, `terms` must give none. */
  prepare?(data: TrainingColumns, context: FitContext): Fitter;
}

/** What a regressor is told when it prepares. Any sampling weights are in the sample's table. */
export interface FitContext {
  /** The data as the scheme's units, so that cross-validation can keep them whole. */
  readonly sample: Sample;
  /** The only randomness that repeatable preparation may use. */
  readonly random: Random;
}

/** The whole data by column, coded as in a {@link TrainingSet}. Read only. */
export interface TrainingColumns {
  /** One column for each predictor. */
  readonly x: readonly Float64Array[];
  /** The target. */
  readonly y: Float64Array;
  /** The name of each predictor. */
  readonly names: readonly string[];
  /** What a message calls `y`. */
  readonly target?: string;
  /** False if the fit must go through the origin. The first coefficient is then written as 0. */
  readonly intercept?: boolean;
  /** A known part of each row's prediction, on the scale of the link: a formula's `offset`. */
  readonly baseline?: Float64Array;
  /** After standardising, how many standard deviations each column lay from zero: its rounding errors grew with that. */
  readonly offsets?: readonly number[];
}

/** Why a fit left coefficients undefined. */
export type FitFailure = "unidentified" | "separated" | "unconverged";

/** A fit's errors, each the target less the prediction. */
export interface FitErrors {
  /** The root mean square over every row. */
  readonly all: number;
  /** The root mean square over the rows by their weights. */
  readonly drawn: number;
  /** The root mean square over the rows without weight. */
  readonly leftOut: number;
  /** For each row without weight in turn, its index and then its error. */
  readonly rows: Float64Array;
}

/** A linear fit to whole units. Each row's error is its inner product with a vector that the fit gives. */
export interface UnitFitter {
  /** The length of that vector. */
  readonly size: number;
  /** Fits to the data's own target, from a weight for each unit, as {@link Fitter.fit} does. */
  fit(weights: Float64Array, out: Float64Array): FitFailure | undefined;
  /** Writes the last fit's vector, and returns each unit's sum of squared errors, in units of `scale`. */
  squares(vector: Float64Array): Float64Array;
  /** The unit in which errors are measured. */
  readonly scale: number;
  /** What multiplies the vector for one row. */
  row(row: number): Float64Array;
}

/** A regressor prepared on the data. A fit must not depend on those before it. */
export interface Fitter {
  /**
   * Fits to the rows in proportion to `weights`, and writes the coefficients at the start of `out`; NaN where one
   * failed. `y` is the array that was prepared on, unless a scheme has generated another. `rough` is the draw's.
   */
  fit(weights: Float64Array, y: Float64Array, out: Float64Array, rough?: boolean): FitFailure | undefined;
  /** Prepares fits that cost O(units), for a sample whose units hold many rows. */
  byUnits?(sample: Sample): UnitFitter | undefined;
  /** If the coefficients are linear in the target, a function that writes them from each unit's multiplier. */
  perturbed?(by: Perturbation, sample: Sample): (multipliers: Float64Array, out: Float64Array) => void;
  /** The last fit's prediction for every row of the data. The next call may overwrite it. */
  predict(): Float64Array;
  /** The last fit's errors, where they come quicker than from `predict`. The next call may overwrite them. */
  errors?(): FitErrors | undefined;
  /** The prediction for a new row. Without it, new rows are predicted through the regressor's own `fit`. */
  predictAt?(x: readonly number[], coefficients: Float64Array, baseline?: number): number;
  /** Prepares deletions that cost less than fitting afresh. */
  leaveOut?(weights: Float64Array, y: Float64Array): Deleter;
  /** The coefficients as a function of sums, where that is quicker than `fit`. */
  sums?(): Sums | undefined;
  /** The traits of the sum of the coefficients, each times its entry in `contrast`; if `predicted`, of the prediction from it. */
  traits?(contrast: Float64Array, predicted?: boolean): Traits;
  /** What preparing settled, such as a penalty. Reported with the result. */
  readonly details?: Readonly<Record<string, unknown>>;
  /** Doubts that preparing raised. Reported with the result. */
  readonly diagnostics?: readonly Diagnostic[];
}
