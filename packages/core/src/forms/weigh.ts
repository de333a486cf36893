// Sampling weights, applied once for every statistic. Each draw's weights are scaled to add up to its number of rows,
// so a statistic can treat them as counts, and their unit matters only to a total.

import type { Draw, Sums } from "../contracts/forms.js";
import type { Evaluator, Preparation, Statistic } from "../contracts/statistic.js";
import type { Table } from "../data/table.js";
import { RedealError } from "../messages/errors.js";
import { scaleOf } from "../numbers/centre.js";
import { meanOf } from "../numbers/distribution.js";
import type { Random } from "../numbers/random.js";
import { sumsEvaluator } from "./from-sums.js";

function refusal({ name }: Statistic): RedealError {
  return new RedealError("UNSUPPORTED", [
    [`${name} takes only whole rows, so it cannot be given a `, { option: "weight" }, " column"],
    {
      forPrograms:
        ". Write a statistic with fromWeighted or fromSums, and mark a model that honours weights as weighted",
    },
    ".",
  ]);
}

/** A draw in which each row counts by its sampling weight. */
class WeighedDraw implements Draw {
  /** The mean sampling weight of the drawn rows. */
  mean = 1;
  readonly #weights: Float64Array;
  #counted!: Pick<Draw, "replicate" | "random" | "rough">;

  constructor(
    private readonly statistic: Statistic,
    private readonly base: Float64Array,
  ) {
    this.#weights = new Float64Array(base.length);
  }

  /** Becomes the draw that has these `counts`. Their total is multiplied by `growth`. */
  of(draw: Pick<Draw, "replicate" | "random" | "rough">, counts: Float64Array, growth = 1): this {
    const { base } = this;
    let [rows, total] = [0, 0];
    for (let i = 0; i < base.length; i++) {
      rows += counts[i];
      total += counts[i] * base[i];
    }
    this.mean = total / rows;
    for (let i = 0, factor = growth / this.mean; i < base.length; i++) this.#weights[i] = counts[i] * base[i] * factor;
    this.#counted = draw;
    return this;
  }

  get replicate(): number | undefined {
    return this.#counted.replicate;
  }

  get rough(): boolean | undefined {
    return this.#counted.rough;
  }

  get random(): Random {
    return this.#counted.random;
  }

  weights(): Float64Array {
    return this.#weights;
  }

  rows(): never {
    throw refusal(this.statistic);
  }

  sample(): never {
    throw refusal(this.statistic);
  }
}

/** The terms that double when every weight does. */
function totalsOf(inner: Evaluator, draw: WeighedDraw, n: number, random: Random): number[] {
  // Uneven counts, so that a total of exactly 0 is seen too.
  const counts = new Float64Array(n).map((_, i) => 2 + Math.sin(i));
  const [once, twice] = [1, 2].map((growth) => {
    const out = new Float64Array(inner.terms.length);
    inner.evaluate(draw.of({ replicate: undefined, random }, counts, growth), out)?.then(undefined, () => {});
    return out;
  });
  return [...once.keys()].filter((t) => Math.abs(twice[t] / once[t] - 2) < 1e-9);
}

/** Each feature times the weight, and then the weight itself. */
function weighedSums(form: Sums, base: Float64Array, totals: readonly number[]): Sums {
  const unit = scaleOf(base.reduce((most, weight) => Math.max(most, weight)));
  const weigh = (features: readonly Float64Array[], weights: Float64Array): Float64Array[] => {
    const scaled = weights.map((weight) => weight / unit);
    return [...features.map((feature) => feature.map((value, i) => value * scaled[i])), scaled];
  };
  const inner = new Float64Array(form.features.length);
  const { featuresOf } = form;
  return {
    features: weigh(form.features, base),
    featuresOf: featuresOf && ((table) => weigh(featuresOf(table), table.weights as Float64Array)),
    combine(sums, rows, out) {
      const mean = sums[inner.length] / rows;
      for (let j = 0; j < inner.length; j++) inner[j] = sums[j] / mean;
      form.combine(inner, rows, out);
      for (const t of totals) out[t] = mean > 0 ? out[t] * mean * unit : 0;
    },
  };
}

/** Whether a table has sampling weights that are not all the same. */
export function isWeighted({ weights }: Table): boolean {
  return weights?.some((weight) => weight !== weights[0]) ?? false;
}

function weighed(statistic: Statistic, inner: Evaluator, table: Table, context: Preparation): Evaluator {
  const base = table.weights as Float64Array;
  if (inner.ordered) throw refusal(statistic);
  if (!context.lacks && !base.some(Boolean)) {
    throw new RedealError("INVALID_WEIGHT", "Every weight is 0, which leaves no rows to estimate from.");
  }
  const draw = new WeighedDraw(statistic, base.some(Boolean) ? base : base.map(() => 1));
  const totals = statistic.model ? [] : totalsOf(inner, draw, table.n, context.random);
  // The later parts of a stream may have other weights.
  if (totals.length === 0 && !context.lacks && !isWeighted(table)) return inner;
  const wrap = (source: Evaluator, weights: Float64Array, draw: WeighedDraw): Evaluator => {
    const { sums, tally, details, diagnostics, on } = source;
    const terms = source.terms.map((term, t) => (totals.includes(t) ? { ...term, total: true } : term));
    const onto = (other: Table, own = other.weights ?? weights): Evaluator =>
      wrap(on?.call(source, other) as Evaluator, own, own === weights ? draw : new WeighedDraw(statistic, own));
    const shared = { terms, tally, details, diagnostics, on: on && ((other: Table) => onto(other)) };
    if (sums && !tally) return { ...sumsEvaluator(terms, weighedSums(sums, weights, totals)), ...shared };
    return {
      ...shared,
      evaluate(counted, out) {
        if (!(draw.of(counted, counted.weights()).mean > 0)) return void out.fill(Number.NaN, 0, terms.length);
        const pending = source.evaluate(draw, out);
        for (const t of totals) out[t] *= draw.mean;
        return pending;
      },
    };
  };
  return wrap(inner, base, draw);
}

/** Prepares a statistic on a table, with the table's sampling weights. Use it in place of calling `prepare`. */
export function evaluatorOf(statistic: Statistic, table: Table, context: Preparation): Evaluator {
  const evaluator = statistic.prepare(table, context);
  return table.weights && !statistic.weighs ? weighed(statistic, evaluator, table, context) : evaluator;
}

/** Each row's weight in the estimate: its sampling weight over their mean, or 1; times its copies, if it has any. */
export function baseWeights({ n, weights, copies }: Table): Float64Array {
  const counts = copies ? new Float64Array(copies) : new Float64Array(n).fill(1);
  const mean = weights && meanOf(weights, counts);
  return mean === undefined ? counts : counts.map((count, row) => (count * (weights as Float64Array)[row]) / mean);
}
