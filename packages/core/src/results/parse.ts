import { RedealError, reasonOf, show } from "../messages/errors.js";
import type { Result } from "./result.js";

/** Which call made a result. */
export type ResultKind = Result["kind"] | "permutation" | "models" | "coverage" | "power";

/** A result read back from JSON: its data, without its methods. */
export type Stored<R> = { readonly [K in keyof R as R[K] extends (...args: never[]) => unknown ? never : K]: R[K] };

/** Results of format version 1 have no `kind`. It is that of the first of these fields that one has. */
const KIND_BY_FIELD: Readonly<Record<string, ResultKind>> = {
  trials: "coverage",
  needed: "power",
  studentized: "permutation",
  models: "models",
  failures: "regression",
  contrast: "comparison",
  terms: "bootstrap",
};

/** JSON writes every number that is not finite as `null`. This is what the field `key` of `owner` held. */
function notFinite(key: string, owner: Readonly<Record<string, unknown>>): number {
  if (key === "medianWidth") return owner.refused === owner.trials ? Number.NaN : Infinity;
  // An open end has a sign. Ends that were never computed, such as those of a spread with no mean, have none.
  if ((key !== "lower" && key !== "upper") || owner.mean === null) return Number.NaN;
  return key === "lower" ? -Infinity : Infinity;
}

/** The value with its numbers restored. What needs no change is returned as it is, and so keeps its methods. */
function restored(value: unknown, key = ""): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value);
  const items = entries.map(([name, item]) => {
    if (item === null) return key === "monteCarloError" ? Number.NaN : notFinite(name, value as never);
    return key === "models" ? withKind(restored(item)) : restored(item, name);
  });
  if (items.every((item, i) => Object.is(item, entries[i][1]))) return value;
  return Array.isArray(value) ? items : Object.fromEntries(entries.map(([name], i) => [name, items[i]]));
}

function withKind(result: unknown): object {
  const isObject = typeof result === "object" && result !== null;
  const field = isObject ? Object.keys(KIND_BY_FIELD).find((name) => name in result) : undefined;
  if (isObject && field !== undefined && "seed" in result)
    return "kind" in result ? result : { kind: KIND_BY_FIELD[field], ...result };
  throw new RedealError(
    "INVALID_RESULT",
    `This needs the result of a call such as bootstrap, compare, regress or coverage, but was given ${show(result)}. ` +
      "If it is a promise, await it.",
  );
}

/**
 * Reads a result back from its JSON, or from what `JSON.parse` made of that, with its open ends infinite again. It takes
 * what any release wrote. A result that was never stored is returned as it is.
 */
export function parseResult<R extends { readonly kind: ResultKind } = Result>(json: string | object): Stored<R> {
  let parsed: unknown = json;
  try {
    if (typeof json === "string") parsed = JSON.parse(json);
  } catch (cause) {
    throw new RedealError("INVALID_RESULT", `This is not the JSON of a result: ${reasonOf(cause)}.`, { cause });
  }
  return restored(withKind(parsed)) as Stored<R>;
}
