import { columnFacts } from "./facts.js";
import * as laws from "./laws.js";
import { badParameter, builtIn, parameter, type Univariate } from "./parameters.js";
import { tableOf } from "./population.js";

function univariate(family: string, given: readonly number[], law: laws.Law): Univariate {
  const facts = columnFacts(law, "value");
  const [mean] = facts;
  return builtIn<Omit<Univariate, "name">>(family, given, {
    law,
    laws: new Map([["value", law]]),
    facts: [...facts, { ...mean, total: true, estimate: (table) => table.n * mean.estimate(table) }],
    draw: (n, random) => tableOf(n, { value: laws.drawLaw(law, n, random) }),
  });
}

/** Normal. */
export function normal(mean = 0, sd = 1): Univariate {
  const law = laws.normalLaw(parameter("A normal's mean", mean, "finite"), parameter("A normal's sd", sd, "positive"));
  return univariate("normal", [mean, sd], law);
}

/** The exponential of a normal with mean `mu` and standard deviation `sigma`. */
export function lognormal(mu = 0, sigma = 1): Univariate {
  parameter("A lognormal's mu", mu, "finite");
  parameter("A lognormal's sigma", sigma, "positive");
  return univariate("lognormal", [mu, sigma], laws.lognormalLaw(mu, sigma));
}

/** Uniform from `low` to `high`. */
export function uniform(low = 0, high = 1): Univariate {
  if (parameter("A uniform's low end", low, "finite") >= parameter("A uniform's high end", high, "finite")) {
    throw badParameter("A uniform's high end", `above its low end, ${low}`, high);
  }
  return univariate("uniform", [low, high], laws.uniformLaw(low, high));
}

/** Exponential, with mean `1 / rate`. */
export function exponential(rate = 1): Univariate {
  return univariate("exponential", [rate], laws.exponentialLaw(parameter("An exponential's rate", rate, "positive")));
}

/** Gamma, with mean `shape * scale`. */
export function gamma(shape: number, scale = 1): Univariate {
  parameter("A gamma's shape", shape, "positive");
  parameter("A gamma's scale", scale, "positive");
  return univariate("gamma", [shape, scale], laws.gammaLaw(shape, scale));
}

/** Beta, on 0 to 1, with mean `a / (a + b)`. */
export function beta(a: number, b: number): Univariate {
  const law = laws.betaLaw(parameter("A beta's a", a, "positive"), parameter("A beta's b", b, "positive"));
  return univariate("beta", [a, b], law);
}

/** Student's t. Only the moments below `df` exist. */
export function t(df: number): Univariate {
  return univariate("t", [df], laws.studentLaw(parameter("A t's degrees of freedom", df, "positive")));
}

/** Pareto, from `minimum` up. Only the moments below `shape` exist. */
export function pareto(shape: number, minimum = 1): Univariate {
  parameter("A Pareto's shape", shape, "positive");
  parameter("A Pareto's minimum", minimum, "positive");
  return univariate("pareto", [shape, minimum], laws.paretoLaw(shape, minimum));
}

/** 1 with probability `p`, and otherwise 0. */
export function bernoulli(p = 0.5): Univariate {
  return univariate("bernoulli", [p], laws.bernoulliLaw(parameter("A Bernoulli's p", p, "share")));
}
