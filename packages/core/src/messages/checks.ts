import { RedealError, show, suggest } from "./errors.js";
import type { Text } from "./wording.js";

/** The options that only asynchronous calls take. */
export const ASYNC_OPTIONS: readonly string[] = ["executor", "signal", "onProgress"];

/** The error for an option whose value breaks `rule`, such as "be above 0". */
export function invalidOption(name: Text, rule: Text, value: unknown): RedealError {
  return new RedealError("INVALID_OPTION", [name, " must ", rule, `, but was ${show(value)}.`]);
}

/** Returns `value` if it is a whole number from `least` to `most`, and throws `INVALID_OPTION` otherwise. */
export function checkInteger(name: Text, value: unknown, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw invalidOption(name, `be a whole number ${range}`, value);
}

/** Returns `value` if it is one of `choices`, and throws `INVALID_OPTION` otherwise. */
export function checkChoice<T extends string>(name: Text, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new RedealError("INVALID_OPTION", [name, ` cannot be ${show(value)}. ${suggest(String(value), choices)}`]);
}

/** Throws `INVALID_OPTION` unless `options` is an object whose keys are all `known`: a typo must not pass as a default. */
export function checkOptions(owner: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new RedealError("INVALID_OPTION", `The options of ${owner} must be an object, but were ${show(options)}.`);
  }
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    const nearest = known.length > 0 ? suggest(key, known) : "It takes none.";
    const remedy = ASYNC_OPTIONS.includes(key) ? "Only the asynchronous form takes it." : nearest;
    throw new RedealError("INVALID_OPTION", `${owner} has no option ${show(key)}. ${remedy}`);
  }
}

/** Returns `value` if it is true or false, and throws `INVALID_OPTION` otherwise. */
export function checkBoolean(name: Text, value: unknown): boolean {
  if (typeof value === "boolean") return value;
  throw invalidOption(name, "be true or false", value);
}

/** Returns the column that the option `name` names, and throws `INVALID_OPTION` if it is no name. */
export function checkColumn(name: Text, column: unknown): string {
  if (typeof column === "string") return column;
  throw invalidOption(name, "be the name of a column", column);
}
