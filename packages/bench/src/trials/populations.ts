/** Ways to draw a sample. Columns go by role: x and y values, g group, c cluster, s stratum, w sampling weight. */
import { readFileSync } from "node:fs";
import type { Law } from "./laws.js";
import type { Source } from "./random.js";

export type Columns = Readonly<Record<string, Float64Array>>;
type Row = Readonly<Record<string, number>>;

export interface Population {
  /** `n` counts rows, or clusters where there are clusters. */
  draw(random: Source, n: number): Columns;
  /** Every row of a finite population. */
  whole?(): Columns;
}

export const rowCount = (data: Columns): number => Object.values(data)[0].length;

export function mapColumns(data: Columns, change: (column: Float64Array) => Float64Array): Columns {
  return Object.fromEntries(Object.entries(data).map(([name, column]) => [name, change(column)]));
}

function toColumns(list: readonly Row[]): Columns {
  const data: Record<string, Float64Array> = {};
  for (const name of Object.keys(list[0])) {
    const column = new Float64Array(list.length);
    for (let i = 0; i < list.length; i++) column[i] = list[i][name];
    data[name] = column;
  }
  return data;
}

export function rows(row: (random: Source, i: number, n: number) => Row): Population {
  return { draw: (random, n) => toColumns(Array.from({ length: n }, (_, i) => row(random, i, n))) };
}

export const values = (law: Law): Population => rows((r) => ({ x: law.draw(r) }));

/** Two groups of fixed sizes, with `share` of the rows in the baseline. */
export function arms(baseline: Law, other: Law, share = 0.5): Population {
  return rows((r, i, n) => (i < Math.round(share * n) ? { x: baseline.draw(r), g: 0 } : { x: other.draw(r), g: 1 }));
}

/** Standard normals with correlation `rho`, each then put through a function. */
export function bivariate(rho: number, first = (z: number): number => z, second = first): Population {
  return rows((r) => {
    const z = r.normal();
    return { x: first(z), y: second(rho * z + Math.sqrt(1 - rho * rho) * r.normal()) };
  });
}

export type Size = (random: Source) => number;
export const equal = (size: number): Size => {
  return () => size;
};
export const unequal = (median: number): Size => {
  return (r) => Math.ceil(median * Math.exp(0.9 * r.normal()));
};

/** `start` draws what a cluster's rows share, and returns the maker of each row. */
export function clusters(size: Size, start: (random: Source, c: number, n: number) => (j: number) => Row): Population {
  return {
    draw(random, n) {
      const list: Row[] = [];
      for (let c = 0; c < n; c++) {
        const [count, row] = [size(random), start(random, c, n)];
        for (let j = 0; j < count; j++) list.push({ c, ...row(j) });
      }
      return toColumns(list);
    },
  };
}

/** A stationary AR(1) series with standard normal margins, each value then put through `shape`. */
export function series(phi: number, shape = (z: number): number => z): Population {
  return {
    draw(random, n) {
      let z = random.normal();
      const next = (): number => {
        z = phi * z + Math.sqrt(1 - phi * phi) * random.normal();
        return shape(z);
      };
      return { x: Float64Array.from({ length: n }, next) };
    },
  };
}

function readColumns(file: string, roles: Readonly<Record<string, string>>): Columns {
  const folder = file === "diabetes" || file === "law" ? "../../../tooling/fixtures" : "../../data";
  const text = readFileSync(new URL(`${folder}/${file}.csv`, import.meta.url), "utf8");
  const [head, ...lines] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const column = (name: string): Float64Array => Float64Array.from(lines, (line) => Number(line[head.indexOf(name)]));
  return Object.fromEntries(Object.entries(roles).map(([role, name]) => [role, column(name)]));
}

/** A real data set, whose rows are drawn with replacement. `roles` names the file's column for each role. */
export function dataset(file: string, roles: Readonly<Record<string, string>>): Population {
  let read: Columns | undefined;
  const whole = (): Columns => {
    read ??= readColumns(file, roles);
    return read;
  };
  return {
    whole,
    draw(random, n) {
      const size = rowCount(whole());
      const picks = Float64Array.from({ length: n }, () => random.integer(size));
      return mapColumns(whole(), (column) => picks.map((i) => column[i]));
    },
  };
}
