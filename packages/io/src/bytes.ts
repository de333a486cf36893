import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { RedealError, show } from "@redeal/core";
import type { Format } from "./options.js";

/** The content of a file, unzipped. */
export interface Bytes {
  /** The first few bytes, which `pieces` gives too. */
  readonly start: Buffer;
  readonly pieces: AsyncIterable<Buffer>;
  readonly zipped: boolean;
  close(): void;
}

const SIGNATURE_BYTES = 8;

const BINARY: [RegExp, Format][] = [
  [/^504b0304/, "xlsx"],
  // "PAR1" and "ARROW1", and then a byte that is not text, since a header may well begin with those letters.
  [/^50415231(1|0[0-8])/, "parquet"],
  [/^(4152524f573100|ffffffff)/, "arrow"],
];
const UNREADABLE: [RegExp, string][] = [
  [/^d0cf11e0/, "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV."],
  [/^4645413100/, "This is Feather version 1. Save it as version 2, or as Parquet."],
  [
    /^(28b52ffd|fd377a58|04224d18|425a683.31415926)/,
    "This is compressed, and not with gzip. Unpack it, or pipe it in and give - as the file.",
  ],
];

/** Reads ahead, since a pipe may give the first bytes one at a time. */
async function peek(stream: AsyncIterable<Buffer>): Promise<Pick<Bytes, "start" | "pieces">> {
  const iterator = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < SIGNATURE_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* pieces(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { start, pieces: pieces() };
}

/** Opens a file, or standard input for `-`. */
export async function openBytes(path: string): Promise<Bytes> {
  const stream = path === "-" ? process.stdin : createReadStream(path);
  const close = (): void => void stream.destroy();
  const raw = await peek(stream);
  if (raw.start.toString("hex", 0, 2) !== "1f8b") return { ...raw, zipped: false, close };
  const { createGunzip } = await import("node:zlib");
  // A failure destroys the last stream too, and so reaches whoever reads it.
  return { ...(await peek(pipeline(raw.pieces, createGunzip(), () => {}))), zipped: true, close };
}

/** The binary format that begins with `start`, if any does. */
export function binaryFormat(start: Buffer): Format | undefined {
  const signature = start.toString("hex", 0, SIGNATURE_BYTES);
  const remedy = UNREADABLE.find(([magic]) => magic.test(signature))?.[1];
  if (remedy) throw new RedealError("INVALID_FILE", remedy);
  return BINARY.find(([magic]) => magic.test(signature))?.[1];
}

/** A decoder for the text that begins with `start`. As on the web, a byte-order mark outranks `encoding`. */
export async function decoderFor(start: Buffer, encoding = "utf-8"): Promise<InstanceType<typeof TextDecoder>> {
  // Text that begins in ASCII has no mark, and need not wait for the library to load.
  const marked = start[0] > 127 ? (await import("@exodus/bytes/encoding-lite.js")).getBOMEncoding(start) : null;
  try {
    return new TextDecoder(marked ?? encoding, { fatal: true });
  } catch (cause) {
    const problem = ` cannot be ${show(encoding)}. Use a name such as utf-8, windows-1252 or utf-16le.`;
    throw new RedealError("INVALID_OPTION", [{ option: "encoding" }, problem], { cause });
  }
}
