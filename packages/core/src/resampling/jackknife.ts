import { powerSums, rescaleInto, survey } from "@redeal/kernels";
import type { Deleter } from "../contracts/forms.js";
import type { Steps } from "../contracts/steps.js";
import type { Kinds } from "../data/kinds.js";
import { Reusable, rowCount, type Sample, strataOf, UnitPicker, unitCount, writeRows } from "../data/sample.js";
import { gather } from "../data/table.js";
import { scaleOf } from "../numbers/centre.js";
import { Random } from "../numbers/random.js";
import type { LazyDraw } from "./draw.js";
import { type Resampler, weightsCannotNest } from "./resampler.js";

/** Deals each stratum's units into groups, at random but the same for every seed: data in order must not line up. */
function deal(units: Int32Array, strata: Int32Array): Int32Array {
  const groupOf = new Int32Array(units[units.length - 1]);
  const random = new Random([1, 2, 3, 4]);
  for (let h = 0; h + 1 < units.length; h++) {
    const hand = groupOf.subarray(units[h], units[h + 1]);
    for (let i = 0; i < hand.length; i++) hand[i] = strata[h] + (i % (strata[h + 1] - strata[h]));
    if (hand.length > strata[h + 1] - strata[h]) random.shuffle(hand);
  }
  return groupOf;
}

/**
 * The statistic without each unit of a sample in turn. If it has no quick way to delete, and there are more than
 * `most` units, they are deleted in about `most` groups, so that the cost is not n².
 *
 * @see Shao & Tu (1995), *The Jackknife and Bootstrap*.
 */
export class Deletions {
  /** The boundaries of the strata among the deletions. */
  strata: Int32Array = new Int32Array(1);
  readonly #draw: LazyDraw;
  readonly #row: Float64Array;
  readonly #picker = new UnitPicker();
  readonly #buffer = new Reusable<Int32Array>(Int32Array);
  #sample!: Sample;
  #index = -1;
  #units: Int32Array | undefined;
  #groupOf: Int32Array | undefined;
  #deleter: Deleter | undefined;
  /** The kinds of the data's units, where one deletion of each serves for all, and those deletions. */
  #kinds: Kinds | undefined;
  #byKind: Float64Array | undefined;

  constructor(
    private readonly resampler: Resampler,
    private readonly most: number,
  ) {
    this.#draw = resampler.newDraw();
    this.#row = new Float64Array(resampler.width);
  }

  get count(): number {
    return this.strata[this.strata.length - 1];
  }

