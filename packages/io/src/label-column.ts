import { RedealError, show } from "@redeal/core";
import { Duration, isMissing, kindOf, textOf, truthOf } from "./cells.js";
import type { ColumnBuilder, Context, Place, Seen } from "./context.js";
import { checkLimit, LIMITS } from "./options.js";
import { IF_CATEGORIES, LEAVE_OUT } from "./remedies.js";

/** Spellings remembered. Past this many they are ids, which gain nothing from sharing and would fill the memory. */
export const REMEMBERED = 65_536;

/** A column that holds floats writes the id 7 as `7.0`. */
const withoutPoint = (text: string): string => (/^-?(0|[1-9]\d*)\.0$/.test(text) ? text.slice(0, -2) : text);

/** A cell as an id: the same text from every format. */
export const idOf = (cell: unknown): string => withoutPoint(textOf(cell).normalize());

/** Spellings with the same key are one label. Case counts in codes such as `Aa` and `xK9`, but not in words. */
export function labelKey(text: string): string {
  const spaced = withoutPoint(text)
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s+/g, " ");
  const words = /\p{L}{3}/u.test(spaced) && !/\p{Ll}\p{Lu}/u.test(spaced);
  return words || truthOf(spaced) !== undefined ? spaced.toLowerCase().replace(/\.$/, "") : spaced;
}

/** A column of labels or ids. Equal labels share one string. */
export class LabelColumn implements ColumnBuilder {
  protected values: string[] = [];
  private readonly byCell = new Map<unknown, string>();
  private readonly byKey = new Map<string, string>();
  private readonly byCase = new Map<string, string>();
  private known: string | undefined;

  constructor(
    protected readonly name: string,
    protected readonly context: Context,
    private readonly exact: boolean,
    /** Among yes and no, `-` and `?` are gaps, not a third answer. */
    private readonly yesOrNo = false,
  ) {}

  lacks(cell: unknown): boolean {
    this.known = this.byCell.get(cell);
    return this.known === undefined && isMissing(textOf(cell), this.yesOrNo, this.context.settings.na);
  }

  add(cell: unknown, line: Place): void {
    this.values.push(this.known ?? this.learn(cell, line));
  }

  take(count: number): Float64Array | string[] {
    const taken = this.values;
    this.values = taken.splice(count);
    return taken;
  }

  protected learn(cell: unknown, line: Place): string {
    if (typeof cell === "object" && !(cell instanceof Duration)) {
      throw this.context.badCell(
        "INVALID_CELL",
        line,
        this.name,
        textOf(cell),
        "is not one value. Use another column.",
      );
    }
    // The copy lets go of the block of the file that the cell was cut from.
    const text = ` ${textOf(cell).normalize()}`.slice(1);
    const label = this.spell(text, line);
    if (this.byCell.size < REMEMBERED && typeof cell !== "object") this.byCell.set(cell === text ? text : cell, label);
    return label;
  }

  protected spell(text: string, line: Place): string {
    if (this.exact) return withoutPoint(text);
    const key = this.context.settings.spellings === "keep" ? text : labelKey(text);
    const first = this.byKey.get(key);
    const lower = text.toLowerCase();
    const similar = first ?? this.byCase.get(lower) ?? text;
    if (similar !== text) {
      const place = `${this.context.at(line)}, column ${show(this.name)}: ${show(text)}`;
      if (first) this.context.note("LABELS_MERGED", `${place} is read as ${show(first)}, as are its other spellings.`);
      else this.context.note("SIMILAR_LABELS", `${place} and ${show(similar)} are read as different labels.`);
    }
    if (first === undefined && this.byKey.size < REMEMBERED) {
      this.byKey.set(key, text);
      this.byCase.set(lower, text);
    }
    return first ?? text;
  }
}

/** An inferred column that begins with words. It must stay a plausible category, or else be yes/no throughout. */
export class CategoryColumn extends LabelColumn {
  private readonly levels = new Set<string>();
  private readonly numerals = new Set<string>();
  /** The first label that is not a number, and the first that is not a truth value. */
  private word: Seen | undefined;
  private untrue: Seen | undefined;
  private binary: boolean | undefined;

  constructor(name: string, context: Context, yesOrNo: boolean) {
    super(name, context, false, yesOrNo);
  }

  protected override learn(cell: unknown, line: Place): string {
    const text = super.learn(cell, line);
    this.levels.add(text);
    const subject = `Column ${show(this.name)}`;
    checkLimit(this.levels.size, LIMITS.categories, subject, "categories", LEAVE_OUT);
    if (kindOf(text) === "number") this.numerals.add(text);
    else this.word ??= { text, line };
    if (truthOf(text) === undefined && text !== "0" && text !== "1") this.untrue ??= { text, line };
    return text;
  }

  override take(count: number): Float64Array | string[] {
    const labels = super.take(count) as string[];
    this.binary ??= !this.untrue;
    if (this.binary) {
      if (this.untrue) throw this.stray(this.untrue, "is neither yes nor no");
      const values = new Map([...this.levels].map((label) => [label, truthOf(label) ?? Number(label)]));
      return new Float64Array(labels.length).map((_, i) => values.get(labels[i]) as number);
    }
    if (this.word && this.numerals.size > 0) {
      const numbers = labels.reduce((sum, label) => sum + Number(this.numerals.has(label)), 0);
      const mostly = labels.length > 1 && 2 * numbers >= labels.length;
      if (mostly || 2 * this.numerals.size > this.levels.size) throw this.stray(this.word, "is not a number");
    }
    const { n } = this.context.summary;
    if (this.levels.size > Math.max(10, 0.75 * n)) {
      throw new RedealError("TOO_MANY_CATEGORIES", [
        `Column ${show(this.name)} has ${this.levels.size} different texts in ${n} rows, such as ${show(this.word?.text)}, `,
        ["so it is neither numbers nor a category. ", LEAVE_OUT, " ", IF_CATEGORIES],
      ]);
    }
    return labels;
  }

  private stray({ line, text }: Seen, problem: string): RedealError {
    const fault = [`${problem}, unlike others there. Correct the cell. `, IF_CATEGORIES];
    return this.context.badCell("NOT_A_NUMBER", line, this.name, text, fault);
  }
}
