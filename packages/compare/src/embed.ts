import {
  type Deleter,
  type Draw,
  type Evaluator,
  type Random,
  Reusable,
  type Sample,
  type Sums,
  type Table,
  type UnitWeights,
} from "@redeal/core";
import { partOf } from "./samples.js";

/** One group's share of a draw from a stacked table, in the group's own row numbers. */
class Share implements Draw {
  readonly #buffer = new Reusable<Int32Array>(Int32Array);
  #whole!: Draw;
  #rows: Int32Array | undefined;

  constructor(
    private readonly table: Table,
    private readonly start: number,
  ) {}

  of(whole: Draw): this {
    this.#whole = whole;
    this.#rows = undefined;
    return this;
  }

  get replicate(): number | undefined {
    return this.#whole.replicate;
  }

  get random(): Random {
    return this.#whole.random;
  }

  /** Writes the group's own rows among the first `count` of `rows` to `out`, and returns how many there are. */
  sift(rows: Int32Array, count: number, out: Int32Array): number {
    const { start } = this;
    const { n } = this.table;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const row = rows[i] - start;
      if (row >= 0 && row < n) out[kept++] = row;
    }
    return kept;
  }

  rows(): Int32Array {
    if (this.#rows) return this.#rows;
    const all = this.#whole.rows();
    const out = this.#buffer.sized(all.length);
    this.#rows = out.subarray(0, this.sift(all, all.length, out));
    return this.#rows;
  }

  weights(): Float64Array {
    return this.#whole.weights().subarray(this.start, this.start + this.table.n);
  }

  units(): UnitWeights | undefined {
    const whole = this.#whole.units?.();
    return whole && { ...whole, first: (whole.first ?? 0) + this.start };
  }

  sample(): Sample {
    return partOf(this.#whole.sample(), this.table, this.start);
  }
}

/** Features are 0 outside the group, and one more counts its weight. Core skips those that a stratum holds constant. */
function embedSums(form: Sums, width: number, start: number, size: number, n: number): Sums {
  const count = form.features.length;
  const features = form.features.map((feature) => {
    const padded = new Float64Array(n);
    padded.set(feature, start);
    return padded;
  });
  let latest: Float64Array | undefined;
  let view: Float64Array = new Float64Array(count);
  // Callers pass the same array again and again, so a view of it is cheaper than a copy.
  const own = (sums: Float64Array): Float64Array => {
    if (sums !== latest) [latest, view] = [sums, sums.subarray(0, count)];
    return view;
  };
  const slopes = new Float64Array(width * (count + 1));
  const gradient: Sums["gradient"] = (sums, _weight, out) => {
    form.gradient?.(own(sums), sums[count], slopes);
    for (let t = 0, from = 0, to = 0; t < width; t++) {
      for (let j = 0; j <= count; j++) out[to++] = slopes[from++];
      out[to++] = 0;
    }
  };
  return {
    features: [...features, new Float64Array(n).fill(1, start, start + size)],
    combine(sums, _weight, out) {
      if (sums[count] > 0) form.combine(own(sums), sums[count], out);
      else out.fill(Number.NaN);
    },
    gradient: form.gradient && gradient,
  };
}

/** The evaluator of a group's `table` as one of a stacked table of `n` rows, where the group's begin at `start`. */
export function embed(group: Evaluator, table: Table, start: number, n: number): Evaluator {
  const width = group.terms.length;
  const share = new Share(table, start);
  const leaveOut = (draw: Draw): Deleter => {
    const part = new Share(table, start).of(draw);
    const untouched = new Float64Array(width);
    group.evaluate(part, untouched);
    const deleter = group.leaveOut?.(part) as Deleter;
    let own = new Int32Array(1);
    return (rows, count, out) => {
      if (count > own.length) own = new Int32Array(count);
      const kept = part.sift(rows, count, own);
      if (kept > 0) deleter(own, kept, out);
      else for (let t = 0; t < width; t++) out[t] = untouched[t];
    };
  };
  return {
    ...group,
    evaluate(draw, out) {
      share.of(draw);
      // Clusters drawn across groups can miss one, and a user's function should never see no values.
      if (group.ordered && share.rows().length === 0) return void out.fill(Number.NaN);
      return group.evaluate(share, out);
    },
    sums: group.sums && embedSums(group.sums, width, start, table.n, n),
    leaveOut: group.leaveOut && leaveOut,
    standardErrors: group.standardErrors && ((draw, out) => group.standardErrors?.(share.of(draw), out)),
    direct: undefined,
    on: undefined,
  };
}
