/**
 * Turns your own model into a regressor. The adapter for each library is on a subpath with that library's name.
 * @module
 */
export { type Estimator, fromEstimator, type Probabilities } from "./estimator.js";
export {
  type Eventually,
  type FitPredict,
  fromFitPredict,
  type ModelOptions,
  type Predictions,
} from "./fit-predict.js";
