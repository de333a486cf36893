import type { Limits } from "../contracts/limits.js";
import { isRedealError, list, placed, type RedealError, show } from "../messages/errors.js";
import { type Diagnostic, diagnostic, prefixed } from "../messages/wording.js";
import type { Distribution } from "../numbers/distribution.js";
import type { Run } from "../resampling/run.js";
import type { TermResult } from "./result.js";

/** An end should have at least this many replicates beyond it. */
const TAIL_REPLICATES = 10;
const FEW_UNITS = 10;
/** Replicates that are looked at to find lumps, and the share of them on one value that counts as a lump. */
const LUMP_PROBES = 128;
const LUMP_SHARE = 0.25;

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

function isLumpy(distribution: Distribution, estimate: number): boolean {
  const probes = distribution.values.slice(0, LUMP_PROBES).sort();
  const span = Math.max(4, Math.ceil(LUMP_SHARE * probes.length));
  const tolerance = distribution.tolerance(estimate);
  for (let i = span; i < probes.length; i++) if (probes[i] - probes[i - span] <= tolerance) return true;
  return false;
}

function thinTail(limits: Limits, read: readonly number[], size: number): Diagnostic | undefined {
  const tail = Math.min(...read.map((p) => limits.reads?.(p) ?? p).map((q) => Math.min(q, 1 - q)));
  if (tail * (size + 1) >= TAIL_REPLICATES - 1e-6) return undefined;
  const needed = Math.ceil(TAIL_REPLICATES / tail - 1e-6);
  const remedy =
    needed <= 1e7 ? `Use at least ${needed} resamples.` : "No number of resamples would do: lower the level.";
  const beyond = `only ${Math.floor(tail * (size + 1))} of the ${size} replicates`;
  return { code: "FEW_REPLICATES", message: `An end of the interval rests on ${beyond}. ${remedy}` };
}

const undefinedIn = (some: string): Diagnostic => ({
  code: "FAILED_REPLICATES",
  message:
    `The statistic was undefined in ${some}, and the interval uses the rest. ` +
    "If a rare class or level causes this, stratify by it.",
});

/** If many terms fail in different numbers of resamples, as a factor's dummies do: one doubt to stand for them all. */
export function pooledFailures(terms: readonly TermResult[], resamples: number): (found: Diagnostic) => Diagnostic {
  const counts = [...new Set(terms.map(({ failed }) => failed))].filter(Boolean).sort((a, b) => a - b);
  const [least, most] = [counts[0], counts[counts.length - 1]].map((count) => percent(count / resamples));
  const pooled = undefinedIn(`between ${least} and ${most} of the resamples`);
  return (found) => (counts.length > 2 && found.code === pooled.code ? pooled : found);
}

/** Doubts about one term that hold whichever method made its interval. */
export function diagnoseTerm(
  result: TermResult,
  distribution: Distribution | undefined,
  limits: Limits,
  read: readonly number[],
): Diagnostic[] {
  const { size = 0, failed = 0 } = distribution ?? {};
  const found: Diagnostic[] = [];
  const add = (code: string, message: string): number => found.push({ code, message });
  if (failed > 0)
    found.push(undefinedIn(`${failed} of ${size + failed} resamples (${percent(failed / (size + failed))})`));
  const constant = distribution && distribution.sd <= distribution.tolerance(result.estimate);
  if (result.lower === result.upper || (constant && !limits.error)) {
    add(
      "DEGENERATE",
      "The resamples show no spread where the interval reads them, so it has no width. That is not certainty: " +
        "the data holds too little variation to measure any.",
    );
  } else if (distribution && !limits.error) {
    if (isLumpy(distribution, result.estimate)) {
      add("LUMPY", "Many replicates share one value, so the ends move in steps and the level is only approximate.");
    }
    const thin = thinTail(limits, read, size);
    if (thin) found.push(thin);
  }
  if (result.borderline) {
    add(
      "BORDERLINE",
      "An end is within Monte Carlo error of zero, so another seed could change whether it crosses zero.",
    );
  }
  return [...found, ...(limits.diagnose?.(read) ?? [])];
}

/** The diagnostic for rows left out for a missing value, if there were any. */
export function droppedRows(count: number): Diagnostic[] {
  const rows = count === 1 ? "1 row with a missing value was" : `${count} rows with missing values were`;
  return count > 0 ? [{ code: "DROPPED_ROWS", message: `${rows} left out.` }] : [];
}

/** Doubts about the run as a whole. */
export function diagnoseRun({ design, resampler }: Run): Diagnostic[] {
  const found = [...(resampler.sampler.diagnostics ?? []), ...(resampler.evaluator.diagnostics ?? [])];
  if (design.occupied < FEW_UNITS) {
    const message = `There are only ${design.occupied} independent units, too few to show the population's shape. Take the level as approximate.`;
    found.push({ code: "FEW_UNITS", message });
  }
  return found;
}

/** Says each doubt once, with the terms that share it. */
export function mergeDiagnostics(byTerm: readonly (readonly [string, readonly Diagnostic[]])[]): Diagnostic[] {
  const merged = new Map<string, [Diagnostic, Set<string>]>();
  for (const [term, diagnostics] of byTerm) {
    for (const found of diagnostics) {
      if (!merged.has(found.message)) merged.set(found.message, [found, new Set()]);
      merged.get(found.message)?.[1].add(term);
    }
  }
  return Array.from(merged.values(), ([found, names]) => {
    const terms = [...names];
    return prefixed(byTerm.length > 1 ? `${list(terms)}: ` : "", { ...found, terms });
  });
}

/** The errors that say that a group has too little data, and not that the call is wrong. */
const TOO_LITTLE = [
  "TOO_FEW_ROWS",
  "TOO_FEW_UNITS",
  "UNDEFINED_ESTIMATE",
  "REPLICATES_FAILED",
  "BLOCK_TOO_LONG",
  "UNKNOWN_LABEL",
  "CONSTANT_COLUMN",
  "COLLINEAR",
  "ABSORBED",
  "SEPARATION",
  "NOT_BINARY",
];

/** Returns the error of a group that has too little data, and throws any other with the group's name. */
export function tooLittle(group: string, error: unknown): RedealError {
  if (isRedealError(error) && TOO_LITTLE.includes(error.code)) return error;
  throw placed(show(group), error);
}

/** The diagnostic for a group that gets no interval. */
export function leftOut(group: string, { parts }: RedealError): Diagnostic {
  return diagnostic("GROUP_LEFT_OUT", [`The group ${show(group)} gets no interval. `, parts]);
}
