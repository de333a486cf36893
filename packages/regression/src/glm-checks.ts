import { centre, type FitFailure, list, RedealError, show, type Table } from "@redeal/core";
import { rowIn } from "@redeal/core/engine";
import type { Family } from "./family.js";
import { dot } from "./whiten.js";

/** The error for data that has no fit. `names` are the coefficients that it concerns. */
export function noFit(family: Family, failure: FitFailure, names: readonly string[]): RedealError {
  if (failure === "separated") return new RedealError("SEPARATION", family.separation(list(names)));
  if (failure === "unidentified") {
    const found = `The rows that carry weight cannot tell apart the effects of ${list(names)}.`;
    return new RedealError("COLLINEAR", `${found} Leave out a predictor, or a level that has no weight.`);
  }
  const remedy = "Look for extreme values in the predictors or the offset.";
  return new RedealError("NOT_CONVERGED", `${family.title} did not converge on the data. ${remedy}`);
}

/** The row whose value dwarfs all the others, or -1. */
export function dwarfing(column: Float64Array): number {
  const { values } = centre(column);
  let index = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > Math.abs(values[index])) index = i;
  const far = values[index];
  const others = dot(values.fill(0, index, index + 1), values);
  return others === 0 || others > 1e-10 * far ** 2 ? -1 : index;
}

/** Once such a row is fitted its weight vanishes, and what is left of the column is too small to tell from separation. */
export function checkDwarfed({ title }: Family, table: Table, column: Float64Array, name: string): void {
  const index = dwarfing(column);
  if (index < 0) return;
  throw new RedealError("OUT_OF_DOMAIN", [
    "The value at ",
    rowIn(table, index),
    ` of ${show(name)} dwarfs all the others. ${title} cannot resolve them. `,
    "If it stands for a missing value, remove it; otherwise take logarithms.",
  ]);
}
