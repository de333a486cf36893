import { sumOf, weightedSums } from "@redeal/kernels";
import type { Deleter, Draw, Sums } from "../contracts/forms.js";
import type { Evaluator, Statistic, Term } from "../contracts/statistic.js";
import type { Traits } from "../contracts/traits.js";
import { type ColumnNames, pickColumns } from "../data/names.js";
import { numbersOf, type Table } from "../data/table.js";
import { checkOptions } from "../messages/checks.js";
import { RedealError } from "../messages/errors.js";
import { surveyOf } from "../numbers/survey.js";
import { CustomSums } from "./custom-sums.js";

/** What the three ways to write a statistic have in common. */
export interface StatisticSpec {
  /** What results and messages call it. */
  readonly name: string;
  /** The numeric columns that it reads. Default: the data's only column. */
  readonly columns?: ColumnNames;
}

/** What `prepare` returns for a statistic of one term. */
export interface ScalarSums extends Omit<VectorSums, "terms" | "combine"> {
  /** What is known of the term, for intervals to read. */
  readonly traits?: Traits;
  /** The value, from each feature's weighted sum and the total weight. `out` is not used. */
  combine(sums: Float64Array, weight: number, out: Float64Array): number;
}

/** What `prepare` returns for a statistic of several terms. */
export interface VectorSums extends Omit<Sums, "featuresOf"> {
  /** What `combine` writes, in order. */
  readonly terms: readonly Term[];
  /** The features of other rows, centred as these were. A stream needs it if they depend on the data. */
  featuresOf?(...columns: Float64Array[]): readonly Float64Array[];
}

/** The argument of {@link fromSums}. */
export interface SumsSpec extends StatisticSpec {
  /** Gets the data's columns, and says what to add up and how the sums give the statistic. */
  prepare(...columns: Float64Array[]): ScalarSums | VectorSums;
}

/** Subtracting a unit that holds more than this share of a feature would leave mostly rounding. Few units can. */
const DOMINANT = 0.9;

function sizeOf(feature: Float64Array, weights: Float64Array | undefined): number {
  let size = 0;
  for (let i = 0; i < feature.length; i++) size += (weights ? weights[i] : 1) * Math.abs(feature[i]);
  return size;
}

/** An evaluator with everything that follows from the sums form. For statistics that write their own `prepare`. */
export function sumsEvaluator(terms: readonly Term[], sums: Sums): Evaluator {
  const { features } = sums;
  const scratch = new Float64Array(features.length);
  const total = (draw: Draw, into: Float64Array): number => {
    if (draw.even && features.length > 0) {
      for (let j = 0; j < features.length; j++) into[j] = surveyOf(features[j]).sum;
      return features[0].length;
    }
    weightedSums(features, draw.weights(), into);
    return sumOf(draw.weights());
  };
  const leaveOut = (draw: Draw): Deleter => {
    const whole = new Float64Array(features.length);
    const weight = total(draw, whole);
    const weights = draw.even ? undefined : draw.weights();
    const sizes = Float64Array.from(features, (feature) => sizeOf(feature, weights));
    return (rows, count, out) => {
      let cancels = false;
      for (let j = 0; j < features.length; j++) {
        const feature = features[j];
        let deleted = 0;
        for (let i = 0; i < count; i++) deleted += feature[rows[i]];
        scratch[j] = whole[j] - deleted;
        cancels ||= Math.abs(deleted) > DOMINANT * sizes[j];
      }
      if (cancels) {
        const left = weights?.slice() ?? new Float64Array(features[0].length).fill(1);
        for (let i = 0; i < count; i++) left[rows[i]]--;
        weightedSums(features, left, scratch);
      }
      sums.combine(scratch, weight - count, out);
    };
  };
  let custom: CustomSums | undefined;
  const evaluate = (draw: Draw, out: Float64Array): void => {
    const units = draw.units?.();
    if (units) {
      custom ??= new CustomSums(sums);
      custom.ofUnits(units, out);
    } else sums.combine(scratch, total(draw, scratch), out);
  };
  return { terms, sums, leaveOut, evaluate };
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
export function fromSums(spec: SumsSpec): Statistic {
  checkOptions("fromSums", spec, ["name", "columns", "prepare"]);
  const { name, columns = [undefined], prepare } = spec;
  return {
    name,
    columns: pickColumns(name, columns),
    prepare(table, context) {
      const read = (from: Table): Float64Array[] => context.columns.map((column) => numbersOf(from, column));
      const form = prepare(...read(table));
      const { features, gradient } = form;
      const more = form.featuresOf;
      const shared = { features, gradient, featuresOf: more && ((other: Table) => more(...read(other))) };
      if (!features.every((feature) => feature instanceof Float64Array && feature.length === table.n)) {
        throw new RedealError("INVALID_PLUGIN", `Each feature of ${name} must be a Float64Array of ${table.n} values.`);
      }
      if ("terms" in form) return sumsEvaluator(form.terms, { ...shared, combine: form.combine });
      return sumsEvaluator([{ smooth: true, ...form.traits, name }], {
        ...shared,
        combine(sums, weight, out) {
          out[0] = form.combine(sums, weight, out);
        },
      });
    },
  };
}
