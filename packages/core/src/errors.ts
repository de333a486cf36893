import { distance } from "fastest-levenshtein";
import { ASYNC_OPTIONS } from "./executor.js";
import { type Mention, type OptionMention, partsOf, type Text, wordsOf } from "./wording.js";

/** The one error type. `code` is stable; the message names the cause, the place and the remedy. */
export class RedealError extends Error {
  override readonly name = "RedealError";
  /** The message with its mentions as data, for an interface that words them in its own way. */
  readonly parts: readonly (string | Mention)[];

  constructor(
    /** Stable across releases: branch on this, not on the message. */
    readonly code: string,
    message: Text,
    options?: ErrorOptions,
  ) {
    super(wordsOf(message), options);
    this.parts = partsOf(message);
  }

  /** The settings that the message proposes, such as `{ option: "missing", value: "drop" }`. */
  get remedies(): OptionMention[] {
    return this.parts.filter((part): part is OptionMention => typeof part !== "string" && "value" in part);
  }
}

/** Like `instanceof`, but also true for an error from a second installed copy of core. */
export function isRedealError(error: unknown): error is RedealError {
  return error instanceof Error && error.name === "RedealError";
}

const LONGEST_QUOTE = 60;

/** A value as a message should quote it: text in quotes, shortened, with control characters escaped. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    const quoted = JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
    return quoted.replace(
      /[\p{Cc}\p{Bidi_Control}]/gu,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  }
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  if (value instanceof Date) return "a Date";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Names as a message should list them: quoted, and cut short after a dozen. */
export function list(names: readonly string[]): string {
  const shown = names.slice(0, 12).map(show).join(", ");
  return names.length > 12 ? `${shown} and ${names.length - 12} more` : shown;
}

/** A sentence that offers the nearest of `known` to a mistyped name, or else lists them. */
export function suggest(name: string, known: readonly string[]): string {
  const letters = (text: string): string => [...text.toLowerCase()].sort().join("");
  let nearest: string | undefined;
  let least = Math.max(1, Math.min(4, Math.ceil(name.length / 3))) + 0.5;
  for (const candidate of known) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    // Two letters that are swapped are one slip, and the likeliest.
    const slips = edits === 2 && letters(name) === letters(candidate) ? 0.9 : edits;
    if (slips < least && slips < Math.max(name.length, candidate.length)) [nearest, least] = [candidate, slips];
  }
  return nearest === undefined ? `Choose from ${list(known)}.` : `Did you mean ${show(nearest)}?`;
}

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
    const remedy = ASYNC_OPTIONS.includes(key) ? "Only the asynchronous form takes it." : suggest(key, known);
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

/** The message of whatever was thrown. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
