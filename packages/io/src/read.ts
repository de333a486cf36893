import { createReadStream, statSync } from "node:fs";
import { basename, extname } from "node:path";
import { isRedealError, RedealError, show } from "@redeal/core";
import { Collector } from "./collector.js";
import { type Columns, Context, type FileTable, type ReadSummary } from "./context.js";
import { checkLimit, checkSettings, LIMITS, type ReadOptions } from "./options.js";
import { readParquet } from "./parquet.js";
import { TextReader } from "./text-reader.js";
import { readXlsx } from "./xlsx.js";

/** The columns of a file, some rows at a time. It can be iterated once. */
export interface Batches extends AsyncIterable<Columns> {
  /** `names` is set by the first batch, and the rest is final after the last. */
  readonly summary: ReadSummary;
}

const BATCH_ROWS = 16_384;

const UNREADABLE: [RegExp, string][] = [
  [/^d0cf11e0/, "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV."],
  [/^(1f8b|28b52ffd|fd377a58)/, "This is compressed. Unpack it, or pipe it in and give - as the file."],
];
const SYSTEM_ERRORS = new Map([
  ["ENOENT", "There is no such file. Check the path."],
  ["EISDIR", "This is a folder. Name a file in it."],
  ["EACCES", "You do not have permission to read this file."],
]);

function decoderFor(encoding = "utf-8"): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const message = `--encoding cannot be ${show(encoding)}. Use a name such as utf-8, windows-1252 or utf-16le.`;
    throw new RedealError("INVALID_OPTION", message, { cause });
  }
}

/** Feeds the file to the collector, and pauses after each piece. */
async function* feed(path: string, collector: Collector): AsyncGenerator<void> {
  const { settings } = collector.context;
  const decoder = decoderFor(settings.encoding);
  const reader = new TextReader(collector, extname(path).toLowerCase());
  const pieces: Buffer[] = [];
  let { format } = settings;
  let size = 0;
  for await (const piece of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    if (size === 0 && !format) {
      const start = piece.toString("hex", 0, 5);
      const remedy = UNREADABLE.find(([magic]) => magic.test(start))?.[1];
      if (remedy) throw new RedealError("INVALID_FILE", remedy);
      // "PAR1" and then a byte that is not text, since a header may well begin with those letters.
      format = start.startsWith("504b0304") ? "xlsx" : /^50415231(1|0[0-8])/.test(start) ? "parquet" : undefined;
    }
    if (format) collector.context.summary.format = format;
    size += piece.length;
    if (format === "parquet" && path !== "-" && statSync(path).isFile()) return yield* readParquet(path, collector);
    if (format === "xlsx" || format === "parquet") {
      checkLimit(size, LIMITS.workbookBytes, "The input", "bytes", "Save it as CSV, or give a Parquet file's path.");
      pieces.push(piece);
    } else {
      reader.push(decoder.decode(piece, { stream: true }));
      yield;
    }
  }
  if (format === "xlsx") await readXlsx(Buffer.concat(pieces), collector);
  else if (format === "parquet") yield* readParquet(await new Blob(pieces as BlobPart[]).arrayBuffer(), collector);
  else {
    reader.push(decoder.decode());
    reader.end();
  }
}

/** Gives an error from the system or a library a code and a remedy. */
function explain(cause: unknown, encoding = "utf-8"): RedealError {
  if (isRedealError(cause)) return cause;
  const { code = "", syscall, message } = cause as NodeJS.ErrnoException;
  if (syscall) return new RedealError("FILE_UNREADABLE", SYSTEM_ERRORS.get(code) ?? `It cannot be read (${code}).`);
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
    return new RedealError(
      "INVALID_ENCODING",
      `This is not ${encoding} text. Pass --encoding: Excel on Windows saves CSV as windows-1252 in Western ` +
        'countries, and "Unicode text" as utf-16le.',
    );
  }
  return new RedealError("INVALID_FILE", `It is damaged, or in another format (${show(message)}). Save it again.`);
}

async function* batches(path: string, context: Context, rows: number): AsyncGenerator<Columns> {
  if (typeof path !== "string") throw new RedealError("INVALID_OPTION", `A path must be text, but was ${show(path)}.`);
  const collector = new Collector(context);
  try {
    for await (const _ of feed(path, collector)) {
      const batch = collector.batch(rows);
      if (batch) yield batch;
    }
    yield collector.finish();
  } catch (cause) {
    const { code, message } = explain(cause, context.settings.encoding);
    if (code === "INVALID_OPTION") throw cause;
    const file = path === "-" ? "Standard input" : show(path.length > 60 ? basename(path) : path);
    throw new RedealError(code, `${file}: ${message}`, { cause });
  }
}

/**
 * Reads columns from a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file, or from a bare list of numbers.
 *
 * @param path - The file, or `-` for standard input.
 */
export async function readTable(path: string, options: ReadOptions = {}): Promise<FileTable> {
  const context = new Context(checkSettings("readTable", options));
  const { value } = await batches(path, context, Number.POSITIVE_INFINITY).next();
  return { columns: value, ...context.summary };
}

/**
 * Reads a file as {@link readTable} does, some thousands of rows at a time. Memory does not grow with the rows of
 * CSV, TSV and JSON Lines, nor with the row groups of Parquet. A fault far down the file throws when it is reached.
 */
export function readBatches(path: string, options: ReadOptions = {}): Batches {
  const context = new Context(checkSettings("readBatches", options));
  return Object.assign(batches(path, context, BATCH_ROWS), { summary: context.summary });
}
