import quickselect from "quickselect";

/** After this many cuts, sorting once is cheaper than going on. */
const MOST_CUTS = 96;
const PROBES = 80;

/**
 * Order statistics on demand. Intervals read the tails, so those are set apart in one sweep and the middle is left
 * alone until it is asked for. Within a stretch, a rank is found by selection (Floyd & Rivest 1975).
 */
export class Ranks {
  readonly #ordered: Float64Array;
  /** Positions with nothing greater before them and nothing smaller from them on. Undefined once all is sorted. */
  #cuts: number[] | undefined;
  /** The stretch of `#ordered` that is still empty. */
  #middle: [number, number] | undefined;
  readonly #low: number;
  readonly #high: number;

  /** `size` of the values are not NaN. */
  constructor(
    private readonly values: Float64Array,
    size: number,
  ) {
    // The first values show where about a tenth lie beyond. Any bounds give the right ranks, NaN too.
    const probes = values.slice(0, PROBES).sort();
    const low = probes[Math.floor(probes.length / 10)];
    const high = probes[probes.length - 1 - Math.floor(probes.length / 10)];
    this.#low = low;
    this.#high = high;
    const ordered = new Float64Array(size);
    let start = 0;
    let end = size;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value < low) ordered[start++] = value;
      else if (value > high) ordered[--end] = value;
    }
    this.#ordered = ordered;
    this.#middle = [start, end];
    this.#cuts = [0, start, end, size];
  }

  at(rank: number): number {
    const cuts = this.#cuts;
    if (!cuts || !(rank >= 0 && rank < this.#ordered.length)) return this.#ordered[rank] ?? Number.NaN;
    const full = cuts.length > MOST_CUTS;
    if (this.#middle && (full || (rank >= this.#middle[0] && rank < this.#middle[1]))) this.#fill(this.#middle[0]);
    const next = cuts.findIndex((cut) => cut > rank);
    if (full) {
      this.#ordered.sort();
      this.#cuts = undefined;
    } else if (cuts[next] - cuts[next - 1] > 1) {
      quickselect(this.#ordered as unknown as number[], rank, cuts[next - 1], cuts[next] - 1);
      cuts.splice(next, 0, rank, rank + 1);
    }
    return this.#ordered[rank];
  }

  #fill(start: number): void {
    const [values, low, high] = [this.values, this.#low, this.#high];
    const ordered = this.#ordered;
    for (let i = 0, at = start; i < values.length; i++) {
      const value = values[i];
      if (!(value < low || value > high || Number.isNaN(value))) ordered[at++] = value;
    }
    this.#middle = undefined;
  }
}

/** The `p` quantile (type 7) of finite values that are read only once. It reorders them. */
export function selectQuantile(values: Float64Array, p: number): number {
  const position = p * (values.length - 1);
  const rank = Math.floor(position);
  quickselect(values as unknown as number[], rank);
  if (rank === position) return values[rank];
  let next = Infinity;
  for (let i = rank + 1; i < values.length; i++) if (values[i] < next) next = values[i];
  return values[rank] + (position - rank) * (next - values[rank]);
}
