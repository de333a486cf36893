import { type RedealError, show, type Text } from "@redeal/core";
import { Duration, isInfinite, isMissing, textOf, truthOf } from "./cells.js";
import type { ColumnBuilder, Context, Place, Seen } from "./context.js";
import {
  isDoubtful,
  isRoundedSum,
  type Mark,
  readings,
  readPlain,
  readWritten,
  ungroup,
  type Written,
} from "./numbers.js";
import { DECIMAL, SKIP } from "./remedies.js";

const other = (mark: Mark): Mark => (mark === "." ? "," : ".");

/** The units beside which a plain number could be on another scale. */
const SCALED = new Map(Object.entries({ "%": "a percentage", seconds: "a duration in seconds" }));

type Tally = { sum: number; positive: number; negative: number };

function tally(values: Float64Array, { sum, positive, negative }: Tally): Tally {
  for (let i = 0; i < values.length; i++) {
    sum += values[i];
    if (values[i] > 0) positive++;
    else if (values[i] < 0) negative++;
  }
  return { sum, positive, negative };
}

/** What to do about a cell that is not a number: to that cell, or else to the whole column. */
export type Remedy = { cell: Text } | { column: Text };

/** A column of numbers. Cells such as `1,234` wait until the column, or else the file, shows its decimal mark. */
export class NumberColumn implements ColumnBuilder {
  private values = new Float64Array(64);
  private length = 0;
  private plain = Number.NaN;
  private mark: Mark | undefined;
  private markCode = -1;
  private markReason: Text = "";
  /** For each cell that waits, the character code of its separator. */
  private waiting = new Uint8Array(64);
  /** The first cell that waits. */
  doubt: Seen | undefined;
  private unit: (Seen & { sign: string }) | undefined;
  private truth: Seen | undefined;
  /** Whether a number other than 0 had no unit, and whether one other than 0 and 1 was seen. */
  private bare = false;
  private measured = false;
  /** The sum and the signs of the values taken so far. */
  private taken: Tally = { sum: 0, positive: 0, negative: 0 };

  constructor(
    private readonly name: string,
    private readonly context: Context,
    private readonly remedy: Remedy,
  ) {
    const { decimal } = context.settings;
    if (decimal) this.decide(decimal, [DECIMAL, ` is ${show(decimal)}`]);
  }

  lacks(cell: unknown): boolean {
    const { na } = this.context.settings;
    this.plain =
      typeof cell === "string" ? readPlain(cell, this.markCode) : typeof cell === "number" ? cell : Number.NaN;
    if (Number.isFinite(this.plain) && !na) return false;
    if (this.doubt && !na && typeof cell === "string" && isDoubtful(cell)) return false;
    const text = textOf(cell);
    if (typeof cell === "string") this.plain = readPlain(this.mark ? ungroup(text, this.mark) : text, this.markCode);
    return (na !== undefined || !Number.isFinite(this.plain)) && isMissing(text, true, na);
  }

  add(cell: unknown, line: Place): void {
    let value = this.plain;
    if (!Number.isFinite(value)) value = this.read(cell, line);
    else if (value !== 0) {
      this.bare = true;
      if (value !== 1) this.measured = true;
    }
    if (this.truth && this.measured) throw this.notNumber(this.truth);
    if (this.bare && this.unit && SCALED.has(this.unit.sign)) {
      const problem = `is ${SCALED.get(this.unit.sign)}, but other cells are not. Write them all one way.`;
      throw this.fault("MIXED_UNITS", this.unit, problem);
    }
    this.values[this.length++] = value;
    if (this.length === this.values.length) this.resize(0, 2 * this.length);
  }

  take(count: number): Float64Array {
    // Handing the buffer over spares a copy of the whole column.
    const values = this.values.subarray(0, count);
    this.resize(count, this.length - count + 64);
    this.taken = tally(values, this.taken);
    return values;
  }

  /** Whether the last value is the sum of those before it. Unless the row says "total", chance must be ruled out. */
  endsInSum(labelled: boolean): boolean {
    const { sum, positive, negative } = tally(this.values.subarray(0, this.length - 1), this.taken);
    const enough = labelled ? positive + negative >= 2 : Math.min(positive, negative) === 0 && positive + negative >= 5;
    return enough && Math.abs(this.values[this.length - 1] - sum) <= 1e-12 * Math.abs(sum);
  }

  /** Whether `cell`, from a row that is called a total, is the sum of the column. */
  addsUpTo(cell: unknown): boolean {
    this.settle();
    const { sum, positive, negative } = tally(this.values.subarray(0, this.length), this.taken);
    return positive + negative > 0 && readings(textOf(cell)).some((total) => isRoundedSum(total, sum));
  }

  /** Decides the waiting cells from the rest of the file, or throws if that would be a guess. */
  settle(): void {
    if (!this.doubt) return;
    const mark = this.markOfFile();
    if (!mark) {
      throw this.fault("AMBIGUOUS_NUMBER", this.doubt, [
        "is ambiguous: its separator could mark decimals or thousands. Say which is the decimal mark: pass ",
        [{ option: "decimal", value: "point" }, " or ", { option: "decimal", value: "comma" }, "."],
      ]);
    }
    this.decide(mark, [`the rows above were read with ${show(mark)} (pass `, DECIMAL, " to change that)"]);
  }

  private resize(from: number, capacity: number): void {
    const { values, waiting, length } = this;
    this.values = new Float64Array(capacity);
    this.values.set(values.subarray(from, length));
    this.waiting = new Uint8Array(capacity);
    if (this.doubt) this.waiting.set(waiting.subarray(from, length));
    this.length -= from;
  }

