// The option `explode`.
import { RedealError, show, suggest } from "@redeal/core";
import { fold } from "./cells.js";
import type { Context, Place } from "./context.js";
import { endsIn } from "./json-advice.js";
import { eachField, type Fields, isRecord } from "./json-fields.js";

/** Names of lists that are remembered for a message. */
const REMEMBERED = 1000;

/** The place of an item of a list. It is put into words only if a message needs it. */
export class Item {
  constructor(
    private readonly parent: Place,
    private readonly list: string,
    private readonly index: number,
  ) {}

  toString(): string {
    return `${this.parent}, item ${this.index + 1} of ${show(this.list)}`;
  }
}

/** Whether the list `name` is the one wanted, or holds it. Both are folded. */
const leadsTo = (name: string, wanted: string): boolean => wanted === name || wanted.startsWith(`${name}.`);

/** Whether a document is itself the record that holds one of the lists. */
export function holdsList(document: unknown, explode: readonly string[]): boolean {
  let found = false;
  const visit = (name: string, value: unknown): void => {
    found ||= Array.isArray(value) && explode.some((wanted) => leadsTo(fold(name), fold(wanted)));
  };
  if (isRecord(document)) eachField(document, visit);
  return found;
}

/** Makes a record of each item of the lists that were named, with the other fields repeated. */
export class Exploder {
  private readonly wanted: string[];
  /** Each list that was seen, with its folded name, and the folded names of those that had an item. */
  private readonly lists = new Map<string, string>();
  private readonly filled = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly emit: (record: Fields, line: Place) => void,
  ) {
    this.wanted = context.settings.explode.map(fold);
  }

  /** Takes the next record. */
  add(record: Fields, line: Place): void {
    const flat: Fields = Object.create(null);
    eachField(record, (name, value) => {
      flat[name] = value;
    });
    this.expand(flat, this.wanted, line);
  }

  /** Throws unless each list has been seen with an item. */
  check(): void {
    const missed = this.context.settings.explode.find((name) => !this.filled.has(fold(name)));
    if (missed === undefined) return;
    const names = [...this.lists.keys()];
    if (names.some((name) => fold(name) === fold(missed))) {
      const remedy = "Have the tool save its values, or read another field.";
      throw new RedealError("EMPTY_DATA", `The list ${show(missed)} is empty in every record. ${remedy}`);
    }
    const nested = names.find((name) => endsIn(name, missed));
    const choices = nested
      ? `Did you mean ${show(nested)}?`
      : names.length
        ? suggest(missed, names)
        : "None holds any.";
    const problem = `No record holds a list ${show(missed)} for `;
    const advice = nested ? "" : this.context.advise(missed);
    throw new RedealError("UNKNOWN_COLUMN", [problem, { option: "explode" }, `. ${choices}`, advice]);
  }

  private expand(flat: Fields, wanted: readonly string[], line: Place): void {
    const lists: [string, unknown[]][] = [];
    const left = [...wanted];
    for (const name in wanted.length > 0 ? flat : {}) {
      const items = flat[name];
      if (!Array.isArray(items)) continue;
      const folded = this.lists.get(name) ?? fold(name);
      if (this.lists.size < REMEMBERED) this.lists.set(name, folded);
      if (!wanted.some((other) => leadsTo(folded, other))) continue;
      lists.push([name, items]);
      if (items.length > 0) this.filled.add(folded);
      if (left.includes(folded)) left.splice(left.indexOf(folded), 1);
    }
    if (lists.length === 0) {
      this.emit(flat, line);
      return;
    }
    // Lists side by side go in step. Every combination of their items would count each value several times.
    const [[first, { length }]] = lists;
    const uneven = lists.find(([, items]) => items.length !== length);
    if (uneven) {
      const lengths = `${show(first)} has ${length} items, but ${show(uneven[0])} has ${uneven[1].length}`;
      const remedy = "Lists side by side are read in step, so explode only one of them.";
      throw new RedealError("RAGGED_ROW", `${this.context.at(line)}: ${lengths}. ${remedy}`);
    }
    // An empty list leaves one row that lacks the value, so that no record is lost unseen.
    for (let i = 0; i < Math.max(length, 1); i++) {
      const child: Fields = Object.create(null);
      const set = (name: string, value: unknown): void => {
        child[name] = value;
      };
      for (const name in flat) if (!lists.some(([list]) => list === name)) set(name, flat[name]);
      for (const [name, items] of lists) {
        const item = items[i];
        if (isRecord(item)) eachField(item, set, `${name}.`);
        else if (item !== undefined) set(name, item);
      }
      this.expand(child, left, length > 0 ? new Item(line, first, i) : line);
    }
  }
}
