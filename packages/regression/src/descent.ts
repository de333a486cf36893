import { Cholesky } from "@redeal/kernels";

/** A sweep has converged when no coefficient moves the fit by more than this share of the target's spread. */
const TOLERANCE = 1e-11;
const MOST_ROUNDS = 2000;
/** Lets a Newton step run far along a direction in which the active columns are dependent, until one drops out. */
const DAMPING = 1e-12;

/**
 * Minimises ½ bᵀ H b − cᵀ b + Σ λⱼ |bⱼ|. Coordinate descent finds which coefficients are not zero, and Newton steps
 * on those finish exactly, where descent alone would crawl between correlated columns.
 *
 * @see Friedman, Hastie & Tibshirani (2010), *Journal of Statistical Software* 33(1), §2.2.
 * @see Osborne, Presnell & Turlach (2000), *IMA Journal of Numerical Analysis* 20, 389–403.
 */
export class Descent {
  /** H, whole and by row. The caller fills it, with `linear` (c) and `thresholds` (λ). */
  readonly hessian: Float64Array;
  readonly linear: Float64Array;
  readonly thresholds: Float64Array;
  /** c − H b. */
  readonly #slope: Float64Array;
  readonly #active: Int32Array;
  readonly #block: Float64Array;
  readonly #step: Float64Array;
  readonly #cholesky: Cholesky;

  constructor(private readonly size: number) {
    this.hessian = new Float64Array(size * size);
    this.linear = new Float64Array(size);
    this.thresholds = new Float64Array(size);
    this.#slope = new Float64Array(size);
    this.#active = new Int32Array(size);
    const stride = size + 2 - (size % 2);
    this.#block = new Float64Array(stride * stride);
    this.#step = new Float64Array(stride);
    this.#cholesky = new Cholesky(stride);
  }

  /** Improves `b` in place, and says whether it converged. `variance` is the target's. */
  minimise(b: Float64Array, variance: number): boolean {
    const { size, hessian } = this;
    const slope = this.#slope;
    slope.set(this.linear);
    for (let j = 0; j < size; j++) {
      if (b[j] !== 0) for (let m = 0; m < size; m++) slope[m] -= hessian[j * size + m] * b[j];
    }
    for (let round = 0; round < MOST_ROUNDS; round++) {
      // Sweeps are cheap beside a factorisation, the more so with many columns.
      for (let sweep = 0; sweep <= size >> 3; sweep++) {
        if (this.#sweep(b) <= TOLERANCE ** 2 * variance) return true;
      }
      while (!this.#newton(b));
    }
    return false;
  }

  #move(b: Float64Array, j: number, to: number): void {
    const { size, hessian } = this;
    const slope = this.#slope;
    const change = to - b[j];
    for (let m = 0, at = j * size; m < size; m++) slope[m] -= hessian[at + m] * change;
    b[j] = to;
  }

  /** Returns the largest squared change in the fit. */
  #sweep(b: Float64Array): number {
    let most = 0;
    for (let j = 0; j < this.size; j++) {
      const curvature = this.hessian[j * this.size + j];
      const pull = this.#slope[j] + curvature * b[j];
      const excess = Math.abs(pull) - this.thresholds[j];
      const next = excess > 0 && curvature > 0 ? (Math.sign(pull) * excess) / curvature : 0;
      if (next === b[j]) continue;
      most = Math.max(most, curvature * (next - b[j]) ** 2);
      this.#move(b, j, next);
    }
    return most;
  }

  /** Steps toward the minimum with the present signs. False if it stopped short, where a coefficient reached zero. */
  #newton(b: Float64Array): boolean {
    const { size, hessian, thresholds } = this;
    const active = this.#active;
    const block = this.#block;
    const step = this.#step;
    let count = 0;
    for (let j = 0; j < size; j++) if (b[j] !== 0) active[count++] = j;
    for (let a = 0; a < count; a++) {
      const j = active[a];
      for (let m = 0; m <= a; m++) block[a * step.length + m] = hessian[j * size + active[m]];
      block[a * step.length + a] *= 1 + DAMPING;
      step[a] = this.#slope[j] - Math.sign(b[j]) * thresholds[j];
    }
    this.#cholesky.factor(block, count, 0);
    this.#cholesky.solve(step);
    let share = 1;
    let blocker = -1;
    for (let a = 0; a < count; a++) {
      const reach = -b[active[a]] / step[a];
      if (reach > 0 && reach < share && thresholds[active[a]] > 0) {
        share = reach;
        blocker = a;
      }
    }
    for (let a = 0; a < count; a++) this.#move(b, active[a], a === blocker ? 0 : b[active[a]] + share * step[a]);
    return blocker < 0;
  }
}
