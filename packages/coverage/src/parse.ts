import { RedealError, show, suggest } from "@redeal/core";
import type { Population } from "./population.js";
import * as populations from "./populations.js";

/** Each family's factory and its parameters, which go by position or by name. Options go only by name. */
const FAMILIES = {
  normal: [populations.normal, ["mean", "sd"]],
  lognormal: [populations.lognormal, ["mu", "sigma"]],
  uniform: [populations.uniform, ["low", "high"]],
  exponential: [populations.exponential, ["rate"]],
  gamma: [populations.gamma, ["shape", "scale"]],
  beta: [populations.beta, ["a", "b"]],
  t: [populations.t, ["df"]],
  pareto: [populations.pareto, ["shape", "minimum"]],
  bernoulli: [populations.bernoulli, ["p"]],
  bivariateNormal: [populations.bivariateNormal, ["rho"]],
  bivariateLognormal: [populations.bivariateLognormal, ["rho"]],
  bivariateExponential: [populations.bivariateExponential, []],
  linear: [populations.linear, "options"],
  twoGroups: [populations.twoGroups, ["a", "b", "ratio"]],
  clustered: [populations.clustered, "options"],
  ar1: [populations.ar1, ["phi", "marginal"]],
} satisfies Record<keyof typeof populations, unknown>;

type Family = keyof typeof FAMILIES;

const LONGEST = 2000;
const TOKEN = /[a-z][\w-]*|[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\S/gi;

const squash = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();

function familyOf(name: string): Family {
  const families = Object.keys(FAMILIES) as Family[];
  const family = families.find((known) => squash(known) === squash(name));
  if (family) return family;
  throw new RedealError("UNKNOWN_POPULATION", `There is no population ${show(name)}. ${suggest(name, families)}`);
}

function make(family: Family, given: readonly (readonly [string | undefined, unknown])[]): Population {
  const [factory, names] = FAMILIES[family] as [(...values: unknown[]) => Population, string[] | "options"];
  const fail = (problem: string): RedealError => new RedealError("INVALID_POPULATION", `${family} ${problem}`);
  const named = new Map<string, unknown>();
  for (const [position, [label, value]] of given.entries()) {
    if (names === "options" && !label) throw fail("takes its parameters by name, as in clustered(icc=0.3).");
    const name = label ?? names[position];
    if (name === undefined) throw fail(`was given too many parameters. It is ${family}(${String(names)}).`);
    if (names !== "options" && !names.includes(name)) throw fail(`has no ${show(name)}. ${suggest(name, names)}`);
    if (named.has(name)) throw fail(`was given ${name} twice.`);
    named.set(name, value);
  }
  return names === "options" ? factory(Object.fromEntries(named)) : factory(...names.map((name) => named.get(name)));
}

/**
 * A built-in population from text such as `lognormal(0,0.5)`, `two-groups(exponential,gamma(2),2.25)` or
 * `clustered(icc=0.5,sizes=[2,20])`. It reads back the `name` of any built-in population.
 */
export function parsePopulation(text: string): Population {
  const unreadable = (problem: string): RedealError =>
    new RedealError(
      "INVALID_POPULATION",
      `Cannot read the population ${show(text)}: ${problem}. Write it as in "lognormal(0,0.5)".`,
    );
  if (typeof text !== "string" || text.length > LONGEST) throw unreadable(`expected at most ${LONGEST} characters`);
  const tokens: string[] = text.match(TOKEN) ?? [];
  let at = 0;
  const expected = (what: string): RedealError =>
    unreadable(`expected ${what}, but found ${at < tokens.length ? show(tokens[at]) : "the end"}`);
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const isName = (): boolean => /^[a-z]/i.test(tokens[at] ?? "");

  function items<T>(close: string, item: () => T): T[] {
    const found: T[] = [];
    while (!take(close)) {
      if (found.length > 0 && !take(",")) throw expected(`"," or "${close}"`);
      found.push(item());
    }
    return found;
  }
  function number(): number {
    if (Number.isNaN(Number(tokens[at]))) throw expected("a number");
    return Number(tokens[at++]);
  }
  function argument(): [string | undefined, unknown] {
    const label = isName() && tokens[at + 1] === "=" ? tokens[at] : undefined;
    if (label) at += 2;
    if (take("[")) return [label, items("]", number)];
    return [label, isName() ? population() : number()];
  }
  function population(): Population {
    if (!isName()) throw expected("a name");
    const family = familyOf(tokens[at++]);
    return make(family, take("(") ? items(")", argument) : []);
  }

  const parsed = population();
  if (at < tokens.length) throw expected("the end");
  return parsed;
}
