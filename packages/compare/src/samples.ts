import { type Sample, strataOf, type Table, unitCount } from "@redeal/core";
import { append } from "./tables.js";

/** 0, 1, … up to `length`. */
export function counting(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** `first`, and then `second` with `shift` added. */
function appendShifted(first: Int32Array, second: Int32Array, shift: number): Int32Array {
  const out = append(first, second, new Int32Array(first.length + second.length));
  for (let i = first.length; i < out.length; i++) out[i] += shift;
  return out;
}

/** Units that lie end to end, from their boundaries. */
export function unitsBetween(bounds: Int32Array): NonNullable<Sample["units"]> {
  return { starts: bounds.subarray(0, -1), ends: bounds.subarray(1) };
}

function unitsOf(sample: Sample): NonNullable<Sample["units"]> {
  return sample.units ?? unitsBetween(counting(unitCount(sample) + 1));
}

/** Samples of two tables as one of `table`, which stacks them. No unit or stratum holds rows of both. */
export function concatenate(a: Sample, b: Sample, table: Table): Sample {
  const positions = a.rows?.length ?? a.table.n;
  const units = a.units || b.units ? [unitsOf(a), unitsOf(b)] : undefined;
  return {
    table,
    rows:
      a.rows || b.rows
        ? appendShifted(a.rows ?? counting(a.table.n), b.rows ?? counting(b.table.n), a.table.n)
        : undefined,
    units: units && {
      starts: appendShifted(units[0].starts, units[1].starts, positions),
      ends: appendShifted(units[0].ends, units[1].ends, positions),
    },
    strata: appendShifted(strataOf(a), strataOf(b).subarray(1), unitCount(a)),
  };
}

/** Calls `visit` with each table row of unit `u`, in order. */
export function eachRow({ rows, units }: Sample, u: number, visit: (row: number) => void): void {
  const end = units ? units.ends[u] : u + 1;
  for (let i = units ? units.starts[u] : u; i < end; i++) visit(rows ? rows[i] : i);
}

/** The part of a sample that lies in `table`, whose rows are those from `start` on. Empty units and strata go. */
export function partOf(sample: Sample, table: Table, start: number): Sample {
  const [rows, bounds, strata, weights]: number[][] = [[], [0], [0], []];
  const keep = (row: number): void => {
    if (row >= start && row < start + table.n) rows.push(row - start);
  };
  const layers = strataOf(sample);
  for (let h = 0; h + 1 < layers.length; h++) {
    for (let u = layers[h]; u < layers[h + 1]; u++) {
      eachRow(sample, u, keep);
      if (rows.length === bounds[bounds.length - 1]) continue;
      bounds.push(rows.length);
      if (sample.weights) weights.push(sample.weights[u]);
    }
    if (bounds.length - 1 > strata[strata.length - 1]) strata.push(bounds.length - 1);
  }
  return {
    table,
    rows: Int32Array.from(rows),
    units: sample.units && unitsBetween(Int32Array.from(bounds)),
    strata: Int32Array.from(strata),
    weights: sample.weights && Float64Array.from(weights),
  };
}

/** Stands for a unit or stratum with rows both before `split` and from it on. */
export const BOTH = 3;

/** For each unit: 1 if its rows lie before `split`, 2 if they lie from it on, and otherwise {@link BOTH}. */
export function sidesOf(sample: Sample, split: number): Uint8Array {
  const sides = new Uint8Array(unitCount(sample));
  let u = 0;
  const mark = (row: number): void => {
    sides[u] |= row < split ? 1 : 2;
  };
  for (; u < sides.length; u++) eachRow(sample, u, mark);
  return sides;
}

/** Whether no stratum holds rows of both sides. */
export function strataSeparate(sample: Sample, sides: Uint8Array): boolean {
  const strata = strataOf(sample);
  return strata.subarray(1).every((end, h) => sides.subarray(strata[h], end).reduce((a, b) => a | b, 0) !== BOTH);
}
