import { drawSums, type Summand } from "@redeal/kernels";
import { momentsOf, sumOnce } from "./moments.js";
import { BATCH, type SumsPath } from "./sums-path.js";

/** With more varying features than this in a stratum, their products cost more than a jackknife. */
const MOST_FEATURES = 16;

/** The most sums to hold at once, however many strata there are. */
const MOST_SUMS = 2 ** 21;

/** The step of a numerical derivative, as a share of the sum's standard error. */
const STEP = 0.01;

/** A varying feature of one stratum. */
interface Linear {
  readonly feature: number;
  /** Where its sum and the sum of its square are in a row of sums. */
  readonly at: number;
  readonly square: number;
  /** What its sum loses by the shift that precedes multiplying. */
  readonly offset: number;
}

/** What one stratum adds to a row of sums. */
interface Part {
  readonly draws: number;
  readonly summands: readonly Summand[];
  readonly linear: readonly Linear[];
  /** Where the sum of each product is, for the upper triangle of its features, row by row. */
  readonly products: Int32Array;
}

/**
 * Replicates of a sums statistic with their delta-method standard errors: the variance, among each stratum's drawn
 * units and with divisor m − 1, of the features weighted by the gradient of `combine`.
 *
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §2.7.2.
 */
export class DeltaPath {
  readonly #parts: readonly Part[];
  /** The length of a row of sums. */
  readonly #width: number;
  readonly #totals: Float64Array;
  readonly #sums: Float64Array;
  readonly #gradient: Float64Array;
  readonly #values: Float64Array;
  readonly #below: Float64Array;

  static suits(path: SumsPath): boolean {
    return path.strata.every(({ varying }) => varying.length <= MOST_FEATURES);
  }

  constructor(private readonly path: SumsPath) {
    let width = 0;
    this.#parts = path.strata.map((stratum) => {
      const { summands, shifts, products } = momentsOf(stratum);
      const { draws } = stratum.urn;
      const base = width;
      width += summands.length;
      return {
        draws,
        summands: summands.map(({ slot, values, product }) => ({ slot: base + slot, values, product })),
        linear: stratum.varying.map(({ slot }, a) => ({
          feature: slot,
          at: base + a,
          square: base + products[a][0],
          offset: draws * shifts[a],
        })),
        products: Int32Array.from(products.flat(), (slot) => base + slot),
      };
    });
    this.#width = width;
    this.#totals = new Float64Array(path.size);
    this.#sums = this.#totals.subarray(0, -1);
    this.#gradient = new Float64Array(path.terms * path.size);
    this.#values = new Float64Array(path.terms);
    this.#below = new Float64Array(path.terms);
  }

  /** Writes the terms and then their standard errors, for each replicate; with `once`, for every unit drawn once. */
  fill(start: number, end: number, out: Float64Array, once = false): void {
    const { strata, terms } = this.path;
    const width = this.#width;
    const batch = Math.min(BATCH, end - start, Math.ceil(MOST_SUMS / width));
    const rows = new Float64Array(batch * width);
    for (let first = start; first < end; first += batch) {
      const count = Math.min(batch, end - first);
      rows.fill(0);
      for (const [h, { summands }] of this.#parts.entries()) {
        if (once) for (const summand of summands) rows[summand.slot] = sumOnce(summand, strata[h].urn);
        else drawSums(strata[h].urn, first, count, summands, rows, width);
      }
      for (let r = 0; r < count; r++) this.#replicate(rows, r * width, out, (first - start + r) * 2 * terms);
    }
  }

  #replicate(rows: Float64Array, row: number, out: Float64Array, at: number): void {
    const { form, size, terms, constant } = this.path;
    const parts = this.#parts;
    const totals = this.#totals;
    // Added in the order that the plain path uses, so that the replicates have the same bits.
    for (let j = 0; j < size; j++) totals[j] = constant[j];
    for (let h = 0; h < parts.length; h++) {
      const { linear } = parts[h];
      for (let a = 0; a < linear.length; a++) totals[linear[a].feature] += rows[row + linear[a].at];
    }
    if (form.gradient) form.gradient(this.#sums, totals[size - 1], this.#gradient);
    else this.#differentiate(rows, row);
    form.combine(this.#sums, totals[size - 1], this.#values);
    for (let t = 0; t < terms; t++) {
      out[at + t] = this.#values[t];
      out[at + terms + t] = this.#error(rows, row, t * size);
    }
  }

  #error(rows: Float64Array, row: number, from: number): number {
    const gradient = this.#gradient;
    // Squares of a gradient in the data's units could overflow or vanish.
    let scale = 0;
    for (let j = from; j < from + this.path.size; j++) scale += Math.abs(gradient[j]);
    const inverse = scale > 0 ? 1 / scale : 0;
    let variance = 0;
    for (let h = 0; h < this.#parts.length; h++) {
      const { draws, linear, products } = this.#parts[h];
      let sum = 0;
      let diagonal = 0;
      let crossed = 0;
      for (let a = 0, e = 0; a < linear.length; a++) {
        const slope = gradient[from + linear[a].feature] * inverse;
        sum += slope * (rows[row + linear[a].at] - linear[a].offset);
        diagonal += slope * slope * rows[row + products[e++]];
        let others = 0;
        for (let b = a + 1; b < linear.length; b++)
          others += gradient[from + linear[b].feature] * rows[row + products[e++]];
        crossed += slope * others * inverse;
      }
      const central = (diagonal + 2 * crossed) * draws - sum * sum;
      // What is left of a constant resample is rounding.
      if (draws > 1 && !(central <= 1e-14 * diagonal * draws)) variance += central / (draws - 1);
    }
    return scale * Math.sqrt(variance);
  }

  /** Central differences, for the totals that vary. */
  #differentiate(rows: Float64Array, row: number): void {
    const { form, size, terms } = this.path;
    const totals = this.#totals;
    const gradient = this.#gradient;
    // The first term's derivatives stand in for each total's variance until they are known.
    for (let j = 0; j < size; j++) gradient[j] = 0;
    for (const { draws, linear } of this.#parts) {
      for (const { feature, at, square, offset } of linear) {
        if (draws > 1) gradient[feature] += rows[row + square] - (rows[row + at] - offset) ** 2 / draws;
      }
    }
    for (let j = 0; j < size; j++) {
      const total = totals[j];
      const step = STEP * Math.sqrt(gradient[j]);
      if (step > 0) {
        totals[j] = total + step;
        form.combine(this.#sums, totals[size - 1], this.#values);
        totals[j] = total - step;
        form.combine(this.#sums, totals[size - 1], this.#below);
        totals[j] = total;
      }
      for (let t = 0; t < terms; t++) {
        gradient[t * size + j] = step > 0 ? (this.#values[t] - this.#below[t]) / (2 * step) : 0;
      }
    }
  }
}
