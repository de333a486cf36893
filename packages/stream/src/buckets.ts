/** A power of two. Sharing buckets adds an error of about 1/√(2 × this), or 0.6%, to a standard error. */
export const BUCKETS = 16_384;

/**
 * Each feature's total in each unit, while there are few units. After that, units share buckets by their ids. Totals
 * of independent units are independent too, so buckets can be resampled in their place.
 *
 * @see Chamandy, Muralidharan, Najmi & Naidu (2012), "Estimating uncertainty for massive data streams", Google.
 */
export class Buckets {
  /** Each unit's bucket, by 53 bits of its id, until there are too many. */
  #own: Map<number, number> | undefined = new Map();
  #totals: Float64Array[] = [];

  /** Whether some units share a bucket. */
  get shared(): boolean {
    return this.#own === undefined;
  }

  /** Adds rows, given two words of id for each. The last feature is 1 in every row. */
  add(ids: Int32Array, features: readonly Float64Array[]): void {
    if (this.#totals.length === 0) this.#totals = features.map(() => new Float64Array(BUCKETS));
    const places = new Int32Array(ids.length / 2);
    if (this.#own && !this.#placeApart(this.#own, ids, places)) this.#share(this.#own);
    if (!this.#own) for (let i = 0; i < places.length; i++) places[i] = ids[2 * i + 1] & (BUCKETS - 1);
    for (const [j, feature] of features.entries()) addAt(places, feature, this.#totals[j]);
  }

  /** The totals of the buckets that hold rows: in order of arrival, or `byId`, which the rows' order cannot change. */
  totals(byId: boolean): Float64Array[] {
    const rows = this.#totals[this.#totals.length - 1];
    const own = this.#own && byId ? [...this.#own].sort(([a], [b]) => a - b).map(([, place]) => place) : undefined;
    const places = own ?? [...rows.keys()].filter((place) => rows[place] > 0);
    return this.#totals.map((totals) => Float64Array.from(places, (place) => totals[place]));
  }

  #placeApart(own: Map<number, number>, ids: Int32Array, places: Int32Array): boolean {
    for (let i = 0; i < places.length; i++) {
      const id = (ids[2 * i] >>> 11) * 2 ** 32 + (ids[2 * i + 1] >>> 0);
      let place = own.get(id);
      if (place === undefined) {
        if (own.size === BUCKETS) return false;
        place = own.size;
        own.set(id, place);
      }
      places[i] = place;
    }
    return true;
  }

  #share(own: Map<number, number>): void {
    const places = Int32Array.from(own.keys(), (id) => id % BUCKETS);
    this.#totals = this.#totals.map((totals) => addAt(places, totals, new Float64Array(BUCKETS)));
    this.#own = undefined;
  }
}

function addAt(places: Int32Array, values: Float64Array, totals: Float64Array): Float64Array {
  for (let i = 0; i < places.length; i++) totals[places[i]] += values[i];
  return totals;
}
