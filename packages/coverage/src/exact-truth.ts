import { type Column, Random, type Steps, type Table, type Term } from "@redeal/core";
import type { Key } from "@redeal/core/engine";
import type { Fact } from "./facts.js";
import type { Population } from "./population.js";
import type { Setting } from "./setting.js";

/** A parameter's value, which is not finite if the population has none. */
export type Known = Pick<Fact, "name" | "value" | "total">;

/** What a term's traits say that it estimates: a quantile or an end of a column whose law is known. */
export function byTraits({ quantile, extreme }: Term, table: Table, { laws }: Population): Known | undefined {
  const values = (quantile ?? extreme)?.values;
  const p = quantile?.p ?? Number(extreme?.side === "max");
  for (const [column, law] of laws ?? []) {
    const same =
      values?.length === table.n && (table.columns.get(column) as Float64Array).every((x, i) => x === values[i]);
    if (same) return { name: p === 0 ? "minimum" : p === 1 ? "maximum" : "quantile", value: law.quantile(p) };
  }
  return undefined;
}

const PROBE_ROWS = [151, 400, 2501];

/** The sample with two wild rows, which tell a mean from one that is clipped far out in the tail. */
function withOutliers(table: Table, design: readonly string[], sign: number): Table {
  const columns = [...table.columns].map(([name, column], j): [string, Column] => {
    if (design.includes(name) || !(column instanceof Float64Array)) return [name, column];
    const far = sign * 1e6 * (column.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
    const wild = column.slice();
    wild[(2 * j) % table.n] = far;
    wild[table.n - 1 - ((2 * j) % table.n)] = -far / 3;
    return [name, wild];
  });
  return { n: table.n, columns: new Map(columns) };
}

/**
 * Recognises each term by what it computes, never by its name: it must equal a known estimator, to rounding, on samples
 * of three sizes and on two with outliers.
 */
export function* byBehaviour(
  setting: Setting,
  names: readonly string[],
  rowsPerUnit: number,
  key: Key,
): Steps<(Known | undefined)[]> {
  const { population } = setting;
  const { facts, design = [] } = population;
  if (!facts) return [];
  const random = new Random(key);
  const probes = PROBE_ROWS.map((rows) => population.draw(Math.ceil(rows / rowsPerUnit) + 4, random));
  probes.push(withOutliers(probes[0], design, 1), withOutliers(probes[1], design, -1));
  const found: number[][] = [];
  for (const table of probes) found.push(yield* setting.values({ table }, names, key));

  const agrees = (fact: Fact, term: number): boolean => {
    const noise = Math.abs(fact.estimate(probes[0]) - fact.estimate(probes[1]));
    return probes.every((table, i) => {
      const expected = fact.estimate(table);
      // Judged against sampling noise, not size: under a large offset, every measure of location is nearly equal.
      const slack = 1e-7 * noise + (i >= PROBE_ROWS.length ? 1e-8 : 1e-13) * Math.abs(expected);
      return Number.isFinite(slack) && Math.abs(found[i][term] - expected) <= slack;
    });
  };
  return names.map((_, term) => facts.find((fact) => agrees(fact, term)));
}
