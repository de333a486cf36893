import { RedealError, show } from "./errors.js";
import type { Random } from "./random.js";
import { CORE, portable } from "./recipe.js";
import { type Sample, UnitPicker, unitCount } from "./sample.js";
import type { Table } from "./table.js";
import type { Diagnostic } from "./wording.js";

/** How resamples are made, and what the independent units are. */
export interface Scheme {
  readonly name: string;
  /** Columns that describe the design, such as cluster ids. */
  readonly columns?: readonly string[];
  /** `columns` are those that the statistic reads. */
  fit(table: Table, columns: readonly string[]): Sampler;
}

/**
 * A scheme fitted to a table. With only a `sample`, each resample draws every stratum's units with replacement,
 * on the SIMD path.
 */
export interface Sampler {
  /** The data as independent units. The jackknife deletes one at a time. */
  readonly sample: Sample;
  /** Other units to draw from, such as overlapping blocks, and how many from each of their strata. Also SIMD. */
  readonly pool?: { readonly sample: Sample; readonly draws: readonly number[] };
  /** Makes a resample in any other way, on this table or a new one. It may reuse its arrays from call to call. */
  draw?(random: Random, replicate: number): Sample;
  /** The scheme fitted to its own resample, for nesting. Default: draw that resample's units with replacement. */
  refit?(resample: Sample): Sampler;
  /** Set when units are stretches of a series, when resamples carry `weights`, or when a model generates them. */
  readonly kind?: "serial" | "weights" | "model";
  /** What fitting settled, such as a block length. Reported with the result. */
  readonly details?: Readonly<Record<string, unknown>>;
  readonly diagnostics?: readonly Diagnostic[];
}

/** The ordinary bootstrap: rows are independent, and are drawn with replacement. */
export function iid(): Scheme {
  return portable(CORE, "iid", [], { name: "iid", fit: (table) => ({ sample: { table } }) });
}

/**
 * Uses resamples that you list, to compare with another tool without sharing its random numbers.
 * Each is a list of indices, from 0, into the units of `base`. Run it with `resamples: resamples.length`.
 */
export function replay(resamples: readonly ArrayLike<number>[], base: Scheme = iid()): Scheme {
  return portable(CORE, "replay", [resamples, base], {
    name: "replay",
    columns: base.columns,
    fit(table, columns) {
      const { sample } = base.fit(table, columns);
      const count = unitCount(sample);
      const picker = new UnitPicker();
      const isIndex = (pick: number): boolean => Number.isInteger(pick) && pick >= 0 && pick < count;
      return {
        sample,
        draw(_random, replicate) {
          const picks = resamples[replicate];
          if (picks?.length !== count || !Array.from(picks).every(isIndex)) {
            throw new RedealError(
              "INVALID_OPTION",
              `Resample ${replicate} must list ${count} indices from 0 to ${count - 1}, but is ${show(picks)}. ` +
                `Check it, and pass resamples: ${resamples.length}.`,
            );
          }
          return picker.pick(sample, Int32Array.from(picks), sample.strata);
        },
      };
    },
  });
}

/** Returns `scheme` if it is one, and throws a clear error otherwise. */
export function checkScheme(scheme: Scheme): Scheme {
  if (typeof scheme?.fit === "function") return scheme;
  throw new RedealError("INVALID_OPTION", `scheme is ${show(scheme)}. Pass one such as iid(), with its brackets.`);
}
