import { list, Random, RedealError, type Steps, show, suggest, type Table, type Term } from "@redeal/core";
import { childKey, type Key, keyOf, Resampler } from "@redeal/core/engine";
import { byBehaviour, byTraits, type Known } from "./exact-truth.js";
import { byCopies, bySimulation } from "./measured-truth.js";
import { refusal, type Setting } from "./setting.js";

/** Which truth is asked for. */
export interface TruthQuery {
  /** The statistic's name. */
  readonly statistic: string;
  /** The term's name. */
  readonly term: string;
  /** The population's name. */
  readonly population: string;
  /** Rows in each sample, or clusters. */
  readonly n: number;
}

/** The true value: one for all, one for each term by name, or a function. Where it is undefined, it is worked out. */
export type GivenTruth = number | Readonly<Record<string, number>> | ((query: TruthQuery) => number | undefined);

/** What a term estimates. */
export interface Truth {
  /** The value that an interval has to hold. */
  readonly truth: number;
  /** How far off `truth` may be. 0 if it is exact or was given. */
  readonly truthError: number;
  /** Whether you passed it, a formula gave it, or it was computed on your data or on large samples. */
  readonly truthSource: "given" | "exact" | "data" | "simulated";
}

/** Samples to try before concluding that the statistic fails on all of them. */
const PILOTS = 100;

function pilot(setting: Setting, n: number, key: Key): { table: Table; terms: readonly Term[] } {
  const { population } = setting;
  for (let attempt = 1; ; attempt++) {
    const table = "whole" in population ? population.whole : population.draw(n, new Random(key, attempt));
    try {
      const { terms } = Resampler.open(setting.job(table, key)).evaluator;
      return { table, terms: terms.filter((term) => !term.auxiliary) };
    } catch (error) {
      if (attempt === PILOTS || "whole" in population) throw error;
      refusal(error);
    }
  }
}

function checkTerm(name: string, known: readonly string[]): void {
  if (known.includes(name)) return;
  throw new RedealError("UNKNOWN_TERM", `The statistic has no term ${show(name)}. ${suggest(String(name), known)}`);
}

function givenFor(given: GivenTruth | undefined, query: TruthQuery): number | undefined {
  let value: unknown = typeof given === "function" ? given(query) : given;
  if (typeof given === "object" && given !== null) value = new Map(Object.entries(given)).get(query.term);
  if (value === undefined || Number.isFinite(value)) return value as number | undefined;
  throw new RedealError("INVALID_OPTION", `The truth of ${show(query.term)} must be finite, but was ${show(value)}.`);
}

/** The truth of each term that is studied, by name. It does not depend on the study's seed. */
export function* truthsOf(
  setting: Setting,
  n: number,
  given: GivenTruth | undefined,
  only: string | undefined,
): Steps<Map<string, Truth>> {
  const { population } = setting;
  const key = keyOf("truth");
  const { table, terms: all } = pilot(setting, n, key);
  const known = all.map(({ name }) => name);
  if (only !== undefined) checkTerm(only, known);
  if (typeof given === "object") for (const name of Object.keys(given ?? {})) checkTerm(name, known);
  const terms = all.filter(({ name }) => only === undefined || name === only);
  if (typeof given === "number" && terms.length > 1) {
    const remedy = ["Choose one with ", { option: "term" }, { forPrograms: ", or give each its truth by name" }, "."];
    throw new RedealError("TERM_REQUIRED", [`One truth was given for the terms ${list(known)}. `, remedy]);
  }

  const truths = new Map<string, Truth | undefined>(terms.map(({ name }) => [name, undefined]));
  const open = (): string[] => [...truths.keys()].filter((name) => !truths.get(name));
  const exactly = (term: string, fact: Known | undefined): void => {
    if (!fact) return;
    if (!Number.isFinite(fact.value)) {
      throw new RedealError(
        "NO_TRUTH",
        `${population.name} has no finite ${fact.name}, so an interval for ${show(term)} has nothing to cover. ` +
          "Choose another statistic, or a population with a lighter tail or a bounded range.",
      );
    }
    truths.set(term, { truth: fact.total ? n * fact.value : fact.value, truthError: 0, truthSource: "exact" });
  };

  const statistic = setting.subject.statistic.name;
  for (const term of terms) {
    const truth = givenFor(given, { statistic, term: term.name, population: population.name, n });
    if (truth === undefined) exactly(term.name, byTraits(term, table, population));
    else truths.set(term.name, { truth, truthError: 0, truthSource: "given" });
  }
  let names = open();
  if (names.length > 0) {
    const facts = yield* byBehaviour(setting, names, table.n / n, childKey(key, 1));
    for (const [t, fact] of facts.entries()) exactly(names[t], fact);
  }
  names = open();
  if (names.length > 0) {
    const truthSource = "whole" in population ? "data" : "simulated";
    const measured = yield* truthSource === "data"
      ? byCopies(setting, names, n, key)
      : bySimulation(setting, names, n, table.n / n, childKey(key, 2));
    for (const [t, { value, error, settled }] of measured.entries()) {
      if (!settled) throw unsettled(names[t], population.name, value, error);
      truths.set(names[t], { truth: value, truthError: error, truthSource });
    }
  }
  return truths as Map<string, Truth>;
}

function unsettled(term: string, population: string, value: number, error: number): RedealError {
  const found = Number.isFinite(error)
    ? `does not settle as samples grow (it was last ${value.toPrecision(4)} ± ${error.toPrecision(2)})`
    : "is undefined or fails on large samples";
  return new RedealError("NO_TRUTH", [
    `${show(term)} of ${population} ${found}, so it may have no true value. If you know the value, pass it as `,
    { option: "truth" },
    ".",
  ]);
}
