import type { Random } from "@redeal/core";

/**
 * Draws quantiles of a resample without drawing the resample. A resample's k-th smallest value sits at the k-th
 * smallest of n uniforms, and those are ratios of partial sums of n + 1 exponentials: a gamma for each gap between
 * the ranks wanted. The law is exact, and the cost does not depend on n.
 *
 * @see Devroye (1986), *Non-Uniform Random Variate Generation*, ch. V.
 */
export class OrderLaw {
  readonly #sorted: Float64Array;
  /** The number of exponentials up to each rank that is needed, from the one before, and then to the end. */
  readonly #shapes: Float64Array;
  /** Marsaglia and Tsang's c for each shape. */
  readonly #slopes: Float64Array;
  readonly #sums: Float64Array;
  /** For each quantile, where its lower rank is among those needed, and how far it lies towards the next. */
  readonly #lower: Int32Array;
  readonly #shares: Float64Array;

  constructor(sorted: Float64Array, probabilities: readonly number[]) {
    const positions = probabilities.map((p) => (sorted.length - 1) * p);
    const needed = new Set([...positions.map(Math.floor), ...positions.map(Math.ceil), sorted.length]);
    const ranks = [...needed].sort((a, b) => a - b);
    this.#sorted = sorted;
    this.#shapes = Float64Array.from(ranks, (rank, j) => rank - (j > 0 ? ranks[j - 1] : -1));
    this.#slopes = this.#shapes.map((shape) => 1 / Math.sqrt(9 * shape - 3));
    this.#sums = new Float64Array(ranks.length);
    this.#lower = Int32Array.from(positions, (position) => ranks.indexOf(Math.floor(position)));
    this.#shares = Float64Array.from(positions, (position) => position - Math.floor(position));
  }

  /** Writes each quantile of one resample. */
  draw(random: Random, out: Float64Array): void {
    const sorted = this.#sorted;
    const sums = this.#sums;
    this.#drawSums(random);
    const last = sorted.length - 1;
    const stretch = sorted.length / sums[sums.length - 1];
    for (let t = 0; t < this.#lower.length; t++) {
      const j = this.#lower[t];
      const share = this.#shares[t];
      const low = sorted[Math.min(last, (sums[j] * stretch) | 0)];
      out[t] = share === 0 ? low : low + share * (sorted[Math.min(last, (sums[j + 1] * stretch) | 0)] - low);
    }
  }

  /** Running totals of gammas by Marsaglia and Tsang (2000), from normals by the polar method, which come in pairs. */
  #drawSums(random: Random): void {
    const shapes = this.#shapes;
    let total = 0;
    let spare = 0;
    for (let j = 0; j < shapes.length; ) {
      if (shapes[j] === 1) {
        total -= Math.log(random.next());
        this.#sums[j++] = total;
        continue;
      }
      let z = spare;
      spare = 0;
      if (z === 0) {
        const a = 2 * random.next() - 1;
        const b = 2 * random.next() - 1;
        const radius = a * a + b * b;
        if (radius >= 1 || radius === 0) continue;
        const factor = Math.sqrt((-2 * Math.log(radius)) / radius);
        z = a * factor;
        spare = b * factor;
      }
      const root = 1 + this.#slopes[j] * z;
      if (root <= 0) continue;
      const d = shapes[j] - 1 / 3;
      const cube = root * root * root;
      const u = random.next();
      if (u < 1 - 0.0331 * z * z * z * z || Math.log(u) < (z * z) / 2 + d * (1 - cube + Math.log(cube))) {
        total += d * cube;
        this.#sums[j++] = total;
      }
    }
  }
}
