import type { Random } from "@redeal/core";
import { counting, gather, sortByLabel } from "@redeal/core/engine";

/** This many resamples come first and leave the data as it is, to measure it by the same code. */
export const OBSERVED = 20;

/**
 * The ways to deal labels to units, within layers that each keep their own labels. Each position has a fixed label, and an
 * arrangement says which unit stands there.
 */
export class Arrangements {
  /** How many there are, if they are few enough to list. The first is that of the data. */
  readonly listed: number | undefined;
  /** The label at each position. They ascend within each layer. */
  readonly labels: Int32Array;
  readonly #observed: Int32Array;
  readonly #order: Int32Array;
  /** The positions that a shuffle fills, and how many units each has to choose from. A layer's last label takes the rest. */
  readonly #free: Int32Array;
  readonly #choices: Int32Array;
  readonly #uniforms: Float64Array;
  /** For listing: where each run of one label starts, and the number of ways to deal each layer that has several. */
  readonly #mixed: { readonly runs: readonly number[]; readonly ways: number }[] = [];

  /** @param labels - Each unit's label in the data, from 0. */
  constructor(labels: Int32Array, layers: Int32Array, most: number) {
    const layerOf = new Int32Array(labels.length);
    for (let h = 1; h < layers.length; h++) layerOf.fill(h - 1, layers[h - 1], layers[h]);
    const levels = counting(labels.reduce((largest, label) => Math.max(largest, label), 0) + 1);
    this.#observed = sortByLabel({ codes: layerOf, levels: layers }, sortByLabel({ codes: labels, levels }).rows).rows;
    this.#order = this.#observed.slice();
    this.labels = gather(labels, this.#observed, new Int32Array(labels.length));
    const free: number[] = [];
    let count = 1;
    for (let h = 1; h < layers.length; h++) {
      const [start, end] = [layers[h - 1], layers[h]];
      const runs = [start];
      let ways = 1;
      for (let at = start + 1; at < end; at++) {
        if (this.labels[at] !== this.labels[at - 1]) runs.push(at);
        // The multinomial coefficient, which is a whole number at every step.
        if (ways <= most) ways = (ways * (at - start + 1)) / (at - runs[runs.length - 1] + 1);
      }
      for (let at = start; at < runs[runs.length - 1]; at++) free.push(at);
      count *= ways;
      if (ways > 1 && count <= most) this.#mixed.push({ runs: [...runs, end], ways });
    }
    this.listed = count <= most ? count : undefined;
    this.#free = Int32Array.from(free);
    this.#choices = this.#free.map((at) => layers[layerOf[at] + 1] - at);
    this.#uniforms = new Float64Array(free.length);
  }

  /** The unit at each position in resample `index`, in an array that the next call overwrites. */
  at(index: number, random?: Random): Int32Array {
    const order = this.#order;
    order.set(this.#observed);
    if (index < OBSERVED) return order;
    if (this.listed !== undefined) return this.#unrank(index - OBSERVED);
    const [free, choices, uniforms] = [this.#free, this.#choices, (random as Random).fill(this.#uniforms)];
    // Fisher–Yates.
    for (let i = 0; i < free.length; i++) {
      const at = free[i];
      const other = at + ((uniforms[i] * choices[i]) | 0);
      const held = order[at];
      order[at] = order[other];
      order[other] = held;
    }
    return order;
  }

  /** The arrangement of a given rank, in lexicographic order within each layer. So a worker can start at any. */
  #unrank(rank: number): Int32Array {
    let rest = rank;
    for (const { runs, ways } of this.#mixed) {
      const [next, end] = [runs.slice(), runs[runs.length - 1]];
      let [own, left] = [rest % ways, ways];
      rest = (rest - own) / ways;
      for (let at = runs[0]; at < end; at++) {
        for (let run = 0; ; run++) {
          // So many of the ways that are left give this unit that run's label.
          const share = (left * (runs[run + 1] - next[run])) / (end - at);
          if (own < share) {
            this.#order[next[run]++] = this.#observed[at];
            left = share;
            break;
          }
          own -= share;
        }
      }
    }
    return this.#order;
  }
}
