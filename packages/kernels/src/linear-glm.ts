import { newSpace, SHARED_BYTES, type Space, START } from "./linear-space.js";

/** The compiled loops of `assembly/linear-glm.ts`. */
interface Loops {
  readonly BLOCK_ROWS: WebAssembly.Global;
  readonly MOST_PASSES: WebAssembly.Global;
  refit(
    data: number,
    rows: number,
    size: number,
    weights: number,
    y: number,
    work: number,
    scale: number,
    floor: number,
    tolerance: number,
  ): number;
  refitMeans(data: number, rows: number, size: number, work: number, unit: number, out: number): void;
}

/** A fit under a log or logit link, by row. */
export interface KnownFit {
  /** The fitted mean of each row. */
  readonly means: Float64Array;
  /** The slope of each mean against the link, which is also its variance. */
  readonly variances: Float64Array;
  /** The most that a mean can be: 1 under the logit, and infinite under the log. */
  readonly ceiling: number;
}

/** The columns of a block that come before the predictors: two for the means, then variances, leans and scratch. */
const LEADING = 5;

let shared: Space | undefined;

/** Fits a model again under other weights, near a known fit. Each result is a view that the next call may overwrite. */
export class Refitter {
  readonly #space: Space;
  readonly #loops: Loops;
  readonly #values: Float64Array;
  readonly #weights: Float64Array;
  readonly #y: Float64Array;
  /** The last change, in memory and then as it waits for `means`. */
  readonly #change: Float64Array;
  readonly #kept: Float64Array;
  readonly #single: Float32Array;
  readonly #work: number;

  /** The information of `columns` should be near the identity, once variances are divided by `unit`. */
  constructor(
    columns: readonly Float64Array[],
    { means, variances, ceiling }: KnownFit,
    private readonly unit: number,
  ) {
    shared ??= newSpace(SHARED_BYTES);
    const { BLOCK_ROWS, MOST_PASSES } = shared.loops as unknown as Loops;
    const [n, size, block] = [means.length, columns.length, BLOCK_ROWS.value as number];
    const [height, span] = [(n + 15) & ~15, (LEADING + size) * block];
    const doubles = (Math.ceil(n / block) * span) / 2;
    this.#work = START + 8 * (doubles + 2 * height);
    const change = this.#work + 4 * block;
    const stride = size + (size & 1);
    const bytes = change + 8 * stride * (4 + MOST_PASSES.value + size);
    this.#space = bytes > SHARED_BYTES ? newSpace(bytes) : shared;
    const { buffer, loops } = this.#space;
    this.#loops = loops as unknown as Loops;
    this.#weights = new Float64Array(buffer, START + 8 * doubles, height);
    this.#y = new Float64Array(buffer, START + 8 * (doubles + height), height);
    this.#change = new Float64Array(buffer, change, size);
    this.#single = new Float32Array(buffer, change + 8 * stride, 2 * size);
    this.#kept = new Float64Array(size);
    const values = this.#space === shared ? new Float64Array(doubles) : new Float64Array(buffer, START, doubles);
    const singles = new Float32Array(values.buffer, values.byteOffset, 2 * doubles);
    for (let first = 0, at = 0; first < n; first += block, at += span) {
      const last = Math.min(n, first + block);
      values.set(means.subarray(first, last), at / 2);
      for (let i = first; i < last; i++) {
        singles[at + 2 * block + i - first] = variances[i] / unit;
        singles[at + 3 * block + i - first] = (2 * means[i]) / ceiling - 1;
      }
      for (let j = 0; j < size; j++) singles.set(columns[j].subarray(first, last), at + (LEADING + j) * block);
    }
    this.#values = values;
  }

  /**
   * The change in the coefficients, once a step is under `tolerance` times the first. Gives nothing if a pivot of the
   * information is `floor` or less, if a row moves far, or if it does not converge soon.
   */
  fit(weights: Float64Array, y: Float64Array, floor: number, tolerance: number): Float64Array | undefined {
    const [own, target, kept] = [this.#weights, this.#y, this.#kept];
    this.#enter();
    own.set(weights);
    target.set(y);
    for (let i = weights.length; i < own.length; i++) own[i] = target[i] = 0;
    const [rows, size, scale] = [own.length, 8 * kept.length, 1 / this.unit];
    if (!this.#loops.refit(START, rows, size, own.byteOffset, target.byteOffset, this.#work, scale, floor, tolerance))
      return undefined;
    for (let j = 0; j < kept.length; j++) kept[j] = this.#change[j];
    return kept;
  }

  /** Every row's mean under the last fit that succeeded. Padding follows. */
  means(): Float64Array {
    const [out, kept] = [this.#y, this.#kept];
    this.#enter();
    for (let j = 0; j < kept.length; j++) this.#single[2 * j] = kept[j];
    this.#loops.refitMeans(START, out.length, 8 * kept.length, this.#work, this.unit, out.byteOffset);
    return out;
  }

  #enter(): void {
    const space = this.#space;
    if (space !== shared || space.holds === this.#values) return;
    new Float64Array(space.buffer, START).set(this.#values);
    space.holds = this.#values;
  }
}
