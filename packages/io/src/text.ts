import { RedealError, show } from "@redeal/core";
import { Collector } from "./collector.js";
import { Context, type FileTable } from "./context.js";
import { checkSettings, type ReadOptions } from "./options.js";
import { TextReader } from "./text-reader.js";

export type { Columns, FileTable, ReadSummary } from "./context.js";
export type { ColumnRequest, ReadOptions } from "./options.js";

const PIECE = 65_536;

/** Reads CSV, TSV, JSON, JSON Lines or a bare list of numbers from text, by the rules for files. Works in a browser. */
export function parseTable(text: string, options: ReadOptions = {}): FileTable {
  const context = new Context(checkSettings("parseTable", options));
  if (typeof text !== "string") throw new RedealError("INVALID_DATA", `parseTable needs text, but got ${show(text)}.`);
  if (options.format === "xlsx" || options.format === "parquet") {
    throw new RedealError("INVALID_OPTION", `${options.format} is not a text format. Use readTable for it.`);
  }
  const collector = new Collector(context);
  const reader = new TextReader(collector);
  for (let at = 0; at < text.length; at += PIECE) reader.push(text.slice(at, at + PIECE));
  reader.end();
  return { columns: collector.finish(), ...context.summary };
}
