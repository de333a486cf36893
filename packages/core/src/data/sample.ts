import { gather, type Table } from "./table.js";

/**
 * Rows of a table, grouped into independent units, grouped into strata. The data is one, and so is each resample.
 * The units are what the jackknife deletes and what standard errors treat as independent.
 */
export interface Sample {
  /** The table that the rows are in. */
  readonly table: Table;
  /** The table's row at each position. Default: every row, in order. */
  readonly rows?: Int32Array;
  /** Unit `u` is the positions from `starts[u]` up to `ends[u]`. Units may overlap. Default: each position is a unit. */
  readonly units?: {
    /** The first position of each unit. */
    readonly starts: Int32Array;
    /** One past the last position of each unit. */
    readonly ends: Int32Array;
  };
  /** Stratum `h` is the units from `strata[h]` up to `strata[h + 1]`. Default: one stratum. */
  readonly strata?: Int32Array;
  /** A weight for each unit, in a resample that reweights rather than repeats. Default: 1. */
  readonly weights?: Float64Array;
}

/** A buffer that is handed out again at whatever length is asked for. */
export class Reusable<T extends Int32Array | Float64Array> {
  #whole: T;
  #last: T;

  constructor(private readonly kind: new (length: number) => T) {
    this.#whole = new kind(0);
    this.#last = this.#whole;
  }

  /** The buffer, with stale contents. */
  sized(length: number): T {
    if (length === this.#last.length) return this.#last;
    if (length > this.#whole.length) this.#whole = new this.kind(length);
    this.#last = this.#whole.subarray(0, length) as T;
    return this.#last;
  }
}

/** The number of independent units in a sample. */
export function unitCount({ table, rows, units }: Sample): number {
  return units?.starts.length ?? rows?.length ?? table.n;
}

/** The boundaries of a sample's strata, also when it has only one. */
export function strataOf(sample: Sample): Int32Array {
  return sample.strata ?? Int32Array.of(0, unitCount(sample));
}

/** The number of rows in the units from `first` up to `last`. */
export function rowCount({ units }: Sample, first: number, last: number): number {
  if (units === undefined) return last - first;
  let count = 0;
  for (let u = first; u < last; u++) count += units.ends[u] - units.starts[u];
  return count;
}

/** Writes the table rows of the units from `first` up to `last` to `out`, and returns how many there are. */
export function writeRows({ rows, units }: Sample, first: number, last: number, out: Int32Array): number {
  let at = 0;
  for (let u = first; u < last; u++) {
    const end = units ? units.ends[u] : u + 1;
    for (let i = units ? units.starts[u] : u; i < end; i++) out[at++] = rows ? rows[i] : i;
  }
  return at;
}

/** Whether the units are just the `length` positions, in order. */
function tiles(units: Sample["units"], length: number): boolean {
  if (units === undefined) return true;
  let at = 0;
  for (let u = 0; u < units.starts.length && units.starts[u] === at; u++) {
    at = units.ends[u];
    if (u === units.starts.length - 1) return at === length;
  }
  return false;
}

/** The table rows of a sample, in order and with repeats. */
export function rowsOf(sample: Sample, buffer = new Reusable<Int32Array>(Int32Array)): Int32Array {
  const count = unitCount(sample);
  if (sample.rows && tiles(sample.units, sample.rows.length)) return sample.rows;
  const out = buffer.sized(rowCount(sample, 0, count));
  writeRows(sample, 0, count, out);
  return out;
}

/** Sets `out` to the weight of each table row, given the weight of each unit (1 if there are none). */
export function spread(sample: Sample, weights: Float64Array | undefined, out: Float64Array): Float64Array {
  const { rows, units } = sample;
  if (!rows && !units) return weights ?? out.fill(1);
  out.fill(0);
  for (let u = 0, count = unitCount(sample); u < count; u++) {
    const weight = weights ? weights[u] : 1;
    if (units && weight === 0) continue;
    const end = units ? units.ends[u] : u + 1;
    for (let i = units ? units.starts[u] : u; i < end; i++) out[rows ? rows[i] : i] += weight;
  }
  return out;
}

/** Makes samples from chosen units of another. Each one that it returns overwrites the one before. */
export class UnitPicker {
  readonly #starts = new Reusable<Int32Array>(Int32Array);
  readonly #ends = new Reusable<Int32Array>(Int32Array);

  /** The units `picks` of `from`, divided at `strata`. A unit that is picked twice counts as two. */
  pick(from: Sample, picks: Int32Array, strata?: Int32Array): Sample {
    const { table, rows, units } = from;
    if (units === undefined) {
      return { table, rows: rows ? gather(rows, picks, this.#starts.sized(picks.length)) : picks, units, strata };
    }
    const starts = gather(units.starts, picks, this.#starts.sized(picks.length));
    return { table, rows, units: { starts, ends: gather(units.ends, picks, this.#ends.sized(picks.length)) }, strata };
  }
}

/** Units that lie end to end, from their boundaries. */
export function unitsBetween(bounds: Int32Array): NonNullable<Sample["units"]> {
  return { starts: bounds.subarray(0, -1), ends: bounds.subarray(1) };
}

/** Calls `visit` with each table row of a sample, in order, and its unit. */
export function eachRow(sample: Sample, visit: (row: number, unit: number) => void): void {
  const { rows, units } = sample;
  for (let unit = 0, count = unitCount(sample); unit < count; unit++) {
    const end = units ? units.ends[unit] : unit + 1;
    for (let i = units ? units.starts[unit] : unit; i < end; i++) visit(rows ? rows[i] : i, unit);
  }
}

/** The unit of each table row, for a sample that has every row once. */
export function unitOfRows(sample: Sample): Int32Array {
  const owners = new Int32Array(sample.table.n);
  eachRow(sample, (row, unit) => {
    owners[row] = unit;
  });
  return owners;
}

/** The same for any sample: undefined unless each row is in just one unit. */
export function soleUnitOfRows(sample: Sample): Int32Array | undefined {
  const owners = new Int32Array(sample.table.n).fill(-1);
  let visits = 0;
  eachRow(sample, (row, unit) => {
    owners[row] = unit;
    visits++;
  });
  return visits === owners.length && !owners.includes(-1) ? owners : undefined;
}

/** Adds up a feature within each unit, so that a resample costs O(units). Without a feature, counts its rows. */
export function unitTotals(sample: Sample, feature?: Float64Array): Float64Array {
  const { rows, units } = sample;
  if (feature && !rows && !units) return feature;
  const totals = new Float64Array(unitCount(sample));
  for (let u = 0; u < totals.length; u++) {
    const start = units ? units.starts[u] : u;
    const end = units ? units.ends[u] : u + 1;
    let total = feature ? 0 : end - start;
    if (feature) for (let i = start; i < end; i++) total += feature[rows ? rows[i] : i];
    totals[u] = total;
  }
  return totals;
}
