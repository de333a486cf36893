import { type Deleter, type Draw, type Evaluator, RedealError, type Sums, type Table } from "@redeal/core";
import { lazy } from "@redeal/core/engine";

/** Copies a short array. `set` costs more than the loop at these lengths. */
export function put(values: Float64Array, out: Float64Array, at: number): void {
  for (let i = 0; i < values.length; i++) out[at + i] = values[i];
}

/** Where each of a run of lengths starts, and then their total. */
export function startsOf(lengths: readonly number[]): number[] {
  const starts = [0];
  for (const length of lengths) starts.push(starts[starts.length - 1] + length);
  return starts;
}

export function refuseTally({ tally }: Evaluator): void {
  if (tally === undefined) return;
  const remedy = "Run it on its own: the same seed gives the same resamples.";
  throw new RedealError("UNSUPPORTED", `A statistic that keeps totals for each row cannot be combined. ${remedy}`);
}

/** Cuts an array at `starts`, without copying. Callers pass the same array again and again, so the views are kept. */
export function cutter(starts: readonly number[]): (whole: Float64Array) => Float64Array[] {
  let latest: Float64Array | undefined;
  let views: Float64Array[] = [];
  return (whole) => {
    if (whole !== latest) views = starts.slice(1).map((end, k) => whole.subarray(starts[k], end));
    latest = whole;
    return views;
  };
}

function joinSums(forms: readonly Sums[], widths: readonly number[]): Sums {
  const [firstTerm, firstSum] = [startsOf(widths), startsOf(forms.map(({ features }) => features.length))];
  const size = firstSum[forms.length] + 1;
  const [sumsOf, termsOf] = [cutter(firstSum), cutter(firstTerm)];
  const slopes = widths.map((width, k) => new Float64Array(width * (forms[k].features.length + 1)));
  const gradient: Sums["gradient"] = (sums, weight, out) => {
    out.fill(0, 0, firstTerm[forms.length] * size);
    for (let k = 0; k < forms.length; k++) {
      forms[k].gradient?.(sumsOf(sums)[k], weight, slopes[k]);
      for (let t = firstTerm[k], from = 0; t < firstTerm[k + 1]; t++) {
        for (let j = firstSum[k]; j < firstSum[k + 1]; j++) out[t * size + j] = slopes[k][from++];
        out[t * size + size - 1] = slopes[k][from++];
      }
    }
  };
  const featuresOf = (table: Table): Float64Array[] => forms.flatMap((form) => form.featuresOf?.(table) ?? []);
  return {
    features: forms.flatMap(({ features }) => features),
    combine(sums, weight, out) {
      const own = sumsOf(sums);
      const values = termsOf(out);
      for (let k = 0; k < forms.length; k++) forms[k].combine(own[k], weight, values[k]);
    },
    gradient: forms.every((form) => form.gradient) ? gradient : undefined,
    featuresOf: forms.every((form) => form.featuresOf) ? featuresOf : undefined,
  };
}

/**
 * Evaluators of one table as one evaluator, with their terms in turn, described by `own`. It keeps the sums form, gradients, quick
 * deletion and standard errors wherever every part has them.
 */
export function joinEvaluators(
  parts: readonly Evaluator[],
  own: Pick<Evaluator, "terms"> & Partial<Evaluator>,
): Evaluator {
  parts.forEach(refuseTally);
  const [first] = parts;
  const widths = parts.map(({ terms }) => terms.length);
  const starts = startsOf(widths);
  const values = widths.map((width) => new Float64Array(width));
  const sums = lazy(() => {
    const forms = parts.flatMap((part) => part.sums ?? []);
    if (forms.length < parts.length) return undefined;
    return forms.length === 1 ? forms[0] : joinSums(forms, widths);
  });
  const evaluateFrom = (from: number, draw: Draw, out: Float64Array): void | PromiseLike<void> => {
    for (let k = from; k < parts.length; k++) {
      const pending = parts[k].evaluate(draw, values[k]);
      if (pending) return resume(pending, k, draw, out);
      put(values[k], out, starts[k]);
    }
  };
  const resume = async (pending: PromiseLike<void>, k: number, draw: Draw, out: Float64Array): Promise<void> => {
    await pending;
    put(values[k], out, starts[k]);
    await evaluateFrom(k + 1, draw, out);
  };
  const leaveOut = (draw: Draw): Deleter => {
    const deleters = parts.map((part) => part.leaveOut?.(draw) as Deleter);
    return (rows, count, out) => {
      for (let k = 0; k < parts.length; k++) {
        deleters[k](rows, count, values[k]);
        put(values[k], out, starts[k]);
      }
    };
  };
  const standardErrors = (draw: Draw, out: Float64Array): void => {
    for (let k = 0; k < parts.length; k++) {
      parts[k].standardErrors?.(draw, values[k]);
      put(values[k], out, starts[k]);
    }
  };
  return {
    evaluate: (draw, out) => evaluateFrom(0, draw, out),
    ordered: parts.some(({ ordered }) => ordered),
    get sums() {
      return sums();
    },
    leaveOut: parts.every((part) => part.leaveOut) ? leaveOut : undefined,
    standardErrors: parts.every((part) => part.standardErrors) ? standardErrors : undefined,
    details: Object.fromEntries(parts.flatMap(({ details }) => Object.entries(details ?? {}))),
    diagnostics: parts.flatMap(({ diagnostics }) => diagnostics ?? []),
    ...(parts.length === 1 && {
      direct: first.direct,
      apart: first.apart,
      alike: first.alike,
      perturbed: first.perturbed,
    }),
    ...own,
  };
}