  private markOfFile(): Mark | undefined {
    const { marks, delimiter } = this.context;
    const [points, commas] = [".", ","].map((mark) => this.waiting.includes(mark.charCodeAt(0)));
    if (points && commas) return undefined;
    const separator = points ? "." : ",";
    const customary = delimiter === ";" ? "," : delimiter === "," ? "." : undefined;
    if (marks.size === 1) {
      const [proved] = marks;
      return proved === separator || customary !== other(proved) ? proved : undefined;
    }
    if (separator === "." && customary === ".") return ".";
    // Beside whole numbers such as 987 the separator suggests thousands, and otherwise decimals. Custom must agree.
    const whole = this.values.subarray(0, this.length).some((value, i) => Math.abs(value) >= 100 && !this.waiting[i]);
    const suggested = whole ? other(separator) : separator;
    if (!customary) return separator === "." && !whole ? "." : undefined;
    if (suggested !== customary) return undefined;
    const reading = `Column ${show(this.name)} was read with the decimal mark ${show(customary)}`;
    this.context.note("DECIMAL_ASSUMED", [
      reading,
      ", as is usual with its delimiter. Pass ",
      DECIMAL,
      " to change that.",
    ]);
    return customary;
  }

  private decide(mark: Mark, reason: Text): void {
    const thousands = other(mark).charCodeAt(0);
    for (let i = 0; i < this.length; i++) {
      if (this.waiting[i] === thousands) this.values[i] = Math.round(this.values[i] * 1000);
    }
    this.doubt = undefined;
    this.mark = mark;
    this.markCode = mark.charCodeAt(0);
    this.markReason = reason;
  }

  /** The two forms that fill whole columns, `1.234` and `$5`, take a short cut. */
  private read(cell: unknown, line: Place): number {
    if (typeof cell === "string" && this.doubt && !this.unit && isDoubtful(cell)) {
      this.waiting[this.length] = cell.charCodeAt(cell.length - 4);
      this.bare = true;
      this.measured = true;
      return readPlain(cell, this.waiting[this.length]);
    }
    const text = textOf(cell);
    if (cell instanceof Duration) {
      this.checkUnit({ unit: "seconds", value: cell.seconds }, { text, line });
      return cell.seconds;
    }
    const sign = this.unit?.sign;
    if (sign && this.measured && (text.startsWith(sign) || text.endsWith(sign))) {
      const amount = text.replace(sign, "").trim();
      const value = readPlain(this.mark ? ungroup(amount, this.mark) : amount, this.markCode);
      if (Number.isFinite(value)) return value;
    }
    return this.readInFull({ text, line });
  }

  private readInFull(cell: Seen): number {
    const written = readWritten(cell.text);
    if (!written) {
      const truth = truthOf(cell.text);
      if (truth === undefined) throw this.notNumber(cell);
      this.truth ??= cell;
      return truth;
    }
    const { value, proves, doubt } = written;
    if (!Number.isFinite(value)) throw this.notNumber(cell);
    this.checkUnit(written, cell);
    if (value !== 0 && value !== 1) this.measured = true;
    if (proves && proves !== this.mark) {
      if (this.mark) {
        const problem = [
          `needs ${show(proves)} as the decimal mark, but `,
          this.markReason,
          ". Write the column one way.",
        ];
        throw this.fault("MIXED_DECIMALS", cell, problem);
      }
      this.decide(proves, `${show(cell.text)} in ${this.context.unit} ${cell.line} needs ${show(proves)}`);
      this.context.marks.add(proves);
    }
    if (!doubt || doubt === this.mark) return value;
    if (this.mark) return Math.round(value * 1000);
    this.doubt ??= cell;
    this.waiting[this.length] = doubt.charCodeAt(0);
    return value;
  }

  private checkUnit({ unit, value }: Written, cell: Seen): void {
    if (!unit) this.bare ||= value !== 0;
    else if (!this.unit) {
      this.unit = { ...cell, sign: unit };
      const column = `Column ${show(this.name)}`;
      if (unit === "%") this.context.note("PERCENT_VALUES", `${column} is in percent: 5% is read as 5.`);
      if (unit === "seconds") this.context.note("DURATION_VALUES", `${column} holds times, which are read as seconds.`);
    } else if (unit !== this.unit.sign) {
      const first = `${show(this.unit.text)} in ${this.context.unit} ${this.unit.line}`;
      throw this.fault("MIXED_UNITS", cell, `is not in the unit of ${first}. Convert the column to one unit.`);
    }
  }

  private notNumber(cell: Seen): RedealError {
    const infinite = readWritten(cell.text) || isInfinite(cell.text);
    const { n } = this.context.summary;
    const laidOut = /csv|tsv|xlsx/.test(this.context.summary.format);
    const hints = [
      laidOut && n === 0 ? [" If its row holds units, pass ", { option: "units", value: true }, "."] : "",
      laidOut && n < 5 ? [" If the lines above it are titles, pass ", SKIP, " with their count."] : "",
    ];
    const remedy = "column" in this.remedy ? this.remedy.column : [this.remedy.cell, hints];
    return this.fault("NOT_A_NUMBER", cell, [`is not a ${infinite ? "finite " : ""}number. `, remedy]);
  }

  private fault(code: string, { line, text }: Seen, problem: Text): RedealError {
    return this.context.badCell(code, line, this.name, text, problem);
  }
}
