// Many columns of small whole numbers, such as right and wrong answers, are added up several to a double.
// A sum is stored only as its distance from its expectation, which takes about half the bits. The sums are exact.

import { drawSums, type HeapedUrn, type Summand } from "@redeal/kernels";

/** By Hoeffding's inequality, a sum strays by this many times span × √draws with probability under 10⁻²¹. */
const REACH = 5;
/** Fewer columns, or fewer units, than these gain too little. */
const FEW = { columns: 6, units: 256 };

/** One column's place in a double. */
interface Field {
  readonly summand: Summand;
  readonly least: number;
  readonly span: number;
  /** Its sum's expectation, rounded. */
  readonly expected: number;
  readonly unit: number;
}

/** Adds each summand's sum to `out[row * stride + slot]`, for `count` replicates from `first`. */
export type Adder = (first: number, count: number, out: Float64Array, stride: number) => void;

function fieldOf(summand: Summand, { start, size, draws }: HeapedUrn): Omit<Field, "unit"> | undefined {
  const { values } = summand;
  let least = Infinity;
  let most = -Infinity;
  let total = 0;
  for (let i = start; i < start + size; i++) {
    const value = values[i];
    if ((value << 16) >> 16 !== value) return undefined;
    if (value < least) least = value;
    if (value > most) most = value;
    total += value;
  }
  return { summand, least, span: most - least, expected: Math.round((total / size) * draws) };
}

/** Deals the columns to doubles, so that no running sum can pass 2⁵³. */
function wordsOf(urn: HeapedUrn, summands: readonly Summand[]): Field[][] | undefined {
  const words: Field[][] = [];
  let [unit, whole] = [Infinity, 0];
  for (const summand of summands) {
    const field = fieldOf(summand, urn);
    if (!field) return undefined;
    if (!(((whole + field.span * unit) / 2 + 1) * urn.draws < 2 ** 53)) {
      words.push([]);
      [unit, whole] = [1, 0];
    }
    words[words.length - 1].push({ ...field, unit });
    whole += field.span * unit;
    unit *= 2 ** Math.ceil(Math.log2(2 * REACH * field.span * Math.sqrt(urn.draws) + 4));
  }
  return words;
}

/** A double's value in each unit, centred on its range, and what its sum is when every column's is as expected. */
function packed(word: readonly Field[], { start, size, draws }: HeapedUrn): { values: Float64Array; origin: number } {
  const middle = Math.round(word.reduce((sum, { span, unit }) => sum + span * unit, 0) / 2);
  const values = new Float64Array(size).fill(-middle);
  let origin = -BigInt(middle) * BigInt(draws);
  for (const { summand, least, expected, unit } of word) {
    for (let i = 0, own = summand.values; i < size; i++) values[i] += (own[start + i] - least) * unit;
    origin += BigInt(expected - least * draws) * BigInt(unit);
  }
  return { values, origin: Number(origin) };
}

/** The quickest way to add up some columns over an urn's draws. Either way gives the same bits. */
export function adderOf(urn: HeapedUrn, summands: readonly Summand[]): Adder {
  const worth = !urn.heaps && summands.length >= FEW.columns && urn.size >= FEW.units;
  const words = worth ? wordsOf(urn, summands) : undefined;
  if (!words || 2 * words.length > summands.length)
    return (first, count, out, stride) => drawSums(urn, first, count, summands, out, stride);
  const columns = words.map((word, slot) => ({ ...packed(word, urn), slot }));
  return (first, count, out, stride) => {
    const sums = new Float64Array(count * words.length);
    drawSums({ ...urn, start: 0 }, first, count, columns, sums, words.length);
    for (const [w, word] of words.entries()) {
      for (let r = 0; r < count; r++) {
        let rest = sums[r * words.length + w] - columns[w].origin;
        for (let f = word.length - 1; f >= 0; f--) {
          const { summand, expected, unit } = word[f];
          const distance = Math.round(rest / unit);
          rest -= distance * unit;
          out[r * stride + summand.slot] += expected + distance;
        }
      }
    }
  };
}
