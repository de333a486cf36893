import type { Table } from "@redeal/core";
import type { Variable } from "./variables.js";

/** A variable in a term. A factor has a column for each level from `first`: 1 to leave out its reference, else 0. */
export interface Part {
  readonly variable: Variable;
  readonly first: number;
}

/**
 * R's rule of marginality: a factor leaves out its reference level if an earlier term holds the rest of its own. Without
 * an intercept, the first factor that would do so keeps every level.
 *
 * @see Chambers & Hastie (1992), *Statistical Models in S*, chapter 2.
 */
export function partsOf(terms: readonly (readonly Variable[])[], intercept: boolean): Part[][] {
  let spanned = intercept;
  return terms.map((term, t) =>
    term.map((variable) => {
      if (!("levels" in variable)) return { variable, first: 0 };
      const holdsRest = (other: readonly Variable[], k: number): boolean =>
        k < t && term.every((each) => each === variable || other.includes(each));
      const contrasted = term.length === 1 || terms.some(holdsRest);
      const first = Number(contrasted && spanned);
      spanned ||= contrasted;
      return { variable, first };
    }),
  );
}

/** How many columns a term has. */
export function widthOf(term: readonly Part[]): number {
  const widths = term.map(
    ({ variable, first }) => ("levels" in variable ? variable.levels : variable.names).length - first,
  );
  return widths.reduce((product, width) => product * width);
}

/** Every way to pick one of each list, the first list changing fastest. */
function crossed<T>(lists: readonly (readonly T[])[], join: (a: T, b: T) => T): readonly T[] {
  return lists.reduce((sofar, next) => next.flatMap((b) => sofar.map((a) => join(a, b))));
}

/** The names of a term's columns, such as `x:g[b]`. */
export function namesOf(term: readonly Part[]): readonly string[] {
  const own = ({ variable, first }: Part): readonly string[] =>
    "levels" in variable ? variable.levels.slice(first).map((level) => `${variable.label}[${level}]`) : variable.names;
  return crossed(term.map(own), (a, b) => `${a}:${b}`);
}

function indicators(codes: Int32Array, count: number, first: number): Float64Array[] {
  const columns = Array.from({ length: count - first }, () => new Float64Array(codes.length));
  for (let i = 0; i < codes.length; i++) if (codes[i] >= first) columns[codes[i] - first][i] = 1;
  return columns;
}

function product(a: Float64Array, b: Float64Array): Float64Array {
  const out = new Float64Array(a.length);
  for (let i = 0; i < out.length; i++) out[i] = a[i] * b[i];
  return out;
}

/** A term's columns on a table, or on the data. */
export function columnsOf(term: readonly Part[], table?: Table): readonly Float64Array[] {
  const own = ({ variable, first }: Part): readonly Float64Array[] => {
    if (!("levels" in variable)) return table ? variable.columnsOf(table) : variable.columns;
    return indicators(table ? variable.codesOf(table) : variable.codes, variable.levels.length, first);
  };
  return crossed(term.map(own), product);
}
