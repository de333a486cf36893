import { Crossings } from "./crossings.js";

/** Rounding in a slope, and in a row's move, as shares of their usual sizes. */
const NOISE = { slope: 2e-15, move: 1e-13 };

/** The rows of a matrix with orthonormal columns, each `stride` after the last. */
export interface Rows {
  readonly values: Float64Array;
  readonly stride: number;
  readonly size: number;
  readonly n: number;
}

/** How a descent ended: at the least loss, with the loss still falling past every row that it has, or not at all. */
export type Descent = "optimal" | "short" | "stuck";

/**
 * Minimises a pinball loss by walking from vertex to vertex. At a vertex the fit passes through `size` rows. A step lets go
 * of one, and crosses other rows for as long as the loss falls. It starts with each coefficient held at 0 in place of a row.
 * Only the rows that are added can be crossed; the rest are known by their share of the `pull`.
 *
 * @see Barrodale & Roberts (1973), "An improved algorithm for discrete l1 linear approximation", *SIAM Journal on
 * Numerical Analysis* 10, 839–848; Koenker & d'Orey (1987), "Computing regression quantiles", *Applied Statistics* 36, 383–393.
 */
export class Simplex {
  readonly solution: Float64Array;
  /** The loss's slope, negated, with the rows that the fit passes through counted as above it. */
  readonly #pull: Float64Array;
  /** For each of those rows in turn, the move that raises the fit there by 1 and keeps it at the others. */
  readonly #edges: Float64Array;
  /** Their places among the added rows, or -1 where a coefficient is still held. */
  readonly #basis: Int32Array;
  readonly #idle: Uint8Array;
  readonly #rows: Int32Array;
  readonly #weights: Float64Array;
  readonly #residuals: Float64Array;
  /** 1 above the fit, -1 below, 0 on it. They are carried and never read from the residuals, so rounding cannot undo a step. */
  readonly #sides: Int8Array;
  readonly #moves: Float64Array;
  readonly #crossings: Crossings;
  #count = 0;
  #noise = 0;

