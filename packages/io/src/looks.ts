import { isFilled, type Row, textOf } from "./cells.js";
import { ID_NAME } from "./pooling.js";

/** With fewer values than this, counting up may be chance. */
const LEAST_IDS = 5;
const MOST_GROUPS = 20;

/** What a column seems to be for, by its name and its first rows. It only guides a default choice. */
export function looksOf(name: string, sample: readonly Row[], index: number): "ids" | "groups" | undefined {
  if (ID_NAME.test(name) || ID_NAME.test(name.toLowerCase())) return "ids";
  const cells = sample.flatMap((row) => (isFilled(row[index]) ? textOf(row[index]) : []));
  const distinct = [...new Set(cells)];
  if (distinct.length > 1 && distinct.length <= Math.min(MOST_GROUPS, cells.length / 2)) return "groups";
  if (distinct.length < LEAST_IDS) return undefined;
  const countsUp = distinct.every((cell, i) => Number(cell) === Math.round(Number(distinct[0])) + i);
  return countsUp || distinct.every((cell) => /^\p{L}/u.test(cell)) ? "ids" : undefined;
}
