import type { Evaluator, Statistic, Term } from "../contracts/statistic.js";
import type { Traits } from "../contracts/traits.js";
import { pickColumns } from "../data/names.js";
import { numbersOf } from "../data/table.js";
import { checkOptions } from "../messages/checks.js";
import type { StatisticSpec } from "./from-sums.js";

/** The optional speed-ups of an {@link Evaluator}. */
export type Shortcuts = Pick<Evaluator, "leaveOut" | "standardErrors" | "direct">;

/** What `prepare` returns for a statistic of one term. */
export interface ScalarWeighted extends Shortcuts {
  /** What is known of the term, for intervals to read. */
  readonly traits?: Traits;
  /** The value when each row counts as often as its weight. `out` is not used. */
  compute(weights: Float64Array, out: Float64Array): number;
}

/** What `prepare` returns for a statistic of several terms. */
export interface VectorWeighted extends Shortcuts {
  /** The name and traits of each value, in order. */
  readonly terms: readonly Term[];
  /** Writes the terms when each row counts as often as its weight. */
  compute(weights: Float64Array, out: Float64Array): void;
}

/** The argument of {@link fromWeighted}. */
export interface WeightedSpec extends StatisticSpec {
  /** Gets the data's columns, and says how a weight for each row gives the statistic. */
  prepare(...columns: Float64Array[]): ScalarWeighted | VectorWeighted;
}

/**
 * A statistic that sees the data once and then gets a weight for each row. Quantiles and ranks sort once this way,
 * not once a resample. Weights are whole numbers, except under schemes such as the Bayesian bootstrap.
 */
export function fromWeighted(spec: WeightedSpec): Statistic {
  checkOptions("fromWeighted", spec, ["name", "columns", "prepare"]);
  const { name, columns = [undefined], prepare } = spec;
  return {
    name,
    columns: pickColumns(name, columns),
    prepare(table, context) {
      const form = prepare(...context.columns.map((column) => numbersOf(table, column)));
      const { leaveOut, standardErrors, direct } = form;
      return {
        terms: "terms" in form ? form.terms : [{ ...form.traits, name }],
        evaluate(draw, out) {
          if ("terms" in form) form.compute(draw.weights(), out);
          else out[0] = form.compute(draw.weights(), out);
        },
        leaveOut,
        standardErrors,
        direct,
      };
    },
  };
}
