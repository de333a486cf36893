/**
 * The adapter for ml-random-forest.
 * @module
 */

import { checkInteger, checkOptions, RedealError, type Regressor, show } from "@redeal/core";
import { RandomForestRegression } from "ml-random-forest";
import { adapter } from "./shared.js";
import { checkTree, TREE_OPTIONS, type TreeOptions, treeModel } from "./trees.js";

/** The options of {@link randomForest}. */
export interface ForestOptions extends TreeOptions {
  /** The number of trees. Default: 50. */
  readonly nEstimators?: number;
  /** The predictors that each tree sees: a share up to 1, or a count above it. Default: 1, which is all of them. */
  readonly maxFeatures?: number;
}

/** A random forest. Each fit gets a seed of its own from the run's. It has predictions, and no coefficients. */
export function randomForest(options: ForestOptions = {}): Regressor {
  checkOptions("randomForest", options, [...TREE_OPTIONS, "nEstimators", "maxFeatures"]);
  const { task, ...treeOptions } = checkTree(options);
  const { nEstimators = 50, maxFeatures = 1 } = options;
  checkInteger("nEstimators", nEstimators, 1, 100_000);
  if (typeof maxFeatures !== "number" || !(maxFeatures > 0 && (maxFeatures < 1 || Number.isInteger(maxFeatures)))) {
    const rule = "a share up to 1, or a whole number of predictors";
    throw new RedealError("INVALID_OPTION", `maxFeatures must be ${rule}, but was ${show(maxFeatures)}.`);
  }
  return adapter(import.meta.url, "ml-random-forest", "randomForest", [options], {
    name: "randomForest",
    task,
    fit(sample) {
      const predictors = sample.names.length;
      const count = maxFeatures > 1 ? Math.min(maxFeatures, predictors) : Math.floor(maxFeatures * predictors);
      const forest = new RandomForestRegression({
        nEstimators,
        treeOptions,
        // The library reads a count of 1 as all of them, and rounds a share down, perhaps to none.
        maxFeatures: count > 1 ? count : Math.min(1, 1.5 / predictors),
        seed: sample.random.integer(2 ** 31),
        // Its own out-of-bag step throws when a row is in every tree's bag.
        noOOB: true,
      } as ConstructorParameters<typeof RandomForestRegression>[0]);
      return treeModel(forest, sample);
    },
  });
}
