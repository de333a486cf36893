import { checkOptions, numbersOf, type Random, type Table } from "@redeal/core";
import { coefficientFacts, columnFacts, contrasts, factsOf, pairFacts } from "./facts.js";
import { drawLaw, exponentialLaw, gammaLaw, type Law, lognormalLaw, normalLaw } from "./laws.js";
import { badParameter, builtIn, lawOf, parameter, type Univariate } from "./parameters.js";
import { type Population, tableOf } from "./population.js";
import { normal } from "./univariate.js";

type Pair = { x: Float64Array; y: Float64Array };

function pair(x: Law, y: Law, covariance: number, draw: (n: number, random: Random) => Pair): Omit<Population, "name"> {
  return {
    laws: new Map(Object.entries({ x, y })),
    facts: pairFacts(x, y, covariance),
    draw: (n, random) => tableOf(n, draw(n, random)),
  };
}

function normalPair(rho: number, n: number, random: Random): Pair {
  const [x, noise] = [drawLaw(normalLaw(0, 1), n, random), drawLaw(normalLaw(0, Math.sqrt(1 - rho * rho)), n, random)];
  return { x, y: noise.map((value, i) => value + rho * x[i]) };
}

/** Standard normal columns `x` and `y`, with correlation `rho`. */
export function bivariateNormal(rho = 0.5): Population {
  const law = normalLaw(0, 1);
  parameter("The correlation", rho, "correlation");
  const population = pair(law, law, rho, (n, random) => normalPair(rho, n, random));
  return builtIn("bivariateNormal", [rho], population);
}

/** The exponential of each column of `bivariateNormal(rho)`. */
export function bivariateLognormal(rho = 0.5): Population {
  const law = lognormalLaw(0, 1);
  const covariance = Math.E * Math.expm1(parameter("The correlation", rho, "correlation"));
  const population = pair(law, law, covariance, (n, random) => {
    const { x, y } = normalPair(rho, n, random);
    return { x: x.map(Math.exp), y: y.map(Math.exp) };
  });
  return builtIn("bivariateLognormal", [rho], population);
}

/** `x` = E1 + E2 and `y` = E1, for independent unit exponentials. The ratio of their means is 2. */
export function bivariateExponential(): Population {
  const law = exponentialLaw(1);
  const population = pair(gammaLaw(2, 1), law, 1, (n, random) => {
    const y = drawLaw(law, n, random);
    return { x: drawLaw(law, n, random).map((value, i) => value + y[i]), y };
  });
  return builtIn("bivariateExponential", [], population);
}

/** The options of `populations.linear`. */
export interface LinearOptions {
  /** Default: `[1]`. One predictor is named `x`; several are `x1`, `x2` and so on. */
  readonly slopes?: readonly number[];
  /** Default: 0. */
  readonly intercept?: number;
  /** Each predictor is drawn from it independently. Default: `normal()`. */
  readonly predictors?: Univariate;
  /** Moved to have mean 0. Default: `normal()`. */
  readonly errors?: Univariate;
  /** Each error is multiplied by |first predictor| to this power. Default: 0, a constant spread. */
  readonly heteroskedasticity?: number;
}

/** A linear model of the column `y`. */
export function linear(options: LinearOptions = {}): Population {
  checkOptions("linear", options, ["slopes", "intercept", "predictors", "errors", "heteroskedasticity"]);
  const { slopes = [1], intercept = 0, predictors = normal(), errors = normal(), heteroskedasticity = 0 } = options;
  if (!Array.isArray(slopes) || slopes.length === 0) throw badParameter("slopes", "a list such as [1]", slopes);
  const values = [intercept, ...slopes].map((value) => parameter("A coefficient", value, "finite"));
  const [law, noise] = [lawOf("predictors", predictors), lawOf("errors", errors)];
  if (Number.isNaN(noise.mean)) throw badParameter("errors", "a population that has a mean", errors.name);
  if (parameter("heteroskedasticity", heteroskedasticity, "finite") < 0) {
    throw badParameter("heteroskedasticity", "0 or more", heteroskedasticity);
  }
  const names = slopes.map((_, j) => (slopes.length === 1 ? "x" : `x${j + 1}`));
  return builtIn(
    "linear",
    { ...options },
    {
      laws: new Map(names.map((name) => [name, law])),
      facts: [...coefficientFacts(names, values), ...names.flatMap((name) => columnFacts(law, name))],
      draw(n, random) {
        const x = names.map(() => drawLaw(law, n, random));
        const y = drawLaw(noise, n, random);
        for (let i = 0; i < n; i++) {
          y[i] = intercept + (y[i] - noise.mean) * Math.abs(x[0][i]) ** heteroskedasticity;
          for (let j = 0; j < x.length; j++) y[i] += values[j + 1] * x[j][i];
        }
        return tableOf(n, { ...Object.fromEntries(names.map((name, j) => [name, x[j]])), y });
      },
    },
  );
}

/** Two independent groups in the columns `value` and `group`: n rows of `"a"`, then `ratio` times as many of `"b"`. */
export function twoGroups(a: Univariate = normal(), b: Univariate = a, ratio = 1): Population {
  const laws = [lawOf("The first group", a), lawOf("The second group", b)];
  parameter("The ratio of the groups' sizes", ratio, "positive");
  const [first, second] = laws.map((law, code) =>
    factsOf(law, (table: Table) => {
      const { codes } = table.columns.get("group") as { codes: Int32Array };
      return numbersOf(table, "value").filter((_, i) => codes[i] === code);
    }),
  );
  return builtIn("twoGroups", [a, b, ratio], {
    design: ["group"],
    facts: [...first, ...second, ...first.flatMap((fact, i) => contrasts(fact, second[i]))],
    draw(n, random) {
      const others = Math.max(2, Math.round(n * ratio));
      const value = new Float64Array(n + others);
      value.set(drawLaw(laws[0], n, random));
      value.set(drawLaw(laws[1], others, random), n);
      return tableOf(n + others, {
        value,
        group: { codes: new Int32Array(n + others).fill(1, n), levels: ["a", "b"] },
      });
    },
  });
}
