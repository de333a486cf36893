import { type Diagnostic, diagnostic, RedealError, show, type Text } from "@redeal/core";
import type { Mark } from "./numbers.js";
import type { Settings } from "./options.js";

/** Columns by name, in an object with no prototype. */
export type Columns = Record<string, Float64Array | string[]>;

/** A line, row or record, from 1, or an item of a list in one. */
export type Place = number | { toString(): string };

/** What a read found, apart from the values. */
export interface ReadSummary {
  /** The keys of the columns: those asked for, in order, and then the rest in the file's order. */
  names: string[];
  /** The format that was given or detected. Delimited text of any kind is detected as `csv`. */
  format: NonNullable<Settings["format"]>;
  /** Rows kept. */
  n: number;
  /** Rows dropped for a missing value. */
  dropped: number;
  /** What was left out or interpreted, for the user to see. */
  diagnostics: Diagnostic[];
  /**
   * With `where`, `explode` or `path`: where in the file a row was, such as `line 12`. `position` counts as that of
   * `onDrop` does. A read in batches knows only the rows of its latest batch.
   */
  placeOf?: (position: number) => string | undefined;
}

/** The columns of a file, and what the read found. */
export interface FileTable<Read = Columns> extends ReadSummary {
  /** Numbers or labels, keyed by the names asked for. */
  columns: Read;
}

/** What the stages of one read share. */
export class Context {
  readonly summary: ReadSummary = { names: [], format: "csv", n: 0, dropped: 0, diagnostics: [] };
  /** What a position in this file is called. */
  unit: "line" | "row" | "record" = "line";
  delimiter: string | undefined;
  /** The column that the file itself says holds row names. */
  index: string | undefined;
  /** The decimal marks that cells anywhere in the file have proved. */
  readonly marks = new Set<Mark>();

  /** A sentence on how to reach a field, or any numbers, that the file holds outside its columns. */
  advise: (wanted?: string) => Text = () => "";

  constructor(readonly settings: Settings) {}

  /** Adds a diagnostic, once for each code: their number must not grow with the rows. */
  note(code: string, message: Text): void {
    const { diagnostics } = this.summary;
    if (!diagnostics.some((found) => found.code === code)) diagnostics.push(diagnostic(code, message));
  }

  /** The start of a sentence about a position: "Line 7". */
  at(line: Place): string {
    return `${this.unit[0].toUpperCase()}${this.unit.slice(1)} ${line}`;
  }

  /** An error about one cell. */
  badCell(code: string, line: Place, column: string, text: string, problem: Text): RedealError {
    return new RedealError(code, [`${this.at(line)}, column ${show(column)}: ${show(text)} `, problem]);
  }
}

/** A cell to quote in a later message. */
export interface Seen {
  text: string;
  line: Place;
}

/** Builds one column of the result. */
export interface ColumnBuilder {
  /** Whether the cell is missing. Called on every column of a row before any `add`. */
  lacks(cell: unknown): boolean;
  /** Appends the cell that `lacks` saw last. */
  add(cell: unknown, line: Place): void;
  /** Removes and returns the first `count` values. */
  take(count: number): Float64Array | string[];
}
