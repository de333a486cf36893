import { RedealError, show, type Text } from "@redeal/core";
import { truthOf } from "./cells.js";
import type { Context, Place, Seen } from "./context.js";
import { LabelColumn, labelKey, REMEMBERED } from "./label-column.js";
import { readPlain } from "./numbers.js";

type Sighting = Seen & { column: string };

/** The number that a class stands for, or NaN. */
const codeOf = (text: string): number => truthOf(text) ?? readPlain(text.replace(/^(-?\d+),(0+)$/, "$1.$2"), 46);

/**
 * What the class columns of a read share. They are scored against each other, so they are all numbers or all text, and
 * two spellings of one word are neither merged nor kept apart on a guess.
 */
export class Classes {
  private readonly byKey = new Map<string, Sighting>();
  private readonly byCase = new Map<string, Sighting>();
  /** The first two spellings of one word, and of one code. */
  private clash: [Sighting, Sighting] | undefined;
  private similar: [Sighting, Sighting] | undefined;
  /** The first label that no number can stand for. */
  private word: Sighting | undefined;
  /** For each column and number, the truth word that stands for it. */
  private readonly truths = new Map<string, string>();
  private coded: boolean | undefined;

  constructor(
    private readonly context: Context,
    asText: boolean,
  ) {
    if (asText) this.coded = false;
  }

  /** The label for a cell's text. */
  spell(seen: Sighting): string {
    const { text } = seen;
    if (!this.word && !this.isCode(seen)) this.word = seen;
    const [key, lower] = [labelKey(text), text.toLowerCase()];
    const [first, alike] = [this.byKey.get(key), this.byCase.get(lower)];
    if (first && first.text !== text) this.clash ??= [seen, first];
    if (!first && alike) this.similar ??= [seen, alike];
    const remembered = first !== undefined || this.byKey.size < REMEMBERED;
    if (!first && remembered) {
      this.byKey.set(key, seen);
      this.byCase.set(lower, seen);
    }
    if (this.context.settings.spellings !== "merge") return text;
    return remembered ? (first ?? seen).text : key;
  }

  /** Some labels of one column, as the result has them. */
  finish(labels: string[]): Float64Array | string[] {
    const { context, word, clash, similar } = this;
    const { spellings } = context.settings;
    this.coded ??= !word && !(clash && spellings === "keep");
    if (this.coded) {
      if (!word) return Float64Array.from(labels, codeOf);
      const remedy: Text = ["If it is a class of its own, say so with ", { option: "asText", value: true }, "."];
      const problem = "is neither a number nor yes or no, unlike the classes above it. ";
      throw context.badCell("NOT_A_NUMBER", word.line, word.column, word.text, [problem, remedy]);
    }
    if (clash && !spellings) {
      throw new RedealError("AMBIGUOUS_LABELS", [
        `${this.both(clash)} may be one class or two, and the score depends on which. Pass `,
        [{ option: "spellings", value: "keep" }, " to compare them as written, or "],
        [{ option: "spellings", value: "merge" }, " to ignore letter case and a last full stop."],
      ]);
    }
    if (clash && spellings === "merge") {
      context.note("LABELS_MERGED", `${this.both(clash)} are read as one class, as are other such spellings.`);
    }
    if (similar) context.note("SIMILAR_LABELS", `${this.both(similar)} are read as different classes.`);
    return labels;
  }

  /** Among T, F and N, the last two are not both "no". */
  private isCode({ text, column }: Sighting): boolean {
    const truth = truthOf(text);
    if (truth === undefined) return Number.isFinite(codeOf(text));
    const [key, lower] = [`${truth}${column}`, text.toLowerCase()];
    if (!this.truths.has(key)) this.truths.set(key, lower);
    return this.truths.get(key) === lower;
  }

  private both([later, first]: [Sighting, Sighting]): string {
    const { context } = this;
    const other = `${show(first.text)} in ${context.unit} ${first.line}, column ${show(first.column)}`;
    return `${context.at(later.line)}, column ${show(later.column)}: ${show(later.text)} and ${other},`;
  }
}

/** A column of predicted or true classes. */
export class ClassColumn extends LabelColumn {
  constructor(
    name: string,
    context: Context,
    private readonly classes: Classes,
    coded: boolean,
  ) {
    super(name, context, false, coded);
  }

  protected override spell(text: string, line: Place): string {
    return this.classes.spell({ text, line, column: this.name });
  }

  override take(count: number): Float64Array | string[] {
    return this.classes.finish(super.take(count) as string[]);
  }
}
