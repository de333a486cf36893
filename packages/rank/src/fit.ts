import { Cholesky } from "@redeal/kernels";
import type { Points, Schedule } from "./battles.js";

const MOST_STEPS = 500;
/** An old factor is kept while each step is at most this share of the one before. */
const CONTRACTION = 0.5;
/** In log odds. */
const EXACT = 1e-11;
/** A resample's last step, in standard errors. What it leaves is smaller again. */
const ROUGH = 1e-4;

/**
 * Bradley–Terry strengths by Newton's method: log odds, with mean 0. A resample starts from the data's fit and steps by
 * the data's information, which is factorised once, so a step costs one pass over the pairs.
 */
export class Strengths {
  /** The fit to the data. */
  readonly ofData: Float64Array;
  readonly #stride: number;
  readonly #ofDataFactor: Cholesky;
  readonly #spareFactor: Cholesky;
  readonly #matrix: Float64Array;
  readonly #odds: Float64Array;
  readonly #step: Float64Array;
  readonly #rough: number;

  constructor(
    private readonly schedule: Schedule,
    points: Points,
  ) {
    const size = schedule.players.length;
    this.#stride = size + (size & 1);
    this.#ofDataFactor = new Cholesky(this.#stride);
    this.#spareFactor = new Cholesky(this.#stride);
    this.#matrix = new Float64Array(this.#stride ** 2);
    this.#odds = new Float64Array(size);
    this.#step = new Float64Array(this.#stride);
    this.ofData = new Float64Array(size);
    this.#climb(points, this.ofData, EXACT, undefined);
    const information = this.#factorise(points, this.ofData, this.#ofDataFactor);
    this.#rough = ROUGH / Math.sqrt(information);
  }

  /** Writes the strengths for other points of the same pairs; NaN if they do not settle. */
  fit(points: Points, rough: boolean, out: Float64Array): void {
    out.set(this.ofData);
    this.#climb(points, out, rough ? this.#rough : EXACT, this.#ofDataFactor);
  }

  /** The covariance of player `i`'s strength with each, if the model is right and the battles are independent. */
  covariances(i: number): Float64Array {
    const size = this.ofData.length;
    const column = new Float64Array(this.#stride).fill(-1 / size, 0, size);
    column[i]++;
    this.#ofDataFactor.solve(column);
    return column;
  }

  /** Factorises the information at `strengths`, and returns the most that a player has. */
  #factorise({ ofFirst, ofSecond }: Points, strengths: Float64Array, into: Cholesky): number {
    const [{ first, second }, stride, size] = [this.schedule, this.#stride, strengths.length];
    const matrix = this.#matrix.fill(0);
    for (let p = 0; p < first.length; p++) {
      const odds = Math.exp(-Math.abs(strengths[first[p]] - strengths[second[p]]));
      const weight = ((ofFirst[p] + ofSecond[p]) * odds) / (1 + odds) ** 2;
      matrix[first[p] * (stride + 1)] += weight;
      matrix[second[p] * (stride + 1)] += weight;
      matrix[second[p] * stride + first[p]] -= weight;
    }
    let most = 0;
    for (let i = 0; i < size; i++) most = Math.max(most, matrix[i * (stride + 1)]);
    // The likelihood ignores a shift of every strength. A constant in each entry pins their mean, and nothing else.
    for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) matrix[i * stride + j] += most / size;
    into.factor(matrix, size, 0);
    return most;
  }

  /** Sets the step from `strengths` by a factor, and returns its largest entry. */
  #direct({ ofFirst, ofSecond }: Points, strengths: Float64Array, factor: Cholesky): number {
    const { first, second } = this.schedule;
    const odds = this.#odds;
    const step = this.#step.fill(0);
    for (let i = 0; i < odds.length; i++) odds[i] = Math.exp(strengths[i]);
    for (let p = 0; p < first.length; p++) {
      const i = first[p];
      const j = second[p];
      const surplus = (ofFirst[p] * odds[j] - ofSecond[p] * odds[i]) / (odds[i] + odds[j]);
      step[i] += surplus;
      step[j] -= surplus;
    }
    factor.solve(step);
    let largest = 0;
    for (let i = 0; i < odds.length; i++) largest = Math.max(largest, Math.abs(step[i]));
    return largest;
  }

  #climb(points: Points, strengths: Float64Array, tolerance: number, known: Cholesky | undefined): void {
    const { first, second } = this.schedule;
    const step = this.#step;
    for (let count = 0, last = Infinity, factor = known; count < MOST_STEPS; count++) {
      let size = factor ? this.#direct(points, strengths, factor) : Infinity;
      if (!factor || size > CONTRACTION * last) {
        factor = this.#spareFactor;
        this.#factorise(points, strengths, factor);
        size = this.#direct(points, strengths, factor);
        // Newton's own steps stop shrinking only where rounding takes over.
        if (size > CONTRACTION * last && size < 1e-7) return;
      }
      // While no pair's log odds move by more than 1, the curvature changes too little for a step to overshoot.
      let widest = 1;
      for (let p = 0; size > 0.5 && p < first.length; p++)
        widest = Math.max(widest, Math.abs(step[first[p]] - step[second[p]]));
      for (let i = 0; i < strengths.length; i++) strengths[i] += step[i] / widest;
      if (size < tolerance) return;
      last = size;
    }
    strengths.fill(Number.NaN);
  }
}
