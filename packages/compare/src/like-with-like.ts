import { labelsOf, RedealError, type Sampler, type Scheme, show, strataOf } from "@redeal/core";
import { eachRow, unitLabel } from "@redeal/core/engine";
import type { Groups } from "./groups.js";
import { KEY } from "./keys.js";
import { GROUP, stack, unstack } from "./tables.js";

function strataOfRows({ sample }: Sampler): Int32Array {
  const [bounds, strata] = [strataOf(sample), new Int32Array(sample.table.n)];
  let h = 0;
  eachRow(sample, (row, unit) => {
    while (unit >= bounds[h + 1]) h++;
    strata[row] = h;
  });
  return strata;
}

/**
 * Independent groups whose mix of strata differs, weighted so that each has the mix of them all. A difference then cannot
 * come from the mix. Sampling weights already say what the mix is, and strata that no two groups share have none.
 *
 * @see Cochran (1968), "The effectiveness of adjustment by subclassification in removing bias in observational studies",
 * *Biometrics* 24, 295–313.
 */
export function likeWithLike(design: Groups, scheme: Scheme): Groups {
  const { groups, columns, paired, items } = design;
  if (paired || items || !scheme.columns?.length || groups[0].table.weights) return design;
  const table = stack(groups);
  const sampler = scheme.fit(table, columns);
  const bounds = strataOf(sampler.sample);
  if (bounds.length < 3) return design;
  const [strata, { codes }] = [strataOfRows(sampler), labelsOf(table, GROUP)];
  // The mix is that within each key.
  const keys = table.columns.has(KEY) ? labelsOf(table, KEY).codes : new Int32Array(table.n);
  const [cells, sizes] = [new Map<number, Float64Array>(), new Map<number, Float64Array>()];
  const tally = (counts: Map<number, Float64Array>, at: number): Float64Array =>
    counts.get(at) ?? (counts.set(at, new Float64Array(groups.length + 1)).get(at) as Float64Array);
  const cellOf = (row: number): Float64Array => tally(cells, keys[row] * bounds.length + strata[row]);
  for (let row = 0; row < table.n; row++) {
    for (const counts of [cellOf(row), tally(sizes, keys[row])]) {
      counts[codes[row]]++;
      counts[groups.length]++;
    }
  }
  if ([...cells.values()].every((counts) => counts.indexOf(counts[groups.length]) < groups.length)) return design;
  const weights = Float64Array.from(codes, (g, row) => {
    const [cell, size] = [cellOf(row), tally(sizes, keys[row])];
    if (!cell.includes(0)) return (cell[groups.length] * size[g]) / (size[groups.length] * cell[g]);
    throw new RedealError("UNMATCHED_STRATUM", [
      [`${show(groups[cell.indexOf(0)].name)} has no rows in the stratum of `, unitLabel(sampler, bounds[strata[row]])],
      ", so there is nothing like it to compare with. Merge that stratum with another, or leave it out.",
    ]);
  });
  return weights.every((weight) => weight === 1)
    ? design
    : { ...design, groups: unstack({ ...table, weights }, groups) };
}
