import { checkOptions } from "@redeal/core";
import { normalCdf } from "@redeal/distributions";
import { columnFacts } from "./facts.js";
import { drawLaw, type Law, normalLaw } from "./laws.js";
import { badParameter, builtIn, lawOf, parameter, type Univariate } from "./parameters.js";
import { type Population, tableOf } from "./population.js";
import { normal } from "./univariate.js";

const STANDARD = normalLaw(0, 1);

/** Gives standard normal scores another law while keeping their order (a Gaussian copula), so the truth stays known. */
function reshape(scores: Float64Array, law: Law): Float64Array {
  return scores.map((score) => law.quantile(normalCdf(score)));
}

function knownBy(law: Law): Pick<Population, "laws" | "facts"> {
  return { laws: new Map([["value", law]]), facts: columnFacts(law, "value") };
}

/** The options of `populations.clustered`. */
export interface ClusteredOptions {
  /** The correlation of two normal scores in one cluster. Default: 0.3. */
  readonly icc?: number;
  /** The fewest and most rows in a cluster; each size between is as likely. Default: `[5, 50]`. */
  readonly sizes?: readonly [number, number];
  /** The law of each row. Default: `normal()`. */
  readonly marginal?: Univariate;
}

/** Clusters of unequal size, in the columns `value` and `cluster`. Here n counts clusters. */
export function clustered(options: ClusteredOptions = {}): Population {
  checkOptions("clustered", options, ["icc", "sizes", "marginal"]);
  const { icc = 0.3, sizes = [5, 50], marginal = normal() } = options;
  const [between, within] = [Math.sqrt(parameter("icc", icc, "fraction")), Math.sqrt(1 - icc)];
  const [fewest, most] = Array.isArray(sizes) && sizes.length === 2 && sizes.every(Number.isInteger) ? sizes : [0, 0];
  if (fewest < 1 || most < fewest) throw badParameter("sizes", "two whole numbers in order, such as [5, 50]", sizes);
  const law = lawOf("marginal", marginal);
  return builtIn(
    "clustered",
    { ...options },
    {
      ...knownBy(law),
      design: ["cluster"],
      draw(n, random) {
        const effects = drawLaw(STANDARD, n, random);
        const counts = Array.from(effects, () => fewest + random.integer(most - fewest + 1));
        const rows = counts.reduce((sum, count) => sum + count);
        const cluster = new Float64Array(rows);
        for (let id = 0, at = 0; id < n; at += counts[id++]) cluster.fill(id, at, at + counts[id]);
        const scores = drawLaw(STANDARD, rows, random).map((own, i) => within * own + between * effects[cluster[i]]);
        return tableOf(rows, { value: reshape(scores, law), cluster });
      },
    },
  );
}

/** A stationary series whose normal scores have correlation `phi` with the one before, and whose values are `marginal`. */
export function ar1(phi = 0.5, marginal: Univariate = normal()): Population {
  const fresh = Math.sqrt(1 - parameter("The coefficient of an AR(1)", phi, "correlation") ** 2);
  const law = lawOf("marginal", marginal);
  return builtIn("ar1", marginal.name === normal().name ? [phi] : [phi, marginal], {
    ...knownBy(law),
    draw(n, random) {
      const scores = drawLaw(STANDARD, n, random);
      for (let i = 1; i < n; i++) scores[i] = phi * scores[i - 1] + fresh * scores[i];
      return tableOf(n, { value: reshape(scores, law) });
    },
  });
}
