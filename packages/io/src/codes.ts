// The grammar of the option `map`.
import { RedealError, show } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { textOf } from "./cells.js";
import { isNumeral } from "./condition.js";

/** What each text stands for. */
export type Codes = ReadonlyMap<string, number | string>;

const MAP = { option: "map" };
const invalid = (problem: string): RedealError => new RedealError("INVALID_OPTION", [MAP, ` ${problem}`]);

function entriesIn(text: string): [string, string][] {
  return (text.match(/(?:"[^"]*"|[^,])+/g) ?? []).map((pair) => {
    const [, quoted, bare, value] = /^\s*(?:"([^"]*)"\s*|([^="]*))=([^=]*)$/.exec(pair) ?? [];
    if (value === undefined)
      throw invalid(`cannot read ${show(pair)}. Write pairs with commas between, as in "C=1,I=0".`);
    return [quoted ?? bare, value];
  });
}

/** Checks the option `map`. */
export function parseMap(map: unknown): Codes | undefined {
  if (map === undefined) return undefined;
  const entries = typeof map === "string" ? entriesIn(map) : Array.isArray(map) ? [] : Object.entries(map ?? {});
  if (entries.length === 0) throw invalidOption(MAP, 'give some text a value, as "C=1,I=0" does', map);
  const codes = new Map<string, number | string>();
  for (const [written, value] of entries) {
    const key = textOf(written).normalize();
    // It would also recode the weights, and any other column that is read as numbers.
    if (isNumeral(key)) throw invalid(`recodes text, but ${key} is a number. Numbers are read as they are.`);
    if (codes.has(key)) throw invalid(`has ${show(key)} twice. Give it one value.`);
    const text = typeof value === "string" ? value.trim() : "";
    if (!text && !Number.isFinite(value))
      throw invalid(`must give ${show(key)} a number or a class, not ${show(value)}.`);
    codes.set(key, isNumeral(text) ? Number(text) : text || (value as number));
  }
  return codes;
}
