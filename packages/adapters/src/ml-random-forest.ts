/**
 * A random forest with the options of ml-random-forest. It does not need that library, whose trees miss the best split.
 * @module
 */

import { checkInteger, checkOptions, type Regressor } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { Grower } from "./cart.js";
import { adapter, checkSurplus } from "./shared.js";
import { checkTree, TREE_OPTIONS, type TreeOptions } from "./trees.js";

/** The options of {@link randomForest}. */
export interface ForestOptions extends TreeOptions {
  /** The number of trees. Default: 50. */
  readonly nEstimators?: number;
  /** The predictors that each split tries: a share up to 1, or a count above it. Default: 1, which is all of them. */
  readonly maxFeatures?: number;
}

/**
 * A random forest: the mean of trees, each grown on a resample of the rows. It has predictions, and no coefficients.
 *
 * @see Breiman (2001), "Random forests", *Machine Learning* 45, 5–32.
 */
export function randomForest(options: ForestOptions = {}, ...surplus: []): Regressor {
  checkOptions("randomForest", options, [...TREE_OPTIONS, "nEstimators", "maxFeatures"]);
  checkSurplus("randomForest(options)", surplus);
  const { task, ...growth } = checkTree(options);
  const { nEstimators = 50, maxFeatures = 1 } = options;
  checkInteger("nEstimators", nEstimators, 1, 100_000);
  if (typeof maxFeatures !== "number" || !(maxFeatures > 0 && (maxFeatures < 1 || Number.isInteger(maxFeatures)))) {
    throw invalidOption("maxFeatures", "be a share up to 1, or a whole number of predictors", maxFeatures);
  }
  return adapter(import.meta.url, "ml-random-forest", "randomForest", [options], {
    name: "randomForest",
    task,
    fit(sample) {
      const { y, names, random } = sample;
      const count = maxFeatures > 1 ? maxFeatures : Math.max(1, Math.floor(maxFeatures * names.length));
      const grower = new Grower(sample, { ...growth, choice: { count, random } });
      const trees = Array.from({ length: nEstimators }, () => {
        const counts = new Int32Array(y.length);
        for (let i = 0; i < y.length; i++) counts[random.integer(y.length)]++;
        return grower.grow(counts);
      });
      // A running mean is exact where the trees agree, and cannot overflow.
      const mean = (row: number[]): number =>
        trees.reduce((so, tree, k) => so + (tree(row) / (k + 1) - so / (k + 1)), 0);
      return { predict: (rows) => rows.map(mean) };
    },
  });
}
