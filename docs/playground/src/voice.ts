// Messages in the page's words: an option is a control, and a value to give it is a button.

import type { Mention, OptionMention } from "@redeal/core";
import { wordsOf } from "@redeal/core/engine";
import { labelOf, READING } from "./choices.js";
import { MODELS, STATISTICS } from "./offered.js";
import type { Advice, Remedy } from "./requests.js";

const DESCRIPTORS = [...Object.values(STATISTICS), ...Object.values(MODELS)].map(({ descriptor }) => descriptor);

/** The options that have a control. */
const CONTROLS = new Set([
  ...Object.keys(READING),
  ...DESCRIPTORS.flatMap(({ options = [] }) => options),
  ..."by group id cluster baseline contrast target predictors formula standardize exponentiate".split(" "),
  ..."n trials resamples level seed".split(" "),
]);

function remedyFor({ option, value }: OptionMention): Remedy | undefined {
  // The reader's ways to say "read only these" and "read this as categories".
  if (option === "rest") return remedyFor({ option: "predictors" });
  if (!CONTROLS.has(option)) return undefined;
  // An empty field means that the option is not set.
  if (value === undefined || value === "") return { label: labelOf(option), option };
  return { label: READING[option]?.[String(value)] ?? `${labelOf(option)}: ${value}`, option, value: String(value) };
}

function remedyIn(part: string | Mention): Remedy | undefined {
  if (typeof part === "string") return undefined;
  if ("option" in part) return remedyFor(part);
  if (!("plugin" in part && part.plugin in MODELS)) return undefined;
  const { name, short = name } = MODELS[part.plugin].descriptor;
  return { label: `${labelOf("model")}: ${short}`, option: "model", value: name };
}

function wordsFor(mention: Mention): string {
  if ("forPrograms" in mention || "source" in mention) return "";
  if ("plugin" in mention) return STATISTICS[mention.plugin]?.descriptor.title ?? `the library's ${wordsOf(mention)}`;
  if ("row" in mention) return `data row ${mention.row + 1}`;
  return mention.option === "type" && mention.value === "label"
    ? "factor() in a formula"
    : `the library's ${wordsOf(mention)}`;
}

export function adviceOf(text: string | readonly (string | Mention)[]): Advice {
  const remedies = new Map<string, Remedy>();
  let [message, excerpt] = ["", ""];
  for (const part of [text].flat()) {
    const remedy = remedyIn(part);
    if (remedy) {
      remedies.set(remedy.label, remedy);
      const verb = remedy.value === undefined ? "set" : "choose";
      const lead = message.replace(/\bpass $/, `${verb} `).replace(/\bPass $/, `${labelOf(verb)} `);
      message = `${lead}“${remedy.label}”`;
    } else if (typeof part === "string") message += part;
    else if ("source" in part) excerpt = wordsOf(part).slice(1);
    else message += wordsFor(part);
  }
  return { message, excerpt, remedies: [...remedies.values()] };
}