  constructor(private readonly x: Rows) {
    const { n, size, stride } = x;
    [this.solution, this.#pull] = [new Float64Array(stride), new Float64Array(size)];
    [this.#edges, this.#basis, this.#idle] = [
      new Float64Array(size * size + 3),
      new Int32Array(size),
      new Uint8Array(size),
    ];
    [this.#rows, this.#sides, this.#crossings] = [new Int32Array(n), new Int8Array(n), new Crossings(n)];
    [this.#weights, this.#residuals, this.#moves] = [new Float64Array(n), new Float64Array(n), new Float64Array(n)];
  }

  /** Starts afresh at 0, with no rows. `pull` is from all rows, whose weights add up to `total`. */
  reset(pull: Float64Array, total: number): void {
    const { size, n } = this.x;
    this.solution.fill(0);
    this.#edges.fill(0);
    this.#basis.fill(-1);
    for (let j = 0; j < size; j++) {
      this.#pull[j] = pull[j];
      this.#edges[j * size + j] = 1;
    }
    this.#count = 0;
    this.#noise = (NOISE.slope * total) / Math.sqrt(n);
  }

  /** Adds those of `band` that have weight, before any step. The pull has counted each on the side of its residual. */
  load(band: Int32Array, weights: Float64Array, residuals: Float64Array): void {
    const rows = this.#rows;
    let count = 0;
    // Each row is written and then kept or not, since a branch on its weight could not be predicted.
    for (let k = 0; k < band.length; k++) {
      rows[count] = band[k];
      count += Number(weights[band[k]] > 0);
    }
    for (let at = 0; at < count; at++) this.#put(at, weights[rows[at]], residuals[rows[at]]);
    this.#count = count;
  }

  /** Adds a row, which the pull has counted on the side of its `first` residual. */
  add(row: number, weight: number, first: number, residual: number): void {
    const at = this.#count++;
    this.#rows[at] = row;
    this.#put(at, weight, residual);
    if (residual < 0 !== first < 0) this.#shift(at, this.#sides[at]);
  }

  #put(at: number, weight: number, residual: number): void {
    this.#weights[at] = weight;
    this.#residuals[at] = residual;
    this.#sides[at] = 1 - 2 * Number(residual < 0);
  }

  /** Counts an added row as having crossed to `side`. */
  #shift(at: number, side: number): void {
    const { values, stride, size } = this.x;
    const pull = this.#pull;
    const weight = side * this.#weights[at];
    for (let j = 0, from = this.#rows[at] * stride; j < size; j++) pull[j] += weight * values[from + j];
  }

  /** Takes the steepest edge until none falls. If the rows are `complete`, one that falls past them all is only rounding. */
  descend(complete: boolean, held?: Uint8Array): Descent {
    const { size } = this.x;
    const edges = this.#edges;
    const pull = this.#pull;
    const idle = this.#idle.fill(0);
    for (let left = 1000 + 200 * size; left > 0; left--) {
      let best = -1;
      let steepest = this.#noise;
      let fall = 0;
      let reach = 0;
      for (let k = 0; k < size; k++) {
        if (idle[k] || held?.[k]) continue;
        let along = 0;
        let squares = 0;
        for (let j = 0, at = k * size; j < size; j++, at++) {
          along += pull[j] * edges[at];
          squares += edges[at] * edges[at];
        }
        const gain = along < 0 ? along : Math.max(0, along - (this.#basis[k] < 0 ? 0 : this.#weights[this.#basis[k]]));
        const length = Math.sqrt(squares);
        if (!(Math.abs(gain) > steepest * length)) continue;
        best = k;
        steepest = Math.abs(gain) / length;
        fall = gain;
        reach = length;
      }
      if (best < 0) return "optimal";
      if (this.#step(best, fall, reach)) idle.fill(0);
      else if (complete) idle[best] = 1;
      else return "short";
    }
    return "stuck";
  }

  /** Goes along edge `k`, in the direction of the sign of `fall`, to the row at which the loss stops falling. */
  #step(k: number, fall: number, length: number): boolean {
    const { values, stride, size, n } = this.x;
    const edges = this.#edges;
    const rows = this.#rows;
    const sides = this.#sides;
    const moves = this.#moves;
    const residuals = this.#residuals;
    const count = this.#count;
    const sign = fall > 0 ? 1 : -1;
    const edge = k * size;
    // Four columns at a time stay in registers. Rows are padded with zeros to a multiple of that.
    for (let j = 0; j < size; j += 4) {
      const a = sign * edges[edge + j];
      const b = sign * edges[edge + j + 1];
      const c = sign * edges[edge + j + 2];
      const d = sign * edges[edge + j + 3];
      for (let i = 0; i < count; i++) {
        const at = (Math.imul(rows[i], stride) + j) | 0;
        const move = a * values[at] + b * values[(at + 1) | 0] + c * values[(at + 2) | 0] + d * values[(at + 3) | 0];
        moves[i] = j === 0 ? move : moves[i] + move;
      }
    }
    const crossings = this.#crossings;
    crossings.list(count, residuals, moves, sides, this.#weights, (NOISE.move * length) / Math.sqrt(n));
    const crossed = crossings.until(sign * fall);
    if (crossed < 0) return false;
    for (let c = 0; c < crossed; c++) {
      const at = crossings.places[c];
      sides[at] = -sides[at];
      this.#shift(at, sides[at]);
    }
    const entering = crossings.places[crossed];
    const leaving = this.#basis[k];
    const distance = residuals[entering] / moves[entering];
    for (let i = 0; i < count; i++) residuals[i] -= distance * moves[i];
    for (let j = 0; j < size; j++) this.solution[j] += sign * distance * edges[edge + j];
    if (leaving >= 0) sides[leaving] = -sign;
    if (leaving >= 0 && sign > 0) this.#shift(leaving, -1);
    if (sides[entering] < 0) this.#shift(entering, 1);
    sides[entering] = 0;
    this.#basis[k] = entering;
    for (let j = 0, factor = sign / moves[entering]; j < size; j++) edges[edge + j] *= factor;
    for (let other = 0, from = rows[entering] * stride; other < size * size; other += size) {
      if (other === edge) continue;
      let along = 0;
      for (let j = 0; j < size; j++) along += values[from + j] * edges[other + j];
      for (let j = 0; j < size; j++) edges[other + j] -= along * edges[edge + j];
    }
    return true;
  }

  /** Moves the fit to pass through `targets` at the vertex's rows. */
  settle(targets: Float64Array): void {
    const { values, stride, size } = this.x;
    const { solution } = this;
    for (let k = 0; k < size; k++) {
      if (this.#basis[k] < 0) continue;
      const row = this.#rows[this.#basis[k]];
      let miss = targets[row];
      for (let j = 0; j < size; j++) miss -= values[row * stride + j] * solution[j];
      for (let j = 0; j < size; j++) solution[j] += miss * this.#edges[k * size + j];
    }
  }

  /** Whether the vertex's rows clearly fix every coefficient from `first` on. */
  isFirm(first: number): boolean {
    const edges = this.#edges;
    for (let at = 0, most = 1e5 * Math.sqrt(this.x.n); at < edges.length; at++)
      if (Math.abs(edges[at]) > most) return false;
    return !this.#basis.includes(-1, first);
  }
}
