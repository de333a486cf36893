import { RedealError, show } from "@redeal/core";
import { kindOf, type Row, textOf } from "./cells.js";
import type { Collector } from "./collector.js";
import type { Context } from "./context.js";
import { filled, isSentence, type Placed } from "./header.js";
import { isRoundedSum, readings } from "./numbers.js";
import { CHOOSE_TOTALS, KEEP_TOTALS } from "./remedies.js";

const TOTAL =
  /^((grand|sub|overall)[ -]?)?(totals?|totale|totaal|totalt|total général|summe|gesamt(summe|ergebnis)?|suma|итого|всего|合计|合計|总计)( ?\(.*\))? ?:?$/i;
const WITH_TOTAL = /^(sub-?)?totals?\b|\b(sub-?)?totals?:?$/i;
const SUMMARY =
  /^(\(?all\)?|sum|mean|average|avg|median|overall|sd|st(an)?d(ard)?\.? ?(dev\w*)?|mittelwert|moyenne)\.? ?:?$/i;
/** These count as a summary only beside one: Max and N are ordinary labels. */
const MINOR = /^(min(imum)?|max(imum)?|count|n|se|variance|range) ?:?$/i;
const NOTE =
  /^((sources?|notes?|footnotes?|quelle|fuente) ?:|[*†‡]+ ?\S+ \S|\(\d+ rows?\b|end of (report|file|data)\b)/i;
const ANY = new RegExp([TOTAL, WITH_TOTAL, SUMMARY, MINOR, NOTE].map(({ source }) => source).join("|"), "i");
const LONGEST_FOOTER = 100;

type Role = "total" | "summary" | "minor" | "note";
type Held = Placed & { role: Role; text: string };

/** Whether a cell of `total` is the sum of its column in `rows`. With fewer than three values, it could be by chance. */
function addsUp(rows: readonly Row[], total: Row): boolean {
  return total.some((cell, j) => {
    const values = rows.map((row) => readings(textOf(row[j]))[0]).filter(Boolean);
    const sum = values.reduce((a, b) => a + b, 0);
    return values.length >= 3 && readings(textOf(cell)).some((value) => isRoundedSum(value, sum));
  });
}

/** Holds back rows that look like totals or notes, until it is known whether the table goes on below them. */
export class Footer {
  private held: Held[] = [];
  private previous: Row = [];
  /** Whether the last row of data followed an empty row too, so that a gap sets nothing apart. */
  private spaced = false;
  /** Labels such as "Average" that have stood inside the table, and so are data. */
  private readonly ordinary = new Set<string>();
  private subtotal: Held | undefined;

  private readonly context: Context;

  constructor(
    private readonly collector: Collector,
    /** The first rows, whose unused columns can bear out a total too. */
    private readonly sample: readonly Row[],
    /** The fewest cells that a row of data has. */
    private readonly shortest: number,
    private readonly keep: (row: Row, line: number) => void,
  ) {
    this.context = collector.context;
  }

  /** Passes a row on, or holds it. `lead` is its first filled cell, or "" if that cannot be a label. */
  add(row: Row, line: number, gap: boolean, lead: string): void {
    const role =
      lead && this.context.settings.totals !== "keep" ? this.roleOf(row, gap && !this.spaced, lead) : undefined;
    if (role) this.held.push({ row, line, gap, role, text: lead });
    if (role && this.held.length < LONGEST_FOOTER) return;
    if (this.held.length > 0) this.release();
    if (role) return;
    this.previous = row;
    this.spaced = gap;
    this.keep(row, line);
  }

  /** Decides on the rows that end the file. */
  end(): void {
    const { context } = this;
    const has = (role: Role): Held | undefined => this.held.find((held) => held.role === role);
    const [total, summary] = [has("total"), has("summary")];
    const doubtful = total ? (this.subtotal ?? (this.isTotal(total) ? undefined : total)) : summary;
    const matters = this.subtotal !== undefined || this.held.some(({ row }) => !this.collector.rejects(row));
    if (doubtful && matters && !context.settings.totals) throw this.doubt(doubtful);
    const kept = total || summary ? 0 : this.held.findLastIndex(({ role }) => role === "minor") + 1;
    const [first, ...others] = this.held.splice(kept);
    this.release();
    if (!first) return;
    const more = others.length > 0 ? ` and ${others.length} more below it were` : " was";
    const left = `${context.at(first.line)} (${show(first.text)})${more} left out, as a total or a note.`;
    context.note("FOOTER_SKIPPED", [`${left} Pass `, KEEP_TOTALS, " if that is data."]);
  }

  /** The name alone proves nothing: Total is also a company. */
  private isTotal({ row, gap }: Held): boolean {
    if ((gap && !this.spaced) || (filled(row) === 1 && row.length > 1)) return true;
    const position = this.sample.indexOf(row);
    return this.collector.addsUpTo(row) || (position > 0 && addsUp(this.sample.slice(0, position), row));
  }

  private roleOf(row: Row, gap: boolean, text: string): Role | undefined {
    const known = ANY.test(text) && !this.ordinary.has(text);
    if (known && !NOTE.test(text)) return TOTAL.test(text) ? "total" : MINOR.test(text) ? "minor" : "summary";
    const short = row.length < this.shortest;
    if (!known) {
      const apart = gap || this.held.some(({ role }) => role === "note" || role === "total");
      // Where the table's own labels are sentences, only a short row can be told from them.
      if (!(short || (apart && !isSentence(textOf(this.previous[0])))) || !isSentence(text)) return undefined;
    }
    const cells = filled(row);
    const likeData = cells > 1 && (cells >= filled(this.previous) || row.some((cell) => kindOf(cell) === "number"));
    return short || !likeData || (known && gap) ? "note" : "summary";
  }

  /** The table went on, so the held rows are data, or else subtotals. */
  private release(): void {
    for (const held of this.held.splice(0)) {
      const named = held.role === "summary" && WITH_TOTAL.test(held.text);
      if ((held.role === "total" || named) && !this.collector.rejects(held.row)) {
        if (this.context.settings.totals === "drop") {
          const left = `${this.context.at(held.line)} (${show(held.text)}) and any other subtotals were left out.`;
          this.context.note("SUBTOTALS_SKIPPED", left);
          continue;
        }
        if (!named || filled(held.row) < filled(this.previous) - 1) throw this.doubt(held);
        this.subtotal ??= held;
      }
      if (this.ordinary.size < LONGEST_FOOTER) this.ordinary.add(held.text);
      this.keep(held.row, held.line);
    }
  }

  private doubt({ line, text }: Held): RedealError {
    const problem = `${this.context.at(line)} (${show(text)}) could be a total or a note, or else data. `;
    return new RedealError("TOTALS_ROW", [problem, CHOOSE_TOTALS]);
  }
}
