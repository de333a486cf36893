import { InvalidArgumentError } from "commander";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Whether all of the text is one finite decimal number. */
export const isNumber = (text: string): boolean => NUMBER.test(text) && Number.isFinite(Number(text));

/** Parses a flag's number. What range it must lie in is for the library to say. */
export function toNumber(text: string): number {
  if (isNumber(text)) return Number(text);
  const percent = text.replace(/\s*%$/, "");
  if (isNumber(percent))
    throw new InvalidArgumentError(`It takes a number: for ${text}, write ${+(+percent / 100).toPrecision(12)}.`);
  throw new InvalidArgumentError("It takes a number, such as 0.9, 2000 or 1e4.");
}

/** A number where that loses nothing, so that `1` is the library's 1 and `007` stays as typed. */
export const numberOrText = (text: string): number | string =>
  isNumber(text) && String(Number(text)) === text ? Number(text) : text;

/** Splits at the commas that lie outside brackets and double quotes. */
export function toList(text: string): string[] {
  const items = [""];
  let [depth, quoted] = [0, false];
  for (const character of text) {
    if (character === '"') quoted = !quoted;
    else if (!quoted) depth = Math.max(0, depth + Number("([".includes(character)) - Number(")]".includes(character)));
    if (character === "," && depth === 0 && !quoted) items.push("");
    else items[items.length - 1] += character;
  }
  if (items.some((item) => item.trim() === "")) throw new InvalidArgumentError("The list has an empty item.");
  return items.map((item) => item.trim().replace(/^"(.*)"$/s, (_, inner) => inner.replaceAll('""', '"')));
}

/** Splits a list of plugins. In `quantile:0.5,0.9,mean`, the 0.9 belongs to the quantile. */
export function toSpecs(text: string): string[] {
  const specs: string[] = [];
  for (const item of toList(text)) {
    const continues = specs.at(-1)?.includes(":") && (isNumber(item.replace(/\(.*\)$/s, "")) || /^[\w-]+=/.test(item));
    specs.push(continues ? `${specs.pop()},${item}` : item);
  }
  return specs;
}

/** Parses a list of numbers. */
export function toNumbers(text: string): number[] {
  // Read as a list, 10,000 would be a study of 10 and 0.
  if (/\d,0\d/.test(text)) throw new InvalidArgumentError("Commas separate values: write 10000 or 1e4.");
  return toList(text).map(toNumber);
}

/** Parses one size, or a size for each of some names: `ms=5,correct=0.01`. */
export function toBudget(text: string): number | Record<string, number> {
  if (!text.includes("=")) return toNumber(text);
  const entries = toList(text).map((item) => [
    item.slice(0, item.lastIndexOf("=")),
    item.slice(item.lastIndexOf("=") + 1),
  ]);
  if (new Set(entries.map(([name]) => name)).size < entries.length)
    throw new InvalidArgumentError("It gives one name two sizes.");
  return Object.fromEntries(entries.map(([name, size]) => [name, toNumber(size)]));
}
