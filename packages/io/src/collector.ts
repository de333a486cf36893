import { list, RedealError, show } from "@redeal/core";
import { columnKind, isMissing, kindOf, type Row, textOf } from "./cells.js";
import { ClassColumn, Classes } from "./class-column.js";
import type { ColumnBuilder, Columns, Context, Place } from "./context.js";
import { Filter } from "./filter.js";
import { CategoryColumn, idOf, LabelColumn } from "./label-column.js";
import { NumberColumn, type Remedy } from "./number-column.js";
import { isDoubtful, readPlain, readWritten } from "./numbers.js";
import { checkLimit, LIMITS } from "./options.js";
import { Places } from "./places.js";
import { Pooling } from "./pooling.js";
import { isMapped, Recoder } from "./recode.js";
import { CHOOSE_TOTALS, DROP, FILL_OR_DROP, IF_CATEGORIES } from "./remedies.js";
import { type Selected, selectColumns } from "./select.js";
import { Sieve } from "./sieve.js";

/** Rows that a read in batches holds back while it waits for a cell that shows the decimal mark. */
const LONGEST_WAIT = 1_000_000;
/** Cells, in any column, that are always searched for a decimal mark. */
const SURVEYED = 5000;

const MARGIN = /^((Grand )?Total|All|Average|Mean)$/;

/** Throws `TOO_LARGE` for an oversized cell. */
export function checkCell(cell: unknown, line: Place, context: Context): void {
  if (typeof cell !== "string" || cell.length <= LIMITS.cellLength) return;
  const subject = `A cell in ${context.unit} ${line}`;
  checkLimit(cell.length, LIMITS.cellLength, subject, "characters", "Shorten it, or close its quotes.");
}

/** What to do about text in a column that was asked for as numbers. If it is all text, no one cell is at fault. */
function remedyForText(header: readonly string[], sample: readonly Row[], index: number, context: Context): Remedy {
  const { na } = context.settings;
  const filled = sample.map((row) => row[index]).filter((cell) => kindOf(cell, na) !== "missing");
  if (filled.length > 0 && filled.every(Array.isArray) && context.summary.format.startsWith("json")) {
    const explode = { option: "explode", value: header[index] };
    return {
      column: [
        "The column holds lists.",
        context.advise(header[index]) || context.advise() || [" Pass ", explode, "."],
      ],
    };
  }
  const kinds = filled.map((cell) => kindOf(cell, na));
  if (!kinds.every((kind) => kind === "word" || (kind === "letter" && kinds.includes("word")))) {
    return { cell: ["Correct the cell, or empty it and pass ", DROP, "."] };
  }
  const numeric = header.filter((name, j) => name && j !== index && !/word|missing/.test(columnKind(sample, j, na)));
  const others = numeric.length > 0 ? `, or choose from ${list(numeric)}` : "";
  const texts = [...new Set(filled.map(textOf))];
  const codes = texts.length <= 6 && texts.length < filled.length;
  const map = codes ? [` To give ${list(texts)} a number each, pass `, { option: "map" }, "."] : context.advise();
  return { column: [`The column holds text. Write it as numbers${others}.`, map] };
}

/** Keeps the chosen columns of the rows that it is given. Every format ends here. */
export class Collector {
  /** Whether the rows come from a sheet or a CSV file, which may end in a total with no label. */
  byHand = false;
  readonly filter: Filter | undefined;
  private sieve: Sieve | undefined;
  private readonly places: Places | undefined;
  private pooling: Pooling | undefined;
  private recoders: (Recoder | undefined)[] = [];
  /** The chosen cells of the current row. */
  private readonly cells: unknown[] = [];
  private selected: Selected[] = [];
  /** An inferred column has no builder until its first value. */
  private builders: (ColumnBuilder | undefined)[] = [];
  private readonly numbers: NumberColumn[] = [];
  /** Positions of the other columns, which may show the decimal mark too. */
  private unused: number[] = [];
  private sample: readonly Row[] = [];
  private held = 0;
  private surveyed = 0;
  private lastRow: Row = [];
  private lastLine: Place = 0;

  constructor(readonly context: Context) {
    const { where, explode, path } = context.settings;
    if (where.length > 0) this.filter = new Filter(context);
    if (where.length + explode.length === 0 && path === undefined) return;
    const places = new Places();
    this.places = places;
    context.summary.placeOf = (position) => {
      const place = places.at(position);
      return place === undefined ? undefined : `${context.unit} ${place}`;
    };
  }

  /** Refuses the options that only JSON has a use for. */
  checkFlat(): void {
    const { settings, summary } = this.context;
    if (settings.path === undefined && settings.explode.length === 0) return;
    const option = settings.path === undefined ? "explode" : "path";
    throw new RedealError("INVALID_OPTION", [
      { option },
      ` is for JSON and JSON Lines, but this is ${summary.format}.`,
    ]);
  }

