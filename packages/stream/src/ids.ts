import type { Column } from "@redeal/core";
import type { Key } from "@redeal/core/engine";

/** The finaliser of Appleby's MurmurHash3: each bit of the word changes about half of the result's. */
function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Scrambles pairs of words in place. Each step can be undone, so different pairs stay different. */
function scramble(words: Int32Array, key: Key): Int32Array {
  for (let i = 0; i < words.length; i += 2) {
    words[i] = mix(words[i] ^ mix(words[i + 1] ^ key[0]));
    words[i + 1] = mix(words[i + 1] ^ mix(words[i] ^ key[1]));
  }
  return words;
}

/** One number for each label, with 53 bits of hash. */
function numberOf(label: string): number {
  // Big integers arrive as numbers in one part and as text in the next, if that holds a larger one.
  if (String(Number(label)) === label) return Number(label);
  let [high, low] = [label.length, 0];
  for (let i = 0; i < label.length; i++) {
    low = mix(low ^ label.charCodeAt(i)) + high;
    high = mix(high ^ low);
  }
  return (high >> 11) * 2 ** 32 + (low >>> 0);
}

/** Two random-looking words for each row, which are the same just for rows of one cluster. */
export function clusterIds(column: Column, key: Key): Int32Array {
  // Adding 0 turns −0 into 0.
  if (column instanceof Float64Array) return scramble(new Int32Array(column.map((id) => id + 0).buffer), key);
  const numbers = column.levels.map(numberOf);
  return scramble(new Int32Array(new Float64Array(column.codes).map((code) => numbers[code]).buffer), key);
}

/** The same for `count` rows that are each a unit, the first being row `start` of the stream. */
export function rowIds(start: number, count: number, key: Key): Int32Array {
  const numbers = new Float64Array(count);
  for (let i = 0; i < count; i++) numbers[i] = start + i;
  return scramble(new Int32Array(numbers.buffer), key);
}
