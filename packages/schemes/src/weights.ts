import { type Diagnostic, diagnostic, factory, type ModelSpec, type Scheme, type Table } from "@redeal/core";
import { randomGamma, randomPoisson } from "d3-random";
import { unitSampler } from "./grouped.js";
import { ORIGIN } from "./origin.js";
import { reweighted, type Weighing } from "./reweighted.js";
import { designColumns, type UnitOptions } from "./units.js";

function reweighting(name: string, design: UnitOptions, weighing: Weighing, diagnose?: typeof notTheModel): Scheme {
  return {
    name,
    columns: designColumns(design),
    fit(table, _columns, model) {
      const sampler = reweighted(unitSampler(table, design), weighing);
      return {
        ...sampler,
        diagnostics: [...(sampler.diagnostics ?? []), ...((model && diagnose?.(table, model)) ?? [])],
      };
    },
  };
}

const DIRICHLET: Weighing = {
  law: "exponentials",
  total: (source, units) => randomGamma.source(source)(units)(),
  normalised: true,
};

/** The scheme has the name of a model, and is easily taken for it. */
function notTheModel(table: Table, { target = "", model }: ModelSpec): Diagnostic[] {
  if (model?.link === "log" || model?.task === "classification") return [];
  const fitted = !model || (model.linear && !model.loss) ? "least squares" : model.name;
  const y = table.columns.get(target);
  const counts = y instanceof Float64Array && y.every((value) => Number.isInteger(value) && value >= 0);
  return [
    diagnostic("SCHEME_IS_NOT_MODEL", [
      [{ plugin: "poisson" }, ` only reweights the rows: the model is still ${fitted}.`],
      counts ? [" For a Poisson regression of these counts, use ", { plugin: "poissonRegression" }, "."] : "",
    ]),
  ];
}

const COUNTS: Weighing = {
  law: "poissons",
  total: (source, units) => randomPoisson.source(source)(units)(),
  normalised: false,
};

/**
 * Gives each row or cluster a Dirichlet weight with mean 1. No unit is ever left out, so a rare class is in every
 * resample. The statistic must accept weights: the built-in ones do, and a plain function does not.
 *
 * @see Rubin (1981), "The Bayesian bootstrap", *Annals of Statistics* 9, 130–134.
 */
export const bayesian = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "bayesian", options: ["cluster", "strata", "nested"] },
  (options: UnitOptions = {}): Scheme => reweighting("bayesian", options, DIRICHLET),
);

/**
 * Repeats each row or cluster a Poisson(1) number of times. The size of a resample is random, so the interval for a
 * total includes the uncertainty of how many units there were.
 *
 * @see Hanley & MacGibbon (2006), "Creating non-parametric bootstrap samples using Poisson frequencies", *Computer
 * Methods and Programs in Biomedicine* 83, 57–62.
 */
export const poisson = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "poisson", options: ["cluster"] },
  (options: Pick<UnitOptions, "cluster"> = {}): Scheme => reweighting("poisson", options, COUNTS, notTheModel),
);
