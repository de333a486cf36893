import { labelsOf, type Sample, type Table, unitCount } from "@redeal/core";
import { soleUnitOfRows } from "@redeal/core/engine";

/** A division of the rows: each has a code below `count`. A level may be empty. */
export interface Factor {
  readonly codes: Int32Array;
  readonly count: number;
}

/** A column as a factor of the levels that occur in it. Numbers are labels. */
export function factorOf(table: Table, name: string): Factor {
  const { codes, levels } = labelsOf(table, name);
  const seen = new Int32Array(levels.length);
  for (let i = 0; i < codes.length; i++) seen[codes[i]] = 1;
  let count = 0;
  for (let level = 0; level < seen.length; level++) if (seen[level]) seen[level] = count++;
  return { codes: count === levels.length ? codes : codes.map((code) => seen[code]), count };
}

/** Whether each level of `inner` lies within one level of `outer`. */
export function isNested({ codes, count }: Factor, { codes: homes }: Factor): boolean {
  const home = new Int32Array(count).fill(-1);
  for (let i = 0; i < codes.length; i++) {
    if (home[codes[i]] < 0) home[codes[i]] = homes[i];
    else if (home[codes[i]] !== homes[i]) return false;
  }
  return true;
}

/** The named factors, most levels first. One that another divides further, as firms do an industry, adds nothing. */
export function factorsOf(table: Table, names: readonly string[]): Factor[] {
  const all = names.map((name) => factorOf(table, name)).sort((a, b) => b.count - a.count);
  return all.filter((factor, f) => !all.slice(0, f).some((finer) => isNested(finer, factor)));
}

/** The unit that each row is in, if each is in just one. */
export function ownersOf(sample: Sample): Factor | undefined {
  const codes = soleUnitOfRows(sample);
  return codes ? { codes, count: unitCount(sample) } : undefined;
}

/** Sets `out` to each level's total of `weights`, each times its entry of any `values`. */
export function totalsOf(
  { codes, count }: Factor,
  weights: Float64Array,
  values?: Float64Array,
  out: Float64Array = new Float64Array(count),
): Float64Array {
  out.fill(0);
  if (values) for (let i = 0; i < codes.length; i++) out[codes[i]] += weights[i] * values[i];
  else for (let i = 0; i < codes.length; i++) out[codes[i]] += weights[i];
  return out;
}
