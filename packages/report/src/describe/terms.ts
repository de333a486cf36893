import type { Level } from "@redeal/core/engine";
import { atPlace, levelOf, percent, type Rounded, round, significant } from "../digits.js";
import type { Bar, Column, Fields, Forest, Table } from "../document.js";
import { methodLabels } from "../methods.js";
import type { BootstrapResult, Note, ReportedTerm } from "../results.js";
import { groupBy } from "./words.js";

/** How a kind of result wants its terms shown. */
export interface View {
  /** The value that means no effect, if the terms share one. */
  readonly reference?: number;
  /** Whether each term's own `nullValue` serves, where they do not. */
  readonly ownReferences?: boolean;
  /** Whether to show fractions as percentages. */
  readonly percent?: boolean;
  /** Whether all the terms are known to be in one unit. */
  readonly oneUnit?: boolean;
  /** Whether the ends show the spread of the fits, and are not a confidence interval. */
  readonly band?: boolean;
}

/** A term as it is shown: its bar, its rounded numbers and its side of the reference. */
export interface Line extends Bar {
  readonly term: ReportedTerm;
  readonly text: Rounded;
  readonly reference?: number;
  readonly side?: "above" | "below" | "crosses" | "touches";
  readonly borderline: boolean;
}

/** "zero", or another reference value. */
export const nameOf = (reference: number): string => (reference === 0 ? "zero" : String(reference));

const referenceIn = ({ reference }: View): string => (reference === undefined ? "no effect" : nameOf(reference));

/** "3 [1, 5]", with a round bracket at an open end. */
export const labelOf = ({ estimate, lower, upper }: Rounded): string =>
  `${estimate} [${lower}, ${upper}]`.replace("[-∞", "(-∞").replace(" ∞]", " ∞)");

/** Rounds a term and places it against the reference. */
function lineOf(term: ReportedTerm, view: View): Line {
  const reference = view.ownReferences ? term.nullValue : view.reference;
  const [factor, unit] = view.percent ? [100, "%"] : [1, ""];
  const errors = term.monteCarloError;
  const [lower, upper] = [factor * term.lower, factor * term.upper];
  const monteCarloError = { lower: factor * errors.lower, upper: factor * errors.upper };
  const span = { estimate: factor * term.estimate, lower, upper, monteCarloError };
  const rounded = Object.entries(round(span, reference));
  const text = Object.fromEntries(
    rounded.map(([key, value]) => [key, /\d/.test(value) ? value + unit : value]),
  ) as unknown as Rounded;
  const holding = lower === reference || upper === reference ? "touches" : "crosses";
  const side =
    reference === undefined ? undefined : lower > reference ? "above" : upper < reference ? "below" : holding;
  const near = (end: "lower" | "upper"): boolean =>
    reference !== undefined && Math.abs(span[end] - reference) < 2 * monteCarloError[end];
  return {
    ...span,
    term,
    name: term.term,
    label: term.selected === undefined ? labelOf(text) : `${labelOf(text)}, in ${percent(term.selected, 0)}`,
    text,
    reference,
    side,
    marked: side === "above" || side === "below",
    borderline: near("lower") || near("upper"),
    aside: term.term === "(intercept)",
  };
}

/** A result's terms as they are shown. With several methods, `first` has each term once, for the sentences. */
export function linesOf(result: BootstrapResult, view: View): { lines: Line[]; first: Line[] } {
  const all = result.terms.map((term) => lineOf(term, view));
  const first = groupBy(all, ({ name }) => name).map(([, [line]]) => line);
  if (first.length === all.length) return { lines: all, first };
  const labels = methodLabels(result);
  return { lines: all.map((line, i) => ({ ...line, name: `${line.name}, ${labels[i]}` })), first };
}

/** Whether several methods give intervals for one term. */
export const hasRivals = (lines: readonly Line[]): boolean => lines.some(({ name, term }) => name !== term.term);

/** "95% interval", or "one-sided 95% interval". */
export function intervalOf({ level, alternative }: Level, view?: View): string {
  return `${alternative === "two-sided" ? "" : "one-sided "}${levelOf(level)} ${view?.band ? "band" : "interval"}`;
}

/** A column of numbers, or none if no row has one. */
export function numbers(title: string, cells: readonly (string | undefined)[], optional = false): Column[] {
  if (cells.every((cell) => cell === undefined)) return [];
  return [{ title, cells: cells.map((cell) => cell ?? ""), numeric: true, optional }];
}

