import { type Derivation, Distribution, type RunTerm } from "@redeal/core";
import { derivedAt } from "@redeal/core/engine";

/** A term as a function of the terms that it depends on. */
export interface Provenance {
  readonly parents: readonly RunTerm[];
  /** NaN where it is undefined. */
  value(values: Float64Array): number;
}

/** For each output of a derivation, the places of the parents that it depends on. */
const dependence = new WeakMap<Derivation, number[][]>();

/** An output depends on a parent if it moves when that is made undefined, or very large or small. */
function placesOf(from: Derivation, estimates: Float64Array): number[][] {
  const out = new Float64Array(from.outputs);
  const base = derivedAt(from, estimates, out).slice();
  const places = Array.from(base, (): number[] => []);
  for (const j of estimates.keys()) {
    for (const wild of [Number.NaN, 1e150, -1e150]) {
      for (const [t, value] of derivedAt(from, estimates.with(j, wild), out).entries()) {
        if (value !== base[t] && places[t].at(-1) !== j) places[t].push(j);
      }
    }
  }
  return places;
}

/** What a term is derived from, if anything. */
export function provenanceOf({ derived, run }: RunTerm): Provenance | undefined {
  if (!derived) return undefined;
  const { from, output } = derived;
  const all = Float64Array.from(from.parents, (parent) => run.estimates[parent]);
  if (!dependence.has(from)) dependence.set(from, placesOf(from, all));
  const places = dependence.get(from)?.[output] as number[];
  if (places.length === 0) return undefined;
  const out = new Float64Array(from.outputs);
  return {
    parents: places.map((j) => run.all[from.parents[j]]),
    value(values) {
      for (let k = 0; k < places.length; k++) all[places[k]] = values[k];
      return derivedAt(from, all, out)[output];
    },
  };
}

/** The derivative by each parent, over a small part of its spread. */
export function slopesOf({ parents, value }: Provenance, spreads: readonly number[]): number[] {
  const estimates = Float64Array.from(parents, ({ estimate }) => estimate);
  return spreads.map((spread, j) => {
    const [below, above] = [-1, 1].map((side) => estimates.with(j, estimates[j] + (side * spread) / 100));
    return (value(above) - value(below)) / (above[j] - below[j]) || 0;
  });
}

/** The correlations of some columns, row by row of the matrix. Entries that are not finite are left out. */
export function correlationsOf(
  columns: readonly Float64Array[],
  related: (a: number, b: number) => boolean = () => true,
): Float64Array {
  const scores = columns.map((column) => {
    const { mean, sd } = new Distribution(column);
    return column.map((value) => (Number.isFinite(value) && (value - mean) / sd) || 0);
  });
  const dot = (a: number, b: number): number => scores[a].reduce((sum, score, i) => sum + score * scores[b][i], 0);
  const [k, lengths] = [columns.length, scores.map((_, a) => Math.sqrt(dot(a, a)))];
  const matrix = new Float64Array(k * k);
  for (let a = 0; a < k; a++) {
    matrix[a * k + a] = 1;
    for (let b = 0; b < a; b++) {
      matrix[a * k + b] = (related(a, b) && dot(a, b) / (lengths[a] * lengths[b])) || 0;
      matrix[b * k + a] = matrix[a * k + b];
    }
  }
  return matrix;
}
