import type { Kinds } from "../data/kinds.js";
import type { Named } from "../data/names.js";
import type { Sample } from "../data/sample.js";
import { rowIn, type Table } from "../data/table.js";
import type { Diagnostic, Text } from "../messages/wording.js";
import type { Random } from "../numbers/random.js";
import type { DrawnSums, Perturbation } from "./forms.js";
import type { Brought } from "./limits.js";
import type { Regressor } from "./regressor.js";

/** How resamples are made, and what the independent units are. */
export interface Scheme<C extends string = Named> {
  /** What results and messages call it. */
  readonly name: string;
  /** Columns that describe the design, such as cluster ids. */
  readonly columns?: readonly C[];
  /** `columns` are those that the statistic reads, and `model` is what it fits, if anything. */
  fit(table: Table, columns: readonly string[], model?: ModelSpec): Sampler;
}

/**
 * A scheme fitted to a table. With only a `sample`, each resample draws every stratum's units with replacement,
 * on the SIMD path.
 */
export interface Sampler {
  /** The data as independent units. The jackknife deletes one at a time. */
  readonly sample: Sample;
  /** Other units to draw from, such as overlapping blocks, and how many from each of their strata. Also SIMD. */
  readonly pool?: {
    /** The units to draw from. */
    readonly sample: Sample;
    /** How many to draw from each stratum. */
    readonly draws: readonly number[];
  };
  /** Makes a resample in any other way, on this table or a new one. It may reuse its arrays from call to call. */
  draw?(random: Random, replicate: number): Sample;
  /** Set if that is what `draw` makes. A linear model then costs O(units) a resample. */
  readonly perturbation?: Perturbation;
  /** If it can draw the sums of features, which have a value for each row, quicker than `draw` makes resamples. */
  sums?(features: readonly Float64Array[]): DrawnSums | undefined;
  /** For a scheme that reweights: writes the total weight of each kind of equal units, given how many it has. */
  weighKinds?(random: Random, kinds: Pick<Kinds, "sizes" | "strata">, out: Float64Array): void;
  /** The scheme fitted to its own resample, for nesting. Default: draw that resample's units with replacement. */
  refit?(resample: Sample): Sampler;
  /** If its model is itself uncertain: so many rows of the statistic's columns, from a model that the data may have come from. The next call may overwrite them. */
  plausible?(random: Random, rows: number): Table;
  /** The least and the most that its model lets a value be, whatever the data happens to hold. */
  readonly support?: readonly [number, number];
  /** Set when units are stretches of a series, when resamples carry `weights`, or when a model generates them. */
  readonly kind?: "serial" | "weights" | "model";
  /** Intervals that are made for it, such as `studentized()` for a model. The default tries them before its general ones. */
  readonly intervals?: readonly Brought[];
  /** Set if every row's error is drawn from one pool: the degrees of freedom of that pool. */
  readonly pooledDegrees?: number;
  /** What a message calls a unit, such as `cluster "a"`. Default: its first row. */
  label?(unit: number): Text;
  /** What fitting settled, such as a block length. It is only reported with the result. */
  readonly details?: Readonly<Record<string, unknown>>;
  /** Doubts that fitting raised. Reported with the result. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** What a message calls one of a sampler's units. */
export function unitLabel({ label, sample: { table, rows, units } }: Sampler, unit: number): Text {
  const position = units ? units.starts[unit] : unit;
  return (
    label?.(unit) ?? [
      units ? "the unit that starts at " : "the value at ",
      rowIn(table, rows ? rows[position] : position),
    ]
  );
}

/** A model, and how it is fitted to a table. */
export interface ModelSpec {
  /** The column to predict. */
  readonly target?: string;
  /** In place of `target`: the response and the predictors, as R writes them. */
  readonly formula?: string;
  /** For some columns, the level that the others are set against. */
  readonly reference?: Readonly<Record<string, string | number>>;
  /** Default: least squares. */
  readonly model?: Regressor;
  /** Whether the model is given standardised predictors. */
  readonly standardize?: boolean;
  /** The columns whose levels are its fixed effects. */
  readonly absorb?: readonly string[];
  /** The scheme that those imply, for a call that names none. */
  readonly scheme?: Scheme;
}
