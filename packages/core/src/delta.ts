import { drawSums } from "@redeal/kernels";
import { type Moments, momentsOf, sumOnce } from "./moments.js";
import { BATCH, type SumsPath } from "./sums-path.js";

/** With more varying features than this in a stratum, their products cost more than a jackknife. */
const MOST_FEATURES = 16;

/** The step of a numerical derivative, as a share of the sum's standard error. */
const STEP = 0.01;

/**
 * Replicates of a sums statistic with their delta-method standard errors: the covariance of the features among the
 * drawn units, divisor m − 1 in each stratum, between the gradient of `combine`.
 *
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §2.7.2.
 */
export class DeltaPath {
  readonly #moments: Moments[];
  /** For each stratum, where each of its entries goes among those pooled over strata. */
  readonly #places: number[][];
  /** The two features of each pooled entry. */
  readonly #left: number[] = [];
  readonly #right: number[] = [];
  readonly #sums: Float64Array;
  readonly #gradient: Float64Array;
  readonly #above: Float64Array;
  readonly #below: Float64Array;

  static suits(path: SumsPath): boolean {
    return path.strata.every(({ varying }) => varying.length <= MOST_FEATURES);
  }

  constructor(private readonly path: SumsPath) {
    const pooled = new Map<number, number>();
    this.#moments = path.strata.map(momentsOf);
    this.#places = path.strata.map(({ varying }, h) =>
      this.#moments[h].entries.map(({ a, b }) => {
        const pair = varying[a].slot * path.size + varying[b].slot;
        if (!pooled.has(pair)) {
          pooled.set(pair, this.#left.push(varying[a].slot) - 1);
          this.#right.push(varying[b].slot);
        }
        return pooled.get(pair) as number;
      }),
    );
    this.#sums = new Float64Array(path.size - 1);
    this.#gradient = new Float64Array(path.terms * path.size);
    this.#above = new Float64Array(path.terms);
    this.#below = new Float64Array(path.terms);
  }

  /** Writes the terms and then their standard errors, for each replicate; with `once`, for every unit drawn once. */
  fill(start: number, end: number, out: Float64Array, once = false): void {
    const { path } = this;
    const entries = this.#left.length;
    const widest = this.#moments.reduce((most, { summands }) => Math.max(most, summands.length), 0);
    const batch = Math.min(BATCH, end - start);
    const totals = new Float64Array(batch * path.size);
    const covariance = new Float64Array(batch * entries);
    const part = new Float64Array(batch * widest);
    for (let first = start; first < end; first += BATCH) {
      const count = Math.min(BATCH, end - first);
      totals.fill(0);
      covariance.fill(0);
      for (let h = 0; h < path.strata.length; h++) {
        const { urn } = path.strata[h];
        const { summands } = this.#moments[h];
        part.fill(0, 0, count * summands.length);
        if (once) part.set(summands.map((summand) => sumOnce(summand, urn)));
        else drawSums(urn, first, count, summands, part, summands.length);
        this.#pool(h, count, part, totals, covariance);
      }
      const at = (first - start) * 2 * path.terms;
      path.combine(totals, count, out, at, 2 * path.terms);
      this.#errors(count, totals, covariance, out, at + path.terms);
    }
  }

  /** Adds one stratum's sums and covariances to those of the whole resample. */
  #pool(h: number, count: number, part: Float64Array, totals: Float64Array, covariance: Float64Array): void {
    const { urn, varying } = this.path.strata[h];
    const { summands, entries } = this.#moments[h];
    const [width, size, pooled, m] = [summands.length, this.path.size, this.#left.length, urn.draws];
    for (let j = 0; j < varying.length; j++) {
      for (let r = 0, slot = varying[j].slot; r < count; r++) totals[r * size + slot] += part[r * width + j];
    }
    if (m < 2) return;
    for (let e = 0; e < entries.length; e++) {
      const { a, b, product, shiftA, shiftB } = entries[e];
      const place = this.#places[h][e];
      const [offsetA, offsetB, share] = [m * shiftA, m * shiftB, 1 / m];
      // An entry off the diagonal stands for its mirror image too.
      const factor = ((a === b ? 1 : 2) * m) / (m - 1);
      for (let r = 0, at = 0; r < count; r++, at += width) {
        const raw = part[at + product];
        const central = raw - (part[at + a] - offsetA) * (part[at + b] - offsetB) * share;
        // What is left of a constant resample is rounding.
        if (Math.abs(central) > 1e-13 * Math.abs(raw)) covariance[r * pooled + place] += factor * central;
      }
    }
  }

  #errors(count: number, totals: Float64Array, covariance: Float64Array, out: Float64Array, at: number): void {
    const { form, size, terms, constant } = this.path;
    const [left, right, sums, gradient] = [this.#left, this.#right, this.#sums, this.#gradient];
    for (let r = 0; r < count; r++) {
      const row = r * left.length;
      for (let j = 0; j < size - 1; j++) sums[j] = constant[j] + totals[r * size + j];
      const weight = constant[size - 1] + totals[r * size + size - 1];
      if (form.gradient) form.gradient(sums, weight, gradient);
      else this.#differentiate(weight, covariance, row);
      for (let t = 0, g = 0; t < terms; t++, g += size) {
        // Squares of a gradient in the data's units could overflow or vanish.
        let scale = 0;
        for (let j = 0; j < size; j++) scale += Math.abs(gradient[g + j]);
        const inverse = scale > 0 ? 1 / scale : 0;
        let variance = 0;
        for (let e = 0; e < left.length; e++) {
          variance += gradient[g + left[e]] * inverse * (gradient[g + right[e]] * inverse) * covariance[row + e];
        }
        out[at + 2 * terms * r + t] = variance < 0 ? 0 : scale * Math.sqrt(variance);
      }
    }
  }

  /** Central differences, for the sums that vary. */
  #differentiate(weight: number, covariance: Float64Array, row: number): void {
    const { form, size, terms } = this.path;
    const sums = this.#sums;
    for (let e = 0; e < this.#left.length; e++) {
      const j = this.#left[e];
      if (j !== this.#right[e]) continue;
      const step = STEP * Math.sqrt(Math.max(0, covariance[row + e]));
      if (j === sums.length) {
        form.combine(sums, weight + step, this.#above);
        form.combine(sums, weight - step, this.#below);
      } else {
        const sum = sums[j];
        sums[j] = sum + step;
        form.combine(sums, weight, this.#above);
        sums[j] = sum - step;
        form.combine(sums, weight, this.#below);
        sums[j] = sum;
      }
      for (let t = 0; t < terms; t++) {
        this.#gradient[t * size + j] = step > 0 ? (this.#above[t] - this.#below[t]) / (2 * step) : 0;
      }
    }
  }
}