/** The columns for the estimate and the ends. */
export function spanColumns(texts: readonly Rounded[], middle = "estimate"): Column[] {
  return (["estimate", "lower", "upper"] as const).flatMap((key) =>
    numbers(
      key === "estimate" ? middle : key,
      texts.map((text) => text[key]),
    ),
  );
}

/** A p-value to two digits, or more where two would put it on the wrong side of `alpha`. */
export function pValueOf(p: number, alpha: number): string {
  let digits = 2;
  while (digits < 6 && Number(significant(p, digits)) < alpha !== p < alpha) digits++;
  return p >= 0.995 ? atPlace(p, -2) : significant(p, digits);
}

/** The table of terms, with a bar for each if there are several. `more` are further columns. */
export function termTable(result: BootstrapResult, lines: readonly Line[], view: View, more: Column[] = []): Table {
  const each = <T>(pick: (line: Line) => T): T[] => lines.map(pick);
  const sides = each(({ side, borderline, reference }) => {
    if (reference === undefined) return "";
    return `${side}${view.reference === undefined ? ` ${nameOf(reference)}` : ""}${borderline ? "?" : ""}`;
  });
  const toldByBold = lines.length > 1 && view.reference !== undefined && !lines.some(({ borderline }) => borderline);
  const methods = each(({ term }) => term.method);
  const errors = each(({ term }) =>
    view.percent ? `${significant(100 * term.standardError, 2)}%` : significant(term.standardError, 2),
  );
  const columns: Column[] = [
    { title: "term", cells: each(({ name }) => name) },
    ...spanColumns(each(({ text }) => text)),
    { title: "width", cells: each(({ text }) => text.width), numeric: true, derived: true },
    ...numbers("std. error", errors, true),
    ...more,
    ...(view.band || !sides.some(Boolean)
      ? []
      : [{ title: `vs ${referenceIn(view)}`, cells: sides, derived: toldByBold }]),
    ...(new Set(methods).size > 1 && !hasRivals(lines) ? [{ title: "method", cells: methods, optional: true }] : []),
  ];
  if (lines.length === 1) return { kind: "table", columns };
  return { kind: "table", columns, forest: forestOf(result, lines, view) };
}

/** The forest plot of some terms. */
export function forestOf(result: BootstrapResult, bars: readonly Line[], view: View): Forest {
  const { reference, band } = view;
  const zero = referenceIn(view);
  const main = bars.filter(({ aside }) => !aside);
  const oneUnit = view.oneUnit || main.every(({ term }) => term.term === main[0].term.term);
  const caption = [
    `A dot is an estimate${reference === undefined ? "" : `, and the upright line marks ${zero}`}.`,
    !oneUnit && "Each term is in its own unit, so one that lies farther out need not matter more.",
    band &&
      "The bands show the spread of the fits, and are not confidence intervals. A percentage is how often the term was selected.",
  ];
  const others = bars.every((bar) => bar.reference !== undefined) ? `includes ${zero}` : "the rest";
  return {
    kind: "forest",
    title: `Estimates with ${intervalOf(result, view)}s`,
    caption: caption.filter(Boolean).join(" "),
    legend: bars.some((bar) => bar.reference !== undefined)
      ? [`the ${band ? "band" : "interval"} excludes ${zero}`, others]
      : undefined,
    reference,
    logarithmic: reference === 1,
    bars,
  };
}

/** The fields that fit in a cell. */
export const flat = (fields: object): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !["object", "function"].includes(typeof value)));

/** Each term's fields and the run's, flat. */
export function recordsOf(result: BootstrapResult): Fields[] {
  const { terms, n, weight, level, alternative, resamples, seed, diagnostics } = result;
  const labels = methodLabels(result);
  const notes = new Map(terms.map(({ term }): [string, Note[]] => [term, []]));
  for (const note of diagnostics) for (const term of note.terms ?? notes.keys()) notes.get(term)?.push(note);
  const codesOf = (term: string, label: string): Set<string> =>
    new Set(notes.get(term)?.flatMap(({ code, methods = [label] }) => (methods.includes(label) ? code : [])));
  return terms.map(({ term, estimate, lower, upper, monteCarloError, ...rest }, i) => ({
    term,
    estimate,
    lower,
    upper,
    width: upper - lower,
    ...flat(rest),
    lowerError: monteCarloError.lower,
    upperError: monteCarloError.upper,
    n: rest.n ?? n,
    weight,
    level: rest.level ?? level,
    alternative: rest.alternative ?? alternative,
    resamples,
    seed,
    diagnostics: [...codesOf(term, labels[i])].join(" "),
  }));
}
