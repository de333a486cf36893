import { type FollowUp, ROUNDING } from "./follow-up.js";

/** Running totals of the rows' weights, from the last row in time back to the first. */
export type Totals = Int32Array | Float64Array;

/** The height of a curve after each of its steps. */
type Heights = (step: number) => number;

/** The weight of the last `rows` rows. */
const weightOf = (totals: Totals, rows: number): number => (rows > 0 ? totals[rows - 1] : 0);

/** The share that outlives a step. With no one at risk, the curve carries on as it was. */
const share = (left: number, atRisk: number): number => (atRisk > 0 ? left / atRisk : 1);

/**
 * The Kaplan–Meier curve of weighted rows, read `at` a time or else for its median. The steps are found once, so a
 * resample costs one running total and a division for each step that matters.
 *
 * @see Kaplan & Meier (1958), "Nonparametric estimation from incomplete observations", *JASA* 53, 457–481.
 */
export class KaplanMeier {
  /** For each step: its time, and how many rows are at risk before it and after. */
  readonly #times: Float64Array;
  readonly #before: Int32Array;
  readonly #after: Int32Array;
  readonly #heights: Float64Array;
  readonly #heightAt: Heights = (step) => this.#heights[step];
  readonly #totals: Float64Array;

  constructor(
    private readonly followUp: FollowUp,
    private readonly at?: number,
  ) {
    const { times, events } = followUp;
    const n = times.length;
    const [when, before, after] = [new Float64Array(n), new Int32Array(n), new Int32Array(n)];
    let steps = 0;
    for (let i = 0; i < n && times[i] <= (at ?? Infinity); i++) {
      if (!events[i]) continue;
      // The shares of events with no censoring between them cancel, so for a height they are one step.
      if (i === 0 || !events[i - 1] || (at === undefined && times[i] > times[i - 1])) before[steps++] = n - i;
      when[steps - 1] = times[i];
      after[steps - 1] = n - i - 1;
    }
    [this.#times, this.#before, this.#after] = [when.slice(0, steps), before.slice(0, steps), after.slice(0, steps)];
    this.#heights = new Float64Array(steps);
    this.#totals = new Float64Array(n);
  }

  get steps(): number {
    return this.#times.length;
  }

  /** A number for each row: 2k + 1 for an event of step k, and 2k if it is censored before that step. */
  kinds(): Float64Array {
    const { order } = this.followUp;
    const kinds = new Float64Array(order.length);
    for (let i = 0, step = 0, rows = order.length; rows > 0; i++, rows--) {
      if (step < this.steps && rows <= this.#after[step]) step++;
      kinds[order[i]] = 2 * step + Number(step < this.steps && rows <= this.#before[step]);
    }
    return kinds;
  }

  /** The totals of a weight for each row. The next call overwrites them. */
  totalsOf(weights: Float64Array): Totals {
    const { order } = this.followUp;
    const totals = this.#totals;
    for (let i = 0, last = order.length - 1, total = 0; i <= last; i++) totals[i] = total += weights[order[last - i]];
    return totals;
  }

  /** The height or the median. A median that is not reached is infinite. */
  of(totals: Totals): number {
    if (!(totals[this.#totals.length - 1] > 0)) return Number.NaN;
    const steps = this.#walk(totals, this.at === undefined ? 0.5 - ROUNDING : 0);
    return this.#read(this.#heightAt, steps, steps);
  }

  /** The same when one row loses a weight of 1, in O(1): the steps before it have one fewer at risk, and those after are as they were. */
  without(totals: Totals): (row: number) => number {
    const { steps } = this;
    const [atRisk, left] = [this.#before, this.#after].map((rows) =>
      Float64Array.from(rows, (k) => weightOf(totals, k)),
    );
    this.#walk(totals, 0);
    const [whole, fewer, kinds] = [this.#heights.slice(), new Float64Array(steps + 1), this.kinds()];
    fewer[0] = 1;
    for (let k = 0; k < steps; k++) fewer[k + 1] = fewer[k] * share(left[k] - 1, atRisk[k] - 1);
    const near = whole.findLastIndex((height) => height > 0.5) + 1;
    let [own, start] = [0, 1];
    const heightAt: Heights = (k) => (k < own ? fewer[k + 1] : start * share(whole[k], whole[own]));
    return (row) => {
      own = kinds[row] >> 1;
      if (own < steps) start = fewer[own] * share(left[own], atRisk[own] - (kinds[row] & 1));
      return this.#read(heightAt, steps, near);
    };
  }

  /** Writes the heights until one is below `floor`, and returns how many. */
  #walk(totals: Totals, floor: number): number {
    const before = this.#before;
    const after = this.#after;
    const heights = this.#heights;
    let step = 0;
    for (let height = 1; step < heights.length && height >= floor; step++) {
      height *= share(weightOf(totals, after[step]), totals[before[step] - 1]);
      heights[step] = height;
    }
    return step;
  }

  /** Reads a curve of so many steps. The search for its median starts at the step `near`. */
  #read(heightAt: Heights, steps: number, near: number): number {
    if (this.at !== undefined) return steps > 0 ? heightAt(steps - 1) : 1;
    let first = near;
    while (first > 0 && heightAt(first - 1) < 0.5 + ROUNDING) first--;
    while (first < steps && heightAt(first) >= 0.5 + ROUNDING) first++;
    if (first === steps) return Infinity;
    // As in R: on a half exactly, it is midway to the next fall, if there is one.
    let next = first;
    while (next < steps && heightAt(next) > 0.5 - ROUNDING) next++;
    return next < steps ? this.#times[first] + (this.#times[next] - this.#times[first]) / 2 : this.#times[first];
  }
}
