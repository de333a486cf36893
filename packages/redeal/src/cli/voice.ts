import type { Diagnostic, Mention, OptionMention } from "@redeal/core";
import { builtIn, everyBuiltIn, type Kind } from "./built-in.js";
import { afterColon, flagOf, kebab, PLUGIN_FLAGS, quoted } from "./naming.js";
import { rowWords } from "./rows.js";

/** Settings whose work is done by a flag that takes the names of columns. */
const NAMING: Readonly<Record<string, string>> = {
  "type=label": "--categorical",
  "asText=true": "--categorical",
  "rest=0": "--predictors",
};

/** An option as it follows a plugin's colon, or else as its flag. */
async function optionWords({ option, value }: OptionMention): Promise<string> {
  const factories = await Promise.all((Object.keys(PLUGIN_FLAGS) as Kind[]).map(everyBuiltIn));
  if (factories.flat().some(([, { descriptor }]) => afterColon(descriptor).includes(option))) {
    return kebab(option) + (value === undefined ? "" : `=${value}`);
  }
  const flag = `--${value === false ? "no-" : ""}${kebab(flagOf(option))}`;
  return value === undefined || typeof value === "boolean" ? flag : `${flag} ${quoted(String(value))}`;
}

async function pluginWords(name: string): Promise<string> {
  for (const [kind, flag] of Object.entries(PLUGIN_FLAGS)) {
    const found = await builtIn(kind as Kind, name);
    if (found) return `${flag} ${kebab(found.descriptor.short ?? name)}`;
  }
  return name;
}

function wordsFor(part: string | Mention): string | Promise<string> {
  if (typeof part === "string") return part;
  if ("plugin" in part) return pluginWords(part.plugin);
  if ("row" in part) return rowWords(part.row);
  if ("forPrograms" in part || "source" in part) return "";
  return NAMING[`${part.option}=${part.value}`] ?? optionWords(part);
}

/** A message in the command line's words. Packages may have to be loaded, for their descriptors. */
export async function inFlags(parts: readonly (string | Mention)[]): Promise<string> {
  return (await Promise.all(parts.map(wordsFor))).join("");
}

/** A diagnostic in the command line's words. */
export async function forTerminal({ parts, ...diagnostic }: Diagnostic): Promise<Diagnostic> {
  return parts ? { ...diagnostic, message: await inFlags(parts) } : diagnostic;
}
