import type { TrainingColumns } from "@redeal/core";
import { gather, kindsOf } from "@redeal/core/engine";

/** The distinct rows of the predictors. A generalised linear fit needs only each one's total weight and mean target. */
export class Patterns {
  /** The predictors and the baseline, with a row for each pattern. */
  readonly x: readonly Float64Array[];
  readonly baseline: Float64Array | undefined;
  /** What the last `fold` gave. */
  weights: Float64Array;
  y: Float64Array;
  /** Each row's pattern, unless too few rows repeat and each is its own. */
  readonly #codes: Int32Array | undefined;
  #byRow: Float64Array | undefined;

  constructor({ x, y, baseline }: TrainingColumns) {
    const kinds = kindsOf(baseline ? [...x, baseline] : x, Int32Array.of(0, y.length), 1);
    const taken = (column: Float64Array): Float64Array =>
      kinds ? gather(column, kinds.firsts, new Float64Array(kinds.firsts.length)) : column;
    this.x = x.map(taken);
    this.baseline = baseline && taken(baseline);
    this.weights = taken(y);
    this.y = taken(y);
    this.#codes = kinds?.codes();
  }

  /** Sets `weights` and `y` from those of the rows. */
  fold(weights: Float64Array, y: Float64Array): this {
    const codes = this.#codes;
    if (!codes) {
      this.weights = weights;
      this.y = y;
      return this;
    }
    const [totals, sums] = [this.weights.fill(0), this.y.fill(0)];
    for (let i = 0; i < codes.length; i++) {
      totals[codes[i]] += weights[i];
      sums[codes[i]] += weights[i] * y[i];
    }
    for (let k = 0; k < sums.length; k++) if (totals[k] > 0) sums[k] /= totals[k];
    return this;
  }

  /** Gives each row its pattern's value. The next call may overwrite the result. */
  unfold(values: Float64Array): Float64Array {
    if (!this.#codes) return values;
    this.#byRow ??= new Float64Array(this.#codes.length);
    return gather(values, this.#codes, this.#byRow);
  }
}
