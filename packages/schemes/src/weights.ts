import { factory, type Random, type Scheme, strataOf, unitCount } from "@redeal/core";
import { unitSampler } from "./grouped.js";
import { ORIGIN } from "./origin.js";
import { designColumns, type UnitOptions } from "./units.js";

type Weigher = (random: Random, weights: Float64Array, strata: Int32Array) => void;

function reweighting(name: string, design: UnitOptions, weigh: Weigher): Scheme {
  return {
    name,
    columns: designColumns(design),
    fit(table) {
      const sampler = unitSampler(table, design);
      const strata = strataOf(sampler.sample);
      const resample = { ...sampler.sample, weights: new Float64Array(unitCount(sampler.sample)) };
      return {
        ...sampler,
        kind: "weights",
        draw(random) {
          weigh(random, resample.weights, strata);
          return resample;
        },
      };
    },
  };
}

function dirichlet(random: Random, weights: Float64Array, strata: Int32Array): void {
  random.fill(weights, "exponentials");
  for (let h = 0; h + 1 < strata.length; h++) {
    const start = strata[h];
    const end = strata[h + 1];
    let total = 0;
    for (let u = start; u < end; u++) total += weights[u];
    for (let u = start, scale = (end - start) / total; u < end; u++) weights[u] *= scale;
  }
}

/** The law is conditional on there being any data, which matters only below about ten units. */
function counts(random: Random, weights: Float64Array): void {
  do random.fill(weights, "poissons");
  while (!weights.some(Boolean));
}

/**
 * Gives each row or cluster a Dirichlet weight with mean 1. No unit is ever left out, so a rare class is in every
 * resample. The statistic must accept weights: the built-in ones do, and a plain function does not.
 *
 * @see Rubin (1981), "The Bayesian bootstrap", *Annals of Statistics* 9, 130–134.
 */
export const bayesian = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "bayesian", options: ["cluster", "strata", "nested"] },
  (options: UnitOptions = {}): Scheme => reweighting("bayesian", options, dirichlet),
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
  (options: Pick<UnitOptions, "cluster"> = {}): Scheme => reweighting("poisson", options, counts),
);
