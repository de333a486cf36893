import { RedealError, show, suggest } from "@redeal/core";
import { fold } from "./cells.js";
import type { Context, Place } from "./context.js";
import type { Filter } from "./filter.js";
import { endsIn } from "./json-advice.js";
import { eachField, type Fields } from "./json-fields.js";
import { LIMITS } from "./options.js";

/** Filters JSON records by the names in each, so that a field may first appear anywhere in the file. */
export class RecordFilter {
  private readonly fields: string[];
  private readonly folded: string[];
  private readonly seen: boolean[] = [];
  /** For each name that was met, the conditions that test it. */
  private readonly tests = new Map<string, number[]>();
  private cells: unknown[] = [];

  constructor(
    private readonly filter: Filter,
    private readonly context: Context,
  ) {
    this.fields = context.settings.where.map(({ field }) => field);
    this.folded = this.fields.map(fold);
  }

  /** Whether the record is kept. */
  keeps(record: Fields, line: Place): boolean {
    this.cells = [];
    eachField(record, this.visit);
    return this.filter.keeps(this.cells, line);
  }

  /** Throws for a field that no record had. */
  check(): void {
    const field = this.fields.find((_, k) => !this.seen[k]);
    if (field === undefined || this.tests.size === 0) return;
    const names = [...this.tests.keys()];
    const nested = names.find((name) => endsIn(name, field));
    const advice = nested ? `Did you mean ${show(nested)}?` : [suggest(field, names), this.context.advise(field)];
    throw new RedealError("UNKNOWN_COLUMN", [`No record has ${show(field)} for `, { option: "where" }, ". ", advice]);
  }

  private readonly visit = (name: string, value: unknown): void => {
    let tests = this.tests.get(name);
    if (!tests) {
      const folded = fold(name || "column1");
      tests = [...this.folded.keys()].filter((k) => this.folded[k] === folded);
      if (this.tests.size < LIMITS.columns) this.tests.set(name, tests);
    }
    for (const k of tests) {
      this.seen[k] = true;
      if (this.cells[k] === undefined || name === this.fields[k]) this.cells[k] = value;
    }
  };
}
