import { list } from "@redeal/core";
import { isMissing, kindOf, type Row, textOf } from "./cells.js";
import type { Codes } from "./codes.js";
import type { Context, Place } from "./context.js";

/** Whether the map has a value for some cell of a column. */
export const isMapped = (sample: readonly Row[], index: number, codes: Codes | undefined): boolean =>
  codes !== undefined && sample.some((row) => codes.has(textOf(row[index]).normalize()));

/** Recodes the text in one column. */
export class Recoder {
  /** Whether the map has applied to any cell. */
  used: boolean;

  constructor(
    private readonly name: string,
    private readonly codes: Codes,
    private readonly context: Context,
    private readonly sample: readonly Row[],
    private readonly index: number,
  ) {
    this.used = isMapped(sample, index, codes);
  }

  /** What a cell stands for, or else the cell. */
  peek(cell: unknown): unknown {
    return typeof cell === "number" ? cell : (this.codes.get(textOf(cell).normalize()) ?? cell);
  }

  /** The same, but text that the map lacks is refused. */
  read(cell: unknown, line: Place): unknown {
    const value = this.peek(cell);
    if (!Object.is(value, cell)) this.used = true;
    else if (this.isUnmapped(cell)) {
      const cells = [cell, ...this.sample.map((row) => row[this.index])].filter((other) => this.isUnmapped(other));
      const lacking = list([...new Set(cells.map(textOf))]);
      const problem = [
        "is not in ",
        { option: "map" },
        `, which has ${list([...this.codes.keys()])}. Add a value for ${lacking}.`,
      ];
      throw this.context.badCell("UNMAPPED_VALUE", line, this.name, textOf(cell), problem);
    }
    return value;
  }

  /** Beside codes of the user's own, N is not taken for "no", nor None for a gap. */
  private isUnmapped(cell: unknown): boolean {
    if (typeof cell !== "string" || this.codes.has(textOf(cell).normalize())) return false;
    const { na } = this.context.settings;
    const kind = kindOf(cell, na);
    if (kind === "missing") return this.used && !isMissing(textOf(cell), false, na);
    return kind === "word" || (this.used && kind !== "number");
  }
}
