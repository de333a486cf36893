import { numbersOf, type Table } from "@redeal/core";
import { gather } from "@redeal/core/engine";

/** A column in ascending order. */
export interface Ordered {
  /** The row at each place. */
  readonly order: Int32Array;
  readonly sorted: Float64Array;
}

/** Up to this many, an insertion sort beats a radix sort. */
const SHORT = 48;

function insertionSort(values: Float64Array, order: Int32Array, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const row = order[i];
    let j = i;
    for (; j > start && values[order[j - 1]] > values[row]; j--) order[j] = order[j - 1];
    order[j] = row;
  }
}

/** Sorts `keys` as unsigned numbers and moves `rows` with them, lowest digit first. */
export function radixSort(keys: Int32Array, rows: Int32Array): void {
  const n = keys.length;
  const bits = n > 4096 ? 11 : 8;
  const mask = 2 ** bits - 1;
  const next = new Int32Array(mask + 2);
  let varying = 0;
  for (let i = 1; i < n; i++) varying |= keys[i] ^ keys[0];
  let [fromKeys, fromRows, toKeys, toRows]: Int32Array[] = [keys, rows, new Int32Array(n), new Int32Array(n)];
  for (let shift = 0; shift < 32; shift += bits) {
    if (((varying >>> shift) & mask) === 0) continue;
    next.fill(0);
    for (let i = 0; i < n; i++) next[((fromKeys[i] >>> shift) & mask) + 1]++;
    for (let digit = 1; digit <= mask; digit++) next[digit] += next[digit - 1];
    for (let i = 0; i < n; i++) {
      const at = next[(fromKeys[i] >>> shift) & mask]++;
      toKeys[at] = fromKeys[i];
      toRows[at] = fromRows[i];
    }
    [fromKeys, fromRows, toKeys, toRows] = [toKeys, toRows, fromKeys, fromRows];
  }
  keys.set(fromKeys);
  rows.set(fromRows);
}

/** The rows in ascending order of value, in linear time: by the high half of each double, then ties by the low. */
function argsort(values: Float64Array): Int32Array {
  const n = values.length;
  const order = new Int32Array(n);
  for (let i = 0; i < n; i++) order[i] = i;
  if (n <= SHORT) {
    insertionSort(values, order, 0, n);
    return order;
  }
  const bytes = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const keys = new Int32Array(n);
  for (let i = 0; i < n; i++) {
    const high = bytes.getInt32(8 * i + 4, true);
    // The bits of a negative double rise as it falls.
    keys[i] = high ^ ((high >> 31) | 0x80000000);
  }
  radixSort(keys, order);
  for (let start = 0, end = 1; start < n; start = end++) {
    while (end < n && keys[end] === keys[start]) end++;
    if (end - start <= SHORT) insertionSort(values, order, start, end);
    else {
      const flip = ~(keys[start] >> 31);
      for (let i = start; i < end; i++) keys[i] = bytes.getInt32(8 * order[i], true) ^ flip;
      radixSort(keys.subarray(start, end), order.subarray(start, end));
    }
  }
  return order;
}

const remembered = new WeakMap<Table, Map<string, Ordered>>();

/** A column in order. Statistics that share a table share one sort. */
export function orderOf(table: Table, column: string): Ordered {
  const known = remembered.get(table) ?? new Map<string, Ordered>();
  let ordered = known.get(column);
  if (ordered === undefined) {
    const values = numbersOf(table, column);
    const order = argsort(values);
    ordered = { order, sorted: gather(values, order, new Float64Array(table.n)) };
    remembered.set(table, known.set(column, ordered));
  }
  return ordered;
}
