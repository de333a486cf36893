import { RedealError } from "@redeal/core";
import { commonest, kindOf } from "./cells.js";
import { type Collector, checkCell } from "./collector.js";
import { findDelimiter, splitList, splitRows } from "./delimiter.js";
import { Grid } from "./grid.js";
import { LIMITS } from "./options.js";
import { SKIP } from "./remedies.js";

const NO_QUOTES = { option: "quotes", value: false };

/** Reads blocks of text whose lines end in "\n". */
export interface BlockReader {
  /** The number of the first line that has not been read. */
  readonly line: number;
  /** Reads the complete rows of `text` (all of it if `final`), and returns what is left. */
  read(text: string, final: boolean): string;
}

function lineBreaks(row: string[]): number {
  let count = 0;
  for (const cell of row) {
    for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) count++;
  }
  return count;
}

/** Whether the lines of a row would each be a row of `width` cells, were its quotes ordinary text. */
function holdsRows(row: string[], delimiter: string, width: number): boolean {
  const lines = row
    .join(delimiter)
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split(delimiter));
  const even = lines.filter(({ length }) => length === width);
  if (width < 2 || even.length < Math.max(2, 0.9 * lines.length)) return false;
  // Rows have their numbers one above the other, and the lines of a single row do not.
  const numbers = even[0].map((_, j) => even.filter((cells) => kindOf(cells[j]) === "number").length);
  return numbers.every((count) => count === 0) || numbers.some((count) => 2 * count > even.length);
}

/** Reads delimited text, or a bare list of numbers. */
export class CsvReader implements BlockReader {
  private readonly grid: Grid;
  /** The usual number of cells in a row, once a line break in a cell has made it matter. */
  private width: number | undefined;

  constructor(
    private readonly collector: Collector,
    public line: number,
  ) {
    this.grid = new Grid(collector);
  }

  read(block: string, final: boolean): string {
    const { context } = this.collector;
    const { settings } = context;
    let text = block;
    if (context.delimiter === undefined) {
      const list = final ? splitList(text, settings) : undefined;
      if (list) return this.readList(list);
      // Excel's way to declare the delimiter.
      const declared = /^"?sep=([^"\n])"?[,;\t]*\n/i.exec(text);
      if (declared) [text, this.line] = [text.slice(declared[0].length), this.line + 1];
      const known = settings.delimiter ?? declared?.[1] ?? (settings.format === "tsv" ? "\t" : undefined);
      context.delimiter = known ?? findDelimiter(text, settings);
    }
    const { rows, badQuote, rest } = splitRows(final ? `${text}\n` : text, context.delimiter, final, settings.quotes);
    const quoted = text.includes('"');
    const long = text.length > LIMITS.cellLength;
    for (let i = 0; i < rows.length; i++) {
      if (i === badQuote) throw this.badQuote();
      if (long) for (const cell of rows[i]) checkCell(cell, this.line, context);
      const breaks = quoted ? lineBreaks(rows[i]) : 0;
      if (breaks > 0 && !settings.quotes) {
        this.width ??= commonest(rows.map(({ length }) => length).filter((length) => length > 1)) ?? 1;
        if (holdsRows(rows[i], context.delimiter, this.width)) throw this.strayQuotes(breaks);
      }
      this.grid.add(rows[i], this.line);
      this.line += 1 + breaks;
    }
    if (final) this.grid.end();
    return rest;
  }

  private readList(values: string[]): string {
    const { collector } = this;
    collector.byHand = false;
    collector.begin([""], [[values[0]]]);
    for (const value of values) collector.add([value], this.line);
    return "";
  }

  private badQuote(): RedealError {
    return new RedealError("INVALID_FILE", [
      `Line ${this.line} has a quote that is not closed at the end of its cell. `,
      ["If quotes are ordinary text in this file, pass ", NO_QUOTES, ". "],
      ['Otherwise close it, and write a quote inside a cell as "". If the line is a title, pass ', SKIP, "."],
    ]);
  }

  private strayQuotes(breaks: number): RedealError {
    return new RedealError("AMBIGUOUS_QUOTES", [
      `Quotes make one row of lines ${this.line} to ${this.line + breaks}, which look like rows of their own. `,
      ["Pass ", NO_QUOTES, " if quotes are ordinary text in this file, "],
      ["or ", { option: "quotes", value: true }, " if they enclose cells."],
    ]);
  }
}
