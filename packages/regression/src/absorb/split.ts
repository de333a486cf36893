import type { ModelSpec, Table, TrainingColumns } from "@redeal/core";
import { RedealError } from "@redeal/core";
import { times } from "@redeal/core/engine";
import { dot } from "../whiten.js";
import { factorOf, isNested, totalsOf } from "./factors.js";
import { Within } from "./within.js";

/** A target as a fit with fixed effects and its residuals, for the residual and wild schemes. */
export function splitWithin(
  data: TrainingColumns,
  table: Table,
  { absorb = [], model, cluster }: ModelSpec & { readonly cluster?: string },
): Record<"fitted" | "residuals" | "slack", Float64Array> {
  if (model && !model.leastSquares) {
    const remedy = "Resample rows or clusters.";
    throw new RedealError("UNSUPPORTED", `Adding residuals to a fit with fixed effects needs least squares. ${remedy}`);
  }
  const { columns, weights, factors, scale } = new Within(data, table, absorb);
  const errors = columns[columns.length - 1];
  const clusters = cluster === undefined ? undefined : factorOf(table, cluster);
  // The product is exact for one factor, and for two that are balanced.
  const slack = new Float64Array(table.n).fill(1);
  for (const factor of factors) {
    // A level that lies in one cluster takes nothing from that cluster's effect on the slopes.
    if (clusters && isNested(factor, clusters)) continue;
    const totals = totalsOf(factor, weights);
    for (let i = 0; i < slack.length; i++) slack[i] *= 1 - (weights[i] && weights[i] / totals[factor.codes[i]]);
  }
  for (const column of columns.slice(0, -1))
    for (let i = 0; i < slack.length; i++) slack[i] -= weights[i] * column[i] ** 2;
  // No row's true slack is less than its share of the squared residuals.
  const squares = dot(errors, times(errors, weights));
  for (let i = 0; i < slack.length; i++) slack[i] = Math.max(slack[i], (weights[i] * errors[i] ** 2) / squares || 0);
  const residuals = errors.map((error) => scale * error);
  return { fitted: data.y.map((value, i) => value - residuals[i]), residuals, slack };
}
