import { checkInteger, type Regressor } from "@redeal/core";
import { checkTask } from "./shared.js";

/** How a tree grows. */
export interface TreeOptions {
  /** Default: no limit. */
  readonly maxDepth?: number;
  /** A node with no more rows than this is not split. Default: 3. */
  readonly minNumSamples?: number;
  /** For `"classification"`, a leaf predicts its share of class 1. Default: `"regression"`. */
  readonly task?: Regressor["task"];
}

/** The keys of {@link TreeOptions}. */
export const TREE_OPTIONS: readonly string[] = ["maxDepth", "minNumSamples", "task"];

/** Checks a tree's options, and fills in the defaults. */
export function checkTree({ maxDepth, minNumSamples = 3, task }: TreeOptions): Required<TreeOptions> {
  return {
    maxDepth: maxDepth === undefined ? Number.POSITIVE_INFINITY : checkInteger("maxDepth", maxDepth, 1),
    minNumSamples: checkInteger("minNumSamples", minNumSamples, 1),
    task: checkTask(task),
  };
}
