import { factory, type Scheme } from "@redeal/core";
import { randomGamma, randomPoisson } from "d3-random";
import { unitSampler } from "./grouped.js";
import { ORIGIN } from "./origin.js";
import { reweighted, type Weighing } from "./reweighted.js";
import { designColumns, type UnitOptions } from "./units.js";

function reweighting(name: string, design: UnitOptions, weighing: Weighing): Scheme {
  return { name, columns: designColumns(design), fit: (table) => reweighted(unitSampler(table, design), weighing) };
}

const DIRICHLET: Weighing = {
  law: "exponentials",
  total: (source, units) => randomGamma.source(source)(units)(),
  normalised: true,
};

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
  (options: Pick<UnitOptions, "cluster"> = {}): Scheme => reweighting("poisson", options, COUNTS),
);
