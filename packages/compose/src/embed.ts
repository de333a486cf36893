import type { Deleter, Draw, Evaluator, Random, Sample, Sums, UnitWeights } from "@redeal/core";
import { gather, Reusable } from "@redeal/core/engine";
import { cutter, joinEvaluators, put, startsOf } from "./join.js";
import { type Group, groupsOfUnits, partOf, restrict, type Split, strataSeparate } from "./split.js";

/** With more groups than this, a copy of the units for each would outgrow the rows. */
const MOST_WITH_UNITS = 64;
/** With more than two groups, the most numbers to hold as features that are 0 outside their group. */
const MOST_PADDED = 2 ** 25;

/** One group's part of a draw from the whole table, in the group's own row numbers. */
class GroupDraw implements Draw {
  readonly #group: Group;
  readonly #gathered = new Reusable<Float64Array>(Float64Array);
  #whole!: Draw;
  #rows: Int32Array | undefined;
  #restricted: { of: Sample; own: Sample } | undefined;

  constructor(
    private readonly split: Split,
    private readonly g: number,
    private readonly dealer: Dealer,
  ) {
    this.#group = split.groups[g];
  }

  of(whole: Draw): this {
    this.#whole = whole;
    this.#rows = undefined;
    return this;
  }

  get replicate(): number | undefined {
    return this.#whole.replicate;
  }

  get even(): boolean | undefined {
    return this.#whole.even;
  }

  get random(): Random {
    return this.#whole.random;
  }

  rows(): Int32Array {
    this.#rows ??= this.dealer.hand(this.#whole, this.g);
    return this.#rows;
  }

