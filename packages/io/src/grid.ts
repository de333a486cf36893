import { RedealError, show, type Text } from "@redeal/core";
import { columnKind, fold, isFilled, kindOf, type Row, textOf } from "./cells.js";
import type { Collector } from "./collector.js";
import type { Context } from "./context.js";
import { Footer } from "./footer.js";
import { extent, filled, findHeader, isComment, isYear, namesIn, type Placed } from "./header.js";
import { SAMPLE_CELLS, SAMPLE_ROWS } from "./options.js";
import { DELIMITER, FILL_OR_DROP, SKIP } from "./remedies.js";
import { checkWidth } from "./select.js";

const isRule = (row: Row): boolean => row.length > 1 && row.every((cell) => /^(:?[-=+]{3,}:?)?$/.test(textOf(cell)));

/** Whether the first row has nothing to lose: words over all the numbers, and under the labels at most a "(unit)". */
function beginsWithUnits([first, ...below]: Row[]): boolean {
  const kinds = first.map((_, j) => columnKind(below, j));
  const fits = (cell: unknown, j: number): boolean =>
    !isFilled(cell) ||
    (kinds[j] !== "number" && textOf(cell) === "-") ||
    (kinds[j] === "number"
      ? kindOf(cell) === "word" && !/^\P{L}*\d/u.test(textOf(cell))
      : /^[([].*[)\]]$/.test(textOf(cell)));
  return first.length > 1 && first.every(fits) && first.some((cell, j) => kinds[j] === "number" && isFilled(cell));
}

/** Finds the table in the rows of a sheet or CSV file, among titles, comments, empty rows and footers. */
export class Grid {
  private readonly context: Context;
  private readonly head: Placed[] = [];
  private cells = 0;
  private gap = false;
  private footer: Footer | undefined;
  private names: string[] = [];
  /** The first name, by which a repeated header is noticed. */
  private firstName: string | undefined;
  private leadsWithNumbers = false;
  /** A row may stop after this many cells: the columns beyond are mostly empty. */
  private shortest = 0;
  /** Whether empty cells past the last column are harmless, and cannot be the sign of a shifted row. */
  private openEnded = true;

  constructor(private readonly collector: Collector) {
    this.context = collector.context;
    collector.byHand = true;
  }

