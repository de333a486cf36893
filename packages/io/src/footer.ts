import { RedealError, show } from "@redeal/core";
import { kindOf, type Row, textOf } from "./cells.js";
import type { Context } from "./context.js";
import { filled, isSentence, type Placed } from "./header.js";

const TOTAL =
  /^((grand|sub|overall)[ -]?)?(totals?|totale|totaal|totalt|total général|summe|gesamt(summe|ergebnis)?|suma|итого|всего|合计|合計|总计)( ?\(.*\))? ?:?$/i;
const WITH_TOTAL = /^(sub-?)?totals?\b|\b(sub-?)?totals?:?$/i;
const SUMMARY = /^(sum|mean|average|avg|median|overall|sd|st(an)?d(ard)?\.? ?(dev\w*)?|mittelwert|moyenne)\.? ?:?$/i;
/** These count as a summary only beside one: Max and N are ordinary labels. */
const MINOR = /^(min(imum)?|max(imum)?|count|n|all|se|variance|range) ?:?$/i;
const NOTE =
  /^((sources?|notes?|footnotes?|quelle|fuente) ?:|[*†‡]+ ?\S+ \S|\(\d+ rows?\b|end of (report|file|data)\b)/i;
const ANY = new RegExp([TOTAL, WITH_TOTAL, SUMMARY, MINOR, NOTE].map(({ source }) => source).join("|"), "i");
const LONGEST_FOOTER = 100;

type Role = "total" | "summary" | "minor" | "note";
type Held = Placed & { role: Role; text: string };

/** Holds back rows that look like totals or notes, until it is known whether the table goes on below them. */
export class Footer {
  private held: Held[] = [];
  private previous: Row = [];
  /** Whether the last row of data followed an empty row too, so that a gap sets nothing apart. */
  private spaced = false;
  /** Labels such as "Average" that have stood inside the table, and so are data. */
  private readonly ordinary = new Set<string>();
  private subtotal: Held | undefined;

  constructor(
    private readonly context: Context,
    /** The fewest cells that a row of data has. */
    private readonly shortest: number,
    private readonly keep: (row: Row, line: number) => void,
  ) {}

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
    const doubtful = total ? this.subtotal : summary;
    if (doubtful && !context.settings.totals) throw this.doubt(doubtful);
    const kept = total || summary ? 0 : this.held.findLastIndex(({ role }) => role === "minor") + 1;
    const [first, ...others] = this.held.splice(kept);
    this.release();
    if (!first) return;
    const more = others.length > 0 ? ` and ${others.length} more below it were` : " was";
    const left = `${context.at(first.line)} (${show(first.text)})${more} left out, as a total or a note.`;
    context.note("FOOTER_SKIPPED", `${left} Pass --totals keep if that is data.`);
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
      if (held.role === "total" || named) {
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
    return new RedealError(
      "TOTALS_ROW",
      `${this.context.at(line)} (${show(text)}) looks like a total or a note. ` +
        "Pass --totals drop to leave such rows out, or --totals keep if they are data.",
    );
  }
}
