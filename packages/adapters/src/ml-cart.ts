/**
 * The adapter for ml-cart.
 * @module
 */

import { checkOptions, type Regressor } from "@redeal/core";
// @ts-expect-error The package has no types.
import { DecisionTreeRegression } from "ml-cart";
import { adapter } from "./shared.js";
import { checkTree, TREE_OPTIONS, type TreeOptions, treeModel } from "./trees.js";

export type { TreeOptions };

/** A decision tree. It has predictions, and no coefficients. */
export function decisionTree(options: TreeOptions = {}): Regressor {
  checkOptions("decisionTree", options, TREE_OPTIONS);
  const { task, ...growth } = checkTree(options);
  return adapter(import.meta.url, "ml-cart", "decisionTree", [options], {
    name: "decisionTree",
    task,
    fit: (sample) => treeModel(new DecisionTreeRegression(growth), sample),
  });
}
