import { plain } from "./text.js";

/** How much of what names share is kept beside what differs, to reach the edge of a word. */
const CONTEXT = 12;
/** How many times names that still look alike are taken aside and trimmed again. */
const ROUNDS = 3;

/** What the eye gets of a label: no invisible marks, and no difference between kinds or numbers of spaces. */
const looksOf = (label: string): string =>
  plain(label)
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .normalize();

/** The names, with a number after each that looks like an earlier one. `others` may tell them apart instead. */
export function numbered(names: readonly string[], others: readonly (readonly string[])[] = []): string[] {
  const keyOf = (name: string, i: number): string => [name, ...others.map((cells) => cells[i])].map(looksOf).join("\n");
  const keys = names.map(keyOf);
  const [taken, counts] = [new Set(keys), new Map<string, number>()];
  return names.map((name, i) => {
    let count = (counts.get(keys[i]) ?? 0) + 1;
    while (count > 1 && taken.has(keyOf(`${name} (${count})`, i))) count++;
    counts.set(keys[i], count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** Takes away the start that all the texts share, up to the word in which they differ. */
function withoutStart(texts: readonly string[][]): string[][] {
  const [first] = texts;
  let shared = 0;
  while (shared < first.length && texts.every((text) => text[shared] === first[shared])) shared++;
  let from = shared;
  while (from > Math.max(0, shared - CONTEXT) && /[\p{L}\p{N}\p{M}]/u.test(first[from - 1])) from--;
  // A number alone says little, so the word before it stays too.
  const word = first
    .slice(0, Math.max(0, from - 1))
    .findLastIndex((character) => !/[\p{L}\p{N}\p{M}]/u.test(character));
  if (shared - word <= CONTEXT) from = word + 1;
  return texts.map((text) => (from > CONTEXT / 2 ? ["…", ...text.slice(from)] : text));
}

function withoutShared(names: readonly string[]): string[] {
  const ends = withoutStart(names.map((name) => [...name]));
  return withoutStart(ends.map((text) => text.toReversed())).map((text) => text.toReversed().join(""));
}

function trimmed(names: readonly string[], cut: (name: string) => string, rounds: number): string[] {
  const whole = names.map(cut);
  if (rounds === 0 || new Set(names).size < 2 || whole.every((label, i) => label === names[i])) return whole;
  const short = withoutShared(names);
  const labels = short.map(cut);
  const alike = new Map<string, number[]>(labels.map((label) => [label, []]));
  for (const [i, label] of labels.entries()) alike.get(label)?.push(i);
  for (const places of alike.values()) {
    const again = trimmed(
      places.map((i) => short[i]),
      cut,
      rounds - 1,
    );
    for (const [k, i] of places.entries()) labels[i] = again[k];
  }
  return labels;
}

/** Names as `cut` shortens them, of which no two look alike. If any is too long, they first lose what they share. */
export const labelsOf = (names: readonly string[], cut: (name: string) => string): string[] =>
  numbered(trimmed(names.map(plain), cut, ROUNDS));
