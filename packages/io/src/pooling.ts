// Signs that the rows are not one sample. They are only reported: which rows belong together is the user's to say.
import { list, show, type Text } from "@redeal/core";
import { columnKind, isFilled, type Row, textOf } from "./cells.js";
import type { Context, Place } from "./context.js";
import { readPlain } from "./numbers.js";
import type { Selected } from "./select.js";

/** Columns that are looked at, and the most values that one which names kinds of rows may have. */
const SEARCHED = 100;
const KINDS = 40;
/** Groups of one quantity seldom differ by this factor, and different quantities often do. */
const APART = 100;

/** A column's name that says it holds ids. */
export const ID_NAME = /(^|[\W_])(id|ID|idx|index)$|[a-z](Id|ID|Idx|Index)$/;

const where = (name: string, value: string): Text => ({ option: "where", value: `${name}=${value}` });
const numberIn = (cell: unknown): number => (typeof cell === "number" ? cell : readPlain(textOf(cell), 46));

/** Looks at the columns that are not read, in the first rows, for what tells kinds of rows apart. */
export class Pooling {
  private readonly unread: number[];
  private readonly labels: number[];
  /** The columns of ids that are not read, and the first row, until one of its ids comes again. */
  private ids: number[] = [];
  private first: [Row, Place] | undefined;

  constructor(
    private readonly header: readonly string[],
    private readonly sample: readonly Row[],
    selected: readonly Selected[],
    unread: readonly number[],
    private readonly context: Context,
  ) {
    this.unread = unread.filter((index) => header[index]).slice(0, SEARCHED);
    this.labels = selected.filter(({ type }) => type === "label").map(({ index }) => index);
    for (const column of selected.filter(({ type }) => type === "number").slice(0, 5)) {
      const scales = this.scales(column);
      if (scales) context.note("MIXED_ROWS", scales);
    }
    if (!context.summary.format.startsWith("json") || selected.some(({ type }) => type === "id")) return;
    const varies = (index: number): boolean => new Set(sample.map((row) => row[index])).size >= 10;
    this.ids = this.unread.filter(
      (index) => ID_NAME.test(header[index]) && isFilled(sample[0][index]) && varies(index),
    );
  }

  /** Takes each row that is kept. Only the first row's id is watched, so that memory does not grow. */
  add(row: Row, line: Place): void {
    const { ids, header, context } = this;
    if (ids.length === 0) return;
    this.first ??= [row, line];
    const [first, firstLine] = this.first;
    const id = ids.find((index) => row[index] === first[index]);
    if (row === first || id === undefined || this.labels.some((index) => row[index] !== first[index])) return;
    this.ids = [];
    const differs = (index: number): boolean => typeof row[index] === "string" && row[index] !== first[index];
    const kind = this.unread.find((index) => differs(index) && this.groups(index, this.sample));
    context.note("IDS_REPEATED", [
      `${context.at(line)} has the same ${show(header[id])} as ${context.unit} ${firstLine}, but counts as independent. `,
      kind === undefined ? "To" : ["To keep one kind of row, pass ", where(header[kind], textOf(first[kind])), "; to"],
      [" resample such rows together, pass ", { option: "cluster", value: header[id] }, "."],
    ]);
  }

  /** Advice on the filter that keeps just the rows with a value in `column`, if there is one. */
  forMissing(column: Selected): Text {
    const having = this.sample.filter((row) => isFilled(row[column.index]));
    const lacking = this.sample.filter((row) => !isFilled(row[column.index]));
    if (having.length < 2 || lacking.length === 0) return "";
    const index = this.unread.find((j) => {
      const value = having[0][j];
      const others = lacking.every((row) => isFilled(row[j]) && row[j] !== value);
      return typeof value === "string" && others && having.every((row) => row[j] === value);
    });
    if (index === undefined) return "";
    const scales = this.scales(column);
    const filter = where(this.header[index], textOf(having[0][index]));
    return ["To read the kind of row that has it, pass ", filter, ".", scales ? [" ", scales] : ""];
  }

  /** The rows for each value of a column, unless there are too many for it to name kinds. */
  private groups(index: number, rows: readonly Row[]): Map<string, Row[]> | undefined {
    const groups = new Map<string, Row[]>();
    for (const row of rows) {
      const key = textOf(row[index]);
      if (!groups.get(key)?.push(row)) groups.set(key, [row]);
      if (groups.size > Math.min(KINDS, rows.length / 2)) return undefined;
    }
    return groups;
  }

  /** Says so, if two kinds of rows hold values that do not overlap, and whose medians are far apart. */
  private scales({ name, index: column }: Selected): Text | undefined {
    const { header, labels, sample } = this;
    const words = this.unread.filter((index) => columnKind(sample, index) === "word");
    if (words.length === 0) return undefined;
    // Rows that are told apart by a column that is read are not pooled.
    const valued = sample.filter((row) => Number.isFinite(numberIn(row[column])));
    const rows = valued.filter((row) => labels.every((index) => row[index] === valued[0][index]));
    for (const index of words) {
      const groups = this.groups(index, rows);
      if (!groups || groups.has("")) continue;
      const kinds = [...groups]
        .map(([kind, own]) => ({ kind, values: Float64Array.from(own, (row) => numberIn(row[column])).sort() }))
        .map(({ kind, values }) => ({ kind, values, median: values[values.length >> 1] }))
        .filter(({ values, median }) => values.length >= 3 && median > 0)
        .sort((a, b) => a.median - b.median);
      const [low, high] = [kinds[0], kinds[kinds.length - 1]];
      if (!low || high.median < APART * low.median || high.values[0] <= low.values[low.values.length - 1]) continue;
      const [small, large] = [low, high].map(({ kind, median }) => `${+median.toPrecision(3)} for ${show(kind)}`);
      return [
        `Column ${show(name)} may mix different quantities: by ${show(header[index])}, it is about ${small} and ${large}. `,
        ["To read one, pass ", where(header[index], "…"), ` with one of ${list([...groups.keys()])}.`],
      ];
    }
    return undefined;
  }
}
