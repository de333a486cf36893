import { portable, RedealError, show } from "@redeal/core";
import type { Law } from "./laws.js";
import { ORIGIN } from "./origin.js";
import type { Population } from "./population.js";

/** A built-in population of independent values in one column, `value`. Others are built from these. */
export interface Univariate extends Population {
  /** @internal */
  readonly law: Law;
}

const RULES = {
  finite: ["a finite number", () => true],
  positive: ["a number above 0", (x) => x > 0],
  share: ["a number strictly between 0 and 1", (x) => x > 0 && x < 1],
  correlation: ["a number strictly between -1 and 1", (x) => Math.abs(x) < 1],
  fraction: ["a number from 0 to 1", (x) => x >= 0 && x <= 1],
} satisfies Record<string, [string, (x: number) => boolean]>;

/** The error for a parameter that breaks its rule. */
export function badParameter(what: string, rule: string, value: unknown): RedealError {
  return new RedealError("INVALID_POPULATION", `${what} must be ${rule}, but was ${show(value)}.`);
}

/** Returns `value` if it keeps `rule`. */
export function parameter(what: string, value: unknown, rule: keyof typeof RULES): number {
  const [text, holds] = RULES[rule];
  if (typeof value === "number" && Number.isFinite(value) && holds(value)) return value;
  throw badParameter(what, text, value);
}

/** The law of a population that is a parameter of another. */
export function lawOf(what: string, population: Univariate): Law {
  if (population?.law) return population.law;
  throw badParameter(what, "a population of one column, such as normal", population);
}

type Argument = number | readonly number[] | Population;

function write(argument: Argument): string {
  if (typeof argument === "number") return String(argument);
  return "name" in argument ? argument.name : `[${argument.join(",")}]`;
}

/** Names a built-in population by the text that makes it again, which is also how it travels to workers. */
export function builtIn<T extends Omit<Population, "name">>(
  family: string,
  given: readonly Argument[] | Readonly<Record<string, Argument | undefined>>,
  population: T,
): T & Population {
  const parts = Array.isArray(given)
    ? given.map(write)
    : Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${write(value)}`));
  const name = `${family}(${parts.join(",")})`;
  return portable(ORIGIN, "parsePopulation", [name], { ...population, name });
}
