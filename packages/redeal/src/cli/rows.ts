// The library counts the rows that it was given. After --where or --explode, those are not the file's.
import type { ReadSummary } from "@redeal/io";

const finders: NonNullable<ReadSummary["placeOf"]>[] = [];

/** Remembers where the rows of a file came from. */
export function noteRows({ placeOf }: ReadSummary): void {
  if (placeOf) finders.push(placeOf);
}

/** A row of the library's, as the user can find it. A message does not say which of several files it means. */
export function rowWords(row: number): string {
  if (finders.length === 0) return `data row ${row + 1}`;
  const [place, ...others] = new Set(finders.flatMap((placeOf) => placeOf(row) ?? []));
  return place !== undefined && others.length === 0 ? place : `row ${row + 1} of those that were selected`;
}
