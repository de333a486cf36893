import { finder, type Row } from "./cells.js";
import type { Context, Place } from "./context.js";
import type { Filter } from "./filter.js";
import { readPlain } from "./numbers.js";
import { SAMPLE_CELLS, SAMPLE_ROWS } from "./options.js";
import { filterRequests, findColumns } from "./select.js";

/** Where the rows that pass go. */
interface Sink {
  start(header: readonly string[], sample: readonly Row[]): void;
  keep(row: Row, line: Place, short: boolean): void;
}

/** Filters the rows of a table with a header. It holds back the first that pass, so that only they decide the types. */
export class Sieve {
  private readonly tested: number[];
  private head: [Row, Place, boolean][] | undefined = [];
  /** The columns that may be read, and their sums over every row but the last, kept or not. */
  private readonly summed: number[];
  private readonly sums: Float64Array;
  private last: Row = [];
  private rows = 0;

  constructor(
    private readonly header: readonly string[],
    sample: readonly Row[],
    private readonly filter: Filter,
    private readonly context: Context,
    byHand: boolean,
    private readonly sink: Sink,
  ) {
    const { columns, rest } = context.settings;
    const names = header.map((name, i) => name || `column${i + 1}`);
    this.tested = findColumns(filterRequests(context.settings), names).map(({ index }) => index);
    filter.survey(sample.map((row) => this.tested.map((index) => row[index])));
    const find = finder(names);
    this.summed = !byHand ? [] : rest ? [...names.keys()] : [...new Set(columns.flatMap(({ name }) => find(name)))];
    this.sums = new Float64Array(header.length);
  }

  /** Whether the filter rules a row out. */
  rejects(row: Row): boolean {
    return this.filter.rejects(this.tested.map((index) => row[index]));
  }

  /** Takes the next row. A `short` one lacks some cells. */
  add(row: Row, line: Place, short: boolean): void {
    for (const index of this.summed) this.sums[index] += this.valueOf(this.last[index]) || 0;
    this.last = row;
    this.rows++;
    const cells = this.tested.map((index) => row[index]);
    if (!this.filter.keeps(cells, line)) return;
    if (!this.head) this.sink.keep(row, line, short);
    else if (this.head.push([row, line, short]) >= Math.min(SAMPLE_ROWS, SAMPLE_CELLS / row.length)) this.flush();
  }

  /** Passes on the rows that are held. */
  flush(): void {
    const { head } = this;
    if (!head?.length) return;
    this.head = undefined;
    this.sink.start(
      this.header,
      head.map(([row]) => row),
    );
    for (const held of head) this.sink.keep(...held);
  }

  /** Whether `row` ends the file with the sum of a column, the rows that were filtered out included. */
  endsInSum(row: Row, index: number): boolean {
    const sum = this.sums[index];
    return row === this.last && this.rows > 5 && sum > 1 && Math.abs(this.valueOf(row[index]) - sum) <= 1e-12 * sum;
  }

  private valueOf(cell: unknown): number {
    return typeof cell === "string" ? readPlain(cell, this.context.delimiter === ";" ? 44 : 46) : Number(cell);
  }
}
