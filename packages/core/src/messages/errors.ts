import { distance } from "fastest-levenshtein";
import { type Mention, type OptionMention, partsOf, type Text, wordsOf } from "./wording.js";

/** The one error type. `code` is stable; the message names the cause, the place and the remedy. */
export class RedealError extends Error {
  /** Always `"RedealError"`. */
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

/** The message of whatever was thrown. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error of ours, saying where it arose, such as in which group. Any other is returned as it is. */
export function placed(place: Text, error: unknown): unknown {
  if (!isRedealError(error)) return error;
  return new RedealError(error.code, ["In ", place, ": ", error.parts], { cause: error.cause });
}

/** Does `action`, naming `place` in any error. */
export function inPlace<T>(place: Text, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw placed(place, error);
  }
}
