import { RedealError } from "@redeal/core";
import type { Collector } from "./collector.js";
import { type BlockReader, CsvReader } from "./csv.js";
import { JsonLinesReader, readJson } from "./json.js";
import { checkLimit, LIMITS } from "./options.js";

/** Characters gathered before the format and delimiter are judged, so that the size of the pieces cannot matter. */
const FIRST_BLOCK = 262_144;

const JSON_START = /^\s*(\{\s*["}]|\[\s*([-\d{["\]]|null|true|false|NaN))/;
/** A line that closes what it opens, and then another value. */
const TWO_VALUES = /^\s*(\{[^\n]*\}|\[[^\n[]*\])[ \t]*\n\s*[{[]/;

/** Takes text in pieces of any size, and hands whole blocks of it to the reader of its format. */
export class TextReader {
  private text = "";
  /** Carriage returns that may yet be followed by a line feed. */
  private returns = "";
  private reader: BlockReader | "json" | undefined;
  private readAt = FIRST_BLOCK;
  private skipped = 0;

  constructor(
    private readonly collector: Collector,
    private readonly extension = "",
  ) {}

  /** Takes the next piece of text. */
  push(piece: string): void {
    if (piece.includes("\0")) {
      throw new RedealError("INVALID_ENCODING", [
        "This is not plain text: it has zero bytes. If it was saved as Unicode text, pass ",
        [{ option: "encoding", value: "utf-16le" }, "."],
      ]);
    }
    let text = this.returns + piece;
    this.returns = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    if (text.includes("\r")) text = text.slice(0, text.length - this.returns.length).replace(/\r{0,2}\n|\r/g, "\n");
    while (this.skipped < (this.collector.context.settings.skip ?? 0)) {
      const end = text.indexOf("\n");
      if (end < 0) return;
      text = text.slice(end + 1);
      this.skipped++;
    }
    this.text += text;
    if (this.text.length >= this.readAt) this.read(false);
  }

  /** The text has ended. */
  end(): void {
    this.read(true);
  }

  private read(final: boolean): void {
    // The first line tells little until it is complete, and a second follows it.
    if (!this.reader && (final || /\n\s*\S/.test(this.text.trim()) || JSON_START.test(this.text))) this.choose(final);
    if (this.reader === "json") {
      checkLimit(this.text.length, LIMITS.jsonLength, "The JSON", "characters", "Save it as JSON Lines or CSV.");
      if (final) readJson(this.text, this.collector, this.skipped + 1);
      return;
    }
    if (this.reader) this.text = this.reader.read(this.text, final);
    const subject = `Line ${this.reader?.line ?? this.skipped + 1}`;
    checkLimit(this.text.length, LIMITS.lineLength, subject, "characters", "Shorten it, or close its quotes.");
    // Waiting for twice the text keeps the time for a long row in proportion to its length.
    this.readAt = Math.min(2 * this.text.length, LIMITS.lineLength + 1);
  }

  private choose(final: boolean): void {
    const { collector, extension } = this;
    this.text = this.text.replace(/^\ufeff+/, "");
    let { format } = collector.context.settings;
    if (!format && /^\.(jsonl|ndjson)$/.test(extension) && !/^\s*\[/.test(this.text)) format = "jsonl";
    if (!format && (extension === ".json" || (!/^\.[ct]sv$/.test(extension) && JSON_START.test(this.text)))) {
      const oneLine = !this.text.trim().includes("\n");
      if (oneLine && !final && this.text.length < LIMITS.lineLength) return;
      format = TWO_VALUES.test(this.text) ? "jsonl" : "json";
    }
    if (format) collector.context.summary.format = format;
    if (!format?.startsWith("json")) collector.checkFlat();
    if (format === "json") this.reader = "json";
    else this.reader = new (format === "jsonl" ? JsonLinesReader : CsvReader)(collector, this.skipped + 1);
  }
}
