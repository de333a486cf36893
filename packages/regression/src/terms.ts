import { defineInterval, type Fitter, type Regressor, replicates, type Term } from "@redeal/core";
import type { Predictors } from "./design.js";
import type { Readings } from "./fits.js";

/** A sparse model's replicates pile up at zero, so their quantiles claim no confidence. */
const SPREAD = /* @__PURE__ */ defineInterval({
  name: "spread",
  needs: { replicates },
  limit: (p, { replicates }) => replicates.quantile(p),
});

/** The coefficients, the marginal effects and the new rows, with their traits. */
export function namedTerms(
  model: Regressor,
  names: readonly string[],
  design: Predictors,
  fitter: Fitter | undefined,
  { effects, newRows }: Readings,
  origins: Int32Array | undefined,
): Term[] {
  const unit = (j: number): Float64Array => Float64Array.from(names, (_, other) => Number(other === j));
  const shared = { parameters: names.length - Number(!design.intercept), ...(model.sparse && { preferred: SPREAD }) };
  const range =
    model.task === "classification" ? ([0, 1] as const) : model.link === "log" ? ([0, Infinity] as const) : undefined;
  const slope = (name: string, j: number): Term => ({
    ...shared,
    nullValue: 0,
    classes: design.classesOf(design.names.indexOf(name)),
    ...fitter?.traits?.(unit(j)),
    name,
    // A fit through the origin keeps the intercept's place.
    ...(j === 0 && !design.intercept && { auxiliary: true }),
  });
  const prediction = (row: number[], r: number): Term => ({
    ...shared,
    ...fitter?.traits?.(Float64Array.of(Number(design.intercept), ...row), true),
    range,
    name: `(new row ${origins?.[r] ?? r})`,
  });
  return [
    ...names.map(slope),
    ...(effects?.terms ?? []).map((term) => ({ ...term, ...shared, nullValue: 0 })),
    ...newRows.x.map(prediction),
  ];
}