  /** Whether a deletion costs far less than an evaluation. */
  get quick(): boolean {
    return Boolean(this.#kinds ?? this.resampler.evaluator.leaveOut);
  }

  /** Turns to the data (`index` -1) or to resample `index`. */
  of(sample: Sample, index: number): this {
    if (sample.weights) throw weightsCannotNest(this.resampler.job.scheme);
    this.#sample = sample;
    this.#index = index;
    this.#deleter = undefined;
    const { resampler } = this;
    const kinds = index < 0 && unitCount(sample) > this.most ? resampler.kinds : undefined;
    const few = kinds && (resampler.evaluator.leaveOut || (resampler.distinct && kinds.sizes.length <= this.most));
    if (few || this.#kinds) this.#units = undefined;
    this.#kinds = few ? kinds : undefined;
    const units = strataOf(sample);
    if (units.length === this.#units?.length && units.every((bound, h) => bound === this.#units?.[h])) return this;
    this.#units = units.slice();
    this.strata = units.slice();
    if (this.quick) return this;
    const share = this.most / unitCount(sample);
    for (let h = 0; h + 1 < units.length; h++) {
      const size = units[h + 1] - units[h];
      this.strata[h + 1] = this.strata[h] + Math.min(size, Math.max(2, Math.round(size * share)));
    }
    this.#groupOf = deal(units, this.strata);
    return this;
  }

  /** Writes the terms for the deletions from `start` up to `end`, one after another. */
  *fill(start: number, end: number, out: Float64Array): Steps<void> {
    const sample = this.#sample;
    const row = this.#row;
    if (this.#kinds) return this.#spread(this.#kinds, start, end, out);
    const evaluator = this.resampler.evaluatorFor(sample);
    if (!this.#groupOf) this.#deleter ??= evaluator.leaveOut?.(this.#draw.set(sample, this.#index, undefined));
    if (this.#deleter) return this.#downdate(this.#deleter, start, end, out);
    for (let group = start; group < end; group++) {
      const pending = evaluator.evaluate(this.#draw.set(this.#without(group), this.#index, undefined), row);
      if (pending) yield pending;
      for (let t = 0; t < row.length; t++) out[(group - start) * row.length + t] = row[t];
    }
  }

  #spread(kinds: Kinds, start: number, end: number, out: Float64Array): void {
    this.#byKind ??= this.#ofKinds(kinds);
    const [values, codes, width] = [this.#byKind, kinds.codes(), this.#row.length];
    if (width === 1) gather(values, codes.subarray(start, end), out);
    else
      for (let unit = start, at = 0; unit < end; unit++)
        for (let t = 0; t < width; t++) out[at++] = values[codes[unit] * width + t];
  }

  #ofKinds({ firsts, sizes }: Kinds): Float64Array {
    const { evaluator, distinct, width } = this.resampler;
    const values = new Float64Array(firsts.length * width);
    const deleter = evaluator.leaveOut?.(this.#draw.set(this.#sample, -1, undefined));
    const weights = Float64Array.from(sizes);
    for (let kind = 0; kind < firsts.length; kind++) {
      const out = values.subarray(kind * width, (kind + 1) * width);
      weights[kind]--;
      if (deleter) this.#downdate(deleter, firsts[kind], firsts[kind] + 1, out);
      else distinct?.evaluator.evaluate(this.#draw.set({ table: distinct.table, weights }, -1, undefined), out);
      weights[kind]++;
    }
    return values;
  }

  #downdate(deleter: Deleter, start: number, end: number, out: Float64Array): void {
    const sample = this.#sample;
    const row = this.#row;
    let rows = this.#buffer.sized(1);
    for (let unit = start; unit < end; unit++) {
      const size = rowCount(sample, unit, unit + 1);
      if (size > rows.length) rows = this.#buffer.sized(size);
      deleter(rows, writeRows(sample, unit, unit + 1, rows), row);
      for (let t = 0; t < row.length; t++) out[(unit - start) * row.length + t] = row[t];
    }
  }

  #without(group: number): Sample {
    const count = unitCount(this.#sample);
    const groupOf = this.#groupOf;
    const picks = this.#buffer.sized(count);
    let kept = 0;
    for (let unit = 0; unit < count; unit++) if ((groupOf ? groupOf[unit] : unit) !== group) picks[kept++] = unit;
    return this.#picker.pick(this.#sample, picks.subarray(0, kept));
  }
}

/**
 * Turns deletions into influence values in place, (m − 1)/m × (their stratum's mean − the deletion), and returns the
 * jackknife standard error. An undefined deletion gets no influence.
 */
export function toInfluence(values: Float64Array, strata: Int32Array): number {
  let error = 0;
  for (let h = 0; h + 1 < strata.length; h++) {
    const own = strata.length > 2 ? values.subarray(strata[h], strata[h + 1]) : values;
    const found = survey(own);
    const valid = found.finite ? own : own.filter(Number.isFinite);
    const { least, most } = found.finite ? found : survey(valid);
    // Measured from one of their own, equal deletions give exactly 0.
    const [origin, scale, shrink] = [valid[0], scaleOf(most - least), 1 - 1 / own.length];
    const mean = (scale * powerSums(valid, origin, scale).sum) / valid.length;
    rescaleInto(rescaleInto(own, -1, origin, own), shrink, shrink * mean, own);
    for (let i = 0; !found.finite && i < own.length; i++) if (!Number.isFinite(own[i])) own[i] = 0;
    if (shrink > 0) error = Math.hypot(error, scale * Math.sqrt(powerSums(own, 0, scale).squares / shrink));
  }
  return error;
}
