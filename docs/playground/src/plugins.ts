// The worker's side of the menus: the checks on what was typed.

import { checkInteger, RedealError, type Statistic } from "@redeal/core";
import { STATISTICS } from "./offered.js";
import type { Settings } from "./requests.js";

/** A number where the text is one, and otherwise the text, for whatever takes it to refuse. */
const numberOrText = (typed: string): number | string =>
  typed.trim() === "" || Number.isNaN(Number(typed)) ? typed : Number(typed);

/** The chosen statistic, of some columns. */
export function statisticOf({ statistic, typed }: Settings, columns: readonly string[]): Statistic {
  const factory = STATISTICS[statistic];
  const { parameter, options = [] } = factory.descriptor;
  const leading = parameter ? [numberOrText(typed.parameter ?? String(parameter.example))] : [];
  const given = options.flatMap((option) => (typed[option] ? [[option, numberOrText(typed[option])]] : []));
  return factory(...leading, ...columns, Object.fromEntries(given));
}

/** A whole number that was typed into the field `label`. */
export function wholeNumber(label: string, typed: string, least: number, most: number): number {
  return checkInteger(label, numberOrText(typed), least, most);
}

/** The options that both pages share. */
export function optionsOf({ methods, level, resamples, seed }: Settings): {
  level: number;
  resamples: number;
  seed: string;
} {
  if (methods.length === 0) throw new RedealError("INVALID_OPTION", "Tick at least one method.");
  return { level: Number(level), resamples: wholeNumber("Resamples", resamples, 2, 1_000_000), seed };
}