  /** Takes the next row of the file. */
  add(row: Row, line: number): void {
    const first = row[0];
    const code = typeof first === "string" ? first.charCodeAt(0) : 0;
    // Most rows begin with a digit, and need no closer look.
    const digit = typeof first === "number" || (code >= 48 && code <= 57 && first !== this.firstName);
    const lead =
      digit && !this.gap && row.length >= this.names.length ? "" : textOf(first) || textOf(row.find(isFilled));
    // A table copied from a chat or a wiki comes between fences.
    if (!digit && (lead === "" || (row.length === 1 && /^```\w*$/.test(lead)))) {
      this.gap = true;
      return;
    }
    const { gap } = this;
    this.gap = false;
    if (this.footer) {
      if (lead === "" || !this.isNoise(row, line, gap, lead)) this.footer.add(row, line, gap, lead);
      return;
    }
    checkWidth(row.length);
    this.head.push({ row, line, gap: gap || this.head.at(-1)?.row[0] === '""' });
    this.cells += row.length;
    if (this.head.length >= SAMPLE_ROWS || this.cells >= SAMPLE_CELLS) this.begin();
  }

  /** The file has ended. */
  end(): void {
    if (!this.footer && this.head.length > 0) this.begin();
    this.footer?.end();
  }

  private begin(): void {
    const { context } = this;
    const head = this.head.splice(0);
    const { header, start } = findHeader(head, context);
    const titles = head.slice(0, header ?? start).filter(({ row }) => !isComment(row));
    if (titles.length > 0) {
      const first = `${show(textOf(titles[0].row.find(isFilled)))} and anything else above it`;
      context.note(
        "TITLE_SKIPPED",
        `${context.at(head[header ?? start].line)} begins the table; ${first} was left out.`,
      );
    }
    const body = head.slice(head[start] && isRule(head[start].row) ? start + 1 : start);
    if (
      header !== undefined &&
      body.length > 0 &&
      (context.settings.units ?? beginsWithUnits(body.map(({ row }) => row)))
    ) {
      const { row, line } = body.shift() as Placed;
      const units = show(row.filter(isFilled).map(textOf).join(", "));
      context.note("UNITS_SKIPPED", `${context.at(line)} (${units}) was left out, as a row of units.`);
    }
    const sample = body.map(({ row }) => row).filter((row) => !isComment(row));
    this.names = header === undefined ? (sample[0] ?? []).map(() => "") : namesIn(head[header].row);
    // R leaves the name of its row names out. With commas, that cannot be told from unquoted decimal commas.
    const longer = sample.every((row) => extent(row) === this.names.length + 1);
    if (header !== undefined && longer && context.delimiter !== ",") this.names.unshift("");
    this.measure(sample);

    this.collector.begin(this.names, sample);
    this.footer = new Footer(this.collector, sample, this.shortest, (row, line) => this.keep(row, line));
    for (const { row, line, gap } of body) {
      this.gap = gap;
      this.add(row, line);
    }
  }

  private measure(sample: Row[]): void {
    const { names } = this;
    const unlikeData = (name: string): boolean => name !== "" && (kindOf(name) !== "number" || isYear(name));
    if (names.some(unlikeData)) this.firstName = names.find(Boolean);
    this.leadsWithNumbers = columnKind(sample, 0) === "number";
    const empty = (j: number): number => sample.filter((row) => !isFilled(row[j])).length;
    const optional = (j: number): boolean => sample.every((row) => kindOf(row[j]) !== "number") && empty(j) > 1;
    this.shortest = names.length;
    while (this.shortest > 1 && optional(this.shortest - 1)) this.shortest--;
    const even = sample.every((row) => row.length > names.length);
    this.openEnded = even || empty(names.length - 1) === 0;
  }

  /** Whether the row is a comment or the header again. */
  private isNoise(row: Row, line: number, gap: boolean, lead: string): boolean {
    const { context, names } = this;
    if (lead === this.firstName && names.every((name, j) => fold(name) === fold(textOf(row[j])))) {
      context.note("HEADER_REPEATED", `${context.at(line)} repeats the header, and was left out with any like it.`);
      return true;
    }
    if (gap && names.length === 1 && context.summary.n > 0) {
      context.note("EMPTY_ROWS_SKIPPED", `Empty rows, as above ${context.unit} ${line}, were not counted as missing.`);
    }
    if (lead[0] !== "#" || kindOf(lead) === "missing") return false;
    // "#1" is a rank and "#fff" a colour. Among labels, "# Results" is data too if the rest of the row is.
    const bare = !row.some((cell) => /number|truth/.test(kindOf(cell)));
    const alone = row.length < this.shortest || (this.leadsWithNumbers && filled(row) === 1);
    const comment = isComment(row) ? this.leadsWithNumbers || bare : bare && alone && !/^#\d/.test(lead);
    const place = `${context.at(line)} begins with #`;
    if (comment) context.note("COMMENTS_SKIPPED", `${place}, and was left out with any like it.`);
    else if (this.leadsWithNumbers) {
      context.note("HASH_ROWS_KEPT", `${place}, and was read as data with any like it. A comment begins with "# ".`);
    }
    return comment;
  }

  private keep(row: Row, line: number): void {
    const width = this.names.length;
    const fits = row.length <= width ? row.length >= this.shortest : this.openEnded && extent(row) <= width;
    if (fits) this.collector.add(row, line);
    else if (row.length < width && this.context.settings.missing === "drop") this.collector.add(row, line, true);
    else {
      const long = ["Put quotes round cells that hold the delimiter, or pass ", DELIMITER, " or ", SKIP];
      const remedy: Text = [
        row.length < width ? FILL_OR_DROP : [long, " if the table was misjudged."],
        this.names.some(Boolean) ? "" : " If this is one list of numbers, put it on one line.",
      ];
      const cells = `${row.length} ${row.length === 1 ? "cell" : "cells"}`;
      const text = show(row.slice(0, 30).map(textOf).join(this.context.delimiter));
      throw new RedealError("RAGGED_ROW", [`${this.context.at(line)} (${text}) has ${cells}, not ${width}. `, remedy]);
    }
  }
}
