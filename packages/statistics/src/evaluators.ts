import { type Deleter, type Draw, type Evaluator, RedealError, type Sums, type Table, type Term } from "@redeal/core";

/** Copies a short array. `set` costs more than the loop at these lengths. */
function put(values: Float64Array, out: Float64Array, at: number): void {
  for (let i = 0; i < values.length; i++) out[at + i] = values[i];
}

/** Where each of a run of lengths starts, and then their total. */
function startsOf(lengths: readonly number[]): number[] {
  const starts = [0];
  for (const length of lengths) starts.push(starts[starts.length - 1] + length);
  return starts;
}

function refuseTally({ tally }: Evaluator): void {
  if (tally === undefined) return;
  const remedy = "Run it on its own: the same seed gives the same resamples.";
  throw new RedealError("UNSUPPORTED", `A statistic that keeps totals for each row cannot be combined. ${remedy}`);
}

/** Cuts an array at `starts`, without copying. Callers pass the same array again and again, so the views are kept. */
function cutter(starts: readonly number[]): (whole: Float64Array) => Float64Array[] {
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
 * Evaluators of one table as one evaluator, with their terms in turn. It keeps the sums form, gradients, quick
 * deletion and standard errors wherever every part has them.
 */
export function joinEvaluators(parts: readonly Evaluator[]): Evaluator {
  if (parts.length === 1) return parts[0];
  parts.forEach(refuseTally);
  const widths = parts.map(({ terms }) => terms.length);
  const starts = startsOf(widths);
  const values = widths.map((width) => new Float64Array(width));
  const forms = parts.flatMap(({ sums }) => sums ?? []);
  const evaluateFrom = (first: number, draw: Draw, out: Float64Array): void | PromiseLike<void> => {
    for (let k = first; k < parts.length; k++) {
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
    terms: parts.flatMap(({ terms }) => terms),
    evaluate: (draw, out) => evaluateFrom(0, draw, out),
    ordered: parts.some(({ ordered }) => ordered),
    sums: forms.length === parts.length ? joinSums(forms, widths) : undefined,
    leaveOut: parts.every((part) => part.leaveOut) ? leaveOut : undefined,
    standardErrors: parts.every((part) => part.standardErrors) ? standardErrors : undefined,
    details: Object.fromEntries(parts.flatMap(({ details }) => Object.entries(details ?? {}))),
    diagnostics: parts.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

/** Writes one set of numbers from another. */
export type Mapping = (values: Float64Array, out: Float64Array) => void;

function mapSums(form: Sums, inner: number, outer: number, map: Mapping, jacobian: Mapping | undefined): Sums {
  const size = form.features.length + 1;
  const values = new Float64Array(inner);
  const slopes = new Float64Array(inner * size);
  const factors = new Float64Array(outer * inner);
  const gradient: Sums["gradient"] = (sums, weight, out) => {
    form.combine(sums, weight, values);
    form.gradient?.(sums, weight, slopes);
    jacobian?.(values, factors);
    for (let t = 0; t < outer; t++) {
      for (let j = 0; j < size; j++) out[t * size + j] = 0;
      for (let k = 0; k < inner; k++) {
        const factor = factors[t * inner + k];
        // A term that is undefined must not spoil those that do not read it.
        if (factor !== 0) for (let j = 0; j < size; j++) out[t * size + j] += factor * slopes[k * size + j];
      }
    }
  };
  return {
    features: form.features,
    featuresOf: form.featuresOf,
    combine(sums, weight, out) {
      form.combine(sums, weight, values);
      map(values, out);
    },
    gradient: form.gradient && jacobian && gradient,
  };
}

/**
 * An evaluator whose `terms` are a function of another's. It keeps the sums form, quick deletion and direct draws.
 * `jacobian` writes, for each new term in turn, its derivative by each old one; without it gradients are numerical.
 */
export function mapEvaluator(source: Evaluator, terms: readonly Term[], map: Mapping, jacobian?: Mapping): Evaluator {
  refuseTally(source);
  const values = new Float64Array(source.terms.length);
  const resume = async (pending: PromiseLike<void>, out: Float64Array): Promise<void> => {
    await pending;
    map(values, out);
  };
  const leaveOut = (draw: Draw): Deleter => {
    const deleter = source.leaveOut?.(draw) as Deleter;
    return (rows, count, out) => {
      deleter(rows, count, values);
      map(values, out);
    };
  };
  return {
    terms,
    evaluate(draw, out) {
      const pending = source.evaluate(draw, values);
      return pending ? resume(pending, out) : map(values, out);
    },
    ordered: source.ordered,
    sums: source.sums && mapSums(source.sums, values.length, terms.length, map, jacobian),
    leaveOut: source.leaveOut && leaveOut,
    direct(sample) {
      const law = source.direct?.(sample);
      if (law === undefined) return undefined;
      return (random, out) => {
        law(random, values);
        map(values, out);
      };
    },
    on: source.on && ((table) => mapEvaluator(source.on?.(table) as Evaluator, terms, map, jacobian)),
    details: source.details,
    diagnostics: source.diagnostics,
  };
}
