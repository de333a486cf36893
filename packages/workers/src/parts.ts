import type { Recipe } from "@redeal/core";

/** Arrays under this many bytes travel with their recipe. */
const LARGE = 16_384;
const PART = "redeal.part";

type Plain = Record<string, unknown>;

const isPlain = (value: object): value is Plain => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** A copy of packed data in which each object, from the inside out, is what `change` makes of it. @internal */
export function rewrite(value: unknown, change: (value: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => rewrite(item, change));
  const rewritten = <K>(entries: [K, unknown][]): [K, unknown][] =>
    entries.map(([key, item]) => [key, rewrite(item, change)]);
  if (value instanceof Map) return new Map(rewritten([...value]));
  return change(isPlain(value) ? Object.fromEntries(rewritten(Object.entries(value))) : value);
}

/** A recipe whose large arrays are numbered, so that each can be sent once for all the recipes that use it. @internal */
export function withoutParts(recipe: Recipe, numberOf: (array: ArrayBufferView) => number): Recipe {
  return rewrite(recipe, (value) =>
    ArrayBuffer.isView(value) && value.byteLength >= LARGE ? { [PART]: numberOf(value) } : value,
  ) as Recipe;
}

/** Undoes {@link withoutParts}. @internal */
export function withParts(recipe: Recipe, parts: ReadonlyMap<number, unknown>): Recipe {
  return rewrite(recipe, (value) =>
    Object.hasOwn(value, PART) ? parts.get((value as Plain)[PART] as number) : value,
  ) as Recipe;
}

/** A numbered copy of an array, in shared memory where there is any. */
export interface Snapshot {
  readonly id: number;
  readonly array: ArrayBufferView;
}

const snapshots = new WeakMap<ArrayBufferView, Snapshot>();
let made = 0;

function sameBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a.byteLength !== b.byteLength) return false;
  const Words = a.byteOffset % 4 === 0 && a.byteLength % 4 === 0 ? Int32Array : Int8Array;
  const [left, right] = [a, b].map(
    (view) => new Words(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength / Words.BYTES_PER_ELEMENT),
  );
  for (let i = 0; i < left.length; i++) if (left[i] !== right[i]) return false;
  return true;
}

/** The same snapshot for as long as the array holds the same bytes: a plugin's argument may change between runs. */
export function snapshotOf(array: ArrayBufferView): Snapshot {
  const known = snapshots.get(array);
  if (known && sameBytes(array, known.array)) return known;
  // Only cross-origin isolated pages have shared memory.
  const buffer = new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(array.byteLength);
  new Uint8Array(buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const Kind = Reflect.get(globalThis, Reflect.get(array, Symbol.toStringTag));
  const snapshot: Snapshot = { id: made++, array: new Kind(buffer) };
  snapshots.set(array, snapshot);
  return snapshot;
}
