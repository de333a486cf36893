import { weightedSums } from "@redeal/kernels";
import { type ColumnNames, pickColumns } from "./columns.js";
import { RedealError } from "./errors.js";
import type { Deleter, Draw, Evaluator, Statistic, Sums, Term } from "./statistic.js";
import { numbersOf } from "./table.js";
import type { Traits } from "./traits.js";

/** What the three ways to write a statistic have in common. */
export interface StatisticSpec {
  readonly name: string;
  /** The numeric columns that it reads. Default: the data's only column. */
  readonly columns?: ColumnNames;
}

/** What `prepare` returns for a statistic of one term. */
export interface ScalarSums extends Omit<Sums, "combine"> {
  readonly traits?: Traits;
  /** The value, from each feature's weighted sum and the total weight. */
  combine(sums: Float64Array, weight: number): number;
}

/** What `prepare` returns for a statistic of several terms. */
export interface VectorSums extends Sums {
  readonly terms: readonly Term[];
}

/** The argument of {@link fromSums}. */
export interface SumsSpec extends StatisticSpec {
  prepare(...columns: Float64Array[]): ScalarSums | VectorSums;
}

/** An evaluator with everything that follows from the sums form. For statistics that write their own `prepare`. */
export function sumsEvaluator(terms: readonly Term[], sums: Sums): Evaluator {
  const { features } = sums;
  const scratch = new Float64Array(features.length);
  const total = (draw: Draw, into: Float64Array): number => {
    const weights = draw.weights();
    weightedSums(features, weights, into);
    let weight = 0;
    for (let i = 0; i < weights.length; i++) weight += weights[i];
    return weight;
  };
  const leaveOut = (draw: Draw): Deleter => {
    const whole = new Float64Array(features.length);
    const weight = total(draw, whole);
    return (rows, count, out) => {
      for (let j = 0; j < features.length; j++) {
        const feature = features[j];
        let deleted = 0;
        for (let i = 0; i < count; i++) deleted += feature[rows[i]];
        scratch[j] = whole[j] - deleted;
      }
      sums.combine(scratch, weight - count, out);
    };
  };
  return { terms, sums, leaveOut, evaluate: (draw, out) => sums.combine(scratch, total(draw, scratch), out) };
}

/**
 * A statistic that is a function of column sums: the fastest form. It runs on the SIMD path, and gets an O(n)
 * jackknife and a standard error for each replicate.
 *
 * @example
 * ```ts
 * const meanSquare = fromSums({
 *   name: "meanSquare",
 *   prepare: (x) => ({ features: [x.map((v) => v * v)], combine: (sums, weight) => sums[0] / weight }),
 * });
 * ```
 */
export function fromSums({ name, columns = [undefined], prepare }: SumsSpec): Statistic {
  return {
    name,
    columns: pickColumns(name, columns),
    prepare(table, context) {
      const form = prepare(...context.columns.map((column) => numbersOf(table, column)));
      if (!form.features.every((feature) => feature instanceof Float64Array && feature.length === table.n)) {
        throw new RedealError("INVALID_PLUGIN", `Each feature of ${name} must be a Float64Array of ${table.n} values.`);
      }
      if ("terms" in form) return sumsEvaluator(form.terms, form);
      return sumsEvaluator([{ smooth: true, ...form.traits, name }], {
        features: form.features,
        gradient: form.gradient,
        combine(sums, weight, out) {
          out[0] = form.combine(sums, weight);
        },
      });
    },
  };
}
