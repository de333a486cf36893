import {
  type AsyncOptions,
  type Diagnostic,
  droppedRows,
  findTerm,
  type Interval,
  type IntervalOptions,
  type LevelOptions,
  list,
  type Result,
  severalTerms,
  type TermResult,
} from "@redeal/core";
import { amongRuns } from "./simultaneous.js";

/** A result whose terms are `T`, and whose methods give another of its kind. */
export interface ResultOf<T extends TermResult> extends Result {
  readonly terms: readonly T[];
  interval(interval: Interval | IntervalOptions, options?: LevelOptions): this;
  intervalAsync(interval: Interval | IntervalOptions, options?: LevelOptions & AsyncOptions): Promise<this>;
  extend(resamples: number): this;
  extendAsync(resamples: number, options?: AsyncOptions): Promise<this>;
}

/** How the results of several runs become one. */
export interface Layout {
  /** Fields that are added to the first run's, or replace them. */
  readonly fields: Pick<Result, "n" | "dropped"> & Readonly<Record<string, unknown>>;
  /** Term `t` of run `k`, as it is reported. */
  term(part: Result, t: number, k: number): TermResult;
  /** Doubts beyond the run's own. */
  diagnose?(part: Result, k: number): readonly Diagnostic[];
}

/** Says each doubt once, with the terms of every run that has it. */
function diagnosticsOf(parts: readonly Result[], terms: readonly TermResult[][], layout: Layout): Diagnostic[] {
  const found = parts.map((part, k) => [...part.diagnostics, ...(layout.diagnose?.(part, k) ?? [])]);
  if (parts.length === 1 && terms[0][0].term === parts[0].terms[0].term) return found[0];
  const merged = new Map<string, { code: string; terms: string[] }>();
  for (const [k, diagnostics] of found.entries()) {
    for (const { code, message, terms: about } of diagnostics) {
      const names = terms[k].filter((_, t) => about?.includes(parts[k].terms[t].term) ?? true).map(({ term }) => term);
      const prefix = about ? `${list(about)}: ` : "";
      const bare = message.startsWith(prefix) ? message.slice(prefix.length) : message;
      if (!merged.has(bare)) merged.set(bare, { code, terms: [] });
      merged.get(bare)?.terms.push(...names);
    }
  }
  return [...merged].map(([message, { code, terms }]) => ({ code, message: `${list(terms)}: ${message}`, terms }));
}

function methodsOf(parts: readonly Result[], terms: readonly TermResult[][], layout: Layout): object {
  const all = terms.flat().map(({ term }) => term);
  const places = terms.flatMap((own, k) => own.map((_, t) => ({ part: parts[k], t })));
  const shared = (choice: Interval | IntervalOptions): Interval | IntervalOptions => {
    const { interval } = (choice ?? {}) as IntervalOptions;
    return interval
      ? { ...choice, interval: amongRuns(interval, parts.length) }
      : amongRuns(choice as Interval, parts.length);
  };
  const inTurn = async (change: (part: Result) => Promise<Result>): Promise<Result> => {
    const changed: Result[] = [];
    for (const part of parts) changed.push(await change(part));
    return combine(changed, layout);
  };
  return {
    replicates(term?: string | number): Float64Array {
      const { part, t } = places[findTerm(all, term)];
      return part.replicates(t);
    },
    pValue(value?: number, term?: string | number): number {
      const { part, t } = places[findTerm(all, term)];
      return part.pValue(value ?? (layout.fields.nullValue as number | undefined), t);
    },
    interval: (choice: Interval | IntervalOptions, options?: LevelOptions) =>
      combine(
        parts.map((part) => part.interval(shared(choice), options)),
        layout,
      ),
    intervalAsync: (choice: Interval | IntervalOptions, options?: LevelOptions & AsyncOptions) =>
      inTurn((part) => part.intervalAsync(shared(choice), options)),
    extend: (resamples: number) =>
      combine(
        parts.map((part) => part.extend(resamples)),
        layout,
      ),
    extendAsync: (resamples: number, options?: AsyncOptions) => inTurn((part) => part.extendAsync(resamples, options)),
  };
}

/** The results of several runs with the same settings, as one that has all of their terms. */
export function combine<R extends Result>(parts: readonly Result[], layout: Layout): R {
  const byRun = parts.map((part, k) => part.terms.map((_, t) => layout.term(part, t, k)));
  const terms = byRun.flat();
  const { level, alternative, seed, statistic, scheme } = parts[0];
  const result = {
    ...(terms.length === 1 && { estimate: terms[0].estimate, lower: terms[0].lower, upper: terms[0].upper }),
    terms,
    level,
    alternative,
    // With `precision`, each run stops where it can.
    resamples: Math.max(...parts.map(({ resamples }) => resamples)),
    seed,
    statistic,
    scheme,
    ...layout.fields,
    diagnostics: [...droppedRows(layout.fields.dropped), ...diagnosticsOf(parts, byRun, layout)],
  };
  // Not enumerable, so that a result prints, compares and clones as data.
  for (const [name, value] of Object.entries(methodsOf(parts, byRun, layout))) {
    Object.defineProperty(result, name, { value });
  }
  for (const field of terms.length === 1 ? [] : ["estimate", "lower", "upper"]) {
    Object.defineProperty(result, field, {
      get(): never {
        throw severalTerms(
          terms.map(({ term }) => term),
          `Read result.terms[i].${field}.`,
        );
      },
    });
  }
  return result as unknown as R;
}
