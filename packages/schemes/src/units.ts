import {
  checkBoolean,
  checkColumn,
  type Labels,
  labelsOf,
  list,
  RedealError,
  type Sampler,
  show,
  type Table,
} from "@redeal/core";
import { sortByLabel, unitsBetween } from "@redeal/core/engine";

/** The columns that say which rows belong together. */
export interface UnitOptions {
  /** Rows with one value of this column are one unit. Default: each row is a unit. */
  readonly cluster?: string;
  /** Units are resampled within each value of this column. */
  readonly strata?: string;
  /** Set if cluster ids start again in each stratum, so that one id in two strata names two clusters. */
  readonly nested?: boolean;
}

/** The columns that `options` name, checked. */
export function designColumns({ cluster, strata, nested = false }: UnitOptions): string[] {
  checkBoolean({ option: "nested" }, nested);
  return Object.entries({ cluster, strata }).flatMap(([option, column]) =>
    column === undefined ? [] : checkColumn({ option }, column),
  );
}

/** Where `a` or `b` changes along `rows`, between 0 and their count. */
function changes(rows: Int32Array, a: Int32Array, b = a): Int32Array {
  const bounds = [0];
  for (let i = 1; i < rows.length; i++) {
    if (a[rows[i]] !== a[rows[i - 1]] || b[rows[i]] !== b[rows[i - 1]]) bounds.push(i);
  }
  bounds.push(rows.length);
  return Int32Array.from(bounds);
}

function checkNesting(firstRows: Int32Array, clusters: Labels, strata: Labels): void {
  const home = new Int32Array(clusters.levels.length).fill(-1);
  for (const row of firstRows) {
    const code = clusters.codes[row];
    if (home[code] >= 0) {
      throw new RedealError("CLUSTER_SPANS_STRATA", [
        `Cluster ${show(clusters.levels[code])} has rows in the strata ${show(strata.levels[home[code]])} and `,
        `${show(strata.levels[strata.codes[row]])}. If it is one cluster, leave out the strata. If ids start again `,
        "in each stratum, pass ",
        { option: "nested", value: true },
        ".",
      ]);
    }
    home[code] = strata.codes[row];
  }
}

/** The boundaries of the strata among units that start with `firstRows`. */
function strataAmong(firstRows: Int32Array, { codes, levels }: Labels, unit: string): Int32Array {
  const bounds = changes(firstRows, codes);
  const lone = bounds.filter((start, h) => bounds[h + 1] === start + 1);
  if (lone.length === 0) return bounds;
  const names = list(Array.from(lone, (start) => levels[codes[firstRows[start]]]));
  throw new RedealError(
    "TOO_FEW_UNITS",
    `There is only one ${unit} in ${lone.length === 1 ? "stratum" : "each of the strata"} ${names}. It would be in ` +
      "every resample, as if it were known without error. Merge small strata with similar ones, or leave out the strata. " +
      "If rows were filtered out to study a subgroup, keep them all and estimate by group instead.",
  );
}

/** A table as rows or clusters, in strata. */
export function unitsOf(table: Table, { cluster, strata, nested }: UnitOptions): Sampler {
  const layers = strata === undefined ? undefined : labelsOf(table, strata);
  if (cluster === undefined) {
    if (!layers) return { sample: { table } };
    const { rows } = sortByLabel(layers);
    return { sample: { table, rows, strata: strataAmong(rows, layers, "row") } };
  }
  const clusters = labelsOf(table, cluster);
  const byCluster = sortByLabel(clusters).rows;
  const rows = layers ? sortByLabel(layers, byCluster).rows : byCluster;
  const units = unitsBetween(changes(rows, clusters.codes, layers?.codes));
  if (units.starts.length < 2) {
    throw new RedealError(
      "TOO_FEW_UNITS",
      `Every row is in the cluster ${show(clusters.levels[clusters.codes[0]])} of column ${show(cluster)}, so nothing ` +
        "shows how clusters differ. Resampling needs at least two.",
    );
  }
  const label = (unit: number): string => {
    const named = ({ levels, codes }: Labels): string => show(levels[codes[rows[units.starts[unit]]]]);
    return `the cluster ${named(clusters)}${nested && layers ? ` of stratum ${named(layers)}` : ""}`;
  };
  if (!layers) return { sample: { table, rows, units }, label };
  const firstRows = units.starts.map((start) => rows[start]);
  if (!nested) checkNesting(firstRows, clusters, layers);
  return { sample: { table, rows, units, strata: strataAmong(firstRows, layers, "cluster") }, label };
}
