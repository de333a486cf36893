import { type Voice, wordsOf } from "@redeal/core/engine";
import { READING } from "./choices.js";

/** Calls each way of reading by the flag that its control shows. */
export const inControls: Voice = (mention) => {
  if (!("option" in mention) || !(mention.option in READING || mention.option === "skip")) return wordsOf(mention);
  const { option, value } = mention;
  return `--${value === false ? "no-" : ""}${option}${typeof value === "string" ? ` ${value}` : ""}`;
};
