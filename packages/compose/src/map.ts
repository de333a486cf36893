import type { Deleter, Derivation, Draw, Evaluator, Sums, Term } from "@redeal/core";
import { lazy } from "@redeal/core/engine";
import { put, refuseTally } from "./join.js";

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

/** How terms follow from those of another evaluator. */
export interface Mapped {
  /** The new terms. */
  readonly terms: readonly Term[];
  /** Writes their values from those of the other evaluator's terms. */
  readonly map: Mapping;
  /** Writes, for each new term in turn, its derivative by each old one. Without it, gradients are numerical. */
  readonly jacobian?: Mapping;
  /** Set if the old terms that any new one reads are independent, so that their standard errors combine. */
  readonly independent?: boolean;
}

/** An evaluator whose terms are a function of another's. It keeps the sums form, quick deletion and direct draws. */
export function mapEvaluator(source: Evaluator, mapped: Mapped): Evaluator {
  refuseTally(source);
  const { terms, map, jacobian, independent } = mapped;
  const values = new Float64Array(source.terms.length);
  const sums = lazy(() => source.sums && mapSums(source.sums, values.length, terms.length, map, jacobian));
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
  const scratch = lazy(() => [values.slice(), new Float64Array(terms.length * values.length)]);
  const standardErrors = (draw: Draw, out: Float64Array): void => {
    const [errors, slopes] = scratch();
    source.standardErrors?.(draw, errors);
    jacobian?.(values, slopes);
    for (let t = 0, at = 0; t < terms.length; t++) {
      out[t] = 0;
      for (let k = 0; k < errors.length; k++, at++)
        if (slopes[at] !== 0) out[t] = Math.hypot(out[t], slopes[at] * errors[k]);
    }
  };
  return {
    terms,
    evaluate(draw, out) {
      const pending = source.evaluate(draw, values);
      return pending ? resume(pending, out) : map(values, out);
    },
    ordered: source.ordered,
    get sums() {
      return sums();
    },
    leaveOut: source.leaveOut && leaveOut,
    standardErrors: independent && jacobian && source.standardErrors ? standardErrors : undefined,
    direct(sample) {
      const law = source.direct?.(sample);
      if (law === undefined) return undefined;
      return (random, out) => {
        law(random, values);
        map(values, out);
      };
    },
    alike: source.alike,
    perturbed(by, sample) {
      const linear = source.perturbed?.(by, sample);
      if (linear === undefined) return undefined;
      return (multipliers, out) => {
        linear(multipliers, values);
        map(values, out);
      };
    },
    on: source.on && ((table) => mapEvaluator(source.on?.(table) as Evaluator, mapped)),
    apart: source.apart && terms.length > values.length,
    details: source.details,
    diagnostics: source.diagnostics,
  };
}

/** Terms that have moved `by` places, with their parents. */
export function shifted(terms: readonly Term[], by: number): Term[] {
  const moved = new Map<Derivation, Derivation>();
  return terms.map((term) => {
    if (!term.derived) return term;
    const { from, output } = term.derived;
    if (!moved.has(from)) moved.set(from, { ...from, parents: from.parents.map((parent) => parent + by) });
    return { ...term, derived: { from: moved.get(from) as Derivation, output } };
  });
}

/** {@link mapEvaluator} that keeps provenance: the old terms follow the new, which say how they derive from them. */
export function withParents(source: Evaluator, { terms, map, jacobian, independent }: Mapped): Evaluator {
  const [count, width] = [terms.length, source.terms.length];
  const parents = source.terms.map((term) => ({ ...term, auxiliary: true }));
  return mapEvaluator(source, {
    terms: shifted([...terms, ...parents], count),
    map(values, out) {
      map(values, out);
      put(values, out, count);
    },
    jacobian:
      jacobian &&
      ((values, out) => {
        jacobian(values, out);
        for (let k = 0; k < width; k++) out[(count + k) * width + k] = 1;
      }),
    independent,
  });
}

/** The positions of the terms that get an interval. */
export function shown({ terms }: Evaluator): number[] {
  return terms.flatMap(({ auxiliary }, t) => (auxiliary ? [] : t));
}

/** A function of terms counts as smooth if they all are. */
export function smoothOf(terms: readonly Term[]): boolean | undefined {
  return terms.some(({ smooth }) => smooth === false) ? false : terms.every(({ smooth }) => smooth) || undefined;
}
