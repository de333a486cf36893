// The test of association: one column is shuffled against the others.

import {
  type Column,
  columnOf,
  labelsOf,
  portable,
  type Random,
  RedealError,
  type Sample,
  type Scheme,
  show,
  strataOf,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { eachRow, gather, type Job, rowIn, unitOfRows } from "@redeal/core/engine";
import { Arrangements } from "./arrangements.js";
import { ORIGIN } from "./origin.js";
import { exchangeable, type Permuter } from "./permuted.js";

/** The sampler of {@link shuffleScheme}. */
export interface Shuffler extends Permuter {
  readonly arrangements: Arrangements;
  readonly column: string;
  /** For each position of an arrangement, a row that holds the value which it hands out. */
  readonly donors: Int32Array;
}

/** A table in which each row has the `column` of the row that `from` names. */
export function withValuesOf(table: Table, column: string, from: Int32Array, source = table): Table {
  const own = columnOf(source, column);
  const moved: Column =
    "codes" in own
      ? { ...own, codes: gather(own.codes, from, new Int32Array(table.n)) }
      : gather(own, from, new Float64Array(table.n));
  return withColumn(table, column, moved);
}

/** The first row of each unit, all of whose rows must have one value. */
function firstRows(sample: Sample, column: string, codes: Int32Array): Int32Array {
  const firsts = new Int32Array(unitCount(sample)).fill(-1);
  eachRow(sample, (row, unit) => {
    if (firsts[unit] < 0) firsts[unit] = row;
    if (codes[row] === codes[firsts[unit]]) return;
    throw new RedealError("UNSUPPORTED", [
      [`Clusters are shuffled whole, but ${show(column)} differs within one, at `, rowIn(sample.table, row), ". "],
      "Shuffle a column that is constant in each cluster. To shuffle within them, name them as strata instead.",
    ]);
  });
  return firsts;
}

/** Shuffles a column among a scheme's units, within its strata. Equal values are one label, so ties leave fewer arrangements. @internal */
export function shuffleScheme(job: Job, column: string, resamples: number): Scheme {
  return portable(ORIGIN, "shuffleScheme", [job, column, resamples], {
    name: job.scheme.name,
    fit(table): Shuffler {
      const [sample, { codes }] = [exchangeable({ ...job, table }), labelsOf(table, column)];
      const firsts = firstRows(sample, column, codes);
      const arrangements = new Arrangements(gather(codes, firsts, firsts.slice()), strataOf(sample), resamples);
      const donors = gather(firsts, arrangements.at(0), firsts.slice());
      const [unitOf, byUnit, byRow] = [unitOfRows(sample), firsts.slice(), new Int32Array(table.n)];
      const draw = (random: Random, index: number): Sample => {
        const order = arrangements.at(index, random);
        for (let at = 0; at < order.length; at++) byUnit[order[at]] = donors[at];
        return { table: withValuesOf(table, column, gather(byUnit, unitOf, byRow)) };
      };
      return { sample, draw, arrangements, column, donors, listed: arrangements.listed };
    },
  });
}
