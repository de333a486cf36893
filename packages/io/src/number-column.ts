import { type RedealError, show } from "@redeal/core";
import { isMissing, textOf, truthOf } from "./cells.js";
import type { ColumnBuilder, Context, Seen } from "./context.js";
import { type Mark, readPlain, readWritten, type Written } from "./numbers.js";

const other = (mark: Mark): Mark => (mark === "." ? "," : ".");

type Tally = { sum: number; positive: number; negative: number };

function tally(values: Float64Array, { sum, positive, negative }: Tally): Tally {
  for (let i = 0; i < values.length; i++) {
    sum += values[i];
    if (values[i] > 0) positive++;
    else if (values[i] < 0) negative++;
  }
  return { sum, positive, negative };
}

/** A column of numbers. Cells such as `1,234` wait until the column, or else the file, shows its decimal mark. */
export class NumberColumn implements ColumnBuilder {
  private values = new Float64Array(64);
  private length = 0;
  private plain = Number.NaN;
  private mark: Mark | undefined;
  private markCode = -1;
  private markReason = "";
  /** Positions of the cells that wait, by the separator in them. */
  private waiting = { ".": [] as number[], ",": [] as number[] };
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
    private readonly remedy: string,
  ) {
    const { decimal } = context.settings;
    if (decimal) this.decide(decimal, `--decimal is ${show(decimal)}`);
  }

  lacks(cell: unknown): boolean {
    const { na } = this.context.settings;
    this.plain =
      typeof cell === "string" ? readPlain(cell, this.markCode) : typeof cell === "number" ? cell : Number.NaN;
    if (Number.isFinite(this.plain) && !na) return false;
    const text = textOf(cell);
    if (typeof cell === "string") this.plain = readPlain(text, this.markCode);
    return (na !== undefined || !Number.isFinite(this.plain)) && isMissing(text, true, na);
  }

  add(cell: unknown, line: number): void {
    let value = this.plain;
    if (!Number.isFinite(value)) value = this.read({ text: textOf(cell), line });
    else if (value !== 0) {
      this.bare = true;
      if (value !== 1) this.measured = true;
    }
    if (this.truth && this.measured) throw this.notNumber(this.truth);
    if (this.bare && this.unit?.sign === "%") {
      throw this.fault("MIXED_UNITS", this.unit, "is a percentage, but other cells are not. Write them all one way.");
    }
    if (this.length === this.values.length) {
      const grown = new Float64Array(2 * this.length);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length++] = value;
  }

  take(count: number): Float64Array {
    const values = this.values.slice(0, count);
    this.values.copyWithin(0, count, this.length);
    this.length -= count;
    this.taken = tally(values, this.taken);
    return values;
  }

  /** Whether the last value is the sum of several before it, all of one sign. */
  endsInSum(): boolean {
    const { sum, positive, negative } = tally(this.values.subarray(0, this.length - 1), this.taken);
    const enough = Math.min(positive, negative) === 0 && positive + negative >= 5;
    return enough && Math.abs(this.values[this.length - 1] - sum) <= 1e-12 * Math.abs(sum);
  }

  /** Decides the waiting cells from the rest of the file, or throws if that would be a guess. */
  settle(): void {
    if (!this.doubt) return;
    const mark = this.markOfFile();
    if (!mark) {
      const remedy = `Pass --decimal "." if the decimal mark is a point, or --decimal "," if it is a comma.`;
      const problem = "is ambiguous: its separator could mark decimals or thousands.";
      throw this.fault("AMBIGUOUS_NUMBER", this.doubt, `${problem} ${remedy}`);
    }
    this.decide(mark, `the rows above were read with ${show(mark)} (pass --decimal to change that)`);
  }

  private markOfFile(): Mark | undefined {
    const { marks, delimiter } = this.context;
    const [points, commas] = [this.waiting["."], this.waiting[","]];
    if (points.length > 0 && commas.length > 0) return undefined;
    const separator = points.length > 0 ? "." : ",";
    const customary = delimiter === ";" ? "," : delimiter === "," ? "." : undefined;
    if (marks.size === 1) {
      const [proved] = marks;
      return proved === separator || customary !== other(proved) ? proved : undefined;
    }
    if (separator === "," || customary === ",") return undefined;
    if (customary === ".") return ".";
    // 1.234 is an ordinary decimal, unless it stands beside whole numbers such as 987.
    const waits = new Set(points);
    const whole = this.values.subarray(0, this.length).some((value, i) => Math.abs(value) >= 100 && !waits.has(i));
    return whole ? undefined : ".";
  }

  private decide(mark: Mark, reason: string): void {
    for (const i of this.waiting[other(mark)]) this.values[i] = Math.round(this.values[i] * 1000);
    this.waiting = { ".": [], ",": [] };
    this.doubt = undefined;
    this.mark = mark;
    this.markCode = mark.charCodeAt(0);
    this.markReason = reason;
  }

  private read(cell: Seen): number {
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
        const problem = `needs ${show(proves)} as the decimal mark, but ${this.markReason}. Write the column one way.`;
        throw this.fault("MIXED_DECIMALS", cell, problem);
      }
      this.decide(proves, `${show(cell.text)} in ${this.context.unit} ${cell.line} needs ${show(proves)}`);
      this.context.marks.add(proves);
    }
    if (!doubt || doubt === this.mark) return value;
    if (this.mark) return Math.round(value * 1000);
    this.doubt ??= cell;
    this.waiting[doubt].push(this.length);
    return value;
  }

  private checkUnit({ unit, value }: Written, cell: Seen): void {
    if (!unit) this.bare ||= value !== 0;
    else if (!this.unit) {
      this.unit = { ...cell, sign: unit };
      if (unit === "%")
        this.context.note("PERCENT_VALUES", `Column ${show(this.name)} is in percent: 5% is read as 5.`);
    } else if (unit !== this.unit.sign) {
      const first = `${show(this.unit.text)} in ${this.context.unit} ${this.unit.line}`;
      throw this.fault("MIXED_UNITS", cell, `is not in the unit of ${first}. Convert the column to one unit.`);
    }
  }

  private notNumber(cell: Seen): RedealError {
    const infinite = readWritten(cell.text) || /^[-+]?(inf|infinity|∞)$/i.test(cell.text);
    const title = this.context.summary.n === 0 && this.context.unit !== "record";
    const hint = title ? " If the lines above it are titles, pass --skip with their count." : "";
    return this.fault("NOT_A_NUMBER", cell, `is not a ${infinite ? "finite " : ""}number. ${this.remedy}${hint}`);
  }

  private fault(code: string, { line, text }: Seen, problem: string): RedealError {
    return this.context.badCell(code, line, this.name, text, problem);
  }
}
