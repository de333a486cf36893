/**
 * Reads tables from text, also in a browser.
 * @module
 */

import { RedealError, show } from "@redeal/core";
import { columnKind, type Row } from "./cells.js";
import { Collector } from "./collector.js";
import type { ColumnsOf } from "./column-types.js";
import { Context, type FileTable } from "./context.js";
import { checkSettings, type ReadOptions, type Requests, type Rest } from "./options.js";
import { selectColumns } from "./select.js";
import { TextReader } from "./text-reader.js";

export type { ColumnsOf, KeyOf, ValuesOf } from "./column-types.js";
export type { Columns, FileTable, ReadSummary } from "./context.js";
export type { ColumnRequest, Format, ReadOptions, Requests, Rest } from "./options.js";

const PIECE = 65_536;

/** A column that a table offers. */
export interface ColumnListing {
  /** The name to ask for it by. */
  readonly name: string;
  /** Whether most of its first values would be read as numbers. */
  readonly numeric: boolean;
}

/** Notes the columns, and keeps no row. */
class Lister extends Collector {
  found: ColumnListing[] | undefined;

  override start(header: readonly string[], sample: readonly Row[]): void {
    super.start(header, sample);
    this.found = selectColumns(header, sample, this.context).map(({ name, index }) => ({
      name,
      numeric: !/word|missing/.test(columnKind(sample, index, this.context.settings.na)),
    }));
  }

  override keep(): void {}
}

function contextOf(owner: string, text: string, options: ReadOptions): Context {
  const context = new Context(checkSettings(owner, options));
  if (typeof text !== "string") throw new RedealError("INVALID_DATA", `${owner} needs text, but got ${show(text)}.`);
  if (options.format === "xlsx" || options.format === "parquet" || options.format === "arrow") {
    throw new RedealError("INVALID_OPTION", `${options.format} is not a text format. Use readTable for it.`);
  }
  return context;
}

function feed(text: string, collector: Collector, enough = (): boolean => false): void {
  const reader = new TextReader(collector);
  for (let at = 0; at < text.length && !enough(); at += PIECE) reader.push(text.slice(at, at + PIECE));
  if (!enough()) reader.end();
}

/** Reads CSV, TSV, JSON, JSON Lines or a bare list of numbers from text, by the rules for files. Works in a browser. */
export function parseTable<const Asked extends Requests = [], const Others extends Rest = undefined>(
  text: string,
  options: ReadOptions<Asked, Others> = {},
): FileTable<ColumnsOf<Asked, Others>> {
  const collector = new Collector(contextOf("parseTable", text, options));
  feed(text, collector);
  return { columns: collector.finish() as ColumnsOf<Asked, Others>, ...collector.context.summary };
}

/** The columns that {@link parseTable} can read from `text`, judged by its first rows. No cell is checked. */
export function parseColumns(text: string, options: Omit<ReadOptions, "columns" | "rest"> = {}): ColumnListing[] {
  const lister = new Lister(contextOf("parseColumns", text, { ...options, rest: "all" }));
  feed(text, lister, () => lister.found !== undefined);
  lister.flush();
  // With no row at all, this throws the reader's own error.
  if (!lister.found) lister.finish();
  return lister.found ?? [];
}
