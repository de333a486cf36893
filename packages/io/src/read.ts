import { statSync } from "node:fs";
import { basename, extname } from "node:path";
import { isRedealError, RedealError, show } from "@redeal/core";
import { readArrow } from "./arrow.js";
import { type Bytes, binaryFormat, decoderFor, openBytes } from "./bytes.js";
import { Collector } from "./collector.js";
import type { ColumnsOf } from "./column-types.js";
import { type Columns, Context, type FileTable, type ReadSummary } from "./context.js";
import { checkLimit, checkSettings, LIMITS, type ReadOptions, type Requests, type Rest } from "./options.js";
import { readParquet } from "./parquet.js";
import { TextReader } from "./text-reader.js";
import { readXlsx } from "./xlsx.js";

/** The columns of a file, some rows at a time. It can be iterated once. */
export interface Batches<Read = Columns> extends AsyncIterable<Read> {
  /** `names` is set by the first batch, and the rest is final after the last. */
  readonly summary: ReadSummary;
}

const BATCH_ROWS = 16_384;

const SYSTEM_ERRORS = new Map([
  ["ENOENT", "There is no such file. Check the path."],
  ["EISDIR", "This is a folder. Name a file in it."],
  ["EACCES", "You do not have permission to read this file."],
]);

async function whole({ pieces }: Bytes): Promise<ArrayBuffer> {
  const all: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    checkLimit(size, LIMITS.workbookBytes, "The input", "bytes", "Save it as CSV, or give a Parquet file's path.");
    all.push(piece);
  }
  return new Blob(all as BlobPart[]).arrayBuffer();
}

async function* readText(path: string, bytes: Bytes, collector: Collector): AsyncGenerator<void> {
  const decoder = await decoderFor(bytes.start, collector.context.settings.encoding);
  const reader = new TextReader(collector, extname(path.toLowerCase().replace(/\.gz$/, "")));
  for await (const piece of bytes.pieces) {
    reader.push(decoder.decode(piece, { stream: true }));
    yield;
  }
  reader.push(decoder.decode());
  reader.end();
}

/** Feeds the file to the collector, and pauses after each piece. */
async function* feed(path: string, collector: Collector): AsyncGenerator<void> {
  const bytes = await openBytes(path);
  try {
    const format = collector.context.settings.format ?? binaryFormat(bytes.start);
    if (format) collector.context.summary.format = format;
    if (format && !format.startsWith("json")) collector.checkFlat();
    if (format === "xlsx") await readXlsx(new Uint8Array(await whole(bytes)), collector);
    else if (format === "arrow") yield* readArrow(new Uint8Array(await whole(bytes)), collector);
    else if (format === "parquet") {
      const seekable = path !== "-" && !bytes.zipped && statSync(path).isFile();
      yield* readParquet(seekable ? path : await whole(bytes), collector);
    } else yield* readText(path, bytes, collector);
  } finally {
    bytes.close();
  }
}

/** Gives an error from the system or a library a code and a remedy. */
function explain(cause: unknown, encoding = "utf-8"): RedealError {
  if (isRedealError(cause)) return cause;
  const { code = "", syscall, message } = cause as NodeJS.ErrnoException;
  if (syscall) return new RedealError("FILE_UNREADABLE", SYSTEM_ERRORS.get(code) ?? `It cannot be read (${code}).`);
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
    return new RedealError("INVALID_ENCODING", [
      [`This is not ${encoding} text. Pass `, { option: "encoding" }, ": Excel on Windows saves CSV as windows-1252 "],
      'in Western countries, and "Unicode text" as utf-16le.',
    ]);
  }
  return new RedealError("INVALID_FILE", `It is damaged, or in another format (${show(message)}). Save it again.`);
}

async function* batches(path: string, collector: Collector, rows: number): AsyncGenerator<Columns> {
  if (typeof path !== "string") throw new RedealError("INVALID_OPTION", `A path must be text, but was ${show(path)}.`);
  const { context } = collector;
  try {
    for await (const _ of feed(path, collector)) {
      const batch = collector.batch(rows);
      if (batch) yield batch;
    }
    yield collector.finish();
  } catch (cause) {
    const { code, parts } = explain(cause, context.settings.encoding);
    if (code === "INVALID_OPTION") throw cause;
    const file = path === "-" ? "Standard input" : show(path.length > 60 ? basename(path) : path);
    throw new RedealError(code, [`${file}: `, parts], { cause });
  }
}

/**
 * Reads columns from a CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx file, or from a bare list of numbers. Any of
 * them may be gzipped.
 *
 * @param path - The file, or `-` for standard input.
 */
export async function readTable<const Asked extends Requests = [], const Others extends Rest = undefined>(
  path: string,
  options: ReadOptions<Asked, Others> = {},
): Promise<FileTable<ColumnsOf<Asked, Others>>> {
  const context = new Context(checkSettings("readTable", options));
  const { value } = await batches(path, new Collector(context), Number.POSITIVE_INFINITY).next();
  return { columns: value, ...context.summary };
}

/**
 * Reads a file as {@link readTable} does, some thousands of rows at a time. Memory does not grow with the rows of
 * CSV, TSV and JSON Lines, nor with the row groups of Parquet. A fault far down the file throws when it is reached.
 */
export function readBatches<const Asked extends Requests = [], const Others extends Rest = undefined>(
  path: string,
  options: ReadOptions<Asked, Others> = {},
): Batches<ColumnsOf<Asked, Others>> {
  const context = new Context(checkSettings("readBatches", options));
  const read = batches(path, new Collector(context), BATCH_ROWS) as AsyncIterable<ColumnsOf<Asked, Others>>;
  return Object.assign(read, { summary: context.summary });
}
