import { RedealError, type Regressor, show } from "@redeal/core";
import {
  andThen,
  checkModel,
  type Eventually,
  fromFitPredict,
  type ModelOptions,
  type Predictions,
} from "./fit-predict.js";
import { checkSurplus, freshness } from "./shared.js";

/** Two columns: the probability of class 0 and of class 1. */
export type Probabilities = Eventually<ArrayLike<ArrayLike<number>>>;

/** An object shaped like a scikit-learn estimator. */
export interface Estimator {
  /** Learns in place. If it returns a promise, that is awaited. */
  fit(x: number[][], y: number[]): unknown;
  /** One prediction for each row. */
  predict(x: number[][]): Eventually<Predictions>;
  /** Read in place of `predict` when the task is classification. */
  predict_proba?(x: number[][]): Probabilities;
  /** Another spelling of `predict_proba`. */
  predictProba?(x: number[][]): Probabilities;
  /** The slopes, flat or as a classifier's one row. Without them, the model has no coefficients. */
  readonly coef_?: ArrayLike<number> | readonly ArrayLike<number>[];
  /** Default: 0. */
  readonly intercept_?: number | ArrayLike<number>;
  /** Called once the fit has been read. */
  dispose?(): void;
}

/** A classifier holds its one row of coefficients, and its intercept, in arrays. */
function coefficientsOf({ coef_, intercept_ = 0 }: Estimator): number[] | undefined {
  const flat = (values: unknown): number[] =>
    typeof values === "object" ? Array.from(values as ArrayLike<unknown>).flatMap(flat) : [values as number];
  return coef_ && [...flat(intercept_), ...flat(coef_)];
}

/**
 * A regressor from objects with `fit(x, y)` and `predict(x)`, synchronous or not. `create` makes a new one for each
 * fit, and gets a seed for it. Coefficients are read from `intercept_` and `coef_`, and a classifier's probabilities
 * from `predict_proba` or `predictProba`.
 *
 * @example
 * ```ts
 * const model = fromEstimator((seed) => new Boosting({ depth: 3, seed }));
 * ```
 */
export function fromEstimator<T extends Estimator>(
  create: (seed: number) => T,
  options: ModelOptions<T> = {},
  ...surplus: []
): Regressor {
  checkModel("fromEstimator", options);
  checkSurplus("fromEstimator(create, options)", surplus);
  if (typeof create !== "function") {
    throw new RedealError(
      "INVALID_OPTION",
      `fromEstimator was given ${show(create)}. Pass a function that makes a new one, as in () => new Model(), so ` +
        "that no fit remembers another's rows.",
    );
  }
  const checkFresh = freshness("fromEstimator");
  return fromFitPredict<{ readonly estimator: T; readonly onlyClass?: number }>({
    ...options,
    fit(x, y, { random }) {
      const estimator = checkFresh(create(random.integer(2 ** 31)));
      if (typeof estimator.fit !== "function" || typeof estimator.predict !== "function") {
        throw new RedealError("INVALID_PLUGIN", "An estimator needs the methods fit(x, y) and predict(x).");
      }
      const onlyClass = y.every((value) => value === y[0]) ? y[0] : undefined;
      return andThen(estimator.fit(x, y), () => ({ estimator, onlyClass }));
    },
    predict({ estimator, onlyClass }, x) {
      const probabilities = estimator.predict_proba ?? estimator.predictProba;
      if (options.task !== "classification" || !probabilities) return estimator.predict(x);
      // An estimator that saw one class gives one column, for whichever class that was.
      return andThen(probabilities.call(estimator, x), (rows) =>
        Array.from(rows, (row) => (typeof row === "number" ? row : (row[1] ?? onlyClass ?? row[0]))),
      );
    },
    coefficients: ({ estimator }) => (options.coefficients ?? coefficientsOf)(estimator),
    dispose: ({ estimator }) => (options.dispose ? options.dispose(estimator) : estimator.dispose?.()),
  });
}
