/** Among this many rows, it is quicker to take the nearest again and again. */
const FEW = 32;

/** The rows that a moving fit would cross, each with how far away it is and how much it would slow the loss's fall. */
export class Crossings {
  /** After `until`, the rows that are crossed come first, and then the one at which the fit stops. */
  readonly places: Int32Array;
  readonly #distances: Float64Array;
  readonly #masses: Float64Array;
  #count = 0;

  constructor(most: number) {
    [this.places, this.#distances, this.#masses] = [
      new Int32Array(most),
      new Float64Array(most),
      new Float64Array(most),
    ];
  }

  /** Lists those of the first `count` rows that the fit moves toward by more than `least`. */
  list(
    count: number,
    residuals: Float64Array,
    moves: Float64Array,
    sides: Int8Array,
    weights: Float64Array,
    least: number,
  ): void {
    const { places } = this;
    const distances = this.#distances;
    const masses = this.#masses;
    let end = 0;
    // Each row is written and then kept or not, since a branch on its side could not be predicted.
    for (let i = 0; i < count; i++) {
      const toward = sides[i] * moves[i];
      places[end] = i;
      distances[end] = residuals[i] / moves[i];
      masses[end] = weights[i] * toward;
      end += Number(toward > least);
    }
    this.#count = end;
  }

  /** How many of the nearest are crossed before their masses reach `fall`, or -1 if they never do. By quickselect. */
  until(fall: number): number {
    const distances = this.#distances;
    const masses = this.#masses;
    let left = fall;
    let low = 0;
    let high = this.#count;
    // The last row found to be far enough: sums in another order may round the other way.
    let stop = -1;
    while (high - low > FEW) {
      // Few rows are crossed as a rule, so the nearest of a few makes a better pivot than their middle one.
      let pivot = (low + high) >> 1;
      for (let i = low, gap = 1 + ((high - low) >> 2); i < high; i += gap)
        if (distances[i] < distances[pivot]) pivot = i;
      this.#swap(pivot, high - 1);
      const bound = distances[high - 1];
      let end = low;
      let mass = 0;
      for (let i = low; i < high - 1; i++) {
        // Equal distances go to each side in turn, or many of them would take quadratic time.
        if (distances[i] > bound || (distances[i] === bound && i & 1)) continue;
        mass += masses[i];
        this.#swap(i, end++);
      }
      this.#swap(end, high - 1);
      if (mass + masses[end] < left) {
        left -= mass + masses[end];
        low = end + 1;
      } else if (mass < left) return end;
      else stop = high = end;
    }
    for (; low < high; low++) {
      let nearest = low;
      for (let i = low + 1, least = distances[low]; i < high; i++) {
        if (!(distances[i] < least)) continue;
        least = distances[i];
        nearest = i;
      }
      this.#swap(low, nearest);
      left -= masses[low];
      if (left <= 0) return low;
    }
    return stop;
  }

  #swap(a: number, b: number): void {
    const { places } = this;
    const distances = this.#distances;
    const masses = this.#masses;
    const place = places[a];
    const distance = distances[a];
    const mass = masses[a];
    places[a] = places[b];
    distances[a] = distances[b];
    masses[a] = masses[b];
    places[b] = place;
    distances[b] = distance;
    masses[b] = mass;
  }
}
