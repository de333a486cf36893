import { RedealError, show } from "@redeal/core";
import { cellsOf, type Source, sourceOf, VALUE } from "@redeal/core/engine";

/** Rows in a part. Parts are cut by row number, so nothing depends on the batches that the rows came in. */
const PART_ROWS = 16_384;

const isList = (value: unknown): boolean => Array.isArray(value) || ArrayBuffer.isView(value);

/** Whether an object holds many rows: an array, an Arrow batch, a table or an object of columns. */
function isBatch(item: object): boolean {
  const fields = item as Record<string, unknown>;
  if (isList(item) || typeof fields.getChild === "function" || (fields.columns ?? item) instanceof Map) return true;
  let lists = 0;
  for (const name in fields) {
    if (!isList(fields[name])) return false;
    lists++;
  }
  return lists > 0;
}

/** Gathers a stream's rows and batches into parts of one size. */
export class Parts {
  /** The rows before those that are held. */
  start = 0;
  #held = 0;
  #columns = new Map<string, unknown[]>();
  #settled = false;

  get full(): boolean {
    return this.#held === PART_ROWS;
  }

  /** The rows that are held. Valid until {@link next}. */
  get source(): Source {
    const cells = (name: string): unknown[] => {
      const column = this.#columns.get(name) as unknown[];
      column.length = this.#held;
      return column;
    };
    return { names: [...this.#columns.keys()], cells };
  }

  get empty(): boolean {
    return this.#held === 0;
  }

  /** Lets go of the rows that are held, and keeps only the columns `names` from now on. */
  next(names: readonly string[]): void {
    this.start += this.#held;
    this.#held = 0;
    this.#columns = new Map(names.map((name) => [name, []]));
    this.#settled = true;
  }

  /** Adds an item if it is one row, and returns whether it was. */
  addRow(item: unknown): boolean {
    if (typeof item !== "object" || item === null || item instanceof Date) this.#set(VALUE, item);
    else if (isBatch(item)) return false;
    else for (const name in item) this.#set(name, (item as Record<string, unknown>)[name]);
    this.#held++;
    return true;
  }

  /** Adds a batch, and pauses each time that a part is full. */
  *addBatch(batch: object): Generator<void> {
    if (batch.constructor?.name === "Buffer") {
      throw new RedealError("INVALID_DATA", "The stream holds bytes. Parse them into numbers or rows first.");
    }
    if (isList(batch) && (batch as unknown[]).length === 0) return;
    const source = sourceOf(batch);
    const used = source.names.filter((name) => this.#column(name));
    const names = used.length > 0 ? used : source.names.slice(0, 1);
    const columns = names.map((name) => cellsOf(source.cells(name)));
    const rows = columns[0]?.length ?? (batch as unknown[]).length;
    const odd = columns.findIndex(({ length }) => length !== rows);
    if (odd >= 0) {
      throw new RedealError(
        "UNEQUAL_COLUMNS",
        `In the batch at index ${this.start + this.#held}, column ${show(names[odd])} has ${columns[odd].length} ` +
          `values, but ${show(names[0])} has ${rows}. Columns are read as rows and need one length.`,
      );
    }
    for (let done = 0; done < rows; ) {
      const count = Math.min(rows - done, PART_ROWS - this.#held);
      for (const [j, cells] of columns.entries()) {
        const column = this.#column(names[j]);
        if (column) for (let i = 0, at = this.#held; i < count; i++) column[at + i] = cells[done + i];
      }
      done += count;
      this.#held += count;
      if (this.full) yield;
    }
  }

  /** Until the first part is read, any column may turn out to be needed. */
  #column(name: string): unknown[] | undefined {
    if (!this.#settled && !this.#columns.has(name)) this.#columns.set(name, []);
    return this.#columns.get(name);
  }

  #set(name: string, cell: unknown): void {
    const column = this.#column(name);
    if (column) column[this.#held] = cell;
  }
}
