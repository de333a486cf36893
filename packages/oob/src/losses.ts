import { checkChoice, RedealError, type Regressor, show } from "@redeal/core";

/** How bad one prediction is. For a classifier, `actual` is 0 or 1 and `predicted` is the probability of 1. */
export type LossFunction = (actual: number, predicted: number) => number;

const squared: LossFunction = (actual, predicted) => (actual - predicted) ** 2;

const LOSSES = {
  squared,
  absolute: (actual, predicted) => Math.abs(actual - predicted),
  brier: squared,
  misclassification: (actual, predicted) => Number((predicted > 0.5 ? 1 : 0) !== actual),
  // Clipped, as in scikit-learn, so that one confident miss does not make the error infinite.
  log: (actual, predicted) => -Math.log(Math.max(Number.EPSILON, actual === 1 ? predicted : 1 - predicted)),
} satisfies Record<string, LossFunction>;

/**
 * `"squared"`, `"absolute"`, the name of a model's own loss, or a function; for a classifier, also `"brier"`,
 * `"misclassification"` or `"log"`.
 */
export type Loss = keyof typeof LOSSES | (string & {}) | LossFunction;

/** A loss that has been checked. */
export interface NamedLoss {
  readonly name: string;
  readonly of: LossFunction;
  readonly squared: boolean;
  /** Whether it scores the probabilities of a classifier. */
  readonly classify: boolean;
}

/** Checks a loss against the model's task. The default is the model's own, or else squared error or misclassification. */
export function lossOf(loss: Loss | undefined, model: Regressor | undefined): NamedLoss {
  const [classify, own] = [model?.task === "classification", model?.loss];
  if (own && (loss === undefined || loss === own.name))
    return { name: own.name, of: (actual, predicted) => own.of(actual, predicted), squared: false, classify };
  if (typeof loss === "function") {
    const of: LossFunction = (actual, predicted) => {
      const value = loss(actual, predicted);
      if (Number.isFinite(value)) return value;
      const found = `loss(${actual}, ${predicted}) gave ${show(value)}`;
      throw new RedealError("INVALID_LOSS", `${found}. It must return a finite number for every prediction.`);
    };
    return { name: loss.name && loss.name !== "loss" ? loss.name : "custom", of, squared: false, classify };
  }
  const known = Object.keys(LOSSES) as (keyof typeof LOSSES)[];
  const name = checkChoice({ option: "loss" }, loss ?? (classify ? "misclassification" : "squared"), known);
  if (!classify && name !== "squared" && name !== "absolute") {
    const remedy = ["Use a classifier such as ", { plugin: "logistic" }, ', or the "squared" or "absolute" loss.'];
    throw new RedealError("INVALID_OPTION", [`The ${name} loss scores probabilities of a class. `, remedy]);
  }
  return { name, of: LOSSES[name], squared: LOSSES[name] === squared, classify };
}
