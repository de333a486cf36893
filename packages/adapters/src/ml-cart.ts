/**
 * A decision tree with the options of ml-cart. It does not need that library, whose trees miss the best split.
 * @module
 */

import { checkOptions, type Regressor } from "@redeal/core";
import { Grower } from "./cart.js";
import { adapter, checkSurplus } from "./shared.js";
import { checkTree, TREE_OPTIONS, type TreeOptions } from "./trees.js";

export type { TreeOptions };

/** A decision tree (CART). It has predictions, and no coefficients. */
export function decisionTree(options: TreeOptions = {}, ...surplus: []): Regressor {
  checkOptions("decisionTree", options, TREE_OPTIONS);
  checkSurplus("decisionTree(options)", surplus);
  const { task, ...growth } = checkTree(options);
  return adapter(import.meta.url, "ml-cart", "decisionTree", [options], {
    name: "decisionTree",
    task,
    fit(sample) {
      const tree = new Grower(sample, growth).grow(new Int32Array(sample.y.length).fill(1));
      return { predict: (rows) => rows.map(tree) };
    },
  });
}
