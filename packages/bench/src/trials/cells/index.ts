import type { Cell } from "../cell.js";
import { classic } from "./classic.js";
import { comparisons } from "./comparisons.js";
import { designs } from "./designs.js";
import { means, proportions } from "./means.js";
import { models } from "./models.js";
import { scores } from "./scores.js";
import { pairs, quantiles, spreads } from "./shapes.js";

export const CELLS: readonly Cell[] = [
  means,
  proportions,
  spreads,
  quantiles,
  pairs,
  scores,
  comparisons,
  designs,
  models,
  classic,
].flat();
