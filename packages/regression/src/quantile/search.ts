import { counting } from "@redeal/core/engine";
import { Matrix } from "@redeal/kernels";
import { type Rows, Simplex } from "./simplex.js";

/** Targets are shaken by this share of a usual residual, so that no more rows than coefficients lie on one fit. */
export const SHAKE = 1e-10;
/** A residual this small, on a target near 1 in size, is a tie but for rounding. */
const TIED = 1e-14;
/** The rows within this many standard errors of a fit are searched first. */
const BAND = 2.2;

/** A number from 0 to 1 that looks random, from 32 bits. */
export function scramble(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
}

/** The median size of the values that are larger than `least`, or 1 if none is. */
export function usualSize(values: Float64Array, least: number): number {
  const sizes = values.map(Math.abs).sort();
  const first = sizes.findIndex((size) => size > least);
  return first < 0 ? 1 : sizes[(first + sizes.length) >> 1];
}

function lengthOf(vector: Float64Array): number {
  let squares = 0;
  for (let j = 0; j < vector.length; j++) squares += vector[j] * vector[j];
  return Math.sqrt(squares);
}

/** A fit from which others are sought. */
export interface Start {
  readonly solution: Float64Array;
  readonly residuals: Float64Array;
  readonly shaken: Float64Array;
  /** The slope of each row's loss. */
  readonly slopes: Float64Array;
  /** The rows, in bands that double in size, the nearest to the fit first. */
  readonly bands: readonly Int32Array[];
  /** 1 for each row of the first band. */
  readonly nearest: Uint8Array;
  /** A move that is shorter than this crosses no other row. */
  readonly clear: number;
}

/**
 * Exact quantile fits on orthonormal columns. Rows far from the starting fit are taken to stay on their side of it, and any
 * that does not joins the search.
 *
 * @see Portnoy & Koenker (1997), "The Gaussian hare and the Laplacian tortoise", *Statistical Science* 12, 279–300;
 * Chernozhukov, Fernández-Val & Melly (2022), "Fast algorithms for the quantile regression process", *Empirical Economics* 62, 7–33.
 */
export class Search {
  readonly matrix: Matrix;
  readonly simplex: Simplex;
  readonly #x: Rows;
  readonly #added: Uint8Array;
  readonly #pulls: Float64Array;

  /** `levels` holds each row's quantile. */
  constructor(
    columns: readonly Float64Array[],
    private readonly levels: Float64Array,
  ) {
    const n = levels.length;
    this.matrix = new Matrix(columns);
    this.#x = { values: this.matrix.values, stride: this.matrix.stride, size: columns.length, n };
    this.simplex = new Simplex(this.#x);
    [this.#added, this.#pulls] = [new Uint8Array(n), new Float64Array(n)];
  }

  /** A start at `solution`, or with none at 0 and with every row in the search. */
  startAt(y: Float64Array, solution?: Float64Array): Start {
    const from = solution?.slice() ?? new Float64Array(this.#x.stride);
    const fitted = this.matrix.times(from, false);
    const residuals = y.map((value, i) => value - fitted[i]);
    const shake = SHAKE * (solution ? Math.min(1, usualSize(residuals, TIED)) : 1);
    const shaken = residuals.map((value, i) => value + shake * (scramble(i + 1) - 0.5));
    const slopes = this.levels.map((level, i) => level - Number(shaken[i] < 0));
    const { bands, clear } = solution ? this.#bandsOf(shaken) : { bands: [counting(y.length)], clear: Infinity };
    const nearest = new Uint8Array(y.length);
    for (const row of bands[0]) nearest[row] = 1;
    return { solution: from, residuals, shaken, slopes, bands, nearest, clear };
  }

  /** A row's fit varies in proportion to its length, so its distance is measured in those. */
  #bandsOf(residuals: Float64Array): Pick<Start, "bands" | "clear"> {
    const { values, stride, size, n } = this.#x;
    const distances = residuals.map((residual, i) => {
      let squares = Number.MIN_VALUE;
      for (let j = i * stride; j < i * stride + size; j++) squares += values[j] * values[j];
      return Math.abs(residual) / Math.sqrt(squares);
    });
    const [sorted, p] = [distances.toSorted(), this.levels[0]];
    const bounds: number[] = [];
    for (let count = 2 * BAND * Math.sqrt(p * (1 - p) * size * n) + 4 * size; count < n; count *= 2)
      bounds.push(sorted[Math.floor(count)]);
    const bands = [...bounds, Infinity].map((): number[] => []);
    for (let i = 0; i < n; i++) {
      let band = bounds.length;
      while (band > 0 && distances[i] < bounds[band - 1]) band--;
      bands[band].push(i);
    }
    return { bands: bands.map((rows) => Int32Array.from(rows)), clear: bounds[0] ?? Infinity };
  }

  /** Writes the fit to the weighted rows, in which any `held` coefficients stay at the start's. False if it finds none. */
  fit(start: Start, weights: Float64Array, out: Float64Array, held?: Uint8Array): boolean {
    const { simplex, matrix } = this;
    const { shaken, slopes, bands } = start;
    const pulls = this.#pulls;
    let total = 0;
    for (let i = 0; i < pulls.length; i++) {
      pulls[i] = weights[i] * slopes[i];
      total += weights[i];
    }
    simplex.reset(matrix.cross(pulls), total);
    this.#added.set(start.nearest);
    simplex.load(bands[0], weights, shaken);
    for (let used = 1; ; ) {
      const complete = used === bands.length;
      const descent = simplex.descend(complete, held);
      if (descent === "stuck") return false;
      if (complete || (descent === "optimal" && lengthOf(simplex.solution) < start.clear)) break;
      const moved = matrix.times(simplex.solution, false);
      if (descent === "short") this.#addBand(bands[used++], shaken, weights, moved);
      else if (!this.#addCrossed(shaken, weights, moved)) break;
    }
    simplex.settle(start.residuals);
    for (let j = 0; j < out.length; j++) out[j] = start.solution[j] + simplex.solution[j];
    return true;
  }

  #addBand(band: Int32Array, first: Float64Array, weights: Float64Array, moved: Float64Array): void {
    const added = this.#added;
    for (let k = 0; k < band.length; k++) {
      const i = band[k];
      if (weights[i] === 0 || added[i]) continue;
      added[i] = 1;
      this.simplex.add(i, weights[i], first[i], first[i] - moved[i]);
    }
  }

  /** Adds the rows that the fit has crossed unseen, and says whether there were any. */
  #addCrossed(first: Float64Array, weights: Float64Array, moved: Float64Array): boolean {
    const added = this.#added;
    let found = false;
    for (let i = 0; i < added.length; i++) {
      const residual = first[i] - moved[i];
      if (residual * first[i] > 0 || added[i] || weights[i] === 0) continue;
      added[i] = 1;
      this.simplex.add(i, weights[i], first[i], residual);
      found = true;
    }
    return found;
  }
}
