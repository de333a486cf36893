import {
  type Diagnostic,
  diagnostic,
  factory,
  type ModelSpec,
  type Scheme,
  strataOf,
  type Table,
  unitCount,
} from "@redeal/core";
import { HEAP, Reusable, rescaleInto, sumOf } from "@redeal/core/engine";
import { randomGamma, randomPoisson } from "d3-random";
import { unitSampler } from "./grouped.js";
import { ORIGIN } from "./origin.js";
import { designColumns, type UnitOptions } from "./units.js";

/** The law of a unit's weight. */
interface Weighing {
  readonly law: "exponentials" | "poissons";
  /** The law of the sum of so many. */
  total(source: () => number, units: number): number;
  /** Finishes the weights of units, or of kinds of them, and says whether they will do. */
  settle(weights: Float64Array, bounds: Int32Array, strata: Int32Array): boolean;
  /** Doubts about its use with a model. */
  diagnose?(table: Table, model: ModelSpec): Diagnostic[];
}

function reweighting(name: string, design: UnitOptions, { law, total, settle, diagnose }: Weighing): Scheme {
  return {
    name,
    columns: designColumns(design),
    fit(table, _columns, model) {
      const sampler = unitSampler(table, design);
      const strata = strataOf(sampler.sample);
      const resample = { ...sampler.sample, weights: new Float64Array(unitCount(sampler.sample)) };
      const singles = new Reusable<Float64Array>(Float64Array);
      return {
        ...sampler,
        kind: "weights",
        diagnostics: [...(sampler.diagnostics ?? []), ...((model && diagnose?.(table, model)) ?? [])],
        draw(random) {
          while (!settle(random.fill(resample.weights, law), strata, strata));
          return resample;
        },
        weighKinds(random, { sizes, strata: bounds }, out) {
          const [loose, source] = [
            singles.sized(sizes.reduce((sum, size) => sum + (size < HEAP ? size : 0), 0)),
            (): number => random.next(),
          ];
          do {
            random.fill(loose, law);
            for (let kind = 0, at = 0; kind < sizes.length; kind++) {
              if (sizes[kind] >= HEAP) out[kind] = total(source, sizes[kind]);
              else {
                out[kind] = sumOf(loose, at, at + sizes[kind]);
                at += sizes[kind];
              }
            }
          } while (!settle(out, bounds, strata));
        },
      };
    },
  };
}

const DIRICHLET: Weighing = {
  law: "exponentials",
  total: (source, units) => randomGamma.source(source)(units)(),
  settle(weights, bounds, strata) {
    for (let h = 0; h + 1 < bounds.length; h++) {
      const scale = (strata[h + 1] - strata[h]) / sumOf(weights, bounds[h], bounds[h + 1]);
      rescaleInto(weights, scale, 0, weights, bounds[h], bounds[h + 1]);
    }
    return true;
  },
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

/** The law is conditional on there being any data, which matters only below about ten units. */
const COUNTS: Weighing = {
  law: "poissons",
  total: (source, units) => randomPoisson.source(source)(units)(),
  settle: (weights) => weights.some(Boolean),
  diagnose: notTheModel,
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