  /** Begins a table. The rows of `sample` are only looked at: they are added like any others. */
  begin(header: readonly string[], sample: readonly Row[]): void {
    if (!this.filter || sample.length === 0) this.start(header, sample);
    else this.sieve = new Sieve(header, sample, this.filter, this.context, this.byHand, this);
  }

  /** Takes the next row of the table. A `short` one lacks some cells, and is dropped. */
  add(row: Row, line: Place, short = false): void {
    if (this.sieve) this.sieve.add(row, line, short);
    else this.keep(row, line, short);
  }

  /** Whether the filter rules a row out. */
  rejects(row: Row): boolean {
    return this.sieve?.rejects(row) ?? false;
  }

  /** Takes in the rows that the filter still holds back. */
  flush(): void {
    this.sieve?.flush();
  }

  /** Chooses the columns, given the first rows that passed the filter. */
  start(header: readonly string[], sample: readonly Row[]): void {
    if (sample.length === 0) throw this.empty();
    this.selected = selectColumns(header, sample, this.context);
    const used = new Set(this.selected.map(({ index }) => index));
    this.unused = [...header.keys()].filter((index) => !used.has(index));
    this.sample = sample;
    this.context.summary.names = this.selected.map(({ key }) => key);
    const { columns, na, map } = this.context.settings;
    this.pooling = new Pooling(header, sample, this.selected, this.unused, this.context);
    this.recoders = this.selected.map(({ name, type, index }) => {
      const recoded = type === "number" || type === "class" || (type === "infer" && isMapped(sample, index, map));
      return map && recoded ? new Recoder(name, map, this.context, sample, index) : undefined;
    });
    const classes = new Classes(
      this.context,
      columns.some(({ asText }) => asText),
    );
    const coded = this.selected.every(
      ({ type }, j) => type !== "class" || this.sampled(j).every((cell) => kindOf(cell, na) !== "word"),
    );
    this.builders = this.selected.map(({ name, type, index }) => {
      if (type === "class") return new ClassColumn(name, this.context, classes, coded);
      if (type === "number") return this.numberColumn(name, remedyForText(header, sample, index, this.context));
      return type === "infer" ? undefined : new LabelColumn(name, this.context, type === "id");
    });
  }

  /** Adds a row that passed the filter, or drops it if it lacks a value and that is allowed. */
  keep(row: Row, line: Place, short = false): void {
    const { selected, builders, recoders, cells, context } = this;
    this.places?.add(line);
    if (short) {
      this.drop(row);
      return;
    }
    for (let j = 0; j < selected.length; j++) {
      let cell = row[selected[j].index];
      checkCell(cell, line, context);
      cell = recoders[j]?.read(cell, line) ?? cell;
      cells[j] = cell;
      builders[j] ??= this.infer(j, cell);
      if (builders[j]?.lacks(cell) === false) continue;
      if (context.settings.missing !== "drop") throw this.missing(selected[j], textOf(cell).replace('""', ""), line);
      this.drop(row);
      return;
    }
    for (let j = 0; j < selected.length; j++) builders[j]?.add(cells[j], line);
    this.pooling?.add(row, line);
    if (this.surveyed < SURVEYED || (context.marks.size === 0 && this.inDoubt())) this.survey(row);
    this.held++;
    this.lastRow = row;
    this.lastLine = line;
    context.summary.n++;
  }

  /** Leaves out a row that lacks a value. */
  private drop(row: Row): void {
    const { summary, settings } = this.context;
    const position = summary.n + summary.dropped++;
    if (!settings.onDrop) return;
    const known = ({ type, index }: Selected): boolean =>
      type === "id" && !isMissing(textOf(row[index]), false, settings.na);
    settings.onDrop(position, new Map(this.selected.filter(known).map(({ key, index }) => [key, idOf(row[index])])));
  }

  /** The rows so far, if there are more than `least` and their values are certain. The last stays: it may be a total. */
  batch(least: number): Columns | undefined {
    if (this.held <= least || (this.inDoubt() && this.held < LONGEST_WAIT)) return undefined;
    const { n, dropped } = this.context.summary;
    this.places?.endBatch(n + dropped - 1);
    return this.take(this.held - 1);
  }

  /** Whether a row that is called a total holds the sum of a column that is read. */
  addsUpTo(row: Row): boolean {
    this.flush();
    return this.builders.some(
      (column, j) => column instanceof NumberColumn && column.addsUpTo(row[this.selected[j].index]),
    );
  }

