import { eastAsianWidth } from "get-east-asian-width";

/** What a terminal obeys, what reorders or breaks a line, and what XML forbids. */
const UNSAFE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;
/** Text in which each code unit takes one column: Latin, and the marks that this package draws with. */
const NARROW = /^[\x20-\x7e\xa0-\xac\xae-\u02ff\u2010-\u2027\u2190-\u2193\u221e\u2500-\u259f\u25c0-\u25cf]*$/;

/** Writes each unsafe character as its JSON escape, so that it is seen and not obeyed. */
export function plain(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Text for an HTML or SVG element, or a quoted attribute. */
export function markup(text: string): string {
  return plain(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A flag, or a character with what joins on to it. `Intl.Segmenter` is slow to start, and quadratic in Node 20. */
const GRAPHEME = /\p{RI}{2}|.(?:[\p{M}\p{Emoji_Modifier}\u1160-\u11ff]|\u200d.)*/gsu;

const graphemes = (text: string): string[] => (NARROW.test(text) ? [...text] : (text.match(GRAPHEME) ?? []));

function graphemeWidth(grapheme: string): number {
  if (/^\p{Emoji_Presentation}|^\p{Emoji}\ufe0f/u.test(grapheme)) return 2;
  const spacing = grapheme.replace(/[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/gu, "");
  return [...spacing].reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0) as number), 0);
}

/** The terminal columns that text takes: two for a wide character or an emoji, none for a combining mark. */
export function columnsOf(text: string): number {
  return NARROW.test(text) ? text.length : graphemes(text).reduce((sum, one) => sum + graphemeWidth(one), 0);
}

/** Breaks text into lines no wider than `width`: at spaces, and within a word only if it is too long for a line. */
export function wrap(text: string, width: number, measure: (text: string) => number = columnsOf): string[] {
  if (measure(text) <= width) return [text];
  const lines: string[] = [];
  let [line, used] = ["", 0];
  for (const word of text.split(" ")) {
    const pieces = measure(word) <= width ? [word] : graphemes(word);
    for (const [i, piece] of pieces.entries()) {
      const next = i === 0 && line !== "" ? ` ${piece}` : piece;
      const size = measure(next);
      if (line === "" || used + size <= width) {
        [line, used] = [line + next, used + size];
      } else {
        lines.push(line);
        [line, used] = [piece, measure(piece)];
      }
    }
  }
  return [...lines, line];
}

/** Takes the middle out of text wider than `width`, since long names tend to differ at their ends. */
export function shorten(text: string, width: number, measure: (text: string) => number = columnsOf): string {
  if (measure(text) <= width) return text;
  const parts = graphemes(text);
  const keep = (count: number): string =>
    `${parts.slice(0, Math.ceil(count / 2)).join("")}…${parts.slice(parts.length - Math.floor(count / 2)).join("")}`;
  let count = 0;
  while (count < width && measure(keep(count + 1)) <= width) count++;
  return keep(count);
}

/** The largest of some sizes, or 0. Unlike a spread into `Math.max`, it takes any number of them. */
export const largest = (sizes: readonly number[]): number => sizes.reduce((most, size) => Math.max(most, size), 0);