  weights(): Float64Array {
    const [all, { first, table }] = [this.#whole.weights(), this.#group];
    return first === undefined
      ? gather(all, this.#group.rows, this.#gathered.sized(table.n))
      : all.subarray(first, first + table.n);
  }

  units(): UnitWeights | undefined {
    const drawn = !this.even && this.split.groups.length <= MOST_WITH_UNITS ? this.#whole.units?.() : undefined;
    if (!drawn) return undefined;
    const { sample, weights } = drawn;
    if (this.#restricted?.of.units !== sample.units || this.#restricted?.of.rows !== sample.rows) {
      this.#restricted = { of: sample, own: restrict(sample, this.split, this.g) };
    }
    return { sample: this.#restricted?.own as Sample, weights };
  }

  sample(): Sample {
    return partOf(this.#whole.sample(), this.split, this.g);
  }
}

/** Deals the rows of a draw to the groups, in one pass for them all. */
class Dealer {
  readonly #bounds: Int32Array;
  readonly #buffer = new Reusable<Int32Array>(Int32Array);
  #dealt: Int32Array = new Int32Array(0);
  /** Groups are evaluated in turn, so a call for the same or an earlier one is about a new draw. */
  #last = Number.POSITIVE_INFINITY;

  constructor(private readonly split: Split) {
    this.#bounds = new Int32Array(split.groups.length + 2);
  }

  hand(whole: Draw, g: number): Int32Array {
    const bounds = this.#bounds;
    if (g <= this.#last) {
      const [codes, places] = [this.split.codes(), this.split.places()];
      const rows = whole.rows();
      bounds.fill(0);
      for (let i = 0; i < rows.length; i++) bounds[codes[rows[i]] + 2]++;
      for (let k = 2; k < bounds.length; k++) bounds[k] += bounds[k - 1];
      const dealt = this.#buffer.sized(rows.length);
      for (let i = 0; i < rows.length; i++) dealt[bounds[codes[rows[i]] + 1]++] = places[rows[i]];
      this.#dealt = dealt;
    }
    this.#last = g;
    return this.#dealt.subarray(bounds[g], bounds[g + 1]);
  }
}

/** Features are 0 outside the group, and one more counts its weight. Core skips those that a stratum holds constant. */
function embedSums(form: Sums, width: number, rows: Int32Array, n: number): Sums {
  const count = form.features.length;
  const features = [...form.features, undefined].map((feature) => {
    const padded = new Float64Array(n);
    for (let i = 0; i < rows.length; i++) padded[rows[i]] = feature ? feature[i] : 1;
    return padded;
  });
  const [cut, none] = [cutter([0, count]), new Float64Array(count)];
  const slopes = new Float64Array(width * (count + 1));
  const gradient: Sums["gradient"] = (sums, _weight, out) => {
    form.gradient?.(cut(sums)[0], sums[count], slopes);
    for (let t = 0, from = 0, to = 0; t < width; t++) {
      for (let j = 0; j <= count; j++) out[to++] = slopes[from++];
      out[to++] = 0;
    }
  };
  return {
    features,
    combine(sums, _weight, out) {
      // A group that no drawn unit holds has no mean, but its total is 0.
      if (sums[count] > 0) form.combine(cut(sums)[0], sums[count], out);
      else form.combine(none, 0, out);
    },
    gradient: form.gradient && gradient,
  };
}

function embed(own: Evaluator, split: Split, g: number, dealer: Dealer): Evaluator {
  const { groups } = split;
  const width = own.terms.length;
  const part = new GroupDraw(split, g, dealer);
  const leaveOut = (draw: Draw): Deleter => {
    const drawn = new GroupDraw(split, g, new Dealer(split)).of(draw);
    const untouched = new Float64Array(width);
    own.evaluate(drawn, untouched);
    const deleter = own.leaveOut?.(drawn) as Deleter;
    const [codes, places] = [split.codes(), split.places()];
    let kept = new Int32Array(1);
    return (rows, count, out) => {
      if (count > kept.length) kept = new Int32Array(count);
      let size = 0;
      for (let i = 0; i < count; i++) if (codes[rows[i]] === g) kept[size++] = places[rows[i]];
      if (size > 0) deleter(kept, size, out);
      else put(untouched, out, 0);
    };
  };
  return {
    terms: own.terms,
    ordered: own.ordered,
    tally: own.tally,
    diagnostics: own.diagnostics,
    evaluate(draw, out) {
      part.of(draw);
      // Clusters drawn across groups can miss one, and a user's function should never see no values.
      if (own.ordered && part.rows().length === 0) return void out.fill(Number.NaN);
      return own.evaluate(part, out);
    },
    get sums() {
      const { sums } = own;
      const n = sums ? split.codes().length : 0;
      const fits = sums && (groups.length <= 2 || groups.length * (sums.features.length + 1) * n <= MOST_PADDED);
      return fits ? embedSums(sums, width, groups[g].rows, n) : undefined;
    },
    leaveOut: own.leaveOut && leaveOut,
    standardErrors: own.standardErrors && ((draw, out) => own.standardErrors?.(part.of(draw), out)),
  };
}

/** The evaluators of a table's groups, as one of the whole table that is described by `own`. */
export function embedAll(
  each: readonly Evaluator[],
  split: Split,
  own: Pick<Evaluator, "terms"> & Partial<Evaluator>,
): Evaluator {
  const dealer = new Dealer(split);
  const starts = startsOf(each.map(({ terms }) => terms.length));
  const direct: Evaluator["direct"] = (sample) => {
    if (!each.every((group) => group.direct) || !strataSeparate(sample, groupsOfUnits(sample, split.codes())))
      return undefined;
    const laws = each.flatMap((group, g) => group.direct?.(partOf(sample, split, g)) ?? []);
    if (laws.length < each.length) return undefined;
    const cut = cutter(starts);
    return (random, out) => {
      for (let g = 0, views = cut(out); g < laws.length; g++) laws[g](random, views[g]);
    };
  };
  return joinEvaluators(
    each.map((group, g) => embed(group, split, g, dealer)),
    { direct, alike: undefined, perturbed: undefined, ...own },
  );
}
