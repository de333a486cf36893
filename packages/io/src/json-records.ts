import type { RedealError } from "@redeal/core";
import { finder, fold, type Row } from "./cells.js";
import type { Collector } from "./collector.js";
import type { Place } from "./context.js";
import { Exploder, Item } from "./explode.js";
import { Grid } from "./grid.js";
import { inDocument, inRecords } from "./json-advice.js";
import { eachField, type Fields, isRecord } from "./json-fields.js";
import { badPath, follow } from "./json-path.js";
import { SAMPLE_CELLS, SAMPLE_ROWS } from "./options.js";
import { RecordFilter } from "./record-filter.js";
import { DROP } from "./remedies.js";
import { checkWidth } from "./select.js";

/** Records, as they were written, that are kept for advice. */
const EXAMPLES = 30;

/** Turns JSON values into rows: records by their keys, arrays as in a sheet, and bare values as one column. */
export class Records {
  private head: [Fields, Place][] | undefined = [];
  private fields = 0;
  private grid: Grid | undefined;
  private readonly positions = new Map<string, number>();
  private readonly folded = new Map<string, number>();
  private row: unknown[] = [];

  private readonly exploder: Exploder | undefined;
  private readonly filter: RecordFilter | undefined;
  private readonly examples: Fields[] = [];
  /** The error for the first line that lacked the path, until one has it. */
  private pathless: RedealError | undefined | null;
  /** How many records have been added, and how many of them have given a row, of which the last was `lastUsed`. */
  private added = 0;
  private used = 0;
  private lastUsed = 0;

  /** `document` is where to look for a field that the records lack. */
  constructor(
    private readonly collector: Collector,
    document?: unknown,
  ) {
    const { context, filter } = collector;
    if (context.settings.explode.length > 0) this.exploder = new Exploder(context, (...row) => this.keep(...row));
    if (filter) this.filter = new RecordFilter(filter, context);
    context.advise = (wanted) => {
      const outer = isRecord(document) && !this.exploder ? inDocument(document, wanted) : "";
      // Where the whole document was taken for one record, its lists are the better offer.
      if (outer && this.examples[0] === document) return outer;
      const near = (this.head ?? []).map(([record]) => record);
      return inRecords(near.length > 0 ? near : this.examples, wanted) ?? (this.isTable() ? "" : outer);
    };
  }

  /** Takes a line of JSON Lines, in which the records lie at the path. */
  addLine(root: unknown, line: number): void {
    const { context } = this.collector;
    const { path, missing } = context.settings;
    if (path === undefined) {
      this.add(root, line);
      return;
    }
    const { value, left } = follow(root, path);
    if (left.length > 0) {
      if (missing !== "drop" && !this.filter) {
        throw badPath(root, path, context.at(line), line > 1 ? [" To leave out such lines, pass ", DROP, "."] : "");
      }
      if (this.pathless === undefined) this.pathless = badPath(root, path, context.at(line));
    } else this.pathless = null;
    // A line with nothing there is a row that lacks its values, so that it is not lost unseen.
    if (left.length > 0 || value === null || (Array.isArray(value) && value.length === 0)) this.addRecord({}, line);
    else if (!Array.isArray(value)) this.addRecord(value, line);
    else for (const [i, item] of value.entries()) this.addRecord(item, new Item(line, path, i));
  }

  /** Takes a record, a row of a sheet or a bare value. */
  add(value: unknown, line: number): void {
    if (Array.isArray(value) && this.added === 0) {
      this.grid ??= new Grid(this.collector);
      this.collector.byHand = false;
      this.grid.add(value, line);
    } else if (this.grid) this.grid.add([value], line);
    else this.addRecord(value, line);
  }

  /** The file has ended. */
  end(): void {
    const { context } = this.collector;
    if (this.pathless) throw this.pathless;
    if (this.added > 0 || this.grid) this.exploder?.check();
    this.filter?.check();
    if (this.grid) this.grid.end();
    else if (this.head) {
      if (this.head.length === 0) this.collector.filter?.finish();
      this.begin(this.head, true);
    }
    const grouped = context.settings.columns.some(({ type }) => type === "label" || type === "id");
    if (this.exploder && !grouped && this.used > 1 && context.summary.n > this.used) {
      context.note("LISTS_POOLED", [
        `The items of ${this.used} records' lists are read as one sample of independent rows. If the records differ, `,
        ["group by a field of theirs, or pass it to ", { option: "cluster" }, " or ", { option: "where" }, "."],
      ]);
    }
  }

  /** Whether the records have several fields, and so are not just some list that stood beside the real ones. */
  private isTable(): boolean {
    return this.added > 1 && Object.keys(this.examples[0]).length > 1;
  }

  private addRecord(value: unknown, line: Place): void {
    const record = isRecord(value) ? value : { "": value };
    if (this.added++ < EXAMPLES) this.examples.push(record);
    if (this.exploder) this.exploder.add(record, line);
    else this.keep(record, line);
  }

  /** The filter comes first, so that only the records that pass it decide the columns and their types. */
  private keep(record: Fields, line: Place): void {
    if (this.filter?.keeps(record, line) === false) return;
    if (this.lastUsed !== this.added) this.used++;
    this.lastUsed = this.added;
    if (!this.head) this.collector.keep(this.toRow(record), line);
    else {
      this.head.push([record, line]);
      this.fields += Object.keys(record).length;
      if (this.head.length >= SAMPLE_ROWS || this.fields >= SAMPLE_CELLS) this.begin(this.head, false);
    }
  }

  private begin(head: [Fields, Place][], whole: boolean): void {
    const names: string[] = [];
    // Spellings of a key are one column, unless some record holds both.
    for (const [record] of head) {
      const used = new Set<number>();
      eachField(record, (name) => {
        let position = this.positions.get(name) ?? this.folded.get(fold(name));
        if (position === undefined || used.has(position)) position = this.addColumn(names, name);
        this.positions.set(name, position);
        used.add(position);
      });
    }
    // Where rows may lack a value, a key may first appear far down the file.
    const { columns, missing } = this.collector.context.settings;
    const find = finder(names);
    for (const { name, optional } of !whole && missing === "drop" ? columns : []) {
      if (!optional && find(name).length === 0) this.addColumn(names, name);
    }
    const rows = head.map(([record]) => this.toRow(record));
    this.collector.start(names, rows);
    this.head = undefined;
    for (const [i, row] of rows.entries()) this.collector.keep(row, head[i][1]);
  }

  private addColumn(names: string[], name: string): number {
    checkWidth(names.push(name));
    if (!this.folded.has(fold(name))) this.folded.set(fold(name), names.length - 1);
    this.positions.set(name, names.length - 1);
    return names.length - 1;
  }

  private readonly place = (name: string, value: unknown): void => {
    const position = this.positions.get(name) ?? this.folded.get(fold(name));
    if (position !== undefined) this.row[position] ??= value;
  };

  private toRow(record: Fields): Row {
    this.row = [];
    eachField(record, this.place);
    return this.row;
  }
}
