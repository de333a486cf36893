import type { Cell } from "../cell.js";
import { classic } from "./classic.js";
import { byGroups, comparisons, experiments, pairs } from "./comparisons.js";
import { counts } from "./counts.js";
import { derived, functions, streams } from "./custom.js";
import { clustered, strata, timeSeries } from "./dependent.js";
import { domains } from "./domains.js";
import { effects } from "./effects.js";
import { classes, measures, tasks } from "./evaluations.js";
import { logistics, regressions } from "./models.js";
import { means, proportions, quantiles, spreads } from "./one-column.js";
import { panels } from "./panels.js";
import { parametrics } from "./parametric.js";
import { quantileRegressions, sieves } from "./quantile-and-sieve.js";
import { real } from "./real.js";
import { censored } from "./survival.js";
import { associations, ratios, scores } from "./two-columns.js";
import { groupings, weights } from "./weights.js";

export const CELLS: readonly Cell[] = [
  means,
  proportions,
  spreads,
  quantiles,
  associations,
  ratios,
  scores,
  comparisons,
  pairs,
  byGroups,
  clustered,
  strata,
  timeSeries,
  regressions,
  logistics,
  derived,
  functions,
  streams,
  real,
  weights,
  groupings,
  classes,
  tasks,
  measures,
  experiments,
  censored,
  counts,
  domains,
  panels,
  quantileRegressions,
  sieves,
  effects,
  parametrics,
  classic,
].flat();

if (new Set(CELLS.map(({ id }) => id)).size < CELLS.length) throw new Error("Two cells have the same id");
