import { RedealError, type Text } from "@redeal/core";
import { kebab } from "./naming.js";

/** The exit codes. A verdict never shares one with an error. */
export const EXIT = { better: 0, pass: 0, failed: 1, usage: 2, worse: 3, inconclusive: 4 } as const;

/** An error in the command line. */
export const usage = (message: Text): RedealError => new RedealError("INVALID_OPTION", message);

/** Refuses each of the flags `names` that was given. `reason` follows "has no effect". */
export function refuse<F extends object>(flags: F, names: readonly (keyof F & string)[], reason: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given === undefined) return;
  throw usage(`--${flags[given] === false ? "no-" : ""}${kebab(given)} has no effect ${reason}.`);
}
