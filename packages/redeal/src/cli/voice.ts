import type { Diagnostic } from "@redeal/core";
import { type Voice, wordsOf } from "@redeal/core/engine";
import { kebab } from "./exit.js";

/** The options whose flag is not simply their name. */
const FLAGS: Readonly<Record<string, string>> = { format: "input-format", columns: "column" };

/** Settings whose work is done by a flag that takes the names of columns. */
const NAMING: Readonly<Record<string, string>> = {
  "type=label": "--categorical",
  "asText=true": "--categorical",
  "rest=0": "--predictors",
};

/** A word as a shell must be given it. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** What the command line calls the things that a message mentions. */
export const inFlags: Voice = (mention) => {
  if ("plugin" in mention) return kebab(mention.plugin);
  if ("row" in mention) return `data row ${mention.row + 1}`;
  if ("forPrograms" in mention) return "";
  const { option, value } = mention;
  const naming = NAMING[`${option}=${value}`];
  if (naming) return naming;
  const flag = `--${value === false ? "no-" : ""}${FLAGS[option] ?? kebab(option)}`;
  return value === undefined || typeof value === "boolean" ? flag : `${flag} ${quoted(String(value))}`;
};

/** A diagnostic in the command line's words. */
export function forTerminal({ parts, ...diagnostic }: Diagnostic): Diagnostic {
  return parts ? { ...diagnostic, message: wordsOf(parts, inFlags) } : diagnostic;
}
