import { parseResult } from "@redeal/core";
import { prefixed } from "@redeal/core/engine";
import { groupBy, listOf } from "./describe/words.js";
import { levelOf } from "./digits.js";
import { behindOf } from "./influence.js";
import type { BootstrapResult, Note, ReportedTerm } from "./results.js";

/** What tells each term from the others of its name: its method, and its level or its number if that is not enough. */
export function methodLabels({ terms, level }: Pick<BootstrapResult, "terms" | "level">): string[] {
  const levels = terms.some((term) => term.level !== undefined);
  const seen = new Map<string, number>();
  return terms.map(({ term, method, level: own = level }) => {
    const label = levels ? `${levelOf(own)} ${method}` : method;
    const key = JSON.stringify([term, label]);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return count > 1 ? `${label} ${count}` : label;
  });
}

/** Each doubt once, naming its methods unless all share it. `labels` are those of every result's terms in turn. */
function notesOf(results: readonly BootstrapResult[], labels: readonly string[]): Note[] {
  let next = 0;
  const found = results.flatMap(({ terms, diagnostics }) => {
    const own = terms.map(({ term }) => ({ term, label: labels[next++] }));
    return diagnostics.map((doubt) => ({
      doubt,
      about: own.filter(({ term }) => doubt.terms?.includes(term) ?? true),
    }));
  });
  return groupBy(found, ({ doubt }) => JSON.stringify(doubt)).map(([, same]): Note => {
    const [{ doubt }] = same;
    if (same.length >= results.length) return doubt;
    const methods = [...new Set(same.flatMap(({ about }) => about.map(({ label }) => label)))];
    return { ...prefixed(`${listOf(methods)}: `, doubt), methods };
  });
}

/**
 * A result and others from its `interval()` as one, with a term for each method and every method's diagnostics. It is
 * what the option `alongside` shows, and can be stored as it is.
 */
export function withMethods<R extends BootstrapResult>(result: R, alongside: readonly BootstrapResult[]): R {
  if (alongside.length === 0) return result;
  const results = [result, ...alongside].map((each) => parseResult<BootstrapResult>(each) as BootstrapResult);
  const { estimate, lower, upper, ...first } = { ...results[0] } as BootstrapResult & Partial<ReportedTerm>;
  const terms = results.flatMap(({ terms, level, alternative }) =>
    level === first.level && alternative === first.alternative
      ? terms
      : terms.map((term) => ({ ...term, level, alternative })),
  );
  const holder = (name: string): BootstrapResult | undefined =>
    results.find(({ terms }) => terms.some(({ term }) => term === name));
  const replicates = result.replicates && ((name: string) => holder(name)?.replicates?.(name) ?? new Float64Array());
  const diagnostics = notesOf(results, methodLabels({ terms, level: first.level }));
  return { ...first, terms, diagnostics, replicates, behind: behindOf(result) } as unknown as R;
}
