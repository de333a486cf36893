import { RedealError, type Steps, show, type Table } from "@redeal/core";
import { isPromise, type Level } from "@redeal/core/engine";
import { type Columns, toColumns } from "./population.js";

/** The ends of an interval. */
export interface Ends {
  /** The lower end. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
}

/** What a {@link Procedure} is told. All four are options of `bootstrap`, `compare` and `regress`. */
export interface ProcedureOptions extends Level {
  /** How many resamples to draw. */
  readonly resamples: number;
  /** One of its own for each trial. */
  readonly seed: number;
}

/** Any way from a sample to an interval, such as a textbook formula or a call of `compare`. It can refuse with a `RedealError`. */
export type Procedure = (sample: Columns, options: ProcedureOptions) => Ends | PromiseLike<Ends>;

/** Runs a procedure on a copy of the sample. */
export function* endsBy(procedure: Procedure, table: Table, options: ProcedureOptions): Steps<Ends> {
  const given = procedure(toColumns(table), options);
  const { lower, upper } = ((isPromise(given) ? yield given : given) ?? {}) as Ends;
  if (typeof lower !== "number" || typeof upper !== "number") {
    throw new RedealError(
      "INVALID_PLUGIN",
      `A method that is a function must return { lower, upper }, but gave ${show(given)}.`,
    );
  }
  if (lower <= upper) return { lower, upper };
  throw new RedealError("INTERVAL_FAILED", `The method gave [${lower}, ${upper}], which is no interval.`);
}
