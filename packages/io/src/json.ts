import { RedealError, show } from "@redeal/core";
import { finder, fold, type Row } from "./cells.js";
import type { Collector } from "./collector.js";
import type { BlockReader } from "./csv.js";
import { Grid } from "./grid.js";
import { type Fields, isRecord, recordsOf } from "./json-layout.js";
import { SAMPLE_ROWS } from "./options.js";
import { checkWidth } from "./select.js";

const DEEPEST = 8;
const SAMPLE_FIELDS = 200_000;

// Python writes NaN and Infinity bare, and JSON.parse would round a long id: both are read as text instead.
const UNSAFE = /[:,[]\s*-?(?:NaN|Infinity|\d{16,})\s*[,}\]]/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:NaN|Infinity|\d[\d.eE+-]*)/g;
const quoteUnsafe = (token: string): string => (/^-?(NaN|Infinity|\d{16,})$/.test(token) ? `"${token}"` : token);

function parse(text: string, line: number): unknown {
  try {
    return JSON.parse(UNSAFE.test(text) ? text.replace(TOKEN, quoteUnsafe) : text);
  } catch (cause) {
    const position = Number(/position (\d+)/.exec(String(cause))?.[1] ?? Number.NaN);
    const above = text.slice(0, position || 0).split("\n");
    const place = Number.isNaN(position) && text.includes("\n") ? "The text" : `Line ${line + above.length - 1}`;
    const near = text.slice(Math.max(0, (position || 0) - 30)).trim();
    const remedy = ["Correct it, or pass ", { option: "format" }, " if this is another format."];
    throw new RedealError("INVALID_FILE", [`${place} is not valid JSON: ${show(near)}. `, remedy], { cause });
  }
}

/** Calls `visit` on each value of a record. A nested one has a dotted name, such as `scores.f1`. */
function eachField(record: Fields, visit: (name: string, value: unknown) => void, prefix = "", depth = 0): void {
  for (const key in record) {
    const value = record[key];
    if (isRecord(value) && depth < DEEPEST) eachField(value, visit, `${prefix}${key}.`, depth + 1);
    else visit(prefix + key, value);
  }
}

/** Turns JSON values into rows: records by their keys, arrays as in a sheet, and bare values as one column. */
class Records {
  private head: [Fields, number][] | undefined = [];
  private fields = 0;
  private grid: Grid | undefined;
  private readonly positions = new Map<string, number>();
  private readonly folded = new Map<string, number>();
  private row: unknown[] = [];

  constructor(private readonly collector: Collector) {}

  add(value: unknown, line: number): void {
    if (Array.isArray(value) && this.head?.length === 0) {
      this.grid ??= new Grid(this.collector);
      this.collector.byHand = false;
      this.grid.add(value, line);
    } else if (this.grid) this.grid.add([value], line);
    else {
      const record = isRecord(value) ? value : { "": value };
      if (!this.head) this.collector.add(this.toRow(record), line);
      else {
        this.head.push([record, line]);
        this.fields += Object.keys(record).length;
        if (this.head.length >= SAMPLE_ROWS || this.fields >= SAMPLE_FIELDS) this.begin(this.head, false);
      }
    }
  }

  end(): void {
    if (this.grid) this.grid.end();
    else if (this.head) this.begin(this.head, true);
  }

  private begin(head: [Fields, number][], whole: boolean): void {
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
    this.head = undefined;
    const rows = head.map(([record]) => this.toRow(record));
    this.collector.begin(names, rows);
    for (const [i, row] of rows.entries()) this.collector.add(row, head[i][1]);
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

/** Reads JSON Lines. */
export class JsonLinesReader implements BlockReader {
  private readonly records: Records;

  constructor(
    collector: Collector,
    public line: number,
  ) {
    this.records = new Records(collector);
  }

  read(text: string, final: boolean): string {
    const lines = text.split("\n");
    const rest = final ? "" : (lines.pop() as string);
    for (const line of lines) {
      const trimmed = line.trim();
      if (trimmed !== "" && !trimmed.startsWith("```")) this.records.add(parse(trimmed, this.line), this.line);
      this.line++;
    }
    if (final) this.records.end();
    return rest;
  }
}

/** Reads one JSON document that begins on `line`. */
export function readJson(text: string, collector: Collector, line: number): void {
  const values = recordsOf(parse(text, line), collector.context);
  collector.context.unit = "record";
  const records = new Records(collector);
  for (const [i, value] of values.entries()) records.add(value, i + 1);
  records.end();
}
