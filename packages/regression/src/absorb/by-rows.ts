import type { Deleter, FitFailure } from "@redeal/core";
import { times } from "@redeal/core/engine";
import { dot } from "../whiten.js";
import { Demeaner } from "./demean.js";
import { totalsOf } from "./factors.js";
import type { Within } from "./within.js";

/** Fits to any weights on the rows, or any target, by demeaning again. */
export class ByRows {
  readonly #demeaner: Demeaner;
  readonly #weights: Float64Array;
  readonly #columns: Float64Array[];
  readonly #spare: Float64Array;
  readonly #gram: Float64Array;

  /** `y` is the data's own target. */
  constructor(
    private readonly within: Within,
    private readonly y: Float64Array,
  ) {
    this.#demeaner = new Demeaner(within.factors);
    this.#weights = new Float64Array(y.length);
    this.#spare = new Float64Array(y.length);
    this.#columns = within.columns.map((column) => column.slice());
    this.#gram = new Float64Array(within.width ** 2);
  }

  fit(counts: Float64Array, y: Float64Array, out: Float64Array): FitFailure | undefined {
    if (this.#load(counts, y)) return this.within.solve(this.#gram, out);
    out.fill(Number.NaN, 1, this.within.width);
    return "unconverged";
  }

  /** Deletes single rows under one factor. Losing a weight w of a level's W takes w W / (W − w) of the row's products. */
  leaveOut(counts: Float64Array, y: Float64Array): Deleter {
    const { within } = this;
    const { width, weights, factors } = within;
    this.#load(counts, y);
    const [all, rest] = [this.#gram.slice(), this.#gram.slice()];
    const columns = this.#columns.map((column) => column.slice());
    const totals = totalsOf(factors[0], this.#weights);
    return ([row], _count, out) => {
      const total = totals[factors[0].codes[row]];
      const others = total - weights[row];
      const share = others > 1e-12 * total ? (weights[row] * total) / others : 0;
      for (let a = 0; a < width; a++) {
        for (let b = 0; b <= a; b++)
          rest[a * width + b] = all[a * width + b] - share * columns[a][row] * columns[b][row];
      }
      within.solve(rest, out);
    };
  }

  #load(counts: Float64Array, y: Float64Array): boolean {
    const { within, y: own } = this;
    const { width, scale } = within;
    const [weights, columns] = [times(counts, within.weights, this.#weights), this.#columns];
    this.#demeaner.weigh(weights);
    for (const [a, column] of columns.entries()) {
      column.set(within.columns[a]);
      if (a === width - 1 && y !== own) for (let i = 0; i < y.length; i++) column[i] += (y[i] - own[i]) / scale;
      if (!this.#demeaner.demean(column)) return false;
      const weighed = times(column, weights, this.#spare);
      for (let b = 0; b <= a; b++) this.#gram[a * width + b] = dot(weighed, columns[b]);
    }
    return true;
  }
}