  /** The remaining rows, at the end of the file. */
  finish(): Columns {
    const { context } = this;
    this.flush();
    this.filter?.finish();
    if (context.summary.n === 0) throw this.empty();
    if (context.settings.map && !this.recoders.some((recoder) => recoder?.used)) {
      context.note("MAP_UNUSED", [
        { option: "map" },
        " changed nothing: no column of numbers or classes holds its texts.",
      ]);
    }
    const { totals } = context.settings;
    if (!this.byHand || totals === "keep") return this.take(this.held);
    for (const column of this.numbers) column.settle();
    const fault = this.summarises();
    if (!fault) return this.take(this.held);
    const problem = `${context.at(this.lastLine)} ${fault}`;
    if (!totals) throw new RedealError("TOTALS_ROW", [`${problem}. `, CHOOSE_TOTALS]);
    context.note("FOOTER_SKIPPED", `${problem}, and was left out.`);
    context.summary.n--;
    return this.take(this.held - 1);
  }

  /** What suggests that the last row sums up the others, if anything does. */
  private summarises(): string | undefined {
    const { lastRow, sample, numbers } = this;
    const texts = Array.from(lastRow, textOf);
    const isNew = (text: string, j: number): boolean =>
      sample.every((row) => row === lastRow || textOf(row[j]) !== text);
    const labelled = texts.some((text) => /total|^\(?all\b/i.test(text)) || (texts[0] === "" && isNew("", 0));
    const sums = numbers.filter((column) => column.endsInSum(labelled)).length;
    if (sums > (labelled ? 0 : numbers.length / 2)) return "is the sum of the rows above it";
    const whole = this.selected.filter(({ index }) => this.sieve?.endsInSum(lastRow, index)).length;
    if (whole > numbers.length / 2) return "is the sum of the rows above it, with those that were filtered out";
    const margin = texts.find((text, j) => j > 0 && MARGIN.test(text) && isNew(text, j));
    return margin && sample.length > 2 ? `could be a summary, as it is labelled ${show(margin)}` : undefined;
  }

  private take(count: number): Columns {
    for (const column of this.numbers) column.settle();
    const columns: Columns = Object.create(null);
    this.selected.forEach(({ key }, j) => {
      columns[key] = (this.builders[j] as ColumnBuilder).take(count);
    });
    this.held -= count;
    return columns;
  }

  private inDoubt(): boolean {
    for (const column of this.numbers) if (column.doubt) return true;
    return false;
  }

  private survey(row: Row): void {
    this.surveyed += row.length;
    for (const index of this.unused) {
      const cell = row[index];
      if (typeof cell !== "string" || isDoubtful(cell) || !Number.isNaN(readPlain(cell, -1))) continue;
      if (!/\d[.,]\d/.test(cell)) continue;
      const mark = Number.isNaN(readPlain(cell, 46)) ? readWritten(cell.trim())?.proves : ".";
      if (mark) this.context.marks.add(mark);
    }
  }

  private numberColumn(name: string, remedy: Remedy): NumberColumn {
    const column = new NumberColumn(name, this.context, remedy);
    this.numbers.push(column);
    return column;
  }

  /** The first cells of a chosen column, recoded. */
  private sampled(j: number): unknown[] {
    const { index } = this.selected[j];
    return this.sample.map((row) => this.recoders[j]?.peek(row[index]) ?? row[index]);
  }

  private infer(j: number, cell: unknown): ColumnBuilder | undefined {
    const { name } = this.selected[j];
    const { na } = this.context.settings;
    const own = kindOf(cell, na);
    if (own === "missing" && this.held + this.context.summary.dropped >= this.sample.length) return undefined;
    const kinds = [own, ...this.sampled(j).map((other) => kindOf(other, na))].filter((kind) => kind !== "missing");
    if (kinds.length === 0) return undefined;
    const numbers = kinds.filter((kind) => kind === "number").length;
    if (2 * numbers > kinds.length) return this.numberColumn(name, { cell: ["Correct the cell. ", IF_CATEGORIES] });
    return new CategoryColumn(name, this.context, !kinds.includes("word"));
  }

  private missing(column: Selected, text: string, line: Place): RedealError {
    const { name, type } = column;
    const filter = this.context.summary.format.startsWith("json") && this.pooling?.forMissing(column);
    const real = text !== "" && type !== "number" && type !== "infer";
    const label = real ? [" If it is a real label, pass ", { option: "na", value: "" }, "."] : "";
    const problem = ["is a missing value. ", filter || FILL_OR_DROP, label];
    return this.context.badCell("MISSING_VALUE", line, name, text, problem);
  }

  private empty(): RedealError {
    const { dropped } = this.context.summary;
    const cause =
      dropped > 0 ? `All ${dropped} rows lack a value in a column that is used` : "There are no rows of data";
    return new RedealError("EMPTY_DATA", `${cause}. Check that this is the right file, and that it is complete.`);
  }
}
