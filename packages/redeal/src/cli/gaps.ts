// The reader leaves out rows that lack a value. They go back in their places, empty, for the library to leave out
// again: then its messages count rows as the file does, and a pair loses both of its rows.
import type { Columns } from "@redeal/io";

/** Columns in which some rows are empty. */
export type Gapped = Record<string, Float64Array | (string | null)[]>;

/** The columns with an empty row at each of the rising positions `gaps`. */
export function withGaps(columns: Columns, gaps: readonly number[]): Gapped {
  if (gaps.length === 0) return columns;
  const padded = Object.entries(columns).map(([name, cells]) => {
    const size = cells.length + gaps.length;
    const all = Array.isArray(cells) ? Array(size).fill(null) : new Float64Array(size).fill(Number.NaN);
    for (let row = 0, passed = 0; row < cells.length; row++) {
      while (gaps[passed] <= row + passed) passed++;
      all[row + passed] = cells[row];
    }
    return [name, all];
  });
  return Object.fromEntries(padded);
}

/** Does the same for batches. `gaps` fills as they are read, and is emptied as they pass. */
export async function* batchesWithGaps(batches: AsyncIterable<Columns>, gaps: number[]): AsyncGenerator<Gapped> {
  let start = 0;
  for await (const batch of batches) {
    const [{ length }] = Object.values(batch);
    const later = gaps.findIndex((position, k) => position - k > start + length);
    const own = gaps.splice(0, later < 0 ? gaps.length : later).map((position) => position - start);
    start += length + own.length;
    yield withGaps(batch, own);
  }
}

/** A file's rows, and the position and id, if it has one, of each that was left out. */
export interface Read {
  readonly columns: Columns;
  readonly n: number;
  readonly gaps: ReadonlyMap<number, string | undefined>;
}

/** Does the same for files whose rows are paired, by `id` or else by position. `design` are a pair's own columns. */
export function pairsWithGaps(files: readonly Read[], id: string | undefined, design: readonly string[]): Gapped[] {
  // A row that lacks its id is given one, and an empty partner at the end of each other file.
  const keys = files.map(({ gaps }, k) => [...gaps].map(([at, key]) => (id ? (key ?? `\0${k} ${at}`) : at)));
  const lone = files.map(({ gaps }, k) =>
    [...gaps].flatMap(([, key], i) => (id && key === undefined ? keys[k][i] : [])),
  );
  const lost = new Set<unknown>(keys.flat());
  return files.map(({ columns, n, gaps }, k) => {
    const partners = lone.filter((_, other) => other !== k).flat();
    const positions = [...gaps.keys(), ...partners.map((_, i) => n + gaps.size + i)];
    const padded = withGaps(columns, positions);
    for (const [i, key] of id ? [...keys[k], ...partners].entries() : [])
      padded[id as string][positions[i]] = String(key);
    // The files must agree on a pair's cluster and weight, which one of them has now lost.
    for (const cells of design.flatMap((name) => (name in padded && name !== id ? [padded[name]] : []))) {
      for (let row = 0; row < cells.length; row++) {
        if (lost.has(id ? padded[id][row] : row)) cells[row] = Array.isArray(cells) ? null : Number.NaN;
      }
    }
    return padded;
  });
}
