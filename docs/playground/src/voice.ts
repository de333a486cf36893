import { type Voice, wordsOf } from "@redeal/core/engine";
import { READING } from "./choices.js";
import { STATISTICS } from "./offered.js";

const FIELDS: Readonly<Record<string, string>> = { n: "Sample size", trials: "Trials", resamples: "Resamples" };

/** Calls each thing what its control shows. `dropped` are the positions of the rows that the reader left out. */
export function inControls(dropped: readonly number[] = []): Voice {
  return (mention) => {
    if ("forPrograms" in mention || "source" in mention) return "";
    if ("plugin" in mention) return STATISTICS[mention.plugin]?.descriptor.title ?? mention.plugin;
    if ("row" in mention) return `data row ${dropped.reduce((row, at) => row + Number(at <= row), mention.row) + 1}`;
    const { option, value } = mention;
    if (!(option in READING || option === "skip")) return FIELDS[option] ?? wordsOf(mention);
    return `--${value === false ? "no-" : ""}${option}${typeof value === "string" ? ` ${value}` : ""}`;
  };
}
