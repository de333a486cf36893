// Settings that come from a link or a storage are checked before the page or the worker sees them.

import { LEVELS, POPULATIONS, TASKS } from "./choices.js";
import { EXAMPLES, PRESETS } from "./examples.js";
import { data as menus } from "./menus.data.js";

/** The values that a menu's setting can have. */
const CHOICES: Readonly<Record<string, readonly string[] | undefined>> = {
  statistic: Object.keys(menus.statistics),
  model: Object.keys(menus.models),
  methods: menus.methods,
  contrast: menus.contrasts,
  level: LEVELS,
  task: Object.keys(TASKS),
  population: Object.values(POPULATIONS).flat(),
  example: ["", ...EXAMPLES.map(({ label }) => label)],
  preset: PRESETS.map(({ label }) => label),
};

const kindOf = (value: unknown): string => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);

/** A setting is a switch, a text, or texts in a list or by name. */
function fits(key: string, value: unknown, usual: unknown): boolean {
  if (kindOf(value) !== kindOf(usual)) return false;
  if (typeof value === "boolean") return true;
  const texts = typeof value === "string" ? [value] : Object.values(value as object);
  if (key === "methods" && new Set(texts).size < texts.length) return false;
  return texts.every((text) => typeof text === "string" && (CHOICES[key]?.includes(text) ?? true));
}

/** `defaults` with the settings that were `found`, or undefined if any is not one that the page can have. */
export function restore<T extends object>(defaults: T, found: unknown): T | undefined {
  if (kindOf(found) !== "object") return undefined;
  const known = ([key, value]: [string, unknown]): boolean =>
    Object.hasOwn(defaults, key) && fits(key, value, defaults[key as keyof T]);
  return Object.entries(found as object).every(known) ? { ...defaults, ...(found as object) } : undefined;
}
