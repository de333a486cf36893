import { RedealError, show } from "@redeal/core";
import type { Collector } from "./collector.js";
import type { BlockReader } from "./csv.js";
import { holdsList } from "./explode.js";
import { recordsOf } from "./json-layout.js";
import { badPath, follow } from "./json-path.js";
import { Records } from "./json-records.js";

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
      if (trimmed !== "" && !trimmed.startsWith("```")) this.records.addLine(parse(trimmed, this.line), this.line);
      this.line++;
    }
    if (final) this.records.end();
    return rest;
  }
}

/** Reads one JSON document that begins on `line`. */
export function readJson(text: string, collector: Collector, line: number): void {
  const { context } = collector;
  const { path, explode } = context.settings;
  const document = parse(text, line);
  context.unit = "record";
  const records = new Records(collector, path === undefined ? document : undefined);
  if (path !== undefined && Array.isArray(document) && !/^\d+(\.|$)/.test(path)) {
    // An array of documents is read as the same documents would be, one to a line.
    for (const [i, value] of document.entries()) records.addLine(value, i + 1);
  } else {
    const { value, left } = path === undefined ? { value: document, left: [] } : follow(document, path);
    const found = left.length === 0 && typeof value === "object" && value !== null;
    if (path !== undefined && !found) throw badPath(document, path, "The JSON");
    const values = holdsList(value, explode) ? [value] : recordsOf(value, context);
    for (const [i, each] of values.entries()) records.add(each, i + 1);
  }
  records.end();
}
