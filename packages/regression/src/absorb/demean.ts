import { times } from "@redeal/core/engine";
import { addColumns } from "@redeal/kernels";
import { dot } from "../whiten.js";
import { type Factor, totalsOf } from "./factors.js";

/** The level means that may remain, as a share of the column. A slope's error is of the order of its square. */
const TOLERANCE = 1e-11;

/** Adds to each row its level's value, times `sign`. */
function addLevels(column: Float64Array, { codes }: Factor, values: Float64Array, sign: number): void {
  for (let i = 0; i < codes.length; i++) column[i] += sign * values[codes[i]];
}

/**
 * Takes from a column its weighted least-squares fit on the dummies of some factors, without forming them. The first
 * factor goes exactly, and the others by conjugate gradients, which need no full rank: disconnected sets do no harm.
 *
 * @see Hestenes & Stiefel (1952), "Methods of conjugate gradients for solving linear systems", *Journal of Research of
 * the National Bureau of Standards* 49, 409–436.
 */
export class Demeaner {
  #weights!: Float64Array;
  /** For each factor: one over each level's weight, or 0 if it has none. */
  readonly #inverses: Float64Array[];
  readonly #totals: Float64Array[];
  #spare: Float64Array | undefined;

  constructor(private readonly factors: readonly Factor[]) {
    this.#inverses = factors.map(({ count }) => new Float64Array(count));
    this.#totals = factors.map(({ count }) => new Float64Array(count));
  }

  /** Turns to these weights, which must stay as they are while it is used. */
  weigh(weights: Float64Array): this {
    this.#weights = weights;
    for (const [f, factor] of this.factors.entries()) {
      const totals = totalsOf(factor, weights, undefined, this.#inverses[f]);
      for (let level = 0; level < totals.length; level++) totals[level] = totals[level] > 0 ? 1 / totals[level] : 0;
    }
    return this;
  }

  /** Demeans in place, and returns whether that converged. */
  demean(column: Float64Array): boolean {
    if (this.factors.length > 1) return this.#iterate(column);
    if (this.factors.length === 1) this.#sweep(column);
    return true;
  }

  #sweep(column: Float64Array): void {
    const means = totalsOf(this.factors[0], this.#weights, column, this.#totals[0]);
    addLevels(column, this.factors[0], times(means, this.#inverses[0], means), -1);
  }

  #iterate(column: Float64Array): boolean {
    const [weights, others] = [this.#weights, this.factors.slice(1)];
    this.#spare ??= new Float64Array(column.length);
    const move = this.#spare;
    const enough = TOLERANCE ** 2 * dot(column, times(column, weights, move));
    this.#sweep(column);
    const directions = others.map(({ count }) => new Float64Array(count));
    // Without rounding, it would take no more steps than there are levels.
    const most = others.reduce((sum, { count }) => sum + 4 * count, 100);
    for (let step = 0, before = Infinity; step < most; step++) {
      let left = 0;
      for (const [f, factor] of others.entries()) {
        const [totals, inverses] = [totalsOf(factor, weights, column, this.#totals[f + 1]), this.#inverses[f + 1]];
        for (let level = 0; level < totals.length; level++) {
          left += totals[level] * totals[level] * inverses[level];
          totals[level] *= inverses[level];
        }
      }
      if (left <= enough) return true;
      move.fill(0);
      for (const [f, direction] of directions.entries()) {
        for (let level = 0, means = this.#totals[f + 1]; level < direction.length; level++)
          direction[level] = means[level] + (left / before) * direction[level];
        addLevels(move, others[f], direction, 1);
      }
      this.#sweep(move);
      let size = 0;
      for (let i = 0; i < move.length; i++) size += weights[i] * move[i] * move[i];
      addColumns(column, [move], [-left / size]);
      before = left;
    }
    return false;
  }
}
