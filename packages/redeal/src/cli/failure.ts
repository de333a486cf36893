import { inspect } from "node:util";
import { isRedealError } from "@redeal/core";
import { wordsOf } from "@redeal/core/engine";
import { plainText } from "@redeal/report";
import { EXIT } from "./exit.js";
import { inFlags } from "./voice.js";

const USAGE_CODES = [
  "INVALID_OPTION",
  "INVALID_FORMULA",
  "INVALID_LEVEL",
  "INVALID_POPULATION",
  "UNKNOWN_POPULATION",
  "BASELINE_REQUIRED",
];

/** Writes a line to standard error. */
export function tell(message: string): void {
  process.stderr.write(`redeal: ${plainText(message.replace(/\s*\n\s*/g, " "))}\n`);
}

/** Says what went wrong, and returns the exit code. */
export async function reportFailure(error: unknown): Promise<number> {
  if (isRedealError(error)) tell(`${await inFlags(error.parts)} (${error.code})`);
  else tell(`${String(error)} (a fault in a plugin or in redeal; set REDEAL_DEBUG=1 to see where)`);
  const excerpts = isRedealError(error)
    ? error.parts.filter((part) => typeof part !== "string" && "source" in part)
    : [];
  for (const line of wordsOf(excerpts).split("\n").slice(1)) process.stderr.write(`${plainText(line)}\n`);
  if (process.env.REDEAL_DEBUG) process.stderr.write(`${inspect(error)}\n`);
  return isRedealError(error) && USAGE_CODES.includes(error.code) ? EXIT.usage : EXIT.failed;
}
