import { columnOf, type Random, type Sample, strataOf, type Table, unitCount, withColumn } from "@redeal/core";
import { eachRow, type Job, rowsOf, samplerOf, takeRows, UnitPicker } from "@redeal/core/engine";

/** The scheme's columns that tell a stratum's clusters apart. Those that are the same throughout name the strata. */
function idColumns(sample: Sample, design: readonly string[]): string[] {
  const { units, rows, table } = sample;
  if (!units) return [];
  const bounds = strataOf(sample);
  return design.filter((name) => {
    const column = columnOf(table, name);
    const values = "codes" in column ? column.codes : column;
    const at = (unit: number): number => values[rows ? rows[units.starts[unit]] : units.starts[unit]];
    return bounds.subarray(1).some((end, h) => at(bounds[h]) !== at(end - 1));
  });
}

/** A job's data as a population, from whose units arms of any size are drawn. */
export class Arms {
  readonly #sample: Sample;
  readonly #ids: readonly string[];
  readonly #picker = new UnitPicker();
  readonly #bounds: Int32Array;
  readonly units: number;
  /** The smallest arm in which every stratum has its share of units, and at least two. */
  readonly least: number;

  constructor(job: Job) {
    this.#sample = samplerOf(job).sample;
    this.#ids = idColumns(this.#sample, job.scheme.columns ?? []);
    const bounds = strataOf(this.#sample);
    this.#bounds = bounds;
    this.units = unitCount(this.#sample);
    const smallest = bounds.subarray(1).reduce((size, end, h) => Math.min(size, end - bounds[h]), this.units);
    this.least = Math.ceil((2 * this.units) / smallest);
  }

  /** `n` units drawn with replacement, each stratum keeping its share. Its clusters are numbered from `firstId`. */
  draw(n: number, random: Random, firstId: number): Table {
    const bounds = this.#bounds;
    const picks = new Int32Array(n);
    const place = (h: number): number => Math.round((n * bounds[h]) / this.units);
    for (let h = 0; h + 1 < bounds.length; h++) {
      const part = random.integers(bounds[h + 1] - bounds[h], picks.subarray(place(h), place(h + 1)));
      if (h > 0) for (let i = 0; i < part.length; i++) part[i] += bounds[h];
    }
    return this.#tableOf(picks, firstId);
  }

  /** Every unit, `copies` times. */
  repeated(copies: number): Table {
    const picks = new Int32Array(copies * this.units).map((_, i) => i % this.units);
    return this.#tableOf(picks, 0);
  }

  /** A cluster that is picked twice is two clusters, so each pick gets an id of its own. */
  #tableOf(picks: Int32Array, firstId: number): Table {
    const picked = this.#picker.pick(this.#sample, picks);
    const table = takeRows(picked.table, rowsOf(picked));
    if (this.#ids.length === 0) return table;
    const ids = new Float64Array(table.n);
    let at = 0;
    eachRow(picked, (_row, unit) => {
      ids[at++] = firstId + unit;
    });
    return this.#ids.reduce((made, name) => withColumn(made, name, ids), table);
  }
}
