import { RedealError, show, type Text } from "@redeal/core";
import { Duration, isInfinite, isMissing, type Row, textOf, truthOf } from "./cells.js";
import { type Condition, instantOf } from "./condition.js";
import type { Context, Place } from "./context.js";
import { labelKey } from "./label-column.js";
import { type Mark, readPlain, readWritten } from "./numbers.js";

/** Whether a cell meets a condition, or else why that cannot be told. */
type Verdict = boolean | "unreadable" | "ambiguous" | "list";

/** Texts whose verdicts are remembered, for each condition. */
const REMEMBERED = 4096;
/** Different values that are kept to be shown, if nothing passes. */
const SHOWN = 40;

const loosely = (text: string): string => text.toLowerCase().replace(/\.$/, "");

function holds({ operator, value }: Condition, cell: number): boolean {
  if (cell === value) return operator !== "!=" && operator.endsWith("=");
  return operator === "!=" || operator[0] === (cell < value ? "<" : ">");
}

/** One condition, and what it has met so far. */
class Test {
  passed = 0;
  /** The decimal mark that the first cells of the column prove. */
  mark: Mark | undefined;
  readonly values = new Set<string>();
  private readonly verdicts = new Map<string, Verdict>();

  constructor(
    readonly condition: Condition,
    private readonly context: Context,
  ) {}

  of(cell: unknown): Verdict {
    if (typeof cell !== "string") return this.judge(cell);
    let verdict = this.verdicts.get(cell);
    if (verdict === undefined) {
      verdict = this.judge(cell);
      // The copy lets go of the block of the file that the cell was cut from.
      if (this.verdicts.size < REMEMBERED && cell.length < 200) this.verdicts.set(` ${cell}`.slice(1), verdict);
    }
    return verdict;
  }

  private judge(cell: unknown): Verdict {
    const { condition } = this;
    const { kind, operator } = condition;
    const { na, spellings } = this.context.settings;
    if (typeof cell === "number" && kind === "number" && !na && !Number.isNaN(cell)) return holds(condition, cell);
    if (typeof cell === "object" && cell !== null && !(cell instanceof Duration)) {
      return condition.text === "" ? operator === "!=" : "list";
    }
    const text = textOf(cell).normalize();
    if (kind === "text") {
      const alike = text === condition.text || (spellings !== "keep" && labelKey(text) === labelKey(condition.text));
      if (!alike && loosely(text) === loosely(condition.text)) {
        const both = `${show(text)} and ${show(condition.text)} in column ${show(condition.field)}`;
        this.context.note("SIMILAR_LABELS", [{ option: "where" }, ` takes ${both} for different labels.`]);
      }
      return (condition.text === "" ? isMissing(text, false, na) : alike) === (operator === "=");
    }
    if (text !== condition.text && isMissing(text, true, na)) return operator === "!=";
    const [value, other = value] = kind === "date" ? [instantOf(text)] : this.numbersIn(text);
    if (Number.isNaN(value)) return operator === "=" ? false : operator === "!=" ? true : "unreadable";
    return holds(condition, value) === holds(condition, other) ? holds(condition, value) : "ambiguous";
  }

  /** The number that a text is, or both that it could be. */
  private numbersIn(text: string): number[] {
    const { settings, delimiter = "," } = this.context;
    const mark = settings.decimal ?? this.mark;
    const pointed = mark ? mark === "." : delimiter === ",";
    const plain = readPlain(text, pointed ? 46 : -1);
    if (!Number.isNaN(plain)) return [plain];
    if (isInfinite(text)) return [text[0] === "-" ? -Infinity : Infinity];
    const { value = truthOf(text) ?? Number.NaN, doubt } = readWritten(text) ?? {};
    if (!doubt || doubt === mark) return [value];
    return mark ? [Math.round(1000 * value)] : [value, Math.round(1000 * value)];
  }
}

/** Applies the option `where`. Each method takes the row's cell for each condition, in order. */
export class Filter {
  private readonly tests: Test[];
  private rows = 0;
  private kept = 0;

  constructor(private readonly context: Context) {
    this.tests = context.settings.where.map((condition) => new Test(condition, context));
  }

  /** Looks for each column's decimal mark in the first rows. */
  survey(sample: readonly Row[]): void {
    for (const [k, test] of this.tests.entries()) {
      const marks = new Set(sample.flatMap((cells) => readWritten(textOf(cells[k]))?.proves ?? []));
      if (marks.size === 1) [test.mark] = marks;
    }
  }

  /** Whether some condition rules the row out. The row is not counted. */
  rejects(cells: Row): boolean {
    return this.tests.some((test, k) => test.of(cells[k]) === false);
  }

  /** Whether the row is kept. A cell that cannot be compared matters only if no other condition rules the row out. */
  keeps(cells: Row, line: Place): boolean {
    const { tests } = this;
    this.rows++;
    let [rejected, doubtful] = [false, -1];
    for (let k = 0; k < tests.length; k++) {
      const test = tests[k];
      const verdict = test.of(cells[k]);
      if (verdict === true) test.passed++;
      else if (verdict === false) rejected = true;
      else doubtful = k;
      if (test.passed === 0 && test.values.size < SHOWN) test.values.add(textOf(cells[k]));
    }
    if (rejected) return false;
    if (doubtful >= 0) throw this.fault(tests[doubtful], cells[doubtful], line);
    this.kept++;
    return true;
  }

  /** Reports what was kept, or throws if that is nothing. */
  finish(): void {
    const { tests, rows, kept } = this;
    if (rows === 0) return;
    const all = tests.map(({ condition }) => show(condition.source)).join(" and ");
    if (kept > 0) {
      this.context.note("ROWS_FILTERED", `Kept ${kept} of ${rows} rows: those with ${all}.`);
      return;
    }
    const idle = tests.find(({ passed }) => passed === 0);
    const counts = tests.map(({ condition, passed }) => `${show(condition.source)} holds in ${passed}`);
    const values = [...(idle?.values ?? [])].filter(Boolean);
    const held =
      values.length === 0
        ? "is always empty"
        : `holds ${values
            .slice(0, SHOWN / 2)
            .map(show)
            .join(", ")}`;
    const cause = idle
      ? `${show(idle.condition.source)}. Column ${show(idle.condition.field)} ${held}${values.length > SHOWN / 2 ? " and more" : ""}`
      : `all the conditions at once: ${counts.join(", ")}`;
    throw new RedealError("NO_ROWS_MATCH", [
      `None of the ${rows} rows has ${cause}. Change `,
      { option: "where" },
      ".",
    ]);
  }

  private fault(test: Test, cell: unknown, line: Place): RedealError {
    const { field, source, kind } = test.condition;
    const bad = (code: string, problem: Text): RedealError =>
      this.context.badCell(code, line, field, textOf(cell), problem);
    const verdict = test.of(cell);
    if (verdict === "list") {
      const remedy = ["For a row for each item of a list in JSON, pass ", { option: "explode", value: field }, "."];
      return bad("INVALID_CELL", [`is not one value, so ${show(source)} cannot test it. `, remedy]);
    }
    if (verdict === "ambiguous") {
      return bad("AMBIGUOUS_NUMBER", [
        `meets ${show(source)} or not, as its separator marks decimals or thousands. Pass `,
        [{ option: "decimal", value: "point" }, " or ", { option: "decimal", value: "comma" }, "."],
      ]);
    }
    const remedy = "Correct the cell, or rule its row out with another condition.";
    return bad(
      kind === "date" ? "INVALID_CELL" : "NOT_A_NUMBER",
      `is not a ${kind}, as ${show(source)} needs. ${remedy}`,
    );
  }
}
