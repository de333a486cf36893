import {
  checkColumn,
  factory,
  type Named,
  type Sampler,
  type Scheme,
  strataOf,
  type Table,
  unitCount,
} from "@redeal/core";
import { ORIGIN } from "./origin.js";
import { designColumns, type UnitOptions, unitsOf } from "./units.js";

/** Drawing m of m units loses 1/m of a stratum's variance. Below this size on average, that shows. */
const SMALL_STRATUM = 10;

/** The sampler that draws the units that `options` describe. */
export function unitSampler(table: Table, options: UnitOptions): Sampler {
  const sampler = unitsOf(table, options);
  const details = options.cluster === undefined ? undefined : { clusteredBy: options.cluster };
  if (options.strata === undefined) return { ...sampler, details };
  const { sample } = sampler;
  const strata = strataOf(sample).length - 1;
  const size = unitCount(sample) / strata;
  const message =
    `Strata hold ${Number(size.toPrecision(2))} units on average, so the replicates vary too little: intervals that ` +
    "read their quantiles, such as percentile and BCa, are too narrow. The default interval allows for this.";
  const small = strata > 1 && size < SMALL_STRATUM;
  return { ...sampler, details: { ...details, strata }, diagnostics: small ? [{ code: "SMALL_STRATA", message }] : [] };
}

/**
 * Draws rows within each value of `column`, so that every resample has the data's number of each. Use it when those
 * numbers were fixed by design, or to keep a rare class in every resample.
 */
export const stratified = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "stratified", columns: { strata: "label" } },
  <C extends string>(column: C): Scheme<Named<C>> => ({
    name: "stratified",
    columns: [checkColumn("The column of stratified", column)] as Named<C>[],
    fit: (table) => unitSampler(table, { strata: column }),
  }),
);

/** The options of {@link cluster}. */
export type ClusterOptions = Omit<UnitOptions, "cluster">;

/**
 * Draws whole clusters: the rows that share a value of `column`, such as one user's events. The jackknife and the
 * standard errors also work on clusters, and a statistic of sums costs O(clusters) a resample.
 *
 * @see Field & Welsh (2007), "Bootstrapping clustered data", *JRSS B* 69, 369–390.
 */
export const cluster = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "cluster", columns: { cluster: "label" }, options: ["strata", "nested"] },
  <C extends string>(column: C, options: ClusterOptions = {}): Scheme<Named<C>> => {
    const design = { ...options, cluster: checkColumn("The column of cluster", column) };
    return {
      name: "cluster",
      columns: designColumns(design) as Named<C>[],
      fit: (table) => unitSampler(table, design),
    };
  },
);
